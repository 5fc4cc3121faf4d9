//! Integers and pointers as polynomials of the counters and parameters.
//!
//! Scalar evolution (`analysis::scev`) computes modulo the width of a type. Dependences need true
//! integers, so a [`Form`] also says when no wrapping has happened, and what would have to be
//! tested to be sure of it.

use super::{Lifter, Role};
use crate::ir::{ConstKind, Detail, Flags, Inst, Intrinsic, Opcode, Type, TypeData, Value};
use crate::nest::domain::Domain;
use crate::nest::facts::Param;
use crate::nest::interval::Interval;
use crate::nest::poly::{Poly, Var};

/// How far to look into one expression.
const MAX_DEPTH: u32 = 40;
/// How many additions may lie between a counter and its next value.
const MAX_STEPS: u32 = 12;
const NO_WRAP: Flags = Flags::NSW.union(Flags::NUW);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sign {
    Signed,
    Unsigned,
}

/// Provided that each of `needs` is at least zero and the value is not poison, the value is `poly`
/// modulo its width, or for a pointer that many bytes past `base`.
#[derive(Clone, Debug)]
pub(super) struct Form {
    pub base: Option<Value>,
    pub poly: Poly,
    pub needs: Vec<Poly>,
    /// The value read as signed, or the pointer's offset, is `poly` itself.
    pub signed: bool,
    /// The value read as unsigned is `poly` itself; for a pointer, every step was `inbounds`.
    pub unsigned: bool,
}

impl Form {
    fn exactly(poly: Poly, sign: Sign) -> Self {
        Self {
            base: None,
            poly,
            needs: Vec::new(),
            signed: sign == Sign::Signed,
            unsigned: sign == Sign::Unsigned,
        }
    }

    fn constant(value: i128) -> Self {
        Self { unsigned: value >= 0, ..Self::exactly(value.into(), Sign::Signed) }
    }

    pub fn at(base: Value) -> Self {
        Self { base: Some(base), ..Self::constant(0) }
    }

    pub fn is_exact(&self, sign: Sign) -> bool {
        if sign == Sign::Signed { self.signed } else { self.unsigned }
    }

    /// The result of an operation that makes `poly`, and does not wrap in the ways `flags` say.
    fn combined(mut self, other: Self, poly: Poly, flags: Flags) -> Self {
        self.needs.extend(other.needs);
        self.needs.sort();
        self.needs.dedup();
        self.signed &= other.signed && flags.contains(Flags::NSW);
        self.unsigned &= other.unsigned && flags.contains(Flags::NUW);
        Self { poly, ..self }
    }

    fn polys(&self) -> impl Iterator<Item = &Poly> {
        [&self.poly].into_iter().chain(&self.needs)
    }

    fn is_manageable(&self) -> bool {
        !self.poly.is_lost()
            && self.needs.len() <= 16
            && self.poly.terms().iter().all(|term| i64::try_from(term.1).is_ok())
    }
}

impl Lifter<'_> {
    /// The form of `value` for a use in `domain`.
    pub(super) fn form_in(&mut self, value: Value, domain: &Domain) -> Option<Form> {
        let form = self.form(value, 0)?;
        self.after_loops(form, &|counter| domain.has(counter))
    }

    /// A form whose polynomial is the integer, or the address, read with this sign.
    pub(super) fn exact_in(&mut self, value: Value, sign: Sign, domain: &Domain) -> Option<Form> {
        let form = self.exact(value, sign, 0)?;
        self.after_loops(form, &|counter| domain.has(counter))
    }

    /// Gives the counter of each loop that has ended its final value.
    pub(super) fn after_loops(&self, mut form: Form, is_running: &dyn Fn(Var) -> bool) -> Option<Form> {
        let has_ended = |&var: &Var| var.is_counter() && !is_running(var);
        while let Some(counter) = form.polys().flat_map(Poly::vars).filter(has_ended).max() {
            let counted = self.loops.get(counter.index()).filter(|counted| counted.ends_at_limit)?;
            let last = counted.final_counter();
            for poly in [&mut form.poly].into_iter().chain(&mut form.needs) {
                *poly = poly.replace(counter, &last);
            }
            form.needs.extend(counted.tests_first.then(|| counted.trip_count()));
        }
        form.is_manageable().then_some(form)
    }

    /// The width of an integer, or of a pointer's offsets, if it is at most 64 bits.
    pub(super) fn width_of(&self, value: Value) -> Option<u32> {
        let width = match self.cx[self.func.type_of(self.cx, value)] {
            TypeData::Int(width) => width,
            TypeData::Ptr(space) => self.cx.data_layout.index_bits(space),
            _ => return None,
        };
        (width <= 64).then_some(width)
    }

    pub(super) fn is_pointer(&self, value: Value) -> bool {
        self.cx.address_space(self.func.type_of(self.cx, value)).is_some()
    }

    fn form(&mut self, value: Value, depth: u32) -> Option<Form> {
        let value = self.resolve(value);
        self.width_of(value)?;
        if let Some(constant) = self.cx.as_i64(value) {
            return Some(Form::constant(constant.into()));
        }
        if let Some(known) = self.forms.get(&value) {
            return known.clone();
        }
        // A value that depends on itself, other than as a counter does, has no form.
        self.forms.insert(value, None);
        let derived = if depth < MAX_DEPTH { self.derive(value, depth + 1) } else { None };
        let form = derived.filter(Form::is_manageable).or_else(|| self.atom(value, Sign::Signed));
        self.forms.insert(value, form.clone());
        form
    }

    /// Takes a value as it comes: a parameter, or a base of its own.
    pub(super) fn atom(&mut self, value: Value, sign: Sign) -> Option<Form> {
        let (value, width) = (self.resolve(value), self.width_of(value)?);
        let is_invariant = self.is_invariant(value);
        if self.is_pointer(value) {
            let site = value.as_inst().and_then(|inst| self.sites.get(&inst));
            let is_between_loops = site.is_some_and(|site| site.scope == 0 && site.role == Role::Plain);
            return (is_invariant || is_between_loops).then(|| Form::at(value));
        }
        let (param, interval) = match sign {
            Sign::Signed => (Param::Signed(value), Interval::signed(width)),
            Sign::Unsigned => (Param::Unsigned(value), Interval::unsigned(width)),
        };
        (is_invariant && self.facts.has_room())
            .then(|| Form::exactly(self.facts.param(param, interval), sign))
    }

    /// A pointer's form as a form of its address.
    pub(super) fn as_integer(&mut self, form: Form) -> Option<Form> {
        let Some(base) = form.base else { return Some(form) };
        let layout = &self.cx.data_layout;
        let is_flat =
            self.func.type_of(self.cx, base) == Type::PTR && layout.pointer_bits(0) == layout.index_bits(0);
        if !is_flat || !self.is_invariant(base) || !self.facts.has_room() {
            return None;
        }
        let poly =
            self.facts.param(Param::Unsigned(base), Interval::unsigned(layout.pointer_bits(0))) + form.poly;
        Some(Form { base: None, poly, signed: false, unsigned: form.signed && form.unsigned, ..form })
    }

    fn exact(&mut self, value: Value, sign: Sign, depth: u32) -> Option<Form> {
        let (value, width) = (self.resolve(value), self.width_of(value)?);
        if sign == Sign::Unsigned
            && let Some(constant) = self.cx.as_int(value)
        {
            return Some(Form::exactly(i128::from(constant.to_u64()?).into(), sign));
        }
        let form = self.form(value, depth)?;
        let mut form = self.as_integer(form)?;
        if form.is_exact(sign) {
            return Some(form);
        }
        let range = if sign == Sign::Signed { Interval::signed(width) } else { Interval::unsigned(width) };
        let mut needs = Vec::new();
        needs.extend((!form.unsigned).then(|| &form.poly - range.min));
        needs.extend((!form.signed).then(|| -&form.poly + range.max));
        if self.is_invariant(value) && !self.is_pointer(value) && !self.can_have(&needs, width) {
            return self.atom(value, sign);
        }
        form.needs.extend(needs);
        *(if sign == Sign::Signed { &mut form.signed } else { &mut form.unsigned }) = true;
        Some(form)
    }

    /// Small types do use their top bit, so nothing is assumed of their parameters.
    fn can_have(&self, needs: &[Poly], width: u32) -> bool {
        let conditions = self.facts.conditions_for(needs, &Domain::default());
        conditions.is_some_and(|conditions| conditions.is_empty() || width >= 32)
    }

    fn derive(&mut self, value: Value, depth: u32) -> Option<Form> {
        let (cx, func) = (self.cx, self.func);
        let Some(inst) = value.as_inst() else { return self.constant_address(value, depth) };
        let (data, operands) = (&func[inst], func.operands(inst));
        match data.opcode {
            _ if self.is_claimed(inst) => None,
            Opcode::Phi => self.phi(inst, depth),
            Opcode::Gep => {
                let base = self.form(operands[0], depth)?;
                self.offset_by(base, inst, depth)
            }
            Opcode::SExt => Some(Form { unsigned: false, ..self.exact(operands[0], Sign::Signed, depth)? }),
            Opcode::ZExt => {
                let is_sext = data.flags.contains(Flags::NNEG) && self.form(operands[0], depth)?.signed;
                let sign = if is_sext { Sign::Signed } else { Sign::Unsigned };
                Some(Form { signed: true, unsigned: true, ..self.exact(operands[0], sign, depth)? })
            }
            Opcode::Trunc => {
                let wide = self.form(operands[0], depth)?;
                let poly = wide.poly.clone();
                Some(wide.combined(Form::constant(0), poly, data.flags))
            }
            Opcode::PtrToInt if self.width_of(operands[0]) == self.width_of(value) => {
                let pointer = self.form(operands[0], depth)?;
                self.as_integer(pointer)
            }
            Opcode::Call if func.intrinsic(cx, inst) == Some(Intrinsic::SMax) && self.is_invariant(value) => {
                // Extents are clamped at zero or so, and are positive when it matters.
                let least = cx.as_i64(operands[2]).filter(|least| least.unsigned_abs() <= 1)?;
                let mut form = self.exact(operands[1], Sign::Signed, depth)?;
                form.needs.push(&form.poly - i128::from(least));
                self.can_have(&form.needs, self.width_of(value)?).then_some(form)
            }
            opcode if opcode.is_binary() => {
                let left = self.form(operands[0], depth)?;
                self.arithmetic(inst, left, operands[1], depth)
            }
            _ => None,
        }
    }

    /// The result of a binary instruction, given the form of one operand and the other operand.
    fn arithmetic(&mut self, inst: Inst, mut left: Form, other: Value, depth: u32) -> Option<Form> {
        let (data, width) = (&self.func[inst], self.width_of(inst.into())?);
        let (right, literal) = (self.form(other, depth)?, self.cx.as_i64(other).map(i128::from));
        let power =
            literal.filter(|bits| (0..i128::from(width) - 1).contains(bits)).map(|bits| 1i128 << bits);
        let (a, b) = (&left.poly, &right.poly);
        let (poly, flags) = match data.opcode {
            Opcode::Add => (a + b, data.flags),
            Opcode::Sub => (a - b, data.flags),
            Opcode::Mul => (a * b, data.flags),
            Opcode::Shl => (a * power?, data.flags),
            Opcode::Or if data.flags.contains(Flags::DISJOINT) => (a + b, NO_WRAP),
            Opcode::Xor if literal == Some(-1) => (b - a, Flags::NSW),
            // The zero extension of the low half.
            Opcode::And if literal == Some(u32::MAX.into()) => {
                let needs = [a.clone(), b - a];
                let is_plausible = !a.is_invariant() || self.can_have(&needs, width);
                left.needs.extend(needs);
                return is_plausible.then_some(Form { signed: true, unsigned: true, ..left });
            }
            Opcode::AShr | Opcode::LShr => return self.quotient(inst, power?, depth),
            Opcode::SDiv | Opcode::UDiv => return self.quotient(inst, literal.filter(|&by| by > 0)?, depth),
            _ => return None,
        };
        Some(left.combined(right, poly, flags))
    }

    /// A division that leaves no remainder, such as that of a difference of pointers.
    fn quotient(&mut self, inst: Inst, divisor: i128, depth: u32) -> Option<Form> {
        let is_signed = matches!(self.func[inst].opcode, Opcode::AShr | Opcode::SDiv);
        let sign = if is_signed { Sign::Signed } else { Sign::Unsigned };
        let form = self
            .exact(self.func.operand(inst, 0), sign, depth)
            .filter(|form| form.poly.content() % divisor == 0)?;
        Some(Form { poly: form.poly.floor_div(divisor), ..form })
    }

    fn constant_address(&mut self, value: Value, depth: u32) -> Option<Form> {
        let ConstKind::Expr(expr) = self.cx.const_kind(value)? else { return None };
        let operands: Vec<Value> = expr.operands.iter().map(|&operand| operand.into()).collect();
        let (source, base) = (expr.source?, self.form(operands[0], depth)?);
        self.indexed(base, source, expr.flags, &operands, depth)
    }

    pub(super) fn offset_by(&mut self, base: Form, gep: Inst, depth: u32) -> Option<Form> {
        let Detail::Gep { source } = self.func[gep].detail else { return None };
        self.indexed(base, source, self.func[gep].flags, self.func.operands(gep), depth)
    }

    fn indexed(
        &mut self,
        mut form: Form,
        source: Type,
        flags: Flags,
        operands: &[Value],
        depth: u32,
    ) -> Option<Form> {
        let (cx, width) = (self.cx, self.width_of(operands[0])?);
        // Short of `inbounds`, the offsets of several steps could add up to a whole turn.
        let in_bounds = if flags.contains(Flags::INBOUNDS) { NO_WRAP } else { Flags::empty() };
        let mut ty = source;
        for (position, &index) in operands[1..].iter().enumerate() {
            let offset = if position > 0 && matches!(cx.structure_of(ty), TypeData::Struct { .. }) {
                let field = cx.as_int(index)?.to_u64()?;
                let offset = cx.field_offset(ty, usize::try_from(field).ok()?)?;
                ty = cx.element_type(ty, field)?;
                Form::constant(offset.into())
            } else {
                ty = if position > 0 {
                    cx.element_type(ty, 0).filter(|_| cx.scalar_type(ty) == ty)?
                } else {
                    ty
                };
                let is_extended = self.width_of(index)? < width;
                let index = if is_extended {
                    self.exact(index, Sign::Signed, depth)?
                } else {
                    self.form(index, depth)?
                };
                Form { poly: &index.poly * i128::from(cx.alloc_size(ty)?), unsigned: true, ..index }
            };
            let poly = &form.poly + &offset.poly;
            form = form.combined(offset, poly, in_bounds);
        }
        Some(form)
    }

    fn phi(&mut self, phi: Inst, depth: u32) -> Option<Form> {
        if let Some(Role::HeaderPhi(counter)) = self.role(phi) {
            let start = self.form(self.start_of(phi, counter)?, depth)?;
            let start =
                self.after_loops(start, &|other| self.encloses(other, counter) && other != counter)?;
            return self.advanced(start, phi, counter, depth);
        }
        self.agreed(phi, |lifter, value| lifter.form(value, depth))
    }

    /// The form on which the paths into a phi, within one iteration, agree.
    fn agreed(
        &mut self,
        phi: Inst,
        mut form_of: impl FnMut(&mut Self, Value) -> Option<Form>,
    ) -> Option<Form> {
        let (func, block) = (self.func, self.func.block_of(phi));
        if self.is_before_region(phi)
            || self.scene.loop_headed_by(block).is_some()
            || func.incoming(phi).len() > 4
        {
            return None;
        }
        let mut values = func.incoming(phi).map(|entry| entry.0);
        let first = form_of(self, values.next()?)?;
        values.try_fold(first, |form, value| {
            let other =
                form_of(self, value).filter(|other| other.poly == form.poly && other.base == form.base)?;
            let poly = other.poly.clone();
            Some(form.combined(other, poly, NO_WRAP))
        })
    }

    /// `start`, plus what `phi` has gained by the current iteration of its loop.
    fn advanced(&mut self, start: Form, phi: Inst, counter: Var, depth: u32) -> Option<Form> {
        let step = self.step_of(phi, counter, depth)?;
        let poly = &start.poly + &step.poly * (Poly::from(counter) - &self.loops[counter.index()].span.first);
        Some(start.combined(step, poly, NO_WRAP))
    }

    /// What a header phi gains in each iteration, if that is always the same.
    pub(super) fn step_of(&mut self, phi: Inst, counter: Var, depth: u32) -> Option<Form> {
        let next = self.func.incoming_from(phi, self.loops[counter.index()].latch)?;
        let step = self.distance(next, phi, depth, MAX_STEPS)?;
        let step = self.after_loops(step, &|other| self.encloses(other, counter))?;
        let is_constant = step.polys().all(|poly| !poly.mentions(counter));
        is_constant.then_some(step)
    }

    /// How far `value` is past `phi`, when it comes from `phi` by additions.
    fn distance(&mut self, value: Value, phi: Inst, depth: u32, steps: u32) -> Option<Form> {
        let inst = self.resolve(value).as_inst()?;
        if let Some(known) = self.distances.get(&(inst, phi, steps)) {
            return known.clone();
        }
        let distance = self.derive_distance(inst, phi, depth, steps);
        self.distances.insert((inst, phi, steps), distance.clone());
        distance
    }

    fn derive_distance(&mut self, inst: Inst, phi: Inst, depth: u32, steps: u32) -> Option<Form> {
        let func = self.func;
        if inst == phi {
            return Some(Form::constant(0));
        }
        let steps = steps.checked_sub(1).filter(|_| !self.is_before_region(inst))?;
        let operands = func.operands(inst);
        match (func[inst].opcode, self.role(inst)) {
            (Opcode::Gep, _) => {
                let base = self.distance(operands[0], phi, depth, steps)?;
                self.offset_by(base, inst, depth)
            }
            (opcode @ (Opcode::Add | Opcode::Or | Opcode::Sub), _) => {
                let mut sides = 0..if opcode == Opcode::Sub { 1 } else { 2 };
                let (side, left) =
                    sides.find_map(|side| Some((side, self.distance(operands[side], phi, depth, steps)?)))?;
                self.arithmetic(inst, left, operands[1 - side], depth)
            }
            (Opcode::Phi, Some(Role::HeaderPhi(inner))) => {
                let start = self.distance(self.start_of(inst, inner)?, phi, depth, steps)?;
                self.advanced(start, inst, inner, depth)
            }
            (Opcode::Phi, _) => {
                self.agreed(inst, |lifter, value| lifter.distance(value, phi, depth, steps / 2))
            }
            _ => None,
        }
    }

    pub(super) fn start_of(&self, phi: Inst, counter: Var) -> Option<Value> {
        let latch = self.loops[counter.index()].latch;
        self.func.incoming(phi).find(|entry| entry.1 != latch).map(|entry| self.resolve(entry.0))
    }

    /// Whether the loop of `outer` is that of `inner`, or lies around it.
    fn encloses(&self, outer: Var, inner: Var) -> bool {
        self.scene.loops.contains(self.loops[outer.index()].source, self.loops[inner.index()].header)
    }
}
