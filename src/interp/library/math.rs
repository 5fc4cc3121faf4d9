//! `<math.h>`, in every precision. No function sets `errno`.

use smallvec::{SmallVec, smallvec};

use crate::interp::machine::Machine;
use crate::interp::shape::{Kind, Piece};
use crate::interp::stop::{Stop, unsupported};
use crate::interp::word::Word;
use crate::ir::fold::Float;
use crate::ir::{FloatKind, Intrinsic, Opcode};

#[derive(Clone, Copy)]
pub enum Formula {
    /// The same as an intrinsic, so that passes may turn one into the other.
    Intrinsic(Intrinsic),
    Remainder,
    Unary(fn(f64) -> f64),
    Binary(fn(f64, f64) -> f64),
    /// `ldexp`.
    Scale,
    /// From this format to an integer.
    Round(FloatKind, fn(f64) -> f64),
}

pub fn find(name: &str) -> Option<Formula> {
    if let Some(stem) = name.strip_prefix("llvm.") {
        // An intrinsic's format shows only in a floating-point result.
        return formula(stem, FloatKind::Double).filter(|formula| !matches!(formula, Formula::Round(..)));
    }
    let narrower = || formula(name.strip_suffix('f')?, FloatKind::Float);
    formula(name, FloatKind::Double)
        .or_else(narrower)
        .or_else(|| formula(name.strip_suffix('l')?, FloatKind::X86Fp80))
}

fn formula(name: &str, kind: FloatKind) -> Option<Formula> {
    Some(match name {
        "fabs" | "copysign" | "sqrt" | "fma" | "floor" | "ceil" | "trunc" | "rint" | "nearbyint"
        | "round" | "roundeven" | "sin" | "cos" | "tan" | "exp" | "exp2" | "log" | "log2" | "log10"
        | "pow" => Formula::Intrinsic(Intrinsic::from_keyword(name.as_bytes())?),
        "fmin" => Formula::Intrinsic(Intrinsic::MinNum),
        "fmax" => Formula::Intrinsic(Intrinsic::MaxNum),
        "fmod" => Formula::Remainder,
        "asin" => Formula::Unary(f64::asin),
        "acos" => Formula::Unary(f64::acos),
        "atan" => Formula::Unary(f64::atan),
        "sinh" => Formula::Unary(f64::sinh),
        "cosh" => Formula::Unary(f64::cosh),
        "tanh" => Formula::Unary(f64::tanh),
        "cbrt" => Formula::Unary(f64::cbrt),
        "expm1" => Formula::Unary(f64::exp_m1),
        "log1p" => Formula::Unary(f64::ln_1p),
        "exp10" => Formula::Unary(|power| 10f64.powf(power)),
        "atan2" => Formula::Binary(f64::atan2),
        "hypot" => Formula::Binary(f64::hypot),
        "fdim" => Formula::Binary(|a, b| if a <= b { 0.0 } else { a - b }),
        "ldexp" | "scalbn" => Formula::Scale,
        "lround" | "llround" => Formula::Round(kind, f64::round),
        "lrint" | "llrint" => Formula::Round(kind, f64::round_ties_even),
        _ => return None,
    })
}

impl Formula {
    pub fn apply(
        self,
        machine: &mut Machine,
        args: &[Word],
        result: &[Piece],
    ) -> Result<SmallVec<[Word; 2]>, Stop> {
        let mismatch = || unsupported("a function of <math.h> with another signature");
        let kind = match (self, result.first().map(|piece| piece.kind)) {
            (Self::Round(kind, _), _) | (_, Some(Kind::Float(kind))) => kind,
            _ => return mismatch(),
        };
        if !args.iter().all(|word| word.is_defined()) {
            return Ok(result.iter().map(|piece| Word::unknown(piece.bits(), args)).collect());
        }
        let join = |words: &[Word]| {
            words.iter().rev().fold(0, |high: u128, word| high << 64 | u128::from(word.bits))
        };
        let floats: SmallVec<[Float; 3]> = args
            .chunks(kind.bits().div_ceil(64) as usize)
            .map(|words| Float { kind, bits: join(words) })
            .collect();
        let value = match (self, &floats[..]) {
            (Self::Intrinsic(intrinsic), floats) if let Some(value) = Float::intrinsic(intrinsic, floats) => {
                value
            }
            (Self::Remainder, &[a, b]) => a.binary(Opcode::FRem, b),
            (Self::Unary(function), &[a]) => a.rounded_like(function(a.to_f64())),
            (Self::Binary(function), &[a, b]) => a.rounded_like(function(a.to_f64(), b.to_f64())),
            (Self::Scale, &[a, power]) => a.scaled(power.bits as i32),
            (Self::Round(_, round), &[a]) => {
                return Ok(smallvec![Word::new(round(a.to_f64()) as i64 as u64)]);
            }
            _ => return mismatch(),
        };
        machine.latitude.made_nan |= value.is_nan();
        Ok(smallvec![Word::new(value.bits as u64), Word::new((value.bits >> 64) as u64)])
    }
}
