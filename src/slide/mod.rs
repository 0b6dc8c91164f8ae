//! Designs what a talk shows over its worlds, as marks that a window and a PDF can both draw.

mod body;
mod code;
mod figures;
mod inks;
mod layout;
mod marks;
mod page;
mod pdf;
mod picture;
mod pointers;
mod raster;
mod typeset;

pub use figures::{Figures, paint_figures};
pub use inks::Inks;
pub use layout::{Sheet, lay_out};
pub use marks::{Layer, Mark, Part};
pub use page::{Page, Pen, unit};
pub use pdf::Pdf;
pub use picture::Bitmap;
pub use pointers::{Pin, paint_pointers};
pub use raster::{TEXT_MARGIN, rasterise};
pub use typeset::Typesetter;
#[cfg(target_os = "linux")]
pub use typeset::{Setting, Span};
