//! Scalar evolution: integers and pointers of up to 64 bits as functions of loop iterations.
//!
//! A value whose expression would have more than [`MAX_SIZE`] nodes, or that lies more than
//! [`MAX_DEPTH`] unanalysed instructions deep, stands for itself. So every walk over an
//! expression is short, and none needs a cache.

mod algebra;
mod counter;
mod counts;
mod range;

use std::ops::Index;
use std::rc::Rc;

use cranelift_entity::PrimaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use counter::Counter;
pub use counts::Counts;
pub use range::Ranges;

use super::conditions::as_comparison;
use super::{Dominators, Loop, Loops};
use crate::ir::{
    Context, Detail, Flags, Function, Inst, Intrinsic, Opcode, Predicate, Type, TypeData, Value, id,
};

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

    fn translate(&mut self, inst: Inst) -> Option<Expr> {
        let (cx, func) = (self.cx, self.func);
        let (opcode, ty, operands) = (func[inst].opcode, func[inst].ty, func.operands(inst));
        match opcode {
            Opcode::Phi => self.translate_phi(inst),
            Opcode::Gep => self.translate_gep(inst, func.operand(inst, 0)),
            Opcode::Select => self.translate_select(operands[0], operands[1], operands[2]),
            Opcode::Trunc | Opcode::ZExt | Opcode::SExt | Opcode::PtrToInt => {
                let source = self.modelled(operands[0])?;
                let source = self.as_integer(source);
                Some(self.resize(source, ty, opcode == Opcode::SExt))
            }
            Opcode::Call => {
                let (signed, greatest) = match func.intrinsic(cx, inst)? {
                    Intrinsic::SMax => (true, true),
                    Intrinsic::SMin => (true, false),
                    Intrinsic::UMax => (false, true),
                    Intrinsic::UMin => (false, false),
                    _ => return None,
                };
                let &[left, right] = func.call_args(cx, inst) else { return None };
                let (left, right) = (self.modelled(left)?, self.modelled(right)?);
                Some(self.extremum(signed, greatest, left, right))
            }
            _ if opcode.is_binary() => self.translate_binary(inst),
            _ => None,
        }
    }

    fn modelled(&mut self, value: Value) -> Option<Expr> {
        self.is_modelled(self.func.type_of(self.cx, value)).then(|| self.of(value))
    }

    fn translate_binary(&mut self, inst: Inst) -> Option<Expr> {
        let data = self.func[inst];
        let (left, right) = (self.of(self.func.operand(inst, 0)), self.of(self.func.operand(inst, 1)));
        let width = i128::from(self.width(left));
        Some(match (data.opcode, self.as_constant(right)) {
            (Opcode::Add, _) => self.add(&[left, right]),
            (Opcode::Or, _) if data.flags.contains(Flags::DISJOINT) => self.add(&[left, right]),
            (Opcode::Sub, _) => self.subtract(left, right),
            (Opcode::Xor, Some(-1)) => self.subtract(right, left),
            (Opcode::Mul, _) => self.multiply(&[left, right]),
            (Opcode::UDiv, _) => self.divide(left, right),
            (Opcode::Shl, Some(shift @ 0..)) if shift < width => self.scale(left, 1 << shift),
            (Opcode::LShr, Some(shift @ 0..)) if shift < width => {
                let divisor = self.constant(data.ty, 1 << shift);
                self.divide(left, divisor)
            }
            (Opcode::And, Some(mask @ 1..)) if mask & (mask + 1) == 0 => {
                let low_bits = self.resize(left, self.cx.int_type(mask.count_ones()), false);
                self.resize(low_bits, data.ty, false)
            }
            _ => return None,
        })
    }

    /// The address that `gep` would compute from `base`, or its offset alone for an integer zero.
    fn translate_gep(&mut self, gep: Inst, base: Value) -> Option<Expr> {
        let (cx, func) = (self.cx, self.func);
        let Detail::Gep { source: mut ty } = func[gep].detail else { return None };
        let index_type = cx.int_type(self.width_of(func[gep].ty));
        let mut terms = vec![self.of(base)];
        for (position, &index) in func.operands(gep)[1..].iter().enumerate() {
            if position > 0 && matches!(cx.structure_of(ty), TypeData::Struct { .. }) {
                let field = cx.as_int(index)?.to_u64()?;
                terms.push(self.constant(index_type, cx.field_offset(ty, field as usize)?.into()));
                ty = cx.element_type(ty, field)?;
            } else {
                ty = if position > 0 { cx.element_type(ty, 0)? } else { ty };
                let index = self.modelled(index)?;
                let index = self.resize(index, index_type, true);
                terms.push(self.scale(index, cx.alloc_size(ty)?.into()));
            }
        }
        Some(self.add(&terms))
    }

    fn translate_select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Option<Expr> {
        let (predicate, left, right) =
            as_comparison(self.func, condition).filter(|test| !test.0.is_equality())?;
        let picks_left = (if_true, if_false) == (left, right);
        let is_integer = self.cx.int_width(self.func.type_of(self.cx, left)).is_some();
        (is_integer && (picks_left || (if_true, if_false) == (right, left))).then_some(())?;
        let (left, right) = (self.of(left), self.of(right));
        Some(self.extremum(predicate.is_signed(), is_greater(predicate) == picks_left, left, right))
    }

    fn translate_phi(&mut self, phi: Inst) -> Option<Expr> {
        let (func, block) = (self.func, self.func.block_of(phi));
        let (first, _) = func.incoming(phi).next()?;
        if func.incoming(phi).all(|entry| entry.0 == first) {
            return Some(self.of(first));
        }
        let lp = self.loops.loop_of(block)?;
        let counter = Counter::of(func, self.loops, lp, phi)?;
        let step = match func[counter.increment].opcode {
            Opcode::Gep => {
                let zero = self.cx.int(self.cx.int_type(self.width_of(func[phi].ty)), 0);
                self.translate_gep(counter.increment, zero)?
            }
            opcode => {
                let step = self.of(counter.step);
                self.scale(step, if opcode == Opcode::Sub { -1 } else { 1 })
            }
        };
        (self.is_invariant(step, lp) || self[step].operator == Operator::Recurrence(lp)).then_some(())?;
        let start = self.of(counter.start);
        let expr = self.recurrence(lp, start, step);
        self.record_promises(lp, phi, counter, expr);
        Some(expr)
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
