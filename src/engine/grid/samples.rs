//! Tells a shader where to find a grid's cells, counts and heat.

use super::layout::BLOCK;
use super::store::Store;
use crate::engine::samples::{Bins, DeviceHeat, DeviceSampler, DeviceSamples, Strip};

/// The rows of `bins`, in runs that each lie in one slab.
fn strips(store: &Store, Bins { level, area }: Bins) -> Vec<Strip<'_>> {
    let rows_in_grid = ((store.extent.height - 1) >> level) + 1;
    let mut strips: Vec<Strip<'_>> = Vec::new();
    for row in 0..area.height as u32 {
        let bin = (area.y + i64::from(row)).rem_euclid(rows_in_grid);
        let slab = store.grid.slab_at((bin << level) / i64::from(BLOCK.height));
        match strips.last_mut() {
            Some(last) if std::ptr::eq(last.cells, &slab.cells) => last.rows.end += 1,
            _ => strips.push(Strip { rows: row..row + 1, cells: &slab.cells, grid: &slab.uniform }),
        }
    }
    strips
}

impl DeviceSampler for Store {
    fn has_heat(&self) -> bool {
        self.heat.is_some()
    }

    fn samples(&self, bins: Bins) -> DeviceSamples<'_> {
        let heat = self.heat.as_ref().map(|heat| DeviceHeat {
            spots: &heat.spots,
            is_coarse: heat.is_coarse,
            warmth: &heat.warmth,
            cooling: heat.clock.cooling(self.setup.generation),
        });
        DeviceSamples { strips: strips(self, bins), patches: &self.counts.patches, heat }
    }
}
