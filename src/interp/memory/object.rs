//! An allocation: its bounds, its state and where its pages are.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Byte, Page};
use crate::interp::addresses::{BUFFERS, Region};

const INDEX_BITS: u32 = 24;

/// An index in the table of objects, and above it a count of the objects that have had the index.
/// The buffers come first, then the globals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ObjectId(u32);

impl ObjectId {
    /// An integer, or a pointer made from one, which may reach whatever is at its address.
    pub const NONE: Self = Self(0);
    pub(super) const COUNT: usize = 1 << INDEX_BITS;

    pub(super) fn first(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn buffer(index: usize) -> Self {
        Self::first(1 + index)
    }

    pub fn global(slot: usize) -> Self {
        Self::first(1 + BUFFERS + slot)
    }

    /// The inverse of [`Self::global`]. For any other object it is beyond the last slot.
    #[inline]
    pub fn slot(self) -> usize {
        self.index().wrapping_sub(1 + BUFFERS)
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }

    pub(super) fn successor(self) -> Self {
        Self(self.0.wrapping_add(1 << INDEX_BITS))
    }
}

/// The pages of a global's initializer that are not all zero, by number.
pub type Image = Rc<FxHashMap<u64, Page>>;

pub struct Object {
    pub id: ObjectId,
    pub region: Region,
    pub bounds: Range<u64>,
    /// Where reading and writing must stop: the end, or zero if it is forbidden.
    pub read_end: u64,
    pub write_end: u64,
    /// What it holds at first, where it has no image.
    pub fill: Byte,
    pub image: Option<Image>,
    /// Whether a function other than `main` can expect nothing of its contents.
    pub is_input: bool,
    pub was_written: bool,
    /// From a page's number to its index in the pool.
    pub(super) pages: FxHashMap<u64, u32>,
    /// The last entry of `pages` to be used.
    pub(super) recent: (u64, u32),
}

pub(super) const NO_PAGE: (u64, u32) = (u64::MAX, 0);

impl Object {
    pub fn new(id: ObjectId, region: Region, bounds: Range<u64>, fill: Byte) -> Self {
        let (read_end, write_end) = (bounds.end, bounds.end);
        let (image, is_input, was_written, pages) = Default::default();
        Self {
            id,
            region,
            bounds,
            read_end,
            write_end,
            fill,
            image,
            is_input,
            was_written,
            pages,
            recent: NO_PAGE,
        }
    }

    /// Whether `len` bytes at `address` are within the object, and end by `end`.
    #[inline(always)]
    pub fn spans(&self, address: u64, len: u64, end: u64) -> bool {
        address >= self.bounds.start && address <= end && len <= end - address
    }

    /// Whether `inbounds` allows the address.
    #[inline(always)]
    pub fn touches(&self, address: u64) -> bool {
        self.spans(address, 0, self.bounds.end)
    }

    /// The place in the pool of the page with this number, if it exists.
    #[inline(always)]
    pub(super) fn page(&mut self, number: u64) -> Option<usize> {
        if self.recent.0 != number {
            self.recent = (number, *self.pages.get(&number)?);
        }
        Some(self.recent.1 as usize)
    }

    /// Whether it is a stack object outside its lifetime.
    pub fn is_dormant(&self) -> bool {
        self.read_end == 0 && self.region == Region::Stack
    }
}
