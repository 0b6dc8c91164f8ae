//! Devices for tests. With no adapter these fail; they never skip.

use std::sync::LazyLock;

use super::{Gpu, new_instance};

/// A device for one test, which may break it.
pub fn own_gpu() -> Gpu {
    static INSTANCE: LazyLock<wgpu::Instance> = LazyLock::new(|| new_instance(None));
    Gpu::new(&INSTANCE, None, None).expect("the GPU tests need an adapter")
}

/// One device for all tests, which share its compiled kernels.
pub fn gpu() -> Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(own_gpu);
    GPU.clone()
}

/// Destroys the device, and lets it find that out.
pub fn lose(gpu: &Gpu) {
    gpu.device.destroy();
    assert!(gpu.wait().is_err());
}
