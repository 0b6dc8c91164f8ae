//! Waits until the program has dealt with its input, by counting the frames that it logs.
//!
//! A fixed pause would be too long on an idle machine and too short on a busy one.

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, CreateWindowAux, EXPOSE_EVENT, EventMask, ExposeEvent, WindowClass,
};
use x11rb::rust_connection::RustConnection;

use crate::desktop::{Desktop, until};

/// The value of `RUST_LOG` with which the program logs a line for each frame, besides its usual warnings.
pub const LOG_FRAMES: &str = "lifescope=warn,lifescope::app=debug";

/// One frame may be under way when the input arrives. The next takes the input, and the third shows its effect.
const FRAMES_FOR_INPUT: usize = 3;

impl Desktop {
    /// The generation that was shown in each frame so far.
    pub fn frames(&self) -> Vec<u64> {
        let generation = |line: &str| line.strip_prefix("debug: generation ")?.split_once(',')?.0.parse().ok();
        self.whole_log().lines().filter_map(generation).collect()
    }

    /// Returns when all input so far has been handled and drawn, or when the program has ended.
    pub fn wait_for_input(&self) {
        self.wait_for_window_manager();
        self.wait_for_frames(FRAMES_FOR_INPUT);
    }

    /// An idle program draws nothing, so this asks it for each frame.
    pub fn wait_for_frames(&self, count: usize) {
        let wanted = self.frames().len() + count;
        let mut asked_at = None;
        let mut polls = 0;
        until("the program draws more frames", || {
            let drawn = self.frames().len();
            polls += 1;
            // A request is lost on a window that cannot be drawn yet, so it is repeated now and then.
            if drawn < wanted && (asked_at.replace(drawn) != Some(drawn) || polls % 20 == 0) {
                self.ask_for_frame();
            }
            drawn >= wanted || self.has_program_ended()
        });
    }

    fn ask_for_frame(&self) {
        if self.is_wayland {
            // Only the compositor can be reached from here. Any key causes a frame, and Shift alone does nothing else.
            self.xdotool("key Shift_L");
            return;
        }
        let (server, window) = (self.connect(), self.window.parse().unwrap());
        let event = ExposeEvent { response_type: EXPOSE_EVENT, window, width: 1, height: 1, ..ExposeEvent::default() };
        // This fails if the window has just closed, which the caller notices.
        let _ = server.send_event(false, window, EventMask::EXPOSURE, event).unwrap().check();
    }

    /// Clicks pass through the window manager. It works in order, so once it has answered a request from here, it has
    /// passed on every earlier click.
    fn wait_for_window_manager(&self) {
        let server = self.connect();
        let (root, window) = (server.setup().roots[0].root, server.generate_id().unwrap());
        server
            .create_window(0, window, root, 0, 0, 1, 1, 0, WindowClass::INPUT_OUTPUT, 0, &CreateWindowAux::new())
            .unwrap();
        let atom = |name: &str| server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let request = ClientMessageEvent::new(32, window, atom("_NET_REQUEST_FRAME_EXTENTS"), [0_u32; 5]);
        server.send_event(false, root, EventMask::SUBSTRUCTURE_REDIRECT, request).unwrap();
        let answer = atom("_NET_FRAME_EXTENTS");
        until("the window manager answers", || {
            server.get_property(false, window, answer, AtomEnum::ANY, 0, 4).unwrap().reply().unwrap().value_len > 0
        });
    }

    pub fn connect(&self) -> RustConnection {
        x11rb::connect(Some(&self.display)).expect("the X server is up").0
    }
}
