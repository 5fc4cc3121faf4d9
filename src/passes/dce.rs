//! `dce`: erases the instructions that no effect and no branch depends on, cycles of phis included.
//!
//! Takes any function, and keeps its control flow.

use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;

use super::Unit;
use crate::analysis::effects::is_removable;
use crate::ir::Inst;

pub fn run(unit: &mut Unit) {
    let (cx, func) = (unit.cx, &mut *unit.func);
    let (mut candidates, mut pending): (Vec<Inst>, Vec<Inst>) =
        func.all_insts().partition(|&inst| is_removable(cx, func, inst));
    let mut used = FixedBitSet::with_capacity(func.inst_capacity());
    while let Some(inst) = pending.pop() {
        let operands = func.operands(inst).iter().filter_map(|operand| operand.as_inst());
        pending.extend(operands.filter(|operand| !used.put(operand.index())));
    }
    candidates.retain(|inst| !used[inst.index()]);
    for &inst in candidates.iter().rev() {
        func.erase(cx, inst);
    }
    unit.report.count("dce", "Eliminated", candidates.len());
}
