//! The contents of input memory. A value is made up when it is first read, to suit the type of that
//! load, and is then the same for every run on this input.

use rustc_hash::FxHashMap;

use super::{Byte, PAGE, Page};
use crate::interp::addresses::{BUFFERS, Regions};
use crate::interp::palette::{Palette, Random};
use crate::interp::shape::{Kind, Piece};
use crate::interp::word::Word;

/// How many of the values are kept to be shown.
const SHOWN: usize = 12;

pub struct Unknowns {
    pub palette: Palette,
    /// The first values that were read, with their addresses.
    pub first_reads: Vec<(u64, Piece, Word)>,
    regions: Regions,
    /// The buffers below this are those of the arguments.
    first_spare_buffer: usize,
    pages: FxHashMap<u64, Page>,
}

impl Unknowns {
    pub fn new(palette: Palette, regions: Regions, first_spare_buffer: usize) -> Self {
        let (first_reads, pages) = Default::default();
        Self { palette, first_reads, regions, first_spare_buffer, pages }
    }

    /// A value that depends on `key` alone.
    pub fn value(&self, key: u64, piece: Piece) -> Word {
        if piece.kind != Kind::Pointer {
            return Word::new(self.palette.number(key, piece));
        }
        let mut random = Random::keyed(self.palette.seed, key);
        let index = random.between(self.first_spare_buffer as i64, BUFFERS as i64 - 1) as usize;
        // Lists and trees must end.
        if random.one_in(8) { Word::ZERO } else { self.regions.buffer_middle(index) }
    }

    /// The page with the value at `address`, which lies within it, decided.
    pub(super) fn decide(&mut self, address: u64, piece: Piece, big_endian: bool) -> &Page {
        let word = self.value(address, piece);
        let page = self.pages.entry(address / PAGE).or_insert_with(|| Page::filled(Byte::UNSET));
        let size = piece.bytes();
        if (address..address + size).all(|at| page.byte(at) == Byte::UNSET) {
            page.write(address, size, if big_endian { super::swap_bytes(word, size) } else { word });
            if self.first_reads.len() < SHOWN {
                self.first_reads.push((address, piece, word));
            }
        }
        for (at, bits) in (address..address + size).zip(word.bits.to_le_bytes()) {
            if page.byte(at) == Byte::UNSET {
                page.set_byte(at, Byte::new(bits));
            }
        }
        page
    }

    /// Still [`Byte::UNSET`] if no run has read it.
    pub fn byte(&self, address: u64) -> Byte {
        self.pages.get(&(address / PAGE)).map_or(Byte::UNSET, |page| page.byte(address))
    }
}
