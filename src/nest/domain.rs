//! The iterations in which something runs.

use super::poly::{Poly, Var};

/// The values that one counter takes. The bounds are affine in the counters around it.
#[derive(Clone, Debug)]
pub struct Span {
    pub counter: Var,
    pub first: Poly,
    /// No value is greater. For a strided loop with a moving bound, the last one may be less.
    pub limit: Poly,
}

#[derive(Clone, Debug, Default)]
pub struct Domain {
    /// From the outermost loop in.
    pub spans: Vec<Span>,
    /// Exactly the iterations in which each of these is at least zero.
    pub constraints: Vec<Poly>,
}

impl Domain {
    pub fn counters(&self) -> impl Iterator<Item = Var> {
        self.spans.iter().map(|span| span.counter)
    }

    pub fn has(&self, counter: Var) -> bool {
        self.counters().any(|own| own == counter)
    }

    pub fn depth(&self) -> usize {
        self.spans.len()
    }

    /// How many loops lie around both.
    pub fn depth_shared_with(&self, other: &Self) -> usize {
        self.counters().zip(other.counters()).take_while(|(own, other)| own == other).count()
    }

    /// Every pair of an iteration of `self` and one of `other`, whose counters are primed.
    pub fn paired_with(&self, other: &Self) -> Self {
        let primed = |span: &Span| Span {
            counter: span.counter.primed(),
            first: span.first.primed(),
            limit: span.limit.primed(),
        };
        Self {
            spans: self.spans.iter().cloned().chain(other.spans.iter().map(primed)).collect(),
            constraints: self
                .constraints
                .iter()
                .cloned()
                .chain(other.constraints.iter().map(Poly::primed))
                .collect(),
        }
    }

    /// A polynomial of parameters alone that `poly` is never below, provided that each condition
    /// added to `provisos` is at least zero. Those guess the signs of strides.
    pub fn lower_bound(&self, poly: &Poly, provisos: &mut Vec<Poly>) -> Option<Poly> {
        let mut bound = poly.clone();
        for span in self.spans.iter().rev() {
            let slope = bound.coefficient(span.counter);
            let Some(&(_, leading)) = slope.terms().last() else { continue };
            if !slope.is_invariant() {
                return None;
            }
            if slope.as_constant().is_none() {
                provisos.push(slope * leading.signum());
            }
            bound = bound.replace(span.counter, if leading > 0 { &span.first } else { &span.limit });
        }
        bound.is_invariant().then_some(bound)
    }

    pub fn upper_bound(&self, poly: &Poly, provisos: &mut Vec<Poly>) -> Option<Poly> {
        self.lower_bound(&-poly, provisos).map(|bound| -bound)
    }
}

/// Adds `constraint >= 0` to a conjunction, keeping only the stronger of two parallel ones.
pub fn conjoin(conjunction: &mut Vec<Poly>, constraint: Poly) {
    let constraint = constraint.tightened();
    if constraint.as_constant().is_none_or(|constant| constant < 0) {
        keep_least(conjunction, constraint);
    }
}

/// Adds `poly` to a list, keeping only the lesser of two that differ by a constant.
pub fn keep_least(list: &mut Vec<Poly>, poly: Poly) {
    match list.iter_mut().find_map(|other| Some((poly.distance_from(other)?, other))) {
        Some((..0, greater)) => *greater = poly,
        Some(_) => {}
        None => list.push(poly),
    }
}
