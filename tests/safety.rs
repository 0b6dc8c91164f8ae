//! The commands never lose a file, and never let one steer the terminal.

mod common;

use std::fs;
use std::process::Stdio;

use common::{Scratch, stderr};

/// Long enough that a refusal after the run would never come.
const FOR_EVER: &str = "--rule Seeds --size 512 --generations 4000000000000";

fn refusal(scratch: &Scratch, arguments: &str) -> String {
    let output = scratch.command(arguments).output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{arguments}");
    stderr(&output)
}

#[test]
fn no_output_takes_the_place_of_the_input_or_of_another_output() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("sub")).unwrap();
    for name in ["in.rle", "in.png"] {
        fs::write(scratch.path(name), "3o!").unwrap();
    }
    for arguments in [
        "run in.rle -g 4 --graph in.rle",
        "run in.rle -g 4 --graph sub/../in.rle",
        "run in.rle -g 4 --graph out.rle --output ./out.rle",
        "render in.png --output in.png",
    ] {
        assert!(refusal(&scratch, arguments).contains(": it is the "), "{arguments}");
    }
    let mut piped = scratch.command("run - -g 4 --graph in.rle");
    assert!(!piped.stdin(fs::File::open(scratch.path("in.rle")).unwrap()).output().unwrap().status.success());
    assert!(["in.rle", "in.png"].iter().all(|name| fs::read_to_string(scratch.path(name)).unwrap() == "3o!"));
    assert_eq!(scratch.json("run in.rle -g 1 --output in.rle")["generation"], 1);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_run() {
    let scratch = Scratch::new();
    for name in ["folder.rle", "folder.png"] {
        fs::create_dir(scratch.path(name)).unwrap();
    }
    let long = "x".repeat(300);
    for output in [
        "run --output folder.rle",
        "run --graph folder.rle",
        "run --output /proc/out.rle",
        &format!("run --output {long}.rle"),
        "render --output folder.png",
    ] {
        assert!(refusal(&scratch, &format!("{output} {FOR_EVER}")).contains("cannot write"), "{output}");
    }
}

/// Renders for ever to `out/NAME`, with `out` as the temporary folder too.
#[cfg(target_os = "linux")]
fn endless_render(scratch: &Scratch, name: &str) -> std::process::Command {
    fs::create_dir(scratch.path("out")).unwrap();
    // A shell's background job ignores Ctrl-C, and would hand that on.
    let launcher = ["/usr/bin/env", "--default-signal"];
    let mut command =
        scratch.command_through(&launcher, &format!("render --output out/{name} --resolution 320x180 {FOR_EVER}"));
    command.env("TMPDIR", scratch.path("out"));
    command
}

#[cfg(target_os = "linux")]
#[test]
fn an_animation_that_is_interrupted_leaves_nothing() {
    use std::os::unix::process::CommandExt;

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    for (name, signal) in
        [("a.gif", Signal::SIGKILL), ("a.mp4", Signal::SIGKILL), ("a.mp4", Signal::SIGTERM), ("a.mp4", Signal::SIGINT)]
    {
        let scratch = Scratch::new();
        let mut program = endless_render(&scratch, name).process_group(0).stderr(Stdio::piped()).spawn().unwrap();
        let has_written = |entry: fs::DirEntry| {
            let is_draft = fs::read_link(entry.path()).is_ok_and(|file| file.starts_with(scratch.path("out")));
            is_draft && fs::metadata(entry.path()).is_ok_and(|file| file.len() > 0)
        };
        let started = std::time::Instant::now();
        while !fs::read_dir(format!("/proc/{}/fd", program.id())).unwrap().flatten().any(has_written) {
            assert!(program.try_wait().unwrap().is_none());
            if started.elapsed().as_secs() > 120 {
                program.kill().unwrap();
                panic!("{name} was never written to");
            }
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        // Ctrl-C goes to the whole group, ffmpeg included.
        let id = program.id().cast_signed();
        kill(Pid::from_raw(if signal == Signal::SIGINT { -id } else { id }), signal).unwrap();
        // ffmpeg shares the pipe, so this waits for it too.
        assert!(!program.wait_with_output().unwrap().status.success());
        assert_eq!(fs::read_dir(scratch.path("out")).unwrap().count(), 0, "{name} after {signal}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_ffmpeg_that_fails_leaves_nothing() {
    let scratch = Scratch::new();
    std::os::unix::fs::symlink("/bin/false", scratch.path("ffmpeg")).unwrap();
    let output = endless_render(&scratch, "a.mp4").env("PATH", scratch.path("")).output().unwrap();
    assert!(output.status.code() == Some(1) && stderr(&output).contains("ffmpeg"), "{}", stderr(&output));
    assert_eq!(fs::read_dir(scratch.path("out")).unwrap().count(), 0);
}

#[test]
fn escape_codes_in_a_file_are_spelt_out() {
    let scratch = Scratch::new();
    let code = "\u{1b}]0;x\u{7}\u{9b}2J";
    fs::write(scratch.path("named.rle"), format!("#N a{code}\n#O b{code}\n#C c{code}\n3o!")).unwrap();
    fs::write(scratch.path("rule.rle"), format!("x = 3, y = 1, rule = B{code}\n3o!")).unwrap();
    fs::write(scratch.path("deck.toml"), "version = 1\n[[scene]]\ntitle = \"\\u001b[2J\"\npattern = 'no.rle'").unwrap();
    for arguments in [
        "run named.rle -g 0",
        "run named.rle -g 0 --output -",
        "render named.rle --resolution 8x8 --output out.png",
        "run rule.rle -g 0",
        "present deck.toml --check",
    ] {
        let output = scratch.command(arguments).output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout).into_owned() + &stderr(&output);
        assert!(!text.contains(['\u{1b}', '\u{7}', '\u{9b}']) && text.contains("\\u001b"), "{arguments}: {text:?}");
    }
}

#[test]
fn an_export_is_finished_after_its_reader_has_left() {
    let scratch = Scratch::new();
    fs::write(scratch.path("deck.toml"), format!("version = 1\n{}", "[[scene]]\npattern = 'glider'\n".repeat(3)))
        .unwrap();
    let mut command = scratch.command("present deck.toml --export out --resolution 64x36");
    let mut program = command.stdout(Stdio::piped()).spawn().unwrap();
    drop(program.stdout.take());
    assert!(program.wait().unwrap().success());
    assert_eq!(fs::read_dir(scratch.path("out")).unwrap().count(), 3);
}
