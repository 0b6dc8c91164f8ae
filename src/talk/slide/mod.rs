//! Designs what a talk shows over its worlds, as marks that a window and a PDF can both draw.

mod body;
mod code;
mod colours;
mod layout;
mod marks;
mod page;
mod pdf;
mod picture;
mod pointers;
mod raster;
mod statistics;
mod typeset;

pub use colours::Colours;
pub use layout::{SlideLayout, lay_out};
pub use marks::{Layer, Mark, Part};
pub use page::{Page, PageWriter, unit};
pub use pdf::Pdf;
pub use picture::Bitmap;
pub use pointers::{PlacedLabel, paint_pointers};
pub use raster::{TEXT_MARGIN, rasterise};
pub use statistics::{Statistics, paint_statistics};
pub use typeset::Typesetter;
#[cfg(target_os = "linux")]
pub use typeset::{Span, TextStyle};
