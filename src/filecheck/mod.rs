//! FileCheck: matches the CHECK lines of a test against a tool's output. [`update`] writes them.
//!
//! `directive` finds the CHECK lines, `pattern` parses what follows the colon, `verify` walks the
//! input and records findings, and `report` words them. Nothing here reads or writes a file.

mod directive;
mod dump;
mod near_miss;
mod nearest;
mod numeric;
mod options;
mod pattern;
mod regex;
mod report;
mod source;
#[cfg(test)]
pub(crate) mod tests;
pub mod update;
mod variables;
mod verify;

pub use dump::LEGEND as DUMP_LEGEND;
pub use options::{DumpFilter, DumpInput, Options};

use directive::{CheckFile, CommandLine};
use report::Report;
use source::Source;

/// A file's contents, and its name for messages.
pub struct NamedText<'a> {
    pub name: &'a str,
    /// Owned, since white space is squeezed in place.
    pub bytes: Vec<u8>,
}

/// The value of each is FileCheck's exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Pass = 0,
    Mismatch = 1,
    /// The options or the CHECK lines are at fault, or the input is empty.
    Invalid = 2,
}

pub struct Checked {
    pub verdict: Verdict,
    /// Errors, warnings and the annotated input, for standard error.
    pub messages: String,
}

/// Matches the directives in `checks` against `input`.
pub fn check(checks: NamedText, input: NamedText, options: &Options) -> Checked {
    let checks = Source::canonical(checks, options.strict_whitespace);
    let input = Source::canonical(input, options.strict_whitespace);
    let command_line = CommandLine::new(options);
    let mut report = Report::new(options);
    let verdict = match CheckFile::parse(&checks, &command_line, options, &mut report) {
        None => Verdict::Invalid,
        Some(_) if input.text.is_empty() && !options.allow_empty => {
            report.error(format_args!("'{}' is empty; pass --allow-empty if that is right", input.name));
            Verdict::Invalid
        }
        Some(CheckFile { directives, implicit_nots, variables }) => {
            let findings = verify::verify(&directives, &implicit_nots, variables, &input.text, options);
            report.findings(&findings, &input);
            if findings.iter().any(verify::Finding::is_error) { Verdict::Mismatch } else { Verdict::Pass }
        }
    };
    Checked { verdict, messages: report.finish() }
}
