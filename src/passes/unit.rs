//! What a pass is given: one function, and the means to analyse it and to report on it.

use std::rc::Rc;

use super::{Options, Report};
use crate::analysis::{Analyses, Dominators, Loops};
use crate::ir::{Context, Function};

/// A pass is a plain `fn(&mut Unit)`. The driver sees from [`Function::version`] whether it acted.
pub struct Unit<'a> {
    pub cx: &'a Context,
    pub func: &'a mut Function,
    pub options: &'a Options,
    /// What stood between `<` and `>` after the pass's name, split at `;`.
    pub params: &'a [String],
    pub analyses: &'a Analyses,
    pub report: &'a mut Report,
}

impl Unit<'_> {
    pub fn dominators(&self) -> Rc<Dominators> {
        self.analyses.dominators(self.func)
    }

    pub fn loops(&self) -> Rc<Loops> {
        self.analyses.loops(self.func)
    }

    pub fn has_param(&self, name: &str) -> bool {
        self.params.iter().any(|param| param == name)
    }

    /// The number in a parameter such as `size=32`.
    pub fn number_param(&self, name: &str) -> Option<u32> {
        self.params.iter().find_map(|param| param.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
    }
}
