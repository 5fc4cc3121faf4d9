//! The names in one function's body, which may be used before they are defined.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::error::{ParseError, Result, error, quoted_type};
use super::lexer::Name;
use crate::ir::{Block, Context, Function, InstData, Opcode, Type, Value};

#[derive(Clone, Copy)]
struct Local {
    value: Value,
    ty: Type,
    /// Where it was first used, for as long as it is not defined.
    undefined_at: Option<u32>,
}

#[derive(Default)]
pub(super) struct Locals<'s> {
    /// By number, as far as `dense_limit`.
    numbered: Vec<Option<Local>>,
    /// A body has fewer values than bytes, so only a number chosen by hand is higher.
    dense_limit: usize,
    others: FxHashMap<Name<'s>, Local>,
    next_number: u32,
    undefined: usize,
}

impl<'s> Locals<'s> {
    pub fn reset(&mut self, body_bytes: usize) {
        self.numbered.clear();
        // Clearing takes as long as the table is large, and one large body may precede many small.
        self.others.clear();
        self.others.shrink_to(body_bytes / 8);
        (self.dense_limit, self.next_number, self.undefined) = (body_bytes / 4 + 64, 0, 0);
    }

    /// What `name` means, after `absent` has given it a meaning if it had none.
    #[inline(always)]
    fn entry(&mut self, name: Name<'s>, absent: impl FnOnce() -> Local) -> (&mut Local, bool) {
        match name {
            Name::Number(number) if (number as usize) < self.dense_limit => {
                if self.numbered.len() <= number as usize {
                    self.numbered.resize(number as usize + 16, None);
                }
                let slot = &mut self.numbered[number as usize];
                let is_new = slot.is_none();
                (slot.get_or_insert_with(absent), is_new)
            }
            name => match self.others.entry(name) {
                Entry::Occupied(entry) => (entry.into_mut(), false),
                Entry::Vacant(entry) => (entry.insert(absent()), true),
            },
        }
    }

    /// A use at `offset`. A value that is not defined yet gets a stand-in, and a block its id.
    #[inline(always)]
    pub fn get(
        &mut self,
        cx: &Context,
        func: &mut Function,
        name: Name<'s>,
        ty: Type,
        offset: usize,
    ) -> Result<Value> {
        let (&mut local, is_new) = self.entry(name, || {
            let value = match ty {
                Type::LABEL => func.create_block().into(),
                _ => func.create_inst(InstData::new(Opcode::Freeze, ty), &[]).into(),
            };
            Local { value, ty, undefined_at: Some(offset as u32) }
        });
        self.undefined += usize::from(is_new);
        if local.ty == ty { Ok(local.value) } else { Err(type_conflict(cx, offset, ty, local)) }
    }

    #[inline(always)]
    pub fn define(
        &mut self,
        cx: &Context,
        func: &mut Function,
        name: Option<Name<'s>>,
        value: Value,
        offset: usize,
    ) -> Result<()> {
        let name = Name::in_sequence(name, &mut self.next_number, offset)?;
        if let Name::Text(text) = &name {
            func.set_unique_name(value, text);
        }
        let defined = Local { value, ty: func.type_of(cx, value), undefined_at: None };
        let (local, is_new) = self.entry(name, || defined);
        if !is_new {
            let stand_in = std::mem::replace(local, defined);
            self.resolve(cx, stand_in, defined.ty, offset)?;
            func.replace_uses(stand_in.value, value);
        }
        Ok(())
    }

    pub fn define_block(
        &mut self,
        cx: &Context,
        func: &mut Function,
        name: Option<Name<'s>>,
        offset: usize,
    ) -> Result<Block> {
        let name = Name::in_sequence(name, &mut self.next_number, offset)?;
        let absent = || Local { value: func.create_block().into(), ty: Type::LABEL, undefined_at: None };
        let (local, is_new) = self.entry(name.clone(), absent);
        let earlier = *local;
        local.undefined_at = None;
        if !is_new {
            self.resolve(cx, earlier, Type::LABEL, offset)?;
        }
        if let Name::Text(text) = &name {
            func.set_unique_name(earlier.value, text);
        }
        Ok(earlier.value.as_block().expect("only blocks have the type of a label"))
    }

    /// Checks a definition at `offset` against what its name meant until now.
    fn resolve(&mut self, cx: &Context, earlier: Local, ty: Type, offset: usize) -> Result<()> {
        match earlier.undefined_at {
            None => Err(error(offset, "this name is defined twice")),
            Some(used_at) if earlier.ty != ty => Err(type_conflict(
                cx,
                used_at as usize,
                earlier.ty,
                Local { ty, undefined_at: None, ..earlier },
            )),
            Some(_) => {
                self.undefined -= 1;
                Ok(())
            }
        }
    }

    pub fn find_block(&self, name: &Name<'s>) -> Option<Block> {
        let local = match *name {
            Name::Number(number) if (number as usize) < self.dense_limit => {
                self.numbered.get(number as usize)?.as_ref()
            }
            _ => self.others.get(name),
        };
        local?.value.as_block()
    }

    /// The first use of a name that has no definition.
    pub fn first_undefined(&self) -> Option<usize> {
        let all = self.numbered.iter().flatten().chain(self.others.values());
        (self.undefined > 0).then(|| all.filter_map(|local| local.undefined_at).min())?.map(|at| at as usize)
    }
}

/// A use at `offset` as `used`, of what is defined, or was used before, as `other`.
#[cold]
fn type_conflict(cx: &Context, offset: usize, used: Type, other: Local) -> Box<ParseError> {
    let how = if other.undefined_at.is_some() { "was used before" } else { "is defined" };
    let (used, other) = (quoted_type(cx, used), quoted_type(cx, other.ty));
    error(offset, format!("this value is used as {used}, but {how} as {other}"))
}
