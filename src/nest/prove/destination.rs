//! Whether an expanded variable can be kept in the memory that it ends up in.
//!
//! In `s = 0; for k: s += ...; c[i][j] = s`, the cell `c[i][j]` is a home for `s` if it is sure to
//! be stored to anyway, and nothing else in the nest looks at it.

use super::inversions::lexicographic;
use super::{AccessId, Needs, Prover, Relation, gap};
use crate::nest::model::{Item, Statement};
use crate::nest::schedule::{Node, Schedule};

impl Prover<'_> {
    /// The store that ends each life of `variable`, and what makes its cell free until then.
    pub fn destination(&self, variable: usize, schedule: &Schedule) -> Option<(AccessId, Needs)> {
        let statements = &self.nest.statements;
        let users: Vec<usize> =
            (0..statements.len()).filter(|&user| statements[user].uses_variable(variable)).collect();
        let (first, last) = (*users.first()?, *users.last()?);
        let store = (last, self.final_store(&statements[last], variable)?);
        let covers = |user: &usize| {
            statements[last]
                .domain
                .constraints
                .iter()
                .all(|own| statements[*user].domain.constraints.contains(own))
        };
        // No dependence keeps the other readers before the store, which takes their value away.
        let new_order =
            schedule.0.iter().flat_map(Node::leaves).filter(|leaf| users.contains(&leaf.statement));
        let stays_last = new_order.last().is_some_and(|leaf| leaf.statement == last && !leaf.is_pinned());
        if !users.iter().all(covers) || !stays_last {
            return None;
        }

        let gaps: Vec<_> = statements[last].domain.counters().map(|counter| (gap(counter), 1)).collect();
        let in_other_iterations = [1, -1].map(|sign| lexicographic(&gaps, sign, false)).concat();
        // The variable may start from the cell's old value, once in each life.
        let only_loads = matches!(statements[first].items[..], [Item::Inst(load)] if self.nest.places.contains_key(&load))
            && statements[first].domain.depth() == gaps.len();
        let starts_it = |access: AccessId| access.0 == first && only_loads && !self.access(access).writes;
        let mut needs = Needs::default();
        for statement in 0..statements.len() {
            let Some(conflicts) = self.conflicts((statement, last)) else { continue };
            for &(other, _) in conflicts.accesses.iter().filter(|pair| pair.1 == store) {
                let is_own = other == store || starts_it(other);
                let ways = if is_own { in_other_iterations.clone() } else { vec![Relation::default()] };
                if let Some(pairs) = self.pairs((statement, last), ways) {
                    self.separate(other, store, &pairs, &mut needs).ok()?;
                }
            }
        }
        Some((store, needs))
    }

    /// The access with which `statement` ends, if that stores a value like the variable's, once in
    /// each of its lives.
    fn final_store(&self, statement: &Statement, variable: usize) -> Option<usize> {
        let (&Item::Inst(store), data) = (statement.items.last()?, &self.nest.variables[variable]) else {
            return None;
        };
        let fits = self.scene.func.accessed(self.scene.cx, store)?.1 == data.ty
            && self.nest.is_invariant(self.nest.places.get(&store)?.base)
            && statement.domain.depth() == data.depth
            && !statement.writes_variable(variable);
        statement.accesses.iter().position(|access| access.inst == store && access.writes).filter(|_| fits)
    }
}
