//! `rustopt lit`: picks the tests, and shows their progress and results.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Args;
use indicatif::ProgressBar;
use miette::{IntoDiagnostic, Result, bail, miette};
use regex::{Regex, RegexBuilder};

use super::{Run, filecheck, files};
use crate::lit::{self, Config, Features, Outcome, Status, Tools};

const DEFAULT_TIMEOUT: f64 = 60.0;

/// Run the RUN lines of tests, as LLVM's lit does
///
/// In a RUN line, opt, rustopt and FileCheck mean this program. Exits with 1 if a test fails, and
/// with 2 if there is none.
#[derive(Args)]
pub struct Arguments {
    /// Tests, and folders to search for .ll, .test and .txt files
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Run only the tests whose paths match, in either case
    #[arg(long, value_name = "REGEX", value_parser = name_filter)]
    filter: Option<Regex>,
    /// Leave out the tests whose paths match
    #[arg(long, value_name = "REGEX", value_parser = name_filter)]
    filter_out: Option<Regex>,
    /// How many tests to run at once [default: one for each core]
    #[arg(short, long, visible_alias = "workers", value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    commands: CommandArguments,
    /// List the tests and run none
    #[arg(long)]
    show_tests: bool,
    /// Also show the output of tests that pass, and why a test is unsupported
    #[arg(short = 'a', long)]
    show_all: bool,
    /// Print no line for a test that passes
    #[arg(short, long)]
    succinct: bool,
    /// Print only the failures
    #[arg(short, long)]
    quiet: bool,
    /// Show the output of tests that fail, which is the default
    #[arg(short, long)]
    verbose: bool,
}

/// How RUN lines are carried out.
#[derive(Args)]
pub struct CommandArguments {
    /// What `opt` means in a RUN line [default: rustopt]
    #[arg(long, value_name = "PATH", alias = "tool-binary")]
    opt_binary: Option<PathBuf>,
    /// Make NAME true in REQUIRES, UNSUPPORTED, XFAIL and %if
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    feature: Vec<String>,
    /// The time limit for each test; 0 for none
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT)]
    timeout: f64,
}

impl CommandArguments {
    pub fn config(&self, rustopt: PathBuf) -> Result<Config> {
        let mut config = default_config(rustopt);
        config.features = Features::new(&self.feature);
        let limit =
            Duration::try_from_secs_f64(self.timeout).map_err(|cause| miette!("--timeout: {cause}"))?;
        config.time_limit = (!limit.is_zero()).then_some(limit);
        if let Some(opt) = &self.opt_binary {
            // Commands run in another folder. A bare name is looked up in PATH.
            let is_bare = opt.components().count() == 1;
            config.tools.opt =
                if is_bare { opt.clone() } else { std::path::absolute(opt).into_diagnostic()? };
        }
        Ok(config)
    }
}

/// What `rustopt lit` uses when it is given no option.
pub fn default_config(rustopt: PathBuf) -> Config {
    let tools = Tools { opt: rustopt.clone(), rustopt, filecheck: filecheck::in_process };
    Config { tools, features: Features::new(&[]), time_limit: Some(Duration::from_secs_f64(DEFAULT_TIMEOUT)) }
}

fn name_filter(pattern: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(pattern).case_insensitive(true).build()
}

impl Run for Arguments {
    const ERROR_STATUS: u8 = 2;

    fn run(self) -> Result<ExitCode> {
        let tests = self.tests()?;
        if self.show_tests {
            files::write_stdout(
                tests.iter().map(|test| format!("{}\n", test.display())).collect::<String>(),
            )?;
            return Ok(ExitCode::SUCCESS);
        }
        let config = self.commands.config(std::env::current_exe().into_diagnostic()?)?;
        let jobs =
            self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        let has_bar = !self.quiet && io::stdout().is_terminal();
        let bar = if has_bar { ProgressBar::new(tests.len() as u64) } else { ProgressBar::hidden() };
        let (start, mut results, mut written) = (Instant::now(), Vec::new(), Ok(()));
        let show = |test: &Path, outcome: Outcome| {
            results.push((outcome.status, test.to_path_buf()));
            let (status, is_shown) = (outcome.status.names().0, outcome.status.is_failure() || self.show_all);
            if written.is_ok() && (is_shown || !(has_bar || self.succinct || self.quiet)) {
                let report = if is_shown && !outcome.report.is_empty() {
                    outcome.report + "\n"
                } else {
                    String::new()
                };
                let text =
                    format!("{status}: {} ({} of {})\n{report}", test.display(), results.len(), tests.len());
                written = bar.suspend(|| files::write_stdout(text));
            }
        };
        lit::run_all(&tests, &config, jobs, || bar.inc(1), show);
        bar.finish_and_clear();
        written?;
        let has_failed = results.iter().any(|(status, _)| status.is_failure());
        if has_failed || !self.quiet {
            files::write_stdout(summary(&results, start.elapsed()))?;
        }
        Ok(ExitCode::from(u8::from(has_failed)))
    }
}

impl Arguments {
    fn tests(&self) -> Result<Vec<PathBuf>> {
        let mut tests = lit::discover(&self.paths).into_diagnostic()?;
        let found = tests.len();
        tests.retain(|test| {
            let matches = |filter: &Regex| filter.is_match(&test.to_string_lossy());
            self.filter.as_ref().is_none_or(matches) && !self.filter_out.as_ref().is_some_and(matches)
        });
        match (found, tests.len()) {
            (0, _) => bail!("there is no .ll, .test or .txt file to run"),
            (_, 0) => bail!("the filter leaves none of the {found} tests"),
            _ => Ok(tests),
        }
    }
}

fn summary(results: &[(Status, PathBuf)], elapsed: Duration) -> String {
    let (mut text, mut counts) = (String::from("\n"), BTreeMap::<Status, usize>::new());
    for (status, test) in results {
        *counts.entry(*status).or_default() += 1;
        if status.is_failure() {
            text += &format!("  {:<10}  {}\n", status.names().0, test.display());
        }
    }
    let counts: Vec<_> =
        counts.iter().map(|(status, count)| format!("{count} {}", status.names().1)).collect();
    text + &format!("{} in {:.2} s\n", counts.join(", "), elapsed.as_secs_f64())
}
