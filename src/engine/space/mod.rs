//! The engine for three-dimensional rules.

mod engine;
mod fill;
mod stepper;
mod summary;

pub use engine::SpaceEngine;
#[cfg(test)]
pub use fill::SpaceFill;
