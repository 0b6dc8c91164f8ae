//! Looks among the last fires of a soup for one that, left alone, would never stop growing.

use std::collections::BTreeSet;

use super::board::{Group, bounds};
use super::groups::Groups;
use super::recogniser::MOST_CELLS;
use crate::engine::{Edit, Setup, Supply, new_tree_world};
use crate::gpu::GpuError;
use crate::job::Progress;
use crate::life::{Cells, EngineChoice, Rule, Topology};

/// Pieces this close belong to one fire, as the halves of a gun do. What is at rest this close is run with it.
const REACH: i64 = 20;

/// A fire is looked at after each power of two up to here. Hardly a methuselah lasts half as long.
const LAST_LOOK: u64 = 1 << 15;

/// More cells than this, and two for each generation, mean a rule in which every fire explodes.
const EXPLOSION: u128 = 3000;

enum Course {
    Ends,
    Grows,
    Explodes,
}

fn course_of(fire: &Group, rule: Rule) -> Result<Course, GpuError> {
    let setup = Setup { rule, topology: Topology::Plane, generation: 0, newest_row: None };
    let mut world =
        new_tree_world(Supply::on_demand(|| Err(GpuError::NoAdapter)), setup, None, EngineChoice::HashLife)?;
    world.edit(&Edit::stamp(Cells::from_iter(fire.iter().copied()).normalised()))?;
    let mut populations: Vec<u128> = Vec::new();
    for generation in (7..=LAST_LOOK.ilog2()).map(|power| 1 << power) {
        world.run(generation - world.generation())?;
        let population = world.summary()?.population;
        if population > EXPLOSION + 2 * u128::from(generation) {
            return Ok(Course::Explodes);
        }
        if populations.ends_with(&[population; 2]) {
            return Ok(Course::Ends);
        }
        populations.push(population);
    }
    let keeps_rising = populations.windows(2).rev().take(3).all(|pair| 4 * pair[1] > 5 * pair[0]);
    Ok(if keeps_rising { Course::Grows } else { Course::Ends })
}

/// Each fire with its surroundings, unless it is too large. `fragments` are the groups that do not repeat.
fn fires(groups: &Groups, fragments: &[usize]) -> Vec<Group> {
    let mut left: BTreeSet<usize> = fragments.iter().copied().collect();
    let mut fires = Vec::new();
    while let Some(first) = left.pop_first() {
        let mut area = bounds(&groups.all[first]);
        loop {
            let members = groups.within(area.grown(REACH));
            let before = area;
            for (member, shift) in members.iter().filter(|(member, _)| left.remove(member)) {
                area = area.union(bounds(&groups.all[*member]).moved(*shift));
            }
            if groups.population_of(&members) > MOST_CELLS {
                break;
            }
            if area == before {
                fires.push(groups.cells_of(&members));
                break;
            }
        }
    }
    fires
}

/// Those of the fires that grow, each with its surroundings.
pub fn growing(groups: &Groups, fragments: &[usize], rule: &Rule, progress: &Progress) -> Vec<Group> {
    let rule = rule.unmarked().unwrap_or(*rule);
    let mut growing = Vec::new();
    for fire in fires(groups, fragments).into_iter().take_while(|_| !progress.is_cancelled()) {
        match course_of(&fire, rule) {
            Ok(Course::Grows) => growing.push(fire),
            Ok(Course::Ends) => {}
            Ok(Course::Explodes) | Err(_) => break,
        }
    }
    growing
}
