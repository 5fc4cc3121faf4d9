//! The dominator tree, by Semi-NCA. It lives here because the verifier needs it.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::{SmallVec, smallvec};

use super::{Block, Function, Inst, Opcode, Use, Value};

#[derive(Clone, Default)]
struct Node {
    parent: PackedOption<Block>,
    first_child: PackedOption<Block>,
    next_sibling: PackedOption<Block>,
    /// How many edges lead here from blocks that this one does not dominate.
    entries: u32,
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
        let mut search = Search::new(func);
        search.find_immediate_dominators();
        let mut nodes = SecondaryMap::<Block, Node>::with_capacity(func.block_capacity());
        nodes.resize(func.block_capacity());
        for &Vertex { block, parent, .. } in search.preorder[1..].iter().rev() {
            let parent = search.preorder[parent as usize].block;
            nodes[block].size += 1;
            nodes[block].parent = parent.into();
            nodes[block].next_sibling = std::mem::replace(&mut nodes[parent].first_child, block.into());
            nodes[parent].size += nodes[block].size;
        }
        nodes[func.entry()].size += 1;
        for &Vertex { block, .. } in &search.preorder {
            let (mut enter, depth) = (nodes[block].enter + 1, nodes[block].depth + 1);
            let mut next = nodes[block].first_child;
            while let Some(child) = next.expand() {
                (nodes[child].enter, nodes[child].depth) = (enter, depth);
                enter += nodes[child].size;
                next = nodes[child].next_sibling;
            }
        }
        let mut tree = Self { nodes, postorder: search.postorder };
        for vertex in &search.preorder {
            let sources =
                sources(&search.edges, vertex.last_edge).map(|source| search.preorder[source as usize].block);
            tree.nodes[vertex.block].entries =
                sources.filter(|&source| !tree.dominates(vertex.block, source)).count() as u32;
        }
        tree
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

    /// Whether every path to `block` takes the one edge from `from` to `to`, which must exist. O(1).
    pub fn edge_dominates(&self, from: Block, to: Block, block: Block) -> bool {
        self.dominates(to, block) && self.nodes[to].entries == 1 && self.idom(to) == Some(from)
    }

    /// An `invoke` defines its result only along its normal edge.
    fn reaches_start_of(&self, func: &Function, def: Inst, block: Block) -> bool {
        let home = func.block_of(def);
        match func.successors(home).next() {
            Some(normal) if func[def].opcode == Opcode::Invoke && self.is_reachable(block) => {
                self.edge_dominates(home, normal, block)
            }
            _ => self.dominates(home, block),
        }
    }
}

/// A block, as a depth-first search from the entry finds it. Others are named by their place in preorder.
#[derive(Clone, Copy)]
struct Vertex {
    block: Block,
    /// In the search at first, and in the dominator tree in the end.
    parent: u32,
    semi: u32,
    /// In a forest with path compression, in which `least` is the least `semi` on the way there.
    ancestor: u32,
    least: u32,
    last_edge: Option<u32>,
}

struct Search {
    preorder: Vec<Vertex>,
    postorder: Vec<Block>,
    /// The source of each edge, and the previous edge to the same block.
    edges: Vec<(u32, Option<u32>)>,
}

impl Search {
    fn new(func: &Function) -> Self {
        let (entry, room) = (func.entry(), func.block_capacity());
        let (preorder, postorder, edges) =
            (Vec::with_capacity(room), Vec::with_capacity(room), Vec::with_capacity(2 * room));
        let (mut search, mut places) = (Self { preorder, postorder, edges }, vec![None; room]);
        places[entry.index()] = Some(search.add(entry, 0));
        let mut stack: SmallVec<[_; 32]> = smallvec![(0, func.successors(entry))];
        while let Some((source, successors)) = stack.last_mut() {
            let source = *source;
            let Some(next) = successors.next() else {
                search.postorder.push(search.preorder[source as usize].block);
                stack.pop();
                continue;
            };
            let target = *places[next.index()].get_or_insert_with(|| {
                let place = search.add(next, source);
                stack.push((place, func.successors(next)));
                place
            });
            let previous = search.preorder[target as usize].last_edge.replace(search.edges.len() as u32);
            search.edges.push((source, previous));
        }
        search
    }

    fn add(&mut self, block: Block, parent: u32) -> u32 {
        let place = self.preorder.len() as u32;
        self.preorder.push(Vertex {
            block,
            parent,
            semi: place,
            ancestor: parent,
            least: place,
            last_edge: None,
        });
        place
    }

    fn find_immediate_dominators(&mut self) {
        let (vertices, mut path) = (&mut self.preorder, Vec::new());
        for index in (1..vertices.len()).rev() {
            for source in sources(&self.edges, vertices[index].last_edge) {
                let mut node = source as usize;
                while vertices[node].ancestor as usize > index {
                    path.push(node);
                    node = vertices[node].ancestor as usize;
                }
                while let Some(node) = path.pop() {
                    let Vertex { ancestor, least, .. } = vertices[vertices[node].ancestor as usize];
                    (vertices[node].ancestor, vertices[node].least) =
                        (ancestor, least.min(vertices[node].least));
                }
                vertices[index].semi = vertices[index].semi.min(vertices[source as usize].least);
            }
            vertices[index].least = vertices[index].semi;
        }
        for index in 1..vertices.len() {
            while vertices[index].parent > vertices[index].semi {
                vertices[index].parent = vertices[vertices[index].parent as usize].parent;
            }
        }
    }
}

/// Where `last_edge` and the earlier edges to its block come from.
fn sources(edges: &[(u32, Option<u32>)], last_edge: Option<u32>) -> impl Iterator<Item = u32> {
    std::iter::successors(last_edge, |&edge| edges[edge as usize].1).map(|edge| edges[edge as usize].0)
}
