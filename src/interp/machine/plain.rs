//! The inner loop.

use super::floats::FloatUnit;
use super::{Machine, Noted};
use crate::interp::code::{Binary, Edge, EdgeId, Op, Reg, Special};
use crate::interp::stop::{Limit, Stop};
use crate::interp::word::Word;
use crate::ir::Opcode;
use crate::ir::fold::word::signed;

/// An audit covers only this many accesses.
const MAX_NOTED: usize = 1 << 20;

/// The registers of one frame.
struct Registers<'a>(&'a mut [Word]);

impl Registers<'_> {
    #[inline(always)]
    fn get(&self, reg: Reg) -> Word {
        self.0[reg as usize]
    }

    #[inline(always)]
    fn set(&mut self, reg: Reg, word: Word) {
        self.0[reg as usize] = word;
    }

    #[inline(always)]
    fn integer(&self, opcode: Opcode, op: &Binary) -> Result<Word, Stop> {
        self.get(op.a).binary(opcode, op.flags, op.width.into(), self.get(op.b))
    }

    #[inline(always)]
    fn edge_taken(&self, branch: &Op) -> Result<EdgeId, Stop> {
        match *branch {
            Op::Branch { condition, if_true, if_false } => {
                Ok(if self.get(condition).require("the condition of a branch")? != 0 {
                    if_true
                } else {
                    if_false
                })
            }
            Op::Jump(edge) => Ok(edge),
            _ => unreachable!("only branches take edges"),
        }
    }

    #[inline(always)]
    fn cross(&mut self, edge: &Edge) {
        for &(to, from) in &edge.moves {
            self.set(to, self.get(from));
        }
    }
}

impl<'p> Machine<'p> {
    /// Runs the innermost function up to its next special operation.
    pub(super) fn run_plain(&mut self) -> Result<&'p Special, Stop> {
        let mut next = self.frame().next;
        let result = self.run_from(&mut next);
        self.frame().next = next;
        result
    }

    #[inline(always)]
    fn run_from(&mut self, next: &mut usize) -> Result<&'p Special, Stop> {
        let (code, base) = (self.frame().code, self.frame().base);
        let (mut regs, memory) = (Registers(&mut self.registers[base..]), &mut self.memory);
        let mut floats = FloatUnit { choices: self.choices, latitude: &mut self.latitude };
        loop {
            let op = &code.ops[*next];
            *next += 1;
            let (to, word) = match *op {
                Op::Copy { to, from } => (to, regs.get(from)),
                Op::Add(ref op) => (op.to, regs.integer(Opcode::Add, op)?),
                Op::Mul(ref op) => (op.to, regs.integer(Opcode::Mul, op)?),
                Op::Integer(opcode, ref op) => (op.to, regs.integer(opcode, op)?),
                Op::Compare(predicate, ref op) => {
                    (op.to, regs.get(op.a).compare(predicate, op.flags, op.width.into(), regs.get(op.b)))
                }
                Op::Cast { opcode, flags, to, from, to_width, from_width } => {
                    (to, regs.get(from).cast(opcode, flags, from_width.into(), to_width.into()))
                }
                Op::Float(opcode, ref op) => {
                    (op.to, floats.binary(opcode, op, regs.get(op.a), regs.get(op.b)))
                }
                Op::FloatCompare(predicate, ref op) => {
                    (op.to, floats.compare(predicate, op, regs.get(op.a), regs.get(op.b)))
                }
                Op::MulAdd { product: ref op, addend, is_fused } => {
                    (op.to, floats.mul_add(op, is_fused, [regs.get(op.a), regs.get(op.b), regs.get(addend)]))
                }
                Op::Select { to, condition, if_true, if_false } => match regs.get(condition) {
                    bit if bit.is_defined() => (to, regs.get(if bit.bits != 0 { if_true } else { if_false })),
                    bit => (to, bit.either(regs.get(if_true), regs.get(if_false))),
                },
                Op::Freeze { to, from, width } => {
                    (to, regs.get(from).freeze(width.into(), floats.choices.frozen))
                }
                Op::Offset { to, base, index, index_width, flags, scale } => {
                    match (regs.get(base), regs.get(index)) {
                        (base, index) if base.undef | index.undef != 0 => {
                            (to, Word::unknown(64, &[base, index]))
                        }
                        (base, index) => {
                            (to, memory.offset(base, signed(index_width.into(), index.bits), scale, flags))
                        }
                    }
                }
                Op::Load { to, address, piece, align } => {
                    (to, memory.load(regs.get(address), piece, align.bytes())?)
                }
                Op::Store { from, address, piece, align } => {
                    memory.store(regs.get(address), piece, align.bytes(), regs.get(from))?;
                    continue;
                }
                Op::Lifetime { address, is_alive } => {
                    memory.set_lifetime(regs.get(address), is_alive);
                    continue;
                }
                Op::Require { value, role } => {
                    regs.get(value).require(role)?;
                    continue;
                }
                Op::Note { address, size, is_write, attachments } => {
                    if let Some(audit) = self.audit.as_mut().filter(|audit| audit.accesses.len() < MAX_NOTED)
                    {
                        audit.accesses.push(Noted {
                            address: regs.get(address).bits,
                            size,
                            is_write,
                            attachments,
                        });
                    }
                    continue;
                }
                Op::SkipUnless { condition, count } => {
                    *next +=
                        if regs.get(condition).require("a condition")? == 0 { count as usize } else { 0 };
                    continue;
                }
                Op::Jump(_) | Op::Branch { .. } => {
                    let edge = &code.edges[regs.edge_taken(op)? as usize];
                    regs.cross(edge);
                    (*next, self.reached[edge.block as usize]) = (edge.target as usize, self.run);
                    self.steps += u64::from(edge.steps);
                    if self.steps > self.deadline {
                        return Err(Stop::Limit(Limit::Steps));
                    }
                    continue;
                }
                Op::Special(ref special) => return Ok(special),
            };
            regs.set(to, word);
        }
    }

    /// Takes an edge on behalf of a special operation.
    pub(super) fn follow(&mut self, edge: EdgeId) -> Result<(), Stop> {
        let edge = &self.frame().code.edges[edge as usize];
        Registers(self.locals()).cross(edge);
        (self.frame().next, self.reached[edge.block as usize]) = (edge.target as usize, self.run);
        self.charge(edge.steps.into())
    }
}
