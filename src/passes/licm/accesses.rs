//! What one loop does to memory, and the budget for asking about it.

use std::cell::Cell;

use super::Motion;
use crate::analysis::alias::{Footprint, Horizon};
use crate::analysis::effects::{Effects, ModRef};
use crate::ir::{Block, Context, Function, Inst, Opcode};

/// The alias queries that a loop may make: enough to compare every pair of some hundreds of accesses.
const BASE_BUDGET: usize = 250_000;
/// And this many more for each access and block.
const BUDGET_PER_ITEM: usize = 16;

pub struct Accesses {
    /// In reverse postorder, inner loops included. Some may have left the loop since.
    pub all: Vec<(Inst, Footprint)>,
    /// Indices into `all`.
    writers: Vec<usize>,
    /// How many of the `writers`, which come first, are not stores.
    opaque_writers: usize,
    /// Those of all its instructions together.
    pub effects: Effects,
    budget: Cell<usize>,
}

impl Accesses {
    pub fn new(cx: &Context, func: &Function, blocks: &[Block]) -> Self {
        let mut accesses = Self {
            all: Vec::new(),
            writers: Vec::new(),
            opaque_writers: 0,
            effects: Effects::empty(),
            budget: 0.into(),
        };
        accesses.refresh(cx, func, blocks);
        accesses.budget.set(BASE_BUDGET + (accesses.all.len() + blocks.len()) * BUDGET_PER_ITEM);
        accesses
    }

    /// Reads the loop again, after its addresses have changed.
    pub fn refresh(&mut self, cx: &Context, func: &Function, blocks: &[Block]) {
        self.all.clear();
        self.writers.clear();
        for inst in blocks.iter().flat_map(|&block| func.insts(block)) {
            let effects = Effects::of(cx, func, inst);
            self.effects |= effects;
            if effects.contains(Effects::WRITES) {
                self.writers.push(self.all.len());
            }
            if effects.touches_memory() {
                self.all.push((inst, Footprint::of(cx, func, inst)));
            }
        }
        let is_store = |&index: &usize| func[self.all[index].0].opcode == Opcode::Store;
        self.writers.sort_by_key(is_store);
        self.opaque_writers = self.writers.partition_point(|index| !is_store(index));
    }

    /// The calls, fences and the like that may write.
    pub fn opaque_writers(&self) -> impl Iterator<Item = &(Inst, Footprint)> {
        self.writers[..self.opaque_writers].iter().map(|&index| &self.all[index])
    }

    /// Takes `cost` from the budget, and says whether there was that much.
    pub fn spend(&self, cost: usize) -> bool {
        self.budget.set(self.budget.get().saturating_sub(cost));
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.budget.get() == 0
    }
}

impl Motion<'_> {
    /// Whether what `inst` reads is the same all through the loop.
    pub(super) fn reads_fixed_memory(&self, inst: Inst) -> bool {
        let read = Footprint::of(self.cx, self.func, inst);
        let mut writers = self.accesses.writers.iter().map(|&index| &self.accesses.all[index]);
        self.cx.attachment(self.func[inst].attachments, "invariant.load").is_some()
            || writers
                .all(|writer| writer.0 == inst || !self.access_by(writer, &read).contains(ModRef::WRITE))
    }

    /// Whether nothing else in the loop touches what `inst` writes.
    pub(super) fn writes_alone(&self, inst: Inst) -> bool {
        let written = Footprint::of(self.cx, self.func, inst);
        self.accesses.all.iter().all(|other| other.0 == inst || self.access_by(other, &written).is_empty())
    }

    /// How an entry of [`Accesses::all`] may access any of `memory`, in any iteration.
    pub(super) fn access_by(&self, (inst, footprint): &(Inst, Footprint), memory: &Footprint) -> ModRef {
        if !self.accesses.spend(1) {
            ModRef::all()
        } else if self.is_still_inside(*inst) {
            self.aliases.access_to_any(self.func, footprint, memory, ModRef::all(), Horizon::Loop(self.lp))
        } else {
            ModRef::empty()
        }
    }

    pub(super) fn is_still_inside(&self, inst: Inst) -> bool {
        self.func.has_inst(inst) && self.func.block_of(inst) != self.preheader
    }
}
