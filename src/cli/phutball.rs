//! `lifescope phutball`, and its `analyse` and `match`.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::options::WindowArguments;
use super::progress::with_bar;
use super::terminal::print;
use crate::job::Progress;
use crate::pattern::WorldOptions;
use crate::phutball::{
    self, Contestant, Game, GameSession, Level, Move, Position, Removal, Side, Spot, choose_move, landings, play_match,
};
use crate::view::Viewpoint;
use crate::viewer::Workspace;

/// A type of its own, or clap would take the `Option` for an optional argument.
#[derive(Clone)]
struct SideChoice(Option<Level>);

fn player(text: &str) -> Result<SideChoice, String> {
    Level::parse_player(text).map(SideChoice)
}

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// A diagram or a saved game [default: the empty board]
    position: Option<PathBuf>,
    /// Whether jumped coins must go [default: the file's, else optional]
    #[arg(long, value_name = "optional|compulsory")]
    removal: Option<Removal>,
    /// Who plays towards the top: person, easy, medium or hard
    #[arg(long, value_name = "PLAYER", default_value = "medium", value_parser = player)]
    top: SideChoice,
    /// Who plays towards the bottom, and moves first
    #[arg(long, value_name = "PLAYER", default_value = "person", value_parser = player)]
    bottom: SideChoice,
    #[command(flatten)]
    window: WindowArguments,
}

impl Arguments {
    pub fn opens_window(&self) -> bool {
        self.command.is_none()
    }
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the ball's landings, and find the best move
    #[command(alias = "analyze")]
    Analyse(Analysis),
    /// Play seeded games between two computer players
    Match(Match),
}

#[derive(clap::Args)]
struct Analysis {
    /// A diagram or a saved game; - for standard input
    position: PathBuf,
    /// The player to move, named for the end where they win
    #[arg(long, value_name = "top|bottom")]
    side: Side,
    /// Whether jumped coins must go [default: the file's, else optional]
    #[arg(long, value_name = "optional|compulsory")]
    removal: Option<Removal>,
    /// How long to search
    #[arg(long, value_name = "N", default_value_t = 1000)]
    think_ms: u32,
    /// Report as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
struct Match {
    /// greedy, easy, medium or hard
    first: Contestant,
    /// greedy, easy, medium or hard
    second: Contestant,
    #[arg(long, default_value_t = 100)]
    games: u64,
    #[arg(long, value_name = "optional|compulsory", default_value = "optional")]
    removal: Removal,
    /// The time for each move
    #[arg(long, value_name = "N", default_value_t = 100)]
    think_ms: u32,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn analyse(arguments: &Analysis) -> anyhow::Result<()> {
    let (mut game, side) = (phutball::open(&arguments.position, arguments.removal)?, arguments.side);
    if game.to_move() != side {
        game = Game::new(*game.position(), game.removal, side);
    }
    let (position, reachable) = (game.position(), landings(game.position(), game.removal));
    let time = Duration::from_millis(arguments.think_ms.into());
    let best = phutball::winning_chain(position, game.removal, side, phutball::MOST_CHAINS)
        .map(|chain| chain.finish_removing_all())
        .or_else(|| choose_move(&game, Level::Hard, time, 0, &Progress::default()));
    let can_win = best.as_ref().is_some_and(|best| position.after(best).winner() == Some(side));
    if !reachable.is_complete {
        log::warn!("the board is so crowded that not every chain was followed; there may be more landings");
    }
    if arguments.json {
        let pair = |spot: &Spot| [spot.row, spot.column];
        let best = best.map(|best| match best {
            Move::Place(spot) => json!({ "place": pair(&spot) }),
            Move::Jump { landings, removed } => json!({ "jumps": Vec::from_iter(landings.iter().map(pair)), "remove": Vec::from_iter(removed.iter().map(pair)) }),
        });
        let landings: Vec<_> = reachable.spots.iter().map(pair).collect();
        return print(
            json!({ "landings": landings, "can_win": can_win, "best": best, "complete": reachable.is_complete }),
        );
    }
    let names: Vec<String> = reachable.spots.iter().map(|spot| position.name_of(*spot)).collect();
    print(format!("landings  {}", if names.is_empty() { "none".into() } else { names.join(" ") }))?;
    print(format!("can win   {}", if can_win { "yes" } else { "no" }))?;
    print(format!("best      {}", best.map_or("none".into(), |best| position.spell(&best))))
}

fn play_games(arguments: &Match) -> anyhow::Result<()> {
    let Match { first, second, games, removal, think_ms, seed } = *arguments;
    let mut results = [0; 3];
    with_bar("Playing", |progress| {
        for number in 0..games {
            progress.report(number, games);
            results[play_match([first, second], removal, Duration::from_millis(think_ms.into()), seed, number)
                .unwrap_or(2)] += 1;
        }
    });
    let [wins, losses, draws] = results;
    print(format!(
        "{} against {}, {} removal: {wins} won, {losses} lost, {draws} drawn",
        first.name(),
        second.name(),
        removal.name()
    ))
}

pub fn execute(arguments: Arguments) -> anyhow::Result<()> {
    let Arguments { command, position, removal, top, bottom, window } = arguments;
    match command {
        Some(Command::Analyse(arguments)) => return analyse(&arguments),
        Some(Command::Match(arguments)) => return play_games(&arguments),
        None => {}
    }
    let fresh = || Ok(Game::new(Position::standard(), removal.unwrap_or_default(), Side::Bottom));
    let game = position.map_or_else(fresh, |path| phutball::open(&path, removal))?;
    window.open(Box::new(move |viewer| {
        viewer.open(WorldOptions::default(), Viewpoint::default());
        viewer.own_game = GameSession::new(game, [top.0, bottom.0]);
        viewer.overlay.workspace = Workspace::Phutball;
        Ok(())
    }))
}
