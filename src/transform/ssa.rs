//! Repairs SSA form for a variable that has several definitions.
//!
//! A query walks back from the use to the definitions, imagines a phi in every block that it meets,
//! drops those that merge only one value (Braun et al., 2013), and builds the rest. It needs no
//! dominator tree, so it can run in the middle of an edit, once the edges are final.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::ir::{Block, Context, Function, Inst, InstData, Opcode, Position, Type, Use, Value};

/// One variable. Give every definition before asking for a value. On a path with none it is `poison`.
pub struct SsaUpdater {
    ty: Type,
    name: Vec<u8>,
    definitions: FxHashMap<Block, Value>,
    /// The value on entry to each block met so far. During a query, `Value::Block(b)` stands for the
    /// imagined phi of `b`.
    at_start: FxHashMap<Block, Value>,
    inserted: Vec<Inst>,
}

impl SsaUpdater {
    /// New phis get `name`.
    pub fn new(ty: Type, name: impl AsRef<[u8]>) -> Self {
        let (definitions, at_start) = Default::default();
        Self { ty, name: name.as_ref().to_vec(), definitions, at_start, inserted: Vec::new() }
    }

    /// Says that the variable holds `value` at the end of `block`.
    pub fn define(&mut self, block: Block, value: impl Into<Value>) {
        self.definitions.insert(block, value.into());
    }

    /// The phis made so far, oldest first.
    pub fn inserted_phis(&self) -> &[Inst] {
        &self.inserted
    }

    /// The value at the end of `block`, if finding it takes no new phi or search. For debug records.
    pub fn known_value(&self, block: Block) -> Option<Value> {
        self.definitions.get(&block).or_else(|| self.at_start.get(&block)).copied()
    }

    pub fn value_at_end(&mut self, cx: &Context, func: &mut Function, block: Block) -> Value {
        self.definitions.get(&block).copied().unwrap_or_else(|| self.value_at_start(cx, func, block))
    }

    pub fn value_at_start(&mut self, cx: &Context, func: &mut Function, block: Block) -> Value {
        if !self.at_start.contains_key(&block) {
            let (region, borders) = self.explore(func, block);
            let mut joins = self.drop_redundant_phis(cx, func, &region);
            if joins.len() > 1 {
                joins = postorder(func, &region, borders)
                    .filter(|&block| self.at_start[&block] == block.into())
                    .collect();
            }
            self.build_phis(func, &region, &joins);
        }
        self.at_start[&block]
    }

    /// Makes a use read the variable. It sees the definition of its own block only if that is an
    /// earlier instruction of the block.
    pub fn rewrite_use(&mut self, cx: &Context, func: &mut Function, at: Use) {
        let block = func.block_of_use(at);
        let is_earlier = |def: Inst| func.block_of(def) == block && func.precedes(def, at.user);
        let sees_definition = func[at.user].opcode == Opcode::Phi
            || self.definitions.get(&block).and_then(|value| value.as_inst()).is_some_and(is_earlier);
        let value = if sees_definition {
            self.value_at_end(cx, func, block)
        } else {
            self.value_at_start(cx, func, block)
        };
        if value != func.operand(at.user, at.index) {
            func.set_operand(at.user, at.index, value);
        }
    }

    /// Rewrites every use of `original`. Debug records cause no phi, so they may lose their value.
    pub fn rewrite_uses(&mut self, cx: &Context, func: &mut Function, original: Inst) {
        let (debug, real): (Vec<Use>, Vec<Use>) =
            func.uses_and_debug(original).partition(|at| func.is_debug(at.user));
        for at in real {
            self.rewrite_use(cx, func, at);
        }
        for at in debug {
            let value = self.known_value(func.block_of(at.user));
            let is_ready = |value: &Value| match value.as_inst() {
                Some(def) if func.block_of(def) == func.block_of(at.user) => func.precedes(def, at.user),
                _ => true,
            };
            func.set_operand(at.user, at.index, value.filter(is_ready).unwrap_or_else(|| cx.poison(self.ty)));
        }
    }

    /// Imagines a phi in each block that `start` needs. Returns those blocks, the farthest first, and the
    /// blocks with a known value that lead to them.
    fn explore(&mut self, func: &Function, start: Block) -> (Vec<Block>, Vec<Block>) {
        let (mut region, mut borders, mut pending) = (vec![start], Vec::new(), vec![start]);
        self.at_start.insert(start, start.into());
        while let Some(block) = pending.pop() {
            for source in predecessors_like(func, block, func.phis(block).next()) {
                match self.known_value(source) {
                    None => {
                        self.at_start.insert(source, source.into());
                        region.push(source);
                        pending.push(source);
                    }
                    Some(Value::Block(_)) => {}
                    Some(_) => borders.push(source),
                }
            }
        }
        region.reverse();
        (region, borders)
    }

    /// Returns the blocks that keep their phi.
    fn drop_redundant_phis(&mut self, cx: &Context, func: &Function, region: &[Block]) -> Vec<Block> {
        // Most go in one sweep. The rest are judged by whole cycles, as irreducible flow needs.
        let mut joins = region.to_vec();
        joins.retain(|&block| !self.drop_if_one_value(cx, func, &[block], |other| other == block));
        let mut pending = self.cycles(func, &joins);
        while let Some(cycle) = pending.pop() {
            let members = FxHashSet::from_iter(cycle.iter().copied());
            if !self.drop_if_one_value(cx, func, &cycle, |block| members.contains(&block)) {
                let is_member = |value: Value| value.as_block().is_some_and(|block| members.contains(&block));
                let mut inner = cycle;
                inner.retain(|&block| func.predecessors(block).all(|source| is_member(self.resolve(source))));
                pending.extend(self.cycles(func, &inner));
            }
        }
        joins.retain(|&block| self.at_start[&block] == block.into());
        joins
    }

    /// Drops the phis of `group` if they merge only each other and one more value. Says whether it did.
    fn drop_if_one_value(
        &mut self,
        cx: &Context,
        func: &Function,
        group: &[Block],
        is_member: impl Fn(Block) -> bool,
    ) -> bool {
        let ty = self.ty;
        let entries =
            group.iter().flat_map(|&block| func.predecessors(block)).map(|source| self.resolve(source));
        let mut others = entries.filter(|value| !value.as_block().is_some_and(&is_member));
        let first = others.next().unwrap_or_else(|| cx.poison(ty));
        let is_redundant = others.all(|value| value == first);
        if is_redundant {
            self.at_start.extend(group.iter().map(|&block| (block, first)));
        }
        is_redundant
    }

    /// The strongly connected components of the phis of `blocks`, each before those that it reads.
    fn cycles(&mut self, func: &Function, blocks: &[Block]) -> Vec<Vec<Block>> {
        if blocks.len() < 2 {
            return blocks.iter().map(|&block| vec![block]).collect();
        }
        let mut graph = DiGraph::<Block, ()>::new();
        let nodes: FxHashMap<Value, _> =
            blocks.iter().map(|&block| (block.into(), graph.add_node(block))).collect();
        for &block in blocks {
            for source in func.predecessors(block) {
                if let Some(&read) = nodes.get(&self.resolve(source)) {
                    graph.add_edge(nodes[&block.into()], read, ());
                }
            }
        }
        let components = kosaraju_scc(&graph).into_iter().rev();
        components.map(|component| component.into_iter().map(|node| graph[node]).collect()).collect()
    }

    fn build_phis(&mut self, func: &mut Function, region: &[Block], joins: &[Block]) {
        let first_new = self.inserted.len();
        for &block in joins {
            let phi = self.existing_phi(func, block).unwrap_or_else(|| {
                let phi = func.insert(Position::Start(block), InstData::new(Opcode::Phi, self.ty), &[]);
                func.set_name(phi, &self.name);
                self.inserted.push(phi);
                phi
            });
            self.at_start.insert(block, phi.into());
        }
        for &block in region {
            self.resolve_start(block);
        }
        for index in first_new..self.inserted.len() {
            let phi = self.inserted[index];
            let block = func.block_of(phi);
            let older = func.phis(block).nth(1);
            for source in predecessors_like(func, block, older) {
                func.add_incoming(phi, self.resolve(source), source);
            }
        }
    }

    /// A phi of `block` that already merges the right values.
    fn existing_phi(&mut self, func: &Function, block: Block) -> Option<Inst> {
        let sample = func.predecessors(block).find_map(|source| self.resolve(source).as_inst())?;
        let is_candidate = |&user: &Inst| {
            func[user].opcode == Opcode::Phi && func.block_of(user) == block && func[user].flags.is_empty()
        };
        let mut candidates = func.users(sample).filter(is_candidate);
        candidates.find(|&phi| func.incoming(phi).all(|(value, source)| self.resolve(source) == value))
    }

    /// The value at the end of a block that is defined or explored.
    fn resolve(&mut self, block: Block) -> Value {
        self.definitions.get(&block).copied().unwrap_or_else(|| self.resolve_start(block))
    }

    /// Follows dropped phis to what replaced them, and shortens the path.
    fn resolve_start(&mut self, block: Block) -> Value {
        let (mut path, mut value) = (SmallVec::<[Block; 4]>::new(), Value::Block(block));
        while let Value::Block(link) = value
            && self.at_start[&link] != value
        {
            path.push(link);
            value = self.at_start[&link];
        }
        self.at_start.extend(path.into_iter().map(|link| (link, value)));
        value
    }
}

/// The blocks of `region` in the order in which opt names their phis: a postorder from the borders.
fn postorder(func: &Function, region: &[Block], borders: Vec<Block>) -> impl Iterator<Item = Block> + use<> {
    let (mut unseen, mut seen_borders) = (FxHashSet::from_iter(region), FxHashSet::default());

    let (mut order, mut stack) = (Vec::new(), Vec::new());
    for root in borders.into_iter().filter(|&border| seen_borders.insert(border)) {
        stack.extend(func.successors(root).filter(|next| unseen.remove(next)).map(|next| (next, false)));
        while let Some((block, is_expanded)) = stack.pop() {
            if is_expanded {
                order.push(block);
            } else {
                stack.push((block, true));
                stack.extend(
                    func.successors(block).filter(|next| unseen.remove(next)).map(|next| (next, false)),
                );
            }
        }
    }
    order.extend(region.iter().filter(|block| unseen.contains(block)));
    order.into_iter()
}

/// The predecessors of `block`, in the order of `model`, one of its phis.
fn predecessors_like(func: &Function, block: Block, model: Option<Inst>) -> SmallVec<[Block; 4]> {
    let sources: SmallVec<[Block; 4]> = func.predecessors(block).collect();
    let ordered = model.map(|phi| func.incoming(phi).map(|entry| entry.1).collect::<SmallVec<_>>());
    // In the middle of an edit, a phi may not match the edges yet.
    let sorted = |blocks: &[Block]| {
        let mut blocks = SmallVec::<[Block; 4]>::from_slice(blocks);
        blocks.sort_unstable();
        blocks
    };
    ordered.filter(|ordered| sorted(ordered) == sorted(&sources)).unwrap_or(sources)
}
