//! Reads every supported format, told by content. `docs/formats.md` describes them.

mod apgcode;
mod coordinates;
mod detect;
mod draft;
mod format;
mod lines;
mod macrocell;
mod mcell;
mod picture;
mod rle;
mod runs;

use std::io::Read;
use std::path::Path;

use draft::Draft;
pub use draft::expanded;
use lines::Lines;

use super::{Pattern, PatternError, bitmap};
use crate::job::Progress;
use crate::life::{Rule, Size};

/// A file may have this much text beyond what its cells account for, which stops a gzip bomb early.
const SPARE_TEXT: u64 = 64 << 20;

/// More than any format spends on a 32×32 square.
const TEXT_FOR_A_CHUNK: u64 = 16 << 10;

const TEXT_FOR_A_NODE: u64 = 80;

#[derive(Clone, Default)]
pub struct ReadOptions {
    /// Takes the place of the file's rule.
    pub rule: Option<Rule>,
    /// What words and pictures are fitted to.
    pub room: Option<Size>,
    /// Leaves a macrocell file as a tree, however many cells it has.
    pub keeps_trees: bool,
    pub progress: Progress,
}

pub fn read(source_name: &str, mut input: impl Read, options: &ReadOptions) -> Result<Pattern, PatternError> {
    let fail = |line: Option<u64>, cause: String| PatternError { source_name: source_name.into(), line, cause };
    let unreadable = |error: std::io::Error| fail(None, lines::describe(&error));
    let mut start = Vec::new();
    input.by_ref().take(bitmap::SIGNATURE_BYTES).read_to_end(&mut start).map_err(unreadable)?;
    let input = start.as_slice().chain(input);
    if let Some(format) = bitmap::format_of(&start) {
        let cells = bitmap::read(input, format, options.room).map_err(|cause| fail(None, cause))?;
        return Ok(Pattern { cells, ..Pattern::default() });
    }

    let mut lines = Lines::open(input).map_err(unreadable)?;
    let mut reader = detect::reader_for(lines.ahead()).map_err(|cause| fail(None, cause.into()))?;
    let mut draft = Draft::default();
    draft.rule_override = options.rule;
    draft.keeps_trees = options.keeps_trees;
    // Text after the pattern is read too, so that a damaged gzip stream is noticed.
    while let Some(line) = lines.next_line().map_err(unreadable)? {
        draft.line = line.number;
        reader.line(&line, &mut draft).map_err(|cause| fail(Some(line.number), cause))?;
        if options.progress.is_cancelled() {
            return Err(fail(None, "loading was cancelled".into()));
        }
        if lines.bytes_read > SPARE_TEXT + TEXT_FOR_A_CHUNK * draft.chunk_count() + TEXT_FOR_A_NODE * draft.nodes {
            return Err(fail(
                Some(line.number),
                "the file is too large: over 64 MiB of its text describes no cells".into(),
            ));
        }
    }
    reader.finish(&mut draft).map_err(|cause| fail(Some(draft.line), cause))?;
    let ((state, line), states) = (draft.highest, draft.states());
    if u16::from(state) >= states {
        return Err(fail(Some(line), format!("cell state {state} does not exist in a {states}-state rule")));
    }
    draft.finish().map_err(|cause| fail(None, cause))
}

struct Metered<'a> {
    file: std::fs::File,
    done: u64,
    total: u64,
    progress: &'a Progress,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.done += count as u64;
        self.progress.report(self.done, self.total);
        Ok(count)
    }
}

pub fn read_file(path: &Path, options: &ReadOptions) -> Result<Pattern, PatternError> {
    let source_name = path.display().to_string();
    match std::fs::File::open(path).and_then(|file| Ok((file.metadata()?.len(), file))) {
        Ok((total, file)) => read(&source_name, Metered { file, done: 0, total, progress: &options.progress }, options),
        Err(error) => Err(PatternError { source_name, line: None, cause: error.to_string() }),
    }
}
