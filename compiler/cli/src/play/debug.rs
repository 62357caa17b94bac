//! The verbs that start with `/`.

use std::fmt::Write;

use talekiln::tables::{Traits, VarKind};
use talekiln::{Flags, Game, Host, ObjectId};
use talekiln_compiler::ir::DIRECTIONS;

use super::Bench;

const HELP: &str = "\
/go ID: move to a room, or start a scene
/get ID: take a thing from wherever it is
/set NAME VALUE: change a number or a boolean
/tree: show what is where; /tree ID shows a part
/scope: show what can be seen and reached
/vars: show the variables and properties
/trace: start or stop explaining each command
//: a line that starts with one /
";

impl Bench {
    pub(super) fn debug(
        &mut self,
        game: &mut Game,
        order: &str,
        host: &mut dyn Host,
    ) -> Result<String, String> {
        let (verb, rest) = order
            .trim()
            .split_once(' ')
            .map_or((order.trim(), ""), |(verb, rest)| (verb, rest.trim()));
        let (world, mut text) = (self.inspected.world, String::new());
        match verb.to_lowercase().as_str() {
            "go" | "get" | "set" if rest.is_empty() => text = HELP.into(),
            "go" | "get" | "set" if self.record.is_some() => {
                return Err("A transcript could not repeat that.".into());
            }
            "go" => match self
                .inspected
                .ir
                .scenes
                .iter()
                .position(|scene| scene.id.trim_start_matches('/') == rest)
            {
                Some(scene) => game.start_scene(scene, host),
                None => {
                    let place = self.find(rest)?;
                    let place = if world.objects[place.index()]
                        .traits
                        .intersects(Traits::ROOM | Traits::ENTERABLE)
                    {
                        place
                    } else {
                        self.room_around(game, place)
                    };
                    if game.holder(ObjectId::PLAYER) == place {
                        text = "You are there already.\n".into();
                    }
                    game.move_to(ObjectId::PLAYER, place, host)
                        .then_some(())
                        .ok_or("The player cannot be there.")?;
                }
            },
            "get" => {
                let thing = self.find(rest)?;
                let mut heaps = self
                    .inspected
                    .ir
                    .heaps(thing)
                    .filter(|_| !world.objects[thing.index()].traits.contains(Traits::DOOR));
                heaps
                    .find(|&heap| game.move_to(heap, ObjectId::PLAYER, host))
                    .ok_or("That cannot be moved.")?;
                text = format!("Fetched {}.\n", self.label(thing));
            }
            "set" => {
                let (name, value) =
                    rest.split_once([' ', '=']).ok_or("Give a name and a value.")?;
                let saved = world
                    .find_var(name)
                    .or_else(|| world.find_var(format!("#{name}")))
                    .ok_or(format!("There is no variable `{name}`."))?;
                let value = value.trim_start_matches([' ', '=']);
                let value = match saved.kind {
                    VarKind::Bool => value.parse::<bool>().ok().map(i32::from),
                    VarKind::Number => value.parse().ok(),
                    _ => None,
                };
                game.set_var(
                    saved.var,
                    value.ok_or("That is not a value that it can be set to here.")?,
                    host,
                );
                text = "Set.\n".into();
            }
            "tree" if rest.is_empty() => {
                let tops: Vec<_> =
                    world.object_ids().filter(|&object| !game.holder(object).is_some()).collect();
                tops.into_iter().for_each(|top| self.tree(game, top, 0, &mut text));
            }
            "tree" => self.tree(game, self.find(rest)?, 0, &mut text),
            "scope" => {
                for thing in game.visible(ObjectId::PLAYER).collect::<Vec<_>>() {
                    let reach = if game.reaches(ObjectId::PLAYER, thing) {
                        "in reach"
                    } else {
                        "seen only"
                    };
                    let _ = writeln!(text, "{}: {reach}", self.label(thing));
                }
            }
            "vars" => self.vars(game, &mut text),
            "trace" => {
                self.is_tracing = rest == "on" || (rest != "off" && !self.is_tracing);
                text = format!("Tracing is {}.\n", if self.is_tracing { "on" } else { "off" });
            }
            _ => text = HELP.into(),
        }
        Ok(text)
    }

    /// By its id, or else by its name.
    fn find(&self, given: &str) -> Result<ObjectId, String> {
        let objects = || (0..).map(ObjectId).zip(&self.inspected.ir.objects).skip(1);
        let named = || {
            objects()
                .find(|(_, object)| object.name.eq_ignore_ascii_case(given))
                .map(|found| found.0)
        };
        let found = self
            .inspected
            .world
            .find(given.to_lowercase())
            .or_else(named)
            .filter(|_| !given.is_empty());
        found.ok_or_else(|| {
            format!("There is no room, thing or scene `{given}`. /tree lists the ids.")
        })
    }

    fn room_around(&self, game: &mut Game, thing: ObjectId) -> ObjectId {
        let rooms = self.inspected.ir.rooms().map(|room| room.0);
        rooms.into_iter().find(|&room| game.has(room, thing)).unwrap_or_default()
    }

    fn label(&self, object: ObjectId) -> String {
        super::trace::label(&self.inspected, object)
    }

    fn tree(&self, game: &mut Game, top: ObjectId, depth: usize, text: &mut String) {
        let mut pending = vec![(top, depth)];
        while let Some((id, depth)) = pending.pop() {
            let (object, count) = (&self.inspected.ir.objects[id.index()], game.amount(id));
            let is_top = !object.traits.contains(Traits::ROOM) && !game.holder(id).is_some();
            if count == 0 || (is_top && object.traits.contains(Traits::GUEST)) {
                continue;
            }
            let states = game.flags(id)
                - Flags::MOVED
                - if object.traits.contains(Traits::OPENABLE) {
                    Flags::empty()
                } else {
                    Flags::OPEN
                };
            let place = is_top.then(|| {
                if object.start == ObjectId::SHARED { "in several rooms" } else { "offstage" }
                    .to_owned()
            });
            let notes = place.into_iter().chain((count > 1).then(|| count.to_string()));
            let notes: Vec<_> =
                notes.chain(states.iter_names().map(|(name, _)| name.to_lowercase())).collect();
            let notes =
                if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
            let _ = writeln!(text, "{}{}{notes}", "  ".repeat(depth.min(30)), self.label(id));
            pending.extend(
                game.contents(id)
                    .collect::<Vec<_>>()
                    .into_iter()
                    .rev()
                    .map(|inner| (inner, depth + 1)),
            );
        }
    }

    fn vars(&self, game: &mut Game, text: &mut String) {
        use talekiln_compiler::ir::Type;
        for (id, var) in (0..).map(talekiln::tables::VarId).zip(&self.inspected.ir.vars) {
            let value = game.var(id);
            let shown = match var.kind {
                _ if var.name == "#random" => continue,
                Type::Unit => continue,
                Type::Bool => (value != 0).to_string(),
                Type::Object => self.label(ObjectId(value as u16)),
                Type::Direction => {
                    DIRECTIONS.get((value as usize).wrapping_sub(1)).unwrap_or(&"none").to_string()
                }
                Type::Text | Type::Enum(_) => format!(
                    "{:?}",
                    String::from_utf8_lossy(
                        self.inspected.world.literal(talekiln::tables::Code(value as u32))
                    )
                ),
                _ => value.to_string(),
            };
            let _ = writeln!(text, "{} = {shown}", var.name.trim_start_matches('#'));
        }
    }
}
