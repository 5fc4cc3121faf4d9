//! Tiling: cut an inner loop into strips, and run the loop over strips further out.
//!
//! One axis is tiled at a time, for as long as that keeps more of the working set in a cache.

use super::{Candidate, Change, Draft, Planner, is_in_strips};
use crate::nest::hints::Transformation::Tiling;
use crate::nest::poly::Var;
use crate::nest::schedule::{Band, Kind, Leaf, Node, Schedule};

const MAX_TILED_AXES: usize = 3;
/// The largest first, since it adds the least overhead.
const SIZES: [u32; 4] = [2048, 512, 128, 32];
const WORTHWHILE: f64 = 0.85;

impl Planner<'_> {
    pub(super) fn tile(&self, mut draft: Draft) -> Draft {
        let Some(root) = draft.schedule.0[0].as_band().filter(|root| root.height() > 1).cloned() else {
            return draft;
        };
        if let Some(wave) = self.best_wave(&draft.schedule) {
            draft.adopt(wave);
            draft.is_forced |= self.policy.forced;
        }
        for _ in 0..MAX_TILED_AXES {
            let misses_matter = self.policy.forced
                || self.model.traffic_share(&draft.schedule, self.sizes[1]) > 1.0 - WORTHWHILE;
            let paths = if misses_matter { draft.schedule.band_paths() } else { Vec::new() };
            let candidates = paths.iter().flat_map(|path| self.ways_to_tile(&draft.schedule, path)).collect();
            match self.choose(
                &draft.schedule,
                candidates,
                if self.policy.forced { f64::INFINITY } else { WORTHWHILE },
            ) {
                Ok(chosen) => draft.adopt(chosen),
                Err(refusal) => {
                    let is_untiled = draft.decisions.is_empty();
                    draft.decisions.extend(is_untiled.then(|| self.decision(Tiling, &[&root], Err(refusal))));
                    break;
                }
            }
            draft.is_forced |= self.policy.forced;
        }
        draft
    }

    /// Each way to put a loop over strips around the band at `path`, for an axis further in.
    fn ways_to_tile(&self, schedule: &Schedule, path: &[usize]) -> Vec<Candidate> {
        let (outer, mut candidates) = (schedule.band(path), Vec::new());
        if !matches!(outer.kind, Kind::Points | Kind::Jam(_)) || !self.permits(outer, Tiling) {
            return candidates;
        }
        for inner in bands_inside(outer) {
            if is_in_strips(schedule, path, inner.axis) || !self.permits(inner, Tiling) {
                continue;
            }
            // A loop that is in strips already, for its temporaries, only has them moved out.
            let sizes = match inner.kind {
                Kind::Tiles(_) if self.policy.forced => continue,
                Kind::Tiles(size) => {
                    self.policy.tile_size.map_or([size, size / 4].to_vec(), |size| vec![size])
                }
                _ => self.policy.tile_size.map_or(SIZES.to_vec(), |size| vec![size]),
            };
            let parts = outer.partitioned(&|leaf: &Leaf| leaf.level_of(inner.axis).is_some());
            for size in sizes {
                let wrap = |(has_axis, node): &(bool, Node)| match has_axis {
                    true => Band::node(inner.axis, Kind::Tiles(size), without_tiles(node, inner.axis)),
                    false => node.clone(),
                };
                let decisions = vec![self.decision(Tiling, &[inner, outer], Ok(Change::Tiled { size }))];
                candidates.push(Candidate {
                    schedule: schedule.replacing(path, parts.iter().map(wrap).collect()),
                    decisions,
                });
            }
        }
        candidates
    }
}

/// The outermost band along each axis that starts inside `outer`.
fn bands_inside(outer: &Band) -> Vec<&Band> {
    let (mut found, mut pending) = (Vec::<&Band>::new(), vec![outer]);
    while let Some(band) = pending.pop() {
        let is_new = band.axis != outer.axis
            && band.kind != Kind::Unrolled
            && found.iter().all(|other| other.axis != band.axis);
        found.extend(is_new.then_some(band));
        pending.extend(band.body.iter().rev().filter_map(Node::as_band));
    }
    found
}

fn without_tiles(node: &Node, axis: Var) -> Vec<Node> {
    let Node::Band(band) = node else { return vec![node.clone()] };
    let body = band.body.iter().flat_map(|child| without_tiles(child, axis)).collect();
    if band.axis == axis && matches!(band.kind, Kind::Tiles(_)) { body } else { vec![band.with_body(body)] }
}
