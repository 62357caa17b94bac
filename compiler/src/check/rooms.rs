//! Rooms' descriptions, darkness and exits.

use talekiln_engine::tables::{Direction, ObjectId, Sense, Traits};

use super::Checker;
use super::script::Context;
use crate::ir::{self, Expr, Script};
use crate::model::{At, DIRECTIONS, Exit, Form, Room, Text};

impl Checker<'_> {
    pub(super) fn check_rooms(&mut self, rooms: &[(Text, Room)]) {
        let mut sides = foldhash::HashMap::<_, Vec<_>>::default();
        for room in (ObjectId::FIRST_ROOM.0..).map(ObjectId).take(rooms.len()) {
            self.world.objects[room.index()]
                .shared
                .iter()
                .for_each(|&door| sides.entry(door).or_default().push(room));
        }
        for (room, (id, keys)) in (ObjectId::FIRST_ROOM.0..).map(ObjectId).zip(rooms) {
            let context = |key: &str| Context::about(room, format!("{id}.{key}"));
            let text = self.optional_text(&keys.text, context("text"));
            let dark = match &keys.dark {
                None | Some(At { value: Form::Bool(false), .. }) => Script::default(),
                Some(At { value: Form::Bool(true), span }) => {
                    Script { expr: Expr::TRUE, span: *span }
                }
                Some(dark @ At { value: Form::Text(condition), .. }) => {
                    self.darkness(&dark.with(condition.clone()), context("dark"))
                }
                Some(other) => {
                    self.error(other.span, "`dark` is true, false or a condition in quotes");
                    Script::default()
                }
            };
            let exits = keys.exits.iter().filter_map(|(direction, exit)| {
                let direction_id = self.direction(direction);
                let mut exit = self.exit(room, exit, context(direction))?;
                exit.direction = direction_id?;
                if self.traits(exit.to).contains(Traits::DOOR) {
                    let sides = sides.get(&exit.to).filter(|sides| sides.contains(&room));
                    let Some(&beyond) =
                        sides.and_then(|sides| sides.iter().find(|&&side| side != room))
                    else {
                        let door = self.world.objects[exit.to.index()].clone();
                        self.error(
                            direction.span,
                            format!("`{}` is not a door of `{id}`", door.id),
                        )
                        .also(door.span, "see its `between`");
                        return None;
                    };
                    (exit.door, exit.to) = (exit.to, beyond);
                }
                Some(exit)
            });
            let mut exits: Vec<_> = exits.collect();
            exits.extend(
                keys.paths.iter().filter_map(|path| self.exit(room, path, context("path"))),
            );
            // An exit that names only the far room must not be a way round a locked door.
            for &door in &self.world.objects[room.index()].shared {
                if self.traits(door).contains(Traits::DOOR)
                    && exits.iter().all(|exit| exit.door != door)
                {
                    let passes_it = |exit: &&mut ir::Exit| {
                        !exit.door.is_some() && exit.to != room && sides[&door].contains(&exit.to)
                    };
                    exits.iter_mut().filter(passes_it).for_each(|exit| exit.door = door);
                }
            }
            let object = &mut self.world.objects[room.index()];
            (object.text, object.dark, object.exits) = (text, dark, exits);
        }
    }

    pub(super) fn direction(&mut self, word: &Text) -> Option<Direction> {
        let found = DIRECTIONS.iter().position(|direction| *direction == word.value);
        if let (None, Some(Sense::Direction(meant))) =
            (found, self.world.grammar.senses.get(word.as_str()).copied())
        {
            self.error(
                word.span,
                format!("write this direction as `{}`", DIRECTIONS[meant.index() - 1]),
            );
        } else if found.is_none() {
            self.diagnostics
                .unknown(word.span, "direction", word, DIRECTIONS)
                .or_help(format!("the directions are {}", DIRECTIONS.join(", ")));
        }
        found.map(|index| Direction(index as u8 + 1))
    }

    fn exit(
        &mut self,
        room: ObjectId,
        exit: &At<Form<Exit>>,
        context: Context,
    ) -> Option<ir::Exit> {
        let keys = match &exit.value {
            Form::Text(to) => Exit { to: Some(exit.with(to.clone())), ..Exit::default() },
            Form::Table(keys)
                if keys.to.is_some() || (keys.otherwise.is_some() && keys.when.is_none()) =>
            {
                keys.clone()
            }
            _ => {
                self.error(
                    exit.span,
                    "an exit is a room, a door, `{ to, when, else }`, or `{ else }` for a wall",
                );
                return None;
            }
        };
        if let (Some(_), None, Some(text)) = (&keys.to, &keys.when, &keys.otherwise) {
            let room = &self.world.objects[room.index()].id;
            self.diagnostics.warning(
                text.span,
                format!("this is never said, since the exit from `{room}` has no `when`"),
            );
        }
        let to = keys.to.as_ref().map(|to| {
            self.object_where(to, "room or door", |traits| {
                traits.intersects(Traits::ROOM | Traits::DOOR)
            })
        });
        Some(ir::Exit {
            span: exit.span,
            direction: Direction::default(),
            when: keys.when.as_ref().map_or_default(|when| self.condition(when, context.clone())),
            barred: self.optional_text(&keys.otherwise, context).map(Expr::line),
            door: ObjectId::NONE,
            to: to.unwrap_or(Some(ObjectId::NONE))?,
        })
    }
}
