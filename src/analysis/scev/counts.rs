//! How often a loop takes its back edge, given the guards and assumptions before it.

use std::rc::Rc;

use super::{Counter, Evolution, Expr, MAX_DEPTH, MAX_SIZE, Operator, is_greater};
use crate::analysis::Loop;
use crate::analysis::conditions::{Conditions, as_comparison, type_range};
use crate::ir::{Block, Flags, Inst, Opcode, Predicate, Value};

/// Each count is of back edges taken, which is one less than the times that the header runs.
#[derive(Debug, Default)]
pub struct Counts {
    /// Each exiting block, with the count at which it would leave if no other did first.
    pub exits: Vec<(Block, Option<Expr>)>,
    pub exact: Option<Expr>,
    /// The least of the known counts in `exits`.
    pub symbolic_max: Option<Expr>,
    pub max: Option<i128>,
}

/// The loop goes on while `counter predicate limit`.
struct Test {
    predicate: Predicate,
    counter: Expr,
    start: Expr,
    step: i128,
    limit: Expr,
    /// If so, a counter that promises not to wrap must stop at the limit: nothing else can stop it.
    is_only_exit: bool,
}

impl Evolution<'_> {
    pub fn counts(&mut self, lp: Loop) -> Rc<Counts> {
        if !self.counts.contains_key(&lp) && self.depth < MAX_DEPTH {
            // The ranges that go into a count must do without it.
            self.counts.insert(lp, Rc::default());
            self.depth += 1;
            let counts = self.count(lp);
            self.depth -= 1;
            self.counts.insert(lp, Rc::new(counts));
        }
        self.counts.get(&lp).cloned().unwrap_or_default()
    }

    fn count(&mut self, lp: Loop) -> Counts {
        let known = Conditions::at_start(self.cx, self.func, self.dominators, self.loops.header(lp));
        let mut exiting: Vec<Block> = self.loops.exit_edges(self.func, lp).map(|edge| edge.0).collect();
        exiting.dedup();
        let latch = self.loops.latch(self.func, lp);
        let mut counts = Counts::default();
        for &block in &exiting {
            let runs_each_time = latch.is_some_and(|latch| self.dominators.dominates(block, latch));
            let has_room = counts.symbolic_max.is_none_or(|max| self[max].size <= MAX_SIZE);
            let found = (runs_each_time && has_room)
                .then(|| self.exit_count(lp, block, exiting.len() == 1, &known))
                .flatten();
            counts.exits.push((block, found.map(|found| found.0)));
            if let Some((count, max)) = found {
                counts.max = Some(counts.max.map_or(max, |other| other.min(max)));
                counts.symbolic_max =
                    Some(counts.symbolic_max.map_or(count, |other| self.least_count(other, count)));
            }
        }
        counts.exact = counts.symbolic_max.filter(|_| counts.exits.iter().all(|exit| exit.1.is_some()));
        counts
    }

    fn least_count(&mut self, first: Expr, second: Expr) -> Expr {
        let ty = self.cx.int_type(self.width(first).max(self.width(second)));
        let (first, second) = (self.resize(first, ty, false), self.resize(second, ty, false));
        self.extremum(false, false, first, second)
    }

    /// The count, and a constant that it does not exceed.
    fn exit_count(
        &mut self,
        lp: Loop,
        block: Block,
        is_only_exit: bool,
        known: &Conditions,
    ) -> Option<(Expr, i128)> {
        let test = self.exit_test(lp, block, is_only_exit)?;
        let (count, bound) = match test.predicate {
            Predicate::Eq => return None,
            Predicate::Ne => (self.count_until_equal(&test)?, i128::MAX),
            _ => self.count_until_past(&test, known)?,
        };
        (self[count].size <= MAX_SIZE).then(|| (count, bound.min(self.ranges_given(count, known).unsigned.1)))
    }

    fn exit_test(&mut self, lp: Loop, block: Block, is_only_exit: bool) -> Option<Test> {
        let (condition, if_true, if_false) = self.func.conditional_branch(block)?;
        let (predicate, left, right) = as_comparison(self.func, condition)?;
        let predicate = match (self.loops.contains(lp, if_true), self.loops.contains(lp, if_false)) {
            (true, false) => predicate,
            (false, true) => predicate.inverse(),
            _ => return None,
        };
        let (left, right) = (self.modelled(left)?, self.modelled(right)?);
        let (left, right) = (self.at_scope(left, Some(lp)), self.at_scope(right, Some(lp)));
        let (predicate, counter, limit) = if self.is_invariant(left, lp) {
            (predicate.swapped(), right, left)
        } else {
            (predicate, left, right)
        };
        (self[counter].operator == Operator::Recurrence(lp) && self.is_invariant(limit, lp)).then_some(())?;
        let step = self.as_constant(self[counter].operands[1])?;
        Some(Test {
            predicate,
            counter,
            start: self.as_integer(self[counter].operands[0]),
            step,
            limit: self.as_integer(limit),
            is_only_exit,
        })
    }

    fn count_until_equal(&mut self, test: &Test) -> Option<Expr> {
        let difference = self.subtract(test.limit, test.start);
        let (distance, stride) = (self.scale(difference, test.step.signum()), test.step.abs());
        let is_multiple = match self.as_unsigned_constant(distance) {
            Some(distance) => distance % stride == 0,
            None => stride.count_ones() == 1 && self.trailing_zeros(distance) >= stride.trailing_zeros(),
        };
        let stride = self.constant(self[distance].ty, stride);
        let must_land = test.is_only_exit
            && self
                .promises
                .get(&test.counter)
                .is_some_and(|flags| flags.contains(Flags::NSW) || (test.step > 0 && !flags.is_empty()));
        (is_multiple || must_land).then(|| self.divide(distance, stride))
    }

    fn count_until_past(&mut self, test: &Test, known: &Conditions) -> Option<(Expr, i128)> {
        let (signed, rises, stride) = (test.predicate.is_signed(), test.step > 0, test.step.abs());
        (rises != is_greater(test.predicate)).then_some(())?;
        let is_inclusive =
            matches!(test.predicate, Predicate::Sle | Predicate::Sge | Predicate::Ule | Predicate::Uge);
        let (full, direction) = (type_range(self.width(test.start), signed), test.step.signum());
        let (starts, limits) = (
            self.ranges_given(test.start, known).get(signed),
            self.ranges_given(test.limit, known).get(signed),
        );
        let (room, span) = if rises {
            (full.1 - limits.1, limits.1 - starts.0)
        } else {
            (limits.0 - full.0, starts.1 - limits.0)
        };
        let overshoot = stride - 1 + i128::from(is_inclusive);
        let promise = if signed { Flags::NSW } else { Flags::NUW };
        let must_stop =
            test.is_only_exit && (signed || rises) && self.ranges(test.counter).exact.contains(promise);
        // Otherwise the counter may jump the limit and wrap.
        (room >= overshoot || must_stop).then_some(())?;
        let end = self.offset(test.limit, direction * i128::from(is_inclusive));
        let (low, high) = if rises { (test.start, end) } else { (end, test.start) };
        let end = if self.is_at_most(low, high, signed, known) {
            end
        } else {
            self.extremum(signed, rises, test.start, end)
        };
        let difference = self.subtract(end, test.start);
        let distance = self.scale(difference, direction);
        let bound = (span + overshoot.min(room)).max(0) / stride;
        Some((self.divide_rounding_up(distance, stride), bound))
    }

    fn divide_rounding_up(&mut self, distance: Expr, stride: i128) -> Expr {
        let ty = self[distance].ty;
        let (divisor, one) = (self.constant(ty, stride), self.constant(ty, 1));
        if self.ranges(distance).unsigned.1 + stride - 1 <= type_range(self.width(distance), false).1 {
            let padded = self.offset(distance, stride - 1);
            return self.divide(padded, divisor);
        }
        let first = self.extremum(false, false, one, distance);
        let rest = self.subtract(distance, first);
        let rest = self.divide(rest, divisor);
        self.add(&[first, rest])
    }

    fn is_at_most(&mut self, low: Expr, high: Expr, signed: bool, known: &Conditions) -> bool {
        if self.ranges_given(low, known).get(signed).1 <= self.ranges_given(high, known).get(signed).0 {
            return true;
        }
        let (at_most, below) =
            if signed { (Predicate::Sle, Predicate::Slt) } else { (Predicate::Ule, Predicate::Ult) };
        // The guard of a rotated loop tests the value before the first step.
        [(0, 0, at_most), (-1, 0, below), (0, 1, below)].iter().any(|&(down, up, predicate)| {
            let (low, high) = (self.offset(low, down), self.offset(high, up));
            match (self[low].operator, self[high].operator) {
                (Operator::Unknown(low), Operator::Unknown(high)) => {
                    known.implies(self.cx, self.func, predicate, low, high) == Some(true)
                }
                _ => false,
            }
        })
    }

    /// Gives the recurrence of a counter the flags of its increment, if the loop's exit test would
    /// branch on the poison that wrapping makes. Other values may share the expression.
    pub(super) fn record_promises(&mut self, lp: Loop, phi: Inst, counter: Counter, expr: Expr) {
        let (func, increment) = (self.func, self.func[counter.increment]);
        let (Some(latch), &[_, step]) = (self.loops.latch(func, lp), &self[expr].operands[..]) else {
            return;
        };
        let stride = self.as_constant(step).unwrap_or(i128::MIN);
        let flags = match increment.opcode {
            _ if self[expr].operator != Operator::Recurrence(lp) => return,
            Opcode::Add => increment.flags & (Flags::NUW | Flags::NSW),
            Opcode::Sub if stride > type_range(self.width(step), true).0 => increment.flags & Flags::NSW,
            Opcode::Gep if stride > 0 && increment.flags.intersects(Flags::NUSW | Flags::NUW) => Flags::NUW,
            _ => return,
        };
        let tests = |block, subject: Inst| {
            let is_subject = |operand: Value| {
                let cast = operand.as_inst().filter(|&inst| func[inst].opcode.is_cast());
                operand == subject.into() || cast.is_some_and(|cast| func.operand(cast, 0) == subject.into())
            };
            let compared = func.conditional_branch(block).and_then(|branch| as_comparison(func, branch.0));
            compared.is_some_and(|(_, left, right)| is_subject(left) || is_subject(right))
        };
        if tests(self.loops.header(lp), phi) || tests(latch, counter.increment) {
            *self.promises.entry(expr).or_default() |= flags;
        }
        if tests(latch, counter.increment) && self.loops.exit_edges(func, lp).all(|edge| edge.0 == latch) {
            let next = self.add(&[expr, step]);
            *self.promises.entry(next).or_default() |= flags;
        }
    }
}
