//! What is sure to run once a loop is entered.
//!
//! The first iteration is followed until it may leave: by an exit that its starting values do not
//! rule out, by the back edge, by a call that may throw or not return, or into a cycle that may
//! never end. A block is sure to run if every path until then leads to it.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Motion;
use crate::analysis::conditions::{Conditions, as_comparison};
use crate::analysis::effects::Effects;
use crate::analysis::{Loop, loop_metadata};
use crate::ir::{Block, Function, Inst, Opcode, Value};

#[derive(Default)]
pub struct FirstIteration {
    blocks: FxHashSet<Block>,
    /// The last instruction that is sure to start, if it is in the middle of one of `blocks`.
    last: Option<(Block, Inst)>,
}

impl FirstIteration {
    pub fn of(motion: &Motion) -> Self {
        let Motion { cx, loops, lp, .. } = *motion;
        let (func, header) = (&*motion.func, loops.header(lp));
        let (mut sure, on_entry) = (Self::default(), OnceCell::new());
        let (mut ahead, mut behind) = (FxHashSet::from_iter([header]), FxHashSet::default());
        for &block in loops.blocks(lp) {
            if !ahead.remove(&block) {
                continue;
            }
            behind.insert(block);
            if ahead.is_empty() {
                sure.blocks.insert(block);
            }
            sure.last = func
                .insts(block)
                .find(|&inst| Effects::of(cx, func, inst).may_leave())
                .map(|inst| (block, inst));
            let targets: SmallVec<[Block; 2]> = match loops.loop_of(block).filter(|&inner| inner != lp) {
                _ if sure.last.is_some() => break,
                Some(inner) if !motion.is_sure_to_end(inner) => break,
                Some(inner) => loops.exit_edges(func, inner).map(|edge| edge.1).collect(),
                None => match motion.first_target(block, &on_entry) {
                    Some(target) => SmallVec::from_elem(target, 1),
                    None => func.successors(block).collect(),
                },
            };
            if targets.is_empty()
                || targets.iter().any(|target| behind.contains(target) || !loops.contains(lp, *target))
            {
                break;
            }
            ahead.extend(targets);
        }
        sure
    }

    pub fn reaches(&self, func: &Function, inst: Inst) -> bool {
        let block = func.block_of(inst);
        self.blocks.contains(&block)
            && self.last.is_none_or(|(home, last)| {
                home != block || (func.block_of(last) == home && !func.precedes(last, inst))
            })
    }

    pub fn ends_at(&self, inst: Inst) -> bool {
        self.last.is_some_and(|last| last.1 == inst)
    }
}

impl Motion<'_> {
    /// Where the conditional branch that ends `block` goes in the first iteration, if that is known.
    fn first_target(&self, block: Block, on_entry: &OnceCell<Conditions>) -> Option<Block> {
        let (cx, func) = (self.cx, &*self.func);
        let (condition, if_true, if_false) = func.conditional_branch(block)?;
        let initial = |value: Value| match func.defined_by(value, Opcode::Phi) {
            Some(phi) if func.block_of(phi) == self.loops.header(self.lp) => {
                func.incoming_from(phi, self.preheader)
            }
            _ => self.loops.is_invariant(func, self.lp, value).then_some(value),
        };
        let known = || {
            on_entry.get_or_init(|| {
                Conditions::before(cx, func, self.dominators, func.terminator(self.preheader))
            })
        };
        let holds = match initial(condition) {
            Some(condition) => known().value_of(cx, func, condition)?,
            None => {
                let (predicate, left, right) = as_comparison(func, condition)?;
                let (left, right) = (initial(left)?, initial(right)?);
                known().implies(cx, func, predicate, left, right)?
            }
        };
        Some(if holds { if_true } else { if_false })
    }

    /// Whether control must come out of `inner` by one of its exit edges.
    fn is_sure_to_end(&self, inner: Loop) -> bool {
        let (cx, func, loops) = (self.cx, &*self.func, self.loops);
        let attributes = cx.function_attributes(func.global());
        let must_progress = cx.has_attribute(attributes, "mustprogress")
            || cx.has_attribute(attributes, "willreturn")
            || loop_metadata::loop_id(cx, func, loops, inner)
                .is_some_and(|id| loop_metadata::flag(cx, id, "llvm.loop.mustprogress") == Some(true));
        let may_go_on = Effects::MAY_THROW | Effects::MAY_NOT_RETURN | Effects::ORDERED;
        let mut insts = loops.blocks(inner).iter().flat_map(|&block| func.insts(block));
        must_progress && !insts.any(|inst| Effects::of(cx, func, inst).intersects(may_go_on))
    }
}
