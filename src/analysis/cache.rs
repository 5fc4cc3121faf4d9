//! Analyses that are recomputed only when the function has changed under them.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Dominators, Loops};
use crate::ir::Function;

/// The cache for one function. What it hands out is a snapshot: ask again after an edit.
#[derive(Default)]
pub struct Analyses {
    dominators: Cached<Dominators>,
    loops: Cached<Loops>,
}

impl Analyses {
    pub fn dominators(&self, func: &Function) -> Rc<Dominators> {
        self.dominators.at(func.cfg_version(), || Dominators::new(func))
    }

    pub fn loops(&self, func: &Function) -> Rc<Loops> {
        self.loops.at(func.cfg_version(), || Loops::new(func, &self.dominators(func)))
    }
}

struct Cached<T>(RefCell<Option<(u64, Rc<T>)>>);

impl<T> Default for Cached<T> {
    fn default() -> Self {
        Self(RefCell::new(None))
    }
}

impl<T> Cached<T> {
    fn at(&self, version: u64, compute: impl FnOnce() -> T) -> Rc<T> {
        let mut entry = self.0.borrow_mut();
        entry.take_if(|(stamp, _)| *stamp != version);
        entry.get_or_insert_with(|| (version, Rc::new(compute()))).1.clone()
    }
}
