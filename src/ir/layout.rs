//! The order of blocks in a function, and of instructions in a block.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

use super::{Block, Inst};

/// Where an instruction goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Before(Inst),
    After(Inst),
    Start(Block),
    End(Block),
}

#[derive(Clone, Default)]
struct InstNode {
    block: PackedOption<Block>,
    prev: PackedOption<Inst>,
    next: PackedOption<Inst>,
    /// Increases along the block, with gaps.
    rank: u64,
}

#[derive(Clone, Default)]
struct BlockNode {
    placed: bool,
    prev: PackedOption<Block>,
    next: PackedOption<Block>,
    first: PackedOption<Inst>,
    last: PackedOption<Inst>,
}

/// Doubly linked lists, so that moving is O(1), with ranks, so that comparing is too.
#[derive(Clone, Default)]
pub(super) struct Layout {
    insts: SecondaryMap<Inst, InstNode>,
    blocks: SecondaryMap<Block, BlockNode>,
    first_block: Option<Block>,
    last_block: Option<Block>,
}

/// The gap left at either end of a block.
const STRIDE: u64 = 1 << 32;
const FIRST_RANK: u64 = 1 << 63;

impl Layout {
    pub fn reset(&mut self) {
        self.insts.clear();
        self.blocks.clear();
        (self.first_block, self.last_block) = (None, None);
    }

    /// Puts an instruction that is in no block last in `block`.
    #[inline]
    pub fn append(&mut self, inst: Inst, block: Block) {
        let node = &mut self.blocks[block];
        let prev = std::mem::replace(&mut node.last, inst.into());
        let rank = match prev.expand() {
            Some(prev) => {
                self.insts[prev].next = inst.into();
                self.insts[prev].rank + STRIDE
            }
            None => {
                node.first = inst.into();
                FIRST_RANK
            }
        };
        self.insts[inst] = InstNode { block: block.into(), prev, next: None.into(), rank };
    }

    pub fn first_block(&self) -> Option<Block> {
        self.first_block
    }

    pub fn last_block(&self) -> Option<Block> {
        self.last_block
    }

    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].next.expand()
    }

    pub fn prev_block(&self, block: Block) -> Option<Block> {
        self.blocks[block].prev.expand()
    }

    pub fn has_block(&self, block: Block) -> bool {
        self.blocks[block].placed
    }

    /// Puts `block` before `next`, or last.
    pub fn insert_block(&mut self, block: Block, next: Option<Block>) {
        let prev = next.map_or(self.last_block, |next| self.prev_block(next));
        self.blocks[block].placed = true;
        self.join_blocks(prev, Some(block));
        self.join_blocks(Some(block), next);
    }

    pub fn remove_block(&mut self, block: Block) {
        if std::mem::take(&mut self.blocks[block].placed) {
            self.join_blocks(self.prev_block(block), self.next_block(block));
        }
    }

    fn join_blocks(&mut self, prev: Option<Block>, next: Option<Block>) {
        match prev {
            Some(prev) => self.blocks[prev].next = next.into(),
            None => self.first_block = next,
        }
        match next {
            Some(next) => self.blocks[next].prev = prev.into(),
            None => self.last_block = prev,
        }
    }

    pub fn block_of(&self, inst: Inst) -> Option<Block> {
        self.insts[inst].block.expand()
    }

    pub fn first(&self, block: Block) -> Option<Inst> {
        self.blocks[block].first.expand()
    }

    pub fn last(&self, block: Block) -> Option<Inst> {
        self.blocks[block].last.expand()
    }

    pub fn next(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].next.expand()
    }

    pub fn prev(&self, inst: Inst) -> Option<Inst> {
        self.insts[inst].prev.expand()
    }

    pub fn precedes(&self, first: Inst, second: Inst) -> bool {
        self.insts[first].rank < self.insts[second].rank
    }

    pub fn block_at(&self, position: Position) -> Block {
        match position {
            Position::Before(inst) | Position::After(inst) => {
                self.block_of(inst).expect("a position names an instruction that is in a block")
            }
            Position::Start(block) | Position::End(block) => block,
        }
    }

    pub fn insert(&mut self, inst: Inst, position: Position) {
        let block = self.block_at(position);
        let (prev, next) = match position {
            Position::Before(next) => (self.prev(next), Some(next)),
            Position::After(prev) => (Some(prev), self.next(prev)),
            Position::Start(_) => (None, self.first(block)),
            Position::End(_) => return self.append(inst, block),
        };
        self.insts[inst].block = block.into();
        self.join(block, prev, Some(inst));
        self.join(block, Some(inst), next);
        self.assign_rank(inst);
    }

    pub fn remove(&mut self, inst: Inst) {
        if let Some(block) = self.block_of(inst) {
            self.join(block, self.prev(inst), self.next(inst));
            self.insts[inst] = InstNode::default();
        }
    }

    fn join(&mut self, block: Block, prev: Option<Inst>, next: Option<Inst>) {
        match prev {
            Some(prev) => self.insts[prev].next = next.into(),
            None => self.blocks[block].first = next.into(),
        }
        match next {
            Some(next) => self.insts[next].prev = prev.into(),
            None => self.blocks[block].last = prev.into(),
        }
    }

    fn assign_rank(&mut self, inst: Inst) {
        let rank_of = |other: Option<Inst>| other.map(|other| self.insts[other].rank);
        self.insts[inst].rank = match (rank_of(self.prev(inst)), rank_of(self.next(inst))) {
            (None, None) => FIRST_RANK,
            (Some(prev), None) => prev + STRIDE,
            (None, Some(next)) => next - STRIDE,
            (Some(prev), Some(next)) if next - prev > 1 => prev.midpoint(next),
            (Some(prev), Some(_)) => return self.spread_ranks(inst, prev),
        };
    }

    /// Spaces out the shortest run from `start` whose range of ranks exceeds the square of its
    /// length (Dietz and Sleator's rule), which costs O(log n) an insertion, amortised.
    fn spread_ranks(&mut self, start: Inst, floor: u64) {
        let mut run = vec![start];
        let gap = loop {
            let slots = run.len() as u64 + 1;
            match self.next(run[run.len() - 1]) {
                None => break STRIDE,
                Some(next) if self.insts[next].rank - floor > slots * slots => {
                    break (self.insts[next].rank - floor) / slots;
                }
                Some(next) => run.push(next),
            }
        };
        for (inst, place) in run.into_iter().zip(1..) {
            self.insts[inst].rank = floor + place * gap;
        }
    }
}

#[cfg(test)]
mod tests {
    use cranelift_entity::EntityRef;

    use super::*;

    #[test]
    fn ranks_follow_the_order_when_gaps_run_out() {
        let (mut layout, block) = (Layout::default(), Block::new(0));
        layout.insert(Inst::new(0), Position::End(block));
        layout.insert(Inst::new(1), Position::End(block));
        for index in 2..2000 {
            let position =
                if index % 3 == 0 { Position::After(Inst::new(0)) } else { Position::Before(Inst::new(1)) };
            layout.insert(Inst::new(index), position);
        }
        let order: Vec<_> = std::iter::successors(layout.first(block), |&inst| layout.next(inst)).collect();
        assert_eq!(order.len(), 2000);
        assert!(order.windows(2).all(|pair| layout.precedes(pair[0], pair[1])));
    }
}
