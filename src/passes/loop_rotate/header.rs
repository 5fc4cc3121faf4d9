//! Runs the header's first iteration in the guard.

use super::{Rotation, debug};
use crate::analysis::conditions::Conditions;
use crate::analysis::effects::{Effects, is_removable};
use crate::analysis::simplify::simplify;
use crate::analysis::{Loop, Loops};
use crate::ir::{Block, Context, Function, Inst, Intrinsic, Opcode, Position, Type, Value};
use crate::transform::{SsaUpdater, ValueMap, remap, remove_incoming, renew_alias_scopes};

/// How far back in the guard an `llvm.assume` is looked for.
const MAX_ASSUMPTION_DISTANCE: usize = 1024;

/// Ends the guard with a simplified copy of the header, which only the latch then branches to.
pub fn copy_into_guard(cx: &Context, func: &mut Function, loops: &Loops, lp: Loop, rotation: Rotation) {
    let Rotation { guard, header, body, exit } = rotation;
    let entry_value = |phi: Inst| Some((phi.into(), func.incoming_from(phi, guard)?));
    let mut map: ValueMap = func.phis(header).filter_map(entry_value).collect();
    let (jump, known) = (func.terminator(guard), known_in(cx, func, guard));
    let trailing_records = debug::records_before(func, jump);
    // As in opt, the guard gets the records that nothing but phis and hoisted code comes just before.
    let (mut copies, mut copies_records) = (Vec::new(), true);
    for inst in Vec::from_iter(func.insts_and_debug(header).skip(map.len())) {
        if is_hoistable(cx, func, loops, lp, inst) {
            func.place(inst, Position::Before(jump));
            copies_records = true;
            continue;
        }
        copies_records &= func.is_debug(inst);
        if func.is_debug(inst) && !copies_records {
            continue;
        }
        let copy = func.clone_inst(inst);
        func.place(copy, Position::Before(jump));
        remap(func, copy, &map);
        let simpler = simplify(cx, func, None, copy).or_else(|| implied_value(cx, func, &known, copy));
        map.insert(inst.into(), simpler.unwrap_or(copy.into()));
        let is_repeated = trailing_records.iter().any(|&record| debug::say_the_same(func, record, copy));
        if is_repeated || (simpler.is_some() && is_removable(cx, func, copy)) {
            func.erase(cx, copy);
        } else {
            func.name_after(copy, inst, "");
            copies.push(copy);
        }
    }
    func.erase(cx, jump);
    for phi in func.phi_list(exit) {
        let value = func.incoming_from(phi, header).expect("the header branches to the exit");
        func.add_incoming(phi, *map.get(&value).unwrap_or(&value), guard);
    }
    remove_incoming(func, header, guard);
    separate_alias_scopes(cx, func, header, body, &copies);
    merge_copies(cx, func, rotation, &map);
}

/// The header always runs, so even what may trap can move to the guard.
fn is_hoistable(cx: &Context, func: &Function, loops: &Loops, lp: Loop, inst: Inst) -> bool {
    let opcode = func[inst].opcode;
    // A coroutine may resume on another thread, where a thread-local address differs.
    let may_change_thread = || cx.has_attribute(cx.function_attributes(func.global()), "presplitcoroutine");
    !(opcode.is_terminator() || matches!(opcode, Opcode::Alloca | Opcode::Debug))
        && func.operands(inst).iter().all(|&operand| loops.is_invariant(func, lp, operand))
        && !Effects::of(cx, func, inst).intersects(Effects::READS | Effects::WRITES | Effects::ORDERED)
        && func.intrinsic(cx, inst) != Some(Intrinsic::Assume)
        && !may_change_thread()
}

/// What the guard's assumptions, and the branch into it, say at its end.
fn known_in(cx: &Context, func: &Function, guard: Block) -> Conditions {
    let mut known = Conditions::default();
    for inst in func.insts_rev(guard).take(MAX_ASSUMPTION_DISTANCE) {
        if func.intrinsic(cx, inst) == Some(Intrinsic::Assume) {
            known.add(func, func.operand(inst, 1), true);
        }
    }
    if let Some((condition, if_true, _)) =
        func.single_predecessor(guard).and_then(|above| func.conditional_branch(above))
    {
        known.add(func, condition, if_true == guard);
    }
    known
}

fn implied_value(cx: &Context, func: &Function, known: &Conditions, inst: Inst) -> Option<Value> {
    known.iter().next().filter(|_| func[inst].ty == Type::I1)?;
    known.value_of(cx, func, inst.into()).map(|holds| if holds { Value::TRUE } else { Value::FALSE })
}

/// An alias scope that the header declares spanned one old iteration. It is now declared again at the
/// top of the body, while the header and its copy each get one of their own.
fn separate_alias_scopes(cx: &Context, func: &mut Function, header: Block, body: Block, copies: &[Inst]) {
    let insts: Vec<Inst> = func.insts(header).collect();
    let is_declaration = |&inst: &Inst| func.intrinsic(cx, inst) == Some(Intrinsic::NoAliasScopeDecl);
    let declarations: Vec<Inst> = insts.iter().copied().filter(is_declaration).collect();
    for &declaration in declarations.iter().rev() {
        let again = func.clone_inst(declaration);
        func.place(again, func.after_phis(body));
    }
    renew_alias_scopes(cx, func, &declarations, &insts, "h.rot");
    renew_alias_scopes(cx, func, copies, copies, "pre.rot");
}

/// Makes each use of a header value take the guard's version on the first iteration.
fn merge_copies(cx: &Context, func: &mut Function, rotation: Rotation, map: &ValueMap) {
    let mut phis = Vec::new();
    for inst in Vec::from_iter(func.insts(rotation.header).filter(|&inst| func.is_used(inst))) {
        let mut updater = SsaUpdater::new(func[inst].ty, func.name(inst));
        updater.define(rotation.header, inst);
        updater.define(rotation.guard, map[&inst.into()]);
        updater.rewrite_uses(cx, func, inst);
        phis.extend_from_slice(updater.inserted_phis());
    }
    debug::describe_phis(func, rotation.header, &phis);
}
