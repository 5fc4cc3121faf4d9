//! Finds the variables that a statement only folds values into.

use crate::ir::{Context, Flags, Function, Inst, Intrinsic, Opcode, Predicate, Value};
use crate::nest::model::{Item, Nest, Operation, Reduction, Statement};

pub(super) fn find(cx: &Context, func: &Function, nest: &Nest, statement: &Statement) -> Vec<Reduction> {
    let is_plain = !statement.holds_loop()
        && statement.items.iter().all(|item| matches!(item, Item::Inst(_) | Item::Branchy(_)));
    let updated = statement
        .writes
        .iter()
        .map(|write| write.0)
        .filter(|variable| is_plain && statement.reads.contains(variable));
    updated
        .filter_map(|variable| Tracer { cx, func, nest, statement, variable, partials: Vec::new() }.trace())
        .collect()
}

/// Follows the old value of a variable through a statement.
struct Tracer<'a> {
    cx: &'a Context,
    func: &'a Function,
    nest: &'a Nest,
    statement: &'a Statement,
    variable: usize,
    partials: Vec<Inst>,
}

impl Tracer<'_> {
    fn trace(mut self) -> Option<Reduction> {
        let (func, mut operation) = (self.func, None);
        for &inst in &self.statement.insts {
            let partial: Vec<bool> =
                func.operands(inst).iter().map(|&operand| self.is_partial(operand)).collect();
            let count = partial.iter().filter(|&&is| is).count();
            if count == 0 || (count == 1 && self.only_chooses_extremum(inst)) {
                continue;
            }
            let passes_on = match func[inst].opcode {
                Opcode::Phi => partial.iter().step_by(2).all(|&is| is),
                Opcode::Select => {
                    partial == [false, true, true] && !self.compares_partial(func.operand(inst, 0))
                }
                _ => false,
            };
            if !passes_on {
                let own = self.operation_of(inst, &partial)?;
                operation = Some(own).filter(|_| operation.is_none_or(|earlier| earlier == own)).map(Some)?;
            }
            self.partials.push(inst);
        }
        let stays_within =
            |&(variable, value): &(usize, Value)| (variable == self.variable) == self.is_partial(value);
        let is_closed = self.statement.writes.iter().all(stays_within);
        is_closed.then_some(Reduction {
            variable: self.variable,
            operation: operation?,
            partials: self.partials,
        })
    }

    /// Whether `value` is the variable's old value, or has been folded from it.
    fn is_partial(&self, value: Value) -> bool {
        let Some(inst) = self.nest.resolve(value).as_inst() else { return false };
        if self.statement.insts.contains(&inst) {
            return self.partials.contains(&inst);
        }
        self.nest.variable_of.get(&self.nest.scalar(inst, &self.statement.domain)) == Some(&self.variable)
    }

    fn compares_partial(&self, condition: Value) -> bool {
        condition
            .as_inst()
            .is_some_and(|inst| self.func.operands(inst).iter().any(|&operand| self.is_partial(operand)))
    }

    fn operation_of(&self, inst: Inst, partial: &[bool]) -> Option<Operation> {
        use Intrinsic::{
            FMulAdd, MaxNum, Maximum, MaximumNum, MinNum, Minimum, MinimumNum, SMax, SMin, UMax, UMin,
        };
        use Opcode::{Add, And, FAdd, FMul, FSub, Mul, Or, Sub, Xor};
        let (opcode, flags) = (self.func[inst].opcode, self.func[inst].flags);
        let reassociates = flags.contains(Flags::REASSOC);
        partial.iter().filter(|&&is| is).nth(1).is_none().then_some(())?;
        Some(match (opcode, self.func.intrinsic(self.cx, inst)) {
            (Add | Mul | And | Or | Xor, _) => Operation::Binary(opcode),
            (Sub, _) if partial[0] => Operation::Binary(Add),
            (FAdd | FMul, _) if reassociates => Operation::Binary(opcode),
            (FSub, _) if reassociates && partial[0] => Operation::Binary(FAdd),
            (_, Some(FMulAdd)) if reassociates && partial[3] => Operation::Binary(FAdd),
            (_, Some(which @ (SMax | SMin | UMax | UMin | MaximumNum | MinimumNum))) => {
                Operation::Extremum(which)
            }
            (_, Some(which @ (MaxNum | MinNum | Maximum | Minimum))) if reassociates => {
                Operation::Extremum(which)
            }
            _ => self
                .extremum(inst)
                .map(|found| Operation::Extremum(found.1))
                .or_else(|| self.flagging(inst))?,
        })
    }

    /// A choice between the old value and one that is always the same.
    fn flagging(&self, choice: Inst) -> Option<Operation> {
        let [condition, if_true, if_false] = self.as_select(choice)?;
        let flag = if self.is_partial(if_true) { if_false } else { if_true };
        let is_free = !self.is_partial(condition) && !self.compares_partial(condition);
        (is_free && self.nest.is_invariant(flag)).then_some(Operation::Flag(flag))
    }

    /// Whether `inst` is the compare of a minimum or a maximum, or the branch on such a compare.
    fn only_chooses_extremum(&self, inst: Inst) -> bool {
        let func = self.func;
        let mut users = func.users(inst);
        let Some(user) = users.next().filter(|_| func[inst].predicate().is_some() && users.next().is_none())
        else {
            return false;
        };
        let chooses = |choice: Inst| {
            self.statement.insts.contains(&choice)
                && self.extremum(choice).is_some_and(|found| found.0 == inst)
        };
        match self.join_of_empty_arms(user) {
            Some(join) => func.phis(join).all(chooses),
            None => chooses(user),
        }
    }

    /// The compare and the operation, if a `select` or a phi picks the greater or the lesser of two.
    fn extremum(&self, choice: Inst) -> Option<(Inst, Intrinsic)> {
        use Predicate::*;
        let func = self.func;
        let [condition, if_true, if_false] = self.as_select(choice)?;
        let compare = condition.as_inst()?;
        let predicate = match *func.operands(compare) {
            [left, right] if [left, right] == [if_true, if_false] => func[compare].predicate()?,
            [left, right] if [left, right] == [if_false, if_true] => func[compare].predicate()?.swapped(),
            _ => return None,
        };
        // Floats have one order only if there is no NaN, and the sign of a zero does not matter.
        let is_float = func[compare].opcode == Opcode::FCmp;
        let which = match predicate {
            Ogt | Oge | Ugt | Uge if is_float => Intrinsic::MaxNum,
            Olt | Ole | Ult | Ule if is_float => Intrinsic::MinNum,
            Sgt | Sge => Intrinsic::SMax,
            Slt | Sle => Intrinsic::SMin,
            Ugt | Uge => Intrinsic::UMax,
            Ult | Ule => Intrinsic::UMin,
            _ => return None,
        };
        let is_total = match is_float {
            true => func[compare].flags.contains(Flags::NNAN) && func[choice].flags.contains(Flags::NSZ),
            false => func[compare].flags.is_empty() && self.cx.int_width(func[choice].ty).is_some(),
        };
        is_total.then_some((compare, which))
    }

    /// A `select`, or a phi that does the same.
    fn as_select(&self, choice: Inst) -> Option<[Value; 3]> {
        let func = self.func;
        if func[choice].opcode == Opcode::Select {
            return func.operands(choice).try_into().ok();
        }
        let join = Some(func.block_of(choice))
            .filter(|_| func[choice].opcode == Opcode::Phi && func.incoming(choice).len() == 2)?;
        let sources =
            func.predecessors(join).flat_map(|source| [Some(source), func.single_predecessor(source)]);
        let fork =
            sources.flatten().find(|&block| self.join_of_empty_arms(func.terminator(block)) == Some(join))?;
        let (condition, if_true, if_false) = func.conditional_branch(fork)?;
        let value_via = |arm| func.incoming_from(choice, if arm == join { fork } else { arm });
        Some([condition, value_via(if_true)?, value_via(if_false)?])
    }

    /// Where the arms of a conditional branch meet, if they do nothing.
    fn join_of_empty_arms(&self, branch: Inst) -> Option<crate::ir::Block> {
        let func = self.func;
        let (_, if_true, if_false) =
            func.conditional_branch(func.block_of(branch)).filter(|_| func[branch].opcode == Opcode::Br)?;
        let is_empty = |arm| func.insts(arm).count() == 1 && func.single_predecessor(arm).is_some();
        let [first, second] =
            [if_true, if_false].map(|arm| func.jump_target(arm).filter(|_| is_empty(arm)).unwrap_or(arm));
        (first == second && if_true != if_false).then_some(first)
    }
}
