use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use super::*;
use crate::job::Progress;

type Pair = (i8, i8);

fn game(diagram: &str, removal: Removal) -> Game {
    read_game(&diagram.replace(' ', "\n"), Some(removal)).unwrap()
}

fn ends(position: &Position, removal: Removal) -> BTreeSet<Pair> {
    let found = landings(position, removal);
    assert!(found.is_complete);
    found.spots.iter().map(|spot| (spot.row, spot.column)).collect()
}

fn jump(landings: &[Pair], removed: &[Pair]) -> Move {
    let spots = |pairs: &[Pair]| pairs.iter().map(|(row, column)| Spot::new(*row, *column)).collect();
    Move::Jump { landings: spots(landings), removed: spots(removed) }
}

/// Follows every chain, straight from the rules and sharing nothing with the generator.
fn brute_force(size: Pair, coins: &BTreeSet<Pair>, path: &mut Vec<Pair>, removal: Removal, found: &mut BTreeSet<Pair>) {
    let (row, column) = path[path.len() - 1];
    for (down, across) in (0..9).map(|index| (index / 3 - 1, index % 3 - 1)).filter(|step| *step != (0, 0)) {
        let line: Vec<Pair> = (1..)
            .map(|steps| (row + down * steps, column + across * steps))
            .take_while(|at| coins.contains(at))
            .collect();
        let Some(last) = line.last() else { continue };
        let landing = (last.0 + down, last.1 + across);
        if landing.0 < 0 || landing.0 >= size.0 {
            found.insert(landing);
        } else if (0..size.1).contains(&landing.1) && (removal == Removal::Compulsory || !path.contains(&landing)) {
            found.insert(landing);
            let left =
                coins.iter().copied().filter(|coin| removal == Removal::Optional || !line.contains(coin)).collect();
            path.push(landing);
            brute_force(size, &left, path, removal, found);
            path.pop();
        }
    }
}

fn random_position(random: &mut fastrand::Rng, (rows, columns): Pair, share: f64) -> Position {
    let mut position = Position::empty(columns, rows, Spot::new(random.i8(1..rows - 1), random.i8(0..columns)));
    for spot in position.spots().filter(|spot| *spot != position.ball).collect::<Vec<_>>() {
        position.set_coin(spot, random.f64() < share);
    }
    position
}

fn brute_ends(position: &Position, removal: Removal) -> BTreeSet<Pair> {
    let coins = position.spots().filter(|spot| position.has_coin(*spot)).map(|spot| (spot.row, spot.column)).collect();
    let mut found = BTreeSet::new();
    brute_force(
        (position.rows, position.columns),
        &coins,
        &mut vec![(position.ball.row, position.ball.column)],
        removal,
        &mut found,
    );
    found
}

#[test]
fn the_generator_agrees_with_brute_force() {
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..4000 {
        let (size, share) =
            if round % 10 == 0 { ((19, 15), 0.08) } else { ((random.i8(3..7), random.i8(1..6)), 0.6 * random.f64()) };
        let position = random_position(&mut random, size, share);
        for removal in Removal::ALL {
            assert_eq!(ends(&position, removal), brute_ends(&position, removal), "{position:?} {removal:?}");
        }
    }
}

#[test]
fn the_worked_example() {
    let position = *game("....@... ...o.... ........ ...o.... ...o.... ........", Removal::Compulsory).position();
    assert_eq!(ends(&position, Removal::Compulsory), [(2, 2), (4, 4), (4, 2)].into());
    assert_eq!(
        position.check(&jump(&[(2, 2), (4, 4), (4, 2)], &[(1, 3), (3, 3), (4, 3)]), Removal::Compulsory),
        Ok(())
    );
    let longer = position.after(&Move::Place(Spot::new(2, 2)));
    assert_eq!(Chain::new(longer, Removal::Optional).next_landings(), [Spot::new(3, 1)]);
}

#[test]
fn side_lines_stop_the_ball_and_corners_do_not() {
    let position = *game("o.. o@. o.. ...", Removal::Optional).position();
    assert_eq!(ends(&position, Removal::Optional), [(-1, -1)].into());
    assert_eq!(position.check(&jump(&[(1, -1)], &[]), Removal::Optional), Err("the ball cannot cross a side line"));
    assert!(position.check(&jump(&[(-1, -1), (1, 1)], &[]), Removal::Optional).unwrap_err().contains("left the board"));
}

#[test]
fn an_own_goal_counts_and_an_end_row_can_be_touched_and_left() {
    let start = game("..... .o.o. @.... ..... .....", Removal::Optional);
    let (mut own_goal, mut touch) = (start.clone(), start);
    own_goal.play(jump(&[(0, 2)], &[])).unwrap();
    touch.play(jump(&[(0, 2), (2, 4)], &[(1, 3)])).unwrap();
    assert_eq!((own_goal.first, own_goal.ending(), touch.ending()), (Side::Bottom, Some(Ending::Won(Side::Top)), None));
    assert!(touch.position().has_coin(Spot::new(1, 1)) && !touch.position().has_coin(Spot::new(1, 3)));
}

#[test]
fn the_third_repetition_is_a_draw() {
    let mut game = game("... @o. ...", Removal::Optional);
    for column in [2, 0, 2, 0] {
        assert_eq!(game.ending(), None);
        game.play(jump(&[(1, column)], &[])).unwrap();
    }
    assert_eq!(game.ending(), Some(Ending::Drawn));
}

#[test]
fn games_read_back_and_an_illegal_move_is_refused_with_its_line() {
    for removal in Removal::ALL {
        let mut game = Game::new(Position::standard(), removal, Side::Top);
        while game.ending().is_none() && game.moves().len() < 200 {
            let chosen = choose_move(
                &game,
                Level::Easy,
                Duration::from_secs(1),
                game.moves().len() as u64,
                &Progress::default(),
            );
            game.play(chosen.unwrap()).unwrap();
        }
        assert_eq!(read_game(&write_game(&game), None), Ok(game));
    }
    let (line, cause) = read_game("phutball 1\n1. place H11\n2. jump H13\n", None).unwrap_err();
    assert!(line == 3 && cause.contains("first empty point"), "{cause}");
}

#[test]
fn from_medium_up_a_win_in_one_is_taken_and_stopped() {
    let (mut random, mut seen) = (fastrand::Rng::with_seed(2), [0; 2]);
    for round in 0..500 {
        let (position, removal) = (random_position(&mut random, (7, 5), 0.22), Removal::ALL[round % 2]);
        let wins = |position: &Position, side: Side| {
            brute_ends(position, removal).iter().any(|(row, _)| position.rows_to_go(Spot::new(*row, 0), side) <= 0)
        };
        let can_block = position
            .spots()
            .any(|spot| position.is_free(spot) && !wins(&position.after(&Move::Place(spot)), Side::Top));
        if !wins(&position, Side::Top) && !wins(&position, Side::Bottom) {
            continue;
        }
        for level in [Level::Medium, Level::Hard] {
            let mut game = Game::new(position, removal, Side::Bottom);
            game.play(choose_move(&game, level, Duration::from_millis(40), 1, &Progress::default()).unwrap()).unwrap();
            if wins(&position, Side::Bottom) {
                assert_eq!(game.ending(), Some(Ending::Won(Side::Bottom)));
                seen[0] += 1;
            } else if can_block {
                assert!(game.ending().is_none() && !wins(game.position(), Side::Top), "{position:?}");
                seen[1] += 1;
            }
        }
    }
    assert!(seen.iter().all(|count| *count > 20), "{seen:?}");
}

#[test]
fn a_crowded_board_is_bounded_and_says_so() {
    let mut position = Position::empty(15, 19, Spot::new(8, 6));
    for spot in
        position.spots().filter(|spot| (2..17).contains(&spot.row) && (spot.row % 2 == 1 || spot.column % 2 == 1))
    {
        position.set_coin(spot, true);
    }
    assert!(
        !landings(&position, Removal::Compulsory).is_complete && landings(&position, Removal::Optional).is_complete
    );
    for removal in Removal::ALL {
        // Cancelled, it gives a legal move without using any of its hour.
        let (game, progress, started) = (Game::new(position, removal, Side::Top), Progress::default(), Instant::now());
        progress.cancel();
        let chosen = choose_move(&game, Level::Hard, Duration::from_secs(3600), 1, &progress).unwrap();
        assert!(position.check(&chosen, removal).is_ok() && started.elapsed() < Duration::from_secs(600));
    }
}
