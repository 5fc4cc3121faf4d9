//! Questions about control flow and effects that need no arithmetic.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::MAX_INSTRUCTIONS;
use crate::analysis::alias::{Aliases, Footprint, Horizon};
use crate::analysis::effects::{CallFacts, Effects};
use crate::analysis::loop_metadata::{flag, loop_id};
use crate::analysis::{Analyses, Dominators, Loop, Loops};
use crate::ir::{Block, Context, Function, Inst, Opcode, Type};
use crate::nest::hints::FALLBACK;
use crate::nest::model::Branchy;
use crate::nest::refusal::Refusal;

/// How many blocks a search for a join, or for the loops behind a branch, may visit.
const MAX_BLOCKS: usize = 256;

/// One function, and the analyses of it that lifting and proving need.
pub struct Scene<'a> {
    pub cx: &'a Context,
    pub func: &'a Function,
    pub dominators: Rc<Dominators>,
    pub loops: Rc<Loops>,
    aliases: Aliases<'a>,
    /// Each block's place in reverse postorder.
    pub order: SecondaryMap<Block, u32>,
    /// Whether every cycle is a natural loop.
    pub(super) is_reducible: bool,
    /// The blocks of the regions that are going to be rewritten. Only their results survive that.
    claimed: RefCell<FxHashSet<Block>>,
    /// Whether a loop can be in a region at all.
    verdicts: RefCell<FxHashMap<Loop, Result<(), Refusal>>>,
}

impl<'a> Scene<'a> {
    pub fn new(cx: &'a Context, func: &'a Function, analyses: &Analyses) -> Self {
        let (dominators, loops) = (analyses.dominators(func), analyses.loops(func));
        let mut order = SecondaryMap::with_capacity(func.block_capacity());
        for (&block, place) in dominators.postorder().iter().rev().zip(0..) {
            order[block] = place;
        }
        let aliases = Aliases::new(cx, loops.clone());
        let (claimed, verdicts) = Default::default();
        let mut scene =
            Self { cx, func, dominators, loops, aliases, order, is_reducible: true, claimed, verdicts };
        scene.is_reducible =
            !scene.dominators.postorder().iter().any(|&block| scene.closes_irreducible_cycle(block));
        scene
    }

    fn closes_irreducible_cycle(&self, block: Block) -> bool {
        let mut targets = self.func.successors(block);
        targets.any(|to| self.order[to] <= self.order[block] && !self.dominators.dominates(to, block))
    }

    pub fn claim(&self, blocks: &[Block]) {
        self.claimed.borrow_mut().extend(blocks);
    }

    pub fn is_claimed(&self, block: Block) -> bool {
        self.claimed.borrow().contains(&block)
    }

    pub fn loop_headed_by(&self, block: Block) -> Option<Loop> {
        self.loops.loop_of(block).filter(|&lp| self.loops.header(lp) == block)
    }

    pub fn has_one_exit(&self, lp: Loop) -> bool {
        self.loops.exit_edges(self.func, lp).count() == 1
    }

    /// Whether one of the two may write what the other touches, in any iterations.
    pub fn may_conflict(&self, first: Inst, second: Inst) -> bool {
        let [first, second] = [first, second].map(|inst| Footprint::of(self.cx, self.func, inst));
        self.aliases.may_conflict(self.func, &first, &second, Horizon::AllLoops)
    }

    pub fn never_overlap(&self, first: Inst, second: Inst) -> bool {
        self.aliases.never_overlap(self.func, first, second)
    }

    /// Refuses what cannot be copied, and what no other code may move across.
    pub fn check_instruction(&self, inst: Inst) -> Result<Effects, Refusal> {
        let (cx, func, opcode) = (self.cx, self.func, self.func[inst].opcode);
        let effects = Effects::of(cx, func, inst);
        if effects.may_leave() {
            return Err(Refusal::MayLeave { inst, throws: effects.contains(Effects::MAY_THROW) });
        }
        let is_pinned_call = || {
            let facts = CallFacts::of(cx, func, inst);
            let mut lists = func.call_attributes(cx, inst);
            facts.is_pinned
                || facts.returns_twice
                || lists.any(|list| cx.has_attribute(cx[list].function, "noduplicate"))
        };
        let is_pinned = match opcode {
            Opcode::Br | Opcode::Switch => false,
            Opcode::Call => func[inst].ty == Type::TOKEN || is_pinned_call(),
            _ => opcode == Opcode::Alloca || opcode.is_terminator() || opcode.is_eh_pad(),
        };
        if is_pinned { Err(Refusal::Pinned(inst)) } else { Ok(effects) }
    }

    /// Refuses a loop that can be in no region, counted or not.
    pub fn check_loop(&self, lp: Loop) -> Result<(), Refusal> {
        *self.verdicts.borrow_mut().entry(lp).or_insert_with(|| self.scan_loop(lp))
    }

    fn scan_loop(&self, lp: Loop) -> Result<(), Refusal> {
        let func = self.func;
        if self.has_property(lp, FALLBACK) {
            return Err(Refusal::Fallback);
        }
        let mut size = 0;
        for &block in self.loops.blocks(lp) {
            if self.loop_headed_by(block).is_some_and(|own| self.has_property(own, "llvm.loop.isvectorized"))
            {
                return Err(Refusal::Vectorised);
            }
            for inst in func.insts(block) {
                self.check_instruction(inst)?;
                size += 1;
            }
            if size > MAX_INSTRUCTIONS {
                return Err(Refusal::TooLarge);
            }
            if func.is_address_taken(block) || self.closes_irreducible_cycle(block) {
                return Err(Refusal::Unstructured(func.terminator(block)));
            }
        }
        Ok(())
    }

    /// A loop that is not counted ends only if the language promises it.
    pub(super) fn check_termination(&self, lp: Loop) -> Result<(), Refusal> {
        let (cx, func) = (self.cx, self.func);
        let attributes = cx.function_attributes(func.global());
        let must_progress = cx.has_attribute(attributes, "mustprogress");
        let block_is_harmless = |&block: &Block| {
            let promised = |inner| must_progress || self.has_property(inner, "llvm.loop.mustprogress");
            self.loop_headed_by(block).is_none_or(promised)
                && func.insts(block).all(|inst| !Effects::of(cx, func, inst).contains(Effects::ORDERED))
        };
        let ends =
            cx.has_attribute(attributes, "willreturn") || self.loops.blocks(lp).iter().all(block_is_harmless);
        if ends { Ok(()) } else { Err(Refusal::MayNotEnd(self.loops.header(lp))) }
    }

    fn has_property(&self, lp: Loop, name: &str) -> bool {
        loop_id(self.cx, self.func, &self.loops, lp).and_then(|id| flag(self.cx, id, name)) == Some(true)
    }

    /// The control flow from the end of `start` to the first block that all of it reaches, within
    /// one iteration of `level`.
    pub(super) fn branchy_from(&self, start: Block, level: Option<Loop>) -> Result<Branchy, Refusal> {
        let func = self.func;
        let refusal = Refusal::Unstructured(func.terminator(start));
        let (mut blocks, mut loops, mut frontier) = (Vec::new(), Vec::new(), BTreeSet::new());
        let (mut latest, mut targets) = (start, Vec::from_iter(func.successors(start)));
        let join = loop {
            let all_go_on =
                !targets.is_empty() && targets.iter().all(|&to| self.lies_ahead(latest, to, level));
            if !all_go_on || blocks.len() > MAX_BLOCKS {
                return Err(refusal);
            }
            frontier.extend(targets.drain(..).map(|block| (self.order[block], block)));
            (_, latest) = frontier.pop_first().ok_or(refusal)?;
            if let Some(lp) = self.loop_headed_by(latest) {
                loops.push(lp);
                blocks.extend(self.loops.blocks(lp));
                targets.extend(self.loops.exit_edges(func, lp).map(|edge| edge.1));
            } else if frontier.is_empty() {
                break latest;
            } else {
                blocks.push(latest);
                targets.extend(func.successors(latest));
            }
        };
        let inside = blocks.iter().flat_map(|&block| func.insts(block));
        let insts = [func.terminator(start)].into_iter().chain(inside).chain(func.phis(join)).collect();
        let sources = blocks.iter().copied().chain([start]).collect();
        Ok(Branchy { start, blocks, join, loops, insts, sources })
    }

    /// Whether an edge goes forward, within one iteration of `level`.
    pub(super) fn lies_ahead(&self, from: Block, to: Block, level: Option<Loop>) -> bool {
        self.order[to] > self.order[from] && level.is_none_or(|lp| self.loops.contains(lp, to))
    }

    pub(super) fn leads_to_loops(&self, (from, to): (Block, Block), level: Option<Loop>) -> bool {
        self.lies_ahead(from, to, level) && self.headers_from(from, to, level).next().is_some()
    }

    /// The side of a two-way branch that leads to more or deeper loops within one iteration of
    /// `level`, or else the only side that stays in `level`.
    pub(super) fn busier_side(&self, block: Block, level: Option<Loop>) -> Option<Block> {
        let (_, if_true, if_false) = self.func.conditional_branch(block)?;
        let weight = |side| {
            let depths = self.headers_from(block, side, level).map(|lp| self.loops.depth(lp).pow(2));
            self.lies_ahead(block, side, level).then(|| depths.sum::<u32>())
        };
        match weight(if_true).cmp(&weight(if_false)) {
            Ordering::Greater => Some(if_true),
            Ordering::Less => Some(if_false),
            Ordering::Equal => None,
        }
    }

    /// The loops that the edge from `from` to `start` leads to, as far as a fixed horizon.
    fn headers_from(&self, from: Block, start: Block, level: Option<Loop>) -> impl Iterator<Item = Loop> {
        let mut frontier = BTreeSet::from([(self.order[start], start)]);
        let reached = std::iter::from_fn(move || {
            let (_, block) =
                frontier.pop_first().filter(|next| next.0 < self.order[from] + MAX_BLOCKS as u32)?;
            let ahead = self.func.successors(block).filter(|&to| self.lies_ahead(block, to, level));
            frontier.extend(ahead.map(|to| (self.order[to], to)));
            Some(block)
        });
        reached.filter_map(|block| self.loop_headed_by(block))
    }

    /// Whether `block` leads straight to `unreachable`, as a failed check does.
    pub(super) fn is_dead_end(&self, block: Block) -> bool {
        let path = std::iter::successors(Some(block), |&block| self.func.jump_target(block));
        path.take(4).any(|block| self.func[self.func.terminator(block)].opcode == Opcode::Unreachable)
    }
}
