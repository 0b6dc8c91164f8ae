//! Chooses the screen for the stage and the one for the speaker's notes. It knows nothing of windows.

use crate::life::Rect;

/// What the system says about a monitor's connection. Whatever it does not say is false.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Connection {
    pub is_built_in: bool,
    /// Whether its picture also goes to a display that may not be in the list.
    pub is_duplicated: bool,
}

#[cfg(any(test, not(any(windows, target_os = "macos"))))]
impl Connection {
    /// From the name of a connector on Linux, such as `eDP-1`.
    pub fn of_connector(name: &str) -> Self {
        let is_built_in = ["eDP", "LVDS", "DSI"].iter().any(|kind| name.starts_with(kind));
        Self { is_built_in, is_duplicated: false }
    }
}

/// One monitor, as the desktop describes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Monitor {
    pub name: String,
    /// In the units that the desktop lays monitors out in.
    pub area: Rect,
    pub is_primary: bool,
    pub connection: Connection,
}

/// Monitors, by their places in the list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Screens {
    pub stage: usize,
    /// For the speaker's window, which shows notes only if [`ScreenChoices::is_private`]. `None` if the room sees every screen.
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
    let is_twin = |(other, monitor): (usize, &Monitor)| other != index && monitor.shows_the_same_as(&monitors[index]);
    monitors[index].connection.is_duplicated || monitors.iter().enumerate().any(is_twin)
}

/// With no built-in panel this is a guess, since the projector is often the primary monitor.
fn speakers_own(monitors: &[Monitor]) -> usize {
    let built_in = monitors.iter().position(|monitor| monitor.connection.is_built_in);
    built_in.or(monitors.iter().position(|monitor| monitor.is_primary)).unwrap_or(0)
}

/// A monitor's name, and how many before it have the same. Its place in the list changes as others come and go.
type Identity = (String, usize);

fn identify(monitors: &[Monitor], index: usize) -> Identity {
    let name = &monitors[index].name;
    (name.clone(), monitors[..index].iter().filter(|other| other.name == *name).count())
}

/// What the speaker has said about the screens. It holds while monitors come and go.
#[derive(Default)]
pub struct ScreenChoices {
    /// The stage's place in the list, until there is a monitor there.
    number: Option<usize>,
    stage: Option<Identity>,
    notes: Option<Identity>,
    /// Whether the notes' monitor was a mirror already when the speaker chose it.
    accepts_mirror: bool,
    /// The monitor that the speaker has picked as their own, and the list that it was in. In any other list the same
    /// name or place may be the projector's.
    picked: Option<(usize, Vec<Monitor>)>,
}

impl ScreenChoices {
    pub fn for_stage(number: Option<usize>) -> Self {
        Self { number, ..Self::default() }
    }

    /// Call with each new list.
    pub fn notice(&mut self, monitors: &[Monitor]) {
        if let Some(number) = self.number.take_if(|number| *number < monitors.len()) {
            self.stage = Some(identify(monitors, number));
        }
    }

    pub fn stage(&self, monitors: &[Monitor]) -> Option<usize> {
        (0..monitors.len()).find(|index| self.stage == Some(identify(monitors, *index)))
    }

    pub fn pick(&mut self, monitors: &[Monitor], index: usize) {
        self.picked = Some((index, monitors.to_vec()));
    }

    /// Whether the room is known not to see this monitor.
    pub fn is_private(&self, monitors: &[Monitor], index: usize) -> bool {
        let is_picked = self.picked.as_ref().is_some_and(|(picked, list)| *picked == index && list == monitors);
        is_picked || (monitors[index].connection.is_built_in && !is_mirrored(monitors, index))
    }

    /// Returns whether there were two screens to swap.
    pub fn swap(&mut self, monitors: &[Monitor]) -> bool {
        let Some(Screens { stage, notes: Some(notes) }) = choose_screens(monitors, self) else { return false };
        *self = Self {
            number: None,
            stage: Some(identify(monitors, notes)),
            notes: Some(identify(monitors, stage)),
            accepts_mirror: is_mirrored(monitors, stage),
            picked: None,
        };
        true
    }
}

/// Without a wish, the projector is taken to be a mirror, or the latest to be listed.
pub fn choose_screens(monitors: &[Monitor], choices: &ScreenChoices) -> Option<Screens> {
    let all = 0..monitors.len();
    let for_notes = all.clone().find(|index| choices.notes == Some(identify(monitors, *index)));
    let own = for_notes.unwrap_or(speakers_own(monitors));
    let mirror = all.clone().rfind(|index| *index != own && is_mirrored(monitors, *index));
    let stage = choices.stage(monitors).or(mirror).or(all.clone().rfind(|index| *index != own));
    let stage = stage.or(all.contains(&own).then_some(own))?;
    let is_unmirrored =
        |index: usize| !is_mirrored(monitors, index) || (choices.accepts_mirror && Some(index) == for_notes);
    let is_apart = |index: usize| !monitors[index].shows_the_same_as(&monitors[stage]);
    let notes = [own].into_iter().chain(all).find(|index| is_apart(*index) && is_unmirrored(*index));
    Some(Screens { stage, notes })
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
            connection: Connection::of_connector(name),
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
            let mut choices = ScreenChoices::default();
            assert_eq!(choose_screens(&monitors, &choices), Some(Screens { stage, notes }), "{name}");
            assert_eq!(choices.swap(&monitors), notes.is_some(), "{name}");
            let swapped = Screens { stage: notes.unwrap_or(stage), notes: notes.map(|_| stage) };
            assert_eq!(choose_screens(&monitors, &choices), Some(swapped), "{name}");
        }
        assert_eq!(choose_screens(&[], &ScreenChoices::for_stage(Some(1))), None);
    }

    /// The monitors on which the notes would show.
    fn private(choices: &ScreenChoices, monitors: &[Monitor]) -> Vec<usize> {
        (0..monitors.len()).filter(|index| choices.is_private(monitors, *index)).collect()
    }

    #[test]
    fn unasked_the_notes_show_only_on_a_built_in_panel_that_is_not_mirrored() {
        let choices = ScreenChoices::default();
        let mut both = monitors(&[(r"\\.\DISPLAY1*", FIRST), (r"\\.\DISPLAY2", RIGHT)]);
        assert!(private(&choices, &both).is_empty() && private(&choices, &both[..1]).is_empty());

        both[1].connection.is_built_in = true;
        assert_eq!(choose_screens(&both, &choices), Some(Screens { stage: 0, notes: Some(1) }));
        assert_eq!((private(&choices, &both), private(&choices, &both[1..])), (vec![1], vec![0]));
        let mut swapped = ScreenChoices::default();
        assert!(swapped.swap(&both) && !swapped.is_private(&both, 0));

        both[1].connection.is_duplicated = true;
        assert!(private(&choices, &both).is_empty() && private(&choices, &both[1..]).is_empty());
        let with_spare = monitors(&[("eDP-1*", FIRST), ("HDMI-1", FIRST), ("DP-1", RIGHT)]);
        assert!(private(&choices, &with_spare).is_empty());
    }

    #[test]
    fn a_pick_holds_only_for_the_same_monitors_and_until_a_swap() {
        let both = monitors(&[("DP-1*", FIRST), ("HDMI-1", RIGHT)]);
        let mut choices = ScreenChoices::default();
        choices.pick(&both, 0);
        let mirrored = monitors(&[("DP-1*", FIRST), ("HDMI-1", FIRST)]);
        let exchanged = monitors(&[("DP-1*", RIGHT), ("HDMI-1", FIRST)]);
        for changed in [&both[..1], &both[1..], &mirrored[..], &exchanged[..]] {
            choices.notice(changed);
            assert!(private(&choices, changed).is_empty(), "{changed:?}");
        }
        assert_eq!(private(&choices, &both), [0]);
        assert!(choices.swap(&both) && private(&choices, &both).is_empty());
    }

    /// The stage's and the notes' monitors after each change of layout.
    fn follow(mut choices: ScreenChoices, layouts: &[&[Monitor]]) -> Vec<(usize, Option<usize>)> {
        let choose = |monitors: &&[Monitor]| {
            choices.notice(monitors);
            choose_screens(monitors, &choices).map(|screens| (screens.stage, screens.notes)).unwrap()
        };
        layouts.iter().map(choose).collect()
    }

    #[test]
    fn a_monitor_that_is_asked_for_is_used_once_it_is_there_and_keeps_the_stage() {
        let both = monitors(&[("eDP-1*", FIRST), ("HDMI-1", RIGHT)]);
        let three = monitors(&[
            ("eDP-1*", FIRST),
            ("DP-1", [0, 1080, 800, 600]),
            ("HDMI-1", RIGHT),
            ("DP-2", [-800, 0, 800, 600]),
        ]);
        assert_eq!(follow(ScreenChoices::for_stage(Some(0)), &[&both]), [(0, Some(1))]);
        assert_eq!(
            follow(ScreenChoices::for_stage(Some(1)), &[&both[..1], &both, &three]),
            [(0, None), (1, Some(0)), (2, Some(0))]
        );
    }

    #[test]
    fn a_swap_outlasts_a_loose_cable_and_a_mirror_still_hides_the_notes() {
        for [projector, laptop] in [[r"\\.\DISPLAY2*", r"\\.\DISPLAY1"], ["Monitor #9*", "Monitor #9"]] {
            let both = monitors(&[(projector, FIRST), (laptop, RIGHT)]);
            let mirrored = monitors(&[(projector, FIRST), (laptop, FIRST)]);
            let mut choices = ScreenChoices::default();
            assert!(choices.swap(&both));
            let chosen = follow(choices, &[&both, &both[1..], &both, &mirrored, &both]);
            assert_eq!(chosen, [(0, Some(1)), (0, None), (0, Some(1)), (0, None), (0, Some(1))]);
        }
    }
}
