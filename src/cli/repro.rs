//! `rustopt repro`

use std::path::PathBuf;
use std::process::ExitCode;

use miette::{Report as Error, Result, bail, miette};

use super::files::Input;
use super::hunt::{self, Hunt, indented};
use super::{Run, error};
use crate::parser::ParseError;
use crate::reduce::Case;
use crate::reduce::report::{self, Invocation, Report};

/// Turn a pasted bug report, or a .ll file, into a small failing test
///
/// Only a pipeline and known pass options are taken from the report; no command in it is ever run.
/// Exit status: 1 if a bug was reproduced, 0 if not, 2 for an error.
#[derive(clap::Args)]
pub struct Arguments {
    /// The report; - is standard input
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    input: PathBuf,
    /// Write the test here, not to standard output
    #[arg(short, long, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    #[command(flatten)]
    hunt: Hunt,
}

impl Run for Arguments {
    const ERROR_STATUS: u8 = 2;

    fn run(self) -> Result<ExitCode> {
        self.hunt.start_threads();
        hunt::refuse_to_overwrite(&self.input, &self.output)?;
        let (input, say) = (Input::read(&self.input)?, hunt::narrator(&self.output));
        let report = self.read(&input)?;
        let notes = report.notes.iter().chain(report.modules.iter().flat_map(|found| &found.notes));
        notes.for_each(|note| say(&format!("mended: {note}\n")));
        // One command may fail to run where another is the one that matters.
        let mut errors = Vec::new();
        for invocation in &report.invocations {
            match self.attempt(&report, invocation, say) {
                Ok(true) => return Ok(ExitCode::FAILURE),
                Ok(false) => {}
                Err(error) => errors.push(error),
            }
        }
        errors.extend(report.unreadable.map(|problem| unreadable(&input, problem)));
        errors.into_iter().next().map_or(Ok(ExitCode::SUCCESS), Err)
    }
}

impl Arguments {
    /// The report, with at least one module and one pipeline.
    fn read(&self, input: &Input) -> Result<Report> {
        let mut report = report::read(&input.bytes, &self.hunt.option_filter());
        if report.modules.is_empty() {
            let none =
                || miette!(help = "it needs a `define` with a body", "{} holds no LLVM IR", input.name);
            return Err(report.unreadable.map_or_else(none, |problem| unreadable(input, problem)));
        }
        if let Some(pipeline) = self.hunt.passes.clone() {
            report.invocations = vec![Invocation { pipeline, ..Invocation::default() }];
        } else if report.invocations.is_empty() {
            bail!(
                help = "give the pipeline with -passes=",
                "{} holds no opt command with a pipeline",
                input.name
            );
        }
        Ok(report)
    }

    /// Whether the command fails on one of the modules.
    fn attempt(&self, report: &Report, invocation: &Invocation, say: fn(&str)) -> Result<bool> {
        let (pipeline, flags) =
            (&invocation.pipeline, [invocation.flags.clone(), self.hunt.tuning.to_words()].concat());
        say(&format!("pipeline: {}\n", [std::slice::from_ref(pipeline), &flags].concat().join(" ")));
        if !invocation.ignored.is_empty() {
            say(&format!("ignored: {}\n", invocation.ignored.join(" ").escape_debug()));
        }
        let compiler = self.hunt.compiler(pipeline, &flags)?;
        for found in &report.modules {
            match Case::reproduce(&*compiler, found.module.clone(), pipeline)
                .map_err(|reason| miette!("{reason}"))?
            {
                Ok(case) => {
                    return hunt::minimise(case, &*compiler, &flags, &self.output, &say).and(Ok(true));
                }
                Err(comparison) => say(&format!("outcome: none\n{}", indented(&comparison.to_string()))),
            }
        }
        Ok(false)
    }
}

fn unreadable(input: &Input, (text, cause): (Vec<u8>, ParseError)) -> Error {
    error::located(&input.name, &text, cause.offset..cause.offset + cause.len, cause.message, cause.help)
}
