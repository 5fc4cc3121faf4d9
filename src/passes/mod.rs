//! The passes, and the machinery that runs them.
//!
//! A pass is a `fn(&mut Unit)` with a line in `registry.rs`. [`Pipeline::parse`] looks passes up,
//! and [`Pipeline::run`] runs them.

mod dce;
mod driver;
mod early_cse;
mod equivalence;
mod failure;
mod instsimplify;
mod iteration_counts;
mod lcssa;
mod licm;
mod loop_rotate;
mod loop_simplify;
mod mem2reg;
mod nests;
mod observer;
mod options;
mod pass;
mod pipeline;
mod print;
mod registry;
mod report;
mod simplifycfg;
mod strip_debug;
mod unit;

pub use driver::Outcome;
pub use equivalence::EquivalenceCheck;
pub use failure::{Fault, PassError};
pub use observer::{Effect, Event, Instruments, Observer};
pub use options::Options;
pub use pass::Pass;
pub use pipeline::{NestedPass, Outline, Pipeline, PipelineError, Step};
pub use registry::PASSES;
pub use report::{Remark, RemarkKind, Report};
pub use strip_debug::strip_debug;
pub use unit::Unit;
