//! Talks: a deck is a TOML file of scenes. `docs/decks.md` lists the keys.

mod edit;
pub mod markdown;
mod open;
mod place;
pub mod read;
mod revise;
mod scene;
mod step;
mod write;

pub use edit::{DeckEdit, edited};
pub use open::{open, open_whole, read_whole};
pub use place::Place;
pub use read::Checked;
pub use scene::{Backdrop, CameraMove, Deck, DeckFault, Design, GameScene, Layout, Scene, Slide};
pub use step::{Ends, Label, Pointers, Run, Stamp, Step};
pub use write::append_scene;
