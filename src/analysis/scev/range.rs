//! The least and the greatest value of an expression, and whether its arithmetic can wrap.

use super::{Evolution, Expr, Operator};
use crate::analysis::Loop;
use crate::analysis::conditions::{Conditions, type_range};
use crate::ir::{Flags, Opcode};

/// Both ends are included.
type Interval = (i128, i128);

#[derive(Clone, Copy, Debug)]
pub struct Ranges {
    pub signed: Interval,
    pub unsigned: Interval,
    /// `nsw` and `nuw`, for a sum, a product or a recurrence that does not wrap in that sense.
    pub exact: Flags,
}

impl Ranges {
    pub fn get(self, signed: bool) -> Interval {
        if signed { self.signed } else { self.unsigned }
    }

    /// From what each reading gives without wrapping, where that fits in `width` bits.
    fn new(width: u32, signed: Option<Interval>, unsigned: Option<Interval>) -> Self {
        let fitting = |interval: Option<Interval>, is_signed| {
            interval.filter(|&interval| intersect(interval, type_range(width, is_signed)) == interval)
        };
        let (signed, unsigned, mut exact) = (fitting(signed, true), fitting(unsigned, false), Flags::empty());
        exact.set(Flags::NSW, signed.is_some());
        exact.set(Flags::NUW, unsigned.is_some());
        let reread = |interval: Option<Interval>, as_signed: bool| {
            let (full, period) =
                (type_range(width, as_signed), if as_signed { -1 << width } else { 1 << width });
            let shifted = interval.map(|(least, greatest)| (least + period, greatest + period));
            fitting(interval, as_signed).or(fitting(shifted, as_signed)).unwrap_or(full)
        };
        Self {
            signed: intersect(signed.unwrap_or(type_range(width, true)), reread(unsigned, true)),
            unsigned: intersect(unsigned.unwrap_or(type_range(width, false)), reread(signed, false)),
            exact,
        }
    }
}

fn intersect(first: Interval, second: Interval) -> Interval {
    (first.0.max(second.0), first.1.min(second.1))
}

fn sum(first: Interval, second: Interval) -> Option<Interval> {
    Some((first.0.checked_add(second.0)?, first.1.checked_add(second.1)?))
}

fn product(first: Interval, second: Interval) -> Option<Interval> {
    let corners = [(first.0, second.0), (first.0, second.1), (first.1, second.0), (first.1, second.1)];
    corners.iter().try_fold((i128::MAX, i128::MIN), |(least, greatest), &(left, right)| {
        left.checked_mul(right).map(|corner| (least.min(corner), greatest.max(corner)))
    })
}

impl Evolution<'_> {
    /// What holds wherever `expr` is defined. Its type must be [modelled](Self::is_modelled).
    pub fn ranges(&mut self, expr: Expr) -> Ranges {
        self.ranges_given(expr, &Conditions::default())
    }

    /// What holds where the `known` conditions do.
    pub fn ranges_given(&mut self, expr: Expr, known: &Conditions) -> Ranges {
        let (node, width) = (self[expr].clone(), self.width(expr));
        let parts: Vec<Ranges> =
            node.operands.iter().map(|&operand| self.ranges_given(operand, known)).collect();
        let fold = |signed, combine: &dyn Fn(Interval, Interval) -> Option<Interval>| {
            parts[1..].iter().try_fold(parts[0].get(signed), |so_far, part| combine(so_far, part.get(signed)))
        };
        let (signed, unsigned) = match node.operator {
            Operator::Add => return Ranges::new(width, fold(true, &sum), fold(false, &sum)),
            Operator::Mul => return Ranges::new(width, fold(true, &product), fold(false, &product)),
            Operator::Recurrence(lp) => return self.recurrence_ranges(expr, lp, parts[0], parts[1]),
            Operator::Constant(value) => (Some((value.into(), value.into())), None),
            Operator::Cast(Opcode::ZExt) => (None, Some(parts[0].unsigned)),
            Operator::Cast(Opcode::SExt) => (Some(parts[0].signed), None),
            Operator::Cast(_) => (Some(parts[0].signed), Some(parts[0].unsigned)),
            Operator::UDiv => {
                (None, fold(false, &|top, bottom| Some((top.0 / bottom.1.max(1), top.1 / bottom.0.max(1)))))
            }
            Operator::Extremum { signed, greatest } => {
                let pick = if greatest { i128::max } else { i128::min };
                let interval =
                    fold(signed, &|left, right| Some((pick(left.0, right.0), pick(left.1, right.1))));
                if signed { (interval, None) } else { (None, interval) }
            }
            Operator::Unknown(value) => {
                // Conditions that contradict each other give an empty range.
                let ranges = known
                    .ranges(self.cx, self.func, value)
                    .filter(|both| both.iter().all(|range| range.0 <= range.1));
                ranges.map(|[signed, unsigned]| (signed, unsigned)).unzip()
            }
        };
        Ranges { exact: Flags::empty(), ..Ranges::new(width, signed, unsigned) }
    }

    fn recurrence_ranges(&mut self, expr: Expr, lp: Loop, start: Ranges, step: Ranges) -> Ranges {
        let (width, iterations) = (self.width(expr), self.counts(lp).max.map(|max| (0, max)));
        let mut promised = self.promises.get(&expr).copied().unwrap_or_default();
        if promised.contains(Flags::NSW) && start.signed.0 >= 0 && step.signed.0 >= 0 {
            promised |= Flags::NUW;
        }
        let reading = |signed, promise| {
            let reached = iterations
                .and_then(|iterations| sum(start.get(signed), product(step.get(signed), iterations)?));
            if !promised.contains(promise) {
                return reached;
            }
            let (full, start, step) = (type_range(width, signed), start.get(signed), step.get(signed));
            let monotonic =
                (if step.0 >= 0 { start.0 } else { full.0 }, if step.1 <= 0 { start.1 } else { full.1 });
            Some(intersect(monotonic, reached.unwrap_or(full)))
        };
        Ranges::new(width, reading(true, Flags::NSW), reading(false, Flags::NUW))
    }

    /// How many low bits of `expr` are sure to be zero.
    pub fn trailing_zeros(&self, expr: Expr) -> u32 {
        let parts = self[expr].operands.iter().map(|&operand| self.trailing_zeros(operand));
        let zeros = match self[expr].operator {
            Operator::Constant(value) => value.trailing_zeros(),
            Operator::Mul => parts.sum(),
            Operator::UDiv => 0,
            _ => parts.min().unwrap_or(0),
        };
        zeros.min(self.width(expr))
    }
}
