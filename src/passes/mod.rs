//! The passes, and the machinery that runs them.

mod options;
mod report;
mod unit;

pub use options::Options;
pub use report::{Remark, RemarkKind, Report};
pub use unit::Unit;
