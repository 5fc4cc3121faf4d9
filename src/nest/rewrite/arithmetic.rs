//! Polynomials and bounds as `i64` arithmetic, which wraps.

use super::code::Bound;
use super::emitter::Emitter;
use crate::ir::{AttrList, Flags, GlobalData, Intrinsic, Opcode, Predicate, Type, Value};
use crate::nest::poly::{Poly, Var};

impl Emitter<'_> {
    /// Adds the terms from the outermost loop in, and the constant last, so that LLVM can hoist
    /// the partial sums and sees neighbouring addresses as such.
    pub fn poly(&mut self, poly: &Poly) -> Value {
        assert!(!poly.is_lost(), "a plan holds no lost polynomial");
        if poly.is_invariant() {
            return self.invariant_poly(poly);
        }
        if let Some(known) = self.sums.iter().rfind(|entry| entry.0 == *poly) {
            return known.1;
        }
        let innermost = self.loop_vars.iter().rfind(|&&var| poly.mentions(var));
        let var = *innermost.expect("a polynomial is emitted inside the loops that it mentions");
        let factor = poly.coefficient(var);
        let term = if poly.constant_term() == 0 { &factor * var } else { poly.constant_term().into() };
        let value = if term == *poly {
            let (var, factor) = (self.poly(&var.into()), self.poly(&factor));
            self.builder().binary(Opcode::Mul, Flags::empty(), var, factor)
        } else {
            let (rest, term) = (self.poly(&(poly - &term)), self.poly(&term));
            self.add(rest, term)
        };
        self.sums.push((poly.clone(), value));
        value
    }

    fn invariant_poly(&mut self, poly: &Poly) -> Value {
        if let Some(constant) = poly.as_constant() {
            return self.cx.int(Type::I64, constant);
        }
        if let Some(&known) = self.constants.get(poly) {
            return known;
        }
        let (opcode, left, right) = match *poly.terms() {
            [(monomial, 1)] => {
                let var = monomial.vars().next().expect("it is no constant");
                if monomial.degree() == 1 {
                    return self.param(var).0;
                }
                (Opcode::Mul, poly.coefficient(var), var.into())
            }
            [(monomial, factor)] => (Opcode::Mul, Poly::from_terms([(monomial, 1)]), factor.into()),
            _ => (
                Opcode::Add,
                Poly::from_terms(poly.terms()[1..].to_vec()),
                Poly::from_terms([poly.terms()[0]]),
            ),
        };
        let (left, right) = (self.invariant_poly(&left), self.invariant_poly(&right));
        let value = self.in_prelude(|emitter| emitter.builder().binary(opcode, Flags::empty(), left, right));
        self.constants.insert(poly.clone(), value);
        value
    }

    pub fn add(&mut self, left: Value, right: Value) -> Value {
        match (self.cx.as_i64(left), self.cx.as_i64(right)) {
            (_, Some(0)) => left,
            (Some(left), Some(right)) => self.cx.int(Type::I64, left.wrapping_add(right).into()),
            _ => self.builder().binary(Opcode::Add, Flags::empty(), left, right),
        }
    }

    pub fn floor_div(&mut self, dividend: Value, divisor: i128) -> Value {
        let (cx, mut builder) = (self.cx, self.builder());
        let mut by = |opcode, left, right: i128| {
            builder.binary(opcode, Flags::empty(), left, cx.int(Type::I64, right))
        };
        match divisor {
            1 => dividend,
            _ if divisor.count_ones() == 1 => by(Opcode::AShr, dividend, divisor.trailing_zeros().into()),
            _ => {
                let (quotient, remainder) =
                    (by(Opcode::SDiv, dividend, divisor), by(Opcode::SRem, dividend, divisor));
                let borrow = by(Opcode::AShr, remainder, 63);
                self.add(quotient, borrow)
            }
        }
    }

    /// The `smin` or the `smax` of at least one value.
    pub fn extremum(&mut self, which: Intrinsic, values: &[Value]) -> Value {
        let combine = |left, right| match self.cx.as_i64(left).zip(self.cx.as_i64(right)) {
            Some((a, b)) if (a < b) == (which == Intrinsic::SMin) => left,
            None if left != right => self.call_on_i64(which, Type::I64, [left, right]),
            _ => right,
        };
        values.iter().copied().reduce(combine).expect("there is a value")
    }

    pub fn call_on_i64(&mut self, intrinsic: Intrinsic, result: Type, args: [Value; 2]) -> Value {
        let (cx, name) = (self.cx, format!("llvm.{}.i64", intrinsic.keyword()));
        let callee = cx.declare(GlobalData::function(
            cx,
            name.as_bytes(),
            cx.function_type(result, &[Type::I64; 2]),
            AttrList::EMPTY,
        ));
        self.builder().call(callee, &args).into()
    }

    /// The tightest of the bounds that `constraints` put on one side of `var`.
    pub fn tightest<'c>(
        &mut self,
        which: Intrinsic,
        constraints: impl Iterator<Item = &'c Poly>,
        var: Var,
        others: &[Value],
    ) -> Value {
        let mut values = others.to_vec();
        for Bound { dividend, divisor } in constraints.map(|constraint| Bound::of(constraint, var)) {
            let dividend = self.poly(&dividend);
            values.push(self.floor_div(dividend, divisor));
        }
        self.extremum(which, &values)
    }

    /// Whether all of `constraints` are at least zero; `None` if there is none.
    pub fn all_hold<'c>(&mut self, constraints: impl Iterator<Item = &'c Poly>) -> Option<Value> {
        let mut all = None;
        for constraint in constraints {
            let (value, least) = (
                self.poly(&(constraint - constraint.constant_term())),
                self.poly(&(-constraint.constant_term()).into()),
            );
            let mut builder = self.builder();
            let holds = builder.icmp(Predicate::Sge, value, least);
            all = Some(all.map_or(holds, |all| builder.binary(Opcode::And, Flags::empty(), all, holds)));
        }
        all
    }

    /// An `i64` as an integer of type `ty`, which is no wider.
    pub fn narrow(&mut self, value: Value, ty: Type) -> Value {
        if ty == Type::I64 { value } else { self.builder().cast(Opcode::Trunc, value, ty) }
    }

    /// The address `offset` bytes past `base`, counted in elements of type `element` if it can be.
    pub fn address(&mut self, base: Value, offset: &Poly, element: Type, in_bounds: bool) -> Value {
        if offset.is_zero() {
            return base;
        }
        let cx = self.cx;
        let size =
            cx.alloc_size(element).map(i128::from).filter(|&size| size > 0 && offset.content() % size == 0);
        let index = self.poly(&offset.floor_div(size.unwrap_or(1)));
        let space = cx.address_space(self.func.type_of(cx, base)).unwrap_or(0);
        let index = self.narrow(index, cx.int_type(cx.data_layout.index_bits(space).min(64)));
        let flags = if in_bounds { Flags::INBOUNDS | Flags::NUSW } else { Flags::empty() };
        self.builder().gep(flags, if size.is_some() { element } else { Type::I8 }, base, index)
    }
}
