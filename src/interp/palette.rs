//! Made-up values. Each is a function of a seed and a key, so the order of asking does not matter.

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use super::shape::{Kind, Piece};
use crate::ir::fold::Float;
use crate::ir::fold::word::truncate;

/// The SplitMix64 generator, so that a seed means the same everywhere.
#[derive(Clone, Debug)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub(super) fn keyed(seed: u64, key: impl Hash) -> Self {
        Self(Self(seed).bits() ^ FxBuildHasher.hash_one(key))
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// From `low` to `high`, both included.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        low + (self.bits() % (high.abs_diff(low) + 1)) as i64
    }

    pub fn one_in(&mut self, odds: u64) -> bool {
        self.bits().is_multiple_of(odds)
    }

    /// `choices` is not empty.
    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[(self.bits() % choices.len() as u64) as usize]
    }
}

/// The numbers that a function mentions. Neither list is empty.
pub struct Constants {
    pub ints: Vec<i64>,
    pub floats: Vec<f64>,
}

/// What the numbers of one run are like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Fit to be subscripts and trip counts, and exact as floats.
    Small,
    /// Seldom equal, of either sign, and rounded when added as floats.
    Varied,
    /// Zero or one.
    Sparse,
    NearConstants,
    /// Any integer, and now and then a NaN or an infinity.
    Wild,
}

#[derive(Clone)]
pub struct Palette {
    pub seed: u64,
    pub style: Style,
    pub constants: Rc<Constants>,
}

impl Palette {
    /// The bits of an integer or of a float.
    pub fn number(&self, key: impl Hash, piece: Piece) -> u64 {
        let random = &mut Random::keyed(self.seed, key);
        match piece.kind {
            Kind::Float(kind) => {
                let bits = Float::from(self.float(random)).convert(kind).bits;
                // The high word of a wide float holds its exponent.
                (if kind.bits() > 64 && piece.offset % 16 == 8 { bits >> 64 } else { bits }) as u64
            }
            _ => truncate(piece.bits(), self.int(random, piece.bits()) as u64),
        }
    }

    fn int(&self, random: &mut Random, width: u32) -> i64 {
        match self.style {
            Style::Small => random.between(0, 7),
            Style::Varied => random.between(-200, 1000),
            Style::Sparse => random.between(0, 1),
            Style::NearConstants => random.pick(&self.constants.ints).wrapping_add(random.between(-1, 1)),
            Style::Wild if random.one_in(4) => (1i64 << (width - 1)).wrapping_add(random.between(-2, 1)),
            Style::Wild => random.bits() as i64,
        }
    }

    fn float(&self, random: &mut Random) -> f64 {
        match self.style {
            Style::Small => random.between(1, 8) as f64,
            Style::Sparse => random.between(0, 1) as f64,
            Style::NearConstants => random.pick(&self.constants.floats) + random.between(-1, 1) as f64 / 2.0,
            Style::Wild if random.one_in(16) => {
                *random.pick(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0])
            }
            Style::Varied | Style::Wild => random.between(-1000, 4000) as f64 / 1009.0,
        }
    }
}
