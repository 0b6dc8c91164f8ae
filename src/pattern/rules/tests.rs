use super::*;
use crate::life::automaton::Icon;
use crate::life::{Automaton, Point};
use crate::pattern::{ReadOptions, read, read_file, to_rle, write_macrocell};

const HEAD: &str = "@RULE Mine\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n";

fn load(text: &str) -> Result<Automaton, String> {
    let files = vec![RuleFile { place: "Mine.rule".into(), first_line: 1, text: text.into() }];
    let rule = RuleSearchPath { files, deck_folders: Vec::new(), folders: Vec::new() }
        .rule("Mine")
        .map_err(|error| error.to_string())?;
    Ok(rule.automaton().unwrap())
}

#[test]
fn a_bad_rule_is_refused_with_its_line_and_cause() {
    let all: Vec<String> = (0..=255).map(|state| state.to_string()).collect();
    let variables: String = "abcd".chars().map(|name| format!("var {name}={{{}}}\n", all.join(","))).collect();
    let huge = format!(
        "@RULE Mine\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:permute\n{variables}a,a,b,b,c,c,d,d,0,1"
    );
    for (text, cause) in [
        (format!("{HEAD}0,1,0,0,0"), "line 6: the transition has 5 entries"),
        (format!("{HEAD}\n0,1,0,0,0,3"), "line 7: state 3 does not exist"),
        (format!("{HEAD}0,a,0,0,0,1"), "line 6: \"a\" is neither"),
        (format!("{HEAD}var a={{1,2}}\n0,1,0,0,0,a"), "line 7: the result must be"),
        (HEAD.replace("rotate4", "rotate8"), "line 5: the symmetries of vonNeumann are"),
        (HEAD.replace(":3", ":300"), "line 3: n_states must be"),
        ("@RULE Mine\n@TREE\nnum_states=2\nnum_neighbors=4\n1 0 1\n2 0 1".into(), "line 6: 1 is not an earlier node"),
        ("@RULE Mine\n@TREE\nnum_states=2\nnum_neighbors=4\n1 0 1".into(), "line 5: the last node must be of level 5"),
        ("@RULE Mine\n@COLORS\n1 2 3 4".into(), "has no @TABLE or @TREE"),
        (huge, "line 10: the table is too large"),
    ] {
        let message = load(&text).unwrap_err();
        assert!(message.contains("Mine.rule") && message.contains(cause), "{message}");
    }
}

#[test]
fn names_colours_and_icons_are_read() {
    let icon = format!(
        "XPM\n/* it */\n\"7 7 2 1\"\n\". c #000000\"\n\"` c #FFFFFF\"\n\"`......\"\n{}",
        "\".......\"\n".repeat(6)
    );
    let looks =
        &load(&format!("{HEAD}@NAMES\n2 the wire\n@COLORS\n0 0 0 9 9 9\n1 10 20 30 dark\n7 1 1 1\n@ICONS\n{icon}"))
            .unwrap()
            .looks
            .clone();
    assert_eq!((&looks.colours[1..], looks.names[2].as_str()), (&[[10, 20, 30], [9, 9, 9]][..], "the wire"));
    assert!(matches!(looks.icons[2], Icon::Pixels { side: 7, is_mask: true, .. }));
    assert_eq!([-0.9, 0.0].map(|at| looks.icons[1].at([at; 2], [1; 3]).1), [1.0, 0.0]);
}

#[test]
fn a_bad_icon_is_left_out_and_the_other_sizes_are_kept() {
    let good = format!("XPM\n\"7 7 1 1\"\n\"\" c #FF0000\"\n{}", format!("{}\n", "\"".repeat(9)).repeat(7));
    for bad in ["\"15 15 1 1\"\n\"A c red\"", "\"15\"", "\"15 15 1 1\"\n\"A c #FF0000\"\n\"AB\"", "\""] {
        assert_eq!(load(&format!("{HEAD}@ICONS\nXPM\n{bad}")).unwrap().diagram.states, 3);
        let rule = load(&format!("{HEAD}@ICONS\nXPM\n{bad}\n{good}")).unwrap();
        assert!(matches!(rule.looks.icons[1], Icon::Pixels { side: 7, .. }), "{bad}");
    }
}

#[test]
fn a_table_or_tree_file_is_found_beside_a_pattern_and_is_saved_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("it.rle");
    std::fs::write(&path, "x = 1, y = 1, rule = Mine\nA!").unwrap();
    let tree = "num_states=2\nnum_neighbors=4\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3";
    // Each file takes precedence over those before it.
    for (name, text, states) in [
        ("Mine.tree", tree.to_owned(), 2),
        ("Mine.table", HEAD.replace("@RULE Mine\n@TABLE\n", ""), 3),
        ("Mine.rule", HEAD.replace(":3", ":4"), 4),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
        let pattern = read_file(&path, &ReadOptions::default()).unwrap();
        let rule = pattern.rule_or_life();
        assert_eq!(rule.states(), states);
        assert_eq!(RuleSearchPath::in_folder(folder.path()).rule(name), Ok(rule));
        let saved = read("saved", to_rle(&pattern.cells, rule).as_bytes(), &ReadOptions::default()).unwrap();
        assert_eq!(saved.rule_or_life(), rule);
    }
    std::fs::write(folder.path().join("Bad.table"), "n_states:3\nn_states:1").unwrap();
    assert!(
        RuleSearchPath::in_folder(folder.path()).rule("Bad").unwrap_err().to_string().contains("Bad.table, line 2")
    );
}

#[test]
fn a_rule_is_found_after_its_pattern_or_beside_it_and_is_saved_with_it() {
    let folder = tempfile::tempdir().unwrap();
    let (path, pattern) = (folder.path().join("it.rle"), "x = 2, y = 1, rule = Mine:T9,9\nAB!\n");
    let result_of = |text: &str| {
        std::fs::write(&path, text).unwrap();
        let read = read_file(&path, &ReadOptions::default()).map_err(|error| error.to_string())?;
        let is_above = |at: Point| u8::from(at == Point::new(0, -1));
        Ok::<_, String>((read.rule_or_life().automaton().unwrap().diagram.next(is_above), read))
    };
    let missing = result_of(pattern).unwrap_err();
    assert!(
        missing.contains("line 1")
            && missing.contains(&format!("no Mine.rule, .table or .tree in {}", folder.path().display())),
        "{missing}"
    );
    assert!(result_of(&format!("{pattern}{HEAD}01000")).unwrap_err().contains("line 8: the transition has 5"));
    std::fs::write(folder.path().join("Mine.rule"), format!("{HEAD}010001")).unwrap();
    assert_eq!(result_of(pattern).unwrap().0, 1);

    let (result, first) = result_of(&format!("{pattern}\n{HEAD}010002")).unwrap();
    let (spec, mut tree_text) = (first.rule.unwrap(), Vec::new());
    write_macrocell(&mut tree_text, &crate::life::tree::Tree::of_cells(&first.cells, 2), &first.about, spec, 0, None)
        .unwrap();
    for saved in [to_rle(&first.cells, spec.rule).into_bytes(), tree_text] {
        let again = read("saved", &saved[..], &ReadOptions::default()).unwrap();
        assert!(result == 2 && again.rule_or_life() == spec.rule && again.cells == first.cells);
    }
}

#[test]
fn a_zip_opens_with_its_rule_and_names_its_patterns_if_it_has_several() {
    use std::io::Write;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("all.zip");
    let members = [("Mine.rule", HEAD), ("a.rle", "x = 1, y = 1, rule = Mine\nB!"), ("b.rle", "3o!")];
    for count in [2, 3] {
        let mut zip = zip::ZipWriter::new(std::fs::File::create(&path).unwrap());
        for (name, text) in &members[..count] {
            zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
        match read_file(&path, &ReadOptions::default()) {
            Ok(pattern) => assert!(count == 2 && pattern.rule_or_life().states() == 3),
            Err(error) => assert!(count == 3 && error.cause.contains("a.rle, b.rle"), "{error}"),
        }
    }
    assert_eq!(read_file(&path.join("b.rle"), &ReadOptions::default()).unwrap().population(), 3);
}

#[test]
fn mutated_rules_never_panic() {
    let texts = [
        format!(
            "{HEAD}var a={{1,2}}\nvar b={{a,0}}\n0,a,b,a,0,a\n@ICONS\nXPM\n\"7 0 1 1\"\n\"A c #FF0000\"\n@COLORS\n1 2 3 4"
        ),
        "@RULE Mine\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3".into(),
    ];
    let (mut random, mut outcomes) = (fastrand::Rng::with_seed(1), [0; 2]);
    for text in texts.iter().cycle().take(3000) {
        let mut letters: Vec<char> = text.chars().collect();
        let place = random.usize(11..letters.len());
        letters[place] = random.choice("0129ab,:=\n\"é #".chars().collect::<Vec<_>>()).unwrap();
        outcomes[usize::from(load(&String::from_iter(letters)).is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|count| *count > 200), "{outcomes:?}");
}
