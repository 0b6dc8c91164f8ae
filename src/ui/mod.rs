//! The egui overlay. It reads the viewer and returns actions, and knows nothing of windows.

mod actions;
mod bar;
mod easel;
mod explainer;
mod hud;
mod keys;
mod marks;
mod minimap;
mod overlay;
mod panels;
mod phutball;
mod pointer;
mod questions;
mod scene_list;
mod solids;
mod speaker;
mod stage;
mod style;
#[cfg(test)]
mod tests;
mod thumbnail;
mod widgets;

pub use actions::Actions;
pub use easel::Easel;
pub use overlay::Overlay;
pub use speaker::SpeakerView;
pub use stage::paint_scene;
