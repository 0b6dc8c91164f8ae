//! Shapes words in any script, and breaks them into lines.

use std::hash::BuildHasher;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Arc;

use egui::{Color32, Vec2};
use lru::LruCache;
use parley::{Alignment, FontData, FontStyle, FontWeight, LayoutContext, LineHeight, OverflowWrap, StyleProperty};

use crate::fonts::Fonts;
use crate::talk::deck::Design;

const REMEMBERED: NonZeroUsize = NonZeroUsize::new(256).unwrap();

/// A piece of text in one colour, weight and face.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub text: String,
    pub colour: Color32,
    pub weight: u16,
    pub is_italic: bool,
    pub is_code: bool,
}

impl Span {
    pub fn new(text: impl Into<String>, colour: Color32, weight: u16) -> Self {
        Self { text: text.into(), colour, weight, is_italic: false, is_code: false }
    }
}

/// How a paragraph is set: its size and width in pixels, its line spacing and its alignment.
#[derive(Clone, Copy, Debug)]
pub struct TextStyle {
    pub size: f32,
    /// Infinite for lines that are never broken.
    pub width: f32,
    /// As a multiple of the size.
    pub leading: f32,
    pub is_centred: bool,
    /// Whether its lines are made of about one length.
    pub is_balanced: bool,
}

impl TextStyle {
    pub fn new(size: f32, width: f32) -> Self {
        Self { size, width, leading: 1.25, is_centred: false, is_balanced: false }
    }
}

/// One shaped glyph, placed relative to the top left of its text.
pub struct Glyph {
    pub id: u32,
    pub at: Vec2,
    pub advance: f32,
    /// What it spells, in the text's source.
    pub spelling: Range<usize>,
}

/// Glyphs on one line, of one font and colour.
pub struct GlyphRun {
    pub font: FontData,
    pub size: f32,
    /// A variable font's axes, in two forms.
    pub coordinates: Vec<i16>,
    pub variations: Vec<([u8; 4], f32)>,
    pub colour: Color32,
    pub glyphs: Vec<Glyph>,
}

/// A shaped paragraph, ready to be drawn in a window or a PDF. It never changes once it is made.
pub struct Text {
    /// The same for the same words in the same style.
    pub key: u64,
    pub source: String,
    pub size: Vec2,
    pub is_right_to_left: bool,
    /// A word was too long for a line.
    pub has_broken_word: bool,
    pub runs: Vec<GlyphRun>,
}

impl Text {
    /// The characters that no font has.
    pub fn missing(&self) -> impl Iterator<Item = char> {
        let absent = self.runs.iter().flat_map(|run| &run.glyphs).filter(|glyph| glyph.id == 0);
        absent.flat_map(|glyph| self.source[glyph.spelling.clone()].chars()).filter(|it| !it.is_whitespace())
    }
}

/// Shapes text with the fonts of one deck, and caches the latest results.
pub struct Typesetter {
    fonts: Fonts,
    layouts: LayoutContext<Color32>,
    remembered: LruCache<u64, Arc<Text>>,
}

fn runs_of(line: &parley::Line<'_, Color32>) -> Vec<GlyphRun> {
    let Some(parley::PositionedLayoutItem::GlyphRun(first)) = line.items().next() else { return Vec::new() };
    let mut writer = egui::vec2(first.offset(), first.baseline());
    let mut runs: Vec<GlyphRun> = Vec::new();
    for shaped in line.runs() {
        let earlier = runs.len();
        for cluster in shaped.visual_clusters() {
            let colour = cluster.style().brush;
            if runs[earlier..].last().is_none_or(|run| run.colour != colour) {
                let synthesis = shaped.synthesis();
                runs.push(GlyphRun {
                    font: shaped.font().clone(),
                    size: shaped.font_size(),
                    coordinates: shaped.normalized_coords().iter().map(|it| it.to_bits()).collect(),
                    variations: synthesis
                        .variation_settings()
                        .iter()
                        .map(|(tag, it)| (tag.to_be_bytes(), *it))
                        .collect(),
                    colour,
                    glyphs: Vec::new(),
                });
            }
            let Some(GlyphRun { glyphs, .. }) = runs.last_mut() else { continue };
            if cluster.is_ligature_continuation()
                && !cluster.is_rtl()
                && let Some(ligature) = glyphs.last_mut()
            {
                ligature.spelling.end = cluster.text_range().end;
            }
            for glyph in cluster.glyphs() {
                let at = writer + egui::vec2(glyph.x, glyph.y);
                glyphs.push(Glyph { id: glyph.id, at, advance: glyph.advance, spelling: cluster.text_range() });
                writer.x += glyph.advance;
            }
        }
    }
    runs
}

fn breaks_word(layout: &parley::Layout<Color32>) -> bool {
    layout.lines().any(|line| line.break_reason() == parley::BreakReason::Emergency)
}

/// Narrows the text as far as it can go without another line, so that no word is left alone.
fn balance(layout: &mut parley::Layout<Color32>) {
    let (lines, mut enough) = (layout.len(), layout.width() + 1.0);
    let mut too_little = enough / 2.0;
    while lines > 1 && enough - too_little > 4.0 {
        let width = too_little.midpoint(enough);
        layout.break_all_lines(Some(width));
        if layout.len() > lines || breaks_word(layout) {
            too_little = width;
        } else {
            enough = width;
        }
    }
    layout.break_all_lines(Some(enough));
}

impl Typesetter {
    pub fn new(design: &Design) -> Self {
        Self { fonts: Fonts::new(&design.fonts), layouts: LayoutContext::new(), remembered: LruCache::new(REMEMBERED) }
    }

    pub fn set(&mut self, spans: &[Span], text_style: TextStyle) -> Arc<Text> {
        let numbers = [text_style.size, text_style.width, text_style.leading].map(f32::to_bits);
        let key = rustc_hash::FxBuildHasher.hash_one((spans, numbers, text_style.is_centred, text_style.is_balanced));
        if let Some(text) = self.remembered.get(&key) {
            return text.clone();
        }
        let text = Arc::new(self.shape(key, spans, text_style));
        self.remembered.put(key, text.clone());
        text
    }

    fn shape(&mut self, key: u64, spans: &[Span], text_style: TextStyle) -> Text {
        let source: String = spans.iter().map(|span| span.text.as_str()).collect();
        let mut builder = self.layouts.ranged_builder(&mut self.fonts.context, &source, 1.0, true);
        builder.push_default(StyleProperty::FontFamily(self.fonts.prose.clone()));
        builder.push_default(StyleProperty::FontSize(text_style.size));
        builder.push_default(StyleProperty::LineHeight(LineHeight::FontSizeRelative(text_style.leading)));
        builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::Anywhere));
        // Digits of one width keep a counter from trembling.
        let is_figure = text_style.width.is_infinite();
        builder.push_default(StyleProperty::FontFeatures(if is_figure { "\"tnum\" 1" } else { "" }.into()));
        let mut start = 0;
        for span in spans {
            let range = start..start + span.text.len();
            let style = if span.is_italic { FontStyle::Italic } else { FontStyle::Normal };
            let family = if span.is_code { &self.fonts.code } else { &self.fonts.prose };
            builder.push(StyleProperty::FontFamily(family.clone()), range.clone());
            builder.push(StyleProperty::FontWeight(FontWeight::new(span.weight.into())), range.clone());
            builder.push(StyleProperty::FontStyle(style), range.clone());
            builder.push(StyleProperty::Brush(span.colour), range.clone());
            start = range.end;
        }
        let mut layout = builder.build(&source);
        layout.break_all_lines(text_style.width.is_finite().then_some(text_style.width.max(1.0)));
        let has_broken_word = breaks_word(&layout);
        if text_style.is_balanced && !has_broken_word {
            balance(&mut layout);
        }
        // Again in just the room that it took, so that its box is tight however it is aligned.
        let width = layout.width().ceil() + 1.0;
        layout.break_all_lines(Some(width));
        layout.set_alignment(
            if text_style.is_centred { Alignment::Center } else { Alignment::Start },
            Default::default(),
        );
        let runs = layout.lines().flat_map(|line| runs_of(&line)).collect();
        Text {
            key,
            size: egui::vec2(width, layout.height().ceil()),
            is_right_to_left: layout.is_rtl(),
            has_broken_word,
            runs,
            source,
        }
    }
}
