//! The ranges of addresses that a run-time test compares.

use std::rc::Rc;

use super::Needs;
use crate::ir::{Type, Value};
use crate::nest::domain::{Domain, conjoin, keep_least};
use crate::nest::lift::Scene;
use crate::nest::memo::Memo;
use crate::nest::model::{Nest, Place};
use crate::nest::poly::Poly;

/// The bytes from `base` plus the least of `starts` up to `base` plus the greatest of `ends`.
/// If `base` names a table, those bytes of each of its rows.
#[derive(Debug, PartialEq, Eq)]
pub struct Extent {
    pub base: Value,
    pub starts: Vec<Poly>,
    pub ends: Vec<Poly>,
    /// Each must be at least zero for the accesses to lie there.
    pub provisos: Vec<Poly>,
}

pub struct Extents<'a> {
    scene: &'a Scene<'a>,
    nest: &'a Nest,
    by_base: Memo<Value, Option<Rc<Extent>>>,
}

impl<'a> Extents<'a> {
    pub fn new(scene: &'a Scene<'a>, nest: &'a Nest) -> Self {
        Self { scene, nest, by_base: Memo::new() }
    }

    /// What the nest needs in any order: that its watched loads stay as they are.
    pub fn needs_of_watches(&self) -> Option<Needs> {
        let (watches, anywhere) = (&self.nest.watches, Domain::default());
        let mut needs = Needs::default();
        for watch in watches {
            // The fields of one struct are tested together.
            let alike = watches
                .iter()
                .filter(|other| (other.read.base, other.written) == (watch.read.base, watch.written));
            let read = self.of(watch.read.base, alike.map(|other| (&other.read, &anywhere)))?;
            needs.add_extents(&(read, self.whole(watch.written)?));
        }
        Some(needs)
    }

    /// All that the nest accesses through `base`.
    pub fn whole(&self, base: Value) -> Option<Rc<Extent>> {
        let all = self.nest.statements.iter().flat_map(|statement| {
            statement.accesses.iter().filter_map(|access| Some((access.place.as_ref()?, &*statement.domain)))
        });
        self.by_base.get(&base, || self.of(base, all.filter(|entry| entry.0.base == base)))
    }

    /// `None` if the test cannot compute it.
    pub fn of<'p>(
        &self,
        base: Value,
        places: impl IntoIterator<Item = (&'p Place, &'p Domain)>,
    ) -> Option<Rc<Extent>> {
        let Self { scene, nest, .. } = self;
        let is_at_hand = nest.is_invariant(base) || nest.table(base).is_some();
        if !nest.facts.may_assume || !is_at_hand || scene.func.type_of(scene.cx, base) != Type::PTR {
            return None;
        }
        let (mut starts, mut negated_ends, mut guesses) = (Vec::new(), Vec::new(), Vec::new());
        for (place, domain) in places {
            let offset = place.as_computed().1;
            keep_least(&mut starts, domain.lower_bound(offset, &mut guesses)?);
            keep_least(&mut negated_ends, domain.lower_bound(&-(offset + &place.size), &mut guesses)?);
        }
        let mut provisos = Vec::new();
        guesses.into_iter().for_each(|guess| conjoin(&mut provisos, guess));
        Some(Rc::new(Extent {
            base,
            starts,
            ends: negated_ends.into_iter().map(|end| -end).collect(),
            provisos,
        }))
    }
}
