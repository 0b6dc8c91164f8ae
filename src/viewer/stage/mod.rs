//! Giving a talk: where the speaker is, how the viewer gets there, and what the audience then sees.

mod bookmark;
mod compose;
mod file;
mod prepare;
mod rehearsal;
mod setting;
mod showing;
mod state;
mod still;
mod travel;
mod typing;

pub use compose::{cells_needed, compose};
pub use prepare::Props;
pub use rehearsal::{Rehearsal, RehearsalAction, rehearse, secure_edits};
pub use showing::{Background, WorldView};
pub use state::{Stage, StageAction};
pub use travel::{arrive, tick};
