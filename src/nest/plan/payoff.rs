//! Whether a whole plan pays, and from what trip counts on.

use super::reshape::pins_in_order;
use super::{Draft, Planner, TOLERANCE};
use crate::nest::hints::Transformation;
use crate::nest::model::Nest;
use crate::nest::poly::Poly;
use crate::nest::price::CostModel;
use crate::nest::refusal::Refusal;
use crate::nest::schedule::{Kind, Leaf, Located, Schedule};

/// Below this trip count the model's overheads are too rough to trust, and nothing is changed.
const LEAST_SIZE: f64 = 8.0;
/// The trip counts at which a plan is compared with the original, to place its threshold.
const TRIAL_SIZES: [f64; 6] = [LEAST_SIZE, 16.0, 32.0, 64.0, 256.0, 4096.0];
/// What a new order must save to be trusted, whatever share of the whole that is.
const MARGIN_CYCLES: f64 = 100.0;
/// What a run-time test costs at least, and for each comparison.
const TEST_CYCLES: (f64, f64) = (10.0, 2.0);
/// How long the innermost loop must be: if it is newly so, enough to fill a vector or two.
const SHORTEST_NEW_INNER_LOOP: i128 = 8;
const SHORTEST_INNER_LOOP: i128 = 4;
/// If copies start and end at different iterations of it, enough to outweigh those.
const SHORTEST_RAGGED_LOOP: i128 = 24;
/// If it is a jammed recurrence along rows, too long for the processor to overlap two rows unaided.
const SHORTEST_JAMMED_SWEEP: i128 = 24;
/// If it loads a row that was stored just before, enough for those stores to have reached the cache.
const SHORTEST_RELOADED_ROW: i128 = 48;

impl Planner<'_> {
    /// The conditions under which the draft is worth running in place of the original.
    pub fn thresholds(&self, draft: &Draft) -> Result<Vec<Poly>, Refusal> {
        let mut thresholds = if draft.is_forced { Vec::new() } else { self.least_sizes(draft)? };
        thresholds.extend(pins_in_order(&draft.schedule).into_iter().filter(|_| self.nest.facts.may_assume));
        thresholds.retain(|threshold| !self.nest.facts.implies(&[], threshold));
        Ok(thresholds)
    }

    fn least_sizes(&self, draft: &Draft) -> Result<Vec<Poly>, Refusal> {
        let (nest, original) = (self.nest, Schedule::original(self.nest));
        let needs = self.prover.prove(&draft.schedule)?;
        let comparisons = needs.size() + nest.facts.assumptions.len();
        let extents = needs.bases.iter().flat_map(|pair| [&pair.0, &pair.1]).chain(&needs.distinct_rows);
        let row_loops = extents.filter(|extent| nest.table(extent.base).is_some()).count();
        let test = |size: f64| match comparisons {
            0 => 0.0,
            _ => TEST_CYCLES.0 + TEST_CYCLES.1 * (comparisons as f64 + row_loops as f64 * size),
        };
        let only_fuses = draft
            .decisions
            .iter()
            .all(|it| it.outcome.is_err() || it.transformation == Transformation::Fusion);
        // LLVM unrolls a tiny nest completely, and then its order hardly matters.
        let margin = if only_fuses { 0.0 } else { MARGIN_CYCLES };
        let (old, new) = (self.cycles(&original)?, self.cycles(&draft.schedule)?);
        if (0..2).map(|size| (new[size] + test(self.sizes[size]) + margin) / old[size]).sum::<f64>() / 2.0
            > 1.0 + TOLERANCE - self.policy.least_gain
        {
            return Err(Refusal::Unprofitable);
        }

        let (old, new) =
            (self.cycles_at(&original, TRIAL_SIZES)?, self.cycles_at(&draft.schedule, TRIAL_SIZES)?);
        let tolerance = 1.0 + TOLERANCE - self.policy.least_gain.min(0.0);
        let loses = |&trial: &usize| {
            TRIAL_SIZES[trial] < self.sizes[0]
                && new[trial] + test(TRIAL_SIZES[trial]) > old[trial] * tolerance
        };
        let size = (0..TRIAL_SIZES.len()).rfind(loses).map_or(LEAST_SIZE, |trial| 2.0 * TRIAL_SIZES[trial]);
        // Plain fusion loses a few cycles at most, which is not worth a second copy of the loops.
        if !nest.facts.may_assume || (only_fuses && comparisons == 0 && size <= 64.0) {
            return Ok(Vec::new());
        }
        let located = draft.schedule.located();
        let unpinned = located.iter().filter(|at| !at.leaf.is_pinned());
        let deepest = unpinned.max_by_key(|at| at.leaf.placements.len()).expect("a loop has a statement");
        Ok(inner_loop_threshold(nest, &self.model, deepest)
            .into_iter()
            .chain(work_threshold(nest, deepest, size))
            .collect())
    }
}

/// The most trips that each loop around a statement makes.
fn most_trips<'a>(nest: &'a Nest, at: &Located) -> impl Iterator<Item = Option<Poly>> + 'a {
    let domain = &nest.statements[at.leaf.statement].domain;
    domain.counters().map(|counter| domain.upper_bound(&nest.counted(counter).trip_count(), &mut Vec::new()))
}

/// One comparison, which sends most small cases away before anything else is computed.
fn inner_loop_threshold(nest: &Nest, model: &CostModel, at: &Located) -> Option<Poly> {
    let innermost = at.bands.iter().rfind(|band| band.kind == Kind::Points)?;
    let level = at.leaf.level_of(innermost.axis).filter(|_| at.leaf.placements.len() > 1)?;
    let row = at.leaf.placements[level.saturating_sub(1)].axis;
    let rows = at.bands.iter().rfind(|band| band.axis == row && level > 0);
    let lags =
        |leaf: &Leaf| leaf.on(row).offset != at.leaf.on(row).offset || !leaf.on(row).offset.is_invariant();
    let mut written = nest.statements[at.leaf.statement].written_places();
    let is_jammed_sweep = at.bands.iter().any(|band| band.kind == Kind::Unrolled)
        && written.any(|place| place.offset.mentions(at.leaf.placements[level].counter))
        && !model.vectorises(innermost.axis, &innermost.body);
    let shortest = match () {
        () if rows.is_some_and(|rows| rows.leaves().any(lags)) => SHORTEST_RELOADED_ROW,
        () if innermost.is_ragged() => SHORTEST_RAGGED_LOOP,
        () if is_jammed_sweep => SHORTEST_JAMMED_SWEEP,
        () if level + 1 < at.leaf.placements.len() => SHORTEST_NEW_INNER_LOOP,
        () => SHORTEST_INNER_LOOP,
    };
    most_trips(nest, at)
        .nth(level)?
        .filter(|trips| trips.as_constant().is_none())
        .map(|trips| trips - shortest)
}

/// There must be as many instances as if each loop of unknown length made `size` trips. Constants
/// are left out of the counts, which keeps the test short.
fn work_threshold(nest: &Nest, at: &Located, size: f64) -> Option<Poly> {
    // However often a short nest is repeated, it stays short.
    let statement = &nest.statements[at.leaf.statement];
    let is_repetition = |counter| {
        let mut places = statement.accesses.iter().map(|access| access.place.as_ref());
        places.len() > 0 && places.all(|place| place.is_some_and(|place| !place.offset.mentions(counter)))
    };
    let counted =
        most_trips(nest, at).zip(statement.domain.counters()).filter(|entry| !is_repetition(entry.1));
    let unknown = counted.filter_map(|entry| entry.0).filter(|trips| trips.as_constant().is_none());
    let (work, least) = unknown.fold((Poly::from(1), 1.0), |(work, least), trips| {
        (work * (&trips - trips.constant_term()), least * size)
    });
    (work.is_invariant() && work.as_constant().is_none() && work.terms().len() <= 4)
        .then(|| work - (least / 2.0).min(1e6) as i128)
}
