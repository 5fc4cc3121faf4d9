//! Ranges of integers, for showing that generated arithmetic cannot overflow.

use std::ops::{Add, Mul};

/// Both ends are included. Arithmetic saturates, far beyond any machine integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub min: i128,
    pub max: i128,
}

const INFINITY: i128 = 1 << 125;

impl Interval {
    pub const ALL: Self = Self { min: -INFINITY, max: INFINITY };

    pub fn point(value: i128) -> Self {
        Self { min: value, max: value }
    }

    pub fn signed(width: u32) -> Self {
        Self { min: -(1 << (width - 1)), max: (1 << (width - 1)) - 1 }
    }

    pub fn unsigned(width: u32) -> Self {
        Self { min: 0, max: (1 << width) - 1 }
    }

    pub fn hull(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn is_within(self, other: Self) -> bool {
        other.min <= self.min && self.max <= other.max
    }

    pub fn fits_i64(self) -> bool {
        self.is_within(Self::signed(64))
    }

    /// Once an end has saturated, nothing is known.
    fn spanning(ends: [i128; 4]) -> Self {
        let hull = ends.map(Self::point).into_iter().reduce(Self::hull).unwrap_or(Self::ALL);
        if -INFINITY < hull.min && hull.max < INFINITY { hull } else { Self::ALL }
    }
}

impl Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (min, max) = (self.min + other.min, self.max + other.max);
        if self == Self::ALL || other == Self::ALL { Self::ALL } else { Self::spanning([min, min, max, max]) }
    }
}

impl Mul for Interval {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let corners =
            [(self.min, other.min), (self.min, other.max), (self.max, other.min), (self.max, other.max)];
        Self::spanning(corners.map(|(a, b)| a.saturating_mul(b)))
    }
}
