//! Floating-point literals.

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use super::error::Result;
use super::lexer::Lexer;
use super::token;
use crate::ir::FloatKind;

/// The bits of the next literal, which `kind` must hold exactly.
pub(super) fn literal(lex: &mut Lexer, kind: FloatKind) -> Result<u128> {
    let start = *lex;
    let bits = if let Some((format, digits)) = lex.take(token::hex_float) {
        hexadecimal(kind, format, digits)
    } else if let Some(text) = lex.take(token::decimal_float) {
        let value = String::from_utf8_lossy(text).parse::<f64>().ok();
        value.and_then(|value| from_double(kind, value.to_bits()))
    } else {
        return Err(start.expected("a floating-point constant, such as `1.0`"));
    };
    bits.ok_or_else(|| start.error(format!("`{}` cannot hold this constant exactly", kind.keyword())))
}

fn hexadecimal(kind: FloatKind, format: Option<char>, digits: &[u8]) -> Option<u128> {
    let value = |digits: &[u8]| {
        let push = |value: u64, &digit: &u8| {
            Some(value.checked_mul(16)? + u64::from(char::from(digit).to_digit(16)?))
        };
        digits.iter().try_fold(0, push)
    };
    let halves = |first_len: usize| {
        let (first, second) = digits.split_at(first_len);
        Some((u128::from(value(first)?), u128::from(value(second)?)))
    };
    match (format, kind) {
        (None, _) => from_double(kind, value(digits)?),
        (Some('H'), FloatKind::Half) | (Some('R'), FloatKind::BFloat) => {
            u16::try_from(value(digits)?).ok().map(u128::from)
        }
        (Some('K'), FloatKind::X86Fp80) => halves(digits.len().min(4)).map(|(high, low)| high << 64 | low),
        (Some('L'), FloatKind::Fp128) | (Some('M'), FloatKind::PpcFp128) => {
            halves(if digits.len() < 16 { 0 } else { 16 }).map(|(low, high)| high << 64 | low)
        }
        _ => None,
    }
}

/// The narrow formats are written as the `double` of the same value.
fn from_double(kind: FloatKind, bits: u64) -> Option<u128> {
    match kind {
        FloatKind::Double => Some(bits.into()),
        FloatKind::Float => narrow::<Single>(bits),
        FloatKind::Half => narrow::<Half>(bits),
        FloatKind::BFloat => narrow::<BFloat>(bits),
        _ => None,
    }
}

fn narrow<F: Float>(bits: u64) -> Option<u128>
where
    Double: FloatConvert<F>,
{
    let double = Double::from_bits(bits.into());
    if double.is_nan() {
        // Converting would make a signalling NaN quiet.
        let dropped = Double::PRECISION - F::PRECISION;
        let payload = u128::from(bits) & ((1 << (Double::PRECISION - 1)) - 1);
        let infinity = if double.is_negative() { -F::INFINITY } else { F::INFINITY };
        return (payload.trailing_zeros() as usize >= dropped)
            .then(|| infinity.to_bits() | payload >> dropped);
    }
    let mut inexact = false;
    let narrowed: F = double.convert(&mut inexact).value;
    (!inexact).then(|| narrowed.to_bits())
}
