//! A statement's accesses as a schedule's axes see them.

use smallvec::SmallVec;

use crate::ir::Value;
use crate::nest::model::Statement;
use crate::nest::poly::{Poly, Var};
use crate::nest::schedule::Leaf;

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

impl Numbering {
    fn number(&mut self, base: Option<Value>, poly: Poly) -> usize {
        let key = (base, poly);
        self.keys.iter().position(|other| *other == key).unwrap_or_else(|| {
            self.keys.push(key);
            self.keys.len() - 1
        })
    }

    pub fn streams(&mut self, statement: &Statement, leaf: &Leaf) -> Vec<Stream> {
        let axes = || leaf.placements.iter().map(|placement| placement.axis);
        let mut streams = Vec::new();
        for access in &statement.accesses {
            let Some(place) = &access.place else {
                // Anywhere, each time, in a table that is taken to be small.
                let group = self.number(Some(access.inst.into()), Poly::ZERO);
                let strides = axes().map(|axis| (axis, Stride::Bytes(0.0))).collect();
                streams.push(Stream {
                    writes: access.writes,
                    group,
                    row: 0,
                    column: 0.0,
                    bytes: Some(8.0),
                    strides,
                });
                continue;
            };
            let offset = leaf.along_axes(&place.offset);
            let fixed = offset.invariant_part();
            let near = (fixed.constant_term() + FAR_BYTES / 2).rem_euclid(FAR_BYTES) - FAR_BYTES / 2;
            let moving =
                axes().map(|axis| (axis, offset.coefficient(axis))).filter(|entry| !entry.1.is_zero());
            let mut classify = |stride: Poly| match stride.as_constant() {
                Some(bytes) => Stride::Bytes(bytes as f64),
                None => Stride::Symbolic(self.number(None, stride)),
            };
            streams.push(Stream {
                writes: access.writes,
                strides: moving.map(|(axis, stride)| (axis, classify(stride))).collect(),
                group: self.number(Some(place.base), &offset - &fixed),
                row: self.number(None, fixed - near),
                column: near as f64,
                bytes: place.size.as_constant().map(|bytes| bytes as f64),
            });
        }
        streams
    }
}
