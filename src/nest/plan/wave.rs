//! Tiling in time: a few sweeps go through a grid together, each some rows behind the last, so
//! that it finds them in the cache.

use super::reshape::SKEWS;
use super::{Candidate, Change, Planner, is_in_strips};
use crate::nest::hints::Transformation::Tiling;
use crate::nest::schedule::{Band, Kind, Leaf, Node, Schedule};

/// How many sweeps go together.
const SIZES: [u32; 3] = [2, 4, 8];
/// Less is asked than of other tiles, since no inner loop gets shorter.
const WORTHWHILE: f64 = 0.92;

impl Planner<'_> {
    pub(super) fn best_wave(&self, schedule: &Schedule) -> Option<Candidate> {
        let paths = schedule.band_paths();
        let candidates: Vec<_> =
            paths.iter().filter_map(|path| self.waves(schedule, path)).flatten().collect();
        let limit = if self.policy.forced { f64::INFINITY } else { WORTHWHILE };
        (!candidates.is_empty()).then(|| self.choose(schedule, candidates, limit).ok())?
    }

    /// `None` unless the band at `path` sweeps the same grid again and again.
    fn waves(&self, schedule: &Schedule, path: &[usize]) -> Option<Vec<Candidate>> {
        let time = schedule.band(path);
        let [Node::Band(rows)] = &time.body[..] else { return None };
        let stays_in_place = |leaf: &Leaf| {
            let mut places =
                self.nest.statements[leaf.statement].accesses.iter().flat_map(|access| &access.place);
            places.all(|place| !place.offset.mentions(leaf.on(time.axis).counter))
        };
        let is_free = |band: &Band| band.kind == Kind::Points && self.permits(band, Tiling);
        let is_sweep =
            is_free(time) && is_free(rows) && rows.height() > 1 && time.leaves().all(stays_in_place);
        let wave = |size, skew| {
            let strip =
                Band::node(time.axis, Kind::Tiles(size), time.skewed(skew).sunk(&|_, depth| depth == 0));
            let decisions = vec![self.decision(Tiling, &[time, rows], Ok(Change::Wavefront { size, skew }))];
            Candidate { schedule: schedule.replacing(path, vec![strip]), decisions }
        };
        let sizes = self.policy.tile_size.map_or(SIZES.to_vec(), |size| vec![size]);
        (is_sweep && !is_in_strips(schedule, path, time.axis))
            .then(|| sizes.into_iter().flat_map(|size| SKEWS.map(|skew| wave(size, skew))).collect())
    }
}
