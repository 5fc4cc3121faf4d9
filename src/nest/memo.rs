//! Answers that are kept, since the planner asks about many schedules that differ in little.

use std::cell::RefCell;
use std::hash::Hash;

use rustc_hash::FxHashMap;

pub struct Memo<K, V>(RefCell<FxHashMap<K, V>>);

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    pub fn new() -> Self {
        Self(RefCell::default())
    }

    /// `compute` must not ask this same memo.
    pub fn get(&self, key: K, compute: impl FnOnce(&K) -> V) -> V {
        self.0.borrow_mut().entry(key).or_insert_with_key(compute).clone()
    }
}
