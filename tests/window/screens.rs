//! The window, and a talk on two outputs, under Wayland.

use std::fs;
use std::process::{Command, Stdio};

use crate::desktop::{Desktop, ONE_AT_A_TIME, until};
use crate::frames::LOG_FRAMES;

/// Each scene is one plain colour, which the notes show only in small.
const DECK: &str = "fade = 0\ncolours = { background = '#b02030', accent = '#fff' }\n\
                    [[scene]]\nlayout = 'text'\ntitle = 'One'\n[[scene]]\nsize = 8\ndensity = 0\ntheme = 'projector-light'";

const SCREEN: &str = "1400x600x24";

#[derive(Debug, PartialEq)]
enum Shown {
    Red,
    White,
    Other,
}

impl Desktop {
    /// What most of each half of the screen is.
    fn halves(&self) -> [Shown; 2] {
        let screen = self.screen();
        let pixels = screen[screen.len() - 1400 * 600 * 4..].as_chunks::<4>().0;
        [0, 1].map(|half| {
            let own =
                || pixels.iter().enumerate().filter(|(index, _)| index % 1400 / 700 == half).map(|(_, pixel)| pixel);
            let fills = |is_it: fn(&&[u8; 4]) -> bool| own().filter(is_it).count() > 700 * 600 / 2;
            match () {
                () if fills(|[blue, green, red, _]| [*red, *green, *blue] == [0xb0, 0x20, 0x30]) => Shown::Red,
                () if fills(|[blue, green, red, _]| *red.min(green).min(blue) > 200) => Shown::White,
                () => Shown::Other,
            }
        })
    }

    /// Whether the left half has a small picture of the red slide, as the notes do.
    fn shows_notes_on_left(&self) -> bool {
        let screen = self.screen();
        let rows = screen[screen.len() - 1400 * 600 * 4..].as_chunks::<4>().0.chunks(1400);
        rows.flat_map(|row| &row[..700]).filter(|pixel| pixel[..3] == [0x30, 0x20, 0xb0]).count() > 1000
    }

    fn expect_halves(&self, expected: [Shown; 2]) {
        until(&format!("the halves are {expected:?}"), || self.halves() == expected);
    }

    /// Its outputs are windows of the X server, side by side.
    fn start_weston(&mut self) {
        fs::write(self.scratch.path("weston.ini"), "[shell]\npanel-position=none\nstartup-animation=none\n").unwrap();
        let mut weston = Command::new("weston");
        // Weston 10's pixman renderer can crash when a window changes outputs, so it draws with OpenGL.
        weston.args("--backend=x11-backend.so --output-count=2 --width=690 --height=560 --socket=test".split(' '));
        weston
            .env("DISPLAY", &self.display)
            .env("XDG_RUNTIME_DIR", self.scratch.path(""))
            .env("XDG_CONFIG_HOME", self.scratch.path(""));
        self.processes
            .push(weston.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("scripts/test installs weston"));
        let mut outputs: Vec<u32> = Vec::new();
        until("Weston has its outputs", || {
            self.xdotool("set_desktop 0");
            outputs = self.xdotool("search --onlyvisible --class Weston").lines().flat_map(str::parse).collect();
            outputs.len() == 2 && self.scratch.path("test").exists()
        });
        // Window ids rise in the order of Weston's outputs.
        outputs.sort_unstable();
        for (output, x) in outputs.into_iter().zip([0, 705]) {
            self.window = output.to_string();
            self.xdotool(&format!("windowmove {output} {x} 0 windowactivate --sync {output}"));
        }
        self.is_wayland = true;
    }

    fn on_wayland(&self, arguments: &str) -> Command {
        let mut program = self.scratch.command(arguments);
        program
            .env("WAYLAND_DISPLAY", "test")
            .env("RUST_LOG", LOG_FRAMES)
            .stderr(fs::File::create(self.scratch.path("log")).unwrap());
        program
    }
}

#[test]
fn under_weston_a_soup_runs_and_a_talk_takes_one_output_and_its_notes_the_other() {
    let _turn = ONE_AT_A_TIME.lock();
    let mut desktop = Desktop::empty(SCREEN);
    desktop.start_weston();
    let report = String::from_utf8(desktop.on_wayland("doctor").output().unwrap().stdout).unwrap();
    assert!(report.contains("Wayland") && report.contains("for the notes"), "{report}");

    desktop.processes.push(desktop.on_wayland("--size 256 --fullscreen").spawn().unwrap());
    desktop.expect_motion();
    desktop.send("key space");
    desktop.expect_rest();
    desktop.send("key h");
    // Until the list has opened, a typed letter is a command. After that only the text cursor changes.
    until("the list of commands is open", || {
        let before = desktop.screen();
        until("the screen changes", || desktop.bytes_changed_since(&before) > 0);
        desktop.bytes_changed_since(&before) < 2000
    });
    desktop.send("type quit");
    desktop.send("key Return");
    desktop.expect_clean_exit();

    fs::write(desktop.scratch.path("deck.toml"), DECK).unwrap();
    desktop.processes.push(desktop.on_wayland("present deck.toml").spawn().unwrap());
    desktop.expect_halves([Shown::Other, Shown::Red]);
    // Neither output has the name of a built-in panel, so the speaker must pick one.
    desktop.wait_for_frames(20);
    assert!(!desktop.shows_notes_on_left());
    until("the notes show", || {
        desktop.send("key m");
        desktop.shows_notes_on_left()
    });
    desktop.send("key x");
    desktop.expect_halves([Shown::Red, Shown::Other]);
    desktop.send("key Next");
    desktop.expect_halves([Shown::White, Shown::Other]);
    desktop.send("key q");
    desktop.send("key q");
    desktop.expect_clean_exit();
}
