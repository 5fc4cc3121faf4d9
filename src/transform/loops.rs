//! Edits to a loop's metadata.

use crate::analysis::loop_metadata::LOOP_KIND;
use crate::ir::{Block, Context, Function, Md};

/// Sets or removes the loop id on the terminator of `latch`.
pub fn set_loop_id(cx: &Context, func: &mut Function, latch: Block, id: Option<Md>) {
    let branch = func.terminator(latch);
    if cx.attachment(func[branch].attachments, LOOP_KIND) != id {
        func.data_mut(branch).attachments = cx.with_attachment(func[branch].attachments, LOOP_KIND, id);
    }
}
