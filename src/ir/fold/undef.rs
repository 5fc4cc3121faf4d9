//! The values that opt picks when an operand of a scalar operation is `undef`.

use std::cmp::Ordering;

use super::{Float, Operation, word};
use crate::ir::{Const, ConstKind, Context, Int, Intrinsic, Opcode};

/// At least one of `operands` is `undef`, and none is poison.
pub(super) fn fold(cx: &Context, operation: &Operation, operands: &[Const]) -> Option<Const> {
    use Opcode::*;
    let ty = operation.result;
    let is_undef = |operand: Const| cx[operand].kind == ConstKind::Undef;
    let int_is = |operand: Const, test: fn(&Int) -> bool| cx.as_int(operand.into()).is_some_and(test);
    let (undef, poison) = (cx.constant(ty, ConstKind::Undef), cx.constant(ty, ConstKind::Poison));
    let all_undef = operands.iter().all(|&operand| is_undef(operand));
    let int = |make: fn(u32) -> Int| cx.int_width(ty).map(|width| cx.int_constant(make(width)));
    let truth = |bit: bool| if bit { Const::TRUE } else { Const::FALSE };
    Some(match (operation.opcode, operands) {
        (Call, _) => match operation.intrinsic? {
            Intrinsic::SMax | Intrinsic::SMin | Intrinsic::UMax | Intrinsic::UMin if all_undef => undef,
            Intrinsic::SMax => int(Int::signed_max)?,
            Intrinsic::SMin => int(Int::signed_min)?,
            Intrinsic::UMax => int(|width| Int::new(width, -1))?,
            Intrinsic::UMin | Intrinsic::CtPop => cx.zero(ty),
            _ => return None,
        },
        (ZExt | SExt | UIToFP | SIToFP, _) => cx.zero(ty),
        (_, [_]) => undef,
        (ICmp, _) if all_undef || operation.predicate?.is_equality() => undef,
        (ICmp, _) => truth(word::holds(operation.predicate?, Ordering::Equal)),
        (FCmp, _) => truth(Float::satisfies(operation.predicate?, None)),
        (Xor, _) if all_undef => cx.zero(ty),
        (Add | Sub | Xor, _) => undef,
        (And | Or | Mul | FAdd | FSub | FMul | FDiv | FRem, _) if all_undef => undef,
        (And, _) if operands.iter().any(|&operand| int_is(operand, Int::is_all_ones)) => undef,
        (Or, _) if operands.iter().any(|&operand| int_is(operand, Int::is_zero)) => undef,
        (Mul, _) if operands.iter().any(|&operand| int_is(operand, |int| int.bit(0))) => undef,
        (Or, _) => int(|width| Int::new(width, -1))?,
        (UDiv | SDiv | URem | SRem | Shl | LShr | AShr, &[_, right]) if is_undef(right) => poison,
        (UDiv | SDiv | URem | SRem, &[_, right]) if int_is(right, Int::is_zero) => poison,
        (UDiv | SDiv, &[_, right]) if int_is(right, Int::is_one) => undef,
        (Shl | LShr | AShr, &[_, right]) if int_is(right, Int::is_zero) => undef,
        (FAdd | FSub | FMul | FDiv | FRem, _) => cx.float_constant(ty, Float::nan(cx.float_kind(ty)?).bits),
        _ => cx.zero(ty),
    })
}
