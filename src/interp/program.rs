//! Linking: everything that some functions can reach, given addresses and decoded.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::addresses::{AddressBook, Region};
use super::code::Code;
use super::decode::decode;
use super::effects::Effects;
use super::library::Routine;
use super::machine::Stream;
use super::memory::{Byte, Image, Memory, Object, ObjectId};
use super::shape::Shapes;
use super::stop::{Stop, unsupported};
use super::word::Word;
use crate::ir::{Context, Function, Global, GlobalKind};

/// The size given to a declared variable whose type does not tell.
const UNKNOWN_SIZE: u64 = 1 << 20;
const MAX_ALIAS_CHAIN: usize = 64;

/// The functions that have a body. Any other is external.
pub type Bodies<'m> = FxHashMap<Global, &'m Function>;

pub struct Program<'m> {
    pub cx: &'m Context,
    pub codes: Vec<Code<'m>>,
    pub block_count: usize,
    bodies: Bodies<'m>,
    notes_aliasing: bool,
    placed: Placed,
    /// By slot in the address book.
    globals: Vec<Option<Linked>>,
    code_indices: FxHashMap<Global, usize>,
}

#[derive(Default)]
struct Placed {
    addresses: FxHashMap<Global, Word>,
    unnamed_count: usize,
}

enum Linked {
    /// Without an image, it is only declared.
    Variable {
        image: Option<Image>,
        is_constant: bool,
    },
    Function(Callee),
}

#[derive(Clone, Copy)]
pub enum Callee {
    /// An index in [`Program::codes`].
    Body(usize),
    Library(Routine),
    /// A slot in the address book.
    External(usize),
}

pub(super) struct Linker<'m, 'l> {
    pub cx: &'m Context,
    pub book: &'l mut AddressBook,
    pub shapes: Shapes<'m>,
    /// Whether to emit [`Op::Note`](super::code::Op::Note).
    pub notes_aliasing: bool,
    placed: Placed,
    pending: Vec<(Global, usize)>,
    alias_depth: usize,
}

impl<'m> Program<'m> {
    /// `notes_aliasing` is for a program that may be audited.
    pub fn new(cx: &'m Context, bodies: Bodies<'m>, notes_aliasing: bool) -> Self {
        let (codes, block_count, globals, code_indices, placed) = Default::default();
        Self { cx, codes, block_count, bodies, notes_aliasing, globals, code_indices, placed }
    }

    /// Adds all that `roots` can reach. It never fails: what is not supported becomes an operation
    /// that says so, if it is ever run.
    pub fn link(&mut self, roots: impl IntoIterator<Item = Global>, book: &mut AddressBook) {
        let (cx, notes_aliasing, placed) = (self.cx, self.notes_aliasing, std::mem::take(&mut self.placed));
        let (shapes, pending) = (Shapes::new(cx), Vec::new());
        let mut linker = Linker { cx, book, shapes, notes_aliasing, placed, pending, alias_depth: 0 };
        for root in roots {
            // A root without an address has no code, which is how its caller finds out.
            let _ = linker.address(root);
            while let Some((global, slot)) = linker.pending.pop() {
                let linked = self.define(&mut linker, global, slot);
                self.globals.resize_with(linker.book.entries.len(), || None);
                self.globals[slot] = Some(linked);
            }
        }
        self.placed = linker.placed;
    }

    /// Adds its own copies of the variables that another program has put in the book.
    pub fn link_shared_variables(&mut self, book: &mut AddressBook) {
        let cx = self.cx;
        let namesakes = book
            .entries
            .iter()
            .filter(|entry| entry.writers > 0)
            .filter_map(|entry| cx.find_global(&entry.name));
        self.link(namesakes.collect::<Vec<_>>(), book);
    }

    fn define(&mut self, linker: &mut Linker<'m, '_>, global: Global, slot: usize) -> Linked {
        let (cx, data) = (self.cx, &self.cx[global]);
        if let GlobalKind::Variable { constant, initializer, .. } = data.kind {
            let is_stream = initializer.is_none() && Stream::named(&cx[data.name]).is_some();
            linker.book.entries[slot].writers += u8::from(!constant && !is_stream);
            let image = match initializer {
                Some(initializer) => linker.image(initializer, linker.book.entries[slot].base).ok(),
                None => is_stream.then(|| linker.own_address_image(slot)),
            };
            return Linked::Variable { image: image.map(Rc::new), is_constant: constant };
        }
        let entry = &mut linker.book.entries[slot];
        entry.effects = entry.effects.meet(Effects::of(cx, data.attributes));
        let Some(&func) = self.bodies.get(&global) else {
            return Linked::Function(
                Routine::find(&cx[data.name]).map_or(Callee::External(slot), Callee::Library),
            );
        };
        self.codes.push(decode(linker, func, self.block_count));
        self.block_count += func.block_capacity();
        self.code_indices.insert(global, self.codes.len() - 1);
        Linked::Function(Callee::Body(self.codes.len() - 1))
    }

    pub fn code_of(&self, function: Global) -> Option<&Code<'m>> {
        Some(&self.codes[*self.code_indices.get(&function)?])
    }

    /// What calling this object does, if it is a function.
    #[inline]
    pub fn callee(&self, object: ObjectId) -> Option<Callee> {
        if let Linked::Function(callee) = self.globals.get(object.slot())?.as_ref()? {
            Some(*callee)
        } else {
            None
        }
    }

    /// A global is input if `program_count` programs may write it.
    pub fn memory<'p>(&self, book: &'p AddressBook, program_count: u8, limit: u64) -> Memory<'p> {
        let objects = book.entries.iter().enumerate().map(|(slot, entry)| {
            let region = if book.regions.is_private(entry.base) { Region::Literals } else { Region::Globals };
            let mut object =
                Object::new(ObjectId::global(slot), region, entry.base..entry.base + entry.size, Byte::UNSET);
            object.is_input = entry.writers == program_count;
            match self.globals.get(slot).and_then(Option::as_ref) {
                Some(Linked::Variable { image, is_constant }) => {
                    object.fill = if image.is_some() { Byte::ZERO } else { Byte::UNSET };
                    object.image = image.clone();
                    object.write_end = if *is_constant { 0 } else { object.write_end };
                }
                _ => (object.read_end, object.write_end) = (0, 0),
            }
            object
        });
        Memory::new(book, objects, self.cx.data_layout.big_endian, limit)
    }
}

impl Linker<'_, '_> {
    pub fn address(&mut self, global: Global) -> Result<Word, Stop> {
        if let Some(&address) = self.placed.addresses.get(&global) {
            return Ok(address);
        }
        let address = match self.cx[global].kind {
            GlobalKind::Alias { target } if self.alias_depth < MAX_ALIAS_CHAIN => {
                self.alias_depth += 1;
                let address = self.scalar(target);
                self.alias_depth -= 1;
                address?
            }
            GlobalKind::Alias { .. } => return unsupported("so long a chain of aliases"),
            GlobalKind::IFunc { .. } => return unsupported("ifuncs"),
            _ => self.place(global)?,
        };
        self.placed.addresses.insert(global, address);
        Ok(address)
    }

    fn place(&mut self, global: Global) -> Result<Word, Stop> {
        let (cx, data) = (self.cx, &self.cx[global]);
        let is_local = data.linkage.is_local();
        let (size, is_literal) = match data.kind {
            GlobalKind::Variable { initializer: None, .. } => {
                let size = cx.alloc_size(data.value_type).filter(|&size| size > 0);
                (size.unwrap_or(UNKNOWN_SIZE), false)
            }
            GlobalKind::Variable { constant, .. } => {
                (cx.alloc_size(data.value_type).unwrap_or(u64::MAX), constant && is_local)
            }
            _ => (0, false),
        };
        let mut name = cx[data.name].to_vec();
        if name.is_empty() {
            name = self.placed.unnamed_count.to_string().into();
            self.placed.unnamed_count += 1;
        }
        let slot = self.slot(&name, size, data.align.unwrap_or_default().bytes(), is_literal)?;
        self.book.entries[slot].is_local = is_local;
        self.pending.push((global, slot));
        Ok(self.book.pointer(slot))
    }

    pub fn slot(&mut self, name: &[u8], size: u64, align: u64, is_literal: bool) -> Result<usize, Stop> {
        let slot = self.book.enter(name, size, align, is_literal);
        slot.map_or_else(|| unsupported("globals that fill an eighth of the address space"), Ok)
    }
}
