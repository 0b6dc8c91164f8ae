//! Opens the best adapter, with the best shape of the step kernel, that is not known to fail.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::checker::Checker;
use super::record::Record;
use crate::gpu::{Adapter, Gpu, GpuError, Profile, Shape};
use crate::job::catching;

/// A device whose kernels will each be checked before they run.
pub struct Opened<T> {
    pub gpu: Gpu,
    /// What the caller made for this device, such as a window's surface.
    pub attached: T,
    /// If this is not the first choice, a sentence that says what was settled for, and why.
    pub compromise: Option<String>,
}

/// Gives the device the first of these that has not failed: the tuned shape, the profile's, one with no shuffles, and
/// the plainest. Returns why any before it were passed over.
fn choose_shape(gpu: &mut Gpu, record: &Record, tuned: Option<Shape>) -> Vec<String> {
    let mut causes = Vec::new();
    let mut has_failed = |shape: Shape| {
        let objection = record.objection_to(Some(shape));
        causes.extend(objection.clone());
        objection.is_some()
    };
    let tuned = tuned.filter(|shape| shape.is_valid() && shape.team <= gpu.profile.most_team);
    gpu.tuned_shape = tuned.filter(|shape| !has_failed(*shape));
    if gpu.tuned_shape.is_none() {
        if gpu.profile.shape.has_team() && has_failed(gpu.profile.shape) {
            gpu.profile = gpu.profile.without_teams();
        }
        if !gpu.profile.shape.has_team() && has_failed(gpu.profile.shape) {
            gpu.profile = Profile { shape: Shape::PLAINEST, solo_shape: Shape::PLAINEST, ..gpu.profile };
        }
    }
    causes
}

/// Tries the candidates in order. `tuned` holds the shapes that timing found, by adapter.
/// If all have failed, it goes back to one that failed only a kernel that Life does not need.
/// `attach` makes whatever else the device needs, and if it fails the next candidate is tried.
pub fn open<T>(
    candidates: &[Adapter],
    tuned: &BTreeMap<String, Shape>,
    mut attach: impl FnMut(&Gpu) -> anyhow::Result<T>,
) -> Result<Opened<T>, GpuError> {
    let mut causes = Vec::new();
    let rounds =
        [false, true].into_iter().flat_map(|is_last_resort| candidates.iter().map(move |it| (is_last_resort, it)));
    for (is_last_resort, adapter) in rounds {
        let record = Record::of(adapter);
        match record.objection_to(None) {
            Some(cause) if !is_last_resort => {
                causes.push(format!("on {} {cause}", adapter.full_name()));
                continue;
            }
            Some(_) if record.still_runs_life() => {}
            None if !is_last_resort => {}
            _ => continue,
        }
        let mut gpu = match Gpu::on(adapter) {
            Ok(gpu) => gpu,
            Err(error) => {
                causes.push(error.to_string());
                continue;
            }
        };
        let shape_causes = choose_shape(&mut gpu, &record, tuned.get(&adapter.full_name()).copied());
        gpu.checker = Some(Arc::new(Checker::new(record)));
        let attached = catching(|| attach(&gpu));
        match gpu.poll().map_err(anyhow::Error::from).and(attached) {
            Ok(attached) => {
                causes.extend(shape_causes);
                causes.dedup();
                let (name, shape) = (gpu.full_name(), gpu.shape());
                let compromise = (!causes.is_empty())
                    .then(|| format!("Lifescope may be slower here, but its cells are right. It is using {name} with the kernel shape {shape}, because {}.", causes.join(", and ")));
                return Ok(Opened { gpu, attached, compromise });
            }
            Err(error) => causes.push(format!("{} would not start: {error:#}", adapter.full_name())),
        }
    }
    Err(GpuError::NoneWorks(causes))
}
