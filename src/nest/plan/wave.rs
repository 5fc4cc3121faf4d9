//! Tiling in time: a few sweeps go through a grid together, each some rows behind the last, so
//! that it finds them in the cache.

use super::reshape::SKEWS;
use super::{Candidate, Change, Planner, is_in_strips};
use crate::nest::hints::Transformation::Tiling;
use crate::nest::schedule::{Band, Kind, Schedule};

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
        let time =
            Some(schedule.band(path)).filter(|time| time.height() > 2 && self.writes_in_place(time))?;
        let time = &self.with_boundaries(time)?;
        let rows = time.body[0].as_band()?;
        let is_free = |band: &Band| band.kind == Kind::Points && self.permits(band, Tiling);
        let is_sweep = is_free(time) && is_free(rows);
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
