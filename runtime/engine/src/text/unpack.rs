//! Prints packed text a letter at a time. `lower/pack.rs` in the compiler has the other half.

use arrayvec::ArrayVec;

use crate::engine::Engine;
use crate::fallback::Fallback;
use crate::tables::{DEEPEST_PAIR, LEAF, Tables};

impl<W: Tables> Engine<'_, W> {
    /// The bits are canonical Huffman codes. Those that pad the last byte never finish one.
    #[inline(never)]
    pub fn print_packed(&mut self, packed: &[u8]) {
        let mut letter = ArrayVec::new();
        // The code so far counts from the first of its length, which has the index `first`.
        let (mut code, mut first, mut length) = (0, 0, 0);
        for bit in packed.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1)) {
            code = code * 2 + usize::from(bit);
            let count = usize::from(self.world.packing.counts.get(length).copied().or_rarely(0));
            if code < count {
                self.print_symbol((first + code) as u16, &mut letter);
                (code, first, length) = (0, 0, 0);
            } else {
                (code, first, length) = (code - count, first + count, length + 1);
            }
        }
    }

    fn print_symbol(&mut self, mut symbol: u16, letter: &mut ArrayVec<u8, 4>) {
        let mut waiting = ArrayVec::<u16, DEEPEST_PAIR>::new();
        while let Some(&[low, both, high]) =
            self.world.packing.symbols.as_chunks().0.get(usize::from(symbol))
        {
            let left = u16::from(low) | u16::from(both & 0xF) << 8;
            let right = u16::from(both >> 4) | u16::from(high) << 4;
            if right != LEAF {
                let _ = waiting.try_push(right);
                symbol = left;
                continue;
            }
            let _ = letter.try_push(low);
            if letter.first().is_some_and(|lead| lead.leading_ones() as usize <= letter.len()) {
                self.print(letter);
                letter.clear();
            }
            let Some(next) = waiting.pop() else { return };
            symbol = next;
        }
    }
}
