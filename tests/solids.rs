//! Three dimensions, as a script would use them.

mod common;

use std::fs;

use assert_cmd::assert::OutputAssertExt;
use common::{Scratch, stderr};

#[test]
fn a_saved_space_continues_exactly() {
    let scratch = Scratch::new();
    for world in ["--rule 3D5..7/6 --size 20", "--rule 4/4/5/M --size 35x9x13 --edges dead"] {
        scratch.json(&format!("run {world} --seed 1 --density 0.2 -g 3 --output half.rle3"));
        let report = scratch.json("run half.rle3 -g 2 --output resumed.rle3");
        scratch.json(&format!("run {world} --seed 1 --density 0.2 -g 5 --output whole.rle3"));
        assert!(report["depth"].is_u64() && report["population"].as_u64() > Some(0), "{report}");
        assert_eq!(fs::read(scratch.path("resumed.rle3")).unwrap(), fs::read(scratch.path("whole.rle3")).unwrap());
    }
}

#[test]
fn what_has_no_place_in_three_dimensions_is_refused_with_its_cause() {
    let scratch = Scratch::new();
    fs::write(scratch.path("new.rle3"), "3D version=2 size=9\nx=1 y=1 z=1\no!").unwrap();
    fs::write(scratch.path("cut.rle3"), "3D version=1 size=9\nx=1 y=1 z=1 rule=3D4/4\n").unwrap();
    fs::write(scratch.path("walls.rle3"), "3D version=1 edges=dead\nx=1 y=1 z=1\no!").unwrap();
    for (arguments, cause) in [
        ("run walls.rle3 -g 0", "walls need a grid"),
        ("run new.rle3 -g 0", "new.rle3, line 1: this is RLE3 of version 2"),
        ("run cut.rle3 -g 0", "no cell data"),
        ("run --rule 4555 --size 3000 -g 0", "a side is from 1 to 2048"),
        ("run --rule 4555 --size 30x20 -g 0", "N or WxHxD"),
        ("run --size 9x9x9 -g 0", "needs a three-dimensional rule"),
        ("run bays-4555-glider --until-settled", "no fate"),
        ("render glider --view doughnut --output a.png", "--view doughnut"),
    ] {
        let output = scratch.command(arguments).output().unwrap();
        assert!(output.status.code() == Some(1) && stderr(&output).contains(cause), "{arguments}: {output:?}");
    }
}

#[test]
fn each_view_gives_its_own_picture_and_the_same_one_each_time() {
    let scratch = Scratch::new();
    let picture = |world: &str| {
        scratch.command(&format!("render {world} --seed 1 -g 9 --resolution 160x96 --output a.png")).assert().success();
        fs::read(scratch.path("a.png")).unwrap()
    };
    let mut pictures = Vec::new();
    for world in [
        "--view doughnut",
        "--view doughnut --roll 0.5",
        "--view spacetime",
        "--rule Clouds",
        "--rule Clouds --cut 0.5",
    ] {
        let world = format!("--size 48 {world}");
        let first = picture(&world);
        assert!(first.len() > 4000 && !pictures.contains(&first) && first == picture(&world), "{world}");
        pictures.push(first);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn opengl_draws_what_vulkan_draws() {
    let scratch = Scratch::new();
    for world in ["--view doughnut", "--view spacetime", "--rule Clouds"] {
        let arguments = format!("render --size 96 {world} --seed 1 -g 9 --resolution 160x96 --output a.png");
        let [vulkan, opengl] = ["vulkan", "gl"].map(|backend| {
            scratch.command(&arguments).env("WGPU_BACKEND", backend).assert().success();
            image::open(scratch.path("a.png")).unwrap().into_rgb8().into_raw()
        });
        let shades: std::collections::BTreeSet<&u8> = vulkan.iter().collect();
        assert!(shades.len() > 50, "{world}: the picture is blank");
        let unlike = vulkan.iter().zip(&opengl).filter(|(one, other)| one.abs_diff(**other) > 8).count();
        assert!(unlike < vulkan.len() / 100, "{world}: {unlike} values differ");
    }
}
