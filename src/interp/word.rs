//! The contents of a register, and how `undef` and poison spread through integer operations.

use super::memory::ObjectId;
use super::stop::{Stop, undefined};
use crate::ir::fold::Fault;
use crate::ir::fold::word::{self, truncate};
use crate::ir::{Flags, Opcode, Predicate};

/// Up to 64 bits of a value. An `undef` bit is set in `undef` and clear in `bits`. Poison is set in
/// both, so one test of `undef` rules out either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)] // With the two `u64`s apart, they are not fused into a vector that stalls on narrower writes.
pub struct Word {
    pub bits: u64,
    /// What a pointer is based on. Only a fully defined word has one.
    pub object: ObjectId,
    pub undef: u64,
}

impl Word {
    pub const ZERO: Self = Self::new(0);
    pub const POISON: Self = Self { bits: u64::MAX, undef: u64::MAX, object: ObjectId::NONE };

    #[inline(always)]
    pub const fn new(bits: u64) -> Self {
        Self { bits, undef: 0, object: ObjectId::NONE }
    }

    pub fn undef(width: u32) -> Self {
        Self::partly(width, 0, u64::MAX)
    }

    /// `bits`, but for those in `undef`.
    pub fn partly(width: u32, bits: u64, undef: u64) -> Self {
        Self { bits: truncate(width, bits & !undef), undef: truncate(width, undef), object: ObjectId::NONE }
    }

    /// A pointer `bytes` further on, based on the same object.
    pub fn plus(self, bytes: u64) -> Self {
        if self.is_defined() { Self { bits: self.bits.wrapping_add(bytes), ..self } } else { self }
    }

    #[inline(always)]
    pub fn is_defined(self) -> bool {
        self.undef == 0
    }

    pub fn is_poison(self) -> bool {
        self.bits & self.undef != 0
    }

    /// The bits, where `role` says what it is that must not be undefined.
    #[inline(always)]
    pub fn require(self, role: &str) -> Result<u64, Stop> {
        if self.is_defined() { Ok(self.bits) } else { self.complain(role) }
    }

    #[cold]
    pub fn complain<T>(self, role: &str) -> Result<T, Stop> {
        undefined(format!("{role} is {}", if self.is_poison() { "poison" } else { "undef" }))
    }

    pub fn binary(self, opcode: Opcode, flags: Flags, width: u32, other: Self) -> Result<Self, Stop> {
        if self.undef | other.undef != 0 {
            return self.undefined_binary(opcode, width, other);
        }
        match word::binary(opcode, flags, width, self.bits, other.bits) {
            Ok(bits) => Ok(Self::new(bits)),
            Err(Fault::Poison) => Ok(Self::POISON),
            Err(Fault::Undefined) => bad_division(other.bits == 0),
        }
    }

    pub fn compare(self, predicate: Predicate, flags: Flags, width: u32, other: Self) -> Self {
        if self.undef | other.undef != 0 {
            return self.undefined_compare(predicate, width, other);
        }
        word::compare(predicate, flags, width, self.bits, other.bits)
            .map_or(Self::POISON, |bit| Self::new(bit.into()))
    }

    /// `trunc`, `zext` or `sext`.
    pub fn cast(self, opcode: Opcode, flags: Flags, from: u32, to: u32) -> Self {
        let cast = |flags, bits| word::cast(opcode, flags, from, to, bits);
        if self.is_defined() {
            return cast(flags, self.bits).map_or(Self::POISON, Self::new);
        }
        match (cast(Flags::empty(), self.bits), cast(Flags::empty(), self.undef)) {
            (Ok(bits), Ok(undef)) if !self.is_poison() => Self::partly(to, bits, undef),
            _ => Self::POISON,
        }
    }

    /// Takes the undefined bits from `chosen`.
    pub fn freeze(self, width: u32, chosen: u64) -> Self {
        if self.is_defined() {
            self
        } else {
            Self::new(truncate(width, self.bits & !self.undef | chosen & self.undef))
        }
    }

    /// What `select` gives on a condition that is not defined.
    #[cold]
    pub fn either(self, if_true: Self, if_false: Self) -> Self {
        if self.is_poison() || if_true.is_poison() || if_false.is_poison() {
            Self::POISON
        } else if if_true == if_false {
            if_true
        } else {
            Self::partly(64, if_true.bits, if_true.undef | if_false.undef | (if_true.bits ^ if_false.bits))
        }
    }

    /// The result of an operation on `operands`, not all defined, if no bit of it can be known.
    #[cold]
    pub fn unknown(width: u32, operands: &[Self]) -> Self {
        if operands.iter().any(|word| word.is_poison()) { Self::POISON } else { Self::undef(width) }
    }

    /// Exact for bitwise operators and shifts, so that a bit-field can be set in fresh memory.
    #[cold]
    fn undefined_binary(self, opcode: Opcode, width: u32, other: Self) -> Result<Self, Stop> {
        if opcode.is_integer_division() && other.require("the divisor")? == 0 {
            return bad_division(true);
        }
        let plain = |a, b| word::binary(opcode, Flags::empty(), width, a, b);
        let either = self.undef | other.undef;
        let undef = match opcode {
            _ if self.is_poison() || other.is_poison() => return Ok(Self::POISON),
            Opcode::And => either & (self.bits | self.undef) & (other.bits | other.undef),
            Opcode::Or => either & !self.bits & !other.bits,
            Opcode::Xor => either,
            Opcode::Mul if self == Self::ZERO || other == Self::ZERO => 0,
            Opcode::Add | Opcode::Sub | Opcode::Mul => either | either.wrapping_neg(),
            Opcode::Shl | Opcode::LShr | Opcode::AShr if other.is_defined() => {
                plain(self.undef, other.bits).unwrap_or_default()
            }
            _ => return Ok(Self::undef(width)),
        };
        Ok(plain(self.bits, other.bits).map_or(Self::POISON, |bits| Self::partly(width, bits, undef)))
    }

    /// Defined if the undefined bits cannot matter.
    #[cold]
    fn undefined_compare(self, predicate: Predicate, width: u32, other: Self) -> Self {
        let sign = u64::from(predicate.is_signed()) << (width - 1);
        let least = |word: Self| word.bits | word.undef & sign;
        let greatest = |word: Self| word.bits | word.undef & !sign;
        let test = |a, b| word::compare(predicate, Flags::empty(), width, a, b) == Ok(true);
        let answer = test(least(self), greatest(other));
        let is_certain = if predicate.is_equality() {
            (self.bits ^ other.bits) & !(self.undef | other.undef) != 0
        } else {
            answer == test(greatest(self), least(other))
        };
        let unknown = Self::unknown(1, &[self, other]);
        if is_certain && !unknown.is_poison() { Self::new(answer.into()) } else { unknown }
    }
}

#[cold]
pub fn bad_division<T>(by_zero: bool) -> Result<T, Stop> {
    undefined(if by_zero { "division by zero" } else { "signed division overflows" })
}
