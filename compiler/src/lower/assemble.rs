//! Turns expressions into the engine's instructions. Identical blocks are stored once.

use std::collections::HashMap;

use indexmap::IndexSet;
use talekiln_engine::tables::{
    ACTOR_IN_FRAME, Code, FRAME, JUMP_IF_TRUE, LONGEST_INSTRUCTION, ObjectId, Op,
};

use super::fold::Folder;
use super::pack::Packer;
use crate::diagnostics::Diagnostics;
use crate::ir::{DefineId, Expr, LocalId, Script, World};
use crate::sources::Span;

/// Addresses have three bytes.
const LARGEST_CODE: usize = 1 << 24;

pub struct Assembler<'w> {
    world: &'w World,
    pub folder: Folder<'w>,
    pub packer: Option<Packer>,
    /// All that the code prints, if it is to be packed.
    pub texts: IndexSet<String>,
    pub diagnostics: &'w mut Diagnostics,
    /// A bit for each that some code uses.
    pub ops: u128,
    pub services: u64,
    /// The letters beyond ASCII in names and other values.
    pub letters: IndexSet<char>,
    code: Vec<u8>,
    blocks: HashMap<Vec<u8>, Code>,
    defines: HashMap<DefineId, Code>,
}

/// One block while it is being written.
struct Block<'a, 'w> {
    assembler: &'a mut Assembler<'w>,
    bytes: Vec<u8>,
    /// What each place in the frame holds: a local, or else a value on its way to an instruction.
    frame: Vec<Option<LocalId>>,
    /// The jumps that leave the innermost loop.
    breaks: Vec<usize>,
    fault: Option<&'static str>,
}

impl<'w> Assembler<'w> {
    pub fn new(
        world: &'w World,
        folder: Folder<'w>,
        packer: Option<Packer>,
        diagnostics: &'w mut Diagnostics,
    ) -> Self {
        Self {
            world,
            folder,
            packer,
            texts: IndexSet::new(),
            diagnostics,
            ops: 0,
            services: 0,
            letters: IndexSet::new(),
            code: vec![Op::Return as u8],
            blocks: HashMap::from([(vec![Op::Return as u8], Code::NONE)]),
            defines: HashMap::new(),
        }
    }

    pub fn script(&mut self, script: &Script) -> Code {
        self.script_unless(script, &Expr::Nothing)
    }

    /// Gives no code if it comes to `default`, which is what the engine then assumes.
    pub fn script_unless(&mut self, script: &Script, default: &Expr) -> Code {
        match self.folder.fold(script.expr.clone()) {
            Expr::Literal(text) => self.literal(&text),
            folded if folded == *default => Code::NONE,
            folded => self.block(&folded, &[], script.span),
        }
    }

    /// Code that only prints this, which is also how the engine reads it as a value.
    pub fn literal(&mut self, text: &str) -> Code {
        let text = &text[..text.floor_char_boundary(u8::MAX.into())];
        self.letters.extend(text.chars().filter(|&letter| !letter.is_ascii() || letter == '\''));
        self.intern([&[Op::PrintLast as u8, text.len() as u8], text.as_bytes()].concat())
    }

    pub fn finish(&mut self) -> Vec<u8> {
        if self.code.len() > LARGEST_CODE {
            self.diagnostics.error(
                None,
                format!("the world's texts and rules come to more than {} MiB", LARGEST_CODE >> 20),
            );
        }
        [&self.code, &[0; LONGEST_INSTRUCTION][..]].concat()
    }

    pub fn block(&mut self, expr: &Expr, parameters: &[LocalId], span: Span) -> Code {
        let frame = parameters.iter().copied().map(Some).collect();
        let mut block =
            Block { assembler: self, bytes: vec![], frame, breaks: vec![], fault: None };
        block.tail(expr);
        let Block { bytes, fault, .. } = block;
        if let Some(fault) = fault {
            self.diagnostics.error(span, fault).help("move part of it into a `[define.ID]`");
        }
        self.intern(bytes)
    }

    fn intern(&mut self, bytes: Vec<u8>) -> Code {
        *self.blocks.entry(bytes).or_insert_with_key(|bytes| {
            self.code.extend_from_slice(bytes);
            Code((self.code.len() - bytes.len()) as u32)
        })
    }

    fn define(&mut self, id: DefineId) -> Code {
        if !self.defines.contains_key(&id) {
            let (define, body) = (&self.world.defines[id.0], self.folder.define(id).clone());
            let code = self.block(&body, &define.parameters, define.body.span);
            self.defines.insert(id, code);
        }
        self.defines[&id]
    }
}

impl Block<'_, '_> {
    /// Writes an expression that is the last thing in its block.
    fn tail(&mut self, expr: &Expr) {
        match expr {
            Expr::Print(text) if !text.is_empty() => self.print(text, true),
            Expr::Seq(steps) if let [others @ .., last] = &steps[..] => {
                others.iter().for_each(|step| self.value(step));
                self.tail(last);
            }
            Expr::Let(local, value, body) => {
                self.with_local(*local, value, |block| block.tail(body))
            }
            Expr::If(condition, then, otherwise) => {
                let skips = self.jumps_if(condition, false);
                self.tail(then);
                self.land(skips);
                self.tail(otherwise);
            }
            Expr::Op(Op::Return | Op::Refuse | Op::Finish, ..) => self.value(expr),
            _ => {
                self.value(expr);
                self.put(Op::Return, None, 0);
            }
        }
    }

    /// Writes an expression that leaves its value in the accumulator.
    fn value(&mut self, expr: &Expr) {
        match expr {
            Expr::Nothing | Expr::TopScore => {}
            Expr::Const(value) => self.constant(*value),
            Expr::Literal(text) => {
                let address = self.assembler.literal(text).0;
                self.constant(address as i32);
            }
            Expr::Local(local) => self.put(Op::Load, None, self.place_of(*local).into()),
            Expr::Let(local, value, body) => {
                self.with_local(*local, value, |block| block.value(body))
            }
            Expr::Assign(local, value) => {
                self.value(value);
                self.put(Op::Store, None, self.place_of(*local).into());
            }
            Expr::Op(
                op @ (Op::Native | Op::Act | Op::ActFirst | Op::ActInstead),
                operand,
                arguments,
            ) => self.call(*op, *operand, arguments),
            Expr::Op(op, operand, arguments) => self.instruction(*op, *operand, arguments),
            Expr::Service(service, arguments) => {
                self.assembler.services |= 1 << *service as u8;
                self.call(Op::Routine, *service as u32, arguments);
            }
            Expr::Call(define, arguments) => {
                let address = self.assembler.define(*define).0;
                self.call(Op::Call, address, arguments);
            }
            Expr::Print(text) => self.print(text, false),
            Expr::Seq(steps) => steps.iter().for_each(|step| self.value(step)),
            Expr::If(condition, then, otherwise) => {
                let mut skips = self.jumps_if(condition, false);
                self.value(then);
                if **otherwise != Expr::Nothing {
                    let to_end = vec![self.jump(Op::Jump)];
                    self.land(std::mem::replace(&mut skips, to_end));
                    self.value(otherwise);
                }
                self.land(skips);
            }
            Expr::Loop(body) => {
                let (start, outer) = (self.bytes.len(), std::mem::take(&mut self.breaks));
                self.value(body);
                let distance = self.distance(start, self.bytes.len() + 1);
                self.put(Op::JumpBack, None, distance.into());
                let breaks = std::mem::replace(&mut self.breaks, outer);
                self.land(breaks);
            }
            Expr::Break => {
                let jump = self.jump(Op::Jump);
                self.breaks.push(jump);
            }
        }
    }

    /// Writes a test that jumps if its truth is `wanted`, and gives the jumps, to be landed later.
    fn jumps_if(&mut self, condition: &Expr, wanted: bool) -> Vec<usize> {
        match condition {
            Expr::Const(value) if (*value != 0) == wanted => vec![self.jump(Op::Jump)],
            Expr::Const(_) => vec![],
            Expr::Op(Op::Not, _, inner) => self.jumps_if(&inner[0], !wanted),
            // `&&` and `||` are an `if` with one constant branch, which its test can jump straight to.
            Expr::If(test, then, otherwise)
                if matches!((&**then, &**otherwise), (Expr::Const(_), _) | (_, Expr::Const(_))) =>
            {
                let (constant, other, picks_it) = if matches!(**otherwise, Expr::Const(_)) {
                    (otherwise, then, false)
                } else {
                    (then, otherwise, true)
                };
                let early = self.jumps_if(test, picks_it);
                let mut jumps = self.jumps_if(other, wanted);
                if (**constant != Expr::FALSE) == wanted {
                    jumps.extend(early)
                } else {
                    self.land(early)
                }
                jumps
            }
            Expr::Op(op @ (Op::Flag | Op::Trait | Op::EqualTo), operand @ ..=0xFF, tested)
                if let Some(place) = self.in_frame(&tested[0]) =>
            {
                let fused = [(Op::Flag, Op::JumpOnFlag), (Op::Trait, Op::JumpOnTrait)]
                    .iter()
                    .find(|pair| pair.0 == *op)
                    .map_or(Op::JumpOnEqual, |pair| pair.1);
                self.put(fused, Some(if wanted { place | JUMP_IF_TRUE } else { place }), *operand);
                vec![self.bytes.len()]
            }
            _ if self.in_frame(condition).is_some() => {
                self.jumps_if(&Expr::Op(Op::EqualTo, 0, vec![condition.clone()]), !wanted)
            }
            _ => {
                self.value(condition);
                vec![self.jump(if wanted { Op::JumpIf } else { Op::JumpUnless })]
            }
        }
    }

    fn instruction(&mut self, op: Op, operand: u32, arguments: &[Expr]) {
        let [left, right] = arguments else {
            arguments.iter().for_each(|only| self.value(only));
            return self.put(op, None, operand);
        };
        let depth = self.frame.len();
        let is_steady =
            !right.any(&mut |expr| matches!(expr, Expr::Assign(..) | Expr::Op(Op::SetSlot, ..)));
        let place =
            self.in_frame(left).filter(|_| is_steady).unwrap_or_else(|| self.keep(left, None));
        self.value(right);
        self.put(op, Some(place), operand);
        self.frame.truncate(depth);
    }

    fn call(&mut self, op: Op, operand: u32, arguments: &[Expr]) {
        let depth = self.frame.len();
        if let [Expr::Local(only)] = arguments {
            return self.put(op, Some(self.place_of(*only)), operand);
        }
        arguments.iter().for_each(|argument| _ = self.keep(argument, None));
        self.put(op, Some(depth as u8), operand);
        self.frame.truncate(depth);
    }

    fn with_local(&mut self, local: LocalId, value: &Expr, body: impl FnOnce(&mut Self)) {
        self.keep(value, Some(local));
        body(self);
        self.frame.pop();
    }

    /// Puts a value in the next free place of the frame.
    fn keep(&mut self, value: &Expr, local: Option<LocalId>) -> u8 {
        self.value(value);
        let place = self.frame.len() as u8;
        self.put(Op::Store, None, place.into());
        self.frame.push(local);
        if self.frame.len() > FRAME {
            self.fault = Some("this has too many `let` values and unfinished sums at once");
        }
        place
    }

    /// Where a value is to be found already, if anywhere.
    fn in_frame(&self, value: &Expr) -> Option<u8> {
        match value {
            Expr::Local(local) => Some(self.place_of(*local)),
            Expr::Op(Op::Slot, slot, _) => Some((ACTOR_IN_FRAME + 1) as u8 + *slot as u8),
            Expr::Op(Op::Actor, ..) => Some(ACTOR_IN_FRAME as u8),
            _ => (*value == Expr::object(ObjectId::PLAYER) && !self.assembler.world.has_actors)
                .then_some(ACTOR_IN_FRAME as u8),
        }
    }

    fn place_of(&self, local: LocalId) -> u8 {
        self.frame.iter().rposition(|held| *held == Some(local)).unwrap_or(0) as u8
    }

    fn constant(&mut self, value: i32) {
        let op = match value {
            0..=0xFF => Op::Byte,
            0x100..=0xFFFF => Op::Short,
            _ => Op::Number,
        };
        self.put(op, None, value as u32);
    }

    fn print(&mut self, mut text: &str, is_last: bool) {
        while !text.is_empty() {
            let piece;
            (piece, text) = text.split_at(text.floor_char_boundary(u8::MAX.into()));
            if self.assembler.folder.is_small {
                self.assembler.texts.insert(piece.to_owned());
            }
            let packed = self.assembler.packer.as_ref().and_then(|packer| packer.pack(piece));
            let ops = if packed.is_some() {
                [Op::Unpack, Op::UnpackLast]
            } else {
                [Op::Print, Op::PrintLast]
            };
            let bytes = packed.unwrap_or(piece.as_bytes()).to_vec();
            self.put(ops[usize::from(is_last && text.is_empty())], None, bytes.len() as u32);
            self.bytes.extend(bytes);
        }
    }

    fn put(&mut self, op: Op, frame: Option<u8>, operand: u32) {
        self.assembler.ops |= 1 << op as u8;
        let size = op.operand_size();
        if size < 4 && operand >> (8 * size) != 0 {
            self.fault =
                Some("the world has too many kinds, properties or variables for this to name");
        }
        self.bytes.extend(
            [op as u8].into_iter().chain(frame).chain(operand.to_le_bytes().into_iter().take(size)),
        );
    }

    /// Gives where the jump ends.
    fn jump(&mut self, op: Op) -> usize {
        self.put(op, None, 0);
        self.bytes.len()
    }

    fn land(&mut self, jumps: Vec<usize>) {
        for end in jumps {
            let distance = self.distance(end, self.bytes.len());
            self.bytes[end - 2..end].copy_from_slice(&distance.to_le_bytes());
        }
    }

    fn distance(&mut self, from: usize, to: usize) -> u16 {
        u16::try_from(to - from).unwrap_or_else(|_| {
            self.fault = Some("one branch or loop of this holds more than 64 KiB");
            0
        })
    }
}
