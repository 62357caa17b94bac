//! The values that one piece of code is working on.

use crate::engine::Act;
use crate::tables::{
    ACTION_PLACE, ACTOR_PLACE, ARGUMENTS, ObjectId, PLACES, RESULT_PLACE, SLOT_PLACES,
};

pub(super) struct Frame([i32; PLACES]);

/// Where the next instruction is, and the high bytes of its operand.
pub(super) struct Cursor {
    pub at: usize,
    pub high: usize,
}

impl Frame {
    #[inline(always)]
    pub const fn new() -> Self {
        Self([0; PLACES])
    }

    /// It is apart from [`Self::new`] so that no second copy takes up a board's stack.
    #[inline(always)]
    pub fn load(&mut self, arguments: &[i32; ARGUMENTS], act: &Act) {
        let places = &mut self.0;
        places[..ARGUMENTS].copy_from_slice(arguments);
        (places[ACTOR_PLACE], places[ACTION_PLACE]) = (act.actor.value(), act.action.0.into());
        places[SLOT_PLACES..RESULT_PLACE].copy_from_slice(&act.slots);
    }

    /// What an instruction's argument stands for.
    #[cfg_attr(not(small), inline(always))]
    pub fn get(&self, argument: u8) -> i32 {
        self.0.get(usize::from(argument)).copied().unwrap_or(i32::from(argument) - PLACES as i32)
    }

    #[cfg_attr(not(small), inline(always))]
    pub fn four(&self, &[first, second, third, fourth, _]: &[u8; 5]) -> [i32; ARGUMENTS] {
        [self.get(first), self.get(second), self.get(third), self.get(fourth)]
    }

    #[cfg_attr(not(small), inline(always))]
    pub fn set(&mut self, place: usize, value: i32) {
        if let Some(place) = self.0.get_mut(place) {
            *place = value;
        }
    }

    #[inline(always)]
    pub fn result(&self) -> i32 {
        self.0[RESULT_PLACE]
    }

    #[inline(always)]
    pub fn give(&mut self, result: impl Value) {
        self.0[RESULT_PLACE] = result.value();
    }
}

/// What can be a value of the rule language.
pub(super) trait Value {
    fn value(self) -> i32;
}

macro_rules! values {
    ($($type:ty => $convert:expr,)*) => {$(
        impl Value for $type {
            #[inline(always)]
            fn value(self) -> i32 {
                $convert(self)
            }
        }
    )*};
}

values! {
    () => |()| 0,
    bool => i32::from,
    u8 => i32::from,
    u16 => i32::from,
    i32 => |number| number,
    u32 => |number: u32| number.min(i32::MAX as u32) as i32,
    ObjectId => ObjectId::value,
}
