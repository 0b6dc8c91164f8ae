//! Tunes a card that has not been tuned, and keeps the result in the settings.

use std::path::Path;

use crate::document::tune_quickly;
use crate::engine::step_kernels;
use crate::gpu::{Gpu, Shape};
use crate::job::Progress;
use crate::life::{Edges, Rule};
use crate::settings::Settings;

/// Whether to tune the card without being asked. Not if it was tuned before, even if that shape has since failed, and
/// not if it barely works.
pub fn needs_tuning(gpu: &Gpu, settings: &Settings) -> bool {
    !gpu.profile.is_software && gpu.shape() != Shape::PLAINEST && !settings.tuned.contains_key(&gpu.full_name())
}

/// Keeps the shape that `tune` finds in the settings of `folder`.
pub fn remember_shape(
    gpu: &Gpu,
    folder: Option<&Path>,
    tune: impl FnOnce() -> anyhow::Result<Shape>,
) -> anyhow::Result<Shape> {
    // Fail before the slow tuning if the settings cannot be written.
    Settings::update(folder, |_| ())?;
    let best = tune()?;
    Settings::update(folder, |settings| _ = settings.tuned.insert(gpu.full_name(), best))?;
    Ok(best)
}

/// If it is cancelled, the card stays untuned.
pub fn tune_card(gpu: &Gpu, folder: Option<&Path>, progress: &Progress) -> Option<Shape> {
    let tune = || {
        for kernel in step_kernels(gpu, Rule::life(), Edges::Wrap)? {
            gpu.check_kernel(kernel)?;
        }
        // Timing tries shapes that have not been checked. If the driver crashes on one, the present shape then stays.
        Settings::update(folder, |settings| _ = settings.tuned.insert(gpu.full_name(), gpu.shape()))?;
        let best = tune_quickly(gpu, progress);
        if progress.is_cancelled() {
            Settings::update(folder, |settings| _ = settings.tuned.remove(&gpu.full_name()))?;
        }
        best
    };
    remember_shape(gpu, folder, tune).inspect_err(|error| log::debug!("tuning failed: {error:#}")).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_is_tuned_once_and_remembered_unless_that_is_cancelled() {
        let mut card = crate::gpu::tests::gpu();
        card.profile.is_software = false;
        card.profile.shape.generations = 4;
        card.profile.solo_shape = Shape::new(2, 2, 64, 8);
        card.profile.timing_width = 512;
        let folder = tempfile::tempdir().unwrap();
        let settings = || Settings::load(Some(folder.path())).0;

        let cancelled = Progress::default();
        cancelled.cancel();
        assert_eq!(tune_card(&card, Some(folder.path()), &cancelled), None);
        assert!(needs_tuning(&card, &settings()));

        let best = tune_card(&card, Some(folder.path()), &Progress::default()).unwrap();
        assert!(card.profile.likely_shapes().contains(&best));
        assert!(!needs_tuning(&card, &settings()));
    }
}
