//! Gives a schedule's loops their bounds.
//!
//! A loop covers the shadows of the domains under it, and each statement is guarded by whatever
//! part of its domain the loops around it do not imply. That alone makes each instance run once.
//! The rest only removes guards: an innermost loop gets a steady part in which every statement
//! runs, and a jammed loop one in which every copy does.

use super::code::{Body, Code, Instance, LoopCode, Side, Steady, is_expressible};
use crate::nest::domain::conjoin;
use crate::nest::model::Nest;
use crate::nest::poly::{Poly, Var};
use crate::nest::refusal::Refusal;
use crate::nest::schedule::{Band, Kind, Leaf, Node, Schedule};
use crate::presburger::Emptiness;

/// A shadow that needs more constraints than this is left larger, which only costs idle iterations.
const MAX_CONSTRAINTS: usize = 24;

pub fn lower(nest: &Nest, schedule: &Schedule) -> Result<Vec<Code>, Refusal> {
    if !nest.final_insts.iter().all(|&inst| is_expressible(nest, None, inst)) {
        return Err(Refusal::Overflow);
    }
    Lowering { nest, known: Vec::new(), bound: Vec::new(), tiles: Vec::new(), copies: Vec::new() }
        .nodes(&schedule.0)
}

/// What holds at one place in the new code.
#[derive(Clone)]
struct Lowering<'a> {
    nest: &'a Nest,
    known: Vec<Poly>,
    /// The variables of the loops around.
    bound: Vec<Var>,
    tiles: Vec<(Var, u32)>,
    /// For each jammed axis, the copies that run here: copy `u` is at the loop's variable plus `u`.
    copies: Vec<(Var, std::ops::Range<u32>)>,
}

type Shadow = Vec<Poly>;

impl Lowering<'_> {
    fn nodes(&self, nodes: &[Node]) -> Result<Vec<Code>, Refusal> {
        let mut code = Vec::new();
        for node in nodes {
            match node {
                Node::Leaf(leaf) => self.leaf(leaf, &mut code)?,
                Node::Band(band) if band.kind == Kind::Unrolled => {
                    for copy in self.copies_of(band.axis) {
                        code.extend(self.with_copies(band.axis, copy..copy + 1).nodes(&band.body)?);
                    }
                }
                Node::Band(band) => self.band(band, &mut code)?,
            }
        }
        Ok(code)
    }

    fn leaf(&self, leaf: &Leaf, code: &mut Vec<Code>) -> Result<(), Refusal> {
        let copy_of = |axis| self.copies_of(axis).start;
        let position = |axis| Poly::from(axis) + i128::from(copy_of(axis));
        let is_tiled = |axis| self.tiles.iter().any(|tile| tile.0 == axis);
        let placements = || leaf.placements.iter();
        let counter_value = |counter: Var| {
            leaf.along_axes(&counter.into()).substitute(|var| var.is_counter().then(|| position(var)))
        };
        let place_in_tile =
            |axis: Var| if is_tiled(axis) { position(axis) - axis.tile_start() } else { Poly::ZERO };
        let instance = Instance {
            statement: leaf.statement,
            counters: self.nest.statements[leaf.statement].domain.counters().map(counter_value).collect(),
            in_tile: placements().map(|at| place_in_tile(at.axis)).collect(),
            in_jam: placements().map(|at| copy_of(at.axis)).collect(),
            classes: Vec::new(),
        };
        let guards = self.domains_of(leaf).pop().unwrap_or_default();
        let mut insts = self.nest.statements[leaf.statement].insts.iter();
        if guards.iter().chain(&instance.counters).any(Poly::is_lost)
            || !insts.all(|&inst| is_expressible(self.nest, Some(&instance), inst))
        {
            return Err(Refusal::Overflow);
        }
        if !leaf.is_pinned()
            || self.nest.facts.emptiness([], self.known.iter().chain(&guards)) != Emptiness::Empty
        {
            push_guarded(code, self.without_redundant(guards), Code::Run(instance));
        }
        Ok(())
    }

    fn band(&self, band: &Band, code: &mut Vec<Code>) -> Result<(), Refusal> {
        let axis = band.axis;
        let shadows = self.shadows(band, band.leaves());
        let common = self.common_to(&shadows);
        let side = |sign| self.sides(&shadows, &common, axis, sign).ok_or(Refusal::Overflow);
        let mut lp = LoopCode {
            var: axis,
            lower: side(1)?,
            upper: side(-1)?,
            general: Body::of(1, Vec::new()),
            steady: None,
            counters: band.counters(),
        };
        let guards = common.iter().filter(|constraint| !constraint.mentions(axis)).cloned().collect();

        let mut inside = self.clone();
        match band.kind {
            Kind::Tiles(size) => {
                lp.var = axis.tile_start();
                let rename = |constraint: &Poly| constraint.replace(axis, &lp.var.into());
                let bounds = lp.lower.iter_mut().chain(&mut lp.upper).flat_map(|side| &mut side.bounds);
                bounds.for_each(|bound| *bound = rename(bound));
                inside.enter(lp.var, common.iter().map(rename));
                inside.tiles.push((axis, size));
                lp.general = Body::of(size, inside.nodes(&band.body)?);
            }
            Kind::Jam(factor) => {
                inside.enter(axis, common.iter().cloned());
                lp.general.code = inside.with_copies(axis, 0..1).nodes(&band.body)?;
                let last_copy = Poly::from(axis) + i128::from(factor - 1);
                let whole = common
                    .iter()
                    .filter(|bound| bound.slope(axis) < 0)
                    .map(|bound| bound.replace(axis, &last_copy));
                let mut steady = inside.with_copies(axis, 0..factor);
                whole.for_each(|constraint| conjoin(&mut steady.known, constraint));
                let body = Body::of(factor, steady.nodes(&band.body)?);
                lp.steady = Some(Steady {
                    constraints: Vec::new(),
                    body,
                    has_prologue: false,
                    has_epilogue: true,
                    is_most: true,
                });
            }
            Kind::Points | Kind::Unrolled => {
                inside.enter(axis, common.iter().cloned());
                lp.general.code = inside.nodes(&band.body)?;
                lp.steady = if band.height() == 1 {
                    self.steady_part(&inside, band, &shadows, &common)?
                } else {
                    None
                };
            }
        }
        push_guarded(code, guards, Code::Loop(Box::new(lp)));
        Ok(())
    }

    /// The bounds on one side of `axis`: those that the shadows share, or else those of each.
    fn sides(&self, shadows: &[Shadow], common: &[Poly], axis: Var, sign: i128) -> Option<Vec<Side>> {
        let on_side = |shadow: &[Poly]| {
            let bounds = shadow.iter().filter(|bound| bound.slope(axis).signum() == sign).cloned();
            Some(Vec::from_iter(bounds)).filter(|bounds| !bounds.is_empty())
        };
        if let Some(bounds) = on_side(common) {
            return Some(vec![Side { bounds, guards: Vec::new() }]);
        }
        let own_side = |shadow: &Shadow| {
            let mut guards = eliminate(shadow.clone(), axis);
            // A shadow that ends before the start that all share adds no iteration as it is.
            let shared = || shadow.iter().filter(|bound| bound.slope(axis).signum() == sign).chain(common);
            let harmless = eliminate(shared().cloned().collect(), axis);
            guards.retain(|guard| !is_plainly_implied(&harmless, guard));
            Some(Side { bounds: on_side(shadow)?, guards: self.without_redundant(guards) })
        };
        shadows.iter().map(own_side).collect()
    }

    /// The iterations of an innermost loop in which all its statements run, pinned ones aside, unless
    /// that is all.
    fn steady_part(
        &self,
        inside: &Self,
        band: &Band,
        shadows: &[Shadow],
        common: &[Poly],
    ) -> Result<Option<Steady>, Refusal> {
        let unpinned = || self.shadows(band, band.leaves().filter(|leaf| !leaf.is_pinned()));
        let shadows = if band.leaves().any(Leaf::is_pinned) { &unpinned() } else { shadows };
        let mut all = Vec::new();
        shadows.iter().flatten().for_each(|constraint| conjoin(&mut all, constraint.clone()));
        let constraints = inside.without_redundant(all);
        if constraints.is_empty() {
            return Ok(None);
        }
        let mut steady = inside.clone();
        constraints.iter().for_each(|constraint| conjoin(&mut steady.known, constraint.clone()));
        let is_near = |bound: &Poly| {
            bound.mentions(band.axis) && common.iter().any(|edge| edge.distance_from(bound).is_some())
        };
        Ok(Some(Steady {
            body: Body::of(1, steady.nodes(&band.body)?),
            has_prologue: constraints.iter().any(|constraint| constraint.slope(band.axis) >= 0),
            has_epilogue: constraints.iter().any(|constraint| constraint.slope(band.axis) < 0),
            is_most: constraints.iter().all(is_near),
            constraints,
        }))
    }

    fn enter(&mut self, var: Var, constraints: impl Iterator<Item = Poly>) {
        self.bound.push(var);
        constraints.for_each(|constraint| conjoin(&mut self.known, constraint));
    }

    fn copies_of(&self, axis: Var) -> std::ops::Range<u32> {
        self.copies.iter().rfind(|entry| entry.0 == axis).map_or(0..1, |entry| entry.1.clone())
    }

    fn with_copies(&self, axis: Var, copies: std::ops::Range<u32>) -> Self {
        let mut inner = self.clone();
        inner.copies.push((axis, copies));
        inner
    }

    /// The domain of each copy of a leaf, without what is plainly known here.
    fn domains_of(&self, leaf: &Leaf) -> Vec<Vec<Poly>> {
        let source = self.nest.statements[leaf.statement].domain.constraints.iter();
        let mut domain: Vec<Poly> = source.map(|constraint| leaf.along_axes(constraint)).collect();
        for pin in leaf.placements.iter().filter(|placement| placement.direction == 0) {
            let distance = leaf.along_axes(&pin.offset) - pin.axis;
            domain.extend([-&distance, distance]);
        }
        for &(axis, size) in &self.tiles {
            let in_tile = Poly::from(axis) - axis.tile_start();
            domain.extend([-&in_tile + i128::from(size - 1), in_tile]);
        }
        let mut domains = vec![domain];
        for placement in leaf.placements.iter().filter(|placement| self.copies_of(placement.axis) != (0..1)) {
            let moved = |domain: &Vec<Poly>, copy: u32| {
                domain.iter().map(|poly| poly + poly.slope(placement.axis) * i128::from(copy)).collect()
            };
            domains = domains
                .iter()
                .flat_map(|domain| self.copies_of(placement.axis).map(|copy| moved(domain, copy)))
                .collect();
        }
        domains
            .iter_mut()
            .for_each(|domain| domain.retain(|constraint| !is_plainly_implied(&self.known, constraint)));
        domains
    }

    /// What the domains of `leaves` say about the axis of `band` and the loops around, with no repeats.
    fn shadows<'l>(&self, band: &Band, leaves: impl Iterator<Item = &'l Leaf>) -> Vec<Shadow> {
        let mut shadows = Vec::new();
        for leaf in leaves {
            let inner = leaf.placements.iter().rev().map(|placement| placement.axis);
            let inner: Vec<Var> =
                inner.filter(|axis| *axis != band.axis && !self.bound.contains(axis)).collect();
            for domain in self.domains_of(leaf) {
                let mut shadow = inner.iter().fold(domain, |constraints, &axis| eliminate(constraints, axis));
                shadow.retain(|constraint| !is_plainly_implied(&self.known, constraint));
                shadow.sort();
                shadows.extend((!shadows.contains(&shadow)).then_some(shadow));
            }
        }
        shadows
    }

    /// Those of the shadows' constraints that hold in all of them.
    fn common_to(&self, shadows: &[Shadow]) -> Vec<Poly> {
        let mut candidates: Vec<&Poly> = shadows.iter().flatten().collect();
        candidates.sort();
        candidates.dedup();
        let holds_in = |shadow: &Shadow, constraint: &Poly| match shadow
            .iter()
            .filter_map(|own| constraint.distance_from(own))
            .max()
        {
            Some(slack) => slack >= 0,
            None => self.nest.facts.implies(&[&self.known[..], shadow].concat(), constraint),
        };
        let mut common = Vec::new();
        let held = candidates
            .into_iter()
            .filter(|constraint| shadows.iter().all(|shadow| holds_in(shadow, constraint)));
        held.for_each(|constraint| conjoin(&mut common, constraint.clone()));
        self.without_redundant(common)
    }

    /// Drops each constraint that follows from what is known and from the others.
    fn without_redundant(&self, mut constraints: Vec<Poly>) -> Vec<Poly> {
        for index in (0..constraints.len()).rev() {
            let constraint = constraints.remove(index);
            // A loop needs a bound on each side, even where the limits of a type would do.
            let unbound = constraint.vars().find(|var| var.is_counter() && !self.bound.contains(var));
            let is_only_bound = unbound.is_some_and(|var| {
                constraints.iter().all(|other| other.slope(var).signum() != constraint.slope(var).signum())
            });
            if is_only_bound
                || !self.nest.facts.implies(&[&self.known[..], &constraints].concat(), &constraint)
            {
                constraints.insert(index, constraint);
            }
        }
        constraints
    }
}

impl Body {
    fn of(step: u32, code: Vec<Code>) -> Self {
        Self { step, code, apart: Vec::new() }
    }
}

fn is_plainly_implied(known: &[Poly], constraint: &Poly) -> bool {
    known.iter().any(|other| constraint.distance_from(other).is_some_and(|slack| slack >= 0))
}

/// Fourier-Motzkin elimination, which may leave points that nothing lies above.
fn eliminate(constraints: Vec<Poly>, var: Var) -> Vec<Poly> {
    let (bounds, mut rest): (Vec<_>, Vec<_>) =
        constraints.into_iter().partition(|constraint| constraint.mentions(var));
    for lower in bounds.iter().filter(|bound| bound.slope(var) > 0) {
        for upper in bounds.iter().filter(|bound| bound.slope(var) < 0) {
            if rest.len() < MAX_CONSTRAINTS {
                conjoin(&mut rest, lower * -upper.slope(var) + upper * lower.slope(var));
            }
        }
    }
    rest
}

fn push_guarded(code: &mut Vec<Code>, guards: Vec<Poly>, guarded: Code) {
    match code.last_mut() {
        _ if guards.is_empty() => code.push(guarded),
        Some(Code::If(same, body)) if *same == guards => body.push(guarded),
        _ => code.push(Code::If(guards, vec![guarded])),
    }
}
