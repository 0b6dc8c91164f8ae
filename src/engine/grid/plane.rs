//! Where to put a finite grid so that it stands for the infinite plane.

use super::layout::{Layout, covering};
use crate::gpu::{Gpu, GpuError};
use crate::life::{Edges, Rect, Rule, Size};

/// Grids on the plane start and end on multiples of this, so that moving one copies whole blocks.
const ALIGNMENT: i64 = 32;

/// With less than this between the cells and the grid's edge, the grid moves.
pub fn least_margin(rule: &Rule) -> i64 {
    (2 * i64::from(rule.range()) + 2).max(64)
}

/// How long the cells in `bounds` can run before any could reach the edge of `area`.
pub fn safe_generations(area: Rect, bounds: Rect, rule: &Rule) -> u64 {
    let margins =
        [bounds.x - area.x, bounds.y - area.y, area.right() - bounds.right(), area.bottom() - bounds.bottom()];
    (margins.into_iter().min().unwrap_or(0) - 1).max(0) as u64 / u64::from(rule.range())
}

/// A grid around `bounds`, with room to grow in proportion while the adapter allows.
pub fn area_around(gpu: &Gpu, bounds: Rect, rule: &Rule) -> Result<Rect, GpuError> {
    let with_slack = |divisor: i64, least: i64| {
        let (across, down) = ((bounds.width / divisor).max(least), (bounds.height / divisor).max(least));
        let wanted = Rect::new(bounds.x - across, bounds.y - down, bounds.width + 2 * across, bounds.height + 2 * down);
        let Rect { x, y, width, height } = covering(wanted, Size::square(ALIGNMENT as u32));
        // Odd multiples keep clear of powers of two, for which Mesa would compile every kernel again.
        Rect::new(x * ALIGNMENT, y * ALIGNMENT, (width | 1) * ALIGNMENT, (height | 1) * ALIGNMENT)
    };
    let layout = |area: &Rect| Layout::new(gpu, area.size(), rule.cell_format().planes(), Edges::Open, rule.range());
    let least = least_margin(rule);
    let tightest = with_slack(i64::MAX, least);
    layout(&tightest).check_fits(gpu)?;
    let roomier = [24, 96, 384].map(|divisor| with_slack(divisor, (least * 3 / 2).max(192)));
    Ok(roomier.into_iter().find(|area| layout(area).fits(gpu)).unwrap_or(tightest))
}

/// Refuses a grid on which cells could pass the limit of the coordinates.
pub fn within_range(area: Rect) -> Result<Rect, GpuError> {
    let corners = [[area.x, area.y], [area.right() - 1, area.bottom() - 1]].map(|corner| corner.map(i128::from));
    Rect::checked_spanning(corners[0], corners[1]).map_err(GpuError::Limit)
}
