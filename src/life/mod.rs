//! Rules, coordinates and cells. Nothing here knows about files, GPUs or windows.

mod alone;
pub mod automaton;
mod cells;
mod choice;
mod circuit;
mod count;
mod edges;
mod explain;
mod geometry;
mod miniature;
mod mirror;
pub mod presets;
pub mod reference;
mod rule;
mod soup;
mod soup_formula;
mod space;
mod summary;
mod topology;
pub mod tree;

pub use alone::{advanced, next_within};
pub use automaton::Automaton;
pub use cells::{CHUNK, Cells, Chunk, Run};
pub use choice::{EngineChoice, check_hashlife};
pub use circuit::{Circuit, Input};
pub use count::{LAST_GENERATION, parse_count};
pub use edges::{Bounds, Edges, Glue};
pub use explain::{Outcome, Verdict, neighbours, verdict};
pub use geometry::{FARTHEST, LONGEST_SIDE, Orientation, Point, Rect, Size};
pub use miniature::Miniature;
pub use mirror::Mirror;
pub use rule::{
    Counts, CubicRule, LargerRule, LocalRule, Neighbourhood, Reach, Rule, RuleError, RuleSpec, Table, Touch,
};
pub use soup::{Density, Form, Soup, SoupShape, Symmetry, choose};
pub use soup_formula::{soup_cells, space_soup_cells};
pub use space::{Cuboid, GridSize, LONGEST_EDGE, Space, in_space, on_sheet};
pub use summary::{Bulk, Fire, Region, Summary};
pub use topology::{Piece, Topology};
