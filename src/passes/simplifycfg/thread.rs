//! A branch on a phi of constants: each predecessor already knows where it will go.
//!
//! Clang leaves these for `&&` and `||`, and for a `break`, `continue` or `return` that ends the life
//! of a variable.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use crate::analysis::effects::is_speculatable;
use crate::analysis::loop_metadata::LOOP_KIND;
use crate::ir::{Block, Context, Function, Inst, Intrinsic, Opcode, Value, fold};
use crate::transform::{
    Phis, SsaUpdater, ValueMap, remap, remove_incoming, replace_with_unreachable, set_loop_id,
    split_predecessors,
};

/// The most instructions, besides phis, that are copied for each target.
const MAX_COPIED: usize = 12;

/// Sends each predecessor of `block` that fixes its branch to the target, through a copy of the block.
/// A header is left alone: skipping it would give its loop a second entry.
pub fn known_edges(cx: &Context, func: &mut Function, headers: &EntitySet<Block>, block: Block) {
    let Some(groups) = sources_by_target(cx, func, block).filter(|_| !headers.contains(block)) else {
        return;
    };
    if groups.is_empty() || !is_cheap_to_copy(cx, func, block) {
        return;
    }
    let id = cx.attachment(func[func.terminator(block)].attachments, LOOP_KIND);
    let mut copies = Vec::new();
    for (target, sources) in groups {
        let copy = split_predecessors(cx, func, block, &sources, ".thread", Phis::WhereNeeded);
        copies.push((copy, divert(func, block, copy, target)));
        set_loop_id(cx, func, copy, id.filter(|_| headers.contains(target)));
    }
    let is_bypassed = func.predecessors(block).next().is_none();
    if is_bypassed {
        replace_with_unreachable(cx, func, block);
    }
    for inst in Vec::from_iter(func.insts(block).filter(|&inst| func.is_used(inst))) {
        let mut updater = SsaUpdater::new(func[inst].ty, func.name(inst));
        updater.define(block, inst);
        for (copy, map) in &copies {
            updater.define(*copy, map[&inst.into()]);
        }
        updater.rewrite_uses(cx, func, inst);
    }
}

/// The predecessors that fix the branch, by where it then goes.
fn sources_by_target(cx: &Context, func: &Function, block: Block) -> Option<Vec<(Block, Vec<Block>)>> {
    let terminator = func.terminator(block);
    let condition = func.operand(terminator, 0);
    let comparison = func.defined_by(condition, Opcode::ICmp);
    let tested = comparison.map_or(condition, |comparison| func.operand(comparison, 0));
    let phi = func.defined_by(tested, Opcode::Phi).filter(|&phi| func.block_of(phi) == block)?;
    let outcome = |value: Value| {
        cx.as_int(value)?;
        let Some(comparison) = comparison else { return Some(value) };
        let operands = [value.as_const()?, func.operand(comparison, 1).as_const()?];
        fold::fold(cx, &func[comparison], &operands)
            .map(Value::Const)
            .filter(|&result| cx.as_int(result).is_some())
    };
    let (cases, default): (FxHashMap<Value, Value>, Value) =
        match (func[terminator].opcode, func.operands(terminator)) {
            (Opcode::Br, &[_, if_true, if_false]) => {
                ([(Value::TRUE, if_true)].into_iter().collect(), if_false)
            }
            (_, operands) => {
                (operands[2..].chunks_exact(2).map(|case| (case[0], case[1])).collect(), operands[1])
            }
        };
    let (mut groups, mut places) = (Vec::<(Block, Vec<Block>)>::new(), FxHashMap::default());
    for (value, source) in func.incoming(phi) {
        let can_redirect = func[func.terminator(source)].opcode != Opcode::IndirectBr;
        let Some(outcome) = outcome(value).filter(|_| can_redirect) else { continue };
        let target = cases.get(&outcome).unwrap_or(&default).as_block()?;
        let place = *places.entry(target).or_insert_with(|| {
            groups.push((target, Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(source);
    }
    Some(groups)
}

fn is_cheap_to_copy(cx: &Context, func: &Function, block: Block) -> bool {
    let is_light = |inst: Inst| {
        func.intrinsic(cx, inst).is_some_and(Intrinsic::is_lifetime_marker)
            || (!func[inst].opcode.is_call() && is_speculatable(cx, func, inst))
    };
    let mut body = func.insts_rev(block).skip(1).take_while(|&inst| func[inst].opcode != Opcode::Phi);
    body.by_ref().take(MAX_COPIED).all(is_light) && body.next().is_none()
}

/// `copy` jumps to `block`. Makes it do the work of `block` itself, and jump to `target`.
fn divert(func: &mut Function, block: Block, copy: Block, target: Block) -> ValueMap {
    let entry_value = |phi: Inst| Some((phi.into(), func.incoming_from(phi, copy)?));
    let mut map: ValueMap = func.phis(block).filter_map(entry_value).collect();
    let terminator = func.terminator(block);
    for inst in Vec::from_iter(func.insts_and_debug(block).skip(map.len()).filter(|&inst| inst != terminator))
    {
        let twin = func.clone_inst(inst);
        func.place(twin, func.before_terminator(copy));
        remap(func, twin, &map);
        func.name_after(twin, inst, "");
        map.insert(inst.into(), twin.into());
    }
    remove_incoming(func, block, copy);
    func.replace_successor(copy, block, target);
    for phi in func.phi_list(target) {
        let value = func.incoming_from(phi, block).expect("the block branches to the target");
        func.add_incoming(phi, *map.get(&value).unwrap_or(&value), copy);
    }
    map
}
