//! Blocks that hold only phis and a jump.

use cranelift_entity::EntitySet;
use smallvec::SmallVec;

use crate::analysis::loop_metadata::LOOP_KIND;
use crate::ir::{Block, Context, Function, Inst, Opcode, Value};
use crate::transform::set_loop_id;

/// Sends the predecessors of `block` straight to its target and erases it, if it is empty.
pub fn bypass(cx: &Context, func: &mut Function, headers: &EntitySet<Block>, block: Block) {
    let Some(target) = func.jump_target(block).filter(|&target| can_bypass(cx, func, headers, block, target))
    else {
        return;
    };
    let sources: SmallVec<[Block; 4]> = func.predecessors(block).collect();
    for phi in func.phi_list(target) {
        let passed = func.swap_remove_incoming(phi, func.entries_from(phi, block)[0]);
        for &source in &sources {
            func.add_incoming(phi, value_from(func, passed, block, source), source);
        }
    }
    if let Some(id) = cx
        .attachment(func[func.terminator(block)].attachments, LOOP_KIND)
        .filter(|_| headers.contains(target))
    {
        set_loop_id(cx, func, sources[0], Some(id));
    }
    func.replace_uses(block, target);
    func.erase_block(cx, block);
}

/// What `value`, as seen at the end of `block`, is on the edge from `source`.
fn value_from(func: &Function, value: Value, block: Block, source: Block) -> Value {
    let phi = value.as_inst().filter(|&def| func.block_of(def) == block);
    phi.and_then(|phi| func.incoming_from(phi, source)).unwrap_or(value)
}

fn can_bypass(
    cx: &Context,
    func: &Function,
    headers: &EntitySet<Block>,
    block: Block,
    target: Block,
) -> bool {
    let is_empty = func.first_non_phi(block) == func.try_terminator(block);
    if !is_empty || block == target || headers.contains(block) || func.is_address_taken(block) {
        return false;
    }
    let only_feeds_target = |phi: Inst| {
        func.uses(phi).all(|at| func.block_of(at.user) == target && func.block_of_use(at) == block)
    };
    // A source may have an edge to the target already, and a phi has one value for each source.
    let can_share = |phi: Inst| {
        let passed = func.incoming_from(phi, block).expect("a phi has an entry for each edge");
        func.predecessors(block).all(|source| {
            func.incoming_from(phi, source)
                .is_none_or(|direct| direct == value_from(func, passed, block, source))
        })
    };
    let is_plain =
        |source| matches!(func[func.terminator(source)].opcode, Opcode::Br | Opcode::Switch | Opcode::Invoke);
    func.predecessors(block).next().is_some()
        && func.predecessors(block).all(is_plain)
        && (!headers.contains(target) || keeps_loop(cx, func, headers, block))
        && func.phis(block).all(only_feeds_target)
        && func.phis(target).all(can_share)
}

/// For a block that jumps to a header: the loop must gain no edges, and its id needs a new home that
/// is the latch of no other loop.
fn keeps_loop(cx: &Context, func: &Function, headers: &EntitySet<Block>, block: Block) -> bool {
    let has_id = |block| cx.attachment(func[func.terminator(block)].attachments, LOOP_KIND).is_some();
    func.single_predecessor(block).is_some_and(|source| {
        let is_branch = func[func.terminator(source)].opcode == Opcode::Br;
        is_branch && !has_id(source) && !func.successors(source).any(|other| headers.contains(other))
    })
}
