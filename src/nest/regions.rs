//! Picks the regions of a function to transform, and plans each.
//!
//! A run of sibling loops is planned as a whole, to see which of them belong together. Each such
//! group is then lifted again alone, so that it gets a run-time test and a fallback of its own.
//! Where a loop is left as it is, the loops inside it get their turn.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::hints::Transformation;
use super::lift::{Lifted, Scene, lift};
use super::model::{Nest, Place, Statement};
use super::plan::{Decision, Draft, Planner, Policy};
use super::refusal::Refusal;
use super::rewrite::{Blueprint, Rewrite};
use super::schedule::Schedule;
use super::storage::MAX_BYTES_IN_FUNCTION;
use crate::analysis::Loop;

/// The most sibling loops that are planned together.
pub const MAX_SIBLINGS: usize = 16;

#[derive(Default)]
pub struct Plans {
    /// In the order of the function.
    pub rewrites: Vec<Rewrite>,
    pub decisions: Vec<Decision>,
    /// The loops that could not be lifted, or that ended a region.
    pub obstacles: Vec<(Loop, Refusal)>,
}

struct Search<'a> {
    scene: &'a Scene<'a>,
    policy: &'a Policy,
    plans: Plans,
    /// For loops that were planned along with an earlier one: how many loops the group has that
    /// starts there, or zero if there is nothing to do.
    groups: FxHashMap<Loop, usize>,
    /// The bytes of stack that are left for temporaries.
    stack_room: u64,
}

pub fn plan_function(scene: &Scene, policy: &Policy) -> Plans {
    let (plans, groups) = Default::default();
    let mut search = Search { scene, policy, plans, groups, stack_room: MAX_BYTES_IN_FUNCTION };
    for lp in in_execution_order(scene) {
        if !scene.is_claimed(scene.loops.header(lp)) {
            search.visit(lp);
        }
    }
    search.plans
}

/// Each loop comes after every loop whose header dominates its own.
pub fn in_execution_order(scene: &Scene) -> Vec<Loop> {
    let mut loops = scene.loops.preorder();
    loops.sort_by_key(|&lp| scene.order[scene.loops.header(lp)]);
    loops
}

impl Search<'_> {
    fn visit(&mut self, lp: Loop) {
        let fuses = self.policy.allows(Transformation::Fusion);
        let most = self.groups.get(&lp).copied().unwrap_or(if fuses { MAX_SIBLINGS } else { 1 });
        if most == 0 || !self.has_prospects(lp) {
            return;
        }
        match lift(self.scene, lp, most, self.policy.may_version) {
            Ok(lifted) => self.plan(lifted),
            Err(refusal) => self.plans.obstacles.push((lp, refusal)),
        }
    }

    /// Spares the lift for a loop that nothing in the policy applies to.
    fn has_prospects(&self, lp: Loop) -> bool {
        let loops = &self.scene.loops;
        let applies = |transformation: &Transformation| match transformation {
            Transformation::Distribution => true,
            Transformation::Fusion => {
                let siblings = loops.parent(lp).map_or(loops.top_level(), |parent| loops.children(parent));
                let mut chain =
                    std::iter::successors(Some(lp), |&outer| loops.children(outer).first().copied());
                siblings.last() != Some(&lp) || chain.any(|outer| loops.children(outer).len() > 1)
            }
            _ => !loops.children(lp).is_empty(),
        };
        self.policy.transformations.iter().any(applies)
    }

    fn plan(&mut self, Lifted { nest, opaque, end }: Lifted) {
        let (first, is_regrouped) = (nest.roots[0], self.groups.contains_key(&nest.roots[0]));
        if !is_regrouped {
            self.plans.obstacles.extend(
                opaque.into_iter().chain(end.and_then(|refusal| Some((*nest.roots.last()?, refusal)))),
            );
        }
        if self.sets_apart_dense_nests(&nest) {
            return self.visit(first);
        }
        let planner = Planner::new(self.scene, &nest, self.policy);
        let draft = planner.plan();
        let groups = changed_roots(&nest, &draft.schedule);
        if matches!(&groups[..], [whole] if whole.len() == nest.roots.len()) {
            let blueprint = self.finish(&nest, &planner, draft);
            let short =
                blueprint.iter().flat_map(|main| main.for_short_loops(self.scene, &nest, &planner)).collect();
            drop(planner);
            if let Some(blueprint) = blueprint {
                self.scene.claim(&nest.blocks);
                self.plans.rewrites.push(Rewrite { nest, blueprint, short });
            }
            return;
        }
        self.plans.decisions.extend(draft.decisions.into_iter().filter(|decision| decision.outcome.is_err()));
        // A loop that was not counted, or that the region was too full to go on from, starts afresh.
        let is_counted = |&root: &Loop| nest.loops.iter().any(|counted| counted.source == root);
        let settled =
            if nest.roots.len() == MAX_SIBLINGS { &nest.roots[..MAX_SIBLINGS - 1] } else { &nest.roots[..] };
        self.groups.extend(settled.iter().copied().take_while(is_counted).map(|root| (root, 0)));
        self.groups.extend(groups.iter().map(|group| (nest.roots[group.start], group.len())));
        if groups.first().is_some_and(|group| group.start == 0) {
            self.visit(first);
        }
    }

    /// Beside the other transformations, fusion has nothing to add to a nest such as a matrix
    /// product. If the region has one among others, this cuts it into groups that leave those alone.
    fn sets_apart_dense_nests(&mut self, nest: &Nest) -> bool {
        let is_dense = |root| nest.statements.iter().any(|it| it.root == root && reuses_all_its_data(it));
        let roots: Vec<(Loop, bool)> =
            nest.roots.iter().zip(0..).map(|(&lp, root)| (lp, is_dense(root))).collect();
        let groups: Vec<_> = roots.chunk_by(|one, next| !one.1 && !next.1).collect();
        if self.policy.transformations.len() == 1 || self.policy.forced || groups.len() == 1 {
            return false;
        }
        for pair in groups.windows(2) {
            let (group, next) = (pair[0], pair[1][0].0);
            self.groups.insert(group[0].0, group.len());
            self.plans.decisions.push(Decision {
                transformation: Transformation::Fusion,
                loops: vec![group[group.len() - 1].0, next],
                outcome: Err(Refusal::Unprofitable),
            });
        }
        true
    }

    fn finish(&mut self, nest: &Nest, planner: &Planner, mut draft: Draft) -> Option<Blueprint> {
        let blueprint = planner.thresholds(&draft).and_then(|thresholds| {
            let blueprint = Blueprint::new(self.scene, nest, planner, &draft.schedule, thresholds)?;
            blueprint.reserve_stack(self.scene.cx, nest, &mut self.stack_room)?;
            Ok(blueprint)
        });
        if let Err(refusal) = blueprint {
            draft
                .decisions
                .iter_mut()
                .for_each(|decision| decision.outcome = decision.outcome.and(Err(refusal)));
        }
        self.plans.decisions.extend(draft.decisions);
        blueprint.ok()
    }
}

/// Whether it lies three loops deep, and each access stands still in one of them.
fn reuses_all_its_data(Statement { domain, accesses, .. }: &Statement) -> bool {
    let is_reused = |place: &Place| domain.counters().any(|counter| !place.offset.mentions(counter));
    domain.depth() > 2
        && !accesses.is_empty()
        && accesses.iter().all(|it| it.place.as_ref().is_some_and(is_reused))
}

/// The runs of outermost loops that `schedule` changes, each as short as it can be.
fn changed_roots(nest: &Nest, schedule: &Schedule) -> Vec<Range<usize>> {
    let original = Schedule::original(nest);
    let mut groups = Vec::<Range<usize>>::new();
    for node in schedule.0.iter().filter(|node| node.as_band().is_some() && !original.0.contains(node)) {
        let roots = node.leaves().map(|leaf| nest.statements[leaf.statement].root);
        let mut group = roots.clone().min().unwrap_or(0)..roots.max().unwrap_or(0) + 1;
        for other in groups
            .extract_if(.., |other| other.start < group.end && group.start < other.end)
            .collect::<Vec<_>>()
        {
            group = group.start.min(other.start)..group.end.max(other.end);
        }
        groups.push(group);
    }
    groups.sort_by_key(|group| group.start);
    groups
}
