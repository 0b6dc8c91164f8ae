//! Words as cells.

use ab_glyph::{Font, FontRef, Glyph, PxScale, ScaleFont, point};

use crate::life::{Cells, Point, Size};

/// What words are fitted to when no grid is given.
const USUAL_ROOM: Size = Size::new(1600, 900);

/// The share of the room that they may take, each way.
const SHARE: f32 = 0.8;

/// The height of a line, in cells.
const LEAST_HEIGHT: f32 = 9.0;
const MOST_HEIGHT: f32 = 2048.0;

/// Many words stay smaller than their room, so that their box has no more cells than this.
const MOST_AREA: f32 = 64e6;

const MOST_CHARACTERS: usize = 2000;

/// The face is light, so each letter is struck this much wider on every side, as a share of the line's height.
const WEIGHT: f32 = 0.026;

/// A solid letter would be gone in one generation. From this height up it is filled with soup, which burns for long.
const SOUP_FROM: f32 = 60.0;

/// Each line centred on x = 0, and the width of the widest.
fn lay_out(font: &FontRef<'_>, lines: &[&str], height: f32) -> (Vec<Glyph>, f32) {
    let scaled = font.as_scaled(PxScale::from(height));
    let mut glyphs = Vec::new();
    let mut widest = 0.0_f32;
    for (index, line) in lines.iter().enumerate() {
        let first = glyphs.len();
        let mut x = 0.0;
        for character in line.chars() {
            let id = font.glyph_id(character);
            x += glyphs[first..].last().map_or(0.0, |last: &Glyph| scaled.kern(last.id, id));
            glyphs.push(id.with_scale_and_position(height, point(x, index as f32 * height)));
            x += scaled.h_advance(id) + 1.5 * WEIGHT * height;
        }
        glyphs[first..].iter_mut().for_each(|glyph| glyph.position.x -= x / 2.0);
        widest = widest.max(x);
    }
    (glyphs, widest)
}

fn strike(font: &FontRef<'_>, glyphs: Vec<Glyph>) -> Cells {
    let mut cells = Cells::default();
    for outline in glyphs.into_iter().filter_map(|glyph| font.outline_glyph(glyph)) {
        let corner = Point::new(outline.px_bounds().min.x as i64, outline.px_bounds().min.y as i64);
        outline.draw(|x, y, coverage| {
            if coverage > 0.3 {
                cells.set(corner + Point::new(x.into(), y.into()), 1);
            }
        });
    }
    cells
}

/// Strikes the cells again all round a circle.
fn emboldened(cells: &Cells, radius: f32) -> Cells {
    let mut bold = cells.clone();
    for step in 0..24 {
        let (down, across) = (step as f32 / 24.0 * std::f32::consts::TAU).sin_cos();
        bold.merge(cells, Point::new((radius * across).round() as i64, (radius * down).round() as i64));
    }
    bold
}

/// As large as fits `room`, and centred on the origin. A line break, or `\n`, starts a new line.
pub fn spell(words: &str, room: Option<Size>) -> Result<Cells, String> {
    let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("the built-in font is valid");
    let words = words.replace("\\n", "\n").replace(|c: char| c.is_whitespace() && c != '\n', " ");
    let lines: Vec<&str> = words.trim().lines().map(str::trim).collect();
    if lines.is_empty() || words.chars().count() > MOST_CHARACTERS {
        return Err(format!("there must be from 1 to {MOST_CHARACTERS} characters"));
    }
    if let Some(missing) = lines.concat().chars().find(|character| font.glyph_id(*character).0 == 0) {
        return Err(format!("the built-in font has no {missing:?}; open a picture of the words instead"));
    }

    let size = room.unwrap_or(USUAL_ROOM);
    let width_of_unit_height = lay_out(&font, &lines, 1.0).1;
    let fitting = SHARE * (size.width as f32 / width_of_unit_height).min(size.height as f32 / lines.len() as f32);
    if fitting < LEAST_HEIGHT && room.is_some() {
        return Err(format!("the words cannot be read on a {size} grid; use a larger one, or fewer words"));
    }
    let affordable = (MOST_AREA / (width_of_unit_height * lines.len() as f32)).sqrt();
    let height = fitting.min(affordable).clamp(LEAST_HEIGHT, MOST_HEIGHT);
    let mut cells = emboldened(&strike(&font, lay_out(&font, &lines, height).0), WEIGHT * height);
    if height >= SOUP_FROM {
        let mut random = fastrand::Rng::with_seed(1);
        let mut in_order: Vec<Point> = cells.iter().map(|(cell, _)| cell).collect();
        in_order.sort_unstable_by_key(|cell| (cell.y, cell.x));
        cells = in_order.into_iter().filter(|_| random.u8(..) < 120).collect();
    }
    let bounds = cells.bounds().unwrap_or_default();
    Ok(cells.moved(bounds.size().centred().corner() - bounds.corner()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_fill_their_room_and_keep_their_shape() {
        for room in [Size::new(120, 40), Size::new(1000, 600)] {
            let bounds = spell("Life", Some(room)).unwrap().bounds().unwrap();
            assert!(room.centred().encloses(bounds) && 3 * bounds.height > room.height.into(), "{bounds:?}");
        }
        let ring = spell("O", Some(Size::square(60))).unwrap();
        let bounds = ring.bounds().unwrap();
        assert_eq!([ring.get(bounds.middle()), ring.get(Point::new(bounds.x + 1, 0))], [0, 1]);
        assert!(spell("a\\nb", None).unwrap() == spell(" a \r\nb\n", None).unwrap());
    }

    #[test]
    fn what_cannot_be_spelt_is_refused_with_its_cause() {
        for (words, room, cause) in
            [("  ", None, "from 1 to"), ("生命", None, "'生'"), ("Life", Some(Size::square(9)), "9x9")]
        {
            assert!(spell(words, room).unwrap_err().contains(cause), "{words}");
        }
    }
}
