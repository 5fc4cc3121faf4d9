//! An append-only set that many threads may add to at once.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hash};
use std::ops::Index;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cranelift_entity::EntityRef;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

const SHARDS: usize = 16;

/// Gives equal values equal ids. Reading takes no lock; adding locks one shard.
pub(super) struct Interner<Id, T> {
    values: boxcar::Vec<T>,
    shards: [Mutex<HashTable<Id>>; SHARDS],
}

impl<Id: EntityRef, T: Hash + Eq> Interner<Id, T> {
    /// The first ids go to `well_known`, in order.
    pub fn with(well_known: impl IntoIterator<Item = T>) -> Self {
        let interner = Self { values: boxcar::Vec::new(), shards: Default::default() };
        for value in well_known {
            interner.intern(value);
        }
        interner
    }

    pub fn intern(&self, value: T) -> Id {
        self.intern_by(value, |value| value, |value| value)
    }

    /// Copies `key` only if it is new.
    pub fn intern_ref<'k, K: Hash + Eq + ?Sized>(&self, key: &'k K) -> Id
    where
        T: Borrow<K> + From<&'k K>,
    {
        self.intern_by::<K, _>(key, |key| key, T::from)
    }

    pub fn find<K: Hash + Eq + ?Sized>(&self, key: &K) -> Option<Id>
    where
        T: Borrow<K>,
    {
        let hash = FxBuildHasher.hash_one(key);
        self.shard(hash).find(hash, |&id| self[id].borrow() == key).copied()
    }

    fn intern_by<K: Hash + Eq + ?Sized, S>(
        &self,
        source: S,
        key: fn(&S) -> &K,
        own: impl FnOnce(S) -> T,
    ) -> Id
    where
        T: Borrow<K>,
    {
        let hash = FxBuildHasher.hash_one(key(&source));
        let mut shard = self.shard(hash);
        if let Some(&id) = shard.find(hash, |&id| self[id].borrow() == key(&source)) {
            return id;
        }
        let id = Id::new(self.values.push(own(source)));
        shard.insert_unique(hash, id, |&id| FxBuildHasher.hash_one(&self[id]));
        id
    }
}

impl<Id: EntityRef, T> Interner<Id, T> {
    pub fn iter(&self) -> impl Iterator<Item = (Id, &T)> {
        self.values.iter().map(|(index, value)| (Id::new(index), value))
    }

    fn shard(&self, hash: u64) -> MutexGuard<'_, HashTable<Id>> {
        // The table itself uses the lowest and the highest bits.
        self.shards[(hash >> 40) as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<Id: EntityRef, T> Index<Id> for Interner<Id, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id) -> &T {
        &self.values[id.index()]
    }
}

impl<Id: EntityRef, T: Hash + Eq + Clone> Clone for Interner<Id, T> {
    fn clone(&self) -> Self {
        Self::with(self.iter().map(|(_, value)| value.clone()))
    }
}
