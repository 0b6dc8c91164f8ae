//! What is known of one driver: the verdict of each trial, and the shapes that must be avoided.
//!
//! It is kept in a folder under `checks`, beside the settings. The folder is named after the adapter, the driver and
//! the program, so a change to any of them starts an empty one. Each fact is a small file of its own, which lets
//! several programs add to it at once. If the folder cannot be written, the facts last as long as the process.

use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};
use std::time::{Duration, Instant};

use crate::engine::Trial;
use crate::gpu::{Adapter, Fault, Shape};
use crate::storage;

/// Older folders are deleted. This is enough for every adapter of a computer, under several builds of the program.
const MOST_FOLDERS: usize = 24;

/// What a trial's file holds once there is a verdict. Until then it holds the number of tries that ended badly.
const PASSED: &str = "passed";
const FAILED: &str = "failed: ";
const CRASHED: &str = "it crashed the program";

/// A crash or a lost device could be chance, such as a kill, or memory that another program has filled.
const MOST_BAD_ENDINGS: u32 = 2;

/// A trial that is interrupted after this long had hung.
const LONGEST_TRIAL: Duration = Duration::from_secs(60);

/// A file with this name and a shape, or [`WHOLE_ADAPTER`], says why that is avoided.
const AVOID: &str = "avoid-";
const WHOLE_ADAPTER: &str = "adapter";

/// The records in use, so that every device on one adapter shares one.
static RECORDS: Mutex<Vec<Arc<Record>>> = Mutex::new(Vec::new());

/// The files of the trials that this process is running, and when each began.
static UNFINISHED: Mutex<Vec<(PathBuf, Instant)>> = Mutex::new(Vec::new());

static FAILURES_FOUND: AtomicUsize = AtomicUsize::new(0);

pub type Verdict = Result<(), Flaw>;

/// How a kernel failed its trial.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    /// As in "it gave wrong cells".
    pub what_it_did: String,
    /// If not, the verdict is for this process alone, and becomes certain when another reaches it too.
    pub is_certain: bool,
}

impl Flaw {
    pub fn certain(what_it_did: impl Into<String>) -> Self {
        Self { what_it_did: what_it_did.into(), is_certain: true }
    }
}

/// Something that must not be used, and why.
#[derive(Clone)]
pub struct Failure {
    /// `None` for the adapter as a whole.
    pub shape: Option<Shape>,
    pub cause: String,
    /// Whether the adapter still runs Life, and is therefore better than none.
    pub spares_life: bool,
}

/// The verdicts of the trials on one adapter, kept between runs.
pub struct Record {
    identity: u64,
    folder: Option<PathBuf>,
    verdicts: Mutex<HashMap<u64, Verdict>>,
    failures: Mutex<Vec<Failure>>,
    /// A trial that was running when the program last crashed holds this exclusively, so that a second crash is its own.
    running: RwLock<()>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Changes with the adapter, its driver and this program.
fn identity_of(adapter: &Adapter) -> u64 {
    let wgpu::AdapterInfo { vendor, device, device_type, subgroup_min_size, subgroup_max_size, .. } = adapter.info;
    let hardware = (adapter.full_name(), vendor, device, device_type, subgroup_min_size, subgroup_max_size);
    // Metal names no driver, which there comes with the system.
    let driver = (adapter.driver(), sysinfo::System::kernel_version().ok(), sysinfo::System::os_version().ok());
    let file = std::env::current_exe().and_then(fs::metadata).ok();
    let program = (env!("CARGO_PKG_VERSION"), file.map(|file| (file.len(), file.modified().ok())));
    hash_of((hardware, driver, program))
}

fn key_of(trial: Trial) -> u64 {
    match trial {
        // Two rule tables may have one name.
        Trial::Pass(kernel) => hash_of(kernel.source()),
        other => hash_of(format!("{other:?}")),
    }
}

fn entries_of(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn failure_in(path: &Path) -> Option<Failure> {
    let subject = path.file_name()?.to_str()?.strip_prefix(AVOID)?;
    let shape = if subject == WHOLE_ADAPTER { None } else { Some(subject.parse().ok()?) };
    Some(Failure { shape, cause: fs::read_to_string(path).ok()?, spares_life: false })
}

fn delete_old_folders(checks: &Path) {
    let mut folders: Vec<PathBuf> = entries_of(checks).collect();
    folders.sort_by_cached_key(|folder| std::cmp::Reverse(folder.metadata().and_then(|it| it.modified()).ok()));
    for old in folders.iter().skip(MOST_FOLDERS) {
        let _ = fs::remove_dir_all(old);
    }
}

fn replace_text(mut file: &File, text: &str) -> std::io::Result<()> {
    file.set_len(0)?;
    file.rewind()?;
    file.write_all(text.as_bytes())
}

impl Record {
    pub fn of(adapter: &Adapter) -> Arc<Self> {
        let identity = identity_of(adapter);
        let mut records = locked(&RECORDS);
        if let Some(known) = records.iter().find(|record| record.identity == identity) {
            return known.clone();
        }
        let record = Arc::new(Self::load(identity, storage::config_folder().as_deref()));
        records.push(record.clone());
        record
    }

    fn load(identity: u64, config: Option<&Path>) -> Self {
        let folder = config.map(|config| config.join("checks").join(format!("{identity:016x}")));
        if let Some(new) = folder.as_ref().filter(|folder| !folder.exists()) {
            delete_old_folders(&new.with_file_name(""));
            let _ = fs::create_dir_all(new);
        }
        let failures = folder.iter().flat_map(|folder| entries_of(folder)).filter_map(|it| failure_in(&it)).collect();
        Self {
            identity,
            folder,
            verdicts: Mutex::default(),
            failures: Mutex::new(failures),
            running: RwLock::default(),
        }
    }

    /// Why `shape`, or with `None` the whole adapter, must not be used.
    pub fn objection_to(&self, shape: Option<Shape>) -> Option<String> {
        locked(&self.failures).iter().find(|failure| failure.shape == shape).map(|failure| failure.cause.clone())
    }

    pub fn still_runs_life(&self) -> bool {
        locked(&self.failures).iter().all(|failure| failure.shape.is_some() || failure.spares_life)
    }

    /// Unless it `lasts`, only this process avoids what failed.
    pub fn add_failure(&self, failure: Failure, lasts: bool) {
        let mut failures = locked(&self.failures);
        if failures.iter().any(|known| known.shape == failure.shape && (failure.spares_life || !known.spares_life)) {
            return;
        }
        if lasts && let Some(folder) = &self.folder {
            let subject = failure.shape.map_or(WHOLE_ADAPTER.into(), |shape| shape.to_string());
            let _ = storage::write_text(&folder.join(format!("{AVOID}{subject}")), &failure.cause);
        }
        failures.push(failure);
        FAILURES_FOUND.fetch_add(1, Ordering::Relaxed);
    }

    /// The verdict that is known, or else the one that `run` gives. A fault means that there is no verdict yet.
    pub fn verdict(&self, trial: Trial, run: impl FnOnce() -> Result<Verdict, Fault>) -> Result<Verdict, Fault> {
        let key = key_of(trial);
        if let Some(known) = locked(&self.verdicts).get(&key) {
            return Ok(known.clone());
        }
        let open = |path: PathBuf| {
            let file = File::options().read(true).write(true).create(true).truncate(false).open(&path).ok()?;
            Some((file, path))
        };
        let verdict = match self.folder.as_ref().and_then(|folder| open(folder.join(format!("{key:016x}")))) {
            Some((file, path)) => self.verdict_in(&file, path, run)?,
            None => run()?,
        };
        locked(&self.verdicts).insert(key, verdict.clone());
        Ok(verdict)
    }

    fn verdict_in(
        &self,
        file: &File,
        path: PathBuf,
        run: impl FnOnce() -> Result<Verdict, Fault>,
    ) -> Result<Verdict, Fault> {
        // Whoever runs a trial holds this lock, so a count that is found under it was left by a program that died.
        let is_locked = file.lock().is_ok();
        let text = std::io::read_to_string(file).unwrap_or_default();
        if text == PASSED {
            return Ok(Ok(()));
        }
        if let Some(cause) = text.strip_prefix(FAILED) {
            return Ok(Err(Flaw::certain(cause)));
        }

        let bad_endings: u32 = if is_locked { text.parse().unwrap_or(0) } else { 0 };
        let mut outcome = if bad_endings >= MOST_BAD_ENDINGS {
            Ok(Err(Flaw::certain(CRASHED)))
        } else {
            let _alone = (bad_endings > 0).then(|| self.running.write());
            let _shared = (bad_endings == 0).then(|| self.running.read());
            let _ = replace_text(file, &(bad_endings + 1).to_string());
            locked(&UNFINISHED).push((path.clone(), Instant::now()));
            let outcome = run();
            locked(&UNFINISHED).retain(|(unfinished, _)| *unfinished != path);
            outcome
        };
        if let Ok(Err(flaw)) = &mut outcome {
            flaw.is_certain |= bad_endings + 1 >= MOST_BAD_ENDINGS;
        }
        let text = match &outcome {
            Ok(Ok(())) => PASSED.to_owned(),
            Ok(Err(flaw)) if flaw.is_certain => format!("{FAILED}{}", flaw.what_it_did),
            Ok(Err(_)) => (bad_endings + 1).to_string(),
            Err(_) => bad_endings.to_string(),
        };
        let _ = replace_text(file, &text);
        outcome
    }

    fn forget(&self) {
        locked(&self.verdicts).clear();
        locked(&self.failures).clear();
        for path in self.folder.iter().flat_map(|folder| entries_of(folder)) {
            let text = fs::read_to_string(&path).unwrap_or_default();
            if text.strip_prefix(FAILED) == Some(CRASHED) {
                // It gets one more chance. If it crashes again, the next start avoids it.
                let _ = fs::write(path, (MOST_BAD_ENDINGS - 1).to_string());
            } else if text.parse::<u32>().is_err() {
                let _ = fs::remove_file(path);
            }
        }
    }
}

/// Has every kernel checked again on this adapter.
pub fn forget_verdicts(adapter: &Adapter) {
    Record::of(adapter).forget();
}

/// Keeps this process from opening the adapter again.
pub fn give_up_on(adapter: &Adapter, cause: String) {
    Record::of(adapter).add_failure(Failure { shape: None, cause, spares_life: false }, false);
}

pub fn has_given_up_on(adapter: &Adapter) -> bool {
    Record::of(adapter).objection_to(None).is_some()
}

/// How many shapes and adapters this process has found that it must avoid.
pub fn failures_found() -> usize {
    FAILURES_FOUND.load(Ordering::Relaxed)
}

/// Call when the program ends for a good reason, so that trials on other threads are not blamed for it.
pub fn excuse_unfinished_trials() {
    for (path, began) in locked(&UNFINISHED).drain(..) {
        if began.elapsed() < LONGEST_TRIAL {
            let _ = fs::remove_file(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verdict_lasts_until_the_driver_or_the_program_changes() {
        let config = tempfile::tempdir().unwrap();
        let ask = |identity: u64, trial: Trial, outcome: Result<Verdict, Fault>| {
            Record::load(identity, Some(config.path())).verdict(trial, || outcome)
        };
        let wrong = || Ok(Err(Flaw::certain("it gave wrong cells")));
        assert_eq!(ask(1, Trial::Seam, Err(Fault::OutOfMemory)), Err(Fault::OutOfMemory));
        assert_eq!(ask(1, Trial::Seam, Ok(Ok(()))), Ok(Ok(())));
        assert_eq!(ask(1, Trial::Seam, wrong()), Ok(Ok(())));
        assert_eq!(ask(2, Trial::Seam, wrong()), wrong());
        assert_eq!(ask(2, Trial::Seam, Ok(Ok(()))), wrong());
        assert_eq!(ask(2, Trial::Editing, Ok(Ok(()))), Ok(Ok(())));

        let lost = |is_certain: bool| Ok(Err(Flaw { what_it_did: "the driver refused it".into(), is_certain }));
        assert_eq!([ask(3, Trial::Seam, lost(false)), ask(3, Trial::Seam, Ok(Ok(())))], [lost(false), Ok(Ok(()))]);
        assert_eq!([ask(4, Trial::Seam, lost(false)), ask(4, Trial::Seam, lost(false))], [lost(false), lost(true)]);
        assert_eq!(ask(4, Trial::Seam, Ok(Ok(()))), lost(true));

        Record::load(2, Some(config.path())).forget();
        assert_eq!(ask(2, Trial::Seam, Ok(Ok(()))), Ok(Ok(())));
    }

    #[test]
    fn old_folders_are_deleted() {
        let config = tempfile::tempdir().unwrap();
        for identity in 0..2 * MOST_FOLDERS as u64 {
            Record::load(identity, Some(config.path()));
        }
        assert_eq!(entries_of(&config.path().join("checks")).count(), MOST_FOLDERS + 1);
    }
}
