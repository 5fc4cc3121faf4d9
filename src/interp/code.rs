//! A function in the form that the machine runs: operations on numbered registers of one word each.
//!
//! Vectors and aggregates are gone by now, constants sit in registers, and phis are moves on edges.

use cranelift_entity::EntityRef;

use super::effects::Effects;
use super::shape::{Piece, Shape};
use super::stop::Stop;
use super::word::Word;
use crate::ir::fold::Operation;
use crate::ir::{Align, Attachments, Block, Flags, FloatKind, Function, Inst, Opcode, Predicate};

/// Counted from the start of a frame. The arguments come first.
pub type Reg = u32;
/// An index in [`Code::edges`].
pub type EdgeId = u32;

pub struct Code<'m> {
    pub func: &'m Function,
    pub ops: Vec<Op>,
    /// The instruction that each operation comes from.
    pub origins: Vec<Inst>,
    pub edges: Vec<Edge>,
    pub constants: Vec<(Reg, Word)>,
    /// Where each instruction leaves its value, by its id.
    pub homes: Vec<Option<Reg>>,
    pub param_words: usize,
    pub frame_words: usize,
    pub entry_block: usize,
    /// What entering the function costs.
    pub entry_steps: u64,
    /// Its blocks have this number plus their id, among all the blocks of the program.
    pub first_block: usize,
    /// Whether any flag lets a pass change a floating-point result.
    pub has_fast_math: bool,
    pub has_mul_add: bool,
    /// What its own attributes allow.
    pub effects: Effects,
}

impl Code<'_> {
    /// The number of a block among all those of the program.
    pub fn block_number(&self, block: Block) -> usize {
        self.first_block + block.index()
    }
}

pub struct Edge {
    /// The first operation of the block.
    pub target: u32,
    /// The block's number in the program.
    pub block: u32,
    pub steps: u32,
    /// To and from, in an order that is safe.
    pub moves: Box<[(Reg, Reg)]>,
}

/// Two operands of `width` bits.
#[derive(Clone, Copy)]
pub struct Binary {
    pub to: Reg,
    pub a: Reg,
    pub b: Reg,
    pub flags: Flags,
    pub width: u8,
}

/// A function of one number, where each float is a `float` or a `double`.
pub struct Shortcut {
    pub kind: Unary,
    pub to: Reg,
    pub from: Reg,
    pub to_width: u8,
    pub from_width: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unary {
    Convert,
    FromSigned,
    ToSigned,
    Negate,
    Absolute,
    SquareRoot,
}

/// The operations that need only registers and memory. The commonest have a variant of their own.
pub enum Op {
    Copy {
        to: Reg,
        from: Reg,
    },
    Add(Binary),
    Mul(Binary),
    Integer(Opcode, Binary),
    Compare(Predicate, Binary),
    Cast {
        opcode: Opcode,
        flags: Flags,
        to: Reg,
        from: Reg,
        to_width: u8,
        from_width: u8,
    },
    /// On `float` or `double`, by the width.
    Float(Opcode, Binary),
    FloatCompare(Predicate, Binary),
    /// `llvm.fmuladd`, with what the target would do.
    MulAdd {
        product: Binary,
        addend: Reg,
        is_fused: bool,
    },
    /// Tries to do the [`Special::Compute`] that follows, and skips that if it can.
    Shortcut(Shortcut),
    Select {
        to: Reg,
        condition: Reg,
        if_true: Reg,
        if_false: Reg,
    },
    Freeze {
        to: Reg,
        from: Reg,
        width: u8,
    },
    Offset {
        to: Reg,
        base: Reg,
        index: Reg,
        index_width: u8,
        flags: Flags,
        scale: i64,
    },
    Load {
        to: Reg,
        address: Reg,
        piece: Piece,
        align: Align,
    },
    Store {
        from: Reg,
        address: Reg,
        piece: Piece,
        align: Align,
    },
    Lifetime {
        address: Reg,
        is_alive: bool,
    },
    /// `noundef`.
    Require {
        value: Reg,
        role: &'static str,
    },
    /// Tells an audit about the next access, which has alias metadata.
    Note {
        address: Reg,
        size: u32,
        is_write: bool,
        attachments: Attachments,
    },
    SkipUnless {
        condition: Reg,
        count: u32,
    },
    Jump(EdgeId),
    Branch {
        condition: Reg,
        if_true: EdgeId,
        if_false: EdgeId,
    },
    Special(Box<Special>),
}

/// The operations that are rare, large, or need the whole machine.
pub enum Special {
    /// Any other arithmetic.
    Compute {
        operation: Operation,
        to: Number,
        args: Box<[Number]>,
    },
    Repack {
        to: Reg,
        from: Reg,
        to_shape: Shape,
        from_shape: Shape,
    },
    Keep {
        value: Reg,
        promise: Promise,
    },
    /// `cases` are sorted. Without a default, no match is undefined.
    Switch {
        value: Reg,
        cases: Box<[(u64, EdgeId)]>,
        default: Option<EdgeId>,
    },
    Alloca {
        to: Reg,
        count: Reg,
        size: u64,
        align: Align,
    },
    /// Points a `byval` parameter at a copy.
    CopyArgument {
        address: Reg,
        size: u64,
        align: Align,
    },
    Volatile {
        address: Reg,
        value: Reg,
        shape: Shape,
        is_write: bool,
    },
    /// Comes before a volatile `memcpy`, `memmove` or `memset`.
    VolatileCopy,
    VaArg {
        to: Reg,
        list: Reg,
        shape: Shape,
    },
    Call(Call),
    Return {
        from: Reg,
        words: usize,
    },
    Resume(Reg),
    Fail(Stop),
}

/// An integer or a float, in as many registers as it needs.
#[derive(Clone, Copy)]
pub struct Number {
    pub reg: Reg,
    pub width: u32,
    pub float: Option<FloatKind>,
}

/// What an attribute or metadata says of a value.
#[derive(Clone)]
pub enum Promise {
    /// Each range may wrap, and excludes its end. Otherwise the value is poison.
    Within(Box<[(u64, u64)]>),
    /// Otherwise the value is poison.
    Aligned(u64),
    /// Otherwise the behaviour is undefined.
    Dereferenceable { bytes: u64, or_null: bool },
    /// Otherwise the behaviour is undefined.
    Assumed,
}

pub struct Call {
    pub callee: Reg,
    pub args: Box<[Argument]>,
    /// Of all the arguments together.
    pub words: usize,
    pub result: Reg,
    pub result_shape: Shape,
    /// What the attributes of the call allow.
    pub effects: Effects,
    /// Whether the result is `noalias`.
    pub returns_fresh: bool,
    pub landing: Option<Landing>,
}

pub struct Argument {
    pub reg: Reg,
    pub shape: Shape,
    pub is_noalias: bool,
    /// The size of what it points at, if it is `byval`.
    pub by_value: Option<u64>,
}

/// Where an `invoke` goes if its callee unwinds.
pub struct Landing {
    pub edge: EdgeId,
    /// The exception and its selector go here.
    pub pad: Reg,
    pub is_cleanup: bool,
    pub clauses: Box<[Clause]>,
}

pub enum Clause {
    /// A type, or null for any.
    Catch(Word),
    Filter(Box<[Word]>),
}
