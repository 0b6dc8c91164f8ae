//! Everything that is written to the terminal passes through here, so that control characters from a file never reach
//! it.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};
use std::process::{Command, Stdio};

use crate::words::printable;

/// Writes a result. A reader that has left, such as `head`, does not stop the rest of the work.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    match writeln!(std::io::stdout(), "{}", printable(&text.to_string())) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Writes to standard error. If that fails, there is nowhere to say so.
pub fn remark(text: impl Display) {
    let _ = writeln!(std::io::stderr(), "{}", printable(&text.to_string()));
}

/// Shows the message in a window, from a process of its own. This one can then end at once, as a script expects.
fn show_in_window(message: &str) -> std::io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("show-failure").arg(printable(message));
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(drop)
}

/// Someone who started a window from an icon has no terminal, and sees the failure in a window too.
pub fn report_failure(error: &anyhow::Error, was_to_open_window: bool) {
    remark(format!("error: {error:#}"));
    let has_terminal = std::io::stdin().is_terminal() || std::io::stderr().is_terminal();
    if was_to_open_window && !has_terminal {
        // If this fails too, there is nowhere left to say so.
        let _ = show_in_window(&format!("Error: {error:#}."));
    }
}

pub fn start_logging() {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("lifescope=warn"))
        .format(|output, record| {
            let level = if record.level() == log::Level::Warn { "warning" } else { record.level().as_str() };
            writeln!(output, "{}: {}", level.to_lowercase(), printable(&record.args().to_string()))
        })
        .init();
}
