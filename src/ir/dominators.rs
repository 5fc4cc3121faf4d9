//! The dominator tree, by Semi-NCA. It lives here because the verifier needs it.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

use super::{Block, Function, Inst, Opcode, Use, Value};

#[derive(Clone, Default)]
struct Node {
    parent: PackedOption<Block>,
    first_child: PackedOption<Block>,
    next_sibling: PackedOption<Block>,
    /// The subtree is `enter..enter + size` in a preorder of the tree. An unreachable block has none.
    enter: u32,
    size: u32,
    depth: u32,
}

/// A snapshot: it knows nothing of later edits to the control flow.
#[derive(Clone)]
pub struct Dominators {
    nodes: SecondaryMap<Block, Node>,
    postorder: Vec<Block>,
}

impl Dominators {
    pub fn new(func: &Function) -> Self {
        let search = Search::new(func);
        let idoms = search.immediate_dominators(func);
        let order = &search.preorder;
        let mut nodes = SecondaryMap::<Block, Node>::with_capacity(func.block_capacity());
        for (index, &block) in order.iter().enumerate().rev() {
            nodes[block].size += 1;
            if index > 0 {
                let parent = order[idoms[index]];
                nodes[block].parent = parent.into();
                nodes[block].next_sibling = std::mem::replace(&mut nodes[parent].first_child, block.into());
                nodes[parent].size += nodes[block].size;
            }
        }
        for &block in order {
            let (mut enter, depth) = (nodes[block].enter + 1, nodes[block].depth + 1);
            let mut next = nodes[block].first_child;
            while let Some(child) = next.expand() {
                (nodes[child].enter, nodes[child].depth) = (enter, depth);
                enter += nodes[child].size;
                next = nodes[child].next_sibling;
            }
        }
        Self { nodes, postorder: search.postorder }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block].size > 0
    }

    /// `None` for the entry and for an unreachable block.
    pub fn idom(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent.expand()
    }

    pub fn children(&self, block: Block) -> impl Iterator<Item = Block> {
        let first = self.nodes[block].first_child.expand();
        std::iter::successors(first, |&child| self.nodes[child].next_sibling.expand())
    }

    /// The number of strict dominators.
    pub fn depth(&self, block: Block) -> u32 {
        self.nodes[block].depth
    }

    /// The block's place in a preorder of the tree.
    pub fn preorder_index(&self, block: Block) -> u32 {
        self.nodes[block].enter
    }

    /// How many blocks `block` dominates, itself included. They follow it in that preorder.
    pub fn subtree_size(&self, block: Block) -> u32 {
        self.nodes[block].size
    }

    /// The reachable blocks, in a postorder of the control-flow graph.
    pub fn postorder(&self) -> &[Block] {
        &self.postorder
    }

    /// Every block dominates itself and every unreachable block. O(1).
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (above, below) = (&self.nodes[above], &self.nodes[below]);
        below.size == 0 || below.enter.wrapping_sub(above.enter) < above.size
    }

    /// The deepest block that dominates both.
    pub fn common_dominator(&self, mut first: Block, second: Block) -> Block {
        while !self.dominates(first, second) {
            first = self.idom(first).unwrap_or(second);
        }
        first
    }

    /// Whether `value` is available just before `inst`.
    pub fn is_available_at(&self, func: &Function, value: Value, inst: Inst) -> bool {
        let block = func.block_of(inst);
        match value {
            Value::Inst(def) if func.block_of(def) == block => {
                func.precedes(def, inst) || !self.is_reachable(block)
            }
            Value::Inst(def) => self.reaches_start_of(func, def, block),
            _ => true,
        }
    }

    /// Whether the value that a use names is defined on every path to it.
    pub fn dominates_use(&self, func: &Function, at: Use) -> bool {
        match func.operand(at.user, at.index) {
            Value::Inst(def) if func[at.user].opcode == Opcode::Phi => {
                let source = func.block_of_use(at);
                if source != func.block_of(def) {
                    return self.reaches_start_of(func, def, source);
                }
                func[def].opcode != Opcode::Invoke
                    || !self.is_reachable(source)
                    || func.successors(source).next() == Some(func.block_of(at.user))
            }
            value => self.is_available_at(func, value, at.user),
        }
    }

    /// Whether every path to `block` takes the one edge from `from` to `to`.
    pub fn edge_dominates(&self, func: &Function, from: Block, to: Block, block: Block) -> bool {
        let mut entries =
            func.predecessors(to).filter(|&source| source == from || !self.dominates(to, source));
        self.dominates(to, block) && entries.next() == Some(from) && entries.next().is_none()
    }

    /// An `invoke` defines its result only along its normal edge.
    fn reaches_start_of(&self, func: &Function, def: Inst, block: Block) -> bool {
        let home = func.block_of(def);
        match func.successors(home).next() {
            Some(normal) if func[def].opcode == Opcode::Invoke && self.is_reachable(block) => {
                self.edge_dominates(func, home, normal, block)
            }
            _ => self.dominates(home, block),
        }
    }
}

/// A depth-first search from the entry. Blocks are named by their place in `preorder`.
struct Search {
    preorder: Vec<Block>,
    postorder: Vec<Block>,
    parents: Vec<usize>,
    /// One more than the place in `preorder`; zero for an unreachable block.
    numbers: SecondaryMap<Block, u32>,
}

impl Search {
    fn new(func: &Function) -> Self {
        let entry = func.entry();
        let mut numbers = SecondaryMap::with_capacity(func.block_capacity());
        let (mut preorder, mut postorder, mut parents) = (vec![entry], Vec::new(), vec![0]);
        numbers[entry] = 1;
        let mut stack = vec![(0, func.successors(entry))];
        while let Some((index, successors)) = stack.last_mut() {
            if let Some(next) = successors.find(|&next| numbers[next] == 0) {
                parents.push(*index);
                stack.push((preorder.len(), func.successors(next)));
                preorder.push(next);
                numbers[next] = preorder.len() as u32;
            } else {
                postorder.push(preorder[*index]);
                stack.pop();
            }
        }
        Self { preorder, postorder, parents, numbers }
    }

    fn immediate_dominators(&self, func: &Function) -> Vec<usize> {
        let count = self.preorder.len();
        let mut semi: Vec<usize> = (0..count).collect();
        // A forest with path compression: `least[v]` is the least `semi` from `v` up to `ancestors[v]`.
        let (mut ancestors, mut least, mut path) = (self.parents.clone(), semi.clone(), Vec::new());
        for index in (1..count).rev() {
            for source in func.predecessors(self.preorder[index]) {
                let Some(source) = (self.numbers[source] as usize).checked_sub(1) else { continue };
                let mut node = source;
                while ancestors[node] > index {
                    path.push(node);
                    node = ancestors[node];
                }
                while let Some(node) = path.pop() {
                    least[node] = least[node].min(least[ancestors[node]]);
                    ancestors[node] = ancestors[ancestors[node]];
                }
                semi[index] = semi[index].min(least[source]);
            }
            least[index] = semi[index];
        }
        let mut idoms = self.parents.clone();
        for index in 1..count {
            while idoms[index] > semi[index] {
                idoms[index] = idoms[idoms[index]];
            }
        }
        idoms
    }
}
