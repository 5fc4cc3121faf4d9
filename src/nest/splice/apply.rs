//! Joins the loops of a chain, one after another.

use super::gap::Guards;
use super::{Chain, Link, Member};
use crate::ir::{Block, Builder, Context, Function, Inst, Opcode, Position};
use crate::nest::hints::merged_id;
use crate::transform::{merge_into_predecessor, set_loop_id};

impl Chain {
    pub fn apply(&self, cx: &Context, func: &mut Function) {
        let mut fused = self.first.clone();
        for link in &self.links {
            clear_gap(cx, func, &fused, link);
            fused.latch = join(cx, func, &fused, link);
        }
        let ids: Vec<_> =
            [self.first.id].into_iter().chain(self.links.iter().map(|link| link.member.id)).collect();
        set_loop_id(cx, func, fused.latch, merged_id(cx, &ids));
    }
}

/// Moves all code out from between the two loops.
fn clear_gap(cx: &Context, func: &mut Function, fused: &Member, link: &Link) {
    let (second, guards) = (&link.member, link.gap.guards);
    for &inst in &link.hoisted {
        let target = guards
            .filter(|guards| func.block_of(inst) == guards.second)
            .map_or(fused.preheader, |guards| guards.first);
        func.place(inst, func.before_terminator(target));
    }
    let guarded: Vec<Block> =
        link.gap.exit_run.iter().copied().chain(guards.map(|_| second.preheader)).collect();
    // A phi of the second exit cannot wait for a value that is about to arrive below it.
    for phi in func.phi_list(second.exit) {
        let value = func.operand(phi, 0);
        if value.as_inst().is_some_and(|def| guarded.contains(&func.block_of(def))) {
            func.replace_uses(phi, value);
            func.erase(cx, phi);
        }
    }
    for &block in guarded.iter().rev() {
        for phi in func.phi_list(block) {
            if block == link.gap.exit_run[0] {
                func.set_operand(phi, 1, second.latch);
            } else {
                func.replace_uses(phi, func.operand(phi, 0));
                func.erase(cx, phi);
            }
        }
        sink(cx, func, block, second.exit);
    }
    if let Some(guards) = guards {
        remove_second_guard(cx, func, guards);
    }
}

/// Moves all but the terminator of `from` to the start of `to`.
fn sink(cx: &Context, func: &mut Function, from: Block, to: Block) {
    let code: Vec<Inst> =
        func.insts_and_debug(from).filter(|&inst| !func[inst].opcode.is_terminator()).collect();
    let (phis, rest): (Vec<Inst>, Vec<Inst>) =
        code.into_iter().partition(|&inst| func[inst].opcode == Opcode::Phi);
    for (position, insts) in [(func.after_phis(to), rest), (Position::Start(to), phis)] {
        let mut builder = Builder::new(cx, func, position);
        insts.into_iter().for_each(|inst| builder.place(inst));
    }
}

/// Makes the first guard skip both loops.
fn remove_second_guard(cx: &Context, func: &mut Function, Guards { first, second, after, rejoins }: Guards) {
    func.replace_successor(first, second, after);
    func.replace_phi_predecessor(after, second, first);
    let Some(rejoins) = rejoins else { return };
    let merges = func.phi_list(second);
    for &phi in &merges {
        func.map_operands(phi, |operand| {
            operand.as_block().filter(|&source| source != first).map(|_| rejoins.into())
        });
    }
    for phi in func.phi_list(after) {
        for (entry, (value, source)) in func.incoming(phi).enumerate().collect::<Vec<_>>() {
            if let Some(value) = value
                .as_inst()
                .filter(|def| merges.contains(def))
                .and_then(|merge| func.incoming_from(merge, source))
            {
                func.set_operand(phi, 2 * entry, value);
            }
        }
    }
    sink(cx, func, second, after);
}

/// Makes each iteration of `fused` go on into the second loop's, and returns the new latch.
fn join(cx: &Context, func: &mut Function, fused: &Member, link: &Link) -> Block {
    let second = &link.member;
    func.replace_phi_predecessor(fused.header, fused.latch, second.latch);
    func.replace_phi_predecessor(second.header, second.preheader, fused.preheader);
    for phi in func.phi_list(second.header) {
        func.place(phi, func.after_phis(fused.header));
    }
    func.replace_successor(second.latch, second.header, fused.header);
    let old_branch = func.terminator(fused.latch);
    let location = func[old_branch].location.expand();
    func.erase(cx, old_branch);
    Builder::new(cx, func, Position::End(fused.latch)).located_at(location).jump(second.header);

    let guarded = link.gap.guards.into_iter().flat_map(|guards| [guards.second, second.preheader]);
    link.gap.exit_run.iter().copied().chain(guarded).for_each(|block| func.erase_block(cx, block));
    if second.header != second.latch {
        let mut builder = Builder::new(cx, func, Position::Start(second.latch));
        builder.position = builder.func.after_phis(second.latch);
        link.deferred.iter().for_each(|&inst| builder.place(inst));
    }
    let merged = merge_into_predecessor(cx, func, second.header).filter(|_| second.header == second.latch);
    merged.unwrap_or(second.latch)
}
