//! Opens a deck's file.

use std::path::Path;

use super::read::{Checked, read};
use super::scene::Deck;

/// Reads a deck file, or with `None` the built-in talk.
pub fn open(path: Option<&Path>) -> anyhow::Result<Checked> {
    Ok(match path {
        Some(path) => read(&crate::storage::read_text(path)?, path.parent().unwrap_or(Path::new(""))),
        None => read(include_str!("../../assets/talk.toml"), Path::new("/built-in")),
    })
}

/// As [`open`], but any fault is an error.
pub fn open_whole(path: Option<&Path>) -> anyhow::Result<Deck> {
    let Checked { deck, faults } = open(path)?;
    let name = path.unwrap_or(Path::new("the built-in talk")).display();
    let faults: Vec<String> = faults.iter().map(|fault| format!("{name}, {fault}")).collect();
    anyhow::ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(deck)
}
