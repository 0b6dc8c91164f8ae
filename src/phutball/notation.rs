//! Points, moves, diagrams and games as text. `docs/phutball.md` describes the format.

use std::fmt::Write;

use super::board::{Chain, MOST_COLUMNS, MOST_ROWS, Move, Position, Removal, Side, Spot};
use super::game::Game;

const VERSION: &str = "1";

/// From the point just off the left side; I is skipped.
const COLUMNS: &[u8; 17] = b"<ABCDEFGHJKLMNOPQ";

impl Position {
    pub fn column_name(column: i8) -> char {
        COLUMNS[(column + 1) as usize].into()
    }

    /// Rows are numbered from 1 at the bottom.
    pub fn name_of(&self, spot: Spot) -> String {
        format!("{}{}", Self::column_name(spot.column), self.rows - spot.row)
    }

    fn spot_named(&self, name: &str) -> Result<Spot, String> {
        let parse = || {
            let (letter, number) = name.split_at_checked(1)?;
            let column = COLUMNS.iter().position(|it| letter.as_bytes().eq_ignore_ascii_case(&[*it]))? as i8 - 1;
            let number = number.parse::<i8>().ok().filter(|number| (0..=self.rows + 1).contains(number))?;
            Some(Spot::new(self.rows - number, column))
        };
        parse().ok_or_else(|| format!("\"{name}\" is not a point on this board"))
    }

    /// As in `place H11`, `jump H12 K14` or `jump H12 K14 keep H11`.
    pub fn spell(&self, legal: &Move) -> String {
        let names = |spots: &[Spot]| spots.iter().map(|spot| self.name_of(*spot)).collect::<Vec<_>>().join(" ");
        match legal {
            Move::Place(spot) => format!("place {}", self.name_of(*spot)),
            Move::Jump { landings, removed } => {
                let chain = Chain::along(*self, Removal::Optional, landings.clone());
                let kept: Vec<Spot> = chain.jumped().into_iter().filter(|coin| !removed.contains(coin)).collect();
                format!("jump {}{}{}", names(landings), if kept.is_empty() { "" } else { " keep " }, names(&kept))
            }
        }
    }

    fn read_move(&self, words: &[&str], removal: Removal) -> Result<Move, String> {
        let spots =
            |names: &[&str]| names.iter().map(|name| self.spot_named(name)).collect::<Result<Vec<Spot>, String>>();
        match words {
            ["place", name] => Ok(Move::Place(self.spot_named(name)?)),
            ["jump", rest @ ..] => {
                let mut parts = rest.splitn(2, |word| *word == "keep");
                let mut chain = Chain::new(*self, removal);
                spots(parts.next().unwrap_or_default())?.into_iter().try_for_each(|landing| chain.hop(landing))?;
                let (kept, jumped) = (spots(parts.next().unwrap_or_default())?, chain.jumped());
                if !kept.iter().all(|coin| jumped.contains(coin)) {
                    return Err("only a coin that was jumped can be kept".into());
                }
                Ok(chain.finish(jumped.into_iter().filter(|coin| !kept.contains(coin)).collect()))
            }
            _ => Err("a move is \"place\" and one point, or \"jump\" and its landings".into()),
        }
    }

    fn diagram(&self) -> String {
        let symbol = |spot: Spot| {
            if spot == self.ball {
                '@'
            } else if self.has_coin(spot) {
                'o'
            } else {
                '.'
            }
        };
        (0..self.rows)
            .flat_map(|row| (0..self.columns).map(move |column| symbol(Spot::new(row, column))).chain(['\n']))
            .collect()
    }
}

/// A line number and a cause.
type Refusal = (usize, String);

fn read_diagram(rows: &[(usize, String)]) -> Result<Position, Refusal> {
    let (first_line, columns) =
        rows.first().map(|(line, row)| (*line, row.chars().count())).ok_or((1, "there is no diagram".into()))?;
    if rows.len() > MOST_ROWS as usize || columns > MOST_COLUMNS as usize || rows.len() < 2 {
        let cause = format!(
            "the diagram is {columns} wide and {} long; it can be up to {MOST_COLUMNS} wide and 2 to {MOST_ROWS} long",
            rows.len()
        );
        return Err((first_line, cause));
    }
    let (mut position, mut ball) = (Position::empty(columns as i8, rows.len() as i8, Spot::new(0, 0)), None);
    for (row, (line, text)) in rows.iter().enumerate() {
        if text.chars().count() != columns {
            return Err((*line, format!("this row has {} points, and the first has {columns}", text.chars().count())));
        }
        for (column, symbol) in text.chars().enumerate() {
            let spot = Spot::new(row as i8, column as i8);
            match symbol {
                '.' => {}
                'o' => position.set_coin(spot, true),
                '@' if ball.replace(spot).is_some() => return Err((*line, "there is a second ball".into())),
                '@' => position.ball = spot,
                _ => {
                    return Err((
                        *line,
                        format!("unexpected {symbol:?}; a diagram has '.' for a point, 'o' a coin and '@' the ball"),
                    ));
                }
            }
        }
    }
    ball.map(|_| position).ok_or((first_line, "the diagram has no ball ('@')".into()))
}

/// Reads a game or a bare diagram. `removal` overrides the file's.
pub fn read_game(text: &str, removal: Option<Removal>) -> Result<Game, Refusal> {
    let (mut rows, mut moves, mut first, mut written_removal) =
        (Vec::new(), Vec::new(), Side::Bottom, Removal::default());
    let text = text.to_lowercase();
    for (line, content) in (1..).zip(text.lines()) {
        let words: Vec<&str> = content.split('#').next().unwrap_or("").split_whitespace().collect();
        let numbered =
            words.first().is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit()) && words.len() > 1);
        match words[usize::from(numbered)..] {
            [] | ["phutball", VERSION] => {}
            ["phutball", version] => {
                return Err((line, format!("this Lifescope reads games of version {VERSION}, not {version}")));
            }
            ["removal", name] => written_removal = name.parse().map_err(|cause| (line, cause))?,
            ["first", name] => first = name.parse().map_err(|cause| (line, cause))?,
            [word, ..] if matches!(word, "place" | "jump") || !moves.is_empty() => {
                moves.push((line, words[usize::from(numbered)..].to_vec()))
            }
            _ => rows.push((line, words.concat())),
        }
    }
    let start = if rows.is_empty() && !moves.is_empty() { Position::standard() } else { read_diagram(&rows)? };
    let mut game = Game::new(start, removal.unwrap_or(written_removal), first);
    for (line, words) in moves {
        let played = game.position().read_move(&words, game.removal).and_then(|it| Ok(game.play(it)?));
        played.map_err(|cause| (line, format!("illegal move \"{}\": {cause}", words.join(" "))))?;
    }
    Ok(game)
}

pub fn write_game(game: &Game) -> String {
    let first = game.first.name().to_lowercase();
    let mut text = format!(
        "phutball {VERSION}\nremoval {}\nfirst {first}\n\n{}\n",
        game.removal.name(),
        game.positions()[0].diagram()
    );
    for (index, (position, played)) in game.positions().iter().zip(game.moves()).enumerate() {
        let _ = writeln!(text, "{}. {}", index + 1, position.spell(played));
    }
    text
}
