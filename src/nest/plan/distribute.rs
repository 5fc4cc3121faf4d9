//! Distribution: one loop for each strongly connected component of a body's dependence graph.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::{Candidate, Change, Draft, Planner};
use crate::nest::hints::Transformation::Distribution;
use crate::nest::refusal::Refusal;
use crate::nest::schedule::{Band, Kind, Node, Schedule};

/// The graph is quadratic in the parts of a body.
const MAX_PARTS: usize = 24;
const WORTHWHILE: f64 = 0.8;

impl Planner<'_> {
    pub(super) fn distribute(&self, mut draft: Draft) -> Draft {
        // Splitting a band moves only the bands that come later in this order's reverse.
        let mut paths = draft.schedule.band_paths();
        paths.sort_unstable_by(|a, b| b.cmp(a));
        for path in paths {
            let band = draft.schedule.band(&path).clone();
            let is_requested = self.is_requested(&band, Distribution);
            if band.kind != Kind::Points || !(is_requested || (band.height() == 1 && band.body.len() > 1)) {
                continue;
            }
            let is_forced = self.policy.forced || is_requested;
            match self.best_distribution(&draft.schedule, &path, is_forced) {
                Ok(chosen) => {
                    draft.adopt(chosen);
                    draft.is_forced |= is_forced;
                }
                Err(refusal) => draft.decisions.push(self.decision(Distribution, &[&band], Err(refusal))),
            }
        }
        draft
    }

    fn best_distribution(
        &self,
        schedule: &Schedule,
        path: &[usize],
        is_forced: bool,
    ) -> Result<Candidate, Refusal> {
        let band = schedule.band(path);
        if !self.permits(band, Distribution) {
            return Err(Refusal::Disabled);
        }
        if band.body.len() > MAX_PARTS {
            return Err(Refusal::TooLarge);
        }
        let candidate = |groups: &[Vec<Node>]| {
            let nodes = groups.iter().map(|group| band.with_body(group.clone())).collect();
            let decisions =
                vec![self.decision(Distribution, &[band], Ok(Change::Distributed { parts: groups.len() }))];
            Candidate { schedule: self.with_bounded_storage(schedule, path, nodes).0, decisions }
        };
        // Without a recurrence to set apart there is nothing to gain, and no need for the graph.
        if !is_forced && !self.model.mixes_vector_and_scalar_code(band) {
            return Err(Refusal::Unprofitable);
        }
        let components = self.components(schedule, path)?;
        let merged = components
            .chunk_by(|a, b| self.model.vectorises(band.axis, a) == self.model.vectorises(band.axis, b));
        let merged: Vec<Vec<Node>> = merged.map(<[_]>::concat).collect();
        let groupings = [merged, components].into_iter().filter(|groups| groups.len() > 1);
        self.choose(
            schedule,
            groupings.map(|groups| candidate(&groups)).collect(),
            if is_forced { f64::INFINITY } else { WORTHWHILE },
        )
    }

    /// At least two, in an order that keeps the dependences between them.
    fn components(&self, schedule: &Schedule, path: &[usize]) -> Result<Vec<Vec<Node>>, Refusal> {
        let band = schedule.band(path);
        let (mut graph, mut reason) = (DiGraph::<usize, ()>::new(), Refusal::Unprofitable);
        let ids: Vec<_> = (0..band.body.len()).map(|index| graph.add_node(index)).collect();
        for (&from, &to) in
            ids.iter().flat_map(|from| ids.iter().map(move |to| (from, to))).filter(|(from, to)| from != to)
        {
            let reversed = [to, from].map(|id| band.with_body(vec![band.body[id.index()].clone()])).to_vec();
            let enclose = |nodes, outer: &Band| vec![outer.with_body(nodes)];
            if let Err(refusal) = self
                .prover
                .prove(&Schedule(schedule.bands_to(&path[..path.len() - 1]).rev().fold(reversed, enclose)))
            {
                graph.add_edge(from, to, ());
                reason = if from > to { refusal } else { reason };
            }
        }
        let mut pending: Vec<Vec<_>> = kosaraju_scc(&graph);
        pending.iter_mut().for_each(|component| component.sort_unstable());
        pending.sort_unstable();
        let mut ordered = Vec::new();
        // Of the components that wait for no other, the earliest in the source goes first.
        while let Some(next) = (0..pending.len()).find(|&next| {
            let others = pending.iter().enumerate().filter(|entry| entry.0 != next).flat_map(|entry| entry.1);
            others.into_iter().all(|&from| pending[next].iter().all(|&to| !graph.contains_edge(from, to)))
        }) {
            ordered.push(pending.remove(next).into_iter().map(|id| band.body[id.index()].clone()).collect());
        }
        if ordered.len() > 1 { Ok(ordered) } else { Err(reason) }
    }
}
