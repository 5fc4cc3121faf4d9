//! Facts about one function. An analysis never edits.

pub mod alias;
mod cache;
pub mod conditions;
pub mod debug_info;
pub mod effects;
pub mod loop_metadata;
mod loops;
pub mod scev;
pub mod simplify;

pub use crate::ir::Dominators;
pub use cache::Analyses;
pub use loops::{Loop, Loops};
