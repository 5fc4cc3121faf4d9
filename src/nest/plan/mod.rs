//! Proposes schedules, and keeps the cheapest that is legal. Nothing here touches the IR.
//!
//! Each transformation is a way to make candidates. They all meet the same [`Prover`] and the same
//! [`CostModel`], in [`Planner::choose`].

mod distribute;
mod fuse;
mod jam;
mod order;
mod payoff;
mod reshape;
mod short;
mod tile;
mod wave;

use std::ops::RangeInclusive;

pub use self::reshape::Reshaping;
use super::hints::Transformation;
use super::lift::Scene;
use super::memo::Memo;
use super::model::Nest;
use super::poly::{Poly, Var};
use super::price::{CostModel, Target};
use super::prove::Prover;
use super::refusal::Refusal;
use super::schedule::{Band, Kind, Node, Schedule};
use super::storage::layouts;
use crate::analysis::Loop;

/// What a pass lets the planner do.
#[derive(Clone, Debug)]
pub struct Policy {
    pub transformations: &'static [Transformation],
    /// Transforms whatever is legal, at any cost.
    pub forced: bool,
    /// Allows a run-time test, with the original loops as the fallback.
    pub may_version: bool,
    /// Allows a copy of a small nest for each of the shortest trip counts.
    pub may_specialise: bool,
    /// The share of a region's cycles that a plan must save.
    pub least_gain: f64,
    pub trusts_subscripts: bool,
    pub line_bytes: Option<u32>,
    /// The most iterations that fusion may peel.
    pub peel_limit: Option<u32>,
    /// The depths of the nests that interchange looks at.
    pub depths: RangeInclusive<usize>,
    pub tile_size: Option<u32>,
    pub jam_factor: Option<u32>,
}

impl Policy {
    pub fn allows(&self, transformation: Transformation) -> bool {
        self.transformations.contains(&transformation)
    }
}

/// One transformation of some loops, made or refused.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub transformation: Transformation,
    pub loops: Vec<Loop>,
    pub outcome: Result<Change, Refusal>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// The second loop runs this many iterations behind, unless that depends on run-time values.
    Fused {
        shift: Option<i128>,
        reversed: bool,
        in_strips: bool,
    },
    /// The first loop now runs inside the others.
    Sunk {
        expands_scalars: bool,
        reshaping: Option<Reshaping>,
    },
    Distributed {
        parts: usize,
    },
    Jammed {
        factor: u32,
        reshaping: Option<Reshaping>,
    },
    Tiled {
        size: u32,
    },
    /// The first loop runs in strips inside the second, which is skewed to allow that.
    Wavefront {
        size: u32,
        skew: u32,
    },
}

/// A schedule for part of a nest, and how it came about.
#[derive(Clone)]
pub struct Draft {
    pub schedule: Schedule,
    pub decisions: Vec<Decision>,
    /// Whether a flag or a loop's metadata, rather than the cost model, asked for any of it.
    pub is_forced: bool,
}

impl Draft {
    fn of(nodes: Vec<Node>) -> Self {
        Self { schedule: Schedule(nodes), decisions: Vec::new(), is_forced: false }
    }

    fn adopt(&mut self, candidate: Candidate) {
        self.schedule = candidate.schedule;
        self.decisions.extend(candidate.decisions);
    }

    /// Improves each top-level node on its own.
    fn map_nodes(mut self, improve: impl Fn(Self) -> Self) -> Self {
        for node in std::mem::take(&mut self.schedule.0) {
            let part = improve(Self::of(vec![node]));
            self.schedule.0.extend(part.schedule.0);
            self.decisions.extend(part.decisions);
            self.is_forced |= part.is_forced;
        }
        self
    }
}

struct Candidate {
    schedule: Schedule,
    decisions: Vec<Decision>,
}

/// How many of the cheapest candidates get a proof before the planner gives up.
const MAX_PROOFS: usize = 16;
/// The length of the strips that bound the temporaries of scalar expansion.
const STRIP: u32 = 512;

pub struct Planner<'a> {
    scene: &'a Scene<'a>,
    nest: &'a Nest,
    policy: &'a Policy,
    pub prover: Prover<'a>,
    pub model: CostModel<'a>,
    sizes: [f64; 2],
    prices: Memo<Schedule, Result<[f64; 2], Refusal>>,
    jams: Memo<Schedule, Draft>,
}

impl<'a> Planner<'a> {
    pub fn new(scene: &'a Scene<'a>, nest: &'a Nest, policy: &'a Policy) -> Self {
        let model = CostModel::new(scene, nest, Target::of(scene.cx, scene.func, policy.line_bytes));
        let prover = Prover::new(scene, nest, policy.trusts_subscripts);
        Self {
            scene,
            nest,
            policy,
            prover,
            sizes: model.nominal_sizes(),
            model,
            prices: Memo::new(),
            jams: Memo::new(),
        }
    }

    /// Order comes first, since it decides what can be vectorised; then what shares a loop; then
    /// reuse in registers and in caches.
    pub fn plan(&self) -> Draft {
        let allows = |transformation| self.policy.allows(transformation);
        let mut draft = Draft::of(Schedule::original(self.nest).0);
        if allows(Transformation::Interchange) {
            draft = draft.map_nodes(|part| self.reorder_unless_jam_is_better(part));
        }
        if allows(Transformation::Distribution) {
            draft = draft.map_nodes(|part| self.distribute(part));
        }
        if allows(Transformation::Fusion) {
            draft = self.fuse(draft);
        }
        if allows(Transformation::Jam) {
            draft = draft.map_nodes(|part| self.jam(&part.schedule));
        }
        if allows(Transformation::Tiling) {
            draft = draft.map_nodes(|part| self.tile(part));
        }
        draft
    }

    /// Interchange and unroll-and-jam both break up a recurrence, and only one of them may suit.
    fn reorder_unless_jam_is_better(&self, original: Draft) -> Draft {
        let reordered = self.reorder(original.clone());
        if !self.policy.allows(Transformation::Jam)
            || reordered.is_forced
            || reordered.schedule == original.schedule
        {
            return reordered;
        }
        let [kept, moved] = [&original, &reordered].map(|draft| self.jam(&draft.schedule).schedule);
        if self.relative_cost(&moved, &kept).is_ok_and(|ratio| ratio <= 1.0) { reordered } else { original }
    }

    fn cycles(&self, schedule: &Schedule) -> Result<[f64; 2], Refusal> {
        self.prices.get(schedule, || self.cycles_at(schedule, self.sizes))
    }

    fn cycles_at<const N: usize>(&self, schedule: &Schedule, sizes: [f64; N]) -> Result<[f64; N], Refusal> {
        Ok(self.model.cycles(schedule, &layouts(self.scene.cx, self.nest, schedule)?, sizes))
    }

    /// The cycles of `new` over those of `old`, averaged over the nominal sizes.
    pub fn relative_cost(&self, new: &Schedule, old: &Schedule) -> Result<f64, Refusal> {
        Ok(ratio(self.cycles(new)?, self.cycles(old)?))
    }

    /// The cheapest legal candidate that costs at most `limit` times what `current` does.
    fn choose(
        &self,
        current: &Schedule,
        candidates: Vec<Candidate>,
        limit: f64,
    ) -> Result<Candidate, Refusal> {
        let (old, mut refusal) = (self.cycles(current)?, None);
        let mut priced = Vec::new();
        for candidate in candidates {
            match self.cycles(&candidate.schedule) {
                Ok(new) => priced.push((ratio(new, old), candidate)),
                Err(storage) => refusal = refusal.or(Some(storage)),
            }
        }
        refusal = if priced.is_empty() { refusal } else { None };
        for (cost, candidate) in &priced {
            tracing::debug!(target: "loop_nest", "{cost:.2} of the cycles: {}", candidate.schedule);
        }
        priced.retain(|entry| entry.0 <= limit);
        // Candidates come simplest first, and a later one must be clearly cheaper.
        priced.sort_by_key(|entry| (entry.0.ln() / TOLERANCE).round() as i64);
        for (_, candidate) in priced.into_iter().take(MAX_PROOFS) {
            match self.prover.prove(&candidate.schedule) {
                Ok(_) => return Ok(candidate),
                Err(reason) => refusal = refusal.or(Some(reason)),
            }
        }
        Err(refusal.unwrap_or(Refusal::Unprofitable))
    }

    /// `nodes` in the place of the band at `path`, in strips if they need temporaries.
    fn with_bounded_storage(
        &self,
        schedule: &Schedule,
        path: &[usize],
        nodes: Vec<Node>,
    ) -> (Schedule, bool) {
        let (plain, axis) = (schedule.replacing(path, nodes.clone()), schedule.band(path).axis);
        if layouts(self.scene.cx, self.nest, &plain).is_ok() || is_in_strips(schedule, path, axis) {
            return (plain, false);
        }
        let strip = Kind::Tiles(self.policy.tile_size.unwrap_or(STRIP));
        (schedule.replacing(path, vec![Band::node(axis, strip, nodes)]), true)
    }

    /// The first and the last value of a band's axis for its first statement.
    fn ends_of(&self, band: &Band) -> (Poly, Poly) {
        let leaf = band.first_leaf();
        let placement = leaf.on(band.axis);
        let span = &self.nest.counted(placement.counter).span;
        let [first, last] = [&span.first, &span.limit]
            .map(|end| leaf.along_axes(&(end * placement.direction + &placement.offset)));
        if placement.direction < 0 { (last, first) } else { (first, last) }
    }

    /// Whether every iteration of `band` writes the same cells.
    fn writes_in_place(&self, band: &Band) -> bool {
        band.leaves().all(|leaf| {
            let mut written = self.nest.statements[leaf.statement].written_places();
            written.all(|place| !leaf.along_axes(&place.offset).mentions(band.axis))
        })
    }

    fn permits(&self, band: &Band, transformation: Transformation) -> bool {
        band.counters().into_iter().all(|counter| self.nest.counted(counter).hints.allows(transformation))
    }

    fn is_requested(&self, band: &Band, transformation: Transformation) -> bool {
        band.counters().into_iter().any(|counter| self.nest.counted(counter).hints.forces(transformation))
    }

    /// Names each band by the first loop of the source that it runs.
    fn decision(
        &self,
        transformation: Transformation,
        bands: &[&Band],
        outcome: Result<Change, Refusal>,
    ) -> Decision {
        let loops = bands.iter().map(|band| self.nest.counted(band.counters()[0]).source).collect();
        Decision { transformation, loops, outcome }
    }
}

/// If the order of the accesses is all that stands against the `plain` move, tries it `reshaped`.
fn or_reshaped(
    plain: Result<Candidate, Refusal>,
    reshaped: impl FnOnce() -> Option<Candidate>,
) -> Result<Candidate, Refusal> {
    plain.or_else(|refusal| refusal.is_reversal().then(reshaped).flatten().ok_or(refusal))
}

/// Costs that differ by less than this share are alike.
const TOLERANCE: f64 = 0.03;

fn ratio(new: [f64; 2], old: [f64; 2]) -> f64 {
    (new[0] / old[0] + new[1] / old[1]) / 2.0
}

/// Whether a band around the one at `path` already cuts `axis` into strips.
fn is_in_strips(schedule: &Schedule, path: &[usize], axis: Var) -> bool {
    schedule.bands_to(path).any(|band| band.axis == axis && band.kind.is_strip())
}
