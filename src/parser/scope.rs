//! What names mean throughout a module, and the state with which one thread reads items.

use std::borrow::Cow;
use std::sync::{Mutex, PoisonError};

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::MAX_NESTING;
use super::body::Body;
use super::error::Result;
use super::lexer::{Lexer, Name};
use super::locals::Locals;
use crate::ir::{
    Align, Attachments, AttrSet, Attribute, AttributeKind, AttributePlace, CallSite, ComdatSelection, Const,
    Context, FieldsBuilder, Global, Md, Symbol, Type, TypeData,
};

#[derive(Default)]
pub(super) struct Scope<'s> {
    pub source: &'s [u8],
    pub types: FxHashMap<Name<'s>, Type>,
    pub attribute_groups: FxHashMap<u32, Vec<Attribute>>,
    pub comdats: FxHashMap<Cow<'s, [u8]>, ComdatSelection>,
    pub globals: FxHashMap<Name<'s>, Global>,
    pub nodes: NodeNumbers,
    /// Whether the context has the globals, so that a use can be checked at once.
    pub has_globals: bool,
    pub pending: Pending<'s>,
}

/// Uses that can be checked only once more of the module is read, each with its offset.
#[derive(Default)]
pub(super) struct Pending<'s> {
    pub global_uses: Queue<(usize, Global, Type)>,
    pub block_addresses: Queue<(usize, Global, Name<'s>)>,
}

pub(super) struct Queue<T>(Mutex<Vec<T>>);

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Queue<T> {
    pub fn push(&self, entry: T) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(entry);
    }

    pub fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// The node that each `!N` names.
#[derive(Default)]
pub(super) struct NodeNumbers {
    /// Compilers count from 0 without gaps, which needs no table: this many numbers are their own ids.
    in_order: usize,
    others: FxHashMap<u32, Md>,
    /// The node that stands for each, if some are equal.
    pub merged: Option<Vec<Md>>,
}

impl NodeNumbers {
    /// Gives `number` the next id, unless it has one.
    pub fn define(&mut self, number: u32) -> bool {
        if self.others.is_empty() && number as usize == self.in_order {
            self.in_order += 1;
            return true;
        }
        let next = Md::new(self.in_order + self.others.len());
        number as usize >= self.in_order && self.others.insert(number, next).is_none()
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<Md> {
        let is_own_id = (number as usize) < self.in_order;
        let node = if is_own_id { Md::from_u32(number) } else { *self.others.get(&number)? };
        Some(self.merged.as_ref().map_or(node, |merged| merged[node.index()]))
    }
}

/// What this thread has interned already, so that it seldom takes the context's locks.
#[derive(Default)]
pub(super) struct Caches<'s> {
    pub symbols: FxHashMap<&'s [u8], Symbol>,
    pub types: FxHashMap<TypeData, Type>,
    pub integers: FxHashMap<(Type, i64), Const>,
    pub addresses: FxHashMap<(Global, Type), Const>,
    /// By their text.
    pub literals: FxHashMap<(Type, &'s [u8]), Const>,
    pub attribute_sets: FxHashMap<&'s [u8], AttrSet>,
    /// A set and the length of its text, by that text and what follows it.
    pub value_attributes: FxHashMap<(AttributePlace, &'s [u8]), (AttrSet, usize)>,
    pub attribute_arguments: FxHashMap<(AttributeKind, &'s [u8]), Symbol>,
    pub expressions: FxHashMap<&'s [u8], Md>,
    pub attribute_names: FxHashMap<AttributeKind, Symbol>,
    pub split_sets: FxHashMap<AttrSet, (AttrSet, Option<Align>)>,
    /// By the ids of their parts.
    pub call_sites: FxHashMap<Box<[u32]>, CallSite>,
    pub attachments: FxHashMap<Box<[(Symbol, Md)]>, Attachments>,
}

/// Reads items. Its methods are spread over this folder, one file to each part of the grammar.
pub(super) struct Parser<'s, 'c> {
    pub lex: Lexer<'s>,
    pub cx: &'c Context,
    pub scope: &'c Scope<'s>,
    pub caches: Caches<'s>,
    pub locals: Locals<'s>,
    pub fields: FieldsBuilder,
    pub spare_body: Option<Body>,
    depth: u32,
}

impl<'s, 'c> Parser<'s, 'c> {
    pub fn new(cx: &'c Context, scope: &'c Scope<'s>) -> Self {
        let (caches, locals, fields) = Default::default();
        Self { lex: Lexer::new(&[], 0..0), cx, scope, caches, locals, fields, spare_body: None, depth: 0 }
    }

    /// Reads one level deeper into a type, a constant or a node.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(self.lex.error(format!("this is nested deeper than the limit of {MAX_NESTING}")));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads what stands between two brackets, separated by commas.
    #[inline]
    pub fn list(
        &mut self,
        [open, close]: &[u8; 2],
        mut element: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.lex.expect(*open)?;
        if self.lex.eat(*close) {
            return Ok(());
        }
        loop {
            element(self)?;
            if !self.lex.eat(b',') {
                return self.lex.expect(*close);
            }
        }
    }

    pub fn symbol(&mut self, text: Cow<'s, [u8]>) -> Symbol {
        match text {
            Cow::Borrowed(text) => *self.caches.symbols.entry(text).or_insert_with(|| self.cx.symbol(text)),
            Cow::Owned(text) => self.cx.symbol(text),
        }
    }

    pub fn string_symbol(&mut self) -> Result<Symbol> {
        let text = self.lex.string()?;
        Ok(self.symbol(text))
    }
}
