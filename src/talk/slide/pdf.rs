//! Writes slides as the pages of a PDF, with their words as text.

use std::collections::HashMap;
use std::hash::BuildHasher;

use anyhow::{Context, anyhow};
use egui::{Color32, Pos2, Rect, Vec2, vec2};
use image::imageops::FilterType;
use krilla::color::rgb;
use krilla::destination::XyzDestination;
use krilla::geom::{PathBuilder, Point, Size, Transform};
use krilla::image::Image;
use krilla::num::NormalizedF32;
use krilla::outline::{Outline, OutlineNode};
use krilla::page::PageSettings;
use krilla::paint::{Fill, FillRule, LineJoin, Stroke};
use krilla::surface::Surface;
use krilla::text::{Font, GlyphId, KrillaGlyph, Tag};

use super::marks::{Mark, Part};
use super::page::Page;
use super::typeset::{GlyphRun, Span, Text, TextStyle, Typesetter};

/// In points: the width of a usual slide.
const PAGE_WIDTH: f32 = 960.0;

type Fonts = HashMap<(u64, u32, Vec<i16>), Option<Font>>;

/// A PDF that is being built in memory, a page at a time.
pub struct Pdf {
    document: krilla::Document,
    outline: Outline,
    fonts: Fonts,
    pages: usize,
}

fn fill_of(colour: Color32) -> Fill {
    let [red, green, blue, alpha] = colour.to_srgba_unmultiplied();
    let opacity = NormalizedF32::new(f32::from(alpha) / 255.0).unwrap_or(NormalizedF32::ONE);
    Fill { paint: rgb::Color::new(red, green, blue).into(), opacity, rule: FillRule::NonZero }
}

fn path_of(points: &[Pos2]) -> Option<krilla::geom::Path> {
    let mut path = PathBuilder::new();
    path.move_to(points.first()?.x, points[0].y);
    points[1..].iter().for_each(|point| path.line_to(point.x, point.y));
    path.finish()
}

fn rounded(rect: Rect, radius: f32) -> Vec<Pos2> {
    let mut points = Vec::new();
    egui::epaint::tessellator::path::rounded_rectangle(&mut points, egui::epaint::RoundedRect::new(rect, radius));
    points
}

fn draw_shape(surface: &mut Surface<'_>, points: &[Pos2], fill: Option<Fill>, stroke: Option<Stroke>) {
    surface.set_fill(fill);
    surface.set_stroke(stroke);
    if let Some(path) = path_of(points) {
        surface.draw_path(&path);
    }
}

fn draw_image(surface: &mut Surface<'_>, image: Image, rect: Rect) {
    if let Some(size) = Size::from_wh(rect.width(), rect.height()) {
        surface.push_transform(&Transform::from_translate(rect.left(), rect.top()));
        surface.draw_image(image, size);
        surface.pop();
    }
}

fn font_of(run: &GlyphRun, fonts: &mut Fonts) -> Option<Font> {
    let open = || {
        let variations: Vec<_> = run.variations.iter().map(|(tag, value)| (Tag::new(tag), *value)).collect();
        Font::new_variable(run.font.data.data().to_vec().into(), run.font.index, &variations)
    };
    let name = (rustc_hash::FxBuildHasher.hash_one(run.font.data.data()), run.font.index, run.coordinates.clone());
    fonts.entry(name).or_insert_with(open).clone()
}

fn draw_text(surface: &mut Surface<'_>, fonts: &mut Fonts, at: Pos2, text: &Text) {
    surface.set_stroke(None);
    for run in &text.runs {
        let (Some(first), Some(font)) = (run.glyphs.first(), font_of(run, fonts)) else { continue };
        let mut writer = first.at;
        let mut glyphs = Vec::new();
        for glyph in &run.glyphs {
            let (id, offset) = (GlyphId::new(glyph.id), (glyph.at - writer) / run.size);
            glyphs.push(KrillaGlyph::new(
                id,
                glyph.advance / run.size,
                offset.x,
                -offset.y,
                0.0,
                glyph.spelling.clone(),
                None,
            ));
            writer.x += glyph.advance;
        }
        surface.set_fill(Some(fill_of(run.colour)));
        surface.draw_glyphs(
            Point::from_xy(at.x + first.at.x, at.y + first.at.y),
            &glyphs,
            font,
            &text.source,
            run.size,
            false,
        );
    }
}

fn draw_mark(surface: &mut Surface<'_>, fonts: &mut Fonts, mark: &Mark) {
    match mark {
        Mark::Box { rect, radius, fill } => draw_shape(surface, &rounded(*rect, *radius), Some(fill_of(*fill)), None),
        Mark::Polygon { points, fill } => draw_shape(surface, points, Some(fill_of(*fill)), None),
        Mark::Line { points, width, colour } => {
            let Fill { paint, opacity, .. } = fill_of(*colour);
            let stroke = Stroke { paint, opacity, width: *width, line_join: LineJoin::Round, ..Stroke::default() };
            draw_shape(surface, points, None, Some(stroke));
        }
        Mark::Text { at, text } => draw_text(surface, fonts, *at, text),
        Mark::Bitmap { rect, bitmap } => {
            let mut pixels = bitmap.pixels_for(rect.width()).clone();
            // A reader may smooth a small picture, or draw it in steps.
            if pixels.width() < 256 {
                let filter = if bitmap.is_sharp { FilterType::Nearest } else { FilterType::Triangle };
                pixels = image::imageops::resize(&pixels, 8 * pixels.width(), 8 * pixels.height(), filter);
            }
            let (width, height) = pixels.dimensions();
            draw_image(surface, Image::from_rgba8(pixels.into_raw(), width, height), *rect);
        }
    }
}

impl Pdf {
    pub fn new(title: &str) -> Self {
        let mut document = krilla::Document::new();
        document.set_metadata(krilla::metadata::Metadata::new().title(title.into()).creator("Lifescope".into()));
        Self { document, outline: Outline::new(), fonts: Fonts::new(), pages: 0 }
    }

    /// Lists the next page in the contents.
    pub fn bookmark(&mut self, title: String) {
        self.outline.push_child(OutlineNode::new(title, XyzDestination::new(self.pages, Point::from_xy(0.0, 0.0))));
    }

    /// `backdrop` is a JPEG of all that lies under `parts`. Any notes go under the slide.
    pub fn add_page(
        &mut self,
        size: Vec2,
        backdrop: Vec<u8>,
        parts: &[&Part],
        notes: Option<(&str, &mut Typesetter)>,
    ) -> anyhow::Result<()> {
        let Page { whole, safe, unit } = Page::new(size);
        let text_style = TextStyle { leading: 1.45, ..TextStyle::new(2.6 * unit, safe.width()) };
        let notes = notes
            .map(|(notes, typesetter)| typesetter.set(&[Span::new(notes, Color32::from_gray(20), 400)], text_style));
        let height = size.y + notes.as_ref().map_or(0.0, |notes| (notes.size.y + 10.0 * unit).max(0.35 * size.y));
        let scale = PAGE_WIDTH / size.x;
        let settings = PageSettings::from_wh(PAGE_WIDTH, height * scale).context("a page has no area")?;

        let mut page = self.document.start_page_with(settings);
        let mut surface = page.surface();
        surface.push_transform(&Transform::from_scale(scale, scale));
        draw_image(&mut surface, Image::from_jpeg(backdrop.into(), true).map_err(anyhow::Error::msg)?, whole);
        for part in parts {
            let Some(clip) = path_of(&rounded(part.clip.intersect(whole), 0.0)) else { continue };
            surface.push_clip_path(&clip, &FillRule::NonZero);
            part.marks.iter().for_each(|mark| draw_mark(&mut surface, &mut self.fonts, mark));
            surface.pop();
        }
        if let Some(notes) = notes {
            draw_text(&mut surface, &mut self.fonts, whole.left_bottom() + vec2(safe.left(), 5.0 * unit), &notes);
        }
        surface.pop();
        surface.finish();
        page.finish();
        self.pages += 1;
        Ok(())
    }

    pub fn finish(mut self) -> anyhow::Result<Vec<u8>> {
        self.document.set_outline(self.outline);
        self.document.finish().map_err(|error| anyhow!("cannot make the PDF: {error:?}"))
    }
}
