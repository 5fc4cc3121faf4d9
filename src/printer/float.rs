//! Floating-point constants.

use rustc_apfloat::Float;
use rustc_apfloat::ieee::Double;

use crate::ir::FloatKind;

pub(super) fn literal(kind: FloatKind, bits: u128) -> String {
    let (low, high) = (bits as u64, (bits >> 64) as u64);
    match kind {
        FloatKind::Half => format!("0xH{low:04X}"),
        FloatKind::BFloat => format!("0xR{low:04X}"),
        FloatKind::Float => double(widen(low as u32)),
        FloatKind::Double => double(low),
        FloatKind::X86Fp80 => format!("0xK{high:04X}{low:016X}"),
        FloatKind::Fp128 => format!("0xL{low:016X}{high:016X}"),
        FloatKind::PpcFp128 => format!("0xM{low:016X}{high:016X}"),
    }
}

/// In six decimal digits if they give the value back, and otherwise in hexadecimal.
fn double(bits: u64) -> String {
    let decimal = f64::from_bits(bits)
        .is_finite()
        .then(|| format!("{:#padding$.6}", Double::from_bits(bits.into()), padding = 0));
    let is_exact = |text: &String| text.parse::<f64>().is_ok_and(|value| value.to_bits() == bits);
    decimal.filter(is_exact).unwrap_or_else(|| format!("0x{bits:X}"))
}

/// A NaN keeps its payload, which converting does not promise.
fn widen(bits: u32) -> u64 {
    match f32::from_bits(bits) {
        nan if nan.is_nan() => u64::from(bits >> 31) << 63 | 0x7ff << 52 | u64::from(bits & 0x7f_ffff) << 29,
        value => f64::from(value).to_bits(),
    }
}
