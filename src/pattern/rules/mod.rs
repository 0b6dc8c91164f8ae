//! Golly's `.rule`, `.table` and `.tree` files: reading them, and finding the one that a name stands for.

mod appearance;
mod file;
mod shelf;
mod table;
#[cfg(test)]
mod tests;
mod transitions;
mod tree;

pub use appearance::dress;
pub use file::RuleFile;
pub use shelf::{Shelf, add_folders};
