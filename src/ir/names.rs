//! The names of a function's arguments, blocks and instructions.

use std::hash::BuildHasher;

use cranelift_entity::SecondaryMap;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Block, Inst, Value};

#[derive(Clone, Copy, Default, PartialEq)]
struct Span {
    start: u32,
    len: u32,
}

impl Span {
    fn of(self, text: &[u8]) -> &[u8] {
        &text[self.start as usize..][..self.len as usize]
    }
}

/// An unnamed value has the empty name.
#[derive(Clone, Default)]
pub(super) struct Names {
    text: Vec<u8>,
    insts: SecondaryMap<Inst, Span>,
    blocks: SecondaryMap<Block, Span>,
    args: Vec<Span>,
    /// Built when a pass first names something, so that reading and printing never pay for it.
    taken: Option<HashTable<Span>>,
    last_suffix: u32,
}

impl Names {
    pub fn new(arg_count: usize) -> Self {
        Self { args: vec![Span::default(); arg_count], ..Self::default() }
    }

    pub fn add_arg(&mut self) {
        self.args.push(Span::default());
    }

    pub fn reset(&mut self, arg_count: usize) {
        self.text.clear();
        self.insts.clear();
        self.blocks.clear();
        self.args.clear();
        self.args.resize(arg_count, Span::default());
        (self.taken, self.last_suffix) = (None, 0);
    }

    #[inline]
    pub fn get(&self, value: Value) -> &[u8] {
        self.span(value).of(&self.text)
    }

    /// For a name that the caller knows to be free.
    #[inline]
    pub fn set_unique(&mut self, value: Value, name: &[u8]) {
        let span = Span { start: self.text.len() as u32, len: name.len() as u32 };
        self.text.extend_from_slice(name);
        match value {
            Value::Inst(inst) => self.insts[inst] = span,
            Value::Block(block) => self.blocks[block] = span,
            Value::Arg(index) => self.args[index as usize] = span,
            Value::Const(_) => {}
        }
        if let Some(taken) = &mut self.taken {
            record(taken, &self.text, span);
        }
    }

    /// A name that is taken gets a number from one counter for the whole function, as in opt.
    pub fn set(&mut self, value: Value, name: &[u8]) {
        self.clear(value);
        if name.is_empty() {
            return;
        }
        let mut candidate = name.to_vec();
        while self.is_taken(&candidate) {
            self.last_suffix += 1;
            candidate.truncate(name.len());
            candidate.extend_from_slice(itoa::Buffer::new().format(self.last_suffix).as_bytes());
        }
        self.set_unique(value, &candidate);
    }

    pub fn clear(&mut self, value: Value) {
        let span = self.span(value);
        if span.len == 0 {
            return;
        }
        let hash = FxBuildHasher.hash_one(span.of(&self.text));
        if let Some(Ok(entry)) =
            self.taken.as_mut().map(|taken| taken.find_entry(hash, |&other| other == span))
        {
            entry.remove();
        }
        self.set_unique(value, b"");
    }

    fn is_taken(&mut self, name: &[u8]) -> bool {
        let taken = self.taken.get_or_insert_with(|| {
            let mut taken = HashTable::new();
            for &span in self.insts.values().chain(self.blocks.values()).chain(&self.args) {
                record(&mut taken, &self.text, span);
            }
            taken
        });
        taken.find(FxBuildHasher.hash_one(name), |span| span.of(&self.text) == name).is_some()
    }

    fn span(&self, value: Value) -> Span {
        match value {
            Value::Inst(inst) => self.insts[inst],
            Value::Block(block) => self.blocks[block],
            Value::Arg(index) => self.args[index as usize],
            Value::Const(_) => Span::default(),
        }
    }
}

fn record(taken: &mut HashTable<Span>, text: &[u8], span: Span) {
    if span.len > 0 {
        let hash = |span: &Span| FxBuildHasher.hash_one(span.of(text));
        taken.insert_unique(hash(&span), span, hash);
    }
}
