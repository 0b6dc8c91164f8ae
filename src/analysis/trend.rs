//! Finds regularity in a series of populations.

const LONGEST_PERIOD: usize = 2048;

/// From `since` to the end of the series, the population changes by `gain` every `period` samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trend {
    pub since: usize,
    pub period: usize,
    pub gain: i64,
}

/// The trend of the smallest period that has held for `evidence` samples and three periods.
pub fn steady_trend(series: &[u64], evidence: usize) -> Option<Trend> {
    (1..=LONGEST_PERIOD.min(series.len() / 3)).find_map(|period| {
        let change = |index: usize| series[index + period] as i64 - series[index] as i64;
        let last = series.len() - 1 - period;
        let since = (0..last).rev().find(|index| change(*index) != change(last)).map_or(0, |index| index + 1);
        (series.len() - since >= evidence.max(3 * period)).then(|| Trend { since, period, gain: change(last) })
    })
}

/// Whether the population has risen throughout the later three quarters of the series, if not on a fixed beat.
pub fn keeps_rising(series: &[u64]) -> bool {
    let lows: Vec<u64> =
        series.rchunks_exact((series.len() / 8).max(8)).take(6).flat_map(|part| part.iter().min().copied()).collect();
    lows.len() == 6 && lows.is_sorted_by(|later, earlier| later > earlier) && lows[0] >= 2 * lows[5]
}
