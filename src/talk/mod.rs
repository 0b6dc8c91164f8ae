//! Talks: reading a deck, working out what each click shows, giving the talk, checking it and exporting it.
//!
//! `script` is the only interpreter of a deck's steps. All else here asks it.

mod check;
pub mod deck;
pub mod export;
mod playback;
mod prepare;
mod recipe;
mod resources;
mod script;
pub mod slide;
mod stage;
mod worlds;

pub use check::check;
pub use prepare::{Still, StillMaker};

pub use stage::{Background, Rehearsal, RehearsalAction, Stage, StageAction, StageEffect, WorldView};
