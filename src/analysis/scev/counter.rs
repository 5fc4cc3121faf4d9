//! Header phis that grow by one addition in each iteration.

use crate::analysis::{Loop, Loops};
use crate::ir::{Function, Inst, Opcode, Value};

/// `phi [start, outside], [increment, latch]`, where `increment` is `phi + step`, `phi - step` or a
/// `getelementptr` from `phi` by `step`. The step need not be invariant.
#[derive(Clone, Copy, Debug)]
pub struct Counter {
    pub start: Value,
    pub increment: Inst,
    pub step: Value,
}

impl Counter {
    pub fn of(func: &Function, loops: &Loops, lp: Loop, phi: Inst) -> Option<Self> {
        let only_value = |from_inside: bool| {
            let mut values = func.incoming(phi).filter(|entry| loops.contains(lp, entry.1) == from_inside);
            let (first, _) = values.next()?;
            values.all(|entry| entry.0 == first).then_some(first)
        };
        (func[phi].opcode == Opcode::Phi && func.block_of(phi) == loops.header(lp)).then_some(())?;
        let (start, increment) = (only_value(false)?, only_value(true)?.as_inst()?);
        let step = match (func[increment].opcode, func.operands(increment)) {
            (Opcode::Add | Opcode::Sub | Opcode::Gep, &[base, step]) if base == phi.into() => step,
            (Opcode::Add, &[step, base]) if base == phi.into() => step,
            _ => return None,
        };
        Some(Self { start, increment, step })
    }
}
