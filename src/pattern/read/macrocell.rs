//! Golly's quadtree format. The tree is measured as it is read, and expanded only if it is within the limits.

use super::draft::{Draft, FARTHEST, check_chunks, check_extent, excerpt};
use super::format::{Reader, tagged};
use super::lines::Line;
use super::rle::parse_generation;
use crate::life::{Cells, Point, Rect};

const LEAF_LEVEL: u32 = 3;
const CHUNK_LEVEL: u32 = 5;

/// Keeps every coordinate within 64 bits.
const HIGHEST_LEVEL: u32 = 60;

enum Content {
    Rows([u8; 8]),
    States([u8; 4]),
    Quarters([usize; 4]),
}

struct Node {
    level: u32,
    content: Content,
    bounds: Option<Rect>,
    /// The 32×32 squares with live cells.
    chunks: u64,
}

#[derive(Default)]
pub struct Macrocell {
    nodes: Vec<Node>,
    has_begun: bool,
    has_ended: bool,
}

fn quarter_corner(index: usize, level: u32) -> Point {
    Point::new((index as i64 % 2) << (level - 1), (index as i64 / 2) << (level - 1))
}

fn small_node(level: u32, content: Content, cells: impl Iterator<Item = Point>) -> Node {
    let bounds = cells.map(|cell| Rect::spanning(cell, cell)).reduce(Rect::union);
    Node { level, content, bounds, chunks: bounds.is_some().into() }
}

fn leaf(text: &str) -> Result<Node, String> {
    let (mut rows, mut cells) = ([0_u8; 8], Vec::new());
    for (y, row) in text.split('$').enumerate() {
        for (x, symbol) in row.chars().enumerate() {
            match symbol {
                '*' if x < 8 && y < 8 => {
                    rows[y] |= 1 << x;
                    cells.push(Point::new(x as i64, y as i64));
                }
                '*' => return Err("a leaf is larger than 8x8".into()),
                '.' => {}
                _ => return Err(format!("unexpected {symbol:?} in a leaf")),
            }
        }
    }
    Ok(small_node(LEAF_LEVEL, Content::Rows(rows), cells.into_iter()))
}

impl Macrocell {
    fn branch(&self, text: &str, flattens: bool) -> Result<Node, String> {
        let numbers: Option<Vec<usize>> = text.split_whitespace().map(|word| word.parse().ok()).collect();
        let Some(&[level, a, b, c, d]) = numbers.as_deref() else {
            return Err(format!("\"{}\" is not a level and four node numbers", excerpt(text)));
        };
        let level = u32::try_from(level).ok().filter(|level| (1..=HIGHEST_LEVEL).contains(level));
        let level = level
            .ok_or(format!("the pattern is too large or damaged: a node's level is outside 1 to {HIGHEST_LEVEL}"))?;
        if level == 1 {
            if a.max(b).max(c).max(d) > 255 {
                return Err("a cell state is above the maximum of 255".into());
            }
            let states = [a, b, c, d].map(|state| if flattens { state % 2 } else { state } as u8);
            let cells = (0..4).filter(|index| states[*index] != 0).map(|index| quarter_corner(index, 1));
            return Ok(small_node(1, Content::States(states), cells));
        }
        let this = self.nodes.len() + 1;
        let mut node = Node { level, content: Content::Quarters([a, b, c, d]), bounds: None, chunks: 0 };
        for (index, number) in [a, b, c, d].into_iter().enumerate().filter(|(_, number)| *number != 0) {
            let child = self
                .nodes
                .get(number - 1)
                .ok_or_else(|| format!("node {this} refers to node {number}, which is not defined yet"))?;
            if child.level + 1 != level {
                return Err(format!(
                    "node {this} is of level {level}, but its node {number} is of level {}",
                    child.level
                ));
            }
            let bounds = child.bounds.map(|bounds| bounds.moved(quarter_corner(index, level)));
            node.bounds = node.bounds.into_iter().chain(bounds).reduce(Rect::union);
            node.chunks = if level <= CHUNK_LEVEL {
                node.chunks.max(child.chunks)
            } else {
                node.chunks.saturating_add(child.chunks)
            };
        }
        Ok(node)
    }

    fn expand(&self, node: &Node, corner: Point, cells: &mut Cells) {
        match node.content {
            _ if node.bounds.is_none() => {}
            Content::Rows(rows) => cells.merge_rows(corner, 0, &rows.map(u32::from)),
            Content::States(states) => {
                (0..4).for_each(|index| cells.set(corner + quarter_corner(index, 1), states[index]))
            }
            Content::Quarters(numbers) => {
                for (index, number) in numbers.into_iter().enumerate().filter(|(_, number)| *number != 0) {
                    self.expand(&self.nodes[number - 1], corner + quarter_corner(index, node.level), cells);
                }
            }
        }
    }
}

impl Reader for Macrocell {
    fn line(&mut self, line: &Line, draft: &mut Draft) -> Result<(), String> {
        let text = line.text.as_str();
        self.has_begun |= text.starts_with('[');
        match tagged(text) {
            Some(("R" | "r", rule)) => draft.set_rule(rule)?,
            Some(("G" | "g", generation)) => draft.generation = parse_generation(generation)?,
            Some(("N" | "n", name)) => draft.about.name = Some(name.into()),
            Some(("FRAMES", _)) => return Err("a Golly timeline, with several frames, is not supported".into()),
            Some((_, comment)) => draft.comment(comment),
            None if !self.has_begun || self.has_ended => {}
            None if text.starts_with(['.', '*', '$']) => self.nodes.push(leaf(text)?),
            None if text.starts_with(|c: char| c.is_ascii_digit()) => {
                if draft.flattens && text.starts_with("1 ") && text.split(' ').any(|state| state == "6") {
                    draft.warn_of_boundary_cells();
                }
                self.nodes.push(self.branch(text, draft.flattens)?);
            }
            // A sentence may follow the tree.
            None if text.contains(' ') || text.is_empty() || text.starts_with('[') => {}
            None => return Err(format!("\"{}\" is neither a leaf nor a node", excerpt(text))),
        }
        self.has_ended |= line.closes_block && !self.nodes.is_empty();
        Ok(())
    }

    fn finish(&mut self, draft: &mut Draft) -> Result<(), String> {
        let Some((root, bounds)) = self.nodes.last().and_then(|root| Some((root, root.bounds?))) else { return Ok(()) };
        check_extent(bounds)?;
        check_chunks(root.chunks)?;
        let half = 1 << (root.level - 1);
        let corner = Point::new(-half, 1 - half);
        if (corner.x + bounds.x).abs().max((corner.y + bounds.y).abs()) > FARTHEST {
            return Err(format!("the pattern lies farther than {FARTHEST} cells from the origin"));
        }
        let mut cells = Cells::default();
        self.expand(root, corner, &mut cells);
        draft.set_cells(cells);
        draft.position = Some(Point::default());
        Ok(())
    }
}
