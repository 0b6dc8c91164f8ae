//! A PNG or JPEG as cells: one for each pixel, alive in proportion to its brightness.

use std::io::{Cursor, Read};

use image::imageops::FilterType;
use image::{DynamicImage, GrayAlphaImage, GrayImage, ImageDecoder, ImageFormat, ImageReader};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{bytestream::ZCursor, options::DecoderOptions};

use crate::life::{Cells, Point, Size};

/// A larger picture is refused from its header.
const MOST_PIXELS: u64 = 64_000_000;
const MOST_FILE_BYTES: u64 = 512 << 20;

const JPEG_END: &[u8] = &[0xff, 0xd9];

/// The bytes that it takes to tell a picture.
pub const SIGNATURE_BYTES: u64 = 8;

pub fn format_of(start: &[u8]) -> Option<ImageFormat> {
    image::guess_format(start).ok().filter(|format| matches!(format, ImageFormat::Png | ImageFormat::Jpeg))
}

/// `image` would make up the rest of a JPEG that is cut short.
fn check_whole_jpeg(bytes: &[u8]) -> Result<(), String> {
    let options = DecoderOptions::default().set_strict_mode(true).set_max_width(1 << 16).set_max_height(1 << 16);
    let decoded = JpegDecoder::new_with_options(ZCursor::new(bytes), options).decode();
    decoded.map(drop).map_err(|_| "the picture is damaged (it is cut short)".into())
}

pub fn decode(input: impl Read, format: ImageFormat) -> Result<DynamicImage, String> {
    let mut bytes = Vec::new();
    input.take(MOST_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    if bytes.len() as u64 > MOST_FILE_BYTES {
        return Err("the picture is too large: its file is over 512 MiB".into());
    }
    let damaged = |error: image::ImageError| format!("the picture is damaged ({error})");
    let reader = ImageReader::with_format(Cursor::new(&bytes), format);
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let size = Size::new(width, height);
    if size.area() > MOST_PIXELS {
        return Err(format!("the picture is too large: {size} is over {} million pixels", MOST_PIXELS / 1_000_000));
    }
    if format == ImageFormat::Jpeg && !bytes.ends_with(JPEG_END) {
        check_whole_jpeg(&bytes)?;
    }
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// What is transparent is dead. So that a dark logo on nothing does not vanish, it is then the dark that lives.
fn brightness(picture: &GrayAlphaImage) -> GrayImage {
    let weighted = |shade: fn(u8) -> u8| -> u64 {
        picture.pixels().map(|pixel| u64::from(shade(pixel[0])) * u64::from(pixel[1])).sum()
    };
    let is_cut_out = picture.pixels().any(|pixel| pixel[1] == 0);
    let is_negative = is_cut_out && 3 * weighted(|shade| shade) < weighted(|shade| 255 - shade);
    GrayImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [shade, alpha] = picture.get_pixel(x, y).0.map(u32::from);
        let shade = if is_negative { 255 - shade } else { shade };
        [(shade * alpha / 255) as u8].into()
    })
}

/// Centred on the origin, and made smaller if it would not fit in `room`.
pub fn read(input: impl Read, format: ImageFormat, room: Option<Size>) -> Result<Cells, String> {
    let mut picture = decode(input, format)?;
    if let Some(room) = room.filter(|room| picture.width() > room.width || picture.height() > room.height) {
        picture = picture.resize(room.width, room.height, FilterType::Triangle);
    }
    let shades = brightness(&picture.into_luma_alpha8());
    let size = Size::new(shades.width(), shades.height());
    // Black and white is a drawing of cells. Anything else becomes soup, which burns for long where solid cells would
    // be gone in a generation.
    let is_drawing = shades.iter().all(|shade| matches!(shade, 0 | 255));
    let mut random = fastrand::Rng::with_seed(1);
    let mut lives = |shade: u8| if is_drawing { shade != 0 } else { random.u16(..510) < shade.into() };
    let corner = size.centred().corner();
    let alive = shades.enumerate_pixels().filter(|(_, _, shade)| lives(shade[0]));
    let cells: Cells = alive.map(|(x, y, _)| corner + Point::new(x.into(), y.into())).collect();
    if cells.population() == 0 {
        return Err("the picture has nothing bright enough to live".into());
    }
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use crate::life::{Cells, Point, Rect, Size};
    use crate::pattern::{ReadOptions, read};

    fn encoded(picture: impl Into<image::DynamicImage>, format: image::ImageFormat) -> Vec<u8> {
        let mut bytes = std::io::Cursor::new(Vec::new());
        picture.into().write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    fn cells(bytes: &[u8], room: Option<Size>) -> Result<Cells, String> {
        let pattern = read("it", bytes, &ReadOptions { room, ..ReadOptions::default() });
        pattern.map(|pattern| pattern.cells).map_err(|error| error.to_string())
    }

    #[test]
    fn black_and_white_is_exact_and_grey_is_soup_in_proportion() {
        let is_set = |x: u32, y: u32| (x * y) % 7 < 3;
        let expected: Cells = Rect::new(0, 0, 40, 30).points().filter(|at| is_set(at.x as u32, at.y as u32)).collect();
        let white = image::GrayImage::from_fn(40, 30, |x, y| [255 * u8::from(is_set(x, y))].into());
        let cut_out = image::GrayAlphaImage::from_fn(40, 30, |x, y| [0, 255 * u8::from(is_set(x, y))].into());
        for bytes in [encoded(white, image::ImageFormat::Png), encoded(cut_out, image::ImageFormat::Png)] {
            assert!(cells(&bytes, None).unwrap() == expected.moved(Point::new(-20, -15)));
        }
        let grey = encoded(image::GrayImage::from_pixel(400, 200, [128].into()), image::ImageFormat::Jpeg);
        let shrunk = cells(&grey, Some(Size::square(100))).unwrap();
        assert!(
            (1150..1350).contains(&shrunk.population())
                && Size::new(100, 50).centred().encloses(shrunk.bounds().unwrap())
        );
    }

    #[test]
    fn a_huge_picture_is_refused_from_its_header_and_a_cut_one_as_damaged() {
        let small = encoded(image::GrayImage::from_fn(64, 64, |x, y| [(x * y) as u8].into()), image::ImageFormat::Png);
        assert!(cells(&small[..small.len() / 2], None).unwrap_err().starts_with("it: the picture is damaged"));
        let photo = encoded(image::GrayImage::from_fn(64, 64, |x, y| [(x * y) as u8].into()), image::ImageFormat::Jpeg);
        assert!(cells(&photo[..photo.len() * 3 / 4], None).unwrap_err().contains("cut short"));
        assert!(cells(&[&photo[..], b"a phone's trailer"].concat(), None).unwrap() == cells(&photo, None).unwrap());

        let mut huge = small;
        huge[16..24].copy_from_slice(&[0, 0, 0xff, 0, 0, 0, 0xff, 0]);
        let mut checksum = flate2::Crc::new();
        checksum.update(&huge[12..29]);
        huge[29..33].copy_from_slice(&checksum.sum().to_be_bytes());
        assert!(cells(&huge, None).unwrap_err().contains("65280x65280 is over 64 million pixels"));
    }
}
