//! The one proof: does a schedule keep every dependence?
//!
//! For each two statements, `inversions` lists the ways in which the schedule may run two of their
//! instances in the opposite order to the source. The schedule is legal if no such two instances
//! conflict: through a variable, through memory, or by both having ordered effects. Only `Empty`
//! from the integer test counts as no conflict.

mod destination;
mod directions;
mod inversions;
mod needs;
mod overlap;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use self::directions::{Dependence, Dependences, Direction};
use self::inversions::Ordering;
pub use self::inversions::Relation;
pub use self::needs::{Extent, Needs};
use self::overlap::Effort;
use super::domain::Domain;
use super::lift::Scene;
use super::model::{Access, Nest, Place, Statement};
use super::poly::{Poly, Var};
use super::refusal::{Doubt, Refusal};
use super::schedule::Schedule;
use crate::presburger::Emptiness;

/// The most pairs of arrays that one run-time test compares.
pub const MAX_OVERLAP_TESTS: usize = 64;

/// A statement, and one of its accesses.
pub type AccessId = (usize, usize);

/// When two accesses touch the same byte, provided that each of `conditions` is at least zero.
pub struct Overlap {
    pub relation: Relation,
    pub conditions: Vec<Poly>,
}

type Verdict = Result<Rc<Needs>, Refusal>;
type Memo<K, V> = RefCell<FxHashMap<K, V>>;

pub struct Prover<'a> {
    scene: &'a Scene<'a>,
    nest: &'a Nest,
    /// Takes it on trust that subscripts stay in their rows.
    trusts_subscripts: bool,
    watches: Option<Needs>,
    verdicts: Memo<Ordering, Verdict>,
    domains: Memo<(usize, usize), Rc<Domain>>,
    overlaps: Memo<(AccessId, AccessId, Effort), Option<Rc<Overlap>>>,
}

impl<'a> Prover<'a> {
    pub fn new(scene: &'a Scene<'a>, nest: &'a Nest, trusts_subscripts: bool) -> Self {
        let (verdicts, domains, overlaps) = Default::default();
        Self {
            scene,
            nest,
            trusts_subscripts,
            watches: Needs::of_watches(scene, nest),
            verdicts,
            domains,
            overlaps,
        }
    }

    /// What must be tested at run time for `schedule`, which may leave statements out, to be legal.
    pub fn prove(&self, schedule: &Schedule) -> Result<Needs, Refusal> {
        let (located, mut needs) = (schedule.located(), self.watches.clone().ok_or(Refusal::TooManyTests)?);
        for (index, later) in located.iter().enumerate() {
            for earlier in &located[..=index] {
                if let Some(ordering) = Ordering::if_changed(self.nest, earlier, later) {
                    needs.include(&*self.verdict(ordering)?);
                }
            }
        }
        if needs.bases.len() + needs.extents.len() > MAX_OVERLAP_TESTS {
            return Err(Refusal::TooManyTests);
        }
        let is_testable = needs.conditions.is_empty() || self.nest.facts.is_worth_testing(&needs.conditions);
        if is_testable { Ok(needs) } else { Err(Refusal::TooManyTests) }
    }

    fn verdict(&self, ordering: Ordering) -> Verdict {
        let mut verdicts = self.verdicts.borrow_mut();
        verdicts.entry(ordering).or_insert_with_key(|ordering| self.prove_pair(ordering).map(Rc::new)).clone()
    }

    fn prove_pair(&self, ordering: &Ordering) -> Result<Needs, Refusal> {
        let (pair, mut needs) = (ordering.statements, Needs::default());
        let (first, second) = (&self.nest.statements[pair.0], &self.nest.statements[pair.1]);
        let (variables, accesses) = (self.shared_variables(first, second), self.conflicting_accesses(pair));
        let ordered = first.ordered.zip(second.ordered);
        if variables.is_empty() && accesses.is_empty() && ordered.is_none() {
            return Ok(needs);
        }
        let inversions = ordering.inversions(self.nest);
        let is_possible = |inversion| self.meets(pair, inversion, &Relation::default()) != Emptiness::Empty;
        let Some(inversions) = inversions.iter().position(is_possible).map(|first| &inversions[first..])
        else {
            return Ok(needs);
        };
        if let Some((first, second)) = ordered {
            return Err(Refusal::Ordered(first, second));
        }
        for variable in variables {
            let private = first.domain.counters().take(self.nest.variables[variable].depth);
            let same_cell = Relation { zero: private.map(gap).collect(), constraints: Vec::new() };
            if self.meets_any(pair, inversions, &same_cell) != Emptiness::Empty {
                let operations =
                    [first, second].map(|statement| statement.reduction_of(variable).map(|it| it.operation));
                if operations[0].is_none() || operations[0] != operations[1] {
                    return Err(Refusal::Scalar(self.nest.variables[variable].sample));
                }
                needs.reassociated.push(variable);
            }
        }
        for (one, other) in accesses {
            let refuse = |doubt| Refusal::Dependence {
                first: self.access(one).inst,
                second: self.access(other).inst,
                doubt,
            };
            self.separate(one, other, inversions, &mut needs).map_err(refuse)?;
        }
        Ok(needs)
    }

    fn shared_variables(&self, first: &Statement, second: &Statement) -> Vec<usize> {
        let conflicts = |&variable: &usize| {
            (first.writes_variable(variable) && second.uses_variable(variable))
                || (second.writes_variable(variable) && first.uses_variable(variable))
        };
        (0..self.nest.variables.len()).filter(conflicts).collect()
    }

    /// The pairs with a write among them that alias analysis does not tell apart.
    pub fn conflicting_accesses(&self, (first, second): (usize, usize)) -> Vec<(AccessId, AccessId)> {
        let ids = |statement: usize| {
            (0..self.nest.statements[statement].accesses.len()).map(move |index| (statement, index))
        };
        let conflicts = |&(one, other): &(AccessId, AccessId)| {
            let (one, other) = (self.access(one), self.access(other));
            (one.writes || other.writes) && self.scene.may_conflict(one.inst, other.inst)
        };
        ids(first).flat_map(|one| ids(second).map(move |other| (one, other))).filter(conflicts).collect()
    }

    pub fn access(&self, (statement, index): AccessId) -> &'a Access {
        &self.nest.statements[statement].accesses[index]
    }

    /// Shows that two accesses never meet in instances that are related in one of these `ways`.
    pub fn separate(
        &self,
        one: AccessId,
        other: AccessId,
        ways: &[Relation],
        needs: &mut Needs,
    ) -> Result<(), Doubt> {
        let (Some(first), Some(second)) = (&self.access(one).place, &self.access(other).place) else {
            return Err(Doubt::UnknownAddress);
        };
        if first.base != second.base {
            return needs
                .separate_bases(self.scene, self.nest, first.base, second.base)
                .ok_or(Doubt::MayAlias);
        }
        let mut doubt = Doubt::UnknownSubscripts;
        for effort in [Effort::SymbolicRows, Effort::AllRows] {
            let Some(overlap) = self.overlap(one, other, effort) else { continue };
            match self.meets_any((one.0, other.0), ways, &overlap.relation) {
                Emptiness::Empty => {
                    needs.add_conditions(&overlap.conditions);
                    return Ok(());
                }
                Emptiness::NonEmpty => doubt = Doubt::Reversed,
                Emptiness::Unknown => doubt = Doubt::TooHard,
            }
        }
        let domains = [one, other].map(|id| &*self.nest.statements[id.0].domain);
        if !has_free_offset(first, second, domains) {
            return Err(doubt);
        }
        needs.separate_places(self.scene, self.nest, [(first, domains[0]), (second, domains[1])]).ok_or(doubt)
    }

    /// What must hold for two accesses to one array never to meet in the instances that `counters`
    /// gives: it maps the first's counters, and the second's primed ones, to common variables.
    pub fn conditions_to_part(
        &self,
        one: AccessId,
        other: AccessId,
        counters: &dyn Fn(Var) -> Option<Poly>,
    ) -> Option<Vec<Poly>> {
        let rewritten =
            |polys: &[Poly]| polys.iter().map(|poly| poly.substitute(counters)).collect::<Vec<_>>();
        let mut overlaps = [Effort::SymbolicRows, Effort::AllRows]
            .into_iter()
            .filter_map(|effort| self.overlap(one, other, effort));
        let parts = |overlap: &Rc<Overlap>| {
            let zero = rewritten(&overlap.relation.zero);
            zero.iter().any(|poly| poly.as_constant().is_some_and(|constant| constant != 0)) || {
                let constraints =
                    [&overlap.relation.constraints, &self.paired_domain((one.0, other.0)).constraints]
                        .map(|polys| rewritten(polys));
                self.nest.facts.emptiness(&zero, constraints.iter().flatten()) == Emptiness::Empty
            }
        };
        overlaps.find(parts).map(|overlap| overlap.conditions.clone())
    }

    /// For two accesses with places on one base. `None` if no relation can be had.
    fn overlap(&self, one: AccessId, other: AccessId, effort: Effort) -> Option<Rc<Overlap>> {
        let compute = || {
            let (first, second) = (self.access(one).place.as_ref()?, self.access(other).place.as_ref()?);
            let domain = self.paired_domain((one.0, other.0));
            overlap::between(&self.nest.facts, &domain, first, second, effort, self.trusts_subscripts)
                .map(Rc::new)
        };
        self.overlaps.borrow_mut().entry((one, other, effort)).or_insert_with(compute).clone()
    }

    fn meets_any(&self, pair: (usize, usize), ways: &[Relation], conflict: &Relation) -> Emptiness {
        let mut answers = ways.iter().map(|way| self.meets(pair, way, conflict));
        answers.find(|&answer| answer != Emptiness::Empty).unwrap_or(Emptiness::Empty)
    }

    /// Whether two instances of these statements are in both relations.
    fn meets(&self, pair: (usize, usize), one: &Relation, other: &Relation) -> Emptiness {
        if one.plainly_excludes(other) || other.plainly_excludes(one) {
            return Emptiness::Empty;
        }
        let domain = self.paired_domain(pair);
        let constraints = one.constraints.iter().chain(&other.constraints).chain(&domain.constraints);
        self.nest.facts.emptiness(one.zero.iter().chain(&other.zero), constraints)
    }

    fn paired_domain(&self, pair: (usize, usize)) -> Rc<Domain> {
        let [first, second] = [pair.0, pair.1].map(|statement| &self.nest.statements[statement].domain);
        self.domains.borrow_mut().entry(pair).or_insert_with(|| Rc::new(first.paired_with(second))).clone()
    }
}

/// How much later the second instance is, in the loop of `counter`.
pub fn gap(counter: Var) -> Poly {
    Poly::from(counter.primed()) - counter
}

/// Whether the two lie apart by an amount that has nothing to do with the loops' bounds, so that
/// a test of their whole extents might pass.
fn has_free_offset(first: &Place, second: &Place, domains: [&Domain; 2]) -> bool {
    let is_bound = |var| {
        domains.iter().flat_map(|domain| &domain.constraints).any(|constraint| constraint.mentions(var))
    };
    let is_stride = |var| {
        [first, second].iter().any(|place| (&place.offset - place.offset.invariant_part()).mentions(var))
    };
    (&first.offset - &second.offset).invariant_part().vars().any(|var| !is_bound(var) && !is_stride(var))
}
