//! The windows, and the loop that serves them.

mod awake;
mod desktop;
mod dialog;
mod event_loop;
mod failure;
mod graphics;
mod held_keys;
#[cfg(target_os = "linux")]
mod hotplug;
mod launch;
mod monitors;
mod painter;
mod pane;
mod platform;
mod preferences;
mod previews;
mod projector;
mod screens;
mod session;
mod speaker;
mod studio;
mod survey;
#[cfg(test)]
mod tests;
mod tuner;

pub use event_loop::run;
pub use failure::show_failure;
pub use launch::{Launch, Opening};
pub use screens::{Wishes, choose_screens, is_mirrored};
pub use studio::Studio;
pub use survey::survey_desktop;
