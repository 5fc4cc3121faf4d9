//! `simplifycfg`: removes the blocks and branches that decide nothing.
//!
//! **Needs** nothing. **Keeps** loop ids, and each loop as one natural loop, but neither Loop Simplify
//! Form nor LCSSA. It speculates nothing.

mod empty;
mod switch;
mod thread;

use cranelift_entity::{EntitySet, SecondaryMap};

use super::Unit;
use crate::analysis::simplify::simplify;
use crate::ir::{Block, Context, Function, Opcode};
use crate::transform::{
    erase_if_dead, fold_constant_branch, merge_into_predecessor, remove_unreachable_blocks,
    replace_with_unreachable,
};

/// A round follows a chain of folds to its end, so real code settles in two or three.
const MAX_ROUNDS: usize = 16;

pub fn run(unit: &mut Unit) {
    for _ in 0..MAX_ROUNDS {
        let version = unit.func.version();
        let dominators = unit.dominators();
        let (cx, func, postorder) = (unit.cx, &mut *unit.func, dominators.postorder());
        if postorder.len() < func.blocks().count() {
            remove_unreachable_blocks(cx, func);
        }
        let headers = cycle_headers(func, postorder);
        // Each direction moves an instruction, or an edge, only once along a chain of blocks.
        for &block in postorder.iter().rev() {
            simplify_block(cx, func, &headers, block);
        }
        for &block in postorder {
            empty::bypass(cx, func, &headers, block);
        }
        if func.version() == version {
            return;
        }
    }
    remove_unreachable_blocks(unit.cx, unit.func);
}

/// The targets of retreating edges: loop headers, and entries of irreducible cycles.
fn cycle_headers(func: &Function, postorder: &[Block]) -> EntitySet<Block> {
    let (mut is_finished, mut headers) = (SecondaryMap::<Block, bool>::new(), EntitySet::new());
    for &block in postorder {
        for target in func.successors(block).filter(|&target| !is_finished[target]) {
            headers.insert(target);
        }
        is_finished[block] = true;
    }
    headers
}

fn simplify_block(cx: &Context, func: &mut Function, headers: &EntitySet<Block>, block: Block) {
    if block != func.entry() && func.predecessors(block).next().is_none() {
        return replace_with_unreachable(cx, func, block);
    }
    for phi in func.phi_list(block) {
        if let Some(value) = func.has_inst(phi).then(|| simplify(cx, func, None, phi)).flatten() {
            func.replace_uses(phi, value);
        }
        erase_if_dead(cx, func, [phi.into()]);
    }
    let block = merge_into_predecessor(cx, func, block).unwrap_or(block);
    let terminator = func.terminator(block);
    if !matches!(func[terminator].opcode, Opcode::Br | Opcode::Switch) || func.jump_target(block).is_some() {
        return;
    }
    let condition = func.operand(terminator, 0);
    if let Some(simpler) = condition.as_inst().and_then(|inst| simplify(cx, func, None, inst)) {
        func.set_operand(terminator, 0, simpler);
    }
    if !fold_constant_branch(cx, func, block) {
        thread::known_edges(cx, func, headers, block);
        switch::shrink(cx, func, block);
    }
    erase_if_dead(cx, func, [condition]);
}
