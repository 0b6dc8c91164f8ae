//! Finds a device for the window: at the start, after a failure, and when a card that was reset comes back.

use std::sync::Arc;
use std::time::Duration;

use winit::window::Window;

use super::app_window::AppWindow;
use super::monitors::refresh_period;
use crate::gpu::{Backends, Fault, Gpu, GpuError};
use crate::settings::Settings;
use crate::trust::{self, Opened};

/// A driver that has just been reset takes a moment to come back.
const PAUSE: Duration = Duration::from_millis(250);

/// While there is no adapter at all, the window waits.
const TRIES_WITHOUT_ADAPTER: u32 = 20;

/// While another adapter stands in, the window carries on.
const TRIES_FOR_LOST_CARD: u32 = 240;

/// The graphics device that the windows draw with.
pub struct Graphics {
    backends: Backends,
    /// Any part of an adapter's name, from `--adapter`.
    wanted: Option<String>,
}

impl Graphics {
    pub fn new(backends: Backends, wanted: Option<String>) -> Self {
        Self { backends, wanted }
    }

    fn connect_to(
        &self,
        wanted: Option<&str>,
        window: &Arc<Window>,
        settings: &Settings,
    ) -> Result<Opened<AppWindow>, GpuError> {
        trust::open(&self.backends.candidates(wanted)?, &settings.tuned, |gpu| {
            gpu.set_display(refresh_period(window));
            AppWindow::new(gpu, window.clone())
        })
    }

    pub fn connect(&self, window: &Arc<Window>, settings: &Settings) -> Result<Opened<AppWindow>, GpuError> {
        self.connect_to(self.wanted.as_deref(), window, settings)
    }

    /// Finds a device to follow `old`, which has failed. The window must have no surface.
    pub fn reconnect(
        &self,
        window: &Arc<Window>,
        settings: &Settings,
        old: &Gpu,
    ) -> Result<Opened<AppWindow>, GpuError> {
        let was_reset = matches!(old.check(), Err(Fault::Lost(_)));
        old.device.destroy();
        if !was_reset {
            return self.connect(window, settings);
        }
        // In the middle of a talk, any adapter is better than none.
        let attempt = || self.connect(window, settings).or_else(|_| self.connect_to(Some(""), window, settings));
        let mut outcome = attempt();
        for _ in 0..TRIES_WITHOUT_ADAPTER {
            if outcome.is_ok() {
                break;
            }
            std::thread::sleep(PAUSE);
            outcome = attempt();
        }
        let opened = outcome?;
        if opened.gpu.full_name() != old.full_name() && !trust::has_given_up_on(&old.adapter) {
            return_when_possible(old, &opened.gpu, window);
        }
        Ok(opened)
    }
}

/// Makes `stand_in` fail as soon as the adapter of `lost` can be opened again, so that the window moves back.
///
/// DirectX 12 gives no new device on a card while anything still holds the one that was lost. Moving to the stand-in
/// replaces every world, picture and job, and so lets go of it.
fn return_when_possible(lost: &Gpu, stand_in: &Gpu, window: &Arc<Window>) {
    let (backend, name) = (Backends::of(&lost.adapter), lost.full_name());
    let (stand_in, window) = (stand_in.clone(), Arc::downgrade(window));
    std::thread::spawn(move || {
        for _ in 0..TRIES_FOR_LOST_CARD {
            std::thread::sleep(PAUSE);
            if stand_in.check().is_err() || window.strong_count() == 0 {
                return;
            }
            if backend.adapters().iter().any(|adapter| adapter.full_name() == name && Gpu::on(adapter).is_ok()) {
                stand_in.report(Fault::Superseded);
                if let Some(window) = window.upgrade() {
                    window.request_redraw();
                }
                return;
            }
        }
    });
}
