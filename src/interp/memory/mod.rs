//! Memory: objects with bounds, and pointers that know which object they are based on.
//!
//! Allocation is here, single values are in `access`, and runs of bytes are in `bulk`.

mod access;
mod bulk;
mod object;
mod page;
mod unknowns;

use std::collections::BTreeMap;
use std::ops::Range;

pub use object::{Image, Object, ObjectId};
pub use page::{Byte, PAGE, Page};
pub use unknowns::Unknowns;

use super::addresses::{AddressBook, BUFFERS, Region};
use super::stop::{Limit, Stop, undefined};
use super::word::Word;

/// The least alignment of an object on the stack or the heap, and the gap after it.
const SPACING: u64 = 16;

pub struct Memory<'p> {
    pub book: &'p AddressBook,
    pub unknowns: Option<Unknowns>,
    /// Whether writable globals are input too, rather than holding their initializers.
    pub globals_are_input: bool,
    big_endian: bool,
    objects: Vec<Object>,
    /// The objects before this index outlast a run.
    lasting: usize,
    free_objects: Vec<usize>,
    pool: Vec<Page>,
    free_pages: Vec<u32>,
    /// The most bytes that pages and objects may take.
    limit: u64,
    /// In the order of their addresses.
    stack: Vec<ObjectId>,
    /// All the other objects, by address.
    by_address: BTreeMap<u64, ObjectId>,
    stack_start: u64,
    heap_end: u64,
    /// The lasting objects that have pages.
    touched: Vec<ObjectId>,
    /// The lasting pages that have been written since [`Self::take_writes`], as a number and an index.
    dirty: Vec<(u64, u32)>,
}

impl<'p> Memory<'p> {
    /// `globals` has an object for each entry of the book.
    pub fn new(
        book: &'p AddressBook,
        globals: impl Iterator<Item = Object>,
        big_endian: bool,
        limit: u64,
    ) -> Self {
        let buffer = |index| Object::new(ObjectId::buffer(index), Region::Buffers, 0..0, Byte::UNSET);
        let nothing = Object::new(ObjectId::NONE, Region::Globals, 1..1, Byte::UNDEF);
        let objects: Vec<_> = [nothing].into_iter().chain((0..BUFFERS).map(buffer)).chain(globals).collect();
        let buffers = (0..BUFFERS).map(|index| (book.regions.buffer(index).start, ObjectId::buffer(index)));
        let globals = objects[1 + BUFFERS..].iter().map(|object| (object.bounds.start, object.id));
        let (unknowns, free_objects, pool, free_pages, stack, touched, dirty) = Default::default();
        Self {
            by_address: buffers.chain(globals).collect(),
            lasting: objects.len(),
            stack_start: book.regions.range(Region::Stack).start,
            heap_end: book.regions.range(Region::Heap).start,
            book,
            unknowns,
            globals_are_input: false,
            big_endian,
            objects,
            free_objects,
            pool,
            free_pages,
            limit,
            stack,
            touched,
            dirty,
        }
    }

    /// Forgets the last run, in time proportional to what it did. The stack and the heap will start
    /// `shift` bytes further on.
    pub fn reset(&mut self, shift: u64) {
        let regions = self.book.regions;
        for id in std::mem::take(&mut self.touched) {
            self.clear(id.index());
        }
        self.objects.truncate(self.lasting);
        self.by_address.split_off(&regions.range(Region::Stack).start);
        self.stack_start = regions.range(Region::Stack).start + shift;
        self.heap_end = regions.range(Region::Heap).start + shift;
        self.free_objects.clear();
        self.pool.clear();
        self.free_pages.clear();
        self.stack.clear();
        self.dirty.clear();
    }

    /// Sets the bounds of a buffer, within those that [`Regions::buffer`](super::addresses::Regions::buffer) gives.
    pub fn open_buffer(&mut self, index: usize, bounds: Range<u64>, is_writable: bool) {
        let object = &mut self.objects[ObjectId::buffer(index).index()];
        (object.read_end, object.write_end) = (bounds.end, if is_writable { bounds.end } else { 0 });
        object.bounds = bounds;
    }

    /// The live object that `pointer` is based on, or else the one at its address.
    #[inline(always)]
    pub fn object_of(&self, pointer: Word) -> Option<&Object> {
        let id = if pointer.object == ObjectId::NONE {
            self.find(pointer.bits, pointer.is_defined())?
        } else {
            pointer.object
        };
        self.objects.get(id.index()).filter(|object| object.id == id)
    }

    #[cold]
    fn find(&self, address: u64, is_defined: bool) -> Option<ObjectId> {
        let id = if self.book.regions.range(Region::Stack).contains(&address) {
            let above = self.stack.partition_point(|id| self.objects[id.index()].bounds.start <= address);
            self.stack[above.checked_sub(1)?]
        } else {
            *self.by_address.range(..=address).next_back()?.1
        };
        (is_defined && self.objects[id.index()].touches(address)).then_some(id)
    }

    pub fn allocate_stack(&mut self, size: u64, align: u64) -> Result<Word, Stop> {
        let top = self.stack.last().map_or(self.stack_start, |id| self.objects[id.index()].bounds.end);
        let pointer = self.allocate(Region::Stack, top, size, align, Byte::UNDEF)?;
        self.stack.push(pointer.object);
        Ok(pointer)
    }

    #[inline]
    pub fn stack_height(&self) -> usize {
        self.stack.len()
    }

    #[inline]
    pub fn unwind_stack(&mut self, height: usize) {
        while self.stack.len() > height
            && let Some(id) = self.stack.pop()
        {
            self.release(id);
        }
    }

    pub fn allocate_heap(&mut self, size: u64, align: u64, fill: Byte) -> Result<Word, Stop> {
        // No two share a page, so that the number of a page says whose it is.
        let pointer = self.allocate(Region::Heap, self.heap_end, size, align.max(PAGE), fill)?;
        self.heap_end = pointer.bits + size;
        self.by_address.insert(pointer.bits, pointer.object);
        Ok(pointer)
    }

    /// Two runs that agree on this have made the same allocations, as good as surely.
    pub fn heap_end(&self) -> u64 {
        self.heap_end
    }

    /// The size of the allocation that `pointer` may free.
    pub fn heap_size(&self, pointer: Word) -> Result<u64, Stop> {
        let address = pointer.require("the pointer to free")?;
        match self.object_of(pointer) {
            Some(object) if object.region == Region::Heap && object.bounds.start == address => {
                Ok(object.bounds.end - address)
            }
            None if pointer.object != ObjectId::NONE => undefined("memory is freed twice"),
            _ => undefined(format!(
                "{} is freed, but no allocation on the heap starts there",
                self.describe(pointer)
            )),
        }
    }

    pub fn free(&mut self, pointer: Word) -> Result<(), Stop> {
        if pointer.require("the pointer to free")? != 0 {
            self.heap_size(pointer)?;
            if let Some(id) = self.by_address.remove(&pointer.bits) {
                self.release(id);
            }
        }
        Ok(())
    }

    /// `llvm.lifetime.start` or `llvm.lifetime.end`. Either one wipes the object.
    pub fn set_lifetime(&mut self, pointer: Word, is_alive: bool) {
        if let Some(object) = self.object_of(pointer).filter(|object| object.region == Region::Stack) {
            let (index, end) = (object.id.index(), if is_alive { object.bounds.end } else { 0 });
            self.clear(index);
            (self.objects[index].read_end, self.objects[index].write_end) = (end, end);
        }
    }

    fn allocate(
        &mut self,
        region: Region,
        after: u64,
        size: u64,
        align: u64,
        fill: Byte,
    ) -> Result<Word, Stop> {
        let start = (after + SPACING).checked_next_multiple_of(align.max(SPACING));
        let bounds = start.and_then(|start| Some(start..start.checked_add(size)?));
        let bounds = bounds.filter(|bounds| bounds.end < self.book.regions.range(region).end);
        let bounds = bounds.ok_or(Stop::Limit(Limit::Memory))?;
        let bits = bounds.start;
        let object = if let Some(index) = self.free_objects.pop() {
            let old = &mut self.objects[index];
            // The table of pages is empty, and worth keeping for its capacity.
            *old =
                Object { pages: std::mem::take(&mut old.pages), ..Object::new(old.id, region, bounds, fill) };
            old.id
        } else {
            self.check_limit()?;
            let id = ObjectId::first(self.objects.len());
            self.objects.push(Object::new(id, region, bounds, fill));
            id
        };
        Ok(Word { object, ..Word::new(bits) })
    }

    fn check_limit(&self) -> Result<(), Stop> {
        let bytes = size_of_val(&self.pool[..]) + size_of_val(&self.objects[..]);
        let fits = bytes as u64 <= self.limit && self.objects.len() < ObjectId::COUNT;
        if fits { Ok(()) } else { Err(Stop::Limit(Limit::Memory)) }
    }

    fn release(&mut self, id: ObjectId) {
        self.clear(id.index());
        let object = &mut self.objects[id.index()];
        (object.id, object.read_end, object.write_end) = (id.successor(), 0, 0);
        self.free_objects.push(id.index());
    }

    fn clear(&mut self, index: usize) {
        let object = &mut self.objects[index];
        self.free_pages.extend(object.pages.drain().map(|(_, page)| page));
        (object.recent, object.was_written) = (object::NO_PAGE, false);
    }

    /// What a pointer points at, for a message.
    pub fn describe(&self, pointer: Word) -> String {
        let Some(object) = self.object_of(pointer) else {
            return if pointer.bits == 0 { "null".into() } else { format!("{:#x}", pointer.bits) };
        };
        let Range { start, end } = object.bounds;
        let (name, origin) = match object.region {
            Region::Stack => (format!("a stack object of {} bytes", end - start), start),
            Region::Heap => (format!("a heap object of {} bytes", end - start), start),
            Region::Buffers => {
                let index = object.id.index() - 1;
                (format!("buffer{index}"), self.book.regions.buffer_middle(index).bits)
            }
            _ => (format!("@{}", String::from_utf8_lossy(&self.book.entries[object.id.slot()].name)), start),
        };
        match pointer.bits.wrapping_sub(origin) as i64 {
            0 => name,
            offset if object.region >= Region::Stack => format!("offset {offset} of {name}"),
            offset => format!("{name}{offset:+}"),
        }
    }
}

fn swap_bytes(word: Word, size: u64) -> Word {
    let swap = |bits: u64| bits.swap_bytes() >> (64 - 8 * size);
    Word { bits: swap(word.bits), undef: swap(word.undef), ..word }
}
