//! What an operand can name.

use super::{Const, id};

id! {
    /// An instruction or a debug record of one function, and the value that it yields.
    Inst, "inst"
}

id! {
    /// A basic block of one function.
    Block, "block"
}

/// Deliberately not `Ord`: the ids of constants differ from run to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Inst(Inst),
    /// The function's parameter at this position.
    Arg(u32),
    Block(Block),
    Const(Const),
}

impl Value {
    pub const FALSE: Self = Self::Const(Const::FALSE);
    pub const TRUE: Self = Self::Const(Const::TRUE);

    pub fn as_inst(self) -> Option<Inst> {
        if let Self::Inst(inst) = self { Some(inst) } else { None }
    }

    pub fn as_block(self) -> Option<Block> {
        if let Self::Block(block) = self { Some(block) } else { None }
    }

    pub fn as_const(self) -> Option<Const> {
        if let Self::Const(constant) = self { Some(constant) } else { None }
    }
}

impl From<Inst> for Value {
    fn from(inst: Inst) -> Self {
        Self::Inst(inst)
    }
}

impl From<Block> for Value {
    fn from(block: Block) -> Self {
        Self::Block(block)
    }
}

impl From<Const> for Value {
    fn from(constant: Const) -> Self {
        Self::Const(constant)
    }
}
