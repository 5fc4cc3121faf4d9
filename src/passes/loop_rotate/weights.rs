//! Shares the header's branch weights between the guard and the new latch.

use super::Rotation;
use crate::ir::{Context, Function};
use crate::transform::{branch_weights, set_branch_weights};

/// The profile does not say how often the loop is skipped, so take it to be once in this many entries.
const ENTRIES_PER_SKIP: u32 = 128;

pub fn share(cx: &Context, func: &mut Function, rotation: Rotation, always_enters: bool) {
    let (guard, latch) = (func.terminator(rotation.guard), func.terminator(rotation.header));
    let Some(weights) = branch_weights(cx, func, latch) else { return };
    // Turns "leave, stay" into the order of the branch's targets, and back.
    let stays_if_true = func.operand(latch, 1) == rotation.body.into();
    let ordered = |[first, second]: [u32; 2]| if stays_if_true { [second, first] } else { [first, second] };
    let (at_guard, at_latch) = divide(ordered(weights), always_enters);
    set_branch_weights(cx, func, guard, ordered(at_guard));
    set_branch_weights(cx, func, latch, ordered(at_latch));
}

/// The weights of leaving and of staying, at the guard and at the latch.
fn divide([mut leaves, mut stays]: [u32; 2], always_enters: bool) -> ([u32; 2], [u32; 2]) {
    let skips = match (leaves, stays) {
        (0, _) => return ([0, stays.min(1)], [0, stays]),
        (_, 0) => return ([1, 0], [1, 0]),
        _ if always_enters => 0,
        _ if stays < leaves => leaves - stays,
        _ => {
            while leaves < ENTRIES_PER_SKIP && stays.leading_zeros() > 0 {
                (leaves, stays) = (2 * leaves, 2 * stays);
            }
            1
        }
    };
    let entries = leaves - skips;
    ([skips, entries], [entries, stays.saturating_sub(entries)])
}
