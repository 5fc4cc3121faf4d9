//! Edits that several passes share. Each leaves the function valid unless it says otherwise, and
//! none updates an analysis.

mod assumptions;
mod blocks;
mod clone;
mod dead;
mod edges;
mod metadata;
mod ssa;

pub use assumptions::{assume, ignore_bundle};
pub use blocks::{
    fold_single_entry_phis, merge_into_predecessor, remove_unreachable_blocks, replace_with_unreachable,
    split_block,
};
pub use clone::{ValueMap, clone_blocks, remap, renew_alias_scopes};
pub use dead::{erase_if_dead, erase_with_operands};
pub use edges::{
    Phis, can_redirect, fold_constant_branch, remove_incoming, replace_with_jump, retain_phi_entries,
    split_edge, split_landing_pad, split_predecessors,
};
pub use metadata::{branch_weights, set_branch_weights, set_loop_id};
pub use ssa::SsaUpdater;
