//! `lifescope patterns`.

use serde::Serialize;

use super::options::settings;
use super::terminal::{print, remark};
use crate::pattern::catalogue::{self, Kind};
use crate::pattern::{ReadOptions, folders, golly, read_file};

#[derive(clap::Args)]
pub struct Arguments {
    /// Words to find in the name, kind or discoverer; a period as p30, a speed as c/4, or a year
    query: Vec<String>,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row {
    id: String,
    name: String,
    kind: Kind,
    rule: String,
    population: u128,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    discoverer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    year: Option<u16>,
    description: String,
}

fn row_of_file(file: &folders::FolderFile) -> Option<Row> {
    // Some of Golly's files are known not to open here, so those get no warning.
    let outcome = read_file(&file.path, &ReadOptions { keeps_trees: true, ..ReadOptions::default() });
    let pattern = outcome
        .inspect_err(|error| {
            log::log!(if file.is_from_golly { log::Level::Debug } else { log::Level::Warn }, "{error}")
        })
        .ok()?;
    let population = pattern.population();
    let rule = pattern.rule_or_life().to_string();
    Some(Row {
        id: file.path.display().to_string(),
        name: pattern.about.name.unwrap_or(file.name.clone()),
        kind: Kind::Other,
        rule,
        population,
        period: None,
        discoverer: pattern.about.author,
        year: None,
        description: pattern.about.comments.into_iter().next().unwrap_or_default(),
    })
}

pub fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    let query = arguments.query.join(" ");
    let entries = catalogue::search(&query);
    let mut files = folders::scan(&[settings().folders, Vec::from_iter(golly::collection().map(Into::into))].concat());
    files.retain(|file| file.matches(&query));
    let featured_patterns: Vec<_> =
        golly::FEATURED.iter().filter(|it| it.matches(&query) && it.path().is_some()).collect();
    if entries.is_empty() && files.is_empty() && featured_patterns.is_empty() {
        let near = catalogue::near(&query).join(" or ");
        remark(format!(
            "Nothing matches \"{query}\".{}",
            if near.is_empty() { near } else { format!(" Did you mean {near}?") }
        ));
    }
    if arguments.json {
        let built_in = entries.iter().map(|entry| Row {
            id: entry.id.clone(),
            name: entry.name.clone(),
            kind: entry.kind,
            rule: entry.rule.clone(),
            population: entry.pattern().population(),
            period: entry.period,
            discoverer: entry.discoverer.clone(),
            year: entry.year,
            description: entry.description.clone(),
        });
        return print(serde_json::to_string(
            &built_in.chain(files.iter().filter_map(row_of_file)).collect::<Vec<_>>(),
        )?);
    }
    let width = entries
        .iter()
        .map(|entry| entry.id.len())
        .chain(featured_patterns.iter().map(|it| it.id.len()))
        .max()
        .unwrap_or(0);
    for entry in entries {
        let credit = entry.credit().map(|credit| format!(" ({credit})")).unwrap_or_default();
        print(format!("{:width$}  {}{credit}: {}", entry.id, entry.summary(), entry.description))?;
    }
    for featured in featured_patterns {
        print(format!("{:width$}  {}, from Golly: {}", featured.id, featured.name, featured.description))?;
    }
    if golly::collection().is_none() && query.is_empty() {
        remark(format!("For Life in Life, a Turing machine and hundreds more, {}.", golly::HOW_TO_GET));
    }
    files.iter().try_for_each(|file| print(file.path.display()))
}
