//! The live figures: the generation, the count of cells, the graph, and the name of each world.

use egui::{Align2, Pos2, Rect, pos2, vec2};

use super::marks::{Layer, Mark, Part};
use super::page::Pen;
use super::typeset::{Setting, Span};
use crate::deck::Slide;
use crate::words::{abbreviated, grouped};

/// In units.
const WIDTH: f32 = 42.0;
const GRAPH_HEIGHT: f32 = 24.0;

/// The most points of the graph that are drawn.
const GRAPH_POINTS: usize = 300;

pub struct Figures<'a> {
    pub generation: u64,
    /// All of a finite world's.
    pub cells: Option<u64>,
    /// For each world, its population and how many of its cells differ from the first's.
    pub worlds: Vec<(u128, Option<u64>)>,
    pub graph: &'a [(u64, u128)],
}

/// What a title must leave free on its right.
pub fn figures_width(slide: &Slide, unit: f32) -> f32 {
    if slide.shows_counter || slide.shows_count || slide.shows_graph { (WIDTH + 2.0) * unit } else { 0.0 }
}

/// Figures and the words about them, in turn, on a plate no wider than `most`.
fn line(pen: &mut Pen<'_>, words: &[(&str, bool)], anchor: Align2, at: Pos2, most: f32) -> (Rect, Vec<Mark>) {
    let inks = pen.inks;
    let span = |(text, is_figure): &(&str, bool)| {
        if *is_figure { Span::new(*text, inks.text, 650) } else { Span::new(*text, inks.soft(), 400) }
    };
    let (spans, padding): (Vec<Span>, _) = (words.iter().map(span).collect(), pen.padding(3.4));
    let text = pen.shrink("a figure", 3.3, |pen, size| {
        let text = pen.set(&spans, Setting::new(size, f32::INFINITY));
        let fits = text.size.x + 2.0 * padding.x <= most;
        (text, fits)
    });
    pen.plated(text, anchor, at, padding)
}

/// A round number, so that an axis seldom changes.
fn round_above(value: f64) -> f64 {
    let power = 10_f64.powf(value.max(10.0).log10().floor());
    [1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0].into_iter().find(|digit| digit * power >= value).unwrap_or(10.0) * power
}

fn graph(pen: &mut Pen<'_>, samples: &[(u64, u128)], card: Rect) -> Vec<Mark> {
    let (unit, inks) = (pen.page.unit, pen.inks);
    let (first, last) = (samples.first().map_or(0, |it| it.0), samples.last().map_or(0, |it| it.0));
    let span = round_above((last - first) as f64);
    let top = round_above(samples.iter().map(|it| it.1).max().unwrap_or(0) as f64);
    let plot = Rect::from_min_max(card.min + vec2(2.0, 5.6) * unit, card.max - vec2(2.0, 5.0) * unit);
    let mut marks = vec![Mark::Box { rect: card, radius: 1.1 * unit, fill: inks.plate() }];
    for (y, share) in [(plot.top(), 0.2), (plot.bottom(), 0.45)] {
        marks.push(Mark::Line {
            points: vec![pos2(plot.left(), y), pos2(plot.right(), y)],
            width: 0.15 * unit,
            colour: inks.shade(share),
        });
    }
    let short = |value: f64| if value < 1e7 { grouped(value as u64) } else { abbreviated(value) };
    for (words, anchor, at) in [
        ("Population".into(), Align2::RIGHT_BOTTOM, plot.right_top() - vec2(0.0, 0.6 * unit)),
        (short(top), Align2::LEFT_BOTTOM, plot.left_top() - vec2(0.0, 0.6 * unit)),
        (short(first as f64), Align2::LEFT_TOP, plot.left_bottom() + vec2(0.0, 0.6 * unit)),
        (short(first as f64 + span), Align2::RIGHT_TOP, plot.right_bottom() + vec2(0.0, 0.6 * unit)),
    ] {
        let text = pen.set(&[Span::new(words, inks.soft(), 450)], Setting::new(3.0 * unit, f32::INFINITY));
        marks.push(Mark::text(anchor.anchor_size(at, text.size).min, text));
    }
    let drawn = samples.iter().step_by((samples.len() / GRAPH_POINTS) | 1).chain(samples.last());
    let place = |(generation, population): &(u64, u128)| {
        plot.lerp_inside(vec2(((generation - first) as f64 / span) as f32, 1.0 - (*population as f64 / top) as f32))
    };
    let mut points: Vec<Pos2> = drawn.map(place).collect();
    points.dedup();
    marks.extend(points.last().map(|now| Mark::disc(*now, 0.6 * unit, inks.accent)));
    marks.push(Mark::Line { points, width: 0.35 * unit, colour: inks.accent });
    marks
}

/// Adds the room that they take to `taken`.
pub fn paint_figures(pen: &mut Pen<'_>, slide: &Slide, figures: &Figures<'_>, taken: &mut Vec<Rect>) -> Vec<Part> {
    let (unit, mut corner) = (pen.page.unit, pen.page.safe.right_top());
    let mut parts = Vec::new();
    let mut stack = |name: &str, (rect, marks): (Rect, Vec<Mark>)| {
        parts.push(Part::new((name, rect.top() as u32), Layer::Words, marks));
        taken.push(rect);
        rect.right_bottom() + vec2(0.0, unit)
    };
    if slide.shows_counter {
        let words = [("generation ", false), (&grouped(figures.generation), true)];
        corner = stack("counter", line(pen, &words, Align2::RIGHT_TOP, corner, WIDTH * unit));
    }
    if slide.shows_count {
        let alive = [(&*grouped(figures.worlds[0].0), true), (" alive", false)];
        corner = stack("alive", line(pen, &alive, Align2::RIGHT_TOP, corner, WIDTH * unit));
        if let Some(cells) = figures.cells {
            let all = [("of ", false), (&*grouped(cells), true), (" cells", false)];
            corner = stack("cells", line(pen, &all, Align2::RIGHT_TOP, corner, WIDTH * unit));
        }
    }
    if slide.shows_graph {
        let card = Align2::RIGHT_TOP.anchor_size(corner, vec2(WIDTH, GRAPH_HEIGHT) * unit);
        stack("graph", (card, graph(pen, figures.graph, card)));
    }

    let panes = pen.page.panes(slide);
    for (number, ((pane, name), (population, differing))) in
        panes.iter().zip(&slide.names).zip(&figures.worlds).enumerate()
    {
        let (inside, most) = (pane.shrink(unit), pane.width() - 2.0 * unit);
        let corners = vec![
            pane.center_top(),
            pane.right_top(),
            pane.right_bottom(),
            pane.left_bottom(),
            pane.left_top(),
            pane.center_top(),
        ];
        let mut marks = vec![Mark::Line { points: corners, width: 0.2 * unit, colour: pen.inks.shade(0.25) }];
        let (plate, named) = line(pen, &[(name, true)], Align2::LEFT_TOP, inside.min, most);
        marks.extend(named);
        taken.push(plate);
        let count = differing.map(|count| (grouped(count), if count == 1 { " cell differs" } else { " cells differ" }));
        if let Some((count, what)) = count.or(slide.shows_count.then(|| (grouped(*population), " alive"))) {
            marks
                .extend(line(pen, &[(&count, true), (what, false)], Align2::LEFT_BOTTOM, inside.left_bottom(), most).1);
        }
        parts.push(Part::new(("name", number, name, pane.to_string()), Layer::Pointers, marks));
    }
    parts
}
