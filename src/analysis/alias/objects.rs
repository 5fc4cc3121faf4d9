//! The objects that a pointer may be based on, and which of them escape.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::address::Gep;
use crate::analysis::effects::{may_capture_argument, result_attribute};
use crate::ir::{
    AttributeValue, ConstKind, Context, Detail, Flags, Function, GlobalKind, Inst, Intrinsic, Linkage,
    Opcode, Use, Value,
};

/// How many `getelementptr`s in a row, and how many phis, selects and objects, are looked through.
const MAX_SEARCH: usize = 64;

pub(super) type Objects = SmallVec<[Value; 2]>;

/// The one value that `pointer` is computed from by `getelementptr`s, phis and selects. Where
/// several bases merge, it is the phi or the select nearest to `pointer`.
pub fn underlying_object(cx: &Context, func: &Function, pointer: Value) -> Value {
    match underlying_objects(cx, func, pointer)[..] {
        [object] => object,
        _ => strip_offsets(cx, func, pointer),
    }
}

/// Every value that `pointer` may be computed from.
pub(super) fn underlying_objects(cx: &Context, func: &Function, pointer: Value) -> Objects {
    let mut seen: SmallVec<[Value; 8]> = smallvec![strip_offsets(cx, func, pointer)];
    let (mut objects, mut next) = (Objects::new(), 0);
    while let Some(&value) = seen.get(next) {
        next += 1;
        let sources = match value.as_inst().map(|inst| (func[inst].opcode, func.operands(inst))) {
            Some((Opcode::Phi, operands)) if !operands.is_empty() => operands,
            Some((Opcode::Select, [_, arms @ ..])) => arms,
            _ => {
                objects.push(value);
                continue;
            }
        };
        if seen.len() + sources.len() / 2 > MAX_SEARCH {
            return smallvec![seen[0]];
        }
        for &source in sources.iter().filter(|source| source.as_block().is_none()) {
            let source = strip_offsets(cx, func, source);
            if !seen.contains(&source) {
                seen.push(source);
            }
        }
    }
    if objects.is_empty() { smallvec![seen[0]] } else { objects }
}

fn strip_offsets(cx: &Context, func: &Function, mut pointer: Value) -> Value {
    for _ in 0..MAX_SEARCH {
        pointer = match (Gep::of(cx, func, pointer), func.defined_by(pointer, Opcode::BitCast)) {
            (Some(gep), _) => gep.base,
            (_, Some(cast))
                if func
                    .operands(cast)
                    .first()
                    .is_some_and(|&from| func.type_of(cx, from) == func[cast].ty) =>
            {
                func.operand(cast, 0)
            }
            _ => break,
        };
    }
    pointer
}

/// Where an underlying object comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// An `alloca`, a `noalias` call, or a `noalias` or `byval` argument: all other pointers to it
    /// come from this one.
    Local,
    Global,
    /// Any other argument, or a constant address.
    Caller,
    /// Read from memory, returned by a call or cast from an integer: a local only if that escapes.
    Escaped,
    Unknown,
}

impl Origin {
    pub fn of(cx: &Context, func: &Function, object: Value) -> Self {
        match object {
            Value::Arg(_)
                if ["noalias", "byval"]
                    .iter()
                    .any(|name| argument_attribute(cx, func, object, name).is_some()) =>
            {
                Self::Local
            }
            Value::Inst(inst) if func.has_inst(inst) => match func[inst].opcode {
                Opcode::Alloca => Self::Local,
                opcode if opcode.is_call() && result_attribute(cx, func, inst, "noalias").is_some() => {
                    Self::Local
                }
                Opcode::Load | Opcode::IntToPtr | Opcode::Call | Opcode::Invoke => Self::Escaped,
                _ => Self::Unknown,
            },
            Value::Inst(_) => Self::Unknown,
            _ => match cx.as_global(object).map(|global| &cx[global].kind) {
                Some(GlobalKind::Variable { .. } | GlobalKind::Function { .. }) => Self::Global,
                _ => Self::Caller,
            },
        }
    }
}

pub(crate) fn argument_attribute(
    cx: &Context,
    func: &Function,
    value: Value,
    name: &str,
) -> Option<AttributeValue> {
    let Value::Arg(index) = value else { return None };
    cx.attribute(cx[cx[func.global()].attributes].param(index as usize), name)
}

/// The size and the alignment in bytes of an `alloca`, a global variable or a `byval` argument.
pub fn object_extent(cx: &Context, func: &Function, object: Value) -> Option<(u64, u64)> {
    match object {
        Value::Inst(inst) => {
            let Detail::Alloca { allocated, align } = func[inst].detail else { return None };
            let count = cx.as_int(*func.operands(inst).first()?)?.to_u64()?;
            Some((cx.alloc_size(allocated)?.checked_mul(count)?, align.bytes()))
        }
        Value::Arg(_) => {
            let AttributeValue::Type(ty) = argument_attribute(cx, func, object, "byval")? else {
                return None;
            };
            let align = argument_attribute(cx, func, object, "align");
            Some((cx.store_size(ty)?, if let Some(AttributeValue::Int(bytes)) = align { bytes } else { 1 }))
        }
        _ => {
            let global = &cx[cx.as_global(object)?];
            let exists =
                matches!(global.kind, GlobalKind::Variable { .. }) && global.linkage != Linkage::ExternWeak;
            let size = cx.store_size(global.value_type).filter(|_| exists)?;
            Some((size, global.align.unwrap_or_else(|| cx.abi_align(global.value_type)).bytes()))
        }
    }
}

/// Whether an access of `size` bytes cannot be to `object`, which is too small or is no object.
pub(super) fn cannot_hold(cx: &Context, func: &Function, object: Value, size: Option<u64>) -> bool {
    let is_definite = match cx.const_kind(object) {
        Some(ConstKind::Zero) => {
            return cx.address_space(func.type_of(cx, object)) == Some(0)
                && !cx.has_attribute(cx.function_attributes(func.global()), "null_pointer_is_valid");
        }
        Some(&ConstKind::Global(global)) => {
            matches!(cx[global].kind, GlobalKind::Variable { initializer: Some(_), .. })
                && !cx[global].linkage.is_interposable()
        }
        _ => true,
    };
    // A load may be widened up to the alignment.
    let room = |(bytes, align): (u64, u64)| bytes.checked_next_multiple_of(align.max(1));
    is_definite
        && size.is_some_and(|size| {
            object_extent(cx, func, object).and_then(room).is_some_and(|room| room < size)
        })
}

/// Whether nothing writes to `object` while the function runs.
pub(super) fn is_constant(cx: &Context, func: &Function, object: Value) -> bool {
    match cx.as_global(object) {
        Some(global) => matches!(cx[global].kind, GlobalKind::Variable { constant: true, .. }),
        None => {
            ["noalias", "readonly"].iter().all(|name| argument_attribute(cx, func, object, name).is_some())
        }
    }
}

/// Whether an instruction that `counts` may let other code get hold of the local `object`. One with
/// `budget` uses or more, through derived pointers, is taken to be captured.
pub fn is_captured_by(
    cx: &Context,
    func: &Function,
    object: Value,
    mut budget: usize,
    mut counts: impl FnMut(Inst) -> bool,
) -> bool {
    let (mut pending, mut merges) = (vec![object], FxHashSet::default());
    while let Some(pointer) = pending.pop() {
        for at in func.uses(pointer).filter(|at| func.has_inst(at.user)) {
            budget -= 1;
            match func[at.user].opcode {
                _ if budget == 0 => return true,
                Opcode::Gep | Opcode::BitCast | Opcode::Phi | Opcode::Select => {
                    pending.extend(merges.insert(at.user).then_some(Value::from(at.user)));
                }
                _ if captures(cx, func, at) && counts(at.user) => return true,
                _ => {}
            }
        }
    }
    false
}

fn captures(cx: &Context, func: &Function, at: Use) -> bool {
    let data = &func[at.user];
    match data.opcode {
        _ if data.flags.contains(Flags::VOLATILE) => true,
        // A comparison shows the address, but gives no right to access the object.
        Opcode::Load | Opcode::ICmp | Opcode::Ret => false,
        Opcode::Store => at.index == 0,
        Opcode::CmpXchg | Opcode::AtomicRmw => at.index != 0,
        Opcode::Call if func.intrinsic(cx, at.user) == Some(Intrinsic::Assume) => false,
        Opcode::Call | Opcode::Invoke if (1..=func.call_args(cx, at.user).len()).contains(&at.index) => {
            may_capture_argument(cx, func, at.user, at.index - 1)
        }
        _ => true,
    }
}
