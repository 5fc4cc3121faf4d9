//! The address space. Programs that are to be compared share one, so that a global has the same
//! address in both.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::effects::Effects;
use super::memory::{ObjectId, PAGE};
use super::word::Word;

/// How many objects the made-up pointers of one run can point into.
pub const BUFFERS: usize = 64;

/// In the order of their addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Region {
    Globals,
    Buffers,
    /// Constants with local linkage, which a pass may merge or rename.
    Literals,
    Stack,
    Heap,
}

/// Cuts the addresses that a pointer can hold into eighths.
#[derive(Clone, Copy)]
pub struct Regions {
    pub pointer_bits: u32,
}

impl Regions {
    fn eighth(self) -> u64 {
        1 << (self.pointer_bits.clamp(16, 47) - 3)
    }

    pub fn range(self, region: Region) -> Range<u64> {
        let start = region as u64 * self.eighth();
        match region {
            Region::Globals => self.eighth() / 16..self.eighth(),
            Region::Heap => start..7 * self.eighth(),
            _ => start..start + self.eighth(),
        }
    }

    /// Whether a pass may change this address without changing the program's meaning.
    pub fn is_private(self, address: u64) -> bool {
        (self.range(Region::Literals).start..self.range(Region::Heap).end).contains(&address)
    }

    /// The widest bounds of a buffer.
    pub fn buffer(self, index: usize) -> Range<u64> {
        let stride = self.eighth() / BUFFERS as u64;
        let start = self.range(Region::Buffers).start + index as u64 * stride;
        start..start + stride / 2
    }

    /// A pointer with room on both sides.
    pub fn buffer_middle(self, index: usize) -> Word {
        let Range { start, end } = self.buffer(index);
        Word { object: ObjectId::buffer(index), ..Word::new(start.midpoint(end)) }
    }
}

/// A global, or a block whose address is taken.
pub struct Entry {
    pub name: Vec<u8>,
    pub base: u64,
    pub size: u64,
    /// How many programs may write it.
    pub writers: u8,
    pub is_local: bool,
    /// What every declaration of it allows.
    pub effects: Effects,
}

pub struct AddressBook {
    pub regions: Regions,
    pub entries: Vec<Entry>,
    slots: FxHashMap<(Vec<u8>, u64, bool), usize>,
    /// The first free address for globals, and for literals.
    next: [u64; 2],
}

impl AddressBook {
    pub fn new(pointer_bits: u32) -> Self {
        let regions = Regions { pointer_bits };
        let next = [Region::Globals, Region::Literals].map(|region| regions.range(region).start);
        Self { regions, entries: Vec::new(), slots: FxHashMap::default(), next }
    }

    /// The index of the entry with this name and size, or `None` if there is no room for a new one.
    pub fn enter(&mut self, name: &[u8], size: u64, align: u64, is_literal: bool) -> Option<usize> {
        let key = (name.to_vec(), size, is_literal);
        if let Some(&slot) = self.slots.get(&key) {
            return Some(slot);
        }
        let region = self.regions.range(if is_literal { Region::Literals } else { Region::Globals });
        let next = &mut self.next[usize::from(is_literal)];
        let base = next.checked_next_multiple_of(align.max(PAGE))?;
        *next = base.checked_add(size).filter(|&end| end < region.end)? + 1;
        self.entries.push(Entry {
            name: name.into(),
            base,
            size,
            writers: 0,
            is_local: false,
            effects: Effects::ANY,
        });
        self.slots.insert(key, self.entries.len() - 1);
        Some(self.entries.len() - 1)
    }

    pub fn pointer(&self, slot: usize) -> Word {
        Word { object: ObjectId::global(slot), ..Word::new(self.entries[slot].base) }
    }
}
