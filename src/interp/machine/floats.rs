//! `float` and `double` in the host's hardware.

use super::{Choices, Latitude};
use crate::interp::code::Binary;
use crate::interp::word::Word;
use crate::ir::fold::{Float, native};
use crate::ir::{Flags, Opcode, Predicate};

/// The flags under which a pass may round differently.
const INEXACT: Flags = Flags::REASSOC.union(Flags::ARCP).union(Flags::CONTRACT).union(Flags::AFN);

#[inline(always)]
fn single(word: Word) -> f32 {
    f32::from_bits(word.bits as u32)
}

#[inline(always)]
fn double(word: Word) -> f64 {
    f64::from_bits(word.bits)
}

/// Either format, exactly.
#[inline(always)]
fn widened(width: u8, word: Word) -> f64 {
    if width == 32 { single(word).into() } else { double(word) }
}

pub struct FloatUnit<'a> {
    pub choices: Choices,
    pub latitude: &'a mut Latitude,
}

impl FloatUnit<'_> {
    #[inline(always)]
    pub fn binary(&mut self, opcode: Opcode, op: &Binary, a: Word, b: Word) -> Word {
        let bits = match op.width {
            32 => native(opcode, single(a), single(b)).to_bits().into(),
            _ => native(opcode, double(a), double(b)).to_bits(),
        };
        self.settle(op, bits, [a, b])
    }

    #[inline(always)]
    pub fn mul_add(&mut self, op: &Binary, is_fused: bool, [a, b, c]: [Word; 3]) -> Word {
        self.latitude.used_mul_add = true;
        let bits = match (op.width, self.choices.fuses.unwrap_or(is_fused)) {
            (32, true) => single(a).mul_add(single(b), single(c)).to_bits().into(),
            (32, false) => (single(a) * single(b) + single(c)).to_bits().into(),
            (_, true) => double(a).mul_add(double(b), double(c)).to_bits(),
            (_, false) => (double(a) * double(b) + double(c)).to_bits(),
        };
        self.settle(op, bits, [a, b, c])
    }

    #[inline(always)]
    pub fn compare(&self, predicate: Predicate, op: &Binary, a: Word, b: Word) -> Word {
        if a.undef | b.undef != 0 || !op.flags.is_empty() && breaks_flags(op, &[a, b]) {
            return if a.undef | b.undef != 0 { Word::unknown(1, &[a, b]) } else { Word::POISON };
        }
        Word::new(Float::satisfies(predicate, widened(op.width, a).partial_cmp(&widened(op.width, b))).into())
    }

    #[inline(always)]
    fn settle<const N: usize>(&mut self, op: &Binary, bits: u64, operands: [Word; N]) -> Word {
        let result = Word::new(bits);
        let is_ordinary =
            operands.iter().all(|word| word.is_defined()) && !widened(op.width, result).is_nan();
        if is_ordinary && op.flags.is_empty() { result } else { self.settle_with_care(op, result, &operands) }
    }

    #[inline(never)]
    fn settle_with_care(&mut self, op: &Binary, result: Word, operands: &[Word]) -> Word {
        let value = widened(op.width, result);
        if !operands.iter().all(|word| word.is_defined()) {
            Word::unknown(op.width.into(), operands)
        } else if breaks_flags(op, operands) || breaks_flags(op, &[result]) {
            Word::POISON
        } else if value.is_nan() {
            self.latitude.made_nan = true;
            Word::new(if op.width == 32 { f32::NAN.to_bits().into() } else { f64::NAN.to_bits() })
        } else if self.choices.perturbs && op.flags.intersects(INEXACT) && value.is_finite() {
            Word::new(result.bits + 1)
        } else {
            result
        }
    }
}

fn breaks_flags(op: &Binary, words: &[Word]) -> bool {
    words.iter().map(|&word| widened(op.width, word)).any(|value| {
        op.flags.contains(Flags::NNAN) && value.is_nan()
            || op.flags.contains(Flags::NINF) && value.is_infinite()
    })
}
