//! The storage of metadata nodes, which makes equal nodes one.

use std::hash::BuildHasher;
use std::ops::Index;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cranelift_entity::EntityRef;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Md, MdNode};

#[derive(Default)]
pub(super) struct MdStore {
    /// The nodes that the source defines by number. They may name each other in any order, so
    /// their ids are handed out before they are read.
    numbered: Vec<MdNode>,
    numbered_count: usize,
    added: boxcar::Vec<MdNode>,
    /// Each node that is not distinct.
    uniqued: Mutex<HashTable<Md>>,
}

impl MdStore {
    pub fn reserving(numbered_count: usize) -> Self {
        Self { numbered_count, ..Self::default() }
    }

    pub fn numbered_count(&self) -> usize {
        self.numbered_count
    }

    pub fn push_with(&self, make: impl FnOnce(Md) -> MdNode) -> Md {
        let id = |index| Md::new(self.numbered_count + index);
        id(self.added.push_with(|index| make(id(index))))
    }

    pub fn intern(&self, node: MdNode) -> Md {
        if node.distinct {
            return self.push_with(|_| node);
        }
        let (hash, mut table) = (hash_of(&node), self.table());
        table.find(hash, |&other| self[other] == node).copied().unwrap_or_else(|| {
            *table.insert_unique(hash, self.push_with(|_| node), |&other| hash_of(&self[other])).get()
        })
    }

    pub fn define_numbered(&mut self, nodes: Vec<MdNode>) -> Option<Vec<Md>> {
        self.numbered = nodes;
        let mut table = HashTable::with_capacity(self.len());
        let all_differ = self.ids().all(|node| self.representative(&mut table, node) == node);
        *self.table() = table;
        (!all_differ).then(|| self.merge_equal_nodes())
    }

    /// Merging two nodes can make their users equal, so operands are settled before their users.
    fn merge_equal_nodes(&mut self) -> Vec<Md> {
        let mut merged: Vec<Md> = self.ids().collect();
        let mut table = HashTable::with_capacity(self.len());
        for node in self.operands_first() {
            self.node_mut(node).body.map_nodes(|operand| merged[operand.index()]);
            merged[node.index()] = self.representative(&mut table, node);
        }
        // Distinct nodes and cycles may still name what was merged after them.
        table.clear();
        for node in self.ids().filter(|&node| merged[node.index()] == node) {
            self.node_mut(node).body.map_nodes(|operand| merged[operand.index()]);
            self.representative(&mut table, node);
        }
        *self.table() = table;
        merged
    }

    /// The nodes that are not distinct, each after those that it names, cycles aside.
    fn operands_first(&self) -> Vec<Md> {
        let (mut order, mut seen) = (Vec::new(), vec![false; self.len()]);
        let mut stack: Vec<_> = self.ids().rev().map(|node| (node, false)).collect();
        while let Some((node, operands_done)) = stack.pop() {
            if operands_done {
                order.push(node);
            } else if !self[node].distinct && !std::mem::replace(&mut seen[node.index()], true) {
                stack.push((node, true));
                self[node].body.for_each_operand(|operand| {
                    stack.extend(operand.as_node().map(|operand| (operand, false)));
                });
            }
        }
        order
    }

    /// The first node equal to `node` that was entered in `table`.
    fn representative(&self, table: &mut HashTable<Md>, node: Md) -> Md {
        let data = &self[node];
        if data.distinct {
            return node;
        }
        let entry = table.entry(hash_of(data), |&other| self[other] == *data, |&other| hash_of(&self[other]));
        *entry.or_insert(node).get()
    }

    fn len(&self) -> usize {
        self.numbered_count + self.added.count()
    }

    fn ids(&self) -> impl DoubleEndedIterator<Item = Md> + use<> {
        (0..self.len()).map(Md::new)
    }

    fn table(&self) -> MutexGuard<'_, HashTable<Md>> {
        self.uniqued.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn node_mut(&mut self, node: Md) -> &mut MdNode {
        match node.index().checked_sub(self.numbered_count) {
            None => &mut self.numbered[node.index()],
            Some(index) => self.added.get_mut(index).expect("the node belongs to this store"),
        }
    }
}

fn hash_of(node: &MdNode) -> u64 {
    FxBuildHasher.hash_one(&node.body)
}

impl Index<Md> for MdStore {
    type Output = MdNode;

    #[inline]
    fn index(&self, node: Md) -> &MdNode {
        self.numbered.get(node.index()).unwrap_or_else(|| &self.added[node.index() - self.numbered_count])
    }
}

impl Clone for MdStore {
    fn clone(&self) -> Self {
        Self {
            numbered: self.numbered.clone(),
            numbered_count: self.numbered_count,
            added: self.added.clone(),
            uniqued: Mutex::new(self.table().clone()),
        }
    }
}
