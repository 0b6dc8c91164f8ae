//! A talk as a folder of pictures, or as a PDF.

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use image::codecs::jpeg::JpegEncoder;

use crate::app::OffscreenRenderer;
use crate::cli::progress::with_bar;
use crate::cli::terminal::print;
use crate::gpu::Gpu;
use crate::job::Progress;
use crate::life::Size;
use crate::picture::Image;
use crate::talk::deck::{Deck, Place, Step};
use crate::talk::slide::{Pdf, Typesetter};
use crate::viewer::Viewer;
use crate::{export, storage};

const JPEG_QUALITY: u8 = 93;

fn still(gpu: &Gpu, deck: &Arc<Deck>, place: Place, size: Size) -> anyhow::Result<Viewer> {
    let scene = &deck.scenes[place.scene];
    let viewer = Viewer::of_still(gpu, deck, place, size, u64::MAX, &Progress::default());
    viewer.with_context(|| format!("line {}, scene \"{}\"", scene.line, scene.name(place.scene)))
}

fn file_name(deck: &Deck, place: Place) -> String {
    let title = deck.scenes[place.scene].slide.title.to_lowercase();
    let words: Vec<&str> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(8).collect();
    let name: String = format!("{:02}-{}", place.scene + 1, words.join("-")).chars().take(60).collect();
    let step = if place.step > 0 { format!("_{:02}", place.step) } else { String::new() };
    format!("{}{step}.png", name.trim_end_matches('-'))
}

pub fn save_pictures(gpu: &Gpu, deck: &Arc<Deck>, places: &[Place], size: Size, folder: &Path) -> anyhow::Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let mut offscreen = OffscreenRenderer::new(gpu);
    for place in places {
        let path = folder.join(file_name(deck, *place));
        storage::check_writable(&path)?;
        let viewer = still(gpu, deck, *place, size)?;
        export::save_png(&Image::of_texture(gpu, &offscreen.picture(&viewer))?, &path)?;
        print(path.display())?;
    }
    Ok(())
}

/// On paper, points need not come one by one.
fn only_reveals(step: &Step) -> bool {
    *step
        == Step {
            reveals: true,
            line: step.line,
            seconds: step.seconds,
            notes: step.notes.clone(),
            hold: step.hold,
            ..Step::default()
        }
}

pub fn save_pdf(
    gpu: &Gpu,
    deck: &Arc<Deck>,
    places: &[Place],
    size: Size,
    with_notes: bool,
    path: &Path,
) -> anyhow::Result<()> {
    storage::check_writable(path)?;
    let (mut pdf, mut offscreen, mut typesetter) =
        (Pdf::new(&deck.title), OffscreenRenderer::new(gpu), Typesetter::new(&deck.design));
    let mut notes: Vec<&str> = Vec::new();
    let mut add = |place: Place| -> anyhow::Result<()> {
        let scene = &deck.scenes[place.scene];
        if place.step == 0 {
            pdf.bookmark(scene.name(place.scene));
        }
        let own = place.step.checked_sub(1).map_or(&scene.notes, |index| &scene.steps[index].notes);
        notes.extend(Some(own.trim()).filter(|own| !own.is_empty()));
        if scene.steps.get(place.step).is_some_and(only_reveals) {
            return Ok(());
        }
        let viewer = still(gpu, deck, place, size)?;
        let mut background = Vec::new();
        let rgb = Image::of_texture(gpu, &offscreen.background(&viewer))?.rgb;
        JpegEncoder::new_with_quality(&mut background, JPEG_QUALITY).encode(
            &rgb,
            size.width,
            size.height,
            image::ExtendedColorType::Rgb8,
        )?;
        let parts: Vec<_> = viewer.stage.iter().flat_map(|stage| &stage.showing.parts).map(|(part, _)| part).collect();
        let said = std::mem::take(&mut notes).join("\n\n");
        let notes = with_notes.then_some((said.as_str(), &mut typesetter));
        pdf.add_page(egui::vec2(size.width as f32, size.height as f32), background, &parts, notes)
    };
    with_bar("Exporting", |progress| {
        (0..).zip(places).try_for_each(|(done, place)| {
            progress.report(done, places.len() as u64);
            add(*place)
        })
    })?;
    let bytes = pdf.finish()?;
    storage::write_atomically(path, |file| Ok(file.write_all(&bytes)?))?;
    print(path.display())
}
