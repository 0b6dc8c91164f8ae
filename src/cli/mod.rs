//! The command line: one file for each command.

mod bench;
mod options;
mod patterns;
mod phutball;
mod present;
mod progress;
mod render;
mod run;
mod still;
mod view;

use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A fast, exact GPU viewer for Conway's Game of Life. With no command, it opens a window.
#[derive(Parser)]
#[command(name = "lifescope", version, args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: view::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Advance a world without a window, and report on it or save it
    Run(run::Arguments),
    /// Draw a world as a PNG, an animated GIF or an MP4
    Render(render::Arguments),
    /// Measure the speed of stepping, or tune it
    Bench(bench::Arguments),
    /// Search the catalogue
    Patterns(patterns::Arguments),
    /// Give a talk, check one, or export its scenes
    Present(present::Arguments),
    /// Play Phutball, or analyse a position
    Phutball(phutball::Arguments),
}

/// Writes a result, where `println!` would panic on a closed pipe.
fn print(text: impl std::fmt::Display) -> anyhow::Result<()> {
    Ok(writeln!(std::io::stdout(), "{text}")?)
}

pub fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("lifescope=warn"))
        .format(|output, record| match record.level() {
            log::Level::Warn => writeln!(output, "warning: {}", record.args()),
            level => writeln!(output, "{}: {}", level.as_str().to_lowercase(), record.args()),
        })
        .init();
    let Cli { command, view } = Cli::parse();
    let outcome = match command {
        None => view::execute(view),
        Some(Command::Run(arguments)) => run::execute(&arguments),
        Some(Command::Render(arguments)) => render::execute(&arguments),
        Some(Command::Bench(arguments)) => bench::execute(&arguments),
        Some(Command::Patterns(arguments)) => patterns::execute(&arguments),
        Some(Command::Present(arguments)) => present::execute(arguments),
        Some(Command::Phutball(arguments)) => phutball::execute(arguments),
    };
    let is_closed_pipe = |error: &anyhow::Error| {
        error.chain().count() == 1
            && error.downcast_ref::<std::io::Error>().is_some_and(|it| it.kind() == std::io::ErrorKind::BrokenPipe)
    };
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
