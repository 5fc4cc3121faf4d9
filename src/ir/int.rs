//! Integers of a fixed, arbitrary width.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

/// A bit pattern with no sign of its own, like a value of type `iN`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Int {
    width: u32,
    bits: Bits,
}

/// `Narrow` exactly when the width is at most 64. Bits above the width are zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Bits {
    Narrow(u64),
    Wide(Box<BigUint>),
}

impl Int {
    /// `value` modulo 2 to the power of `width`.
    pub fn new(width: u32, value: i128) -> Self {
        if width <= 64 {
            Self { width, bits: Bits::Narrow(value as u64 & (u64::MAX >> (64 - width))) }
        } else {
            Self::from_big(width, &value.into())
        }
    }

    /// `value` modulo 2 to the power of `width`.
    pub fn from_big(width: u32, value: &BigInt) -> Self {
        let (_, bits) = (value & ((BigInt::one() << width) - 1u8)).into_parts();
        match bits.to_u64() {
            Some(narrow) if width <= 64 => Self { width, bits: Bits::Narrow(narrow) },
            _ => Self { width, bits: Bits::Wide(Box::new(bits)) },
        }
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn is_zero(&self) -> bool {
        self.to_u64() == Some(0)
    }

    pub fn is_negative(&self) -> bool {
        match &self.bits {
            Bits::Narrow(bits) => bits >> (self.width - 1) != 0,
            Bits::Wide(bits) => bits.bit(u64::from(self.width - 1)),
        }
    }

    /// The value read as unsigned, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        match &self.bits {
            Bits::Narrow(bits) => Some(*bits),
            Bits::Wide(bits) => bits.to_u64(),
        }
    }

    /// The value read as signed, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        match self.bits {
            Bits::Narrow(bits) => Some((bits << (64 - self.width)) as i64 >> (64 - self.width)),
            Bits::Wide(_) => self.signed().to_i64(),
        }
    }

    pub fn unsigned(&self) -> BigInt {
        match &self.bits {
            Bits::Narrow(bits) => (*bits).into(),
            Bits::Wide(bits) => (**bits).clone().into(),
        }
    }

    pub fn signed(&self) -> BigInt {
        if self.is_negative() { self.unsigned() - (BigInt::one() << self.width) } else { self.unsigned() }
    }
}
