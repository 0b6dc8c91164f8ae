//! Short messages that show for a while.

const NEWS_SECONDS: f64 = 4.0;
const PROBLEM_SECONDS: f64 = 12.0;
const MOST_SHOWN: usize = 3;

/// One message, which goes when its time is up.
pub struct Notice {
    pub text: String,
    pub is_problem: bool,
    seconds_left: f64,
}

/// The messages on show, oldest first. There are at most three.
#[derive(Default)]
pub struct Notices {
    pub shown: Vec<Notice>,
}

impl Notices {
    fn add(&mut self, text: String, is_problem: bool) {
        self.shown.retain(|notice| notice.text != text && (notice.is_problem || is_problem));
        self.shown.drain(..self.shown.len().saturating_sub(MOST_SHOWN - 1));
        let seconds_left = if is_problem { PROBLEM_SECONDS } else { NEWS_SECONDS };
        self.shown.push(Notice { text, is_problem, seconds_left });
    }

    pub fn tell(&mut self, text: String) {
        self.add(text, false);
    }

    pub fn warn(&mut self, text: String) {
        log::warn!("{text}");
        self.add(text, true);
    }

    pub fn complain(&mut self, error: &anyhow::Error) {
        self.warn(format!("{error:#}"));
    }

    pub fn tick(&mut self, seconds: f64) {
        self.shown.iter_mut().for_each(|notice| notice.seconds_left -= seconds);
        self.shown.retain(|notice| notice.seconds_left > 0.0);
    }

    /// Seconds until one goes.
    pub fn next_change(&self) -> Option<f64> {
        self.shown.iter().map(|notice| notice.seconds_left).min_by(f64::total_cmp)
    }
}
