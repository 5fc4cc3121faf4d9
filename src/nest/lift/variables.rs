//! Lets the two ends of a copy share a variable wherever their lives do not overlap.
//!
//! An accumulator thus becomes one variable however many loops and phis it passes through.

use rustc_hash::FxHashMap;

use super::steps::Steps;
use super::{Lifter, ScopeKind};
use crate::nest::model::Scalar;

/// From a definition to its last use. Step `k` reads at time `2k` and writes at `2k + 1`.
#[derive(Clone, Copy)]
struct Life {
    scalar: Scalar,
    start: usize,
    end: usize,
    /// What the definition copies, if it is a copy.
    copy_of: Option<Scalar>,
}

impl Life {
    fn clobbers(&self, other: &Self) -> bool {
        (other.start..other.end).contains(&self.start) && self.copy_of != Some(other.scalar)
    }
}

/// Sets of scalars that can share storage.
pub(super) struct Classes {
    class_of: FxHashMap<Scalar, usize>,
    lives: Vec<Vec<Life>>,
}

impl Classes {
    pub fn of(&self, scalar: Scalar) -> usize {
        self.class_of[&scalar]
    }

    /// Whether the class holds more than the result of one instruction.
    pub fn is_shared(&self, class: usize) -> bool {
        self.lives[class].len() > 1
    }

    fn merge_if_apart(&mut self, first: Scalar, second: Scalar) {
        let (kept, merged) = (self.of(first), self.of(second));
        let clash = |a: &Life| self.lives[merged].iter().any(|b| a.clobbers(b) || b.clobbers(a));
        if kept != merged && !self.lives[kept].iter().any(clash) {
            let moved = std::mem::take(&mut self.lives[merged]);
            self.class_of.extend(moved.iter().map(|life| (life.scalar, kept)));
            self.lives[kept].extend(moved);
        }
    }
}

impl Lifter<'_> {
    pub(super) fn coalesce(&self, steps: &Steps) -> Classes {
        let mut classes = self.lives(steps);
        let mut copies: Vec<_> = steps.list.iter().filter(|step| step.copied().is_some()).collect();
        // The copies that run most often get the first chance.
        copies.sort_by_key(|step| std::cmp::Reverse(self.scopes[step.scope].domain.depth()));
        for step in copies {
            classes.merge_if_apart(step.uses[0], step.defs[0]);
        }
        classes
    }

    /// One class for each scalar. Only what is handed to a phi has two lives.
    fn lives(&self, steps: &Steps) -> Classes {
        let mut classes = Classes { class_of: FxHashMap::default(), lives: Vec::new() };
        for (index, step) in steps.list.iter().enumerate() {
            for &scalar in &step.uses {
                let class = classes.of(scalar);
                let life = classes.lives[class].last_mut().expect("a class has a life");
                life.end = life.end.max(2 * index);
                if !matches!(scalar, Scalar::Incoming(_)) {
                    life.end = life.end.max(2 * self.end_of_loops_entered(steps, life.start / 2, step.scope));
                }
            }
            for &scalar in &step.defs {
                let class = *classes.class_of.entry(scalar).or_insert(classes.lives.len());
                classes.lives.resize(classes.lives.len().max(class + 1), Vec::new());
                let start = 2 * index + 1;
                let end =
                    if let Scalar::Incoming(_) = scalar { 2 * next_boundary(steps, index) } else { start };
                classes.lives[class].push(Life { scalar, start, end, copy_of: step.copied() });
            }
        }
        classes
    }

    /// A value that a loop uses, and that was defined before it, lives until the loop ends.
    fn end_of_loops_entered(&self, steps: &Steps, defined: usize, scope: usize) -> usize {
        let loops =
            self.scopes_around(scope).filter(|&scope| matches!(self.scopes[scope].kind, ScopeKind::Loop(_)));
        let entered = loops.map(|scope| &steps.extents[&scope]).filter(|extent| extent.start > defined);
        entered.map(|extent| extent.end).max().unwrap_or(0)
    }
}

/// What is handed to a phi lives at least until the edge: the next start or end of a scope.
fn next_boundary(steps: &Steps, index: usize) -> usize {
    let boundaries = steps.extents.values().flat_map(|extent| [extent.start, extent.end]);
    boundaries.filter(|&boundary| boundary > index).min().unwrap_or(index + 1)
}
