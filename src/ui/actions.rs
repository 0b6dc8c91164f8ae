//! Collects what the user asks for in a frame.

use crate::viewer::{Action, Viewer};

/// What the user has asked for in one frame, in order. Widgets add to it, and never change the viewer themselves.
#[derive(Default)]
pub struct Actions(Vec<Action>);

impl Actions {
    pub(super) fn push(&mut self, action: impl Into<Action>) {
        self.0.push(action.into());
    }

    /// Pushes `action` if the widget was clicked.
    pub(super) fn on(&mut self, response: egui::Response, action: impl Into<Action>) {
        if response.clicked() {
            self.push(action);
        }
    }

    /// Applies the actions in order, and returns whether there were any.
    pub fn apply_to(self, viewer: &mut Viewer) -> bool {
        let has_acted = !self.0.is_empty();
        for action in self.0 {
            viewer.apply(action);
        }
        has_acted
    }
}
