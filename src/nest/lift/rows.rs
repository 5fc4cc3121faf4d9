//! Accesses through a table of row pointers: `a[i][j]` for a `double **`, or a vector of vectors.
//!
//! The run-time test goes through the table to see where the rows lie. So nothing in the region may
//! write the table, and the test may read only between two slots that the region is sure to read.

use super::evolution::Form;
use super::{Lifter, Role};
use crate::ir::{Inst, Opcode, Type, Value};
use crate::nest::domain::{Domain, keep_least};
use crate::nest::model::{Place, Row, Table};
use crate::nest::poly::Poly;

/// How many `getelementptr`s may lie between a row pointer and an access.
const MAX_STEPS: usize = 4;
/// How many slots the test may go through between two that the region reads.
const MAX_GAP: i128 = 8;

impl Lifter<'_> {
    /// The form of an address that is an offset from a row pointer, which is then its base.
    pub(super) fn form_in_row(&mut self, address: Value, domain: &Domain) -> Option<Form> {
        let (mut pointer, mut geps) = (self.resolve(address), Vec::new());
        while let Some(gep) = self.func.defined_by(pointer, Opcode::Gep).filter(|_| geps.len() < MAX_STEPS) {
            self.sites.get(&gep)?;
            geps.push(gep);
            pointer = self.resolve(self.func.operand(gep, 0));
        }
        let load = self.func.defined_by(pointer, Opcode::Load).filter(|&load| self.is_row_pointer(load))?;
        let form = geps
            .into_iter()
            .rev()
            .try_fold(Form::at(load.into()), |form, gep| self.offset_by(form, gep, 0))?;
        self.after_loops(form, &|counter| domain.has(counter))
    }

    fn is_row_pointer(&self, load: Inst) -> bool {
        self.facts.may_assume
            && self.role(load) == Some(Role::Plain)
            && self.func[load].ty == Type::PTR
            && self.func[load].is_simple_access()
            && self.writers.iter().all(|&writer| !self.scene.may_conflict(writer, load))
    }

    /// The name of the table that `pointer` is loaded from, and the row that an access in `domain` gets.
    pub(super) fn row(&mut self, pointer: Value, column: Poly, domain: &Domain) -> Option<(Value, Row)> {
        let load = pointer.as_inst()?;
        let (address, own) = (self.func.operand(load, 0), self.domain(self.sites[&load].scope));
        // A table is a plain array, not a row of another.
        self.form_in(address, &own)?;
        let slot = self.place(load, address, i128::from(self.cx.store_size(Type::PTR)?).into())?;
        let Place { base, offset, in_bounds: true, .. } = slot else { return None };
        let stride = Some((&offset - offset.invariant_part()).content()).filter(|&stride| stride > 0)?;
        let field = offset.constant_term().rem_euclid(stride);
        let index = Some(offset - field).filter(|rest| rest.content() % stride == 0)?.floor_div(stride);
        let is_current = index.vars().all(|var| !var.is_counter() || domain.has(var));
        let has_no_gaps = index.is_affine() && own.counters().all(|counter| index.slope(counter).abs() <= 1);
        (is_current && has_no_gaps && self.is_invariant(base)).then_some(())?;
        let (first, negated_last) = (self.reached_least(&index, &own)?, self.reached_least(&-&index, &own)?);

        let known = self.tables.iter().position(|it| (it.base, it.stride, it.field) == (base, stride, field));
        let number = known.unwrap_or_else(|| {
            let (firsts, negated_lasts) = Default::default();
            self.tables.push(Table { name: pointer, base, stride, field, firsts, negated_lasts });
            self.tables.len() - 1
        });
        let table = &mut self.tables[number];
        // The test goes through one range of slots, so it must join what is there.
        if !is_near(&first, &table.firsts) && !is_near(&negated_last, &table.negated_lasts) {
            return None;
        }
        keep_least(&mut table.firsts, first);
        keep_least(&mut table.negated_lasts, negated_last);
        Some((table.name, Row { pointer, index, column }))
    }

    /// The least value of `poly` in `domain`, once it is sure that some iteration has that value.
    fn reached_least(&mut self, poly: &Poly, domain: &Domain) -> Option<Poly> {
        [true, false].into_iter().find_map(|starts_others| {
            let (mut least, mut constraints) = (poly.clone(), domain.constraints.clone());
            for span in domain.spans.iter().rev() {
                let slope = least.slope(span.counter);
                let end = if slope > 0 || (slope == 0 && starts_others) { &span.first } else { &span.limit };
                for poly in constraints.iter_mut().chain([&mut least]) {
                    *poly = poly.replace(span.counter, end);
                }
            }
            (least.is_invariant() && self.facts.require_all(&constraints, &Domain::default()))
                .then_some(least)
        })
    }
}

fn is_near(end: &Poly, ends: &[Poly]) -> bool {
    ends.is_empty()
        || ends.iter().any(|other| end.distance_from(other).is_some_and(|gap| gap.abs() <= MAX_GAP))
}
