//! The parameters of a nest, what is known about them, and what a run-time test will establish.
//!
//! A constraint is a polynomial that is claimed to be at least zero. A product of variables is
//! treated as one more variable, which forgets something and so proves nothing false.

use smallvec::SmallVec;

use super::domain::{Domain, conjoin};
use super::interval::Interval;
use super::poly::{Monomial, Poly, Var};
use crate::ir::{Inst, Value};
use crate::presburger::{Emptiness, Row, System};

const MAX_PARAMS: usize = 256;
/// Few systems grow past this many inequalities.
const USUAL_ROWS: usize = 32;

/// A number that is fixed for one run of the nest.
#[derive(Clone, Debug, PartialEq)]
pub enum Param {
    Signed(Value),
    /// An integer read as unsigned, or the address in a pointer.
    Unsigned(Value),
    Floor {
        dividend: Poly,
        divisor: i128,
    },
    AtLeastZero(Poly),
    /// A polynomial modulo 2 to the power of `width`.
    Wrapped {
        poly: Poly,
        width: u32,
    },
}

/// A load or a division that the run-time test repeats, once the first `after` assumptions hold.
#[derive(Clone, Copy, Debug)]
pub struct Hoisted {
    pub inst: Inst,
    pub after: usize,
}

#[derive(Clone, Default)]
pub struct Facts {
    /// Whether there may be a run-time test at all.
    pub may_assume: bool,
    pub params: Vec<Param>,
    /// What the run-time test checks, in order.
    pub assumptions: Vec<Poly>,
    pub hoisted: Vec<Hoisted>,
    /// The bounds on one parameter or on one product of them.
    intervals: Vec<(Monomial, Interval)>,
    /// The other constraints that are known or assumed.
    relations: Vec<Poly>,
    /// What holds in the runs that are worth optimising: loops go round a few times.
    hopes: Vec<Poly>,
}

impl Facts {
    pub fn new(may_assume: bool) -> Self {
        Self { may_assume, ..Self::default() }
    }

    /// Whether another parameter may be added. The limit keeps every question about them small.
    pub fn has_room(&self) -> bool {
        self.params.len() < MAX_PARAMS
    }

    pub fn param(&mut self, param: Param, interval: Interval) -> Poly {
        let index = self.params.iter().position(|other| *other == param).unwrap_or_else(|| {
            self.intervals.push((Var::param(self.params.len()).into(), interval));
            self.params.push(param);
            self.params.len() - 1
        });
        Var::param(index).into()
    }

    /// `dividend / divisor` rounded down, for an invariant dividend.
    pub fn floor(&mut self, dividend: &Poly, divisor: i128) -> Option<Poly> {
        if !dividend.is_invariant() || i64::try_from(divisor).is_err() {
            return None;
        }
        if dividend.variable_terms().iter().all(|term| term.1 % divisor == 0) {
            return Some(dividend.floor_div(divisor));
        }
        // Bounds that differ by whole steps share one parameter.
        let whole = dividend.constant_term().div_euclid(divisor);
        let dividend = dividend - whole * divisor;
        let Interval { min, max } = self.interval(&dividend);
        let interval = Interval { min: min.div_euclid(divisor), max: max.div_euclid(divisor) };
        let floor = self.param(Param::Floor { dividend: dividend.clone(), divisor }, interval);
        self.learn(&dividend - &floor * divisor);
        self.learn(&floor * divisor + (divisor - 1) - dividend);
        Some(floor + whole)
    }

    /// The greater of an invariant polynomial and zero.
    pub fn at_least_zero(&mut self, poly: &Poly) -> Option<Poly> {
        if poly.as_constant().is_some() || !poly.is_invariant() {
            return poly.as_constant().map(|constant| constant.max(0).into());
        }
        let interval = Interval { min: 0, max: self.interval(poly).max.max(0) };
        let clamped = self.param(Param::AtLeastZero(poly.clone()), interval);
        self.learn(&clamped - poly);
        Some(clamped)
    }

    /// An invariant polynomial modulo 2 to the power of `width`.
    pub fn wrapped(&mut self, poly: &Poly, width: u32) -> Option<Poly> {
        if poly.as_constant().is_some() || !poly.is_invariant() {
            return poly.as_constant().map(|constant| constant.rem_euclid(1 << width).into());
        }
        Some(self.param(Param::Wrapped { poly: poly.clone(), width }, Interval::unsigned(width)))
    }

    /// Records a constraint on parameters that is known to hold.
    pub fn learn(&mut self, fact: Poly) {
        let fact = fact.tightened();
        match *fact.variable_terms() {
            [] => {}
            [(monomial, sign)] => {
                let mut interval = self.monomial_interval(monomial, &|_| Interval::ALL);
                if sign > 0 {
                    interval.min = interval.min.max(-fact.constant_term());
                } else {
                    interval.max = interval.max.min(fact.constant_term());
                }
                self.intervals.retain(|entry| entry.0 != monomial);
                self.intervals.push((monomial, interval));
            }
            _ => conjoin(&mut self.relations, fact),
        }
    }

    pub fn hope(&mut self, hope: Poly) {
        if hope.as_constant().is_none() && !self.implies(&self.hopes, &(-&hope - 1)) {
            conjoin(&mut self.hopes, hope);
        }
    }

    /// Adds a condition on parameters to the run-time test.
    pub fn assume(&mut self, condition: Poly) {
        if !self.implies(&[], &condition) {
            self.add_to_test(condition);
        }
    }

    fn add_to_test(&mut self, condition: Poly) {
        assert!(self.may_assume && condition.is_invariant(), "{condition:?} cannot be tested");
        self.learn(condition.clone());
        conjoin(&mut self.assumptions, condition);
    }

    /// Makes `claim` hold throughout `domain`, by proof or by assumption, if it can.
    pub fn require(&mut self, claim: &Poly, domain: &Domain) -> bool {
        self.require_all(std::slice::from_ref(claim), domain)
    }

    /// Assumes nothing unless all the claims can be had.
    pub fn require_all(&mut self, claims: &[Poly], domain: &Domain) -> bool {
        let Some(conditions) = self.conditions_for(claims, domain) else { return false };
        // None of them is known yet, but the later ones may follow from the first.
        let mut conditions = conditions.into_iter();
        conditions.next().into_iter().for_each(|first| self.add_to_test(first));
        conditions.for_each(|condition| self.assume(condition));
        true
    }

    /// What would have to be assumed for `claims` to hold throughout `domain`.
    pub fn conditions_for(&self, claims: &[Poly], domain: &Domain) -> Option<Vec<Poly>> {
        let mut conditions = Vec::new();
        for claim in claims {
            if !(claim.is_affine() && self.implies(&domain.constraints, claim)) {
                let bound = domain.lower_bound(claim, &mut conditions)?;
                conditions.push(bound);
            }
        }
        conditions.retain(|condition| !self.implies(&[], condition));
        (conditions.is_empty() || self.is_worth_testing(&conditions)).then_some(conditions)
    }

    /// Whether a test of `conditions` is allowed, and is not plainly bound to fail on long loops.
    pub fn is_worth_testing(&self, conditions: &[Poly]) -> bool {
        let holds_for_modest_values = |condition: &Poly| condition.constant_term() >= LIMIT_OF_A_TYPE;
        let could_pass = || {
            self.solve([], conditions.iter().chain(&self.hopes), conditions.iter().any(is_about_limits))
                != Emptiness::Empty
        };
        self.may_assume
            && conditions.iter().all(Poly::is_invariant)
            && (conditions.iter().all(|it| it.as_constant().is_none() && holds_for_modest_values(it))
                || could_pass())
    }

    pub fn implies(&self, given: &[Poly], claim: &Poly) -> bool {
        let follows_from = |other: &Poly| claim.distance_from(other).is_some_and(|slack| slack >= 0);
        if self.interval(claim).min >= 0 || given.iter().chain(&self.relations).any(follows_from) {
            return true;
        }
        let hopeless = claim.is_lost() || (given.is_empty() && claim.as_constant().is_some());
        !hopeless
            && self.solve([], given.iter().chain([&(-claim - 1)]), is_about_limits(claim)) == Emptiness::Empty
    }

    /// Whether any values make all of `zero` zero and meet all of `constraints`.
    pub fn emptiness<'a>(
        &self,
        zero: impl IntoIterator<Item = &'a Poly>,
        constraints: impl IntoIterator<Item = &'a Poly>,
    ) -> Emptiness {
        self.solve(zero, constraints, false)
    }

    /// The limits of machine integers seldom matter and slow the solver, so they come `with_limits`.
    fn solve<'a>(
        &self,
        zero: impl IntoIterator<Item = &'a Poly>,
        constraints: impl IntoIterator<Item = &'a Poly>,
        with_limits: bool,
    ) -> Emptiness {
        let (mut columns, mut system) = (Columns::default(), System::default());
        system.inequalities.reserve(USUAL_ROWS);
        system.equalities.extend(zero.into_iter().filter_map(|poly| columns.row(poly)));
        system.inequalities.extend(constraints.into_iter().filter_map(|poly| columns.row(poly)));
        let mut unused: SmallVec<[&Poly; 16]> =
            self.relations.iter().filter(|relation| with_limits || !is_about_limits(relation)).collect();
        while let Some(index) = unused.iter().position(|relation| columns.shares_a_variable(relation)) {
            system.inequalities.extend(columns.row(unused.swap_remove(index)));
        }
        let far = if with_limits { 1 << 100 } else { LIMIT_OF_A_TYPE };
        for (column, &monomial) in
            columns.monomials.iter().enumerate().filter(|(_, monomial)| monomial.counter().is_none())
        {
            let Interval { min, max } = self.monomial_interval(monomial, &|_| Interval::ALL);
            let bounds = [(-min, 1), (max, -1)].into_iter().filter(|bound| bound.0 < far);
            system
                .inequalities
                .extend(bounds.filter_map(|(constant, sign)| Row::new(constant, [(column, sign)])));
        }
        match system.emptiness() {
            Emptiness::NonEmpty if columns.has_left_out => Emptiness::Unknown,
            answer => answer,
        }
    }

    pub fn interval(&self, poly: &Poly) -> Interval {
        self.interval_with(poly, &|_| Interval::ALL)
    }

    pub fn interval_with(&self, poly: &Poly, of_counter: &dyn Fn(Var) -> Interval) -> Interval {
        let start = if poly.is_lost() { Interval::ALL } else { Interval::point(0) };
        poly.terms().iter().fold(start, |sum, &(monomial, factor)| {
            sum + self.monomial_interval(monomial, of_counter) * Interval::point(factor)
        })
    }

    fn monomial_interval(&self, monomial: Monomial, of_counter: &dyn Fn(Var) -> Interval) -> Interval {
        let listed =
            |monomial: Monomial| self.intervals.iter().find(|entry| entry.0 == monomial).map(|entry| entry.1);
        let of_var = |var: Var| listed(var.into()).unwrap_or_else(|| of_counter(var));
        listed(monomial).unwrap_or_else(|| monomial.vars().map(of_var).fold(Interval::point(1), |a, b| a * b))
    }
}

/// A constant this large is taken to be the limit of a machine integer, not a bound of the program's.
const LIMIT_OF_A_TYPE: i128 = 1 << 27;

fn is_about_limits(constraint: &Poly) -> bool {
    constraint.constant_term().abs() >= LIMIT_OF_A_TYPE
}

/// The monomials that a system's columns stand for.
#[derive(Default)]
struct Columns {
    monomials: SmallVec<[Monomial; 16]>,
    /// Whether a constraint did not fit in a row. Doing without it proves nothing false.
    has_left_out: bool,
}

impl Columns {
    /// A lost polynomial has no terms, and so constrains nothing.
    fn row(&mut self, poly: &Poly) -> Option<Row> {
        let terms = poly.variable_terms().iter().map(|&(monomial, factor)| (self.column(monomial), factor));
        let row = Row::new(poly.constant_term(), terms);
        self.has_left_out |= row.is_none();
        row
    }

    fn column(&mut self, monomial: Monomial) -> usize {
        self.monomials.iter().position(|&other| other == monomial).unwrap_or_else(|| {
            self.monomials.push(monomial);
            self.monomials.len() - 1
        })
    }

    fn shares_a_variable(&self, poly: &Poly) -> bool {
        poly.variable_terms().iter().any(|term| self.monomials.contains(&term.0))
    }
}
