//! An X server with a window manager, and the program on it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::thread::sleep;
use std::time::{Duration, Instant};

use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

use crate::common::Scratch;
use crate::fake_card::Environment;
use crate::frames::LOG_FRAMES;

/// Two software-drawn windows at once would starve each other.
pub static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

pub struct Desktop {
    pub scratch: Scratch,
    pub display: String,
    pub window: String,
    /// For the next launch.
    pub environment: Environment,
    /// Whether the program runs under a Wayland compositor, which is itself a client of the X server.
    pub is_wayland: bool,
    /// In the order in which they were started, so the program is the last.
    pub processes: Vec<Child>,
}

/// Polls `condition` until it holds, and fails the test after five minutes. Only a failure takes that long, and on a
/// busy machine a heavy scene can need over a minute.
pub fn until(what: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(300), "gave up waiting until {what}");
        sleep(Duration::from_millis(10));
    }
}

impl Desktop {
    pub fn open(arguments: &str) -> Self {
        Self::open_on("1400x900x24", arguments)
    }

    pub fn open_on(screen: &str, arguments: &str) -> Self {
        let mut desktop = Self::empty(screen);
        desktop.launch(arguments);
        desktop
    }

    pub fn empty(screen: &str) -> Self {
        let scratch = Scratch::new();
        let mut server = Command::new("Xvfb");
        server.args(["-screen", "0", screen, "-fbdir"]).arg(scratch.path(""));
        Self::served_by(server, scratch)
    }

    pub fn served_by(mut server: Command, scratch: Scratch) -> Self {
        server.args(["-displayfd", "1", "-noreset"]).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = server.spawn().expect("scripts/test installs the X server");
        let display = format!(":{}", BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut desktop = Self {
            scratch,
            display,
            window: String::new(),
            environment: Vec::new(),
            is_wayland: false,
            processes: vec![server],
        };
        let manager = Command::new("openbox")
            .env("DISPLAY", &desktop.display)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        desktop.processes.push(manager.expect("scripts/test installs openbox"));
        until("the window manager is up", || !desktop.xdotool("get_num_desktops").is_empty());
        desktop
    }

    pub fn launch(&mut self, arguments: &str) {
        // A shell's background job ignores Ctrl-C, and would hand that on.
        let mut program = self.scratch.command_through(&["env", "--default-signal"], arguments);
        program
            .envs(self.environment.clone())
            .env("DISPLAY", &self.display)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .env("RUST_LOG", LOG_FRAMES)
            .stderr(fs::File::create(self.scratch.path("log")).unwrap());
        self.processes.push(program.spawn().unwrap());
        until("the window opens", || {
            // Openbox can leave a request that came while it started unread until the next one arrives.
            self.xdotool("set_desktop 0");
            self.window = self.xdotool("search --onlyvisible --name .-.Lifescope");
            !self.window.is_empty()
        });
        self.send(&format!("windowactivate --sync {}", self.window));
    }

    pub fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8_lossy(&output.expect("scripts/test installs xdotool").stdout).trim().into()
    }

    /// Runs xdotool, and waits until the program has handled the input.
    pub fn send(&self, arguments: &str) {
        self.xdotool(arguments);
        self.wait_for_input();
    }

    pub fn click(&self, (x, y): (u32, u32)) {
        self.send(&format!("mousemove --window {} {x} {y}", self.window));
        self.send("click 1");
    }

    pub fn enter(&self, field: (u32, u32), text: &str) {
        self.click(field);
        self.send("key ctrl+a");
        self.send(&format!("type {text}"));
        self.send("key Return");
    }

    pub fn title(&self) -> String {
        self.xdotool(&format!("getwindowname {}", self.window))
    }

    pub fn expect_title(&self, part: &str) {
        until(&format!("the title has {part}"), || self.title().contains(part));
    }

    pub fn expect_size(&self, size: &str) {
        until(&format!("the window is {size}"), || {
            self.xdotool(&format!("getwindowgeometry {}", self.window)).contains(size)
        });
    }

    pub fn screen(&self) -> Vec<u8> {
        fs::read(self.scratch.path("Xvfb_screen0")).unwrap()
    }

    /// The red, green and blue of each pixel in the top left corner of a window, row by row.
    pub fn pixels_of(&self, window: &str, [width, height]: [u16; 2]) -> Option<Vec<[u8; 3]>> {
        let server = self.connect();
        let request = server.get_image(ImageFormat::Z_PIXMAP, window.parse().ok()?, 0, 0, width, height, u32::MAX);
        let image = request.ok()?.reply().ok()?;
        Some(image.data.as_chunks::<4>().0.iter().map(|[blue, green, red, _]| [*red, *green, *blue]).collect())
    }

    /// How many bytes of the screen differ from an earlier copy of it.
    pub fn bytes_changed_since(&self, before: &[u8]) -> usize {
        before.iter().zip(self.screen()).filter(|(before, after)| *before != after).count()
    }

    /// A window that opens or is resized changes the screen too. So the change must come again and again, and each
    /// time with a new generation.
    pub fn expect_motion(&self) {
        for _ in 0..3 {
            let (before, generation) = (self.screen(), self.frames().pop());
            until("the cells move", || self.frames().pop() != generation && self.bytes_changed_since(&before) > 20_000);
        }
    }

    /// Waits until neither the generation nor the picture changes, although the program goes on drawing.
    pub fn expect_rest(&self) {
        until("the picture rests", || {
            let (before, generation) = (self.screen(), self.frames().pop());
            self.wait_for_frames(10);
            self.frames().pop() == generation && self.bytes_changed_since(&before) == 0
        });
    }

    /// Unlike [`Child::try_wait`], this leaves the exit status to be collected.
    pub fn has_program_ended(&self) -> bool {
        let status = fs::read_to_string(format!("/proc/{}/status", self.processes.last().unwrap().id()));
        status.map_or(true, |status| status.contains("(zombie)"))
    }

    pub fn expect_clean_exit(&mut self) {
        let program = self.processes.last_mut().unwrap();
        until("the program ends", || program.try_wait().unwrap().is_some());
        assert!(program.wait().unwrap().success());
    }

    /// The program's warnings and errors.
    pub fn log(&self) -> String {
        self.whole_log().split_inclusive('\n').filter(|line| !line.starts_with("debug:")).collect()
    }

    pub fn whole_log(&self) -> String {
        fs::read_to_string(self.scratch.path("log")).unwrap_or_default()
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        eprintln!("{}", self.log());
        for process in self.processes.iter_mut().rev() {
            let _ = process.kill();
            let _ = process.wait();
        }
    }
}
