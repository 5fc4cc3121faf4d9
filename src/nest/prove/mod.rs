//! The one proof: does a schedule keep every dependence?
//!
//! For each two statements, `inversions` lists the ways in which the schedule may run two of their
//! instances in the opposite order to the source. The schedule is legal if no such two instances
//! conflict: through a variable, through memory, or by both having ordered effects. Only `Empty`
//! from the integer test counts as no conflict.

mod conflicts;
mod destination;
mod directions;
mod extents;
mod inversions;
mod needs;
mod overlap;
mod pairs;

use std::rc::Rc;

use self::conflicts::Conflicts;
pub use self::directions::{Dependence, Dependences, Direction};
pub use self::extents::Extent;
use self::extents::Extents;
use self::inversions::Ordering;
pub use self::needs::Needs;
use self::overlap::{Effort, Overlap};
use self::pairs::{Pairs, Relation, Solver};
use super::domain::Domain;
use super::lift::Scene;
use super::memo::Memo;
use super::model::{Access, Nest, Place};
use super::poly::{Poly, Var};
use super::refusal::{Doubt, Refusal};
use super::schedule::{Located, Schedule};
use crate::presburger::Emptiness;

/// The most pairs of arrays that one run-time test compares.
pub const MAX_OVERLAP_TESTS: usize = 64;
/// How many integer tests one region gets. After these, only what has been proved already is legal.
const MAX_QUESTIONS: usize = 10_000;

/// A statement, and one of its accesses.
pub type AccessId = (usize, usize);
/// In the order of the source.
type Statements = (usize, usize);
/// The offset and the size of a place.
type Bytes<'a> = [&'a Poly; 2];
type Verdict = Result<Rc<Needs>, Refusal>;

pub struct Prover<'a> {
    scene: &'a Scene<'a>,
    nest: &'a Nest,
    /// Takes it on trust that subscripts stay in their rows.
    trusts_subscripts: bool,
    solver: Solver<'a>,
    extents: Extents<'a>,
    watches: Option<Needs>,
    /// For each statement, the first with the same domain. What depends on no more is kept under that.
    peers: Vec<usize>,
    conflicts: Memo<Statements, Option<Rc<Conflicts>>>,
    verdicts: Memo<(Statements, Rc<Ordering>), Verdict>,
    domains: Memo<Statements, Rc<Domain>>,
    inversions: Memo<(Statements, Rc<Ordering>), Option<Rc<Pairs>>>,
    overlaps: Memo<(Statements, [Bytes<'a>; 2], Effort), Option<Rc<Overlap>>>,
}

impl<'a> Prover<'a> {
    pub fn new(scene: &'a Scene<'a>, nest: &'a Nest, trusts_subscripts: bool) -> Self {
        let (extents, domains) = (Extents::new(scene, nest), || nest.statements.iter().map(|it| &it.domain));
        Self {
            scene,
            nest,
            trusts_subscripts,
            solver: Solver { facts: &nest.facts, questions: 0.into() },
            watches: extents.needs_of_watches(),
            extents,
            peers: domains()
                .map(|own| domains().take_while(|other| !Rc::ptr_eq(own, other)).count())
                .collect(),
            conflicts: Memo::new(),
            verdicts: Memo::new(),
            domains: Memo::new(),
            inversions: Memo::new(),
            overlaps: Memo::new(),
        }
    }

    /// What must be tested at run time for `schedule`, which may leave statements out, to be legal.
    pub fn prove(&self, schedule: &Schedule) -> Result<Needs, Refusal> {
        let (located, mut needs) = (schedule.located(), self.watches.clone().ok_or(Refusal::TooManyTests)?);
        for (index, later) in located.iter().enumerate() {
            for verdict in located[..=index].iter().filter_map(|earlier| self.verdict(earlier, later)) {
                needs.include(&*verdict?);
            }
        }
        if needs.bases.len() + needs.extents.len() > MAX_OVERLAP_TESTS {
            return Err(Refusal::TooManyTests);
        }
        let is_testable = needs.conditions.is_empty() || self.nest.facts.is_worth_testing(&needs.conditions);
        if is_testable { Ok(needs) } else { Err(Refusal::TooManyTests) }
    }

    /// `None` if there is nothing to prove.
    fn verdict(&self, earlier: &Located, later: &Located) -> Option<Verdict> {
        let swapped = later.leaf.statement < earlier.leaf.statement;
        let (first, second) = if swapped { (later, earlier) } else { (earlier, later) };
        let pair = (first.leaf.statement, second.leaf.statement);
        let depth = self.domain(pair.0).depth_shared_with(self.domain(pair.1));
        let ordering = Rc::new(Ordering::if_changed(first, second, depth, swapped)?);
        let conflicts = self.conflicts(pair)?;
        Some(
            self.verdicts
                .get(&(pair, ordering.clone()), || self.prove_pair(pair, &conflicts, &ordering).map(Rc::new)),
        )
    }

    fn prove_pair(
        &self,
        pair: Statements,
        conflicts: &Conflicts,
        ordering: &Rc<Ordering>,
    ) -> Result<Needs, Refusal> {
        if self.solver.questions.get() > MAX_QUESTIONS {
            return Err(Refusal::OutOfBudget);
        }
        let inverted = self.inversions.get(&(self.peers_of(pair), ordering.clone()), || {
            self.pairs(pair, ordering.inversions(self.domain(pair.0), self.domain(pair.1))).map(Rc::new)
        });
        let mut needs = Needs::default();
        let Some(inverted) = inverted else { return Ok(needs) };
        if let Some((first, second)) = conflicts.ordered {
            return Err(Refusal::Ordered(first, second));
        }
        for &variable in &conflicts.variables {
            let private = self.domain(pair.0).counters().take(self.nest.variables[variable].depth);
            let same_cell = Relation { zero: private.map(gap).collect(), constraints: Vec::new() };
            if inverted.meet(&self.solver, &same_cell) != Emptiness::Empty {
                let operations = [pair.0, pair.1].map(|statement| {
                    self.nest.statements[statement].reduction_of(variable).map(|it| it.operation)
                });
                if operations[0].is_none() || operations[0] != operations[1] {
                    return Err(Refusal::Scalar(self.nest.variables[variable].sample));
                }
                needs.reassociated.push(variable);
            }
        }
        for &(one, other) in &conflicts.accesses {
            let refuse = |doubt| Refusal::Dependence {
                first: self.access(one).inst,
                second: self.access(other).inst,
                doubt,
            };
            self.separate(one, other, &inverted, &mut needs).map_err(refuse)?;
        }
        Ok(needs)
    }

    pub fn access(&self, (statement, index): AccessId) -> &'a Access {
        &self.nest.statements[statement].accesses[index]
    }

    /// Shows that two accesses never meet in any of these `pairs` of instances.
    fn separate(
        &self,
        one: AccessId,
        other: AccessId,
        pairs: &Pairs,
        needs: &mut Needs,
    ) -> Result<(), Doubt> {
        let (Some(first), Some(second)) = (&self.access(one).place, &self.access(other).place) else {
            return Err(Doubt::UnknownAddress);
        };
        if first.base != second.base {
            needs.add_bases(
                &self
                    .extents
                    .whole(first.base)
                    .zip(self.extents.whole(second.base))
                    .ok_or(Doubt::MayAlias)?,
            );
            return Ok(());
        }
        if first.row.is_some() {
            needs.add_distinct_rows(&self.extents.whole(first.base).ok_or(Doubt::MayAlias)?);
        }
        let mut doubt = Doubt::UnknownSubscripts;
        for overlap in self.overlaps(one, other) {
            match pairs.meet(&self.solver, &overlap.relation) {
                Emptiness::Empty => {
                    needs.add_conditions(&overlap.conditions);
                    return Ok(());
                }
                Emptiness::NonEmpty => doubt = Doubt::Reversed,
                Emptiness::Unknown => doubt = Doubt::TooHard,
            }
        }
        let domains = [one, other].map(|id| self.domain(id.0));
        if first.row.is_some() || !has_free_offset(first, second, domains) {
            return Err(doubt);
        }
        let extent = |place: &Place, domain| self.extents.of(place.base, [(place, domain)]).ok_or(doubt);
        needs.add_extents(&(extent(first, domains[0])?, extent(second, domains[1])?));
        Ok(())
    }

    /// What must hold for two accesses to one array never to meet in the instances that `counters`
    /// gives: it maps the first's counters, and the second's primed ones, to common variables, of
    /// which the constraints `given` hold.
    pub fn conditions_to_part(
        &self,
        one: AccessId,
        other: AccessId,
        counters: &dyn Fn(Var) -> Option<Poly>,
        given: &[Poly],
    ) -> Option<Vec<Poly>> {
        let rewritten =
            |polys: &[Poly]| polys.iter().map(|poly| poly.substitute(counters)).collect::<Vec<_>>();
        let parts = |overlap: &Rc<Overlap>| {
            let zero = rewritten(&overlap.relation.zero);
            zero.iter().any(|poly| poly.as_constant().is_some_and(|constant| constant != 0)) || {
                let constraints =
                    [&overlap.relation.constraints, &self.paired_domain((one.0, other.0)).constraints]
                        .map(|polys| rewritten(polys));
                self.nest.facts.emptiness(&zero, constraints.iter().flatten().chain(given))
                    == Emptiness::Empty
            }
        };
        self.overlaps(one, other).find(parts).map(|overlap| overlap.conditions.clone())
    }

    /// When two accesses with places on one base meet, in ever more detail. Rows are taken to be distinct.
    fn overlaps(&self, one: AccessId, other: AccessId) -> impl Iterator<Item = Rc<Overlap>> {
        [Effort::SymbolicRows, Effort::AllRows].into_iter().filter_map(move |effort| {
            let (first, second) = (self.access(one).place.as_ref()?, self.access(other).place.as_ref()?);
            let (pair, bytes) = ((one.0, other.0), [first, second].map(|place| [&place.offset, &place.size]));
            self.overlaps.get(&(self.peers_of(pair), bytes, effort), || {
                let domain = self.paired_domain(pair);
                overlap::between(&self.nest.facts, &domain, first, second, effort, self.trusts_subscripts)
                    .map(Rc::new)
            })
        })
    }

    fn conflicts(&self, pair: Statements) -> Option<Rc<Conflicts>> {
        self.conflicts.get(&pair, || Conflicts::between(self.scene, self.nest, pair).map(Rc::new))
    }

    fn pairs(&self, pair: Statements, ways: Vec<Relation>) -> Option<Pairs> {
        Pairs::new(&self.solver, self.paired_domain(pair), ways)
    }

    fn domain(&self, statement: usize) -> &'a Domain {
        &self.nest.statements[statement].domain
    }

    fn paired_domain(&self, pair: Statements) -> Rc<Domain> {
        self.domains
            .get(&self.peers_of(pair), || Rc::new(self.domain(pair.0).paired_with(self.domain(pair.1))))
    }

    fn peers_of(&self, (first, second): Statements) -> Statements {
        (self.peers[first], self.peers[second])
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
