//! Draws a field. The window, `render` and `present --export` all come through here.

mod canvas;
mod flash;
mod picture;
mod placing;
mod renderer;
#[cfg(test)]
mod tests;

pub use canvas::{CANVAS_FORMAT, Canvas, Image};
pub use picture::Picture;
pub use renderer::Renderer;
#[cfg(test)]
pub use {flash::GUARD_BYTES, placing::ViewUniform};
