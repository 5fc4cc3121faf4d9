//! Every pass that `-passes=` knows. [`Pass`] explains the kinds.

use super::Pass;

/// In the order of `-print-passes`.
#[rustfmt::skip]
pub static PASSES: &[Pass] = &[
    // Canonical forms

    // Clean-up

    // Loop transformations

    // Checks and printers
    Pass::verifier("verify", "Check that the IR is well formed"),
];
