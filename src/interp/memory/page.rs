//! A piece of an object's contents.

use super::ObjectId;
use crate::interp::word::Word;

/// Small, since a strided walk over a huge array touches one element in each.
pub const PAGE: u64 = 256;
/// One provenance is kept for this many bytes.
const GRANULE: usize = 4;

/// Encoded as a [`Word`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Byte {
    pub bits: u8,
    pub undef: u8,
}

impl Byte {
    pub const ZERO: Self = Self::new(0);
    pub const UNDEF: Self = Self { bits: 0, undef: 0xff };
    /// Part of the input whose value nobody has asked for yet. It never reaches a register.
    pub const UNSET: Self = Self { bits: 0x55, undef: 0xff };

    pub const fn new(bits: u8) -> Self {
        Self { bits, undef: 0 }
    }

    pub fn word(self) -> Word {
        let word = Word { undef: self.undef.into(), ..Word::new(self.bits.into()) };
        if word.is_poison() { Word::POISON } else { word }
    }
}

/// Methods take an address, and use only its place within the page.
#[derive(Clone)]
pub struct Page {
    bits: [u8; PAGE as usize],
    undef: [u8; PAGE as usize],
    objects: [ObjectId; PAGE as usize / GRANULE],
    pub(super) is_dirty: bool,
}

impl Page {
    pub fn filled(byte: Byte) -> Self {
        Self { bits: [byte.bits; _], undef: [byte.undef; _], objects: [ObjectId::NONE; _], is_dirty: false }
    }

    /// `size` bytes, from 1 to 8, that lie within the page, with the first the least significant.
    #[inline(always)]
    pub fn read(&self, address: u64, size: u64) -> Word {
        let at = (address % PAGE) as usize;
        Word {
            bits: read_bytes(&self.bits[at..], size),
            undef: read_bytes(&self.undef[at..], size),
            object: self.objects[at / GRANULE],
        }
    }

    #[inline(always)]
    pub fn write(&mut self, address: u64, size: u64, word: Word) {
        let at = (address % PAGE) as usize;
        write_bytes(&mut self.bits[at..], size, word.bits);
        write_bytes(&mut self.undef[at..], size, word.undef);
        self.objects[(at + size as usize - 1) / GRANULE] = ObjectId::NONE;
        self.objects[at / GRANULE] = word.object;
    }

    pub fn byte(&self, address: u64) -> Byte {
        let at = (address % PAGE) as usize;
        Byte { bits: self.bits[at], undef: self.undef[at] }
    }

    /// Leaves the provenance alone.
    pub fn set_byte(&mut self, address: u64, byte: Byte) {
        let at = (address % PAGE) as usize;
        (self.bits[at], self.undef[at]) = (byte.bits, byte.undef);
    }

    /// What a pointer that starts here is based on.
    pub fn object(&self, address: u64) -> ObjectId {
        self.objects[(address % PAGE) as usize / GRANULE]
    }

    pub fn set_object(&mut self, address: u64, object: ObjectId) {
        self.objects[(address % PAGE) as usize / GRANULE] = object;
    }

    /// What the pointers in it are based on.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> {
        self.objects.iter().copied().filter(|&object| object != ObjectId::NONE)
    }

    pub fn has_same_bytes(&self, other: &Self) -> bool {
        self.bits == other.bits && self.undef == other.undef
    }

    /// Sets `len` bytes, at least one, that lie within the page.
    pub(super) fn fill(&mut self, address: u64, len: u64, byte: Byte) {
        let (at, len) = ((address % PAGE) as usize, len as usize);
        self.bits[at..at + len].fill(byte.bits);
        self.undef[at..at + len].fill(byte.undef);
        self.objects[at / GRANULE..(at + len).div_ceil(GRANULE)].fill(ObjectId::NONE);
    }

    /// Copies `len` bytes, at least one, that lie within both pages.
    pub(super) fn copy(&mut self, address: u64, len: u64, source: &Self, from: u64) {
        let (at, from, len) = ((address % PAGE) as usize, (from % PAGE) as usize, len as usize);
        self.bits[at..at + len].copy_from_slice(&source.bits[from..from + len]);
        self.undef[at..at + len].copy_from_slice(&source.undef[from..from + len]);
        for granule in at / GRANULE..(at + len).div_ceil(GRANULE) {
            // A pointer that loses its provenance is still good: its address finds the object.
            let is_whole = at % GRANULE == from % GRANULE && granule * GRANULE >= at;
            let object = is_whole.then(|| source.objects[(from + granule * GRANULE - at) / GRANULE]);
            self.objects[granule] = object.unwrap_or(ObjectId::NONE);
        }
    }

    pub(super) fn has_unset(&self, address: u64, len: u64) -> bool {
        let undef = &self.undef[(address % PAGE) as usize..][..len as usize];
        undef.contains(&Byte::UNSET.undef) && (address..address + len).any(|at| self.byte(at) == Byte::UNSET)
    }
}

#[inline(always)]
fn read_bytes(bytes: &[u8], size: u64) -> u64 {
    match bytes.first_chunk() {
        Some(&chunk) if size == 8 => u64::from_le_bytes(chunk),
        _ => match bytes.first_chunk() {
            Some(&chunk) if size == 4 => u32::from_le_bytes(chunk).into(),
            _ => bytes[..size as usize].iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte)),
        },
    }
}

#[inline(always)]
fn write_bytes(bytes: &mut [u8], size: u64, value: u64) {
    let value = value.to_le_bytes();
    match size {
        8 => bytes[..8].copy_from_slice(&value),
        4 => bytes[..4].copy_from_slice(&value[..4]),
        1 => bytes[0] = value[0],
        _ => bytes[..size as usize].copy_from_slice(&value[..size as usize]),
    }
}
