use std::io::Write;
use std::path::{Path, PathBuf};

use proptest::prelude::*;

use super::*;
use crate::life::{Point, Rule, RuleSpec};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn table(folder: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(fixture(folder).join("expected.tsv")).unwrap();
    text.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

fn parse(bytes: impl AsRef<[u8]>) -> Result<Pattern, PatternError> {
    read("test", bytes.as_ref(), &ReadOptions::default())
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn ordinary(name: &str) -> Vec<u8> {
    std::fs::read(fixture("ordinary").join(name)).unwrap()
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

#[test]
fn ordinary_files_give_their_expected_cells() {
    for row in table("ordinary") {
        let pattern = parse(ordinary(&row[0])).unwrap_or_else(|error| panic!("{}: {error}", row[0]));
        let spec = pattern.rule.unwrap_or(RuleSpec { rule: Rule::life(), bounds: None });
        let bounds = pattern.cells.bounds().unwrap_or_default();
        let body = to_rle(&pattern.cells, spec.rule).lines().skip(1).collect();
        let found = [
            spec.to_string(),
            pattern.cells.population().to_string(),
            bounds.width.to_string(),
            bounds.height.to_string(),
            body,
        ];
        assert_eq!(found, row[1..6], "{}", row[0]);
    }
}

#[test]
fn files_from_other_programs_give_their_expected_cells() {
    for row in table("foreign") {
        let pattern = read_file(&fixture("foreign").join(&row[0]), &ReadOptions::default()).unwrap();
        let rule = pattern.rule_or_life();
        assert!(row[1] == "-" || row[1] == rule.to_string(), "{}: {rule}", row[0]);
        assert_eq!(to_rle(&pattern.cells, rule).lines().nth(1), Some(row[2].as_str()), "{}", row[0]);
        assert!(pattern.warnings.is_empty(), "{:?}", pattern.warnings);
    }
}

#[test]
fn a_short_rle_an_address_and_mcells_board_are_read() {
    let named = |name: &str| Source::named(name, Path::new("")).read(&ReadOptions::default()).unwrap();
    assert_eq!(named("5o!").population(), 5);
    assert_eq!(named("https://catagolue.hatsya.com/object/xp2_7/b36s23").rule_or_life().to_string(), "B36/S23");
    let mcell = parse("#MCell 4.00\n#GAME Rules table\n#GOLLY WireWorld\n#RULE 1,0,0\n#BOARD 20x10\n#L ABC").unwrap();
    assert_eq!(mcell.rule.unwrap().to_string(), "WireWorld:P20,10");
}

#[test]
fn refused_files_name_their_file_and_cause() {
    let causes = [
        ("empty-file.rle", "the file is empty"),
        ("comments-only.rle", "only comments"),
        ("garbage-prose.txt", "not a recognised pattern format"),
        ("garbage-binary.rle", "binary data"),
        ("unknown-rule.rle", "line 1: unknown rule \"MyOwnRule\""),
        ("rule-b9.rle", "neighbour count 9 is above the maximum of 8"),
        ("run-count-overflow.rle", "line 2: a run count is too large"),
        ("absurd-header-size.rle", "width or height is too large"),
        ("state-beyond-rule.rle", "line 2: cell state 6 does not exist in a 4-state rule"),
        ("larger-than-its-torus.rle", "the 5x4 pattern does not fit its 4x3 grid"),
        ("truncated-gzip.rle.gz", "gzip data is truncated"),
        ("macrocell-forward-reference.mc", "line 4: node 2 refers to node 3, which is not defined yet"),
        ("life106-missing-coordinate.lif", "line 4: there is one coordinate instead of two"),
    ];
    assert_eq!(causes.len(), table("refused").len());
    for (name, cause) in causes {
        let message = read_file(&fixture("refused").join(name), &ReadOptions::default()).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}

#[test]
fn variations_of_a_file_load_the_same() {
    let utf16 = |text: &str, mark: &str, order: fn(u16) -> [u8; 2]| {
        format!("{mark}{text}").encode_utf16().flat_map(order).collect::<Vec<u8>>()
    };
    for name in [
        "plain.rle",
        "no-header.rle",
        "blank-rows.cells",
        "life105-two-blocks.lif",
        "macrocell.mc",
        "mcell-generations.mcl",
        "apgcode.txt",
    ] {
        let text = String::from_utf8(ordinary(name)).unwrap();
        let clean = parse(&text).unwrap();
        let each_line =
            |before: &str, after: &str| text.lines().map(|line| format!("{before}{line}{after}\n")).collect::<String>();
        let variations: Vec<Vec<u8>> = vec![
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.trim_end().into(),
            text.to_uppercase().into(),
            format!("\u{feff}\n\n{text}\n\n\u{1a}").into(),
            text.replace(' ', "\u{a0}").into(),
            text.replace(' ', " \t ").into(),
            each_line("    ", "  ").into(),
            each_line("> ", "").into(),
            format!("Look what I found:\n```text\n{text}```\nIsn't it odd?\n").into(),
            format!("Here it is: [code]{}[/code]\nThanks, Sam", text.trim_end()).into(),
            utf16(&text, "\u{feff}", u16::to_le_bytes),
            utf16(&text, "\u{feff}", u16::to_be_bytes),
            format!("{}{text}", "#C a long story\n".repeat(if name == "plain.rle" { 80_000 } else { 0 })).into(),
            each_line("", "<br />").into(),
            gzipped(text.as_bytes()),
        ];
        for (index, bytes) in variations.iter().enumerate() {
            let varied = parse(bytes).unwrap_or_else(|error| panic!("{name}, variation {index}: {error}"));
            assert!(varied.cells == clean.cells && varied.rule == clean.rule, "{name}, variation {index}");
        }
    }
}

#[test]
fn positions_names_and_split_counts_are_read() {
    let placed = parse(ordinary("cxrle-pos-gen.rle")).unwrap();
    assert_eq!((placed.cells.bounds().unwrap().corner(), placed.generation), (Point::new(-7, 9), 120));
    let about = parse(ordinary("name-author-comment.rle")).unwrap().about;
    assert_eq!(
        (about.name.unwrap().as_str(), about.author.unwrap().as_str(), about.comments.len()),
        ("Bent hook", "A. Tester", 2)
    );
    assert_eq!(parse("x = 12, y = 1, rule = B36 / S23\n1\n2o!").unwrap().cells.population(), 12);
    assert_eq!(parse("#Life 1.06\n-5 7\n3 -2\n").unwrap().cells.get(Point::new(-5, 7)), 1);
    let as_life = ReadOptions { rule: Some(Rule::life()), ..ReadOptions::default() };
    let flattened = read("it", &ordinary("lifehistory.rle")[..], &as_life).unwrap();
    assert_eq!((flattened.population(), flattened.warnings.len()), (8, 1));
    assert_eq!(parse(b"#N caf\xe9 cr\xe8me\no!").unwrap().about.name.unwrap(), "café crème");
}

#[test]
fn damaged_data_is_refused_and_not_skipped() {
    for text in [
        "O?O\nOOO\n",
        "OOO\nsome words\nO.O\n",
        "x = 3, y = 1\n3o?o!",
        "x = 3, y = 2\n3o$2",
        "x = 2, y = 1\nAB!",
        "xs5_33",
        " O\n  O\nOOO",
        "rule = B36/S23\n3o$o!",
        "x = 3, y = 3\n",
    ] {
        assert!(parse(text).is_err(), "{text}");
    }
}

#[test]
fn tiny_files_cannot_ask_for_the_earth() {
    let doubling =
        |levels: usize| (4..=levels).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect::<String>();
    let bombs = [
        b"x = 1, y = 1\n999999999o!".to_vec(),
        format!("x = 1, y = 1\n{}!", "1000000o32$".repeat(20_000)).into(),
        format!("[M2]\n*$\n{}", doubling(20)).into(),
        format!("[M2]\n*$\n{}", doubling(58)).into(),
        gzipped(&[b"x = 1, y = 1\n".as_slice(), &vec![b' '; 80 << 20]].concat()),
    ];
    for bomb in bombs {
        assert!(parse(bomb).unwrap_err().cause.contains("too large"));
    }
    assert_eq!(parse("x = 1, y = 1\no4611686018427387904$4611686018427387904bo!").unwrap().cells.chunk_count(), 2);
    for text in ["#CXRLE Pos=4611686018427387904,0\n3o!", "#Life 1.06\n-4611686018427387904 0\n4611686018427387904 0\n"]
    {
        assert!(parse(text).unwrap_err().cause.contains("too large"), "{text}");
    }
    let tree = read(
        "it",
        format!("[M2]\n*$\n{}", doubling(58)).as_bytes(),
        &ReadOptions { keeps_trees: true, ..Default::default() },
    );
    assert_eq!(tree.unwrap().population(), 1 << 110);
}

#[test]
fn the_catalogue_is_searched_by_name_kind_period_and_discoverer() {
    let ids = |query: &str| catalogue::search(query).iter().map(|entry| entry.id.as_str()).collect::<Vec<_>>();
    assert_eq!(ids("glider")[0], "glider");
    assert_eq!(ids("gun gosper period 30"), ["gosper-glider-gun"]);
    assert!(
        ids("c/7").contains(&"loafer")
            && ids("still life").contains(&"block")
            && ids("p15").contains(&"pentadecathlon")
    );
    assert_eq!(catalogue::near("gosper-glidr-gun")[0], "gosper-glider-gun");
    assert!(catalogue::entries().iter().all(|entry| std::ptr::eq(catalogue::find(&entry.id).unwrap(), entry)));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn written_files_read_back(
        points in prop::collection::vec((-90_i64..90, -40_i64..40, 1_u8..), 0..300),
        states in prop::sample::select(vec![2_u16, 2, 3, 30, 256]),
        words in prop::collection::vec("(?s).{0,20}|x = 1, y = 1\no!|XRLE Pos=1,1|\\[/code\\]|Rule: W30\r#r 1/1", 3),
        generation: u32,
    ) {
        let cells: crate::life::Cells = points.iter().map(|(x, y, state)| (Point::new(*x, *y), (u16::from(*state) % states) as u8)).collect();
        let about = About { name: Some(words[0].clone()), author: Some(words[1].clone()), comments: vec![words[2].clone()] };
        let (rule, bounds) = (format!("23/36/{states}:T200,100").parse().unwrap(), cells.bounds().unwrap_or_default());
        let header = Header { cuboid: Default::default(), space: None, about: &about, rule, bounds, placement: Some((bounds.corner(), generation.into())), newest_row: None };
        let written = |format| {
            let mut writer = Writer::new(Vec::new(), format, &header)?;
            writer.write(&cells)?;
            writer.finish()
        };
        let rle = written(Format::Rle).unwrap();
        for back in [parse(&rle).unwrap(), parse(gzipped(&rle)).unwrap()] {
            prop_assert!(back.cells == cells && back.rule == Some(rule) && back.generation == u64::from(generation));
        }
        let mut macrocell = Vec::new();
        let tree = crate::life::tree::Tree::of_cells(&cells, rule.rule.cell_format().planes() as usize);
        write_macrocell(&mut macrocell, &tree, &about, rule, generation.into(), None).unwrap();
        let back = parse(macrocell).unwrap();
        prop_assert!(back.cells == cells && back.rule == Some(rule) && back.generation == u64::from(generation));
        prop_assert_eq!(written(Format::Plaintext).is_ok(), states == 2);
        if states == 2 {
            let back = parse(written(Format::Plaintext).unwrap()).unwrap();
            prop_assert!(back.cells.normalised() == cells.normalised() && back.rule == Some(rule));
            let decoded: crate::life::Cells = apgcode::decode(&format!("xp2_{}", apgcode::encode(&cells))).unwrap().into_iter().collect();
            prop_assert!(decoded == cells.normalised());
        }
    }
}

#[test]
fn mutated_files_never_panic() {
    let (mut random, mut outcomes) = (fastrand::Rng::with_seed(1), [0; 2]);
    for row in table("ordinary") {
        let original = ordinary(&row[0]);
        for _ in 0..400 {
            let mut bytes = original.clone();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..bytes.len());
                match random.u8(..4) {
                    0 => bytes[at] = random.u8(..),
                    1 => bytes[at] = original[random.usize(..original.len())],
                    2 => {
                        // Counts of middling length are millions of cells, and only slow.
                        let digits = random.choice([1, 2, 3, 4, 11, 15, 19]).unwrap();
                        _ = bytes.splice(at..at, random.u64(..).to_string().bytes().take(digits));
                    }
                    _ => {
                        _ = bytes
                            .splice(at..at, "é−$\n#![:-".chars().nth(random.usize(..9)).unwrap().to_string().bytes())
                    }
                }
            }
            outcomes[usize::from(parse(&bytes).is_ok())] += 1;
        }
    }
    assert!(outcomes.iter().all(|count| *count > 1000), "{outcomes:?}");
}
