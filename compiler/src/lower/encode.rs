//! Turns instructions into bytes, each with the shortest operand that will do.

use talekiln_engine::tables::Op;

pub struct Instruction {
    pub op: Op,
    pub arguments: Vec<u8>,
    pub operand: Operand,
}

pub enum Operand {
    Number(u32),
    /// The instruction that it jumps to.
    Target(usize),
    Text(Vec<u8>),
}

/// How many [`Op::Extend`] an operand needs.
fn extensions(operand: u32) -> usize {
    operand.checked_ilog2().unwrap_or(0) as usize / 8
}

impl Instruction {
    fn text(&self) -> &[u8] {
        if let Operand::Text(text) = &self.operand { text } else { &[] }
    }

    fn size(&self, operand: u32) -> usize {
        extensions(operand) * Op::Extend.size() + self.op.size() + self.text().len()
    }
}

pub fn encode(instructions: &[Instruction]) -> Vec<u8> {
    let (operands, size) = operands(instructions);
    let mut bytes = Vec::with_capacity(size);
    for (instruction, operand) in instructions.iter().zip(operands) {
        let [lowest, higher @ ..] = operand.to_le_bytes();
        let higher = higher[..extensions(operand)].iter().rev();
        bytes.extend(higher.flat_map(|&byte| [Op::Extend as u8, byte]));
        let whole = [instruction.op as u8].into_iter().chain(instruction.arguments.iter().copied());
        bytes.extend(whole.chain([lowest]).take(instruction.op.size()));
        bytes.extend(instruction.text());
    }
    bytes
}

/// A jump that grows makes those around it longer, so this goes round until none does. Also gives
/// the size of the whole.
fn operands(instructions: &[Instruction]) -> (Vec<u32>, usize) {
    let mut operands = vec![0; instructions.len()];
    loop {
        let mut starts = Vec::with_capacity(instructions.len() + 1);
        starts.push(0);
        for (instruction, &operand) in instructions.iter().zip(&operands) {
            starts.push(starts[starts.len() - 1] + instruction.size(operand));
        }
        let operand = |(instruction, end): (&Instruction, &usize)| match &instruction.operand {
            Operand::Number(number) => *number,
            Operand::Target(target) => starts[*target].abs_diff(*end) as u32,
            Operand::Text(text) => text.len() as u32,
        };
        let next: Vec<_> = instructions.iter().zip(&starts[1..]).map(operand).collect();
        if next.iter().zip(&operands).all(|(new, old)| extensions(*new) == extensions(*old)) {
            return (next, starts[instructions.len()]);
        }
        operands = next;
    }
}
