//! `rustopt cc`: a compiler launcher that puts a pipeline between the front end and the optimiser.
//!
//! The compiler's driver says which commands it would run (`-###`), so nothing here needs to know
//! what the user's flags mean. Each command that compiles a source file is run in two halves. If
//! anything fails, the user's own command runs instead, and its messages and status stand.

mod plan;
mod split;

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus, Stdio};

use miette::{Result, WrapErr, bail, miette};

use super::files::Input;
use super::job::Job;
use super::{Run, error};
use crate::passes::Pipeline;
use plan::Plan;
use split::Halves;

const EXAMPLES: &str = "\
Examples:
  make CC='rustopt cc clang' CXX='rustopt cc clang++'
  cmake -B build -DCMAKE_C_COMPILER=clang '-DCMAKE_C_COMPILER_LAUNCHER=rustopt;cc'
  rustopt cc -pass-remarks=loop clang -O3 -g -c kernel.c";

/// Compile with clang, clang++ or flang, running loop-opt on the way
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The compiler and its arguments
    #[arg(value_name = "COMPILER", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
    /// The passes to run
    #[arg(short, long, value_name = "PIPELINE", default_value = "loop-opt", help_heading = "Passes")]
    passes: String,
    #[command(flatten)]
    job: Job,
}

impl Run for Arguments {
    fn run(self) -> Result<ExitCode> {
        let pipeline =
            Pipeline::parse(&self.passes).map_err(|cause| error::in_pipeline(&self.passes, cause))?;
        let setback = match self.compile(&pipeline) {
            Ok(true) => return Ok(ExitCode::SUCCESS),
            Ok(false) => None,
            Err(setback) => Some(setback),
        };
        let status = command(&self.command).status().map_err(|cause| cannot_run(&self.command, &cause))?;
        // If the compiler fails by itself too, the fault is in the source, and it has said so.
        if let Some(setback) = setback.filter(|_| status.success()) {
            error::write_stderr(format!("rustopt: warning: compiled without {}:\n", self.passes));
            error::show(&setback);
        }
        Ok(exit_code(status))
    }
}

impl Arguments {
    /// False if the command is none of our business.
    fn compile(&self, pipeline: &Pipeline) -> Result<bool> {
        if plan::is_about_the_driver(&self.command) {
            return Ok(false);
        }
        let scratch =
            tempfile::tempdir().map_err(|cause| miette!("cannot make a temporary folder: {cause}"))?;
        let Plan { commands, mut messages } = Plan::ask(&self.command, scratch.path())?;
        let (raw, optimised) = (scratch.path().join("raw.ll"), scratch.path().join("optimised.ll"));
        let splits: Vec<_> = commands.iter().map(|words| Halves::of(words, &raw, &optimised)).collect();
        if splits.iter().all(Option::is_none) || commands.iter().any(|words| split::reads_stdin(words)) {
            return Ok(false);
        }
        for (whole, halves) in commands.iter().zip(splits) {
            if let Some(Halves { front, back }) = halves {
                messages.extend(run_quietly(&front)?);
                self.optimise(pipeline, whole, &raw, &optimised)?;
                messages.extend(run_quietly(&back)?);
            } else {
                messages.extend(run_quietly(whole)?);
            }
        }
        error::write_stderr(messages);
        Ok(true)
    }

    fn optimise(
        &self,
        pipeline: &Pipeline,
        compile: &[OsString],
        raw: &Path,
        optimised: &Path,
    ) -> Result<()> {
        let name =
            format!("{}.ll", compile.last().map(|source| source.to_string_lossy()).unwrap_or_default());
        let origin = format!(
            "{name} is the front end's IR, as `-S -emit-llvm -Xclang -disable-llvm-passes` writes it"
        );
        self.job.run(pipeline, Input { name, ..Input::read(raw)? }, Some(optimised), |_| ()).wrap_err(origin)
    }
}

fn command(words: &[OsString]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

/// Returns the diagnostics, which must wait until it is sure that they will not be given twice.
fn run_quietly(words: &[OsString]) -> Result<Vec<u8>> {
    let output = command(words).stdin(Stdio::inherit()).stdout(Stdio::inherit()).output();
    let output = output.map_err(|cause| cannot_run(words, &cause))?;
    if !output.status.success() {
        bail!(
            "{} failed ({}):\n{}",
            words[0].display(),
            output.status,
            String::from_utf8_lossy(&output.stderr)
        );
    }
    Ok(output.stderr)
}

fn cannot_run(words: &[OsString], cause: &std::io::Error) -> miette::Report {
    miette!("cannot run '{}': {cause}", words[0].display())
}

/// Death by a signal is reported as a shell would.
fn exit_code(status: ExitStatus) -> ExitCode {
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return ExitCode::from((128 + signal) as u8);
    }
    ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1))
}
