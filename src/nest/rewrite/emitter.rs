//! The state of building one region's new code, and how that code joins the function.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::Cells;
use super::check::Check;
use super::scopes::Scopes;
use super::{Blueprint, Rewrite};
use crate::analysis::loop_metadata::{derive_id, make_property};
use crate::ir::{Block, Builder, Context, Function, Inst, Md, Position, Use, Value};
use crate::nest::hints::FALLBACK;
use crate::nest::model::Nest;
use crate::nest::poly::{Poly, Var};
use crate::transform::{SsaUpdater, set_loop_id, split_block};

pub(super) struct Emitter<'a> {
    pub cx: &'a Context,
    pub func: &'a mut Function,
    pub nest: &'a Nest,
    pub blueprint: &'a Blueprint,
    /// The block that is being filled.
    pub block: Block,
    pub location: Option<Md>,
    /// Where invariant values go: the end of the test so far, and later the start of the new code.
    pub prelude: Block,
    /// The preheader of the old loops, which the new blocks go before.
    pub fallback: Block,
    pub check: Check,
    /// The copies of the region's invariant instructions.
    pub invariants: FxHashMap<Inst, Value>,
    /// Invariant polynomials that have been computed, modulo 2^64.
    pub constants: FxHashMap<Poly, Value>,
    /// The same for the other polynomials, and for the loops' variables, that are in scope.
    pub sums: Vec<(Poly, Value)>,
    /// The variables of the loops around, from the outermost in.
    pub loop_vars: Vec<Var>,
    pub cells: Cells,
    pub scopes: Scopes,
}

impl Rewrite {
    /// Regions that lie later in the function must be applied first, since they use the values of
    /// this one as they were. Leaves dead code and unreachable blocks.
    pub fn apply(&self, cx: &Context, func: &mut Function) {
        let mut entry = self.nest.entry;
        for blueprint in [&self.blueprint].into_iter().chain(&self.short) {
            entry = blueprint.build(cx, func, &self.nest, entry);
        }
        for &(latch, id) in &self.blueprint.old_loops {
            let marked = derive_id(cx, id, |_| false, &[make_property(cx, FALLBACK, &[])]);
            set_loop_id(cx, func, latch, Some(marked));
        }
    }
}

impl Blueprint {
    /// Puts the test and the new loops at the end of `entry`, and returns the old loops' new preheader.
    fn build(&self, cx: &Context, func: &mut Function, nest: &Nest, entry: Block) -> Block {
        let fallback = split_block(cx, func, func.terminator(entry), "nest.fallback");
        func.erase(cx, func.terminator(entry));
        let (check, invariants, constants, sums, loop_vars, cells, scopes) = Default::default();
        let (block, prelude, location) = (entry, entry, nest.loops[0].location);
        let mut emitter = Emitter {
            cx,
            func,
            nest,
            blueprint: self,
            block,
            location,
            prelude,
            fallback,
            check,
            invariants,
            constants,
            sums,
            loop_vars,
            cells,
            scopes,
        };

        emitter.emit_check();
        emitter.declare_array_scopes();
        let first = emitter.new_block("nest.start");
        emitter.block = first;
        emitter.emit_code(&self.code);
        let results = emitter.results();
        emitter.close_prelude(first);
        emitter.builder().jump(nest.exit.1);
        let results = emitter.resolve_cells(results);
        emitter.join(&results);
        fallback
    }
}

impl Emitter<'_> {
    pub fn builder(&mut self) -> Builder<'_> {
        Builder::new(self.cx, self.func, Position::End(self.block)).located_at(self.location)
    }

    pub fn new_block(&mut self, name: &str) -> Block {
        self.func.add_block(name, Some(self.fallback))
    }

    /// Runs `emit` at the end of the prelude.
    pub fn in_prelude<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let block = std::mem::replace(&mut self.block, self.prelude);
        let result = emit(self);
        self.block = block;
        result
    }

    /// Runs `emit` for code that does not dominate what follows it.
    pub fn in_branch<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let known = self.sums.len();
        let result = emit(self);
        self.sums.truncate(known);
        result
    }

    fn close_prelude(&mut self, first: Block) {
        self.in_prelude(|emitter| emitter.builder().jump(first));
    }

    /// Lets the code after the region take each result from whichever loops have run.
    fn join(&mut self, results: &[Value]) {
        let (cx, func, nest) = (self.cx, &mut *self.func, self.nest);
        let (old_end, new_end) = (nest.exit.0, self.block);
        for phi in func.phi_list(nest.exit.1) {
            let value = func.incoming_from(phi, old_end).expect("a phi has an entry for each edge");
            func.add_incoming(phi, value, new_end);
        }
        let inside: FxHashSet<Block> = nest.blocks.iter().copied().collect();
        let mut defined: Vec<Inst> =
            nest.sources.keys().copied().filter(|inst| !nest.results.contains(inst)).collect();
        defined.sort_unstable();
        for inst in defined {
            let stale = func
                .uses_and_debug(inst)
                .filter(|at| func.is_debug(at.user) && !inside.contains(&func.block_of(at.user)));
            stale
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|at| func.set_operand(at.user, at.index, cx.poison(func[inst].ty)));
        }
        for (&old, &new) in nest.results.iter().zip(results) {
            let mut updater = SsaUpdater::new(func[old].ty, func.name(old));
            updater.define(func.block_of(old), old);
            updater.define(new_end, new);
            // Spares the search a walk through the old loops.
            updater.define(old_end, old);
            let is_outside = |at: &Use| !inside.contains(&func.block_of_use(*at));
            let (debug, real): (Vec<Use>, Vec<Use>) =
                func.uses_and_debug(old).filter(is_outside).partition(|at| func.is_debug(at.user));
            real.into_iter().for_each(|at| updater.rewrite_use(cx, func, at));
            for at in debug {
                let value =
                    updater.known_value(func.block_of(at.user)).unwrap_or_else(|| cx.poison(func[old].ty));
                func.set_operand(at.user, at.index, value);
            }
        }
    }
}
