//! Scalar evolution: integers and pointers of up to 64 bits as functions of loop iterations.
//!
//! A value whose expression would have more than [`MAX_SIZE`] nodes, or that lies more than
//! [`MAX_DEPTH`] unanalysed instructions deep, stands for itself. So every walk over an
//! expression is short, and none needs a cache.

mod algebra;
mod counter;
mod counts;
mod range;
mod translate;

use std::ops::Index;
use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use counter::Counter;
pub use counts::Counts;
pub use range::Ranges;

use super::{Dominators, Loop, Loops};
use crate::ir::{Context, Flags, Function, Inst, Opcode, Predicate, Type, Value, id};

pub const MAX_SIZE: usize = 64;
pub const MAX_DEPTH: u32 = 32;

id! {
    /// An expression of one [`Evolution`]. Equal ones have equal ids.
    Expr, "expr"
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// Read as signed.
    Constant(i64),
    /// `trunc`, `zext`, `sext` or `ptrtoint`.
    Cast(Opcode),
    Add,
    Mul,
    UDiv,
    /// `{start,+,step}`: `start` in the first iteration, and `step` more in each next one.
    Recurrence(Loop),
    Extremum {
        signed: bool,
        greatest: bool,
    },
    Unknown(Value),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub operator: Operator,
    pub ty: Type,
    pub operands: SmallVec<[Expr; 4]>,
    size: usize,
}

/// A snapshot of one function, filled in on demand.
pub struct Evolution<'a> {
    cx: &'a Context,
    func: &'a Function,
    loops: &'a Loops,
    dominators: &'a Dominators,
    nodes: PrimaryMap<Expr, Node>,
    ids: FxHashMap<Node, Expr>,
    values: FxHashMap<Value, Expr>,
    /// The `nuw` and `nsw` that a recurrence has in every iteration that runs.
    promises: FxHashMap<Expr, Flags>,
    counts: FxHashMap<Loop, Rc<Counts>>,
    depth: u32,
}

impl<'a> Evolution<'a> {
    pub fn new(cx: &'a Context, func: &'a Function, loops: &'a Loops, dominators: &'a Dominators) -> Self {
        let (nodes, ids, values, promises, counts) = Default::default();
        Self { cx, func, loops, dominators, nodes, ids, values, promises, counts, depth: 0 }
    }

    /// `value` must be an integer or a pointer.
    pub fn of(&mut self, value: Value) -> Expr {
        if let Some(&known) = self.values.get(&value) {
            return known;
        }
        let ty = self.func.type_of(self.cx, value);
        if let Some(constant) = self.cx.as_i64(value).filter(|_| self.is_modelled(ty)) {
            return self.constant(ty, constant.into());
        }
        let unknown = self.intern(Operator::Unknown(value), ty, &[]);
        let is_open =
            |&inst: &Inst| self.is_modelled(ty) && self.dominators.is_reachable(self.func.block_of(inst));
        let Some(inst) = value.as_inst().filter(is_open).filter(|_| self.depth < MAX_DEPTH) else {
            return unknown;
        };
        // A phi that depends on itself meets this entry.
        self.values.insert(value, unknown);
        self.depth += 1;
        let expr = self.translate(inst).filter(|&expr| self[expr].size <= MAX_SIZE).unwrap_or(unknown);
        self.depth -= 1;
        self.values.insert(value, expr);
        expr
    }

    /// Whether `expr` is the same in all iterations of `lp`.
    pub fn is_invariant(&self, expr: Expr, lp: Loop) -> bool {
        match self[expr].operator {
            Operator::Unknown(value) => self.loops.is_invariant(self.func, lp, value),
            Operator::Recurrence(of) if self.loops.contains(lp, self.loops.header(of)) => false,
            _ => self[expr].operands.iter().all(|&operand| self.is_invariant(operand, lp)),
        }
    }

    /// Whether all that changes `expr` in `lp` is recurrences of `lp` itself.
    pub fn is_computable(&self, expr: Expr, lp: Loop) -> bool {
        match self[expr].operator {
            Operator::Recurrence(of) if of == lp => true,
            Operator::Recurrence(_) | Operator::Unknown(_) => self.is_invariant(expr, lp),
            _ => self[expr].operands.iter().all(|&operand| self.is_computable(operand, lp)),
        }
    }

    pub fn as_constant(&self, expr: Expr) -> Option<i128> {
        if let Operator::Constant(value) = self[expr].operator { Some(value.into()) } else { None }
    }

    pub fn width(&self, expr: Expr) -> u32 {
        self.width_of(self[expr].ty)
    }

    fn width_of(&self, ty: Type) -> u32 {
        let pointer_width = || self.cx.address_space(ty).map(|space| self.cx.data_layout.pointer_bits(space));
        self.cx.int_width(ty).or_else(pointer_width).unwrap_or(u32::MAX)
    }

    /// Whether values of this type get an expression and a range.
    pub fn is_modelled(&self, ty: Type) -> bool {
        let width = self.width_of(ty);
        width <= 64
            && self.cx.address_space(ty).is_none_or(|space| self.cx.data_layout.index_bits(space) == width)
    }

    fn intern(&mut self, operator: Operator, ty: Type, operands: &[Expr]) -> Expr {
        let size = operands.iter().map(|&operand| self[operand].size).sum::<usize>() + 1;
        let node = Node { operator, ty, operands: operands.into(), size };
        *self.ids.entry(node).or_insert_with_key(|node| self.nodes.push(node.clone()))
    }
}

impl Index<Expr> for Evolution<'_> {
    type Output = Node;

    fn index(&self, expr: Expr) -> &Node {
        &self.nodes[expr]
    }
}

fn is_greater(predicate: Predicate) -> bool {
    matches!(predicate, Predicate::Sgt | Predicate::Sge | Predicate::Ugt | Predicate::Uge)
}
