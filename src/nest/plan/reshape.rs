//! Changes to the inside of a loop that keep its order, and may let it move where it could not.

use super::Planner;
use crate::nest::schedule::{Band, Kind, Leaf, Node, Placement};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reshaping {
    /// What followed the inner loop is its last iteration now.
    Pinned,
    /// The loops inside start this many iterations later each time.
    Skewed(u32),
}

/// Enough for one sweep of a stencil that reaches its nearest neighbours, and for two.
pub(super) const SKEWS: [u32; 2] = [1, 2];

impl Planner<'_> {
    /// In a triangular solve, the division that ends row `i` has to come before column `i` of each
    /// later row. As iteration `i` of the inner loop it does, however the two loops are interleaved.
    pub(super) fn pinned(&self, band: &Band) -> Option<Band> {
        let place = band.body.iter().position(|node| node.as_band().is_some())?;
        let (inner, after) = (band.body[place].as_band()?, &band.body[place + 1..]);
        let end = self.ends_of(inner).1;
        let is_plain = |band: &Band| band.kind == Kind::Points && !band.leaves().any(Leaf::is_pinned);
        if !is_plain(band)
            || !is_plain(inner)
            || inner.height() > 1
            || after.is_empty()
            || !end.mentions(band.axis)
        {
            return None;
        }
        let mut inner = inner.clone();
        let (counter, axis) = (inner.first_leaf().on(inner.axis).counter, inner.axis);
        for node in after {
            let Node::Leaf(leaf) = node else { return None };
            let pin = Placement { counter, axis, direction: 0, offset: leaf.along_counters(&end) + 1 };
            let placements = leaf.placements.iter().cloned().chain([pin]).collect();
            inner.body.push(Node::Leaf(Leaf { placements, ..*leaf }));
        }
        Some(Band { body: [&band.body[..place], &[Node::Band(inner)]].concat(), ..*band })
    }
}

/// In a sweep over a grid in place, a cell needs its neighbours in the row before. If each row
/// starts a little later than the last, several can advance together.
pub(super) fn skewed(band: &Band) -> impl Iterator<Item = (Band, Reshaping)> {
    let is_plain = band.body.iter().filter_map(Node::as_band).all(|inner| inner.kind == Kind::Points);
    SKEWS.into_iter().filter(move |_| is_plain).map(|skew| (band.skewed(skew), Reshaping::Skewed(skew)))
}
