//! A talk beside the Talk panel, which edits its deck.

use egui::{Rect, Vec2};

use crate::talk::deck::DeckEdit;

/// What the Talk panel can ask for while a deck is being edited.
#[derive(Clone, Debug, PartialEq)]
pub enum RehearsalAction {
    Edit(DeckEdit),
    Undo,
    /// Sets the words of the label that the next click will place, or cancels that.
    HoldLabel(Option<String>),
    /// Places that label at the pointer.
    PlaceLabel,
    /// Starts, or ends and writes, a timed camera move.
    Record,
    AddViewAsStep,
    /// Gives the talk from here.
    Perform,
    Finish,
}

/// The state of the Talk panel while it edits the deck on stage.
#[derive(Default)]
pub struct Rehearsal {
    /// The pixels on the right that the panel takes.
    pub covered: f64,
    pub label: Option<String>,
    /// When the recording began, by the talk's timer.
    pub recording: Option<f64>,
}

impl Rehearsal {
    /// The largest 16:9 area beside the panel.
    pub fn area(&self, window: Rect) -> Rect {
        let room = window.with_max_x((window.right() - self.covered as f32).max(0.3 * window.right())).shrink(12.0);
        let shape = Vec2::new(16.0, 9.0);
        let size = (shape * (room.size() / shape).min_elem()).floor().max(Vec2::splat(1.0));
        Rect::from_min_size((room.center() - size / 2.0).round(), size)
    }
}
