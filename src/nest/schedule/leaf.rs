//! Where the instances of one statement lie along the axes of the loops around it.

use std::rc::Rc;

use crate::nest::poly::{Poly, Var};

/// **Invariant:** each of the placements' axes has one `Points` or `Unrolled` band above the leaf,
/// and no band above it has any other axis.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Leaf {
    pub statement: usize,
    /// One for each loop around the statement in the source, from the outermost in. One more may
    /// follow, which *pins* it to a single iteration of a loop that was not around it.
    pub placements: Rc<[Placement]>,
}

/// An instance runs when the axis is `direction * counter + offset`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    pub counter: Var,
    pub axis: Var,
    /// One or minus one; zero for a pin.
    pub direction: i128,
    /// Affine in the counters of the leaf's earlier placements.
    pub offset: Poly,
}

impl Leaf {
    pub fn is_pinned(&self) -> bool {
        self.placements.last().is_some_and(|placement| placement.direction == 0)
    }

    /// Which of the statement's loops, from the outermost, runs along `axis`.
    pub fn level_of(&self, axis: Var) -> Option<usize> {
        self.placements.iter().position(|placement| placement.axis == axis)
    }

    pub fn on(&self, axis: Var) -> &Placement {
        &self.placements[self.level_of(axis).expect("a leaf has the axis of each band above it")]
    }

    /// A polynomial of the statement's counters, as one of the axes.
    pub fn along_axes(&self, poly: &Poly) -> Poly {
        poly.substitute(|var| {
            let placement = self.placements.iter().find(|at| at.counter == var && at.direction != 0)?;
            let distance = Poly::from(placement.axis) - self.along_axes(&placement.offset);
            Some(if placement.direction < 0 { -distance } else { distance })
        })
    }

    /// A polynomial of the axes, as one of the statement's counters.
    pub fn along_counters(&self, poly: &Poly) -> Poly {
        poly.substitute(|var| self.level_of(var).map(|level| self.placements[level].axis_value()))
    }
}

impl Placement {
    /// In terms of the counters.
    pub fn axis_value(&self) -> Poly {
        &self.offset + Poly::from_terms([(self.counter.into(), self.direction)])
    }
}
