//! Talks.

pub mod deck;
pub mod slide;
