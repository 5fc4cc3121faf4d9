//! A function's loops as an indented list.

use super::escape;
use crate::analysis::{Dominators, Loop, Loops, loop_metadata};
use crate::ir::{Context, Function};
use crate::printer::FunctionText;

pub struct LoopTree {
    pub count: usize,
    pub html: String,
}

impl LoopTree {
    pub fn new(cx: &Context, func: &Function) -> Self {
        let loops = Loops::new(func, &Dominators::new(func));
        let names = FunctionText::new(cx, func);
        let item = |&lp: &Loop| {
            let header = escape(names.operand(loops.header(lp)));
            let size: usize = loops.blocks(lp).iter().map(|&block| func.insts(block).count()).sum();
            let place = loop_metadata::start_location(cx, func, &loops, lp)
                .and_then(|node| cx.source_location(node))
                .map(|at| format!("{}:{}, ", escape(base_name(at.file)), at.line));
            format!(
                "<li style='--depth:{}'><code>{header}</code> <span class=quiet>{}{size} instructions</span>\n",
                loops.depth(lp) - 1,
                place.unwrap_or_default()
            )
        };
        let order = loops.preorder();
        Self {
            count: order.len(),
            html: format!("<ul class=loops>\n{}</ul>", order.iter().map(item).collect::<String>()),
        }
    }
}

fn base_name(path: &[u8]) -> &[u8] {
    path.rsplit(|byte| b"/\\".contains(byte)).next().unwrap_or(path)
}
