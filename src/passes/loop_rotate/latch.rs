//! A latch that only steps a counter joins the exiting block before it. Such a loop is bottom-tested
//! without any copying.

use super::Rotator;
use crate::analysis::Loop;
use crate::analysis::effects::is_speculatable;
use crate::ir::{Block, Inst, Opcode};

impl Rotator<'_> {
    /// Returns the new latch.
    pub(super) fn fold_latch(&mut self, lp: Loop) -> Option<Block> {
        let latch = self.loops.latch(self.func, lp).filter(|&latch| !self.func.is_address_taken(latch))?;
        let (header, exiting) = (self.func.jump_target(latch)?, self.func.single_predecessor(latch)?);
        self.func.conditional_branch(exiting)?;
        if !self.loops.is_exiting(self.func, lp, exiting) || !self.is_cheap_to_run_early(lp, latch) {
            return None;
        }
        let func = &mut *self.func;
        let jump = func.terminator(latch);
        for inst in Vec::from_iter(func.insts_and_debug(latch).filter(|&inst| inst != jump)) {
            func.place(inst, func.before_terminator(exiting));
        }
        func.replace_successor(exiting, latch, header);
        func.replace_phi_predecessor(header, latch, exiting);
        if func.name(exiting).is_empty() {
            func.take_name(exiting, latch);
        }
        func.erase_block(self.cx, latch);
        Some(exiting)
    }

    /// Whether the latch holds at most one simple step, and casts.
    fn is_cheap_to_run_early(&self, lp: Loop, latch: Block) -> bool {
        use Opcode::*;
        let func = &*self.func;
        let mut work =
            func.insts(latch).filter(|&inst| !matches!(func[inst].opcode, Trunc | ZExt | SExt | Br));
        let is_step = |inst: Inst| match func[inst].opcode {
            Gep => func.operands(inst)[1..].iter().all(|index| index.as_const().is_some()),
            opcode => matches!(opcode, Add | Sub | And | Or | Xor | Shl | LShr | AShr),
        };
        let Some(step) = work.next() else { return true };
        let Some(&counter) = func.operands(step).iter().take(2).find(|operand| operand.as_const().is_none())
        else {
            return false;
        };
        // With another exit, a counter that is used after the loop would overlap its next value.
        let has_one_exit = || {
            let mut exiting = self.loops.exit_edges(func, lp).map(|edge| edge.0);
            exiting.next().is_some_and(|first| exiting.all(|other| other == first))
        };
        is_step(step)
            && work.next().is_none()
            && is_speculatable(self.cx, func, step)
            && (has_one_exit()
                || func.users(counter).all(|user| self.loops.contains(lp, func.block_of(user))))
    }
}
