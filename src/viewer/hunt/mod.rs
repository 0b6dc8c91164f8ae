//! Rare things in a soup: the search in the background, and the one object that is marked.

mod actions;
mod chase;
mod feed;
mod sweep;

pub use actions::{apply, follow_pointed, forget_other_histories, picked, replay_birth, tick};
pub use chase::Chase;
pub use feed::{Feed, Find};
