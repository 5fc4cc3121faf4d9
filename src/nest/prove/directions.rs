//! The proof's view of two accesses, summed up as a direction for each loop: `print<da>`.

use super::gap;
use super::overlap::{self, Effort, Overlap};
use crate::ir::{Inst, Value};
use crate::nest::domain::Domain;
use crate::nest::lift::{Scene, lift};
use crate::nest::model::Nest;
use crate::nest::poly::Poly;
use crate::nest::regions::{MAX_SIBLINGS, in_execution_order};
use crate::presburger::Emptiness;

/// The longest distance that is looked for.
const MAX_DISTANCE: i128 = 1 << 20;

pub enum Dependence {
    None,
    /// Nothing is known.
    Confused,
    /// For each loop around both accesses, from the outermost in.
    Levels {
        directions: Vec<Direction>,
        within_iteration: bool,
    },
}

/// How much later the second access's iteration is than the first's.
pub enum Direction {
    Distance(i128),
    /// Whether it can be later, the same, and earlier.
    Signs([bool; 3]),
}

/// The outermost loops of one function, lifted.
pub struct Dependences<'a> {
    scene: &'a Scene<'a>,
    nests: Vec<Nest>,
}

impl<'a> Dependences<'a> {
    pub fn new(scene: &'a Scene<'a>) -> Self {
        let mut nests = Vec::<Nest>::new();
        for lp in in_execution_order(scene).into_iter().filter(|&lp| scene.loops.parent(lp).is_none()) {
            if nests.last().is_none_or(|nest| !nest.roots.contains(&lp)) {
                nests.extend(lift(scene, lp, MAX_SIBLINGS, true).map(|lifted| lifted.nest));
            }
        }
        Self { scene, nests }
    }

    /// The answer, and what a run-time test would have to check for it to hold.
    pub fn between(
        &self,
        first: Inst,
        second: Inst,
        name: &dyn Fn(Value) -> String,
    ) -> (Dependence, Vec<String>) {
        if self.scene.never_overlap(first, second) {
            return (Dependence::None, Vec::new());
        }
        let found = self.nests.iter().find_map(|nest| {
            let places = [nest.places.get(&first)?, nest.places.get(&second)?];
            let domains = [self.domain_of(nest, first)?, self.domain_of(nest, second)?];
            let (paired, shared) =
                (domains[0].paired_with(&domains[1]), domains[0].depth_shared_with(&domains[1]));
            let overlap = [Effort::AllRows, Effort::SymbolicRows]
                .into_iter()
                .filter(|_| places[0].base == places[1].base && places[0].row.is_none());
            let overlap = overlap
                .filter_map(|effort| {
                    overlap::between(&nest.facts, &paired, places[0], places[1], effort, false)
                })
                .next()?;
            let conditions = nest.facts.assumptions.iter().chain(&overlap.conditions);
            let conditions = conditions.map(|condition| nest.facts.describe(condition, name)).collect();
            Some((
                Meetings { nest, domain: &paired, overlap: &overlap }.summary(shared, first == second),
                conditions,
            ))
        });
        found.unwrap_or((Dependence::Confused, Vec::new()))
    }

    /// The spans of the loops around an access, if all of them are counted.
    fn domain_of(&self, nest: &Nest, inst: Inst) -> Option<Domain> {
        let mut domain = Domain::default();
        for lp in self.scene.loops.enclosing(self.scene.func.block_of(inst)) {
            let span = &nest.loops.iter().find(|counted| counted.source == lp)?.span;
            domain.constraints.extend([Poly::from(span.counter) - &span.first, &span.limit - span.counter]);
            domain.spans.insert(0, span.clone());
        }
        Some(domain)
    }
}

/// The pairs of iterations in which two accesses meet.
struct Meetings<'a> {
    nest: &'a Nest,
    domain: &'a Domain,
    overlap: &'a Overlap,
}

impl Meetings<'_> {
    fn summary(&self, depth: usize, is_one_access: bool) -> Dependence {
        let gaps: Vec<Poly> = self.domain.counters().take(depth).map(gap).collect();
        let directions: Vec<Direction> = gaps.iter().map(|gap| self.direction(gap)).collect();
        let is_still = |direction: &Direction| matches!(direction, Direction::Distance(0));
        if !self.any(&[], &[]) || (is_one_access && directions.iter().all(is_still)) {
            return Dependence::None;
        }
        Dependence::Levels { directions, within_iteration: !is_one_access && self.any(&gaps, &[]) }
    }

    fn direction(&self, gap: &Poly) -> Direction {
        let signs =
            [self.any(&[], &[gap - 1]), self.any(std::slice::from_ref(gap), &[]), self.any(&[], &[-gap - 1])];
        let sign = match signs {
            [false, true, false] => return Direction::Distance(0),
            [true, false, false] => 1,
            [false, false, true] => -1,
            _ => return Direction::Signs(signs),
        };
        let (size, mut least, mut beyond) = (gap * sign, 1, MAX_DISTANCE);
        while least < beyond {
            let middle = least.midpoint(beyond);
            (least, beyond) =
                if self.any(&[], &[-&size + middle]) { (least, middle) } else { (middle + 1, beyond) };
        }
        let is_fixed = least < MAX_DISTANCE && !self.any(&[], &[size - least - 1]);
        if is_fixed { Direction::Distance(sign * least) } else { Direction::Signs(signs) }
    }

    fn any(&self, zero: &[Poly], constraints: &[Poly]) -> bool {
        let relation = &self.overlap.relation;
        let constraints = constraints.iter().chain(&relation.constraints).chain(&self.domain.constraints);
        self.nest.facts.emptiness(zero.iter().chain(&relation.zero), constraints) != Emptiness::Empty
    }
}
