//! From a bug report to a small failing test.
//!
//! | Part | Job |
//! |---|---|
//! | [`report`] | Finds the IR and the pipeline in pasted text, and mends the IR |
//! | `compiler`, `external` | Run a pipeline here or in another `opt`; run a script |
//! | `failure` | What went wrong, and whether two failures are the same |
//! | `bisect` | Finds the first bad pass, and cuts the pipeline down |
//! | `shrink`, `edits` | Make the module smaller for as long as a test holds |
//! | `case` | Puts those together, and writes the lit test |
//!
//! **Invariant:** a candidate is printed and read again before it is tested, so what is kept is
//! valid IR, and is exactly what failed.

mod bisect;
mod case;
mod compiler;
mod edits;
mod external;
mod failure;
pub mod report;
mod shrink;

pub use case::Case;
pub use compiler::{Compiler, InProcess, Trouble};
pub use external::{OptBinary, Script};
pub use failure::{Failure, FailureKind};
pub use shrink::{Progress, instruction_count, shrink};
