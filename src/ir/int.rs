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

    /// The low `width` bits of `bits`.
    pub fn from_bits(width: u32, bits: u128) -> Self {
        if width <= 64 { Self::new(width, bits as i128) } else { Self::from_big(width, &bits.into()) }
    }

    pub fn signed_min(width: u32) -> Self {
        Self::from_big(width, &(BigInt::one() << (width - 1)))
    }

    pub fn signed_max(width: u32) -> Self {
        Self::from_big(width, &((BigInt::one() << (width - 1)) - 1u8))
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn is_zero(&self) -> bool {
        self.to_u64() == Some(0)
    }

    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    pub fn is_all_ones(&self) -> bool {
        self.to_i64() == Some(-1)
    }

    pub fn is_negative(&self) -> bool {
        self.bit(self.width - 1)
    }

    /// Bit number `index`, which must be below the width.
    pub fn bit(&self, index: u32) -> bool {
        match &self.bits {
            Bits::Narrow(bits) => bits >> index & 1 != 0,
            Bits::Wide(bits) => bits.bit(index.into()),
        }
    }

    /// The low 128 bits.
    pub fn low_bits(&self) -> u128 {
        match &self.bits {
            Bits::Narrow(bits) => (*bits).into(),
            Bits::Wide(bits) => {
                bits.iter_u64_digits().take(2).rev().fold(0, |high, digit| high << 64 | u128::from(digit))
            }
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

    /// The value read as signed or as unsigned.
    pub fn value(&self, signed: bool) -> BigInt {
        if signed { self.signed() } else { self.unsigned() }
    }

    /// Truncated, or extended by its sign or by zeros.
    pub fn resize(&self, width: u32, signed: bool) -> Self {
        let small = if signed { self.to_i64().map(i128::from) } else { self.to_u64().map(i128::from) };
        small.map_or_else(|| Self::from_big(width, &self.value(signed)), |value| Self::new(width, value))
    }
}

impl From<bool> for Int {
    fn from(bit: bool) -> Self {
        Self::new(1, bit.into())
    }
}
