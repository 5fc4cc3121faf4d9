//! Writes a test's CHECK lines from what its RUN lines print, as update_test_checks.py does.
//!
//! `layout` takes the old lines out of the test, `output` cuts what was printed into functions and
//! globals, `prefixes` picks a prefix for each, `checks` turns values into variables, and `names`
//! names those after the old lines.

mod checks;
mod layout;
mod names;
mod output;
mod pairing;
mod prefixes;
mod settings;
#[cfg(test)]
mod tests;
mod values;

pub use settings::{Header, Origin, Settings};

use super::{DumpInput, NamedText, Options, Verdict};
use checks::Checks;
use layout::Layout;
use prefixes::Prefixes;

/// A RUN line that pipes IR into FileCheck.
pub struct Run {
    /// From one.
    pub line: usize,
    /// FileCheck's.
    pub options: Options,
    pub output: Vec<u8>,
}

#[derive(Debug)]
pub struct UpdateError {
    /// From one.
    pub line: usize,
    pub message: String,
}

pub struct Updated {
    pub text: Vec<u8>,
    /// What FileCheck says if the new text does not pass: a check written by hand may be stale.
    pub failure: Option<String>,
}

/// `test` with fresh CHECK lines. `header` is its own, with any options of the command line.
pub fn update(name: &str, test: &[u8], header: &Header, runs: &[Run]) -> Result<Updated, UpdateError> {
    let prefixes = Prefixes::new(runs)?;
    let layout = Layout::read(test, header, &prefixes)?;
    let checks = Checks::plan(&layout, runs, &prefixes)?;
    let text = layout.write(header, &checks.render(&layout, &names::choose(&checks, &layout)), &prefixes);
    let failure = runs.iter().find_map(|run| {
        let options = Options { dump_input: vec![DumpInput::Never], ..run.options.clone() };
        let output = NamedText { name: &format!("<output of line {}>", run.line), bytes: run.output.clone() };
        let checked = super::check(NamedText { name, bytes: text.clone() }, output, &options);
        (checked.verdict != Verdict::Pass).then_some(checked.messages)
    });
    Ok(Updated { text, failure })
}

impl Run {
    /// Checks of anything else, such as remarks, are written by hand.
    pub fn prints_ir(&self) -> bool {
        let starts = ["; ModuleID = ", "source_filename = ", "define "];
        let is_ir = |line: &[u8]| starts.iter().any(|start| line.starts_with(start.as_bytes()));
        self.output.split(|&byte| byte == b'\n').any(is_ir)
    }
}
