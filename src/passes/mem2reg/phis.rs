//! Promotes a slot whose stores merge.
//!
//! Phis may stand in the iterated dominance frontier of the stores, and are built where a load needs
//! them. Nothing here walks the function once for each slot.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::slot::{Slot, replace_load};
use crate::analysis::Dominators;
use crate::analysis::debug_info::merge_locations;
use crate::ir::{Block, Builder, Context, Function, Inst, Md, Position, Value};

type BlockLists = SecondaryMap<Block, SmallVec<[Block; 2]>>;

/// Frontiers can grow with the square of the function. Past this average size they are given up.
const MAX_FRONTIER: usize = 64;

/// What all the slots of a function need to know of its control flow.
pub struct Flow {
    /// The source of each edge into a block, in the order of a depth-first search. Opt's phis have it.
    arrivals: BlockLists,
    /// Each block's place in that search, from 1.
    ranks: SecondaryMap<Block, usize>,
    frontiers: Option<BlockLists>,
}

impl Flow {
    pub fn new(func: &Function, dominators: &Dominators) -> Self {
        let (mut arrivals, mut ranks) = (BlockLists::new(), SecondaryMap::new());
        let (mut pending, mut visited) = (vec![(func.entry(), None)], 0);
        while let Some((block, source)) = pending.pop() {
            if let Some(source) = source {
                arrivals[block].extend(func.edges_to(func.terminator(source), block).iter().map(|_| source));
            }
            if ranks[block] == 0 {
                visited += 1;
                ranks[block] = visited;
                let mut seen = FxHashSet::default();
                let is_narrow = func.jump_target(block).is_some();
                let targets = func.successors(block).rev().filter(|&target| is_narrow || seen.insert(target));
                pending.extend(targets.map(|target| (target, Some(block))));
            }
        }
        let mut unreachable: Vec<Block> =
            func.blocks().filter(|&block| !dominators.is_reachable(block)).collect();
        unreachable.sort_unstable();
        for block in unreachable {
            func.successors(block).for_each(|target| arrivals[target].push(block));
        }
        Self { arrivals, ranks, frontiers: frontiers(func, dominators) }
    }

    /// The blocks in which definitions from `blocks` may meet others.
    fn merge_points(&self, dominators: &Dominators, blocks: impl Iterator<Item = Block>) -> FxHashSet<Block> {
        let Some(frontiers) = &self.frontiers else {
            return dominators
                .postorder()
                .iter()
                .copied()
                .filter(|&block| self.arrivals[block].len() > 1)
                .collect();
        };
        let (mut found, mut pending) = (FxHashSet::default(), Vec::from_iter(blocks));
        while let Some(block) = pending.pop() {
            pending.extend(frontiers[block].iter().filter(|&&join| found.insert(join)));
        }
        found
    }
}

/// The dominance frontier of each block, by Cooper, Harvey and Kennedy's method.
fn frontiers(func: &Function, dominators: &Dominators) -> Option<BlockLists> {
    let (mut frontiers, mut budget) = (BlockLists::new(), MAX_FRONTIER * func.block_capacity());
    for &join in dominators.postorder() {
        for source in func.predecessors(join).filter(|&source| dominators.is_reachable(source)) {
            for block in std::iter::successors(Some(source), |&block| dominators.idom(block)) {
                if Some(block) == dominators.idom(join) || frontiers[block].last() == Some(&join) {
                    break;
                }
                frontiers[block].push(join);
                budget = budget.checked_sub(1)?;
            }
        }
    }
    Some(frontiers)
}

/// What a slot holds at some point.
#[derive(Clone, Copy)]
enum Definition {
    Store(Inst),
    Phi(Block),
    Uninitialised,
    Unreachable,
}

/// Finds the definition that reaches a block.
struct Definitions<'a> {
    dominators: &'a Dominators,
    merge_points: FxHashSet<Block>,
    /// From each place in the dominator tree's preorder until the next, what blocks end with.
    runs: Vec<(u32, Definition)>,
}

impl<'a> Definitions<'a> {
    fn new(func: &Function, dominators: &'a Dominators, flow: &Flow, slot: &Slot) -> Self {
        let stores = slot.stores.iter().map(|&store| (func.block_of(store), Definition::Store(store)));
        let merge_points = flow.merge_points(dominators, stores.clone().map(|site| site.0));
        let mut sites: Vec<_> =
            merge_points.iter().map(|&block| (block, Definition::Phi(block))).chain(stores).collect();
        sites.sort_by_key(|site| dominators.preorder_index(site.0));

        // Each site holds for its subtree, after which the site around it takes over again.
        let mut runs = vec![(0, Definition::Uninitialised)];
        let mut open: Vec<(u32, Definition)> = Vec::new();
        for (block, definition) in sites {
            let start = dominators.preorder_index(block);
            while let Some(resumed) = open.pop_if(|resumed| resumed.0 <= start) {
                runs.push(resumed);
            }
            open.push((start + dominators.subtree_size(block), runs[runs.len() - 1].1));
            runs.push((start, definition));
        }
        runs.extend(open.into_iter().rev());
        Self { dominators, merge_points, runs }
    }

    fn at_end(&self, block: Block) -> Definition {
        let place = self.dominators.preorder_index(block);
        match self.dominators.is_reachable(block) {
            true => self.runs[self.runs.partition_point(|run| run.0 <= place) - 1].1,
            false => Definition::Unreachable,
        }
    }

    fn at_start(&self, block: Block) -> Definition {
        match self.dominators.idom(block) {
            _ if self.merge_points.contains(&block) => Definition::Phi(block),
            Some(above) => self.at_end(above),
            None => Definition::Uninitialised,
        }
    }

    /// The blocks whose phis `needed` depends on, oldest first.
    fn live_phis(&self, flow: &Flow, needed: impl Iterator<Item = Definition>) -> Vec<Block> {
        let (mut live, mut pending) = (FxHashSet::default(), Vec::from_iter(needed));
        while let Some(definition) = pending.pop() {
            if let Definition::Phi(block) = definition
                && live.insert(block)
            {
                pending.extend(flow.arrivals[block].iter().map(|&source| self.at_end(source)));
            }
        }
        let mut blocks = Vec::from_iter(live);
        blocks.sort_unstable();
        blocks
    }
}

/// Replaces the slot's loads, and returns the new phis.
pub fn promote(
    cx: &Context,
    func: &mut Function,
    dominators: &Dominators,
    flow: &Flow,
    slot: &Slot,
) -> Vec<Inst> {
    let definitions = Definitions::new(func, dominators, flow, slot);
    let read_by = |&(load, earlier): &(Inst, Option<Inst>)| {
        earlier.map_or_else(|| definitions.at_start(func.block_of(load)), Definition::Store)
    };
    let reads: Vec<Definition> = slot.loads.iter().map(read_by).collect();
    let blocks = definitions.live_phis(flow, reads.iter().copied());

    let mut phis = FxHashMap::default();
    for (version, &block) in blocks.iter().enumerate() {
        let phi = Builder::new(cx, func, Position::Start(block)).phi(slot.ty);
        func.name_after(phi, slot.alloca, &format!(".{version}"));
        slot.variables.describe_phi(func, phi);
        phis.insert(block, phi);
    }
    let value_of = |func: &Function, definition| match definition {
        Definition::Store(store) => func.operand(store, 0),
        Definition::Phi(block) => Value::Inst(phis[&block]),
        Definition::Uninitialised => cx.undef(slot.ty),
        Definition::Unreachable => cx.poison(slot.ty),
    };
    for &block in &blocks {
        for &source in &flow.arrivals[block] {
            func.add_incoming(phis[&block], value_of(func, definitions.at_end(source)), source);
        }
    }
    for (&(load, _), read) in slot.loads.iter().zip(reads) {
        replace_load(cx, func, dominators, load, value_of(func, read));
    }
    if slot.stores.iter().any(|&store| func[store].location.is_some()) {
        locate_phis(cx, func, flow, &definitions, &phis);
    }
    blocks.iter().map(|block| phis[block]).collect()
}

/// Gives each phi what the source locations of its stores have in common. A phi that feeds another
/// stands for the store of its first entry.
fn locate_phis(
    cx: &Context,
    func: &mut Function,
    flow: &Flow,
    definitions: &Definitions,
    phis: &FxHashMap<Block, Inst>,
) {
    let mut blocks: Vec<Block> = phis.keys().copied().collect();
    blocks.sort_unstable_by_key(|&block| flow.ranks[block]);
    let location_from =
        |func: &Function, first_stores: &FxHashMap<Block, Option<Md>>, source| match definitions
            .at_end(source)
        {
            Definition::Store(store) => Some(func[store].location.expand()),
            Definition::Phi(block) => first_stores.get(&block).copied(),
            Definition::Uninitialised => Some(None),
            Definition::Unreachable => None,
        };
    let mut first_stores = FxHashMap::default();
    for &block in &blocks {
        first_stores.insert(block, location_from(func, &first_stores, flow.arrivals[block][0]).flatten());
    }
    for block in blocks {
        let locations =
            flow.arrivals[block].iter().filter_map(|&source| location_from(func, &first_stores, source));
        let merged = locations.reduce(|one, other| merge_locations(cx, one?, other?)).flatten();
        func.data_mut(phis[&block]).location = merged.into();
    }
}
