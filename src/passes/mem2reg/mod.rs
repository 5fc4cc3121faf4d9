//! `mem2reg`: turns stack slots into SSA values.
//!
//! **Needs** nothing. **Keeps** the control flow. A variable's `#dbg_declare` becomes a `#dbg_value`
//! at each store and phi.
//!
//! **Legal** for an `alloca` in the entry block that is only loaded and stored, whole, by its own
//! type and not as volatile. Lifetime markers and assumptions about its address are dropped.

mod debug;
mod phis;
mod slot;

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use self::phis::Flow;
use self::slot::Slot;
use super::Unit;
use crate::analysis::Dominators;
use crate::analysis::simplify::simplify;
use crate::ir::{Context, Function, Inst, Opcode};

pub fn run(unit: &mut Unit) {
    let entry = unit.func.entry();
    let mut candidates: Vec<Inst> =
        unit.func.insts(entry).filter(|&inst| unit.func[inst].opcode == Opcode::Alloca).collect();
    let mut flow = None;
    loop {
        candidates.retain(|&alloca| slot::is_promotable(unit.cx, unit.func, alloca));
        if candidates.is_empty() {
            return;
        }
        let dominators = unit.dominators();
        let (cx, func) = (unit.cx, &mut *unit.func);
        // A slot whose address was kept in one of these may be promotable next.
        let stored =
            candidates.iter().flat_map(|&alloca| func.users(alloca)).map(|user| func.operand(user, 0));
        let mut next: Vec<Inst> = stored.filter_map(|value| func.defined_by(value, Opcode::Alloca)).collect();
        promote(cx, func, &dominators, &mut flow, candidates);
        next.retain(|&alloca| func.has_inst(alloca) && func.block_of(alloca) == entry);
        next.sort_unstable_by(|&one, &other| slot::order_in_block(func, one, other));
        next.dedup();
        candidates = next;
    }
}

fn promote(
    cx: &Context,
    func: &mut Function,
    dominators: &Dominators,
    flow: &mut Option<Flow>,
    mut allocas: Vec<Inst>,
) {
    // Each slot that needs no phi gives its place to the last. That yields opt's order of phis.
    let mut merging = Vec::new();
    while let Some(&alloca) = allocas.get(merging.len()) {
        let mut slot = Slot::new(cx, func, dominators, alloca);
        if slot.forward_stores(cx, func, dominators) {
            slot.erase(cx, func);
            allocas.swap_remove(merging.len());
        } else {
            slot.ignore_unreachable_accesses(func, dominators);
            merging.push(slot);
        }
    }
    let mut new_phis = Vec::new();
    for slot in merging {
        let flow = flow.get_or_insert_with(|| Flow::new(func, dominators));
        new_phis.extend(phis::promote(cx, func, dominators, flow, &slot));
        slot.erase(cx, func);
    }
    simplify_phis(cx, func, dominators, new_phis);
}

fn simplify_phis(cx: &Context, func: &mut Function, dominators: &Dominators, phis: Vec<Inst>) {
    let (mut pending, mut kept) = (VecDeque::from(phis), FxHashSet::default());
    while let Some(phi) = pending.pop_front() {
        if let Some(value) = simplify(cx, func, Some(dominators), phi) {
            pending.extend(func.users(phi).filter(|user| kept.remove(user)));
            func.replace_uses(phi, value);
            func.erase(cx, phi);
        } else {
            kept.insert(phi);
        }
    }
}
