//! Operand lists, and the use lists threaded through them.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};

use super::{Block, Inst, Value, id};

/// Operand number `index` of `user`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    pub user: Inst,
    pub index: usize,
}

id!(Slot, "slot");

#[derive(Clone, Copy)]
struct Link {
    /// `None` while the slot is in no use list.
    user: PackedOption<Inst>,
    prev: PackedOption<Slot>,
    next: PackedOption<Slot>,
}

impl Link {
    fn unlinked() -> Self {
        Self { user: None.into(), prev: None.into(), next: None.into() }
    }
}

#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    len: u32,
    capacity: u32,
}

/// A use list runs from the newest use to the oldest, as LLVM's does: the order of predecessors and
/// of new phis in opt's output follows from that. Constants have no use lists.
#[derive(Clone, Default)]
pub(super) struct Operands {
    values: Vec<Value>,
    links: Vec<Link>,
    spans: SecondaryMap<Inst, Span>,
    inst_uses: SecondaryMap<Inst, PackedOption<Slot>>,
    block_uses: SecondaryMap<Block, PackedOption<Slot>>,
    arg_uses: Vec<PackedOption<Slot>>,
    /// The phi operands that name each block. They do not count as uses.
    phi_entries: SecondaryMap<Block, PackedOption<Slot>>,
}

impl Operands {
    pub fn new(arg_count: usize) -> Self {
        Self { arg_uses: vec![None.into(); arg_count], ..Self::default() }
    }

    pub fn add_arg(&mut self) {
        self.arg_uses.push(None.into());
    }

    pub fn reset(&mut self, arg_count: usize) {
        self.values.clear();
        self.links.clear();
        self.spans.clear();
        self.inst_uses.clear();
        self.block_uses.clear();
        self.phi_entries.clear();
        self.arg_uses.clear();
        self.arg_uses.resize(arg_count, None.into());
    }

    /// Gives its operands to an instruction that has none yet.
    #[inline]
    pub fn start(&mut self, user: Inst, values: &[Value], is_tracked: impl Fn(Value) -> bool) {
        let (start, len) = (self.values.len(), values.len() as u32);
        self.spans[user] = Span { start: start as u32, len, capacity: len };
        self.values.extend_from_slice(values);
        self.links.resize(self.values.len(), Link::unlinked());
        for (slot, &value) in (start..).zip(values) {
            self.fill(slot, user, value, is_tracked(value));
        }
    }

    #[inline]
    pub fn of(&self, inst: Inst) -> &[Value] {
        let span = self.spans[inst];
        &self.values[span.start as usize..][..span.len as usize]
    }

    pub fn uses(&self, value: Value) -> impl Iterator<Item = Use> {
        self.list_from(self.head(value))
    }

    pub fn phi_entries(&self, block: Block) -> impl Iterator<Item = Use> {
        self.list_from(self.phi_entries[block].expand())
    }

    fn list_from(&self, head: Option<Slot>) -> impl Iterator<Item = Use> {
        std::iter::successors(head, |slot| self.links[slot.index()].next.expand()).map(|slot| {
            let user = self.links[slot.index()].user.unwrap();
            Use { user, index: slot.index() - self.spans[user].start as usize }
        })
    }

    /// A block that is not `tracked` is a phi's, and joins `phi_entries` instead of a use list.
    #[inline]
    pub fn push(&mut self, user: Inst, value: Value, tracked: bool) {
        let span = self.spans[user];
        if span.len == span.capacity {
            self.grow(user, value);
        }
        let span = &mut self.spans[user];
        let slot = (span.start + span.len) as usize;
        span.len += 1;
        self.fill(slot, user, value, tracked);
    }

    pub fn set(&mut self, at: Use, value: Value, tracked: bool) {
        assert!(at.index < self.of(at.user).len(), "{at:?} does not exist");
        let slot = self.spans[at.user].start as usize + at.index;
        self.unlink(slot);
        self.fill(slot, at.user, value, tracked);
    }

    pub fn truncate(&mut self, user: Inst, len: usize) {
        let span = self.spans[user];
        for index in len..span.len as usize {
            self.unlink(span.start as usize + index);
        }
        self.spans[user].len = span.len.min(len as u32);
    }

    /// Extends the last span in place, and moves any other to the end with room to spare.
    fn grow(&mut self, user: Inst, filler: Value) {
        let old = self.spans[user];
        let end = self.values.len() as u32;
        let (start, capacity) = match old.len {
            0 => (end, 1),
            len if old.start + len == end => (old.start, len + 1),
            len => (end, 2 * len),
        };

        self.values.resize((start + capacity) as usize, filler);
        self.links.resize((start + capacity) as usize, Link::unlinked());
        self.spans[user] = Span { start, len: old.len, capacity };
        if start != old.start {
            for index in 0..old.len {
                let (from, to) = ((old.start + index) as usize, (start + index) as usize);
                self.relocate(from, to);
            }
        }
    }

    /// Moves an operand to another slot, keeping its place in its list.
    fn relocate(&mut self, from: usize, to: usize) {
        (self.values[to], self.links[to]) = (self.values[from], self.links[from]);
        if self.links[from].user.take().is_some() {
            self.bypass(from, Slot::new(to).into(), Slot::new(to).into());
        }
    }

    #[inline]
    fn fill(&mut self, slot: usize, user: Inst, value: Value, tracked: bool) {
        self.values[slot] = value;
        if let Some(head) = self.head_mut(value, tracked) {
            let next = std::mem::replace(head, Slot::new(slot).into());
            self.links[slot] = Link { user: user.into(), prev: None.into(), next };
            if let Some(next) = next.expand() {
                self.links[next.index()].prev = Slot::new(slot).into();
            }
        }
    }

    fn unlink(&mut self, slot: usize) {
        if self.links[slot].user.take().is_some() {
            self.bypass(slot, self.links[slot].next, self.links[slot].prev);
        }
    }

    /// Makes what comes before `slot` in its list lead to `forward`, and what comes after to `backward`.
    fn bypass(&mut self, slot: usize, forward: PackedOption<Slot>, backward: PackedOption<Slot>) {
        let (Link { prev, next, .. }, value) = (self.links[slot], self.values[slot]);
        if let Some(next) = next.expand() {
            self.links[next.index()].prev = backward;
        }
        if let Some(prev) = prev.expand() {
            self.links[prev.index()].next = forward;
        } else if let Some(head) = self.head_mut(value, self.head(value) == Some(Slot::new(slot))) {
            *head = forward;
        }
    }

    fn head(&self, value: Value) -> Option<Slot> {
        match value {
            Value::Inst(inst) => self.inst_uses[inst].expand(),
            Value::Block(block) => self.block_uses[block].expand(),
            Value::Arg(index) => self.arg_uses[index as usize].expand(),
            Value::Const(_) => None,
        }
    }

    #[inline]
    fn head_mut(&mut self, value: Value, tracked: bool) -> Option<&mut PackedOption<Slot>> {
        match value {
            Value::Inst(inst) => Some(&mut self.inst_uses[inst]),
            Value::Block(block) if tracked => Some(&mut self.block_uses[block]),
            Value::Block(block) => Some(&mut self.phi_entries[block]),
            Value::Arg(index) => Some(&mut self.arg_uses[index as usize]),
            Value::Const(_) => None,
        }
    }
}
