//! What one run starts from.

use std::ops::Range;

use crate::interp::addresses::BUFFERS;
use crate::interp::code::Code;
use crate::interp::memory::Memory;
use crate::interp::palette::Style;
use crate::interp::shape::{Kind, Piece, Shapes};
use crate::interp::word::Word;
use crate::ir::{AttributeValue, Context, TypeData, Value};
use crate::printer::FunctionText;

/// The arguments of a function, and the seed from which memory and stand-ins follow.
#[derive(Clone, Debug)]
pub struct Input {
    pub seed: u64,
    pub style: Style,
    /// One for each word of the parameters.
    pub args: Vec<Arg>,
    pub keeps_initializers: bool,
    /// Which of the observable calls does not return, and what it does instead.
    pub upset: Option<(usize, Upset)>,
    /// Buffers that are cut down to these bytes, and whether each can be written.
    pub extents: Vec<(usize, Range<u64>, bool)>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Arg {
    Number(u64),
    Null,
    Buffer { index: usize, offset: i64 },
    Global { name: Vec<u8>, offset: i64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Upset {
    Throws,
    Halts,
}

/// Who can look at a piece of memory. Each level includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sight {
    Blind,
    /// An external function, or whoever catches an exception.
    Outsider,
    Caller,
    /// Nobody.
    Owner,
}

/// One word of a parameter.
pub struct Param {
    /// The parameter's position.
    pub position: usize,
    pub piece: Piece,
    /// For a pointer: the buffer that is its own.
    pub buffer: usize,
    /// For a pointer: what it takes to see its buffer. Beyond `Outsider`, it overlaps no other.
    pub privacy: Sight,
    pub is_constant: bool,
    pub is_writable: bool,
    pub align: u64,
    pub dereferenceable: u64,
}

pub struct Signature {
    pub params: Vec<Param>,
    pub result: Vec<Piece>,
    /// How many buffers the parameters have.
    pub buffers: usize,
}

impl Signature {
    /// `None` if the interpreter has no form for one of the types.
    pub fn of(cx: &Context, code: &Code) -> Option<Self> {
        let (data, mut shapes) = (&cx[code.func.global()], Shapes::new(cx));
        let TypeData::Function { result, .. } = cx[data.value_type] else { return None };
        let (mut params, mut buffers) = (Vec::new(), 0);
        for (position, &ty) in code.func.arg_types().iter().enumerate() {
            let set = cx[data.attributes].param(position);
            let has = |names: &[&str]| names.iter().any(|name| cx.has_attribute(set, name));
            let number =
                |name| if let Some(AttributeValue::Int(value)) = cx.attribute(set, name) { value } else { 0 };
            let privacy = match () {
                () if has(&["byval", "dead_on_return"]) => Sight::Owner,
                () if has(&["noalias", "sret", "dead_on_unwind"]) => Sight::Caller,
                () => Sight::Outsider,
            };
            for &piece in shapes.of(ty).ok()?.iter() {
                params.push(Param {
                    position,
                    piece,
                    buffer: buffers,
                    privacy,
                    is_constant: has(&["noalias"]) && has(&["readonly", "readnone"]),
                    is_writable: has(&["writable"]),
                    align: number("align").max(1),
                    dereferenceable: number("dereferenceable").max(number("dereferenceable_or_null")),
                });
                buffers += usize::from(piece.kind == Kind::Pointer);
            }
        }
        (buffers < BUFFERS).then_some(Self { params, result: shapes.of(result).ok()?.to_vec(), buffers })
    }

    pub fn matches(&self, other: &Self) -> bool {
        let pieces = |signature: &Self| signature.params.iter().map(|param| param.piece).collect::<Vec<_>>();
        self.result == other.result && pieces(self) == pieces(other)
    }

    pub fn pointers(&self) -> impl Iterator<Item = &Param> {
        self.params.iter().filter(|param| param.piece.kind == Kind::Pointer)
    }
}

impl Arg {
    pub fn word(&self, memory: &Memory) -> Word {
        match *self {
            Self::Number(bits) => Word::new(bits),
            Self::Null => Word::ZERO,
            Self::Buffer { index, offset } => memory.book.regions.buffer_middle(index).plus(offset as u64),
            Self::Global { ref name, offset } => {
                let slot = memory.book.entries.iter().position(|entry| entry.name == *name);
                slot.map_or(Word::ZERO, |slot| memory.book.pointer(slot).plus(offset as u64))
            }
        }
    }
}

/// A value for a message.
pub fn show(memory: &Memory, piece: Piece, word: Word) -> String {
    if piece.kind == Kind::Pointer && word.is_defined() { memory.describe(word) } else { piece.show(word) }
}

impl Input {
    /// Enough to write a driver from. `memory` is that of a run on this input.
    pub fn describe(&self, cx: &Context, code: &Code, signature: &Signature, memory: &Memory) -> Vec<String> {
        let text = FunctionText::new(cx, code.func);
        let argument = |(param, arg): (&Param, &Arg)| {
            let name = text.operand(Value::Arg(param.position as u32));
            format!("{name} = {}", show(memory, param.piece, arg.word(memory)))
        };
        let args: Vec<_> = signature.params.iter().zip(&self.args).map(argument).collect();
        let mut lines = vec![if args.is_empty() { "no arguments".into() } else { args.join(", ") }];
        let read = |&(address, piece, word)| {
            format!("[{}] = {}", memory.describe(Word::new(address)), show(memory, piece, word))
        };
        let reads: Vec<_> =
            memory.unknowns.iter().flat_map(|unknowns| &unknowns.first_reads).map(read).collect();
        if !reads.is_empty() {
            lines.push(format!("memory, as first read: {}", reads.join(", ")));
        }
        for (index, Range { start, end }, is_writable) in &self.extents {
            let [start, end] = [start, end]
                .map(|bound| bound.wrapping_sub(memory.book.regions.buffer_middle(*index).bits) as i64);
            lines.push(format!(
                "buffer{index} has only the bytes {start}..{end}{}",
                if *is_writable { "" } else { ", and is read-only" }
            ));
        }
        lines.extend(self.upset.map(|(call, upset)| {
            let act = if upset == Upset::Throws { "throws" } else { "does not return" };
            format!("external call number {}, if there is one, {act} if it may", call + 1)
        }));
        lines
    }
}
