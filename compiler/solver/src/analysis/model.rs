//! What the analysis looks up about a world, worked out once.

use foldhash::HashMap;
use itertools::Itertools;
use talekiln_compiler::Inspected;
use talekiln_compiler::ir::{self, Home, Piece};
use talekiln_engine::tables::{
    ActionId, Ending, Flags, Manner, ObjectId, RuleId, SlotKind, Slots, Traits,
};

use super::slice::Slice;
use super::values::Values;
use crate::story::Part;

/// A rule about an action, and the objects of which one must be in play, if it has any.
pub struct Hook {
    pub rule: RuleId,
    pub objects: Option<Values>,
}

pub struct Model<'a> {
    pub game: &'a Inspected,
    pub ir: &'a ir::World,
    pub slice: Slice,
    pub objects: Values,
    pub rooms: Values,
    pub things: Values,
    pub dark_rooms: Values,
    /// All that might ever give light.
    pub lamps: Vec<ObjectId>,
    /// The rooms that share each door or backdrop.
    pub sharers: HashMap<ObjectId, Values>,
    /// For each action, in order.
    pub hooks: Vec<Vec<Hook>>,
    /// For each action, the slots that each of its wordings fills.
    pub shapes: Vec<Vec<Slots>>,
    pub stock: Vec<bool>,
}

impl<'a> Model<'a> {
    pub fn new(game: &'a Inspected, keeps_marks: bool) -> Self {
        let ir = &game.ir;
        let ids = || game.world.object_ids();
        let is_room = |id: &ObjectId| ir.objects[id.index()].traits.contains(Traits::ROOM);
        let dark_rooms = ir.rooms().filter(|room| room.1.dark.expr != ir::Expr::Nothing);
        let mut sharers = HashMap::<_, Values>::default();
        for (id, room) in ir.rooms() {
            room.shared.iter().for_each(|&thing| sharers.entry(thing).or_default().add(&id.into()));
        }
        let is_stock = |action: &ir::Action| {
            let scripts = [&action.prepare, &action.body];
            !action.id.is_empty()
                && scripts.iter().all(|script| game.sources.file_of(script.span).is_library())
                && game.sources.file_of(action.id.span).is_library()
        };
        let mut model = Self {
            game,
            ir,
            slice: Slice::new(game, keeps_marks),
            objects: Values::between(0, ir.objects.len() as i32 - 1),
            rooms: ids().filter(is_room).collect(),
            things: ids().filter(|id| !is_room(id)).collect(),
            dark_rooms: dark_rooms.map(|room| room.0).collect(),
            lamps: ids()
                .filter(|id| (ir.objects[id.index()].flags | ir.set_flags).contains(Flags::LIGHT))
                .collect(),
            sharers,
            hooks: vec![],
            shapes: vec![vec![]; ir.actions.len()],
            stock: ir.actions.iter().map(is_stock).collect(),
        };
        model.find_hooks();
        model.find_shapes();
        model
    }

    fn find_hooks(&mut self) {
        let ir = self.ir;
        self.hooks.resize_with(ir.actions.len(), Vec::new);
        for (id, rule) in
            (0..).map(RuleId).zip(&ir.rules).filter(|rule| self.slice.of(&rule.1.when).is_some())
        {
            let homes = rule.homes.iter().flat_map(|home| {
                let (object, wanted) = match *home {
                    Home::Object(object, action) => (Some(object), action),
                    Home::Action(action) => (None, action),
                    Home::Agenda(_) => (None, ActionId::EVENT),
                };
                let actions = match wanted {
                    ActionId::EVENT => 0..0,
                    ActionId::ANY => 0..ir.actions.len(),
                    one => one.index()..one.index() + 1,
                };
                let fits = move |&action: &usize| {
                    wanted != ActionId::ANY || takes_time(&ir.actions[action])
                };
                actions.filter(fits).map(move |action| (action, object))
            });
            for (action, objects) in homes.into_group_map() {
                self.hooks[action].push(Hook { rule: id, objects: objects.into_iter().collect() });
            }
        }
    }

    fn find_shapes(&mut self) {
        for pattern in &self.ir.patterns {
            let (shape, file) = (self.shape_of(pattern), self.game.sources.file_of(pattern.span));
            let shapes = &mut self.shapes[pattern.action.index()];
            if !shapes.contains(&shape) {
                shapes.push(shape);
            }
            // A wording that says what a slot takes changes what the whole verb needs.
            let written =
                &file.text[pattern.span.start - file.start..pattern.span.end - file.start];
            self.stock[pattern.action.index()] &= file.is_library()
                || ![":seen", ":held", ":reach", ":door", ":anywhere"]
                    .iter()
                    .any(|need| written.contains(need));
        }
    }

    pub fn shape_of(&self, pattern: &ir::Pattern) -> Slots {
        let mut shape = self.game.world.actions[pattern.action.index()].required;
        for piece in &pattern.pieces {
            if let Piece::Slot(slot) = piece {
                shape.set(*slot, true);
            }
        }
        shape
    }

    /// The ending that counts. A goal is one of its own, after the story's two.
    pub fn winning(&self) -> i32 {
        if self.ir.goal.is_some() { Ending::Lost as i32 + 1 } else { Ending::Won as i32 }
    }

    /// Its value before anything has run.
    pub fn as_written(&self, part: Part) -> i32 {
        match part {
            Part::Place(object) => self.object(object).start.value(),
            Part::Amount(object) => self.object(object).count,
            Part::Flag(object, bit) => (self.object(object).flags.bits() >> bit & 1).into(),
            Part::Var(var) => self.game.world.vars[var.index()],
            Part::SCENE => self.ir.first_scene.into(),
            Part::Cell(_) | Part::Mark(_) => 0,
        }
    }

    pub fn verb(&self, id: &str) -> Option<ActionId> {
        self.ir
            .actions
            .iter()
            .position(|action| action.id.value == id)
            .map(|action| ActionId(action as u16))
    }

    pub fn stock_verb(&self, id: &str) -> Option<ActionId> {
        self.verb(id).filter(|action| self.stock[action.index()])
    }

    pub fn object(&self, object: ObjectId) -> &'a ir::Object {
        &self.ir.objects[object.index()]
    }

    pub fn action(&self, action: ActionId) -> &'a ir::Action {
        &self.ir.actions[action.index()]
    }

    pub fn is(&self, object: ObjectId, any_of: Traits) -> bool {
        self.object(object).traits.intersects(any_of)
    }

    /// The slot for the direction, if it is the stock `go`.
    pub fn going(&self, action: ActionId) -> Option<usize> {
        let (is_stock, action) = (self.stock[action.index()], self.action(action));
        action
            .slots
            .iter()
            .position(|slot| slot.kind == SlotKind::Direction)
            .filter(|_| is_stock && action.id.value == "go")
    }

    /// Every heap of its pile, or just the thing.
    pub fn heaps(&self, object: ObjectId) -> Values {
        let first = self.object(object).original;
        Values::between(first.value(), first.value() + i32::from(self.object(first).heaps) - 1)
    }

    /// What reports call it: a verb's id, or the first trigger of a rule with keywords.
    pub fn name_of(&self, action: ActionId) -> String {
        let deed = self.ir.deeds.iter().find(|deed| deed.action == action && !deed.is_verb);
        deed.map_or_else(|| self.action(action).id.value.clone(), |deed| deed.triggers[0].join(" "))
    }
}

pub fn takes_time(action: &ir::Action) -> bool {
    !action.manner.contains(Manner::TIMELESS)
}
