//! Turns the files in `shaders/` into complete WGSL modules.

use std::borrow::Cow;
use std::fmt::Write;

use super::split_locals::parse_and_split;

macro_rules! wgsl {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/", $name, ".wgsl"))
    };
}
pub(super) use wgsl;

pub fn shader_module(device: &wgpu::Device, label: Option<&str>, source: &str) -> wgpu::ShaderModule {
    let source = wgpu::ShaderSource::Naga(Cow::Owned(parse_and_split(source)));
    device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
}

/// What `ageing.wgsl` needs.
pub fn state_constants(states: u16) -> [(&'static str, u32); 2] {
    [("STATES", states.into()), ("PLANES", u32::from(states - 1).ilog2() + 1)]
}

/// Joins `common.wgsl`, the constants and `parts`, and unrolls the marked loops.
pub fn assemble(constants: &[(&str, u32)], parts: &[&str]) -> String {
    let mut source = wgsl!("common").to_owned();
    for (name, value) in constants {
        let _ = writeln!(source, "const {name} = {value}u;");
    }
    for part in parts {
        unroll(&part.lines().collect::<Vec<_>>(), constants, &mut source);
    }
    source
}

/// Writes out each `for (var i = 0u; i < N; i++) { // unroll` loop. An array stays in registers only if all its
/// indices are constant, and drivers give up unrolling loops as large as ours.
fn unroll(mut lines: &[&str], constants: &[(&str, u32)], output: &mut String) {
    while let [line, rest @ ..] = lines {
        lines = rest;
        if !line.ends_with("// unroll") {
            output.push_str(line);
            output.push('\n');
            continue;
        }
        let condition = line.split(';').nth(1).and_then(|condition| condition.trim().split_once(" < "));
        let (counter, bound) = condition.expect("an unrolled loop has the form `i < N`");
        let named = constants.iter().find(|(name, _)| *name == bound).map(|(_, value)| *value);
        let count = named.or(bound.parse().ok()).expect("an unrolled loop's bound is a constant");
        let closing = format!("{}}}", &line[..line.len() - line.trim_start().len()]);
        let length = lines.iter().position(|line| *line == closing).expect("a loop closes at its own indentation");
        for value in 0..count {
            let _ = writeln!(output, "{{ const {counter} = {value}u;");
            unroll(&lines[..length], constants, output);
            output.push_str("}\n");
        }
        lines = &lines[length + 1..];
    }
}
