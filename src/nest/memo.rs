//! Answers that are kept, since the planner asks about many schedules that differ in little.

use std::cell::RefCell;
use std::hash::Hash;

use rustc_hash::FxHashMap;

pub struct Memo<K, V>(RefCell<FxHashMap<K, V>>);

impl<K: Hash + Eq + Clone, V: Clone> Memo<K, V> {
    pub fn new() -> Self {
        Self(RefCell::default())
    }

    pub fn get(&self, key: &K, compute: impl FnOnce() -> V) -> V {
        let known = self.0.borrow().get(key).cloned();
        known.unwrap_or_else(|| {
            let value = compute();
            self.0.borrow_mut().insert(key.clone(), value.clone());
            value
        })
    }
}
