//! A function's body: reading it here, changing it in `edit`, and the operands of particular
//! opcodes in `views`.

mod edit;
mod views;

use std::borrow::Cow;
use std::iter::successors;
use std::ops::Index;

use cranelift_entity::PrimaryMap;

use super::layout::Layout;
use super::names::Names;
use super::operands::Operands;
use super::{
    Block, Context, DebugRecord, DebugRecordData, Global, Inst, InstData, Opcode, Position, Symbol, Type,
    Use, Value,
};

/// Blocks and instructions. The signature and attributes are in the context, under [`Self::global`].
///
/// Debug records are stored as instructions, so they move, clone and follow their operands like
/// any other. But only methods with `debug` in their name yield them, so that `-g` cannot change
/// what a pass decides.
#[derive(Clone)]
pub struct Function {
    global: Global,
    arg_types: Box<[Type]>,
    insts: PrimaryMap<Inst, InstData>,
    blocks: PrimaryMap<Block, ()>,
    debug_records: PrimaryMap<DebugRecord, DebugRecordData>,
    operands: Operands,
    layout: Layout,
    names: Names,
    addressed_blocks: Vec<(Symbol, Block)>,
    version: u64,
    cfg_version: u64,
}

impl Function {
    pub fn new(global: Global, arg_types: &[Type]) -> Self {
        Self {
            global,
            arg_types: arg_types.into(),
            insts: PrimaryMap::new(),
            blocks: PrimaryMap::new(),
            debug_records: PrimaryMap::new(),
            operands: Operands::new(arg_types.len()),
            layout: Layout::default(),
            names: Names::new(arg_types.len()),
            addressed_blocks: Vec::new(),
            version: 0,
            cfg_version: 0,
        }
    }

    /// Makes this an empty function, but keeps the memory that it has.
    pub(crate) fn reset(&mut self, global: Global, arg_types: &[Type]) {
        (self.global, self.arg_types) = (global, arg_types.into());
        self.insts.clear();
        self.blocks.clear();
        self.debug_records.clear();
        self.operands.reset(arg_types.len());
        self.layout.reset();
        self.names.reset(arg_types.len());
        self.addressed_blocks.clear();
        (self.version, self.cfg_version) = (0, 0);
    }

    pub fn global(&self) -> Global {
        self.global
    }

    /// The function's name without `@` or quotes, for messages.
    pub fn display_name<'a>(&self, cx: &'a Context) -> Cow<'a, str> {
        String::from_utf8_lossy(&cx[cx[self.global].name])
    }

    pub fn arg_types(&self) -> &[Type] {
        &self.arg_types
    }

    /// Grows with every edit.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Grows with every edit that may change a block's successors or the set of blocks.
    pub fn cfg_version(&self) -> u64 {
        self.cfg_version
    }

    /// One more than the highest instruction id, erased ones included: the size of a side table.
    pub fn inst_capacity(&self) -> usize {
        self.insts.len()
    }

    /// One more than the highest block id, erased ones included.
    pub fn block_capacity(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    pub fn type_of(&self, cx: &Context, value: Value) -> Type {
        match value {
            Value::Inst(inst) => self[inst].ty,
            Value::Arg(index) => self.arg_types[index as usize],
            Value::Block(_) => Type::LABEL,
            Value::Const(constant) => cx[constant].ty,
        }
    }

    /// Empty for an unnamed value.
    #[inline]
    pub fn name(&self, value: impl Into<Value>) -> &[u8] {
        self.names.get(value.into())
    }

    pub fn entry(&self) -> Block {
        self.layout.first_block().expect("a body has a block")
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        successors(self.layout.first_block(), |&block| self.next_block(block))
    }

    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.layout.next_block(block)
    }

    pub fn prev_block(&self, block: Block) -> Option<Block> {
        self.layout.prev_block(block)
    }

    pub fn last_block(&self) -> Option<Block> {
        self.layout.last_block()
    }

    /// False for a block that is erased or not placed yet.
    pub fn has_block(&self, block: Block) -> bool {
        self.layout.has_block(block)
    }

    /// False for an instruction that is erased or not placed yet.
    pub fn has_inst(&self, inst: Inst) -> bool {
        self.layout.block_of(inst).is_some()
    }

    pub fn block_of(&self, inst: Inst) -> Block {
        self.layout.block_of(inst).expect("the instruction is in a block")
    }

    pub fn block_at(&self, position: Position) -> Block {
        self.layout.block_at(position)
    }

    pub fn insts(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.insts_and_debug(block).filter(|&inst| !self.is_debug(inst))
    }

    pub fn insts_rev(&self, block: Block) -> impl Iterator<Item = Inst> {
        successors(self.layout.last(block), |&inst| self.layout.prev(inst))
            .filter(|&inst| !self.is_debug(inst))
    }

    pub fn insts_and_debug(&self, block: Block) -> impl Iterator<Item = Inst> {
        successors(self.layout.first(block), |&inst| self.layout.next(inst))
    }

    /// The instructions of every block, in the order of the text.
    pub fn all_insts(&self) -> impl Iterator<Item = Inst> {
        self.blocks().flat_map(|block| self.insts(block))
    }

    pub fn next_inst(&self, inst: Inst) -> Option<Inst> {
        successors(self.layout.next(inst), |&inst| self.layout.next(inst)).find(|&inst| !self.is_debug(inst))
    }

    pub fn prev_inst(&self, inst: Inst) -> Option<Inst> {
        successors(self.layout.prev(inst), |&inst| self.layout.prev(inst)).find(|&inst| !self.is_debug(inst))
    }

    pub fn next_inst_or_debug(&self, inst: Inst) -> Option<Inst> {
        self.layout.next(inst)
    }

    pub fn prev_inst_or_debug(&self, inst: Inst) -> Option<Inst> {
        self.layout.prev(inst)
    }

    pub fn is_debug(&self, inst: Inst) -> bool {
        self[inst].opcode == Opcode::Debug
    }

    /// Whether `first` comes strictly before `second` in the block that holds both. O(1).
    pub fn precedes(&self, first: Inst, second: Inst) -> bool {
        debug_assert_eq!(self.block_of(first), self.block_of(second));
        self.layout.precedes(first, second)
    }

    /// `None` while the block is under construction.
    pub fn try_terminator(&self, block: Block) -> Option<Inst> {
        self.layout.last(block).filter(|&inst| self[inst].opcode.is_terminator())
    }

    pub fn terminator(&self, block: Block) -> Inst {
        self.try_terminator(block).expect("the block ends in a terminator")
    }

    /// One entry for each edge, in the order of the text.
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> + Clone {
        let operands = self.try_terminator(block).map_or(&[][..], |inst| self.operands(inst));
        operands.iter().filter_map(|operand| operand.as_block())
    }

    /// One entry for each edge, the newest first.
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> {
        let branches = self.operands.uses(block.into()).filter(|at| self[at.user].opcode.is_terminator());
        branches.filter_map(|at| self.layout.block_of(at.user))
    }

    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Value] {
        self.operands.of(inst)
    }

    #[inline]
    pub fn operand(&self, inst: Inst, index: usize) -> Value {
        self.operands(inst)[index]
    }

    /// The newest first. Constants have none, and a phi does not count as using its blocks.
    pub fn uses(&self, value: impl Into<Value>) -> impl Iterator<Item = Use> {
        self.uses_and_debug(value).filter(|at| !self.is_debug(at.user))
    }

    pub fn uses_and_debug(&self, value: impl Into<Value>) -> impl Iterator<Item = Use> {
        self.operands.uses(value.into())
    }

    /// One entry for each use.
    pub fn users(&self, value: impl Into<Value>) -> impl Iterator<Item = Inst> {
        self.uses(value).map(|at| at.user)
    }

    pub fn is_used(&self, value: impl Into<Value>) -> bool {
        self.uses(value).next().is_some()
    }

    /// The block that `blockaddress` constants name by `label`.
    pub fn addressed_block(&self, label: Symbol) -> Option<Block> {
        self.addressed_blocks.iter().find(|entry| entry.0 == label).map(|entry| entry.1)
    }

    pub fn addressed_blocks(&self) -> &[(Symbol, Block)] {
        &self.addressed_blocks
    }

    pub fn is_address_taken(&self, block: Block) -> bool {
        self.addressed_blocks.iter().any(|entry| entry.1 == block)
    }
}

impl Index<Inst> for Function {
    type Output = InstData;

    #[inline]
    fn index(&self, inst: Inst) -> &InstData {
        &self.insts[inst]
    }
}

impl Index<DebugRecord> for Function {
    type Output = DebugRecordData;

    fn index(&self, record: DebugRecord) -> &DebugRecordData {
        &self.debug_records[record]
    }
}
