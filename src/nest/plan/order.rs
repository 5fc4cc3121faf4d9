//! Interchange: the best order of a nest, perfect or not.
//!
//! The one move sinks a loop to any depth. On its way it is distributed over whatever stands
//! between the loops, and its scalars are expanded. Moves are repeated while they pay.

use super::{Candidate, Change, Draft, Planner, Reshaping, or_reshaped};
use crate::nest::hints::Transformation::Interchange;
use crate::nest::refusal::Refusal;
use crate::nest::schedule::{Band, Kind, Node, Schedule};

const MAX_MOVES: usize = 12;
/// A move must bring the cost down to this share.
const WORTHWHILE: f64 = 0.95;

impl Planner<'_> {
    pub(super) fn reorder(&self, mut draft: Draft) -> Draft {
        let Some(root) = draft.schedule.0[0].as_band().filter(|root| root.height() > 1).cloned() else {
            return draft;
        };
        let refuse = |refusal| self.decision(Interchange, &[&root], Err(refusal));
        if !self.policy.depths.contains(&root.height()) {
            draft.decisions.push(refuse(Refusal::DepthLimit));
            return draft;
        }
        let limit = WORTHWHILE.max(1.0 - self.policy.least_gain);
        let mut outcome = self.make_move(&mut draft, limit);
        let is_requested = draft
            .schedule
            .band_paths()
            .iter()
            .any(|path| self.is_requested(draft.schedule.band(path), Interchange));
        if outcome.is_ok() {
            (1..MAX_MOVES).find(|_| self.make_move(&mut draft, WORTHWHILE).is_err());
        } else if self.policy.forced || is_requested {
            outcome = self.make_move(&mut draft, f64::INFINITY);
        }
        draft.is_forced = outcome.is_ok() && (self.policy.forced || is_requested);
        draft.decisions.extend(outcome.err().map(refuse));
        draft
    }

    fn make_move(&self, draft: &mut Draft, limit: f64) -> Result<(), Refusal> {
        let (schedule, paths) = (&draft.schedule, draft.schedule.band_paths());
        let plain =
            paths.iter().rev().flat_map(|path| self.ways_to_sink(schedule, path, schedule.band(path), None));
        let candidates: Vec<_> = plain.collect();
        if candidates.is_empty() {
            return Err(Refusal::Disabled);
        }
        let pinned = paths.iter().rev().filter_map(|path| {
            Some(self.ways_to_sink(
                schedule,
                path,
                &self.pinned(schedule.band(path))?,
                Some(Reshaping::Pinned),
            ))
        });
        let chosen = or_reshaped(self.choose(schedule, candidates, limit), || {
            self.choose(schedule, pinned.flatten().collect(), limit).ok()
        })?;
        draft.adopt(chosen);
        Ok(())
    }

    /// `band` is the one at `path`, after `reshaping`.
    fn ways_to_sink(
        &self,
        schedule: &Schedule,
        path: &[usize],
        band: &Band,
        reshaping: Option<Reshaping>,
    ) -> Vec<Candidate> {
        let children: Vec<&Band> = band.body.iter().filter_map(Node::as_band).collect();
        if band.kind != Kind::Points || !self.permits(band, Interchange) {
            return Vec::new();
        }
        let singly = children.iter().copied().map(Some).filter(|_| children.len() > 1);
        let mut candidates = Vec::<Candidate>::new();
        for only in [None].into_iter().chain(singly) {
            for height_below in (0..band.height() - 1).rev() {
                let enters = |inner: &Band, depth: usize| {
                    let is_chosen = depth > 0 || only.is_none_or(|only| std::ptr::eq(inner, only));
                    is_chosen && inner.height() > height_below && self.permits(inner, Interchange)
                };
                let Some(&first) = children.iter().find(|child| enters(child, 0)) else { continue };
                let (schedule, expands_scalars) =
                    self.with_bounded_storage(schedule, path, band.sunk(&enters));
                let entered = std::iter::successors(Some(first), |outer| {
                    outer.body.iter().filter_map(Node::as_band).find(|inner| enters(inner, 1))
                });
                let bands: Vec<&Band> = [band].into_iter().chain(entered).collect();
                let decisions =
                    vec![self.decision(Interchange, &bands, Ok(Change::Sunk { expands_scalars, reshaping }))];
                candidates.push(Candidate { schedule, decisions });
            }
        }
        candidates
    }
}
