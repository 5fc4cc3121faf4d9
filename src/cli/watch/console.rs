//! Passes on what passes report: text and remarks to standard error, and files to the disk.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use miette::Result;
use rustc_hash::FxHashMap;

use super::RemarkFlags;
use super::log::Log;
use crate::cli::error::write_stderr;
use crate::cli::files;
use crate::ir::{Context, Function, Global, Module};
use crate::passes::{Effect, Event, Observer, Report};

/// As an observer it shows each step's report at once. Otherwise [`Self::finish`] shows them all.
pub struct Console<'a> {
    flags: &'a RemarkFlags,
    log: Option<&'a Log>,
    /// How many of each function's remarks have been shown.
    shown: Mutex<FxHashMap<Global, usize>>,
}

impl<'a> Console<'a> {
    pub fn new(flags: &'a RemarkFlags, log: Option<&'a Log>) -> Self {
        Self { flags, log, shown: Mutex::default() }
    }

    pub fn finish(&self, module: &Module, reports: &mut [Report]) -> Result<()> {
        for (func, report) in module.functions.iter().zip(reports) {
            self.show(&module.cx, func, report);
            for (name, contents) in &report.files {
                write_stderr(format!("Writing '{name}'...\n"));
                files::write(Path::new(name), contents)?;
            }
        }
        Ok(())
    }

    fn show(&self, cx: &Context, func: &Function, report: &mut Report) {
        let mut text = std::mem::take(&mut report.text);
        if !report.remarks.is_empty() {
            let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
            for remark in &report.remarks[shown.insert(func.global(), report.remarks.len()).unwrap_or(0)..] {
                self.log.inspect(|log| log.remark(remark));
                text.extend(self.flags.line(cx, remark).unwrap_or_default().as_bytes());
            }
        }
        write_stderr(text);
    }
}

impl Observer for Console<'_> {
    fn needs_order(&self) -> bool {
        true
    }

    fn after(&self, event: Event, _: Effect, report: &mut Report) -> Result<(), String> {
        self.show(event.cx, event.func, report);
        Ok(())
    }
}
