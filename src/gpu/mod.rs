//! Everything that runs on the GPU: stepping, editing, measuring and drawing a world.

mod canvas;
mod circuit;
mod device;
mod elementary;
mod grid;
mod kernels;
mod layout;
mod plane;
mod readback;
mod render;
mod shader;
mod shape;
mod sleep;
mod snapshot;
mod step;
mod survey;
#[cfg(test)]
pub mod tests;
mod world;

pub use canvas::{Canvas, Image};
pub use device::{Gpu, new_instance};
pub use render::{INNER_FORMAT, Picture, Renderer, begin_pass};
pub use shape::Shape;
pub use snapshot::{PendingSnapshot, Snapshot};
pub use survey::Summary;
pub use world::{Setup, World};

use crate::life::{RuleError, Size};

#[derive(Clone, Debug, thiserror::Error)]
pub enum GpuError {
    #[error(
        "no graphics adapter with compute shaders was found. Install your card's Vulkan, Metal or DirectX 12 driver, \
         or on Debian and Ubuntu the software one: sudo apt install mesa-vulkan-drivers libvulkan1"
    )]
    NoAdapter,
    #[error("no adapter is named \"{wanted}\"; the choices are: {found}")]
    NoSuchAdapter { wanted: String, found: String },
    #[error("a {size} grid does not fit on {adapter}; the largest square that does is {largest}")]
    TooLarge { size: Size, adapter: String, largest: Size },
    /// The world is unchanged and still usable.
    #[error("at generation {generation} the pattern is at the size limit of the open plane: {cause}")]
    PlaneFull { generation: u64, cause: Box<GpuError> },
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// The device is gone, and everything on it.
    #[error("the GPU failed: {0}")]
    Fault(String),
}
