//! An order for the statement instances of a nest, as a tree of loops without bounds.
//!
//! A schedule says only which instance comes before which. Whatever is done to it, each instance
//! still runs exactly once, since the bounds are worked out from the domains at the very end.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::model::Nest;
use super::poly::{Poly, Var};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Leaf(Leaf),
    Band(Band),
}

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

/// A loop along an axis. Axes are named after the counters that they started as.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Band {
    pub axis: Var,
    pub kind: Kind,
    pub body: Vec<Node>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// One value at a time.
    Points,
    /// Runs of at most this many values, which a band further in goes through.
    Tiles(u32),
    /// The same, for an `Unrolled` band.
    Jam(u32),
    /// The values of the `Jam` around it, as straight-line code.
    Unrolled,
}

impl Kind {
    /// How many values one iteration covers.
    pub fn width(self) -> u32 {
        if let Self::Tiles(size) | Self::Jam(size) = self { size } else { 1 }
    }

    pub fn is_strip(self) -> bool {
        matches!(self, Self::Tiles(_) | Self::Jam(_))
    }
}

/// The child to take at each level, from the top.
pub type Path = SmallVec<[usize; 6]>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Schedule(pub Vec<Node>);

/// A leaf, and the bands around it from the outermost in.
pub struct Located<'a> {
    pub leaf: &'a Leaf,
    pub bands: Vec<&'a Band>,
}

impl<'a> Located<'a> {
    /// How many bands lie around both.
    pub fn depth_shared_with(&self, other: &Self) -> usize {
        self.bands.iter().zip(&other.bands).take_while(|(own, other)| std::ptr::eq(**own, **other)).count()
    }
}

impl Schedule {
    /// The order of the source.
    pub fn original(nest: &Nest) -> Self {
        let mut roots = Vec::new();
        for (statement, data) in nest.statements.iter().enumerate() {
            let mut nodes = &mut roots;
            for counter in data.domain.counters() {
                if !matches!(nodes.last(), Some(Node::Band(band)) if band.axis == counter) {
                    nodes.push(Band::node(counter, Kind::Points, Vec::new()));
                }
                let Some(Node::Band(band)) = nodes.last_mut() else {
                    unreachable!("a band was just put last")
                };
                nodes = &mut band.body;
            }
            let unmoved = |counter| Placement { counter, axis: counter, direction: 1, offset: Poly::ZERO };
            nodes.push(Node::Leaf(Leaf {
                statement,
                placements: data.domain.counters().map(unmoved).collect(),
            }));
        }
        Self(roots)
    }

    /// In the order in which they run.
    pub fn located(&self) -> Vec<Located<'_>> {
        fn visit<'a>(nodes: &'a [Node], bands: &mut Vec<&'a Band>, found: &mut Vec<Located<'a>>) {
            for node in nodes {
                match node {
                    Node::Leaf(leaf) => found.push(Located { leaf, bands: bands.clone() }),
                    Node::Band(band) => {
                        bands.push(band);
                        visit(&band.body, bands, found);
                        bands.pop();
                    }
                }
            }
        }
        let mut found = Vec::new();
        visit(&self.0, &mut Vec::new(), &mut found);
        found
    }

    /// The path to each band, outer ones first.
    pub fn band_paths(&self) -> Vec<Path> {
        let (mut paths, mut visited) = (vec![Path::new()], 0);
        while let Some(parent) = paths.get(visited).cloned() {
            let bands =
                self.children(&parent).iter().enumerate().filter(|(_, node)| node.as_band().is_some());
            paths.extend(bands.map(|(index, _)| parent.iter().copied().chain([index]).collect()));
            visited += 1;
        }
        paths.split_off(1)
    }

    /// The body of the band at `path`, or the top level.
    pub fn children(&self, path: &[usize]) -> &[Node] {
        if path.is_empty() { &self.0 } else { &self.band(path).body }
    }

    pub fn children_mut(&mut self, path: &[usize]) -> &mut Vec<Node> {
        path.iter().fold(&mut self.0, |nodes, &index| match &mut nodes[index] {
            Node::Band(band) => &mut band.body,
            Node::Leaf(_) => unreachable!("a path leads through bands"),
        })
    }

    pub fn band(&self, path: &[usize]) -> &Band {
        let (&last, parent) = path.split_last().expect("the top level is no band");
        self.children(parent)[last].as_band().expect("a path leads through bands")
    }

    /// The bands from the top level down to the one at `path`.
    pub fn bands_to<'a>(&'a self, path: &'a [usize]) -> impl DoubleEndedIterator<Item = &'a Band> {
        (1..=path.len()).map(|depth| self.band(&path[..depth]))
    }

    /// A copy with `nodes` in the place of the node at `path`.
    pub fn replacing(&self, path: &[usize], nodes: Vec<Node>) -> Self {
        let (mut copy, last) = (self.clone(), path[path.len() - 1]);
        copy.children_mut(&path[..path.len() - 1]).splice(last..=last, nodes);
        copy
    }
}

impl Node {
    pub fn as_band(&self) -> Option<&Band> {
        if let Self::Band(band) = self { Some(band) } else { None }
    }

    /// How many loops deep it goes.
    pub fn height(&self) -> usize {
        self.as_band().map_or(0, Band::height)
    }

    pub fn leaves(&self) -> impl Iterator<Item = &Leaf> + Clone {
        leaves_of(std::slice::from_ref(self))
    }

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

/// In the order in which they run.
fn leaves_of(nodes: &[Node]) -> impl Iterator<Item = &Leaf> + Clone {
    let mut pending: SmallVec<[&[Node]; 8]> = smallvec![nodes];
    std::iter::from_fn(move || {
        loop {
            let (first, rest) = pending.pop()?.split_first()?;
            pending.extend((!rest.is_empty()).then_some(rest));
            match first {
                Node::Leaf(leaf) => return Some(leaf),
                Node::Band(band) => pending.push(&band.body),
            }
        }
    })
}

impl Band {
    pub fn node(axis: Var, kind: Kind, body: Vec<Node>) -> Node {
        Node::Band(Self { axis, kind, body })
    }

    pub fn with_body(&self, body: Vec<Node>) -> Node {
        Self::node(self.axis, self.kind, body)
    }

    pub fn height(&self) -> usize {
        usize::from(self.kind != Kind::Unrolled) + self.body.iter().map(Node::height).max().unwrap_or(0)
    }

    pub fn leaves(&self) -> impl Iterator<Item = &Leaf> + Clone {
        leaves_of(&self.body)
    }

    /// Whether a skew or a pin makes its statements start and end at different iterations.
    pub fn is_ragged(&self) -> bool {
        self.leaves().any(|leaf| leaf.is_pinned() || !leaf.on(self.axis).offset.is_invariant())
    }

    pub fn first_leaf(&self) -> &Leaf {
        self.leaves().next().expect("a band has a leaf")
    }

    /// The loops of the source that it runs.
    pub fn counters(&self) -> Vec<Var> {
        let mut counters: Vec<Var> = self.leaves().map(|leaf| leaf.on(self.axis).counter).collect();
        counters.sort_unstable();
        counters.dedup();
        counters
    }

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
