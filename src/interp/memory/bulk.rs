//! Runs of bytes: what the C library does to them, and what a comparison of two runs looks at.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Byte, Memory, ObjectId, PAGE, Page, swap_bytes};
use crate::interp::addresses::Region;
use crate::interp::shape::Piece;
use crate::interp::stop::Stop;
use crate::interp::word::Word;

/// How many bytes from `address` on are in its page.
fn room(address: u64) -> u64 {
    PAGE - address % PAGE
}

impl Memory<'_> {
    pub fn fill(&mut self, pointer: Word, len: u64, byte: Byte) -> Result<(), Stop> {
        if len == 0 {
            return Ok(());
        }
        let index = self.check(pointer, len, true)?;
        let (mut address, end) = (pointer.bits, pointer.bits + len);
        while address < end {
            let part = room(address).min(end - address);
            self.page_to_write(index, address)?.fill(address, part, byte);
            address += part;
        }
        Ok(())
    }

    /// As `memmove`.
    pub fn copy(&mut self, to: Word, from: Word, len: u64) -> Result<(), Stop> {
        if len == 0 {
            return Ok(());
        }
        let (source, target) = (self.check(from, len, false)?, self.check(to, len, true)?);
        let is_backward = to.bits > from.bits;
        let mut left = len;
        while left > 0 {
            let (start, part) = if is_backward {
                let part =
                    [from, to].map(|side| (side.bits + left - 1) % PAGE + 1).into_iter().fold(left, u64::min);
                (left - part, part)
            } else {
                (len - left, left.min(room(from.bits + len - left)).min(room(to.bits + len - left)))
            };
            let page = self.decided_page(source, from.bits + start, part)?;
            self.page_to_write(target, to.bits + start)?.copy(
                to.bits + start,
                part,
                &page,
                from.bits + start,
            );
            left -= part;
        }
        Ok(())
    }

    fn decided_page(&mut self, index: usize, address: u64, len: u64) -> Result<Page, Stop> {
        let place = self.page(index, address)?;
        if self.pool[place].has_unset(address, len) {
            for at in address / 4..(address + len).div_ceil(4) {
                self.page_to_read(index, at * 4, Piece::int(32))?;
            }
        }
        Ok(self.pool[place].clone())
    }

    /// The value that at most eight bytes spell.
    pub fn assemble(&self, bytes: impl Iterator<Item = Byte>) -> Word {
        let (mut word, mut size) = (Word::ZERO, 0);
        for byte in bytes {
            word.bits |= u64::from(byte.bits) << (8 * size);
            word.undef |= u64::from(byte.undef) << (8 * size);
            size += 1;
        }
        if self.big_endian { swap_bytes(word, size) } else { word }
    }

    pub fn read_byte(&mut self, pointer: Word) -> Result<u8, Stop> {
        Ok(self.load(pointer, Piece::int(8), 1)?.require("a byte that the C library reads")? as u8)
    }

    pub fn read_bytes(&mut self, pointer: Word, len: u64) -> Result<Vec<u8>, Stop> {
        (0..len).map(|index| self.read_byte(pointer.plus(index))).collect()
    }

    /// At most `limit` bytes, without the zero that ends them.
    pub fn read_string(&mut self, pointer: Word, limit: u64) -> Result<Vec<u8>, Stop> {
        (0..limit)
            .map(|index| self.read_byte(pointer.plus(index)))
            .take_while(|byte| *byte != Ok(0))
            .collect()
    }

    pub fn write_bytes(&mut self, pointer: Word, bytes: &[u8]) -> Result<(), Stop> {
        let store = |(index, &byte): (u64, &u8)| {
            self.store(pointer.plus(index), Piece::int(8), 1, Word::new(byte.into()))
        };
        (0..).zip(bytes).try_for_each(store)
    }

    /// The first bytes at a pointer into the stack, the heap or a literal, at the start of a page.
    pub fn peek_private(&mut self, pointer: Word) -> Option<Page> {
        let object = self
            .object_of(pointer)
            .filter(|object| object.region >= Region::Literals && object.touches(pointer.bits))?;
        let (index, len) = (object.id.index(), object.read_end.saturating_sub(pointer.bits).min(PAGE));
        let (mut copy, mut done) = (Page::filled(Byte::UNDEF), 0);
        while done < len {
            let (place, part) =
                (self.page(index, pointer.bits + done).ok()?, room(pointer.bits + done).min(len - done));
            copy.copy(done, part, &self.pool[place], pointer.bits + done);
            done += part;
        }
        Some(copy)
    }

    /// Copies of the pages of globals and buffers that were written since the last call, by number.
    pub fn take_writes(&mut self) -> Vec<(u64, Page)> {
        let take = |(number, place): (u64, u32)| {
            self.pool[place as usize].is_dirty = false;
            (number, self.pool[place as usize].clone())
        };
        self.dirty.drain(..).map(take).collect()
    }

    /// Copies of the pages of the heap that can be reached from `values`, globals and buffers.
    pub fn escaped_heap(&self, values: &[Word]) -> Vec<(u64, Page)> {
        let mut pending: Vec<ObjectId> =
            values.iter().map(|value| value.object).chain(self.touched.clone()).collect();
        let (mut seen, mut pages) = (FxHashSet::default(), Vec::new());
        while self.objects.len() > self.lasting
            && let Some(id) = pending.pop()
        {
            let object = self.objects.get(id.index()).filter(|object| object.id == id && seen.insert(id));
            let Some(object) = object else { continue };
            for (&number, &place) in &object.pages {
                let page = &self.pool[place as usize];
                pending.extend(page.objects());
                if object.region == Region::Heap {
                    pages.push((number, page.clone()));
                }
            }
        }
        pages
    }

    /// The least range that holds every byte of a buffer that was read or written, and whether any
    /// was written.
    pub fn buffer_use(&self, index: usize) -> Option<(Range<u64>, bool)> {
        let object = &self.objects[ObjectId::buffer(index).index()];
        let used = |(&number, &place): (&u64, &u32)| {
            let page = &self.pool[place as usize];
            (number * PAGE..(number + 1) * PAGE).filter(move |&address| page.byte(address) != Byte::UNSET)
        };
        let (first, last) =
            (used(object.pages.iter().min()?).next()?, used(object.pages.iter().max()?).next_back()?);
        Some((first..last + 1, object.was_written))
    }
}
