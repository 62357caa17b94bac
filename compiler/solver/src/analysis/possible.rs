//! Every value that each part might come to have. It ignores which values can occur together, so
//! it may allow too much, but never too little.

use talekiln_compiler::ir::Type;
use talekiln_engine::tables::{Cell, ObjectId, Traits, VarId};

use super::model::Model;
use super::values::Values;
use crate::story::{FLAGS, Part};

/// A variable that has grown this often is taken to grow without end.
const MOST_GROWTHS: u8 = 12;
const PER_OBJECT: usize = 2 + FLAGS as usize;

#[derive(Clone)]
pub struct Possible {
    values: Vec<Values>,
    /// For each variable that is a number, how often it has grown.
    growths: Vec<Option<u8>>,
    first_var: usize,
    first_cell: usize,
    /// Something was met that could do anything at all.
    pub is_wild: bool,
    /// A part that is taken never to change, to learn what must wait for it.
    pub frozen: Option<Part>,
}

impl Possible {
    /// Only what is so in one state. A pile's first heap stands for them all.
    pub fn of(model: &Model, value: impl Fn(Part) -> i32) -> Self {
        let ir = model.ir;
        let objects = model.objects.objects().flat_map(Part::of_object);
        let vars = (0..ir.vars.len() as u32).map(|var| Part::Var(VarId(var)));
        let marks = (0..ir.marks.len() as u32).map(Part::Mark);
        let parts = objects.chain(vars).chain(Cell::STORY.map(Part::Cell)).chain(marks);
        let first_var = ir.objects.len() * PER_OBJECT;
        let mut possible = Self {
            values: parts.map(|part| Values::one(value(part))).collect(),
            growths: ir
                .vars
                .iter()
                .map(|var| matches!(var.kind, Type::Number | Type::Unit).then_some(0))
                .collect(),
            first_var,
            first_cell: first_var + ir.vars.len(),
            is_wild: ir.is_for_many,
            frozen: None,
        };
        possible.set(Part::TURNS, Values::between(value(Part::TURNS), i32::MAX));
        for pile in model
            .things
            .objects()
            .filter(|&id| model.is(id, Traits::PILE) && model.object(id).original == id)
        {
            let heaps = model.heaps(pile);
            for part in Part::of_object(pile) {
                possible.set(part, heaps.objects().map(|heap| value(part.of(heap))).collect());
            }
            let total = heaps
                .objects()
                .fold(0, |sum: i32, heap| sum.saturating_add(value(Part::Amount(heap))));
            possible.set(Part::Amount(pile), Values::between(0, total));
            possible.add(Part::Place(pile), &ObjectId::NONE.into());
        }
        possible
    }

    pub fn index(&self, part: Part) -> usize {
        match part {
            Part::Place(object) => object.index() * PER_OBJECT,
            Part::Amount(object) => object.index() * PER_OBJECT + 1,
            Part::Flag(object, bit) => object.index() * PER_OBJECT + 2 + usize::from(bit),
            Part::Var(var) => self.first_var + var.index(),
            Part::Cell(cell) => self.first_cell + cell as usize,
            Part::Mark(mark) => self.first_cell + Cell::STORY.len() + mark as usize,
        }
    }

    pub fn get(&self, part: Part) -> &Values {
        &self.values[self.index(part)]
    }

    pub fn set(&mut self, part: Part, values: Values) {
        let index = self.index(part);
        self.values[index] = values;
    }

    pub fn add(&mut self, part: Part, values: &Values) {
        let index = self.index(part);
        if self.values[index].includes(values) {
            return;
        }
        let growths =
            if let Part::Var(var) = part { self.growths[var.index()].as_mut() } else { None };
        match growths {
            Some(&mut MOST_GROWTHS) => self.values[index].widen(values),
            _ => {
                growths.into_iter().for_each(|growths| *growths += 1);
                self.values[index].add(values);
            }
        }
    }

    pub fn may_win(&self, model: &Model) -> bool {
        self.is_wild || self.get(Part::ENDING).has(model.winning())
    }
}
