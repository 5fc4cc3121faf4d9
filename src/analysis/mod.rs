//! Facts about one function. An analysis never edits.

mod cache;
mod loops;

pub use crate::ir::Dominators;
pub use cache::Analyses;
pub use loops::{Loop, Loops};
