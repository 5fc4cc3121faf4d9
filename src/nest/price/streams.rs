//! A statement's accesses as a schedule's axes see them.

use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::ir::Value;
use crate::nest::model::{Access, Place, Statement};
use crate::nest::poly::{Poly, Var};
use crate::nest::schedule::{Leaf, Placement};

/// How far an access moves from one iteration of an axis to the next.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Stride {
    Bytes(f64),
    /// Not known before run time, and taken to be long. Equal strides have equal numbers.
    Symbolic(usize),
}

impl Stride {
    pub fn magnitude(self) -> Self {
        if let Self::Bytes(bytes) = self { Self::Bytes(bytes.abs()) } else { self }
    }
}

#[derive(Default)]
pub struct Stream {
    pub writes: bool,
    /// Accesses that move through one array in step share a group.
    pub group: usize,
    /// Those of a group that lie a constant apart share a row.
    pub row: usize,
    /// Where it is in its row, in bytes.
    pub column: f64,
    /// `None` for a block whose length is not known before run time.
    pub bytes: Option<f64>,
    /// Only for the axes that it moves along.
    pub strides: SmallVec<[(Var, Stride); 4]>,
    /// For each long one of those, a number for the constant part of the subscript.
    pub subscripts: SmallVec<[(Stride, usize); 3]>,
    /// The axis along which only a skew moves it, and by how many strides: its sweeps trail each other.
    pub trails: Option<(Var, f64)>,
}

impl Stream {
    pub fn stride(&self, axis: Var) -> Option<Stride> {
        self.strides.iter().find(|entry| entry.0 == axis).map(|entry| entry.1)
    }

    pub fn is_at(&self, other: &Self) -> bool {
        (self.group, self.row, self.column) == (other.group, other.row, other.column)
    }
}

/// Numbers the groups, rows and strides of one nest.
#[derive(Default)]
pub struct Numbering {
    keys: Vec<(Option<Value>, Poly)>,
}

/// A constant offset from here on is a step to another row, not along one.
const FAR_BYTES: i128 = 256;
/// A stride beyond this is a long one.
const LINE_BYTES: i128 = 64;

impl Numbering {
    fn number(&mut self, base: Option<Value>, poly: Poly) -> usize {
        let key = (base, poly);
        self.keys.iter().position(|other| *other == key).unwrap_or_else(|| {
            self.keys.push(key);
            self.keys.len() - 1
        })
    }

    pub fn streams(&mut self, statement: &Statement, leaf: &Leaf) -> Vec<Stream> {
        let stream = |access: &Access| match &access.place {
            Some(place) => self.stream(access.writes, place, leaf),
            None => self.scattered(access, leaf),
        };
        statement.accesses.iter().map(stream).collect()
    }

    /// Anywhere, each time, in a table that is taken to be small.
    fn scattered(&mut self, access: &Access, leaf: &Leaf) -> Stream {
        Stream {
            writes: access.writes,
            group: self.number(Some(access.inst.into()), Poly::ZERO),
            bytes: Some(8.0),
            strides: leaf.placements.iter().map(|at| (at.axis, Stride::Bytes(0.0))).collect(),
            ..Stream::default()
        }
    }

    fn stream(&mut self, writes: bool, place: &Place, leaf: &Leaf) -> Stream {
        let (offset, placements) = (&offset_along_axes(place, leaf), || leaf.placements.iter());
        let fixed = offset.invariant_part();
        let near = (fixed.constant_term() + FAR_BYTES / 2).rem_euclid(FAR_BYTES) - FAR_BYTES / 2;
        let trailing = placements().filter(|outer| !place.offset.mentions(outer.counter)).find_map(|outer| {
            let skewed = placements().find(|inner| inner.offset.mentions(outer.counter))?;
            Some((outer.axis, skewed.axis, skewed.offset.slope(outer.counter).abs() as f64))
        });
        let along = |axis| trailing.filter(|trailing| trailing.0 == axis).map_or(axis, |trailing| trailing.1);
        let mut moving: Vec<_> =
            placements().map(|at| (at.axis, offset.coefficient(along(at.axis)))).collect();
        moving.retain(|entry| !entry.1.is_zero());
        Stream {
            writes,
            strides: moving.iter().map(|(axis, stride)| (*axis, self.stride(stride))).collect(),
            group: self.number(Some(place.base), offset - &fixed),
            subscripts: self.subscripts(fixed.clone(), moving.into_iter().map(|entry| entry.1).collect()),
            row: self.number(None, fixed - near),
            column: near as f64,
            bytes: place.size.as_constant().map(|bytes| bytes as f64),
            trails: trailing.map(|(axis, _, skew)| (axis, skew)),
        }
    }

    fn stride(&mut self, stride: &Poly) -> Stride {
        match stride.as_constant() {
            Some(bytes) => Stride::Bytes(bytes as f64),
            None => Stride::Symbolic(self.number(None, stride.clone())),
        }
    }

    /// Splits `fixed` into a multiple of each of the long `strides`, from the longest down.
    fn subscripts(&mut self, mut fixed: Poly, mut strides: Vec<Poly>) -> SmallVec<[(Stride, usize); 3]> {
        strides.retain(|stride| stride.as_constant().is_none_or(|bytes| bytes.abs() > LINE_BYTES));
        strides
            .sort_by_key(|stride| Reverse(stride.terms().last().map(|term| (term.0.degree(), term.1.abs()))));
        let subscript = |stride: &Poly| {
            let steps = match stride.as_constant() {
                Some(bytes) => (fixed.constant_term() + bytes.abs() / 2).div_euclid(bytes).into(),
                None => fixed.div_rem(stride).0,
            };
            fixed = &fixed - &steps * stride;
            (self.stride(stride).magnitude(), self.number(None, steps))
        };
        strides.iter().map(subscript).collect()
    }
}

/// A skew counts only where it keeps an access still. Otherwise the copies of a jammed loop go
/// through the same lines as they would without it, a few iterations later.
fn offset_along_axes(place: &Place, leaf: &Leaf) -> Poly {
    let offset = leaf.along_axes(&place.offset);
    let is_stilled = |at: &Placement| place.offset.mentions(at.counter) && !offset.mentions(at.axis);
    if leaf.placements.iter().all(|at| at.offset.is_invariant()) || leaf.placements.iter().any(is_stilled) {
        return offset;
    }
    let straight = |at: &Placement| Placement { offset: at.offset.invariant_part(), ..*at };
    Leaf { placements: leaf.placements.iter().map(straight).collect(), ..*leaf }.along_axes(&place.offset)
}
