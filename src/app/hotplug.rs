//! Keeps winit's list of monitors fresh on X11.
//!
//! winit caches the list, and fails to clear it when a monitor comes or goes (winit issue 3405). It does clear the
//! list when `RESOURCE_MANAGER` changes on any of its windows, so we touch that on our own, where nothing reads it.

use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;
use x11rb::connection::Connection;
use x11rb::protocol::randr::{ConnectionExt as _, NotifyMask};
use x11rb::protocol::xproto::{AtomEnum, PropMode};
use x11rb::wrapper::ConnectionExt as _;

fn relay_changes(window: u32) -> anyhow::Result<()> {
    let (server, screen) = x11rb::connect(None)?;
    server.randr_select_input(server.setup().roots[screen].root, NotifyMask::SCREEN_CHANGE)?;
    loop {
        server
            .change_property8(PropMode::REPLACE, window, AtomEnum::RESOURCE_MANAGER, AtomEnum::STRING, &[])?
            .check()?;
        server.wait_for_event()?;
    }
}

pub fn watch(window: &Window) {
    let Ok(RawWindowHandle::Xlib(handle)) = window.window_handle().map(|handle| handle.as_raw()) else { return };
    std::thread::spawn(move || {
        if let Err(error) = relay_changes(handle.window as u32) {
            log::warn!("cannot follow monitors that come and go: {error:#}");
        }
    });
}
