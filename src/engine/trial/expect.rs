//! The check that most trials end with.

use anyhow::ensure;

use crate::engine::interface::World;
use crate::life::Cells;

/// Compares what a device holds with what the CPU worked out.
pub fn expect_cells(world: &World, expected: &Cells) -> anyhow::Result<()> {
    ensure!(world.read_all()? == *expected, "it gave wrong cells");
    Ok(())
}
