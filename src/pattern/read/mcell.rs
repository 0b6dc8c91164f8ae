//! Mirek's Cellebration files.

use super::draft::Draft;
use super::format::{Reader, tagged};
use super::lines::Line;
use super::runs::Runs;
use crate::life::{Bounds, Edges, Rule, RuleSpec, Size};

#[derive(Default)]
pub struct MCell {
    runs: Runs,
    board: Option<Size>,
    edges: Option<Edges>,
}

impl Reader for MCell {
    fn line(&mut self, line: &Line, draft: &mut Draft) -> Result<(), String> {
        let Some((tag, rest)) = tagged(&line.text) else { return Ok(()) };
        match tag.to_uppercase().as_str() {
            "GAME" if !matches!(rest.to_lowercase().as_str(), "life" | "generations" | "larger than life") => {
                return Err(format!("MCell's game \"{rest}\" is not supported"));
            }
            "RULE" => draft.set_rule(rest)?,
            "BOARD" => self.board = Some(rest.parse()?),
            "WRAP" => self.edges = Some(if rest == "0" { Edges::Dead } else { Edges::Wrap }),
            "N" => draft.about.name = Some(rest.into()),
            "D" => draft.comment(rest),
            "L" if !self.runs.has_ended => {
                self.runs.is_mcell = true;
                self.runs.feed(rest, draft)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn finish(&mut self, draft: &mut Draft) -> Result<(), String> {
        if !self.runs.is_mcell {
            return Err("there are no #L lines, and so no pattern data".into());
        }
        if let (Some(size), Some(edges)) = (self.board, self.edges) {
            let rule = draft.rule.map_or_else(Rule::life, |spec| spec.rule);
            draft.rule = Some(RuleSpec { rule, bounds: Some(Bounds { edges, size }) });
        }
        self.runs.finish()
    }
}
