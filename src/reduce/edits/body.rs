//! Edits inside a function.

use rustc_hash::FxHashSet;

use super::Site;
use crate::ir::{Block, Context, Function, Inst, Module, Opcode, Type, Value};
use crate::transform::{merge_into_predecessor, remove_unreachable_blocks, replace_with_jump};

/// The sites that `find` gives for each instruction, the last first: what comes later uses the rest.
fn for_insts<I: IntoIterator<Item = Site>>(
    module: &Module,
    find: impl Fn(usize, &Function, Inst) -> I,
) -> Vec<Site> {
    let of_function = |(index, func): (usize, &Function)| {
        let insts: Vec<Inst> = func.all_insts().collect();
        insts.into_iter().rev().flat_map(|inst| find(index, func, inst)).collect::<Vec<_>>()
    };
    module.functions.iter().enumerate().flat_map(of_function).collect()
}

/// Whether an instruction stays even if its value is not used.
fn is_root(func: &Function, inst: Inst) -> bool {
    let opcode = func[inst].opcode;
    func[inst].ty == Type::VOID
        || opcode.is_terminator()
        || opcode.is_eh_pad()
        || opcode.is_call()
        || matches!(opcode, Opcode::AtomicRmw | Opcode::CmpXchg)
}

fn is_removable(func: &Function, inst: Inst) -> bool {
    !func[inst].opcode.is_terminator() && !func[inst].opcode.is_eh_pad()
}

/// Stores, calls and the like.
pub fn effects(module: &Module) -> Vec<Site> {
    for_insts(module, |index, func, inst| {
        (is_root(func, inst) && is_removable(func, inst)).then_some(Site::Inst(index, inst))
    })
}

pub fn unused(module: &Module) -> Vec<Site> {
    for_insts(module, |index, func, inst| {
        (!is_root(func, inst) && !func.is_used(inst)).then_some(Site::Inst(index, inst))
    })
}

/// Each way that a branch could always go. One back to the same or an earlier block would mostly
/// make an endless loop, so it is left out unless there is no other.
pub fn edges(module: &Module) -> Vec<Site> {
    let mut sites = Vec::new();
    for (index, func) in module.functions.iter().enumerate() {
        let mut earlier = FxHashSet::default();
        for block in func.blocks() {
            earlier.insert(block);
            let mut targets: Vec<Block> =
                func.successors(block).rev().filter(|&target| !func.is_eh_pad(target)).collect();
            if targets.iter().any(|target| !earlier.contains(target)) {
                targets.retain(|target| !earlier.contains(target));
            }
            targets.dedup();
            let is_choice = func.successors(block).nth(1).is_some();
            sites.extend(
                targets.into_iter().filter(|_| is_choice).map(|target| Site::Edge(index, block, target)),
            );
        }
    }
    sites
}

/// A value may become one of its operands or a constant. A condition is left to [`edges`].
pub fn replacements(module: &Module) -> Vec<Site> {
    let cx = &module.cx;
    for_insts(module, |index, func, inst| {
        let (data, operands) = (&func[inst], func.operands(inst));
        let decides_only = func.users(inst).all(|user| func[user].opcode == Opcode::Br);
        if decides_only && data.opcode != Opcode::Select || !is_removable(func, inst) || !func.is_used(inst) {
            return Vec::new();
        }
        let is_stand_in = |operand: &Value| {
            func.type_of(cx, *operand) == data.ty
                && (operand.as_const().is_none()
                    || cx.as_global(*operand).is_some()
                    || data.opcode == Opcode::Phi)
        };
        let mut values: Vec<Value> =
            operands.iter().copied().filter(is_stand_in).filter(|_| !data.opcode.is_call()).take(2).collect();
        if cx.int_width(data.ty).is_some() && !values.iter().any(|value| value.as_const().is_some()) {
            values.insert(0, cx.int(data.ty, 1));
        } else if values.is_empty() && cx.is_sized(data.ty) {
            values.push(cx.zero(data.ty).into());
        }
        values.into_iter().map(|value| Site::Replacement(index, inst, value)).collect()
    })
}

/// The sites of [`edges`] and [`replacements`] where code may stand only to keep its operands alive:
/// a branch that goes one way, and a value that is not of its operands' type.
pub fn last_users(module: &Module) -> Vec<Site> {
    let is_wanted = |site: &Site| match *site {
        Site::Edge(index, block, target) => {
            module.functions[index].successors(block).all(|other| other == target)
        }
        Site::Replacement(index, inst, _) => {
            let func = &module.functions[index];
            func.operands(inst).iter().all(|&operand| func.type_of(&module.cx, operand) != func[inst].ty)
        }
        _ => false,
    };
    edges(module).into_iter().chain(replacements(module)).filter(is_wanted).collect()
}

/// The values that no constant could stand for, but for those that steer a loop.
pub fn inputs(module: &Module) -> Vec<Site> {
    let called = super::globals::named(module);
    for_insts(module, |index, func, inst| {
        let steers = |inst: Inst| matches!(func[inst].opcode, Opcode::Phi | Opcode::Br | Opcode::ICmp);
        let is_data = func.is_used(inst)
            && !steers(inst)
            && (func[inst].opcode == Opcode::Load || !func.users(inst).any(steers));
        (is_data && is_removable(func, inst) && !called.contains(&func.global()))
            .then_some(Site::Input(index, inst))
    })
}

/// Blocks that follow from a jump alone, that only jump, or that nothing reaches.
pub fn spare_blocks(module: &Module) -> Vec<Site> {
    for_insts(module, |index, func, inst| {
        let block = func.block_of(inst);
        let follows_jump =
            func.single_predecessor(block).is_some_and(|source| func.jump_target(source).is_some());
        let is_spare = follows_jump
            || forwarding_target(func, block).is_some()
            || func.predecessors(block).next().is_none();
        (inst == func.terminator(block) && block != func.entry() && is_spare)
            .then_some(Site::Block(index, block))
    })
}

/// The source and the target of a block that only leads from one to the other.
fn forwarding_target(func: &Function, block: Block) -> Option<(Block, Block)> {
    let (source, target) = (func.single_predecessor(block)?, func.jump_target(block)?);
    let is_new_edge =
        func.phis(target).next().is_none() || func.successors(source).all(|other| other != target);
    (func.insts(block).nth(1).is_none() && is_new_edge && target != block).then_some((source, target))
}

pub fn edit(module: &mut Module, sites: &[Site]) {
    let Module { cx, functions, .. } = module;
    let mut cut = FxHashSet::default();
    for &site in sites {
        match site {
            Site::Inst(index, inst) if functions[index].has_inst(inst) => {
                erase(cx, &mut functions[index], inst)
            }
            Site::Replacement(index, inst, value) => {
                let func = &mut functions[index];
                if func.has_inst(inst)
                    && value.as_inst().is_none_or(|other| func.has_inst(other) && other != inst)
                {
                    func.replace_uses(inst, value);
                    func.erase(cx, inst);
                }
            }
            Site::Input(index, inst) => {
                let func = &mut functions[index];
                let param = func.add_param(func[inst].ty);
                func.replace_uses(inst, param);
                func.take_name(param, inst);
                func.erase(cx, inst);
                super::globals::retype(cx, func);
            }
            Site::Edge(index, block, target) if functions[index].jump_target(block).is_none() => {
                let func = &mut functions[index];
                zero_uses(cx, func, func.terminator(block));
                replace_with_jump(cx, func, block, target);
                cut.insert(index);
            }
            Site::Block(index, block) if functions[index].has_block(block) => {
                cut.extend(remove_block(cx, &mut functions[index], block).then_some(index));
            }
            _ => {}
        }
    }
    for index in cut {
        remove_unreachable_blocks(cx, &mut functions[index]);
    }
}

/// Also removes what the edits leave unused, which saves a test for each.
pub fn edit_and_sweep(module: &mut Module, sites: &[Site]) {
    let needed: Vec<_> =
        module.functions.iter().map(|func| (func.version(), live(func, |_| false))).collect();
    edit(module, sites);
    let Module { cx, functions, .. } = module;
    for (func, (_, was_live)) in
        functions.iter_mut().zip(needed).filter(|(func, (version, _))| func.version() != *version)
    {
        // Code that was dead already may be what the failure needs.
        let live = live(func, |inst| !was_live.contains(&inst));
        for inst in func.all_insts().filter(|inst| !live.contains(inst)).collect::<Vec<_>>() {
            func.erase(cx, inst);
        }
    }
}

/// The roots, the instructions that `is_kept` accepts, and all that they use.
fn live(func: &Function, is_kept: impl Fn(Inst) -> bool) -> FxHashSet<Inst> {
    let mut pending: Vec<Inst> =
        func.all_insts().filter(|&inst| is_root(func, inst) || is_kept(inst)).collect();
    let mut live = FxHashSet::default();
    while let Some(inst) = pending.pop() {
        if live.insert(inst) {
            pending.extend(func.operands(inst).iter().filter_map(|operand| operand.as_inst()));
        }
    }
    live
}

fn zero_uses(cx: &Context, func: &mut Function, inst: Inst) {
    if func.is_used(inst) {
        func.replace_uses(inst, cx.zero(func[inst].ty));
    }
}

fn erase(cx: &Context, func: &mut Function, inst: Inst) {
    zero_uses(cx, func, inst);
    func.erase(cx, inst);
}

/// Whether it is left to be removed as unreachable.
fn remove_block(cx: &Context, func: &mut Function, block: Block) -> bool {
    if merge_into_predecessor(cx, func, block).is_some() {
        return false;
    }
    let Some((source, target)) = forwarding_target(func, block).filter(|_| !func.is_address_taken(block))
    else {
        return func.predecessors(block).next().is_none();
    };
    func.replace_successor(source, block, target);
    func.replace_phi_predecessor(target, block, source);
    func.erase_block(cx, block);
    false
}
