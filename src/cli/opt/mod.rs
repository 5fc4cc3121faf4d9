//! The main command: read a module, run a pipeline, print the result.

mod listing;

use std::path::PathBuf;
use std::process::ExitCode;

use miette::Result;

use super::files::{self, Input};
use super::job::Job;
use super::{Run, error};
use crate::parser;
use crate::passes::{Pipeline, strip_debug};

const EXAMPLES: &str = "\
Examples:
  rustopt -passes=mem2reg,loop-rotate,loop-fusion in.ll -o out.ll
  rustopt -O3 -pass-remarks=. -pass-remarks-missed=. -disable-output in.ll
  make CC='rustopt cc clang'

Options take one dash or two. -help-hidden also lists the rarer ones.";

/// An opt-like loop optimiser for textual LLVM IR
#[derive(clap::Args)]
#[command(version, after_help = EXAMPLES)]
pub struct Arguments {
    /// The module to read; - is standard input
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    input: PathBuf,
    /// Write here, not to standard output
    #[arg(short, value_name = "FILE", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    /// Write text, which is all that rustopt writes
    #[arg(short = 'S')]
    text: bool,
    /// Write no module
    #[arg(long)]
    disable_output: bool,
    /// Set the module's target triple
    #[arg(long, value_name = "TRIPLE", hide = true)]
    mtriple: Option<String>,
    /// Remove debug information before the passes run
    #[arg(long, hide = true)]
    strip_debug: bool,
    /// List the rarer options too
    #[arg(long, hide = true)]
    help_hidden: bool,

    /// The passes to run, such as mem2reg,loop(licm),loop-fusion<force>
    #[arg(short, long, value_name = "PIPELINE", help_heading = "Passes")]
    passes: Option<String>,
    /// Run loop-opt, unless LEVEL is 0
    #[arg(short = 'O', value_name = "LEVEL", conflicts_with = "passes", help_heading = "Passes")]
    #[arg(value_parser = ["0", "1", "2", "3", "s", "z"], hide_possible_values = true)]
    level: Option<String>,
    /// List the passes and their parameters, and stop
    #[arg(long, help_heading = "Passes")]
    print_passes: bool,
    /// Print the pipeline as it would run, and stop
    #[arg(long, help_heading = "Passes")]
    print_pipeline_passes: bool,

    #[command(flatten)]
    job: Job,
}

impl Run for Arguments {
    fn run(self) -> Result<ExitCode> {
        let text = self.level.as_ref().map(|level| format!("default<O{level}>"));
        let text = text.as_deref().or(self.passes.as_deref()).unwrap_or_default();
        let pipeline = Pipeline::parse(text).map_err(|cause| error::in_pipeline(text, cause))?;
        if self.help_hidden {
            files::write_stdout(super::full_command().render_help().to_string())?;
        } else if self.print_passes {
            files::write_stdout(listing::passes())?;
        } else if self.print_pipeline_passes {
            files::write_stdout(listing::pipeline(&pipeline))?;
        } else {
            let output = (!self.disable_output).then_some(self.output.as_path());
            let mut input = Input::read(&self.input)?;
            if let Some(triple) = &self.mtriple {
                parser::override_triple(&mut input.bytes, triple);
            }
            self.job.run(&pipeline, input, output, |module| {
                if self.strip_debug {
                    strip_debug(module);
                }
            })?;
        }
        Ok(ExitCode::SUCCESS)
    }
}
