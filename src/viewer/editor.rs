//! The tools: drawing, stamping and the selection. They send changes to the simulation, and never wait for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, ensure};

use super::action::{EditAction, Tool};
use super::navigator::Navigator;
use super::tasks::{Outcome, TaskKind, Tasks};
use crate::document::{Change, Ink, MOST_CELLS_IN_HAND, Reading, Stroke, turned_cells};
use crate::life::{Cells, Density, Orientation, Point, Rect, Soup};
use crate::pattern::{ReadOptions, Source, to_rle};
use crate::simulation::{Answer, Command, Simulation};

/// Further out, nobody could see or aim what a click does.
const DRAWS_FROM: f64 = 1.0 / 4096.0;

#[derive(Clone, Copy)]
enum Gesture {
    /// With the last part that was drawn.
    Drawing(Stroke),
    Selecting {
        anchor: Point,
    },
}

/// A part of a stroke that the world on screen does not show yet.
pub struct PendingStroke {
    pub stroke: Stroke,
    command: u64,
}

/// What the tools work on.
pub struct Bench<'a> {
    pub simulation: &'a mut Simulation,
    pub navigator: &'a mut Navigator,
    pub tasks: &'a mut Tasks,
    /// Of a fill.
    pub density: Density,
}

impl Bench<'_> {
    fn change(&mut self, change: Change) -> u64 {
        self.simulation.send(Command::Change(change))
    }

    fn shown_grid(&self) -> Option<Rect> {
        self.navigator.shown_grid(&self.simulation.frame.document.status.setup)
    }

    fn load_stamp(&mut self, source: Source) {
        let rule = Some(self.simulation.frame.document.status.setup.rule);
        self.tasks.start(TaskKind::Other, format!("Reading {}", source.label()), move |progress| {
            Ok(Outcome::Stamp(
                source.read(&ReadOptions { rule, progress: progress.clone(), ..ReadOptions::default() })?.cells,
            ))
        });
    }

    fn copy(&mut self, answer: Answer<Reading>) {
        self.tasks.start(TaskKind::Other, "Copying", move |progress| {
            let reading = answer.wait()?;
            let rule = reading.setup.rule;
            let cells = reading.cells(progress)?;
            Ok(Outcome::Copied { text: to_rle(&cells, rule), population: cells.population() })
        });
    }
}

pub struct Editor {
    pub tool: Tool,
    /// The state that drawing gives.
    pub brush: u8,
    pub selection: Option<Rect>,
    /// Centred on the origin.
    pub stamp: Option<Arc<Cells>>,
    pub pending: Vec<PendingStroke>,
    /// Pasting this back stamps it, where other text is opened as a world.
    pub copied: String,
    gesture: Option<Gesture>,
}

impl Default for Editor {
    fn default() -> Self {
        Self {
            tool: Tool::Pan,
            brush: 1,
            selection: None,
            stamp: None,
            pending: Vec::new(),
            copied: String::new(),
            gesture: None,
        }
    }
}

fn next_stroke_id() -> u64 {
    static STROKES: AtomicU64 = AtomicU64::new(0);
    STROKES.fetch_add(1, Ordering::Relaxed)
}

impl Editor {
    pub fn hold(&mut self, cells: &Cells) {
        self.stamp = Some(Arc::new(cells.moved(-cells.bounds().unwrap_or_default().middle())));
        self.tool = Tool::Stamp;
    }

    pub fn would_stamp(&self, pasted: &str) -> bool {
        self.tool != Tool::Pan || pasted.trim() == self.copied.trim()
    }

    /// Returns whether there was a tool or a selection.
    pub fn put_tools_away(&mut self) -> bool {
        let had_tool = std::mem::take(&mut self.tool) != Tool::Pan;
        self.selection.take().is_some() || had_tool
    }

    pub fn forget_world(&mut self) {
        self.selection = None;
        self.gesture = None;
    }

    pub fn forget_shown(&mut self, commands_shown: u64) {
        self.pending.retain(|pending| pending.command > commands_shown);
    }

    fn selection(&self) -> anyhow::Result<Rect> {
        self.selection.context("nothing is selected; drag with the Select tool first")
    }

    pub fn apply(&mut self, action: EditAction, bench: &mut Bench<'_>) -> anyhow::Result<()> {
        match action {
            EditAction::SetTool(tool) => self.tool = if self.tool == tool { Tool::Pan } else { tool },
            EditAction::SetBrush(state) => self.brush = state.max(1),
            EditAction::Press { .. } if self.tool != Tool::Select && bench.navigator.camera.zoom < DRAWS_FROM => {
                anyhow::bail!("zoom in to draw")
            }
            EditAction::Press { pixel, erases } => self.press(bench.navigator.cell_at(pixel), erases, bench),
            EditAction::DragTo(pixel) => self.drag_to(bench.navigator.cell_at(pixel), bench),
            EditAction::Release => {
                if let Some(Gesture::Selecting { .. }) = self.gesture.take() {
                    self.selection.take_if(|selection| selection.area() == 1);
                }
            }
            EditAction::Stamp(source) => bench.load_stamp(source),
            EditAction::Paste(text) => bench.load_stamp(Source::Text { origin: "the clipboard", text }),
            EditAction::Turn(orientation) => self.turn(orientation, bench)?,
            EditAction::SelectAll => {
                let summary = bench.simulation.frame.document.status.summary.as_ref();
                let is_finite = bench.simulation.frame.document.status.setup.topology.grid().is_some();
                self.selection =
                    bench.shown_grid().filter(|_| is_finite).or(summary.and_then(|summary| summary.bounds));
                self.tool = Tool::Select;
            }
            EditAction::Copy => {
                let answer = bench.simulation.ask(|reply| Command::Read(self.selection, reply));
                bench.copy(answer);
            }
            EditAction::Cut => {
                let area = self.selection()?;
                let answer = bench.simulation.ask(|reply| Command::Cut(area, reply));
                bench.copy(answer);
            }
            EditAction::Clear => _ = bench.change(Change::Fill(self.selection()?, Soup::EMPTY)),
            EditAction::FillWithSoup => {
                let soup = Soup::even(bench.density, Soup::random_seed());
                bench.change(Change::Fill(self.selection()?, soup));
            }
        }
        Ok(())
    }

    fn press(&mut self, cell: Point, erases: bool, bench: &mut Bench<'_>) {
        // The camera would chase the new cells from under the pointer.
        bench.navigator.follows = false;
        bench.navigator.orbiter.spin = 0.0;
        let ink = match self.tool {
            Tool::Pan => return,
            Tool::Stamp => {
                if let Some(stamp) = &self.stamp {
                    bench.change(Change::Stamp(stamp.moved(cell)));
                }
                return;
            }
            Tool::Select => {
                self.gesture = Some(Gesture::Selecting { anchor: cell });
                return self.drag_to(cell, bench);
            }
            // Further out, the user cannot see which cell the stroke starts on.
            Tool::Draw if !erases && bench.navigator.scale() >= 4.0 => Ink::Toggling(self.brush),
            Tool::Draw if !erases => Ink::State(self.brush),
            Tool::Draw | Tool::Erase => Ink::State(0),
        };
        self.draw(Stroke { id: next_stroke_id(), from: cell, to: cell, within: bench.shown_grid(), ink }, bench);
    }

    fn draw(&mut self, stroke: Stroke, bench: &mut Bench<'_>) {
        let command = bench.change(Change::Stroke(stroke));
        self.pending.push(PendingStroke { stroke, command });
        self.gesture = Some(Gesture::Drawing(stroke));
    }

    fn drag_to(&mut self, cell: Point, bench: &mut Bench<'_>) {
        let grid = bench.shown_grid();
        match self.gesture {
            Some(Gesture::Selecting { anchor }) => {
                let spanned = Rect::spanning(anchor, cell);
                self.selection = grid.map_or(Some(spanned), |grid| grid.intersection(spanned));
            }
            Some(Gesture::Drawing(last)) if cell != last.to => {
                self.draw(Stroke { from: last.to, to: cell, within: grid, ..last }, bench);
            }
            _ => {}
        }
    }

    /// Turns the stamp in hand, or else the selection in place.
    fn turn(&mut self, orientation: Orientation, bench: &mut Bench<'_>) -> anyhow::Result<()> {
        let Some(stamp) = self.stamp.clone().filter(|_| self.tool == Tool::Stamp) else {
            bench.change(Change::Turn(self.selection()?, orientation));
            return Ok(());
        };
        ensure!(stamp.population() <= MOST_CELLS_IN_HAND / 10, "this stamp has too many cells to turn");
        self.hold(&turned_cells(&stamp, orientation, &bench.simulation.frame.document.status.setup.rule));
        Ok(())
    }
}
