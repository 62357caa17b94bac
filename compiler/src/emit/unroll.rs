//! Lists the instructions of a world's code, so that rustc can compile it and nothing is decoded in play.

use std::ops::Range;

use talekiln_engine::tables::Op;

use crate::lower::Lowered;

/// Each takes rustc time. The verbs and messages come first, and the rest can be interpreted.
const MOST_INSTRUCTIONS: usize = 10_000;

pub fn blocks(lowered: &Lowered) -> String {
    let (mut listing, mut count) = (String::new(), 0);
    for block in &lowered.blocks {
        let instructions = decode(lowered.world.code, block.clone());
        let has_loop = instructions.iter().any(|&(_, op)| op == Op::JumpBack);
        if !has_loop
            && instructions[0].1 != Op::PrintLast
            && count + instructions.len() <= MOST_INSTRUCTIONS
        {
            count += instructions.len();
            let steps = Vec::from_iter(instructions.iter().map(|(at, op)| format!("{at} {op:?}")));
            listing += &format!("{}: {};\n", block.start, steps.join(", "));
        }
    }
    listing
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
