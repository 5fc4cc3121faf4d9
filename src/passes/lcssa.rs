//! `lcssa`: sends each value that is used outside its loop through a phi in an exit block.
//!
//! **Needs** nothing, though dedicated exits make for fewer phis. **Keeps** the control flow.
//! A token cannot pass through a phi, so its uses stay as they are.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Unit;
use crate::analysis::{Dominators, Loop, Loops};
use crate::ir::{Block, Builder, Context, Function, Inst, Opcode, Position, Type, Use, Value};
use crate::transform::SsaUpdater;

/// As in opt, a value first gets a phi in every exit that it dominates, which shows in the numbers
/// of later names. With more exits than this, it gets one only where it is needed.
const MAX_EAGER_EXITS: usize = 256;
/// A use this many dominators below the loop's header is resolved near the loop instead.
const FAR: u32 = 512;

pub fn run(unit: &mut Unit) {
    let (dominators, loops) = (unit.dominators(), unit.loops());
    let mut closer = Closer {
        cx: unit.cx,
        func: unit.func,
        dominators: &dominators,
        loops: &loops,
        borders: FxHashMap::default(),
    };
    for &root in loops.top_level().iter().rev() {
        for lp in loops.postorder_from(&[root]) {
            closer.close_loop(lp);
        }
    }
}

struct Closer<'a> {
    cx: &'a Context,
    func: &'a mut Function,
    dominators: &'a Dominators,
    loops: &'a Loops,
    borders: FxHashMap<Loop, Border>,
}

/// The blocks just outside a loop.
struct Border {
    exits: Vec<Block>,
    is_exit: FxHashSet<Block>,
    /// The blocks whose immediate dominator is in the loop, in preorder. Every phi is in one of them.
    gates: OnceCell<Vec<Block>>,
}

impl Closer<'_> {
    fn close_loop(&mut self, lp: Loop) {
        let blocks = self
            .blocks_dominating_exits(lp)
            .into_iter()
            .filter(|&block| self.loops.loop_of(block) == Some(lp));
        let escapes =
            |&inst: &Inst| self.func[inst].ty != Type::TOKEN && self.uses_outside(lp, inst).next().is_some();
        let mut pending: Vec<Inst> =
            blocks.flat_map(|block| self.func.insts(block)).filter(escapes).collect();
        let mut spare = Vec::new();
        while let Some(inst) = pending.pop() {
            for phi in self.close_value(inst) {
                if !self.func.is_used(phi) {
                    spare.push(phi);
                } else {
                    // The phi may be in another loop, which it then leaves too.
                    pending.push(phi);
                }
            }
        }
        for phi in spare {
            if !self.func.is_used(phi) {
                self.func.erase(self.cx, phi);
            }
        }
    }

    /// Only these can define a value that is used outside.
    fn blocks_dominating_exits(&self, lp: Loop) -> Vec<Block> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let exits: Vec<Block> = self.loops.exit_edges(self.func, lp).map(|edge| edge.1).collect();
        for mut block in exits.into_iter().rev() {
            while let Some(above) = self.dominators.idom(block)
                && self.loops.contains(lp, above)
                && seen.insert(above)
            {
                found.push(above);
                block = above;
            }
        }
        found
    }

    fn uses_outside(&self, lp: Loop, inst: Inst) -> impl Iterator<Item = Use> {
        self.func.uses(inst).filter(move |&at| !self.loops.contains(lp, self.func.block_of_use(at)))
    }

    /// Rewrites the uses of `inst` outside its innermost loop, and returns the new phis.
    fn close_value(&mut self, inst: Inst) -> Vec<Inst> {
        let Some(lp) = self.loops.loop_of(self.func.block_of(inst)) else { return Vec::new() };
        let (mut uses, dead): (Vec<Use>, Vec<Use>) = self
            .uses_outside(lp, inst)
            .partition(|&at| self.dominators.is_reachable(self.func.block_of_use(at)));
        for at in dead {
            self.func.set_operand(at.user, at.index, self.cx.poison(self.func[inst].ty));
        }
        if uses.is_empty() {
            return Vec::new();
        }
        let (mut phis, mut updater) = (Vec::new(), SsaUpdater::new(self.func[inst].ty, self.func.name(inst)));
        for exit in self.exits_for(lp, inst, &uses) {
            let phi = self.insert_phi(inst, exit);
            let entries = (0..self.func.operands(phi).len()).step_by(2).map(|index| Use { user: phi, index });
            uses.extend(entries.filter(|&at| !self.loops.contains(lp, self.func.block_of_use(at))));
            updater.define(exit, phi);
            phis.push(phi);
        }
        let only_phi = if let [phi] = phis[..] { Some(Value::from(phi)) } else { None };
        for at in uses {
            let block = self.near_loop(lp, self.func.block_of_use(at));
            let value = only_phi.unwrap_or_else(|| updater.value_at_end(self.cx, self.func, block));
            self.func.set_operand(at.user, at.index, value);
        }
        self.follow_with_debug_records(lp, inst, |block| only_phi.or_else(|| updater.known_value(block)));
        [&phis, updater.inserted_phis()].concat()
    }

    /// The exits that get a phi for `inst`.
    fn exits_for(&mut self, lp: Loop, inst: Inst, uses: &[Use]) -> Vec<Block> {
        self.borders.entry(lp).or_insert_with(|| {
            let exits = self.loops.exit_blocks(self.func, lp);
            Border { is_exit: exits.iter().copied().collect(), exits, gates: OnceCell::new() }
        });
        let (func, border) = (&*self.func, &self.borders[&lp]);
        let mut exits = if border.exits.len() <= MAX_EAGER_EXITS {
            border.exits.clone()
        } else {
            let mut pending: Vec<Block> =
                uses.iter().map(|&at| self.near_loop(lp, func.block_of_use(at))).collect();
            let (mut reached, mut seen) = (Vec::new(), FxHashSet::default());
            while let Some(block) = pending.pop() {
                if !self.loops.contains(lp, block) && seen.insert(block) {
                    reached.extend(border.is_exit.get(&block));
                    pending.extend(func.predecessors(block));
                }
            }
            reached
        };
        // An `invoke` defines its result only on its normal edge.
        let normal =
            func.successors(func.block_of(inst)).next().filter(|_| func[inst].opcode == Opcode::Invoke);
        let home = normal.unwrap_or(func.block_of(inst));
        exits.retain(|&exit| self.dominators.dominates(home, exit));
        exits
    }

    fn insert_phi(&mut self, inst: Inst, exit: Block) -> Inst {
        let data = self.func[inst];
        let phi = Builder::new(self.cx, self.func, Position::Start(exit))
            .located_at(data.location.expand())
            .phi(data.ty);
        self.func.name_after(phi, inst, ".lcssa");
        for source in Vec::from_iter(self.func.predecessors(exit)) {
            self.func.add_incoming(phi, inst.into(), source);
        }
        phi
    }

    /// A block with the same view of the loop's values as `block`, but not far from the loop.
    fn near_loop(&self, lp: Loop, block: Block) -> Block {
        let dominators = self.dominators;
        if dominators.depth(block) <= dominators.depth(self.loops.header(lp)) + FAR {
            return block;
        }
        let gates = self.borders[&lp].gates.get_or_init(|| {
            let children = self.loops.blocks(lp).iter().flat_map(|&inside| dominators.children(inside));
            let mut gates: Vec<Block> = children.filter(|&child| !self.loops.contains(lp, child)).collect();
            gates.sort_unstable_by_key(|&gate| dominators.preorder_index(gate));
            gates
        });
        gates[gates
            .partition_point(|&gate| dominators.preorder_index(gate) <= dominators.preorder_index(block))
            - 1]
    }

    fn follow_with_debug_records(&mut self, lp: Loop, inst: Inst, value_in: impl Fn(Block) -> Option<Value>) {
        let records: Vec<Use> =
            self.func.uses_and_debug(inst).filter(|at| self.func.is_debug(at.user)).collect();
        for at in records {
            let block = self.func.block_of(at.user);
            if let Some(value) = value_in(block).filter(|_| !self.loops.contains(lp, block)) {
                self.func.set_operand(at.user, at.index, value);
            }
        }
    }
}
