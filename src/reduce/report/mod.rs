//! Reads a bug report as it was pasted, or a `.ll` file. Nothing here runs anything: a command is
//! only ever searched for a pipeline and for options that are known to steer passes.

mod command;
mod extract;
mod mend;
mod paste;

pub use command::Invocation;

use crate::ir::Module;
use crate::parser::{self, ParseError};

/// Of more modules or commands than this, the rest are ignored.
const MAX_FINDS: usize = 8;

#[derive(Default)]
pub struct Report {
    /// In the order of the report, which tends to show the input first.
    pub modules: Vec<Found>,
    pub invocations: Vec<Invocation>,
    /// What was mended in the text as a whole.
    pub notes: Vec<String>,
    /// The first piece of IR that could not be read. Its lines are where they are in the report.
    pub unreadable: Option<(Vec<u8>, ParseError)>,
}

pub struct Found {
    pub module: Module,
    /// What was mended in it.
    pub notes: Vec<String>,
}

/// Only the commands of [`read`].
pub fn invocations(bytes: &[u8], is_option: &dyn Fn(&str) -> bool) -> Vec<Invocation> {
    command::find_all(&paste::clean(bytes, &mut Vec::new()), is_option)
}

/// `is_option` says whether the flag of some name, such as `cache-line-size`, steers a pass.
pub fn read(bytes: &[u8], is_option: &dyn Fn(&str) -> bool) -> Report {
    let mut report = Report::default();
    let text = paste::clean(bytes, &mut report.notes);
    report.invocations = command::find_all(&text, is_option);
    match parser::parse(bytes) {
        Ok(module) if !module.functions.is_empty() => {
            report.notes.clear();
            report.modules.push(Found { module, notes: mend::notes_on_valid(&text) });
        }
        // Bitcode, UTF-16 and the like.
        Err(error) if bytes.iter().take(8).any(|&byte| byte == 0) => {
            report.unreadable = Some((bytes.into(), error))
        }
        _ => {
            for source in extract::sources(&text).take(MAX_FINDS) {
                match mend::read(source) {
                    Ok(found) => report.modules.push(found),
                    Err(problem) => report.unreadable = report.unreadable.or(Some(problem)),
                }
            }
        }
    }
    report
}
