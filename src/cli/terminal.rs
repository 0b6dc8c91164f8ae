//! Everything that is written to the terminal passes through here, so that a file's text cannot steer it.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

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

pub fn report_failure(error: &anyhow::Error) {
    remark(format!("error: {error:#}"));
    // `lifescopew` has no console.
    #[cfg(windows)]
    if std::os::windows::io::AsRawHandle::as_raw_handle(&std::io::stderr()).is_null() {
        let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
        dialog.set_title("Lifescope").set_description(format!("{error:#}")).show();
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
