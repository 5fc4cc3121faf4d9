//! What a value cannot be, judged from the instructions that compute it.

use crate::analysis::effects::result_attribute;
use crate::ir::{AttributeValue, ConstKind, Context, Flags, Function, Inst, Linkage, Opcode, Value};

/// How many instructions one question may look at.
const BUDGET: u32 = 32;

pub fn is_never_poison(cx: &Context, func: &Function, value: Value) -> bool {
    never_poison(cx, func, value, &mut { BUDGET })
}

fn never_poison(cx: &Context, func: &Function, value: Value, budget: &mut u32) -> bool {
    let Some(rest) = budget.checked_sub(1) else { return false };
    *budget = rest;
    match value {
        Value::Block(_) => true,
        Value::Const(constant) => match &cx[constant].kind {
            ConstKind::Poison => false,
            ConstKind::Expr(expression) => expression.opcode == Opcode::Gep && expression.flags.is_empty(),
            ConstKind::Aggregate(parts) => {
                parts.iter().all(|&part| never_poison(cx, func, part.into(), budget))
            }
            &ConstKind::Splat(lane) => never_poison(cx, func, lane.into(), budget),
            _ => true,
        },
        _ if ["noundef", "dereferenceable", "dereferenceable_or_null"]
            .iter()
            .any(|name| is_promised(cx, func, value, name)) =>
        {
            true
        }
        Value::Arg(_) => false,
        Value::Inst(inst) => {
            matches!(func[inst].opcode, Opcode::Alloca | Opcode::Freeze)
                || (only_passes_poison_on(cx, func, inst)
                    && func
                        .operands(inst)
                        .iter()
                        .all(|&operand| operand == value || never_poison(cx, func, operand, budget)))
        }
    }
}

/// Whether the result is poison only if an operand is.
fn only_passes_poison_on(cx: &Context, func: &Function, inst: Inst) -> bool {
    use Opcode::*;
    !func[inst].flags.intersects(Flags::POISON_GENERATING)
        && match func[inst].opcode {
            Shl | LShr | AShr => {
                let amount = cx.as_int(func.operand(inst, 1));
                amount.is_some_and(|amount| amount.to_u64().is_some_and(|bits| bits < amount.width().into()))
            }
            FPToSI | FPToUI | AddrSpaceCast => false,
            FNeg | ICmp | FCmp | Phi | Select | Gep | ExtractValue | InsertValue => true,
            opcode => opcode.is_binary() || opcode.is_cast(),
        }
}

/// Whether `pointer` is not null, unless it is poison.
pub fn is_never_null(cx: &Context, func: &Function, mut pointer: Value) -> bool {
    let null_is_invalid = cx.address_space(func.type_of(cx, pointer)) == Some(0)
        && !cx.has_attribute(cx.function_attributes(func.global()), "null_pointer_is_valid");
    for _ in 0..BUDGET {
        if is_promised(cx, func, pointer, "nonnull") {
            return true;
        }
        match func.defined_by(pointer, Opcode::Gep) {
            Some(gep) if null_is_invalid && func[gep].flags.contains(Flags::INBOUNDS) => {
                pointer = func.operand(gep, 0)
            }
            _ => break,
        }
    }
    null_is_invalid
        && (func.defined_by(pointer, Opcode::Alloca).is_some()
            || cx.as_global(pointer).is_some_and(|global| cx[global].linkage != Linkage::ExternWeak)
            || ["dereferenceable", "byval"].iter().any(|name| is_promised(cx, func, pointer, name)))
}

/// Whether an argument or a call's result has the attribute `name`, or a load has that metadata.
fn is_promised(cx: &Context, func: &Function, value: Value, name: &str) -> bool {
    let attribute = match value {
        Value::Arg(index) => cx.attribute(cx[cx[func.global()].attributes].param(index as usize), name),
        Value::Inst(call) if func[call].opcode.is_call() => result_attribute(cx, func, call, name),
        Value::Inst(load) if func[load].opcode == Opcode::Load => {
            return cx.attachment(func[load].attachments, name).is_some();
        }
        _ => None,
    };
    attribute.is_some_and(|value| value != AttributeValue::Int(0))
}
