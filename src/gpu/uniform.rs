//! Values that Rust and WGSL share.

use std::marker::PhantomData;

use super::device::Gpu;
use crate::life::Rect;

/// Lets a test compare a struct with the WGSL one that it mirrors.
#[cfg(test)]
pub trait ShaderStruct {
    const NAME: &str;
    const OFFSETS: &[(&str, usize)];
}

/// Declares a struct that mirrors the named one in WGSL, field for field.
macro_rules! shader_struct {
    (pub struct $name:ident = $wgsl:literal { $($visibility:vis $field:ident: $kind:ty,)* }) => {
        #[repr(C)]
        #[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
        pub struct $name {
            $($visibility $field: $kind,)*
        }

        #[cfg(test)]
        impl $crate::gpu::ShaderStruct for $name {
            const NAME: &str = $wgsl;
            const OFFSETS: &[(&str, usize)] = &[$((stringify!($field), std::mem::offset_of!($name, $field))),*];
        }
    };
}
pub(crate) use shader_struct;

/// As a shader's `vec2i`.
pub fn corner_of(rect: Rect) -> [i32; 2] {
    [rect.x as i32, rect.y as i32]
}

/// As a shader's `vec2i`.
pub fn sides_of(rect: Rect) -> [i32; 2] {
    [rect.width as i32, rect.height as i32]
}

/// A buffer for one value, used again and again. A write lands after every submission made before it.
pub struct Uniform<T> {
    buffer: wgpu::Buffer,
    holds: PhantomData<T>,
}

impl<T: bytemuck::Pod> Uniform<T> {
    pub fn new(gpu: &Gpu) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST;
        Self { buffer: gpu.buffer(std::any::type_name::<T>(), size_of::<T>() as u64, usage), holds: PhantomData }
    }

    /// Holds one value for each submission, so two passes of the same submission need one each.
    pub fn set(&self, gpu: &Gpu, value: &T) -> &wgpu::Buffer {
        gpu.queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(value));
        &self.buffer
    }

    /// A buffer whose value never changes.
    pub fn constant(gpu: &Gpu, value: &T) -> wgpu::Buffer {
        Self::new(gpu).set(gpu, value).clone()
    }
}
