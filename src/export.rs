//! Writes pictures and animations.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, anyhow, ensure};
use rustc_hash::FxHashMap;

use crate::life::Size;
use crate::render::Image;
use crate::storage;

/// Yields the frames of an animation in turn.
pub type Frames<'a> = &'a mut dyn Iterator<Item = anyhow::Result<Image>>;

pub fn save_png(image: &Image, path: &Path) -> anyhow::Result<()> {
    storage::write_atomically(path, |output| {
        let mut encoder = png::Encoder::new(output, image.size.width, image.size.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&image.rgb)?;
        Ok(writer.finish()?)
    })
}

/// Keeps the commonest colours exactly, so that flat areas never flicker, and maps the rest to the nearest of them.
fn palettise(image: &Image) -> (Vec<u8>, Vec<u8>) {
    let pixels = image.rgb.as_chunks::<3>().0;
    let mut counts: FxHashMap<[u8; 3], usize> = FxHashMap::default();
    pixels.iter().for_each(|pixel| *counts.entry(*pixel).or_default() += 1);
    let mut colours: Vec<[u8; 3]> = counts.keys().copied().collect();
    colours.sort_by_key(|colour| (std::cmp::Reverse(counts[colour]), *colour));
    let distance =
        |a: &[u8; 3], b: &[u8; 3]| a.iter().zip(b).map(|(a, b)| usize::from(a.abs_diff(*b)).pow(2)).sum::<usize>();
    let mut palette: Vec<[u8; 3]> = Vec::new();
    for least_distance in [600, 100, 1] {
        for colour in &colours {
            if palette.len() < 256 && palette.iter().all(|taken| distance(taken, colour) >= least_distance) {
                palette.push(*colour);
            }
        }
    }
    for (colour, slot) in &mut counts {
        *slot = (0..palette.len()).min_by_key(|index| distance(&palette[*index], colour)).unwrap_or(0);
    }
    (pixels.iter().map(|pixel| counts[pixel] as u8).collect(), palette.concat())
}

pub fn save_gif(frames: Frames<'_>, size: Size, frames_a_second: u32, path: &Path) -> anyhow::Result<()> {
    ensure!(frames_a_second <= 50, "a GIF plays at 50 frames a second at most");
    let side = |side: u32| u16::try_from(side).context("a GIF's side is 65535 pixels at most");
    let (width, height) = (side(size.width)?, side(size.height)?);
    storage::write_atomically(path, |output| {
        let mut encoder = gif::Encoder::new(output, width, height, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        // Delays are whole hundredths of a second, so the rounding is spread over the frames.
        let time_of = |index: u64| index * 100 / u64::from(frames_a_second);
        for (index, image) in (0..).zip(frames) {
            let (indices, palette) = palettise(&image?);
            let frame = gif::Frame::from_palette_pixels(width, height, indices, palette, None);
            encoder.write_frame(&gif::Frame { delay: (time_of(index + 1) - time_of(index)) as u16, ..frame })?;
        }
        encoder.into_inner()?;
        Ok(())
    })
}

pub fn save_mp4(frames: Frames<'_>, size: Size, frames_a_second: u32, path: &Path) -> anyhow::Result<()> {
    ensure!(
        size.width.is_multiple_of(2) && size.height.is_multiple_of(2),
        "an MP4 needs an even width and height, not {size}"
    );
    storage::write_atomically(path, |file| {
        // ffmpeg needs a name to write to, and no draft of ours has one.
        let film = tempfile::Builder::new().prefix("lifescope-").tempfile()?.into_temp_path();
        let input = format!("-v error -y -f rawvideo -pix_fmt rgb24 -s {size} -r {frames_a_second} -i -");
        // A fixed number of threads and the bit-exact flags make the file the same each time.
        let output = "-c:v libx264 -crf 16 -pix_fmt yuv420p -threads 2 -fflags +bitexact -flags:v +bitexact -movflags +faststart -f mp4";
        // Untagged, the colours would be coded as BT.601 and played as BT.709.
        let colours = "-vf scale=out_color_matrix=bt709 -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";
        let mut command = Command::new("ffmpeg");
        command
            .args(input.split(' '))
            .args(colours.split(' '))
            .args(output.split(' '))
            .arg(std::path::absolute(&film)?)
            .stdin(Stdio::piped());
        let mut ffmpeg = command.spawn().map_err(|error| {
            anyhow!("MP4 needs ffmpeg, which would not start ({error}); install it, or render a .gif instead")
        })?;
        let mut pipe = ffmpeg.stdin.take().context("ffmpeg has no input")?;
        let mut feed = || -> anyhow::Result<()> {
            for image in &mut *frames {
                pipe.write_all(&image?.rgb).context("ffmpeg stopped reading frames")?;
            }
            Ok(())
        };
        let fed = feed();
        drop(pipe);
        let status = ffmpeg.wait()?;
        fed?;
        ensure!(status.success(), "ffmpeg failed ({status})");
        std::io::copy(&mut std::fs::File::open(&film)?, file)?;
        Ok(())
    })
}
