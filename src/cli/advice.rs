//! clap takes a misspelt or misplaced command for a PATTERN, and advises accordingly. This advises better.

use clap::Command;

use crate::pattern::PatternError;

/// Flags that the window does not take, and the command that was probably meant.
const TELLTALES: [(&str, &str); 4] =
    [("-o", "render"), ("--output", "render"), ("-g", "run"), ("--generations", "run")];

fn words() -> Vec<String> {
    std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect()
}

fn commands(program: &Command) -> Vec<String> {
    program.get_subcommands().map(|command| command.get_name().into()).collect()
}

fn misspelt_command(program: &Command, word: &str) -> Option<String> {
    commands(program).into_iter().find(|name| strsim::damerau_levenshtein(name, word) <= 1 + name.len() / 6)
}

pub fn on_refusal(mut program: Command, error: clap::Error) -> clap::Error {
    let (words, names) = (words(), commands(&program));
    let Some(first) = words.first().filter(|first| error.use_stderr() && !names.contains(first)) else { return error };
    let misplaced = names.iter().find(|name| words.contains(name)).map(String::as_str);
    let forgotten = TELLTALES.iter().find(|(flag, _)| words.iter().any(|word| word == flag)).map(|(_, name)| *name);
    let advice = match (misspelt_command(&program, first), misplaced.or(forgotten)) {
        (Some(name), _) => format!("there is no command '{first}'; did you mean '{name}'?"),
        (None, Some(name)) => format!("the command comes first, as in 'lifescope {name} …'"),
        (None, None) => return error,
    };
    program.error(clap::error::ErrorKind::InvalidSubcommand, advice)
}

/// Adds a hint if the first word was neither a pattern nor a command, but is close to a command. The catalogue's own
/// hint is kept, since a word such as "gun" is close to both.
pub fn on_failed_view(program: &Command, error: anyhow::Error) -> anyhow::Error {
    let is_unknown = |word: &String| {
        let is_blamed = error.downcast_ref::<PatternError>().is_some_and(|error| error.source_name == *word);
        is_blamed && !std::path::Path::new(word).exists()
    };
    let Some(first) = words().into_iter().next().filter(is_unknown) else { return error };
    match misspelt_command(program, &first) {
        Some(name) => anyhow::anyhow!("{error:#}\nOr, as a command, did you mean '{name}'?"),
        None => error,
    }
}
