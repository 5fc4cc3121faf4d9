//! Every pass that `-passes=` knows. [`Pass`] explains the kinds.

use super::Pass;

/// In the order of `-print-passes`.
#[rustfmt::skip]
pub static PASSES: &[Pass] = &[
    // Canonical forms
    Pass::function("mem2reg", "Promote stack slots to SSA values", super::mem2reg::run),
    Pass::function("loop-simplify", "Give loops a preheader, one back edge and dedicated exits", super::loop_simplify::run),
    Pass::function("lcssa", "Send values that leave a loop through phis in its exits", super::lcssa::run),
    Pass::on_loops("loop-rotate", "Move each loop's exit test to the bottom", super::loop_rotate::run)
        .with_params(&["header-duplication", "no-header-duplication", "prepare-for-lto", "no-prepare-for-lto"])
        .keeping_loop_forms(),

    // Clean-up
    Pass::function("instsimplify", "Replace instructions by constants or existing values", super::instsimplify::run),
    Pass::function("simplifycfg", "Remove blocks and branches that decide nothing", super::simplifycfg::run),
    Pass::function("early-cse", "Reuse values that are already computed, loaded or stored", super::early_cse::run),
    Pass::function("dce", "Erase instructions that nothing depends on", super::dce::run),

    // Loop transformations
    Pass::on_loops("licm", "Move invariant code and memory accesses out of loops", super::licm::run).with_params(super::licm::PARAMS).keeping_loop_forms(),
    Pass::on_loops("loop-iter-count-assumptions", "Turn minimum iteration counts into assumptions", super::iteration_counts::run).keeping_loop_forms(),
    Pass::on_loops("loop-fusion", "Merge loops that follow each other", super::nests::fuse).without_lcssa().with_params(&["force", "no-versioning"]),
    Pass::on_loops("loop-interchange", "Put each nest in its best order", super::nests::interchange).with_params(&["force", "no-versioning"]),
    Pass::on_loops("loop-distribute", "Split loops along their dependences", super::nests::distribute).without_lcssa().with_params(&["force", "no-versioning"]),
    Pass::on_loops("loop-unroll-and-jam", "Run several outer iterations in one inner loop", super::nests::jam).with_params(&["force", "no-versioning", "factor=N"]),
    Pass::on_loops("loop-tile", "Cut nests into tiles that fit in the cache", super::nests::tile).with_params(&["force", "no-versioning", "size=N"]),
    Pass::on_loops("loop-nest", "Plan all five nest transformations together", super::nests::all).without_lcssa().with_params(&["force", "no-versioning", "factor=N", "size=N"]),
    Pass::sequence("loop-opt", "Make loops faster: clean up, then loop-nest", super::nests::LOOP_OPT).with_params(&["force", "no-versioning", "factor=N", "size=N"]),

    // Checks and printers
    Pass::verifier("verify", "Check that the IR is well formed"),
    Pass::printer("print<loops>", "Print each loop and its blocks", super::print::loops::run),
    Pass::printer("print<domtree>", "Print the dominator tree", super::print::domtree::run),
    Pass::printer("print<scalar-evolution>", "Print recurrences, ranges and iteration counts", super::print::scalar_evolution::run),
    Pass::printer("print<da>", "Print the dependences between accesses to memory", super::print::dependences::run),
    Pass::printer("dot-cfg", "Write the control-flow graph to .FUNCTION.dot", super::print::cfg::with_code),
    Pass::printer("dot-cfg-only", "The same, without the instructions", super::print::cfg::only_blocks),
];
