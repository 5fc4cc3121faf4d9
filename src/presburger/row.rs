//! Linear forms, stored sparsely: most have two or three variables out of a dozen.

use num_integer::Integer;
use smallvec::SmallVec;

/// A set of variables, one bit for each.
pub(super) type Columns = u64;

/// From the least up.
pub(super) fn each_of(mut columns: Columns) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let column = (columns != 0).then(|| columns.trailing_zeros() as usize)?;
        columns &= columns - 1;
        Some(column)
    })
}

/// A constant plus a multiple of each variable. Most questions about rows are settled by their signs.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub(super) constant: i128,
    /// The variables with a positive coefficient.
    pub(super) up: Columns,
    /// Those with a negative one.
    pub(super) down: Columns,
    /// Those whose coefficient is beyond one either way.
    pub(super) steep: Columns,
    /// The magnitudes of the steep coefficients, in the order of their variables.
    magnitudes: SmallVec<[i64; 4]>,
}

impl Row {
    /// `terms` name distinct variables. `None` if a variable's number or coefficient is too large.
    pub fn new(constant: i128, terms: impl IntoIterator<Item = (usize, i128)>) -> Option<Self> {
        let mut row = Self { constant, ..Self::default() };
        for (column, coefficient) in terms {
            let bit = (1 as Columns).checked_shl(column.try_into().ok()?)?;
            if coefficient.unsigned_abs() > 1 {
                row.magnitudes.insert(row.rank(bit), coefficient.checked_abs()?.try_into().ok()?);
                row.steep |= bit;
            }
            row.up |= if coefficient > 0 { bit } else { 0 };
            row.down |= if coefficient < 0 { bit } else { 0 };
        }
        Some(row)
    }

    pub(super) fn used(&self) -> Columns {
        self.up | self.down
    }

    pub(super) fn coefficient(&self, column: usize) -> i128 {
        let bit = 1 << column;
        let magnitude = if self.steep & bit == 0 {
            i64::from(self.used() & bit != 0)
        } else {
            self.magnitudes[self.rank(bit)]
        };
        (if self.down & bit == 0 { magnitude } else { -magnitude }).into()
    }

    fn rank(&self, bit: Columns) -> usize {
        (self.steep & (bit - 1)).count_ones() as usize
    }

    /// The greatest common divisor of the coefficients, or zero if there is none.
    pub(super) fn content(&self) -> i128 {
        if self.used() != self.steep {
            return 1;
        }
        self.magnitudes.iter().fold(0, |content, magnitude| content.gcd(magnitude)).into()
    }

    /// Whether the two differ only in their constants.
    pub(super) fn is_parallel_to(&self, other: &Self) -> bool {
        (self.up, self.down) == (other.up, other.down) && self.has_magnitudes_of(other)
    }

    /// Whether their sum is a constant.
    pub(super) fn is_opposite_to(&self, other: &Self) -> bool {
        (self.up, self.down) == (other.down, other.up) && self.has_magnitudes_of(other)
    }

    fn has_magnitudes_of(&self, other: &Self) -> bool {
        self.steep == other.steep && self.magnitudes == other.magnitudes
    }

    /// The terms of `columns` over `divisor`, rounded towards zero, and the constant, rounded down
    /// if the divisor is positive.
    pub(super) fn quotient(&self, divisor: i128, columns: Columns) -> Option<Self> {
        let terms = each_of(self.used() & columns).map(|column| (column, self.coefficient(column) / divisor));
        Self::new(self.constant.checked_div_euclid(divisor)?, terms)
    }

    /// `a * self + b * other`, for factors that are no larger than coefficients.
    pub(super) fn combined(&self, a: i128, other: &Self, b: i128) -> Option<Self> {
        let constant = self.constant.checked_mul(a)?.checked_add(other.constant.checked_mul(b)?)?;
        let term = |column| (column, a * self.coefficient(column) + b * other.coefficient(column));
        Self::new(constant, each_of(self.used() | other.used()).map(term))
    }
}
