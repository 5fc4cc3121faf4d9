//! The moves that all transformations are made of. None loses or repeats an instance.

use std::rc::Rc;

use super::{Band, Leaf, Node, Placement};
use crate::nest::poly::{Poly, Var};

impl Band {
    /// Moves this loop inside each child that `enters` accepts, and on inside theirs likewise. That
    /// distributes it over the children, and interchanges it with those that it enters.
    pub fn sunk(&self, enters: &dyn Fn(&Band, usize) -> bool) -> Vec<Node> {
        self.sunk_into(&self.body, 0, enters)
    }

    fn sunk_into(&self, nodes: &[Node], depth: usize, enters: &dyn Fn(&Band, usize) -> bool) -> Vec<Node> {
        let entered = |node: &Node| node.as_band().is_some_and(|band| enters(band, depth));
        let sink_over = |run: &[Node]| match run {
            [node @ Node::Band(inner)] if entered(node) => {
                inner.with_body(self.sunk_into(&inner.body, depth + 1, enters))
            }
            _ => self.with_body(run.to_vec()),
        };
        nodes.chunk_by(|first, second| !entered(first) && !entered(second)).map(sink_over).collect()
    }

    /// Splits it, at any depth, into runs of leaves that `is_chosen` accepts and runs of others.
    pub fn partitioned(&self, is_chosen: &dyn Fn(&Leaf) -> bool) -> Vec<(bool, Node)> {
        let mut parts = Vec::new();
        for node in &self.body {
            match node {
                Node::Leaf(leaf) => parts.push((is_chosen(leaf), node.clone())),
                Node::Band(band) => parts.extend(band.partitioned(is_chosen)),
            }
        }
        let gather = |run: &[(bool, Node)]| {
            (run[0].0, self.with_body(run.iter().map(|part| part.1.clone()).collect()))
        };
        parts.chunk_by(|first, second| first.0 == second.0).map(gather).collect()
    }

    /// The same loop along `axis`, backwards if `reverse`, and then `shift` iterations later.
    pub fn aligned(&self, axis: Var, reverse: bool, shift: &Poly) -> Self {
        let (mut band, sign) = (Self { axis, ..self.clone() }, if reverse { -1 } else { 1 });
        let swap = |own| {
            [(self.axis, axis), (axis, self.axis)]
                .iter()
                .find(|pair| pair.0 == own)
                .map_or(own, |pair| pair.1)
        };
        let mut realign = |placement: &mut Placement| {
            if placement.axis == axis {
                placement.direction *= sign;
                placement.offset = &placement.offset * sign + shift;
            }
        };
        for node in &mut band.body {
            node.swap_axes(&swap);
            node.for_each_placement(&mut realign);
        }
        band
    }

    /// The same, but in each iteration the loops just inside it run `skew` places further along
    /// their axes than in the last. A loop that was further out in the source stays as it is.
    pub fn skewed(&self, skew: u32) -> Self {
        let mut band = self.clone();
        for node in &mut band.body {
            let Some(inner) = node.as_band().map(|inner| inner.axis) else { continue };
            node.for_each_leaf(&mut |leaf| {
                if let Some(level) =
                    leaf.level_of(inner).filter(|&level| Some(level) > leaf.level_of(self.axis))
                {
                    let offset =
                        leaf.on(self.axis).axis_value() * i128::from(skew) + &leaf.placements[level].offset;
                    Rc::make_mut(&mut leaf.placements)[level].offset = offset;
                }
            });
        }
        band
    }
}

impl Node {
    pub fn for_each_leaf(&mut self, edit: &mut impl FnMut(&mut Leaf)) {
        match self {
            Self::Leaf(leaf) => edit(leaf),
            Self::Band(band) => band.body.iter_mut().for_each(|node| node.for_each_leaf(edit)),
        }
    }

    fn for_each_placement(&mut self, edit: &mut impl FnMut(&mut Placement)) {
        self.for_each_leaf(&mut |leaf| Rc::make_mut(&mut leaf.placements).iter_mut().for_each(&mut *edit));
    }

    fn swap_axes(&mut self, swap: &impl Fn(Var) -> Var) {
        match self {
            Self::Leaf(_) => self.for_each_placement(&mut |placement| placement.axis = swap(placement.axis)),
            Self::Band(band) => {
                band.axis = swap(band.axis);
                band.body.iter_mut().for_each(|node| node.swap_axes(swap));
            }
        }
    }
}
