//! Checks the shape of the source: which file may use which.
//!
//! A file *uses* another when one of its paths names something that the other defines. Re-exports are followed to the
//! definition, and are not uses themselves. Test code may use anything, so it is left out.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

/// The words of a path, such as `["life", "rule", "Rule"]`. A module's path starts at the crate's root.
type Segments = Vec<String>;

/// Which files each file uses, and for each of them one name that it takes from there.
type Uses = BTreeMap<Segments, BTreeMap<Segments, String>>;

/// What one source file says about names.
#[derive(Default)]
struct Module {
    /// The modules that it declares with `mod name;`.
    children: BTreeSet<String>,
    /// Each name that a `use` brings in, with the path as written.
    imports: BTreeMap<String, Segments>,
    /// Every path in its code and in its `use` lines, except for re-exports that the code never names.
    paths: Vec<Segments>,
}

fn is_word(token: &str) -> bool {
    token.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
}

/// Splits Rust source into words, `::` and single marks. Comments and literals are dropped.
fn tokens(source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = comment_or_literal(rest).unwrap_or_else(|| {
            let length = match rest.find(|letter: char| !letter.is_alphanumeric() && letter != '_') {
                Some(0) if rest.starts_with("::") => 2,
                Some(0) => first.len_utf8(),
                end => end.unwrap_or(rest.len()),
            };
            tokens.push(&rest[..length]);
            length
        });
        rest = rest[length..].trim_start();
    }
    tokens
}

/// The length of the comment, string or character that `text` starts with.
fn comment_or_literal(text: &str) -> Option<usize> {
    let through = |from: usize, end: &str| text[from..].find(end).map_or(text.len(), |at| from + at + end.len());
    if text.starts_with("//") {
        return Some(through(2, "\n"));
    }
    if text.starts_with("/*") {
        return Some(through(2, "*/"));
    }
    if let Some(raw) = text.strip_prefix("r").or(text.strip_prefix("br")) {
        let inside = raw.trim_start_matches('#').strip_prefix('"')?;
        let hashes = &raw[..raw.len() - inside.len() - 1];
        return Some(through(text.len() - inside.len(), &format!("\"{hashes}")));
    }
    let mut letters = text.char_indices();
    let quote = letters.next()?.1;
    let is_character = quote == '\'' && (text[1..].starts_with('\\') || text.chars().nth(2) == Some('\''));
    if quote != '"' && !is_character {
        return None;
    }
    while let Some((at, letter)) = letters.next() {
        if letter == '\\' {
            letters.next();
        } else if letter == quote {
            return Some(at + 1);
        }
    }
    None
}

/// Drops every item that is marked `#[cfg(test)]`.
fn without_tests<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let mut kept = Vec::new();
    let mut rest = tokens;
    while let Some(first) = rest.first() {
        let Some(item) = rest.strip_prefix(&["#", "[", "cfg", "(", "test", ")", "]"]) else {
            kept.push(*first);
            rest = &rest[1..];
            continue;
        };
        let mut depth = 0;
        let end = item.iter().position(|token| {
            depth += i32::from(matches!(*token, "{" | "(" | "[")) - i32::from(matches!(*token, "}" | ")" | "]"));
            depth <= 0 && matches!(*token, ";" | "}")
        });
        rest = &item[end.map_or(item.len(), |end| end + 1)..];
    }
    kept
}

/// Flattens what follows a `use`, up to its `;`, into the names that it brings in and their paths.
fn use_tree(tokens: &[&str]) -> Vec<(String, Segments)> {
    let mut imports = Vec::new();
    let mut prefixes = vec![Segments::new()];
    let mut path = Segments::new();
    for (at, token) in tokens.iter().enumerate() {
        let before = if at == 0 { "" } else { tokens[at - 1] };
        match *token {
            "{" => prefixes.push(path.clone()),
            "," | "}" | ";" => {
                if is_word(before) {
                    let name = if before == "self" { path[path.len() - 1].as_str() } else { before };
                    imports.push((name.to_owned(), path.clone()));
                }
                if *token == "}" {
                    prefixes.pop();
                }
                path.clone_from(&prefixes[prefixes.len() - 1]);
            }
            "self" if at > 0 => {}
            word if is_word(word) && word != "as" && before != "as" => path.push(word.to_owned()),
            _ => {}
        }
    }
    imports
}

fn parse(source: &str) -> Module {
    let tokens = without_tests(&tokens(source));
    let mut module = Module::default();
    let mut at = 0;
    while at < tokens.len() {
        let before = if at == 0 { "" } else { tokens[at - 1] };
        match tokens[at..] {
            ["mod", name, ";", ..] => {
                module.children.insert(name.to_owned());
                at += 2;
            }
            ["use", next, ..] if next != "<" => {
                let end = at + tokens[at..].iter().position(|token| *token == ";").expect("a use ends with ;");
                let is_re_export = matches!(before, "pub" | ")");
                for (name, path) in use_tree(&tokens[at + 1..=end]) {
                    if !is_re_export {
                        module.paths.push(path.clone());
                    }
                    module.imports.insert(name, path);
                }
                at = end;
            }
            [word, ..] if is_word(word) => {
                let mut path = vec![word.to_owned()];
                while matches!(tokens[at + 1..], ["::", next, ..] if is_word(next)) {
                    at += 2;
                    path.push(tokens[at].to_owned());
                }
                // A lone word in lower case is a variable, a field or a keyword, unless it is called.
                let is_call = tokens.get(at + 1) == Some(&"(") && before != "fn";
                if before != "." && (path.len() > 1 || is_call || word.starts_with(char::is_uppercase)) {
                    module.paths.push(path);
                }
            }
            _ => {}
        }
        at += 1;
    }
    module
}

/// Every module of a crate, by its path.
struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    /// Starts at the root and follows each `mod`. `source_of` returns a module's text.
    fn read(source_of: impl Fn(&[String]) -> String) -> Self {
        let mut modules = BTreeMap::new();
        let mut waiting = vec![Segments::new()];
        while let Some(path) = waiting.pop() {
            let module = parse(&source_of(&path));
            waiting.extend(module.children.iter().map(|child| [&path[..], std::slice::from_ref(child)].concat()));
            modules.insert(path, module);
        }
        Crate(modules)
    }

    fn lifescope() -> Self {
        Crate::read(|module| {
            let stem = Path::new("src").join(if module.is_empty() { "lib".to_owned() } else { module.join("/") });
            let source = fs::read_to_string(stem.with_extension("rs")).or(fs::read_to_string(stem.join("mod.rs")));
            source.unwrap_or_else(|error| panic!("{}: {error}", stem.display()))
        })
    }

    /// Follows `path`, as written in the module `from`, to the module that defines what it names. Also returns
    /// whether it names that module itself. Other crates' names and local names lead back to `from`.
    fn resolve(&self, from: &[String], path: &[String]) -> (Segments, bool) {
        let mut here = from.to_vec();
        for word in path {
            let module = &self.0[&here];
            match word.as_str() {
                "crate" => here.clear(),
                "super" => _ = here.pop(),
                "self" => {}
                _ if module.children.contains(word) && !Self::is_function(module, word, path) => {
                    here.push(word.clone())
                }
                _ => match module.imports.get(word) {
                    Some(import) if import[0] != *word || module.children.contains(word) => {
                        let (there, is_module) = self.resolve(&here, import);
                        if !is_module {
                            return (there, false);
                        }
                        here = there;
                    }
                    _ => return (here, false),
                },
            }
        }
        (here, true)
    }

    /// Whether `word` ends `path` and names a function that has the same name as a child module.
    fn is_function(module: &Module, word: &String, path: &[String]) -> bool {
        module.imports.contains_key(word) && path.last().is_some_and(|last| std::ptr::eq(last, word))
    }

    fn uses(&self) -> Uses {
        let uses_of = |from: &Segments, module: &Module| {
            let mut used = BTreeMap::new();
            for path in &module.paths {
                let (there, is_module) = self.resolve(from, path);
                if there != *from && !is_module {
                    used.entry(there).or_insert(path[path.len() - 1].clone());
                }
            }
            used
        };
        self.0.iter().map(|(path, module)| (path.clone(), uses_of(path, module))).collect()
    }
}

/// The shortest chain of uses that leads from `start` back to it.
fn circle_through<'a>(uses: &'a Uses, start: &'a Segments) -> Option<Vec<&'a Segments>> {
    let mut chains = VecDeque::from([vec![start]]);
    let mut seen = BTreeSet::new();
    while let Some(chain) = chains.pop_front() {
        for next in uses[chain[chain.len() - 1]].keys() {
            if next == start {
                return Some(chain);
            }
            if seen.insert(next) {
                chains.push_back([&chain[..], &[next]].concat());
            }
        }
    }
    None
}

/// A line for each circle, such as `a -(B)-> b -(A)-> a`. Every file that is on a circle is in at least one line.
fn circles(uses: &Uses) -> BTreeSet<String> {
    let describe = |mut circle: Vec<&Segments>| {
        // Starting at the least file gives a circle the same line, from whichever file it was found.
        let least = (0..circle.len()).min_by_key(|at| circle[*at]).unwrap_or(0);
        circle.rotate_left(least);
        circle.push(circle[0]);
        let steps = circle.windows(2).map(|pair| format!(" -({})-> {}", uses[pair[0]][pair[1]], pair[1].join("/")));
        circle[0].join("/") + &steps.collect::<String>()
    };
    uses.keys().filter_map(|start| circle_through(uses, start)).map(describe).collect()
}

/// The row of each top-level module in the architecture page's table, counted from the top.
fn rows_of_the_architecture_page() -> BTreeMap<String, usize> {
    let page = fs::read_to_string("docs/architecture.md").expect("the architecture page is there");
    let table = page.lines().skip_while(|line| !line.starts_with("| module |")).take_while(|line| !line.is_empty());
    let mut rows = BTreeMap::new();
    for (row, line) in table.enumerate() {
        let first_cell = line.split('|').nth(1).unwrap_or_default();
        rows.extend(first_cell.split('`').skip(1).step_by(2).map(|name| (name.to_owned(), row)));
    }
    rows
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).expect("the folder is there").map(|entry| entry.expect("it can be read").path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[track_caller]
fn assert_none(what: &str, faults: impl IntoIterator<Item = String>) {
    let faults: Vec<_> = faults.into_iter().collect();
    assert!(faults.is_empty(), "{what}:\n{}", faults.join("\n"));
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    assert_none("these files use each other in a circle", circles(&Crate::lifescope().uses()));
}

#[test]
fn a_module_uses_only_those_below_it_on_the_architecture_page() {
    let rows = rows_of_the_architecture_page();
    let lifescope = Crate::lifescope();
    let listed: BTreeSet<_> = rows.keys().cloned().collect();
    let declared = &lifescope.0[&Segments::new()].children;
    assert_none("these are in only one of src/lib.rs and the table", listed.symmetric_difference(declared).cloned());

    let mut faults = Vec::new();
    for (file, used) in lifescope.uses() {
        for (other, name) in used {
            if let (Some(user), Some(owner)) = (file.first(), other.first())
                && user != owner
                && rows[owner] <= rows[user]
            {
                faults.push(format!("{} takes {name} from {}", file.join("/"), other.join("/")));
            }
        }
    }
    assert_none("these use a module that is not below their own", faults);
}

#[test]
fn engines_know_nothing_of_cameras_and_themes() {
    let mut faults = Vec::new();
    for (file, used) in Crate::lifescope().uses() {
        for (other, name) in used {
            if file.starts_with(&["engine".to_owned()]) && other.starts_with(&["view".to_owned()]) {
                faults.push(format!("{} takes {name} from {}", file.join("/"), other.join("/")));
            }
        }
    }
    assert_none("these engine files use `view`", faults);
}

#[test]
fn nothing_asks_whether_an_engine_is_hashlife() {
    let asks = |path: &PathBuf| fs::read_to_string(path).is_ok_and(|text| text.contains("is_hashlife"));
    let files = files_under(Path::new("src")).into_iter().filter(asks).map(|path| path.display().to_string());
    assert_none("these should ask what an engine can do, not which it is", files);
}

#[test]
fn a_circle_is_found_through_re_exports_and_inline_paths_but_not_in_tests_or_strings() {
    let circles_with = |second: &str| {
        let source_of = |module: &[String]| match module.join("/").as_str() {
            "" => "mod a; mod b;".to_owned(),
            "a" => "mod inner; pub use inner::{First as Renamed};".to_owned(),
            "a/inner" => "use crate::{b::{self, Second}}; pub struct First(Second);".to_owned(),
            _ => format!("pub struct Second; {second}"),
        };
        Vec::from_iter(circles(&Crate::read(source_of).uses()))
    };
    let circle = ["a/inner -(Second)-> b -(Renamed)-> a/inner"];
    assert_eq!(circles_with("use crate::a::Renamed;"), circle);
    assert_eq!(circles_with("fn f<'a>(_: &'a super::a::Renamed) { '\"'; }"), circle);
    assert_eq!(circles_with("use crate::a; fn f(_: a::Renamed) {}"), circle);
    assert!(circles_with("#[cfg(test)] mod tests { use crate::a::Renamed; }").is_empty());
    assert!(circles_with("const A: &str = \"crate::a::Renamed\"; // crate::a::Renamed").is_empty());
}
