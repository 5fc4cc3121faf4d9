//! Keeps source variables visible in a rotated loop, without repeating their records.

use std::iter::successors;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::debug_info::{fragment, inlined_at, record_of};
use crate::ir::{Block, Context, DebugKind, Function, Inst, Opcode, Value};

/// The debug records just before `inst`.
pub fn records_before(func: &Function, inst: Inst) -> Vec<Inst> {
    let earlier = successors(func.prev_inst_or_debug(inst), |&inst| func.prev_inst_or_debug(inst));
    earlier.take_while(|&inst| func.is_debug(inst)).collect()
}

/// Whether both are records that give one variable the same value.
pub fn say_the_same(func: &Function, first: Inst, second: Inst) -> bool {
    record_of(func, first).zip(record_of(func, second)).is_some_and(|(one, other)| {
        one.kind != DebugKind::Label
            && (one.subject, one.expression) == (other.subject, other.expression)
            && func.operands(first) == func.operands(second)
    })
}

/// For each of the new `phis` that merges a value which `header` has a record for, repeats the record.
pub fn describe_phis(func: &mut Function, header: Block, phis: &[Inst]) {
    let mut records: FxHashMap<Value, Inst> = FxHashMap::default();
    for record in func.insts_and_debug(header).filter(|&inst| func.is_debug(inst)) {
        for &value in func.operands(record) {
            if func.defined_by(value, Opcode::Phi).is_some() {
                records.entry(value).or_insert(record);
            }
        }
    }
    let mut copies = FxHashMap::default();
    for &phi in phis {
        let block = func.block_of(phi);
        for value in Vec::from_iter(func.incoming(phi).map(|entry| entry.0)) {
            let Some(&record) = records.get(&value).filter(|_| !func.is_eh_pad(block)) else { continue };
            let copy = *copies.entry((block, record)).or_insert_with(|| {
                let copy = func.clone_inst(record);
                func.place(copy, func.after_phis(block));
                copy
            });
            func.map_operands(copy, |operand| (operand == value).then_some(phi.into()));
        }
    }
}

/// Erases each `#dbg_value` that the next overrides at once, or that repeats the last.
pub fn remove_redundant_records(cx: &Context, func: &mut Function, block: Block) {
    let insts: Vec<Inst> = func.insts_and_debug(block).collect();
    let variable_of = |func: &Function, inst: Inst| {
        let record = record_of(func, inst).filter(|record| record.kind == DebugKind::Value)?;
        let call = func[inst].location.expand().and_then(|location| inlined_at(cx, location));
        Some(((record.subject, call), record.expression?))
    };
    let mut overridden = FxHashSet::default();
    for &inst in insts.iter().rev() {
        match variable_of(func, inst) {
            Some((variable, expression)) if !overridden.insert((variable, fragment(cx, expression))) => {
                func.erase(cx, inst)
            }
            None if !func.is_debug(inst) => overridden.clear(),
            _ => {}
        }
    }
    let mut latest = FxHashMap::default();
    for inst in Vec::from_iter(func.insts_and_debug(block)) {
        let Some((variable, _)) = variable_of(func, inst) else { continue };
        match latest.get(&variable) {
            Some(&earlier) if say_the_same(func, earlier, inst) => func.erase(cx, inst),
            _ => drop(latest.insert(variable, inst)),
        }
    }
}
