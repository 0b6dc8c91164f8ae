//! Which monitor a window goes on, and how large it is there.

use std::time::{Duration, Instant};

use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::window::Window;

use super::platform;
use super::screens::{Monitor, ScreenChoices, Screens, choose_screens};
use crate::settings::Settings;

/// Logical pixels left for the window's frame and the desktop's panels, whose sizes winit cannot tell.
const CLEARANCE: [u32; 2] = [16, 88];

/// For a display that does not give its own.
const USUAL_MILLIHERTZ: u32 = 60_000;

/// winit has no event for a monitor that comes or goes, so the list is read this often.
const POLLING: Duration = Duration::from_secs(1);

/// The monitors that there are, and how the speaker wants them used.
pub struct Monitors {
    choices: ScreenChoices,
    handles: Vec<MonitorHandle>,
    layout: Vec<Monitor>,
    next_look: Instant,
}

impl Monitors {
    pub fn new(event_loop: &ActiveEventLoop, asked: Option<usize>) -> Self {
        let choices = ScreenChoices::for_stage(asked);
        let mut monitors = Self { choices, handles: Vec::new(), layout: Vec::new(), next_look: Instant::now() };
        monitors.look(event_loop);
        if let Some(number) = asked.filter(|number| *number >= monitors.handles.len()) {
            let names: Vec<_> =
                monitors.layout.iter().enumerate().map(|(index, it)| format!("{index} ({})", it.name)).collect();
            log::warn!("there is no monitor {number}; the choices are {}", names.join(", "));
        }
        monitors
    }

    /// Returns whether they have changed.
    pub fn look(&mut self, event_loop: &ActiveEventLoop) -> bool {
        self.next_look = Instant::now() + POLLING;
        self.handles = event_loop.available_monitors().collect();
        let before = std::mem::replace(&mut self.layout, platform::describe(event_loop, &self.handles));
        self.choices.notice(&self.layout);
        before != self.layout
    }

    /// A window that moves by itself is the first sign of a change.
    pub fn look_soon(&mut self) {
        self.next_look = Instant::now();
    }

    /// Returns whether there were two screens to swap.
    pub fn swap(&mut self) -> bool {
        self.choices.swap(&self.layout)
    }

    pub fn can_swap(&self) -> bool {
        self.screens().is_some_and(|screens| screens.notes.is_some())
    }

    /// Where a window really is. The desktop, or the user, may have put it elsewhere than was asked.
    fn index_of(&self, window: &Window) -> Option<usize> {
        let monitor = window.current_monitor()?;
        self.handles.iter().position(|handle| *handle == monitor)
    }

    /// Whether the room is known not to see `window`.
    pub fn is_private(&self, window: &Window) -> bool {
        self.index_of(window).is_some_and(|index| self.choices.is_private(&self.layout, index))
    }

    /// Takes the monitor that `window` is on as the speaker's own.
    pub fn pick(&mut self, window: &Window) {
        if let Some(index) = self.index_of(window) {
            self.choices.pick(&self.layout, index);
        }
    }

    pub fn is_due(&self) -> bool {
        self.next_look <= Instant::now()
    }

    pub fn asked_for(&self) -> Option<MonitorHandle> {
        Some(self.handles[self.choices.stage(&self.layout)?].clone())
    }

    fn screens(&self) -> Option<Screens> {
        choose_screens(&self.layout, &self.choices)
    }

    pub fn for_stage(&self) -> Option<MonitorHandle> {
        Some(self.handles[self.screens()?.stage].clone())
    }

    pub fn for_notes(&self) -> Option<MonitorHandle> {
        Some(self.handles[self.screens()?.notes?].clone())
    }
}

/// As much of `wanted` as fits on the monitor.
pub fn fitted(wanted: [u32; 2], monitor: Option<MonitorHandle>) -> LogicalSize<u32> {
    let screen = monitor.map(|monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()));
    let screen = screen.map_or([u32::MAX; 2], |screen| [screen.width, screen.height]);
    let room = |axis: usize| screen[axis].checked_sub(CLEARANCE[axis]).filter(|room| *room > 0).unwrap_or(u32::MAX);
    LogicalSize::new(wanted[0].min(room(0)), wanted[1].min(room(1)))
}

pub fn refresh_period(window: &Window) -> Duration {
    let millihertz = window.current_monitor().and_then(|monitor| monitor.refresh_rate_millihertz());
    Duration::from_secs(1000) / millihertz.filter(|rate| *rate >= 10_000).unwrap_or(USUAL_MILLIHERTZ)
}

pub fn remember_placement(window: &Window, settings: &mut Settings) {
    if platform::is_fullscreen(window) {
        return;
    }
    settings.maximised = window.is_maximized();
    if !settings.maximised {
        let size = window.inner_size().to_logical::<u32>(window.scale_factor());
        settings.window = [size.width, size.height].map(|side| side.max(1));
    }
}
