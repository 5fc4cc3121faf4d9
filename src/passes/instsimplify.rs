//! `instsimplify`: replaces instructions by constants or by values that exist already, and erases
//! dead ones. The rules are in [`crate::analysis::simplify`].
//!
//! **Needs** nothing. **Keeps** the control flow, and adds no instruction. It does not keep LCSSA.

use std::collections::VecDeque;

use cranelift_entity::EntitySet;

use super::Unit;
use crate::analysis::simplify::simplify;
use crate::ir::Inst;
use crate::transform::erase_if_dead;

pub fn run(unit: &mut Unit) {
    let dominators = unit.dominators();
    let (cx, func) = (unit.cx, &mut *unit.func);
    let mut pending: VecDeque<Inst> =
        dominators.postorder().iter().rev().flat_map(|&block| func.insts(block)).collect();
    let mut visited = EntitySet::with_capacity(func.inst_capacity());
    while let Some(inst) = pending.pop_front() {
        if !func.has_inst(inst) {
            continue;
        }
        visited.insert(inst);
        if func.is_used(inst)
            && let Some(value) = simplify(cx, func, Some(&dominators), inst)
        {
            pending.extend(func.users(inst).filter(|&user| visited.remove(user)));
            func.replace_uses(inst, value);
        }
        erase_if_dead(cx, func, [inst.into()]);
    }
}
