//! Erasing instructions that nothing needs.

use smallvec::SmallVec;

use crate::analysis::effects::is_trivially_dead;
use crate::ir::{Context, Function, Inst, Value};

/// Erases each of `roots` that is a dead instruction, and then whatever that leaves dead.
pub fn erase_if_dead(cx: &Context, func: &mut Function, roots: impl IntoIterator<Item = Value>) {
    let mut pending: SmallVec<[Inst; 8]> = roots.into_iter().filter_map(Value::as_inst).collect();
    while let Some(inst) = pending.pop() {
        if func.has_inst(inst) && is_trivially_dead(cx, func, inst) {
            pending.extend(func.operands(inst).iter().filter_map(|operand| operand.as_inst()));
            func.erase(cx, inst);
        }
    }
}

/// Erases `inst`, whatever its effects, and then the operands that this leaves dead.
pub fn erase_with_operands(cx: &Context, func: &mut Function, inst: Inst) {
    let operands = SmallVec::<[Value; 4]>::from_slice(func.operands(inst));
    func.erase(cx, inst);
    erase_if_dead(cx, func, operands);
}
