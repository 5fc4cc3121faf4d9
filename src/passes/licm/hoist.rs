//! Hoisting: an instruction moves to the preheader if
//! - its operands are defined outside the loop;
//! - the loop does not write what it reads, and nothing else in the loop touches what it writes; and
//! - it runs whenever the loop is entered, or is harmless if it would not have.

use super::Motion;
use crate::analysis::effects::{Effects, is_speculatable, speculated};
use crate::ir::{Inst, Opcode};
use crate::passes::RemarkKind;

/// Why an instruction with invariant operands stays.
enum Obstacle {
    Unmovable,
    MemoryChanges,
    Conditional,
}

impl Motion<'_> {
    pub(super) fn hoist(&mut self) {
        for block in self.own_blocks() {
            let mut next = self.func.first_non_phi(block);
            while let Some(inst) = next {
                next = self.func.next_inst(inst);
                let is_invariant = |&operand| self.loops.is_invariant(self.func, self.lp, operand);
                if next.is_some() && self.func.operands(inst).iter().all(is_invariant) {
                    match self.obstacle(inst) {
                        None => self.move_to_preheader(inst),
                        Some(obstacle) => self.explain(inst, obstacle),
                    }
                }
            }
        }
    }

    fn obstacle(&self, inst: Inst) -> Option<Obstacle> {
        let Some(effects) = self.movable_effects(inst) else { return Some(Obstacle::Unmovable) };
        // A call that may hang must not overtake anything that can be seen from outside.
        let hides_effects = effects.may_leave()
            && self.accesses.effects.contains(Effects::ORDERED)
            && !self.comes_first(inst);
        if hides_effects || (effects.contains(Effects::WRITES) && !self.may_move_stores) {
            Some(Obstacle::Unmovable)
        } else if (effects.contains(Effects::READS) && !self.reads_fixed_memory(inst))
            || (effects.contains(Effects::WRITES) && !self.writes_alone(inst))
        {
            Some(Obstacle::MemoryChanges)
        } else if (self.may_speculate && is_speculatable(self.cx, self.func, inst)) || self.always_runs(inst)
        {
            None
        } else {
            Some(Obstacle::Conditional)
        }
    }

    /// Whether `inst` is the first instruction of the header that has an effect.
    fn comes_first(&self, inst: Inst) -> bool {
        let has_effect = |&inst: &Inst| !Effects::READS.contains(Effects::of(self.cx, self.func, inst));
        self.func.insts(self.loops.header(self.lp)).take_while(|_| self.accesses.spend(1)).find(has_effect)
            == Some(inst)
    }

    fn move_to_preheader(&mut self, inst: Inst) {
        self.remark(RemarkKind::Passed, "Hoisted", inst, |opcode| format!("hoisting {opcode}"));
        let harmless = speculated(self.cx, self.func[inst]);
        if harmless != self.func[inst] && !self.always_runs(inst) {
            *self.func.data_mut(inst) = harmless;
        }
        if self.first_iteration.get().is_some_and(|sure| sure.ends_at(inst))
            && self.accesses.spend(self.accesses.all.len())
        {
            self.first_iteration.take();
        }
        self.func.place(inst, self.func.before_terminator(self.preheader));
        self.drop_location(inst);
    }

    fn explain(&mut self, inst: Inst, obstacle: Obstacle) {
        let (name, verb, reason) = match obstacle {
            _ if self.func[inst].opcode != Opcode::Load => return,
            Obstacle::Unmovable => return,
            Obstacle::MemoryChanges => {
                ("LoadWithLoopInvariantAddressInvalidated", "move", "the loop may invalidate its value")
            }
            Obstacle::Conditional => {
                ("LoadWithLoopInvariantAddressCondExecuted", "hoist", "load is conditionally executed")
            }
        };
        self.remark(RemarkKind::Missed, name, inst, |_| {
            format!("failed to {verb} load with loop-invariant address because {reason}")
        });
    }
}
