//! Turns one expression into the engine's instructions.

use talekiln_engine::tables::{
    ACTION_PLACE, ACTOR_PLACE, LOCALS, Op, PLACES, RESULT_PLACE, SLOT_PLACES,
};

use super::assemble::Assembler;
use super::encode::{Instruction, Operand, encode};
use crate::ir::{Expr, LocalId};

pub struct Block<'a, 'w> {
    assembler: &'a mut Assembler<'w>,
    instructions: Vec<Instruction>,
    /// What each place in the frame holds: a local, or else a value on its way to an instruction.
    frame: Vec<Option<LocalId>>,
    /// The jumps that leave the innermost loop.
    breaks: Vec<usize>,
    overflowed: bool,
}

impl<'a, 'w> Block<'a, 'w> {
    /// Gives the bytes, and whether they need more of a frame than there is.
    pub fn write(
        assembler: &'a mut Assembler<'w>,
        expr: &Expr,
        parameters: &[LocalId],
    ) -> (Vec<u8>, bool) {
        let frame = parameters.iter().copied().map(Some).collect();
        let mut block =
            Self { assembler, instructions: vec![], frame, breaks: vec![], overflowed: false };
        block.tail(expr);
        (encode(&block.instructions), block.overflowed)
    }

    /// Writes an expression that is the last thing in its block.
    fn tail(&mut self, expr: &Expr) {
        match expr {
            Expr::Print(text) => self.print(text, [Op::PrintLast, Op::UnpackLast]),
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
            _ if let Some(argument) = self.at_hand(expr) => self.put(Op::Give, vec![argument], 0),
            _ => {
                self.value(expr);
                self.put(Op::Return, vec![], 0);
            }
        }
    }

    /// Writes an expression that leaves its value as the result.
    fn value(&mut self, expr: &Expr) {
        match expr {
            Expr::Nothing | Expr::TopScore => {}
            Expr::Const(value) => self.put(Op::Number, vec![], *value as u32),
            Expr::Literal(text) => {
                let address = self.assembler.literal(text).0;
                self.put(Op::Number, vec![], address);
            }
            Expr::Local(_) | Expr::Op(Op::Actor | Op::Action | Op::Slot, ..) => {
                self.put(Op::Load, self.at_hand(expr).into_iter().collect(), 0)
            }
            Expr::Let(local, value, body) => {
                self.with_local(*local, value, |block| block.value(body))
            }
            Expr::Assign(local, value) => {
                self.value(value);
                self.put(Op::Store, vec![], self.place_of(*local) as u32);
            }
            Expr::Op(Op::Return, _, value) if let [value] = &value[..] => self.tail(value),
            Expr::Op(op, operand, arguments) => self.instruction(*op, *operand, arguments),
            Expr::Service(service, arguments) => {
                self.assembler.services |= 1 << *service as u8;
                self.call([Op::Serve, Op::ServeWithMore], *service as usize, arguments);
            }
            Expr::Call(define, arguments) => {
                let routine = self.assembler.routine(*define);
                self.call([Op::Call, Op::CallWithMore], routine, arguments);
            }
            Expr::Print(text) => self.print(text, [Op::Print, Op::Unpack]),
            Expr::Seq(steps) => steps.iter().for_each(|step| self.value(step)),
            Expr::If(condition, then, otherwise) => {
                let mut skips = self.jumps_if(condition, false);
                self.value(then);
                if **otherwise != Expr::Nothing {
                    let to_end = if then.leaves() { vec![] } else { self.jump(Op::Jump, &[]) };
                    self.land(std::mem::replace(&mut skips, to_end));
                    self.value(otherwise);
                }
                self.land(skips);
            }
            Expr::Loop(body) => {
                let (start, outer) = (self.instructions.len(), std::mem::take(&mut self.breaks));
                self.value(body);
                self.push(Op::JumpBack, vec![], Operand::Target(start));
                let breaks = std::mem::replace(&mut self.breaks, outer);
                self.land(breaks);
            }
            Expr::Break => {
                let jump = self.jump(Op::Jump, &[]);
                self.breaks.extend(jump);
            }
        }
    }

    /// Writes a test that jumps if its truth is `wanted`, and gives the jumps, to be landed later.
    fn jumps_if(&mut self, condition: &Expr, wanted: bool) -> Vec<usize> {
        let either = |when, unless| if wanted { when } else { unless };
        match condition {
            Expr::Const(value) if (*value != 0) == wanted => self.jump(Op::Jump, &[]),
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
            Expr::Op(Op::Equal, _, sides) => {
                self.jump(either(Op::JumpIfEqual, Op::JumpUnlessEqual), sides)
            }
            Expr::Op(op @ (Op::Flag | Op::Trait), bit, object) => {
                let jump = if *op == Op::Flag {
                    either(Op::JumpIfFlag, Op::JumpUnlessFlag)
                } else {
                    either(Op::JumpIfTrait, Op::JumpUnlessTrait)
                };
                self.jump(jump, &[object[0].clone(), Expr::Const(*bit as i32)])
            }
            _ if self.at_hand(condition).is_some() => {
                self.jumps_if(&condition.clone().equals(Expr::FALSE), !wanted)
            }
            _ => {
                self.value(condition);
                self.jump(either(Op::JumpIf, Op::JumpUnless), &[])
            }
        }
    }

    fn call(&mut self, [short, long]: [Op; 2], callee: usize, arguments: &[Expr]) {
        let op = if arguments.len() <= short.arguments() { short } else { long };
        self.instruction(op, callee as u32, arguments);
    }

    fn instruction(&mut self, op: Op, operand: u32, arguments: &[Expr]) {
        assert!(arguments.len() <= op.arguments(), "{op:?} has too many arguments");
        let depth = self.frame.len();
        let assigns = |expr: &Expr| {
            expr.any(&mut |expr| matches!(expr, Expr::Assign(..) | Expr::Op(Op::SetSlot, ..)))
        };
        let mut bytes = vec![PLACES as u8; op.arguments()];
        for (nth, argument) in arguments.iter().enumerate() {
            let later = &arguments[nth + 1..];
            bytes[nth] = match self.at_hand(argument) {
                Some(byte) if !later.iter().any(assigns) => byte,
                _ if later.iter().any(|later| self.at_hand(later).is_none()) => {
                    self.keep(argument, None)
                }
                _ => {
                    self.value(argument);
                    RESULT_PLACE as u8
                }
            };
        }
        self.frame.truncate(depth);
        self.put(op, bytes, operand);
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
        self.put(Op::Store, vec![], place.into());
        self.frame.push(local);
        self.overflowed |= self.frame.len() > LOCALS;
        place
    }

    /// The argument that stands for a value, if it needs no working out.
    fn at_hand(&self, value: &Expr) -> Option<u8> {
        let argument = match value {
            Expr::Const(number) => PLACES + usize::try_from(*number).ok()?,
            Expr::Local(local) => self.place_of(*local),
            Expr::Op(Op::Slot, slot, _) => SLOT_PLACES + *slot as usize,
            Expr::Op(Op::Actor, ..) => ACTOR_PLACE,
            Expr::Op(Op::Action, ..) => ACTION_PLACE,
            _ => return None,
        };
        argument.try_into().ok()
    }

    fn place_of(&self, local: LocalId) -> usize {
        self.frame.iter().rposition(|held| *held == Some(local)).unwrap_or(0) % LOCALS
    }

    fn print(&mut self, text: &str, [plain, packed]: [Op; 2]) {
        if self.assembler.folder.is_small {
            self.assembler.texts.insert(text.to_owned());
        }
        let (op, bytes) = match self.assembler.packer.as_ref().and_then(|packer| packer.pack(text))
        {
            Some(bytes) => (packed, bytes),
            None => (plain, text.as_bytes()),
        };
        self.push(op, vec![], Operand::Text(bytes.to_vec()));
    }

    fn put(&mut self, op: Op, arguments: Vec<u8>, operand: u32) {
        self.push(op, arguments, Operand::Number(operand));
    }

    fn push(&mut self, op: Op, arguments: Vec<u8>, operand: Operand) {
        self.assembler.ops |= 1 << op as u8;
        self.instructions.push(Instruction { op, arguments, operand });
    }

    /// Gives it as a list, to be landed later.
    fn jump(&mut self, op: Op, arguments: &[Expr]) -> Vec<usize> {
        self.instruction(op, 0, arguments);
        vec![self.instructions.len() - 1]
    }

    fn land(&mut self, jumps: Vec<usize>) {
        for jump in jumps {
            self.instructions[jump].operand = Operand::Target(self.instructions.len());
        }
    }
}
