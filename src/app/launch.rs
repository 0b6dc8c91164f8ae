//! How the window is to start.

use crate::viewer::Viewer;

/// Puts the viewer into its first state. An error here ends the program.
pub type Opening = Box<dyn FnOnce(&mut Viewer) -> anyhow::Result<()>>;

/// What the command line asks of the window when it opens.
pub struct Startup {
    pub adapter: Option<String>,
    pub is_fullscreen: bool,
    pub is_talk: bool,
    pub monitor: Option<usize>,
    /// Destroys the device after this many seconds, to practise the recovery.
    pub lose_device_after: Option<f64>,
    pub opening: Opening,
}
