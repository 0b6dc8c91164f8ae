//! The five layouts: all of a slide that stands still.

use std::sync::Arc;

use egui::{Align2, Color32, Rect, Vec2, pos2, vec2};

use super::body::lay_body;
use super::colours::Colours;
use super::marks::{Layer, Mark, Part};
use super::page::{Page, PageWriter};
use super::picture::Bitmap;
use super::pointers::label_text;
use super::statistics::statistics_width;
use super::typeset::{Span, Text, TextStyle, Typesetter};
use crate::talk::deck::{Backdrop, Layout, Slide};

/// The parts of a slide that do not move with the world, laid out for one page size.
#[derive(Default)]
pub struct SlideLayout {
    pub parts: Vec<Part>,
    /// What labels must keep off.
    pub taken: Vec<Rect>,
    pub faults: Vec<String>,
}

struct Designer<'a> {
    writer: PageWriter<'a>,
    slide: &'a Slide,
    image: Option<Arc<Bitmap>>,
    layout: SlideLayout,
}

/// As large as fits, in its own proportions.
fn contained(size: Vec2, room: Rect, anchor: Align2) -> Rect {
    let scale = (room.size() / size).min_elem().max(0.0);
    let rect = anchor.align_size_within_rect((size * scale).round(), room);
    Rect::from_min_size(rect.min.round(), rect.size())
}

impl Designer<'_> {
    fn add(&mut self, marks: Vec<Mark>) {
        self.layout.parts.push(Part::fixed(Layer::Words, marks));
    }

    /// At the top of `room`, on the side from which it is read. Returns its bottom.
    fn write(&mut self, text: Arc<Text>, room: Rect) -> f32 {
        let left = if text.is_right_to_left { room.right() - text.size.x } else { room.left() };
        let bottom = room.top() + text.size.y;
        self.layout.parts.push(
            Part::fixed(Layer::Words, vec![Mark::text(pos2(left, room.top()), text)]).within(self.writer.page.whole),
        );
        bottom
    }

    fn title(&mut self, units: f32, width: f32, height: f32) -> Option<Arc<Text>> {
        let span = Span::new(&self.slide.title, self.writer.colours.text, 720);
        let text_style = TextStyle { leading: 1.12, ..TextStyle::new(units, width) };
        (!span.text.is_empty()).then(|| self.writer.fitted("the title", span, text_style, height))
    }

    fn rule(&mut self, room: Rect, is_on_right: bool) -> f32 {
        let size = (vec2(9.0, 0.7) * self.writer.page.unit).round();
        let rect = Rect::from_min_size(
            pos2(if is_on_right { room.right() - size.x } else { room.left() }, room.top()).round(),
            size,
        );
        self.add(vec![Mark::Box { rect, radius: size.y / 2.0, fill: self.writer.colours.accent }]);
        rect.bottom()
    }

    /// The title with a rule under it. Returns the room that is left.
    fn heading(&mut self, room: Rect, units: f32, width: f32) -> Rect {
        let unit = self.writer.page.unit;
        let Some(title) = self.title(units, width, 2.3 * units * unit) else { return room };
        let (is_on_right, across) = (title.is_right_to_left, room.with_max_x(room.left() + width));
        let bottom = self.write(title, across);
        room.with_min_y(self.rule(across.with_min_y(bottom + 1.8 * unit), is_on_right) + 4.2 * unit)
    }

    /// On a plate at the foot of `room`. Returns the room that is left.
    fn caption(&mut self, room: Rect) -> Rect {
        if self.slide.caption.is_empty() {
            return room;
        }
        let (unit, padding) = (self.writer.page.unit, self.writer.padding(4.2));
        let text_style = TextStyle { is_centred: true, ..TextStyle::new(4.0, room.width() - 2.0 * padding.x) };
        let text = self.writer.fitted(
            "the caption",
            Span::new(&self.slide.caption, self.writer.colours.text, 450),
            text_style,
            16.0 * unit,
        );
        // However long it is, it leaves most of the stage clear.
        let top = room.bottom() - text.size.y.min(20.0 * unit) - 2.0 * padding.y;
        let (plate, marks) = self.writer.plated(text, Align2::CENTER_TOP, pos2(room.center().x, top), padding);
        self.layout.parts.push(Part::fixed(Layer::Words, marks).within(room.expand(1.0)));
        self.layout.taken.push(plate);
        room.with_max_y(top - 2.5 * unit)
    }

    fn qr(&mut self, text: &str, room: Rect) {
        let (unit, Some(bitmap)) = (self.writer.page.unit, Bitmap::qr(text)) else { return };
        let address = text.trim_start_matches("https://").trim_start_matches("http://");
        let text_style = TextStyle { is_centred: true, ..TextStyle::new(3.2 * unit, room.width() - 2.0 * unit) };
        let address = Some(self.writer.set(&[Span::new(address, self.writer.colours.soft(), 500)], text_style))
            .filter(|it| it.size.y < 9.0 * unit);
        let below = address.as_ref().map_or(0.0, |address| address.size.y + 2.4 * unit);
        let most = room.width().min(room.height() - below).min(44.0 * unit);
        if most < 18.0 * unit {
            self.writer.faults.push("the QR code has too little room to be scanned".into());
        }
        // Whole pixels keep its squares even.
        let side = (most / bitmap.size().x).floor().max(1.0) * bitmap.size().x;
        let rect = Rect::from_min_size((room.center() - vec2(side, side + below) / 2.0).round(), Vec2::splat(side));
        let mut marks = vec![Mark::Bitmap { rect, bitmap: Arc::new(bitmap) }];
        if let Some(address) = address {
            marks.extend(
                self.writer
                    .plated(
                        address,
                        Align2::CENTER_TOP,
                        rect.center_bottom() + vec2(0.0, 1.2 * unit),
                        vec2(1.0, 0.6) * unit,
                    )
                    .1,
            );
        }
        self.layout.taken.push(rect.expand(unit).with_max_y(rect.bottom() + below));
        self.add(marks);
    }

    fn has_pictures(&self) -> bool {
        self.slide.image.is_some() || self.slide.qr.is_some()
    }

    /// The image and the QR code share `room`.
    fn pictures(&mut self, room: Rect) {
        let gap = 1.5 * self.writer.page.unit;
        let rooms = match (&self.image, &self.slide.qr) {
            (Some(_), Some(_)) if room.width() > room.height() => {
                <[Rect; 2]>::from(room.split_left_right_at_fraction(0.5)).map(|it| it.shrink(gap))
            }
            (Some(_), Some(_)) => <[Rect; 2]>::from(room.split_top_bottom_at_fraction(0.5)).map(|it| it.shrink(gap)),
            _ => [room; 2],
        };
        if let Some(bitmap) = self.image.clone() {
            let rect = contained(bitmap.size(), rooms[0], Align2::CENTER_CENTER);
            self.layout.taken.push(rect);
            self.add(vec![Mark::Bitmap { rect, bitmap }]);
        }
        if let Some(text) = &self.slide.qr {
            self.qr(text, rooms[1]);
        }
    }

    /// Puts the pictures on the right of `room`, and returns what they leave.
    fn pictures_beside(&mut self, room: Rect, share: f32) -> Rect {
        if !self.has_pictures() {
            return room;
        }
        let edge = room.right() - share * room.width();
        self.pictures(room.with_min_x(edge));
        room.with_max_x(edge - 4.0 * self.writer.page.unit)
    }

    fn body(&mut self, room: Rect, units: f32) -> Rect {
        let body = lay_body(&mut self.writer, self.slide, room, units);
        self.layout.parts.extend(body.parts);
        body.rect
    }

    fn world_layout(&mut self) {
        let Page { safe, unit, .. } = self.writer.page;
        let mut room = self.caption(safe);
        let padding = vec2(3.4, 1.5) * unit;
        if let Some(title) =
            self.title(5.2, safe.width() - statistics_width(self.slide, unit) - 2.0 * padding.x, 12.0 * unit)
        {
            let (plate, mut marks) = self.writer.plated(title, Align2::LEFT_TOP, safe.min, padding);
            let bar = Rect::from_min_max(
                plate.min + vec2(1.3, 1.9) * unit,
                pos2(plate.left() + 1.9 * unit, plate.bottom() - 1.9 * unit),
            );
            marks.push(Mark::Box { rect: bar, radius: 0.3 * unit, fill: self.writer.colours.accent });
            self.add(marks);
            self.layout.taken.push(plate);
            room.min.y = plate.bottom() + 2.5 * unit;
        }
        self.pictures_beside(room.with_min_y(room.top().max(safe.top() + 14.0 * unit)), 0.28);
        if !self.slide.body.is_empty() {
            let first = self.layout.parts.len();
            let column = room.with_max_x(room.left() + 0.45 * room.width()).shrink(2.6 * unit);
            let rect = self.body(column, 3.8).expand(2.6 * unit);
            let plate = Mark::Box { rect, radius: 1.1 * unit, fill: self.writer.colours.plate() };
            self.layout.parts.insert(first, Part::fixed(Layer::Veil, vec![plate]));
            self.layout.taken.push(rect);
        }
    }

    fn title_layout(&mut self) {
        let Page { safe, unit, .. } = self.writer.page;
        let logo = self.image.take();
        let mut room = safe.shrink2(vec2(3.0 * unit, 0.0));
        if self.slide.qr.is_some() {
            room = self.pictures_beside(room, 0.27);
        }
        let title = self.title(11.0, room.width(), 38.0 * unit);
        let subtitle = Span::new(&self.slide.caption, self.writer.colours.soft(), 400);
        let subtitle = (!subtitle.text.is_empty())
            .then(|| self.writer.fitted("the caption", subtitle, TextStyle::new(4.8, room.width()), 13.0 * unit));
        let logo_height = if logo.is_some() { 19.0 * unit } else { 0.0 };
        let words_height: f32 = title.iter().chain(&subtitle).map(|text| text.size.y + 3.5 * unit).sum();
        let body_room = room.with_min_y(room.top() + logo_height + words_height + 5.0 * unit);
        let body_height = lay_body(
            &mut PageWriter::new(self.writer.page, self.writer.colours, self.writer.typesetter),
            self.slide,
            body_room,
            3.4,
        )
        .rect
        .height();
        room.min.y += 0.47 * (body_room.height() - body_height).max(0.0);

        if let Some(bitmap) = logo {
            let rect = contained(
                bitmap.size(),
                Rect::from_min_size(room.min, vec2(0.6 * room.width(), 15.0 * unit)),
                Align2::LEFT_TOP,
            );
            self.add(vec![Mark::Bitmap { rect, bitmap }]);
            room.min.y += logo_height;
        }
        if let Some(title) = title {
            let is_on_right = title.is_right_to_left;
            room.min.y = self.write(title, room) + 3.0 * unit;
            room.min.y = self.rule(room, is_on_right) + 3.3 * unit;
        }
        if let Some(subtitle) = subtitle {
            room.min.y = self.write(subtitle, room) + 4.0 * unit;
        }
        self.body(room, 3.4);
    }

    fn text_layout(&mut self) {
        let Page { safe, unit, .. } = self.writer.page;
        let room = self.caption(safe.shrink2(vec2(2.0, 1.0) * unit));
        let room = self.heading(room, 7.0, room.width() - statistics_width(self.slide, unit));
        if self.slide.body.is_empty() {
            return self.pictures(room);
        }
        let column = self.pictures_beside(room, 0.38);
        let units = if self.has_pictures() { 4.9 } else { 5.8 };
        let mut trial = PageWriter::new(self.writer.page, self.writer.colours, self.writer.typesetter);
        let spare = column.height() - lay_body(&mut trial, self.slide, column, units).rect.height();
        // A short body sinks a little, so that the slide is not top-heavy.
        self.body(column.with_min_y(column.top() + (0.25 * spare).clamp(0.0, 6.0 * unit)), units);
    }

    fn split_layout(&mut self) {
        let Page { whole, safe, unit } = self.writer.page;
        let stage = self.writer.page.worlds_area(self.slide);
        self.caption(safe.with_min_x(stage.left() + 3.0 * unit));
        let panel = whole.with_max_x(stage.left());
        let edge = Mark::fill(panel.with_min_x(panel.right() - (0.15 * unit).ceil()), self.writer.colours.shade(0.16));
        self.layout
            .parts
            .push(Part::fixed(Layer::Veil, vec![Mark::fill(panel, self.writer.colours.shade(0.035)), edge]));
        self.layout.taken.push(panel);

        let column = safe.with_max_x(stage.left() - 4.0 * unit).shrink2(vec2(0.0, unit));
        let room = self.heading(column, 6.2, column.width());
        let kept = if self.has_pictures() { 30.0 * unit } else { 0.0 };
        let body = self.body(room.with_max_y(room.bottom() - kept), 4.1);
        self.pictures(room.with_min_y(body.bottom() + 3.0 * unit));
    }

    fn picture_layout(&mut self) {
        let Page { whole, safe, .. } = self.writer.page;
        if let Some(bitmap) = self.image.take() {
            let rect = contained(bitmap.size(), whole, Align2::CENTER_CENTER);
            let surround = (self.slide.backdrop == Backdrop::None).then(|| Mark::fill(whole, Color32::BLACK));
            self.layout
                .parts
                .push(Part::fixed(Layer::Veil, surround.into_iter().chain([Mark::Bitmap { rect, bitmap }]).collect()));
        }
        let room = self.caption(safe);
        self.pictures_beside(room, 0.28);
        if !self.slide.body.is_empty() {
            self.writer.faults.push("the layout \"picture\" shows no body".into());
        }
    }

    fn veil(&mut self) {
        let (rect, background) = (self.writer.page.worlds_area(self.slide), self.writer.colours.background);
        let opacities = match self.slide.layout {
            Layout::Title => [0.88, 0.3],
            Layout::Text => [0.92, 0.7],
            _ => [0.68; 2],
        };
        let bitmap = Arc::new(Bitmap::gradient(background, opacities));
        self.layout.parts.push(Part::fixed(Layer::OnWorld, vec![Mark::Bitmap { rect, bitmap }]));
    }
}

pub fn lay_out(
    slide: &Slide,
    page: Page,
    colours: Colours,
    image: Option<Arc<Bitmap>>,
    typesetter: &mut Typesetter,
) -> SlideLayout {
    let mut designer =
        Designer { writer: PageWriter::new(page, colours, typesetter), slide, image, layout: SlideLayout::default() };
    if slide.backdrop == Backdrop::Dim {
        designer.veil();
    }
    match slide.layout {
        Layout::World => designer.world_layout(),
        Layout::Title => designer.title_layout(),
        Layout::Text => designer.text_layout(),
        Layout::Split => designer.split_layout(),
        Layout::Picture => designer.picture_layout(),
    }
    let Designer { mut writer, mut layout, .. } = designer;
    // These are drawn with the world, and are set here only to find their faults.
    for words in slide.pointers.labels.iter().map(|label| &label.text).chain(&slide.names) {
        label_text(&mut writer, words);
    }
    if !writer.missing.is_empty() {
        let missing: String = writer.missing.iter().collect();
        writer.faults.push(format!("no font can show {missing}; give the deck a font that does"));
    }
    layout.faults = writer.faults;
    layout
}
