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

mod rewrite;

use rustc_hash::FxHashSet;

use super::Motion;
use crate::analysis::alias::{
    Alias, Footprint, Horizon, Location, Origin, Tags, argument_attribute, is_captured_by, underlying_object,
};
use crate::analysis::effects::{Effects, ModRef, is_dereferenceable};
use crate::ir::{Align, Block, Flags, Inst, MemoryAccess, Opcode, Ordering, Type, Value};

/// How many uses of an object that escapes somewhere are searched to learn where.
const MAX_USES: usize = 256;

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
                .insts_and_debug(exit)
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
        let is_same_place = |at: Location| {
            at.pointer == pointer
                || (at.size == location.size
                    && self.aliases.alias_within(func, &at, &location, Horizon::Loop(self.lp)) == Alias::Must)
        };
        // An earlier promotion may have replaced the pointer in an access's footprint.
        let is_member = |&&(inst, _): &&(Inst, Footprint)| {
            self.is_candidate(inst)
                && ordering(inst) == ordering(store)
                && func.accessed(cx, inst).is_some_and(|accessed| accessed.1 == ty)
                && Location::of(cx, func, inst).is_some_and(is_same_place)
        };
        // Most often a call rules the location out, which is quick to see.
        self.is_read_by(self.accesses.opaque_writers(), location)?;
        self.accesses.spend(self.accesses.all.len()).then_some(())?;
        let (members, others): (Vec<_>, Vec<_>) = self.accesses.all.iter().partition(is_member);
        // A tag speaks only for the accesses that carry it.
        let mut seen = FxHashSet::default();
        let tags = members.iter().map(|member| Tags::of(cx, func[member.0].attachments));
        let mut tagged = tags.filter(|&tags| seen.insert(tags)).map(|tags| Location { tags, ..location });
        let has_other_readers = tagged
            .try_fold(false, |so_far, at| Some(self.is_read_by(others.iter().copied(), at)? || so_far))?;
        let relies_on_tags =
            self.is_read_by(others.iter().copied(), Location { tags: Tags::default(), ..location }).is_none();
        let members: Vec<Inst> = members.iter().map(|member| member.0).collect();
        Some(Variable {
            pointer: func.accessed(cx, members[0])?.0,
            ty,
            members,
            has_other_readers,
            relies_on_tags,
        })
    }

    /// Whether one of the `accesses` may read `location`, or `None` if one may write it.
    fn is_read_by<'f>(
        &self,
        accesses: impl Iterator<Item = &'f (Inst, Footprint)>,
        location: Location,
    ) -> Option<bool> {
        let memory = Footprint::at(location, ModRef::all());
        accesses.map(|other| self.access_by(other, &memory)).try_fold(false, |is_read, access| {
            (!access.contains(ModRef::WRITE)).then_some(is_read || !access.is_empty())
        })
    }

    fn plan(&self, variable: &Variable, exits: &Exits) -> Option<Plan> {
        let (cx, func, &Variable { pointer, ty, .. }) = (self.cx, &*self.func, variable);
        let is_store = |&inst: &Inst| func[inst].opcode == Opcode::Store;
        let align_of = |inst: Inst| func[inst].memory_access().map(|access| access.align).unwrap_or_default();
        let can_speculate = |align| self.may_speculate && is_dereferenceable(cx, func, pointer, ty, align);
        let members = || variable.members.iter().copied();
        let safe = members().filter(|&inst| self.always_runs(inst) || can_speculate(align_of(inst)));
        let align = safe.map(align_of).max()?;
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
                || (!variable.relies_on_tags
                    && self.is_writable(variable, object)
                    && self.is_private(object)));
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

    /// For an `object` that is private. An argument is `writable` only as far as it is dereferenceable.
    fn is_writable(&self, variable: &Variable, object: Value) -> bool {
        let has = |name| argument_attribute(self.cx, self.func, object, name).is_some();
        object.as_inst().is_some()
            || has("byval")
            || (has("writable")
                && is_dereferenceable(self.cx, self.func, variable.pointer, variable.ty, Align::default()))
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
                || !is_captured_by(self.cx, func, object, MAX_USES, |user| !comes_later(func.block_of(user))))
    }
}
