//! Comparisons as bounds on differences, `x - y <= k`, which shortest paths combine.
//!
//! A variable is a value read as signed or as unsigned: a mathematical integer, so extensions
//! and additions that cannot wrap disappear. The two readings of a value are tied together once
//! it is known not to be negative.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Comparison, MAX_DEPTH, is_arithmetic, is_same_value};
use crate::ir::{ConstKind, Context, Flags, Function, Intrinsic, Opcode, Predicate, Value};

/// The longest chain of bounds that is sure to be followed.
const MAX_ROUNDS: usize = 6;
/// The variable that is always zero.
const ZERO: usize = 0;
/// Above any difference of 64-bit values, and far from overflow.
const UNBOUNDED: i128 = 1 << 100;

/// A variable plus a constant.
#[derive(Clone, Copy)]
struct Term {
    variable: usize,
    offset: i128,
}

impl Term {
    fn constant(offset: i128) -> Self {
        Self { variable: ZERO, offset }
    }

    fn plus(self, addend: i128) -> Self {
        Self { offset: self.offset + addend, ..self }
    }
}

pub(super) struct Differences<'a> {
    cx: &'a Context,
    func: &'a Function,
    /// Each variable after [`ZERO`]: a value, and whether it is read as signed.
    variables: Vec<(Value, bool)>,
    indices: FxHashMap<(Value, bool), usize>,
    /// `(x, y, k)` says that `x - y <= k`.
    bounds: Vec<(usize, usize, i128)>,
}

impl<'a> Differences<'a> {
    /// What the `facts` say, for questions about `subjects`.
    pub fn new(
        cx: &'a Context,
        func: &'a Function,
        facts: impl Iterator<Item = Comparison>,
        subjects: &[Value],
    ) -> Self {
        let (variables, indices, bounds) = Default::default();
        let mut system = Self { cx, func, variables, indices, bounds };
        let facts: SmallVec<[Comparison; 8]> = facts.collect();
        for &fact in &facts {
            system.assume(fact);
        }
        for &subject in subjects {
            system.readings(subject);
        }
        let mut values: Vec<Value> = system.variables.iter().map(|variable| variable.0).collect();
        values.dedup();
        let readings: Vec<_> = values.iter().filter_map(|&value| system.readings(value)).collect();
        system.tie(&readings);
        let unequal = facts.iter().filter(|fact| fact.0 == Predicate::Ne);
        if unequal.map(|&(_, left, right)| system.separate(left, right)).filter(|&learnt| learnt).count() > 0
        {
            system.tie(&readings);
        }
        system
    }

    pub fn decide(&mut self, (predicate, left, right): Comparison) -> Option<bool> {
        let mut sign = |signed| {
            let (left, right) = (self.term(left, signed, 0)?, self.term(right, signed, 0)?);
            Some((-self.greatest(right, left), self.greatest(left, right)))
        };
        let holds = |predicate, (least, greatest): (i128, i128)| match predicate {
            Predicate::Eq => least >= 0 && greatest <= 0,
            Predicate::Ne => least > 0 || greatest < 0,
            Predicate::Slt | Predicate::Ult => greatest < 0,
            Predicate::Sle | Predicate::Ule => greatest <= 0,
            Predicate::Sgt | Predicate::Ugt => least > 0,
            _ => least >= 0,
        };
        signedness(predicate).iter().filter_map(|&signed| sign(signed)).find_map(|difference| {
            [(predicate, true), (predicate.inverse(), false)]
                .into_iter()
                .find_map(|(predicate, answer)| holds(predicate, difference).then_some(answer))
        })
    }

    pub fn range(&mut self, value: Value, signed: bool) -> Option<(i128, i128)> {
        let (term, zero) = (self.term(value, signed, 0)?, Term::constant(0));
        let (least, greatest) = type_range(self.width(value)?, signed);
        Some((least.max(-self.greatest(zero, term)), greatest.min(self.greatest(term, zero))))
    }

    fn assume(&mut self, (predicate, left, right): Comparison) {
        for &signed in signedness(predicate) {
            let (Some(left), Some(right)) = (self.term(left, signed, 0), self.term(right, signed, 0)) else {
                return;
            };
            match predicate {
                Predicate::Eq => self.equate(left, right),
                Predicate::Slt | Predicate::Ult => self.at_most(left.plus(1), right),
                Predicate::Sle | Predicate::Ule => self.at_most(left, right),
                Predicate::Sgt | Predicate::Ugt => self.at_most(right.plus(1), left),
                Predicate::Sge | Predicate::Uge => self.at_most(right, left),
                _ => {}
            }
        }
    }

    /// Makes an order between two unequal values strict. Returns whether there was one.
    fn separate(&mut self, left: Value, right: Value) -> bool {
        let before = self.bounds.len();
        let (Some(left), Some(right)) = (self.readings(left), self.readings(right)) else { return false };
        for (left, right) in [(left.0, right.0), (left.1, right.1)] {
            for (low, high) in [(left, right), (right, left)] {
                if self.greatest(low, high) == 0 {
                    self.at_most(low.plus(1), high);
                }
            }
        }
        self.bounds.len() > before
    }

    /// Equates the two readings of each value whose sign bit is known to be clear.
    fn tie(&mut self, readings: &[(Term, Term, i128)]) {
        let (above, below) = (self.distances(ZERO, false), self.distances(ZERO, true));
        for &(signed, unsigned, signed_max) in readings {
            if signed.offset - below[signed.variable] >= 0
                || unsigned.offset + above[unsigned.variable] <= signed_max
            {
                self.equate(signed, unsigned);
            }
        }
    }

    /// The value as signed and as unsigned, and the greatest signed value of its type.
    fn readings(&mut self, value: Value) -> Option<(Term, Term, i128)> {
        Some((
            self.term(value, true, 0)?,
            self.term(value, false, 0)?,
            type_range(self.width(value)?, true).1,
        ))
    }

    fn at_most(&mut self, low: Term, high: Term) {
        if low.variable != high.variable {
            self.bounds.push((low.variable, high.variable, high.offset - low.offset));
        }
    }

    fn equate(&mut self, left: Term, right: Term) {
        self.at_most(left, right);
        self.at_most(right, left);
    }

    /// The greatest that `left - right` can be.
    fn greatest(&self, left: Term, right: Term) -> i128 {
        self.distances(right.variable, false)[left.variable] + left.offset - right.offset
    }

    /// For each variable `x`, a bound on `x - origin`, or on `origin - x` if `reversed`.
    fn distances(&self, origin: usize, reversed: bool) -> Vec<i128> {
        let mut distances = vec![UNBOUNDED; self.variables.len() + 1];
        distances[origin] = 0;
        for _ in 0..MAX_ROUNDS {
            let mut changed = false;
            for &(x, y, bound) in &self.bounds {
                let (to, from) = if reversed { (y, x) } else { (x, y) };
                if distances[from] < UNBOUNDED && distances[from] + bound < distances[to] {
                    (distances[to], changed) = (distances[from] + bound, true);
                }
            }
            if !changed {
                break;
            }
        }
        distances
    }

    fn width(&self, value: Value) -> Option<u32> {
        let ty = self.func.type_of(self.cx, value);
        let pointer_width = || self.cx.address_space(ty).map(|space| self.cx.data_layout.pointer_bits(space));
        self.cx.int_width(ty).or_else(pointer_width).filter(|&width| width <= 64)
    }

    fn constant(&self, value: Value, signed: bool) -> Option<i128> {
        match self.cx.const_kind(value)? {
            ConstKind::Int(int) if signed => int.to_i64().map(i128::from),
            ConstKind::Int(int) => int.to_u64().map(i128::from),
            ConstKind::Zero => Some(0),
            _ => None,
        }
    }

    fn term(&mut self, value: Value, signed: bool, depth: u32) -> Option<Term> {
        let width = self.width(value).filter(|_| self.cx.const_kind(value) != Some(&ConstKind::Undef))?;
        if let Some(constant) = self.constant(value, signed) {
            return Some(Term::constant(constant));
        }
        let is_computed = value.as_inst().is_some_and(|inst| is_arithmetic(self.func[inst].opcode));
        let is_twin = |&(other, reading): &(Value, bool)| {
            reading == signed && is_same_value(self.func, other, value, MAX_DEPTH)
        };
        let twin = || self.variables.iter().position(is_twin).map(|index| index + 1);
        let known = self.indices.get(&(value, signed)).copied().or_else(|| is_computed.then(twin)?);
        let term = Term { variable: known.unwrap_or(self.variables.len() + 1), offset: 0 };
        self.indices.insert((value, signed), term.variable);
        if known.is_none() {
            self.variables.push((value, signed));
            let (least, greatest) = type_range(width, signed);
            self.at_most(Term::constant(least), term);
            self.at_most(term, Term::constant(greatest));
            if depth < MAX_DEPTH {
                self.define(term, value, signed, depth + 1);
            }
        }
        Some(term)
    }

    /// Adds what the instruction that computes `value` says of it.
    fn define(&mut self, term: Term, value: Value, signed: bool, depth: u32) -> Option<()> {
        let (func, inst) = (self.func, value.as_inst()?);
        let (flags, operands) = (func[inst].flags, func.operands(inst));
        let cannot_wrap = flags.intersects(Flags::DISJOINT | if signed { Flags::NSW } else { Flags::NUW });
        let constant = operands.get(1).and_then(|&right| self.constant(right, signed));
        let (source, reading, addend) = match (func[inst].opcode, constant) {
            (Opcode::SExt, _) if signed => (operands[0], true, 0),
            (Opcode::ZExt, _) => (operands[0], false, 0),
            (Opcode::Trunc, _) if cannot_wrap => (operands[0], signed, 0),
            (Opcode::Add | Opcode::Or, Some(addend)) if cannot_wrap => (operands[0], signed, addend),
            (Opcode::Sub, Some(subtrahend)) if cannot_wrap => (operands[0], signed, -subtrahend),
            (Opcode::And, Some(mask @ 0..)) => {
                self.at_most(Term::constant(0), term);
                self.at_most(term, Term::constant(mask));
                return Some(());
            }
            _ => return self.define_extremum(term, value, signed, depth),
        };
        let source = self.term(source, reading, depth)?;
        self.equate(term, source.plus(addend));
        Some(())
    }

    fn define_extremum(&mut self, term: Term, value: Value, signed: bool, depth: u32) -> Option<()> {
        let call = value.as_inst()?;
        let is_maximum = match (self.func.intrinsic(self.cx, call)?, signed) {
            (Intrinsic::SMax, true) | (Intrinsic::UMax, false) => true,
            (Intrinsic::SMin, true) | (Intrinsic::UMin, false) => false,
            _ => return None,
        };
        for &argument in self.func.call_args(self.cx, call) {
            let argument = self.term(argument, signed, depth)?;
            if is_maximum { self.at_most(argument, term) } else { self.at_most(term, argument) }
        }
        Some(())
    }
}

/// The readings of its operands about which a predicate speaks.
fn signedness(predicate: Predicate) -> &'static [bool] {
    match predicate {
        _ if predicate.is_equality() => &[true, false],
        _ if predicate.is_signed() => &[true],
        _ => &[false],
    }
}

/// The least and the greatest value of an integer type of at most 64 bits.
pub fn type_range(width: u32, signed: bool) -> (i128, i128) {
    if signed { (-(1 << (width - 1)), (1 << (width - 1)) - 1) } else { (0, (1 << width) - 1) }
}
