//! The real window, under Xvfb and a window manager, driven with xdotool.

mod common;

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::thread::sleep;
use std::time::{Duration, Instant};

use common::Scratch;

/// Where things are in the default window of 1280×800.
const RULE_BUTTON: (u32, u32) = (804, 28);
const FILE_BUTTON: (u32, u32) = (1066, 28);
const RULE_FIELD: (u32, u32) = (1050, 78);
const OPEN_FIELD: (u32, u32) = (1050, 130);
const SAVE_FIELD: (u32, u32) = (1050, 239);
const FIRST_STAMP_BUTTON: (u32, u32) = (1220, 206);

/// Two software-drawn windows at once would starve each other.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

struct Desktop {
    scratch: Scratch,
    display: String,
    window: String,
    /// The program last.
    processes: Vec<Child>,
}

fn until(what: &str, mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        sleep(Duration::from_millis(100));
    }
}

impl Desktop {
    fn open(arguments: &str) -> Self {
        Self::open_on("1400x900x24", arguments)
    }

    fn open_on(screen: &str, arguments: &str) -> Self {
        let scratch = Scratch::new();
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-screen", "0", screen, "-noreset", "-fbdir"]).arg(scratch.path(""));
        let mut server =
            server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("scripts/test installs Xvfb");
        let display = format!(":{}", BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut desktop = Self { scratch, display, window: String::new(), processes: vec![server] };
        let manager = Command::new("openbox")
            .env("DISPLAY", &desktop.display)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        desktop.processes.push(manager.expect("scripts/test installs openbox"));
        until("the window manager is up", || !desktop.xdotool("get_num_desktops").is_empty());
        desktop.launch(arguments);
        desktop
    }

    fn launch(&mut self, arguments: &str) {
        // A shell's background job ignores Ctrl-C, and would hand that on.
        let mut program = self.scratch.command_through(&["env", "--default-signal"], arguments);
        program
            .env("DISPLAY", &self.display)
            .env("WINIT_X11_SCALE_FACTOR", "1")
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

    fn xdotool(&self, arguments: &str) -> String {
        let output = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8_lossy(&output.expect("scripts/test installs xdotool").stdout).trim().into()
    }

    /// Leaves time for a few slow frames.
    fn send(&self, arguments: &str) {
        self.xdotool(arguments);
        sleep(Duration::from_millis(600));
    }

    fn click(&self, (x, y): (u32, u32)) {
        self.send(&format!("mousemove --window {} {x} {y}", self.window));
        self.send("click 1");
    }

    fn enter(&self, field: (u32, u32), text: &str) {
        self.click(field);
        self.send("key ctrl+a");
        self.send(&format!("type {text}"));
        self.send("key Return");
    }

    fn expect_title(&self, part: &str) {
        until(&format!("the title has {part}"), || {
            self.xdotool(&format!("getwindowname {}", self.window)).contains(part)
        });
    }

    fn expect_size(&self, size: &str) {
        until(&format!("the window is {size}"), || {
            self.xdotool(&format!("getwindowgeometry {}", self.window)).contains(size)
        });
    }

    fn screen(&self) -> Vec<u8> {
        fs::read(self.scratch.path("Xvfb_screen0")).unwrap()
    }

    fn changed_bytes(&self) -> usize {
        let before = self.screen();
        sleep(Duration::from_millis(700));
        before.iter().zip(self.screen()).filter(|(before, after)| *before != after).count()
    }

    fn expect_motion(&self) {
        until("the cells move", || self.changed_bytes() > 20_000);
    }

    fn expect_clean_exit(&mut self) {
        let program = self.processes.last_mut().unwrap();
        until("the program ends", || program.try_wait().unwrap().is_some());
        assert!(program.wait().unwrap().success());
    }

    fn log(&self) -> String {
        fs::read_to_string(self.scratch.path("log")).unwrap()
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

#[test]
fn the_soup_moves_pauses_loads_changes_rule_and_survives_resizing() {
    let _turn = ONE_AT_A_TIME.lock();
    let mut desktop = Desktop::open("");
    desktop.expect_title("Islands, seed");
    desktop.expect_motion();
    desktop.send("key space");
    desktop.expect_title("(paused)");
    until("the picture rests", || desktop.changed_bytes() == 0);

    fs::write(desktop.scratch.path("hook.rle"), "#N Bent hook\nx = 5, y = 4\n3o$o$bo2bo$2b2o!").unwrap();
    desktop.click(FILE_BUTTON);
    desktop.enter(OPEN_FIELD, "hook.rle");
    desktop.expect_title("Bent hook [B3/S23]");
    desktop.click(RULE_BUTTON);
    desktop.enter(RULE_FIELD, "23/36");
    desktop.expect_title("Bent hook [B36/S23]");

    desktop.send("key s space c");
    let window = desktop.window.clone();
    for command in ["windowsize {} 1 1", "windowminimize {}", "windowactivate {}", "windowsize {} 901 603"] {
        desktop.send(&command.replace("{}", &window));
    }
    desktop.send("key F11");
    desktop.expect_size("1400x900");
    desktop.send("key Escape");
    desktop.expect_size("901x603");
    desktop.expect_motion();
    desktop.send("key alt+F4");
    desktop.expect_clean_exit();
    let settings = fs::read_to_string(desktop.scratch.path("config/settings.toml")).unwrap();
    assert!(settings.contains("ember") && settings.contains("[901, 603]") && desktop.log().is_empty(), "{settings}");
}

#[test]
fn a_gun_is_found_and_stamped_an_eater_drawn_and_the_world_saved_and_reopened() {
    let _turn = ONE_AT_A_TIME.lock();
    let desktop = Desktop::open("--size 160x100 --density 0 --paused");
    desktop.send("key p");
    desktop.send("type gun");
    desktop.click(FIRST_STAMP_BUTTON);
    desktop.click((500, 300));
    desktop.send("key d");
    for (x, y) in [(0, 0), (1, 0), (0, 1), (2, 1), (2, 2), (2, 3), (3, 3), (9, 9)] {
        desktop.click((604 + 8 * x, 500 + 8 * y));
    }
    desktop.send("key ctrl+z");
    desktop.click(FILE_BUTTON);
    desktop.enter(SAVE_FIELD, "drawn.rle");
    until("the file is saved", || desktop.scratch.path("drawn.rle").exists());
    let report = desktop.scratch.json("run drawn.rle --generations 0 --census");
    assert!(report["population"] == 36 + 7 && report["census"]["xs7_178c"] == 1, "{report}");
    desktop.enter(OPEN_FIELD, "drawn.rle");
    desktop.expect_title("drawn.rle");
}

#[test]
fn a_clicker_goes_through_the_whole_talk_and_back_and_stays_on_stage() {
    let _turn = ONE_AT_A_TIME.lock();
    let count = include_str!("../assets/talk.toml").matches("[[scene]]").count();
    let mut desktop = Desktop::open("present");
    desktop.expect_title(&format!("1/{count} "));
    let forwards = (2..=count).chain([count]).map(|scene| ("Next", scene));
    for (key, scene) in forwards.chain((1..count).rev().chain([1]).map(|scene| ("Prior", scene))) {
        desktop.send(&format!("key {key}"));
        desktop.expect_title(&format!("{scene}/{count} "));
        if scene % 7 == 0 {
            desktop.send("key Escape F5 shift+F5 F11 s u b");
            desktop.expect_title("(blank)");
            until("the screen is black", || {
                desktop.screen().iter().rev().take(1400 * 890 * 4).all(|byte| matches!(byte, 0 | 255))
            });
            desktop.send("key period");
        }
        desktop.expect_size("1400x900");
    }
    desktop.expect_motion();
    desktop.send("key w");
    until("the speaker's window opens", || !desktop.xdotool("search --name Speaker").is_empty());
    desktop.send("key q");
    desktop.send("key q");
    desktop.expect_clean_exit();
    assert!(desktop.log().lines().all(|line| line.contains("keep the display awake")));
}

#[test]
fn the_window_carries_on_when_its_device_is_destroyed() {
    let _turn = ONE_AT_A_TIME.lock();
    let desktop = Desktop::open("--seed 5 --lose-device-after 3");
    until("the device is lost", || desktop.log().contains("The GPU was reset"));
    sleep(Duration::from_secs(2));
    desktop.expect_title("Soup, seed 5");
    desktop.expect_motion();
    assert_eq!(desktop.log().matches("The GPU was reset").count(), 1);
}

#[test]
fn a_drawing_survives_every_signal() {
    let _turn = ONE_AT_A_TIME.lock();
    let empty = "--size 160x100 --density 0 --paused";
    let mut desktop = Desktop::open(empty);
    let recovered = desktop.scratch.path("config/recovered");
    let files = || fs::read_dir(&recovered).into_iter().flatten().map(|entry| entry.unwrap().path());
    for (earlier, signal) in ["INT", "TERM", "HUP", "KILL"].into_iter().enumerate() {
        desktop.send("key d");
        desktop.click((604, 500));
        if signal == "KILL" {
            until("the drawing is autosaved", || files().count() > earlier);
        }
        let program = desktop.processes.last_mut().unwrap();
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", program.id())]).status().unwrap();
        until("the program ends", || program.try_wait().unwrap().is_some());
        assert_eq!(files().count(), earlier + 1, "{signal}");
        desktop.launch(empty);
    }
    assert!(files().all(|file| desktop.scratch.json(&format!("run {} -g 0", file.display()))["population"] == 1));
}

#[test]
fn the_first_window_fits_a_small_screen_and_maximising_is_remembered() {
    let _turn = ONE_AT_A_TIME.lock();
    let mut desktop = Desktop::open_on("1280x720x24", "phutball");
    desktop.expect_size("1264x632");
    desktop.send(&format!("windowsize {} 790 20", desktop.window));
    desktop.expect_size("790x20");
    desktop.send(&format!("windowsize {} 700 500", desktop.window));
    desktop.send(&format!("mousemove --window {} -- 200 -8", desktop.window));
    desktop.send("click --repeat 2 --delay 60 1");
    desktop.expect_size("1280x");
    desktop.send("key alt+F4");
    desktop.expect_clean_exit();
    assert_eq!(desktop.log(), "");
    desktop.launch("glider");
    desktop.expect_size("1280x");
    assert!(fs::read_to_string(desktop.scratch.path("config/settings.toml")).unwrap().contains("[700, 500]"));
}
