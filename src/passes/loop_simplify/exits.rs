//! The edges that leave a loop.

use super::Shaper;
use crate::analysis::Loop;
use crate::analysis::effects::{Effects, is_speculatable, speculated};
use crate::ir::{Block, Builder, ConstKind, Detail, Flags, Inst, Opcode, Position, Value};
use crate::transform::{branch_weights, remove_incoming, set_branch_weights};

/// Many loops may leave to one block. Past this many edges, its predecessors are not searched.
const MAX_SEARCHED_EDGES: usize = 64;

impl Shaper<'_> {
    /// A branch on `undef` may go either way, and leaving gives the loop a trip count.
    pub(super) fn resolve_undefined_exits(&mut self, lp: Loop) {
        for &block in self.loops.blocks(lp) {
            if let Some((condition, if_true, _)) = self.func.conditional_branch(block)
                && matches!(self.cx.const_kind(condition), Some(ConstKind::Undef | ConstKind::Poison))
                && self.loops.is_exiting(self.func, lp, block)
            {
                let leaves = if self.loops.contains(lp, if_true) { Value::FALSE } else { Value::TRUE };
                self.func.set_operand(self.func.terminator(block), 0, leaves);
            }
        }
    }

    pub(super) fn dedicate_exits(&mut self, lp: Loop) {
        for exit in self.loops.exit_blocks(self.func, lp) {
            if self.loops.is_dedicated_exit(self.func, lp, exit) {
                continue;
            }
            let limit = MAX_SEARCHED_EDGES.max(self.loops.blocks(lp).len());
            let sources: Vec<Block> = if self.func.predecessors(exit).nth(limit).is_none() {
                self.func.predecessors(exit).filter(|&source| self.loops.contains(lp, source)).collect()
            } else {
                self.loops
                    .exit_edges(self.func, lp)
                    .filter(|edge| edge.1 == exit)
                    .map(|edge| edge.0)
                    .collect()
            };
            self.funnel(exit, &sources, ".loopexit");
        }
    }

    /// In a loop with one exit block, joins two tests in a row into one branch, as in `a && b`.
    pub(super) fn merge_exit_tests(&mut self, lp: Loop) {
        let edges: Vec<(Block, Block)> = self.loops.exit_edges(self.func, lp).collect();
        if edges.len() < 2 || edges.iter().any(|edge| edge.1 != edges[0].1) {
            return;
        }
        let preheader = self.loops.preheader(self.func, lp);
        for (block, _) in edges {
            if let Some(previous) = self.func.single_predecessor(block)
                && let Some(test) = self.isolate_test(lp, block, preheader)
                && let Some(shared) = self.shared_target(previous, block, test)
            {
                self.join_tests(previous, block, test, shared);
            }
        }
    }

    /// The comparison that `block` branches on, if all else in the block can be hoisted, and is.
    fn isolate_test(&mut self, lp: Loop, block: Block, preheader: Option<Block>) -> Option<Inst> {
        let test = self.func.conditional_branch(block)?.0.as_inst()?;
        self.func[test].predicate().filter(|_| self.func.block_of(test) == block)?;
        loop {
            let is_other = |&inst: &Inst| inst != test && inst != self.func.terminator(block);
            let Some(other) = self.func.insts(block).find(is_other) else { return Some(test) };
            self.hoist(lp, other, preheader?)?;
        }
    }

    /// Moves `root` to the preheader, after the operands that it has in the loop.
    fn hoist(&mut self, lp: Loop, root: Inst, preheader: Block) -> Option<()> {
        let (cx, func, mut pending) = (self.cx, &mut *self.func, vec![root]);
        while let Some(&inst) = pending.last() {
            if !is_speculatable(cx, func, inst) || Effects::of(cx, func, inst).touches_memory() {
                return None;
            }
            match func.operands(inst).iter().find(|&&operand| !self.loops.is_invariant(func, lp, operand)) {
                Some(operand) => pending.extend(operand.as_inst()),
                None => {
                    func.place(inst, func.before_terminator(preheader));
                    *func.data_mut(inst) = speculated(cx, func[inst]);
                    pending.pop();
                }
            }
        }
        Some(())
    }

    /// The block that both `previous` and `block` branch to, if its phis cannot tell them apart.
    fn shared_target(&self, previous: Block, block: Block, test: Inst) -> Option<Block> {
        let func = &*self.func;
        let (_, if_true, if_false) = func.conditional_branch(previous)?;
        let shared = if if_true == block { if_false } else { if_true };
        let agrees = |phi| func.incoming_from(phi, previous) == func.incoming_from(phi, block);
        (func.successors(block).filter(|&target| target == shared).count() == 1
            && func.users(test).nth(1).is_none()
            && !func.is_address_taken(block)
            && func.phis(shared).all(agrees))
        .then_some(shared)
    }

    fn join_tests(&mut self, previous: Block, block: Block, test: Inst, shared: Block) {
        let (first, second) = (self.func.terminator(previous), self.func.terminator(block));
        let shares_if_true = self.func.operand(second, 1) == shared.into();
        if (self.func.operand(first, 1) == shared.into()) != shares_if_true {
            self.invert(first);
        }
        let (cx, func) = (self.cx, &mut *self.func);
        let weights = branch_weights(cx, func, first).zip(branch_weights(cx, func, second));
        let (earlier, location) = (func.operand(first, 0), func[first].location);
        func.place(test, Position::Before(first));
        if func[test].location != location {
            func.data_mut(test).location = None.into();
        }
        // A `select`, because the second test may be poison where the first decides.
        let mut builder = Builder::new(cx, func, Position::Before(first)).located_at(location.expand());
        let joined = match shares_if_true {
            true => builder.select(earlier, Value::TRUE, test.into()),
            false => builder.select(earlier, test.into(), Value::FALSE),
        };
        func.set_name(joined, "or.cond");

        let side = if shares_if_true { 2 } else { 1 };
        let next = func.operand(second, side).as_block().expect("a branch targets blocks");
        func.set_operand(first, 0, joined);
        func.set_operand(first, side, next);
        func.data_mut(first).attachments =
            cx.filter_attachments(func[second].attachments, |kind| kind == b"llvm.loop");
        if let Some((one, other)) = weights {
            let total = |weights: [u32; 2]| u128::from(weights[0]) + u128::from(weights[1]);
            let mut joint = [u128::from(one[side - 1]) * u128::from(other[side - 1]); 2];
            joint[2 - side] = total(one) * total(other) - joint[side - 1];
            let excess = (u128::BITS - joint[0].max(joint[1]).leading_zeros()).saturating_sub(u32::BITS);
            set_branch_weights(cx, func, first, joint.map(|weight| (weight >> excess) as u32));
        }
        remove_incoming(func, shared, block);
        func.replace_phi_predecessor(next, block, previous);
        func.erase_block(cx, block);
    }

    /// Negates the condition of a branch, and exchanges its targets.
    fn invert(&mut self, branch: Inst) {
        let (cx, func) = (self.cx, &mut *self.func);
        let &[mut condition, if_true, if_false] = func.operands(branch) else { return };
        if let Some(test) =
            func.defined_by(condition, Opcode::ICmp).filter(|&test| func.users(test).nth(1).is_none())
            && let Some(predicate) = func[test].predicate()
        {
            func.data_mut(test).detail = Detail::Compare(predicate.inverse());
        } else {
            let location = func[branch].location.expand();
            let mut builder = Builder::new(cx, func, Position::Before(branch)).located_at(location);
            let negated = builder.binary(Opcode::Xor, Flags::empty(), condition, Value::TRUE);
            func.name_after(negated, condition, ".not");
            condition = negated;
        }
        func.set_operands(branch, &[condition, if_false, if_true]);
        if let Some([taken, not_taken]) = branch_weights(cx, func, branch) {
            set_branch_weights(cx, func, branch, [not_taken, taken]);
        }
    }
}
