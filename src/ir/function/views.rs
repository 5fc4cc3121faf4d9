//! The operands of particular opcodes, by what they mean.

use smallvec::SmallVec;

use super::Function;
use crate::ir::{AttrList, Block, Context, Global, Inst, Intrinsic, Opcode, Position, Type, Use, Value};

impl Function {
    /// The instruction that defines `value`, if it has this opcode.
    pub fn defined_by(&self, value: Value, opcode: Opcode) -> Option<Inst> {
        value.as_inst().filter(|&inst| self[inst].opcode == opcode)
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.insts_and_debug(block).take_while(|&inst| self[inst].opcode == Opcode::Phi)
    }

    pub fn incoming(&self, phi: Inst) -> impl DoubleEndedIterator<Item = (Value, Block)> + ExactSizeIterator {
        let pairs = self.operands(phi).chunks_exact(2);
        pairs.map(|pair| (pair[0], pair[1].as_block().expect("a phi pairs each value with a block")))
    }

    pub fn incoming_from(&self, phi: Inst, predecessor: Block) -> Option<Value> {
        // Either list may be very long, so search both in step. The shorter one is enough.
        let mut pairs = self.incoming(phi).zip(self.operands.phi_entries(predecessor));
        pairs.find_map(|((value, source), named)| match named.user == phi {
            true => Some(self.operand(phi, named.index - 1)),
            false => (source == predecessor).then_some(value),
        })
    }

    /// Where [`Self::incoming`] has `predecessor`, in rising order. A wide phi is not searched.
    pub fn entries_from(&self, phi: Inst, predecessor: Block) -> SmallVec<[usize; 2]> {
        let width = self.incoming(phi).len();
        let named = || self.operands.phi_entries(predecessor);
        if width <= 8 || named().nth(width).is_some() {
            let entries = self.incoming(phi).enumerate();
            return entries.filter(|(_, entry)| entry.1 == predecessor).map(|(index, _)| index).collect();
        }
        let mut entries: SmallVec<_> = named().filter(|at| at.user == phi).map(|at| at.index / 2).collect();
        entries.sort_unstable();
        entries
    }

    /// The phis of `block`, in a list that outlives edits.
    pub fn phi_list(&self, block: Block) -> SmallVec<[Inst; 8]> {
        self.phis(block).collect()
    }

    /// Where a use reads its value: for a phi, at the end of the incoming block.
    pub fn block_of_use(&self, at: Use) -> Block {
        let incoming = (self[at.user].opcode == Opcode::Phi).then(|| self.operand(at.user, at.index + 1));
        incoming.and_then(Value::as_block).unwrap_or_else(|| self.block_of(at.user))
    }

    pub fn first_non_phi(&self, block: Block) -> Option<Inst> {
        self.insts(block).find(|&inst| self[inst].opcode != Opcode::Phi)
    }

    pub fn is_eh_pad(&self, block: Block) -> bool {
        self.first_non_phi(block).is_some_and(|inst| self[inst].opcode.is_eh_pad())
    }

    /// The first place for ordinary code: after the phis and any pad, before any debug record.
    pub fn after_phis(&self, block: Block) -> Position {
        let is_prologue =
            |opcode: Opcode| opcode == Opcode::Phi || (opcode.is_eh_pad() && !opcode.is_terminator());
        let last = self.insts(block).take_while(|&inst| is_prologue(self[inst].opcode)).last();
        last.map_or(Position::Start(block), Position::After)
    }

    pub fn before_terminator(&self, block: Block) -> Position {
        Position::Before(self.terminator(block))
    }

    /// The condition and the two targets, if `block` ends in a conditional `br`.
    pub fn conditional_branch(&self, block: Block) -> Option<(Value, Block, Block)> {
        let branch = self.try_terminator(block).filter(|&inst| self[inst].opcode == Opcode::Br)?;
        match *self.operands(branch) {
            [condition, Value::Block(if_true), Value::Block(if_false)] => {
                Some((condition, if_true, if_false))
            }
            _ => None,
        }
    }

    /// The target, if `block` ends in an unconditional `br`.
    pub fn jump_target(&self, block: Block) -> Option<Block> {
        let branch = self.try_terminator(block).filter(|&inst| self[inst].opcode == Opcode::Br)?;
        self.operand(branch, 0).as_block()
    }

    /// The operands of `terminator` that are `target`, in rising order. A wide switch is not searched.
    pub fn edges_to(&self, terminator: Inst, target: Block) -> SmallVec<[usize; 2]> {
        let operands = self.operands(terminator);
        if operands.len() <= 16 || self.uses(target).nth(operands.len()).is_some() {
            return (0..operands.len()).filter(|&index| operands[index] == target.into()).collect();
        }
        let mut edges: SmallVec<_> =
            self.uses(target).filter(|at| at.user == terminator).map(|at| at.index).collect();
        edges.sort_unstable();
        edges
    }

    /// The source of the only edge into `block`.
    pub fn single_predecessor(&self, block: Block) -> Option<Block> {
        let mut predecessors = self.predecessors(block);
        predecessors.next().filter(|_| predecessors.next().is_none())
    }

    /// The address and the type that a `load`, `store`, `cmpxchg` or `atomicrmw` accesses.
    pub fn accessed(&self, cx: &Context, inst: Inst) -> Option<(Value, Type)> {
        let operands = self.operands(inst);
        match self[inst].opcode {
            Opcode::Load => Some((operands[0], self[inst].ty)),
            Opcode::Store => Some((operands[1], self.type_of(cx, operands[0]))),
            Opcode::CmpXchg | Opcode::AtomicRmw => Some((operands[0], self.type_of(cx, operands[1]))),
            _ => None,
        }
    }

    /// The function that a direct call names, if the call has its type.
    pub fn callee(&self, cx: &Context, inst: Inst) -> Option<Global> {
        let site = self[inst].call_site()?;
        cx.as_global(self.operand(inst, 0)).filter(|&global| cx[global].value_type == cx[site].signature)
    }

    pub fn intrinsic(&self, cx: &Context, inst: Inst) -> Option<Intrinsic> {
        cx[self.callee(cx, inst)?].intrinsic
    }

    /// The arguments of a call, without callee, bundle operands and successors.
    pub fn call_args(&self, cx: &Context, call: Inst) -> &[Value] {
        let Some(site) = self[call].call_site() else { return &[] };
        let operands = self.operands(call);
        let bundled: u32 = cx[site].bundles.iter().map(|bundle| bundle.len).sum();
        let targets = match self[call].opcode {
            Opcode::Call => 0,
            _ => operands.iter().rev().take_while(|operand| operand.as_block().is_some()).count(),
        };
        &operands[1..operands.len() - targets - bundled as usize]
    }

    /// The attributes that hold for a call: its own, and those of a direct callee.
    pub fn call_attributes(&self, cx: &Context, call: Inst) -> impl Iterator<Item = AttrList> + use<> {
        let own = self[call].call_site().map(|site| cx[site].attributes);
        own.into_iter().chain(self.callee(cx, call).map(|callee| cx[callee].attributes))
    }
}
