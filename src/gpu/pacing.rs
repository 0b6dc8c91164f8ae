//! How stepping shares a device with a window.
//!
//! A device has one queue. Stepping keeps two short submissions in it, so the device is never idle, and a frame
//! waits for those two at most. Stepping thus gets whatever drawing leaves, without having to know how much that is.

use std::time::Duration;

use super::profile::Profile;

/// Two slices are a third of a frame, which leaves the rest for drawing it on time.
const SLICES_IN_A_FRAME: u32 = 6;

/// In software a frame takes as long as it takes, and two of these give stepping about half of the time.
const SOFTWARE_SLICE: Duration = Duration::from_millis(14);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pacing {
    /// How long one submission should take.
    pub slice: Duration,
    /// The most submissions that may be waiting or running.
    pub in_flight: usize,
}

impl Pacing {
    /// `frame` is the refresh period of the display that a window is on.
    pub fn new(profile: &Profile, frame: Option<Duration>) -> Self {
        let slice = match frame {
            None => profile.headless_slice,
            Some(_) if profile.is_software => SOFTWARE_SLICE,
            Some(frame) => frame / SLICES_IN_A_FRAME,
        };
        Self { slice, in_flight: 2 }
    }

    /// For work that nobody is watching. It adds little to a frame's wait, and leaves gaps for the live world.
    pub fn giving_way(self) -> Self {
        Self { slice: self.slice / 2, in_flight: 1 }
    }
}
