//! Whether a run broke the promises of its alias metadata, which passes are entitled to rely on.
//!
//! This may say yes wrongly, as it knows nothing of when a scope starts or ends. That only drops a run.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::interp::machine::Audit;
use crate::ir::{Attachments, Context, Md, MdOperand};

pub fn breaks_promises(cx: &Context, audit: &Audit) -> bool {
    let mut history: FxHashMap<u64, SmallVec<[(Attachments, bool); 2]>> = FxHashMap::default();
    let mut cleared = FxHashSet::default();
    for access in &audit.accesses {
        let this = (access.attachments, access.is_write);
        for offset in 0..u64::from(access.size) {
            let earlier = history.entry(access.address.wrapping_add(offset)).or_default();
            if earlier.contains(&this) {
                continue;
            }
            let mut conflicts = earlier.iter().filter(|other| other.1 || this.1).map(|other| other.0);
            if conflicts.any(|other| cleared.insert((other, this.0)) && are_said_disjoint(cx, other, this.0))
            {
                return true;
            }
            earlier.push(this);
        }
    }
    audit.shared_noalias
}

fn are_said_disjoint(cx: &Context, first: Attachments, second: Attachments) -> bool {
    let scopes = |list, kind| cx.attachment(list, kind).map_or(&[][..], |node| cx.md_operands(node));
    let excludes = |a, b| scopes(a, "alias.scope").iter().any(|scope| scopes(b, "noalias").contains(scope));
    let tags = cx.attachment(first, "tbaa").zip(cx.attachment(second, "tbaa"));
    excludes(first, second)
        || excludes(second, first)
        || tags.is_some_and(|(a, b)| a != b && !reaches(cx, a, b) && !reaches(cx, b, a))
}

/// A tag's base type, access type and offset. The oldest form is a scalar type alone.
fn tag(cx: &Context, node: Md) -> (Md, Md, i64) {
    match *cx.md_operands(node) {
        [MdOperand::Node(base), MdOperand::Node(access), offset, ..] => {
            (base, access, number(cx, offset).unwrap_or(0))
        }
        _ => (node, node, 0),
    }
}

fn number(cx: &Context, operand: MdOperand) -> Option<i64> {
    if let MdOperand::Const(constant) = operand { cx.as_i64(constant.into()) } else { None }
}

/// Whether the path from `outer`'s base, through the field at its offset and on to the root, passes
/// `inner`'s base at `inner`'s offset.
fn reaches(cx: &Context, outer: Md, inner: Md) -> bool {
    const MAX_DEPTH: usize = 100;
    let ((base, _, offset), (target, _, target_offset)) = (tag(cx, outer), tag(cx, inner));
    let field = |&(ty, offset): &(Md, i64)| {
        let fields = cx.md_operands(ty).get(1..)?.chunks(2).filter_map(|field| match *field {
            [MdOperand::Node(ty)] => Some((ty, 0)),
            [MdOperand::Node(ty), start] => Some((ty, number(cx, start)?)),
            _ => None,
        });
        fields
            .take_while(|&(_, start)| start <= offset)
            .last()
            .map(|(ty, start)| (ty, offset.wrapping_sub(start)))
    };
    std::iter::successors(Some((base, offset)), field)
        .take(MAX_DEPTH)
        .any(|step| step == (target, target_offset))
}
