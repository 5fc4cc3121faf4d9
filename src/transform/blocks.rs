//! Splitting, merging and removing blocks.

use std::iter::successors;

use cranelift_entity::EntitySet;

use super::edges::{distinct_successors, retain_phi_entries};
use crate::ir::{Block, Builder, Context, Function, Inst, InstData, Opcode, Position, Type};

/// Moves `first`, which is no phi or pad, and all that follows it to a new block. The old block
/// jumps to the new one, which is placed after it.
pub fn split_block(cx: &Context, func: &mut Function, first: Inst, name: impl AsRef<[u8]>) -> Block {
    let head = func.block_of(first);
    let tail = func.add_block(name, func.next_block(head));
    move_rest(func, first, tail);
    let location = func[first].location.expand();
    Builder::new(cx, func, Position::End(head)).located_at(location).jump(tail);
    tail
}

/// Appends `first` and all that follows it to `to`, which takes over the outgoing edges.
fn move_rest(func: &mut Function, first: Inst, to: Block) {
    let from = func.block_of(first);
    let moved: Vec<Inst> = successors(Some(first), |&inst| func.next_inst_or_debug(inst)).collect();
    for inst in moved {
        func.place(inst, Position::End(to));
    }
    for target in distinct_successors(func, to) {
        func.replace_phi_predecessor(target, from, to);
    }
}

/// Appends `block` to its only predecessor, if that ends in a jump, and returns the predecessor.
pub fn merge_into_predecessor(cx: &Context, func: &mut Function, block: Block) -> Option<Block> {
    let predecessor = func.single_predecessor(block).filter(|&source| source != block)?;
    if func.jump_target(predecessor).is_none() || func.is_address_taken(block) {
        return None;
    }
    fold_single_entry_phis(cx, func, block);
    func.erase(cx, func.terminator(predecessor));
    let first = func.insts_and_debug(block).next().expect("a block has a terminator");
    move_rest(func, first, predecessor);
    if func.name(predecessor).is_empty() {
        func.take_name(predecessor, block);
    }
    func.erase_block(cx, block);
    Some(predecessor)
}

/// Replaces each phi of `block` that has only one entry by its value.
pub fn fold_single_entry_phis(cx: &Context, func: &mut Function, block: Block) {
    for phi in func.phi_list(block) {
        if let [value, _] = *func.operands(phi) {
            func.replace_uses(phi, value);
            func.erase(cx, phi);
        }
    }
}

/// Ends `block` in `unreachable` instead of its terminator.
pub fn replace_with_unreachable(cx: &Context, func: &mut Function, block: Block) {
    let location = func[func.terminator(block)].location.expand();
    retain_phi_entries(func, block, []);
    func.erase(cx, func.terminator(block));
    let data = InstData::new(Opcode::Unreachable, Type::VOID);
    Builder::new(cx, func, Position::End(block)).located_at(location).insert(data, &[]);
}

/// Erases the blocks that no path from the entry reaches, and says whether anything changed. One
/// that a `blockaddress` names stays, holding only `unreachable`.
pub fn remove_unreachable_blocks(cx: &Context, func: &mut Function) -> bool {
    let (mut reached, mut pending) = (EntitySet::with_capacity(func.block_capacity()), vec![func.entry()]);
    reached.insert(func.entry());
    while let Some(block) = pending.pop() {
        pending.extend(func.successors(block).filter(|&next| reached.insert(next)));
    }
    let is_husk = |block: Block| {
        func.is_address_taken(block) && func.insts(block).all(|inst| func[inst].opcode == Opcode::Unreachable)
    };
    let dead: Vec<Block> =
        func.blocks().filter(|&block| !reached.contains(block) && !is_husk(block)).collect();
    for &block in &dead {
        replace_with_unreachable(cx, func, block);
    }
    for &block in &dead {
        if func.is_address_taken(block) {
            while let Some(inst) = func.prev_inst_or_debug(func.terminator(block)) {
                func.erase(cx, inst);
            }
        } else {
            func.erase_block(cx, block);
        }
    }
    !dead.is_empty()
}
