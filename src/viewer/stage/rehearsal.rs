//! A talk beside the Talk panel, which edits its deck.

use std::path::Path;

use egui::{Rect, Vec2};

use super::file::DeckFile;
use super::state::Stage;
use super::travel::adopt;
use crate::talk::deck::DeckEdit;
use crate::viewer::action::Request;
use crate::viewer::state::Viewer;
use crate::viewer::tasks::{Outcome, TaskKind, Tasks};

#[derive(Clone, Debug, PartialEq)]
pub enum RehearsalAction {
    Edit(DeckEdit),
    Undo,
    /// Takes a label in hand, or puts it down.
    HoldLabel(Option<String>),
    /// At the pointer.
    PlaceLabel,
    /// Starts, or ends and writes, a timed camera move.
    Record,
    AddViewAsStep,
    /// Gives the talk from here.
    Perform,
    Finish,
}

#[derive(Default)]
pub struct Rehearsal {
    /// The pixels on the right that the panel takes.
    pub covered: f64,
    pub label: Option<String>,
    /// When the recording began, by the talk's timer.
    pub recording: Option<f64>,
}

impl Rehearsal {
    /// A projector's shape, beside the panel.
    pub fn area(&self, window: Rect) -> Rect {
        let room = window.with_max_x((window.right() - self.covered as f32).max(0.3 * window.right())).shrink(12.0);
        let shape = Vec2::new(16.0, 9.0);
        let size = (shape * (room.size() / shape).min_elem()).floor().max(Vec2::splat(1.0));
        Rect::from_min_size((room.center() - size / 2.0).round(), size)
    }
}

fn where_words_went(copy: &Path) -> String {
    format!("The deck did not take all that you typed, so a copy with those words is in {}.", copy.display())
}

/// Waits until every edit is in some file, before the window closes.
pub fn secure_edits(viewer: &mut Viewer, stage: &mut Stage) -> anyhow::Result<()> {
    let Some(file) = stage.file.as_mut().filter(|file| file.is_working() || file.has_refused_words()) else {
        return Ok(());
    };
    let (outcome, deck) = (file.flush(), file.deck().clone());
    // The window may yet stay open.
    adopt(viewer, stage, deck);
    if let Some(copy) = outcome? {
        viewer.notices.warn(where_words_went(&copy));
    }
    Ok(())
}

impl Stage {
    /// Words that were still being typed when the rehearsal ended are written all the same.
    pub fn finish_edits(&mut self, tasks: &mut Tasks) {
        if let Some(mut file) = self.file.take().filter(|file| file.is_working() || file.has_refused_words()) {
            tasks.start(TaskKind::Write, "Saving the deck", move |_| match file.flush()? {
                Some(copy) => Ok(Outcome::Warning(where_words_went(&copy))),
                None => Ok(Outcome::Message("Saved the deck.".into())),
            });
        }
    }

    /// What a field of the Talk panel holds. It may be ahead of the deck.
    pub fn words(&self, scene: usize, key: &str) -> &str {
        let typed = self.file.as_ref().and_then(|file| file.typed(scene, key));
        typed.unwrap_or_else(|| self.deck.scenes[scene].words(key))
    }

    pub fn has_refused_words(&self) -> bool {
        self.file.as_ref().is_some_and(DeckFile::has_refused_words)
    }

    pub fn is_editing(&self) -> bool {
        self.file.as_ref().is_some_and(DeckFile::is_working)
    }

    pub fn can_undo_edit(&self) -> bool {
        self.file.as_ref().is_some_and(DeckFile::can_undo)
    }
}

pub fn rehearse(viewer: &mut Viewer, stage: &mut Stage, action: RehearsalAction) {
    let (Some(rehearsal), Some(file)) = (&mut stage.rehearsal, &mut stage.file) else { return };
    let (scene, camera) = (stage.wanted.scene, viewer.navigator.foreseen(f64::INFINITY));
    let span = viewer.navigator.screen.size.map(|side| (side / camera.zoom).max(1.0));
    let flight = |after, seconds| DeckEdit::Move { scene, after, seconds, centre: camera.centre, span };
    match action {
        RehearsalAction::Edit(edit) => file.edit(edit),
        RehearsalAction::Undo => file.undo(),
        RehearsalAction::HoldLabel(text) => rehearsal.label = text,
        RehearsalAction::PlaceLabel => {
            if let Some((cell, text)) = viewer.pointed_cell().zip(rehearsal.label.take()) {
                file.edit(DeckEdit::Label { scene, at: [cell.x as f64, cell.y as f64], text });
            }
        }
        RehearsalAction::Record => match rehearsal.recording.take() {
            None => rehearsal.recording = Some(stage.timer),
            Some(began) => {
                let earlier = stage.deck.scenes[scene].moves.iter().map(|timed| timed.after + timed.seconds);
                file.edit(flight(Some(earlier.fold(0.0, f64::max) + 1.0), (stage.timer - began).clamp(1.0, 20.0)));
            }
        },
        RehearsalAction::AddViewAsStep => file.edit(flight(None, 1.5)),
        RehearsalAction::Perform => {
            stage.rehearsal = None;
            stage.timer = 0.0;
            viewer.requests.push(Request::SetFullscreen(true));
        }
        RehearsalAction::Finish => {}
    }
}
