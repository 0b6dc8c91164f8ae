//! Reads `@COLORS`, `@NAMES` and `@ICONS`. They only change how a rule looks, so a flaw in them never refuses it.

use std::collections::HashMap;

use super::file::RuleFile;
use super::section::{Flaw, Numbered, Section};
use crate::life::automaton::{Icon, Looks};

const SIDES: [usize; 3] = [7, 15, 31];

fn read_colours(section: &Section<'_>, looks: &mut Looks) {
    for (_, line) in section.code() {
        let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        match words.map_while(|word| word.parse::<u8>().ok()).collect::<Vec<_>>()[..] {
            [r1, g1, b1, r2, g2, b2, ..] => looks.shade_from([r1, g1, b1], [r2, g2, b2]),
            [state, red, green, blue, ..] if usize::from(state) < looks.colours.len() => {
                looks.colours[usize::from(state)] = [red, green, blue];
            }
            _ => {}
        }
    }
}

fn read_names(section: &Section<'_>, looks: &mut Looks) {
    for (state, name) in section.code().filter_map(|(_, line)| line.split_once(char::is_whitespace)) {
        if let Some(slot) = state.parse().ok().and_then(|state: usize| looks.names.get_mut(state)) {
            *slot = name.trim().chars().take(60).collect();
        }
    }
}

/// As in `#RRGGBB`, or with four digits for each.
fn colour_of(text: &str) -> Option<[u8; 3]> {
    let digits = text.strip_prefix('#').filter(|digits| [6, 12].contains(&digits.len()))?;
    let channel = |index: usize| u8::from_str_radix(digits.get(index * digits.len() / 3..)?.get(..2)?, 16).ok();
    Some([channel(0)?, channel(1)?, channel(2)?])
}

/// `strings` are those of one block, without their quotes. Returns no icons if their size is unknown.
fn read_block(strings: &[Numbered<'_>]) -> Result<Vec<Icon>, Flaw> {
    let Some(((first, header), rest)) = strings.split_first() else { return Ok(Vec::new()) };
    let numbers: Vec<usize> = header.split_whitespace().map_while(|word| word.parse().ok()).collect();
    let [side, height, colours, key_length @ (1 | 2), ..] = numbers[..] else {
        return Err((*first, "an XPM begins with its width, height, colours, and 1 or 2 characters a pixel".into()));
    };
    if !SIDES.contains(&side) {
        return Ok(Vec::new());
    }
    let missing = || (*first, "the XPM has fewer lines than it says".to_owned());
    let (keys, rows) = rest.split_at_checked(colours).ok_or_else(missing)?;
    let mut palette = HashMap::new();
    for (number, line) in keys {
        let colour = line.split_whitespace().last().and_then(colour_of).zip(line.as_bytes().get(..key_length));
        let (colour, key) = colour.ok_or((*number, "a colour is written as \"A c #RRGGBB\"".to_owned()))?;
        palette.insert(key, colour);
    }
    let mut pixels = Vec::new();
    for (number, row) in rows.get(..height).ok_or_else(missing)? {
        let known = row.as_bytes().chunks(key_length).map(|key| palette.get(key).copied()).collect::<Option<Vec<_>>>();
        let known = known.filter(|row| row.len() == side);
        pixels.extend(known.ok_or((*number, format!("the row is not {side} pixels of the XPM's colours")))?);
    }
    let is_mask = palette.values().all(|[red, green, blue]| red == green && green == blue);
    Ok(pixels.chunks_exact(side * side).map(|icon| Icon::Pixels { side, pixels: icon.into(), is_mask }).collect())
}

/// The icons from state 1 on, in the largest size that the file has. A size with a flaw is left out.
fn read_icons(file: &RuleFile, section: &Section<'_>) -> Vec<Icon> {
    let mut blocks: Vec<Vec<Numbered<'_>>> = Vec::new();
    for (number, line) in &section.lines {
        match (*line, blocks.last_mut()) {
            ("circles", _) => return vec![Icon::Circle],
            ("diamonds", _) => return vec![Icon::Diamond],
            ("hexagons", _) => return vec![Icon::Hexagon],
            ("triangles", _) => return vec![Icon::Triangle],
            ("XPM", _) => blocks.push(Vec::new()),
            (quoted, Some(block)) if quoted.starts_with('"') => {
                // A quote may be one of the characters that stand for a colour.
                let string = quoted[1..].rsplit_once('"').map_or(&quoted[1..], |(string, _)| string);
                block.push((*number, string));
            }
            _ => {}
        }
    }
    let mut sets = Vec::new();
    for block in &blocks {
        match read_block(block) {
            Ok(set) => sets.push(set),
            Err(flaw) => log::warn!("{}; these icons are not shown", file.describe(flaw)),
        }
    }
    let side = |set: &Vec<Icon>| if let Some(Icon::Pixels { side, .. }) = set.first() { *side } else { 0 };
    sets.into_iter().max_by_key(side).unwrap_or_default()
}

/// Sets the colours, names and icons in `looks`. Each is taken from the first of `files` that has its section.
pub fn apply_appearance(looks: &mut Looks, files: &[RuleFile]) {
    let first = |heading: &str| files.iter().find_map(|file| Some((file, file.section(&[heading])?)));
    if let Some((_, section)) = first("@COLORS") {
        read_colours(&section, looks);
    }
    if let Some((_, section)) = first("@NAMES") {
        read_names(&section, looks);
    }
    let Some((file, section)) = first("@ICONS") else { return };
    let icons = read_icons(file, &section);
    if let Some(last) = icons.last().cloned() {
        looks.icons = [Icon::Square].into_iter().chain(icons).collect();
        looks.icons.resize(looks.colours.len(), last);
    }
}
