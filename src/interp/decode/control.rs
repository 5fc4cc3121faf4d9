//! Terminators, and the moves that stand for phis.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Decoded, Decoder};
use crate::interp::code::{Edge, EdgeId, Op, Reg, Special};
use crate::interp::stop::{undefined, unsupported};
use crate::ir::{Block, Function, Inst, Opcode, Value};

pub fn incoming(func: &Function) -> FxHashMap<(Block, Block), Vec<(Inst, Value)>> {
    let mut taken: FxHashMap<_, Vec<(Inst, Value)>> = FxHashMap::default();
    for (block, phi) in func.blocks().flat_map(|block| func.phis(block).map(move |phi| (block, phi))) {
        for (value, predecessor) in func.incoming(phi) {
            let list = taken.entry((predecessor, block)).or_default();
            // A switch may have many edges to one block.
            if list.last() != Some(&(phi, value)) {
                list.push((phi, value));
            }
        }
    }
    taken
}

impl Decoder<'_, '_, '_> {
    pub fn terminator(&mut self) -> Decoded {
        let op = match (self.func[self.inst].opcode, self.func.operands(self.inst)) {
            (Opcode::Br, &[Value::Block(target)]) => Op::Jump(self.edge(target)?),
            (Opcode::Br, &[condition, Value::Block(if_true), Value::Block(if_false)]) => {
                let condition = self.place(condition)?.reg;
                Op::Branch { condition, if_true: self.edge(if_true)?, if_false: self.edge(if_false)? }
            }
            (Opcode::Ret, []) => Op::Special(Box::new(Special::Return { from: 0, words: 0 })),
            (Opcode::Ret, &[value]) => {
                let (value, attributes) = (self.place(value)?, self.cx[self.func.global()].attributes);
                let value = self.promised_copy(value, &[self.cx[attributes].result], "the result")?;
                Op::Special(Box::new(Special::Return {
                    from: value.reg,
                    words: self.words(value.ty)? as usize,
                }))
            }
            (Opcode::Resume, &[pad]) => match self.place(pad)? {
                pad if self.words(pad.ty)? > 0 => Op::Special(Box::new(Special::Resume(pad.reg))),
                _ => return unsupported("an empty landing pad"),
            },
            (Opcode::Switch, &[value, Value::Block(default), ref pairs @ ..]) => {
                let keys =
                    pairs.chunks_exact(2).filter_map(|pair| pair[0].as_const().zip(pair[1].as_block()));
                let cases = keys
                    .map(|(key, block)| Ok((self.linker.scalar(key)?.bits, block)))
                    .collect::<Decoded<_>>()?;
                self.switch(value, cases, Some(default))?
            }
            (Opcode::IndirectBr, &[address, ..]) => {
                let (func, targets) = (self.func, self.func.successors(self.func.block_of(self.inst)));
                let targets: FxHashSet<Block> = targets.collect();
                let labels = func.addressed_blocks().iter().filter(|(_, block)| targets.contains(block));
                let case =
                    |&(label, block)| Ok((self.linker.block_address(func.global(), label)?.bits, block));
                let cases = labels.map(case).collect::<Decoded<_>>()?;
                self.switch(address, cases, None)?
            }
            _ => return undefined("`unreachable` is reached"),
        };
        self.emit(op);
        Ok(())
    }

    fn switch(&mut self, value: Value, mut cases: Vec<(u64, Block)>, default: Option<Block>) -> Decoded<Op> {
        cases.sort_unstable();
        let cases =
            cases.into_iter().map(|(key, block)| Ok((key, self.edge(block)?))).collect::<Decoded<_>>()?;
        let default = default.map(|block| self.edge(block)).transpose()?;
        Ok(Op::Special(Box::new(Special::Switch { value: self.place(value)?.reg, cases, default })))
    }

    /// The edge from the block at hand.
    pub fn edge(&mut self, target: Block) -> Decoded<EdgeId> {
        let key = (self.func.block_of(self.inst), target);
        if let Some(&edge) = self.edges.get(&key) {
            return Ok(edge);
        }
        let mut moves: Vec<(Reg, Reg)> = Vec::new();
        for (phi, value) in self.incoming.get(&key).cloned().unwrap_or_default() {
            let (to, from) = (self.place(phi.into())?, self.place(value)?);
            moves.extend((0..self.words(to.ty)?).map(|word| (to.reg + word, from.reg + word)));
        }
        moves.retain(|(to, from)| to != from);
        // Phis take their values all at once, so save each that another phi would overwrite.
        let overwritten: FxHashSet<Reg> = moves.iter().map(|&(to, _)| to).collect();
        let mut saves = Vec::new();
        for (_, from) in moves.iter_mut().filter(|(_, from)| overwritten.contains(from)) {
            let spare = self.code.frame_words as Reg;
            self.code.frame_words += 1;
            saves.push((spare, std::mem::replace(from, spare)));
        }
        let (block, edge) = (self.code.block_number(target) as u32, self.code.edges.len() as EdgeId);
        self.code.edges.push(Edge { target: 0, steps: 0, block, moves: [saves, moves].concat().into() });
        self.edges.insert(key, edge);
        Ok(edge)
    }
}
