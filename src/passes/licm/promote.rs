//! Promotion: memory at an invariant address lives in a register while the loop runs.
//!
//! The loads become one load in the preheader if
//! - all that may write the location are stores to exactly it, of one type, and none is volatile; and
//! - one of the accesses runs whenever the loop is entered, or the address is dereferenceable.
//!
//! The stores also become one store in each exit block if
//! - nothing else in the loop may read the location;
//! - the loop cannot unwind, or no caller could then see the location; and
//! - every path to an exit has stored already, or the memory is writable and no other thread knows it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Motion;
use crate::analysis::alias::{
    Alias, Footprint, Horizon, Location, Origin, Tags, argument_attribute, is_captured_by, underlying_object,
};
use crate::analysis::effects::{Effects, ModRef, is_dereferenceable};
use crate::ir::{
    Align, Attachments, Block, Detail, Flags, Inst, InstData, MemoryAccess, Opcode, Ordering, Position, Type,
    Value,
};
use crate::passes::RemarkKind;
use crate::transform::SsaUpdater;

/// The loads and stores of one location.
struct Variable {
    pointer: Value,
    ty: Type,
    /// In reverse postorder.
    members: Vec<Inst>,
    has_other_readers: bool,
    /// Whether only metadata rules out other writers. It says nothing on a path without a store.
    relies_on_tags: bool,
}

/// How the accesses outside the loop are made.
struct Plan {
    access: MemoryAccess,
    /// Whether a store runs whenever the loop is entered.
    always_stores: bool,
    moves_stores: bool,
}

/// Each exit block with the instruction before which its stores go.
type Exits = [(Block, Inst)];

impl Motion<'_> {
    /// Returns whether it promoted anything.
    pub(super) fn promote(&mut self) -> bool {
        if !self.accesses.all.iter().any(|access| self.is_candidate_store(access.0)) {
            return false;
        }
        let Some(exits) = self.dedicated_exits() else { return false };
        let mut has_promoted = false;
        // A promoted pointer may make more addresses invariant.
        while self.promote_round(&exits) {
            has_promoted = true;
            self.accesses.refresh(self.cx, self.func, self.loops.blocks(self.lp));
        }
        has_promoted
    }

    fn promote_round(&mut self, exits: &Exits) -> bool {
        let (mut has_promoted, mut tried) = (false, FxHashSet::default());
        for index in 0..self.accesses.all.len() {
            let store = self.accesses.all[index].0;
            if self.is_candidate_store(store)
                && tried.insert(self.func.operand(store, 1))
                && let Some(variable) = self.variable_of(store)
                && let Some(plan) = self.plan(&variable, exits)
                && self.accesses.spend(self.loops.blocks(self.lp).len())
            {
                self.rewrite(&variable, &plan, exits);
                has_promoted = true;
            }
        }
        has_promoted
    }

    fn is_candidate_store(&self, inst: Inst) -> bool {
        self.func[inst].opcode == Opcode::Store && self.is_candidate(inst)
    }

    fn is_candidate(&self, inst: Inst) -> bool {
        let data = &self.func[inst];
        matches!(data.opcode, Opcode::Load | Opcode::Store)
            && !data.flags.contains(Flags::VOLATILE)
            && data.memory_access().is_some_and(|access| access.ordering <= Some(Ordering::Unordered))
            && self.is_still_inside(inst)
            && self
                .func
                .accessed(self.cx, inst)
                .is_some_and(|(pointer, _)| self.loops.is_invariant(self.func, self.lp, pointer))
    }

    /// `None` if an exit block is shared with other code, or can hold no store.
    fn dedicated_exits(&self) -> Option<Vec<(Block, Inst)>> {
        let func = &*self.func;
        let anchor = |exit| {
            let is_dedicated = self.loops.is_dedicated_exit(func, self.lp, exit);
            let first = func
                .insts(exit)
                .find(|&inst| func[inst].opcode != Opcode::Phi && !func[inst].opcode.is_eh_pad());
            Some((exit, first.filter(|_| is_dedicated && self.can_insert_in(exit))?))
        };
        self.loops.exit_blocks(func, self.lp).into_iter().map(anchor).collect()
    }

    /// The accesses to what `store` writes, unless something else may write it too.
    fn variable_of(&self, store: Inst) -> Option<Variable> {
        let (cx, func) = (self.cx, &*self.func);
        let ((pointer, ty), location) = (func.accessed(cx, store)?, Location::of(cx, func, store)?);
        let ordering = |inst: Inst| func[inst].memory_access().map(|access| (access.ordering, access.scope));
        let is_member = |inst: Inst| {
            self.is_candidate(inst)
                && ordering(inst) == ordering(store)
                && func.accessed(cx, inst).is_some_and(|accessed| accessed.1 == ty)
                && Location::of(cx, func, inst).is_some_and(|at| {
                    at.pointer == pointer
                        || self.aliases.alias_within(func, &at, &location, Horizon::Loop(self.lp))
                            == Alias::Must
                })
        };
        self.accesses.spend(self.accesses.all.len()).then_some(())?;
        let (members, others): (Vec<_>, Vec<_>) =
            self.accesses.all.iter().partition(|access| is_member(access.0));
        // A tag speaks only for the accesses that carry it.
        let is_uniform =
            members.iter().all(|member| Tags::of(cx, func[member.0].attachments) == location.tags);
        let tags = if is_uniform { location.tags } else { Tags::default() };
        let is_only_read_by_others = |tags| {
            let memory = Footprint::at(Location { tags, ..location }, ModRef::all());
            let mut accesses = others.iter().map(|other| self.access_by(other, &memory));
            accesses.try_fold(false, |is_read, access| {
                (!access.contains(ModRef::WRITE)).then_some(is_read || !access.is_empty())
            })
        };
        let has_other_readers = is_only_read_by_others(tags)?;
        let relies_on_tags = tags != Tags::default() && is_only_read_by_others(Tags::default()).is_none();
        let members = members.iter().map(|member| member.0).collect();
        Some(Variable { pointer, ty, members, has_other_readers, relies_on_tags })
    }

    fn plan(&self, variable: &Variable, exits: &Exits) -> Option<Plan> {
        let (cx, func, &Variable { pointer, ty, .. }) = (self.cx, &*self.func, variable);
        let is_store = |&inst: &Inst| func[inst].opcode == Opcode::Store;
        let align_of = |inst: Inst| func[inst].memory_access().map(|access| access.align).unwrap_or_default();
        let can_speculate = |align| self.may_speculate && is_dereferenceable(cx, func, pointer, ty, align);
        let members = || variable.members.iter().copied();
        let safe = members().filter(|&inst| self.always_runs(inst) || can_speculate(align_of(inst)));
        let align = safe
            .map(align_of)
            .max()
            .or_else(|| Some(Align::default()).filter(|&byte| can_speculate(byte)))?;
        let access = MemoryAccess { align, ..func[variable.members[0]].memory_access()? };
        if access.ordering.is_some() && cx.store_size(ty).is_none_or(|size| align.bytes() < size) {
            return None;
        }

        let always_stores = members().filter(is_store).any(|store| self.always_runs(store));
        let guards_exits = |store: Inst| {
            self.accesses.spend(exits.len())
                && exits.iter().all(|exit| self.dominators.dominates(func.block_of(store), exit.0))
        };
        let object = underlying_object(cx, func, pointer);
        let moves_stores = !variable.has_other_readers
            && !exits.is_empty()
            && (!self.accesses.effects.contains(Effects::MAY_THROW) || self.dies_on_unwind(object))
            && (always_stores
                || members().filter(is_store).any(guards_exits)
                || (!variable.relies_on_tags && self.is_private_and_writable(object)));
        (moves_stores || !members().all(|inst| is_store(&inst))).then_some(Plan {
            access,
            always_stores,
            moves_stores,
        })
    }

    fn dies_on_unwind(&self, object: Value) -> bool {
        let has = |name| argument_attribute(self.cx, self.func, object, name).is_some();
        self.func.defined_by(object, Opcode::Alloca).is_some()
            || has("byval")
            || has("dead_on_unwind")
            || (object.as_inst().is_some() && self.is_private(object))
    }

    fn is_private_and_writable(&self, object: Value) -> bool {
        let has = |name| argument_attribute(self.cx, self.func, object, name).is_some();
        (object.as_inst().is_some() || has("byval") || has("writable")) && self.is_private(object)
    }

    /// Whether `object` is a local that cannot have escaped by the time that the loop ends.
    fn is_private(&self, object: Value) -> bool {
        let (func, header) = (&*self.func, self.loops.header(self.lp));
        // A block that the header dominates comes before it only around some cycle.
        let comes_later = |block| {
            self.loops.loop_of(block).is_none()
                && self.dominators.dominates(header, block)
                && func.successors(block).next().is_none()
        };
        Origin::of(self.cx, func, object) == Origin::Local
            && (!self.aliases.escapes(func, object)
                || (self.accesses.spend(func.uses(object).count())
                    && !is_captured_by(self.cx, func, object, |user| !comes_later(func.block_of(user)))))
    }

    fn rewrite(&mut self, variable: &Variable, plan: &Plan, exits: &Exits) {
        let cx = self.cx;
        let (stores, loads): (Vec<Inst>, Vec<Inst>) =
            variable.members.iter().partition(|&&inst| self.func[inst].opcode == Opcode::Store);
        let last = variable.members[variable.members.len() - 1];
        self.remark(RemarkKind::Passed, "PromoteLoopAccessesToScalar", last, |_| {
            "Moving accesses to memory location out of the loop".into()
        });
        let model =
            if self.func[last].opcode == Opcode::Store { self.func.operand(last, 0) } else { last.into() };
        let mut ssa = SsaUpdater::new(variable.ty, self.func.name(model));
        let initial = (!loads.is_empty() || !plan.always_stores)
            .then(|| self.load_in_preheader(variable, plan, &loads));
        ssa.define(self.preheader, initial.map_or_else(|| cx.poison(variable.ty), Value::from));
        for &store in &stores {
            ssa.define(self.func.block_of(store), self.func.operand(store, 0));
        }
        let values = self.loaded_values(variable, &mut ssa);
        if plan.moves_stores {
            self.store_in_exits(variable, plan, &stores, &mut ssa, exits);
            stores.iter().for_each(|&store| self.func.erase(cx, store));
        }
        for load in loads {
            self.func.replace_uses(load, values[&load]);
            self.func.erase(cx, load);
        }
        if let Some(unused) = initial.filter(|&load| !self.func.is_used(load)) {
            self.func.erase(cx, unused);
        }
    }

    /// What each load yields, never in terms of another of them.
    fn loaded_values(&mut self, variable: &Variable, ssa: &mut SsaUpdater) -> FxHashMap<Inst, Value> {
        let (mut values, mut last_store) = (FxHashMap::<Inst, Value>::default(), None);
        for &inst in &variable.members {
            let block = self.func.block_of(inst);
            if self.func[inst].opcode == Opcode::Store {
                last_store = Some(inst);
                continue;
            }
            let value = match last_store.filter(|&store| self.func.block_of(store) == block) {
                Some(store) => self.func.operand(store, 0),
                None => ssa.value_at_start(self.cx, self.func, block),
            };
            let earlier = value.as_inst().and_then(|load| values.get(&load).copied());
            values.insert(inst, earlier.unwrap_or(value));
        }
        values
    }

    fn load_in_preheader(&mut self, variable: &Variable, plan: &Plan, loads: &[Inst]) -> Inst {
        let mut data = InstData::new(Opcode::Load, variable.ty).with_detail(Detail::Memory(plan.access));
        if loads.iter().any(|&load| self.always_runs(load)) {
            data.attachments = self.common_type_tag(variable);
        }
        let load = self.func.insert(self.func.before_terminator(self.preheader), data, &[variable.pointer]);
        let name = self
            .cx
            .as_global(variable.pointer)
            .map_or(self.func.name(variable.pointer), |global| &self.cx[self.cx[global].name]);
        self.func.set_name(load, [name, b".promoted"].concat());
        load
    }

    fn store_in_exits(
        &mut self,
        variable: &Variable,
        plan: &Plan,
        stores: &[Inst],
        ssa: &mut SsaUpdater,
        exits: &Exits,
    ) {
        let mut data = InstData::new(Opcode::Store, Type::VOID).with_detail(Detail::Memory(plan.access));
        if plan.always_stores {
            data.attachments = self.common_type_tag(variable);
        }
        if stores.iter().all(|&store| self.func[store].location == self.func[stores[0]].location) {
            data.location = self.func[stores[0]].location;
        }
        for &(exit, anchor) in exits {
            let value = ssa.value_at_start(self.cx, self.func, exit);
            let operands = [value, variable.pointer].map(|operand| self.value_in_exit(operand, exit));
            self.func.insert(Position::Before(anchor), data, &operands);
        }
    }

    fn common_type_tag(&self, variable: &Variable) -> Attachments {
        let tag = |inst: Inst| self.cx.attachment(self.func[inst].attachments, "tbaa");
        let common = tag(variable.members[0])
            .filter(|&first| variable.members.iter().all(|&inst| tag(inst) == Some(first)));
        self.cx.with_attachment(Attachments::NONE, "tbaa", common)
    }
}
