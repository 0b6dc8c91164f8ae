//! Runs the real program in a scratch folder with its own settings.

use std::path::PathBuf;
use std::process::{Command, Output};

pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        self.command_through(&[], arguments)
    }

    pub fn command_through(&self, launcher: &[&str], arguments: &str) -> Command {
        let words = [launcher, &[env!("CARGO_BIN_EXE_lifescope")]].concat();
        let mut command = Command::new(words[0]);
        command
            .args(&words[1..])
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env("LIFESCOPE_CONFIG_DIR", self.path("config"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env("XDG_RUNTIME_DIR", self.0.path());
        command
    }

    pub fn json(&self, arguments: &str) -> serde_json::Value {
        let output = self.command(arguments).arg("--json").output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", stderr(&output));
        serde_json::from_slice(&output.stdout).unwrap()
    }
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}
