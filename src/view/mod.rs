//! How a world is looked at: the camera and the colours.

mod camera;
mod flight;
mod options;
mod style;
mod theme;

pub use camera::{Camera, MAX_ZOOM, Screen};
pub use flight::Flight;
pub use options::{Speed, Viewpoint, Zoom};
pub use style::Style;
pub use theme::{Colour, Palette, THEMES, Theme};
