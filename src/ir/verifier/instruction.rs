//! The rules about one instruction on its own.

use rustc_hash::FxHashSet;

use super::operation::{check_operation, is_data, is_float, is_int, is_pointer};
use super::{Check, call, require};
use crate::ir::{
    ConstKind, Context, DebugKind, DebugLocation, DebugRecordData, Detail, Flags, Function, Inst, InstData,
    MemoryAccess, Opcode, Ordering, RmwOp, Type, TypeData, Value,
};

pub(super) fn check(cx: &Context, func: &Function, inst: Inst) -> Check {
    let (data, operands) = (&func[inst], func.operands(inst));
    let type_of = |value| func.type_of(cx, value);
    check_flags(cx, data)?;
    match (data.opcode, data.detail) {
        (Opcode::Debug, Detail::Debug(record)) => check_debug_record(data, &func[record], operands.len()),
        (opcode, _) if opcode.is_call() => call::check(cx, func, inst),
        (opcode, _) if opcode.is_terminator() => check_terminator(cx, func, data, operands),
        (_, Detail::Memory(access)) => check_access(cx, data, access, operands, type_of),
        (Opcode::Alloca, Detail::Alloca { allocated, .. }) => {
            require(cx.is_sized(allocated), "an alloca cannot hold a type that has no size")?;
            require(cx.address_space(data.ty).is_some(), "an alloca yields a pointer")?;
            let counted = matches!(*operands, [count] if cx.int_width(type_of(count)).is_some());
            require(counted, "the element count of an alloca must be an integer")
        }
        (Opcode::Phi, _) => {
            require(is_data(cx, data.ty), "a phi cannot have this type")?;
            let fits =
                |entry: &[Value]| matches!(*entry, [value, Value::Block(_)] if type_of(value) == data.ty);
            require(operands.chunks(2).all(fits), "a phi pairs values of its own type with blocks")
        }
        (Opcode::VaArg, _) => {
            let fits = matches!(*operands, [list] if is_pointer(cx, type_of(list))) && is_data(cx, data.ty);
            require(fits, "va_arg reads a value through a pointer")
        }
        (Opcode::LandingPad, _) => {
            require(
                data.flags.contains(Flags::CLEANUP) || !operands.is_empty(),
                "a landingpad needs a clause",
            )?;
            let is_clause = |&clause: &Value| {
                clause.as_const().is_some()
                    && matches!(cx[type_of(clause)], TypeData::Ptr(_) | TypeData::Array { .. })
            };
            require(operands.iter().all(is_clause), "a clause must be a constant pointer or array")
        }
        (Opcode::CatchPad | Opcode::CleanupPad, _) => {
            let parent = operands.first().is_some_and(|&parent| match data.opcode {
                Opcode::CatchPad => func.defined_by(parent, Opcode::CatchSwitch).is_some(),
                _ => type_of(parent) == Type::TOKEN,
            });
            require(parent && no_blocks(operands), "a pad lies within a catchswitch or another pad")
        }
        _ => check_operation(cx, data, operands, type_of),
    }
}

fn no_blocks(operands: &[Value]) -> bool {
    operands.iter().all(|operand| operand.as_block().is_none())
}

pub(super) fn only_blocks(operands: &[Value]) -> bool {
    operands.iter().all(|operand| operand.as_block().is_some())
}

fn check_flags(cx: &Context, data: &InstData) -> Check {
    let flags = data.flags & (Flags::POISON_GENERATING | Flags::FAST);
    if flags.is_empty() {
        return Ok(());
    }
    require(Flags::allowed_for(data.opcode).contains(flags), "the opcode does not take one of these flags")?;
    let fits = !flags.intersects(Flags::FAST) || data.opcode == Opcode::FCmp || holds_floats(cx, data.ty);
    require(fits, "fast-math flags need a floating-point result")
}

pub(super) fn holds_floats(cx: &Context, ty: Type) -> bool {
    match &cx[ty] {
        TypeData::Array { element, .. } => holds_floats(cx, *element),
        TypeData::Struct { fields, .. } => fields
            .first()
            .is_some_and(|&first| is_float(cx, first) && fields.iter().all(|&field| field == first)),
        _ => is_float(cx, ty),
    }
}

fn check_terminator(cx: &Context, func: &Function, data: &InstData, operands: &[Value]) -> Check {
    let type_of = |value| func.type_of(cx, value);
    match (data.opcode, operands) {
        (Opcode::Br, [Value::Block(_)]) | (Opcode::Unreachable, []) => Ok(()),
        (Opcode::Br, &[condition, Value::Block(_), Value::Block(_)]) => {
            require(type_of(condition) == Type::I1, "the condition of a branch must be an i1")
        }
        (Opcode::Ret, [] | [_]) if no_blocks(operands) => {
            let result = cx.signature(cx[func.global()].value_type).map(|signature| signature.0);
            let returned = operands.first().map_or(Type::VOID, |&value| type_of(value));
            require(result == Some(returned), "the returned value must have the function's result type")
        }
        (Opcode::Switch, [value, Value::Block(_), cases @ ..]) => check_cases(cx, type_of(*value), cases),
        (Opcode::IndirectBr, [address, targets @ ..]) if only_blocks(targets) => {
            require(cx.address_space(type_of(*address)).is_some(), "indirectbr needs a pointer")
        }
        (Opcode::Resume, &[value]) => require(value.as_block().is_none(), "resume needs a value"),
        (Opcode::CatchSwitch, [parent, targets @ ..]) if only_blocks(targets) => {
            let has_handler = targets.len() > usize::from(data.flags.contains(Flags::UNWINDS));
            require(
                type_of(*parent) == Type::TOKEN && has_handler,
                "a catchswitch needs a parent and a handler",
            )
        }
        (Opcode::CatchRet, &[pad, Value::Block(_)]) => {
            require(func.defined_by(pad, Opcode::CatchPad).is_some(), "catchret must leave a catchpad")
        }
        (Opcode::CleanupRet, &[pad] | &[pad, Value::Block(_)]) => {
            require(func.defined_by(pad, Opcode::CleanupPad).is_some(), "cleanupret must leave a cleanuppad")
        }
        _ => Err("the operands do not suit the opcode"),
    }
}

fn check_cases(cx: &Context, ty: Type, cases: &[Value]) -> Check {
    require(cx.int_width(ty).is_some(), "a switch needs an integer")?;
    let mut seen = FxHashSet::with_capacity_and_hasher(cases.len() / 2, Default::default());
    cases.chunks(2).try_for_each(|case| match *case {
        [Value::Const(value), Value::Block(_)]
            if cx[value].ty == ty && matches!(cx[value].kind, ConstKind::Int(_)) =>
        {
            require(seen.insert(value), "a switch has two cases for one value")
        }
        _ => Err("the cases of a switch must be integer constants of its value's type"),
    })
}

fn check_access(
    cx: &Context,
    data: &InstData,
    access: MemoryAccess,
    operands: &[Value],
    type_of: impl Fn(Value) -> Type,
) -> Check {
    use Ordering::{AcqRel, Acquire, Release, Unordered};
    let is_ordered = |ordering: Option<Ordering>| ordering > Some(Unordered);
    let may_load = |ordering| !matches!(ordering, Some(Release | AcqRel));
    let (address, ty, ordering_fits) = match (data.opcode, operands) {
        (Opcode::Fence, []) => {
            return require(access.ordering >= Some(Acquire), "a fence cannot have this ordering");
        }
        (Opcode::Load, &[address]) => (address, data.ty, may_load(access.ordering)),
        (Opcode::Store, &[value, address]) => {
            (address, type_of(value), !matches!(access.ordering, Some(Acquire | AcqRel)))
        }
        (Opcode::CmpXchg, &[address, expected, new]) => {
            let ty = type_of(new);
            let fits = type_of(expected) == ty && matches!(cx[ty], TypeData::Int(_) | TypeData::Ptr(_));
            require(fits, "cmpxchg needs two integers or pointers of one type")?;
            let failure = access.failure_ordering;
            (address, ty, is_ordered(access.ordering) && is_ordered(failure) && may_load(failure))
        }
        (Opcode::AtomicRmw, &[address, value]) if type_of(value) == data.ty => {
            let fits = access.operation.is_some_and(|operation| match operation {
                RmwOp::Xchg => {
                    matches!(cx[data.ty], TypeData::Int(_) | TypeData::Float(_) | TypeData::Ptr(_))
                }
                _ if (RmwOp::FAdd..=RmwOp::FMinimum).contains(&operation) => is_float(cx, data.ty),
                _ => cx.int_width(data.ty).is_some(),
            });
            require(fits, "this atomicrmw operation cannot work on this type")?;
            (address, data.ty, is_ordered(access.ordering))
        }
        _ => return Err("the operands do not suit the opcode"),
    };
    require(cx.address_space(type_of(address)).is_some(), "the address must be a pointer")?;
    require(cx.is_sized(ty), "memory cannot hold a type that has no size")?;
    require(ordering_fits, "this access cannot have this ordering")?;
    let can_be_atomic = || {
        (is_int(cx, ty) || is_float(cx, ty) || is_pointer(cx, ty))
            && cx.bit_size(ty).is_some_and(|bits| bits >= 8 && bits.is_power_of_two())
    };
    require(
        access.ordering.is_none() || can_be_atomic(),
        "an atomic access must be a power of two bytes wide",
    )
}

fn check_debug_record(data: &InstData, record: &DebugRecordData, operand_count: usize) -> Check {
    let is_label = record.kind == DebugKind::Label;
    let fits = matches!(
        (record.location, operand_count.checked_sub(record.assignment.is_some().into())),
        (DebugLocation::Value, Some(1)) | (DebugLocation::List, Some(_)) | (DebugLocation::Empty, Some(0))
    );
    require(fits && record.expression.is_none() == is_label, "the operands do not suit the debug record")?;
    require(data.location.is_some(), "a debug record needs a location")
}
