//! Takes out the moves that a path can do without.

use talekiln_engine::tables::Cell;

use crate::moves::{Move, Player};
use crate::story::{Part, Snapshot};
use crate::study::{Fate, Study};

/// How many moves may be replayed, and how many returns to a room are tried as ends of a detour.
const MOST_REPLAYED: usize = 1_500_000;
const RETURNS: usize = 3;

/// `serves` judges the end of each shorter path, which the player has just played.
pub fn shorten(
    study: &Study,
    mut path: Vec<Move>,
    mut serves: impl FnMut(&Player, &Move, Fate) -> bool,
) -> Vec<Move> {
    let (mut player, mut replayed) = (Player::new(study), 0);
    let mut length = usize::MAX;
    while path.len() < length {
        length = path.len();
        let mut stops = stops(&mut player, &path);
        for start in (0..length).rev() {
            let returns =
                (start + 2..path.len()).filter(|&end| stops[end].1 == stops[start].1).take(RETURNS);
            let mut ends: Vec<_> = [start + 1].into_iter().chain(returns).collect();
            ends.extend((start == 0).then(|| path.len() - 1));
            let shorter = ends.into_iter().rev().find_map(|end| {
                replayed += path.len() - end;
                if replayed > MOST_REPLAYED || study.budget.is_late() || end <= start {
                    return None;
                }
                player.stand_at(&stops[start].0);
                replay(&mut player, &path[end..], &mut serves)
            });
            if let Some(rest) = shorter {
                path.splice(start.., rest);
                stops = self::stops(&mut player, &path);
            }
        }
    }
    path
}

/// The state and the room before each move.
fn stops(player: &mut Player, path: &[Move]) -> Vec<(Snapshot, i32)> {
    player.stand_at(&Snapshot::default());
    let stop = |next| {
        player.after.take_up(&player.before);
        let stop = (player.snapshot(), player.before.value(Part::Cell(Cell::Room)));
        player.advance(next);
        stop
    };
    path.iter().map(stop).collect()
}

/// Gives the moves that could still be made, if they serve.
fn replay(
    player: &mut Player,
    moves: &[Move],
    serves: &mut impl FnMut(&Player, &Move, Fate) -> bool,
) -> Option<Vec<Move>> {
    let mut made = vec![];
    for (index, next) in moves.iter().enumerate() {
        let Some(fate) = player.play(next) else {
            if player.is_astray(next) {
                return None;
            }
            continue;
        };
        made.push(next.clone());
        if fate != Fate::Open || index + 1 == moves.len() {
            return serves(player, next, fate).then_some(made);
        }
        player.before.take_up(&player.after);
    }
    None
}
