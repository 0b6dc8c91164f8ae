//! Reads a deck.

mod fields;
mod parts;
mod scene;
mod step;

use std::path::Path;
use std::sync::Arc;

use self::fields::{Fields, Lines};
use super::scene::{Deck, DeckFault, Design, VERSION};
use crate::view::Theme;

const FADE_SECONDS: f64 = 0.4;
const LARGEST_FONT: u64 = 64 << 20;

/// As much of a deck as could be read, and all that is wrong with it.
pub struct Checked {
    pub deck: Deck,
    pub faults: Vec<DeckFault>,
}

fn font(path: &Path) -> Result<Arc<Vec<u8>>, String> {
    let unreadable = |error: std::io::Error| format!("cannot read {}: {error}", path.display());
    let metadata = std::fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() || metadata.len() > LARGEST_FONT {
        return Err(format!("{} is not a file of up to 64 MiB", path.display()));
    }
    let bytes = Arc::new(std::fs::read(path).map_err(unreadable)?);
    if !crate::fonts::is_font(&bytes) {
        return Err(format!("{} is not a TrueType or OpenType font", path.display()));
    }
    Ok(bytes)
}

fn colour(text: &str) -> Result<[u8; 3], String> {
    let digits = text.trim().trim_start_matches('#');
    let digits: String =
        if digits.len() == 3 { digits.chars().flat_map(|digit| [digit; 2]).collect() } else { digits.into() };
    let is_hexadecimal = digits.len() == 6 && digits.chars().all(|digit| digit.is_ascii_hexdigit());
    let value = if is_hexadecimal { u32::from_str_radix(&digits, 16).ok() } else { None };
    let [_, red, green, blue] = value.ok_or(format!("\"{text}\" is not a colour such as \"#4df0b4\""))?.to_be_bytes();
    Ok([red, green, blue])
}

fn design(fields: &mut Fields<'_>, folder: &Path) -> Design {
    let fonts = fields.get("font", |item| {
        let listed = item.as_array().map(|array| array.iter().map(toml_edit::Value::as_str).collect());
        let names: Option<Vec<&str>> = listed.unwrap_or(item.as_str().map(|name| vec![name]));
        names.ok_or("expected a path, or a list of paths")?.iter().map(|name| font(&folder.join(name))).collect()
    });
    let colours = |fields: &mut Fields<'_>| Some(["background", "text", "accent"].map(|key| fields.spelt(key, colour)));
    let [background, text, accent] =
        fields.table("colours", colours).or(fields.table("colors", colours)).unwrap_or_default();
    let fade = fields.seconds("fade").unwrap_or(FADE_SECONDS);
    Design { fonts: fonts.unwrap_or_default(), background, text, accent, fade }
}

/// Paths in the deck are relative to `folder`.
pub fn read(text: &str, folder: &Path) -> Checked {
    let lines = Lines::of(text);
    let document = match toml_edit::Document::parse(text) {
        Ok(document) => document,
        Err(error) => {
            let fault = DeckFault {
                line: lines.at(error.span()),
                scene: None,
                cause: format!("not valid TOML: {}", error.message()),
            };
            return Checked { deck: Deck::default(), faults: vec![fault] };
        }
    };
    let mut fields = Fields::new(&lines, document.as_table(), None);
    fields.spelt("version", |version| match version.trim().parse::<f64>() {
        Ok(number) if number == VERSION as f64 => Ok(()),
        Ok(_) => Err(format!("the deck is of version {version}, and this Lifescope reads decks of version {VERSION}")),
        Err(_) => Err(format!("\"{version}\" is not a number; write version = {VERSION}")),
    });
    parts::add_rule_folder(&mut fields, folder);
    let (title, theme) = (fields.text("title"), fields.spelt("theme", Theme::named));
    let (design, minutes) = (design(&mut fields, folder), fields.seconds("minutes"));
    let mut scenes = Vec::new();
    fields.list("scene", |fields| {
        scenes.push(scene::scene(fields, folder, theme, &scenes));
        Some(())
    });
    fields.reject_unknown_keys();
    if scenes.is_empty() && fields.faults.is_empty() {
        fields.fault("scene", "the deck has no [[scene]]".into());
    }
    fields.faults.sort_by_key(|fault| fault.line);
    Checked { deck: Deck { title, design, minutes, scenes }, faults: fields.faults }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_fault_has_its_scene_and_line() {
        let text = "version = 1\n[[scene]]\ntitle = 'A'\npattern = 'gone.rle'\ncaptoin = 'x'\n\n[[scene]]\ntitle = 'B'\nrule = 'B9'\nlabels = [{ text = 'x' }]\n";
        let faults: Vec<String> = read(text, Path::new("talk")).faults.iter().map(DeckFault::to_string).collect();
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
    fn a_bad_slide_or_step_is_named_with_its_cause() {
        for (text, cause) in [
            ("version = 2\n[[scene]]", "is of version 2"),
            ("font = 'Cargo.toml'\n[[scene]]", "is not a TrueType"),
            ("colours = { text = 'red' }\n[[scene]]", "is not a colour"),
            ("[[scene]]\nlayout = 'wide'", "not one of world, title"),
            ("[[scene]]\nlayout = 'picture'", "needs an image"),
            ("[[scene]]\nbody = '![a](a.png)'", "the key image"),
            ("[[scene]]\ncontinue = true", "no world just before"),
            ("[[scene]]\n[[scene]]\ncontinue = true\nseed = 2", "cannot make a new one"),
            ("[[scene]]\nbeside = [{ name = 'a' }]", "needs a rule"),
            ("[[scene]]\nhighlight = { from = [0, 0] }", "and to = [x, y]"),
            ("[[scene]]\n[[scene.step]]\nreveal = true", "more points (1) than the body has (0)"),
            ("[[scene]]\n[[scene.step]]\nrun = 3\nexplain = 'mark'", "only one of"),
            ("[[scene]]\n[[scene.step]]\nstamp = 'block'\nphase = [30, 30]", "a larger period"),
            ("[[scene]]\n[[scene.step]]\nphase = [0, 30]", "belong to a stamp"),
            ("[[scene]]\n[[scene.step]]\nrnu = 3", "did you mean \"run\""),
            ("[[scene]]\nlayout = 'text'\n[[scene.step]]\nrun = 3", "needs a world"),
        ] {
            let faults = read(text, Path::new("")).faults;
            assert!(faults.len() == 1 && faults[0].cause.contains(cause), "{text}: {faults:?}");
        }
        assert_eq!(read("version = '1'\n[[scene]]\n[[scene.step]]\nrun = 1e3 # far", Path::new("")).faults, []);
    }

    #[test]
    fn a_body_with_no_world_is_a_text_slide() {
        use crate::talk::deck::scene::Layout;
        let deck = read("[[scene]]\nbody = 'a'\n[[scene]]\nbody = 'a'\nseed = 2\n[[scene]]", Path::new("")).deck;
        let layouts: Vec<_> = deck.scenes.iter().map(|scene| scene.slide.layout).collect();
        assert_eq!(layouts, [Layout::Text, Layout::World, Layout::World]);
    }

    #[test]
    fn the_built_in_talk_is_whole_and_has_notes() {
        let deck = crate::talk::deck::open_whole(None).unwrap();
        assert!(deck.scenes.len() >= 24 && deck.scenes.iter().all(|scene| scene.notes.len() > 80));
    }
}
