//! The primitive edits. Each keeps the use lists, the layout and the names in step.

use smallvec::SmallVec;

use super::Function;
use crate::ir::{
    Block, Context, DebugRecord, DebugRecordData, Inst, InstData, Opcode, Position, Symbol, Type, Use, Value,
};

impl Function {
    /// Makes a block that is not in the function until [`Self::place_block`].
    pub fn create_block(&mut self) -> Block {
        self.blocks.push(())
    }

    /// Puts or moves `block` before `next`, or last.
    pub fn place_block(&mut self, block: Block, next: Option<Block>) {
        if next != Some(block) {
            self.touch_cfg();
            self.layout.remove_block(block);
            self.layout.insert_block(block, next);
        }
    }

    /// Adds an empty block before `next`, or last.
    pub fn add_block(&mut self, name: impl AsRef<[u8]>, next: Option<Block>) -> Block {
        let block = self.create_block();
        self.place_block(block, next);
        self.set_name(block, name);
        block
    }

    /// Erases a block and its instructions. Branches to it and phis that name it are the caller's.
    pub fn erase_block(&mut self, cx: &Context, block: Block) {
        while let Some(inst) = self.layout.last(block) {
            self.erase(cx, inst);
        }
        self.touch_cfg();
        self.names.clear(block.into());
        self.layout.remove_block(block);
    }

    /// Makes an instruction that is in no block until [`Self::place`].
    #[inline]
    pub fn create_inst(&mut self, data: InstData, operands: &[Value]) -> Inst {
        let inst = self.insts.push(data);
        self.operands.start(inst, operands, |operand| is_use(data.opcode, operand));
        inst
    }

    /// An unnamed copy with the same operands, in no block.
    pub fn clone_inst(&mut self, inst: Inst) -> Inst {
        let operands = SmallVec::<[Value; 8]>::from_slice(self.operands(inst));
        self.create_inst(self[inst], &operands)
    }

    pub fn add_debug_record(&mut self, data: DebugRecordData) -> DebugRecord {
        self.debug_records.push(data)
    }

    /// Puts or moves `inst` at `position`, which must not be relative to `inst` itself.
    #[inline]
    pub fn place(&mut self, inst: Inst, position: Position) {
        self.touch(inst);
        self.layout.remove(inst);
        self.layout.insert(inst, position);
    }

    pub fn insert(&mut self, position: Position, data: InstData, operands: &[Value]) -> Inst {
        let inst = self.create_inst(data, operands);
        self.place(inst, position);
        inst
    }

    /// [`Self::insert`] at the end of `block`, for code that does little else.
    #[inline]
    pub(crate) fn append(&mut self, block: Block, data: InstData, operands: &[Value]) -> Inst {
        let inst = self.create_inst(data, operands);
        self.touch(inst);
        self.layout.append(inst, block);
        inst
    }

    /// Erases an instruction. Any use that remains, as by a debug record, becomes `poison`.
    pub fn erase(&mut self, cx: &Context, inst: Inst) {
        self.touch(inst);
        self.operands.truncate(inst, 0);
        if self.uses_and_debug(inst).next().is_some() {
            self.replace_uses(inst, cx.poison(self[inst].ty));
        }
        self.names.clear(inst.into());
        self.layout.remove(inst);
    }

    /// For changing anything but the opcode.
    pub fn data_mut(&mut self, inst: Inst) -> &mut InstData {
        self.version += 1;
        &mut self.insts[inst]
    }

    pub fn set_operand(&mut self, user: Inst, index: usize, value: impl Into<Value>) {
        let value = value.into();
        self.touch_operand(user, value);
        self.operands.set(Use { user, index }, value, is_use(self[user].opcode, value));
    }

    pub fn push_operand(&mut self, user: Inst, value: impl Into<Value>) {
        let value = value.into();
        self.touch_operand(user, value);
        self.operands.push(user, value, is_use(self[user].opcode, value));
    }

    pub fn set_operands(&mut self, user: Inst, operands: &[Value]) {
        self.touch(user);
        self.operands.truncate(user, 0);
        for &operand in operands {
            self.push_operand(user, operand);
        }
    }

    /// Replaces each operand of `user` for which `map` has an answer.
    pub fn map_operands(&mut self, user: Inst, mut map: impl FnMut(Value) -> Option<Value>) {
        for index in 0..self.operands(user).len() {
            if let Some(value) = map(self.operand(user, index)) {
                self.set_operand(user, index, value);
            }
        }
    }

    /// Replaces every use of `old`, by debug records too. Phis keep their incoming blocks.
    pub fn replace_uses(&mut self, old: impl Into<Value>, new: impl Into<Value>) {
        let (old, new) = (old.into(), new.into());
        if old == new {
            return;
        }
        loop {
            let Some(at) = self.uses_and_debug(old).next() else { break };
            self.set_operand(at.user, at.index, new);
        }
    }

    pub fn add_incoming(&mut self, phi: Inst, value: Value, predecessor: Block) {
        self.push_operand(phi, value);
        self.push_operand(phi, predecessor);
    }

    /// Removes entry number `entry` of `phi`, and returns its value. The last entry takes its place.
    pub fn swap_remove_incoming(&mut self, phi: Inst, entry: usize) -> Value {
        let (value, last) = (self.operand(phi, 2 * entry), self.operands(phi).len() - 2);
        self.set_operand(phi, 2 * entry, self.operand(phi, last));
        self.set_operand(phi, 2 * entry + 1, self.operand(phi, last + 1));
        self.operands.truncate(phi, last);
        value
    }

    /// Keeps, in order, the entries of `phi` that `keep` accepts.
    pub fn retain_incoming(&mut self, phi: Inst, mut keep: impl FnMut(Value, Block) -> bool) {
        let kept = self.incoming(phi).filter(|&(value, block)| keep(value, block));
        let operands: SmallVec<[Value; 8]> = kept.flat_map(|(value, block)| [value, block.into()]).collect();
        if operands.len() < self.operands(phi).len() {
            self.set_operands(phi, &operands);
        }
    }

    /// Makes the phis of `block` take from `new` what they took from `old`.
    pub fn replace_phi_predecessor(&mut self, block: Block, old: Block, new: Block) {
        for phi in self.phi_list(block) {
            for entry in self.entries_from(phi, old) {
                self.set_operand(phi, 2 * entry + 1, new);
            }
        }
    }

    /// Sends every edge from `block` to `old` to `new` instead. Phis are the caller's.
    pub fn replace_successor(&mut self, block: Block, old: Block, new: Block) {
        let terminator = self.terminator(block);
        for index in self.edges_to(terminator, old) {
            self.set_operand(terminator, index, new);
        }
    }

    /// Names a value, with a number appended if the name is taken. The empty name unnames it.
    pub fn set_name(&mut self, value: impl Into<Value>, name: impl AsRef<[u8]>) {
        self.version += 1;
        self.names.set(value.into(), name.as_ref());
    }

    /// Names `value` after `model`, with a suffix: `%x` gives `%x.lcssa`.
    pub fn name_after(&mut self, value: impl Into<Value>, model: impl Into<Value>, suffix: &str) {
        let name = [self.name(model), suffix.as_bytes()].concat();
        self.set_name(value, name);
    }

    /// Moves the name of `from` to `to`.
    pub fn take_name(&mut self, to: impl Into<Value>, from: impl Into<Value>) {
        let from = from.into();
        let name = self.name(from).to_vec();
        self.names.clear(from);
        self.set_name(to, name);
    }

    /// Names an unnamed value without looking for a clash, which the parser has ruled out.
    #[inline]
    pub(crate) fn set_unique_name(&mut self, value: Value, name: &[u8]) {
        self.names.set_unique(value, name);
    }

    /// Adds a last parameter. The function's type and its callers are the caller's.
    pub fn add_param(&mut self, ty: Type) -> Value {
        self.version += 1;
        self.arg_types = [&self.arg_types[..], &[ty]].concat().into();
        self.operands.add_arg();
        self.names.add_arg();
        Value::Arg(self.arg_types.len() as u32 - 1)
    }

    /// Removes a parameter that nothing uses. The function's type and its callers are the caller's.
    pub fn remove_param(&mut self, cx: &Context, position: usize) {
        let mut types = self.arg_types.to_vec();
        self.replace_uses(Value::Arg(position as u32), cx.poison(types.remove(position)));
        for later in position as u32..types.len() as u32 {
            self.replace_uses(Value::Arg(later + 1), Value::Arg(later));
            self.names.clear(Value::Arg(later));
            self.take_name(Value::Arg(later), Value::Arg(later + 1));
        }
        self.arg_types = types.into();
    }

    /// Records that `blockaddress` constants name `block` by `label`.
    pub fn take_address(&mut self, label: Symbol, block: Block) {
        self.addressed_blocks.push((label, block));
    }

    fn touch_cfg(&mut self) {
        self.version += 1;
        self.cfg_version += 1;
    }

    fn touch(&mut self, inst: Inst) {
        self.version += 1;
        self.cfg_version += u64::from(self[inst].opcode.is_terminator());
    }

    fn touch_operand(&mut self, user: Inst, operand: Value) {
        self.version += 1;
        self.cfg_version += u64::from(operand.as_block().is_some() && self[user].opcode.is_terminator());
    }
}

fn is_use(user: Opcode, operand: Value) -> bool {
    user != Opcode::Phi || operand.as_block().is_none()
}
