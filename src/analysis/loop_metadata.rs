//! Loop ids: the `!llvm.loop` node on a loop's latches, and the properties in it.
//!
//! An id is a distinct tuple of itself, then any source locations, then properties such as
//! `!{!"llvm.loop.unroll.count", i32 4}`.

use super::{Loop, Loops};
use crate::ir::{Context, Function, Md, MdBody, MdOperand};

/// The kind of attachment that holds a loop id.
pub const LOOP_KIND: &str = "llvm.loop";

/// The id that all the loop's latches carry.
pub fn loop_id(cx: &Context, func: &Function, loops: &Loops, lp: Loop) -> Option<Md> {
    let mut ids = loops
        .latches(func, lp)
        .map(|latch| cx.attachment(func[func.terminator(latch)].attachments, LOOP_KIND));
    let id = ids.next()??;
    let is_well_formed = cx.md_operands(id).first() == Some(&MdOperand::Node(id));
    (is_well_formed && ids.all(|other| other == Some(id))).then_some(id)
}

/// The name of each property, and the operands after it.
pub fn properties(cx: &Context, id: Md) -> impl Iterator<Item = (&[u8], &[MdOperand])> {
    cx.md_operands(id).iter().filter_map(|&operand| as_property(cx, operand))
}

fn as_property(cx: &Context, operand: MdOperand) -> Option<(&[u8], &[MdOperand])> {
    let MdOperand::Node(node) = operand else { return None };
    let [MdOperand::String(name), operands @ ..] = cx.md_operands(node) else { return None };
    Some((&cx[*name], operands))
}

/// The operands of the property `name`, such as `llvm.loop.unroll.count`.
pub fn property<'a>(cx: &'a Context, id: Md, name: &str) -> Option<&'a [MdOperand]> {
    properties(cx, id).find(|property| property.0 == name.as_bytes()).map(|property| property.1)
}

/// The operands of a property, if all are integers that fit. They are signed, but `true` is 1.
pub fn integers(cx: &Context, id: Md, name: &str) -> Option<Vec<i64>> {
    let integer = |operand: &MdOperand| {
        let MdOperand::Const(constant) = *operand else { return None };
        let int = cx.as_int(constant.into())?;
        if int.width() == 1 { Some(i64::from(!int.is_zero())) } else { int.to_i64() }
    };
    property(cx, id, name)?.iter().map(integer).collect()
}

/// The first operand of a property.
pub fn integer(cx: &Context, id: Md, name: &str) -> Option<i64> {
    integers(cx, id, name)?.first().copied()
}

/// A property that is on when it stands alone or has an operand other than zero.
pub fn flag(cx: &Context, id: Md, name: &str) -> Option<bool> {
    Some(integers(cx, id, name)?.first() != Some(&0))
}

/// Where the loop starts in the source: from its id, or else the branch into it, or else its header.
pub fn start_location(cx: &Context, func: &Function, loops: &Loops, lp: Loop) -> Option<Md> {
    let operands = loop_id(cx, func, loops, lp).map_or(&[][..], |id| cx.md_operands(id));
    let recorded = operands.iter().find_map(|&operand| match operand {
        MdOperand::Node(node) if matches!(cx[node].body, MdBody::Specialized { .. }) => Some(node),
        _ => None,
    });
    let location_of = |block| func[func.terminator(block)].location.expand();
    recorded.or_else(|| location_of(loops.preheader(func, lp)?)).or_else(|| location_of(loops.header(lp)))
}

/// The property `!{!"name", operands...}`.
pub fn make_property(cx: &Context, name: &str, operands: &[MdOperand]) -> Md {
    cx.md_tuple(&[&[MdOperand::String(cx.symbol(name))], operands].concat())
}

/// A new id with what `old` holds, less the properties whose names `drop` accepts, plus `added`. An
/// added property replaces an old one of its name.
pub fn derive_id(cx: &Context, old: Option<Md>, drop: impl Fn(&[u8]) -> bool, added: &[Md]) -> Md {
    let added = added.iter().map(|&property| MdOperand::Node(property));
    let name_of = |operand| as_property(cx, operand).map(|property| property.0);
    let is_dropped = |name: &[u8]| drop(name) || added.clone().any(|new| name_of(new) == Some(name));
    let inherited = old.and_then(|old| cx.md_operands(old).get(1..)).unwrap_or_default();
    let kept = inherited.iter().copied().filter(|&operand| !name_of(operand).is_some_and(is_dropped));
    cx.md_self_referential(&kept.chain(added.clone()).collect::<Vec<_>>())
}
