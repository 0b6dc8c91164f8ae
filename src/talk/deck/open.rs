//! Opens a deck's file.

use std::path::Path;

use super::read::{Checked, read};
use super::scene::Deck;
use crate::pattern::golly::FeaturedPattern;

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

fn built_in_talk() -> String {
    let has_golly = FeaturedPattern::with_id("metapixel-galaxy").and_then(FeaturedPattern::path).is_some();
    let scene = if has_golly { include_str!("../../../assets/talk-golly.toml") } else { "" };
    include_str!("../../../assets/talk.toml").replace("# Life in Life comes here, if Golly is installed.", scene)
}

/// Reads a deck file, or with `None` the built-in talk.
pub fn open(path: Option<&Path>) -> anyhow::Result<Checked> {
    Ok(match path {
        Some(path) => read(&crate::storage::read_text(path)?, folder_of(path)),
        None => read(&built_in_talk(), Path::new("/built-in")),
    })
}

fn whole(Checked { deck, faults }: Checked, path: &Path) -> anyhow::Result<Deck> {
    let faults: Vec<String> = faults.iter().map(|fault| format!("{}, {fault}", path.display())).collect();
    anyhow::ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(deck)
}

/// As [`open`], but any fault is an error.
pub fn open_whole(path: Option<&Path>) -> anyhow::Result<Deck> {
    whole(open(path)?, path.unwrap_or(Path::new("the built-in talk")))
}

/// As [`open_whole`], for text that is about to be written to `path`.
pub fn read_whole(text: &str, path: &Path) -> anyhow::Result<Deck> {
    whole(read(text, folder_of(path)), path)
}
