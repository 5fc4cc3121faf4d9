//! Polynomials with integer coefficients, over loop counters and parameters.

use std::ops::{Add, Mul, Neg, Sub};

use num_integer::Integer;

/// A parameter, which is fixed for one run of a nest, or a counter, which is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(u16);

impl Var {
    const NONE: Self = Self(0);
    const COUNTER: u16 = 1 << 15;
    const PRIMED: u16 = 1 << 14;
    const TILE: u16 = 1 << 13;
    /// How many parameters there may be, and how many counters.
    pub const LIMIT: usize = Self::TILE as usize - 1;

    pub fn param(index: usize) -> Self {
        assert!(index < Self::LIMIT);
        Self(index as u16 + 1)
    }

    pub fn counter(index: usize) -> Self {
        Self(Self::param(index).0 | Self::COUNTER)
    }

    pub fn index(self) -> usize {
        usize::from(self.0 & (Self::TILE - 1)) - 1
    }

    pub fn is_counter(self) -> bool {
        self.0 & Self::COUNTER != 0
    }

    /// The same counter in a second iteration.
    pub fn primed(self) -> Self {
        Self(self.0 | Self::PRIMED)
    }

    /// The first value of this counter in the current tile.
    pub fn tile_start(self) -> Self {
        Self(self.0 | Self::TILE)
    }
}

const MAX_DEGREE: usize = 8;

/// A product of variables, the greatest first. The derived order is a monomial order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Monomial([Var; MAX_DEGREE]);

impl Monomial {
    pub const ONE: Self = Self([Var::NONE; MAX_DEGREE]);

    pub fn vars(self) -> impl Iterator<Item = Var> {
        self.0.into_iter().take_while(|&var| var != Var::NONE)
    }

    pub fn degree(self) -> usize {
        self.vars().count()
    }

    /// The greatest counter in it.
    pub fn counter(self) -> Option<Var> {
        Some(self.0[0]).filter(|var| var.is_counter())
    }

    fn times(mut self, other: Self) -> Option<Self> {
        let (degree, extra) = (self.degree(), other.degree());
        self.0.get_mut(degree..degree + extra)?.copy_from_slice(&other.0[..extra]);
        self.0[..degree + extra].sort_unstable_by(|a, b| b.cmp(a));
        Some(self)
    }

    fn divided_by(mut self, divisor: Self) -> Option<Self> {
        for var in divisor.vars() {
            let place = self.0.iter().position(|&own| own == var)?;
            self.0[place] = Var::NONE;
            self.0[place..].rotate_left(1);
        }
        Some(self)
    }
}

impl From<Var> for Monomial {
    fn from(var: Var) -> Self {
        let mut monomial = Self::ONE;
        monomial.0[0] = var;
        monomial
    }
}

/// Arithmetic that outgrows the representation gives a polynomial that is [lost](Self::is_lost),
/// and stays so, like a NaN. Nothing is ever proved or assumed about such a one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Poly {
    /// In ascending order, with no zero coefficient.
    terms: Vec<(Monomial, i128)>,
    lost: bool,
}

const MAX_TERMS: usize = 64;
/// Leaves room to negate a coefficient and to add a few together.
const MAX_COEFFICIENT: u128 = 1 << 120;

impl Poly {
    pub const ZERO: Self = Self { terms: Vec::new(), lost: false };
    const LOST: Self = Self { terms: Vec::new(), lost: true };

    pub fn from_terms(terms: impl IntoIterator<Item = (Monomial, i128)>) -> Self {
        Self::collect(terms.into_iter().map(Some))
    }

    fn collect(terms: impl Iterator<Item = Option<(Monomial, i128)>>) -> Self {
        let Some(mut terms) = terms.collect::<Option<Vec<_>>>() else { return Self::LOST };
        terms.sort_unstable_by_key(|term| term.0);
        let mut fits = true;
        terms.dedup_by(|next, kept| {
            if next.0 == kept.0 {
                let (sum, overflowed) = kept.1.overflowing_add(next.1);
                (kept.1, fits) = (sum, fits && !overflowed);
            }
            next.0 == kept.0
        });
        terms.retain(|term| term.1 != 0);
        fits &= terms.len() <= MAX_TERMS && terms.iter().all(|term| term.1.unsigned_abs() <= MAX_COEFFICIENT);
        if fits { Self { terms, lost: false } } else { Self::LOST }
    }

    pub fn is_lost(&self) -> bool {
        self.lost
    }

    pub fn is_zero(&self) -> bool {
        *self == Self::ZERO
    }

    pub fn terms(&self) -> &[(Monomial, i128)] {
        &self.terms
    }

    /// The terms other than the constant.
    pub fn variable_terms(&self) -> &[(Monomial, i128)] {
        &self.terms[usize::from(self.constant_term() != 0)..]
    }

    pub fn constant_term(&self) -> i128 {
        self.terms.first().filter(|term| term.0 == Monomial::ONE).map_or(0, |term| term.1)
    }

    pub fn as_constant(&self) -> Option<i128> {
        (!self.lost && self.variable_terms().is_empty()).then(|| self.constant_term())
    }

    /// `self - other`, if that is a constant.
    pub fn distance_from(&self, other: &Self) -> Option<i128> {
        let parallel = !self.lost && !other.lost && self.variable_terms() == other.variable_terms();
        parallel.then(|| self.constant_term() - other.constant_term())
    }

    /// With repeats.
    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.terms.iter().flat_map(|term| term.0.vars())
    }

    pub fn mentions(&self, var: Var) -> bool {
        self.vars().any(|own| own == var)
    }

    /// Whether it mentions no counter.
    pub fn is_invariant(&self) -> bool {
        !self.lost && self.terms.last().is_none_or(|term| term.0.counter().is_none())
    }

    /// Whether every counter has a constant coefficient.
    pub fn is_affine(&self) -> bool {
        !self.lost && self.terms.iter().all(|term| term.0.counter().is_none() || term.0.degree() == 1)
    }

    /// Whether no term multiplies two counters.
    pub fn is_linear_in_counters(&self) -> bool {
        !self.lost && self.terms.iter().all(|term| !term.0.0[1].is_counter())
    }

    pub fn invariant_part(&self) -> Self {
        Self {
            terms: self.terms.iter().copied().filter(|term| term.0.counter().is_none()).collect(),
            ..*self
        }
    }

    /// The coefficient of the term that is `var` alone.
    pub fn slope(&self, var: Var) -> i128 {
        self.terms.iter().find(|term| term.0 == var.into()).map_or(0, |term| term.1)
    }

    /// The `q` in `q * var + r`.
    pub fn coefficient(&self, var: Var) -> Self {
        let divided =
            |&(monomial, factor): &(Monomial, i128)| Some((monomial.divided_by(var.into())?, factor));
        if self.lost { Self::LOST } else { Self::from_terms(self.terms.iter().filter_map(divided)) }
    }

    /// The greatest common divisor of the coefficients.
    pub fn content(&self) -> i128 {
        self.terms.iter().fold(0, |content, term| content.gcd(&term.1))
    }

    /// Rounds each coefficient down.
    pub fn floor_div(&self, divisor: i128) -> Self {
        let terms = self.terms.iter().map(|&(monomial, factor)| (monomial, factor.div_euclid(divisor)));
        if self.lost { Self::LOST } else { Self::from_terms(terms) }
    }

    /// The same constraint `self >= 0` on integers, with the smallest coefficients.
    pub fn tightened(self) -> Self {
        match self.variable_terms().iter().fold(0, |content, term| content.gcd(&term.1)) {
            0 | 1 => self,
            content => self.floor_div(content),
        }
    }

    /// A quotient, and a remainder with no multiple of the divisor's leading term.
    pub fn div_rem(&self, divisor: &Self) -> (Self, Self) {
        let Some(&(leading, factor)) = divisor.terms.last() else { return (Self::LOST, Self::LOST) };
        let (mut quotient, mut remainder) = (Self::ZERO, self.clone());
        while let Some(term) = remainder.terms.iter().rev().find_map(|&(monomial, coefficient)| {
            Some((monomial.divided_by(leading).filter(|_| coefficient % factor == 0)?, coefficient / factor))
        }) {
            let term = Self::from_terms([term]);
            (quotient, remainder) = (quotient + &term, remainder - term * divisor);
        }
        (quotient, remainder)
    }

    /// Replaces, all at once, the variables for which `replacement` has an answer.
    pub fn substitute(&self, mut replacement: impl FnMut(Var) -> Option<Self>) -> Self {
        let (mut terms, mut lost) = (Vec::with_capacity(self.terms.len() + 2), self.lost);
        for &(monomial, factor) in &self.terms {
            let (mut kept, mut product) = (monomial, None);
            for var in monomial.vars() {
                if let Some(value) = replacement(var) {
                    kept = kept.divided_by(var.into()).unwrap_or(kept);
                    product = Some(if let Some(earlier) = product { value * earlier } else { value });
                }
            }
            let Some(product) = product else {
                terms.push(Some((monomial, factor)));
                continue;
            };
            lost |= product.lost;
            terms.extend(product.terms.iter().map(|&term| term_product(term, (kept, factor))));
        }
        if lost { Self::LOST } else { Self::collect(terms.into_iter()) }
    }

    pub fn replace(&self, var: Var, value: &Self) -> Self {
        self.substitute(|own| (own == var).then(|| value.clone()))
    }

    /// The same polynomial of a second iteration's counters.
    pub fn primed(&self) -> Self {
        self.substitute(|var| var.is_counter().then(|| var.primed().into()))
    }

    fn plus_multiple(&self, other: &Self, sign: i128) -> Self {
        let added = other.terms.iter().map(|&(monomial, factor)| (monomial, sign * factor));
        if self.lost || other.lost {
            Self::LOST
        } else {
            Self::from_terms(self.terms.iter().copied().chain(added))
        }
    }

    fn times(&self, other: &Self) -> Self {
        let products = self.terms.iter().flat_map(|&a| other.terms.iter().map(move |&b| term_product(a, b)));
        if self.lost || other.lost { Self::LOST } else { Self::collect(products) }
    }
}

fn term_product(a: (Monomial, i128), b: (Monomial, i128)) -> Option<(Monomial, i128)> {
    Some((a.0.times(b.0)?, a.1.checked_mul(b.1)?))
}

impl From<i128> for Poly {
    fn from(constant: i128) -> Self {
        Self::from_terms([(Monomial::ONE, constant)])
    }
}

impl From<Var> for Poly {
    fn from(var: Var) -> Self {
        Self { terms: vec![(var.into(), 1)], lost: false }
    }
}

/// Lets either side of an operator be owned or borrowed, and the right side be a number or a variable.
macro_rules! operator {
    ($trait:ident, $method:ident, |$a:ident, $b:ident| $body:expr) => {
        operator!(@left Poly, $trait, $method, |$a, $b| $body);
        operator!(@left &Poly, $trait, $method, |$a, $b| $body);
    };
    (@left $left:ty, $trait:ident, $method:ident, |$a:ident, $b:ident| $body:expr) => {
        impl $trait<&Poly> for $left {
            type Output = Poly;
            fn $method(self, $b: &Poly) -> Poly {
                let $a = self;
                $body
            }
        }
        operator!(@owned $left, $trait, $method, Poly, i128, Var);
    };
    (@owned $left:ty, $trait:ident, $method:ident, $($right:ty),*) => {$(
        impl $trait<$right> for $left {
            type Output = Poly;
            fn $method(self, right: $right) -> Poly {
                self.$method(&Poly::from(right))
            }
        }
    )*};
}

operator!(Add, add, |a, b| a.plus_multiple(b, 1));
operator!(Sub, sub, |a, b| a.plus_multiple(b, -1));
operator!(Mul, mul, |a, b| a.times(b));

impl Neg for Poly {
    type Output = Self;

    fn neg(mut self) -> Self {
        self.terms.iter_mut().for_each(|term| term.1 = -term.1);
        self
    }
}

impl Neg for &Poly {
    type Output = Poly;

    fn neg(self) -> Poly {
        -self.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn vars() -> [Poly; 3] {
        [Var::param(0), Var::counter(0), Var::counter(1)].map(Poly::from)
    }

    #[test]
    fn division_recovers_the_subscripts_of_a_padded_row() {
        let [n, i, j] = vars();
        let row = (&n + 1) * 8;
        let offset = (&i - 1) * &row + &j * 8;
        assert_eq!(offset.div_rem(&row), (i - 1, j * 8));
    }

    #[test]
    fn substitution_is_simultaneous() {
        let [n, i, j] = vars();
        let swap = |var: Var| var.is_counter().then(|| Var::counter(1 - var.index()).into());
        assert_eq!((&i * &n + &j).substitute(swap), j * n + i);
    }

    #[test]
    fn overflow_never_cancels() {
        let [n, ..] = vars();
        let lost = n * (1 << 100) * (1 << 100);
        assert!((&lost - &lost).is_lost());
        assert_eq!((lost * 0).as_constant(), None);
    }
}
