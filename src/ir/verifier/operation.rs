//! The types of operations that only compute, as instructions and as constant expressions.

use super::{Check, require};
use crate::ir::{Const, ConstKind, Context, Detail, InstData, Opcode, Predicate, Type, TypeData, Value};

/// `type_of` gives the type of each of `operands`.
pub(crate) fn check_operation(
    cx: &Context,
    data: &InstData,
    operands: &[Value],
    type_of: impl Fn(Value) -> Type,
) -> Check {
    let ty = data.ty;
    match (data.opcode, data.detail, operands) {
        (Opcode::Gep, Detail::Gep { source }, [base, indices @ ..]) => {
            check_gep(cx, ty, source, type_of(*base), indices, type_of)
        }
        (opcode, _, &[left, right]) if opcode.is_binary() => {
            require(
                type_of(left) == ty && type_of(right) == ty,
                "both operands must have the result's type",
            )?;
            match opcode >= Opcode::FAdd {
                true => require(is_float(cx, ty), "this operation needs floating-point operands"),
                false => require(is_int(cx, ty), "this operation needs integer operands"),
            }
        }
        (opcode, _, &[value]) if opcode.is_cast() => require(
            is_valid_cast(cx, opcode, type_of(value), ty),
            "this cast cannot convert between these types",
        ),
        (Opcode::ICmp | Opcode::FCmp, Detail::Compare(predicate), &[left, right]) => {
            check_comparison(cx, data, predicate, type_of(left), type_of(right))
        }
        (Opcode::FNeg, _, &[value]) => {
            require(type_of(value) == ty && is_float(cx, ty), "fneg needs a floating-point operand")
        }
        (Opcode::Freeze, _, &[value]) => {
            require(type_of(value) == ty && is_data(cx, ty), "freeze needs a value of the result's type")
        }
        (Opcode::Select, _, &[condition, if_true, if_false]) => {
            let alike = type_of(if_true) == ty && type_of(if_false) == ty && is_data(cx, ty);
            require(alike, "both choices of a select must have the result's type")?;
            let condition = type_of(condition);
            let fits = condition == Type::I1 || condition == cx.shaped_like(ty, Type::I1);
            require(fits, "the condition of a select must be i1, or an i1 for each lane")
        }
        (Opcode::ExtractElement, _, &[vector, index]) => check_lane(cx, type_of(vector), ty, type_of(index)),
        (Opcode::InsertElement, _, &[vector, lane, index]) => {
            require(type_of(vector) == ty, "the result must have the vector's type")?;
            check_lane(cx, ty, type_of(lane), type_of(index))
        }
        (Opcode::ShuffleVector, _, &[first, second, mask]) => {
            require(type_of(first) == type_of(second), "both vectors must have one type")?;
            check_shuffle(cx, ty, type_of(first), mask)
        }
        (Opcode::ExtractValue, Detail::Indices(indices), &[whole]) => {
            let fits = cx.member_type(type_of(whole), &cx[indices]) == Some(ty);
            require(fits, "the indices must name a member of the aggregate")
        }
        (Opcode::InsertValue, Detail::Indices(indices), &[whole, member]) => {
            let fits = type_of(whole) == ty && cx.member_type(ty, &cx[indices]) == Some(type_of(member));
            require(fits, "the indices must name a member of the inserted value's type")
        }
        _ => Err("the operands do not suit the opcode"),
    }
}

pub(super) fn is_int(cx: &Context, ty: Type) -> bool {
    cx.int_width(cx.scalar_type(ty)).is_some()
}

pub(super) fn is_float(cx: &Context, ty: Type) -> bool {
    cx.float_kind(cx.scalar_type(ty)).is_some()
}

pub(super) fn is_pointer(cx: &Context, ty: Type) -> bool {
    cx.address_space(cx.scalar_type(ty)).is_some()
}

/// Whether a phi or a select may have this type.
pub(super) fn is_data(cx: &Context, ty: Type) -> bool {
    !matches!(
        cx[ty],
        TypeData::Void | TypeData::Label | TypeData::Metadata | TypeData::Token | TypeData::Function { .. }
    )
}

/// The length of a vector, and whether it is scalable.
fn lanes(cx: &Context, ty: Type) -> Option<(u32, bool)> {
    if let TypeData::Vector { len, scalable, .. } = cx[ty] { Some((len, scalable)) } else { None }
}

fn check_comparison(cx: &Context, data: &InstData, predicate: Predicate, left: Type, right: Type) -> Check {
    require(left == right, "both operands of a comparison must have one type")?;
    require(data.ty == cx.shaped_like(left, Type::I1), "a comparison yields an i1 for each lane")?;
    if data.opcode == Opcode::ICmp {
        require(predicate <= Predicate::Ule, "icmp does not have this predicate")?;
        require(is_int(cx, left) || is_pointer(cx, left), "icmp needs integers or pointers")
    } else {
        require(predicate >= Predicate::Ugt, "fcmp does not have this predicate")?;
        require(is_float(cx, left), "fcmp needs floating-point operands")
    }
}

fn is_valid_cast(cx: &Context, opcode: Opcode, from: Type, to: Type) -> bool {
    use TypeData::{Float, Int, Ptr};
    if opcode == Opcode::BitCast {
        return is_valid_bitcast(cx, from, to);
    }
    lanes(cx, from) == lanes(cx, to)
        && match (opcode, &cx[cx.scalar_type(from)], &cx[cx.scalar_type(to)]) {
            (Opcode::Trunc, Int(from), Int(to)) => from > to,
            (Opcode::ZExt | Opcode::SExt, Int(from), Int(to)) => from < to,
            (Opcode::FPTrunc, Float(from), Float(to)) => from.bits() > to.bits(),
            (Opcode::FPExt, Float(from), Float(to)) => from.bits() < to.bits(),
            (Opcode::PtrToAddr, Ptr(space), Int(to)) => cx.data_layout.index_bits(*space) == *to,
            (Opcode::AddrSpaceCast, Ptr(from), Ptr(to)) => from != to,
            (Opcode::FPToUI | Opcode::FPToSI, Float(_), Int(_))
            | (Opcode::UIToFP | Opcode::SIToFP, Int(_), Float(_))
            | (Opcode::PtrToInt, Ptr(_), Int(_))
            | (Opcode::IntToPtr, Int(_), Ptr(_)) => true,
            _ => false,
        }
}

fn is_valid_bitcast(cx: &Context, from: Type, to: Type) -> bool {
    let shape = |ty| lanes(cx, ty).unwrap_or((1, false));
    let size = |ty| {
        let lane_bits = match cx[cx.scalar_type(ty)] {
            TypeData::Int(bits) => bits,
            TypeData::Float(kind) => kind.bits(),
            TypeData::X86Amx => 8192,
            _ => return None,
        };
        Some((u64::from(lane_bits) * u64::from(shape(ty).0), shape(ty).1))
    };
    match size(from) {
        Some(bits) => size(to) == Some(bits),
        None if is_pointer(cx, from) => {
            cx.scalar_type(from) == cx.scalar_type(to) && shape(from) == shape(to)
        }
        None => from == to && matches!(cx[from], TypeData::Target { .. }),
    }
}

fn check_gep(
    cx: &Context,
    result: Type,
    source: Type,
    base: Type,
    indices: &[Value],
    type_of: impl Fn(Value) -> Type,
) -> Check {
    require(is_pointer(cx, base), "the base of a getelementptr must be a pointer")?;
    require(cx.is_sized(source), "a getelementptr cannot index a type that has no size")?;
    let (mut shape, mut indexed) = (lanes(cx, base), source);
    for (position, &index) in indices.iter().enumerate() {
        let ty = type_of(index);
        require(is_int(cx, ty), "the indices of a getelementptr must be integers")?;
        if let Some(own) = lanes(cx, ty) {
            require(*shape.get_or_insert(own) == own, "the vectors of a getelementptr must have one length")?;
        }
        if position > 0 {
            let field = match cx.structure_of(indexed) {
                TypeData::Struct { .. } => {
                    field_number(cx, index).ok_or("a struct's index must be an i32 constant")?
                }
                _ => 0,
            };
            indexed =
                cx.element_type(indexed, field).ok_or("an index of this getelementptr names no member")?;
        }
    }
    let fits = lanes(cx, result) == shape && cx.scalar_type(result) == cx.scalar_type(base);
    require(fits, "a getelementptr yields its base's kind of pointer")
}

fn field_number(cx: &Context, index: Value) -> Option<u64> {
    let data = &cx[index.as_const()?];
    match data.kind {
        _ if cx.scalar_type(data.ty) != Type::I32 => None,
        ConstKind::Zero => Some(0),
        ConstKind::Splat(lane) => cx.as_int(lane.into())?.to_u64(),
        _ => cx.as_int(index)?.to_u64(),
    }
}

fn check_lane(cx: &Context, vector: Type, lane: Type, index: Type) -> Check {
    require(lanes(cx, vector).is_some(), "the first operand must be a vector")?;
    require(cx.scalar_type(vector) == lane, "the element must have the type of the vector's lanes")?;
    require(cx.int_width(index).is_some(), "the index of a lane must be an integer")
}

fn check_shuffle(cx: &Context, result: Type, source: Type, mask: Value) -> Check {
    const BAD_MASK: &str = "the mask of a shufflevector must be a constant vector of i32 lane numbers";
    let (len, scalable) = lanes(cx, source).ok_or("shufflevector needs vectors")?;
    let mask = &cx[mask.as_const().ok_or(BAD_MASK)?];
    let names_lane = |&lane: &Const| match &cx[lane].kind {
        ConstKind::Int(int) => int.to_u64().is_some_and(|lane| lane < 2 * u64::from(len)),
        kind => matches!(kind, ConstKind::Undef | ConstKind::Poison),
    };
    let in_range = match &mask.kind {
        ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => true,
        ConstKind::Splat(_) | ConstKind::Aggregate(_) => {
            !scalable && mask.kind.parts().iter().all(names_lane)
        }
        _ => false,
    };
    let is_mask =
        cx.scalar_type(mask.ty) == Type::I32 && lanes(cx, mask.ty).is_some_and(|own| own.1 == scalable);
    require(is_mask && in_range, BAD_MASK)?;
    require(
        result == cx.shaped_like(mask.ty, cx.scalar_type(source)),
        "the result must be as long as the mask",
    )
}
