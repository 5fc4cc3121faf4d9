//! Changes to the inside of a loop that may let it move where it could not.

use super::Planner;
use crate::nest::poly::Poly;
use crate::nest::schedule::{Band, Kind, Leaf, Node, Path, Placement, Schedule};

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
        if [band.kind, inner.kind] != [Kind::Points; 2]
            || inner.height() > 1
            || after.is_empty()
            || !end.mentions(band.axis)
        {
            return None;
        }
        let after =
            after.iter().map(|node| node.as_band().is_none().then(|| pinned_to(inner, &(&end + 1), node))?);
        let body = [inner.body.clone(), after.collect::<Option<_>>()?].concat();
        Some(Band { body: [&band.body[..place], &[inner.with_body(body)]].concat(), ..*band })
    }

    /// The deepest loop in `band`, with the code before and after it as one more iteration at each
    /// end. That is where a sweep over a grid needs the boundary rows that such code sets.
    pub(super) fn with_boundaries(&self, band: &Band) -> Option<Band> {
        let place = band.body.iter().position(|node| node.height() + 1 == band.height())?;
        let inner = band.body[place].as_band().filter(|inner| inner.kind == Kind::Points)?;
        let (first, last) = self.ends_of(inner);
        let (facts, rows) = (&self.nest.facts, &last - &first + 1);
        let has_both = 0 < place && place + 1 < band.body.len();
        if has_both && !(rows.is_invariant() && (facts.may_assume || facts.implies(&[], &rows))) {
            return None;
        }
        let pin_all = |nodes: &[Node], position: Poly| -> Option<Vec<Node>> {
            nodes
                .iter()
                .map(|node| (node.height() < inner.height()).then(|| pinned_to(inner, &position, node))?)
                .collect()
        };
        let (before, after) =
            (pin_all(&band.body[..place], first - 1)?, pin_all(&band.body[place + 1..], last + 1)?);
        Some(Band { body: vec![inner.with_body([before, inner.body.clone(), after].concat())], ..*band })
    }
}

/// What keeps the pins at the two ends of a loop in order. Otherwise it would go through all the
/// idle iterations between them, however many an empty loop's bounds make those.
pub(super) fn pins_in_order(schedule: &Schedule) -> Vec<Poly> {
    let distance = |path: &Path| {
        let band = schedule.band(path);
        let position = |leaf: &Leaf| {
            let pin = Some(leaf.on(band.axis)).filter(|placement| placement.direction == 0)?;
            Some(leaf.along_axes(&pin.offset))
        };
        Some(position(band.leaves().last()?)? - position(band.first_leaf())?).filter(Poly::is_invariant)
    };
    schedule.band_paths().iter().filter_map(distance).collect()
}

/// `node`, to go into the sibling `band` where its axis is at `position`.
fn pinned_to(band: &Band, position: &Poly, node: &Node) -> Option<Node> {
    let (counter, axis, mut node) = (band.first_leaf().on(band.axis).counter, band.axis, node.clone());
    let has_room = |leaf: &Leaf| {
        let mut axes = position.vars().filter(|var| var.is_counter());
        !leaf.is_pinned() && leaf.level_of(axis).is_none() && axes.all(|outer| leaf.level_of(outer).is_some())
    };
    node.leaves().all(has_room).then_some(())?;
    node.for_each_leaf(&mut |leaf| {
        let pin = Placement { counter, axis, direction: 0, offset: leaf.along_counters(position) };
        leaf.placements = leaf.placements.iter().cloned().chain([pin]).collect();
    });
    position.is_affine().then_some(node)
}

/// In a sweep over a grid in place, a cell needs its neighbours in the row before. If each row
/// starts a little later than the last, several can advance together.
pub(super) fn skewed(band: &Band) -> impl Iterator<Item = (Band, Reshaping)> {
    let is_plain = band.body.iter().filter_map(Node::as_band).all(|inner| inner.kind == Kind::Points);
    SKEWS.into_iter().filter(move |_| is_plain).map(|skew| (band.skewed(skew), Reshaping::Skewed(skew)))
}
