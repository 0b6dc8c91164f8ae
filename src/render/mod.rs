//! Draws a field. The window, `render` and `present --export` all come through here.

mod bloom;
mod canvas;
mod flash;
mod picture;
mod placing;
mod renderer;
#[cfg(test)]
mod tests;

pub use canvas::{CANVAS_FORMAT, Canvas, Image};
pub use flash::{FLASH_SETTLING, FlashGuard};
pub use picture::Picture;
pub use placing::SHAPED_FROM;
pub use renderer::Renderer;
#[cfg(test)]
pub use {flash::FlashClock, placing::ViewUniform};
