//! A projector that comes and goes in the middle of a talk, under X11.

use std::fs;
use std::process::Command;

use x11rb::protocol::xproto::{ConnectionExt, ImageFormat};

use crate::common::Scratch;
use crate::desktop::{Desktop, ONE_AT_A_TIME, until};

/// Xvfb has one output. Xorg's dummy driver has many.
const CONFIGURATION: &str = r#"
Section "ServerFlags"
  Option "AutoAddDevices" "false"
  Option "AutoAddGPU" "false"
EndSection
Section "Device"
  Identifier "dummy"
  Driver "dummy"
  VideoRam 16384
EndSection
Section "Screen"
  Identifier "screen"
  Device "dummy"
  DefaultDepth 24
  SubSection "Display"
    Virtual 1440 600
  EndSubSection
EndSection
"#;

const LAPTOP: &str = "X=0 Y=0 WIDTH=800 HEIGHT=600";
const PROJECTOR: &str = "X=800 Y=0 WIDTH=640 HEIGHT=480";
const MIRROR: &str = "X=0 Y=0 WIDTH=640 HEIGHT=480";

impl Desktop {
    fn with_outputs() -> Self {
        let scratch = Scratch::new();
        fs::write(scratch.path("xorg.conf"), CONFIGURATION).unwrap();
        let mut server = Command::new("/usr/lib/xorg/Xorg");
        server.args("-config xorg.conf -logfile xorg.log".split(' ')).current_dir(scratch.path(""));
        let desktop = Self::served_by(server, scratch);
        desktop.xrandr("--output DUMMY0 --mode 800x600 --primary");
        desktop.xrandr("--addmode DUMMY1 640x480");
        desktop
    }

    fn xrandr(&self, arguments: &str) {
        let status = Command::new("xrandr").args(arguments.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("scripts/test installs xrandr").success(), "{arguments}");
    }

    /// How much of the speaker's window has the slides' colour, which only its pictures have.
    fn red_pixels_in_notes(&self) -> Option<usize> {
        let window = self.xdotool("search --onlyvisible --name Speaker.s.notes").parse().ok()?;
        let (server, _) = x11rb::connect(Some(&self.display)).ok()?;
        // Its middle, where the pictures are, is on the screen wherever the window is.
        let image = server.get_image(ImageFormat::Z_PIXMAP, window, 0, 0, 560, 300, u32::MAX).ok()?.reply().ok()?;
        let pixels = image.data.as_chunks::<4>().0;
        let is_drawn = pixels.iter().any(|pixel| pixel[..3] != pixels[0][..3]);
        is_drawn.then(|| pixels.iter().filter(|pixel| pixel[..3] == [0x30, 0x20, 0xb0]).count())
    }

    /// The window gets time to show its pictures, if it is going to.
    fn expect_no_notes(&self) {
        until("the speaker's window is drawn", || self.red_pixels_in_notes().is_some());
        self.send("key F5");
        self.send("key F5");
        assert_eq!(self.red_pixels_in_notes(), Some(0));
    }

    fn expect_notes(&self) {
        until("the notes show", || self.red_pixels_in_notes() > Some(1000));
    }

    fn expect_places(&self, stage: &str, notes: Option<&str>) {
        let place = |title: &str| {
            let lines = self.xdotool(&format!("search --onlyvisible --name {title} getwindowgeometry --shell"));
            lines.replace('\n', " ")
        };
        until(&format!("the stage is at {stage} and the notes at {notes:?}"), || {
            let found = place("Speaker.s.notes");
            // The notes do not fill their screen, so only their left edge is checked.
            let is_on_laptop =
                found.split(' ').find_map(|it| it.strip_prefix("X=")?.parse().ok()).map(|x: i32| x < 800);
            place(".-.Lifescope").contains(stage) && is_on_laptop == notes.map(|notes| notes == LAPTOP)
        });
    }
}

#[test]
fn a_talk_follows_a_projector_that_is_plugged_in_mirrored_and_unplugged() {
    let _turn = ONE_AT_A_TIME.lock();
    let mut desktop = Desktop::with_outputs();
    let deck = "colours = { background = '#b02030' }\n[[scene]]\nlayout = 'text'\ntitle = 'One'";
    fs::write(desktop.scratch.path("deck.toml"), deck).unwrap();
    desktop.launch("present deck.toml");
    desktop.expect_places(LAPTOP, None);

    let extend = "--output DUMMY1 --mode 640x480 --pos 800x0";
    desktop.xrandr(extend);
    desktop.expect_places(PROJECTOR, Some(LAPTOP));
    // No output here has the name of a built-in panel.
    desktop.expect_no_notes();
    desktop.send("key m");
    desktop.expect_notes();
    desktop.xrandr("--output DUMMY1 --pos 0x0");
    desktop.expect_places(MIRROR, None);
    desktop.xrandr(extend);
    desktop.expect_places(PROJECTOR, Some(LAPTOP));
    desktop.expect_notes();
    desktop.send("key x");
    desktop.expect_places(LAPTOP, Some(PROJECTOR));
    desktop.expect_no_notes();
    desktop.xrandr("--output DUMMY1 --off");
    desktop.expect_places(LAPTOP, None);
    desktop.send("key w");
    desktop.expect_no_notes();
    desktop.send("key m");
    desktop.expect_notes();
    desktop.send("key q");
    desktop.send("key q");
    desktop.expect_clean_exit();
}
