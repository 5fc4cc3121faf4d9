//! The rules about `call`, `invoke` and `callbr`.

use super::instruction::only_blocks;
use super::{Check, attributes, require};
use crate::ir::{AttrList, ConstKind, Context, Flags, Function, Inst, Opcode, Type};

pub(super) fn check(cx: &Context, func: &Function, call: Inst) -> Check {
    const MALFORMED: &str = "the operands do not suit the opcode";
    let (data, operands) = (&func[call], func.operands(call));
    let site = &cx[data.call_site().ok_or(MALFORMED)?];
    let (result, params, variadic) = cx.signature(site.signature).ok_or("a call needs a function type")?;
    require(result == data.ty, "a call must yield its function type's result")?;

    let values = operands.iter().take_while(|operand| operand.as_block().is_none()).count();
    let (values, targets) = operands.split_at(values);
    let target_count_fits = match data.opcode {
        Opcode::Call => targets.is_empty(),
        Opcode::Invoke => targets.len() == 2,
        _ => !targets.is_empty(),
    };
    require(target_count_fits && only_blocks(targets), "a label cannot be an argument")?;
    let bundled: usize = site.bundles.iter().map(|bundle| bundle.len as usize).sum();
    require(values.len() > bundled, MALFORMED)?;

    let (callee, args) = (values[0], &values[1..values.len() - bundled]);
    require(cx.address_space(func.type_of(cx, callee)).is_some(), "the callee must be a pointer")?;
    let count_fits = args.len() == params.len() || (variadic && args.len() > params.len());
    require(count_fits, "the number of arguments does not match the function type")?;
    // Any value can be passed as metadata.
    let types_fit =
        args.iter().zip(params).all(|(&arg, &ty)| ty == Type::METADATA || func.type_of(cx, arg) == ty);
    require(types_fit, "an argument does not have the type of its parameter")?;
    // A call mostly repeats the attributes of its callee, which are not its concern.
    let declared = func.callee(cx, call).map_or(AttrList::EMPTY, |callee| cx[callee].attributes);
    if cx[site.attributes].result != cx[declared].result || cx[site.attributes].params != cx[declared].params
    {
        attributes::check(cx, site.attributes, result, args.iter().map(|&arg| func.type_of(cx, arg)))?;
    }

    if let Some(global) =
        cx.as_global(callee).map(|global| &cx[global]).filter(|global| global.intrinsic.is_some())
    {
        require(
            global.value_type == site.signature,
            "a call must have the type of the intrinsic that it names",
        )?;
    }
    let is_asm = |value| matches!(cx.const_kind(value), Some(ConstKind::InlineAsm(_)));
    require(!args.iter().any(|&arg| is_asm(arg)), "inline assembly can only be called")?;
    require(
        !data.flags.contains(Flags::MUSTTAIL) || returns_after(func, call),
        "a ret must follow a musttail call",
    )
}

fn returns_after(func: &Function, call: Inst) -> bool {
    let mut rest = std::iter::successors(func.next_inst(call), |&inst| func.next_inst(inst));
    rest.find(|&inst| func[inst].opcode != Opcode::BitCast)
        .is_some_and(|inst| func[inst].opcode == Opcode::Ret)
}
