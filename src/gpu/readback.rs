//! Bytes on their way back from the GPU.

use std::sync::{Arc, OnceLock};

use super::device::{Gpu, Ticket};
use super::error::Fault;

pub struct Readback {
    pub ticket: Ticket,
    buffer: wgpu::Buffer,
    outcome: Arc<OnceLock<bool>>,
}

impl Readback {
    fn start(gpu: &Gpu, size: u64, copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer)) -> Self {
        let buffer = gpu.buffer("readback", size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        let ticket = gpu.submit("readback", |encoder| copy(encoder, &buffer));
        let outcome = Arc::new(OnceLock::new());
        let report = outcome.clone();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = report.set(result.is_ok()));
        Self { ticket, buffer, outcome }
    }

    pub fn of_buffer(gpu: &Gpu, source: &wgpu::Buffer, size: u64) -> Self {
        Self::start(gpu, size, |encoder, buffer| encoder.copy_buffer_to_buffer(source, 0, buffer, 0, size))
    }

    /// Also returns the bytes from one row to the next.
    pub fn of_texture(gpu: &Gpu, source: &wgpu::Texture, corner: [u32; 2], size: [u32; 2]) -> (Self, usize) {
        let texel_bytes = source.format().block_copy_size(None).unwrap_or(4);
        let stride = (size[0] * texel_bytes).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let readback = Self::start(gpu, u64::from(stride) * u64::from(size[1]), |encoder, buffer| {
            let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
            encoder.copy_texture_to_buffer(
                texels_at(source, corner),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                extent(size),
            );
        });
        (readback, stride as usize)
    }

    /// Turns true only when the device is polled.
    pub fn is_ready(&self) -> bool {
        self.outcome.get().is_some()
    }

    /// Waits if the bytes have not arrived.
    pub fn read<T>(self, gpu: &Gpu, reader: impl FnOnce(&[u8]) -> T) -> Result<T, Fault> {
        // Another thread's poll may have taken our callback and not yet run it.
        while !self.is_ready() {
            gpu.wait_for(&self.ticket)?;
        }
        gpu.check()?;
        match self.buffer.get_mapped_range(..) {
            Ok(bytes) if self.outcome.get() == Some(&true) => Ok(reader(&bytes)),
            _ => Err(gpu.report(Fault::Lost("a readback failed".into()))),
        }
    }
}

/// The reverse of [`Readback::of_texture`].
pub fn upload(gpu: &Gpu, texture: &wgpu::Texture, corner: [u32; 2], size: [u32; 2], texels: &[u8], stride: usize) {
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride as u32), rows_per_image: None };
    gpu.queue.write_texture(texels_at(texture, corner), texels, layout, extent(size));
}

pub fn texels_at(texture: &wgpu::Texture, [x, y]: [u32; 2]) -> wgpu::TexelCopyTextureInfo<'_> {
    wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..texture.as_image_copy() }
}

pub fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}
