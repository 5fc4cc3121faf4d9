//! Polynomials with integer coefficients, over loop counters and parameters.

use std::ops::{Add, Mul, Neg, Sub};

use num_integer::Integer;
use smallvec::SmallVec;

/// A parameter, which is fixed for one run of a nest, or a counter, which is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(u16);

impl Var {
    const COUNTER: u16 = 1 << 15;
    const PRIMED: u16 = 1 << 14;
    const TILE: u16 = 1 << 13;
    /// How many parameters there may be, and how many counters.
    pub const LIMIT: usize = Self::TILE as usize - 1;

    /// Stands for the distance between two rows of a table, which has no one value.
    pub const ROW: Self = Self(Self::LIMIT as u16);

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

/// A product of at most eight variables, packed from the top bits down with the greatest first. The
/// order of the packed numbers is then a monomial order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Monomial(u128);

impl Monomial {
    pub const ONE: Self = Self(0);
    const TOP: u32 = u128::BITS - u16::BITS;

    pub fn vars(self) -> impl Iterator<Item = Var> {
        let rests = std::iter::successors(Some(self.0), |rest| Some(rest << u16::BITS));
        rests.take_while(|&rest| rest != 0).map(|rest| Var((rest >> Self::TOP) as u16))
    }

    pub fn degree(self) -> usize {
        ((u128::BITS - self.0.trailing_zeros()).div_ceil(u16::BITS)) as usize
    }

    /// The greatest counter in it.
    pub fn counter(self) -> Option<Var> {
        self.vars().next().filter(|var| var.is_counter())
    }

    /// The first `count` variables, and the rest, each where it stands.
    fn split_at(self, count: usize) -> (u128, u128) {
        let rest = self.0 & u128::MAX >> (count as u32 * u16::BITS);
        (self.0 ^ rest, rest)
    }

    fn times(self, other: Self) -> Option<Self> {
        other.vars().try_fold(self, |product, var| {
            let place = product.vars().take_while(|&own| own > var).count();
            let (greater, rest) = (product.0 as u16 == 0).then(|| product.split_at(place))?;
            Some(Self(greater | Self::from(var).0 >> (place as u32 * u16::BITS) | rest >> u16::BITS))
        })
    }

    fn divided_by(self, divisor: Self) -> Option<Self> {
        divisor.vars().try_fold(self, |quotient, var| {
            let place = quotient.vars().position(|own| own == var)?;
            let (greater, rest) = quotient.split_at(place);
            Some(Self(greater | Self(rest << u16::BITS).split_at(place).1))
        })
    }
}

impl From<Var> for Monomial {
    fn from(var: Var) -> Self {
        Self(u128::from(var.0) << Self::TOP)
    }
}

/// Arithmetic that outgrows the representation gives a polynomial that is [lost](Self::is_lost),
/// and stays so, like a NaN. Nothing is ever proved or assumed about such a one.
#[derive(Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Poly {
    /// In ascending order, with no zero coefficient.
    terms: Terms,
    lost: bool,
}

/// Most polynomials are a counter, a parameter and a constant, and need no heap.
type Terms = SmallVec<[(Monomial, i128); 3]>;

const MAX_TERMS: usize = 64;
/// Leaves room to negate a coefficient and to add a few together.
const MAX_COEFFICIENT: u128 = 1 << 120;

impl Poly {
    pub const ZERO: Self = Self { terms: Terms::new_const(), lost: false };
    const LOST: Self = Self { terms: Terms::new_const(), lost: true };

    pub fn from_terms(terms: impl IntoIterator<Item = (Monomial, i128)>) -> Self {
        Self::normalised(terms.into_iter().collect())
    }

    fn normalised(mut terms: Terms) -> Self {
        let mut fits = true;
        terms.sort_unstable_by_key(|term| term.0);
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
        !self.lost && self.terms.iter().all(|term| !term.0.vars().nth(1).is_some_and(Var::is_counter))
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
        let (mut terms, mut fits) = (Terms::new(), !self.lost);
        for &(monomial, factor) in &self.terms {
            let (mut kept, mut product) = (monomial, None);
            for var in monomial.vars() {
                if let Some(value) = replacement(var) {
                    kept = kept.divided_by(var.into()).unwrap_or(kept);
                    product = Some(if let Some(earlier) = product { value * earlier } else { value });
                }
            }
            match product {
                Some(product) => fits &= product.push_multiple(&mut terms, (kept, factor)).is_some(),
                None => terms.push((monomial, factor)),
            }
        }
        if fits { Self::normalised(terms) } else { Self::LOST }
    }

    pub fn replace(&self, var: Var, value: &Self) -> Self {
        self.substitute(|own| (own == var).then(|| value.clone()))
    }

    /// The same polynomial of a second iteration's counters.
    pub fn primed(&self) -> Self {
        self.substitute(|var| var.is_counter().then(|| var.primed().into()))
    }

    /// Merges the two lists of terms, which are in order.
    fn plus_multiple(&self, other: &Self, sign: i128) -> Self {
        let (mut terms, mut rest) = (Terms::new(), &self.terms[..]);
        for &(monomial, factor) in &other.terms {
            let (before, after) = rest.split_at(rest.iter().take_while(|term| term.0 < monomial).count());
            let own = after.first().filter(|term| term.0 == monomial);
            let sum = own.map_or(0, |term| term.1) + sign * factor;
            if sum.unsigned_abs() > MAX_COEFFICIENT {
                return Self::LOST;
            }
            before.iter().chain((sum != 0).then_some(&(monomial, sum))).for_each(|&term| terms.push(term));
            rest = &after[usize::from(own.is_some())..];
        }
        rest.iter().for_each(|&term| terms.push(term));
        if self.lost || other.lost || terms.len() > MAX_TERMS {
            Self::LOST
        } else {
            Self { terms, lost: false }
        }
    }

    fn times(&self, other: &Self) -> Self {
        let mut terms = Terms::new();
        let fits = !self.lost
            && !other.lost
            && other.terms.iter().all(|&term| self.push_multiple(&mut terms, term).is_some());
        if fits { Self::normalised(terms) } else { Self::LOST }
    }

    fn push_multiple(&self, terms: &mut Terms, (monomial, factor): (Monomial, i128)) -> Option<()> {
        for term in &self.terms {
            terms.push((term.0.times(monomial)?, term.1.checked_mul(factor)?));
        }
        (!self.lost).then_some(())
    }
}

/// The derived one copies term by term.
impl Clone for Poly {
    fn clone(&self) -> Self {
        Self { terms: Terms::from_slice(&self.terms), lost: self.lost }
    }
}

impl From<i128> for Poly {
    fn from(constant: i128) -> Self {
        match constant {
            0 => Self::ZERO,
            _ if constant.unsigned_abs() > MAX_COEFFICIENT => Self::LOST,
            _ => Self { terms: Terms::from_slice(&[(Monomial::ONE, constant)]), lost: false },
        }
    }
}

impl From<Var> for Poly {
    fn from(var: Var) -> Self {
        Self { terms: Terms::from_slice(&[(var.into(), 1)]), lost: false }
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
    fn products_have_one_form_up_to_the_greatest_degree() {
        let [n, i, j] = vars();
        let fourth = &j * &n * &i * &n;
        assert_eq!(fourth, &n * &n * &j * &i);
        assert_eq!((&fourth * &fourth).div_rem(&(&n * &i)), (&fourth * &j * &n, Poly::ZERO));
        assert!((&fourth * &fourth * n).is_lost());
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
        assert_eq!((lost * Poly::ZERO).as_constant(), None);
    }
}
