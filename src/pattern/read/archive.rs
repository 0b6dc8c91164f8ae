//! A zip of a pattern with its rules.

use std::io::{Cursor, Read};
use std::path::Path;

use zip::ZipArchive;

use crate::pattern::folders::pattern_name;
use crate::pattern::rules::RuleFile;
use crate::storage;

pub const SIGNATURE: &[u8] = b"PK\x03\x04";

/// The most bytes of the archive itself, and of all its rule files when unpacked.
const LARGEST: u64 = 256 << 20;
const MOST_RULE_TEXT: u64 = 64 << 20;

const MOST_NAMED: usize = 8;

/// A zip file, held in memory.
pub struct Archive(ZipArchive<Cursor<Vec<u8>>>);

fn damaged(error: impl std::fmt::Display) -> String {
    format!("the zip archive cannot be read ({error})")
}

impl Archive {
    pub fn open(input: impl Read) -> Result<Self, String> {
        let mut bytes = Vec::new();
        if input.take(LARGEST + 1).read_to_end(&mut bytes).map_err(damaged)? as u64 > LARGEST {
            return Err("the zip archive is too large: it is over 256 MiB".into());
        }
        ZipArchive::new(Cursor::new(bytes)).map(Self).map_err(damaged)
    }

    fn names(&self) -> Vec<String> {
        // macOS adds a file of metadata for each real file, in this folder.
        let mut names: Vec<String> =
            self.0.file_names().flatten().filter(|name| !name.starts_with("__MACOSX")).map(Into::into).collect();
        names.sort();
        names
    }

    pub fn member(&mut self, name: &str) -> Result<impl Read + '_, String> {
        self.0.by_name(name).map_err(|error| format!("{name}: {error}"))
    }

    pub fn rules(&mut self) -> Result<Vec<RuleFile>, String> {
        let (mut files, mut room) = (Vec::new(), MOST_RULE_TEXT);
        for name in self.names().into_iter().filter(|name| RuleFile::has_extension(Path::new(name))) {
            let mut text = String::new();
            let length =
                storage::decoded(self.member(&name)?.take(room)).and_then(|mut it| it.read_to_string(&mut text));
            room = room.saturating_sub(length.map_err(damaged)? as u64);
            if room == 0 {
                return Err("the zip archive is too large: it has over 64 MiB of rules".into());
            }
            files.push(RuleFile::at(Path::new(&name), text));
        }
        Ok(files)
    }

    /// The only pattern, or the only one outside its folders.
    pub fn main_pattern(&self) -> Result<String, String> {
        let mut names = self.names();
        names.retain(|name| pattern_name(Path::new(name)).is_some() && storage::extension(Path::new(name)) != "zip");
        let on_top: Vec<&String> = names.iter().filter(|name| !name.contains('/')).collect();
        match (&names[..], &on_top[..]) {
            ([], _) => Err("the zip archive has no pattern in it".into()),
            ([only], _) | (_, &[only]) => Ok(only.clone()),
            _ => Err(format!(
                "the zip archive has {} patterns; add one's name to the path, as if it were a folder: {}{}",
                names.len(),
                names[..names.len().min(MOST_NAMED)].join(", "),
                if names.len() > MOST_NAMED { ", …" } else { "" }
            )),
        }
    }
}
