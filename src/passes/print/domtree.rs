//! `print<domtree>`: the dominator tree, a block a line, indented by depth.

use crate::passes::Unit;
use crate::printer::FunctionText;

/// opt numbers the tree lazily, and prints these until it has.
const UNNUMBERED: &str = "{4294967295,4294967295}";

pub fn run(unit: &mut Unit) {
    let (dominators, names) = (unit.dominators(), FunctionText::new(unit.cx, unit.func));
    let mut text = format!(
        "DominatorTree for function: {}\n{}{}\nInorder Dominator Tree: DFSNumbers invalid: 0 slow queries.\n",
        unit.func.display_name(unit.cx),
        "=".repeat(29),
        "-".repeat(32)
    );
    let mut blocks = dominators.postorder().to_vec();
    blocks.sort_unstable_by_key(|&block| dominators.preorder_index(block));
    for block in blocks {
        let (depth, name) = (dominators.depth(block) as usize, names.operand(block));
        text += &format!("{}[{}] {name} {UNNUMBERED} [{depth}]\n", "  ".repeat(depth + 1), depth + 1);
    }
    text += &format!("Roots: {} \n", names.operand(unit.func.entry()));
    unit.report.text.extend(text.as_bytes());
}
