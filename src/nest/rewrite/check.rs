//! The run-time test.
//!
//! It computes in 64 bits and fails on any overflow, freezes what it reads, and repeats a load of
//! the region only once the conditions under which the region would make that load have passed.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::emitter::Emitter;
use super::overlaps::Range;
use crate::analysis::effects::speculated;
use crate::ir::{Detail, Flags, InstData, Intrinsic, Opcode, Predicate, Type, TypeData, Value};
use crate::nest::facts::Param;
use crate::nest::interval::Interval;
use crate::nest::model::Source;
use crate::nest::poly::{Poly, Var};
use crate::nest::prove::Extent;

/// An `i64`, and what it can be whether or not the test passes.
type Number = (Value, Interval);

#[derive(Default)]
pub(super) struct Check {
    /// What must all be true for the test to go on.
    pub pending: Vec<Value>,
    params: FxHashMap<Var, Number>,
    exact: FxHashMap<Poly, Number>,
    pub ranges: Vec<(Rc<Extent>, Range)>,
    is_closed: bool,
}

impl Emitter<'_> {
    /// Leaves the prelude at the start of a block that runs only if the test has passed.
    pub fn emit_check(&mut self) {
        let (blueprint, facts) = (self.blueprint, &self.blueprint.facts);
        // Short loops are where the test's own cost shows, so they are sent away first.
        if facts.hoisted.is_empty() {
            self.require_each(&blueprint.thresholds);
        }
        let mut tested = 0;
        for hoisted in &facts.hoisted {
            facts.assumptions[tested..hoisted.after].iter().for_each(|assumption| self.require(assumption));
            tested = hoisted.after;
            self.branch_on_pending();
            let copy = self.copy_invariant(hoisted.inst, speculated(self.cx, self.func[hoisted.inst]));
            self.invariants.insert(hoisted.inst, copy);
        }
        if !facts.hoisted.is_empty() {
            self.require_each(&blueprint.thresholds);
        }
        facts.assumptions[tested..].iter().for_each(|assumption| self.require(assumption));
        self.require_no_overlap();
        for (index, param) in facts.params.iter().enumerate() {
            if matches!(param, Param::Floor { .. } | Param::AtLeastZero(_)) {
                self.param(Var::param(index));
            }
        }
        self.branch_on_pending();
        self.check.is_closed = true;
        self.fix_constant_params();
    }

    /// A parameter that can only have one value from here on is spelled as that.
    fn fix_constant_params(&mut self) {
        let facts = &self.blueprint.facts;
        for var in (0..facts.params.len()).map(Var::param) {
            let interval = facts.interval(&var.into());
            if interval.min == interval.max && interval.fits_i64() {
                self.check.params.insert(var, (self.cx.int(Type::I64, interval.min), interval));
            }
        }
    }

    fn require_each(&mut self, conditions: &[Poly]) {
        for condition in conditions {
            self.require(condition);
            self.branch_on_pending();
        }
    }

    fn require(&mut self, condition: &Poly) {
        let is_upper_bound = condition.terms().last().is_some_and(|term| term.1 < 0);
        let sign = if is_upper_bound { -1 } else { 1 };
        let (value, _) = self.exactly(&((condition - condition.constant_term()) * sign));
        let (limit, range) = (-condition.constant_term() * sign, Interval::signed(64));
        let holds = if (range.min..=range.max).contains(&limit) {
            let limit = self.cx.int(Type::I64, limit);
            self.builder().icmp(if is_upper_bound { Predicate::Sle } else { Predicate::Sge }, value, limit)
        } else if (limit > 0) == is_upper_bound {
            Value::TRUE
        } else {
            Value::FALSE
        };
        self.check.pending.push(holds);
    }

    pub fn branch_on_pending(&mut self) {
        let pending =
            std::mem::take(&mut self.check.pending).into_iter().filter(|&holds| holds != Value::TRUE);
        let mut builder = self.builder();
        let Some(all) = pending.reduce(|all, holds| builder.binary(Opcode::And, Flags::empty(), all, holds))
        else {
            return;
        };
        let (next, fallback) = (self.new_block("nest.check"), self.fallback);
        self.builder().branch(all, next, fallback);
        (self.block, self.prelude) = (next, next);
    }

    /// The true value of an invariant polynomial, unless the test fails.
    pub fn exactly(&mut self, poly: &Poly) -> Number {
        if let Some(&known) = self.check.exact.get(poly) {
            return known;
        }
        let number = match *poly.terms() {
            [] => self.literal(0),
            [(monomial, factor)] => match monomial.vars().last() {
                None => self.literal(factor),
                Some(var) if factor == 1 && monomial.degree() == 1 => self.exact_param(var),
                Some(var) => {
                    let (left, right) = if factor == 1 {
                        (poly.coefficient(var), var.into())
                    } else {
                        (Poly::from_terms([(monomial, 1)]), factor.into())
                    };
                    let operands = [self.exactly(&left), self.exactly(&right)];
                    self.checked(Opcode::Mul, operands)
                }
            },
            [first, ..] => {
                let first = Poly::from_terms([first]);
                let operands = [self.exactly(&(poly - &first)), self.exactly(&first)];
                self.checked(Opcode::Add, operands)
            }
        };
        self.check.pending.extend(poly.is_lost().then_some(Value::FALSE));
        self.check.exact.insert(poly.clone(), number);
        number
    }

    fn literal(&mut self, value: i128) -> Number {
        self.expect_fit((self.cx.int(Type::I64, value), Interval::point(value)), |_| Value::FALSE)
    }

    fn exact_param(&mut self, var: Var) -> Number {
        let number = self.param(var);
        let zero = self.cx.int(Type::I64, 0);
        self.expect_fit(number, |emitter| emitter.builder().icmp(Predicate::Sge, number.0, zero))
    }

    /// Makes the test depend on `fits` if the number might not fit. Where there may be no test,
    /// the plan has shown that it does.
    fn expect_fit(&mut self, (value, interval): Number, fits: impl FnOnce(&mut Self) -> Value) -> Number {
        if interval.fits_i64() {
            return (value, interval);
        }
        if self.blueprint.facts.may_assume {
            assert!(!self.check.is_closed, "nothing may overflow once the test is over");
            let fits = fits(self);
            self.check.pending.push(fits);
        }
        (value, Interval::signed(64))
    }

    fn checked(&mut self, opcode: Opcode, [left, right]: [Number; 2]) -> Number {
        let interval = if opcode == Opcode::Add { left.1 + right.1 } else { left.1 * right.1 };
        let value = self.builder().binary(opcode, Flags::empty(), left.0, right.0);
        self.expect_fit((value, interval), |emitter| {
            let cx = emitter.cx;
            let pair =
                cx.intern_type(TypeData::Struct { fields: [Type::I64, Type::I1].into(), packed: false });
            let intrinsic =
                if opcode == Opcode::Add { Intrinsic::SAddWithOverflow } else { Intrinsic::SMulWithOverflow };
            let both = emitter.call_on_i64(intrinsic, pair, [left.0, right.0]);
            let overflow =
                InstData::new(Opcode::ExtractValue, Type::I1).with_detail(Detail::Indices(cx.indices(&[1])));
            let mut builder = emitter.builder();
            let overflow = builder.insert(overflow, &[both]).into();
            builder.binary(Opcode::Xor, Flags::empty(), overflow, Value::TRUE)
        })
    }

    /// A parameter modulo 2^64, computed in the prelude.
    pub fn param(&mut self, var: Var) -> Number {
        if let Some(&known) = self.check.params.get(&var) {
            return known;
        }
        let number =
            self.in_prelude(|emitter| emitter.compute_param(&emitter.blueprint.facts.params[var.index()]));
        self.check.params.insert(var, number);
        number
    }

    fn compute_param(&mut self, param: &Param) -> Number {
        let width =
            |value: Value| self.cx.bit_size(self.func.type_of(self.cx, value)).map_or(64, |bits| bits as u32);
        match *param {
            Param::Signed(value) => {
                let interval = Interval::signed(width(value));
                (self.integer(value, true), interval)
            }
            Param::Unsigned(value) => {
                let interval = Interval::unsigned(width(value));
                (self.integer(value, false), interval)
            }
            Param::Floor { ref dividend, divisor } => {
                let (dividend, interval) = self.exactly(dividend);
                (self.floor_div(dividend, divisor), interval.hull(Interval::point(0)))
            }
            Param::AtLeastZero(ref poly) => {
                let (value, interval) = self.exactly(poly);
                (
                    self.extremum(Intrinsic::SMax, &[value, self.cx.int(Type::I64, 0)]),
                    interval.hull(Interval::point(0)),
                )
            }
            Param::Wrapped { ref poly, width } => {
                let (value, mask) = (self.poly(poly), self.cx.int(Type::I64, Interval::unsigned(width).max));
                (self.builder().binary(Opcode::And, Flags::empty(), value, mask), Interval::unsigned(width))
            }
        }
    }

    /// An invariant integer or pointer as an `i64` that is not poison.
    pub fn integer(&mut self, source: Value, is_signed: bool) -> Value {
        let (cx, value) = (self.cx, self.invariant(source));
        let attributes = &cx[cx[self.func.global()].attributes];
        let is_defined = match value {
            Value::Arg(index) => cx.has_attribute(attributes.param(index as usize), "noundef"),
            _ => cx.as_global(value).is_some(),
        };
        let mut builder = self.builder();
        let value = if is_defined { value } else { builder.freeze(value) };
        match cx.int_width(builder.type_of(value)) {
            Some(64) => value,
            Some(_) => builder.cast(if is_signed { Opcode::SExt } else { Opcode::ZExt }, value, Type::I64),
            None => builder.cast(Opcode::PtrToInt, value, Type::I64),
        }
    }

    /// A value from before the region, or a copy in the prelude of an invariant one within it.
    pub fn invariant(&mut self, value: Value) -> Value {
        let value = self.nest.resolve(value);
        let Some(inst) =
            value.as_inst().filter(|inst| matches!(self.nest.sources.get(inst), Some(Source::Invariant)))
        else {
            return value;
        };
        if let Some(&copy) = self.invariants.get(&inst) {
            return copy;
        }
        let copy = self
            .in_prelude(|emitter| emitter.copy_invariant(inst, speculated(emitter.cx, emitter.func[inst])));
        self.invariants.insert(inst, copy);
        copy
    }

    fn copy_invariant(&mut self, inst: crate::ir::Inst, data: InstData) -> Value {
        let operands: Vec<Value> =
            self.func.operands(inst).to_vec().into_iter().map(|operand| self.invariant(operand)).collect();
        self.place_copy(inst, data, &operands).into()
    }
}
