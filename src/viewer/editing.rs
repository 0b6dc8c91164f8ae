//! Drawing, stamping and the selection.

use std::sync::Arc;

use anyhow::{Context, ensure};

use super::Viewer;
use super::action::{EditAction, Pixel, Request, Tool, WorldAction};
use super::tasks::TaskKind;
use super::timeline::Edit;
use crate::life::{Cells, Edges, Orientation, Point, Rect, Soup};
use crate::pattern::{ReadOptions, Source, to_rle};

/// A selection up to this size is read on the spot; a larger one is copied on the GPU and read in the background.
const SMALL_SELECTION: u64 = 1 << 22;

/// The most cells that are turned, or copied to the clipboard.
const MOST_CELLS_IN_HAND: u64 = 20_000_000;

#[derive(Clone, Copy)]
enum Gesture {
    Stroke { last: Point, state: u8, has_painted: bool },
    Selecting { anchor: Point },
}

pub struct Editor {
    pub tool: Tool,
    /// The state that drawing gives.
    pub brush: u8,
    pub selection: Option<Rect>,
    /// Centred on the origin.
    pub stamp: Option<Arc<Cells>>,
    gesture: Option<Gesture>,
    /// Pasting this back stamps it, where other text is opened as a world.
    copied: String,
}

impl Default for Editor {
    fn default() -> Self {
        Self { tool: Tool::Pan, brush: 1, selection: None, stamp: None, gesture: None, copied: String::new() }
    }
}

impl Editor {
    fn hold(&mut self, cells: &Cells) {
        self.stamp = Some(Arc::new(cells.moved(-cells.bounds().unwrap_or_default().middle())));
        self.tool = Tool::Stamp;
    }
}

/// Reads a part of the world as it was when this was made, on any thread.
pub(super) type Reader = Box<dyn FnOnce() -> anyhow::Result<Cells> + Send>;

impl Viewer {
    fn cell_at(&self, pixel: Pixel) -> Point {
        self.navigator.camera.cell_at(pixel, self.navigator.screen)
    }

    pub fn pointed_cell(&self) -> Option<Point> {
        self.pointer.map(|pixel| self.cell_at(pixel))
    }

    fn selection(&self) -> anyhow::Result<Rect> {
        self.editor.selection.context("nothing is selected; drag with the Select tool first")
    }

    pub(super) fn apply_edit(&mut self, action: EditAction) -> anyhow::Result<()> {
        match action {
            EditAction::SetTool(tool) => self.editor.tool = if self.editor.tool == tool { Tool::Pan } else { tool },
            EditAction::SetBrush(state) => self.editor.brush = state.max(1),
            EditAction::Press { pixel, erases } => self.press(self.cell_at(pixel), erases)?,
            EditAction::DragTo(pixel) => self.drag_to(self.cell_at(pixel))?,
            EditAction::Release => {
                if let Some(Gesture::Selecting { .. }) = self.editor.gesture.take() {
                    self.editor.selection.take_if(|selection| selection.area() == 1);
                }
            }
            EditAction::Stamp(source) => self.load_stamp(source),
            EditAction::Turn(orientation) => self.turn(orientation)?,
            EditAction::SelectAll => {
                let live = self.world().summary().and_then(|summary| summary.bounds);
                self.editor.selection = self.navigator.shown_grid(self.world().setup()).or(live);
                self.editor.tool = Tool::Select;
            }
            EditAction::Copy => self.copy(self.editor.selection)?,
            EditAction::Cut => self.cut(self.selection()?)?,
            EditAction::Paste(text) => {
                let stamps = self.editor.tool != Tool::Pan || text.trim() == self.editor.copied.trim();
                let source = Source::Text { origin: "the clipboard", text };
                if stamps { self.load_stamp(source) } else { self.apply_world(WorldAction::Open(source))? }
            }
            EditAction::Clear => self.make_edit(Edit::Fill(self.selection()?, Soup::EMPTY), false)?,
            EditAction::FillWithSoup => {
                let soup = Soup { density: self.soup_like_this().1, seed: Soup::random_seed() };
                self.make_edit(Edit::Fill(self.selection()?, soup), false)?;
            }
        }
        Ok(())
    }

    fn press(&mut self, cell: Point, erases: bool) -> anyhow::Result<()> {
        // The camera would chase the new cells from under the pointer.
        self.navigator.follows = false;
        let brush = self.editor.brush.min((self.world().setup().rule.states() - 1) as u8);
        let state = match self.editor.tool {
            Tool::Pan => return Ok(()),
            Tool::Stamp => {
                return self.editor.stamp.clone().map_or(Ok(()), |stamp| self.stamp(stamp.moved(cell), false));
            }
            Tool::Select => {
                self.editor.gesture = Some(Gesture::Selecting { anchor: cell });
                return self.drag_to(cell);
            }
            Tool::Draw if !erases => {
                // Close up, a stroke that starts on a drawn cell rubs out, so that a click toggles.
                let is_drawn = self.navigator.camera.zoom >= 4.0
                    && self.world().read(Rect::spanning(cell, cell))?.get(cell) == brush;
                if is_drawn { 0 } else { brush }
            }
            Tool::Draw | Tool::Erase => 0,
        };
        self.editor.gesture = Some(Gesture::Stroke { last: cell, state, has_painted: false });
        self.drag_to(cell)
    }

    fn drag_to(&mut self, cell: Point) -> anyhow::Result<()> {
        let grid = self.navigator.shown_grid(self.world().setup());
        match self.editor.gesture {
            Some(Gesture::Selecting { anchor }) => {
                let spanned = Rect::spanning(anchor, cell);
                self.editor.selection = grid.map_or(Some(spanned), |grid| grid.intersection(spanned));
            }
            Some(Gesture::Stroke { last, state, has_painted }) if cell != last || !has_painted => {
                let mask: Cells =
                    last.line_to(cell).filter(|cell| grid.is_none_or(|grid| grid.contains(*cell))).collect();
                let paints = mask.population() > 0;
                if paints {
                    self.make_edit(
                        Edit::Paint { cells: mask.iter().map(|(cell, _)| (cell, state)).collect(), mask },
                        has_painted,
                    )?;
                }
                self.editor.gesture = Some(Gesture::Stroke { last: cell, state, has_painted: has_painted || paints });
            }
            _ => {}
        }
        Ok(())
    }

    fn stamp(&mut self, cells: Cells, continues: bool) -> anyhow::Result<()> {
        let (setup, Some(bounds)) = (self.world().setup(), cells.bounds()) else { return Ok(()) };
        let fits = match setup.edges {
            Edges::Wrap => bounds.width <= setup.area.width && bounds.height <= setup.area.height,
            Edges::Dead => setup.area.encloses(bounds),
            Edges::Open => true,
        };
        ensure!(fits, "the {} pattern does not fit there on the {} grid", bounds.size(), setup.area.size());
        let (state, states) = (cells.highest_state(), setup.rule.states());
        ensure!(u16::from(state) < states, "cell state {state} does not exist in a {states}-state rule");
        self.make_edit(Edit::Paint { mask: cells.silhouette(), cells }, continues)
    }

    fn load_stamp(&mut self, source: Source) {
        let rule = Some(self.world().setup().rule);
        self.start_task(TaskKind::Other, format!("Reading {}", source.label()), move |progress| {
            let pattern = source.read(&ReadOptions { rule, progress: progress.clone() })?;
            Ok(Box::new(move |viewer| viewer.editor.hold(&pattern.cells)))
        });
    }

    /// Turns the stamp in hand, or else the selection in place.
    fn turn(&mut self, orientation: Orientation) -> anyhow::Result<()> {
        let is_hexagonal = self.world().setup().rule.is_hexagonal();
        let turn = |cell: Point| if is_hexagonal { orientation.apply_hexagonal(cell) } else { orientation.apply(cell) };
        let turn_all = |cells: &Cells| cells.iter().map(|(cell, state)| (turn(cell), state)).collect::<Cells>();
        if let Some(stamp) = self.editor.stamp.clone().filter(|_| self.editor.tool == Tool::Stamp) {
            ensure!(stamp.population() <= MOST_CELLS_IN_HAND / 10, "this stamp has too many cells to turn");
            self.editor.hold(&turn_all(&stamp));
            return Ok(());
        }
        let area = self.selection()?;
        ensure!(area.area() <= SMALL_SELECTION, "a selection to turn can be 2048x2048 cells at most");
        let last = area.corner() + Point::new(area.width - 1, area.height - 1);
        let turned = Rect::spanning(turn(area.corner()), turn(last))
            .union(Rect::spanning(turn(Point::new(area.x, last.y)), turn(Point::new(last.x, area.y))));
        let offset = area.middle() - turned.middle();
        let cells = turn_all(&self.world().read(area)?).moved(offset);
        let setup = self.world().setup();
        ensure!(
            setup.edges != Edges::Dead || setup.area.encloses(turned.moved(offset)),
            "the turned selection would cross a wall"
        );
        self.make_edit(Edit::Fill(area, Soup::EMPTY), false)?;
        self.editor.selection = Some(turned.moved(offset));
        self.stamp(cells, true)
    }

    /// For the whole world if `area` is `None`.
    pub(super) fn reader(&self, area: Option<Rect>) -> anyhow::Result<Reader> {
        let area = area.unwrap_or(self.world().setup().area);
        if area.area() <= SMALL_SELECTION {
            let cells = self.world().read(area)?;
            return Ok(Box::new(|| Ok(cells)));
        }
        let world = self.world().duplicate()?;
        Ok(Box::new(move || {
            let (mut cells, mut population) = (Cells::default(), 0);
            for band in world.read_bands(area) {
                let band = band?;
                population += band.population();
                ensure!(
                    population <= MOST_CELLS_IN_HAND,
                    "that is over {MOST_CELLS_IN_HAND} live cells; select fewer, or save a file"
                );
                cells.merge(&band, Point::default());
            }
            Ok(cells)
        }))
    }

    /// The cells go at once and are copied in the background, so a copy that could be refused is refused first.
    fn cut(&mut self, area: Rect) -> anyhow::Result<()> {
        let population = self.world().summary().map_or(u64::MAX, |summary| summary.population);
        ensure!(
            area.area().min(population) <= MOST_CELLS_IN_HAND,
            "that may be over {MOST_CELLS_IN_HAND} live cells, too many to cut; select fewer, or save a file"
        );
        self.copy(Some(area))?;
        self.make_edit(Edit::Fill(area, Soup::EMPTY), false)
    }

    fn copy(&mut self, area: Option<Rect>) -> anyhow::Result<()> {
        let (read, rule) = (self.reader(area)?, self.world().setup().rule);
        self.start_task(TaskKind::Other, "Copying", move |_| {
            let cells = read()?;
            let (text, population) = (to_rle(&cells, rule), cells.population());
            Ok(Box::new(move |viewer| {
                viewer.editor.copied.clone_from(&text);
                viewer.requests.push(Request::Copy(text));
                viewer.tell(format!("Copied {population} cells as RLE."));
            }))
        });
        Ok(())
    }
}
