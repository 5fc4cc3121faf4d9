//! A whole file of IR.

use super::{Context, Function, Global, Md, Symbol};

#[derive(Clone, Default)]
pub struct Module {
    pub cx: Context,
    /// The name in the `ModuleID` comment.
    pub identifier: Vec<u8>,
    pub source_filename: Option<Symbol>,
    /// The lines of `module asm`.
    pub assembly: Vec<Symbol>,
    /// The globals that are printed, in order.
    pub globals: Vec<Global>,
    /// The bodies of the defined functions, in the order of `globals`.
    pub functions: Vec<Function>,
    pub named_metadata: Vec<(Symbol, Vec<Md>)>,
}

impl Module {
    pub fn function_named(&self, name: impl AsRef<[u8]>) -> Option<&Function> {
        let global = self.cx.find_global(name)?;
        self.functions.iter().find(|func| func.global() == global)
    }
}
