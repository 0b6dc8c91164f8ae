//! The window on a card's profile, with drivers that fail.

use std::fs;

use crate::desktop::{Desktop, ONE_AT_A_TIME, until};
use crate::fake_card::{fake_card, flaws_met, remember_shape};

const SOUP: &str = "--size 640x400 --seed 5";

fn desktop_with_card(settings: &str) -> Desktop {
    let mut desktop = Desktop::empty("800x600x24");
    desktop.environment = fake_card(&desktop.scratch, settings);
    desktop
}

#[test]
fn a_soup_runs_on_a_card_that_refuses_its_kernel() {
    let _turn = ONE_AT_A_TIME.lock();
    let mut desktop = desktop_with_card("FAKE_FLAW=refuse");
    desktop.launch(SOUP);
    until("the window says what it settled for", || desktop.log().contains("with the kernel shape 4,2,128,64,"));
    desktop.expect_title("Soup, seed 5");
    desktop.expect_motion();
    assert!(flaws_met(&desktop.scratch) > 0 && desktop.log().lines().count() == 1);
    let settings = fs::read_to_string(desktop.scratch.path("config/settings.toml")).unwrap_or_default();
    assert!(!settings.contains("Fake card"), "a card must not be tuned while a soup runs");
}

#[test]
fn the_window_returns_to_a_card_that_gives_no_device_until_the_lost_one_is_dropped() {
    let _turn = ONE_AT_A_TIME.lock();
    let mut desktop = desktop_with_card("");
    remember_shape(&desktop.scratch, "Fake card (vulkan)", 8);
    // Checks need a second device, so they are all made first.
    assert!(desktop.scratch.command("doctor").envs(desktop.environment.clone()).output().unwrap().status.success());
    desktop.environment = fake_card(&desktop.scratch, "FAKE_ONE_DEVICE=1");
    desktop.launch(&format!("{SOUP} --lose-device-after 3"));
    until("another adapter stands in", || desktop.log().contains("(gl) with the kernel shape"));
    until("the card is back", || desktop.log().contains("The graphics card is back"));
    desktop.expect_title("Soup, seed 5");
    desktop.expect_motion();
}

#[test]
fn with_no_adapter_and_no_terminal_the_cause_is_shown_in_a_window() {
    let _turn = ONE_AT_A_TIME.lock();
    let desktop = Desktop::empty("800x600x24");

    let mut program = desktop.scratch.command("");
    let output = program.env("DISPLAY", &desktop.display).env("WGPU_BACKEND", "noop").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    let message_box = || desktop.xdotool("search --onlyvisible --name cannot.run");
    until("the message opens", || {
        // Openbox can leave a request that came while it started unread until the next one arrives.
        desktop.xdotool("set_desktop 0");
        !message_box().is_empty()
    });
    until("its words are drawn, light on dark", || {
        let pixels = desktop.pixels_of(&message_box(), [560, 100]).unwrap_or_default();
        let light = pixels.iter().filter(|pixel| pixel.iter().all(|channel| *channel > 200)).count();
        (200..pixels.len() / 4).contains(&light)
    });
    desktop.xdotool(&format!("windowactivate --sync {} key Return", message_box()));
    until("the message closes", || message_box().is_empty());
}

#[test]
fn the_only_card_stays_in_use_when_it_cannot_run_one_family() {
    let _turn = ONE_AT_A_TIME.lock();
    let mut desktop = desktop_with_card("FAKE_FLAW=refuse FAKE_SOLIDS=1 WGPU_BACKEND=vulkan");
    desktop.launch("--rule 4/4/5/M --size 16");
    until("the world is refused", || desktop.log().contains("gave up after"));
    desktop.xdotool("key s");
    desktop.expect_title("[B3/S23]");
    assert!(desktop.processes.last_mut().unwrap().try_wait().unwrap().is_none());
}
