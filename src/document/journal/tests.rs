//! A journal gives back the world that it was written from.

use std::path::PathBuf;

use super::*;
use crate::document::timeline::WantedFor;
use crate::gpu::tests::gpu;
use crate::job::Progress;
use crate::life::{Density, Edges, EngineChoice, Rect, Size, Soup, SoupShape, Symmetry};
use crate::pattern::WorldOptions;

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/stored").join(name)
}

fn world_of(mut moment: Moment) -> (Cells, Setup) {
    let world = moment.timeline.replay(&gpu(), moment.generation, WantedFor::Cells, &Progress::default()).unwrap();
    (world.read_all().unwrap(), world.setup())
}

/// The world of `options`, with a stroke that sets one cell and clears another.
fn drawn_on(options: &WorldOptions) -> Timeline {
    let mut timeline = Timeline::new(Recipe::resolve(options, Size::square(48), &Progress::default()).unwrap());
    let (mut cells, mut mask) = (Cells::default(), Cells::default());
    cells.set(Point::new(1, 1), 1);
    mask.set(Point::new(1, 1), 1);
    mask.set(Point::new(2, 1), 1);
    timeline.push(timeline.start() + 1, Edit::Paint { cells: cells.into(), mask: mask.into() });
    timeline
}

/// A soup with an edit of every kind.
fn edited_soup() -> Moment {
    let (shape, symmetry) = (Some(SoupShape::Disc), Some(Symmetry::D2));
    let density = Some(Density::from_share(0.3));
    let mut timeline = drawn_on(&WorldOptions { seed: Some(u64::MAX), density, shape, symmetry, ..Default::default() });
    timeline.push(2, Edit::Fill(Rect::new(-20, -20, 9, 7), Soup::even(Density::HALF, 5)));
    timeline.push(2, Edit::Rule("B36/S23".parse().unwrap()));
    timeline.push(3, Edit::Edges(Edges::Open));
    timeline.push(3, Edit::Engine(EngineChoice::HashLife));
    timeline.moment(5)
}

#[test]
fn every_kind_of_world_comes_back_cell_for_cell() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("drawing.journal");
    let of_file = |name: &str| WorldOptions { source: Some(Source::File(stored(name))), ..Default::default() };
    let of_rule = |rule: &str| WorldOptions { rule: Some(rule.parse().unwrap()), seed: Some(3), ..Default::default() };
    let files = ["world.rle", "brain.mc", "table.rle", "table.mc", "tube.rle", "box.rle3"].map(of_file);
    let soups = ["W30", "B3/S23:K40*,30"].map(of_rule);
    let timelines = files.iter().chain(&soups).map(drawn_on);
    let moments = timelines.map(|timeline| timeline.moment(timeline.start() + 2)).chain([edited_soup()]);
    for (index, moment) in moments.enumerate() {
        write(&moment, &path).unwrap();
        let (before, after) = (world_of(moment), world_of(read(&path).unwrap()));
        assert!(before.0.population() > 0 && before.0 == after.0, "the cells of world {index}");
        assert_eq!(before.1, after.1, "world {index}");
    }
}

#[test]
fn a_stored_journal_still_opens_and_a_damaged_one_is_refused() {
    assert!(world_of(read(&stored("drawing.journal")).unwrap()) == world_of(edited_soup()));

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bad.journal");
    let whole = std::fs::read(stored("drawing.journal")).unwrap();
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 4;
    for bytes in [&whole[..whole.len() - 9], &flipped[..], &b"3o!"[..]] {
        std::fs::write(&path, bytes).unwrap();
        assert!(format!("{:#}", read(&path).err().unwrap()).contains("bad.journal: it is damaged or cut off"));
    }
}
