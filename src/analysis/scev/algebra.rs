//! Builds expressions in a normal form, so that equal sums and products get equal ids.

use smallvec::SmallVec;

use super::{Evolution, Expr, MAX_DEPTH, MAX_SIZE, Operator};
use crate::analysis::Loop;
use crate::ir::{Flags, Opcode, Type, Value};

type Exprs = SmallVec<[Expr; 4]>;

impl Evolution<'_> {
    /// `value`, wrapped to the width of `ty`.
    pub(super) fn constant(&mut self, ty: Type, value: i128) -> Expr {
        let (width, unused) = (self.width_of(ty), 128 - self.width_of(ty));
        self.intern(Operator::Constant((value << unused >> unused) as i64), self.cx.int_type(width), &[])
    }

    pub fn offset(&mut self, expr: Expr, addend: i128) -> Expr {
        let addend = self.constant(self[expr].ty, addend);
        self.add(&[expr, addend])
    }

    pub(super) fn scale(&mut self, expr: Expr, factor: i128) -> Expr {
        let factor = self.constant(self[expr].ty, factor);
        self.multiply(&[factor, expr])
    }

    pub(super) fn subtract(&mut self, left: Expr, right: Expr) -> Expr {
        let negated = self.scale(right, -1);
        self.add(&[left, negated])
    }

    pub(super) fn recurrence(&mut self, lp: Loop, start: Expr, step: Expr) -> Expr {
        if self.as_constant(step) == Some(0) {
            start
        } else {
            self.intern(Operator::Recurrence(lp), self[start].ty, &[start, step])
        }
    }

    pub(super) fn add(&mut self, terms: &[Expr]) -> Expr {
        let terms = self.collect_like_terms(terms);
        if let Some(lp) = self.latest_loop(&terms) {
            let (mut starts, mut steps, mut others) = (Exprs::new(), Exprs::new(), Exprs::new());
            for &term in &terms {
                if self[term].operator == Operator::Recurrence(lp) {
                    starts.push(self[term].operands[0]);
                    steps.push(self[term].operands[1]);
                } else {
                    if self.is_invariant(term, lp) { &mut starts } else { &mut others }.push(term);
                }
            }
            if starts.len() > 1 {
                let (start, step) = (self.add(&starts), self.add(&steps));
                others.push(self.recurrence(lp, start, step));
                return self.add(&others);
            }
        }
        self.commutative(Operator::Add, terms)
    }

    pub(super) fn multiply(&mut self, factors: &[Expr]) -> Expr {
        let ty = self[factors[0]].ty;
        let (constants, mut factors): (Exprs, Exprs) = self
            .flatten(Operator::Mul, factors)
            .into_iter()
            .partition(|&factor| self.as_constant(factor).is_some());
        let product =
            constants.iter().filter_map(|&factor| self.as_constant(factor)).fold(1, i128::wrapping_mul);
        let coefficient = self.constant(ty, product);
        match (self.as_constant(coefficient), &factors[..]) {
            (Some(0), _) | (_, []) => return coefficient,
            (Some(1), _) => {}
            (_, &[sum]) if self[sum].operator == Operator::Add => {
                let terms: Exprs =
                    self[sum].operands.clone().iter().map(|&term| self.scale(term, product)).collect();
                return self.add(&terms);
            }
            _ => factors.push(coefficient),
        }
        if let Some(lp) = self.latest_loop(&factors).filter(|_| factors.len() > 1)
            && let (fixed, varying) =
                factors.iter().copied().partition::<Exprs, _>(|&factor| self.is_invariant(factor, lp))
            && let [varying] = varying[..]
        {
            let [start, step] =
                [0, 1].map(|part| self.multiply(&[&fixed[..], &[self[varying].operands[part]]].concat()));
            return self.recurrence(lp, start, step);
        }
        self.commutative(Operator::Mul, factors)
    }

    pub(super) fn divide(&mut self, dividend: Expr, divisor: Expr) -> Expr {
        let ty = self[dividend].ty;
        if let [factor, rest] = self[dividend].operands[..]
            && (self[dividend].operator, factor) == (Operator::Mul, divisor)
            && self.ranges(dividend).exact.contains(Flags::NUW)
        {
            return rest;
        }
        match (self.as_unsigned_constant(dividend), self.as_unsigned_constant(divisor)) {
            (_, Some(1)) => dividend,
            (Some(dividend), Some(divisor @ 1..)) => self.constant(ty, dividend / divisor),
            _ => self.intern(Operator::UDiv, ty, &[dividend, divisor]),
        }
    }

    pub(super) fn extremum(&mut self, signed: bool, greatest: bool, left: Expr, right: Expr) -> Expr {
        let (left_range, right_range) = (self.ranges(left).get(signed), self.ranges(right).get(signed));
        if left == right || left_range.1 <= right_range.0 {
            if greatest { right } else { left }
        } else if right_range.1 <= left_range.0 {
            if greatest { left } else { right }
        } else {
            let operator = Operator::Extremum { signed, greatest };
            self.commutative(operator, self.flatten(operator, &[left, right]))
        }
    }

    /// Truncates or extends an integer to `ty`.
    pub(super) fn resize(&mut self, expr: Expr, ty: Type, signed: bool) -> Expr {
        let (node, from, to) = (self[expr].clone(), self.width(expr), self.width_of(ty));
        match node.operator {
            _ if from == to => expr,
            Operator::Constant(value) => {
                self.constant(ty, if signed { value.into() } else { i128::from(value).rem_euclid(1 << from) })
            }
            Operator::Cast(Opcode::Trunc) if to < from => self.resize(node.operands[0], ty, false),
            Operator::Cast(Opcode::ZExt) => self.resize(node.operands[0], ty, false),
            Operator::Cast(Opcode::SExt) if signed || to < from => self.resize(node.operands[0], ty, true),
            Operator::Recurrence(_) if to < from => {
                self.map_operands(expr, |this, operand| this.resize(operand, ty, false))
            }
            _ if to < from => self.intern(Operator::Cast(Opcode::Trunc), ty, &[expr]),
            _ => self.extend(expr, ty, signed),
        }
    }

    fn extend(&mut self, expr: Expr, ty: Type, signed: bool) -> Expr {
        let ranges = self.ranges(expr);
        let signed = signed && (ranges.signed.0 < 0 || ranges.exact.contains(Flags::NSW));
        if ranges.exact.contains(if signed { Flags::NSW } else { Flags::NUW }) {
            let wide = self.map_operands(expr, |this, operand| this.resize(operand, ty, signed));
            if matches!(self[wide].operator, Operator::Recurrence(_))
                && self[wide].operator == self[expr].operator
            {
                *self.promises.entry(wide).or_default() |=
                    Flags::NSW | if signed { Flags::empty() } else { Flags::NUW };
            }
            wide
        } else {
            self.intern(Operator::Cast(if signed { Opcode::SExt } else { Opcode::ZExt }), ty, &[expr])
        }
    }

    /// A pointer's address as an integer. An integer stays as it is.
    pub(super) fn as_integer(&mut self, expr: Expr) -> Expr {
        match self[expr].operator {
            _ if self.cx.address_space(self[expr].ty).is_none() => expr,
            Operator::Unknown(_) => {
                self.intern(Operator::Cast(Opcode::PtrToInt), self.cx.int_type(self.width(expr)), &[expr])
            }
            _ => self.map_operands(expr, Self::as_integer),
        }
    }

    /// `expr` as seen from `scope`: each recurrence of a loop that has ended there becomes its last
    /// value, if the count is known.
    pub fn at_scope(&mut self, expr: Expr, scope: Option<Loop>) -> Expr {
        let has_ended =
            |this: &Self, lp| scope.is_none_or(|scope| !this.loops.contains(lp, this.loops.header(scope)));
        let seen = self.map_operands(expr, |this, operand| this.at_scope(operand, scope));
        let result = match self[expr].operator {
            Operator::Recurrence(lp) if has_ended(self, lp) && self.depth < MAX_DEPTH => {
                let last = self.counts(lp).exact.and_then(|count| self.at_iteration(expr, count));
                self.depth += 1;
                let last = last
                    .filter(|&last| self[last].size <= MAX_SIZE)
                    .map_or(expr, |last| self.at_scope(last, scope));
                self.depth -= 1;
                last
            }
            _ => seen,
        };
        if self[result].size <= MAX_SIZE { result } else { expr }
    }

    fn at_iteration(&mut self, recurrence: Expr, iteration: Expr) -> Option<Expr> {
        let (start, mut step) = (self[recurrence].operands[0], self[recurrence].operands[1]);
        let mut terms = vec![start];
        if self[step].operator == self[recurrence].operator {
            let (count, growth) = (self.as_unsigned_constant(iteration)?, self[step].operands[1]);
            (self[growth].operator != self[step].operator).then_some(())?;
            terms.push(self.scale(growth, count.checked_mul(count - 1)? / 2));
            step = self[step].operands[0];
        }
        let iteration = self.resize(iteration, self[step].ty, false);
        terms.push(self.multiply(&[step, iteration]));
        Some(self.add(&terms))
    }

    pub fn as_unsigned_constant(&self, expr: Expr) -> Option<i128> {
        Some(self.as_constant(expr)?.rem_euclid(1 << self.width(expr)))
    }

    fn map_operands(&mut self, expr: Expr, mut map: impl FnMut(&mut Self, Expr) -> Expr) -> Expr {
        let node = self[expr].clone();
        let operands: Exprs = node.operands.iter().map(|&operand| map(self, operand)).collect();
        match node.operator {
            _ if operands == node.operands => expr,
            Operator::Cast(opcode) => self.resize(operands[0], node.ty, opcode == Opcode::SExt),
            Operator::Add => self.add(&operands),
            Operator::Mul => self.multiply(&operands),
            Operator::UDiv => self.divide(operands[0], operands[1]),
            Operator::Recurrence(lp) => self.recurrence(lp, operands[0], operands[1]),
            Operator::Extremum { signed, greatest } => operands[1..]
                .iter()
                .fold(operands[0], |left, &right| self.extremum(signed, greatest, left, right)),
            Operator::Constant(_) | Operator::Unknown(_) => expr,
        }
    }

    /// Flattens a sum and adds up the coefficients of equal terms. At least one term is left.
    fn collect_like_terms(&mut self, terms: &[Expr]) -> Exprs {
        let one = self.constant(self[terms[0]].ty, 1);
        let mut sums = SmallVec::<[(Expr, i128); 4]>::new();
        for term in self.flatten(Operator::Add, terms) {
            let (operator, factors) = (self[term].operator, self[term].operands.clone());
            let (rest, coefficient) =
                match (operator, factors.first().and_then(|&first| self.as_constant(first))) {
                    (Operator::Constant(value), _) => (one, value.into()),
                    (Operator::Mul, Some(coefficient)) => {
                        (self.commutative(Operator::Mul, factors[1..].into()), coefficient)
                    }
                    _ => (term, 1),
                };
            match sums.iter_mut().find(|sum| sum.0 == rest) {
                Some(sum) => sum.1 += coefficient,
                None => sums.push((rest, coefficient)),
            }
        }
        let zero = self.constant(self[one].ty, 0);
        let scaled =
            sums.iter().map(|&(term, times)| if times == 1 { term } else { self.scale(term, times) });
        let terms: Exprs = scaled.filter(|&term| term != zero).collect();
        if terms.is_empty() { Exprs::from_elem(zero, 1) } else { terms }
    }

    /// Of the loops that these recurrences belong to, the innermost or last.
    fn latest_loop(&self, operands: &[Expr]) -> Option<Loop> {
        let loop_of = |&operand: &Expr| {
            if let Operator::Recurrence(lp) = self[operand].operator { Some(lp) } else { None }
        };
        operands.iter().filter_map(loop_of).max_by_key(|&lp| self.dominators.depth(self.loops.header(lp)))
    }

    fn flatten(&self, operator: Operator, operands: &[Expr]) -> Exprs {
        let parts = |operand| {
            if self[operand].operator == operator {
                self[operand].operands.clone()
            } else {
                Exprs::from_elem(operand, 1)
            }
        };
        operands.iter().copied().flat_map(parts).collect()
    }

    /// Sorts the operands as opt shows them: constants first, and a pointer last.
    fn commutative(&mut self, operator: Operator, mut operands: Exprs) -> Expr {
        operands.sort_by_key(|&operand| {
            let rank = match self[operand].operator {
                Operator::Constant(_) => (0, 0),
                Operator::Cast(Opcode::PtrToInt) => (6, 0),
                Operator::Cast(opcode) => (1, opcode as u32),
                Operator::Add | Operator::Mul => (2, 0),
                Operator::UDiv => (3, 0),
                Operator::Recurrence(_) => (4, 0),
                Operator::Extremum { signed, greatest } => (5, u32::from(signed) + 2 * u32::from(!greatest)),
                Operator::Unknown(_) if self.cx.address_space(self[operand].ty).is_some() => (9, 0),
                Operator::Unknown(Value::Arg(index)) => (7, index),
                Operator::Unknown(_) => (8, 0),
            };
            (rank, operand)
        });
        let types = || operands.iter().map(|&operand| self[operand].ty);
        let ty = types().find(|&ty| self.cx.address_space(ty).is_some()).unwrap_or(self[operands[0]].ty);
        if let [only] = operands[..] { only } else { self.intern(operator, ty, &operands) }
    }
}
