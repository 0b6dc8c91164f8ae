//! The plainest possible stepper, for tests. It shares no logic with the kernels.

use super::{Cells, Edges, Point, Reach, Rect, Rule, Soup, SoupShape, Symmetry};

/// One generation on from `generation`. `area` is the grid, and is ignored on the open plane.
pub fn step(cells: &Cells, rule: &Rule, edges: Edges, area: Rect, generation: u64) -> Cells {
    let range = i64::from(rule.range());
    let area = if edges == Edges::Open { cells.bounds().unwrap_or_default().grown(range) } else { area };
    let padded = area.grown(range);
    let live: Vec<bool> =
        padded.points().map(|at| cells.get(if edges == Edges::Wrap { area.wrap(at) } else { at }) == 1).collect();
    let alive = |at: Point| live[((at.y - padded.y) * padded.width + at.x - padded.x) as usize];
    let offsets = Rect::new(0, 0, 1, 1).grown(range);
    let thrives = |at: Point| match rule {
        Rule::Local(rule) => {
            let (b0, s8) = (rule.table.get(0), rule.table.get(511));
            let background = |generation: u64| b0 && (s8 || generation % 2 == 1);
            let real = |offset| usize::from(alive(at + offset) != background(generation));
            rule.table.get(offsets.points().fold(0, |block, offset| block * 2 + real(offset)))
                != background(generation + 1)
        }
        Rule::Larger(rule) => {
            let counted = offsets.points().filter(|offset| match rule.reach {
                _ if *offset == Point::default() => rule.counts_middle,
                Reach::Square => true,
                Reach::Diamond => offset.x.abs() + offset.y.abs() <= range,
                Reach::Circle => (offset.x as f64).hypot(offset.y as f64) < range as f64 + 0.5,
            });
            let count = counted.filter(|offset| alive(at + *offset)).count() as u32;
            let [least, most] = if alive(at) { rule.survival } else { rule.birth };
            (least..=most).contains(&count)
        }
        Rule::Elementary(_) => unreachable!("use elementary_rows"),
    };
    let next = |at: Point| match cells.get(at) {
        0 => u8::from(thrives(at)),
        1 if thrives(at) => 1,
        state => ((u16::from(state) + 1) % rule.states()) as u8,
    };
    area.points().map(|at| (at, next(at))).collect()
}

pub fn run(cells: &Cells, rule: &Rule, edges: Edges, area: Rect, generations: u64) -> Cells {
    (0..generations).fold(cells.clone(), |cells, generation| step(&cells, rule, edges, area, generation))
}

/// The first row and one more for each generation.
pub fn elementary_rows(number: u8, first: Vec<bool>, wraps: bool, generations: usize) -> Vec<Vec<bool>> {
    let next = |row: &Vec<bool>| {
        let width = row.len() as i64;
        let cell = |x: i64| u8::from((wraps || (0..width).contains(&x)) && row[x.rem_euclid(width) as usize]);
        Some((0..width).map(|x| number >> (4 * cell(x - 1) + 2 * cell(x) + cell(x + 1)) & 1 == 1).collect())
    };
    std::iter::successors(Some(first), next).take(generations + 1).collect()
}

fn mix(x: u32) -> u32 {
    let x = (x ^ x >> 16).wrapping_mul(0x7feb_352d);
    let x = (x ^ x >> 15).wrapping_mul(0x846c_a68b);
    x ^ x >> 16
}

/// `place` is in 65,536ths of the soup, which is `spots` spots each way.
fn terrain(seed: u64, spots: [i64; 2], place: [i64; 2]) -> i64 {
    let longest = spots[0].max(spots[1]);
    let base = mix(mix(seed as u32) ^ (seed >> 32) as u32);
    let (mut sum, mut weight) = (0, 256);
    for level in (0..11).filter(|level| *level == 0 || 8 << level <= longest) {
        let key = mix(base.wrapping_add(level));
        let lattice = spots.map(|spots| ((4 * spots + longest / 2) / longest).max(1) << level);
        let [u, v] = [0, 1].map(|axis| (place[axis] + i64::from(key >> (16 * axis))) % 65_536 * lattice[axis]);
        let [dx, dy] = [u, v].map(|position| position % 65_536 / 16);
        let corner = |i: i64, j: i64| {
            let column = mix(key.wrapping_add(((u / 65_536 + i) % lattice[0]) as u32));
            let hash = i64::from(mix(column.wrapping_add(((v / 65_536 + j) % lattice[1]) as u32)));
            ((hash % 256 - 128) * (dx - 4096 * i) + (hash / 256 % 256 - 128) * (dy - 4096 * j)) >> 7
        };
        let blend = |a: i64, b: i64, f: i64| a + (((b - a) * (f * f / 4096 * (12_288 - 2 * f) / 4096)) >> 12);
        sum += (blend(blend(corner(0, 0), corner(1, 0), dx), blend(corner(0, 1), corner(1, 1), dx), dy) * weight) >> 8;
        weight = weight * 23 / 32;
    }
    sum
}

fn density_at(soup: Soup, area: Rect, x: i64, y: i64) -> i64 {
    let density = i64::from(soup.density.fixed_point());
    let spots = [area.width, area.height].map(|cells| (cells + 7) / 8);
    let place = [0, 1].map(|axis| ([x, y][axis] / 8 * 65_536 + 32_768) / spots[axis]);
    match soup.form.shape {
        SoupShape::Even => density,
        SoupShape::Gradient => {
            let along = (place[0] * 16 / 15).min((65_536 - place[0]) * 16);
            (density.min(65_535) * along / 32_768).min(65_535)
        }
        SoupShape::Islands => {
            let height = (((terrain(soup.seed, spots, place) + 1200) * 72) >> 10).clamp(0, 256);
            density.min(65_535) * height * height / 65_536
        }
        SoupShape::Disc => {
            let diameter = area.width.min(area.height) * 7 / 8;
            let shift = diameter.max(1).ilog2().saturating_sub(13);
            let [across, down] = [2 * x + 1 - area.width, 2 * y + 1 - area.height].map(|halves| halves.abs() >> shift);
            if across * across + down * down <= (diameter >> shift).pow(2) { density } else { 0 }
        }
    }
}

/// The soup formula of `docs/formats.md`, a cell at a time.
pub fn soup(soup: Soup, area: Rect) -> Cells {
    let area = soup.form.symmetry.part_of(area);
    let alive = |at: &Point| {
        let (x, y) = (at.x - area.x, at.y - area.y);
        let (right, below) = (area.width - 1 - x, area.height - 1 - y);
        let alike = [(x, y), (right, below), (below, x), (y, right), (right, y), (x, below), (y, x), (below, right)];
        let used: &[usize] = match soup.form.symmetry {
            Symmetry::C1 => &[0],
            Symmetry::C2 => &[0, 1],
            Symmetry::C4 => &[0, 1, 2, 3],
            Symmetry::D2 => &[0, 4],
            Symmetry::D4 => &[0, 1, 4, 5],
            Symmetry::D8 => &[0, 1, 2, 3, 4, 5, 6, 7],
        };
        let (x, y) = used.iter().map(|index| alike[*index]).min_by_key(|(x, y)| (*y, *x)).unwrap_or((x, y));
        let row = mix(mix(soup.seed as u32).wrapping_add(y as u32));
        let column = mix(mix((soup.seed >> 32) as u32 ^ 0x9e37_79b9).wrapping_add(x as u32 / 32));
        let digit = |place: u32| mix(mix(row.wrapping_add(place)) ^ column) >> (x % 32) & 1;
        i64::from((0..16).map(|place| (1 - digit(place)) << place).sum::<u32>()) < density_at(soup, area, x, y)
    };
    area.points().filter(alive).collect()
}
