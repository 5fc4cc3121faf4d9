//! From a proved schedule to IR.
//!
//! [`Blueprint::new`] does all that can fail, and changes nothing. [`Rewrite::apply`] cannot
//! fail: it builds the new loops beside the old ones, puts the run-time test in front of both, and
//! joins their results. Without a test, the old loops are left unreachable.

mod arithmetic;
mod cells;
mod check;
mod classes;
mod code;
mod control;
mod emitter;
mod lower;
mod overlaps;
mod scopes;
mod statement;

use rustc_hash::FxHashSet;

use self::classes::Classifier;
use self::code::Code;
use super::facts::{Facts, Param};
use super::interval::Interval;
use super::lift::Scene;
use super::model::Nest;
use super::plan::Planner;
use super::poly::Poly;
use super::prove::{AccessId, Needs, Prover};
use super::refusal::Refusal;
use super::schedule::Schedule;
use super::storage::{Layout, is_array, layouts, stack_bytes};
use crate::analysis::loop_metadata::loop_id;
use crate::ir::{Block, Context, Md};

/// Parameters that bound loops are tested to be within this many bits, if their types allow more.
const BOUND_BITS: u32 = 53;

/// All that is needed to replace a region, with no reference to the function.
pub struct Rewrite {
    pub nest: Nest,
    pub blueprint: Blueprint,
    /// The source's order again, for runs that fail the test and have a very short innermost loop.
    pub short: Vec<Blueprint>,
}

pub struct Blueprint {
    /// The nest's facts, with all that the plan assumes.
    pub facts: Facts,
    pub needs: Needs,
    /// Each must be at least zero for the new loops to be worth running.
    pub thresholds: Vec<Poly>,
    layouts: Vec<Layout>,
    /// For each variable that is kept in its destination, the store to that.
    destinations: Vec<Option<AccessId>>,
    code: Vec<Code>,
    /// The latch and the id of each of the old loops.
    old_loops: Vec<(Block, Option<Md>)>,
}

impl Blueprint {
    pub fn new(
        scene: &Scene,
        nest: &Nest,
        Planner { prover, .. }: &Planner,
        schedule: &Schedule,
        thresholds: Vec<Poly>,
    ) -> Result<Self, Refusal> {
        let needs = prover.prove(schedule)?;
        let layouts = layouts(scene.cx, nest, schedule)?;
        let code = lower::lower(nest, schedule)?;
        let mut facts = nest.facts.clone();
        needs.conditions.iter().for_each(|condition| facts.assume(condition.clone()));
        bound_parameters(&mut facts, nest, &code)?;

        // A destination spares the stack, but is not worth a longer test.
        let is_free = |extra: &Needs| {
            extra.extents.iter().all(|pair| needs.extents.contains(pair))
                && extra.bases.iter().all(|pair| needs.separates(pair.0.base, pair.1.base))
                && extra.distinct_rows.iter().all(|rows| needs.distinct_rows.contains(rows))
                && extra.conditions.iter().all(|condition| facts.implies(&[], condition))
        };
        let mut destinations = Vec::new();
        for (variable, layout) in layouts.iter().enumerate() {
            let found = is_array(layout).then(|| prover.destination(variable, schedule)).flatten();
            let vacant =
                found.filter(|(store, extra)| is_free(extra) && !destinations.contains(&Some(*store)));
            destinations.push(vacant.map(|found| found.0));
        }

        let blocks: FxHashSet<Block> = nest.blocks.iter().copied().collect();
        let old = nest.blocks.iter().filter_map(|&block| scene.loop_headed_by(block));
        let latches = |lp| {
            scene
                .loops
                .latches(scene.func, lp)
                .map(move |latch| (latch, loop_id(scene.cx, scene.func, &scene.loops, lp)))
        };
        let old_loops = old.flat_map(latches).filter(|entry| blocks.contains(&entry.0)).collect();
        let mut blueprint = Self { facts, needs, thresholds, layouts, destinations, code, old_loops };
        blueprint.classify_accesses(nest, prover);
        Ok(blueprint)
    }

    /// The companions of a blueprint that is only for long loops.
    pub fn for_short_loops(&self, scene: &Scene, nest: &Nest, planner: &Planner) -> Vec<Self> {
        let specialised = |zero: Poly| {
            let bounds = vec![-&zero, zero];
            let mut short =
                Self::new(scene, nest, planner, &Schedule::original(nest), bounds.clone()).ok()?;
            bounds.into_iter().for_each(|bound| short.facts.learn(bound));
            Some(short)
        };
        let cases = if self.thresholds.is_empty() { Vec::new() } else { planner.short_cases() };
        cases.into_iter().filter_map(specialised).collect()
    }

    /// What tells more accesses apart may join a run-time test, but is not worth starting one.
    fn classify_accesses(&mut self, nest: &Nest, prover: &Prover) {
        let conditions = self.is_tested().then(Vec::new);
        let mut classifier =
            Classifier { nest, prover, needs: &self.needs, destinations: &self.destinations, conditions };
        classifier.visit(&mut self.code);
        classifier.conditions.into_iter().flatten().for_each(|condition| self.facts.assume(condition));
    }

    /// Takes the temporaries' bytes out of `room`, or refuses and leaves it as it was.
    pub fn reserve_stack(&self, cx: &Context, nest: &Nest, room: &mut u64) -> Result<(), Refusal> {
        let mut left = *room;
        for (index, variable) in nest.variables.iter().enumerate() {
            if self.destinations[index].is_none() {
                left = stack_bytes(cx, variable.ty, &self.layouts[index])
                    .and_then(|bytes| left.checked_sub(bytes))
                    .ok_or(Refusal::Storage(variable.sample))?;
            }
        }
        *room = left;
        Ok(())
    }

    /// Whether the old loops stay, as the fallback of a run-time test.
    pub fn is_tested(&self) -> bool {
        !self.facts.assumptions.is_empty() || self.needs.size() > 0 || !self.thresholds.is_empty()
    }
}

/// Makes sure that the new loop control cannot overflow.
fn bound_parameters(facts: &mut Facts, nest: &Nest, code: &[Code]) -> Result<(), Refusal> {
    if facts.may_assume && !code::fits(code, facts, &mut Vec::new()) {
        let constraints = nest.statements.iter().flat_map(|statement| &statement.domain.constraints);
        for &(monomial, _) in constraints
            .flat_map(|constraint| constraint.variable_terms())
            .filter(|term| term.0.counter().is_none())
        {
            let (value, range) = (Poly::from_terms([(monomial, 1)]), Interval::signed(BOUND_BITS));
            facts.assume(&value - range.min);
            facts.assume(-value + range.max);
        }
    }
    // With no test to fail, nothing notices if a derived parameter overflows.
    let is_computable = |param: &Param| match param {
        Param::Floor { dividend: poly, .. } | Param::AtLeastZero(poly) => {
            facts.may_assume || facts.interval(poly).fits_i64()
        }
        _ => true,
    };
    if code::fits(code, facts, &mut Vec::new()) && facts.params.iter().all(is_computable) {
        Ok(())
    } else {
        Err(Refusal::Overflow)
    }
}
