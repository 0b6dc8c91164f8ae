//! Golly's `.rule`, `.table` and `.tree` files: reading them, and finding the one that a name stands for.

mod appearance;
mod file;
mod search_path;
mod section;
mod table;
#[cfg(test)]
mod tests;
mod transitions;
mod tree;

pub use appearance::apply_appearance;
pub use file::RuleFile;
pub use search_path::{RuleSearchPath, add_folders};
