//! `float` and `double` in the host's hardware, as bits of the given width.

use crate::interp::code::{Binary, Shortcut, Unary};
use crate::ir::fold::word::{signed, truncate};
use crate::ir::fold::{Float, native};
use crate::ir::{Flags, Opcode, Predicate};

/// The flags under which a pass may round differently.
pub const INEXACT: Flags = Flags::REASSOC.union(Flags::ARCP).union(Flags::CONTRACT).union(Flags::AFN);

#[inline(always)]
fn single(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

/// Either format, exactly.
#[inline(always)]
pub fn widened(width: u8, bits: u64) -> f64 {
    if width == 32 { single(bits).into() } else { f64::from_bits(bits) }
}

#[inline(always)]
pub fn binary(opcode: Opcode, width: u8, [a, b]: [u64; 2]) -> u64 {
    match width {
        32 => native(opcode, single(a), single(b)).to_bits().into(),
        _ => native(opcode, f64::from_bits(a), f64::from_bits(b)).to_bits(),
    }
}

#[inline(always)]
pub fn mul_add(is_fused: bool, width: u8, [a, b, c]: [u64; 3]) -> u64 {
    match width {
        _ if !is_fused => binary(Opcode::FAdd, width, [binary(Opcode::FMul, width, [a, b]), c]),
        32 => single(a).mul_add(single(b), single(c)).to_bits().into(),
        _ => f64::from_bits(a).mul_add(f64::from_bits(b), f64::from_bits(c)).to_bits(),
    }
}

/// `None` if a flag is broken.
#[inline(always)]
pub fn compare(predicate: Predicate, op: &Binary, [a, b]: [u64; 2]) -> Option<bool> {
    let is_broken = !op.flags.is_empty() && (breaks_flags(op, a) || breaks_flags(op, b));
    (!is_broken)
        .then_some(Float::satisfies(predicate, widened(op.width, a).partial_cmp(&widened(op.width, b))))
}

/// `result`, unless it is a NaN or the flags may have a say in it.
#[inline(always)]
pub fn if_ordinary<const N: usize>(
    op: &Binary,
    result: u64,
    operands: [u64; N],
    perturbs: bool,
) -> Option<u64> {
    let flags_matter = !op.flags.is_empty()
        && (perturbs || breaks_flags(op, result) || operands.iter().any(|&bits| breaks_flags(op, bits)));
    (!flags_matter && !widened(op.width, result).is_nan()).then_some(result)
}

#[inline(always)]
pub fn breaks_flags(op: &Binary, bits: u64) -> bool {
    let value = widened(op.width, bits);
    op.flags.contains(Flags::NNAN) && value.is_nan() || op.flags.contains(Flags::NINF) && value.is_infinite()
}

/// `None` unless the operand and the result are finite, and rounding through a `double` is harmless.
#[inline(always)]
pub fn unary(shortcut: &Shortcut, bits: u64) -> Option<u64> {
    let &Shortcut { kind, from_width, to_width, .. } = shortcut;
    let value = match kind {
        Unary::FromSigned => Some(signed(from_width.into(), bits))
            .filter(|int| int.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS)?
            as f64,
        Unary::Convert | Unary::ToSigned => widened(from_width, bits),
        Unary::Negate => -widened(from_width, bits),
        Unary::Absolute => widened(from_width, bits).abs(),
        Unary::SquareRoot => widened(from_width, bits).sqrt(),
    };
    if kind == Unary::ToSigned {
        return (value.abs() < (1u64 << (to_width - 1)) as f64)
            .then(|| truncate(to_width.into(), value as i64 as u64));
    }
    let result = if to_width == 32 { (value as f32).to_bits().into() } else { value.to_bits() };
    widened(to_width, result).is_finite().then_some(result)
}
