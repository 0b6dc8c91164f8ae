//! Chooses the screen for the stage and the one for the speaker's notes. It knows nothing of windows.

use crate::life::Rect;

/// How the connectors of a laptop's own panel are named on Linux.
const BUILT_IN: [&str; 3] = ["eDP", "LVDS", "DSI"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Monitor {
    pub name: String,
    /// In the units that the desktop lays monitors out in.
    pub area: Rect,
    pub is_primary: bool,
}

/// Monitors, by their places in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Screens {
    pub stage: usize,
    /// `None` if the room would see the notes wherever they were.
    pub notes: Option<usize>,
}

impl Monitor {
    /// X11 lists both outputs of a mirror, which may differ in size.
    fn shows_the_same_as(&self, other: &Self) -> bool {
        let shared = self.area.intersection(other.area).map_or(0, Rect::area);
        self.area.corner() == other.area.corner() || 2 * shared > self.area.area().min(other.area.area())
    }
}

pub fn is_mirrored(monitors: &[Monitor], index: usize) -> bool {
    monitors.iter().enumerate().any(|(other, monitor)| other != index && monitor.shows_the_same_as(&monitors[index]))
}

/// Wayland has no primary monitor, and elsewhere the projector may have been made one.
fn speakers_own(monitors: &[Monitor]) -> usize {
    let built_in = monitors.iter().position(|monitor| BUILT_IN.iter().any(|name| monitor.name.starts_with(name)));
    built_in.or(monitors.iter().position(|monitor| monitor.is_primary)).unwrap_or(0)
}

/// `asked` is the stage's monitor, if that is there. The projector is else taken to be a mirror, or the latest to be listed.
pub fn choose_screens(monitors: &[Monitor], asked: Option<usize>, is_swapped: bool) -> Option<Screens> {
    let (all, own) = (0..monitors.len(), speakers_own(monitors));
    let mirror = all.clone().rfind(|index| *index != own && is_mirrored(monitors, *index));
    let stage = asked.filter(|index| all.contains(index)).or(mirror).or(all.clone().rfind(|index| *index != own));
    let stage = stage.or(all.contains(&own).then_some(own))?;
    let notes = [own].into_iter().chain(all).find(|index| *index != stage && !is_mirrored(monitors, *index));
    Some(match notes {
        Some(notes) if is_swapped => Screens { stage: notes, notes: Some(stage) },
        _ => Screens { stage, notes },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A star marks the primary one.
    fn monitors(layout: &[(&str, [i64; 4])]) -> Vec<Monitor> {
        let monitor = |&(name, [x, y, width, height]): &(&str, [i64; 4])| Monitor {
            name: name.trim_end_matches('*').into(),
            area: Rect::new(x, y, width, height),
            is_primary: name.ends_with('*'),
        };
        layout.iter().map(monitor).collect()
    }

    const FIRST: [i64; 4] = [0, 0, 1920, 1080];
    const RIGHT: [i64; 4] = [1920, 0, 1024, 768];

    #[test]
    fn the_room_gets_the_stage_and_never_the_notes() {
        let layouts = [
            ("a laptop alone", monitors(&[("eDP-1*", FIRST)]), 0, None),
            ("X11, extended", monitors(&[("eDP-1*", FIRST), ("HDMI-1", RIGHT)]), 1, Some(0)),
            ("X11, a primary projector", monitors(&[("HDMI-1*", RIGHT), ("LVDS-1", FIRST)]), 0, Some(1)),
            ("X11, mirrored", monitors(&[("eDP-1*", FIRST), ("HDMI-1", FIRST)]), 1, None),
            ("X11, a smaller mirror", monitors(&[("eDP-1*", FIRST), ("VGA-1", [448, 156, 1024, 768])]), 1, None),
            (
                "X11, a mirror and a spare",
                monitors(&[("eDP-1*", FIRST), ("HDMI-1", FIRST), ("DP-1", RIGHT)]),
                1,
                Some(2),
            ),
            ("Wayland", monitors(&[("DP-3", RIGHT), ("eDP-1", FIRST)]), 0, Some(1)),
            ("Wayland, a desktop", monitors(&[("DP-1", FIRST), ("HDMI-A-1", RIGHT)]), 1, Some(0)),
            ("Windows", monitors(&[(r"\\.\DISPLAY2", [-1280, 0, 1280, 720]), (r"\\.\DISPLAY1*", FIRST)]), 0, Some(1)),
            ("Windows, duplicated", monitors(&[(r"\\.\DISPLAY1*", FIRST)]), 0, None),
            (
                "macOS",
                monitors(&[("Monitor #41038*", [0, 0, 1512, 982]), ("Monitor #9", [1512, -98, 1920, 1080])]),
                1,
                Some(0),
            ),
        ];
        for (name, monitors, stage, notes) in layouts {
            assert_eq!(choose_screens(&monitors, None, false), Some(Screens { stage, notes }), "{name}");
            let swapped = Screens { stage: notes.unwrap_or(stage), notes: notes.map(|_| stage) };
            assert_eq!(choose_screens(&monitors, None, true), Some(swapped), "{name}");
        }
        assert_eq!(choose_screens(&[], Some(1), true), None);
    }

    #[test]
    fn a_monitor_that_is_asked_for_is_used_once_it_is_there() {
        let both = monitors(&[("eDP-1*", FIRST), ("HDMI-1", RIGHT)]);
        assert_eq!(choose_screens(&both, Some(0), false), Some(Screens { stage: 0, notes: Some(1) }));
        assert_eq!(choose_screens(&both[..1], Some(1), false), Some(Screens { stage: 0, notes: None }));
        assert_eq!(choose_screens(&both, Some(1), false), Some(Screens { stage: 1, notes: Some(0) }));
    }
}
