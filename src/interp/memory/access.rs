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
    #[inline(always)]
    pub fn load(&mut self, pointer: Word, piece: Piece, align: u64) -> Result<Word, Stop> {
        let (address, size) = (pointer.bits.wrapping_add(piece.offset.into()), piece.bytes());
        if let Some(object) = self.plainly_based(pointer, align)
            && object.spans(address, size, object.read_end)
            && address % PAGE + size <= PAGE
        {
            let page = self.page(pointer.object.index(), address)?;
            let word = self.pool[page].read(address, size);
            if word.is_defined() {
                let object = if piece.kind == Kind::Pointer { word.object } else { ObjectId::NONE };
                return Ok(Word { object, ..Word::new(truncate(piece.bits(), word.bits)) });
            }
        }
        self.load_with_care(pointer, piece, align)
    }

    #[inline(always)]
    pub fn store(&mut self, pointer: Word, piece: Piece, align: u64, value: Word) -> Result<(), Stop> {
        let (address, size) = (pointer.bits.wrapping_add(piece.offset.into()), piece.bytes());
        if let Some(object) = self.plainly_based(pointer, align)
            && object.spans(address, size, object.write_end)
            && address % PAGE + size <= PAGE
        {
            self.page_to_write(pointer.object.index(), address)?.write(address, size, value);
            return Ok(());
        }
        self.store_with_care(pointer, piece, align, value)
    }

    /// One step of a `getelementptr`: `index` elements of `scale` bytes past `base`.
    #[inline(always)]
    pub fn offset(&self, base: Word, index: i64, scale: i64, flags: Flags) -> Word {
        let width = self.book.regions.pointer_bits;
        let (bytes, overflows) = index.overflowing_mul(scale);
        let sum = base.bits.wrapping_add(bytes as u64);
        let result = Word { bits: truncate(width, sum), ..base };
        if flags.is_empty() || index == 0 {
            return result;
        }
        let wraps = || {
            let exact = base
                .bits
                .checked_add_signed(bytes)
                .filter(|_| !overflows && signed(width, bytes as u64) == bytes);
            exact != Some(result.bits)
        };
        let is_broken = match self.object_of(base) {
            _ if flags.contains(Flags::NUW)
                && (bytes < 0 && flags.contains(Flags::NUSW) || result.bits < base.bits) =>
            {
                true
            }
            Some(object) if flags.contains(Flags::INBOUNDS) => {
                overflows || !object.touches(base.bits) || !object.touches(sum)
            }
            None if flags.contains(Flags::INBOUNDS) && base.bits == 0 && bytes != 0 => true,
            _ => flags.contains(Flags::NUSW) && wraps(),
        };
        if is_broken { Word::POISON } else { result }
    }

    /// The object of an aligned pointer that has one, if bytes need no swapping.
    #[inline(always)]
    fn plainly_based(&self, pointer: Word, align: u64) -> Option<&Object> {
        let object = self.objects.get(pointer.object.index())?;
        (object.id == pointer.object && pointer.bits & (align - 1) == 0 && !self.big_endian).then_some(object)
    }

    #[inline(never)]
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

    #[inline(never)]
    fn store_with_care(&mut self, pointer: Word, piece: Piece, align: u64, value: Word) -> Result<(), Stop> {
        let (start, size) = (pointer.plus(piece.offset.into()), piece.bytes());
        let index = self.check(start, size, true)?;
        check_alignment(pointer, align)?;
        let value = if self.big_endian { swap_bytes(value, size) } else { value };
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
    #[inline(always)]
    pub(super) fn page(&mut self, index: usize, address: u64) -> Result<usize, Stop> {
        let (object, number) = (&mut self.objects[index], address / PAGE);
        if object.recent.0 != number {
            let Some(&page) = object.pages.get(&number) else { return self.add_page(index, number) };
            object.recent = (number, page);
        }
        Ok(object.recent.1 as usize)
    }

    #[inline(always)]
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

    #[inline(never)]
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
