//! Patterns: reading and writing their files, and the built-in catalogue.

pub mod apgcode;
mod bitmap;
pub mod catalogue;
pub mod folders;
mod lettering;
mod model;
mod read;
mod source;
#[cfg(test)]
mod tests;
mod write;

pub use model::{About, Pattern, PatternError};
pub use read::{ReadOptions, read, read_file};
pub use source::{Source, WorldOptions};
pub use write::{Format, Header, Writer, to_rle};
