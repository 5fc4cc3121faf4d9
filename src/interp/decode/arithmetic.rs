//! Operators, comparisons, casts, `select` and `freeze`, one lane at a time.

use smallvec::SmallVec;

use super::{Decoded, Decoder, Place};
use crate::interp::code::{Binary, Number, Op, Shortcut, Special, Unary};
use crate::interp::shape::Piece;
use crate::interp::stop::unsupported;
use crate::ir::fold::Operation;
use crate::ir::{Flags, FloatKind, Intrinsic, Opcode, Predicate, Type, Value};

impl Decoder<'_, '_, '_> {
    pub fn lanewise(&mut self, operation: Operation, to: Place, operands: &[Value]) -> Decoded {
        let operands: SmallVec<[Place; 3]> =
            operands.iter().map(|&value| self.place(value)).collect::<Decoded<_>>()?;
        for index in 0..self.lane_count(to.ty) {
            let args: SmallVec<[Place; 3]> =
                operands.iter().map(|&whole| self.lane(whole, index)).collect::<Decoded<_>>()?;
            let to = self.lane(to, index)?;
            self.operate(operation, to, &args)?;
        }
        Ok(())
    }

    /// One operation on scalars.
    pub fn operate(&mut self, mut operation: Operation, to: Place, args: &[Place]) -> Decoded {
        let numbers: Box<[Number]> = args.iter().map(|&arg| self.number(arg)).collect::<Decoded<_>>()?;
        let result = self.number(to)?;
        if matches!(operation.opcode, Opcode::PtrToInt | Opcode::PtrToAddr | Opcode::IntToPtr) {
            operation.opcode = if result.width > numbers[0].width { Opcode::ZExt } else { Opcode::Trunc };
            operation.result = self.cx.int_type(result.width);
        }
        let extremes = [
            (Intrinsic::SMax, Predicate::Sgt),
            (Intrinsic::SMin, Predicate::Slt),
            (Intrinsic::UMax, Predicate::Ugt),
            (Intrinsic::UMin, Predicate::Ult),
        ];
        let extreme = extremes.into_iter().find(|entry| Some(entry.0) == operation.intrinsic);
        if let (Some((_, predicate)), &[a, b]) = (extreme, args) {
            let condition = self.compare(predicate, a, b)?;
            return self.choose(to, condition, a, b);
        }
        match self.quick_form(operation, result, &numbers) {
            Some(op) => self.emit(op),
            None => {
                if let Some(shortcut) = shortcut(operation, result, &numbers) {
                    self.emit(Op::Shortcut(shortcut));
                }
                self.special(Special::Compute { operation, to: result, args: numbers });
            }
        }
        Ok(())
    }

    /// The operation that does it on machine words, if there is one.
    fn quick_form(&self, operation: Operation, to: Number, args: &[Number]) -> Option<Op> {
        let Operation { opcode, flags, .. } = operation;
        let (first, last) = (*args.first()?, *args.get(1).unwrap_or(&args[0]));
        let width = u8::try_from(first.width).ok().filter(|_| first.width.max(to.width) <= 64)?;
        let binary = Binary { to: to.reg, a: first.reg, b: last.reg, flags, width };
        Some(match (first.float, opcode) {
            (None, Opcode::Add) => Op::Add(binary),
            (None, Opcode::Mul) => Op::Mul(binary),
            (None, Opcode::ICmp) => Op::Compare(operation.predicate?, binary),
            (None, Opcode::Trunc | Opcode::ZExt | Opcode::SExt) => Op::Cast {
                opcode,
                flags,
                to: to.reg,
                from: first.reg,
                to_width: to.width as u8,
                from_width: width,
            },
            (None, _) if opcode.is_binary() => Op::Integer(opcode, binary),
            (Some(FloatKind::Float | FloatKind::Double), _) => match (opcode, operation.intrinsic, args) {
                (Opcode::FCmp, ..) => Op::FloatCompare(operation.predicate?, binary),
                (_, Some(Intrinsic::FMulAdd), [_, _, addend]) => {
                    Op::MulAdd { product: binary, addend: addend.reg, is_fused: self.target_fuses() }
                }
                _ => return opcode.is_binary().then_some(Op::Float(opcode, binary)),
            },
            _ => return None,
        })
    }

    /// Of today's targets, only x86 may lack a fused multiply-add.
    fn target_fuses(&self) -> bool {
        let features =
            self.cx.quoted_attribute(self.cx.function_attributes(self.func.global()), "target-features");
        let has = |list: &[u8], name: &[u8]| list.split(|&byte| byte == b',').any(|feature| feature == name);
        features.is_none_or(|list| has(list, b"+fma") || !has(list, b"+sse2"))
    }

    fn number(&self, place: Place) -> Decoded<Number> {
        let float = self.cx.float_kind(place.ty);
        let is_scalar =
            float.is_some() || self.cx.int_width(place.ty).or(self.cx.address_space(place.ty)).is_some();
        match self.cx.bit_size(place.ty) {
            Some(width) if is_scalar => Ok(Number { reg: place.reg, width: width as u32, float }),
            _ => unsupported("arithmetic on this type"),
        }
    }

    /// A new scalar of type `ty`.
    fn derive(&mut self, operation: Operation, args: &[Place]) -> Decoded<Place> {
        let to = self.fresh(operation.result)?;
        self.operate(operation, to, args)?;
        Ok(to)
    }

    pub fn binary(&mut self, opcode: Opcode, a: Place, b: Place) -> Decoded<Place> {
        self.derive(plain(opcode, a.ty), &[a, b])
    }

    pub fn cast(&mut self, opcode: Opcode, value: Place, ty: Type) -> Decoded<Place> {
        self.derive(plain(opcode, ty), &[value])
    }

    pub fn compare(&mut self, predicate: Predicate, a: Place, b: Place) -> Decoded<Place> {
        let opcode = if self.cx.float_kind(a.ty).is_some() { Opcode::FCmp } else { Opcode::ICmp };
        self.derive(Operation { predicate: Some(predicate), ..plain(opcode, Type::I1) }, &[a, b])
    }

    pub fn apply(&mut self, intrinsic: Intrinsic, args: &[Place]) -> Decoded<Place> {
        self.derive(Operation { intrinsic: Some(intrinsic), ..plain(Opcode::Call, args[0].ty) }, args)
    }

    /// `select` on one bit, of values of any type.
    pub fn choose(&mut self, to: Place, condition: Place, if_true: Place, if_false: Place) -> Decoded {
        for word in 0..self.words(to.ty)? {
            let (to, if_true, if_false) = (to.reg + word, if_true.reg + word, if_false.reg + word);
            self.emit(Op::Select { to, condition: condition.reg, if_true, if_false });
        }
        Ok(())
    }

    pub fn select(&mut self) -> Decoded {
        let places = [self.result()?, self.operand(0)?, self.operand(1)?, self.operand(2)?];
        let [to, condition, if_true, if_false] = places;
        if !self.is_vector(condition.ty) {
            return self.choose(to, condition, if_true, if_false);
        }
        for index in 0..self.lane_count(to.ty) {
            let [to, condition, if_true, if_false] = places.map(|whole| self.lane(whole, index));
            self.choose(to?, condition?, if_true?, if_false?)?;
        }
        Ok(())
    }

    pub fn freeze(&mut self) -> Decoded {
        let (to, from) = (self.result()?, self.operand(0)?);
        for (word, piece) in (0..).zip(self.shape(to.ty)?.iter()) {
            self.emit(Op::Freeze { to: to.reg + word, from: from.reg + word, width: piece.width });
        }
        Ok(())
    }

    /// `bitcast`.
    pub fn reinterpret(&mut self, to: Place, from: Place) -> Decoded {
        let (to_shape, from_shape) = (self.shape(to.ty)?, self.shape(from.ty)?);
        let cut = |piece: &Piece| (piece.offset, piece.width);
        if to_shape.iter().map(cut).eq(from_shape.iter().map(cut)) {
            return self.copy(to, from);
        }
        self.special(Special::Repack { to: to.reg, from: from.reg, to_shape, from_shape });
        Ok(())
    }
}

fn shortcut(operation: Operation, to: Number, args: &[Number]) -> Option<Shortcut> {
    let kind = match (operation.opcode, operation.intrinsic) {
        (Opcode::FPExt | Opcode::FPTrunc, _) => Unary::Convert,
        (Opcode::SIToFP, _) => Unary::FromSigned,
        (Opcode::FPToSI, _) => Unary::ToSigned,
        (Opcode::FNeg, _) => Unary::Negate,
        (_, Some(Intrinsic::FAbs)) => Unary::Absolute,
        (_, Some(Intrinsic::Sqrt)) => Unary::SquareRoot,
        _ => return None,
    };
    let width = |number: &Number| {
        let is_native = matches!(number.float, None | Some(FloatKind::Float | FloatKind::Double));
        (is_native && number.width <= 64).then_some(number.width as u8)
    };
    Some(Shortcut {
        kind,
        to: to.reg,
        from: args.first()?.reg,
        to_width: width(&to)?,
        from_width: width(&args[0])?,
    })
}

pub fn plain(opcode: Opcode, result: Type) -> Operation {
    Operation { opcode, flags: Flags::empty(), predicate: None, intrinsic: None, result }
}
