//! Reads a `@TABLE`: its headers, variables and lines.

use std::collections::HashMap;
use std::rc::Rc;

use super::section::{Flaw, Section};
use super::transitions::{TableLine, TableSymmetry, Term, Transitions};
use crate::life::Point;
use crate::life::automaton::Diagram;

/// When every bound variable and symmetry is written out.
const MOST_TRANSITIONS: u64 = 1_000_000;

/// As in Golly.
const LONGEST_VARIABLE: usize = 4000;

struct TableNeighbourhood {
    name: &'static str,
    neighbours: &'static [(i64, i64)],
    /// Besides `none` and `permute`.
    symmetries: &'static [&'static str],
}

#[rustfmt::skip]
const NEIGHBOURHOODS: [TableNeighbourhood; 4] = [
    TableNeighbourhood { name: "vonNeumann", neighbours: &[(0, -1), (1, 0), (0, 1), (-1, 0)],
        symmetries: &["rotate4", "rotate4reflect", "reflect_horizontal"] },
    TableNeighbourhood { name: "Moore", neighbours: &[(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)],
        symmetries: &["rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"] },
    TableNeighbourhood { name: "hexagonal", neighbours: &[(0, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1)],
        symmetries: &["rotate2", "rotate3", "rotate6", "rotate6reflect"] },
    TableNeighbourhood { name: "oneDimensional", neighbours: &[(-1, 0), (1, 0)], symmetries: &["reflect"] },
];

impl TableNeighbourhood {
    fn symmetry(&self, name: &str) -> Result<TableSymmetry, String> {
        let count = self.neighbours.len();
        let turns = match name {
            "permute" => return Ok(TableSymmetry::Permute),
            "reflect" if self.symmetries.contains(&name) => {
                return Ok(TableSymmetry::Orders(vec![vec![0, 1], vec![1, 0]]));
            }
            _ if name == "none" || self.symmetries.contains(&name) => {
                name.chars().find_map(|it| it.to_digit(10)).unwrap_or(1)
            }
            _ => {
                return Err(format!(
                    "the symmetries of {} are none, {} and permute",
                    self.name,
                    self.symmetries.join(", ")
                ));
            }
        };
        let turned = (0..count).step_by(count / turns as usize);
        let mut orders: Vec<Vec<usize>> =
            turned.map(|first| (0..count).map(|it| (first + it) % count).collect()).collect();
        if name.contains("reflect") {
            let mirror = |order: &Vec<usize>| (0..count).map(|it| order[(count - it) % count]).collect();
            orders.extend(orders.iter().map(mirror).collect::<Vec<_>>());
        }
        Ok(TableSymmetry::Orders(orders))
    }
}

#[derive(Default)]
struct TableReader<'a> {
    states: Option<u16>,
    neighbourhood: Option<&'static TableNeighbourhood>,
    symmetry: Option<Rc<TableSymmetry>>,
    variables: HashMap<&'a str, Rc<[u8]>>,
    lines: Vec<TableLine>,
    count: u64,
}

fn shown(word: &str) -> String {
    word.chars().take(40).collect()
}

impl<'a> TableReader<'a> {
    fn header(&mut self, key: &str, value: &str) -> Result<(), String> {
        let has_begun = !self.lines.is_empty() || !self.variables.is_empty();
        match key.trim().to_lowercase().as_str() {
            "n_states" if has_begun => return Err("n_states must come before the variables and transitions".into()),
            "n_states" => {
                self.states = Some(
                    value.parse().ok().filter(|it| (2..=256).contains(it)).ok_or("n_states must be from 2 to 256")?,
                );
            }
            "neighborhood" if self.symmetry.is_some() => return Err("neighborhood must come before symmetries".into()),
            "neighborhood" => {
                let found = NEIGHBOURHOODS.iter().find(|neighbourhood| neighbourhood.name.eq_ignore_ascii_case(value));
                self.neighbourhood =
                    Some(found.ok_or("the neighborhood must be vonNeumann, Moore, hexagonal or oneDimensional")?);
            }
            "symmetries" => {
                self.symmetry =
                    Some(self.neighbourhood.ok_or("neighborhood must come before symmetries")?.symmetry(value)?.into());
            }
            other => return Err(format!("\"{}\" is not n_states, neighborhood or symmetries", shown(other))),
        }
        Ok(())
    }

    fn members(&self, word: &str) -> Result<Rc<[u8]>, String> {
        let states = self.states.ok_or("n_states must come first")?;
        match (self.variables.get(word), word.parse::<u64>()) {
            (Some(members), _) => Ok(members.clone()),
            (_, Ok(state)) if state < states.into() => Ok([state as u8].into()),
            (_, Ok(state)) => Err(format!("state {state} does not exist in a {states}-state rule")),
            _ => Err(format!("\"{}\" is neither a state nor a variable defined so far", shown(word))),
        }
    }

    fn variable(&mut self, text: &'a str) -> Result<(), String> {
        if text.len() > LONGEST_VARIABLE {
            return Err(format!("a variable's line has {LONGEST_VARIABLE} characters at most"));
        }
        let mut words = text.split([' ', '\t', '=', '{', '}', ',']).filter(|word| !word.is_empty());
        let name = words.next().unwrap_or_default();
        let mut members = Vec::new();
        for word in words {
            let new: Vec<u8> = self.members(word)?.iter().copied().filter(|state| !members.contains(state)).collect();
            members.extend(new);
        }
        if members.is_empty() {
            return Err("a variable is written as var a={1,2}".into());
        }
        self.variables.insert(name, members.into());
        Ok(())
    }

    fn transition(&mut self, text: &str) -> Result<(), String> {
        let (Some(states), Some(neighbourhood), Some(symmetry)) =
            (self.states, self.neighbourhood, self.symmetry.clone())
        else {
            return Err("n_states, neighborhood and symmetries must come before the transitions".into());
        };
        let is_short = states <= 10 && self.variables.is_empty() && !text.contains(',');
        let mut words: Vec<&str> = match is_short {
            true => text.matches(|it: char| !it.is_whitespace()).collect(),
            false => text.split([',', ' ', '\t']).filter(|word| !word.is_empty()).collect(),
        };
        let needed = neighbourhood.neighbours.len() + 2;
        if words.len() < needed {
            return Err(format!(
                "the transition has {} entries, and {} takes {needed}",
                words.len(),
                neighbourhood.name
            ));
        }
        words.truncate(needed);

        let is_bound =
            |name: &&str| self.variables.contains_key(name) && words.iter().filter(|it| *it == name).count() > 1;
        let mut bound: Vec<&str> = words.iter().copied().filter(is_bound).collect();
        bound.sort_unstable();
        bound.dedup();
        let term =
            |word: &&str| bound.binary_search(word).map(Term::Bound).or_else(|_| self.members(word).map(Term::Any));
        let terms: Vec<Term> = words.iter().map(term).collect::<Result<_, _>>()?;
        if matches!(terms.last(), Some(Term::Any(members)) if members.len() > 1) {
            return Err("the result must be one state, or a variable that is also an input".into());
        }
        let line =
            TableLine { terms, bound: bound.iter().map(|name| self.variables[name].clone()).collect(), symmetry };
        self.count = self.count.saturating_add(line.count(MOST_TRANSITIONS));
        if self.count > MOST_TRANSITIONS {
            return Err(
                "the table is too large: with its bound variables and symmetries it has over 1,000,000 transitions"
                    .into(),
            );
        }
        self.lines.push(line);
        Ok(())
    }

    fn line(&mut self, text: &'a str) -> Result<(), String> {
        let is_variable = text.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("var"));
        match text.split_once(':') {
            _ if is_variable => self.variable(&text[3..]),
            Some((key, value)) if key.trim().chars().all(|it| it.is_alphabetic() || it == '_') => {
                self.header(key, value.trim())
            }
            _ => self.transition(text),
        }
    }
}

pub fn read(section: &Section<'_>) -> Result<Diagram, Flaw> {
    let mut table = TableReader::default();
    for (number, line) in section.code() {
        table.line(line).map_err(|cause| (number, cause))?;
    }
    let flaw = |cause: &str| (section.heading.0, cause.to_owned());
    let (states, neighbourhood) =
        table.states.zip(table.neighbourhood).ok_or(flaw("the table has no n_states or no neighborhood"))?;
    let inputs = [(0, 0)].iter().chain(neighbourhood.neighbours).map(|(x, y)| Point::new(*x, *y)).collect();
    Transitions::diagram(&table.lines, inputs, states)
        .ok_or(flaw("the table is too large: it tells too many neighbourhoods apart"))
}
