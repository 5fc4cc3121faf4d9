//! Copies one instance of a statement into the new code.

use super::code::{Instance, in_new_loops};
use super::emitter::Emitter;
use crate::ir::{Flags, Inst, InstData, Intrinsic, Opcode, Position, Type, Value};
use crate::nest::domain::Domain;
use crate::nest::model::{Branchy, Item, Scalar, Source, Statement, inputs_of};
use crate::nest::poly::Poly;
use crate::transform::{ValueMap, clone_blocks};

/// One instance as it is being copied. The use of the region's results has no statement.
struct Copier<'e, 'a> {
    emitter: &'e mut Emitter<'a>,
    running: Option<(&'a Statement, &'e Instance)>,
    copies: ValueMap,
}

impl Emitter<'_> {
    pub fn emit_instance(&mut self, instance: &Instance) {
        let statement = &self.nest.statements[instance.statement];
        let mut copier =
            Copier { emitter: self, running: Some((statement, instance)), copies: ValueMap::default() };
        statement.items.iter().for_each(|item| copier.item(item));
        statement.debug_records.iter().for_each(|&record| copier.debug_record(record));
    }

    pub fn results(&mut self) -> Vec<Value> {
        let results = &self.nest.results;
        let mut copier = Copier { emitter: self, running: None, copies: ValueMap::default() };
        results.iter().map(|&inst| copier.value(inst.into())).collect()
    }

    /// Appends an instruction like `original`, under its name.
    pub fn place_copy(&mut self, original: Inst, data: InstData, operands: &[Value]) -> Inst {
        let data = InstData { attachments: self.lasting_attachments(data.attachments), ..data };
        let copy = self.func.insert(Position::End(self.block), data, operands);
        self.func.name_after(copy, original, "");
        copy
    }
}

impl Copier<'_, '_> {
    fn instance(&self) -> Option<&Instance> {
        self.running.map(|running| running.1)
    }

    fn item(&mut self, item: &Item) {
        match *item {
            Item::Inst(inst) => {
                let copy = self.copy(inst);
                self.define(Scalar::Value(inst), copy);
            }
            Item::Branchy(ref piece) => self.branchy(piece),
            Item::Give { phi, value } => {
                let value = self.value(value);
                self.define(Scalar::Incoming(phi), value);
            }
            Item::Take(scalar) => {
                let value = self.read(Scalar::Incoming(scalar.inst()));
                self.define(scalar, value);
            }
        }
    }

    fn read(&mut self, scalar: Scalar) -> Value {
        self.emitter.read(self.emitter.nest.variable_of[&scalar], self.running.map(|running| running.1))
    }

    fn define(&mut self, scalar: Scalar, value: Value) {
        if let Some(&variable) = self.emitter.nest.variable_of.get(&scalar) {
            self.emitter.write(variable, self.running.map(|running| running.1), value);
        }
    }

    fn value(&mut self, value: Value) -> Value {
        let nest = self.emitter.nest;
        let value = nest.resolve(value);
        if let Some(&copy) = self.copies.get(&value) {
            return copy;
        }
        let Some((inst, source)) = value.as_inst().and_then(|inst| Some((inst, nest.sources.get(&inst)?)))
        else {
            return value;
        };
        let copy = match source {
            Source::Same(_) | Source::Invariant => self.emitter.invariant(value),
            Source::Recomputed => self.copy(inst),
            Source::Induction { base, poly } => self.induction(inst, *base, poly),
            Source::Computed | Source::Carried(_) => {
                let outside = Domain::default();
                self.read(nest.scalar(inst, self.running.map_or(&outside, |running| &running.0.domain)))
            }
        };
        self.copies.insert(value, copy);
        copy
    }

    fn induction(&mut self, phi: Inst, base: Option<Value>, poly: &Poly) -> Value {
        let poly = self.here(poly);
        match base.map(|base| self.value(base)) {
            Some(base) => self.emitter.address(base, &poly, Type::I8, false),
            None => {
                let wide = self.emitter.poly(&poly);
                self.emitter.narrow(wide, self.emitter.func[phi].ty)
            }
        }
    }

    fn here(&self, poly: &Poly) -> Poly {
        in_new_loops(self.emitter.nest, self.instance(), poly)
    }

    fn copy(&mut self, inst: Inst) -> Value {
        let mut operands = self.emitter.func.operands(inst).to_vec();
        let address = self.fresh_address(inst);
        operands.truncate(operands.len() - usize::from(address.is_some()));
        let operands: Vec<Value> =
            operands.into_iter().map(|operand| self.value(operand)).chain(address).collect();
        let copy = self.emitter.place_copy(inst, self.emitter.func[inst], &operands);
        self.annotate(inst, copy);
        self.copies.insert(inst.into(), copy.into());
        copy.into()
    }

    /// An address made from the new counters shows LLVM its strides, whatever types the old had.
    fn fresh_address(&mut self, access: Inst) -> Option<Value> {
        let place = self.emitter.nest.places.get(&access)?;
        let (_, ty) = self.emitter.func.accessed(self.emitter.cx, access)?;
        let (base, offset) = place.as_computed();
        let (base, offset) = (self.value(base), self.here(offset));
        Some(self.emitter.address(base, &offset, ty, place.in_bounds))
    }

    /// Drops the flags that held only for the old order, and adds what is newly known.
    fn annotate(&mut self, original: Inst, copy: Inst) {
        let Some((statement, instance)) = self.running else { return };
        let reassociated = &self.emitter.blueprint.needs.reassociated;
        if statement
            .reductions
            .iter()
            .any(|it| reassociated.contains(&it.variable) && it.partials.contains(&original))
        {
            self.emitter.func.data_mut(copy).flags -= Flags::POISON_GENERATING;
        }
        if let Some(place) = self.emitter.nest.places.get(&original) {
            let index = statement.accesses.iter().position(|access| access.inst == original);
            let class = index.and_then(|index| *instance.classes.get(index)?);
            self.emitter.add_scopes(copy, place.base, class);
        }
    }

    fn branchy(&mut self, piece: &Branchy) {
        let (cx, nest) = (self.emitter.cx, self.emitter.nest);
        let is_hint = |emitter: &Emitter, inst| {
            matches!(emitter.func.intrinsic(cx, inst), Some(Intrinsic::Assume | Intrinsic::NoAliasScopeDecl))
        };
        let (hints, insts): (Vec<Inst>, Vec<Inst>) =
            piece.insts.iter().partition(|&&inst| is_hint(self.emitter, inst));
        let addresses: Vec<_> = insts.iter().map(|&inst| self.fresh_address(inst)).collect();
        let mut map = self.inputs_of(piece, &insts);

        let emitter = &mut *self.emitter;
        let join = emitter.func.create_block();
        map.extend(
            [(piece.start, emitter.block), (piece.join, join)]
                .map(|(old, new)| (Value::Block(old), Value::Block(new))),
        );
        let mut blocks = clone_blocks(cx, emitter.func, &piece.blocks, &mut map, "", Some(emitter.fallback));
        blocks.push(emitter.block);
        let mut place_outer = |emitter: &mut Emitter, inst: Inst| {
            let operands: Vec<Value> = emitter
                .func
                .operands(inst)
                .iter()
                .map(|operand| *map.get(operand).unwrap_or(operand))
                .collect();
            let copy = emitter.place_copy(inst, emitter.func[inst], &operands);
            map.insert(inst.into(), copy.into());
        };
        place_outer(emitter, piece.insts[0]);
        emitter.continue_in(join, "nest.join");
        emitter
            .func
            .phi_list(piece.join)
            .into_iter()
            .filter(|phi| piece.insts.contains(phi))
            .for_each(|phi| place_outer(emitter, phi));

        let copy_of = |inst: Inst| map[&inst.into()].as_inst().expect("an instruction is copied as one");
        hints.into_iter().for_each(|hint| emitter.func.erase(cx, copy_of(hint)));
        for record in blocks
            .iter()
            .flat_map(|&block| emitter.func.insts_and_debug(block))
            .filter(|&inst| emitter.func.is_debug(inst))
            .collect::<Vec<_>>()
        {
            let stale = |operand: Value| operand.as_inst().filter(|inst| nest.sources.contains_key(inst));
            let poisons: Vec<Value> = emitter
                .func
                .operands(record)
                .iter()
                .map(|&operand| stale(operand).map_or(operand, |inst| cx.poison(emitter.func[inst].ty)))
                .collect();
            emitter.func.set_operands(record, &poisons);
        }
        for (&inst, address) in insts.iter().zip(addresses) {
            let (copy, func) = (copy_of(inst), &mut *self.emitter.func);
            if func[copy].opcode == Opcode::Phi {
                func.retain_incoming(copy, |_, source| blocks.contains(&source));
            }
            address
                .into_iter()
                .for_each(|address| func.set_operand(copy, func.operands(copy).len() - 1, address));
            self.emitter.func.data_mut(copy).attachments =
                self.emitter.lasting_attachments(self.emitter.func[copy].attachments);
            self.annotate(inst, copy);
            self.copies.insert(inst.into(), copy.into());
            self.define(Scalar::Value(inst), copy.into());
        }
    }

    /// Gets the values that a piece takes from outside, before it branches.
    fn inputs_of(&mut self, piece: &Branchy, insts: &[Inst]) -> ValueMap {
        let mut map = ValueMap::default();
        for &inst in insts {
            for input in inputs_of(self.emitter.func, inst, self.emitter.nest.places.get(&inst), Some(piece))
            {
                if input.as_inst().is_some_and(|input| !piece.insts.contains(&input)) {
                    map.insert(input, self.value(input));
                }
            }
        }
        map
    }

    /// A record keeps the values that are at hand, and causes no other to be kept.
    fn debug_record(&mut self, record: Inst) {
        let nest = self.emitter.nest;
        let mut operands = self.emitter.func.operands(record).to_vec();
        for operand in &mut operands {
            let value = nest.resolve(*operand);
            *operand = match value.as_inst().and_then(|inst| nest.sources.get(&inst)) {
                None => value,
                Some(_) => self.copies.get(&value).copied().unwrap_or_else(|| {
                    self.emitter.cx.poison(self.emitter.func.type_of(self.emitter.cx, value))
                }),
            };
        }
        self.emitter.func.insert(Position::End(self.emitter.block), self.emitter.func[record], &operands);
    }
}
