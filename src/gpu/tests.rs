//! Devices for tests. With no adapter these fail; they never skip.

use std::sync::LazyLock;

use super::{Backends, Gpu};

/// A device for one test, which may break it.
pub fn own_gpu() -> Gpu {
    static BACKENDS: LazyLock<Backends> = LazyLock::new(Backends::without_display);
    Gpu::on(&BACKENDS.candidates(None).expect("the GPU tests need an adapter")[0]).unwrap()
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
