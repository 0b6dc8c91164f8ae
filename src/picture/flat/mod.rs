//! The flat view: colours each bin of a world from its cells and its heat.

mod cache;
mod colouring;
mod device;
mod host;

pub use cache::FlatCache;
#[cfg(test)]
pub use colouring::FieldUniform;
pub use device::field_from_device;
pub use host::HostCache;
