//! Rules, coordinates and cells. Nothing here knows about files, GPUs or windows.

mod cells;
mod explain;
mod geometry;
pub mod presets;
#[cfg(test)]
pub mod reference;
mod rule;
mod soup;
mod summary;
mod topology;

pub use cells::{CHUNK, Cells, Chunk, Run};
pub use explain::{Outcome, Verdict, neighbours, verdict};
pub use geometry::{Edges, Orientation, Point, Rect, Size};
pub use rule::{Bounds, LargerRule, LocalRule, Neighbourhood, Reach, Rule, RuleError, RuleSpec, Table};
pub use soup::{Density, Form, Soup, SoupShape, Symmetry};
pub use summary::{Fire, Region, Summary};
pub use topology::{Piece, Topology};
