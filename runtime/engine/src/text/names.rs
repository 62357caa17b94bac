//! Names with their articles, and numbers.

use arrayvec::ArrayString;

use super::Hold;
use crate::engine::Engine;
use crate::tables::{
    Code, ENDLESS, Extras, Message, ObjectId, PLAYER_NAME, Tables, Traits, WordId,
};

// Where "hundred" and "thousand" stand in the vocabulary's numerals.
const HUNDRED: u32 = 28;
const THOUSAND: u32 = 29;

impl<W: Tables> Engine<'_, W> {
    #[inline]
    fn print_literal(&mut self, code: Code) {
        self.print(self.world.literal(code));
    }

    pub fn print_word(&mut self, word: WordId) {
        self.print(self.world.vocabulary.spelling(word));
    }

    #[inline(never)]
    pub fn print_name(&mut self, object: ObjectId) {
        if self.world.is(object, Traits::GUEST) {
            self.print_player_name(object);
        } else if object == self.alias.object {
            self.print_word(self.alias.word);
        } else if self.state.amount(object) > 1 {
            self.print_literal(self.world.detail(object).plural);
        } else {
            self.print(self.world.name(object));
        }
    }

    pub fn print_player_name(&mut self, seat: ObjectId) {
        match ArrayString::<PLAYER_NAME>::from(self.state.name_in(seat)) {
            Ok(name) if !name.is_empty() => self.print(name.as_bytes()),
            _ => self.say(Message::Someone, 0, 0),
        }
    }

    #[inline]
    pub fn print_the(&mut self, object: ObjectId) {
        let is_ready = self.world.article_length > 0 && object != ObjectId::PLAYER;
        if !is_ready
            || object == self.alias.object
            || self.world.is(object, Traits::PILE | Traits::GUEST)
        {
            self.print_the_unusual(object);
        } else {
            self.print_literal(self.world.object(object).name);
        }
    }

    #[cold]
    fn print_the_unusual(&mut self, object: ObjectId) {
        // With a capital it is the subject: "You", not "Yourself".
        if object == ObjectId::PLAYER && !self.printer.hold.contains(Hold::CAPITAL) {
            return self.say(Message::Yourself, 0, 0);
        }
        if !self.world.is(object, Traits::PROPER) || object == self.alias.object {
            self.print_literal(self.world.message(Message::The));
        }
        self.print_name(object);
    }

    /// Prints "an apple", "some water" or "three apples".
    pub fn print_some(&mut self, object: ObjectId, count: i32) {
        let detail = self.world.detail(object);
        if count <= 1 || !W::MAY_USE.extra(Extras::TWINS) {
            self.print_literal(detail.article);
            match self.world.name(object) {
                [] if W::MAY_USE.extra(Extras::COMPANY) => self.print_name(object),
                name => self.print(name),
            }
        } else if count == ENDLESS {
            self.say(Message::Endless, object.value(), 0);
        } else {
            self.print_in_words(count);
            self.print(b" ");
            self.print_literal(detail.plural);
        }
    }

    pub fn print_direction(&mut self, direction: i32) {
        let word = self.world.vocabulary.directions.get((direction as usize).wrapping_sub(1));
        self.print_word(word.copied().unwrap_or_default());
    }

    pub fn print_digits(&mut self, number: i32) {
        if number < 0 {
            self.print(b"-");
        }
        self.print_magnitude(number.unsigned_abs());
    }

    /// It subtracts, since a Cortex-M0 would need 400 bytes of code to divide.
    fn print_magnitude(&mut self, number: u32) {
        let mut rest = number;
        for unit in
            (0..10).rev().map(|power| 10_u32.pow(power)).filter(|&unit| unit <= number.max(1))
        {
            let mut digit = b'0';
            while rest >= unit {
                (rest, digit) = (rest - unit, digit + 1);
            }
            self.print(&[digit]);
        }
    }

    /// Prints a number in words, if it is from 0 to 999,999.
    pub fn print_in_words(&mut self, number: i32) {
        let Ok(number @ ..1_000_000) = u32::try_from(number) else {
            return self.print_digits(number);
        };
        let (unit, numeral) = match number {
            ..20 => return self.print_numeral(number),
            20..100 => (10, 18 + number / 10),
            100..1000 => (100, HUNDRED),
            _ => (1000, THOUSAND),
        };
        if unit > 10 {
            self.print_in_words((number / unit) as i32);
            self.print(b" ");
        }
        self.print_numeral(numeral);
        match number % unit {
            0 => return,
            _ if unit == 10 => self.print(b"-"),
            1..100 => self.print_literal(self.world.message(Message::And)),
            _ => self.print(b" "),
        }
        self.print_in_words((number % unit) as i32);
    }

    fn print_numeral(&mut self, index: u32) {
        let numerals = self.world.vocabulary.numerals;
        self.print_word(numerals.get(index as usize).copied().unwrap_or_default());
    }

    /// Prints what goes after an item of a list, when `left` more are to come.
    pub fn print_joint(&mut self, left: usize) {
        match left {
            0 => {}
            1 => self.print_literal(self.world.message(Message::And)),
            _ => self.print_literal(self.world.message(Message::Comma)),
        }
    }
}
