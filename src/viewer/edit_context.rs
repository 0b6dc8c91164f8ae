//! What the tools work on. Nothing here waits for the simulation.

use super::tasks::{TaskKind, TaskResult, Tasks};
use crate::document::{Change, Reading};
use crate::engine::Setup;
use crate::life::{Density, Rect};
use crate::pattern::{ReadOptions, Source, to_rle};
use crate::player::Navigator;
use crate::simulation::{Answer, Command, Simulation};

/// A larger selection shows only its outline while it is dragged.
pub const LARGEST_LIFTED: u64 = 1 << 20;

/// What the editor borrows for one action.
pub struct EditContext<'a> {
    pub simulation: &'a mut Simulation,
    pub navigator: &'a mut Navigator,
    pub tasks: &'a mut Tasks,
    /// The density with which a selection is filled.
    pub density: Density,
    /// As it was before this action, for undo to restore.
    pub selection: Option<Rect>,
}

impl EditContext<'_> {
    pub fn setup(&self) -> &Setup {
        &self.simulation.frame.document.status.setup
    }

    pub fn change(&mut self, change: Change) -> u64 {
        self.simulation.send(Command::Select(self.selection));
        self.simulation.send(Command::Change(change))
    }

    pub fn shown_grid(&self) -> Option<Rect> {
        self.navigator.shown_grid(self.setup())
    }

    pub fn load_stamp(&mut self, source: Source) {
        let rule = Some(self.setup().rule);
        self.tasks.start(TaskKind::Other, format!("Reading {}", source.label()), move |progress| {
            let options = ReadOptions { rule, progress: progress.clone(), ..ReadOptions::default() };
            Ok(TaskResult::Stamp(source.read(&options)?.cells))
        });
    }

    pub fn lift(&mut self, area: Rect) {
        if area.area() <= LARGEST_LIFTED {
            let answer = self.simulation.ask(|reply| Command::Read(Some(area), reply));
            self.tasks.start(TaskKind::Other, "Lifting", move |progress| {
                Ok(TaskResult::Lifted(answer.wait()?.cells(progress)?))
            });
        }
    }

    /// With no area, all the cells.
    pub fn copy(&mut self, area: Option<Rect>) {
        let answer = self.simulation.ask(|reply| Command::Read(area, reply));
        self.copy_as_rle(answer);
    }

    pub fn cut(&mut self, area: Rect) {
        self.simulation.send(Command::Select(self.selection));
        let answer = self.simulation.ask(|reply| Command::Cut(area, reply));
        self.copy_as_rle(answer);
    }

    fn copy_as_rle(&mut self, answer: Answer<Reading>) {
        self.tasks.start(TaskKind::Other, "Copying", move |progress| {
            let reading = answer.wait()?;
            let rule = reading.setup.rule;
            let cells = reading.cells(progress)?;
            Ok(TaskResult::Copied { text: to_rle(&cells, rule), population: cells.population() })
        });
    }
}
