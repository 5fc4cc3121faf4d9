//! What a proof leaves to the run-time test.

use std::rc::Rc;

use super::extents::Extent;
use crate::ir::Value;
use crate::nest::domain::conjoin;
use crate::nest::poly::Poly;

/// Two extents that must not overlap.
type Apart = (Rc<Extent>, Rc<Extent>);

#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// Each must be at least zero.
    pub conditions: Vec<Poly>,
    /// All that the nest accesses through the one must lie apart from all through the other.
    pub bases: Vec<Apart>,
    /// Parts of one array that must lie apart.
    pub extents: Vec<Apart>,
    /// The tables whose rows must lie apart from each other.
    pub distinct_rows: Vec<Rc<Extent>>,
    /// The variables whose reductions change their order.
    pub reassociated: Vec<usize>,
}

impl Needs {
    pub fn include(&mut self, other: &Self) {
        self.add_conditions(&other.conditions);
        other.bases.iter().for_each(|pair| self.add_bases(pair));
        other.extents.iter().for_each(|pair| self.add_extents(pair));
        other.distinct_rows.iter().for_each(|rows| self.add_distinct_rows(rows));
        self.reassociated.extend(&other.reassociated);
    }

    pub fn add_conditions(&mut self, conditions: &[Poly]) {
        conditions.iter().for_each(|condition| conjoin(&mut self.conditions, condition.clone()));
    }

    pub(super) fn add_bases(&mut self, pair: &Apart) {
        if !self.separates(pair.0.base, pair.1.base) {
            self.add_provisos(pair);
            self.bases.push(pair.clone());
        }
    }

    pub(super) fn add_extents(&mut self, pair: &Apart) {
        if !self.extents.iter().any(|other| other == pair || (&other.1, &other.0) == (&pair.0, &pair.1)) {
            self.add_provisos(pair);
            self.extents.push(pair.clone());
        }
    }

    pub(super) fn add_distinct_rows(&mut self, rows: &Rc<Extent>) {
        if !self.distinct_rows.contains(rows) {
            self.add_conditions(&rows.provisos);
            self.distinct_rows.push(rows.clone());
        }
    }

    fn add_provisos(&mut self, (first, second): &Apart) {
        self.add_conditions(&first.provisos);
        self.add_conditions(&second.provisos);
    }

    /// How many comparisons the test makes.
    pub fn size(&self) -> usize {
        self.conditions.len() + 2 * (self.bases.len() + self.extents.len() + self.distinct_rows.len())
    }

    pub fn separates(&self, first: Value, second: Value) -> bool {
        let mut pairs = self.bases.iter().map(|pair| [pair.0.base, pair.1.base]);
        pairs.any(|pair| pair == [first, second] || pair == [second, first])
    }
}
