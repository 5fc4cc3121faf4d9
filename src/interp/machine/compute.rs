//! Arithmetic that the hardware cannot do in one word, by way of [`crate::ir::fold`].

use num_bigint::BigUint;
use smallvec::SmallVec;

use super::Machine;
use crate::interp::code::Number;
use crate::interp::stop::{Stop, unsupported};
use crate::interp::word::{Word, bad_division};
use crate::ir::fold::{Fault, Float, Operation, Scalar, integer};
use crate::ir::{Flags, Int, Opcode};

impl Machine<'_> {
    pub(super) fn compute(&mut self, operation: &Operation, to: Number, args: &[Number]) -> Result<(), Stop> {
        let cx = self.program.cx;
        // Multiplication and division take time in the square of the width.
        let size = u64::from(args.iter().map(|arg| arg.width).fold(to.width, u32::max) / 256);
        self.charge(4 + size * (size + 64))?;
        let locals = self.locals();
        let words = |number: &Number| &locals[number.reg as usize..][..number.width.div_ceil(64) as usize];
        let scalars: Option<SmallVec<[Scalar; 3]>> =
            args.iter().map(|arg| to_scalar(arg, words(arg))).collect();
        let result = match scalars.as_ref().map(|scalars| operation.evaluate(cx, scalars)) {
            Some(Some(Ok(scalar))) => {
                let is_nan = scalar.as_float().is_some_and(Float::is_nan);
                self.latitude.made_nan |= is_nan;
                from_scalar(scalar)
            }
            Some(Some(Err(Fault::Poison))) => vec![Word::POISON; to.width.div_ceil(64) as usize].into(),
            Some(Some(Err(Fault::Undefined))) => {
                return bad_division(words(&args[1]).iter().all(|word| word.bits == 0));
            }
            Some(None) => return unsupported("this overload of an intrinsic"),
            None => {
                let operands: SmallVec<[&[Word]; 3]> = args.iter().map(words).collect();
                undefined_result(operation, to, args, &operands)?
            }
        };
        self.set_all(to.reg, &result);
        Ok(())
    }
}

type Words = SmallVec<[Word; 2]>;

/// `None` unless every bit is defined.
fn to_scalar(number: &Number, words: &[Word]) -> Option<Scalar> {
    words.iter().all(|word| word.is_defined()).then(|| scalar_of(number, words.iter().map(|word| word.bits)))
}

fn scalar_of(number: &Number, digits: impl DoubleEndedIterator<Item = u64>) -> Scalar {
    if number.width > 128 {
        let bytes: Vec<u8> = digits.flat_map(u64::to_le_bytes).collect();
        return Scalar::Int(Int::from_big(number.width, &BigUint::from_bytes_le(&bytes).into()));
    }
    let bits = digits.rev().fold(0, |high: u128, digit| high << 64 | u128::from(digit));
    number.float.map_or_else(
        || Scalar::Int(Int::from_bits(number.width, bits)),
        |kind| Scalar::Float(Float { kind, bits }),
    )
}

fn from_scalar(scalar: Scalar) -> Words {
    let (width, bits) = match &scalar {
        Scalar::Int(int) if int.width() > 128 => {
            let digits = int.unsigned().to_u64_digits().1.into_iter().chain(std::iter::repeat(0));
            return digits.take(int.width().div_ceil(64) as usize).map(Word::new).collect();
        }
        Scalar::Int(int) => (int.width(), int.low_bits()),
        Scalar::Float(float) => (float.kind.bits(), float.bits),
    };
    (0..width).step_by(64).map(|low| Word::new((bits >> low) as u64)).collect()
}

/// The result when some bit of an operand is not defined. Wide integers serve as bags of bits, so
/// the operators that only move bits keep track of each.
fn undefined_result(
    operation: &Operation,
    to: Number,
    args: &[Number],
    operands: &[&[Word]],
) -> Result<Words, Stop> {
    use Opcode::*;
    let (opcode, all) = (operation.opcode, operands.concat());
    let width_at = |low: u32| (to.width - low).min(64);
    let lows = (0..to.width).step_by(64);
    if opcode.is_integer_division() {
        operands[1].iter().try_for_each(|word| word.require("the divisor").map(drop))?;
    }
    let is_poison = all.iter().any(|word| word.is_poison());
    let moves_bits = matches!(opcode, Trunc | ZExt | SExt)
        || matches!(opcode, Shl | LShr | AShr) && to_scalar(&args[1], operands[1]).is_some();
    if matches!(opcode, And | Or | Xor) && !is_poison {
        let pairs = operands[0].iter().zip(operands[1]).zip(lows);
        return pairs.map(|((a, &b), low)| a.binary(opcode, Flags::empty(), width_at(low), b)).collect();
    }
    if moves_bits && !is_poison {
        let apply = |part: fn(&Word) -> u64| {
            let Scalar::Int(value) = scalar_of(&args[0], operands[0].iter().map(part)) else { return None };
            let result = match args.get(1).and_then(|amount| to_scalar(amount, operands[1])) {
                Some(amount) => integer::binary(opcode, Flags::empty(), &value, amount.as_int()?).ok()?,
                None => value.resize(to.width, opcode == SExt),
            };
            Some(from_scalar(Scalar::Int(result)))
        };
        if let Some((bits, undef)) = apply(|word| word.bits).zip(apply(|word| word.undef)) {
            return Ok(bits
                .iter()
                .zip(undef)
                .map(|(bits, undef)| Word::partly(64, bits.bits, undef.bits))
                .collect());
        }
    }
    Ok(lows.map(|low| Word::unknown(width_at(low), &all)).collect())
}
