//! Takes typed values out of a TOML table, noting every fault with its line instead of stopping at the first.

use std::fmt::Display;
use std::ops::Range;
use std::str::FromStr;

use toml_edit::{Item, TableLike};

use super::scene::Fault;
use crate::storage::line_at;

/// Beyond any position or span.
pub const FARTHEST_NUMBER: f64 = 1e19;

pub struct Fields<'a> {
    text: &'a str,
    table: &'a dyn TableLike,
    pub line: usize,
    known: Vec<&'static str>,
    pub faults: Vec<Fault>,
}

fn as_number(value: &toml_edit::Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64)).filter(|number| number.is_finite())
}

impl<'a> Fields<'a> {
    pub fn new(text: &'a str, table: &'a dyn TableLike, span: Option<Range<usize>>) -> Self {
        Self { text, table, line: line_at(text, span), known: Vec::new(), faults: Vec::new() }
    }

    pub fn fault(&mut self, key: &str, cause: String) {
        let span = self.table.key(key).and_then(toml_edit::Key::span);
        let line = if span.is_some() { line_at(self.text, span) } else { self.line };
        self.faults.push(Fault { line, scene: None, cause });
    }

    pub fn get<T>(&mut self, key: &'static str, convert: impl FnOnce(&'a Item) -> Result<T, String>) -> Option<T> {
        self.known.push(key);
        convert(self.table.get(key)?).map_err(|cause| self.fault(key, format!("{key}: {cause}"))).ok()
    }

    /// A string, or a number taken as its spelling.
    pub fn spelt<T>(&mut self, key: &'static str, parse: impl FnOnce(&str) -> Result<T, String>) -> Option<T> {
        self.get(key, |item| {
            let number =
                item.as_integer().map(|whole| whole.to_string()).or(item.as_float().map(|number| number.to_string()));
            parse(item.as_str().or(number.as_deref()).ok_or("expected a string or a number")?)
        })
    }

    pub fn parsed<T: FromStr<Err: Display>>(&mut self, key: &'static str) -> Option<T> {
        self.spelt(key, |text| text.parse().map_err(|error: T::Err| error.to_string()))
    }

    pub fn text(&mut self, key: &'static str) -> String {
        self.spelt(key, |text| Ok(text.trim().to_owned())).unwrap_or_default()
    }

    pub fn count(&mut self, key: &'static str) -> Option<u64> {
        self.spelt(key, |text| text.parse().map_err(|_| format!("\"{text}\" is not a whole number from 0 up")))
    }

    pub fn flag(&mut self, key: &'static str) -> Option<bool> {
        self.get(key, |item| item.as_bool().ok_or("expected true or false".into()))
    }

    pub fn seconds(&mut self, key: &'static str) -> Option<f64> {
        self.get(key, |item| {
            item.as_value().and_then(as_number).filter(|it| *it >= 0.0).ok_or("expected seconds, from 0 up".into())
        })
    }

    pub fn pair(&mut self, key: &'static str, least: f64) -> Option<[f64; 2]> {
        self.get(key, |item| {
            let numbers = item.as_array().and_then(|array| array.iter().map(as_number).collect::<Option<Vec<f64>>>());
            let pair: [f64; 2] =
                numbers.and_then(|numbers| numbers.try_into().ok()).ok_or("expected two numbers, such as [40, 20]")?;
            pair.iter()
                .all(|number| (least..FARTHEST_NUMBER).contains(number))
                .then_some(pair)
                .ok_or("a number is out of range".into())
        })
    }

    /// Reads `[[key]]` tables or `key = [{ … }]`, whichever is there.
    pub fn list<T>(&mut self, key: &'static str, mut read: impl FnMut(&mut Fields<'a>) -> Option<T>) -> Vec<T> {
        let text = self.text;
        let members = self.get(key, |item| {
            let headed = item
                .as_array_of_tables()
                .map(|tables| tables.iter().map(|it| Some(Self::new(text, it, it.span()))).collect());
            let inline = |value: &'a toml_edit::Value| Some(Self::new(text, value.as_inline_table()?, value.span()));
            let members: Option<Option<Vec<Self>>> =
                headed.or(item.as_array().map(|array| array.iter().map(inline).collect()));
            members.flatten().ok_or(format!("expected a list of tables; write [[{key}]] or [{{ … }}]"))
        });
        let read_member = |mut member: Self| {
            let value = read(&mut member);
            member.reject_unknown_keys();
            self.faults.append(&mut member.faults);
            value
        };
        members.into_iter().flatten().filter_map(read_member).collect()
    }

    /// Call once every key has been asked for.
    pub fn reject_unknown_keys(&mut self) {
        let known = std::mem::take(&mut self.known);
        for (key, _) in self.table.iter().filter(|(key, _)| !known.is_empty() && !known.contains(key)) {
            let near = known.iter().find(|known| strsim::damerau_levenshtein(known, key) <= 1 + key.len() / 6);
            self.fault(
                key,
                format!(
                    "unknown key \"{key}\"{}",
                    near.map(|it| format!("; did you mean \"{it}\"?")).unwrap_or_default()
                ),
            );
        }
    }
}
