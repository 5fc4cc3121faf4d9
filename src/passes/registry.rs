//! Every pass that `-passes=` knows. [`Pass`] explains the kinds.

use super::Pass;

/// In the order of `-print-passes`.
#[rustfmt::skip]
pub static PASSES: &[Pass] = &[
    // Canonical forms

    // Clean-up
    Pass::function("early-cse", "Reuse values that are already computed, loaded or stored", super::early_cse::run),
    Pass::function("dce", "Erase instructions that nothing depends on", super::dce::run),

    // Loop transformations
    Pass::on_loops("licm", "Move invariant code and memory accesses out of loops", super::licm::run).with_params(super::licm::PARAMS).keeping_loop_forms(),
    Pass::on_loops("loop-iter-count-assumptions", "Turn minimum iteration counts into assumptions", super::iteration_counts::run).keeping_loop_forms(),

    // Checks and printers
    Pass::verifier("verify", "Check that the IR is well formed"),
];
