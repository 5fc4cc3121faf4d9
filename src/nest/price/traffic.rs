//! The cycles that go to cache misses.
//!
//! A loop reuses what one of its iterations touches if that fits in the cache. If so, it costs its
//! footprint once; if not, each iteration pays again.

use smallvec::SmallVec;

use super::streams::{Stream, Stride};
use super::target::CACHES;
use super::{Placed, Pricing};
use crate::nest::poly::Var;
use crate::nest::schedule::{Band, Leaf, Node};

/// What a stream covers in the part of the schedule under study.
struct Sweep<'a> {
    stream: &'a Stream,
    leaf: &'a Leaf,
    /// Whether it or a stream that it stands for writes.
    writes: bool,
    /// For each axis that it moves along: the size of a step, and how many values the axis takes.
    /// The shortest steps come first.
    moves: SmallVec<[(Var, Stride, f64); 4]>,
    footprint: Footprint,
    /// Sweeps of one group that have the same number here run into each other's rows.
    rows: usize,
}

#[derive(Clone, Copy, Default)]
struct Footprint {
    /// The room that it takes in a cache.
    bytes: f64,
    /// Lines to fetch or to write back.
    lines: f64,
    /// Stretches of adjacent lines.
    runs: f64,
}

type Misses = [f64; CACHES.len()];

impl Footprint {
    /// The share of it that is gone from a cache when it is next wanted. It rises gently, so that no
    /// plan wins by just fitting at a nominal size.
    fn overflow(self, level: usize) -> f64 {
        (self.bytes / CACHES[level].capacity - 0.7).clamp(0.0, 1.0)
    }

    fn cycles(self, level: usize) -> f64 {
        self.lines * CACHES[level].per_line + self.runs * CACHES[level].per_run
    }
}

impl<'a> Pricing<'a> {
    /// What fits in a cache as a whole is taken to be there from the last call.
    pub(super) fn traffic(&self, nodes: &[Node]) -> f64 {
        let (whole, misses) = self.sweep_all(nodes, &mut Vec::new(), &mut Vec::new());
        (0..CACHES.len()).map(|level| whole.overflow(level) * misses[level]).sum()
    }

    /// Adds the sweeps of `nodes` to `sweeps`.
    fn sweep_all<'n>(
        &self,
        nodes: &'n [Node],
        around: &mut Vec<&'n Band>,
        sweeps: &mut Vec<Sweep<'a>>,
    ) -> (Footprint, Misses) {
        let (start, mut last, mut misses) = (sweeps.len(), Footprint::default(), Misses::default());
        for node in nodes {
            let (own, own_misses) = match node {
                Node::Band(band) => self.sweep_band(band, around, sweeps),
                Node::Leaf(leaf) if leaf.is_pinned() => Default::default(),
                Node::Leaf(leaf) => self.sweep_leaf(self.placed(leaf), sweeps),
            };
            (last, misses) = (own, std::array::from_fn(|level| misses[level] + own_misses[level]));
        }
        (if nodes.len() == 1 { last } else { footprint(&sweeps[start..]) }, misses)
    }

    fn sweep_leaf(
        &self,
        Placed { leaf, streams }: &'a Placed,
        sweeps: &mut Vec<Sweep<'a>>,
    ) -> (Footprint, Misses) {
        let start = sweeps.len();
        for stream in streams {
            let is_alike = |other: &&mut Sweep| {
                (other.stream.group, other.stream.row, other.stream.bytes)
                    == (stream.group, stream.row, stream.bytes)
            };
            if let Some(alike) = sweeps[start..].iter_mut().find(is_alike) {
                alike.writes |= stream.writes;
                continue;
            }
            let (moves, footprint, rows) = Default::default();
            let mut sweep = Sweep { stream, leaf, writes: stream.writes, moves, footprint, rows };
            self.measure(&mut sweep);
            sweeps.push(sweep);
        }
        let own = footprint(&sweeps[start..]);
        (own, std::array::from_fn(|level| own.cycles(level)))
    }

    fn sweep_band<'n>(
        &self,
        band: &'n Band,
        around: &mut Vec<&'n Band>,
        sweeps: &mut Vec<Sweep<'a>>,
    ) -> (Footprint, Misses) {
        let start = sweeps.len();
        around.push(band);
        let (one_iteration, inner) = self.sweep_all(&band.body, around, sweeps);
        around.pop();
        for sweep in &mut sweeps[start..] {
            // Each strip of trailing sweeps starts from the same rows again.
            let skew = sweep.stream.trails.filter(|trails| trails.0 == band.axis).map(|trails| trails.1);
            if let Some(step) =
                sweep.stream.stride(band.axis).filter(|_| skew.is_none() || !band.kind.is_strip())
            {
                let (step, extent) = (step.magnitude(), self.extent(sweep.leaf, band.axis, around));
                sweep.moves.retain(|entry| entry.0 != band.axis);
                let place = sweep.moves.partition_point(|entry| entry.1 <= step);
                sweep.moves.insert(place, (band.axis, step, skew.unwrap_or(1.0) * extent));
                self.measure(sweep);
            }
        }
        let (whole, iterations) = (footprint(&sweeps[start..]), self.iterations(band, around));
        let misses = std::array::from_fn(|level| {
            let lost = one_iteration.overflow(level);
            (1.0 - lost) * whole.cycles(level) + lost * iterations * inner[level]
        });
        (whole, misses)
    }

    /// Works out the footprint of a sweep from its moves.
    fn measure(&self, sweep: &mut Sweep) {
        let line = self.model.target.line_bytes;
        let (mut length, mut runs) = (sweep.stream.bytes.unwrap_or(8.0 * self.size), 1.0);
        for alike in sweep.moves.chunk_by(|a, b| a.1 == b.1) {
            let extent = alike.iter().map(|entry| entry.2 - 1.0).sum::<f64>() + 1.0;
            match alike[0].1 {
                Stride::Bytes(stride) if stride <= length.max(2.0 * line) => {
                    length += stride * (extent - 1.0)
                }
                _ => runs *= extent,
            }
        }
        let Stream { subscripts, row, .. } = sweep.stream;
        let fixed = || subscripts.iter().filter(|entry| sweep.moves.iter().all(|own| own.1 != entry.0));
        let is_in_one_row = fixed().count() == subscripts.len();
        sweep.rows =
            if is_in_one_row { *row } else { fixed().fold(usize::MAX, |key, entry| key << 12 | entry.1) };
        // A short run still takes a place in the TLB, and fills the sets of a cache unevenly.
        let lines = runs * (length / line).max(1.0);
        sweep.footprint = Footprint { bytes: runs * length.max(2.0 * line), lines, runs };
    }
}

/// Each group counts once, as its largest sweep, for each of its rows that it does not run into.
fn footprint(sweeps: &[Sweep]) -> Footprint {
    let mut parts = SmallVec::<[((usize, usize), &Footprint, bool); 16]>::new();
    for sweep in sweeps {
        let key = (sweep.stream.group, sweep.rows);
        match parts.iter_mut().find(|part| part.0 == key) {
            Some((_, largest, is_written)) => {
                *largest = if sweep.footprint.bytes > largest.bytes { &sweep.footprint } else { largest };
                *is_written |= sweep.writes;
            }
            None => parts.push((key, &sweep.footprint, sweep.writes)),
        }
    }
    parts.iter().fold(Footprint::default(), |sum, &(_, part, is_written)| {
        let weight = if is_written { 1.7 } else { 1.0 };
        Footprint {
            bytes: sum.bytes + part.bytes,
            lines: sum.lines + weight * part.lines,
            runs: sum.runs + weight * part.runs,
        }
    })
}
