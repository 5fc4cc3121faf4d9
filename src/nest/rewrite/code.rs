//! The new loops with their bounds, one step short of IR.
//!
//! Every polynomial here is over parameters and the variables of the loops around it, and a
//! constraint is one that must be at least zero.

use smallvec::SmallVec;

use crate::ir::Inst;
use crate::nest::facts::Facts;
use crate::nest::interval::Interval;
use crate::nest::model::{Nest, Source};
use crate::nest::poly::{Poly, Var};

pub enum Code {
    Loop(Box<LoopCode>),
    If(Vec<Poly>, Vec<Code>),
    Run(Instance),
}

pub struct LoopCode {
    pub var: Var,
    /// The loop starts at the first value that meets the bounds of one of these whose guards hold.
    pub lower: Vec<Side>,
    /// It ends after the last value that meets the bounds of one of these whose guards hold.
    pub upper: Vec<Side>,
    /// Right for any iteration.
    pub general: Body,
    /// Right, and faster, for those that meet its constraints.
    pub steady: Option<Steady>,
    /// The counters of the source that it runs.
    pub counters: Vec<Var>,
}

/// Where some of a loop's statements start, or where they end.
pub struct Side {
    pub bounds: Vec<Poly>,
    /// Unless these hold, those statements do not run, and their bounds may lie anywhere.
    pub guards: Vec<Poly>,
}

pub struct Steady {
    pub constraints: Vec<Poly>,
    pub body: Body,
    /// Whether other iterations may come before these, and after.
    pub has_prologue: bool,
    pub has_epilogue: bool,
    /// Whether those others are only a few.
    pub is_most: bool,
}

pub struct Body {
    pub step: u32,
    pub code: Vec<Code>,
    /// For each class of accesses in an innermost loop, those that it never meets in one run of it.
    pub apart: Vec<Vec<usize>>,
}

pub struct Instance {
    pub statement: usize,
    /// The value of each counter around the statement.
    pub counters: Vec<Poly>,
    /// For each placement, where in its tile and in its jam this instance is.
    pub in_tile: Vec<Poly>,
    pub in_jam: SmallVec<[u32; 8]>,
    /// The class in [`Body::apart`] of each of the statement's accesses, and then of each variable.
    pub classes: Vec<Option<usize>>,
}

/// A polynomial of the source's counters in terms of the new loops. A loop that is not around
/// `instance` has ended.
pub fn in_new_loops(nest: &Nest, instance: Option<&Instance>, poly: &Poly) -> Poly {
    let value_of = |counter: Var| {
        let running = instance.and_then(|instance| {
            let level =
                nest.statements[instance.statement].domain.counters().position(|own| own == counter)?;
            Some(instance.counters[level].clone())
        });
        running.unwrap_or_else(|| in_new_loops(nest, instance, &nest.counted(counter).final_counter()))
    };
    poly.substitute(|var| var.is_counter().then(|| value_of(var)))
}

/// Whether no polynomial that a copy of `inst` is made from gets lost in the new loops.
pub fn is_expressible(nest: &Nest, instance: Option<&Instance>, inst: Inst) -> bool {
    let poly = match nest.sources.get(&inst) {
        Some(Source::Induction { poly, .. }) => Some(poly),
        _ => nest.places.get(&inst).map(|place| &place.offset),
    };
    poly.is_none_or(|poly| !in_new_loops(nest, instance, poly).is_lost())
}

/// A bound as generated code computes it: `dividend / divisor`, rounded down.
pub struct Bound {
    pub dividend: Poly,
    pub divisor: i128,
}

impl Bound {
    /// The first value of `var` that meets a lower bound, or the first that is past an upper one.
    pub fn of(constraint: &Poly, var: Var) -> Self {
        let slope = constraint.slope(var);
        let rest = constraint - Poly::from(var) * slope;
        if slope > 0 {
            Self { dividend: -rest + (slope - 1), divisor: slope }
        } else {
            Self { dividend: rest - slope, divisor: -slope }
        }
    }
}

/// Whether all that `code` computes for its control fits in 64 bits.
pub fn fits(code: &[Code], facts: &Facts, around: &mut Vec<(Var, Interval)>) -> bool {
    let interval = |poly: &Poly, around: &[(Var, Interval)]| {
        facts.interval_with(poly, &|var| {
            around.iter().rfind(|entry| entry.0 == var).map_or(Interval::ALL, |entry| entry.1)
        })
    };
    let can_test = |guard: &Poly, around: &[(Var, Interval)]| {
        interval(&(guard - guard.constant_term()), around).fits_i64()
            && i64::try_from(-guard.constant_term()).is_ok()
    };
    code.iter().all(|code| match code {
        Code::Run(_) => true,
        Code::If(guards, body) => {
            guards.iter().all(|guard| can_test(guard, around)) && fits(body, facts, around)
        }
        Code::Loop(lp) => {
            let steady = lp.steady.iter().flat_map(|steady| &steady.constraints);
            let (bounds, guards): (Vec<_>, Vec<_>) = lp
                .lower
                .iter()
                .chain(&lp.upper)
                .flat_map(|side| side.bounds.iter().chain(&side.guards))
                .chain(steady)
                .partition(|poly| poly.mentions(lp.var));
            let bounds: Vec<Bound> = bounds.into_iter().map(|bound| Bound::of(bound, lp.var)).collect();
            let values = bounds
                .iter()
                .map(|bound| interval(&bound.dividend, around))
                .fold(Interval::point(0), Interval::hull);
            let bodies = || [&lp.general].into_iter().chain(lp.steady.iter().map(|steady| &steady.body));
            let overshoot = bodies().map(|body| i128::from(body.step) - 1).max().unwrap_or(0);
            let can_run = (values + Interval { min: -overshoot, max: overshoot }).fits_i64()
                && bounds.iter().all(|bound| i64::try_from(bound.divisor).is_ok())
                && guards.into_iter().all(|guard| can_test(guard, around));
            around.push((lp.var, values));
            let fit = can_run && bodies().all(|body| fits(&body.code, facts, around));
            around.pop();
            fit
        }
    })
}
