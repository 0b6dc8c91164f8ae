//! Talks given by keys alone, and judged by what the audience sees.

use std::path::Path;

use egui::Key;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::offscreen::OffscreenRenderer;
use crate::gpu::tests::gpu;
use crate::picture::Image;
use crate::talk::deck::{self, Place};
use crate::talk::{Stage, StageAction};
use crate::ui::{Actions, Overlay};
use crate::viewer::tests::cells;
use crate::viewer::{FileAction, Host, Purpose, Viewer, WorldAction};

const SIZE: [f32; 2] = [960.0, 540.0];

struct Talk {
    harness: Harness<'static, (Overlay, Viewer)>,
    offscreen: OffscreenRenderer,
}

impl Talk {
    fn of(begin: impl FnOnce(&mut Viewer)) -> Self {
        let mut viewer = Viewer::new(Host::without_window(&gpu(), SIZE.map(f64::from))).unwrap();
        begin(&mut viewer);
        viewer.settle();
        let frame = |ui: &mut egui::Ui, (overlay, viewer): &mut (Overlay, Viewer)| {
            let mut actions = Actions::default();
            overlay.show(ui, viewer, &mut actions);
            actions.apply_to(viewer);
            viewer.settle();
        };
        let builder = Harness::builder().with_size(SIZE).with_step_dt(0.05);
        Self {
            harness: builder.build_ui_state(frame, (Overlay::default(), viewer)),
            offscreen: OffscreenRenderer::new(&gpu()),
        }
    }

    fn of_file(path: &Path, text: &str, purpose: Purpose) -> Self {
        std::fs::write(path, text).unwrap();
        Self::of(|viewer| viewer.apply(FileAction::Chosen(purpose, path.into())))
    }

    fn viewer(&mut self) -> &mut Viewer {
        &mut self.harness.state_mut().1
    }

    fn stage(&self) -> &Stage {
        self.harness.state().1.stage.as_ref().unwrap()
    }

    fn press(&mut self, keys: &[Key]) {
        for key in keys {
            self.harness.key_press(*key);
            self.harness.run_steps(4);
        }
    }

    fn pass(&mut self, seconds: f64) {
        self.viewer().tick(seconds);
        self.viewer().settle();
    }

    fn rewrite(&mut self, path: &Path, text: &str, seconds_on: u64) {
        std::fs::write(path, text).unwrap();
        let later = std::time::SystemTime::now() + std::time::Duration::from_secs(seconds_on);
        std::fs::File::options().write(true).open(path).unwrap().set_modified(later).unwrap();
        self.pass(0.6);
    }

    fn type_into(&mut self, field: &str, text: &str) {
        self.harness.run_steps(2);
        self.harness.get_by_role_and_label(egui::Role::MultilineTextInput, field).click();
        self.harness.run_steps(2);
        self.type_on(text);
    }

    fn type_on(&mut self, text: &str) {
        self.harness.key_press_modifiers(egui::Modifiers::COMMAND, Key::End);
        self.harness.event(egui::Event::Text(text.into()));
        self.harness.run_steps(2);
    }

    fn click(&mut self, button: &str) {
        self.harness.run_steps(3);
        self.harness.get_by_role_and_label(egui::Role::Button, button).click();
        self.harness.run_steps(3);
    }

    /// Lets time pass until the camera and any counted run have ended.
    fn wait_for_rest(&mut self) {
        let is_on_its_way = |viewer: &Viewer| {
            let is_counting = viewer.player.pace.is_running && viewer.player.pace.stop.is_some();
            let is_turning = !viewer.player.pace.is_running && viewer.player.viewport.is_turning();
            is_counting
                || is_turning
                || viewer.player.navigator.is_moving()
                || viewer.stage.as_ref().unwrap().is_animated()
        };
        while is_on_its_way(self.viewer()) {
            self.pass(0.25);
        }
    }

    fn picture(&mut self) -> Vec<u8> {
        Image::of_texture(&gpu(), &self.offscreen.picture(&self.harness.state().1)).unwrap().rgb
    }
}

#[test]
fn the_keynote_shows_the_same_pictures_forwards_and_back() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/keynote/keynote.toml");
    let mut deck = deck::open_whole(Some(&path)).unwrap();
    // A fade takes time, in which a running world would move on.
    deck.design.fade = 0.0;
    let places: Vec<Place> = deck.places().collect();
    let mut talk = Talk::of(|viewer| viewer.present(deck.into(), None, true));
    let mut seen = Vec::new();
    for place in &places {
        talk.wait_for_rest();
        assert_eq!(talk.stage().here(), Some(*place));
        let picture = talk.picture();
        assert!(
            seen.last().is_none_or(|(last, _)| *last != picture) || talk.viewer().player.pace.is_running,
            "{place:?}"
        );
        seen.push((picture, cells(talk.viewer())));
        talk.press(&[Key::PageDown]);
    }
    for (place, (picture, world)) in places.iter().zip(seen).rev() {
        talk.wait_for_rest();
        assert_eq!(talk.stage().here(), Some(*place));
        assert!(cells(talk.viewer()) == world, "the cells at {place:?}");
        let differing = talk.picture().iter().zip(picture).filter(|(back, forth)| **back != *forth).count();
        assert_eq!(differing, 0, "the picture at {place:?}");
        talk.press(&[Key::PageUp]);
    }
    assert!(talk.viewer().notices.shown.is_empty());
}

fn scenes(titles: &[&str]) -> String {
    let scene =
        |title: &&str| format!("\n# About {title}\n[[scene]]\ntitle = '{title}'\npattern = 'acorn'\nspeed = 8\n");
    titles.iter().map(scene).collect()
}

#[test]
fn a_bounce_is_one_click_and_jumps_leave_a_blank_screen_blank() {
    let folder = tempfile::tempdir().unwrap();
    let mut talk = Talk::of_file(&folder.path().join("a.toml"), &scenes(&["a", "b", "c", "d"]), Purpose::PresentDeck);
    talk.harness.key_press(Key::PageDown);
    talk.press(&[Key::PageDown]);
    assert_eq!(talk.stage().wanted().scene, 1);
    talk.press(&[Key::B]);
    let jumps: [(&[Key], usize); 4] =
        [(&[Key::End], 3), (&[Key::Home], 0), (&[Key::Num3, Key::Enter], 2), (&[Key::Num9, Key::Enter], 2)];
    for (keys, scene) in jumps {
        talk.press(keys);
        assert!(talk.stage().here() == Some(Place::start_of(scene)) && talk.stage().is_blank, "{keys:?}");
    }
}

#[test]
fn a_scene_runs_on_through_a_slip_of_the_clicker_and_an_edit_elsewhere() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    let mut talk = Talk::of_file(&path, &scenes(&["a", "b", "c"]), Purpose::PresentDeck);
    talk.press(&[Key::PageDown]);
    (0..8).for_each(|_| talk.pass(0.25));
    let generation = talk.viewer().setup().generation;
    talk.press(&[Key::PageDown, Key::PageUp, Key::PageUp, Key::PageDown]);
    assert!(generation > 8 && talk.viewer().setup().generation == generation);

    let inserted = scenes(&["new", "a", "b", "c"]);
    for (seconds, text, is_kept) in [(10, inserted.clone(), true), (20, inserted.replace("acorn", "glider"), false)] {
        talk.rewrite(&path, &text, seconds);
        assert!(talk.stage().here() == Some(Place::start_of(2)) && talk.stage().slide.title == "b");
        assert_eq!(talk.viewer().setup().generation >= generation, is_kept);
    }
}

#[test]
fn the_talk_panel_reorders_deletes_and_undoes_and_keeps_comments() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    let mut talk = Talk::of_file(&path, &scenes(&["a", "b", "c"]), Purpose::EditDeck);
    let edits: [(&str, &[&str]); 3] =
        [("Move down", &["b", "a", "c"]), ("Delete", &["b", "c"]), ("Undo", &["b", "a", "c"])];
    for (button, titles) in edits {
        talk.harness.run_steps(3);
        talk.harness.get_by_role_and_label(egui::Role::Button, button).click();
        talk.harness.run_steps(3);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), scenes(titles), "{button}");
    }
}

#[test]
fn a_stamp_waits_for_its_phase_whenever_the_click_comes() {
    let folder = tempfile::tempdir().unwrap();
    let deck =
        "[[scene]]\npattern = 'block'\npaused = true\n[[scene.step]]\nstamp = 'block'\nat = [9, 9]\nphase = [2, 5]";
    for (clicked_at, stamped_at) in [(0, 2), (2, 2), (3, 7)] {
        let mut talk = Talk::of_file(&folder.path().join("a.toml"), deck, Purpose::PresentDeck);
        talk.press(&vec![Key::N; clicked_at]);
        talk.press(&[Key::PageDown]);
        assert_eq!((talk.viewer().setup().generation, cells(talk.viewer()).population()), (stamped_at, 8));
    }
}

#[test]
fn a_long_run_can_be_left_and_a_stamp_is_not_undone_from_another_scene() {
    let folder = tempfile::tempdir().unwrap();
    let deck = "[[scene]]\npattern = 'block'\n[[scene.step]]\nstamp = 'block'\nat = [9, 9]\n\
                [[scene]]\nsize = 2048\nstop = 1e9\n[[scene.step]]\nrun = 1";
    let mut talk = Talk::of_file(&folder.path().join("a.toml"), deck, Purpose::PresentDeck);
    talk.press(&[Key::PageDown, Key::Space, Key::PageDown]);
    let viewer = talk.viewer();
    assert!(!viewer.document().can_undo_here);
    viewer.apply(WorldAction::Undo);
    viewer.settle();
    assert!(viewer.recipe().soup.is_some());
    viewer.apply(StageAction::Next);
    viewer.tick(0.0);
    viewer.apply(StageAction::Jump(0));
    viewer.tick(0.0);
    viewer.settle();
    assert_eq!(cells(viewer).population(), 8);
}

#[test]
fn an_edit_neither_moves_the_talk_to_a_twin_nor_forgets_where_it_has_been() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    let mut talk = Talk::of_file(&path, &scenes(&["a", "twin", "b", "twin"]), Purpose::PresentDeck);
    (0..8).for_each(|_| talk.pass(0.25));
    let generation = talk.viewer().setup().generation;
    talk.press(&[Key::PageDown]);
    talk.rewrite(&path, &scenes(&["a", "changed", "b", "twin"]), 10);
    assert_eq!(talk.stage().slide.title, "changed");
    talk.press(&[Key::PageUp]);
    assert_eq!(talk.viewer().setup().generation, generation);
}

#[test]
fn the_talk_panel_leaves_alone_a_file_that_it_does_not_show() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    let mut talk = Talk::of_file(&path, &scenes(&["a", "b"]), Purpose::EditDeck);
    let with_typo = format!("[[scene]]\ntitel = 'new'\n{}", scenes(&["a", "b"]));
    talk.rewrite(&path, &with_typo, 10);
    talk.harness.get_by_role_and_label(egui::Role::Button, "Delete").click();
    talk.harness.run_steps(3);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), with_typo);
}

fn titles_in(path: &Path) -> Vec<String> {
    deck::open_whole(Some(path)).unwrap().scenes.into_iter().map(|scene| scene.slide.title).collect()
}

/// Saves as another editor would, but so that the file's time does not show it.
fn save_unnoticed(path: &Path, text: &str) {
    let time = std::fs::metadata(path).unwrap().modified().unwrap();
    std::fs::write(path, text).unwrap();
    std::fs::File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}

#[test]
fn typing_in_the_talk_panel_and_an_edit_elsewhere_both_survive() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    let mut talk = Talk::of_file(&path, &scenes(&["a gun", "b"]), Purpose::EditDeck);
    talk.type_into("Title", " ");
    talk.type_on("fires");
    assert_eq!(titles_in(&path), ["a gun fires", "b"]);

    // The field keeps the focus while the other editor changes the same words.
    talk.rewrite(&path, &scenes(&["the gun fires", "b"]), 10);
    talk.type_on(" gliders");
    assert_eq!(titles_in(&path), ["the gun fires gliders", "b"]);

    save_unnoticed(&path, &scenes(&["new", "the gun fires gliders", "b"]));
    talk.type_on(" for");
    assert_eq!(titles_in(&path), ["new", "the gun fires gliders for", "b"]);
    save_unnoticed(&path, &scenes(&["new", "our gun fires gliders for", "b"]));
    talk.type_on(" ever");
    assert_eq!(titles_in(&path), ["new", "our gun fires gliders for ever", "b"]);

    save_unnoticed(&path, &scenes(&["newer", "new", "our gun fires gliders for ever", "b"]));
    talk.click("Delete");
    assert_eq!(titles_in(&path), ["newer", "new", "b"]);
}

#[test]
fn words_typed_while_the_file_is_broken_go_in_once_it_is_mended_or_else_into_a_copy() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    let mut talk = Talk::of_file(&path, &scenes(&["a", "b"]), Purpose::EditDeck);
    let broken = format!("[[scene]\n{}", scenes(&["a", "b"]));
    talk.rewrite(&path, &broken, 10);
    talk.type_into("Title", " gun");
    talk.type_into("Notes", "Ask the room");
    talk.rewrite(&path, &scenes(&["new", "a", "b"]), 20);
    assert_eq!(titles_in(&path), ["new", "a gun", "b"]);
    assert_eq!(deck::open_whole(Some(&path)).unwrap().scenes[1].notes, "Ask the room");

    talk.rewrite(&path, &broken, 30);
    talk.type_into("Title", " fires");
    assert!(talk.viewer().prepare_to_close());
    assert_eq!(titles_in(&folder.path().join("a-unsaved-1.toml")), ["new", "a gun fires", "b"]);
    talk.type_into("Title", " rests");
    talk.click("Done");
    assert_eq!(titles_in(&folder.path().join("a-unsaved-2.toml")), ["new", "a gun rests", "b"]);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), broken);
}

#[test]
fn a_blank_screen_covers_the_strip_beside_a_notch() {
    let folder = tempfile::tempdir().unwrap();
    let mut talk = Talk::of_file(&folder.path().join("a.toml"), &scenes(&["a"]), Purpose::PresentDeck);
    let notch = egui::epaint::MarginF32 { top: 38.0, ..Default::default() };
    talk.harness.input_mut().safe_area_insets = Some(egui::SafeAreaInsets(notch));
    talk.press(&[Key::B]);
    let window = egui::Rect::from_min_size(egui::Pos2::ZERO, SIZE.into());
    let covers_all = |it: &egui::epaint::ClippedShape| {
        let is_black = matches!(&it.shape, egui::Shape::Rect(shape) if shape.fill == egui::Color32::BLACK);
        is_black && it.clip_rect.intersect(it.shape.visual_bounding_rect()).contains_rect(window)
    };
    assert!(talk.harness.output().shapes.iter().any(covers_all));
}
