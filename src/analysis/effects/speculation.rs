//! Which instructions may run on a path that did not run them.

use super::{CallFacts, Effects, result_attribute};
use crate::analysis::alias::{Address, object_extent};
use crate::ir::{
    Align, AttrListData, AttrSet, AttributeValue, CallSiteData, ConstKind, Context, Detail, Function, Inst,
    InstData, Int, MdOperand, Opcode, Type, Value,
};

/// Whether `inst` may run wherever its operands are available, once it is made [`speculated`].
/// A load that passes cannot trap, but the caller must still keep it in order with stores.
pub fn is_speculatable(cx: &Context, func: &Function, inst: Inst) -> bool {
    let data = &func[inst];
    let constant = |index| uniform_int(cx, func.operand(inst, index));
    match data.opcode {
        Opcode::UDiv | Opcode::URem => constant(1).is_some_and(|divisor| !divisor.is_zero()),
        Opcode::SDiv | Opcode::SRem => constant(1).is_some_and(|divisor| {
            let cannot_overflow = || constant(0).is_some_and(|dividend| !dividend.is_negative());
            !divisor.is_zero() && (divisor.to_i64() != Some(-1) || cannot_overflow())
        }),
        Opcode::Load => {
            let align = data.memory_access().map(|access| access.align).unwrap_or_default();
            !Effects::of(cx, func, inst).contains(Effects::WRITES)
                && !is_sanitized(cx, func)
                && is_dereferenceable(cx, func, func.operand(inst, 0), data.ty, align)
        }
        Opcode::Call => {
            let facts = CallFacts::of(cx, func, inst);
            facts.is_speculatable && Effects::READS.contains(facts.effects())
        }
        Opcode::Gep
        | Opcode::FNeg
        | Opcode::ICmp
        | Opcode::FCmp
        | Opcode::Select
        | Opcode::Freeze
        | Opcode::ExtractElement
        | Opcode::InsertElement
        | Opcode::ShuffleVector
        | Opcode::ExtractValue
        | Opcode::InsertValue => true,
        opcode => opcode.is_binary() || opcode.is_cast(),
    }
}

/// `data` without the metadata and attributes that make it undefined off its own path.
pub fn speculated(cx: &Context, mut data: InstData) -> InstData {
    if !cx[data.attachments].is_empty() {
        let only_poisons = |kind: &[u8]| matches!(kind, b"range" | b"nonnull" | b"align" | b"annotation");
        data.attachments = cx.filter_attachments(data.attachments, only_poisons);
    }
    if let Detail::Call(site) = data.detail {
        let weaken = |set: AttrSet| {
            let kept = cx[set].iter().copied().filter(|attribute| {
                !matches!(&cx[attribute.name], b"noundef" | b"dereferenceable" | b"dereferenceable_or_null")
            });
            cx.attr_set(&kept.collect::<Vec<_>>())
        };
        let list = &cx[cx[site].attributes];
        let params = list.params.iter().map(|&set| weaken(set)).collect();
        let attributes =
            cx.attr_list(AttrListData { function: list.function, result: weaken(list.result), params });
        data.detail = Detail::Call(cx.call_site(CallSiteData { attributes, ..cx[site].clone() }));
    }
    data
}

/// Whether a load of `ty` from `pointer` with this alignment is defined wherever `pointer` is.
pub fn is_dereferenceable(cx: &Context, func: &Function, pointer: Value, ty: Type, align: Align) -> bool {
    let Some((base, offset)) = Address::constant_offset(cx, func, pointer) else { return false };
    let (size, base_align) = object_extent(cx, func, base).unwrap_or_else(|| promised_extent(cx, func, base));
    let end = cx.store_size(ty).and_then(|bytes| bytes.checked_add(offset));
    end.is_some_and(|end| end <= size) && base_align >= align.bytes() && offset.is_multiple_of(align.bytes())
}

/// The size and the alignment that attributes or metadata promise for what `pointer` points to.
fn promised_extent(cx: &Context, func: &Function, pointer: Value) -> (u64, u64) {
    let promise = |name: &str| match pointer {
        Value::Arg(index) => cx.attribute(cx[cx[func.global()].attributes].param(index as usize), name),
        Value::Inst(call) if func[call].opcode.is_call() => result_attribute(cx, func, call, name),
        Value::Inst(load) => match cx.md_operands(cx.attachment(func[load].attachments, name)?) {
            &[MdOperand::Const(bytes)] => cx.as_int(bytes.into())?.to_u64().map(AttributeValue::Int),
            _ => None,
        },
        _ => None,
    };
    let bytes = |name| if let Some(AttributeValue::Int(bytes)) = promise(name) { Some(bytes) } else { None };
    (bytes("dereferenceable").unwrap_or(0), bytes("align").unwrap_or(1))
}

/// A sanitizer would report a load that the source does not make.
fn is_sanitized(cx: &Context, func: &Function) -> bool {
    cx[cx.function_attributes(func.global())].iter().any(|attribute| {
        matches!(&cx[attribute.name], b"sanitize_address" | b"sanitize_hwaddress" | b"sanitize_thread")
    })
}

/// An integer constant, or the one in every lane of a vector.
fn uniform_int(cx: &Context, value: Value) -> Option<&Int> {
    match cx.const_kind(value)? {
        &ConstKind::Splat(lane) => cx.as_int(lane.into()),
        _ => cx.as_int(value),
    }
}
