//! An apgcode, alone or in a sentence or address.

use super::builder::PatternBuilder;
use super::classify::check_is_prose;
use super::format::Reader;
use super::lines::Line;
use crate::pattern::apgcode;

pub fn apgcode_in(text: &str) -> Option<&str> {
    let words =
        text.split([' ', '\t', '/', '"', '(', ')', '`']).map(|word| word.trim_end_matches(['.', ',', '!', '?']));
    words.into_iter().find(|word| apgcode::is_apgcode(word))
}

/// The reader of text that holds one apgcode.
#[derive(Default)]
pub struct Apgcode {
    is_found: bool,
}

impl Reader for Apgcode {
    fn line(&mut self, line: &Line, builder: &mut PatternBuilder) -> Result<(), String> {
        if line.text.starts_with(['#', '!']) {
            return Ok(());
        }
        let Some(code) = apgcode_in(&line.text) else { return check_is_prose(&line.text) };
        if std::mem::replace(&mut self.is_found, true) {
            return Err("there is more than one apgcode; give one at a time".into());
        }
        // Catagolue's addresses put the rule after the code.
        if let Some(rule) =
            line.text.split_once(&format!("{code}/")).and_then(|(_, rest)| rest.split_whitespace().next())
        {
            builder.set_rule(
                rule.split(['/', '?', '#']).next().unwrap_or(rule).trim_end_matches(['.', ',', '!', ')', '"', '`']),
            )?;
        }
        builder.about.name = Some(code.chars().take(60).collect());
        apgcode::decode(code)?.into_iter().try_for_each(|cell| builder.add_cell(cell))
    }
}
