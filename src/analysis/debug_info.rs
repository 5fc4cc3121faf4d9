//! What passes need to read from debug metadata, and the few nodes that they make.

use std::iter::successors;

use rustc_hash::FxHashSet;

use crate::ir::{Context, DebugRecordData, Detail, FieldValue, Function, Inst, Md, MdBody, MdKind, MdNode};

/// Scopes, inlined calls and type aliases are followed this far, since bad input can make a cycle.
const MAX_CHAIN: usize = 1024;

pub fn record_of(func: &Function, inst: Inst) -> Option<&DebugRecordData> {
    if let Detail::Debug(record) = func[inst].detail { Some(&func[record]) } else { None }
}

fn chain<'a>(cx: &'a Context, start: Md, field: &'a str) -> impl Iterator<Item = Md> {
    successors(Some(start), move |&node| cx.md_node_field(node, field)).take(MAX_CHAIN)
}

/// The call that a `DILocation` was inlined into.
pub fn inlined_at(cx: &Context, location: Md) -> Option<Md> {
    cx.md_node_field(location, "inlinedAt")
}

/// A location in the same scope, on no particular line.
pub fn without_line(cx: &Context, location: Md) -> Option<Md> {
    Some(cx.md_location(0, 0, cx.md_node_field(location, "scope")?, inlined_at(cx, location)))
}

/// A location for code that stands for both: their innermost common scope, and their line and column
/// as far as those agree.
pub fn merge_locations(cx: &Context, first: Md, second: Md) -> Option<Md> {
    if first == second {
        return Some(first);
    }
    let (first, second) = chain(cx, first, "inlinedAt").find_map(|one| {
        let is_same_call = |&other: &Md| inlined_at(cx, other) == inlined_at(cx, one);
        Some((one, chain(cx, second, "inlinedAt").find(is_same_call)?))
    })?;
    let scopes: FxHashSet<Md> = chain(cx, first, "scope").skip(1).collect();
    let scope = chain(cx, second, "scope").skip(1).find(|scope| scopes.contains(scope))?;
    let shared = |field| {
        cx.md_number_field(first, field).filter(|&number| cx.md_number_field(second, field) == Some(number))
    };
    let (line, column) = (shared("line"), shared("line").and(shared("column")));
    let is_local =
        matches!(cx.md_kind(scope)?, MdKind::Subprogram | MdKind::LexicalBlock | MdKind::LexicalBlockFile);
    is_local.then(|| cx.md_location(line.unwrap_or(0), column.unwrap_or(0), scope, inlined_at(cx, first)))
}

/// The operations of a `DIExpression` and their arguments, as they are spelled.
pub fn expression_words(cx: &Context, expression: Md) -> Vec<&[u8]> {
    let Some(FieldValue::Text(text)) = cx.md_field(expression, "operations") else { return Vec::new() };
    text.split(|&byte| byte == b',').map(<[u8]>::trim_ascii).filter(|word| !word.is_empty()).collect()
}

pub fn make_expression(cx: &Context, words: &[&[u8]]) -> Md {
    let text = words.join(&b", "[..]);
    let fields = [(0, FieldValue::Text(&text))].into_iter().collect();
    cx.md_node(MdNode { distinct: false, body: MdBody::Specialized { kind: MdKind::Expression, fields } })
}

/// The offset and the size in bits of the part of a variable that an expression describes.
pub fn fragment(cx: &Context, expression: Md) -> Option<(u64, u64)> {
    let [.., b"DW_OP_LLVM_fragment", offset, size] = expression_words(cx, expression)[..] else {
        return None;
    };
    let number = |word| str::from_utf8(word).ok()?.parse().ok();
    number(offset).zip(number(size))
}

/// The size of the variable, or of the part of it, that a record describes.
pub fn variable_bits(cx: &Context, record: &DebugRecordData) -> Option<u64> {
    let part = record.expression.and_then(|expression| fragment(cx, expression)).map(|(_, size)| size);
    let mut types =
        cx.md_node_field(record.subject, "type").into_iter().flat_map(|ty| chain(cx, ty, "baseType"));
    let is_alias = |ty| cx.md_kind(ty) == Some(MdKind::DerivedType);
    let size_of = |ty| cx.md_number_field(ty, "size").filter(|&bits| bits > 0).map(u64::from);
    part.or_else(|| size_of(types.find(|&ty| size_of(ty).is_some() || !is_alias(ty))?))
}
