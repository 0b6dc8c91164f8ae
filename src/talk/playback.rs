//! How a talk is playing at one instant.

use super::deck::{CameraMove, Scene};
use crate::view::Speed;

/// All the state of a talk that is neither cells, camera nor words. The interpreter, the stage and bookmarks all
/// pass it round whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Playback {
    /// `None` is the speed that suits the world.
    pub speed: Option<Speed>,
    pub is_running: bool,
    /// The generation at which a running world pauses.
    pub stop: Option<u64>,
    /// The end of a counted run. The next step that touches the world goes there first, even if the speaker has paused.
    pub goal: Option<u64>,
    /// Whether the rule explainer is on.
    pub explains: bool,
    /// Whether the explainer has marked the cells that are about to change.
    pub is_marked: bool,
    /// Seconds since the scene was entered.
    pub scene_clock: f64,
    /// How many of the scene's timed camera moves have begun or been skipped.
    pub moves_begun: usize,
}

impl Playback {
    /// The timed camera move that comes next, whether or not it is due yet.
    pub fn next_move(&self, scene: &Scene) -> Option<CameraMove> {
        scene.moves.get(self.moves_begun).copied()
    }

    /// Counts the next timed move as begun, takes its speed, and returns it.
    pub fn begin_move(&mut self, scene: &Scene) -> Option<CameraMove> {
        let timed = self.next_move(scene)?;
        self.moves_begun += 1;
        self.speed = timed.speed.or(self.speed);
        Some(timed)
    }
}
