//! Facts about one function. An analysis never edits.

mod cache;
pub mod loop_metadata;
mod loops;

pub use crate::ir::Dominators;
pub use cache::Analyses;
pub use loops::{Loop, Loops};
