//! Identities of binary operators and casts.

use super::Simplifier;
use crate::ir::fold::Float;
use crate::ir::{ConstKind, Flags, InstData, Opcode, Value};

impl Simplifier<'_> {
    pub(super) fn binary(&self, data: &InstData, left: Value, right: Value) -> Option<Value> {
        if self.is_poison(left) || self.is_poison(right) {
            return Some(self.cx.poison(data.ty));
        }
        let mirrored = || data.opcode.is_commutative().then(|| self.ordered(data, right, left))?;
        self.ordered(data, left, right).or_else(mirrored)
    }

    /// The rules for `x op y`, with no regard to commutativity.
    fn ordered(&self, data: &InstData, x: Value, y: Value) -> Option<Value> {
        use Opcode::*;
        let zero = || Some(self.cx.zero(data.ty).into());
        // The other operand of `value`, if that is a commutative `opcode` of `known`.
        let partner = |value, opcode, known| match self.operands_of(value, opcode)? {
            [a, b] if b == known => Some(a),
            [a, b] => (a == known).then_some(b),
        };
        match data.opcode {
            Add | Sub | Or | Xor | Shl | LShr | AShr if self.is_zero(y) => Some(x),
            Mul | UDiv | SDiv if self.is_one(y) => Some(x),
            And if self.is_all_ones(y) => Some(x),
            And | Or if x == y => Some(x),
            Mul | And | UDiv | SDiv | URem | SRem | Shl | LShr | AShr if self.is_zero(x) => Some(x),
            Or | AShr if self.is_all_ones(x) => Some(x),
            Sub | Xor | URem | SRem if x == y => zero(),
            URem | SRem if self.is_one(y) => zero(),

            Add => self.operands_of(x, Sub).and_then(|[a, b]| (b == y).then_some(a)),
            Sub => partner(x, Add, y)
                .or_else(|| self.operands_of(y, Sub).and_then(|[a, b]| (a == x).then_some(b))),
            Xor => partner(x, Xor, y),
            And | Or if partner(x, data.opcode, y).is_some() => Some(x),
            And if partner(x, Or, y).is_some() => Some(y),
            Or if partner(x, And, y).is_some() => Some(y),
            And if partner(x, Xor, y).is_some_and(|mask| self.is_all_ones(mask)) => zero(),
            And => self.mask_keeps_all(x, y).then_some(x),
            UDiv | SDiv if self.cannot_wrap(x, data.opcode == SDiv) => partner(x, Mul, y),
            LShr | AShr if self.cannot_wrap(x, data.opcode == AShr) => {
                self.operands_of(x, Shl).and_then(|[a, b]| (b == y).then_some(a))
            }
            FAdd | FSub | FMul | FDiv => self.is_neutral_float(data, y).then_some(x),
            _ => None,
        }
    }

    fn cannot_wrap(&self, value: Value, signed: bool) -> bool {
        let flag = if signed { Flags::NSW } else { Flags::NUW };
        value.as_inst().is_some_and(|inst| self.func[inst].flags.contains(flag))
    }

    /// Whether `mask` has every bit that the zero-extension `value` can have.
    fn mask_keeps_all(&self, value: Value, mask: Value) -> bool {
        let width = |[source]: [Value; 1]| self.cx.int_width(self.cx.scalar_type(self.type_of(source)));
        let narrow = self.operands_of(value, Opcode::ZExt).and_then(width);
        narrow.zip(self.int(mask)).is_some_and(|(width, mask)| mask.resize(width, false).is_all_ones())
    }

    /// Whether `x op operand` is `x` for every float `x`, the sign of a zero included.
    fn is_neutral_float(&self, data: &InstData, operand: Value) -> bool {
        let (Some(&ConstKind::Float(bytes)), Some(kind)) =
            (self.lane(operand), self.cx.float_kind(self.cx.scalar_type(data.ty)))
        else {
            return false;
        };
        let float = Float { kind, bits: u128::from_le_bytes(bytes) };
        match data.opcode {
            Opcode::FMul | Opcode::FDiv => float.bits == float.rounded_like(1.0).bits,
            opcode => {
                float.is_zero()
                    && (float.is_negative() == (opcode == Opcode::FAdd) || data.flags.contains(Flags::NSZ))
            }
        }
    }

    /// A cast that changes nothing, or that undoes the one before it.
    pub(super) fn cast(&self, data: &InstData, source: Value) -> Option<Value> {
        use Opcode::*;
        if data.opcode == BitCast && self.type_of(source) == data.ty {
            return Some(source);
        }
        let inner = source.as_inst()?;
        let is_undone = match (self.func[inner].opcode, data.opcode) {
            (ZExt | SExt, Trunc) | (BitCast, BitCast) => true,
            (Trunc, ZExt | SExt) => self.cannot_wrap(source, data.opcode == SExt),
            _ => false,
        };
        is_undone.then(|| self.func.operand(inner, 0)).filter(|&original| self.type_of(original) == data.ty)
    }
}
