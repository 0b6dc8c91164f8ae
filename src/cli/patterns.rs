//! `lifescope patterns`.

use serde::Serialize;

use super::options::settings;
use super::terminal::{print, remark};
use crate::pattern::catalogue::{self, Kind};
use crate::pattern::{ReadOptions, folders, read_file};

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
    population: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    discoverer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    year: Option<u16>,
    description: String,
}

fn row_of_file(file: &folders::FolderFile) -> Option<Row> {
    let pattern = read_file(&file.path, &ReadOptions::default()).inspect_err(|error| log::warn!("{error}")).ok()?;
    let rule = pattern.rule_or_life().to_string();
    Some(Row {
        id: file.path.display().to_string(),
        name: pattern.about.name.unwrap_or(file.name.clone()),
        kind: Kind::Other,
        rule,
        population: pattern.cells.population(),
        period: None,
        discoverer: pattern.about.author,
        year: None,
        description: pattern.about.comments.into_iter().next().unwrap_or_default(),
    })
}

pub fn execute(arguments: &Arguments) -> anyhow::Result<()> {
    let query = arguments.query.join(" ");
    let entries = catalogue::search(&query);
    let mut files = folders::scan(&settings().folders);
    files.retain(|file| file.matches(&query));
    if entries.is_empty() && files.is_empty() {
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
            population: entry.pattern().cells.population(),
            period: entry.period,
            discoverer: entry.discoverer.clone(),
            year: entry.year,
            description: entry.description.clone(),
        });
        return print(serde_json::to_string(
            &built_in.chain(files.iter().filter_map(row_of_file)).collect::<Vec<_>>(),
        )?);
    }
    let width = entries.iter().map(|entry| entry.id.len()).max().unwrap_or(0);
    for entry in entries {
        let credit = entry.credit().map(|credit| format!(" ({credit})")).unwrap_or_default();
        print(format!("{:width$}  {}{credit}: {}", entry.id, entry.summary(), entry.description))?;
    }
    files.iter().try_for_each(|file| print(file.path.display()))
}
