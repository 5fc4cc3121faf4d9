//! What an instruction computes in one lane.

use smallvec::SmallVec;

use super::{Fault, Float, integer, unless_broken};
use crate::ir::{Context, Flags, FloatKind, InstData, Int, Intrinsic, Opcode, Predicate, Type, TypeData};

/// A number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scalar {
    Int(Int),
    Float(Float),
}

impl Scalar {
    pub fn as_int(&self) -> Option<&Int> {
        if let Self::Int(int) = self { Some(int) } else { None }
    }

    pub fn as_float(&self) -> Option<Float> {
        if let Self::Float(float) = self { Some(*float) } else { None }
    }

    /// The same bits, as an integer.
    pub fn into_bits(self) -> Int {
        match self {
            Self::Int(int) => int,
            Self::Float(float) => Int::from_bits(float.kind.bits(), float.bits),
        }
    }

    /// `bits` as a float of the given kind, or else as they are.
    pub fn from_bits(kind: Option<FloatKind>, bits: Int) -> Self {
        match kind {
            Some(kind) => Self::Float(Float { kind, bits: bits.low_bits() }),
            None => Self::Int(bits),
        }
    }
}

/// An operator, a comparison, a cast or an arithmetic intrinsic.
#[derive(Clone, Copy, Debug)]
pub struct Operation {
    pub opcode: Opcode,
    pub flags: Flags,
    pub predicate: Option<Predicate>,
    /// What a `call` calls.
    pub intrinsic: Option<Intrinsic>,
    /// The type of the result, or of its lanes.
    pub result: Type,
}

impl Operation {
    pub fn new(cx: &Context, data: &InstData, intrinsic: Option<Intrinsic>) -> Self {
        let InstData { opcode, flags, ty, .. } = *data;
        Self { opcode, flags, predicate: data.predicate(), intrinsic, result: cx.scalar_type(ty) }
    }

    /// `None` if this is no operation on these numbers.
    pub fn evaluate(&self, cx: &Context, args: &[Scalar]) -> Option<Result<Scalar, Fault>> {
        let result = self.compute(&cx[self.result], args)?;
        let is_ruled_out = |float: Float| {
            self.flags.contains(Flags::NNAN) && float.is_nan()
                || self.flags.contains(Flags::NINF) && float.is_infinite()
        };
        Some(result.and_then(|result| {
            let broken = args.iter().chain([&result]).filter_map(Scalar::as_float).any(is_ruled_out);
            unless_broken(broken, result)
        }))
    }

    fn compute(&self, result: &TypeData, args: &[Scalar]) -> Option<Result<Scalar, Fault>> {
        let Self { opcode, flags, .. } = *self;
        let truth = |bit: bool| Scalar::Int(bit.into());
        Some(match (opcode, args) {
            (Opcode::Call, _) => return call(self.intrinsic?, result, args),
            (_, [a]) if opcode.is_cast() => return self.cast(result, a),
            (Opcode::ICmp, [Scalar::Int(a), Scalar::Int(b)]) => {
                let broken = flags.contains(Flags::SAMESIGN) && a.is_negative() != b.is_negative();
                unless_broken(broken, truth(integer::compare(self.predicate?, a, b)))
            }
            (Opcode::FCmp, [Scalar::Float(a), Scalar::Float(b)]) => {
                Ok(truth(Float::satisfies(self.predicate?, a.order(*b))))
            }
            (Opcode::FNeg, [Scalar::Float(a)]) => Ok(Scalar::Float(-*a)),
            (_, [Scalar::Int(a), Scalar::Int(b)]) if opcode.is_binary() => {
                integer::binary(opcode, flags, a, b).map(Scalar::Int)
            }
            (_, [Scalar::Float(a), Scalar::Float(b)]) if opcode.is_binary() => {
                Ok(Scalar::Float(a.binary(opcode, *b)))
            }
            _ => return None,
        })
    }

    fn cast(&self, result: &TypeData, value: &Scalar) -> Option<Result<Scalar, Fault>> {
        use Opcode::*;
        Some(match (self.opcode, value, result) {
            (Trunc | ZExt | SExt, Scalar::Int(a), &TypeData::Int(width)) => {
                integer::cast(self.opcode, self.flags, a, width).map(Scalar::Int)
            }
            (FPTrunc | FPExt, Scalar::Float(a), &TypeData::Float(kind)) => Ok(Scalar::Float(a.convert(kind))),
            (FPToSI | FPToUI, Scalar::Float(a), &TypeData::Int(width)) => {
                a.to_int(width, self.opcode == FPToSI).map(Scalar::Int)
            }
            (SIToFP | UIToFP, Scalar::Int(a), &TypeData::Float(kind)) => unless_broken(
                self.flags.contains(Flags::NNEG) && a.is_negative(),
                Scalar::Float(Float::from_int(kind, a, self.opcode == SIToFP)),
            ),
            (BitCast, _, TypeData::Int(_)) => Ok(Scalar::Int(value.clone().into_bits())),
            (BitCast, _, &TypeData::Float(kind)) => {
                Ok(Scalar::from_bits(Some(kind), value.clone().into_bits()))
            }
            _ => return None,
        })
    }
}

fn call(intrinsic: Intrinsic, result: &TypeData, args: &[Scalar]) -> Option<Result<Scalar, Fault>> {
    let float = match (result, args) {
        (_, [Scalar::Float(value), Scalar::Int(classes)]) if intrinsic == Intrinsic::IsFpClass => {
            return Some(Ok(Scalar::Int((u128::from(value.class()) & classes.low_bits() != 0).into())));
        }
        (&TypeData::Int(width), _) => {
            let ints: SmallVec<[&Int; 3]> = args.iter().map(Scalar::as_int).collect::<Option<_>>()?;
            return Some(integer::intrinsic(intrinsic, &ints, width)?.map(Scalar::Int));
        }
        (_, [Scalar::Float(base), Scalar::Int(power)]) if intrinsic == Intrinsic::PowI => {
            base.rounded_like(base.to_f64().powf(power.to_i64()? as f64))
        }
        _ => {
            let floats: SmallVec<[Float; 3]> = args.iter().map(Scalar::as_float).collect::<Option<_>>()?;
            Float::intrinsic(intrinsic, &floats)?
        }
    };
    Some(Ok(Scalar::Float(float)))
}
