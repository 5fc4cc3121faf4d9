//! Comparisons whose answer follows from their operands, and choices that depend on one.

use std::cmp::Ordering;

use super::{Simplifier, is_never_null};
use crate::analysis::alias::Address;
use crate::analysis::conditions::{Conditions, as_comparison};
use crate::ir::fold::{integer, word};
use crate::ir::{Const, ConstKind, InstData, Int, Intrinsic, Opcode, Predicate, Type, Value};

impl Simplifier<'_> {
    pub(super) fn icmp(&self, data: &InstData, left: Value, right: Value) -> Option<Value> {
        let (predicate, left, right) = match (data.predicate()?, left) {
            (predicate, Value::Const(_)) => (predicate.swapped(), right, left),
            (predicate, _) => (predicate, left, right),
        };
        if self.is_poison(left) || self.is_poison(right) {
            return Some(self.cx.poison(data.ty));
        } else if data.ty != Type::I1 {
            return None;
        }
        let answer =
            self.decide(predicate, left, right).map(|holds| if holds { Value::TRUE } else { Value::FALSE });
        answer.or_else(|| self.tested_bit(predicate, left, right))
    }

    /// The `i1` that is compared, perhaps widened, to get the same `i1` back.
    fn tested_bit(&self, predicate: Predicate, left: Value, right: Value) -> Option<Value> {
        let bit = self.operands_of(left, Opcode::ZExt).map_or(left, |[narrow]| narrow);
        let is_identity = match predicate {
            Predicate::Ne | Predicate::Ugt => self.is_zero(right),
            Predicate::Eq => self.is_one(right),
            _ => false,
        };
        (is_identity && self.type_of(bit) == Type::I1).then_some(bit)
    }

    fn decide(&self, predicate: Predicate, left: Value, right: Value) -> Option<bool> {
        if left == right {
            return Some(word::holds(predicate, Ordering::Equal));
        } else if let Some(order) = self.order_against_limit(predicate.is_signed(), right)
            && word::holds(predicate, order) == word::holds(predicate, Ordering::Equal)
        {
            return Some(word::holds(predicate, order));
        } else if self.cx.address_space(self.type_of(left)).is_some() {
            let differ = predicate.is_equality() && self.are_different_addresses(left, right);
            return differ.then_some(predicate == Predicate::Ne);
        }
        if let Some([_, Value::Const(one), Value::Const(other)]) = self.operands_of(left, Opcode::Select) {
            let holds =
                |arm: Const| Some(integer::compare(predicate, self.int(arm.into())?, self.int(right)?));
            return holds(one).filter(|&answer| holds(other) == Some(answer));
        }
        let is_worth_solving = self.is_bounded_by(left, right) || self.is_bounded_by(right, left);
        is_worth_solving.then(|| Conditions::default().implies(self.cx, self.func, predicate, left, right))?
    }

    /// How every other value compares with `limit`, if that is the least or the greatest of its type.
    fn order_against_limit(&self, signed: bool, limit: Value) -> Option<Ordering> {
        if !signed && self.is_zero(limit) {
            return Some(Ordering::Greater);
        }
        let limit = self.int(limit)?;
        match (signed, limit.is_negative()) {
            (false, _) => limit.is_all_ones().then_some(Ordering::Less),
            _ if limit.width() > 16 && limit.to_i64().is_some_and(|small| i16::try_from(small).is_ok()) => {
                None
            }
            (true, true) => (*limit == Int::signed_min(limit.width())).then_some(Ordering::Greater),
            (true, false) => (*limit == Int::signed_max(limit.width())).then_some(Ordering::Less),
        }
    }

    /// Whether the instruction that computes `value` may say how it compares with `other`.
    fn is_bounded_by(&self, value: Value, other: Value) -> bool {
        let Value::Inst(inst) = value else { return false };
        let narrows = matches!(self.func[inst].opcode, Opcode::ZExt | Opcode::SExt | Opcode::And)
            || self.func.intrinsic(self.cx, inst).is_some();
        (narrows && other.as_const().is_some())
            || (self.func[inst].opcode != Opcode::Phi
                && self.func.operands(inst).iter().take(3).any(|&x| x == other))
    }

    fn are_different_addresses(&self, left: Value, right: Value) -> bool {
        if self.cx.const_kind(right) == Some(&ConstKind::Zero) {
            return is_never_null(self.cx, self.func, left);
        }
        let split = |pointer| Address::constant_offset(self.cx, self.func, pointer);
        let bits = self
            .cx
            .address_space(self.type_of(left))
            .map_or(0, |space| self.cx.data_layout.index_bits(space));
        split(left).zip(split(right)).is_some_and(|((base, offset), (other_base, other_offset))| {
            base == other_base && (offset ^ other_offset).trailing_zeros() < bits.min(64)
        })
    }

    /// `a == b ? a : b` is `b`. Not for pointers, which may be equal and yet point to different objects.
    pub(super) fn select_of_equals(
        &self,
        condition: Value,
        if_true: Value,
        if_false: Value,
    ) -> Option<Value> {
        let (predicate, left, right) = as_comparison(self.func, condition)?;
        let chooses_between_them = [(left, right), (right, left)].contains(&(if_true, if_false));
        (predicate.is_equality() && chooses_between_them && self.cx.int_width(self.type_of(left)).is_some())
            .then_some(if predicate == Predicate::Eq { if_false } else { if_true })
    }

    pub(super) fn extremum(&self, extremum: Intrinsic, left: Value, right: Value) -> Option<Value> {
        let wins = match extremum {
            Intrinsic::SMax => Predicate::Sge,
            Intrinsic::SMin => Predicate::Sle,
            Intrinsic::UMax => Predicate::Uge,
            _ => Predicate::Ule,
        };
        self.cx.int_width(self.type_of(left))?;
        let winner = |(one, other)| (self.decide(wins, one, other) == Some(true)).then_some(one);
        [(left, right), (right, left)].into_iter().find_map(winner)
    }
}
