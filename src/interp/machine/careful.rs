//! The plain operations in full: on `undef` and poison, on NaNs, and on memory that needs a look.

use super::{Machine, Noted, floats};
use crate::interp::code::{Binary, Op, Reg};
use crate::interp::stop::Stop;
use crate::interp::word::Word;
use crate::ir::Opcode;

/// An audit covers only this many accesses.
const MAX_NOTED: usize = 1 << 20;

impl Machine<'_> {
    /// An operation that the inner loop has passed up.
    #[inline(never)]
    pub(super) fn run_carefully(&mut self, op: &Op) -> Result<(), Stop> {
        let base = self.frame().base;
        let get = |reg: Reg| self.registers[base + reg as usize];
        let integer = |opcode, op: &Binary| get(op.a).binary(opcode, op.flags, op.width.into(), get(op.b));
        let (to, word) = match *op {
            Op::Add(ref op) => (op.to, integer(Opcode::Add, op)?),
            Op::Mul(ref op) => (op.to, integer(Opcode::Mul, op)?),
            Op::Integer(opcode, ref op) => (op.to, integer(opcode, op)?),
            Op::Compare(predicate, ref op) => {
                (op.to, get(op.a).compare(predicate, op.flags, op.width.into(), get(op.b)))
            }
            Op::Cast { opcode, flags, to, from, to_width, from_width } => {
                (to, get(from).cast(opcode, flags, from_width.into(), to_width.into()))
            }
            Op::Float(opcode, ref op) => {
                let operands = [op.a, op.b].map(get);
                (
                    op.to,
                    self.settle(
                        op,
                        floats::binary(opcode, op.width, operands.map(|word| word.bits)),
                        &operands,
                    ),
                )
            }
            Op::MulAdd { product: ref op, addend, is_fused } => {
                let (operands, is_fused) =
                    ([op.a, op.b, addend].map(get), self.choices.fuses.unwrap_or(is_fused));
                (
                    op.to,
                    self.settle(
                        op,
                        floats::mul_add(is_fused, op.width, operands.map(|word| word.bits)),
                        &operands,
                    ),
                )
            }
            Op::FloatCompare(_, ref op) => (op.to, unknown_or_poison(1, &[get(op.a), get(op.b)])),
            Op::Select { to, condition, if_true, if_false } => {
                (to, get(condition).either(get(if_true), get(if_false)))
            }
            Op::Freeze { to, from, width } => (to, get(from).freeze(width.into(), self.choices.frozen)),
            Op::Offset { to, base, index, .. } => {
                (to, unknown_or_poison(self.pointer_piece().bits(), &[get(base), get(index)]))
            }
            Op::Load { to, address, piece, align } => {
                (to, self.memory.load(get(address), piece, align.bytes())?)
            }
            _ => return self.run_for_effect(op),
        };
        self.registers[base + to as usize] = word;
        Ok(())
    }

    fn run_for_effect(&mut self, op: &Op) -> Result<(), Stop> {
        let base = self.frame().base;
        let get = |reg: Reg| self.registers[base + reg as usize];
        match *op {
            Op::Store { from, address, piece, align } => {
                self.memory.store(get(address), piece, align.bytes(), get(from))?
            }
            Op::Lifetime { address, is_alive } => self.memory.set_lifetime(get(address), is_alive),
            Op::Require { value, role } => get(value).complain(role)?,
            Op::Branch { condition, .. } => get(condition).complain("the condition of a branch")?,
            Op::SkipUnless { condition, count } => {
                let skipped = if get(condition).require("a condition")? == 0 { count } else { 0 };
                self.frame().next += skipped as usize;
            }
            Op::Note { address, size, is_write, attachments } => {
                if let Some(audit) = self.audit.as_mut().filter(|audit| audit.accesses.len() < MAX_NOTED) {
                    audit.accesses.push(Noted { address: get(address).bits, size, is_write, attachments });
                }
            }
            _ => unreachable!("the inner loop does the rest in every case"),
        }
        Ok(())
    }

    /// What a floating-point operation gives, if the hardware gives `bits`.
    fn settle(&mut self, op: &Binary, bits: u64, operands: &[Word]) -> Word {
        let value = floats::widened(op.width, bits);
        let breaks_flags =
            operands.iter().map(|word| word.bits).chain([bits]).any(|bits| floats::breaks_flags(op, bits));
        if breaks_flags || !operands.iter().all(|word| word.is_defined()) {
            unknown_or_poison(op.width.into(), operands)
        } else if value.is_nan() {
            self.latitude.made_nan = true;
            Word::new(if op.width == 32 { f32::NAN.to_bits().into() } else { f64::NAN.to_bits() })
        } else {
            Word::new(
                bits + u64::from(
                    self.choices.perturbs && op.flags.intersects(floats::INEXACT) && value.is_finite(),
                ),
            )
        }
    }
}

/// For an operation that has either an undefined operand or a broken flag.
fn unknown_or_poison(width: u32, operands: &[Word]) -> Word {
    if operands.iter().all(|word| word.is_defined()) { Word::POISON } else { Word::unknown(width, operands) }
}
