//! Sets of pairs of statement instances, and whether any pair in one conflicts.

use std::cell::Cell;
use std::rc::Rc;

use crate::nest::domain::Domain;
use crate::nest::facts::Facts;
use crate::nest::memo::Memo;
use crate::nest::poly::Poly;
use crate::presburger::Emptiness;

/// Equations and inequalities on two instances. The second one's counters are primed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Relation {
    pub zero: Vec<Poly>,
    /// Each is at least zero.
    pub constraints: Vec<Poly>,
}

impl Relation {
    /// The cheap test: an equation of one contradicts a part of the other.
    pub fn plainly_excludes(&self, other: &Self) -> bool {
        let excludes = |zero: &Poly, other: &Self| {
            let constant = |poly: &Poly| poly.distance_from(zero).or_else(|| poly.as_constant());
            zero.as_constant().is_some_and(|constant| constant != 0)
                || other.zero.iter().filter_map(constant).any(|constant| constant != 0)
                || other.constraints.iter().filter_map(constant).any(|constant| constant < 0)
        };
        self.zero.iter().any(|zero| excludes(zero, other))
            || other.zero.iter().any(|zero| excludes(zero, self))
    }
}

/// Puts the questions of one region to the integer test, and counts them.
pub struct Solver<'a> {
    pub facts: &'a Facts,
    pub questions: Cell<usize>,
}

impl Solver<'_> {
    /// Whether any pair of `domain` is in both relations.
    fn meet(&self, domain: &Domain, one: &Relation, other: &Relation) -> Emptiness {
        if one.plainly_excludes(other) {
            return Emptiness::Empty;
        }
        self.questions.update(|asked| asked + 1);
        let constraints = one.constraints.iter().chain(&other.constraints).chain(&domain.constraints);
        self.facts.emptiness(one.zero.iter().chain(&other.zero), constraints)
    }
}

/// The pairs of a paired domain that are related in one of some ways.
pub struct Pairs {
    domain: Rc<Domain>,
    ways: Vec<Relation>,
    /// Neighbouring statements and arrays mostly have the same subscripts.
    answers: Memo<Relation, Emptiness>,
}

impl Pairs {
    /// `None` if there is no such pair.
    pub fn new(solver: &Solver, domain: Rc<Domain>, mut ways: Vec<Relation>) -> Option<Self> {
        let is_possible = |way| solver.meet(&domain, way, &Relation::default()) != Emptiness::Empty;
        ways.drain(..ways.iter().position(is_possible)?);
        Some(Self { domain, ways, answers: Memo::new() })
    }

    pub fn meet(&self, solver: &Solver, conflict: &Relation) -> Emptiness {
        self.answers.get(conflict, || {
            let mut answers = self.ways.iter().map(|way| solver.meet(&self.domain, way, conflict));
            answers.find(|&answer| answer != Emptiness::Empty).unwrap_or(Emptiness::Empty)
        })
    }
}
