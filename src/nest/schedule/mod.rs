//! An order for the statement instances of a nest, as a tree of loops without bounds.
//!
//! A schedule says only which instance comes before which. Whatever is done to it, each instance
//! still runs exactly once, since the bounds are worked out from the domains at the very end.

mod edits;
mod leaf;

use smallvec::{SmallVec, smallvec};

pub use self::leaf::{Leaf, Placement};
use super::model::Nest;
use super::poly::{Poly, Var};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Leaf(Leaf),
    Band(Band),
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
}
