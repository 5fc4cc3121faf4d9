//! The conditions that hold at a place, from the branches and the `llvm.assume` calls above it.
//!
//! The search is bounded, and keeps what is nearest: [`MAX_BLOCKS`] dominators,
//! [`MAX_INSTRUCTIONS`] instructions and [`MAX_FACTS`] conditions.

mod differences;

use smallvec::SmallVec;

use self::differences::Differences;
pub use self::differences::type_range;
use super::Dominators;
use crate::ir::{Block, Context, Function, Inst, Intrinsic, Opcode, Predicate, Value};

pub const MAX_BLOCKS: usize = 128;
pub const MAX_INSTRUCTIONS: usize = 1024;
pub const MAX_FACTS: usize = 32;
/// How deep two expressions are compared, and a condition is taken apart.
const MAX_DEPTH: u32 = 6;

/// Values of type `i1`, each with what it is known to be.
#[derive(Clone, Debug, Default)]
pub struct Conditions {
    facts: SmallVec<[(Value, bool); 8]>,
}

/// An `icmp`: its predicate and its two operands.
pub type Comparison = (Predicate, Value, Value);

impl Conditions {
    pub fn at_start(cx: &Context, func: &Function, dominators: &Dominators, block: Block) -> Self {
        let mut known = Self::default();
        known.add_dominating(cx, func, dominators, block);
        known
    }

    pub fn before(cx: &Context, func: &Function, dominators: &Dominators, inst: Inst) -> Self {
        let mut known = Self::default();
        let earlier = std::iter::successors(func.prev_inst(inst), |&inst| func.prev_inst(inst));
        earlier.take(MAX_INSTRUCTIONS).for_each(|inst| known.add_if_assumption(cx, func, inst));
        known.add_dominating(cx, func, dominators, func.block_of(inst));
        known
    }

    /// Records that `condition` is `holds`, and what follows for the operands of `and`, `or`,
    /// `select` and `not`.
    pub fn add(&mut self, func: &Function, condition: Value, holds: bool) {
        let mut pending = SmallVec::<[_; 4]>::from_elem((condition, holds), 1);
        while let Some(fact @ (condition, holds)) = pending.pop() {
            if self.facts.len() == MAX_FACTS || condition.as_const().is_some() || self.facts.contains(&fact) {
                continue;
            }
            self.facts.push(fact);
            match Logic::of(func, condition) {
                Some(Logic::Not(operand)) => pending.push((operand, !holds)),
                Some(Logic::All(both_are, left, right)) if both_are == holds => {
                    pending.extend([(right, holds), (left, holds)]);
                }
                _ => {}
            }
        }
    }

    /// The nearest first.
    pub fn iter(&self) -> impl Iterator<Item = (Value, bool)> {
        self.facts.iter().copied()
    }

    /// The comparisons of integers and pointers that are known to be true.
    pub fn comparisons(&self, func: &Function) -> impl Iterator<Item = Comparison> {
        self.iter().filter_map(|(condition, holds)| {
            let (predicate, left, right) = as_comparison(func, condition)?;
            Some((if holds { predicate } else { predicate.inverse() }, left, right))
        })
    }

    /// What the `i1` value `condition` must be here, unless it is poison.
    pub fn value_of(&self, cx: &Context, func: &Function, condition: Value) -> Option<bool> {
        self.evaluate(cx, func, condition, MAX_DEPTH)
    }

    /// What `icmp predicate left, right` must yield here, unless an operand is poison.
    pub fn implies(
        &self,
        cx: &Context,
        func: &Function,
        predicate: Predicate,
        left: Value,
        right: Value,
    ) -> Option<bool> {
        let same = |one, other| is_same_value(func, one, other, MAX_DEPTH);
        for (known, first, second) in self.comparisons(func) {
            for (known, first, second) in [(known, first, second), (known.swapped(), second, first)] {
                if (known == predicate || known == predicate.inverse())
                    && same(first, left)
                    && same(second, right)
                {
                    return Some(known == predicate);
                }
            }
        }
        Differences::new(cx, func, self.comparisons(func), &[left, right]).decide((predicate, left, right))
    }

    /// The least and the greatest that an integer of at most 64 bits can be here: read as signed,
    /// and read as unsigned.
    pub fn ranges(&self, cx: &Context, func: &Function, value: Value) -> Option<[(i128, i128); 2]> {
        let mut system = Differences::new(cx, func, self.comparisons(func), &[value]);
        Some([system.range(value, true)?, system.range(value, false)?])
    }

    fn evaluate(&self, cx: &Context, func: &Function, condition: Value, depth: u32) -> Option<bool> {
        if condition == Value::TRUE || condition == Value::FALSE {
            return Some(condition == Value::TRUE);
        }
        if let Some((_, holds)) = self.iter().find(|fact| is_same_value(func, fact.0, condition, MAX_DEPTH)) {
            return Some(holds);
        }
        if let Some((predicate, left, right)) = as_comparison(func, condition) {
            return self.implies(cx, func, predicate, left, right);
        }
        let part = |operand| self.evaluate(cx, func, operand, depth.checked_sub(1)?);
        match Logic::of(func, condition)? {
            Logic::Not(operand) => part(operand).map(|holds| !holds),
            Logic::All(both_are, left, right) => match (part(left), part(right)) {
                (left, right) if left == Some(!both_are) || right == Some(!both_are) => Some(!both_are),
                (left, right) => left.and(right),
            },
        }
    }

    fn add_dominating(&mut self, cx: &Context, func: &Function, dominators: &Dominators, mut block: Block) {
        let mut budget = MAX_INSTRUCTIONS;
        for _ in 0..MAX_BLOCKS {
            let Some(above) = dominators.idom(block).filter(|_| self.facts.len() < MAX_FACTS) else { return };
            if let Some((condition, if_true, if_false)) = func.conditional_branch(above)
                && [if_true, if_false].contains(&block)
                && dominators.edge_dominates(above, block, block)
            {
                self.add(func, condition, block == if_true);
            }
            for inst in func.insts_rev(above).take(budget) {
                budget -= 1;
                self.add_if_assumption(cx, func, inst);
            }
            block = above;
        }
    }

    fn add_if_assumption(&mut self, cx: &Context, func: &Function, inst: Inst) {
        if func.intrinsic(cx, inst) == Some(Intrinsic::Assume)
            && let &[condition] = func.call_args(cx, inst)
        {
            self.add(func, condition, true);
        }
    }
}

pub fn as_comparison(func: &Function, condition: Value) -> Option<Comparison> {
    let compare = func.defined_by(condition, Opcode::ICmp)?;
    Some((func[compare].predicate()?, func.operand(compare, 0), func.operand(compare, 1)))
}

/// A condition that is built from others.
#[derive(Clone, Copy)]
pub enum Logic {
    Not(Value),
    /// It has this value exactly when both operands do: true for "and", false for "or".
    All(bool, Value, Value),
}

impl Logic {
    pub fn of(func: &Function, condition: Value) -> Option<Self> {
        let inst = condition.as_inst()?;
        Some(match (func[inst].opcode, func.operands(inst)) {
            (Opcode::Xor, &[operand, Value::TRUE] | &[Value::TRUE, operand]) => Self::Not(operand),
            (Opcode::And, &[left, right]) | (Opcode::Select, &[left, right, Value::FALSE]) => {
                Self::All(true, left, right)
            }
            (Opcode::Or, &[left, right]) | (Opcode::Select, &[left, Value::TRUE, right]) => {
                Self::All(false, left, right)
            }
            _ => return None,
        })
    }
}

/// Whether the two are one value, or the same arithmetic on the same values.
fn is_same_value(func: &Function, first: Value, second: Value, depth: u32) -> bool {
    let (Value::Inst(left), Value::Inst(right)) = (first, second) else { return first == second };
    let (one, other) = (&func[left], &func[right]);
    let (mine, theirs) = (func.operands(left), func.operands(right));
    left == right
        || (depth > 0
            && is_arithmetic(one.opcode)
            && (one.opcode, one.ty, one.detail, mine.len())
                == (other.opcode, other.ty, other.detail, theirs.len())
            && mine.iter().zip(theirs).all(|(&one, &other)| is_same_value(func, one, other, depth - 1)))
}

/// Whether the opcode yields one integer or pointer for given operands, whenever it runs.
fn is_arithmetic(opcode: Opcode) -> bool {
    use Opcode::*;
    (Add..=Xor).contains(&opcode) || matches!(opcode, Trunc | ZExt | SExt | Gep | ICmp | Select)
}
