//! Reads a deck.

use std::path::Path;

use super::fields::{FARTHEST_NUMBER, Fields};
use super::scene::{CameraMove, Deck, Fault, GameScene, Label, Scene, VERSION};
use crate::life::{Size, parse_count};
use crate::pattern::{ReadOptions, Source, WorldOptions};
use crate::phutball::{self, Game, Level, Position, Side};
use crate::storage::line_at;
use crate::view::{Style, Theme, Viewpoint};

/// A scene with no seed still shows the same soup each time.
const DEFAULT_SEED: u64 = 1;

/// As much of a deck as could be read, and all that is wrong with it.
pub struct Checked {
    pub deck: Deck,
    pub faults: Vec<Fault>,
}

fn viewpoint(fields: &mut Fields<'_>) -> Viewpoint {
    Viewpoint {
        zoom: fields.parsed("zoom"),
        span: fields.pair("span", 1.0),
        centre: fields.pair("centre", -FARTHEST_NUMBER).or(fields.pair("center", -FARTHEST_NUMBER)),
    }
}

fn source(fields: &mut Fields<'_>, folder: &Path) -> Option<Source> {
    let named = fields.spelt("pattern", |name| match Source::named(name, folder) {
        Source::StandardInput => Err("a deck cannot read standard input".into()),
        Source::File(path) if !path.is_file() => Err(format!("the file {} is missing", path.display())),
        source @ Source::Catalogue(_) => source
            .read(&ReadOptions { keeps_trees: true, ..Default::default() })
            .map(|_| source)
            .map_err(|error| error.to_string()),
        source => Ok(source),
    });
    let inline = fields.spelt("cells", |text| Ok(Source::Text { origin: "cells", text: text.into() }));
    let words = fields.spelt("text", |words| Ok(Source::Words(words.into())));
    if [&named, &inline, &words].into_iter().flatten().count() > 1 {
        fields.fault(
            if words.is_some() { "text" } else { "cells" },
            "a scene takes only one of pattern, cells and text".into(),
        );
    }
    named.or(inline).or(words)
}

fn game(fields: &mut Fields<'_>, folder: &Path) -> Option<GameScene> {
    let removal = fields.parsed("removal");
    let players = ["top", "bottom"].map(|side| fields.spelt(side, Level::parse_player).flatten());
    let game = fields.get("phutball", |item| match (item.as_bool(), item.as_str()) {
        (Some(plays), _) => {
            Ok(plays.then(|| Game::new(Position::standard(), removal.unwrap_or_default(), Side::Bottom)))
        }
        (_, Some(path)) => phutball::open(&folder.join(path), removal).map(Some).map_err(|error| format!("{error:#}")),
        _ => Err("expected true, or the path of a position or game".into()),
    });
    Some(GameScene { game: game??, players })
}

fn scene(fields: &mut Fields<'_>, folder: &Path, deck_theme: Option<&'static Theme>, number: usize) -> Scene {
    let size = fields.spelt("size", |text| (text != "largest").then(|| text.parse::<Size>()).transpose());
    let mut scene = Scene {
        line: fields.line,
        is_readable: false,
        title: fields.text("title"),
        caption: fields.text("caption"),
        notes: fields.text("notes"),
        world: WorldOptions {
            source: source(fields, folder),
            rule: fields.parsed("rule"),
            size: size.flatten(),
            edges: fields.parsed("edges"),
            density: fields.parsed("density"),
            seed: fields.count("seed").or(Some(DEFAULT_SEED)),
            shape: fields.parsed("soup"),
            symmetry: fields.parsed("symmetry"),
            engine: fields.parsed("engine"),
        },
        is_largest: size == Some(None),
        clearing: fields.parsed("clearing"),
        theme: fields.spelt("theme", Theme::named).or(deck_theme),
        view: viewpoint(fields),
        speed: fields.parsed("speed"),
        start: fields.spelt("start", parse_count),
        stop: fields.spelt("stop", parse_count),
        is_paused: fields.flag("paused").unwrap_or(false),
        follows: fields.flag("follow").unwrap_or(false),
        explains: fields.flag("explain").unwrap_or(false),
        style: Style {
            shows_activity: fields.flag("activity").unwrap_or(false),
            has_glow: fields.flag("glow").unwrap_or(true),
            has_trails: fields.flag("trails").unwrap_or(true),
        },
        hides_counter: !fields.flag("counter").unwrap_or(true),
        labels: fields.list("labels", |label| {
            let (at, text) = (label.pair("at", -FARTHEST_NUMBER), label.text("text"));
            if label.faults.is_empty() && (at.is_none() || text.is_empty()) {
                label.fault("at", "a label needs at = [x, y] and text".into());
            }
            Some(Label { at: at?, text })
        }),
        moves: fields.list("camera", |step| {
            let (after, seconds) = (step.seconds("after").unwrap_or(0.0), step.seconds("seconds").unwrap_or(3.0));
            Some(CameraMove { after, seconds, to: viewpoint(step), speed: step.parsed("speed") })
        }),
        still: fields.spelt("still", parse_count),
        game: game(fields, folder),
    };
    if scene.stop.is_some() && scene.stop < scene.start {
        fields.fault("stop", "stop comes before start".into());
    }
    scene.is_readable = fields.faults.is_empty();
    fields.reject_unknown_keys();
    fields.faults.iter_mut().for_each(|fault| fault.scene = Some(scene.name(number - 1)));
    scene
}

/// Paths in the deck are relative to `folder`.
pub fn read(text: &str, folder: &Path) -> Checked {
    let document = match toml_edit::Document::parse(text) {
        Ok(document) => document,
        Err(error) => {
            let fault = Fault {
                line: line_at(text, error.span()),
                scene: None,
                cause: format!("not valid TOML: {}", error.message()),
            };
            return Checked { deck: Deck::default(), faults: vec![fault] };
        }
    };
    let mut fields = Fields::new(text, document.as_table(), None);
    fields.get("version", |item| match item.as_integer() {
        Some(VERSION) => Ok(()),
        _ => Err(format!("this Lifescope reads decks of version {VERSION}")),
    });
    let (title, theme) = (fields.text("title"), fields.spelt("theme", Theme::named));
    let mut count = 0;
    let scenes = fields.list("scene", |fields| {
        count += 1;
        Some(scene(fields, folder, theme, count))
    });
    fields.reject_unknown_keys();
    if scenes.is_empty() && fields.faults.is_empty() {
        fields.fault("scene", "the deck has no [[scene]]".into());
    }
    fields.faults.sort_by_key(|fault| fault.line);
    Checked { deck: Deck { title, scenes }, faults: fields.faults }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_fault_has_its_scene_and_line() {
        let text = "version = 1\n[[scene]]\ntitle = 'A'\npattern = 'gone.rle'\ncaptoin = 'x'\n\n[[scene]]\ntitle = 'B'\nrule = 'B9'\nlabels = [{ text = 'x' }]\n";
        let faults: Vec<String> = read(text, Path::new("talk")).faults.iter().map(Fault::to_string).collect();
        let expected = [
            "line 4, scene \"A\": pattern: the file",
            "line 5, scene \"A\": unknown key \"captoin\"; did you mean \"caption\"?",
            "line 9, scene \"B\": rule: rule \"B9\"",
            "line 10, scene \"B\": a label needs",
        ];
        assert_eq!(faults.len(), expected.len(), "{faults:?}");
        assert!(faults.iter().zip(expected).all(|(fault, start)| fault.starts_with(start)), "{faults:?}");
    }

    #[test]
    fn the_built_in_talk_is_whole_and_has_notes() {
        let deck = crate::deck::open_whole(None).unwrap();
        assert!(deck.scenes.len() >= 12 && deck.scenes.iter().all(|scene| scene.notes.len() > 80));
    }
}
