//! Asks the desktop about its monitors, and opens no window.

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowId;

use super::event_loop::connect_to_display;
use super::platform;
use super::screens::Monitor;

/// The window system and its monitors, for `lifescope doctor`.
#[derive(Default)]
pub struct DesktopReport {
    pub window_system: &'static str,
    pub monitors: Vec<Monitor>,
}

impl ApplicationHandler for DesktopReport {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.window_system = platform::window_system(event_loop);
        self.monitors = platform::describe(event_loop, &Vec::from_iter(event_loop.available_monitors()));
        event_loop.exit();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}

pub fn describe_desktop() -> anyhow::Result<DesktopReport> {
    let mut report = DesktopReport::default();
    connect_to_display()?.run_app(&mut report)?;
    Ok(report)
}
