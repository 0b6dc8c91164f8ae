//! Rule tables, the built-in automata and glued edges.

use std::fmt::Write;
use std::fs;

use super::{Scratch, assert_agrees};

const LATTICES: [(&str, usize, &[&str]); 4] = [
    ("vonNeumann", 4, &["none", "rotate4", "rotate4reflect", "reflect_horizontal", "permute"]),
    ("Moore", 8, &["none", "rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal", "permute"]),
    ("hexagonal", 6, &["none", "rotate2", "rotate3", "rotate6", "rotate6reflect", "permute"]),
    ("oneDimensional", 2, &["none", "reflect", "permute"]),
];

/// With bound and free variables, and lines that overlap, so that their order matters.
fn random_table(random: &mut fastrand::Rng, lattice: &str, neighbours: usize, symmetry: &str) -> String {
    let states = random.u8(3..7);
    let mut text = format!("@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{lattice}\nsymmetries:{symmetry}\n");
    let mut all: Vec<String> = (0..states).map(|state| state.to_string()).collect();
    (0..neighbours).for_each(|index| writeln!(text, "var any{index}={{{}}}", all.join(",")).unwrap());
    for name in ["b", "a", "C"] {
        random.shuffle(&mut all);
        writeln!(text, "var {name}={{{}}}", all[..random.usize(2..4)].join(", ")).unwrap();
    }
    writeln!(text, "{}", vec!["0"; neighbours + 2].join(",")).unwrap();
    for _ in 0..14 {
        let particular =
            |random: &mut fastrand::Rng| random.choice(["0", "0", "1", "2", "a", "b", "C"]).unwrap().to_owned();
        let mut line: Vec<String> = (0..neighbours).map(|index| format!("any{index}")).collect();
        (0..3.min(neighbours)).for_each(|_| line[random.usize(..neighbours)] = particular(random));
        line.insert(0, particular(random));
        let copied = line.iter().rfind(|word| ["a", "b", "C"].contains(&word.as_str())).filter(|_| random.bool());
        line.push(copied.cloned().unwrap_or(random.u8(..states).to_string()));
        writeln!(text, "{} # why", line.join(",")).unwrap();
    }
    text
}

#[test]
fn random_tables_of_every_neighbourhood_and_symmetry_on_both_engines() {
    let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(5));
    for (lattice, neighbours, symmetries) in LATTICES {
        for symmetry in symmetries {
            fs::write(scratch.path("Random.rule"), random_table(&mut random, lattice, neighbours, symmetry)).unwrap();
            let edges = random.choice(["wrap", "dead", "open"]).unwrap();
            assert_agrees(&scratch, &format!("--rule Random --size 75x61 --seed 3 --edges {edges}"), "--engine gpu", 5);
            assert_agrees(&scratch, "--rule Random --size 40x30 --seed 4 --edges open", "--engine hashlife", 21);
        }
    }
}

#[test]
fn the_built_in_automata_and_a_tree() {
    let scratch = Scratch::new();
    for rule in ["JvN29", "Nobili32", "Hutton32", "WireWorld", "Langtons-Ant"] {
        assert_agrees(&scratch, &format!("--rule {rule} --size 500x401 --seed 3 --density 0.95"), "", 3);
        assert_agrees(&scratch, &format!("--rule {rule} --size 99 --seed 3 --edges open"), "--engine hashlife", 50);
    }
    // A soup of LifeHistory has only its first state, so it borrows the cells of another.
    fs::write(scratch.path("Seven.rule"), "@RULE Seven\n@TABLE\nn_states:7\nneighborhood:Moore\nsymmetries:none")
        .unwrap();
    scratch.json("run --rule Seven --size 200 --seed 1 -g 0 --output seven.rle");
    assert_agrees(&scratch, "seven.rle --rule LifeHistory", "", 9);
}

#[test]
fn every_kind_of_edge() {
    let scratch = Scratch::new();
    let suffixes = [
        "K70*,41",
        "K70*+1,41",
        "K33*+1,8",
        "K65,42*",
        "K65,42*+1",
        "K5,3",
        "C70,41",
        "C32,32",
        "S67",
        "S3",
        "T70+9,41",
        "T70,41-50",
        "T0,41",
        "T37,0",
        "P0,41",
        "P37,0",
    ];
    for suffix in suffixes {
        // The last is lopsided, so that a mirror in the wrong place would show.
        for rule in ["B3/S23", "B03/S23", "345/2/4", "JvN29"] {
            let size = match suffix {
                "T0,41" | "P0,41" => "--size 50x41",
                "T37,0" | "P37,0" => "--size 37x50",
                _ => "",
            };
            assert_agrees(&scratch, &format!("--rule {rule}:{suffix} {size} --seed 3"), "", 40);
        }
    }
    // Far enough for the grid to move along its tube.
    assert_agrees(&scratch, "--rule B2/S:T0,9 --size 20x9 --seed 3", "", 900);
    assert_agrees(&scratch, "--rule B2/S:P9,0 --size 9x20 --seed 3", "", 900);
}
