//! Loads, stores and pointer arithmetic.

use super::{Byte, Memory, Object, ObjectId, PAGE, Page, swap_bytes};
use crate::interp::addresses::Region;
use crate::interp::shape::{Kind, Piece};
use crate::interp::stop::{Stop, undefined, unsupported};
use crate::interp::word::Word;
use crate::ir::Flags;
use crate::ir::fold::word::{signed, truncate};

impl Memory<'_> {
    /// One word of the value at `pointer`, which must be a multiple of `align`.
    pub fn load(&mut self, pointer: Word, piece: Piece, align: u64) -> Result<Word, Stop> {
        match self.load_quickly(pointer, piece, align) {
            Some((bits, object)) => Ok(Word { object, ..Word::new(bits) }),
            None => self.load_with_care(pointer, piece, align),
        }
    }

    pub fn store(&mut self, pointer: Word, piece: Piece, align: u64, value: Word) -> Result<(), Stop> {
        self.store_quickly(pointer, piece, align, value)
            .map_or_else(|| self.store_with_care(pointer, piece, align, value), Ok)
    }

    /// The usual case of [`Self::load`], in which the word is defined.
    #[inline(always)]
    pub fn load_quickly(&mut self, pointer: Word, piece: Piece, align: u64) -> Option<(u64, ObjectId)> {
        let (page, address) = self.known_page(pointer, piece, align, false)?;
        let word = page.read(address, piece.bytes());
        let object = if matches!(piece.kind, Kind::Pointer) { word.object } else { ObjectId::NONE };
        if word.is_defined() { Some((truncate(piece.bits(), word.bits), object)) } else { None }
    }

    /// The usual case of [`Self::store`], in which the page has been written before.
    #[inline(always)]
    pub fn store_quickly(&mut self, pointer: Word, piece: Piece, align: u64, value: Word) -> Option<()> {
        let (page, address) = self.known_page(pointer, piece, align, true)?;
        if !page.is_dirty {
            return None;
        }
        page.write(address, piece.bytes(), value);
        Some(())
    }

    /// The page and the address of an access that is allowed, and lies within a page that exists.
    #[inline(always)]
    fn known_page(
        &mut self,
        pointer: Word,
        piece: Piece,
        align: u64,
        is_write: bool,
    ) -> Option<(&mut Page, u64)> {
        let (address, size) = (pointer.bits.wrapping_add(piece.offset.into()), piece.bytes());
        let object = self.objects.get_mut(pointer.object.index())?;
        let is_plain = object.id == pointer.object && pointer.bits & (align - 1) == 0 && !self.big_endian;
        let end = if is_write { object.write_end } else { object.read_end };
        if !is_plain || !object.spans(address, size, end) || address % PAGE + size > PAGE {
            return None;
        }
        Some((&mut self.pool[object.page(address / PAGE)?], address))
    }

    /// One step of a `getelementptr`: `index` elements of `scale` bytes past `base`. `None` is poison.
    #[inline(always)]
    pub fn offset(&self, base: u64, object: ObjectId, index: i64, scale: i64, flags: Flags) -> Option<u64> {
        let width = self.book.regions.pointer_bits;
        let (bytes, overflows) = index.overflowing_mul(scale);
        let sum = base.wrapping_add(bytes as u64);
        let result = truncate(width, sum);
        if flags.is_empty() || index == 0 {
            return Some(result);
        }
        let wraps = || {
            overflows
                || signed(width, bytes as u64) != bytes
                || base.checked_add_signed(bytes) != Some(result)
        };
        let is_broken = match self.object_of(Word { object, ..Word::new(base) }) {
            _ if flags.contains(Flags::NUW)
                && (bytes < 0 && flags.contains(Flags::NUSW) || result < base) =>
            {
                true
            }
            Some(object) if flags.contains(Flags::INBOUNDS) => {
                overflows || !object.touches(base) || !object.touches(sum)
            }
            None if flags.contains(Flags::INBOUNDS) && base == 0 && bytes != 0 => true,
            _ => flags.contains(Flags::NUSW) && wraps(),
        };
        if is_broken { None } else { Some(result) }
    }

    fn load_with_care(&mut self, pointer: Word, piece: Piece, align: u64) -> Result<Word, Stop> {
        let (start, size) = (pointer.plus(piece.offset.into()), piece.bytes());
        if self
            .object_of(start)
            .is_some_and(|object| object.is_dormant() && object.spans(start.bits, size, object.bounds.end))
        {
            return Ok(Word::POISON);
        }
        let index = self.check(start, size, false)?;
        check_alignment(pointer, align)?;
        let mut word = if start.bits % PAGE + size <= PAGE {
            self.page_to_read(index, start.bits, piece)?.read(start.bits, size)
        } else {
            (0..size).try_fold(Word::ZERO, |word, place| {
                let byte =
                    self.page_to_read(index, start.bits + place, Piece::int(8))?.byte(start.bits + place);
                let moved = |bits: u8| u64::from(bits) << (8 * place);
                Ok::<_, Stop>(Word {
                    bits: word.bits | moved(byte.bits),
                    undef: word.undef | moved(byte.undef),
                    ..word
                })
            })?
        };
        if self.big_endian {
            word = swap_bytes(word, size);
        }
        Ok(match word {
            _ if word.is_poison() => Word::POISON,
            _ if word.is_defined() && piece.kind == Kind::Pointer => word,
            _ => Word::partly(piece.bits(), word.bits, word.undef),
        })
    }

    fn store_with_care(&mut self, pointer: Word, piece: Piece, align: u64, value: Word) -> Result<(), Stop> {
        let (start, size) = (pointer.plus(piece.offset.into()), piece.bytes());
        let index = self.check(start, size, true)?;
        check_alignment(pointer, align)?;
        let value = if self.big_endian { swap_bytes(value, size) } else { value };
        if start.bits % PAGE + size <= PAGE {
            return self.page_to_write(index, start.bits).map(|page| page.write(start.bits, size, value));
        }
        for place in 0..size {
            let byte = Word { undef: value.undef >> (8 * place), ..Word::new(value.bits >> (8 * place)) };
            self.page_to_write(index, start.bits + place)?.write(start.bits + place, 1, byte);
        }
        self.page_to_write(index, start.bits)?.set_object(start.bits, value.object);
        Ok(())
    }

    /// The index of the object that allows this access.
    pub fn check(&self, pointer: Word, len: u64, is_write: bool) -> Result<usize, Stop> {
        let address = pointer.require("the address")?;
        let problem = match self.object_of(pointer) {
            Some(object)
                if object.spans(address, len, if is_write { object.write_end } else { object.read_end }) =>
            {
                return Ok(object.id.index());
            }
            Some(object) if !object.spans(address, len, object.bounds.end) => "is out of bounds",
            Some(object) if object.is_dormant() => "is outside the object's lifetime",
            Some(_) => "is to constant memory",
            None if pointer.object != ObjectId::NONE => "is to memory that has been freed",
            None => "is to no object",
        };
        let access = if is_write { "write" } else { "read" };
        undefined(format!("a {len}-byte {access} at {} {problem}", self.describe(pointer)))
    }

    /// The place in the pool of the page of object `index` that holds `address`.
    pub(super) fn page(&mut self, index: usize, address: u64) -> Result<usize, Stop> {
        self.objects[index].page(address / PAGE).map_or_else(|| self.add_page(index, address / PAGE), Ok)
    }

    pub(super) fn page_to_write(&mut self, index: usize, address: u64) -> Result<&mut Page, Stop> {
        let place = self.page(index, address)?;
        let page = &mut self.pool[place];
        if !page.is_dirty {
            page.is_dirty = true;
            self.objects[index].was_written = true;
            if index < self.lasting {
                self.dirty.push((address / PAGE, place as u32));
            }
        }
        Ok(page)
    }

    /// The page that holds all of the piece at `address`, with any input there decided.
    pub(super) fn page_to_read(&mut self, index: usize, address: u64, piece: Piece) -> Result<&Page, Stop> {
        let place = self.page(index, address)?;
        if self.pool[place].has_unset(address, piece.bytes()) {
            let Some(unknowns) = &mut self.unknowns else {
                return unsupported(format!(
                    "reading {}, which is only declared",
                    self.describe(Word::new(address))
                ));
            };
            let (decided, page) = (unknowns.decide(address, piece, self.big_endian), &mut self.pool[place]);
            if page.byte(address) == Byte::UNSET {
                page.set_object(address, decided.object(address));
            }
            for at in address..address + piece.bytes() {
                if page.byte(at) == Byte::UNSET {
                    page.set_byte(at, decided.byte(at));
                }
            }
        }
        Ok(&self.pool[place])
    }

    fn add_page(&mut self, index: usize, number: u64) -> Result<usize, Stop> {
        let page = self.first_contents(&self.objects[index], number);
        let place = if let Some(place) = self.free_pages.pop() {
            self.pool[place as usize] = page;
            place
        } else {
            self.check_limit()?;
            self.pool.push(page);
            self.pool.len() as u32 - 1
        };
        let object = &mut self.objects[index];
        if object.pages.is_empty() && object.region < Region::Stack {
            self.touched.push(object.id);
        }
        object.pages.insert(number, place);
        object.recent = (number, place);
        Ok(place as usize)
    }

    /// A page of `object` as it is before the program runs.
    pub fn first_contents(&self, object: &Object, number: u64) -> Page {
        if object.is_input && self.globals_are_input {
            return Page::filled(Byte::UNSET);
        }
        let initialized = object.image.as_ref().and_then(|image| image.get(&number));
        initialized.cloned().unwrap_or_else(|| Page::filled(object.fill))
    }
}

fn check_alignment(pointer: Word, align: u64) -> Result<(), Stop> {
    if pointer.bits.is_multiple_of(align) {
        Ok(())
    } else {
        undefined(format!("the address is not aligned to {align} bytes"))
    }
}
