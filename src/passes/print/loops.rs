//! `print<loops>`: each loop with its blocks, and their roles in it.

use crate::analysis::effects::Effects;
use crate::analysis::{Loop, Loops, loop_metadata};
use crate::ir::{Block, Context, Function, Inst, Md, MdOperand};
use crate::passes::Unit;
use crate::printer::FunctionText;

pub fn run(unit: &mut Unit) {
    let (cx, func, loops) = (unit.cx, &*unit.func, unit.loops());
    let names = FunctionText::new(cx, func);
    let mut text = format!("Loop info for function '{}':\n", func.display_name(cx));
    // opt lists the top-level loops from the last, but inner loops from the first.
    let mut pending = loops.top_level().to_vec();
    while let Some(lp) = pending.pop() {
        let describe = |&block: &Block| names.operand(block) + &roles(func, &loops, lp, block);
        let blocks = loops.blocks(lp).iter().map(describe).collect::<Vec<_>>().join(",");
        let (depth, kind) =
            (loops.depth(lp), if is_parallel(cx, func, &loops, lp) { "Parallel " } else { "" });
        let indent = "    ".repeat(depth as usize - 1);
        text += &format!("{indent}{kind}Loop at depth {depth} containing: {blocks}\n");
        pending.extend(loops.children(lp).iter().rev());
    }
    unit.report.text.extend(text.as_bytes());
}

fn roles(func: &Function, loops: &Loops, lp: Loop, block: Block) -> String {
    let roles = [
        ("<header>", block == loops.header(lp)),
        ("<latch>", func.successors(block).any(|target| target == loops.header(lp))),
        ("<exiting>", func.successors(block).any(|target| !loops.contains(lp, target))),
    ];
    roles.into_iter().filter_map(|(role, holds)| holds.then_some(role)).collect()
}

/// Whether metadata declares, of every access in the loop, that it carries no dependence.
fn is_parallel(cx: &Context, func: &Function, loops: &Loops, lp: Loop) -> bool {
    let Some(id) = loop_metadata::loop_id(cx, func, loops, lp) else { return false };
    let groups = loop_metadata::property(cx, id, "llvm.loop.parallel_accesses").unwrap_or_default();
    let names =
        |list: Md, node: MdOperand| node == MdOperand::Node(list) || cx.md_operands(list).contains(&node);
    let is_declared = |inst: Inst| {
        let attached = |kind| cx.attachment(func[inst].attachments, kind);
        attached("llvm.access.group").is_some_and(|list| groups.iter().any(|&group| names(list, group)))
            || attached("llvm.mem.parallel_loop_access").is_some_and(|list| names(list, MdOperand::Node(id)))
    };
    let insts = loops.blocks(lp).iter().flat_map(|&block| func.insts(block));
    insts.filter(|&inst| Effects::of(cx, func, inst).touches_memory()).all(is_declared)
}
