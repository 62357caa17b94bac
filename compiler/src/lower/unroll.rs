//! Chooses the code that rustc is to compile, so that nothing of it is decoded in play.

use std::ops::Range;

use talekiln_engine::tables::Op;

use super::Lowered;

/// Each takes rustc time. The verbs and messages come first, and the rest can be interpreted.
const MOST_INSTRUCTIONS: usize = 10_000;

impl Lowered {
    /// The instructions of each chosen block, with their addresses.
    pub fn unrolled(&self) -> impl Iterator<Item = Vec<(usize, Op)>> {
        let mut count = 0;
        self.blocks
            .iter()
            .map(|block| decode(self.world.code, block.clone()))
            .filter(|block| {
                block[0].1 != Op::PrintLast && block.iter().all(|step| step.1 != Op::JumpBack)
            })
            .take_while(move |block| {
                count += block.len();
                count <= MOST_INSTRUCTIONS
            })
    }
}

fn decode(code: &[u8], Range { start: mut at, end }: Range<usize>) -> Vec<(usize, Op)> {
    let (mut instructions, mut high) = (vec![], 0);
    while at < end
        && let Some(op) = Op::decode(code[at])
    {
        instructions.push((at, op));
        at += op.size();
        let operand = std::mem::take(&mut high) | usize::from(code[at - 1]);
        match op {
            Op::Extend => high = operand << 8,
            Op::Print | Op::PrintLast | Op::Unpack | Op::UnpackLast => at += operand,
            _ => {}
        }
    }
    instructions
}
