//! A journal is a file that holds how a world began and every edit to it. It is as quick to write for a huge soup as for a
//! tiny one, and writing needs no device. Opening it replays the world.
//!
//! The file is gzipped, and has these parts in order:
//!
//! 1. The line `Lifescope journal 1`.
//! 2. One line of JSON, a [`Head`].
//! 3. Sets of cells: the first cells, and then the cells and the mask of each `paint` event.
//! 4. If the world began as a tree, that tree as a macrocell file.

mod head;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, ensure};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use self::head::{Change, Entry, Head};
use super::recipe::Recipe;
use super::timeline::{Moment, Timeline};
use crate::engine::{Edit, Setup};
use crate::life::{Cells, Chunk, Point, Rule, RuleSpec};
use crate::pattern::{self, About, ReadOptions, Source};
use crate::storage;

pub const EXTENSION: &str = "journal";
const FIRST_LINE: &str = "Lifescope journal 1";

pub fn is_journal(path: &Path) -> bool {
    storage::extension(path) == EXTENSION
}

/// The count of chunks as a `u64`. Then for each chunk its corner as two `i64`, its count of bit planes as a `u8`, and 32
/// rows of `u32` for each plane. All are little-endian.
fn write_cells(output: &mut impl Write, cells: &Cells) -> std::io::Result<()> {
    output.write_all(&(cells.chunk_count() as u64).to_le_bytes())?;
    for (corner, planes) in cells.chunks() {
        output.write_all(&corner.x.to_le_bytes())?;
        output.write_all(&corner.y.to_le_bytes())?;
        output.write_all(&[planes.len() as u8])?;
        for plane in planes {
            output.write_all(plane.map(u32::to_le_bytes).as_flattened())?;
        }
    }
    Ok(())
}

fn read_bytes<const COUNT: usize>(input: &mut impl Read) -> std::io::Result<[u8; COUNT]> {
    let mut bytes = [0; COUNT];
    input.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn read_cells(input: &mut impl Read) -> std::io::Result<Arc<Cells>> {
    let mut cells = Cells::default();
    for _ in 0..u64::from_le_bytes(read_bytes(input)?) {
        let corner = Point::new(i64::from_le_bytes(read_bytes(input)?), i64::from_le_bytes(read_bytes(input)?));
        for plane in 0..u8::from_le_bytes(read_bytes(input)?) {
            let rows: Chunk = bytemuck::cast(read_bytes::<{ size_of::<Chunk>() }>(input)?);
            cells.merge_rows(corner, plane.into(), &rows.map(u32::from_le));
        }
    }
    Ok(Arc::new(cells))
}

/// As a pattern of one cell, which carries the text of a rule table along.
fn spell_rule(rule: Rule) -> String {
    let mut cell = Cells::default();
    cell.set(Point::default(), 1);
    pattern::to_rle(&cell, rule)
}

fn read_rule(text: String) -> anyhow::Result<Rule> {
    let pattern = Source::Text { origin: "its rule", text }.read(&ReadOptions::default())?;
    Ok(pattern.rule.context("it names no rule")?.rule)
}

fn head_of(moment: &Moment) -> Head {
    let recipe = &moment.timeline.recipe;
    let About { name, author, comments } = moment.about();
    let change = |edit: &Edit| match *edit {
        Edit::Paint { .. } => Change::Paint,
        Edit::Fill(area, soup) => Change::Fill(head::Fill { area, soup }),
        Edit::Rule(rule) => Change::Rule(spell_rule(rule)),
        Edit::Edges(edges) => Change::Edges(edges),
        Edit::Engine(engine) => Change::Engine(engine),
    };
    let events =
        moment.events().iter().map(|event| Entry { generation: event.generation, change: change(&event.edit) });
    Head {
        name,
        author,
        comments,
        rule: spell_rule(recipe.setup.rule),
        topology: recipe.setup.topology,
        first_generation: recipe.setup.generation,
        newest_row: recipe.setup.newest_row,
        area: recipe.area,
        soup: recipe.soup.map(|(soup, area)| head::Fill { area, soup }),
        clearing: recipe.clearing.map(head::Area),
        engine: recipe.engine,
        has_tree: recipe.tree.is_some(),
        events: events.collect(),
        generation: moment.generation,
    }
}

/// A failure leaves any old file whole.
pub fn write(moment: &Moment, path: &Path) -> anyhow::Result<()> {
    let recipe = &moment.timeline.recipe;
    storage::write_atomically(path, |file| {
        let mut output = BufWriter::new(GzEncoder::new(file, Compression::fast()));
        writeln!(output, "{FIRST_LINE}\n{}", serde_json::to_string(&head_of(moment))?)?;
        write_cells(&mut output, &recipe.cells)?;
        for event in moment.events() {
            if let Edit::Paint { cells, mask } = &event.edit {
                write_cells(&mut output, cells)?;
                write_cells(&mut output, mask)?;
            }
        }
        if let Some(tree) = &recipe.tree {
            let rule = RuleSpec { rule: recipe.setup.rule, bounds: None };
            pattern::write_macrocell(&mut output, tree, &About::default(), rule, 0, None)?;
        }
        output.into_inner().map_err(std::io::IntoInnerError::into_error)?.finish()?;
        Ok(())
    })
}

fn read_line(input: &mut impl BufRead) -> std::io::Result<String> {
    input.lines().next().unwrap_or_else(|| Ok(String::new()))
}

fn read_moment(path: &Path) -> anyhow::Result<Moment> {
    // The checksum comes last, so it is checked before any number in the file is believed.
    std::io::copy(&mut GzDecoder::new(File::open(path)?), &mut std::io::sink()).context("it is damaged or cut off")?;
    let mut input = BufReader::new(GzDecoder::new(File::open(path)?));
    ensure!(read_line(&mut input)? == FIRST_LINE, "it is not a journal that this version of Lifescope can read");
    let head: Head = serde_json::from_str(&read_line(&mut input)?)?;

    let rule = read_rule(head.rule)?;
    let setup = Setup { rule, topology: head.topology, generation: head.first_generation, newest_row: head.newest_row };
    let mut recipe = Recipe {
        soup: head.soup.map(|fill| (fill.soup, fill.area)),
        clearing: head.clearing.map(|area| area.0),
        cells: read_cells(&mut input)?,
        engine: head.engine,
        about: About { name: head.name, author: head.author, comments: head.comments },
        source: Some(Source::File(path.into())),
        ..Recipe::empty(setup, head.area)
    };
    let mut edits = Vec::new();
    for Entry { generation, change } in head.events {
        let edit = match change {
            Change::Paint => Edit::Paint { cells: read_cells(&mut input)?, mask: read_cells(&mut input)? },
            Change::Fill(fill) => Edit::Fill(fill.area, fill.soup),
            Change::Rule(text) => Edit::Rule(read_rule(text)?),
            Change::Edges(edges) => Edit::Edges(edges),
            Change::Engine(engine) => Edit::Engine(engine),
        };
        edits.push((generation, edit));
    }
    if head.has_tree {
        let options = ReadOptions { rule: Some(rule), keeps_trees: true, ..ReadOptions::default() };
        recipe.tree = Some(Arc::new(pattern::read("its tree", input, &options)?.tree.context("its tree is missing")?));
    }

    let mut timeline = Timeline::new(recipe);
    for (generation, edit) in edits {
        timeline.push(generation, edit);
    }
    Ok(Moment { timeline, generation: head.generation })
}

pub fn read(path: &Path) -> anyhow::Result<Moment> {
    read_moment(path).with_context(|| format!("cannot read {}", path.display()))
}
