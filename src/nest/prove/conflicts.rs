//! What two statements have in common, whatever the schedule.

use super::AccessId;
use crate::ir::Inst;
use crate::nest::lift::Scene;
use crate::nest::model::{Access, Nest};

/// All that might tie two statements' instances to their order.
pub struct Conflicts {
    /// Those that one writes and the other uses.
    pub variables: Vec<usize>,
    /// The pairs with a write among them that alias analysis does not tell apart.
    pub accesses: Vec<(AccessId, AccessId)>,
    pub ordered: Option<(Inst, Inst)>,
}

impl Conflicts {
    /// `None` if the two may run in any order.
    pub fn between(scene: &Scene, nest: &Nest, pair: (usize, usize)) -> Option<Self> {
        let (first, second) = (&nest.statements[pair.0], &nest.statements[pair.1]);
        let is_shared = |&variable: &usize| {
            (first.writes_variable(variable) && second.uses_variable(variable))
                || (second.writes_variable(variable) && first.uses_variable(variable))
        };
        let variables: Vec<usize> = (0..nest.variables.len()).filter(is_shared).collect();
        let may_conflict = |one: &Access, other: &Access| {
            (one.writes || other.writes) && scene.may_conflict(one.inst, other.inst)
        };
        let mut accesses = Vec::new();
        for (index, one) in first.accesses.iter().enumerate() {
            let others = second.accesses.iter().enumerate().filter(|entry| may_conflict(one, entry.1));
            accesses.extend(others.map(|entry| ((pair.0, index), (pair.1, entry.0))));
        }
        let ordered = first.ordered.zip(second.ordered);
        let is_free = variables.is_empty() && accesses.is_empty() && ordered.is_none();
        (!is_free).then_some(Self { variables, accesses, ordered })
    }
}
