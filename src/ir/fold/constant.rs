//! Folding an instruction whose operands are all constants.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::{Float, Operation, Scalar, aggregate, element, element_count, integer, undef, word};
use crate::ir::{
    Const, ConstKind, Context, Detail, Flags, FloatKind, Global, InstData, Intrinsic, Linkage, Opcode,
    Predicate, Type, TypeData,
};

/// No fold spells out a longer vector or array than this.
const MAX_ELEMENTS: u64 = 4096;

/// The constant that may replace an instruction, if there is a plain one. `operands` are the
/// instruction's own, so those of a call start with the callee.
///
/// As in opt, a broken `nsw` or the like gives the value without the flag, which refines poison, and
/// a division by zero gives poison. No constant expression is ever made.
pub fn fold(cx: &Context, data: &InstData, operands: &[Const]) -> Option<Const> {
    let poison = || cx.constant(data.ty, ConstKind::Poison);
    let lane_index = |vector: Const, index: Const| {
        let (count, index) = (element_count(cx, cx[vector].ty)?, &cx[index].kind);
        match index {
            ConstKind::Int(index) => Some(index.to_u64().filter(|&index| index < count)),
            _ => matches!(index, ConstKind::Undef | ConstKind::Poison).then_some(None),
        }
    };
    match (data.opcode, data.detail, operands) {
        (Opcode::Select, _, &[condition, if_true, if_false]) => select(cx, condition, if_true, if_false),
        (Opcode::Freeze, _, &[value]) => is_well_defined(cx, value).then_some(value),
        (Opcode::ExtractValue, Detail::Indices(path), &[whole]) => {
            cx[path].iter().try_fold(whole, |part, &index| element(cx, part, index.into()))
        }
        (Opcode::InsertValue, Detail::Indices(path), &[whole, part]) => insert(cx, whole, &cx[path], part),
        (Opcode::ExtractElement, _, &[vector, index]) => {
            lane_index(vector, index)?.map_or(Some(poison()), |index| element(cx, vector, index))
        }
        (Opcode::InsertElement, _, &[vector, lane, index]) => lane_index(vector, index)?
            .map_or(Some(poison()), |index| insert(cx, vector, &[index as u32], lane)),
        (Opcode::ShuffleVector, _, &[first, second, mask]) => shuffle(cx, data.ty, [first, second], mask),
        (Opcode::Gep, _, &[base, ref indices @ ..]) => {
            let stays = cx[base].ty == data.ty && indices.iter().all(|&index| index == cx.zero(cx[index].ty));
            let is_poison = operands.iter().any(|&operand| cx[operand].kind == ConstKind::Poison);
            if is_poison { Some(poison()) } else { stays.then_some(base) }
        }
        (Opcode::BitCast, _, &[value]) => bit_cast(cx, data, value),
        (Opcode::Call, Detail::Call(site), &[callee, ref args @ ..]) if cx[site].bundles.is_empty() => {
            let callee = &cx[cx.as_global(callee.into())?];
            let intrinsic = callee.intrinsic.filter(|intrinsic| intrinsic.is_arithmetic())?;
            (callee.value_type == cx[site].signature).then(|| call(cx, data, intrinsic, args))?
        }
        (Opcode::ICmp | Opcode::FCmp | Opcode::FNeg, ..) => lanewise(cx, data, None, operands),
        (opcode, ..) if opcode.is_binary() || opcode.is_cast() => lanewise(cx, data, None, operands),
        _ => None,
    }
}

fn call(cx: &Context, data: &InstData, intrinsic: Intrinsic, args: &[Const]) -> Option<Const> {
    if let Some((opcode, flag)) = integer::checked_operator(intrinsic) {
        let &[a, b] = args else { return None };
        let (a, b) = (cx.as_int(a.into())?, cx.as_int(b.into())?);
        let wrapped = cx.int_constant(integer::binary(opcode, Flags::empty(), a, b).ok()?);
        let overflows = cx.int_constant(integer::binary(opcode, flag, a, b).is_err().into());
        return Some(aggregate(cx, data.ty, &[wrapped, overflows]));
    }
    let is_wide = cx.float_kind(cx.scalar_type(data.ty)).is_some_and(|kind| kind.bits() > 64);
    let is_approximate = is_wide && intrinsic >= Intrinsic::Sin;
    if is_approximate { None } else { lanewise(cx, data, Some(intrinsic), args) }
}

fn lanewise(
    cx: &Context,
    data: &InstData,
    intrinsic: Option<Intrinsic>,
    operands: &[Const],
) -> Option<Const> {
    let operation = Operation { flags: Flags::empty(), ..Operation::new(cx, data, intrinsic) };
    if operation.result == data.ty {
        return scalar(cx, &operation, operands);
    }
    build(cx, data.ty, |index| {
        let lanes: SmallVec<[Const; 3]> =
            operands.iter().map(|&operand| lane(cx, operand, index)).collect::<Option<_>>()?;
        scalar(cx, &operation, &lanes)
    })
}

fn scalar(cx: &Context, operation: &Operation, operands: &[Const]) -> Option<Const> {
    let ty = operation.result;
    let has = |kind: ConstKind| operands.iter().any(|&operand| cx[operand].kind == kind);
    if let Some(predicate @ (Predicate::False | Predicate::True)) = operation.predicate {
        return Some(cx.int_constant((predicate == Predicate::True).into()));
    } else if has(ConstKind::Poison) {
        return Some(cx.constant(ty, ConstKind::Poison));
    } else if has(ConstKind::Undef) {
        return undef::fold(cx, operation, operands);
    }
    match (operation.opcode, operands) {
        (Opcode::PtrToInt | Opcode::PtrToAddr | Opcode::IntToPtr, &[value]) => {
            return (value == cx.zero(cx[value].ty)).then(|| cx.zero(ty));
        }
        (Opcode::ICmp, &[a, b]) if cx.address_space(cx[a].ty).is_some() => {
            return compare_pointers(cx, operation.predicate?, a, b).map(|bit| cx.int_constant(bit.into()));
        }
        _ => {}
    }
    let args: SmallVec<[Scalar; 3]> =
        operands.iter().map(|&operand| number(cx, operand)).collect::<Option<_>>()?;
    // A function's attributes may flush subnormals, and a target rounds pairs of doubles its own way.
    let is_uncertain = |float: Float| float.kind == FloatKind::PpcFp128 || float.is_subnormal();
    if operation.opcode != Opcode::BitCast && args.iter().filter_map(Scalar::as_float).any(is_uncertain) {
        return None;
    }
    Some(match operation.evaluate(cx, &args)? {
        Ok(Scalar::Int(int)) => cx.int_constant(int),
        Ok(Scalar::Float(float)) => cx.float_constant(ty, float.bits),
        Err(_) => cx.constant(ty, ConstKind::Poison),
    })
}

fn compare_pointers(cx: &Context, predicate: Predicate, a: Const, b: Const) -> Option<bool> {
    let is_never_null =
        |global: Global| cx[global].linkage != Linkage::ExternWeak && cx[global].address_space == 0;
    let order = match (&cx[a].kind, &cx[b].kind) {
        (ConstKind::Zero | ConstKind::Global(_), _) if a == b => Ordering::Equal,
        _ if predicate.is_signed() => return None,
        (&ConstKind::Global(global), ConstKind::Zero) if is_never_null(global) => Ordering::Greater,
        (ConstKind::Zero, &ConstKind::Global(global)) if is_never_null(global) => Ordering::Less,
        _ => return None,
    };
    Some(word::holds(predicate, order))
}

fn bit_cast(cx: &Context, data: &InstData, value: Const) -> Option<Const> {
    let from = cx[value].ty;
    // The order of the halves of a `ppc_fp128` in an integer depends on the target.
    let is_pair = |ty| cx.float_kind(cx.scalar_type(ty)) == Some(FloatKind::PpcFp128);
    match &cx[value].kind {
        _ if from == data.ty => Some(value),
        kind @ (ConstKind::Undef | ConstKind::Poison) => Some(cx.constant(data.ty, kind.clone())),
        _ if cx[data.ty] == TypeData::X86Amx || is_pair(from) || is_pair(data.ty) => None,
        _ if value == cx.zero(from) => Some(cx.zero(data.ty)),
        _ if cx.shaped_like(from, Type::I1) == cx.shaped_like(data.ty, Type::I1) => {
            lanewise(cx, data, None, &[value])
        }
        _ => None,
    }
}

fn select(cx: &Context, condition: Const, if_true: Const, if_false: Const) -> Option<Const> {
    let ty = cx[if_true].ty;
    match cx[condition].kind {
        ConstKind::Poison => Some(cx.constant(ty, ConstKind::Poison)),
        ConstKind::Undef if cx[if_true].kind == ConstKind::Undef => Some(if_true),
        ConstKind::Undef | ConstKind::Zero => Some(if_false),
        ConstKind::Int(ref bit) => Some(if bit.is_one() { if_true } else { if_false }),
        ConstKind::Splat(bit) => select(cx, bit, if_true, if_false),
        ConstKind::Aggregate(ref bits) => build(cx, ty, |index| {
            select(cx, bits[index as usize], element(cx, if_true, index)?, element(cx, if_false, index)?)
        }),
        _ => (if_true == if_false).then_some(if_true),
    }
}

fn shuffle(cx: &Context, ty: Type, sources: [Const; 2], mask: Const) -> Option<Const> {
    let count = element_count(cx, cx[sources[0]].ty)?;
    build(cx, ty, |index| match cx.as_int(element(cx, mask, index)?.into()).and_then(|int| int.to_u64()) {
        Some(chosen) => element(cx, *sources.get((chosen / count) as usize)?, chosen % count),
        None => Some(cx.constant(cx.scalar_type(ty), ConstKind::Poison)),
    })
}

fn insert(cx: &Context, whole: Const, path: &[u32], part: Const) -> Option<Const> {
    let Some((&chosen, rest)) = path.split_first() else { return Some(part) };
    build(cx, cx[whole].ty, |index| {
        let old = element(cx, whole, index)?;
        if index == u64::from(chosen) { insert(cx, old, rest, part) } else { Some(old) }
    })
}

fn build(cx: &Context, ty: Type, make: impl FnMut(u64) -> Option<Const>) -> Option<Const> {
    let count = element_count(cx, ty).filter(|&count| count <= MAX_ELEMENTS)?;
    Some(aggregate(cx, ty, &(0..count).map(make).collect::<Option<Vec<_>>>()?))
}

/// A lane of a vector. A scalar, such as the flag of `llvm.abs`, stands in every lane.
fn lane(cx: &Context, operand: Const, index: u64) -> Option<Const> {
    if let TypeData::Vector { .. } = cx[cx[operand].ty] { element(cx, operand, index) } else { Some(operand) }
}

fn number(cx: &Context, constant: Const) -> Option<Scalar> {
    match &cx[constant].kind {
        ConstKind::Int(int) => Some(Scalar::Int(int.clone())),
        ConstKind::Float(bytes) => Some(Scalar::Float(Float {
            kind: cx.float_kind(cx[constant].ty)?,
            bits: u128::from_le_bytes(*bytes),
        })),
        _ => None,
    }
}

/// Whether no part of it can be `undef` or poison.
fn is_well_defined(cx: &Context, constant: Const) -> bool {
    match &cx[constant].kind {
        ConstKind::Undef | ConstKind::Poison | ConstKind::Expr(_) => false,
        ConstKind::Aggregate(elements) => elements.iter().all(|&element| is_well_defined(cx, element)),
        ConstKind::Splat(lane) => is_well_defined(cx, *lane),
        _ => true,
    }
}
