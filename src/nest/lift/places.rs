//! The bytes that each access touches.

use super::Lifter;
use super::evolution::{Form, Sign};
use crate::analysis::effects::Effects;
use crate::ir::{Inst, Intrinsic, Opcode, Value};
use crate::nest::domain::Domain;
use crate::nest::facts::Param;
use crate::nest::interval::Interval;
use crate::nest::model::{Access, Place};
use crate::nest::poly::{Poly, Var};

/// Of `dim[0].sm` in the `CFI_cdesc_t` of Fortran's C binding, whose base address is at 0.
const FIRST_STRIDE_OFFSET: i128 = 40;

impl Lifter<'_> {
    pub(super) fn accesses_of(&mut self, inst: Inst) -> Vec<Access> {
        let (cx, func) = (self.cx, self.func);
        let effects = Effects::of(cx, func, inst);
        let writes = effects.contains(Effects::WRITES);
        if !effects.touches_memory() {
            return Vec::new();
        }
        if func[inst].is_simple_access() {
            let located =
                func.accessed(cx, inst).and_then(|(address, ty)| Some((address, cx.store_size(ty)?)));
            let place =
                located.and_then(|(address, size)| self.place(inst, address, i128::from(size).into()));
            return vec![Access { inst, writes, place }];
        }
        let fills = func.intrinsic(cx, inst).is_some_and(Intrinsic::fills_memory);
        let filled = if fills { self.filled_places(inst) } else { None };
        filled.unwrap_or_else(|| vec![Access { inst, writes, place: None }])
    }

    /// The destination of a `memset` or a `memcpy`, and the source of the second.
    fn filled_places(&mut self, inst: Inst) -> Option<Vec<Access>> {
        let (args, domain) = (self.func.call_args(self.cx, inst), self.domain(self.sites[&inst].scope));
        let length =
            self.exact_in(args[2], Sign::Unsigned, &domain).filter(|length| length.poly.is_affine())?;
        self.facts.require_all(&length.needs, &domain).then_some(())?;
        let pointers = if self.is_pointer(args[1]) { 2 } else { 1 };
        let access = |side: usize| {
            let place = self.place(inst, args[side], length.poly.clone())?;
            Some(Access { inst, writes: side == 0, place: Some(place) })
        };
        (0..pointers).map(access).collect()
    }

    pub(super) fn place(&mut self, inst: Inst, address: Value, size: Poly) -> Option<Place> {
        let site = self.sites[&inst];
        let domain = self.domain(site.scope);
        let flat = self.form_in(address, &domain);
        let is_in_row = flat.is_none() && self.func[inst].is_simple_access();
        let form = if is_in_row { self.form_in_row(address, &domain) } else { flat };
        let mut form = form.filter(|form| form.poly.is_linear_in_counters())?;
        self.expect_contiguity(&mut form, &size);
        if !form.signed {
            let walks = !is_in_row && self.func[inst].is_simple_access() && self.always_runs(inst);
            let offset = walks
                .then(|| first_of_walk(&form.poly, &domain))
                .flatten()
                .unwrap_or_else(|| form.poly.clone());
            let range = Interval::signed(self.width_of(address)?);
            form.needs.extend([&offset - range.min, -offset + range.max]);
        }
        let place = Place { base: form.base?, offset: form.poly, size, in_bounds: form.unsigned, row: None };
        self.facts.require_all(&form.needs, &domain).then_some(())?;
        if !is_in_row {
            return Some(place);
        }
        let (base, row) = self.row(place.base, place.offset, &domain)?;
        let offset = Some(&row.index * Var::ROW + &row.column).filter(|offset| !offset.is_lost())?;
        Some(Place { base, offset, row: Some(row), ..place })
    }

    /// A Fortran array of assumed shape has its strides in a descriptor, but the first is nearly
    /// always the size of an element. Only then can its loops be vectorised.
    fn expect_contiguity(&mut self, form: &mut Form, size: &Poly) -> Option<()> {
        let (descriptor, 0) = self.loaded_from(form.base.filter(|_| self.facts.may_assume)?)? else {
            return None;
        };
        let stride = form.poly.vars().filter(|var| !var.is_counter()).find(|var| {
            let Param::Signed(value) = self.facts.params[var.index()] else { return false };
            self.loaded_from(value) == Some((descriptor, FIRST_STRIDE_OFFSET))
        })?;
        let is_in_bytes = form.poly.coefficient(stride).content() == 1 && size.as_constant() > Some(1);
        let claims = [size - stride, -size + stride];
        (is_in_bytes && self.facts.require_all(&claims, &Domain::default()))
            .then(|| form.poly = form.poly.replace(stride, size))
    }

    /// The base and the constant offset that `value` is loaded from.
    fn loaded_from(&mut self, value: Value) -> Option<(Value, i128)> {
        let load = self.func.defined_by(value, Opcode::Load).filter(|&load| !self.is_claimed(load))?;
        let address = self.form_in(self.func.operand(load, 0), &Domain::default())?;
        address.base.zip(address.poly.as_constant())
    }

    fn always_runs(&self, inst: Inst) -> bool {
        let (site, block) = (self.sites[&inst], self.func.block_of(inst));
        let around = self.scopes_around(site.scope).count();
        let innermost = self.domain(site.scope).spans.last().map(|span| &self.loops[span.counter.index()]);
        around == self.domain(site.scope).depth()
            && innermost.is_some_and(|counted| self.scene.dominators.dominates(block, counted.latch))
    }
}

/// The first offset of an access that goes on from there in short strides. Each stride stays in
/// one object, which is less than half of memory, so later offsets cannot wrap unless it does.
fn first_of_walk(offset: &Poly, domain: &Domain) -> Option<Poly> {
    let is_short = domain.counters().all(|counter| offset.slope(counter).abs() < 1 << 24);
    let is_box = domain.spans.iter().all(|span| span.first.is_invariant() && span.limit.is_invariant());
    let at_start =
        |counter| domain.spans.iter().find(|span| span.counter == counter).map(|span| span.first.clone());
    (offset.is_affine() && is_short && is_box).then(|| offset.substitute(at_start))
}
