//! The cycles that go to cache misses.
//!
//! A loop reuses what one of its iterations touches if that fits in the cache. If so, it costs its
//! footprint once; if not, each iteration pays again.

use smallvec::SmallVec;

use super::streams::{Stream, Stride};
use super::target::CACHES;
use super::{Placed, Pricing};
use crate::nest::poly::Var;
use crate::nest::schedule::{Band, Node};

/// A stream, and how many values each axis takes in the part of the schedule under study.
struct Sweep<'a> {
    stream: &'a Stream,
    placed: &'a Placed,
    extents: SmallVec<[(Var, f64); 4]>,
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
        let (sweeps, misses) = self.sweep_all(nodes, &mut Vec::new());
        let whole = self.footprint(&sweeps);
        (0..CACHES.len()).map(|level| whole.overflow(level) * misses[level]).sum()
    }

    fn sweep_all<'n>(&self, nodes: &'n [Node], around: &mut Vec<&'n Band>) -> (Vec<Sweep<'a>>, Misses) {
        let (mut sweeps, mut misses) = (Vec::new(), Misses::default());
        for node in nodes {
            let (own, own_misses) = match node {
                Node::Band(band) => self.sweep_band(band, around),
                Node::Leaf(leaf) => {
                    let placed = self.placed(leaf);
                    let own: Vec<_> = placed
                        .streams
                        .iter()
                        .map(|stream| Sweep { stream, placed, extents: SmallVec::new() })
                        .collect();
                    let footprint = self.footprint(&own);
                    (own, std::array::from_fn(|level| footprint.cycles(level)))
                }
            };
            sweeps.extend(own);
            misses = std::array::from_fn(|level| misses[level] + own_misses[level]);
        }
        (sweeps, misses)
    }

    fn sweep_band<'n>(&self, band: &'n Band, around: &mut Vec<&'n Band>) -> (Vec<Sweep<'a>>, Misses) {
        around.push(band);
        let (mut sweeps, inner) = self.sweep_all(&band.body, around);
        around.pop();
        let one_iteration = self.footprint(&sweeps);
        for sweep in &mut sweeps {
            sweep.extents.retain(|entry| entry.0 != band.axis);
            sweep.extents.push((band.axis, self.extent(&sweep.placed.leaf, band.axis, around)));
        }
        let (whole, iterations) = (self.footprint(&sweeps), self.iterations(band, around));
        let misses = std::array::from_fn(|level| {
            let lost = one_iteration.overflow(level);
            (1.0 - lost) * whole.cycles(level) + lost * iterations * inner[level]
        });
        (sweeps, misses)
    }

    /// Each group counts once, as its largest sweep, for each of its rows that it does not run into.
    fn footprint(&self, sweeps: &[Sweep]) -> Footprint {
        let mut parts = SmallVec::<[((usize, usize), Footprint, bool); 16]>::new();
        for sweep in sweeps {
            let (own, covers_rows) = self.shape(sweep);
            let key = (sweep.stream.group, if covers_rows { usize::MAX } else { sweep.stream.row });
            match parts.iter_mut().find(|part| part.0 == key) {
                Some(part) => {
                    (part.1, part.2) =
                        (if own.bytes > part.1.bytes { own } else { part.1 }, part.2 || sweep.stream.writes)
                }
                None => parts.push((key, own, sweep.stream.writes)),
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

    /// The footprint of one sweep, and whether it goes across all the rows that its stream has.
    fn shape(&self, sweep: &Sweep) -> (Footprint, bool) {
        let line = self.model.target.line_bytes;
        let magnitude =
            |stride| if let Stride::Bytes(bytes) = stride { Stride::Bytes(f64::abs(bytes)) } else { stride };
        let moves = sweep
            .extents
            .iter()
            .filter_map(|&(axis, extent)| Some((magnitude(sweep.stream.stride(axis)?), extent)));
        let mut moves: SmallVec<[(Stride, f64); 4]> = moves.collect();
        moves.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
        let (mut length, mut runs) = (sweep.stream.bytes.unwrap_or(8.0 * self.size), 1.0);
        for alike in moves.chunk_by(|a, b| a.0 == b.0) {
            let extent = alike.iter().map(|entry| entry.1 - 1.0).sum::<f64>() + 1.0;
            match alike[0].0 {
                Stride::Bytes(stride) if stride <= length.max(2.0 * line) => {
                    length += stride * (extent - 1.0)
                }
                _ => runs *= extent,
            }
        }
        let is_long = |stride: Stride| !matches!(magnitude(stride), Stride::Bytes(bytes) if bytes <= line);
        let long_strides = sweep.stream.strides.iter().filter(|entry| is_long(entry.1)).count();
        let covers_rows =
            long_strides > 0 && moves.iter().filter(|entry| is_long(entry.0)).count() == long_strides;
        // A short run still takes a place in the TLB, and fills the sets of a cache unevenly.
        let lines = runs * (length / line).max(1.0);
        (Footprint { bytes: runs * length.max(2.0 * line), lines, runs }, covers_rows)
    }
}
