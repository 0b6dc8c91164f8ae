//! What winit does not offer on macOS: the built-in display, the notch, files from Finder, and a Quit that can be refused.

use std::ffi::CStr;
use std::path::PathBuf;
use std::sync::{OnceLock, mpsc};

use core_graphics::display::CGDisplay;
use objc2::runtime::{AnyObject, Imp, NSObjectProtocol, Sel};
use objc2::{MainThreadMarker, sel};
use objc2_app_kit::{NSApplication, NSScreen};
use objc2_foundation::{NSArray, NSURL};
use winit::monitor::MonitorHandle;
use winit::platform::macos::{MonitorHandleExtMacOS, WindowExtMacOS};
use winit::window::Window;

use crate::app::screens::Connection;
use crate::job::Waker;
use crate::viewer::{Action, FileAction, Request};

/// Where the methods below send what they are asked for. Objective-C calls them with no state of ours.
static LISTENER: OnceLock<(mpsc::Sender<Action>, Waker)> = OnceLock::new();

pub fn connection(monitor: &MonitorHandle) -> Connection {
    let display = CGDisplay::new(monitor.native_id());
    Connection { is_built_in: display.is_builtin(), is_duplicated: display.is_in_mirror_set() }
}

/// In logical pixels. The system keeps its own kind of full screen below the notch, but not the simple kind.
#[expect(unsafe_code, reason = "winit gives the screen as a raw pointer")]
pub fn notch_height(window: &Window) -> f32 {
    if !window.simple_fullscreen() {
        return 0.0;
    }
    let Some(screen) = window.current_monitor().and_then(|monitor| monitor.ns_screen()) else { return 0.0 };
    // SAFETY: it points to an `NSScreen`, which AppKit keeps at least until the next turn of the event loop.
    let screen = unsafe { &*screen.cast::<NSScreen>() };
    // The method came with macOS 12.
    if screen.respondsToSelector(sel!(safeAreaInsets)) { screen.safeAreaInsets().top as f32 } else { 0.0 }
}

fn send(action: Action) {
    if let Some((actions, wake)) = LISTENER.get() {
        let _ = actions.send(action);
        wake();
    }
}

/// The window shows one world, so of several files it opens the first.
extern "C-unwind" fn open_urls(_delegate: &AnyObject, _: Sel, _application: &AnyObject, urls: &NSArray<NSURL>) {
    if let Some(path) = urls.iter().find_map(|url| url.path()) {
        send(FileAction::Dropped(PathBuf::from(path.to_string())).into());
    }
}

extern "C-unwind" fn ask_to_quit(_delegate: &AnyObject, _: Sel, _sender: *mut AnyObject) {
    send(Request::Quit.into());
}

/// Call between making the event loop and running it: Finder sends its files while the program starts.
///
/// winit 0.30 panics if its application delegate is replaced, so the methods are added to that delegate's class.
#[expect(unsafe_code, reason = "winit has no event for a file that Finder opens")]
pub fn listen_to_system(actions: mpsc::Sender<Action>, wake: Waker) {
    type OpenUrls = extern "C-unwind" fn(&AnyObject, Sel, &AnyObject, &NSArray<NSURL>);
    type MenuAction = extern "C-unwind" fn(&AnyObject, Sel, *mut AnyObject);

    let Some(main_thread) = MainThreadMarker::new() else { return };
    let application = NSApplication::sharedApplication(main_thread);
    let Some(delegate) = application.delegate() else { return };
    LISTENER.get_or_init(|| (actions, wake));
    let object: &AnyObject = (*delegate).as_ref();
    let class = std::ptr::from_ref(object.class()).cast_mut();
    // SAFETY: each function has the signature that its selector and its type encoding describe.
    unsafe {
        let add =
            |name: Sel, method: Imp, types: &CStr| objc2::ffi::class_addMethod(class, name, method, types.as_ptr());
        add(sel!(application:openURLs:), std::mem::transmute::<OpenUrls, Imp>(open_urls), c"v@:@@");
        add(sel!(askToQuit:), std::mem::transmute::<MenuAction, Imp>(ask_to_quit), c"v@:@");
    }
    // AppKit may note which methods a delegate has at the time when it is set.
    application.setDelegate(None);
    application.setDelegate(Some(&delegate));
}

/// The menu's own Quit ends the program at once, even if a drawing cannot be kept. Call once the program has started.
#[expect(unsafe_code, reason = "winit has no event for Quit")]
pub fn redirect_quit() {
    let (Some(main_thread), Some(_)) = (MainThreadMarker::new(), LISTENER.get()) else { return };
    let bar = NSApplication::sharedApplication(main_thread).mainMenu();
    let Some(menu) = bar.and_then(|bar| bar.itemArray().iter().next()?.submenu()) else { return };
    for item in menu.itemArray().iter().filter(|item| item.action() == Some(sel!(terminate:))) {
        // SAFETY: the application's delegate has this method, and gets the actions that no window takes.
        unsafe { item.setAction(Some(sel!(askToQuit:))) };
    }
}
