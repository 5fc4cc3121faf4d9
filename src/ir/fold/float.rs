//! Floating-point arithmetic in every format: in hardware for `float` and `double`, and otherwise in
//! software. A NaN always comes from the software, so no result depends on the host's choice of one.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::ppc::DoubleDouble;
use rustc_apfloat::{Category, Float as Soft, FloatConvert, Round};

use super::{Fault, unless_broken, word};
use crate::ir::{FloatKind, Int, Intrinsic, Opcode, Predicate};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Float {
    pub kind: FloatKind,
    pub bits: u128,
}

/// Evaluates `$body` with `$format` naming the software type for `$kind`.
macro_rules! in_format {
    ($kind:expr, $format:ident => $body:expr) => {
        in_format!($kind, $format => $body; Half Half, BFloat BFloat, Float Single, Double Double,
            X86Fp80 X87DoubleExtended, Fp128 Quad, PpcFp128 DoubleDouble)
    };
    ($kind:expr, $format:ident => $body:expr; $($variant:ident $soft:ty),*) => {
        match $kind {
            $(FloatKind::$variant => {
                type $format = $soft;
                $body
            })*
        }
    };
}

impl From<f64> for Float {
    fn from(value: f64) -> Self {
        Self { kind: FloatKind::Double, bits: value.to_bits().into() }
    }
}

impl From<f32> for Float {
    fn from(value: f32) -> Self {
        Self { kind: FloatKind::Float, bits: value.to_bits().into() }
    }
}

impl Neg for Float {
    type Output = Self;

    fn neg(self) -> Self {
        // Each half of a pair of doubles has a sign.
        let low_sign = if self.kind == FloatKind::PpcFp128 { 1 << 63 } else { 0 };
        self.with_bits(self.bits ^ 1 << (self.kind.bits() - 1) ^ low_sign)
    }
}

impl Float {
    pub fn nan(kind: FloatKind) -> Self {
        Self { kind, bits: in_format!(kind, F => F::NAN.to_bits()) }
    }

    pub fn is_nan(self) -> bool {
        self.category() == Category::NaN
    }

    pub fn is_infinite(self) -> bool {
        self.category() == Category::Infinity
    }

    pub fn is_zero(self) -> bool {
        self.category() == Category::Zero
    }

    pub fn is_subnormal(self) -> bool {
        in_format!(self.kind, F => F::from_bits(self.bits).is_denormal())
    }

    /// The sign bit, which zeros and NaNs have too.
    pub fn is_negative(self) -> bool {
        in_format!(self.kind, F => F::from_bits(self.bits).is_negative())
    }

    /// `fadd`, `fsub`, `fmul`, `fdiv` or `frem`.
    pub fn binary(self, opcode: Opcode, other: Self) -> Self {
        let (a, b) = (self.bits, other.bits);
        let hardware = match self.kind {
            FloatKind::Float => number(native(opcode, f32::from_bits(a as u32), f32::from_bits(b as u32))),
            FloatKind::Double => number(native(opcode, f64::from_bits(a as u64), f64::from_bits(b as u64))),
            _ => None,
        };
        hardware.unwrap_or_else(|| self.with_bits(in_format!(self.kind, F => software::<F>(opcode, a, b))))
    }

    /// `None` if either is a NaN.
    pub fn order(self, other: Self) -> Option<Ordering> {
        in_format!(self.kind, F => F::from_bits(self.bits).partial_cmp(&F::from_bits(other.bits)))
    }

    /// Whether an `fcmp` is true of two floats in this order.
    #[inline]
    pub fn satisfies(predicate: Predicate, order: Option<Ordering>) -> bool {
        use Predicate::*;
        let unordered = || matches!(predicate, Ueq | Une | Ugt | Uge | Ult | Ule | Uno | True);
        order.map_or_else(unordered, |order| word::holds(predicate, order))
    }

    /// `fpext` or `fptrunc`.
    pub fn convert(self, kind: FloatKind) -> Self {
        let quad = match self.kind {
            _ if kind == self.kind => return self,
            _ if let Some(result) = self.hardware().and_then(|value| Self::in_hardware(kind, value)) => {
                return result;
            }
            FloatKind::Half => convert::<Half, Quad>(self.bits),
            FloatKind::BFloat => convert::<BFloat, Quad>(self.bits),
            FloatKind::Float => convert::<Single, Quad>(self.bits),
            FloatKind::Double => convert::<Double, Quad>(self.bits),
            FloatKind::X86Fp80 => convert::<X87DoubleExtended, Quad>(self.bits),
            FloatKind::Fp128 => self.bits,
            FloatKind::PpcFp128 => {
                let [high, low] =
                    [0, 64].map(|shift| convert::<Double, Quad>((self.bits >> shift) as u64 as u128));
                if self.is_zero() { high } else { software::<Quad>(Opcode::FAdd, high, low) }
            }
        };
        let bits = match kind {
            FloatKind::Half => convert::<Quad, Half>(quad),
            FloatKind::BFloat => convert::<Quad, BFloat>(quad),
            FloatKind::Float => convert::<Quad, Single>(quad),
            FloatKind::Double => convert::<Quad, Double>(quad),
            FloatKind::X86Fp80 => convert::<Quad, X87DoubleExtended>(quad),
            FloatKind::Fp128 => quad,
            FloatKind::PpcFp128 => {
                let high = convert::<Quad, Double>(quad);
                let rest = software::<Quad>(Opcode::FSub, quad, convert::<Double, Quad>(high));
                high | if Double::from_bits(high).is_finite() {
                    convert::<Quad, Double>(rest) << 64
                } else {
                    0
                }
            }
        };
        Self { kind, bits }
    }

    pub fn to_f64(self) -> f64 {
        self.hardware().unwrap_or_else(|| f64::from_bits(self.convert(FloatKind::Double).bits as u64))
    }

    /// The exact value of a `float` or a `double`.
    fn hardware(self) -> Option<f64> {
        match self.kind {
            FloatKind::Float => Some(f32::from_bits(self.bits as u32).into()),
            FloatKind::Double => Some(f64::from_bits(self.bits as u64)),
            _ => None,
        }
    }

    /// `value` rounded to a `float` or a `double`, unless it is a NaN.
    fn in_hardware(kind: FloatKind, value: f64) -> Option<Self> {
        match kind {
            FloatKind::Float => number(value as f32),
            FloatKind::Double => number(value),
            _ => None,
        }
    }

    /// `sitofp` or `uitofp`.
    pub fn from_int(kind: FloatKind, int: &Int, signed: bool) -> Self {
        let small = if signed { int.to_i64() } else { int.to_u64().and_then(|value| value.try_into().ok()) };
        let exact = small.filter(|value| value.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS);
        if let Some(result) = exact.and_then(|value| Self::in_hardware(kind, value as f64)) {
            return result;
        }
        let (sign, magnitude) = int.value(signed).into_parts();
        // Bits beyond 128 can only break a tie, so one sticky bit stands for them all.
        let dropped = magnitude.bits().saturating_sub(128);
        let sticky = magnitude.trailing_zeros().is_some_and(|zeros| zeros < dropped);
        let top = (magnitude >> dropped).to_u128().expect("at most 128 bits are left") | u128::from(sticky);
        let result = Self {
            kind,
            bits: in_format!(kind, F => F::from_u128(top).value.scalbn(dropped as i32).to_bits()),
        };
        if sign == Sign::Minus { -result } else { result }
    }

    /// `fptosi` or `fptoui`.
    pub fn to_int(self, width: u32, signed: bool) -> Result<Int, Fault> {
        if let Some(value) = self.hardware().and_then(|value| value.to_i64()).filter(|_| width <= 64) {
            let result = Int::new(width, value.into());
            let fits = if signed {
                result.to_i64() == Some(value)
            } else {
                result.to_u64() == value.try_into().ok()
            };
            return unless_broken(!fits, result);
        }
        let (mantissa, exponent) = self.decompose().ok_or(Fault::Poison)?;
        let magnitude = if exponent < 0 { mantissa >> -exponent } else { mantissa << exponent };
        let value = if self.is_negative() { -magnitude } else { magnitude };
        let result = Int::from_big(width, &value);
        unless_broken(result.value(signed) != value, result)
    }

    /// An intrinsic whose arguments are all floats; `None` for any other. The transcendental ones
    /// are only as precise as the host's `double` functions.
    pub fn intrinsic(intrinsic: Intrinsic, args: &[Self]) -> Option<Self> {
        use Intrinsic::*;
        let host = |a: Self, function: fn(f64) -> f64| a.rounded_like(function(a.to_f64()));
        Some(match (intrinsic, args) {
            (FAbs, &[a]) => a.with_sign(false),
            (CopySign, &[a, b]) => a.with_sign(b.is_negative()),
            (Sqrt, &[a]) => a.sqrt(),
            (Fma | FMulAdd, &[a, b, c]) => a.with_bits(in_format!(a.kind, F => {
                F::from_bits(a.bits).mul_add(F::from_bits(b.bits), F::from_bits(c.bits)).value.to_bits()
            })),
            (MinNum | MaxNum | MinimumNum | MaximumNum, &[a, b]) if a.is_nan() != b.is_nan() => {
                if a.is_nan() { b } else { a }
            }
            (MinNum | Minimum | MinimumNum, &[a, b]) => a.extreme(b, Ordering::Less),
            (MaxNum | Maximum | MaximumNum, &[a, b]) => a.extreme(b, Ordering::Greater),
            (Floor, &[a]) => a.to_integral(rustc_apfloat::Round::TowardNegative),
            (Ceil, &[a]) => a.to_integral(rustc_apfloat::Round::TowardPositive),
            (Trunc, &[a]) => a.to_integral(rustc_apfloat::Round::TowardZero),
            (Round, &[a]) => a.to_integral(rustc_apfloat::Round::NearestTiesToAway),
            (Rint | NearbyInt | RoundEven, &[a]) => a.to_integral(rustc_apfloat::Round::NearestTiesToEven),
            (Sin, &[a]) => host(a, f64::sin),
            (Cos, &[a]) => host(a, f64::cos),
            (Tan, &[a]) => host(a, f64::tan),
            (Exp, &[a]) => host(a, f64::exp),
            (Exp2, &[a]) => host(a, f64::exp2),
            (Log, &[a]) => host(a, f64::ln),
            (Log2, &[a]) => host(a, f64::log2),
            (Log10, &[a]) => host(a, f64::log10),
            (Pow, &[a, b]) => a.rounded_like(a.to_f64().powf(b.to_f64())),
            _ => return None,
        })
    }

    /// Times two to the power of `exponent`.
    pub fn scaled(self, exponent: i32) -> Self {
        self.with_bits(in_format!(self.kind, F => F::from_bits(self.bits).scalbn(exponent).to_bits()))
    }

    /// The bit that `llvm.is.fpclass` has for it.
    pub fn class(self) -> u32 {
        let is_signaling = in_format!(self.kind, F => F::from_bits(self.bits).is_signaling());
        let from_zero = match self.category() {
            Category::NaN => return if is_signaling { 1 } else { 2 },
            Category::Zero => 0,
            Category::Normal => 2 - u32::from(self.is_subnormal()),
            Category::Infinity => 3,
        };
        1 << if self.is_negative() { 5 - from_zero } else { 6 + from_zero }
    }

    /// `value` in this float's format.
    pub fn rounded_like(self, value: f64) -> Self {
        number(value).map_or(Self::nan(self.kind), |value| value.convert(self.kind))
    }

    fn category(self) -> Category {
        if self.hardware().is_some_and(f64::is_normal) {
            return Category::Normal;
        }
        in_format!(self.kind, F => F::from_bits(self.bits).category())
    }

    fn with_bits(self, bits: u128) -> Self {
        Self { bits, ..self }
    }

    fn with_sign(self, negative: bool) -> Self {
        if self.is_negative() == negative { self } else { -self }
    }

    fn to_integral(self, round: Round) -> Self {
        self.with_bits(
            in_format!(self.kind, F => F::from_bits(self.bits).round_to_integral(round).value.to_bits()),
        )
    }

    /// The lesser or the greater, with -0 below +0; a NaN if either is one.
    fn extreme(self, other: Self, wanted: Ordering) -> Self {
        match self.order(other).map(|order| order.then(other.is_negative().cmp(&self.is_negative()))) {
            None => self.binary(Opcode::FAdd, other),
            Some(order) if order == wanted => self,
            Some(_) => other,
        }
    }

    /// The magnitude of a finite number, as an integer and the power of two that scales it.
    fn decompose(self) -> Option<(BigInt, i32)> {
        const FRACTION_BITS: i32 = 112;
        let quad = Quad::from_bits(self.convert(FloatKind::Fp128).bits).abs();
        let exponent = if quad.is_finite_non_zero() { quad.ilogb() - FRACTION_BITS } else { 0 };
        quad.is_finite().then(|| (quad.scalbn(-exponent).to_u128(128).value.into(), exponent))
    }

    fn sqrt(self) -> Self {
        // A double has over twice the precision of the narrower formats, so rounding twice is harmless.
        let wide = (self.kind.bits() > 64 && !self.is_negative()).then(|| self.decompose()).flatten();
        let Some((mantissa, exponent)) = wide else { return self.rounded_like(self.to_f64().sqrt()) };
        let shift = 128 + exponent.rem_euclid(2);
        let square = mantissa << shift;
        let root = square.sqrt();
        let sticky = u128::from(&root * &root != square);
        let root = root.to_u128().expect("the square has at most 242 bits") | sticky;
        self.with_bits(
            in_format!(self.kind, F => F::from_u128(root).value.scalbn((exponent - shift) / 2).to_bits()),
        )
    }
}

/// `value`, unless it is a NaN.
fn number<T: Into<Float> + num_traits::Float>(value: T) -> Option<Float> {
    (!value.is_nan()).then(|| value.into())
}

/// A binary operator in the host's hardware, with the host's choice of NaN.
#[inline(always)]
pub fn native<T>(opcode: Opcode, a: T, b: T) -> T
where
    T: Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T> + Rem<Output = T>,
{
    match opcode {
        Opcode::FAdd => a + b,
        Opcode::FSub => a - b,
        Opcode::FMul => a * b,
        Opcode::FDiv => a / b,
        _ => a % b,
    }
}

fn software<F: Soft>(opcode: Opcode, a: u128, b: u128) -> u128 {
    let (a, b) = (F::from_bits(a), F::from_bits(b));
    let result = match opcode {
        Opcode::FAdd => a + b,
        Opcode::FSub => a - b,
        Opcode::FMul => a * b,
        Opcode::FDiv => a / b,
        _ => a % b,
    };
    result.value.to_bits()
}

fn convert<From: FloatConvert<To>, To: Soft>(bits: u128) -> u128 {
    From::from_bits(bits).convert(&mut false).value.to_bits()
}
