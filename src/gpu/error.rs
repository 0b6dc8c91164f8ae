//! What can go wrong on a device.

use crate::life::{RuleError, Size};

/// After a fault nothing on the device can be trusted, and the work starts again on a new one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("the GPU was reset ({0})")]
    Lost(String),
    #[error("the GPU ran out of memory")]
    OutOfMemory,
    #[error("the graphics driver refused a command ({0})")]
    Refused(String),
    /// A kernel failed its check. The next device that is opened uses a plainer kernel, or another adapter.
    #[error("{0}")]
    FailedCheck(String),
    /// Nothing is wrong with the device, but the work is moving to a better one.
    #[error("the graphics card is back")]
    Superseded,
}

impl From<wgpu::Error> for Fault {
    fn from(error: wgpu::Error) -> Self {
        match error {
            wgpu::Error::OutOfMemory { .. } => Self::OutOfMemory,
            other => Self::Refused(other.to_string().split_whitespace().collect::<Vec<_>>().join(" ")),
        }
    }
}

/// Why a world could not be made, stepped or edited.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GpuError {
    #[error(
        "no graphics adapter with compute shaders was found. Install your card's Vulkan, Metal or DirectX 12 driver, \
         or on Debian and Ubuntu the software one: sudo apt install mesa-vulkan-drivers libvulkan1"
    )]
    NoAdapter,
    #[error("no adapter is named \"{wanted}\"; the choices are: {found}")]
    NoSuchAdapter { wanted: String, found: String },
    #[error("{adapter} would not start: {cause}")]
    NoDevice { adapter: String, cause: String },
    /// With why each was passed over.
    #[error(
        "no graphics adapter works: {}. Install a newer driver, or run `lifescope doctor` to check them all again",
        .0.join("; ")
    )]
    NoneWorks(Vec<String>),
    #[error("a {size} grid does not fit on {adapter}; the largest square that does is {largest}")]
    TooLarge { size: Size, adapter: String, largest: Size },
    #[error("a {size} grid does not fit on {adapter}, where the sides of this rule's grid can be about {most} at most")]
    TooLong { size: Size, adapter: String, most: Size },
    /// Something that an engine cannot do. The world is unchanged and still usable.
    #[error("{0}")]
    Limit(String),
    /// The world is unchanged and still usable.
    #[error("after generation {generation} the pattern needs more than HashLife's {mebibytes} MiB")]
    OverBudget { generation: u64, mebibytes: usize },
    /// The world is unchanged and still usable.
    #[error("at generation {generation} the pattern is at the size limit of the open plane: {cause}")]
    PlaneFull { generation: u64, cause: Box<GpuError> },
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error(transparent)]
    Fault(#[from] Fault),
}
