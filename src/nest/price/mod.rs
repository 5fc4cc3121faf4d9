//! The one cost model: about how many cycles a schedule takes once `clang -O3` has compiled it.
//!
//! Trip counts that are only known at run time all get one nominal size. `compute` prices the
//! instructions and `traffic` the cache misses, and the two are added.

mod compute;
mod streams;
mod target;
mod traffic;
mod work;

use std::cell::RefCell;
use std::rc::Rc;

use self::streams::{Numbering, Stream};
pub use self::target::Target;
use self::work::Work;
use super::lift::Scene;
use super::memo::Memo;
use super::model::Nest;
use super::poly::Var;
use super::schedule::{Band, Leaf, Node, Schedule};
use super::storage::Layout;

pub struct CostModel<'a> {
    nest: &'a Nest,
    pub target: Target,
    /// By statement.
    work: Vec<Work>,
    /// By counter.
    trips: Vec<Trips>,
    numbering: RefCell<Numbering>,
    placed: Memo<Leaf, Rc<Placed>>,
}

/// How often a loop runs, on average.
#[derive(Clone, Copy)]
struct Trips {
    /// The most, if that does not depend on run-time values.
    constant: Option<f64>,
    /// Whether it is the same each time; a triangular loop makes half its most.
    is_steady: bool,
    /// The length of the shortest row of a fixed-size array that it runs along.
    row: f64,
}

impl Trips {
    fn fixed(self) -> Option<f64> {
        self.constant.filter(|_| self.is_steady)
    }
}

/// What is worked out once for each way of placing a statement.
struct Placed {
    leaf: Leaf,
    streams: Vec<Stream>,
}

/// One schedule at one size.
struct Pricing<'a> {
    model: &'a CostModel<'a>,
    layouts: &'a [Layout],
    /// By statement.
    placed: &'a [Option<Rc<Placed>>],
    size: f64,
}

impl<'a> CostModel<'a> {
    pub fn new(scene: &Scene, nest: &'a Nest, target: Target) -> Self {
        let work =
            nest.statements.iter().map(|statement| Work::of(scene.cx, scene.func, nest, statement)).collect();
        let mut trips = Vec::<Trips>::new();
        for counted in &nest.loops {
            let count = counted.trip_count();
            let most = |var: Var| trips.get(var.index()).filter(|_| var.is_counter())?.constant;
            let constant = count
                .vars()
                .try_fold(count.constant_term().max(1) as f64, |longest, var| Some(longest.max(most(var)?)));
            trips.push(Trips {
                constant,
                is_steady: count.is_invariant(),
                row: fixed_row(nest, counted.span.counter),
            });
        }
        let (numbering, placed) = (RefCell::default(), Memo::new());
        Self { nest, target, work, trips, numbering, placed }
    }

    /// Trip counts at which the largest arrays are in an outer cache, and at which they are in none.
    pub fn nominal_sizes(&self) -> [f64; 2] {
        let dimensions = self.nest.statements.iter().flat_map(|statement| {
            statement.accesses.iter().filter_map(|access| {
                let offset = &access.place.as_ref()?.offset;
                let symbolic = statement
                    .domain
                    .counters()
                    .filter(|counter| self.trips[counter.index()].constant.is_none());
                let mut strides: Vec<_> = symbolic
                    .map(|counter| offset.coefficient(counter))
                    .filter(|stride| !stride.is_zero())
                    .collect();
                strides.iter_mut().for_each(|stride| *stride = &*stride * &*stride);
                strides.sort();
                strides.dedup();
                Some(strides.len())
            })
        });
        match dimensions.max() {
            None | Some(0 | 1) => [50e3, 5e6],
            Some(2) => [500.0, 2500.0],
            Some(3) => [80.0, 300.0],
            _ => [40.0, 80.0],
        }
    }

    /// The cycles of `schedule` at each of `sizes`.
    pub fn cycles<const N: usize>(
        &self,
        schedule: &Schedule,
        layouts: &[Layout],
        sizes: [f64; N],
    ) -> [f64; N] {
        let placed = self.place_all(&schedule.0);
        sizes.map(|size| {
            let pricing = Pricing { model: self, layouts, placed: &placed, size };
            1.0 + pricing.compute(&schedule.0, &mut Vec::new()) + pricing.traffic(&schedule.0)
        })
    }

    /// The share of the cycles that go to cache misses, at one size.
    pub fn traffic_share(&self, schedule: &Schedule, size: f64) -> f64 {
        let pricing = Pricing { model: self, layouts: &[], placed: &self.place_all(&schedule.0), size };
        let traffic = pricing.traffic(&schedule.0);
        traffic / (1.0 + traffic + pricing.compute(&schedule.0, &mut Vec::new()))
    }

    /// Whether LLVM can be expected to vectorise a loop along `axis` with this body.
    pub fn vectorises(&self, axis: Var, body: &[Node]) -> bool {
        Pricing { model: self, layouts: &[], placed: &self.place_all(body), size: 1.0 }.vectorises(axis, body)
    }

    /// Whether part of the body could be vectorised, if it were not for the rest.
    pub fn mixes_vector_and_scalar_code(&self, band: &Band) -> bool {
        !self.vectorises(band.axis, &band.body)
            && band.body.chunks(1).any(|part| self.vectorises(band.axis, part))
    }

    fn place_all(&self, nodes: &[Node]) -> Vec<Option<Rc<Placed>>> {
        let mut placed = vec![None; self.nest.statements.len()];
        for leaf in nodes.iter().flat_map(Node::leaves) {
            placed[leaf.statement] = Some(self.place(leaf));
        }
        placed
    }

    fn place(&self, leaf: &Leaf) -> Rc<Placed> {
        self.placed.get(leaf, || {
            let streams = self.numbering.borrow_mut().streams(&self.nest.statements[leaf.statement], leaf);
            Rc::new(Placed { leaf: leaf.clone(), streams })
        })
    }
}

/// How many steps of `counter` fit in one step of a longer constant stride of the same access.
fn fixed_row(nest: &Nest, counter: Var) -> f64 {
    let rows = nest.places.values().filter(|place| place.offset.slope(counter) != 0).flat_map(|place| {
        let own = place.offset.slope(counter).abs();
        let longer =
            place.offset.vars().filter(|var| var.is_counter()).map(|other| place.offset.slope(other).abs());
        longer.filter(move |&stride| stride >= 4 * own).map(move |stride| (stride / own) as f64)
    });
    rows.fold(f64::INFINITY, f64::min)
}

impl<'a> Pricing<'a> {
    fn placed(&self, leaf: &Leaf) -> &'a Placed {
        self.placed[leaf.statement].as_deref().expect("every leaf of the schedule was placed")
    }

    /// How many values `axis` takes for `leaf`, within one iteration of the bands `around`.
    fn extent(&self, leaf: &Leaf, axis: Var, around: &[&Band]) -> f64 {
        let trips = self.model.trips[leaf.on(axis).counter.index()];
        let average =
            trips.constant.unwrap_or(self.size.min(trips.row)) * if trips.is_steady { 1.0 } else { 0.5 };
        let strips = around.iter().filter(|band| band.axis == axis && band.kind.is_strip());
        strips.map(|band| f64::from(band.kind.width())).fold(average, f64::min).max(1.0)
    }

    fn iterations(&self, band: &Band, around: &[&Band]) -> f64 {
        let extent = band.leaves().map(|leaf| self.extent(leaf, band.axis, around)).fold(1.0, f64::max);
        (extent / f64::from(band.kind.width())).max(1.0)
    }
}
