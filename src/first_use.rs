//! Tunes a card the first time that it is used.

use std::path::Path;

use crate::document::{teams_are_exact, tune_quickly};
use crate::gpu::{Gpu, Shape};
use crate::settings::Settings;

pub fn is_untuned_card(gpu: &Gpu) -> bool {
    gpu.tuned_shape.is_none() && !gpu.profile.is_software
}

/// A card that has not been tuned gets the team kernel only after a quick check.
pub fn checked(mut gpu: Gpu) -> Gpu {
    if is_untuned_card(&gpu) && gpu.profile.shape.has_team() && !teams_are_exact(&gpu) {
        gpu.profile = gpu.profile.without_teams();
    }
    gpu
}

/// Keeps the shape that `tune` finds in the settings of `folder`.
pub fn remember_shape(
    gpu: &Gpu,
    folder: Option<&Path>,
    tune: impl FnOnce() -> anyhow::Result<Shape>,
) -> anyhow::Result<Shape> {
    // If the result could not be kept, that is better known now.
    Settings::update(folder, |_| ())?;
    let best = tune()?;
    Settings::update(folder, |settings| _ = settings.tuned.insert(gpu.full_name(), best))?;
    Ok(best)
}

/// On a device of its own, which keeps to short submissions beside a window. A failure leaves the usual shape.
pub fn tune_card(gpu: &Gpu, folder: Option<&Path>) -> Option<Shape> {
    let tune = || {
        let mut own = Gpu::on(gpu.adapter.clone())?;
        own.profile = gpu.profile;
        own.profile.headless_slice = gpu.pacing().slice;
        tune_quickly(&own)
    };
    remember_shape(gpu, folder, tune).inspect_err(|error| log::debug!("tuning failed: {error:#}")).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_card_is_tuned_once_and_remembered() {
        let mut card = crate::gpu::tests::gpu();
        card.profile.is_software = false;
        card.profile.timing_width = 512;
        let folder = tempfile::tempdir().unwrap();
        assert!(is_untuned_card(&card));
        assert_eq!(checked(card.clone()).profile.shape, card.profile.shape);
        let best = tune_card(&card, Some(folder.path())).unwrap();
        assert!(card.profile.likely_shapes().contains(&best));

        let (settings, _) = Settings::load(Some(folder.path()));
        assert!(!is_untuned_card(&card.tuned(&settings.tuned)));
    }
}
