//! Exits whose way back looks mistaken.

use foldhash::HashSet;
use talekiln_engine::tables::{Direction, Op, Phase};

use super::Linter;
use crate::ir::{Expr, Home};
use crate::model::DIRECTIONS;

fn name(direction: Direction) -> &'static str {
    DIRECTIONS[direction.index() - 1]
}

fn is_compass(direction: Direction) -> bool {
    (1..=8).contains(&direction.0)
}

fn opposite(direction: Direction) -> Direction {
    Direction(if is_compass(direction) {
        (direction.0 + 3) % 8 + 1
    } else {
        ((direction.0 - 1) ^ 1) + 1
    })
}

impl Linter<'_> {
    pub(super) fn ways_back(&mut self) {
        // A room that ends the story, or sends the player on, needs no way back.
        let world = self.world;
        let sends_on = |expr: &Expr| matches!(expr, Expr::Op(Op::End | Op::MoveTo, ..));
        let arrivals = world.rules.iter().filter(|rule| {
            rule.phase == Phase::Enter && world.depends_on(&rule.body.expr, sends_on)
        });
        let last: HashSet<_> =
            arrivals.filter(|rule| rule.homes.len() == 1).flat_map(|rule| &rule.homes).collect();
        for (id, room) in self.written(true) {
            for exit in room
                .exits
                .iter()
                .filter(|exit| exit.direction.0 != 0 && exit.to.is_some() && exit.to != id)
            {
                let (beyond, way, back) =
                    (self.object(exit.to), exit.direction, opposite(exit.direction));
                let returns: Vec<_> = beyond.exits.iter().filter(|other| other.to == id).collect();
                // A passage may bend by an eighth of a turn, or become a stair.
                let suits = |other: Direction| match is_compass(way) && is_compass(other) {
                    true => matches!((other.0 + 8 - back.0) % 8, 0 | 1 | 7),
                    false => other != way,
                };
                let is_walled =
                    beyond.exits.iter().any(|other| other.direction == back && !other.to.is_some());
                let is_last =
                    last.contains(&Home::Object(exit.to, talekiln_engine::tables::ActionId::EVENT));
                let lead = format!("`{}` is {} from `{}`, but", beyond.id, name(way), room.id);
                match returns.first() {
                    _ if returns.iter().any(|other| suits(other.direction)) => {}
                    // The two are one mistake.
                    Some(other) if id < exit.to => {
                        self.warn(
                            "way_back",
                            exit.span,
                            format!("{lead} the way back is {}", name(other.direction)),
                        )
                        .map(|warning| {
                            warning.also(other.span, format!("{} would be usual", name(back)))
                        });
                    }
                    None if is_compass(way) && !is_walled && !is_last && !exit.door.is_some() => {
                        self.warn("way_back", exit.span, format!("{lead} has no way back")).map(|warning| {
                            warning.help(format!("give it `exits.{0} = \"{1}\"`, or a wall: `exits.{0} = {{ else = \"…\" }}`", name(back), room.id))
                        });
                    }
                    _ => {}
                }
            }
        }
    }
}
