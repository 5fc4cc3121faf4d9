//! The natural loops of a function. `docs/loop-terminology.md` defines the terms.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, SecondaryMap};
use rustc_hash::FxHashSet;

use crate::ir::{Block, Dominators, Function, Opcode, Value, id};

id! {
    /// A loop of one [`Loops`].
    Loop, "loop"
}

#[derive(Clone)]
struct LoopData {
    parent: Option<Loop>,
    children: Vec<Loop>,
    /// The header first.
    blocks: Vec<Block>,
    depth: u32,
}

/// The loop forest. Loops, and the blocks of each, are in reverse postorder.
///
/// A pass may keep a copy up to date as it edits. New blocks then come last, and erased ones stay listed.
#[derive(Clone, Default)]
pub struct Loops {
    loops: PrimaryMap<Loop, LoopData>,
    innermost: SecondaryMap<Block, PackedOption<Loop>>,
    top_level: Vec<Loop>,
}

impl Loops {
    pub fn new(func: &Function, dominators: &Dominators) -> Self {
        let mut forest = Self::default();
        // A header dominates those of its inner loops, so a postorder meets them first.
        for &header in dominators.postorder() {
            let is_latch =
                |&block: &Block| dominators.is_reachable(block) && dominators.dominates(header, block);
            let latches: Vec<_> = func.predecessors(header).filter(is_latch).collect();
            if !latches.is_empty() {
                forest.discover(func, dominators, header, latches);
            }
        }
        for &block in dominators.postorder().iter().rev() {
            let Some(lp) = forest.loop_of(block) else { continue };
            if forest.header(lp) == block {
                let parent = forest.parent(lp);
                forest.loops[lp].depth = parent.map_or(1, |parent| forest.depth(parent) + 1);
                parent.map_or(&mut forest.top_level, |parent| &mut forest.loops[parent].children).push(lp);
                forest.loops[lp].blocks.clear();
            }
            forest.add_block(block, lp);
        }
        forest
    }

    /// Walks back from the latches, stepping over the inner loops that are already known.
    fn discover(&mut self, func: &Function, dominators: &Dominators, header: Block, mut pending: Vec<Block>) {
        let lp =
            self.loops.push(LoopData { parent: None, children: Vec::new(), blocks: vec![header], depth: 0 });
        self.innermost[header] = lp.into();
        while let Some(mut block) = pending.pop() {
            match self.enclosing(block).last() {
                None => self.innermost[block] = lp.into(),
                Some(outermost) if outermost == lp => continue,
                Some(outermost) => {
                    self.loops[outermost].parent = Some(lp);
                    block = self.header(outermost);
                }
            }
            pending.extend(func.predecessors(block).filter(|&source| dominators.is_reachable(source)));
        }
    }

    /// Records a new block as part of `lp` and of the loops around it.
    pub fn add_block(&mut self, block: Block, lp: Loop) {
        self.innermost[block] = lp.into();
        let mut next = Some(lp);
        while let Some(lp) = next {
            self.loops[lp].blocks.push(block);
            next = self.parent(lp);
        }
    }

    /// Records a block that was put on edges from `sources` to `target`.
    pub fn add_block_on_edges(&mut self, block: Block, sources: &[Block], target: Block) {
        let holds_a_source = |&lp: &Loop| sources.iter().any(|&source| self.contains(lp, source));
        let home = self.enclosing(target).find(holds_a_source);
        if let Some(lp) = home {
            self.add_block(block, lp);
        }
    }

    /// Makes another of the loop's blocks its header, as rotation does.
    pub fn set_header(&mut self, lp: Loop, header: Block) {
        let blocks = &mut self.loops[lp].blocks;
        let index = blocks.iter().position(|&block| block == header).expect("the header is in the loop");
        blocks.swap(0, index);
    }

    /// Records that the new block `outer_header` took over the entry edge and some back edges of
    /// `inner`, which is thereby two loops. Returns the outer one.
    pub fn separate(&mut self, func: &Function, inner: Loop, outer_header: Block) -> Loop {
        let header = self.header(inner);
        let (mut kept, mut pending) =
            (FxHashSet::from_iter([header]), Vec::from_iter(self.latches(func, inner)));
        while let Some(block) = pending.pop() {
            if self.contains(inner, block) && kept.insert(block) {
                pending.extend(func.predecessors(block));
            }
        }
        self.add_block(outer_header, inner);
        let outer = self.loops.push(self.loops[inner].clone());
        self.set_header(outer, outer_header);
        let siblings =
            self.parent(inner).map_or(&mut self.top_level, |parent| &mut self.loops[parent].children);
        siblings.iter_mut().filter(|sibling| **sibling == inner).for_each(|sibling| *sibling = outer);

        for &block in &self.loops[outer].blocks {
            if !kept.contains(&block) && self.innermost[block] == inner.into() {
                self.innermost[block] = outer.into();
            }
        }
        let (staying, leaving): (Vec<Loop>, Vec<Loop>) =
            self.children(inner).iter().partition(|&&child| kept.contains(&self.header(child)));
        for &child in &leaving {
            self.loops[child].parent = Some(outer);
        }
        self.loops[outer].children = [&[inner], &leaving[..]].concat();
        let data = &mut self.loops[inner];
        (data.parent, data.children) = (Some(outer), staying);
        data.blocks.retain(|block| kept.contains(block));
        for deeper in self.preorder_from(&[inner]) {
            self.loops[deeper].depth += 1;
        }
        outer
    }

    pub fn is_empty(&self) -> bool {
        self.top_level.is_empty()
    }

    pub fn top_level(&self) -> &[Loop] {
        &self.top_level
    }

    /// Every loop, each before the loops inside it.
    pub fn preorder(&self) -> Vec<Loop> {
        self.preorder_from(&self.top_level)
    }

    /// `roots` and the loops inside them, each after the loops inside it.
    pub fn postorder_from(&self, roots: &[Loop]) -> Vec<Loop> {
        let (mut order, mut pending) = (Vec::new(), roots.to_vec());
        while let Some(lp) = pending.pop() {
            order.push(lp);
            pending.extend(self.children(lp));
        }
        order.reverse();
        order
    }

    pub fn preorder_from(&self, roots: &[Loop]) -> Vec<Loop> {
        let (mut order, mut pending) = (Vec::new(), Vec::from_iter(roots.iter().rev().copied()));
        while let Some(lp) = pending.pop() {
            order.push(lp);
            pending.extend(self.children(lp).iter().rev());
        }
        order
    }

    /// The innermost loop that holds `block`.
    pub fn loop_of(&self, block: Block) -> Option<Loop> {
        self.innermost[block].expand()
    }

    /// The loops that hold `block`, from the innermost out.
    pub fn enclosing(&self, block: Block) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.loop_of(block), |&lp| self.parent(lp))
    }

    pub fn parent(&self, lp: Loop) -> Option<Loop> {
        self.loops[lp].parent
    }

    pub fn children(&self, lp: Loop) -> &[Loop] {
        &self.loops[lp].children
    }

    /// 1 for a top-level loop.
    pub fn depth(&self, lp: Loop) -> u32 {
        self.loops[lp].depth
    }

    pub fn header(&self, lp: Loop) -> Block {
        self.loops[lp].blocks[0]
    }

    /// Those of inner loops included.
    pub fn blocks(&self, lp: Loop) -> &[Block] {
        &self.loops[lp].blocks
    }

    pub fn contains(&self, lp: Loop, block: Block) -> bool {
        self.enclosing(block).find(|&around| self.depth(around) <= self.depth(lp)) == Some(lp)
    }

    /// Whether `value` is defined outside the loop.
    pub fn is_invariant(&self, func: &Function, lp: Loop, value: Value) -> bool {
        value.as_inst().is_none_or(|inst| !self.contains(lp, func.block_of(inst)))
    }

    /// The source of each back edge.
    pub fn latches(&self, func: &Function, lp: Loop) -> impl Iterator<Item = Block> {
        func.predecessors(self.header(lp)).filter(move |&source| self.contains(lp, source))
    }

    /// The source of the only back edge.
    pub fn latch(&self, func: &Function, lp: Loop) -> Option<Block> {
        let mut latches = self.latches(func, lp);
        latches.next().filter(|_| latches.next().is_none())
    }

    /// The only block outside the loop that branches to the header, if it has no other edge.
    pub fn preheader(&self, func: &Function, lp: Loop) -> Option<Block> {
        let mut entries = func.predecessors(self.header(lp)).filter(|&source| !self.contains(lp, source));
        let entry = entries.next().filter(|_| entries.next().is_none())?;
        // A call or a `catchret` does more than branch, so code cannot be put in its place.
        let only_branches =
            matches!(func[func.terminator(entry)].opcode, Opcode::Br | Opcode::Switch | Opcode::IndirectBr);
        (only_branches && func.successors(entry).nth(1).is_none()).then_some(entry)
    }

    /// Whether `block` has an edge that leaves the loop.
    pub fn is_exiting(&self, func: &Function, lp: Loop, block: Block) -> bool {
        func.successors(block).any(|target| !self.contains(lp, target))
    }

    /// The blocks that the loop's edges leave to, each once.
    pub fn exit_blocks(&self, func: &Function, lp: Loop) -> Vec<Block> {
        let mut seen = FxHashSet::default();
        self.exit_edges(func, lp).map(|edge| edge.1).filter(|&exit| seen.insert(exit)).collect()
    }

    /// Whether only the loop's own blocks branch to `exit`.
    pub fn is_dedicated_exit(&self, func: &Function, lp: Loop, exit: Block) -> bool {
        func.predecessors(exit).all(|source| self.contains(lp, source))
    }

    /// Each edge that leaves the loop, as its exiting block and its exit block.
    pub fn exit_edges(&self, func: &Function, lp: Loop) -> impl Iterator<Item = (Block, Block)> {
        let edges = self.blocks(lp).iter().flat_map(|&from| func.successors(from).map(move |to| (from, to)));
        edges.filter(move |&(_, to)| !self.contains(lp, to))
    }
}
