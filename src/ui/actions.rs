//! Collects what the user asks for in a frame.

use crate::viewer::{Action, Viewer};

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

    /// Returns whether there were any.
    pub fn apply_to(self, viewer: &mut Viewer) -> bool {
        let has_acted = !self.0.is_empty();
        self.0.into_iter().for_each(|action| viewer.apply(action));
        has_acted
    }
}
