//! Run-time tests and schedules in words.

use std::fmt;

use super::facts::{Facts, Param};
use super::model::Nest;
use super::poly::Poly;
use super::rewrite::Blueprint;
use super::schedule::{Kind, Node, Schedule};
use crate::ir::Value;

type Namer<'a> = &'a dyn Fn(Value) -> String;

impl Blueprint {
    /// One clause for each thing that the test checks.
    pub fn describe_test(&self, nest: &Nest, name: Namer) -> Vec<String> {
        let conditions = self
            .thresholds
            .iter()
            .chain(&self.facts.assumptions)
            .map(|condition| self.facts.describe(condition, name));
        let array = |base| match nest.table(base) {
            Some(table) => format!("the rows of {}", name(table.base)),
            None => name(base),
        };
        let arrays = (self.needs.bases.iter())
            .map(|(one, other)| format!("{} and {} do not overlap", array(one.base), array(other.base)));
        let rows = self.needs.distinct_rows.iter().map(|rows| format!("{} ascend", array(rows.base)));
        let parts = self.needs.extents.iter().map(|(one, other)| {
            format!("parts of {} and {} do not overlap", name(one.base), name(other.base))
        });
        conditions.chain(arrays).chain(parts).chain(rows).collect()
    }
}

impl Facts {
    /// A condition on parameters, as an inequality.
    pub fn describe(&self, condition: &Poly, name: Namer) -> String {
        let greater = Poly::from_terms(condition.terms().iter().copied().filter(|term| term.1 > 0));
        let lesser = &greater - condition;
        match greater.as_constant() {
            Some(bound) => format!("{} <= {bound}", self.sum(&lesser, name)),
            None => format!("{} >= {}", self.sum(&greater, name), self.sum(&lesser, name)),
        }
    }

    fn sum(&self, poly: &Poly, name: Namer) -> String {
        let terms = poly.terms().iter().rev().map(|&(monomial, factor)| {
            let factor = (factor != 1 || monomial.degree() == 0).then(|| factor.to_string());
            let vars = monomial.vars().map(|var| self.spell(&self.params[var.index()], name));
            factor.into_iter().chain(vars).collect::<Vec<_>>().join("*")
        });
        terms.reduce(|sum, term| format!("{sum} + {term}")).unwrap_or_else(|| "0".into())
    }

    fn spell(&self, param: &Param, name: Namer) -> String {
        match param {
            Param::Signed(value) | Param::Unsigned(value) => name(*value),
            Param::Floor { dividend, divisor } => {
                format!("floor(({}) / {divisor})", self.sum(dividend, name))
            }
            Param::AtLeastZero(poly) => format!("max({}, 0)", self.sum(poly, name)),
            Param::Wrapped { poly, width } => format!("({}) mod 2^{width}", self.sum(poly, name)),
        }
    }
}

/// `L0*4 { L1/512 { L1 { L0! { S0 } } } }`: a jam, tiles, a plain loop, an unrolled one, a statement.
impl fmt::Display for Schedule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fn list(nodes: &[Node]) -> String {
            let words = nodes.iter().map(|node| match node {
                Node::Leaf(leaf) => format!("S{}", leaf.statement),
                Node::Band(band) => {
                    let kind = match band.kind {
                        Kind::Points => String::new(),
                        Kind::Tiles(size) => format!("/{size}"),
                        Kind::Jam(factor) => format!("*{factor}"),
                        Kind::Unrolled => "!".into(),
                    };
                    format!("L{}{kind} {{ {} }}", band.axis.index(), list(&band.body))
                }
            });
            words.collect::<Vec<_>>().join(" ")
        }
        out.write_str(&list(&self.0))
    }
}
