//! Pictures for slides: from a file, a QR code, or made here.

use std::hash::{BuildHasher, Hash};
use std::path::Path;

use anyhow::Context;
use egui::{Color32, Vec2};
use image::{Rgba, RgbaImage, imageops};

use crate::pattern::bitmap;

/// Any adapter has textures this large, and no projector is larger.
const LONGEST_SIDE: u32 = 4096;

/// The white around a QR code, in its own squares.
const QUIET_ZONE: u32 = 4;

/// A picture on a slide, with smaller copies of it to draw from. It always has at least one level.
pub struct Bitmap {
    /// The same for the same pixels.
    pub key: u64,
    /// Each half the size of the one before.
    levels: Vec<RgbaImage>,
    /// Whether its pixels are to stay square when it is enlarged.
    pub is_sharp: bool,
}

impl Bitmap {
    pub fn key_of(name: impl Hash) -> u64 {
        rustc_hash::FxBuildHasher.hash_one(name)
    }

    pub fn new(name: impl Hash, pixels: RgbaImage, is_sharp: bool) -> Self {
        Self { key: Self::key_of(name), levels: vec![pixels], is_sharp }
    }

    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let decode = || -> anyhow::Result<RgbaImage> {
            let reader =
                image::ImageReader::new(std::io::BufReader::new(std::fs::File::open(path)?)).with_guessed_format()?;
            let is_known = |format: &image::ImageFormat| format.reading_enabled();
            let format = reader.format().filter(is_known).context("it is not a PNG, JPEG, GIF, BMP or WebP")?;
            Ok(bitmap::decode(reader.into_inner(), format).map_err(anyhow::Error::msg)?.into_rgba8())
        };
        let mut levels = vec![decode().with_context(|| format!("cannot read {}", path.display()))?];
        while let Some(last) = levels.last().filter(|last| last.width().max(last.height()) > 128) {
            levels.push(imageops::thumbnail(last, last.width().div_ceil(2), last.height().div_ceil(2)));
        }
        levels.retain(|level| level.width().max(level.height()) <= LONGEST_SIDE);
        let key = Self::key_of(levels[0].as_raw());
        Ok(Self { key, levels, is_sharp: false })
    }

    pub fn qr(text: &str) -> Option<Self> {
        let code = qrcode::QrCode::new(text).ok()?;
        let width = code.width() as u32;
        let pixels = RgbaImage::from_fn(width + 2 * QUIET_ZONE, width + 2 * QUIET_ZONE, |x, y| {
            let [x, y] = [x, y].map(|at| at.wrapping_sub(QUIET_ZONE));
            let is_dark = x < width && y < width && code[(x as usize, y as usize)] == qrcode::Color::Dark;
            Rgba(if is_dark { [0, 0, 0, 255] } else { [255; 4] })
        });
        Some(Self::new(text, pixels, true))
    }

    /// From left to right, `colour` goes smoothly from one opacity to another.
    pub fn gradient(colour: Color32, [first, last]: [f32; 2]) -> Self {
        let pixels = RgbaImage::from_fn(128, 1, |x, _| {
            let along = egui::emath::easing::cubic_in_out(x as f32 / 127.0);
            Rgba([colour.r(), colour.g(), colour.b(), (255.0 * egui::lerp(first..=last, along)) as u8])
        });
        Self::new(pixels.as_raw().clone(), pixels, false)
    }

    pub fn size(&self) -> Vec2 {
        egui::vec2(self.levels[0].width() as f32, self.levels[0].height() as f32)
    }

    /// The smallest level that is at least this wide.
    pub fn pixels_for(&self, width: f32) -> &RgbaImage {
        self.levels.iter().rfind(|level| level.width() as f32 >= width).unwrap_or(&self.levels[0])
    }
}
