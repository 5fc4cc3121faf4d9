//! What a proof leaves to the run-time test.

use crate::ir::{Type, Value};
use crate::nest::domain::{Domain, conjoin};
use crate::nest::lift::Scene;
use crate::nest::model::{Nest, Place};
use crate::nest::poly::Poly;

#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// Each must be at least zero.
    pub conditions: Vec<Poly>,
    /// All that the nest accesses through the one must lie apart from all through the other.
    pub bases: Vec<(Extent, Extent)>,
    /// Parts of one array that must lie apart.
    pub extents: Vec<(Extent, Extent)>,
    /// The variables whose reductions change their order.
    pub reassociated: Vec<usize>,
}

/// The bytes from `base` plus the least of `starts` up to `base` plus the greatest of `ends`.
#[derive(Clone, Debug, PartialEq)]
pub struct Extent {
    pub base: Value,
    pub starts: Vec<Poly>,
    pub ends: Vec<Poly>,
}

impl Needs {
    pub fn include(&mut self, other: &Self) {
        self.add_conditions(&other.conditions);
        other.bases.iter().for_each(|pair| add_pair(&mut self.bases, pair));
        other.extents.iter().for_each(|pair| add_pair(&mut self.extents, pair));
        self.reassociated.extend(&other.reassociated);
    }

    pub fn add_conditions(&mut self, conditions: &[Poly]) {
        conditions.iter().for_each(|condition| conjoin(&mut self.conditions, condition.clone()));
    }

    /// How many comparisons the test makes.
    pub fn size(&self) -> usize {
        self.conditions.len() + 2 * (self.bases.len() + self.extents.len())
    }

    pub fn separates(&self, first: Value, second: Value) -> bool {
        let mut pairs = self.bases.iter().map(|pair| [pair.0.base, pair.1.base]);
        pairs.any(|pair| pair == [first, second] || pair == [second, first])
    }

    /// What the nest needs in any order: that its watched loads stay as they are.
    pub(super) fn of_watches(scene: &Scene, nest: &Nest) -> Option<Self> {
        let (mut needs, anywhere) = (Self::default(), Domain::default());
        for watch in &nest.watches {
            // The fields of one struct are tested together.
            let alike = nest
                .watches
                .iter()
                .filter(|other| (other.read.base, other.written) == (watch.read.base, watch.written));
            let read =
                needs.extent(scene, nest, watch.read.base, alike.map(|other| (&other.read, &anywhere)))?;
            let written = needs.whole_extent(scene, nest, watch.written)?;
            add_pair(&mut needs.extents, &(read, written));
        }
        Some(needs)
    }

    pub(super) fn separate_bases(
        &mut self,
        scene: &Scene,
        nest: &Nest,
        first: Value,
        second: Value,
    ) -> Option<()> {
        if !self.separates(first, second) {
            let [first, second] = [first, second].map(|base| self.whole_extent(scene, nest, base));
            self.bases.push((first?, second?));
        }
        Some(())
    }

    fn whole_extent(&mut self, scene: &Scene, nest: &Nest, base: Value) -> Option<Extent> {
        let all = nest.statements.iter().flat_map(|statement| {
            statement.accesses.iter().filter_map(|access| Some((access.place.as_ref()?, &*statement.domain)))
        });
        self.extent(scene, nest, base, all.filter(|entry| entry.0.base == base))
    }

    pub(super) fn separate_places(
        &mut self,
        scene: &Scene,
        nest: &Nest,
        places: [(&Place, &Domain); 2],
    ) -> Option<()> {
        let [first, second] = places.map(|entry| self.extent(scene, nest, entry.0.base, [entry].into_iter()));
        add_pair(&mut self.extents, &(first?, second?));
        Some(())
    }

    fn extent<'a>(
        &mut self,
        scene: &Scene,
        nest: &Nest,
        base: Value,
        places: impl Iterator<Item = (&'a Place, &'a Domain)>,
    ) -> Option<Extent> {
        if !nest.facts.may_assume
            || !nest.is_invariant(base)
            || scene.func.type_of(scene.cx, base) != Type::PTR
        {
            return None;
        }
        let (mut starts, mut negated_ends, mut provisos) = (Vec::new(), Vec::new(), Vec::new());
        for (place, domain) in places {
            keep_least(&mut starts, domain.lower_bound(&place.offset, &mut provisos)?);
            keep_least(
                &mut negated_ends,
                domain.lower_bound(&-(&place.offset + &place.size), &mut provisos)?,
            );
        }
        self.add_conditions(&provisos);
        Some(Extent { base, starts, ends: negated_ends.into_iter().map(|end| -end).collect() })
    }
}

fn keep_least(bounds: &mut Vec<Poly>, bound: Poly) {
    match bounds.iter_mut().find_map(|other| Some((bound.distance_from(other)?, other))) {
        Some((..0, greater)) => *greater = bound,
        Some(_) => {}
        None => bounds.push(bound),
    }
}

fn add_pair(pairs: &mut Vec<(Extent, Extent)>, pair: &(Extent, Extent)) {
    if !pairs.iter().any(|other| other == pair || (&other.1, &other.0) == (&pair.0, &pair.1)) {
        pairs.push(pair.clone());
    }
}
