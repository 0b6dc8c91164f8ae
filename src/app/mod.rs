//! The windows, and the loop that serves them.

mod desktop;
mod dialog;
mod event_loop;
mod launch;
mod monitors;
mod painter;
mod pane;
mod preferences;
mod previews;
mod projector;
mod session;
mod speaker;
mod studio;
#[cfg(test)]
mod tests;

pub use event_loop::run;
pub use launch::{Launch, Opening};
pub use studio::Studio;
