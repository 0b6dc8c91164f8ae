//! Runs the trial of each kernel before its first use, on a spare device.

use std::sync::{Arc, Mutex, PoisonError};

use super::record::{Failure, Flaw, Record, Verdict};
use crate::engine::{Trial, sample_trials};
use crate::gpu::{Fault, Gpu, GpuError, Kernel, KernelChecker, Shape};
use crate::job::{Progress, catching};

/// The checker of one device.
pub struct Checker {
    record: Arc<Record>,
    /// A driver that refuses a kernel loses the whole device, so trials never run on the one that is in use.
    spare: Mutex<Option<Gpu>>,
}

fn run_on(spare: &Gpu, trial: Trial) -> Result<Verdict, Fault> {
    let outcome = catching(|| trial.run(spare));
    match spare.poll() {
        // A lack of memory is no verdict on the kernel.
        Err(Fault::OutOfMemory) => Err(Fault::OutOfMemory),
        Err(Fault::Lost(cause) | Fault::Refused(cause)) => {
            log::debug!("a trial's device failed: {cause}");
            // Doing without shuffles costs little, so a kernel that uses them is given up after one refusal.
            Ok(Err(Flaw { what_it_did: "the driver refused it".into(), is_certain: trial.uses_shuffles() }))
        }
        _ => match outcome {
            Err(error) if matches!(error.downcast_ref(), Some(GpuError::TooLarge { .. })) => Err(Fault::OutOfMemory),
            outcome => Ok(outcome.map_err(|error| Flaw::certain(format!("{error:#}")))),
        },
    }
}

impl Checker {
    pub fn new(record: Arc<Record>) -> Self {
        Self { record, spare: Mutex::default() }
    }

    fn run(&self, gpu: &Gpu, trial: Trial) -> Result<Verdict, Fault> {
        let open_spare = || gpu.spare().map_err(|error| Fault::Lost(error.to_string()));
        let shared = {
            let mut slot = self.spare.lock().unwrap_or_else(PoisonError::into_inner);
            match slot.as_ref().filter(|spare| spare.check().is_ok()) {
                Some(spare) => spare.clone(),
                None => slot.insert(open_spare()?).clone(),
            }
        };
        let verdict = run_on(&shared, trial)?;
        // Another trial may have lost the shared device, or the card may have been reset meanwhile.
        if shared.check().is_err()
            && let Ok(own) = open_spare()
        {
            return run_on(&own, trial);
        }
        Ok(verdict)
    }

    fn require(&self, gpu: &Gpu, trial: Trial) -> Result<(), Fault> {
        let Err(Flaw { what_it_did, is_certain }) = self.record.verdict(trial, || self.run(gpu, trial))? else {
            return Ok(());
        };
        let subject = trial.subject();
        // Only a step kernel has other shapes to fall back on.
        let shape = matches!(trial, Trial::Pass(_)).then(|| gpu.shape());
        let in_shape = shape.map(|shape| format!(" in the shape {shape}")).unwrap_or_default();
        let cause = format!("the kernel for {subject}{in_shape} failed its check ({what_it_did})");

        // One rare rule that fails must not slow Life down for good. But shuffles that fail are not tried again.
        let spares_life = !trial.is_needed_for_life();
        let lasts = is_certain && (trial.uses_shuffles() || !spares_life);
        self.record.add_failure(Failure { shape, cause: cause.clone(), spares_life }, lasts);
        if shape == Some(Shape::PLAINEST) {
            self.record.add_failure(Failure { shape: None, cause: cause.clone(), spares_life }, lasts);
        }
        Err(Fault::FailedCheck(format!("on {} {cause}", gpu.full_name())))
    }
}

impl KernelChecker for Checker {
    fn check(&self, gpu: &Gpu, kernel: Kernel) -> Result<(), Fault> {
        Trial::of(kernel).map_or(Ok(()), |trial| self.require(gpu, trial))
    }

    fn passes(&self, gpu: &Gpu, kernel: Kernel) -> bool {
        Trial::of(kernel).is_none_or(|trial| self.record.verdict(trial, || self.run(gpu, trial)) == Ok(Ok(())))
    }
}

/// Checks a kernel of every kind and every rule family. Returns how many trials that took.
pub fn check_every_kind(gpu: &Gpu, progress: &Progress) -> Result<usize, GpuError> {
    let checker = Checker::new(Record::of(&gpu.adapter));
    let trials = sample_trials(gpu)?;
    for (index, trial) in trials.iter().enumerate() {
        progress.report(index as u64, trials.len() as u64);
        checker.require(gpu, *trial)?;
    }
    Ok(trials.len())
}
