//! Brian Silverman's WireWorld, in which electrons run along wires.

use super::{Definition, Diagram, Family, Fold, Looks};
use crate::life::Neighbourhood;

const HEAD: u8 = 1;
const TAIL: u8 = 2;
const WIRE: u8 = 3;

struct WireWorld;

impl Fold for WireWorld {
    /// The middle, and the heads beside it.
    type Kept = (u8, u8);

    fn take(&self, &(middle, heads): &Self::Kept, input: usize, state: u8) -> Self::Kept {
        if input == 0 { (state, 0) } else { (middle, heads + u8::from(state == HEAD)) }
    }

    fn result(&self, kept: &Self::Kept) -> u8 {
        match *kept {
            (0, _) => 0,
            (HEAD, _) => TAIL,
            (WIRE, 1 | 2) => HEAD,
            _ => WIRE,
        }
    }
}

pub fn define(name: String) -> Definition {
    let looks = Looks::listed([("electron head", [0, 128, 255]), ("electron tail", [255; 3]), ("wire", [200, 100, 0])]);
    let diagram = Diagram::of(&WireWorld, (0, 0), Diagram::inputs_of(Neighbourhood::Moore), 4).expect("it is small");
    Definition { name, family: Family::WireWorld, looks, diagram }
}
