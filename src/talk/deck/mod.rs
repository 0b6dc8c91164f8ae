//! Talks: a deck is a TOML file of scenes. `docs/decks.md` lists the keys.

mod edit;
pub mod markdown;
mod open;
pub mod read;
mod revise;
mod scene;
mod script;
mod step;
mod write;

pub use edit::{DeckEdit, edited};
pub use open::{open, open_whole, read_whole};
pub use read::Checked;
pub use scene::{Backdrop, CameraMove, Deck, Design, Fault, GameScene, Layout, Scene, Slide};
pub use script::{Happening, Place, Script};
pub use step::{Ends, Label, Phase, Run, Stamp, Step};
pub use write::append_scene;
