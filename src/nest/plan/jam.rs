//! Unroll-and-jam: a few iterations of one or two outer loops at once, in the innermost body.

use super::reshape::skewed;
use super::{Candidate, Change, Draft, Planner, Reshaping, TOLERANCE, or_reshaped};
use crate::nest::hints::Transformation::Jam;
use crate::nest::refusal::Refusal;
use crate::nest::schedule::{Band, Kind, Node, Path, Schedule};

/// How far out from the innermost loop to look.
const MAX_DISTANCE: usize = 3;
const SINGLE_FACTORS: [u32; 3] = [2, 4, 8];
const PAIRED_FACTORS: [[u32; 2]; 4] = [[2, 2], [2, 4], [4, 2], [4, 4]];
/// The most instructions that the cost model may unroll a nest to, and that a request may.
const MAX_CHOSEN_SIZE: usize = 400;
const MAX_REQUESTED_SIZE: usize = 20_000;
const WORTHWHILE: f64 = 0.85;

impl Planner<'_> {
    /// The answer is kept, since the choice of an order has mostly asked for it before.
    pub(super) fn jam(&self, schedule: &Schedule) -> Draft {
        self.jams.get(schedule, || self.jam_each_innermost_loop(Draft::of(schedule.0.clone())))
    }

    fn jam_each_innermost_loop(&self, mut draft: Draft) -> Draft {
        let first_statement = |schedule: &Schedule, path: &Path| schedule.band(path).first_leaf().statement;
        let mut statements: Vec<usize> =
            innermost_loops(&draft.schedule).map(|path| first_statement(&draft.schedule, &path)).collect();
        // The deepest loops choose first.
        while let Some(statement) = statements.pop() {
            let schedule = &draft.schedule;
            let Some(innermost) =
                innermost_loops(schedule).find(|path| first_statement(schedule, path) == statement)
            else {
                continue;
            };
            let outer = (1..innermost.len()).rev().map(|depth| Path::from_slice(&innermost[..depth]));
            let outer: Vec<Path> =
                outer.filter(|path| schedule.band(path).kind == Kind::Points).take(MAX_DISTANCE).collect();
            let outer: Vec<Path> = outer.into_iter().filter(|path| !holds_jam(schedule.band(path))).collect();
            if outer.is_empty() {
                continue;
            }
            let requested = outer.iter().find(|path| self.is_requested(schedule.band(path), Jam));
            let is_forced = requested.is_some() || self.policy.forced;
            let considered = requested.map_or(&outer[..], std::slice::from_ref);
            let plain = self.best_jam(schedule, considered, None, is_forced);
            match or_reshaped(plain, || self.reshaped_jam(schedule, &considered[0], is_forced)) {
                Ok(chosen) => {
                    draft.adopt(chosen);
                    draft.is_forced |= is_forced;
                }
                Err(refusal) => {
                    draft.decisions.push(self.decision(Jam, &[schedule.band(&considered[0])], Err(refusal)))
                }
            }
        }
        draft
    }

    fn reshaped_jam(&self, schedule: &Schedule, path: &Path, is_forced: bool) -> Option<Candidate> {
        let band = schedule.band(path);
        let pinned = self.pinned(band).map(|band| (band, Reshaping::Pinned));
        // Skewed copies of a loop that LLVM vectorises would load what was stored a few lanes aside,
        // unless the skew lines up what they write.
        let is_scalar = |inner: &Band| inner.height() == 1 && !self.model.vectorises(inner.axis, &inner.body);
        let are_scalar = band.body.iter().filter_map(Node::as_band).all(is_scalar);
        let skewed = skewed(band).filter(|(band, _)| is_forced || are_scalar || self.writes_in_place(band));
        pinned.into_iter().chain(skewed).find_map(|(band, reshaping)| {
            let reshaped = schedule.replacing(path, vec![Node::Band(band)]);
            self.best_jam(&reshaped, std::slice::from_ref(path), Some(reshaping), is_forced).ok()
        })
    }

    /// `outer` goes from the nearest loop outwards. `reshaping` is what `schedule` has had already.
    fn best_jam(
        &self,
        schedule: &Schedule,
        outer: &[Path],
        reshaping: Option<Reshaping>,
        is_forced: bool,
    ) -> Result<Candidate, Refusal> {
        let trials: Vec<_> =
            outer.iter().map(|path| self.try_jam(schedule, path, is_forced).map(|()| path)).collect();
        let outer: Vec<&Path> = trials.iter().copied().flatten().collect();
        if outer.is_empty() {
            trials[0]?;
        }
        let mut choices = Vec::new();
        for (index, &near) in outer.iter().enumerate() {
            let factors =
                self.fixed_factor(schedule.band(near)).map_or(SINGLE_FACTORS.to_vec(), |factor| vec![factor]);
            choices.extend(factors.into_iter().map(|factor| vec![(near, factor)]));
            for &far in &outer[index + 1..] {
                let pairs =
                    self.policy.jam_factor.map_or(PAIRED_FACTORS.to_vec(), |factor| vec![[factor; 2]]);
                choices.extend(pairs.into_iter().map(|[first, second]| vec![(far, first), (near, second)]));
            }
        }
        choices.sort_by_key(|jams| copies(jams));
        let size_limit = if is_forced { MAX_REQUESTED_SIZE } else { MAX_CHOSEN_SIZE };
        let fits = |jams: &Vec<(&Path, u32)>| {
            let leaves = schedule.band(jams[0].0).leaves();
            copies(jams)
                .saturating_mul(leaves.map(|leaf| self.nest.statements[leaf.statement].insts.len() + 1).sum())
                <= size_limit
        };
        choices.retain(fits);
        if choices.is_empty() && is_forced {
            return Err(Refusal::TooLarge);
        }
        let candidates = choices.into_iter().map(|jams| self.jammed(schedule, jams, reshaping)).collect();
        self.choose(schedule, candidates, if is_forced { f64::INFINITY } else { WORTHWHILE })
    }

    /// Whether one loop can be jammed with some gain. Only such loops are tried with each factor.
    fn try_jam(&self, schedule: &Schedule, path: &Path, is_forced: bool) -> Result<(), Refusal> {
        if !self.permits(schedule.band(path), Jam) {
            return Err(Refusal::Disabled);
        }
        let factor = self.fixed_factor(schedule.band(path)).unwrap_or(SINGLE_FACTORS[0]);
        let limit = if is_forced { f64::INFINITY } else { 1.0 - TOLERANCE };
        self.choose(schedule, vec![self.jammed(schedule, vec![(path, factor)], None)], limit).map(drop)
    }

    fn fixed_factor(&self, band: &Band) -> Option<u32> {
        let requested =
            band.counters().into_iter().find_map(|counter| self.nest.counted(counter).hints.jam_count);
        self.policy.jam_factor.or(requested).map(|factor| factor.max(2))
    }

    /// `jams` goes from the outside in. The inner one is made first, which leaves the other's path alone.
    fn jammed(
        &self,
        schedule: &Schedule,
        jams: Vec<(&Path, u32)>,
        reshaping: Option<Reshaping>,
    ) -> Candidate {
        // The copies that update one cell go innermost, where they follow each other.
        let stays_outside = self.writes_along(schedule.band(jams[0].0));
        let (mut schedule, mut decisions) = (schedule.clone(), Vec::new());
        for (path, factor) in jams.into_iter().rev() {
            let band = schedule.band(path);
            decisions.push(self.decision(Jam, &[band], Ok(Change::Jammed { factor, reshaping })));
            let enters = |inner: &Band, _| !(stays_outside && inner.kind == Kind::Unrolled);
            let copies = Band { kind: Kind::Unrolled, ..band.clone() }.sunk(&enters);
            schedule = schedule.replacing(path, vec![Band::node(band.axis, Kind::Jam(factor), copies)]);
        }
        Candidate { schedule, decisions }
    }

    /// Whether each iteration writes cells of its own.
    fn writes_along(&self, band: &Band) -> bool {
        band.body.iter().flat_map(Node::leaves).all(|leaf| {
            let (statement, level) = (&self.nest.statements[leaf.statement], leaf.level_of(band.axis));
            statement.written_places().all(|place| place.offset.mentions(leaf.on(band.axis).counter))
                && statement.writes.iter().all(|write| level < Some(self.nest.variables[write.0].depth))
        })
    }
}

/// Those that have not been jammed into, from the shallowest to the deepest.
fn innermost_loops(schedule: &Schedule) -> impl Iterator<Item = Path> {
    let is_plain =
        |band: &Band| band.kind == Kind::Points && band.body.iter().all(|node| node.as_band().is_none());
    schedule.band_paths().into_iter().filter(move |path| is_plain(schedule.band(path)))
}

fn holds_jam(band: &Band) -> bool {
    band.kind == Kind::Unrolled || band.body.iter().filter_map(Node::as_band).any(holds_jam)
}

fn copies(jams: &[(&Path, u32)]) -> usize {
    jams.iter().fold(1, |copies, jam| copies.saturating_mul(jam.1 as usize))
}
