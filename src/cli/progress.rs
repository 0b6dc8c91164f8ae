//! Progress bars on standard error, shown only in a terminal and only for work that takes a while.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::job::Progress;

const STEPS: u64 = 1000;

pub fn with_bar<T>(label: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let (progress, (finished, waiting)) = (Progress::default(), mpsc::channel::<()>());
    let watched = progress.clone();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style =
                ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta}").expect("the template is valid");
            let (bar, mut wait) =
                (ProgressBar::new(STEPS).with_style(style).with_message(label), Duration::from_millis(400));
            while waiting.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((watched.share() * STEPS as f32) as u64);
                wait = Duration::from_millis(100);
            }
            bar.finish_and_clear();
        });
        // Dropped when the work is over, even by a panic.
        let _finished = finished;
        work(&progress)
    })
}
