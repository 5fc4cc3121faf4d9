//! Every reason not to transform. Remarks, statistics and debug output all come from here.

use crate::ir::{Block, Inst};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NotSimplified,
    /// The loop is the copy that runs when an earlier run-time test fails.
    Fallback,
    /// LLVM's vectoriser has made this loop or one in it, or left that as a remainder.
    Vectorised,
    TooLarge,
    /// An instruction may throw, or else may not return.
    MayLeave {
        inst: Inst,
        throws: bool,
    },
    /// An instruction may be neither copied nor moved.
    Pinned(Inst),
    /// The paths from a terminator do not meet again within one iteration.
    Unstructured(Inst),
    EarlyExit(Inst),
    /// The loop that this branch ends has no affine trip count.
    Uncounted(Inst),
    /// The loop with this header is not counted, and nothing promises that it ends.
    MayNotEnd(Block),
    /// A header that tests first has a side effect.
    WorkBeforeTest(Inst),
    /// A value is used after its loop, and cannot be had there.
    LastValue(Inst),

    Ordered(Inst, Inst),
    /// The value would be used out of order.
    Scalar(Inst),
    Dependence {
        first: Inst,
        second: Inst,
        doubt: Doubt,
    },
    TooManyTests,
    /// The region has had all the integer tests that it gets.
    OutOfBudget,
    /// Keeping a value for each iteration would take too much stack.
    Storage(Inst),
    /// The new bounds might not fit in 64 bits.
    Overflow,

    Disabled,
    DepthLimit,
    PeelLimit,
    Unprofitable,
}

impl Refusal {
    /// Whether two accesses do meet out of order, which a shift, a skew or a pin might mend.
    pub fn is_reversal(self) -> bool {
        matches!(self, Self::Dependence { doubt: Doubt::Reversed, .. })
    }
}

/// Why two accesses could not be shown to keep their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// There are iterations in which they meet.
    Reversed,
    /// They go through different pointers, which cannot be compared at run time.
    MayAlias,
    UnknownAddress,
    UnknownSubscripts,
    /// The integer test ran out of budget.
    TooHard,
}
