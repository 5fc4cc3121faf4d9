//! The pairs of instances that a schedule runs in the opposite order to the source.

use super::gap;
use crate::nest::model::Nest;
use crate::nest::poly::Poly;
use crate::nest::schedule::Located;

/// A set of pairs of instances. The second one's counters are primed.
#[derive(Clone, Debug, Default)]
pub struct Relation {
    pub zero: Vec<Poly>,
    /// Each is at least zero.
    pub constraints: Vec<Poly>,
}

impl Relation {
    /// The cheap test: one of this relation's equations contradicts a part of the other.
    pub(super) fn plainly_excludes(&self, other: &Self) -> bool {
        self.zero.iter().any(|zero| {
            let constant = |poly: &Poly| poly.distance_from(zero).or_else(|| poly.as_constant());
            zero.as_constant().is_some_and(|constant| constant != 0)
                || other.zero.iter().filter_map(constant).any(|constant| constant != 0)
                || other.constraints.iter().filter_map(constant).any(|constant| constant < 0)
        })
    }

    fn and(mut self, other: &Self) -> Self {
        self.zero.extend_from_slice(&other.zero);
        self.constraints.extend_from_slice(&other.constraints);
        self
    }
}

/// All that a schedule says about the order of two statements' instances.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Ordering {
    /// In the order of the source.
    pub statements: (usize, usize),
    /// For each band around both: how much later the second instance is, and the band's width.
    bands: Vec<(Poly, u32)>,
    /// Whether the second statement comes first inside those bands.
    swapped: bool,
}

impl Ordering {
    /// `None` if the two run just as in the source.
    pub fn if_changed(nest: &Nest, earlier: &Located, later: &Located) -> Option<Self> {
        let swapped = later.leaf.statement < earlier.leaf.statement;
        let (first, second) = if swapped { (later, earlier) } else { (earlier, later) };
        let statements = (first.leaf.statement, second.leaf.statement);
        let bands = &first.bands[..first.depth_shared_with(second)];
        let depth =
            nest.statements[statements.0].domain.depth_shared_with(&nest.statements[statements.1].domain);
        let is_unmoved = |(level, band): (usize, &&crate::nest::schedule::Band)| {
            let placement = &first.leaf.placements[level];
            band.kind.width() == 1
                && band.axis == placement.axis
                && !placement.reversed
                && *placement == second.leaf.placements[level]
        };
        if !swapped && bands.len() == depth && bands.iter().enumerate().all(is_unmoved) {
            return None;
        }
        let lag = |axis| second.leaf.on(axis).axis_value().primed() - first.leaf.on(axis).axis_value();
        Some(Self {
            statements,
            bands: bands.iter().map(|band| (lag(band.axis), band.kind.width())).collect(),
            swapped,
        })
    }

    pub fn inversions(&self, nest: &Nest) -> Vec<Relation> {
        let (first, second) =
            (&nest.statements[self.statements.0].domain, &nest.statements[self.statements.1].domain);
        let source: Vec<_> =
            first.counters().take(first.depth_shared_with(second)).map(|counter| (gap(counter), 1)).collect();
        let are_two = self.statements.0 != self.statements.1;
        // For one statement, exchanging the instances gives the second case from the first.
        let cases = [(1, are_two, are_two && self.swapped), (-1, false, !self.swapped)];
        let mut inversions = Vec::new();
        for (sign, source_ties, schedule_ties) in cases.into_iter().take(1 + usize::from(are_two)) {
            for old in lexicographic(&source, sign, source_ties) {
                let news = lexicographic(&self.bands, -sign, schedule_ties).into_iter();
                inversions.extend(news.filter(|new| !old.plainly_contradicts(new)).map(|new| new.and(&old)));
            }
        }
        inversions
    }
}

impl Relation {
    fn plainly_contradicts(&self, other: &Self) -> bool {
        let is_opposed = |one: &Poly| {
            other.constraints.iter().any(|two| (one + two).as_constant().is_some_and(|sum| sum < 0))
        };
        self.plainly_excludes(other)
            || other.plainly_excludes(self)
            || self.constraints.iter().any(is_opposed)
    }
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
