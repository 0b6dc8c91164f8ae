//! The thread that owns the document. It takes commands and publishes frames, and the window never waits for it.

mod handle;
mod message;
mod minimap;
mod runner;
mod schedule;
mod shown;
mod tracer;
mod worker;

pub use handle::{Simulation, WorldReader};
pub use message::{Allowance, Answer, Command, Frame, Request};
pub use minimap::Map;
pub use runner::MOST_IN_A_FRAME;
