//! Prints IR as `opt -S` does, byte for byte.
//!
//! A `survey` first finds what the text will mention, and `numbering` gives metadata, attribute
//! groups and unnamed globals their numbers. After that any part can be printed on its own, so
//! `module` prints runs of functions and of metadata in parallel, and writes them in order.

mod attributes;
mod constant;
mod float;
mod function;
mod global;
mod instruction;
mod metadata;
mod module;
mod numbering;
mod survey;
mod text;
mod types;

use std::io::{self, Write};

use numbering::{Numbering, Slots};
use text::Printer;

use crate::ir::{Block, Context, Function, Inst, Module, Type, Value};

pub fn print_module(module: &Module) -> Vec<u8> {
    let mut text = Vec::new();
    write_module(module, &mut text).expect("writing to memory does not fail");
    text
}

/// Writes in large pieces, so `out` needs no buffer.
pub fn write_module(module: &Module, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
    module::write(module, &mut |piece| out.write_all(piece))
}

/// A definition on its own. Metadata keeps the numbers that it has in a compiler's output.
pub fn print_function(cx: &Context, func: &Function) -> Vec<u8> {
    let numbering = Numbering::of_function(cx, func);
    let mut printer = Printer::new(cx, &numbering);
    printer.function(func.global(), Some(func));
    printer.out
}

/// `[4 x i32]`
pub fn type_text(cx: &Context, ty: Type) -> String {
    text_of(cx, &Numbering::default(), |printer| printer.ty(ty))
}

fn text_of<'a>(cx: &'a Context, numbering: &'a Numbering, print: impl FnOnce(&mut Printer<'a>)) -> String {
    let mut printer = Printer::new(cx, numbering);
    print(&mut printer);
    String::from_utf8_lossy(&printer.out).into_owned()
}

/// Prints parts of one function, for messages. Making it takes a pass over the function.
pub struct FunctionText<'a> {
    cx: &'a Context,
    func: &'a Function,
    numbering: Numbering,
    slots: Slots,
}

impl<'a> FunctionText<'a> {
    pub fn new(cx: &'a Context, func: &'a Function) -> Self {
        Self { cx, func, numbering: Numbering::of_function(cx, func), slots: Slots::new(func) }
    }

    /// `%sum = add i32 %a, 1`, without the indent.
    pub fn instruction(&self, inst: Inst) -> String {
        self.text(|printer| printer.instruction(inst))
    }

    /// `%a`, `%3`, `@table` or `1`.
    pub fn operand(&self, value: impl Into<Value>) -> String {
        self.text(|printer| printer.operand(value.into()))
    }

    /// `i32 %a` or `label %loop`.
    pub fn typed_operand(&self, value: impl Into<Value>) -> String {
        self.text(|printer| printer.typed_operand(value.into()))
    }

    /// A block as it stands in its function, from the line break before its label.
    pub fn block(&self, block: Block) -> String {
        self.text(|printer| printer.block(block))
    }

    fn text(&self, print: impl FnOnce(&mut function::BodyPrinter)) -> String {
        text_of(self.cx, &self.numbering, |printer| print(&mut printer.within(self.func, &self.slots)))
    }
}
