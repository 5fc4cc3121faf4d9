//! The expression that one instruction computes.

use super::{Counter, Evolution, Expr, Operator, is_greater};
use crate::analysis::conditions::as_comparison;
use crate::ir::{Detail, Flags, Inst, Intrinsic, Opcode, TypeData, Value};

impl Evolution<'_> {
    pub(super) fn translate(&mut self, inst: Inst) -> Option<Expr> {
        let (cx, func) = (self.cx, self.func);
        let (opcode, ty, operands) = (func[inst].opcode, func[inst].ty, func.operands(inst));
        match opcode {
            Opcode::Phi => self.translate_phi(inst),
            Opcode::Gep => self.translate_gep(inst, func.operand(inst, 0)),
            Opcode::Select => self.translate_select(operands[0], operands[1], operands[2]),
            Opcode::Trunc | Opcode::ZExt | Opcode::SExt | Opcode::PtrToInt => {
                let source = self.modelled(operands[0])?;
                let source = self.as_integer(source);
                Some(self.resize(source, ty, opcode == Opcode::SExt))
            }
            Opcode::Call => {
                let (signed, greatest) = match func.intrinsic(cx, inst)? {
                    Intrinsic::SMax => (true, true),
                    Intrinsic::SMin => (true, false),
                    Intrinsic::UMax => (false, true),
                    Intrinsic::UMin => (false, false),
                    _ => return None,
                };
                let &[left, right] = func.call_args(cx, inst) else { return None };
                let (left, right) = (self.modelled(left)?, self.modelled(right)?);
                Some(self.extremum(signed, greatest, left, right))
            }
            _ if opcode.is_binary() => self.translate_binary(inst),
            _ => None,
        }
    }

    pub(super) fn modelled(&mut self, value: Value) -> Option<Expr> {
        self.is_modelled(self.func.type_of(self.cx, value)).then(|| self.of(value))
    }

    fn translate_binary(&mut self, inst: Inst) -> Option<Expr> {
        let data = self.func[inst];
        let (left, right) = (self.of(self.func.operand(inst, 0)), self.of(self.func.operand(inst, 1)));
        let width = i128::from(self.width(left));
        Some(match (data.opcode, self.as_constant(right)) {
            (Opcode::Add, _) => self.add(&[left, right]),
            (Opcode::Or, _) if data.flags.contains(Flags::DISJOINT) => self.add(&[left, right]),
            (Opcode::Sub, _) => self.subtract(left, right),
            (Opcode::Xor, Some(-1)) => self.subtract(right, left),
            (Opcode::Mul, _) => self.multiply(&[left, right]),
            (Opcode::UDiv, _) => self.divide(left, right),
            (Opcode::Shl, Some(shift @ 0..)) if shift < width => self.scale(left, 1 << shift),
            (Opcode::LShr, Some(shift @ 0..)) if shift < width => {
                let divisor = self.constant(data.ty, 1 << shift);
                self.divide(left, divisor)
            }
            (Opcode::And, Some(_)) => self.mask(left, self.as_unsigned_constant(right)?)?,
            _ => return None,
        })
    }

    /// `expr & mask`, if the mask is one run of ones.
    fn mask(&mut self, expr: Expr, mask: i128) -> Option<Expr> {
        let (ty, unit) = (self[expr].ty, mask & -mask);
        (mask != 0 && mask & (mask + unit) == 0).then_some(())?;
        let divisor = self.constant(ty, unit);
        let mut kept = self.divide(expr, divisor);
        if mask + unit < 1 << self.width(expr) {
            let low_bits = self.resize(kept, self.cx.int_type(mask.count_ones()), false);
            kept = self.resize(low_bits, ty, false);
        }
        Some(self.scale(kept, unit))
    }

    /// The address that `gep` would compute from `base`, or its offset alone for an integer zero.
    fn translate_gep(&mut self, gep: Inst, base: Value) -> Option<Expr> {
        let (cx, func) = (self.cx, self.func);
        let Detail::Gep { source: mut ty } = func[gep].detail else { return None };
        let index_type = cx.int_type(self.width_of(func[gep].ty));
        let mut terms = vec![self.of(base)];
        for (position, &index) in func.operands(gep)[1..].iter().enumerate() {
            if position > 0 && matches!(cx.structure_of(ty), TypeData::Struct { .. }) {
                let field = cx.as_int(index)?.to_u64()?;
                terms.push(self.constant(index_type, cx.field_offset(ty, field as usize)?.into()));
                ty = cx.element_type(ty, field)?;
            } else {
                ty = if position > 0 { cx.element_type(ty, 0)? } else { ty };
                let index = self.modelled(index)?;
                let index = self.resize(index, index_type, true);
                terms.push(self.scale(index, cx.alloc_size(ty)?.into()));
            }
        }
        Some(self.add(&terms))
    }

    fn translate_select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Option<Expr> {
        let (predicate, left, right) =
            as_comparison(self.func, condition).filter(|test| !test.0.is_equality())?;
        let picks_left = (if_true, if_false) == (left, right);
        let is_integer = self.cx.int_width(self.func.type_of(self.cx, left)).is_some();
        (is_integer && (picks_left || (if_true, if_false) == (right, left))).then_some(())?;
        let (left, right) = (self.of(left), self.of(right));
        Some(self.extremum(predicate.is_signed(), is_greater(predicate) == picks_left, left, right))
    }

    fn translate_phi(&mut self, phi: Inst) -> Option<Expr> {
        let (func, block) = (self.func, self.func.block_of(phi));
        let (first, _) = func.incoming(phi).next()?;
        if func.incoming(phi).all(|entry| entry.0 == first) {
            return Some(self.of(first));
        }
        let lp = self.loops.loop_of(block)?;
        let counter = Counter::of(func, self.loops, lp, phi)?;
        let step = match func[counter.increment].opcode {
            Opcode::Gep => {
                let zero = self.cx.int(self.cx.int_type(self.width_of(func[phi].ty)), 0);
                self.translate_gep(counter.increment, zero)?
            }
            opcode => {
                let step = self.of(counter.step);
                self.scale(step, if opcode == Opcode::Sub { -1 } else { 1 })
            }
        };
        (self.is_invariant(step, lp) || self[step].operator == Operator::Recurrence(lp)).then_some(())?;
        let start = self.of(counter.start);
        let expr = self.recurrence(lp, start, step);
        self.record_promises(lp, phi, counter, expr);
        Some(expr)
    }
}
