//! Which monitor a window goes on, and how large it is there.

use std::time::Duration;

use winit::dpi::LogicalSize;
use winit::monitor::MonitorHandle;
use winit::window::Window;

use crate::settings::Settings;

/// Logical pixels left for the window's frame and the desktop's panels, whose sizes winit cannot tell.
const CLEARANCE: [u32; 2] = [16, 88];

/// For a display that does not give its own.
const USUAL_MILLIHERTZ: u32 = 60_000;

/// The monitor asked for. Failing that, a talk takes one that is not the primary, which is likely the projector.
pub fn choose_monitor(window: &Window, wanted: Option<usize>, is_talk: bool) -> Option<MonitorHandle> {
    let monitors: Vec<MonitorHandle> = window.available_monitors().collect();
    if let Some(number) = wanted.filter(|number| *number >= monitors.len()) {
        let names: Vec<_> = monitors
            .iter()
            .enumerate()
            .map(|(index, it)| format!("{index} ({})", it.name().unwrap_or_default()))
            .collect();
        log::warn!("there is no monitor {number}; the choices are {}", names.join(", "));
    }
    let primary = window.primary_monitor().or(monitors.first().cloned());
    let projector = monitors.iter().find(|monitor| is_talk && Some(*monitor) != primary.as_ref());
    wanted.and_then(|number| monitors.get(number)).or(projector).cloned().or(window.current_monitor()).or(primary)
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
    if window.fullscreen().is_some() {
        return;
    }
    settings.maximised = window.is_maximized();
    if !settings.maximised {
        let size = window.inner_size().to_logical::<u32>(window.scale_factor());
        settings.window = [size.width, size.height].map(|side| side.max(1));
    }
}
