//! The metadata on branches: loop ids and branch weights.

use crate::analysis::loop_metadata::{LOOP_KIND, make_property};
use crate::ir::{Block, Const, Context, Function, Inst, Int, Md, MdOperand};

/// Sets or removes the loop id on the terminator of `latch`.
pub fn set_loop_id(cx: &Context, func: &mut Function, latch: Block, id: Option<Md>) {
    let branch = func.terminator(latch);
    if cx.attachment(func[branch].attachments, LOOP_KIND) != id {
        func.data_mut(branch).attachments = cx.with_attachment(func[branch].attachments, LOOP_KIND, id);
    }
}

/// How often a conditional `br` goes to each of its targets, relatively.
pub fn branch_weights(cx: &Context, func: &Function, branch: Inst) -> Option<[u32; 2]> {
    let profile = cx.md_operands(cx.attachment(func[branch].attachments, "prof")?);
    let &[MdOperand::String(kind), .., MdOperand::Const(if_true), MdOperand::Const(if_false)] = profile
    else {
        return None;
    };
    let weight = |constant: Const| u32::try_from(cx.as_int(constant.into())?.to_u64()?).ok();
    Some([weight(if_true)?, weight(if_false)?]).filter(|_| &cx[kind] == b"branch_weights")
}

pub fn set_branch_weights(cx: &Context, func: &mut Function, branch: Inst, weights: [u32; 2]) {
    let operands = weights.map(|weight| MdOperand::Const(cx.int_constant(Int::new(32, weight.into()))));
    let profile = make_property(cx, "branch_weights", &operands);
    func.data_mut(branch).attachments = cx.with_attachment(func[branch].attachments, "prof", Some(profile));
}
