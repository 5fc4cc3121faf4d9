//! Tells the debugger where the source variables of a slot went.

use smallvec::SmallVec;

use crate::analysis::debug_info::{
    expression_words, make_expression, record_of, variable_bits, without_line,
};
use crate::ir::{
    Context, DebugKind, DebugRecordData, Detail, Function, Inst, InstData, Position, Type, Value,
};

/// The records that describe variables by one slot's address.
pub struct Variables(SmallVec<[Variable; 1]>);

struct Variable {
    record: Inst,
    /// A `#dbg_value` for it.
    template: InstData,
    /// False if the slot's value is not the whole of the variable, which is then lost.
    is_described: bool,
}

impl Variables {
    pub fn of(cx: &Context, func: &mut Function, alloca: Inst, ty: Type) -> Self {
        let mut records: SmallVec<[Inst; 1]> =
            func.uses_and_debug(alloca).map(|at| at.user).filter(|&user| func.is_debug(user)).collect();
        records.reverse();
        Self(records.into_iter().filter_map(|record| Variable::of(cx, func, record, ty)).collect())
    }

    pub fn describe_store(&self, cx: &Context, func: &mut Function, store: Inst) {
        for variable in &self.0 {
            let stored = func.operand(store, 0);
            let value = if variable.is_described { stored } else { cx.poison(func.type_of(cx, stored)) };
            func.insert(Position::Before(store), variable.template, &[value]);
        }
    }

    pub fn describe_phi(&self, func: &mut Function, phi: Inst) {
        let block = func.block_of(phi);
        for variable in self.0.iter().filter(|variable| variable.is_described) {
            // Nothing but phis may come before a `catchswitch`.
            if !(func.is_eh_pad(block) && func.first_non_phi(block) == func.try_terminator(block)) {
                func.insert(end_of_phi_records(func, phi), variable.template, &[Value::Inst(phi)]);
            }
        }
    }

    pub fn erase(&self, cx: &Context, func: &mut Function) {
        self.0.iter().for_each(|variable| func.erase(cx, variable.record));
    }
}

/// After the records for the phis that were made before `phi`, which follow it in the block.
fn end_of_phi_records(func: &Function, phi: Inst) -> Position {
    let block = func.block_of(phi);
    let Position::After(last) = func.after_phis(block) else { return Position::Start(block) };
    let describes_a_phi = |&record: &Inst| {
        let described = func.operands(record).first().and_then(|value| value.as_inst());
        func.is_debug(record) && described.is_some_and(|def| func.block_of(def) == block)
    };
    let following =
        std::iter::successors(func.next_inst_or_debug(last), |&inst| func.next_inst_or_debug(inst));
    Position::After(following.take_while(describes_a_phi).last().unwrap_or(last))
}

impl Variable {
    fn of(cx: &Context, func: &mut Function, record: Inst, ty: Type) -> Option<Self> {
        let data = *record_of(func, record)?;
        let words = expression_words(cx, data.expression?);
        let is_indirect = words.first().is_some_and(|&word| word == b"DW_OP_deref");
        let (expression, is_described) = match data.kind {
            DebugKind::Declare if is_indirect => (data.expression, words.len() == 1),
            DebugKind::Declare => {
                let needed =
                    variable_bits(cx, &data).or_else(|| Some(0).filter(|_| is_single(cx, func, record)));
                (
                    data.expression,
                    needed.zip(cx.alloc_size(ty)).is_some_and(|(bits, bytes)| bits <= 8 * bytes),
                )
            }
            DebugKind::Value if is_indirect => (Some(make_expression(cx, &words[1..])), true),
            _ => return None,
        };
        let value_record =
            func.add_debug_record(DebugRecordData { kind: DebugKind::Value, expression, ..data });
        let location = func[record].location.expand().and_then(|location| without_line(cx, location));
        let template =
            InstData { detail: Detail::Debug(value_record), location: location.into(), ..func[record] };
        Some(Self { record, template, is_described })
    }
}

/// Whether the slot that `record` names has one element.
fn is_single(cx: &Context, func: &Function, record: Inst) -> bool {
    func.operand(record, 0).as_inst().is_some_and(|alloca| cx.as_i64(func.operand(alloca, 0)) == Some(1))
}
