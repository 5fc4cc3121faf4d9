//! The variables of the new code: SSA values or, where they are expanded, their destinations or
//! arrays on the stack.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::code::{Instance, in_new_loops};
use super::emitter::Emitter;
use crate::ir::{Align, Block, Builder, Inst, Position, TypeData, Value};
use crate::nest::poly::Poly;
use crate::nest::schedule::Kind;
use crate::transform::SsaUpdater;

/// Keeps arrays of a power-of-two size from falling on the same sets of the cache.
const PADDING_BYTES: u64 = 64;

/// A variable, and which of its jammed copies.
type Cell = (usize, SmallVec<[u32; 2]>);

#[derive(Default)]
pub(super) struct Cells {
    arrays: FxHashMap<Cell, Inst>,
    /// In the order of first use, which keeps the output stable.
    scalars: Vec<(Cell, Scalar)>,
}

#[derive(Default)]
struct Scalar {
    /// The latest value in each block that writes or reads it.
    latest: Vec<(Block, Value)>,
    /// Stand-ins for the value at the start of their blocks, until all the blocks exist.
    stand_ins: Vec<Inst>,
}

impl Emitter<'_> {
    pub fn read(&mut self, variable: usize, instance: Option<&Instance>) -> Value {
        let (ty, block) = (self.nest.variables[variable].ty, self.block);
        if let Some(load) = instance.and_then(|instance| self.access(variable, instance, None)) {
            return load.into();
        }
        if let Some(&(_, value)) =
            self.scalar(variable, instance).latest.last().filter(|entry| entry.0 == block)
        {
            return value;
        }
        let poison = self.cx.poison(ty);
        let stand_in = self.builder().freeze(poison);
        self.scalar(variable, instance).stand_ins.extend(stand_in.as_inst());
        stand_in
    }

    pub fn write(&mut self, variable: usize, instance: Option<&Instance>, value: Value) {
        if instance.and_then(|instance| self.access(variable, instance, Some(value))).is_none() {
            let block = self.block;
            self.scalar(variable, instance).latest.push((block, value));
        }
    }

    /// Loads a variable that is in memory, or stores a value to it.
    fn access(&mut self, variable: usize, instance: &Instance, stored: Option<Value>) -> Option<Inst> {
        let (cx, nest, ty) = (self.cx, self.nest, self.nest.variables[variable].ty);
        let emit = |emitter: &mut Self, address, align| match stored {
            Some(value) => emitter.builder().store(value, address, align),
            None => emitter.builder().load(ty, address, align),
        };
        let Some((statement, index)) = self.blueprint.destinations[variable] else {
            let address = self.element(variable, instance)?;
            let access = emit(self, address, cx.abi_align(ty));
            self.set_apart_from_program(access);
            return Some(access);
        };
        let store = nest.statements[statement].accesses[index].inst;
        let (place, model) = (&nest.places[&store], self.func[store]);
        let base = self.invariant(place.base);
        let address =
            self.address(base, &in_new_loops(nest, Some(instance), &place.offset), ty, place.in_bounds);
        let access = emit(self, address, model.memory_access()?.align);
        self.func.data_mut(access).attachments =
            cx.filter_attachments(model.attachments, |kind| kind == b"tbaa");
        let class = instance.classes.get(nest.statements[instance.statement].accesses.len() + variable);
        self.add_scopes(access, place.base, class.copied().flatten());
        Some(access)
    }

    fn cell(&self, variable: usize, instance: Option<&Instance>) -> Cell {
        let jammed = self.blueprint.layouts[variable].iter().filter(|it| matches!(it.kind, Kind::Jam(_)));
        (variable, jammed.filter_map(|dimension| Some(instance?.in_jam[dimension.level])).collect())
    }

    fn scalar(&mut self, variable: usize, instance: Option<&Instance>) -> &mut Scalar {
        let (cell, scalars) = (self.cell(variable, instance), &mut self.cells.scalars);
        let index = scalars.iter().position(|entry| entry.0 == cell).unwrap_or_else(|| {
            scalars.push((cell, Scalar::default()));
            scalars.len() - 1
        });
        &mut scalars[index].1
    }

    /// Where the variable is, if it is an array.
    fn element(&mut self, variable: usize, instance: &Instance) -> Option<Value> {
        let (cx, ty) = (self.cx, self.nest.variables[variable].ty);
        let (mut index, mut len) = (Poly::ZERO, None);
        for dimension in &self.blueprint.layouts[variable] {
            if let Kind::Tiles(size) = dimension.kind {
                index = index * i128::from(size) + &instance.in_tile[dimension.level];
                len = Some(len.unwrap_or(1) * u64::from(size));
            }
        }
        let (len, size, cell) = (len?, cx.alloc_size(ty)?, self.cell(variable, Some(instance)));
        let array = *self.cells.arrays.entry(cell).or_insert_with(|| {
            let array =
                cx.intern_type(TypeData::Array { len: len + PADDING_BYTES / size.max(1), element: ty });
            let (start, align) = (
                Position::Start(self.func.entry()),
                Align::from_bytes(PADDING_BYTES).max(Some(cx.abi_align(ty))),
            );
            let alloca = Builder::new(cx, self.func, start).alloca(array, align.unwrap_or_default());
            self.func.set_name(alloca, "nest.temp");
            alloca
        });
        Some(self.address(array.into(), &(index * i128::from(size)), ty, true))
    }

    /// Puts the scalars into SSA form, and returns what `results` have become.
    pub fn resolve_cells(&mut self, results: Vec<Value>) -> Vec<Value> {
        let (cx, func) = (self.cx, &mut *self.func);
        let mut replacements = Vec::new();
        for ((variable, _), scalar) in std::mem::take(&mut self.cells.scalars) {
            let variable = &self.nest.variables[variable];
            let mut updater = SsaUpdater::new(variable.ty, func.name(variable.sample));
            updater.define(self.prelude, cx.poison(variable.ty));
            scalar.latest.into_iter().for_each(|(block, value)| updater.define(block, value));
            replacements.extend(
                scalar
                    .stand_ins
                    .into_iter()
                    .map(|stand_in| (stand_in, updater.value_at_start(cx, func, func.block_of(stand_in)))),
            );
        }
        let table: FxHashMap<Value, Value> =
            replacements.iter().map(|&(stand_in, value)| (stand_in.into(), value)).collect();
        // A variable may be a copy of another, whose stand-in is replaced as well.
        let settle = |value: Value| {
            std::iter::successors(Some(value), |value| table.get(value).copied())
                .take(table.len() + 1)
                .last()
                .unwrap_or(value)
        };
        for &(stand_in, value) in &replacements {
            func.replace_uses(stand_in, settle(value));
        }
        replacements.iter().for_each(|&(stand_in, _)| func.erase(cx, stand_in));
        results.into_iter().map(settle).collect()
    }
}
