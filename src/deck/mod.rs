//! Talks: a deck is a TOML file of scenes. `docs/talks.md` lists the keys.

mod fields;
mod open;
pub mod read;
mod scene;
mod write;

pub use open::{open, open_whole};
pub use read::Checked;
pub use scene::{CameraMove, Deck, Fault, GameScene, Scene};
pub use write::append_scene;
