//! A file gives the right cells, or is refused.

use std::path::Path;

use super::*;
use crate::life::tree::Tree;
use crate::life::{Cells, Point, RuleSpec, on_sheet};
use crate::pattern::{About, to_rle, write_macrocell};

fn parse(text: &str) -> Result<Pattern, String> {
    read("test", text.as_bytes(), &ReadOptions::default()).map_err(|error| error.to_string())
}

fn body(pattern: &Pattern) -> String {
    to_rle(&pattern.cells, pattern.rule_or_life()).lines().nth(1).unwrap().into()
}

fn assert_refused(texts: &[&str], cause: &str) {
    for text in texts {
        let message = parse(text).map(|pattern| body(&pattern)).expect_err(text);
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn reported_files_give_their_expected_cells() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/reported");
    let open = |name: &str| read_file(&folder.join(name), &ReadOptions::default());
    for (name, expected) in [
        ("black-on-white.png", "bo$2bo$3o!"),
        ("two-colours.png", "bo$2bo$3o!"),
        ("picture.gif", "bo$2bo$3o!"),
        ("spaces.txt", "2o$o$2o5b2o!"),
        ("old-rule-file.rle", "BA!"),
        ("rule-icons.rle", "BA!"),
    ] {
        assert_eq!(body(&open(name).unwrap()), expected, "{name}");
    }
    assert!(open("cut-off.rle").unwrap_err().cause.contains("cut off"));
}

#[test]
fn a_cut_off_file_is_refused() {
    assert_refused(
        &[
            "x = 3, y = 3\nbo$2bo$3",
            "x = 3, y = 3\nbo$2bo",
            "x = 3, y = 3\nbo$2bo$",
            "x = 7, y = 3\nbo$3bo$2o",
            "x = 3, y = 2\n3o$ob",
            "x = 2, y = 1, rule = 23/3/60\nAp",
            "[code]x = 7, y = 3\nbo$3bo$2o2b[/code]",
            "24bo$22bobo$12b2o6b2o\n12b2o$11bo",
            "x = 0, y = 0\n24bo$22bobo$12b2o6b2o\n12b2o$11bo",
            &"bo$2bo$".repeat(50),
            "3o$ob",
            "3D version=1\nx=2 y=1 z=3\n2o/o",
            "x = 2, y = 1, rule = 3D4/5\n2o/\n2o",
            "#MCell 4.20\n#L 3A$A.",
            "#MCell 4.20\n#L 3A$2",
            "[M2]\n*$\n**$\n4 0 0 0 2",
            "[M2] (golly 4.3)\n#R B3/S23\n$$*$",
        ],
        "cut off",
    );
}

#[test]
fn data_that_fills_its_header_or_is_short_needs_no_end_mark() {
    for (text, population) in [
        ("x = 3, y = 3\nbo$2bo$\n3o", 5),
        ("x = 3, y = 3\nbo$2bo$3o$\n", 5),
        ("x = 4, y = 2\n3ob$\no3b", 4),
        ("x = 0, y = 0\nbo$2bo$3o", 5),
        ("bo$2bo$3o", 5),
        ("```\nbo$2bo$3o\n```\nWhat is it?", 5),
        ("3D version=1\nx=2 y=1 z=2\n2o/\no", 3),
        ("[M2]\n**$", 2),
    ] {
        assert_eq!(parse(text).unwrap().population(), population, "{text}");
    }
}

fn random_cells(random: &mut fastrand::Rng, rule: Rule) -> Cells {
    let mut cell = || {
        let [x, y, z] = [random.i64(0..40), random.i64(0..12), random.i64(0..3)];
        let place = if rule.is_cubic() { on_sheet([x, y, z]) } else { Point::new(x - 20, y - 6) };
        (place, random.u16(1..rule.states()) as u8)
    };
    (0..30).map(|_| cell()).collect()
}

/// RLE cannot tell a cut after a live run in the last row, or the last layer, once the header's size is filled.
#[test]
fn a_prefix_of_saved_rle_is_refused_unless_it_fills_the_header() {
    let mut random = fastrand::Rng::with_seed(1);
    for rule in ["B3/S23", "23/3/60", "3D4/5"].repeat(4) {
        let rule: Rule = rule.parse().unwrap();
        let text = to_rle(&random_cells(&mut random, rule), rule);
        let whole = parse(&text).unwrap();
        let last_part = text.rfind(if rule.is_cubic() { '/' } else { '$' }).unwrap();
        for length in 0..text.len() {
            let Ok(cut) = parse(&text[..length]) else { continue };
            assert!(length > last_part, "{}", &text[..length]);
            assert!(rule.is_cubic() || cut.bounds() == whole.bounds());
            assert!(cut.cells.iter().all(|(cell, state)| whole.cells.get(cell) == state));
            assert!(text[..length].trim_end().ends_with(|it: char| matches!(it, 'o' | 'A'..='X' | '!')));
        }
    }
}

/// A macrocell file cannot tell a cut before its first leaf, or just after the first node of a level.
#[test]
fn a_prefix_of_a_saved_macrocell_file_is_refused_unless_it_is_a_whole_tree() {
    let mut random = fastrand::Rng::with_seed(1);
    for rule in ["B3/S23", "23/3/60"].repeat(3) {
        let spec: RuleSpec = rule.parse().unwrap();
        let (cells, mut bytes) = (random_cells(&mut random, spec.rule), Vec::new());
        let tree = Tree::of_cells(&cells, spec.rule.cell_format().planes() as usize);
        write_macrocell(&mut bytes, &tree, &About::default(), spec, 0, None).unwrap();
        let text = String::from_utf8(bytes).unwrap();
        assert!(parse(&text).unwrap().cells == cells);
        for length in 0..text.len() {
            let Ok(cut) = parse(&text[..length]) else { continue };
            let nodes = text[..length].lines().filter(|line| !line.starts_with(['#', '[']));
            let levels: Vec<u32> = nodes.map(|line| line.split(' ').next().unwrap().parse().unwrap_or(3)).collect();
            let is_first_of_level = levels.split_last().is_some_and(|(last, rest)| rest.iter().all(|it| it < last));
            assert!(cut.cells == cells || levels.is_empty() || is_first_of_level, "{}", &text[..length]);
        }
    }
}

#[test]
fn what_looks_like_cells_is_never_left_out() {
    assert_refused(
        &[
            "x = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!",
            "x = 3, y = 1\n3o! 2o$2o!",
            "x = 3, y = 1\n3o!\n.O.\nOOO",
            "2o$2o\nx = 3, y = 1\n3o!",
            "2o$2o! x = 3, y = 1\n3o!",
            "obobobo\n$3o!",
            "24.B3.2B\n$3A!",
            "[code]3o![/code] or [code]2o$2o![/code]",
            "OOO\n1 0 1\n",
            "OOO\nx\n",
            "+--\nOOO\n",
            "O..\n#..\nOOO",
            "##@\n.@.\n@@@",
            ".O. is the top of the glider\n..O\nOOO",
            "#Life 1.05\n**\n.*\n3 4",
            "#Life 1.06\n0 0\n1 1\nOOO",
            "#Life 1.06\n0 0\nbo$2bo$3o!",
            "#MCell 4.20\n#L .A$2.A$\n3A\n",
            "#MCell 4.20\n#L 2A!\n#L 3A\n",
            "xs4_33\nbo$2bo$3o!",
            "3D version=1\nx=1 y=1 z=1\no!\n2o/2o!",
            "[M2]\n*$\n[M2]\n**$",
            "```\n[M2]\n*$\n```\n4 1 1 1 1",
        ],
        "looks like cells",
    );
    let with_notes = parse("x = 3, y = 1\n3o!\n\n#C It becomes:\nx = 1, y = 3\no$o$o!").unwrap();
    assert_eq!((body(&with_notes).as_str(), with_notes.warnings.len()), ("3o!", 1));
    assert_refused(&["x = 3, y = 1\n3o!\n#N Block\n#C A second file.\nx = 2, y = 2\n2o$2o!"], "looks like cells");
    assert_refused(&["#Life 1.05\n#P\n**\n#P\n***"], "gives no place");
    assert_refused(&["#B ship\n#P\n**\n#E\n#I :ship 5 5"], "not supported");
    for text in ["Hi Bob!\nx = 3, y = 1\n3o!\n***\nIt costs $5. So... no!", "By J. O. Smith, 1971\nOOO\n---\nThanks!"] {
        assert_eq!(body(&parse(text).unwrap()), "3o!");
    }
}

#[test]
fn spaces_are_dead_cells_where_that_is_beyond_doubt() {
    let acorn = " O\n   O\nOO  OOO\n";
    for margin in ["", "    ", "\t", "> "] {
        let text: String = acorn.lines().map(|row| format!("{margin}{row}\r\n")).collect();
        assert_eq!(body(&parse(&text).unwrap()), "bo$3bo$2o2b3o!", "{text}");
    }
    assert_eq!(body(&parse("*  *\n\n** *").unwrap()), "o2bo2$2obo!");
    assert_refused(&["O O\nO O", ">  O\n>   O\n> OOO", "OO\n    O  O\n    OO"], "write");
    assert_refused(&[". O .\n. . O\nOOO"], "unexpected ' '");
}

/// The meanings are from LifeViewer's list of aliases and Golly's help.
#[test]
fn a_rules_name_in_a_file_means_what_other_programs_mean() {
    let rule_of = |name: &str| parse(&format!("x = 1, y = 1, rule = {name}\no!")).map(|it| it.rule.unwrap());
    for (name, meaning) in [
        ("Diamonds", "B2en3ij4a5e7e8/S1c2cek3-a4aiqw5aky"),
        ("diamondsHistory:T9,9", "B2en3ij4a5e7e8/S1c2cek3-a4aiqw5akyHistory:T9,9"),
        ("HexLife", "B3o/S234-o6H"),
        ("Hex Life", "B2o3m56/S2-p4oH"),
        ("Clouds", "B2e3aceij/S23-a4"),
        ("Conway++", "B3/S234c"),
        ("Conway--", "B3/S2-ei3"),
    ] {
        assert_eq!(rule_of(name), Ok(meaning.parse().unwrap()), "{name}");
    }
    for name in ["Bugs", "Majority"] {
        assert!(rule_of(name).unwrap_err().contains("write out the one you mean"));
    }
    assert!(parse("x=1 y=1 z=1 rule=Clouds\no!").unwrap().rule_or_life().is_cubic());
    assert_eq!(RuleSearchPath::default().rule("Diamonds").unwrap().to_string(), "B13/S012V");
}

#[test]
fn a_row_of_unknown_signs_is_refused_and_an_ornament_is_not() {
    for text in
        [".O.\n..O\n###", "###\n.O.\n..O", ".O.\n..O\n●●●", ".O.\n..O\nООО", "#Life 1.05\n#P 0 0\n.*.\n..*\n###"]
    {
        assert!(parse(text).is_err_and(|error| error.to_string().contains("looks like cells")), "{text}");
    }
    for text in ["########\n.O.\n..O\nOOO", ".O.\n..O\nOOO\n---", "!!!\n.O.\n..O\nOOO"] {
        assert_eq!(body(&parse(text).unwrap()), "bo$2bo$3o!", "{text}");
    }
}
