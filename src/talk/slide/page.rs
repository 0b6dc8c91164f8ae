//! The measures that every slide shares, and words that shrink to fit.

use std::collections::BTreeSet;
use std::sync::Arc;

use egui::{Align2, Pos2, Rect, Vec2, vec2};

use super::colours::Colours;
use super::marks::Mark;
use super::typeset::{Span, Text, TextStyle, Typesetter};
use crate::talk::deck::{Layout, Slide};

/// The share of each side that a projector may lose.
const SAFE_MARGIN: f32 = 0.05;

/// In units, the smallest that the back row can read, and the smallest that is drawn at all.
const LEAST_LEGIBLE: f32 = 2.6;
const LEAST_DRAWN: f32 = 1.6;

/// In a split layout, the share of the width that the words have.
const WORDS_SHARE: f32 = 0.44;

/// A hundredth of the screen's height, or less on a narrow screen. Everything on stage is sized in these.
pub fn unit(size: Vec2) -> f32 {
    (size.y.min(size.x * 0.66) / 100.0).max(1.0)
}

/// The area that a slide is drawn in, in pixels. Words stay inside `safe`, and their sizes are multiples of `unit`.
#[derive(Clone, Copy, PartialEq)]
pub struct Page {
    pub whole: Rect,
    pub safe: Rect,
    pub unit: f32,
}

impl Page {
    pub fn new(size: Vec2) -> Self {
        let whole = Rect::from_min_size(Pos2::ZERO, size);
        Self { whole, safe: whole.shrink2(SAFE_MARGIN * size), unit: unit(size) }
    }

    /// The part of the page that the worlds share.
    pub fn worlds_area(&self, slide: &Slide) -> Rect {
        match slide.layout {
            Layout::Split => self.whole.with_min_x((WORDS_SHARE * self.whole.width()).round()),
            _ => self.whole,
        }
    }

    /// Where each world is drawn. All are the same size, in whole pixels.
    pub fn panes(&self, slide: &Slide) -> Vec<Rect> {
        let (area, count) = (self.worlds_area(slide), slide.names.len());
        if count < 2 {
            return vec![area];
        }
        let mut room = area.intersect(self.safe);
        room.min.y += 11.0 * self.unit;
        room.max.y -= 10.0 * self.unit;
        let columns = match count {
            4 => 2,
            _ if slide.layout == Layout::Split => 1,
            _ => count,
        };
        let (grid, gap) = (vec2(columns as f32, (count / columns) as f32), Vec2::splat((1.5 * self.unit).round()));
        let size = ((room.size() + gap) / grid - gap).floor().max(Vec2::splat(1.0));
        let corner =
            |index: usize| room.min.round() + (size + gap) * vec2((index % columns) as f32, (index / columns) as f32);
        (0..count).map(|index| Rect::from_min_size(corner(index), size)).collect()
    }
}

/// Sets words on a page. It collects a fault for all that would not show well, and never fails.
pub struct PageWriter<'a> {
    pub page: Page,
    pub colours: Colours,
    pub typesetter: &'a mut Typesetter,
    pub faults: Vec<String>,
    pub missing: BTreeSet<char>,
}

impl<'a> PageWriter<'a> {
    pub fn new(page: Page, colours: Colours, typesetter: &'a mut Typesetter) -> Self {
        Self { page, colours, typesetter, faults: Vec::new(), missing: BTreeSet::new() }
    }

    pub fn set(&mut self, spans: &[Span], text_style: TextStyle) -> Arc<Text> {
        let text = self.typesetter.set(spans, text_style);
        self.missing.extend(text.missing());
        text
    }

    /// Tries smaller and smaller sizes from `units`, until `attempt` says that its result fits.
    pub fn shrink<T>(&mut self, what: &str, units: f32, mut attempt: impl FnMut(&mut Self, f32) -> (T, bool)) -> T {
        let mut size = units;
        loop {
            let (result, fits) = attempt(self, size * self.page.unit);
            if fits || size < LEAST_DRAWN {
                if size < LEAST_LEGIBLE.min(units) {
                    self.faults.push(format!("{what} does not fit at a size that can be read; shorten it"));
                }
                return result;
            }
            size *= if size > LEAST_LEGIBLE { 0.94 } else { 0.8 };
        }
    }

    /// At `text_style.size` units, or smaller if it would be over `height`.
    pub fn fitted(&mut self, what: &str, span: Span, text_style: TextStyle, height: f32) -> Arc<Text> {
        let spans = [Span { text: span.text.chars().take(4000).collect(), ..span }];
        self.shrink(what, text_style.size, |writer, size| {
            let text = writer.set(&spans, TextStyle { size, is_balanced: true, ..text_style });
            let fits = text.size.y <= height && !text.has_broken_word;
            (text, fits)
        })
    }

    /// The room between a plate's edge and its words.
    pub fn padding(&self, units: f32) -> Vec2 {
        (vec2(0.55, 0.28) * units * self.page.unit).round()
    }

    /// Returns the plate too.
    pub fn plated(&self, text: Arc<Text>, anchor: Align2, at: Pos2, padding: Vec2) -> (Rect, Vec<Mark>) {
        let rect = anchor.anchor_size(at, text.size + 2.0 * padding);
        let plate = Mark::Box { rect, radius: 1.1 * self.page.unit, fill: self.colours.plate() };
        (rect, vec![plate, Mark::text(rect.min + padding, text)])
    }
}
