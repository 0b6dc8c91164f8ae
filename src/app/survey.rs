//! Asks the desktop about its monitors, and opens no window.

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::WindowId;

use super::event_loop::connect_to_display;
use super::platform;
use super::screens::Monitor;

#[derive(Default)]
pub struct Survey {
    pub window_system: &'static str,
    pub monitors: Vec<Monitor>,
}

impl ApplicationHandler for Survey {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.window_system = platform::window_system(event_loop);
        self.monitors = platform::describe(event_loop, &Vec::from_iter(event_loop.available_monitors()));
        event_loop.exit();
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}

pub fn survey_desktop() -> anyhow::Result<Survey> {
    let mut survey = Survey::default();
    connect_to_display()?.run_app(&mut survey)?;
    Ok(survey)
}
