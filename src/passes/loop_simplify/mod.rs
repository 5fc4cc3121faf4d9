//! `loop-simplify`: gives each loop a preheader, a single back edge and dedicated exits.
//!
//! **Needs** nothing. **Keeps** loop ids, which move to the new latch, but not LCSSA.
//!
//! An edge of an `indirectbr`, and one into a pad other than a `landingpad`, cannot be split. A loop
//! that would need that stays short of the form, and loop passes leave it alone.

mod back_edges;
mod exits;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Unit;
use crate::analysis::loop_metadata::{LOOP_KIND, start_location};
use crate::analysis::simplify::simplify;
use crate::analysis::{Dominators, Loop, Loops};
use crate::ir::{Block, Context, Function, Md, Opcode};
use crate::transform::{
    Phis, fold_single_entry_phis, replace_with_unreachable, set_loop_id, split_landing_pad,
    split_predecessors,
};

pub fn run(unit: &mut Unit) {
    let (dominators, loops) = (unit.dominators(), unit.loops());
    let mut shaper =
        Shaper { cx: unit.cx, func: unit.func, dominators: &dominators, loops, starts: FxHashMap::default() };
    // This order decides which of two new blocks of one name gets a number, and so is opt's.
    for root in shaper.loops.top_level().to_vec().into_iter().rev() {
        let (mut pending, mut visited) = (vec![root], 0);
        while let Some(&lp) = pending.get(visited) {
            pending.extend(shaper.loops.children(lp));
            visited += 1;
        }
        while let Some(lp) = pending.pop() {
            match shaper.shape(lp) {
                Some(outer) => pending.extend([outer, lp]),
                None => shaper.tidy(lp),
            }
        }
    }
}

struct Shaper<'a> {
    cx: &'a Context,
    func: &'a mut Function,
    /// Of the blocks that the pass began with. Splitting edges does not change how those relate.
    dominators: &'a Dominators,
    /// Kept up to date, and copied on the first change.
    loops: Rc<Loops>,
    /// Where each loop starts in the source. Finding that out visits all its latches.
    starts: FxHashMap<Loop, Option<Md>>,
}

impl Shaper<'_> {
    /// Puts the loop into the form, unless it turns out to be two. Then it returns the outer one.
    fn shape(&mut self, lp: Loop) -> Option<Loop> {
        self.cut_side_entries(lp);
        self.resolve_undefined_exits(lp);
        let preheader = self.loops.preheader(self.func, lp).or_else(|| self.insert_preheader(lp));
        self.dedicate_exits(lp);
        let preheader = preheader.filter(|_| self.loops.latch(self.func, lp).is_none())?;
        let outer = self.separate_nested_loop(lp);
        if outer.is_none() {
            self.unify_back_edges(lp, preheader);
        }
        outer
    }

    fn tidy(&mut self, lp: Loop) {
        self.simplify_header_phis(lp);
        self.merge_exit_tests(lp);
    }

    /// Only an unreachable block can branch into the middle of a loop.
    fn cut_side_entries(&mut self, lp: Loop) {
        let sources = self.loops.blocks(lp)[1..].iter().flat_map(|&block| self.func.predecessors(block));
        let outsiders: Vec<Block> = sources.filter(|&source| self.loops.loop_of(source).is_none()).collect();
        for block in outsiders {
            let targets = Vec::from_iter(self.func.successors(block));
            replace_with_unreachable(self.cx, self.func, block);
            targets.into_iter().for_each(|target| fold_single_entry_phis(self.cx, self.func, target));
        }
    }

    fn insert_preheader(&mut self, lp: Loop) -> Option<Block> {
        let header = self.loops.header(lp);
        let entries: Vec<Block> =
            self.func.predecessors(header).filter(|&source| !self.loops.contains(lp, source)).collect();
        let preheader = self.funnel(header, &entries, ".preheader")?;
        self.place_after_a_source(lp, preheader, &entries);
        Some(preheader)
    }

    /// Sends the edges from `sources` to `target` through a new block, if they can be split.
    fn funnel(&mut self, target: Block, sources: &[Block], suffix: &str) -> Option<Block> {
        let headed = self.loops.loop_of(target).filter(|&lp| self.loops.header(lp) == target);
        let old_latch = headed.and_then(|lp| self.loops.latch(self.func, lp));
        let (block, second_pad) = self.split(target, sources, suffix)?;
        let loops = Rc::make_mut(&mut self.loops);
        loops.add_block_on_edges(block, sources, target);
        if let Some(pad) = second_pad {
            loops.add_block_on_edges(pad, &Vec::from_iter(self.func.predecessors(pad)), target);
        } else if old_latch.is_some_and(|latch| sources.contains(&latch)) {
            self.move_loop_id(sources, block);
        }
        Some(block)
    }

    /// The edit of [`Self::funnel`]. A landing pad may need a second block for its other edges.
    fn split(&mut self, target: Block, sources: &[Block], suffix: &str) -> Option<(Block, Option<Block>)> {
        let (cx, func) = (self.cx, &mut *self.func);
        if sources.iter().any(|&source| func[func.terminator(source)].opcode == Opcode::IndirectBr) {
            return None;
        }
        match func[func.first_non_phi(target)?].opcode {
            Opcode::LandingPad => {
                Some(split_landing_pad(cx, func, target, sources, suffix, Phis::WhereNeeded))
            }
            opcode if opcode.is_eh_pad() => None,
            _ => {
                let headed = self.loops.loop_of(target).filter(|&lp| self.loops.header(lp) == target);
                let start = headed.map(|lp| {
                    *self.starts.entry(lp).or_insert_with(|| start_location(cx, func, &self.loops, lp))
                });
                let block = split_predecessors(cx, func, target, sources, suffix, Phis::WhereNeeded);
                if let Some(location) = start {
                    func.data_mut(func.terminator(block)).location = location.into();
                }
                Some((block, None))
            }
        }
    }

    /// Moves the id from `old_latches` to the block that took over their back edges. A block that is
    /// also the latch of an inner loop keeps its id.
    fn move_loop_id(&mut self, old_latches: &[Block], latch: Block) {
        let (cx, func) = (self.cx, &mut *self.func);
        let id = old_latches
            .iter()
            .find_map(|&old| cx.attachment(func[func.terminator(old)].attachments, LOOP_KIND));
        let mut seen = FxHashSet::default();
        for &old in old_latches.iter().filter(|&old| seen.insert(old)) {
            let inner_header = self.loops.loop_of(old).map(|inner| self.loops.header(inner));
            if !func.successors(old).any(|target| Some(target) == inner_header) {
                set_loop_id(cx, func, old, None);
            }
        }
        set_loop_id(cx, func, latch, id);
    }

    /// Keeps a new block in front of the loop from landing among the loop's own blocks.
    fn place_after_a_source(&mut self, lp: Loop, block: Block, sources: &[Block]) {
        if self.func.prev_block(block).is_some_and(|previous| sources.contains(&previous)) {
            return;
        }
        let borders_loop = |&&source: &&Block| {
            self.func.next_block(source).is_some_and(|next| self.loops.contains(lp, next))
        };
        let source = *sources.iter().find(borders_loop).unwrap_or(&sources[0]);
        self.func.place_block(block, self.func.next_block(source));
    }

    fn simplify_header_phis(&mut self, lp: Loop) {
        for phi in self.func.phi_list(self.loops.header(lp)) {
            if let Some(value) = simplify(self.cx, self.func, Some(self.dominators), phi) {
                self.func.replace_uses(phi, value);
                self.func.erase(self.cx, phi);
            }
        }
    }
}
