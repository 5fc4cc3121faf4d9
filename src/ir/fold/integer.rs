//! Integer operators and intrinsics at any width.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::{Fault, unless_broken, word};
use crate::ir::{Flags, Int, Intrinsic, Opcode, Predicate};

fn words(a: &Int, b: &Int) -> Option<(u64, u64)> {
    a.to_u64().zip(b.to_u64()).filter(|_| a.width() <= 64)
}

/// An integer binary operator.
pub fn binary(opcode: Opcode, flags: Flags, a: &Int, b: &Int) -> Result<Int, Fault> {
    match words(a, b) {
        Some((x, y)) => {
            word::binary(opcode, flags, a.width(), x, y).map(|bits| Int::new(a.width(), bits.into()))
        }
        None => wide_binary(opcode, flags, a, b),
    }
}

pub(super) fn wide_binary(opcode: Opcode, flags: Flags, a: &Int, b: &Int) -> Result<Int, Fault> {
    let width = a.width();
    let wrap = |value: BigInt| Int::from_big(width, &value);
    let wrapping = |compute: &dyn Fn(BigInt, BigInt) -> BigInt| {
        let result = wrap(compute(a.unsigned(), b.unsigned()));
        let wraps = |signed| compute(a.value(signed), b.value(signed)) != result.value(signed);
        let broken = flags.contains(Flags::NUW) && wraps(false) || flags.contains(Flags::NSW) && wraps(true);
        unless_broken(broken, result)
    };
    let exact =
        |value, lost: BigInt| unless_broken(flags.contains(Flags::EXACT) && !lost.is_zero(), wrap(value));
    let amount = || b.to_u64().filter(|&amount| amount < width.into()).ok_or(Fault::Poison);
    let signed = matches!(opcode, Opcode::SDiv | Opcode::SRem | Opcode::AShr);
    let (x, y) = (a.value(signed), b.value(signed));
    if opcode.is_integer_division()
        && (b.is_zero() || signed && b.is_all_ones() && *a == Int::signed_min(width))
    {
        return Err(Fault::Undefined);
    }
    match opcode {
        Opcode::Add => wrapping(&|x, y| x + y),
        Opcode::Sub => wrapping(&|x, y| x - y),
        Opcode::Mul => wrapping(&|x, y| x * y),
        Opcode::UDiv | Opcode::SDiv => exact(&x / &y, x % y),
        Opcode::URem | Opcode::SRem => Ok(wrap(x % y)),
        Opcode::Shl => amount().and_then(|amount| wrapping(&|x, _| x << amount)),
        Opcode::LShr | Opcode::AShr => {
            amount().and_then(|amount| exact(&x >> amount, &x - (&x >> amount << amount)))
        }
        Opcode::And => Ok(wrap(x & y)),
        Opcode::Or => unless_broken(flags.contains(Flags::DISJOINT) && !(&x & &y).is_zero(), wrap(x | y)),
        Opcode::Xor => Ok(wrap(x ^ y)),
        _ => unreachable!("{opcode:?} is no integer operator"),
    }
}

/// An `icmp` with no flag.
pub fn compare(predicate: Predicate, a: &Int, b: &Int) -> bool {
    let signed = predicate.is_signed();
    match words(a, b) {
        Some((x, y)) => word::compare(predicate, Flags::empty(), a.width(), x, y) == Ok(true),
        None => word::holds(predicate, a.value(signed).cmp(&b.value(signed))),
    }
}

/// `trunc`, `zext` or `sext`.
pub fn cast(opcode: Opcode, flags: Flags, a: &Int, width: u32) -> Result<Int, Fault> {
    let result = a.resize(width, opcode == Opcode::SExt);
    let loses = |signed| result.resize(a.width(), signed) != *a;
    let broken = flags.contains(Flags::NNEG) && a.is_negative()
        || flags.contains(Flags::NUW) && loses(false)
        || flags.contains(Flags::NSW) && loses(true);
    unless_broken(broken, result)
}

/// The operator of a `*.with.overflow` intrinsic, and the flag whose breach it reports.
pub fn checked_operator(intrinsic: Intrinsic) -> Option<(Opcode, Flags)> {
    Some(match intrinsic {
        Intrinsic::SAddWithOverflow => (Opcode::Add, Flags::NSW),
        Intrinsic::UAddWithOverflow => (Opcode::Add, Flags::NUW),
        Intrinsic::SSubWithOverflow => (Opcode::Sub, Flags::NSW),
        Intrinsic::USubWithOverflow => (Opcode::Sub, Flags::NUW),
        Intrinsic::SMulWithOverflow => (Opcode::Mul, Flags::NSW),
        Intrinsic::UMulWithOverflow => (Opcode::Mul, Flags::NUW),
        _ => return None,
    })
}

/// An intrinsic from integers to one integer of `width` bits; `None` for any other.
pub fn intrinsic(intrinsic: Intrinsic, args: &[&Int], width: u32) -> Option<Result<Int, Fault>> {
    use Intrinsic::*;
    let wrap = |value: BigInt| Int::from_big(width, &value);
    let count = |count: usize| Int::new(width, count as i128);
    let pick = |predicate, a: &Int, b: &Int| if compare(predicate, a, b) { a.clone() } else { b.clone() };
    let order = |signed, a: &Int, b: &Int| Int::new(width, a.value(signed).cmp(&b.value(signed)) as i128);
    let signed_sat =
        |value: BigInt| wrap(value.clamp(Int::signed_min(width).signed(), Int::signed_max(width).signed()));
    let unsigned_sat = |value: BigInt| wrap(value.clamp(BigInt::ZERO, Int::new(width, -1).unsigned()));
    Some(Ok(match (intrinsic, args) {
        (SMax, [a, b]) => pick(Predicate::Sgt, a, b),
        (SMin, [a, b]) => pick(Predicate::Slt, a, b),
        (UMax, [a, b]) => pick(Predicate::Ugt, a, b),
        (UMin, [a, b]) => pick(Predicate::Ult, a, b),
        (Abs, [a, strict]) if strict.is_one() && **a == Int::signed_min(width) => {
            return Some(Err(Fault::Poison));
        }
        (Ctlz | Cttz, [a, strict]) if strict.is_one() && a.is_zero() => return Some(Err(Fault::Poison)),
        (Abs, [a, _]) => wrap(a.signed().abs()),
        (CtPop, [a]) => count(bits(a).filter(|&bit| bit).count()),
        (Ctlz, [a, _]) => count(bits(a).rev().take_while(|&bit| !bit).count()),
        (Cttz, [a, _]) => count(bits(a).take_while(|&bit| !bit).count()),
        (BSwap, [a]) if a.width() % 8 == 0 => permute(a, |bit| a.width() - 8 - bit / 8 * 8 + bit % 8),
        (BitReverse, [a]) => permute(a, |bit| a.width() - 1 - bit),
        (FShl | FShr, [high, low, amount]) => {
            let amount = u32::try_from(amount.unsigned() % width).ok()?;
            let joined = high.unsigned() << width | low.unsigned();
            wrap(joined >> if intrinsic == FShl { width - amount } else { amount })
        }
        (SCmp, [a, b]) => order(true, a, b),
        (UCmp, [a, b]) => order(false, a, b),
        (SAddSat, [a, b]) => signed_sat(a.signed() + b.signed()),
        (SSubSat, [a, b]) => signed_sat(a.signed() - b.signed()),
        (UAddSat, [a, b]) => unsigned_sat(a.unsigned() + b.unsigned()),
        (USubSat, [a, b]) => unsigned_sat(a.unsigned() - b.unsigned()),
        _ => return None,
    }))
}

/// The least significant first.
fn bits(a: &Int) -> impl DoubleEndedIterator<Item = bool> {
    (0..a.width()).map(|index| a.bit(index))
}

fn permute(a: &Int, destination: impl Fn(u32) -> u32) -> Int {
    let mut result = BigInt::ZERO;
    for index in (0..a.width()).filter(|&index| a.bit(index)) {
        result.set_bit(destination(index).into(), true);
    }
    Int::from_big(a.width(), &result)
}
