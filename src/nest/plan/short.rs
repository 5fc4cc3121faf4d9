//! Copies of a small nest for the shortest trip counts.
//!
//! A routine for any size is often called for two to four dimensions. No new order pays then, and
//! the fallback runs slower in a larger function. With a constant count, LLVM unrolls the loop away.

use super::Planner;
use crate::nest::model::Nest;
use crate::nest::poly::Poly;
use crate::presburger::Emptiness;

const SHORT_TRIPS: [i128; 3] = [2, 3, 4];
/// The most instructions in a nest that is copied for each of those.
const MAX_SIZE: usize = 32;

impl Planner<'_> {
    /// For each short trip count of the innermost loop, a polynomial that is zero just then.
    pub fn short_cases(&self) -> Vec<Poly> {
        let Nest { loops, facts, .. } = self.nest;
        let trips = loops[loops.len() - 1].trip_count();
        let is_parameter =
            trips.is_invariant() && matches!(trips.variable_terms(), [(it, 1)] if it.degree() == 1);
        if !self.policy.may_specialise || !is_parameter || !self.is_small_routine() {
            return Vec::new();
        }
        let cases = SHORT_TRIPS.into_iter().map(|count| &trips - count);
        cases.filter(|case| facts.emptiness([case], []) != Emptiness::Empty).collect()
    }

    /// Whether the function's loops are one small nest, whose test need load nothing.
    fn is_small_routine(&self) -> bool {
        let Nest { roots, loops, statements, facts, .. } = self.nest;
        self.scene.loops.top_level() == roots
            && loops.len() > 1
            && statements.iter().any(|statement| statement.domain.depth() == loops.len())
            && statements.iter().map(|statement| statement.insts.len()).sum::<usize>() <= MAX_SIZE
            && facts.hoisted.is_empty()
    }
}
