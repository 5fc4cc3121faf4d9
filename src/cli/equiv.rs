//! `rustopt equiv`

use std::path::PathBuf;
use std::process::ExitCode;

use miette::{Result, bail};

use super::files::{self, Input};
use super::{Run, threads};
use crate::interp::equiv::{self, Options, Verdict};

/// Test whether the second module behaves as the first does, on inputs made up for each function
///
/// Exit status: 0 no difference found, 1 they differ, 2 error, 3 inconclusive.
#[derive(clap::Args)]
pub struct Arguments {
    /// The original
    before: PathBuf,
    /// The module that should refine it
    after: PathBuf,
    /// Run only these functions
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    function: Vec<String>,
    /// Make up other inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many inputs to try on each function that changed
    #[arg(long, value_name = "N", default_value_t = Options::default().runs)]
    runs: usize,
    /// The most instructions for a run, if no short one reaches a change
    #[arg(long, value_name = "N", default_value_t = Options::default().patience)]
    max_steps: u64,
}

impl Run for Arguments {
    const ERROR_STATUS: u8 = 2;

    fn run(self) -> Result<ExitCode> {
        if files::is_standard_stream(&self.before) && files::is_standard_stream(&self.after) {
            bail!("only one of the modules can come from standard input");
        }
        let inputs = [Input::read(&self.before)?, Input::read(&self.after)?];
        threads::start(None, inputs[0].bytes.len());
        let (before, after) = (inputs[0].parse_module()?, inputs[1].parse_module()?);
        if before.cx.data_layout.pointer_bits(0) != after.cx.data_layout.pointer_bits(0) {
            bail!("the two modules have pointers of different sizes");
        }
        let names = self.function.iter().map(|name| name.trim_start_matches('@'));
        if let Some(name) = names.clone().find(|name| before.function_named(name).is_none()) {
            bail!("{} does not define @{name}", inputs[0].name);
        }
        let defaults = Options::default();
        let options = Options {
            seed: self.seed,
            runs: self.runs,
            steps: defaults.steps.min(self.max_steps),
            patience: self.max_steps,
            functions: names.map(Into::into).collect(),
            ..defaults
        };
        let comparison = equiv::compare(&before, &after, &options);
        files::write_stdout(comparison.to_string())?;
        Ok(ExitCode::from(match comparison.verdict() {
            Verdict::NoDifference => 0,
            Verdict::Differ => 1,
            Verdict::Inconclusive => 3,
        }))
    }
}
