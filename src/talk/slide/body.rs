//! Lays out a Markdown body in a column.

use egui::{Rect, pos2, vec2};

use super::code::highlighted;
use super::marks::{Layer, Mark, Part};
use super::page::PageWriter;
use super::typeset::{Span, TextStyle};
use crate::talk::deck::Slide;
use crate::talk::deck::markdown::{self, Block, Kind};

/// These are multiples of the size of the body's text.
const INDENT: f32 = 1.25;
const CODE_SIZE: f32 = 0.86;
const INNER_SIZE: f32 = 0.88;

/// More than this could never be read.
const MOST_BLOCKS: usize = 60;

/// The Markdown body of a slide, laid out at one size.
pub struct Body {
    pub parts: Vec<Part>,
    /// As it will be when every point is shown.
    pub rect: Rect,
}

fn spans_of(block: &Block, writer: &PageWriter<'_>) -> Vec<Span> {
    let colours = &writer.colours;
    if let Kind::Code(language) = &block.kind {
        return highlighted(&block.words.iter().map(|(text, _)| text.as_str()).collect::<String>(), language, colours);
    }
    let (colour, weight) = match block.kind {
        Kind::Heading => (colours.accent, 650),
        Kind::Quote => (colours.soft(), 400),
        _ if block.depth > 1 => (colours.soft(), 400),
        _ => (colours.text, 400),
    };
    let span = |(text, emphasis): &(String, markdown::Emphasis)| Span {
        text: text.clone(),
        colour: if emphasis.is_strong || emphasis.is_code { colours.accent } else { colour },
        weight: if emphasis.is_strong { 700 } else { weight },
        is_italic: emphasis.is_italic || block.kind == Kind::Quote,
        is_code: emphasis.is_code,
    };
    block.words.iter().map(span).collect()
}

/// The marks of a block at the top of `room`, and the box that they take.
fn lay_block(writer: &mut PageWriter<'_>, block: &Block, spans: &[Span], room: Rect, size: f32) -> (Vec<Mark>, Rect) {
    let colours = writer.colours;
    let indent = INDENT * size * (block.depth as f32 + if block.kind == Kind::Quote { 0.7 } else { 0.0 });
    if let Kind::Code(_) = block.kind {
        let text = writer.set(spans, TextStyle { leading: 1.4, ..TextStyle::new(CODE_SIZE * size, f32::INFINITY) });
        let padding = vec2(0.8, 0.55) * size;
        let rect = Rect::from_min_size(room.min + vec2(indent, 0.0), text.size + 2.0 * padding);
        let card = Mark::Box { rect, radius: 0.3 * size, fill: colours.shade(0.08) };
        return (vec![card, Mark::text(rect.min + padding, text)], rect);
    }

    let text_style = TextStyle {
        leading: 1.3,
        ..TextStyle::new(size * if block.depth > 1 { INNER_SIZE } else { 1.0 }, room.width() - indent)
    };
    let text = writer.set(spans, text_style);
    let is_mirrored = text.is_right_to_left;
    let across = |from_start: f32, width: f32| {
        if is_mirrored { room.right() - from_start - width } else { room.left() + from_start }
    };
    let rect = Rect::from_min_size(pos2(across(indent, text.size.x), room.top()), text.size);
    let mut marks = vec![Mark::text(rect.min, text)];
    let first_line = room.top() + 0.67 * text_style.size;
    match block.kind {
        Kind::Item(Some(number)) => {
            let numeral = writer.set(
                &[Span::new(number.to_string(), colours.accent, 700)],
                TextStyle { width: f32::INFINITY, ..text_style },
            );
            marks.push(Mark::text(pos2(across(indent - INDENT * size, numeral.size.x), room.top()), numeral));
        }
        Kind::Item(None) => {
            // A bullet is a live cell.
            let side = if block.depth > 1 { 0.26 } else { 0.4 } * size;
            let corner = pos2(across(indent - 1.1 * size, side), first_line - side / 2.0);
            marks.push(Mark::Box {
                rect: Rect::from_min_size(corner, vec2(side, side)),
                radius: 0.22 * side,
                fill: colours.accent,
            });
        }
        Kind::Quote => {
            let bar = Rect::from_min_size(
                pos2(across(indent - 0.85 * size, 0.14 * size), room.top()),
                vec2(0.14 * size, rect.height()),
            );
            marks.push(Mark::fill(bar, colours.accent));
        }
        _ => {}
    }
    (marks, rect)
}

/// From the top of `room`, at `units` or as much smaller as it takes.
pub fn lay_body(writer: &mut PageWriter<'_>, slide: &Slide, room: Rect, units: f32) -> Body {
    let blocks = markdown::blocks(&slide.body);
    let shown = blocks.last().map_or(0, |last| last.point + 1).saturating_sub(slide.hidden_points);
    let styled: Vec<(&Block, Vec<Span>)> =
        blocks.iter().take(MOST_BLOCKS).map(|block| (block, spans_of(block, writer))).collect();
    writer.shrink("the body", units, |writer, size| {
        let mut body = Body { parts: Vec::new(), rect: Rect::from_min_size(room.min, vec2(0.0, 0.0)) };
        let mut has_broken_word = false;
        for (index, (block, spans)) in styled.iter().enumerate() {
            let gap = match (index, block.depth) {
                (0, _) => 0.0,
                (_, 0) => 0.8,
                (_, 1) => 0.6,
                _ => 0.28,
            };
            let (marks, rect) = lay_block(writer, block, spans, room.with_min_y(body.rect.bottom() + gap * size), size);
            body.rect = body.rect.union(rect);
            has_broken_word |= marks.iter().any(|mark| matches!(mark, Mark::Text { text, .. } if text.has_broken_word));
            if block.point < shown {
                body.parts.push(Part::fixed(Layer::Words, marks).within(room.expand(writer.page.unit)));
            }
        }
        let fits = (room.expand(2.0).contains_rect(body.rect) && !has_broken_word) || styled.is_empty();
        (body, fits)
    })
}
