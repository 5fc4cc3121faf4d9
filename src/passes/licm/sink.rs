//! Sinking: an instruction is copied to the exit blocks, and erased, if
//! - its only users are phis of exit blocks that merge nothing else; and
//! - it has no effect, and reads only memory that the loop does not write.

use smallvec::SmallVec;

use super::Motion;
use crate::analysis::effects::{Effects, is_trivially_dead};
use crate::ir::{Block, Inst, InstData, Opcode, Position, Value};
use crate::passes::RemarkKind;

impl Motion<'_> {
    /// Goes backwards, so that an instruction follows its users out. Erases dead ones on the way.
    pub(super) fn sink(&mut self) {
        for block in self.own_blocks().rev() {
            let mut previous = self.func.prev_inst(self.func.terminator(block));
            while let Some(inst) = previous {
                previous = self.func.prev_inst(inst);
                if is_trivially_dead(self.cx, self.func, inst) {
                    self.func.erase(self.cx, inst);
                } else if self.is_only_used_after(inst) && self.can_run_later(inst) {
                    self.move_to_exits(inst);
                }
            }
        }
    }

    fn is_only_used_after(&self, inst: Inst) -> bool {
        let func = &*self.func;
        let mut checked = None;
        func.is_used(inst)
            && func.users(inst).all(|user| {
                checked.replace(user) == Some(user)
                    || !self.is_reachable(user)
                    || self.only_exports(user, inst)
            })
    }

    fn is_reachable(&self, inst: Inst) -> bool {
        self.dominators.is_reachable(self.func.block_of(inst))
    }

    /// Whether `user` is a phi in an exit block that merges nothing but `inst`.
    fn only_exports(&self, user: Inst, inst: Inst) -> bool {
        let (func, home) = (&*self.func, self.func.block_of(user));
        func[user].opcode == Opcode::Phi
            && !self.loops.contains(self.lp, home)
            && self.can_insert_in(home)
            && func
                .incoming(user)
                .all(|(value, source)| value == inst.into() && self.loops.contains(self.lp, source))
    }

    fn can_run_later(&self, inst: Inst) -> bool {
        // Inside a funclet, which an exit may be, a call needs a bundle that names it.
        let may_need_bundle = self.func[inst].opcode == Opcode::Call && self.has_funclets;
        match self.movable_effects(inst).map(|effects| effects - Effects::ORDERED) {
            _ if may_need_bundle => false,
            Some(Effects::READS) => self.reads_fixed_memory(inst),
            effects => effects == Some(Effects::empty()),
        }
    }

    fn move_to_exits(&mut self, inst: Inst) {
        self.remark(RemarkKind::Passed, "InstSunk", inst, |opcode| format!("sinking {opcode}"));
        let mut phis: SmallVec<[(Block, Inst); 2]> = self
            .func
            .users(inst)
            .filter(|&user| self.is_reachable(user))
            .map(|phi| (self.func.block_of(phi), phi))
            .collect();
        phis.sort_unstable();
        phis.dedup();
        for same_exit in phis.chunk_by(|one, other| one.0 == other.0) {
            let copy = self.copy_to_exit(inst, same_exit[0].0);
            for &(_, phi) in same_exit {
                self.func.replace_uses(phi, copy);
                self.func.erase(self.cx, phi);
            }
        }
        self.func.erase(self.cx, inst);
    }

    fn copy_to_exit(&mut self, inst: Inst, exit: Block) -> Inst {
        let copy = self.func.clone_inst(inst);
        self.func.place(copy, self.func.after_phis(exit));
        if !self.func.name(inst).is_empty() {
            self.func.name_after(copy, inst, ".le");
        }
        self.drop_location(copy);
        for index in 0..self.func.operands(copy).len() {
            let operand = self.value_in_exit(self.func.operand(copy, index), exit);
            self.func.set_operand(copy, index, operand);
        }
        copy
    }

    /// `value`, through a new phi of `exit` if it comes from a loop that `exit` is outside of.
    pub(super) fn value_in_exit(&mut self, value: Value, exit: Block) -> Value {
        let home = value.as_inst().and_then(|inst| self.loops.loop_of(self.func.block_of(inst)));
        if home.is_none_or(|home| self.loops.contains(home, exit)) {
            return value;
        }
        let entries: Vec<Value> =
            self.func.predecessors(exit).flat_map(|source| [value, source.into()]).collect();
        let data = InstData::new(Opcode::Phi, self.func.type_of(self.cx, value));
        let phi = self.func.insert(Position::Start(exit), data, &entries);
        self.func.name_after(phi, value, ".lcssa");
        phi.into()
    }

    /// A block with a `catchswitch` holds nothing else but phis.
    pub(super) fn can_insert_in(&self, block: Block) -> bool {
        self.func[self.func.terminator(block)].opcode != Opcode::CatchSwitch
    }
}
