//! Integers of at most 64 bits, held in a `u64` whose bits above the width are zero.
//!
//! All of this is inlined, so a caller that knows the opcode or the width pays for nothing else.

use std::cmp::Ordering;

use super::{Fault, unless_broken};
use crate::ir::{Flags, Opcode, Predicate};

#[inline(always)]
pub fn truncate(width: u32, bits: u64) -> u64 {
    bits & (u64::MAX >> (64 - width))
}

#[inline(always)]
pub fn signed(width: u32, bits: u64) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

/// An integer binary operator.
#[inline(always)]
pub fn binary(opcode: Opcode, flags: Flags, width: u32, a: u64, b: u64) -> Result<u64, Fault> {
    let (signed_a, signed_b) = (signed(width, a), signed(width, b));
    let wrapping = |bits: u64, unsigned: Option<u64>, exact: Option<i64>| {
        let bits = truncate(width, bits);
        let broken = flags.contains(Flags::NUW) && unsigned != Some(bits)
            || flags.contains(Flags::NSW) && exact != Some(signed(width, bits));
        unless_broken(broken, bits)
    };
    let exact = |bits: u64, lost: u64| {
        unless_broken(flags.contains(Flags::EXACT) && lost != 0, truncate(width, bits))
    };
    match opcode {
        Opcode::Add => wrapping(a.wrapping_add(b), a.checked_add(b), signed_a.checked_add(signed_b)),
        Opcode::Sub => wrapping(a.wrapping_sub(b), a.checked_sub(b), signed_a.checked_sub(signed_b)),
        Opcode::Mul => wrapping(a.wrapping_mul(b), a.checked_mul(b), signed_a.checked_mul(signed_b)),
        Opcode::UDiv | Opcode::URem | Opcode::SDiv | Opcode::SRem if b == 0 => Err(Fault::Undefined),
        Opcode::SDiv | Opcode::SRem if signed_b == -1 && a == 1 << (width - 1) => Err(Fault::Undefined),
        Opcode::UDiv => exact(a / b, a % b),
        Opcode::URem => Ok(a % b),
        Opcode::SDiv => exact((signed_a / signed_b) as u64, (signed_a % signed_b) as u64),
        Opcode::SRem => Ok(truncate(width, (signed_a % signed_b) as u64)),
        Opcode::Shl | Opcode::LShr | Opcode::AShr if b >= u64::from(width) => Err(Fault::Poison),
        Opcode::Shl => {
            let (shifted, signed_shifted) = (a << b, signed_a << b);
            let unsigned = (shifted >> b == a).then_some(shifted);
            wrapping(shifted, unsigned, (signed_shifted >> b == signed_a).then_some(signed_shifted))
        }
        Opcode::LShr => exact(a >> b, a & !(u64::MAX << b)),
        Opcode::AShr => exact((signed_a >> b) as u64, a & !(u64::MAX << b)),
        Opcode::And => Ok(a & b),
        Opcode::Or => unless_broken(flags.contains(Flags::DISJOINT) && a & b != 0, a | b),
        Opcode::Xor => Ok(a ^ b),
        _ => unreachable!("{opcode:?} is no integer operator"),
    }
}

#[inline(always)]
pub fn compare(predicate: Predicate, flags: Flags, width: u32, a: u64, b: u64) -> Result<bool, Fault> {
    let order = if predicate.is_signed() { signed(width, a).cmp(&signed(width, b)) } else { a.cmp(&b) };
    unless_broken(flags.contains(Flags::SAMESIGN) && (a ^ b) >> (width - 1) != 0, holds(predicate, order))
}

/// Whether an `icmp` or `fcmp` is true of two numbers in this order.
#[inline(always)]
pub fn holds(predicate: Predicate, order: Ordering) -> bool {
    use Predicate::*;
    // One bit each for less, equal and greater: a table look-up instead of a jump.
    let accepted: u8 = match predicate {
        False | Uno => 0b000,
        Slt | Ult | Olt => 0b001,
        Eq | Oeq | Ueq => 0b010,
        Sle | Ule | Ole => 0b011,
        Sgt | Ugt | Ogt => 0b100,
        Ne | One | Une => 0b101,
        Sge | Uge | Oge => 0b110,
        True | Ord => 0b111,
    };
    accepted >> (order as i8 + 1) & 1 != 0
}

/// `trunc`, `zext` or `sext`.
#[inline(always)]
pub fn cast(opcode: Opcode, flags: Flags, from: u32, to: u32, a: u64) -> Result<u64, Fault> {
    match opcode {
        Opcode::SExt => Ok(truncate(to, signed(from, a) as u64)),
        Opcode::ZExt => unless_broken(flags.contains(Flags::NNEG) && signed(from, a) < 0, a),
        _ => {
            let bits = truncate(to, a);
            let broken = flags.contains(Flags::NUW) && bits != a
                || flags.contains(Flags::NSW) && signed(to, bits) != signed(from, a);
            unless_broken(broken, bits)
        }
    }
}
