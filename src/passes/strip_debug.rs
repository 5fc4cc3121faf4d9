//! `-strip-debug`: removes all debug information from a module.

use rustc_hash::FxHashMap;

use crate::analysis::loop_metadata::LOOP_KIND;
use crate::ir::{Context, Function, Md, MdOperand, Module};

const DEBUG_KINDS: [&[u8]; 3] = [b"dbg", b"DIAssignID", b"heapallocsite"];
/// Follow-up properties nest one loop id in another, once for each transformation in a pragma.
const MAX_NESTING: u32 = 32;

pub fn strip_debug(module: &mut Module) {
    let Module { cx, globals, functions, named_metadata, .. } = module;
    named_metadata.retain(|&(name, _)| !cx[name].starts_with(b"llvm.dbg.") && cx[name] != *b"llvm.gcov");
    for &global in globals.iter() {
        cx[global].attachments = cx.filter_attachments(cx[global].attachments, is_kept);
    }
    for func in functions {
        strip_function(cx, func);
    }
}

fn is_kept(kind: &[u8]) -> bool {
    !DEBUG_KINDS.contains(&kind)
}

fn strip_function(cx: &Context, func: &mut Function) {
    let mut stripped = FxHashMap::default();
    for inst in func.blocks().flat_map(|block| func.insts_and_debug(block)).collect::<Vec<_>>() {
        if func.is_debug(inst) {
            func.erase(cx, inst);
            continue;
        }
        let data = func.data_mut(inst);
        data.location = None.into();
        data.attachments = cx.filter_attachments(data.attachments, is_kept);
        if let Some(id) = cx.attachment(data.attachments, LOOP_KIND) {
            let id =
                Some(without_locations(cx, id, 0, &mut stripped)).filter(|&id| cx.md_operands(id).len() > 1);
            data.attachments = cx.with_attachment(data.attachments, LOOP_KIND, id);
        }
    }
}

/// `stripped` remembers each result, so that latches that share an id still do.
fn without_locations(cx: &Context, tuple: Md, depth: u32, stripped: &mut FxHashMap<Md, Md>) -> Md {
    if let Some(&known) = stripped.get(&tuple) {
        return known;
    }
    stripped.insert(tuple, tuple);
    let operands = cx.md_operands(tuple);
    let is_id = operands.first() == Some(&MdOperand::Node(tuple));
    let old = &operands[usize::from(is_id)..];
    let strip = |&operand: &MdOperand| match operand {
        MdOperand::Node(node) if cx.md_kind(node).is_some() => None,
        MdOperand::Node(node) if depth < MAX_NESTING => {
            Some(MdOperand::Node(without_locations(cx, node, depth + 1, stripped)))
        }
        other => Some(other),
    };
    let new: Vec<_> = old.iter().filter_map(strip).collect();
    if new != old {
        stripped.insert(tuple, if is_id { cx.md_self_referential(&new) } else { cx.md_tuple(&new) });
    }
    stripped[&tuple]
}
