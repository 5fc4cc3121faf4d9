//! When two accesses to one array touch the same byte, as affine constraints.
//!
//! The distance between `a[i*ld + j]` and `a[i'*ld + j']` is not affine. But it is `q*ld + r`,
//! and as long as `r` stays within one row, the two can only meet where `q` is zero. Peeling off
//! one stride after another recovers the dimensions, whatever syntax the front end used for them.

use num_integer::Integer;

use super::pairs::Relation;
use crate::nest::domain::Domain;
use crate::nest::facts::Facts;
use crate::nest::model::Place;
use crate::nest::poly::Poly;

/// In elements.
const SHORTEST_ROW: i128 = 16;

/// When two accesses touch the same byte, provided that each of `conditions` is at least zero.
pub(super) struct Overlap {
    pub relation: Relation,
    pub conditions: Vec<Poly>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Effort {
    /// Only what it takes to be affine.
    SymbolicRows,
    /// Rows of a fixed length too, which a run-time bound may or may not overrun.
    AllRows,
}

struct Splitter<'a> {
    facts: &'a Facts,
    domain: &'a Domain,
    sizes: (Poly, Poly),
    trusts_subscripts: bool,
    /// How far the first access is past the second, given that `rows` are all zero.
    distance: Poly,
    rows: Vec<Poly>,
    conditions: Vec<Poly>,
}

/// `domain` pairs the instances of the two. `None` if this much effort gives nothing new.
pub(super) fn between(
    facts: &Facts,
    domain: &Domain,
    first: &Place,
    second: &Place,
    effort: Effort,
    trusts_subscripts: bool,
) -> Option<Overlap> {
    let (distance, sizes) =
        (first.as_computed().1 - second.as_computed().1.primed(), (first.size.clone(), second.size.primed()));
    let in_table = first.row.iter().zip(&second.row).map(|(one, other)| &one.index - other.index.primed());
    let (rows, conditions) = (in_table.collect(), Vec::new());
    let mut splitter = Splitter { facts, domain, sizes, trusts_subscripts, distance, rows, conditions };
    for _ in 0..=domain.depth() {
        if let Some(stride) = splitter.symbolic_stride() {
            splitter.split(&stride)?;
        }
    }
    if !splitter.distance.is_affine() {
        return None;
    }
    if effort == Effort::AllRows {
        let strides = splitter.constant_strides().into_iter();
        strides.filter_map(|stride| splitter.split(&stride.into())).last()?;
    }
    let Splitter { distance, sizes, mut rows, conditions, .. } = splitter;
    let constraints = [&distance + &sizes.0 - 1, &sizes.1 - &distance - 1].map(Poly::tightened);
    if (&constraints[0] + &constraints[1]).is_zero() {
        rows.push(constraints[0].clone());
    }
    // In the direction of `gap`, which the cheap test compares them with.
    let zero = rows
        .into_iter()
        .map(|row| if row.terms().last().is_some_and(|term| term.1 < 0) { -row } else { row });
    Some(Overlap { relation: Relation { zero: zero.collect(), constraints: constraints.into() }, conditions })
}

impl Splitter<'_> {
    fn strides(&self) -> impl Iterator<Item = Poly> {
        self.domain
            .counters()
            .map(|counter| self.distance.coefficient(counter))
            .filter(|stride| !stride.is_zero())
    }

    /// The longest stride that is not a constant: guessed, since the test will tell.
    fn symbolic_stride(&self) -> Option<Poly> {
        let leading = |stride: &Poly| stride.terms().last().map(|term| (term.0.degree(), term.0));
        let longest = self
            .strides()
            .filter(|stride| stride.as_constant().is_none())
            .filter_map(|stride| leading(&stride))
            .max()?;
        let alike: Vec<Poly> = self.strides().filter(|stride| leading(stride) == Some(longest)).collect();
        let simplest = alike.iter().min_by_key(|stride| stride.terms().len())?;
        let unit = simplest.floor_div(simplest.content()) * simplest.terms().last()?.1.signum();
        Some(unit * alike.iter().fold(0, |common, stride| common.gcd(&stride.content())))
    }

    /// From the longest down, without the shortest, which is the step along a row. But that too is
    /// taken for a row if it is long beside a parameter's step, as in `a[i][n]`, and a test will tell.
    fn constant_strides(&self) -> Vec<i128> {
        let mut strides: Vec<i128> =
            self.strides().filter_map(|stride| stride.as_constant()).map(i128::abs).collect();
        strides.sort_unstable_by(|a, b| b.cmp(a));
        strides.dedup();
        let steps = || self.distance.variable_terms().iter().map(|term| term.1.abs());
        strides.pop_if(|&mut last| self.trusts_subscripts || steps().all(|step| step > last / SHORTEST_ROW));
        strides
    }

    fn split(&mut self, stride: &Poly) -> Option<()> {
        let (row, rest) = self.distance.div_rem(stride);
        let nearest =
            stride.as_constant().map_or(0, |bytes| (rest.constant_term() + bytes / 2).div_euclid(bytes));
        // A subscript such as `n - 1 - j` seems to belong to the next row.
        let (carry, conditions) = [nearest, nearest + 1, nearest - 1].into_iter().find_map(|carry| {
            let rest = &rest - stride * carry;
            let within_row = [stride - &self.sizes.0 - &rest, stride - &self.sizes.1 + rest];
            let conditions = if self.trusts_subscripts {
                Vec::new()
            } else {
                self.facts.conditions_for(&within_row, self.domain)?
            };
            row.is_affine().then_some((carry, conditions))
        })?;
        self.distance = rest - stride * carry;
        self.rows.push(row + carry);
        self.conditions.extend(conditions);
        Some(())
    }
}
