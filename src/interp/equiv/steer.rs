//! Aims at a branch that has only ever gone one way. If the two sides of its comparison move in
//! proportion to an argument, two runs tell which value makes them meet.

use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;

use super::input::Signature;
use crate::interp::code::Code;
use crate::interp::machine::Machine;
use crate::interp::palette::Random;
use crate::ir::fold::word::signed;
use crate::ir::{Inst, Opcode, Value};

/// An `icmp` that decides a branch which the last run reached, toward a block that none has.
pub fn frontier(machine: &Machine, code: &Code, covered: &FixedBitSet, random: &mut Random) -> Option<Inst> {
    let func = code.func;
    let open = func.blocks().filter(|&block| {
        machine.has_reached(code.block_number(block))
            && func.successors(block).any(|next| !covered[code.block_number(next)])
    });
    let conditions: Vec<Value> = open.filter_map(|block| Some(func.conditional_branch(block)?.0)).collect();
    let mut inst = (!conditions.is_empty()).then(|| random.pick(&conditions))?.as_inst()?;
    while matches!(func[inst].opcode, Opcode::And | Opcode::Or | Opcode::Xor | Opcode::Select) {
        inst = random.pick(func.operands(inst)).as_inst()?;
    }
    (func[inst].opcode == Opcode::ICmp).then_some(inst)
}

/// The left side of a comparison less the right, when the last run last made it.
pub fn gap(machine: &Machine, code: &Code, signature: &Signature, comparison: Inst) -> Option<i64> {
    let (cx, func) = (machine.program.cx, code.func);
    let width = cx.int_width(func.type_of(cx, func.operand(comparison, 0))).filter(|&width| width <= 64)?;
    let value = |index| {
        let reg = match func.operand(comparison, index) {
            Value::Inst(inst) => code.homes[inst.index()]?,
            Value::Arg(position) => {
                signature.params.iter().position(|param| param.position == position as usize)? as u32
            }
            constant => return cx.as_i64(constant),
        };
        machine.outer_register(reg).filter(|word| word.is_defined()).map(|word| signed(width, word.bits))
    };
    machine
        .has_reached(code.block_number(func.block_of(comparison)))
        .then(|| Some(value(0)?.wrapping_sub(value(1)?)))?
}
