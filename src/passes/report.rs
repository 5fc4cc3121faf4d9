//! What passes say about one function. The caller prints it, in the order of the functions.

use std::collections::BTreeMap;

use crate::ir::{Context, Md, SourceLocation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RemarkKind {
    Passed,
    Missed,
    Analysis,
    /// Shown whether or not remarks were asked for.
    Warning,
}

#[derive(Clone, Debug)]
pub struct Remark {
    pub kind: RemarkKind,
    pub pass: &'static str,
    /// LLVM's name for it, where it has one: `Interchanged`.
    pub name: &'static str,
    /// A `DILocation`.
    pub location: Option<Md>,
    pub message: String,
}

impl Remark {
    pub fn source_location<'a>(&self, cx: &'a Context) -> Option<SourceLocation<'a>> {
        cx.source_location(self.location?)
    }
}

#[derive(Default)]
pub struct Report {
    pub wants_remarks: bool,
    pub remarks: Vec<Remark>,
    /// What printing passes wrote, for standard error.
    pub text: Vec<u8>,
    /// Files that printing passes want written: a name and the contents.
    pub files: Vec<(String, Vec<u8>)>,
    /// How often each event happened, by pass and name.
    pub counts: BTreeMap<(&'static str, &'static str), usize>,
    /// Whether `optnone` kept a pass from running.
    pub skipped_as_optnone: bool,
}

impl Report {
    /// Counts an event for `-stats`, and words it only if someone will read it.
    pub fn remark(
        &mut self,
        kind: RemarkKind,
        pass: &'static str,
        name: &'static str,
        location: Option<Md>,
        message: impl FnOnce() -> String,
    ) {
        self.count(pass, name, 1);
        if self.wants_remarks || kind == RemarkKind::Warning {
            self.remarks.push(Remark { kind, pass, name, location, message: message() });
        }
    }

    /// Counts events that deserve no remark, for `-stats`.
    pub fn count(&mut self, pass: &'static str, name: &'static str, times: usize) {
        if times > 0 {
            *self.counts.entry((pass, name)).or_default() += times;
        }
    }
}
