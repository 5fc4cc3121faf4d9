//! The inner loop. It does the usual case of each operation on bare integers, which stay in the
//! host's registers, and leaves any other to `careful`.

use super::{Machine, floats};
use crate::interp::code::{Binary, Edge, EdgeId, Op, Reg};
use crate::interp::memory::{Memory, ObjectId};
use crate::interp::stop::Stop;
use crate::interp::word::Word;
use crate::ir::Opcode;
use crate::ir::fold::word;

/// The registers of one frame. A method that gives `None` has changed nothing.
struct Registers<'a>(&'a mut [Word]);

impl Registers<'_> {
    /// Field by field, as it was written: a wider read would have to wait for those writes.
    #[inline(always)]
    fn get(&self, reg: Reg) -> Word {
        let word = &self.0[reg as usize];
        Word { bits: word.bits, object: word.object, undef: word.undef }
    }

    #[inline(always)]
    fn bits(&self, reg: Reg) -> Option<u64> {
        let word = &self.0[reg as usize];
        if word.undef == 0 { Some(word.bits) } else { None }
    }

    #[inline(always)]
    fn set(&mut self, reg: Reg, bits: u64, object: ObjectId, undef: u64) {
        let word = &mut self.0[reg as usize];
        (word.bits, word.object, word.undef) = (bits, object, undef);
    }

    #[inline(always)]
    fn put(&mut self, reg: Reg, bits: u64) {
        self.set(reg, bits, ObjectId::NONE, 0);
    }

    #[inline(always)]
    fn copy(&mut self, to: Reg, from: Reg) {
        let Word { bits, object, undef } = self.get(from);
        self.set(to, bits, object, undef);
    }

    #[inline(always)]
    fn integer(&self, opcode: Opcode, op: &Binary) -> Option<u64> {
        word::binary(opcode, op.flags, op.width.into(), self.bits(op.a)?, self.bits(op.b)?).ok()
    }

    #[inline(always)]
    fn cross(&mut self, edge: &Edge) {
        for &(to, from) in &edge.moves {
            self.copy(to, from);
        }
    }

    /// An operation that does not branch.
    #[inline(always)]
    fn run(&mut self, op: &Op, memory: &mut Memory, fuses: Option<bool>, perturbs: bool) -> Option<()> {
        match *op {
            Op::Copy { to, from } => self.copy(to, from),
            Op::Add(ref op) => self.put(op.to, self.integer(Opcode::Add, op)?),
            Op::Mul(ref op) => self.put(op.to, self.integer(Opcode::Mul, op)?),
            Op::Integer(opcode, ref op) => self.put(op.to, self.integer(opcode, op)?),
            Op::Compare(predicate, ref op) => {
                let holds =
                    word::compare(predicate, op.flags, op.width.into(), self.bits(op.a)?, self.bits(op.b)?);
                self.put(op.to, holds.ok()?.into());
            }
            Op::Cast { opcode, flags, to, from, to_width, from_width } => {
                self.put(
                    to,
                    word::cast(opcode, flags, from_width.into(), to_width.into(), self.bits(from)?).ok()?,
                );
            }
            Op::Float(opcode, ref op) => {
                let operands = [self.bits(op.a)?, self.bits(op.b)?];
                self.put(
                    op.to,
                    floats::if_ordinary(op, floats::binary(opcode, op.width, operands), operands, perturbs)?,
                );
            }
            Op::MulAdd { product: ref op, addend, is_fused } => {
                let operands = [self.bits(op.a)?, self.bits(op.b)?, self.bits(addend)?];
                let result = floats::mul_add(fuses.unwrap_or(is_fused), op.width, operands);
                self.put(op.to, floats::if_ordinary(op, result, operands, perturbs)?);
            }
            Op::FloatCompare(predicate, ref op) => {
                self.put(op.to, floats::compare(predicate, op, [self.bits(op.a)?, self.bits(op.b)?])?.into());
            }
            Op::Select { to, condition, if_true, if_false } => {
                self.copy(to, if self.bits(condition)? != 0 { if_true } else { if_false });
            }
            Op::Offset { to, base, index, index_width, flags, scale } => {
                let (index, object) =
                    (word::signed(index_width.into(), self.bits(index)?), self.get(base).object);
                self.set(to, memory.offset(self.bits(base)?, object, index, scale, flags)?, object, 0);
            }
            Op::Load { to, address, piece, align } => {
                let (bits, object) = memory.load_quickly(self.get(address), piece, align.bytes())?;
                self.set(to, bits, object, 0);
            }
            Op::Store { from, address, piece, align } => {
                memory.store_quickly(self.get(address), piece, align.bytes(), self.get(from))?
            }
            Op::Require { value, .. } => self.bits(value).map(drop)?,
            _ => return None,
        }
        Some(())
    }
}

impl<'p> Machine<'p> {
    /// Runs the innermost function, and gives the first operation that it cannot do, or `None` at
    /// the deadline.
    #[inline(never)]
    pub(super) fn run_quickly(&mut self) -> Option<&'p Op> {
        let frame = self.frames.last_mut().expect("a function is running");
        let (ops, edges, mut next) = (&frame.code.ops[..], &frame.code.edges[..], frame.next);
        let mut regs = Registers(&mut self.registers[frame.base..]);
        let stopped_at = loop {
            let op = &ops[next];
            next += 1;
            let edge = match *op {
                Op::Jump(edge) => edge,
                Op::Branch { condition, if_true, if_false } => match regs.bits(condition) {
                    Some(0) => if_false,
                    Some(_) => if_true,
                    None => break Some(op),
                },
                Op::Shortcut(ref shortcut) => {
                    if let Some(bits) =
                        regs.bits(shortcut.from).and_then(|bits| floats::unary(shortcut, bits))
                    {
                        regs.put(shortcut.to, bits);
                        next += 1;
                    }
                    continue;
                }
                Op::Note { .. } if self.audit.is_none() => continue,
                _ => match regs.run(op, &mut self.memory, self.choices.fuses, self.choices.perturbs) {
                    Some(()) => continue,
                    None => break Some(op),
                },
            };
            let edge = &edges[edge as usize];
            regs.cross(edge);
            (next, self.reached[edge.block as usize]) = (edge.target as usize, self.run);
            self.steps += u64::from(edge.steps);
            if self.steps > self.deadline {
                break None;
            }
        };
        frame.next = next;
        stopped_at
    }

    /// Takes an edge on behalf of a special operation.
    pub(super) fn follow(&mut self, edge: EdgeId) -> Result<(), Stop> {
        let edge = &self.frame().code.edges[edge as usize];
        Registers(self.locals()).cross(edge);
        (self.frame().next, self.reached[edge.block as usize]) = (edge.target as usize, self.run);
        self.charge(edge.steps.into())
    }

    /// Copies words between frames.
    #[inline(always)]
    pub(super) fn pass_words(&mut self, to: usize, from: usize, count: usize) {
        let mut all = Registers(&mut self.registers);
        (0..count).for_each(|word| all.copy((to + word) as Reg, (from + word) as Reg));
    }
}
