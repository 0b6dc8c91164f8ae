//! Does one last thing when the process is told to end.

/// Call before any other thread starts. After `last_act`, the signal takes its usual course.
#[cfg(unix)]
pub fn before_ending(last_act: impl Fn() + Send + 'static) -> anyhow::Result<()> {
    use nix::sys::signal::{SigSet, Signal, raise};

    let signals = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP]);
    signals.thread_block()?;
    let watch = move || -> nix::Result<()> {
        loop {
            let signal = signals.wait()?;
            // A second Ctrl-C does not wait. The others often come in pairs, as when a terminal closes.
            SigSet::from(Signal::SIGINT).thread_unblock()?;
            last_act();
            signals.thread_unblock()?;
            raise(signal)?;
            // It is being ignored, as under `nohup`.
            signals.thread_block()?;
        }
    };
    std::thread::spawn(watch);
    Ok(())
}

/// Other systems have no such signals. There, only the autosave protects a drawing.
#[cfg(not(unix))]
pub fn before_ending(_last_act: impl Fn() + Send + 'static) -> anyhow::Result<()> {
    Ok(())
}
