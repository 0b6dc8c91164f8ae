//! Where X11, Wayland, Windows and macOS differ.

use winit::dpi::Position;
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
#[cfg(target_os = "macos")]
use winit::platform::macos::{ActiveEventLoopExtMacOS, WindowExtMacOS};
#[cfg(target_os = "linux")]
use winit::platform::wayland::{ActiveEventLoopExtWayland, WindowAttributesExtWayland};
use winit::window::{Fullscreen, Icon, Window, WindowAttributes};

use super::screens::Monitor;
use crate::life::Rect;

pub fn window_system(event_loop: &ActiveEventLoop) -> &'static str {
    match std::env::consts::OS {
        "macos" => "macOS",
        "windows" => "Windows",
        _ if is_wayland(event_loop) => "Wayland",
        _ => "X11",
    }
}

#[cfg(target_os = "linux")]
fn is_wayland(event_loop: &ActiveEventLoop) -> bool {
    event_loop.is_wayland()
}

#[cfg(not(target_os = "linux"))]
fn is_wayland(_: &ActiveEventLoop) -> bool {
    false
}

/// In the order of [`ActiveEventLoop::available_monitors`].
pub fn describe(event_loop: &ActiveEventLoop, monitors: &[MonitorHandle]) -> Vec<Monitor> {
    let primary = event_loop.primary_monitor();
    let describe = |monitor: &MonitorHandle| {
        // These two give each monitor's position in its own scale.
        let scale = if cfg!(target_os = "macos") || is_wayland(event_loop) { monitor.scale_factor() } else { 1.0 };
        let (corner, size) = (monitor.position().to_logical::<i32>(scale), monitor.size().to_logical::<i32>(scale));
        Monitor {
            name: monitor.name().unwrap_or_default(),
            area: Rect::new(corner.x.into(), corner.y.into(), size.width.into(), size.height.into()),
            is_primary: primary.as_ref() == Some(monitor),
        }
    };
    monitors.iter().map(describe).collect()
}

/// macOS would read a physical position in the window's scale, and not the monitor's.
pub fn corner_of(monitor: &MonitorHandle) -> Position {
    if cfg!(target_os = "macos") {
        monitor.position().to_logical::<f64>(monitor.scale_factor()).into()
    } else {
        monitor.position().into()
    }
}

/// For a window that may fill its monitor. Wayland places one only by making it fullscreen, and would stretch a first frame
/// of any other size.
pub fn filling(
    monitor: Option<&MonitorHandle>,
    attributes: WindowAttributes,
    event_loop: &ActiveEventLoop,
) -> WindowAttributes {
    match monitor {
        _ if is_wayland(event_loop) => attributes.with_fullscreen(Some(Fullscreen::Borderless(monitor.cloned()))),
        Some(monitor) => attributes.with_position(corner_of(monitor)),
        None => attributes,
    }
}

fn icon() -> Option<Icon> {
    let picture = image::load_from_memory(include_bytes!("../../assets/icon.png")).ok()?.into_rgba8();
    let (width, height) = picture.dimensions();
    Icon::from_rgba(picture.into_raw(), width, height).ok()
}

#[cfg_attr(not(target_os = "macos"), expect(unused_variables, reason = "only macOS has tabs"))]
pub fn new_window(title: &str, event_loop: &ActiveEventLoop) -> WindowAttributes {
    // The notes would become a tab of the stage.
    #[cfg(target_os = "macos")]
    event_loop.set_allows_automatic_window_tabbing(false);
    let attributes = Window::default_attributes().with_title(title).with_window_icon(icon());
    // By this name, Wayland and X11 find the desktop entry and its icon.
    #[cfg(target_os = "linux")]
    let attributes = attributes.with_name("lifescope", "lifescope");
    attributes
}

#[cfg(not(target_os = "macos"))]
pub fn is_fullscreen(window: &Window) -> bool {
    window.fullscreen().is_some()
}

#[cfg(target_os = "macos")]
pub fn is_fullscreen(window: &Window) -> bool {
    window.fullscreen().is_some() || window.simple_fullscreen()
}

/// With no monitor, on the one that it is on.
pub fn enter_fullscreen(window: &Window, monitor: Option<MonitorHandle>) {
    // The usual kind opens a Space of its own, which can blank the other screen.
    #[cfg(target_os = "macos")]
    if window.fullscreen().is_none() {
        window.set_simple_fullscreen(false);
        monitor.iter().for_each(|monitor| window.set_outer_position(corner_of(monitor)));
        window.set_simple_fullscreen(true);
        return;
    }
    window.set_fullscreen(Some(Fullscreen::Borderless(monitor)));
}

pub fn leave_fullscreen(window: &Window) {
    #[cfg(target_os = "macos")]
    window.set_simple_fullscreen(false);
    window.set_fullscreen(None);
}
