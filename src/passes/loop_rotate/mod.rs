//! `loop-rotate`: moves a loop's exit test from the top to the bottom, behind a guard.
//!
//! **Needs** and **keeps** Loop Simplify Form and LCSSA. Loop ids move to the new latch, and branch
//! weights are shared between it and the guard.
//!
//! **Legal** when the header ends in a conditional `br` that leaves the loop, and may be copied: it
//! has no `convergent` or `noduplicate` call, and no token that another block uses.

mod cost;
mod debug;
mod header;
mod latch;
mod weights;

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Unit;
use crate::analysis::loop_metadata::{flag, loop_id};
use crate::analysis::{Loop, Loops};
use crate::ir::{Block, Builder, Context, Function, Md, Position, Value};
use crate::transform::{
    can_redirect, fold_single_entry_phis, merge_into_predecessor, replace_with_jump, set_loop_id, split_edge,
};

/// The greatest [`cost::code_size`] of a header that is worth copying.
const MAX_HEADER_SIZE: u32 = 16;

pub fn run(unit: &mut Unit) {
    let minimises_size = unit.cx.has_attribute(unit.cx.function_attributes(unit.func.global()), "minsize");
    let may_grow = !minimises_size && !unit.has_param("no-header-duplication");
    let awaits_inlining = unit.has_param("prepare-for-lto") || unit.options.rotation_prepares_for_lto;
    let loops = unit.loops();
    let order = loops.postorder_from(loops.top_level());
    let mut rotator = Rotator { cx: unit.cx, func: unit.func, loops, may_grow, awaits_inlining };
    for lp in order {
        rotator.process(lp);
    }
}

struct Rotator<'a> {
    cx: &'a Context,
    func: &'a mut Function,
    /// Kept up to date, and copied on the first change.
    loops: Rc<Loops>,
    may_grow: bool,
    /// Whether a call in a header may yet be inlined, and so be larger than it looks.
    awaits_inlining: bool,
}

/// The blocks around a header that is about to be copied.
#[derive(Clone, Copy)]
struct Rotation {
    /// The old preheader, which gets the copy.
    guard: Block,
    header: Block,
    /// The header's successor in the loop, which becomes the header.
    body: Block,
    exit: Block,
}

impl Rotator<'_> {
    fn process(&mut self, lp: Loop) {
        let (id, version) = (loop_id(self.cx, self.func, &self.loops, lp), self.func.version());
        let has_folded_latch = self.fold_latch(lp).is_some();
        if let Some(rotation) = self.plan(lp, id, has_folded_latch) {
            self.rotate(lp, rotation);
        }
        if let Some(latch) =
            self.loops.latch(self.func, lp).filter(|_| id.is_some() && self.func.version() != version)
        {
            set_loop_id(self.cx, self.func, latch, id);
        }
    }

    fn plan(&self, lp: Loop, id: Option<Md>, has_folded_latch: bool) -> Option<Rotation> {
        let (cx, func, loops) = (self.cx, &*self.func, &*self.loops);
        let (header, latch) = (loops.header(lp), loops.latch(func, lp)?);
        let (_, if_true, if_false) = func.conditional_branch(header)?;
        let (body, exit) =
            if loops.contains(lp, if_true) { (if_true, if_false) } else { (if_false, if_true) };
        if latch == header || loops.contains(lp, exit) || func.single_predecessor(body).is_none() {
            return None;
        }
        // A loop that is rotated already gains only if a header phi then stops being live across the body.
        let only_leaves = |phi| func.users(phi).all(|user| func.block_of(user) == exit);
        if loops.is_exiting(func, lp, latch) && !has_folded_latch && !func.phis(header).any(only_leaves) {
            return None;
        }
        let is_forced = id.and_then(|id| flag(cx, id, "llvm.loop.vectorize.enable")) == Some(true);
        let limit = if self.may_grow || is_forced { MAX_HEADER_SIZE } else { 0 };
        let is_worthwhile = cost::code_size(cx, func, header)? <= limit
            && !(self.awaits_inlining && func.insts(header).any(|inst| cost::is_real_call(cx, func, inst)));
        let has_form =
            loops.exit_blocks(func, lp).into_iter().all(|exit| loops.is_dedicated_exit(func, lp, exit));
        (is_worthwhile && has_form).then_some(Rotation {
            guard: loops.preheader(func, lp)?,
            header,
            body,
            exit,
        })
    }

    fn rotate(&mut self, lp: Loop, rotation: Rotation) {
        let (cx, Rotation { guard, header, body, exit }) = (self.cx, rotation);
        fold_single_entry_phis(cx, self.func, body);
        header::copy_into_guard(cx, self.func, &self.loops, lp, rotation);
        Rc::make_mut(&mut self.loops).set_header(lp, body);

        let (condition, if_true, _) =
            self.func.conditional_branch(guard).expect("the guard has the header's branch");
        let always_enters = condition == if if_true == body { Value::TRUE } else { Value::FALSE };
        weights::share(cx, self.func, rotation, always_enters);
        if always_enters {
            replace_with_jump(cx, self.func, guard, body);
            set_loop_id(cx, self.func, guard, None);
        } else {
            let preheader = self.split(guard, body);
            self.func.name_after(preheader, body, ".lr.ph");
            self.dedicate_exit(exit);
        }
        if let Some(latch) = merge_into_predecessor(cx, self.func, header) {
            debug::remove_redundant_records(cx, self.func, latch);
        }
    }

    fn split(&mut self, from: Block, to: Block) -> Block {
        let middle = split_edge(self.cx, self.func, from, to);
        Rc::make_mut(&mut self.loops).add_block_on_edges(middle, &[from], to);
        middle
    }

    /// The guard now branches to `exit` too, so each edge that leaves a loop for it needs a block.
    fn dedicate_exit(&mut self, exit: Block) {
        let mut seen = FxHashSet::default();
        for source in Vec::from_iter(self.func.predecessors(exit).filter(|&source| seen.insert(source))) {
            let leaves_loop = self.loops.loop_of(source).is_some_and(|lp| !self.loops.contains(lp, exit));
            if leaves_loop && can_redirect(self.func, source, exit) {
                let middle = self.split(source, exit);
                self.func.place_block(middle, Some(exit));
                self.close_values(source, middle, exit);
            }
        }
    }

    /// Keeps LCSSA for the values that pass from `source` through `middle` to the phis of `exit`.
    fn close_values(&mut self, source: Block, middle: Block, exit: Block) {
        let (jump, func) = (self.func.terminator(middle), &mut *self.func);
        for phi in func.phi_list(exit) {
            let (index, ty) = (2 * func.entries_from(phi, middle)[0], func[phi].ty);
            let closed = Builder::new(self.cx, func, Position::Before(jump)).phi(ty);
            func.set_name(closed, "split");
            for _ in 0..func.predecessors(middle).count() {
                func.add_incoming(closed, func.operand(phi, index), source);
            }
            func.set_operand(phi, index, closed);
        }
    }
}
