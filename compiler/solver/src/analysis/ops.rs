//! What each instruction and service might read, write and give.

use talekiln_compiler::ir::{DIRECTIONS, Expr};
use talekiln_engine::tables::{
    ActionId, Cell, Ending, Flags, ObjectId, Op, Service, Traits, VarId,
};

use super::places::{REACH, THROUGH_ALL};
use super::trace::{Hint, Walker};
use super::values::Values;
use crate::doubt::Doubt;
use crate::story::Part;

impl Walker<'_> {
    /// Asks the same of each object that the values might be.
    fn each(
        &mut self,
        objects: &Values,
        mut ask: impl FnMut(&mut Self, ObjectId) -> Values,
    ) -> Values {
        let none = Values::truth(false, !self.model.objects.includes(objects));
        objects
            .within(&self.model.objects)
            .objects()
            .map(|object| ask(self, object))
            .chain([none])
            .collect()
    }

    fn hinted(&mut self, part: Part) -> Values {
        self.hint(Hint::Changed(part));
        self.read(part).clone()
    }

    fn property(&self, property: u32, owner: ObjectId) -> Option<Part> {
        self.model.game.world.property(property as usize, owner).map(Part::Var)
    }

    fn store(&mut self, part: Part, values: &Values) -> Values {
        self.write(part, values.clone());
        values.clone()
    }

    /// A write to one of several objects is made to any of them or none.
    fn write_each(
        &mut self,
        owners: &Values,
        values: &Values,
        part: impl Fn(&Self, ObjectId) -> Option<Part>,
    ) -> Values {
        let is_sure = Values::truth(true, owners.only().is_none());
        for owner in owners.within(&self.model.objects).without(0).objects() {
            if let Some(part) = part(self, owner) {
                self.when(&is_sure, |walker| walker.write(part, values.clone()));
            }
        }
        values.clone()
    }

    /// Every instruction is named, so that a new one cannot be overlooked.
    pub fn op(&mut self, op: Op, operand: u32, values: &[Values], arguments: &[Expr]) -> Values {
        let (model, none) = (self.model, Values::one(0));
        let [a, b] = [0, 1].map(|index| values.get(index).unwrap_or(&none));
        match op {
            Op::Slot => {
                self.trace.examined.set(operand as usize, self.frames.len() == 1);
                self.path.as_ref().map_or_default(|path| path.slots[operand as usize].clone())
            }
            Op::SetSlot => {
                self.deeds += 1;
                self.path.iter_mut().for_each(|path| path.slots[operand as usize].clone_from(a));
                a.clone()
            }
            Op::Var => self.hinted(Part::Var(VarId(operand))),
            Op::SetVar => self.store(Part::Var(VarId(operand)), a),
            Op::Property => self.each(a, |walker, owner| {
                walker.property(operand, owner).map_or(Values::one(0), |part| walker.hinted(part))
            }),
            Op::SetProperty => {
                self.write_each(a, b, |walker, owner| walker.property(operand, owner))
            }
            Op::Flag => {
                self.each(a, |walker, owner| walker.hinted(Part::Flag(owner, operand as u8)))
            }
            Op::SetFlag => {
                self.write_each(a, &Values::truth(b.may_hold(), b.may_fail()), |_, owner| {
                    Some(Part::Flag(owner, operand as u8))
                })
            }
            Op::Cell => match (Cell::STORY.get(operand as usize), &self.previous_room) {
                (Some(Cell::PreviousRoom), Some(rooms)) => rooms.clone(),
                (Some(&cell), _) => self.read(Part::Cell(cell)).clone(),
                (None, _) => self.outside_story(),
            },
            Op::Actor => self.frame().actor.into(),
            Op::Action => Values::one(self.frame().action.0.into()),
            Op::Origin => self.frame().origin.clone(),
            Op::InList => self.outside_story(),

            Op::Not => Values::truth(a.may_fail(), a.may_hold()),
            Op::Equal => {
                if let [Expr::Op(Op::Holder | Op::RoomOf, _, thing), Expr::Const(place)] = arguments
                    && let [Expr::Const(thing)] = thing[..]
                {
                    self.hint(Hint::Has(ObjectId(*place as u16), ObjectId(thing as u16)));
                }
                a.equals(b)
            }
            Op::Less => a.is_less(b),
            Op::Greater => b.is_less(a),
            Op::Add => a.combine(b, i32::saturating_add),
            Op::Subtract => a.combine(b, i32::saturating_sub),
            Op::Multiply => a.combine(b, i32::saturating_mul),

            Op::Trait => self.each(a, |_, object| {
                Values::one((model.object(object).traits.bits() >> operand & 1) as i32)
            }),
            Op::InSet => self.each(a, |_, object| {
                Values::one(
                    model.ir.sets[operand as usize]
                        .binary_search(&model.object(object).original)
                        .is_ok()
                        .into(),
                )
            }),
            Op::Key => self.each(a, |_, lock| model.object(lock).key.into()),
            Op::Amount => self
                .each(a, |walker, heap| walker.read(Part::Amount(heap)).clone())
                .and(&Values::truth(!model.objects.includes(a), false)),
            Op::Holder if let Some(room) = self.pinned(a) => {
                let seats = self.holders(ObjectId(a.least() as u16)).within(&model.things);
                let seats: Values = seats
                    .objects()
                    .filter(|&seat| self.around(&seat.into(), THROUGH_ALL).has(room.value()))
                    .collect();
                seats.and(&room.into())
            }
            Op::Holder => self.each(a, |walker, thing| {
                let places = walker.read(Part::Place(thing));
                places
                    .within(&model.objects)
                    .and(&Values::truth(false, places.has(ObjectId::SHARED.value())))
            }),
            Op::RoomOf => self.room_of(a),
            Op::Holds | Op::Has => {
                self.hint_has(a, b);
                if op == Op::Has { self.has(a, b) } else { self.holds(a, b) }
            }
            Op::Fits => self.overloaded_by(a, b),
            Op::MoveTo => {
                self.when(&Values::truth(true, a.only().is_none()), |walker| walker.move_to(a, b));
                Values::either()
            }
            Op::Sees => Values::truth(self.may_see(a, b), true),
            Op::Reaches => {
                let near = b
                    .within(&model.objects)
                    .objects()
                    .filter(|&thing| !model.is(thing, Traits::DISTANT))
                    .collect();
                Values::truth(!self.common(a, &near, REACH).is_empty(), true)
            }
            Op::Obstacle => self.around(&a.clone().and(b), REACH).and(a).and(&none),
            Op::Horizon => self.horizons(a).and(&Values::truth(false, a.has(0))),
            Op::Lit => self.lit(a),
            Op::Listed | Op::TellContents => self.listing(a),

            Op::Beyond => self.ask_exits(a, b, |_, exit| exit.to.into()),
            Op::DoorAt => self.ask_exits(a, b, |_, exit| exit.door.into()),
            Op::Passable => self.ask_exits(a, b, |walker, exit| {
                if exit.to.is_some() { walker.condition(&exit.when) } else { Values::one(0) }
            }),
            Op::SayBarred => self.ask_exits(a, b, |walker, exit| {
                walker.when(&Values::either(), |walker| walker.run(&exit.barred));
                Values::either()
            }),
            Op::WayTo => {
                let exits = self
                    .exits(a)
                    .into_iter()
                    .filter(|exit| b.has(exit.to.value()) || b.has(exit.door.value()));
                exits.map(|exit| i32::from(exit.direction.0)).chain([0]).collect()
            }

            Op::Act | Op::ActFirst | Op::ActInstead => {
                self.start_action(op, ActionId(operand as u16), values)
            }
            Op::Refuse | Op::Finish => self.stop(&Values::one((op == Op::Finish).into())),
            Op::End => self.store(Part::ENDING, a),
            Op::Quit if self.author.is_some() => {
                self.store(Part::ENDING, &Values::one(Ending::Lost as i32))
            }
            Op::Native => {
                self.trace
                    .doubts
                    .push(Doubt::Native(model.ir.natives[operand as usize].name.clone()));
                Values::any()
            }
            Op::TextOf | Op::InsideOf => Values::any(),
            Op::Run => {
                self.run_texts(&arguments[0]);
                Values::any()
            }
            Op::Quit
            | Op::Settle
            | Op::Space
            | Op::EndLine
            | Op::Paragraph
            | Op::Capital
            | Op::Style
            | Op::PrintDigits
            | Op::PrintTyped
            | Op::PrintDirection
            | Op::PrintName
            | Op::PrintThe
            | Op::PrintA
            | Op::PrintList => Values::any(),
            // Loops have the first two; the rest are made only when code is assembled.
            Op::NextInside
            | Op::Return
            | Op::Jump
            | Op::JumpBack
            | Op::JumpIf
            | Op::JumpUnless
            | Op::JumpIfEqual
            | Op::JumpUnlessEqual
            | Op::JumpIfFlag
            | Op::JumpUnlessFlag
            | Op::JumpIfTrait
            | Op::JumpUnlessTrait
            | Op::Give
            | Op::Extend
            | Op::Call
            | Op::CallWithMore
            | Op::Serve
            | Op::ServeWithMore
            | Op::Number
            | Op::Load
            | Op::Store
            | Op::PrintSubject
            | Op::Print
            | Op::PrintLast
            | Op::Unpack
            | Op::UnpackLast => self.despair(Doubt::Tangle),
        }
    }

    pub fn service(&mut self, service: Service, values: &[Values], arguments: &[Expr]) -> Values {
        let (model, none) = (self.model, Values::one(0));
        let [a, b, c, d] = [0, 1, 2, 3].map(|index| values.get(index).unwrap_or(&none));
        let counts = Values::between(0, i32::MAX);
        match service {
            Service::Divide if b.least() > 0 => a.combine(b, i32::saturating_div),
            Service::Remainder if let (Some(a), Some(b)) = (a.only(), b.only()) => {
                Values::one(a.checked_rem(b).unwrap_or(0))
            }
            Service::Remainder if b.least() > 0 => {
                Values::between(a.least().clamp(1 - b.most(), 0), b.most() - 1)
            }
            Service::Divide | Service::Remainder => Values::any(),
            Service::Random => {
                self.trace.doubts.push(Doubt::Chance);
                Values::between(a.least(), b.most().max(a.most()))
            }
            Service::Mentions => {
                if let Expr::Literal(phrase) = &arguments[1] {
                    self.trace.phrases.push(phrase.clone());
                }
                Values::either()
            }
            Service::Knows => Values::truth(self.may_know(a, b), true),
            Service::IsListed => {
                let seen = self.may_see(&ObjectId::PLAYER.into(), a);
                self.around(a, THROUGH_ALL);
                self.listing(a);
                Values::truth(seen, true)
            }
            Service::Brightness => {
                let spaces = self.horizons(a);
                self.lit(a);
                self.lamplight(&spaces);
                counts
            }
            Service::Weight | Service::Load => {
                self.weigh(a);
                counts
            }
            Service::Capacity => self
                .each(a, |_, holder| {
                    Values::one(model.object(holder).capacity.min(i32::MAX as u32) as i32)
                })
                .and(&Values::one(i32::MAX)),
            Service::Original => self
                .each(a, |_, heap| model.object(heap).original.into())
                .and(&a.within(&ObjectId::SHARED.into())),
            Service::NearestHeap => self.each(a, |walker, pile| {
                if model.is(pile, Traits::PILE) {
                    let actor = walker.frame().actor.into();
                    walker.around(&Values::from(pile).and(&actor), THROUGH_ALL);
                }
                model.heaps(pile)
            }),
            Service::Count | Service::HasSome | Service::HoldsSome => {
                self.hint_has(a, b);
                let amounts = self.each(b, |walker, heap| walker.read(Part::Amount(heap)).clone());
                let most = if service == Service::Count { amounts.most() } else { 1 };
                Values::between(0, if self.has(a, b).may_hold() { most } else { 0 })
            }
            Service::Transfer => {
                let is_there =
                    self.has(c, a).may_hold() | (c.has(0) && self.around(a, THROUGH_ALL).has(0));
                self.when(&Values::truth(is_there, true), |walker| walker.move_to(a, d));
                Values::between(0, if is_there { b.most().max(0) } else { 0 })
            }
            Service::Replace => {
                self.when(&Values::either(), |walker| walker.replace(a, b));
                Values::either()
            }
            Service::Route => self.route(a),
            Service::Goto => self.store(Part::SCENE, a),
            Service::Mark => {
                self.write(Part::Mark(a.least() as u32), Values::one(1));
                none
            }
            Service::PassTurn if self.author.is_some() => {
                self.write(Part::TURNS, self.possible.get(Part::TURNS).clone());
                none
            }
            Service::Order
            | Service::Again
            | Service::Oops
            | Service::Undo
            | Service::Restart
            | Service::Restore => {
                let is_typed = self.author.is_none() && self.frames.len() == 1;
                if is_typed { self.outside_story() } else { self.despair(Doubt::Session) }
            }
            Service::Save | Service::ListSaves | Service::Transcribe => self.outside_story(),
            Service::IsOccupied | Service::IsGuest => none,
            Service::PassTurn
            | Service::InWords
            | Service::Notice
            | Service::PlayerName
            | Service::BeginMail
            | Service::SendMail
            | Service::Leave
            | Service::SetBrief
            | Service::Pause
            | Service::Clear => Values::any(),
            // Only loops have these.
            Service::Member | Service::NextSeen | Service::NextSeenInOrder | Service::NextPath => {
                self.despair(Doubt::Tangle)
            }
        }
    }

    fn outside_story(&mut self) -> Values {
        self.trace.doubts.push(Doubt::Session);
        Values::any()
    }

    fn hint_has(&mut self, holder: &Values, thing: &Values) {
        if let Some(holder) = holder.only().filter(|_| {
            thing.only().is_some() || self.model.heaps(ObjectId(thing.least() as u16)) == *thing
        }) {
            self.hint(Hint::Has(ObjectId(holder as u16), ObjectId(thing.least() as u16)));
        }
    }

    /// What is listed depends on almost anything about what is there.
    fn listing(&mut self, holders: &Values) -> Values {
        let reads = self.trace.reads.len();
        self.read_contents(holders, |_| true);
        let things = self.trace.reads[reads..]
            .iter()
            .filter_map(|part| part.object())
            .collect::<Values>()
            .and(holders);
        for part in things.within(&self.model.objects).objects().flat_map(Part::of_object) {
            self.read(part);
        }
        self.may_see(&ObjectId::PLAYER.into(), &self.model.things);
        Values::between(0, i32::MAX)
    }

    fn run_texts(&mut self, text: &Expr) {
        let model = self.model;
        let owners = match text {
            Expr::Op(Op::TextOf | Op::InsideOf, _, owner) => self.value(&owner[0]),
            _ => model.objects.clone(),
        };
        for owner in owners.within(&model.objects).objects().map(|owner| model.object(owner)) {
            for text in [&owner.text, &owner.inside]
                .into_iter()
                .filter(|text| model.slice.of(text).is_some())
            {
                self.when(&Values::either(), |walker| walker.run(text));
            }
        }
    }

    fn replace(&mut self, old: &Values, new: &Values) {
        let model = self.model;
        let places = self.op(Op::Holder, 0, std::slice::from_ref(old), &[]);
        self.move_to(new, &places);
        for thing in model.things.objects() {
            if self.possible.get(Part::Place(model.object(thing).original)).meets(old) {
                self.move_to(&thing.into(), &places.clone().and(new));
            }
        }
        self.move_to(old, &Values::one(0));
    }

    fn route(&mut self, traveller: &Values) -> Values {
        let model = self.model;
        self.room_of(traveller);
        for exit in self.exits(&model.rooms) {
            if traveller.has(ObjectId::PLAYER.value()) {
                self.flag(exit.to, Flags::VISITED);
            }
            if self.flag(exit.door, Flags::LOCKED).may_hold() {
                self.has(traveller, &model.object(exit.door).key.into());
            }
            self.condition(&exit.when);
        }
        Values::between(0, DIRECTIONS.len() as i32)
    }
}
