//! The window's state, and the actions that change it. Time is a parameter, so all of it runs without a window.

mod action;
mod bench;
mod director;
mod dispatch;
mod editor;
mod explainer;
mod files;
mod hunt;
mod insight;
mod navigator;
mod new_scene;
mod notices;
mod orbiter;
mod pace;
mod rescue;
mod shots;
mod solids;
mod stage;
mod state;
mod table;
mod talk;
mod tasks;
#[cfg(test)]
pub mod tests;
mod tick;
mod viewport;
mod worlds;

pub use action::{
    Action, EditAction, FileAction, HuntAction, LookAction, Panel, Pixel, Purpose, Request, Switch, TimeAction, Tool,
    Workspace, WorldAction,
};
pub use editor::Gesture;
pub use explainer::LEAST_ZOOM as EXPLAINER_ZOOM;
pub use hunt::{Chase, Find};
pub use navigator::{Subject, fitting_distance};
pub use orbiter::Orbiter;
pub use rescue::Closing;
pub use stage::{Background, Props, Rehearsal, RehearsalAction, Stage, StageAction, WorldView};
pub use state::{Host, Viewer};
pub use table::{GameAction, Table, Turn};
pub use tasks::TaskKind;
