//! Copying code inside a function.

use rustc_hash::FxHashMap;

use super::set_loop_id;
use crate::analysis::loop_metadata::{self, LOOP_KIND};
use crate::ir::{
    Attachments, Block, ConstKind, Context, Function, Inst, Intrinsic, Md, MdOperand, Position, Type, Value,
};

/// What stands for each original value or block in a copy.
pub type ValueMap = FxHashMap<Value, Value>;

/// Copies `blocks` to just before `next`, or to the end, and returns the copies in the same order.
///
/// Each block and instruction is added to `map`, and then all of `map` is applied to the copies, so
/// entries that it had already, such as a new preheader for the old, take effect too. Named copies
/// get `suffix`. Copied loops get ids of their own, and so do the alias scopes declared in `blocks`.
///
/// Edges into the copies, phis in the blocks that they exit to, and later uses are the caller's.
pub fn clone_blocks(
    cx: &Context,
    func: &mut Function,
    blocks: &[Block],
    map: &mut ValueMap,
    suffix: &str,
    next: Option<Block>,
) -> Vec<Block> {
    let (mut new_blocks, mut new_insts) = (Vec::with_capacity(blocks.len()), Vec::new());
    let mut record = |func: &mut Function, original: Value, copy: Value| {
        if !func.name(original).is_empty() {
            func.name_after(copy, original, suffix);
        }
        map.insert(original, copy);
    };
    for &block in blocks {
        let new_block = func.add_block("", next);
        record(func, block.into(), new_block.into());
        for inst in func.insts_and_debug(block).collect::<Vec<_>>() {
            let copy = func.clone_inst(inst);
            func.place(copy, Position::End(new_block));
            record(func, inst.into(), copy.into());
            new_insts.push(copy);
        }
        new_blocks.push(new_block);
    }
    for &copy in &new_insts {
        remap(func, copy, map);
    }
    renew_loop_ids(cx, func, &new_blocks);
    renew_alias_scopes(cx, func, &new_insts, &new_insts, suffix);
    new_blocks
}

/// Replaces each operand of `inst` that `map` has.
pub fn remap(func: &mut Function, inst: Inst, map: &ValueMap) {
    func.map_operands(inst, |operand| map.get(&operand).copied());
}

fn renew_loop_ids(cx: &Context, func: &mut Function, blocks: &[Block]) {
    let mut renewed = FxHashMap::default();
    for &block in blocks {
        let Some(branch) = func.try_terminator(block) else { continue };
        let Some(old) = cx.attachment(func[branch].attachments, LOOP_KIND) else { continue };
        let new =
            *renewed.entry(old).or_insert_with(|| loop_metadata::derive_id(cx, Some(old), |_| false, &[]));
        set_loop_id(cx, func, block, Some(new));
    }
}

/// Makes a new alias scope for each that is declared among `declarations`, and has `insts` name it
/// instead. A scope holds for one execution of its declaration, so two copies must not share one.
pub fn renew_alias_scopes(
    cx: &Context,
    func: &mut Function,
    declarations: &[Inst],
    insts: &[Inst],
    label: &str,
) {
    let mut renewed = FxHashMap::default();
    for list in declarations.iter().filter_map(|&inst| declared_scopes(cx, func, inst)) {
        for &operand in cx.md_operands(list) {
            let MdOperand::Node(scope) = operand else { continue };
            renewed.entry(operand).or_insert_with(|| MdOperand::Node(scope_like(cx, scope, label)));
        }
    }
    if renewed.is_empty() {
        return;
    }
    let renew = |list: Md| {
        let old = cx.md_operands(list);
        let new: Vec<MdOperand> = old.iter().map(|scope| *renewed.get(scope).unwrap_or(scope)).collect();
        if new == old { list } else { cx.md_tuple(&new) }
    };
    for &inst in insts {
        if let Some(list) = declared_scopes(cx, func, inst) {
            let argument = cx.constant(Type::METADATA, ConstKind::Metadata(MdOperand::Node(renew(list))));
            func.set_operand(inst, 1, argument);
        }
        if func[inst].attachments != Attachments::NONE {
            let mut attachments = cx[func[inst].attachments].to_vec();
            for (kind, list) in &mut attachments {
                if matches!(&cx[*kind], b"alias.scope" | b"noalias") {
                    *list = renew(*list);
                }
            }
            func.data_mut(inst).attachments = cx.attachments(&attachments);
        }
    }
}

/// A new scope in the domain of `model`, with `label` added to its name.
fn scope_like(cx: &Context, model: Md, label: &str) -> Md {
    let operands = cx.md_operands(model);
    let name = match operands.get(2) {
        Some(&MdOperand::String(name)) => cx.symbol([&cx[name], b":", label.as_bytes()].concat()),
        _ => cx.symbol(label),
    };
    cx.md_self_referential(&[operands.get(1).copied().unwrap_or(MdOperand::Null), MdOperand::String(name)])
}

fn declared_scopes(cx: &Context, func: &Function, inst: Inst) -> Option<Md> {
    func.intrinsic(cx, inst).filter(|&intrinsic| intrinsic == Intrinsic::NoAliasScopeDecl)?;
    match cx.const_kind(*func.call_args(cx, inst).first()?)? {
        ConstKind::Metadata(MdOperand::Node(list)) => Some(*list),
        _ => None,
    }
}
