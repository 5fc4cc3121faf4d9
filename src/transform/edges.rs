//! Splitting and removing edges, with the phis that depend on them.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::set_loop_id;
use crate::analysis::loop_metadata::LOOP_KIND;
use crate::ir::{Block, Builder, Context, Function, Inst, Opcode, Position, Value};

/// Which phis a block gets when it takes over edges from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phis {
    /// Only for values that differ between the edges.
    WhereNeeded,
    /// One for each phi of the old block. This keeps LCSSA when the edges leave a loop.
    Always,
}

/// Whether a plain block can stand on the edges from `from` to `to`.
pub fn can_redirect(func: &Function, from: Block, to: Block) -> bool {
    func[func.terminator(from)].opcode != Opcode::IndirectBr && !func.is_eh_pad(to)
}

/// Puts a new block, named `from.to_crit_edge` and placed after `from`, on the edges from `from`
/// to `to`. Needs [`can_redirect`]. Moving the loop id of a back edge is the caller's.
pub fn split_edge(cx: &Context, func: &mut Function, from: Block, to: Block) -> Block {
    let name = [func.name(from), b".", func.name(to), b"_crit_edge"].concat();
    let middle = func.add_block(name, func.next_block(from));
    let location = func[func.terminator(from)].location.expand();
    Builder::new(cx, func, Position::End(middle)).located_at(location).jump(to);
    func.replace_successor(from, to, middle);
    for phi in func.phi_list(to) {
        let entries = func.entries_from(phi, from);
        func.set_operand(phi, 2 * entries[0] + 1, middle);
        for &repeated in entries[1..].iter().rev() {
            func.swap_remove_incoming(phi, repeated);
        }
    }
    middle
}

/// Sends the edges from `sources` through a new block, which is placed just before `block` and named
/// after it. Needs [`can_redirect`], and at least one source.
pub fn split_predecessors(
    cx: &Context,
    func: &mut Function,
    block: Block,
    sources: &[Block],
    suffix: &str,
    phis: Phis,
) -> Block {
    let funnel = func.add_block("", Some(block));
    func.name_after(funnel, block, suffix);
    let location = func.first_non_phi(block).and_then(|first| func[first].location.expand());
    Builder::new(cx, func, Position::End(funnel)).located_at(location).jump(block);
    let mut seen = FxHashSet::default();
    let sources: SmallVec<[Block; 4]> =
        sources.iter().copied().filter(|&source| seen.insert(source)).collect();
    for &source in &sources {
        func.replace_successor(source, block, funnel);
    }
    for phi in func.phi_list(block) {
        let value = move_entries(cx, func, phi, &sources, funnel, phis);
        func.add_incoming(phi, value, funnel);
    }
    funnel
}

/// Takes the entries for `sources` out of `phi`, and returns the value that they merge to in `funnel`.
fn move_entries(
    cx: &Context,
    func: &mut Function,
    phi: Inst,
    sources: &[Block],
    funnel: Block,
    phis: Phis,
) -> Value {
    let mut entries: SmallVec<[(usize, Block); 4]> = SmallVec::new();
    for &source in sources {
        entries.extend(func.entries_from(phi, source).into_iter().map(|entry| (entry, source)));
    }
    entries.sort_unstable();
    let moved: SmallVec<[(Value, Block); 4]> = entries
        .iter()
        .rev()
        .map(|&(entry, source)| (func.swap_remove_incoming(phi, entry), source))
        .collect();
    if phis == Phis::WhereNeeded && moved.iter().all(|entry| entry.0 == moved[0].0) {
        return moved[0].0;
    }
    let (ty, position) = (func[phi].ty, func.before_terminator(funnel));
    let merged = Builder::new(cx, func, position).phi(ty);
    func.name_after(merged, phi, ".ph");
    for (value, source) in moved {
        func.add_incoming(merged, value, source);
    }
    merged.into()
}

/// [`split_predecessors`] for a block that starts with a `landingpad`. The sources get one copy of
/// the pad, and the other predecessors, if there are any, a second.
pub fn split_landing_pad(
    cx: &Context,
    func: &mut Function,
    block: Block,
    sources: &[Block],
    suffix: &str,
    phis: Phis,
) -> (Block, Option<Block>) {
    let pad = func.first_non_phi(block).expect("the block has a pad");
    let other_suffix = format!("{suffix}.split-lp");
    let first = split_predecessors(cx, func, block, sources, suffix, phis);
    let others: Vec<Block> = func.predecessors(block).filter(|&source| source != first).collect();
    let second =
        (!others.is_empty()).then(|| split_predecessors(cx, func, block, &others, &other_suffix, phis));

    let mut copy_pad = |home: Block, suffix: &str| {
        let copy = func.clone_inst(pad);
        func.place(copy, func.before_terminator(home));
        func.set_name(copy, format!("lpad{suffix}"));
        (copy, home)
    };
    let copies = (copy_pad(first, suffix), second.map(|second| copy_pad(second, &other_suffix)));
    match copies {
        ((only, _), None) => func.replace_uses(pad, only),
        (one, Some(other)) if func.is_used(pad) => {
            let ty = func[pad].ty;
            let merged = Builder::new(cx, func, Position::Before(pad)).phi(ty);
            func.set_name(merged, "lpad.phi");
            for (copy, home) in [one, other] {
                func.add_incoming(merged, copy.into(), home);
            }
            func.replace_uses(pad, merged);
        }
        _ => {}
    }
    func.erase(cx, pad);
    (first, second)
}

/// Removes from each phi of `block` the entry for one edge from `source`.
pub fn remove_incoming(func: &mut Function, block: Block, source: Block) {
    for phi in func.phi_list(block) {
        if let Some(&entry) = func.entries_from(phi, source).first() {
            func.swap_remove_incoming(phi, entry);
        }
    }
}

/// Before the terminator of `block` is replaced: leaves the phis after it with entries for just the
/// `remaining` edges.
pub fn retain_phi_entries(func: &mut Function, block: Block, remaining: impl IntoIterator<Item = Block>) {
    let mut counts = FxHashMap::<Block, usize>::default();
    remaining.into_iter().for_each(|target| *counts.entry(target).or_default() += 1);
    for target in distinct_successors(func, block) {
        let kept = counts.get(&target).copied().unwrap_or(0);
        for phi in func.phi_list(target) {
            for &entry in func.entries_from(phi, block).iter().skip(kept).rev() {
                func.swap_remove_incoming(phi, entry);
            }
        }
    }
}

pub(super) fn distinct_successors(func: &Function, block: Block) -> SmallVec<[Block; 4]> {
    let mut targets: SmallVec<_> = func.successors(block).collect();
    targets.sort_unstable();
    targets.dedup();
    targets
}

/// Replaces the terminator of `block` by a jump to `target`, one of its successors. The jump keeps
/// the source location and the loop id.
pub fn replace_with_jump(cx: &Context, func: &mut Function, block: Block, target: Block) -> Inst {
    let old = func.terminator(block);
    retain_phi_entries(func, block, [target]);
    func.erase(cx, old);
    let location = func[old].location.expand();
    let jump = Builder::new(cx, func, Position::End(block)).located_at(location).jump(target);
    set_loop_id(cx, func, block, cx.attachment(func[old].attachments, LOOP_KIND));
    jump
}

/// Turns a `br` or a `switch` that can only go one way into a jump, and says whether it did. The
/// condition may be left dead, and other targets unreachable.
pub fn fold_constant_branch(cx: &Context, func: &mut Function, block: Block) -> bool {
    let terminator = func.terminator(block);
    if !matches!(func[terminator].opcode, Opcode::Br | Opcode::Switch) || func.jump_target(block).is_some() {
        return false;
    }
    let mut targets = func.successors(block);
    let only_target = targets.next().filter(|&first| targets.all(|other| other == first));
    drop(targets);
    let target = only_target.or_else(|| target_for(cx, func, terminator, func.operand(terminator, 0)));
    target.map(|target| replace_with_jump(cx, func, block, target)).is_some()
}

/// Where a conditional `br` or a `switch` goes if its condition is `value`, an integer constant.
fn target_for(cx: &Context, func: &Function, terminator: Inst, value: Value) -> Option<Block> {
    cx.as_int(value)?;
    match (func[terminator].opcode, func.operands(terminator)) {
        (Opcode::Br, &[_, if_true, if_false]) => {
            if value == Value::TRUE { if_true } else { if_false }.as_block()
        }
        (Opcode::Switch, [_, default, cases @ ..]) => {
            cases.chunks_exact(2).find(|case| case[0] == value).map_or(*default, |case| case[1]).as_block()
        }
        _ => None,
    }
}
