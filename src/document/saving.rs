//! Writing a world to a file.

use std::io::Write;
use std::path::Path;

use anyhow::{anyhow, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::engine::World;
use crate::job::Progress;
use crate::life::Point;
use crate::pattern::{About, Format, Header, Writer, write_macrocell};
use crate::storage;

pub fn write_world(
    world: &mut World,
    about: &About,
    format: Format,
    output: &mut dyn Write,
    progress: &Progress,
) -> anyhow::Result<()> {
    let setup = world.setup();
    // Golly centres every finite grid, and one that began as the open plane lies elsewhere.
    let shift = setup.topology.centring();
    let newest_row = setup.newest_row.map(|row| row + shift.y);
    if format == Format::Macrocell {
        format.check_holds(&setup.rule)?;
        return Ok(write_macrocell(output, &world.to_tree()?, about, setup.rule_spec(), setup.generation, newest_row)?);
    }
    let summary = world.summary()?;
    let (bounds, cuboid) = (
        summary.bounds.unwrap_or_default(),
        summary.space_extent.map(|space_extent| space_extent.cuboid).unwrap_or_default(),
    );
    let position = if bounds.area() == 0 { Point::default() } else { bounds.corner() + shift };
    let header = Header {
        about,
        rule: setup.rule_spec(),
        bounds,
        placement: Some((position, setup.generation)),
        newest_row,
        cuboid,
        space: setup.topology.space(),
    };
    let mut writer = Writer::new(output, format, &header)?;
    let bands = world.read_bands(bounds);
    let count = bands.len() as u64;
    for (index, band) in bands.enumerate() {
        ensure!(progress.report(index as u64, count), "saving was cancelled");
        writer.write(&band?)?;
    }
    writer.finish()?;
    Ok(())
}

/// In the format that the name asks for. A failure leaves any old file whole.
pub fn save_world(world: &mut World, about: &About, path: &Path, progress: &Progress) -> anyhow::Result<()> {
    let (format, is_gzipped) = Format::of_path(path).map_err(|cause| anyhow!(cause))?;
    storage::write_atomically(path, |output| {
        if !is_gzipped {
            return write_world(world, about, format, output, progress);
        }
        let mut compressed = std::io::BufWriter::new(GzEncoder::new(output, Compression::fast()));
        write_world(world, about, format, &mut compressed, progress)?;
        compressed.into_inner().map_err(std::io::IntoInnerError::into_error)?.finish()?;
        Ok(())
    })
}
