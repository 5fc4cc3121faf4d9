//! `dot-cfg` and `dot-cfg-only`: the control-flow graph for Graphviz, in the file `.FUNCTION.dot`.

use std::hash::BuildHasher;

use cranelift_entity::EntityRef;
use rustc_hash::FxBuildHasher;

use crate::ir::{Block, Function, Opcode};
use crate::passes::Unit;
use crate::printer::FunctionText;

/// File systems allow 255 bytes in a name.
const MAX_STEM_BYTES: usize = 220;

pub fn with_code(unit: &mut Unit) {
    write_graph(unit, true);
}

pub fn only_blocks(unit: &mut Unit) {
    write_graph(unit, false);
}

fn write_graph(unit: &mut Unit, shows_code: bool) {
    let (func, name) = (&*unit.func, unit.func.display_name(unit.cx));
    let printer = FunctionText::new(unit.cx, func);
    let title = format!("\"CFG for '{}' function\"", escape(&name, "\\\""));
    let mut text = format!("digraph {title} {{\n\tlabel={title};\n\n");
    for block in func.blocks() {
        text += &node(func, &printer, block, shows_code);
    }
    unit.report.files.push((file_name(&name), (text + "}\n").into()));
}

fn node(func: &Function, printer: &FunctionText, block: Block, shows_code: bool) -> String {
    let field = |text: &str| escape(text, "\\\"{}<>|");
    let mut label = field(printer.operand(block).trim_start_matches('%'));
    if shows_code {
        let code =
            func.insts(block).map(|inst| field(&printer.instruction(inst)).replace('\n', "\\l") + "\\l");
        label += &format!(":\\l|{}", code.collect::<String>());
    }
    let ports = edge_labels(func, printer, block);
    if !ports.is_empty() {
        let ports = ports.iter().enumerate().map(|(index, port)| format!("<s{index}>{}", field(port)));
        label += &format!("|{{{}}}", ports.collect::<Vec<_>>().join("|"));
    }
    let source = block.index();
    let edges = func.successors(block).enumerate().map(|(index, target)| {
        let port = if ports.is_empty() { String::new() } else { format!(":s{index}") };
        format!("\tNode{source}{port} -> Node{};\n", target.index())
    });
    let edges: String = edges.collect();
    format!("\tNode{source} [shape=record, fontname=\"Courier\",label=\"{{{label}}}\"];\n{edges}")
}

/// One for each successor, or none.
fn edge_labels(func: &Function, printer: &FunctionText, block: Block) -> Vec<String> {
    let branch = func.terminator(block);
    match func[branch].opcode {
        Opcode::Br if func.conditional_branch(block).is_some() => vec!["T".into(), "F".into()],
        Opcode::Switch => {
            let values = func.operands(branch)[2..].iter().step_by(2);
            ["def".into()].into_iter().chain(values.map(|&value| printer.operand(value))).collect()
        }
        _ => Vec::new(),
    }
}

fn escape(text: &str, special: &str) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// A name that is no good as a file's is mended, and a hash keeps it apart from others.
fn file_name(function: &str) -> String {
    let stem = function[..function.floor_char_boundary(MAX_STEM_BYTES)].replace(['/', '\\', '\0'], "_");
    if stem == function {
        format!(".{stem}.dot")
    } else {
        format!(".{stem}.{:016x}.dot", FxBuildHasher.hash_one(function))
    }
}
