//! The pairs of instances that a schedule runs in the opposite order to the source.

use super::gap;
use super::pairs::Relation;
use crate::nest::domain::Domain;
use crate::nest::poly::Poly;
use crate::nest::schedule::{Band, Located};

/// All that the source and a schedule say about the order of two statements' instances.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Ordering {
    /// For each band around both: how much later the second instance is, and the band's width.
    bands: Vec<(Poly, u32)>,
    /// Whether the statement that is second in the source comes first inside those bands.
    swapped: bool,
    is_one_statement: bool,
}

impl Ordering {
    /// `None` if the two, which share `depth` loops in the source, run just as they do there.
    pub fn if_changed(first: &Located, second: &Located, depth: usize, swapped: bool) -> Option<Self> {
        let bands = &first.bands[..first.depth_shared_with(second)];
        let is_unmoved = |(level, band): (usize, &&Band)| {
            let placement = &first.leaf.placements[level];
            band.kind.width() == 1
                && band.axis == placement.axis
                && placement.direction == 1
                && *placement == second.leaf.placements[level]
        };
        if !swapped && bands.len() == depth && bands.iter().enumerate().all(is_unmoved) {
            return None;
        }
        let lag = |axis| second.leaf.on(axis).axis_value().primed() - first.leaf.on(axis).axis_value();
        Some(Self {
            bands: bands.iter().map(|band| (lag(band.axis), band.kind.width())).collect(),
            swapped,
            is_one_statement: first.leaf.statement == second.leaf.statement,
        })
    }

    pub fn inversions(&self, first: &Domain, second: &Domain) -> Vec<Relation> {
        let source: Vec<_> =
            first.counters().take(first.depth_shared_with(second)).map(|counter| (gap(counter), 1)).collect();
        let are_two = !self.is_one_statement;
        // For one statement, exchanging the instances gives the second case from the first.
        let cases = [(1, are_two, are_two && self.swapped), (-1, false, !self.swapped)];
        let mut inversions = Vec::new();
        for (sign, source_ties, schedule_ties) in cases.into_iter().take(1 + usize::from(are_two)) {
            let news = lexicographic(&self.bands, -sign, schedule_ties);
            for old in lexicographic(&source, sign, source_ties) {
                let compatible = news.iter().filter(|new| !plainly_contradict(&old, new));
                inversions.extend(compatible.map(|new| Relation {
                    zero: [&new.zero[..], &old.zero].concat(),
                    constraints: [&new.constraints[..], &old.constraints].concat(),
                }));
            }
        }
        inversions
    }
}

fn plainly_contradict(one: &Relation, other: &Relation) -> bool {
    let is_opposed = |constraint: &Poly| {
        let negated = -constraint;
        other.constraints.iter().any(|other| other.distance_from(&negated).is_some_and(|sum| sum < 0))
    };
    one.plainly_excludes(other) || one.constraints.iter().any(is_opposed)
}

/// The ways for the first of `lags` that decides to have this sign. Where tiles begin is left
/// open: two values less than a tile apart may be in one tile or in two.
pub(super) fn lexicographic(lags: &[(Poly, u32)], sign: i128, includes_ties: bool) -> Vec<Relation> {
    let (mut ways, mut tied) = (Vec::new(), Relation::default());
    for (lag, width) in lags {
        let mut decided = tied.clone();
        decided.constraints.push(lag * sign - 1);
        ways.push(decided);
        match i128::from(*width) - 1 {
            0 => tied.zero.push(lag.clone()),
            reach => tied.constraints.extend([lag + reach, -lag + reach]),
        }
    }
    ways.extend(includes_ties.then_some(tied));
    ways
}
