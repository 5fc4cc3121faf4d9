//! The part of the run-time test that compares ranges of addresses.
//!
//! The rows of a table take a loop. That comes last, when all that says which rows the region reads
//! is known to hold.

use std::rc::Rc;

use super::emitter::Emitter;
use crate::ir::{Align, Flags, Intrinsic, Opcode, Predicate, Type, Value};
use crate::nest::model::Table;
use crate::nest::poly::Poly;
use crate::nest::prove::Extent;

/// The first address of something, and the first past it.
pub(super) type Range = [Value; 2];

impl Emitter<'_> {
    pub fn require_no_overlap(&mut self) {
        let (nest, needs) = (self.nest, &self.blueprint.needs);
        let (flat, with_rows): (Vec<_>, Vec<_>) = (needs.bases.iter().chain(&needs.extents))
            .partition(|pair| nest.table(pair.0.base).or(nest.table(pair.1.base)).is_none());
        for (first, second) in flat {
            let ranges = [self.range(first), self.range(second)];
            self.require_apart(ranges);
        }
        for extent in &needs.distinct_rows {
            self.range(extent);
        }
        for (first, second) in with_rows {
            let (rows, other) =
                if nest.table(first.base).is_some() { (first, second) } else { (second, first) };
            let other = self.range(other);
            self.fold_rows(rows, [], |emitter, [], row| {
                emitter.require_apart([row, other]);
                []
            });
        }
    }

    fn require_apart(&mut self, [[first_start, first_end], [second_start, second_end]]: [Range; 2]) {
        let mut builder = self.builder();
        let (below, above) = (
            builder.icmp(Predicate::Ule, first_end, second_start),
            builder.icmp(Predicate::Ule, second_end, first_start),
        );
        let apart = builder.binary(Opcode::Or, Flags::empty(), below, above);
        self.check.pending.push(apart);
    }

    fn require_at_most(&mut self, lesser: Value, greater: Value) {
        let holds = self.builder().icmp(Predicate::Ule, lesser, greater);
        self.check.pending.push(holds);
    }

    fn range(&mut self, extent: &Rc<Extent>) -> Range {
        if let Some(known) = self.check.ranges.iter().find(|entry| entry.0 == *extent) {
            return known.1;
        }
        let range = if self.nest.table(extent.base).is_some() {
            self.hull_of_rows(extent)
        } else {
            let base = self.integer(extent.base, false);
            let offsets = self.offsets(extent);
            self.range_from(base, offsets)
        };
        self.check.ranges.push((extent.clone(), range));
        range
    }

    fn offsets(&mut self, extent: &Extent) -> Range {
        [
            self.exact_extremum(Intrinsic::SMin, &extent.starts),
            self.exact_extremum(Intrinsic::SMax, &extent.ends),
        ]
    }

    fn exact_extremum(&mut self, which: Intrinsic, polys: &[Poly]) -> Value {
        let values: Vec<Value> = polys.iter().map(|poly| self.exactly(poly).0).collect();
        self.extremum(which, &values)
    }

    fn range_from(&mut self, base: Value, offsets: Range) -> Range {
        let [start, end] = offsets.map(|offset| self.add(base, offset));
        // An estimate that is too wide may wrap around the address space.
        self.require_at_most(start, end);
        let bits = self.cx.data_layout.pointer_bits(0);
        if bits < 64 {
            self.require_at_most(end, self.cx.int(Type::I64, 1 << bits));
        }
        [start, end]
    }

    /// Rows that must be distinct are required to ascend, which takes one comparison each.
    fn hull_of_rows(&mut self, extent: &Rc<Extent>) -> Range {
        let must_ascend = self.blueprint.needs.distinct_rows.contains(extent);
        let nothing = [-1, 0].map(|end| self.cx.int(Type::I64, end));
        self.fold_rows(extent, nothing, |emitter, [least, greatest], [start, end]| {
            if must_ascend {
                emitter.require_at_most(greatest, start);
            }
            [(Intrinsic::UMin, [least, start]), (Intrinsic::UMax, [greatest, end])]
                .map(|(which, pair)| emitter.call_on_i64(which, Type::I64, pair))
        })
    }

    /// A loop over the ranges of a table's rows, of which there is at least one.
    fn fold_rows<const N: usize>(
        &mut self,
        extent: &Extent,
        initial: [Value; N],
        step: impl FnOnce(&mut Self, [Value; N], Range) -> [Value; N],
    ) -> [Value; N] {
        let (cx, table) = (self.cx, self.nest.table(extent.base).expect("the extent is of rows"));
        let lasts: Vec<Poly> = table.negated_lasts.iter().map(|last| -last).collect();
        let [first, last] = [(Intrinsic::SMin, &table.firsts), (Intrinsic::SMax, &lasts)]
            .map(|(which, polys)| self.exact_extremum(which, polys));
        let (base, offsets) = (self.invariant(table.base), self.offsets(extent));
        self.branch_on_pending();

        let (preheader, header) = (self.block, self.new_block("nest.rows"));
        self.builder().jump(header);
        (self.block, self.prelude) = (header, header);
        let (index, carried) =
            (self.builder().phi(Type::I64), initial.map(|_| self.builder().phi(Type::I64)));
        let row = self.row_address(table, base, index.into());
        let row = self.range_from(row, offsets);
        let results = step(self, carried.map(Value::from), row);
        self.branch_on_pending();

        let (latch, exit) = (self.block, self.new_block("nest.check"));
        let next = self.add(index.into(), cx.int(Type::I64, 1));
        let mut builder = self.builder();
        let goes_on = builder.icmp(Predicate::Slt, index.into(), last);
        builder.branch(goes_on, header, exit);
        for (phi, (before, after)) in
            carried.into_iter().zip(initial.into_iter().zip(results)).chain([(index, (first, next))])
        {
            self.func.add_incoming(phi, before, preheader);
            self.func.add_incoming(phi, after, latch);
        }
        (self.block, self.prelude) = (exit, exit);
        results
    }

    /// A slot that the region skips may hold anything.
    fn row_address(&mut self, table: &Table, base: Value, index: Value) -> Value {
        let [stride, field] = [table.stride, table.field].map(|bytes| self.cx.int(Type::I64, bytes));
        let scaled = self.builder().binary(Opcode::Mul, Flags::empty(), index, stride);
        let offset = self.add(scaled, field);
        let mut builder = self.builder();
        let slot = builder.gep(Flags::empty(), Type::I8, base, offset);
        let pointer = builder.load(Type::PTR, slot, Align::default());
        let pointer = builder.freeze(pointer.into());
        builder.cast(Opcode::PtrToInt, pointer, Type::I64)
    }
}
