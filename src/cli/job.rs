//! One module's way from text to text, and the flags that `rustopt` and `rustopt cc` share for it.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use miette::{Report, Result, miette};

use super::files::{self, Input};
use super::html::Page;
use super::tuning::Tuning;
use super::watch::{Bisection, Console, DumpFlags, RemarkFlags, Timer, log, summary};
use super::{error, threads};
use crate::ir::Module;
use crate::passes::{EquivalenceCheck, Fault, Instruments, Observer, PassError, Pipeline};
use crate::printer;

#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub struct Job {
    /// Use this many threads [default: one a core]
    #[arg(short, long, value_name = "N", help_heading = "Passes")]
    jobs: Option<NonZeroUsize>,

    #[command(flatten)]
    remarks: RemarkFlags,
    /// Write a web page of the loops, the decisions and each pass's changes
    #[arg(long, value_name = "FILE.html", help_heading = "Explaining")]
    report: Option<PathBuf>,
    /// Count what the passes did
    #[arg(long, help_heading = "Explaining")]
    stats: bool,
    /// Time each pass
    #[arg(long, help_heading = "Explaining")]
    time_passes: bool,

    #[command(flatten)]
    dumps: DumpFlags,
    /// Log the reasoning of every pass
    #[arg(long, help_heading = "Debugging", hide = true)]
    debug: bool,
    /// Log the reasoning of these passes
    #[arg(long, value_name = "PASSES", value_delimiter = ',', help_heading = "Debugging")]
    debug_only: Vec<String>,
    /// Verify the IR after each pass
    #[arg(long, help_heading = "Debugging")]
    verify_each: bool,
    /// After each pass, run the function and test that it behaves as before
    #[arg(long, help_heading = "Debugging")]
    verify_equiv: bool,
    /// Skip each pass after the Nth; -1 only numbers them
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "Debugging")]
    opt_bisect_limit: Option<i64>,

    #[command(flatten)]
    tuning: Tuning,
}

impl Job {
    /// Writes `output` last, and only if all else went well. `prepare` edits the module first.
    pub fn run(
        &self,
        pipeline: &Pipeline,
        input: Input,
        output: Option<&Path>,
        prepare: impl FnOnce(&mut Module),
    ) -> Result<()> {
        threads::start(self.jobs, input.bytes.len());
        let timer = Timer::default();
        let mut module = timer.time("(read and verify)", || input.parse_module())?;
        let Input { name, bytes } = input;
        drop(bytes);
        prepare(&mut module);
        self.run_passes(pipeline, &mut module, &name, &timer)?;
        if let Some(path) = output {
            timer.time("(print)", || files::write_with(path, |out| printer::write_module(&module, out)))?;
        }
        if self.time_passes {
            error::write_stderr(timer.table());
        }
        // The process is about to end, which frees it much sooner.
        std::mem::forget(module);
        Ok(())
    }

    fn run_passes(&self, pipeline: &Pipeline, module: &mut Module, name: &str, timer: &Timer) -> Result<()> {
        let log = (self.debug || !self.debug_only.is_empty()).then(|| log::start(&self.debug_only));
        let bisection = self.opt_bisect_limit.map(Bisection::new);
        let dumps = self.dumps.start(module)?;
        let page = self.report.as_ref().map(|path| (path, Page::start(module)));
        let console = Console::new(&self.remarks, log.as_ref());
        let equivalence = self.verify_equiv.then(EquivalenceCheck::default);

        let mut observers = Vec::<&dyn Observer>::new();
        // Text that goes out at once must keep its place among what the passes print.
        if log.is_some() || bisection.is_some() || dumps.is_some() {
            observers.push(&console);
        }
        observers.extend(log.as_ref().map(as_observer));
        observers.extend(bisection.as_ref().map(as_observer));
        observers.extend(dumps.as_ref().map(as_observer));
        observers.extend(page.as_ref().map(|(_, page)| as_observer(page)));
        observers.extend(equivalence.as_ref().map(as_observer));
        observers.extend(self.time_passes.then(|| as_observer(timer)));

        let wants_remarks = self.remarks.are_wanted() || log.is_some() || page.is_some();
        let verify_each = self.verify_each || self.verify_equiv;
        let instruments = Instruments { verify_each, wants_remarks, observers: &observers };
        let mut outcome = pipeline.run_with(module, &self.tuning.options(), instruments);
        console.finish(module, &mut outcome.reports)?;
        if let Some(failure) = outcome.failure {
            return Err(self.explain(&failure, pipeline, name));
        }
        error::write_stderr(summary::optnone_note(module, &outcome.reports));
        if self.stats {
            error::write_stderr(summary::statistics(&outcome.reports));
        }
        self.remarks.write_file(module, &outcome.reports)?;
        page.map_or(Ok(()), |(path, page)| {
            files::write(path, page.finish(module, pipeline, &outcome.reports))
        })
    }

    fn explain(&self, failure: &PassError, pipeline: &Pipeline, input: &str) -> Report {
        let mut words = vec!["rustopt".into(), "reduce".into(), format!("-passes={pipeline}")];
        words.extend(self.tuning.to_words());
        words.push(if input == files::STDIN_NAME { "INPUT.ll" } else { input }.into());
        let command = shlex::try_join(words.iter().map(String::as_str)).unwrap_or_else(|_| words.join(" "));
        let help = format!("this is a bug in rustopt; to make a small test of it, run\n{command}");
        let detail = match &failure.fault {
            Fault::Panic { location, backtrace: Some(trace), .. } => format!("\nat {location}\n{trace}"),
            Fault::Panic { location, .. } => format!("\nat {location}"),
            Fault::InvalidIr(_) if !self.verify_each && !self.verify_equiv => {
                "\nan earlier pass may be at fault: -verify-each finds the first".into()
            }
            Fault::InvalidIr(_) | Fault::Rejected(_) => String::new(),
        };
        miette!(help = help, "{failure}{detail}")
    }
}

fn as_observer(observer: &impl Observer) -> &dyn Observer {
    observer
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::arguments;

    #[test]
    fn a_panic_comes_with_the_command_that_reduces_it() {
        let job: Job =
            arguments::parse(clap::Command::new("job"), vec!["-cache-line-size=32".into()]).unwrap();
        let fault = Fault::Panic { message: "oops".into(), location: "licm.rs:1:2".into(), backtrace: None };
        let failure = PassError { pass: "licm", function: "f".into(), fault };
        let report = job.explain(&failure, &Pipeline::parse("licm").unwrap(), "my file.ll");
        assert_eq!(report.to_string(), "'licm' panicked on function 'f': oops\nat licm.rs:1:2");
        let help = report.help().unwrap().to_string();
        assert_eq!(
            shlex::split(help.lines().last().unwrap()).unwrap(),
            ["rustopt", "reduce", "-passes=function(loop-mssa(licm))", "-cache-line-size=32", "my file.ll"]
        );
    }
}
