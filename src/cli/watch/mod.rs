//! Seeing what the passes do: remarks, dumps, logs, counts, times and bisection.

mod bisection;
mod console;
mod dumps;
pub mod log;
mod remarks;
pub mod summary;
mod timer;
mod yaml;

use std::time::Duration;

use similar::{Algorithm, TextDiff};

use crate::ir::SourceLocation;

pub use bisection::Bisection;
pub use console::Console;
pub use dumps::DumpFlags;
pub use remarks::RemarkFlags;
pub use timer::Timer;

/// After this, a diff is still right but may not be the shortest.
const DIFF_TIME_LIMIT: Duration = Duration::from_secs(2);

pub fn diff_lines<'a>(before: &'a [u8], after: &'a [u8]) -> TextDiff<'a, 'a, 'a, [u8]> {
    TextDiff::configure().algorithm(Algorithm::Patience).timeout(DIFF_TIME_LIMIT).diff_lines(before, after)
}

/// `file:line:column`
pub fn place(at: SourceLocation) -> String {
    format!("{}:{}:{}", String::from_utf8_lossy(at.file), at.line, at.column)
}

/// The frame that opt puts around the title of a table.
fn banner(title: &str) -> String {
    let rule = format!("==={}===", "-".repeat(73));
    format!("{rule}\n{}\n{rule}\n", format!("{title:^80}").trim_end())
}
