//! The `update_checks` program: runs the RUN lines of tests, and rewrites or compares their checks.

use std::env;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, Command};
use miette::{IntoDiagnostic, Report, Result, bail, miette};
use rayon::prelude::*;
use similar::TextDiff;

use super::files::{self, Input};
use super::lit::CommandArguments;
use super::{Run, error, filecheck, threads};
use crate::filecheck::Options;
use crate::filecheck::update::{self, Header, Origin, Settings, Updated};
use crate::lit::{self, Config, Exit, Places, Program, Script, Shell, Watchdog};

const MAX_OUTPUT_BYTES: u64 = 1 << 30;
/// After this, a diff is still right but no longer the shortest.
const DIFF_TIME: Duration = Duration::from_secs(2);

/// Write the CHECK lines of tests from what their RUN lines print, as update_test_checks.py does
#[derive(Args)]
struct Arguments {
    /// Tests, and folders in which to update the tests that were generated before
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Write nothing; print a diff and fail if a test is stale
    #[arg(long)]
    check: bool,
    /// Leave alone the tests that were not generated before
    #[arg(short, long)]
    update_only: bool,
    /// Also name the tests that are fresh or left alone
    #[arg(short, long)]
    verbose: bool,
    /// How many tests to work on at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    commands: CommandArguments,
    #[command(flatten)]
    settings: Settings,
}

/// The whole of `update_checks`.
pub fn main() -> ExitCode {
    let words = Settings::join_optional_values(env::args_os().skip(1).collect());
    super::execute::<Arguments>(Command::new("update_checks"), words)
}

/// What became of one test.
#[derive(Default)]
struct Done {
    /// For standard error.
    notes: String,
    /// Only with `--check`.
    diff: String,
}

impl Run for Arguments {
    fn run(self) -> Result<ExitCode> {
        let config = self.commands.config(env::current_exe().into_diagnostic()?.with_file_name("rustopt"))?;
        let tests = lit::discover(&self.paths).into_diagnostic()?;
        threads::start(self.jobs, if tests.len() > 1 { usize::MAX } else { 0 });
        let update = |watchdog: &mut Watchdog, test: &PathBuf| self.update(test, &config, watchdog);
        let mut has_failed = false;
        for result in tests.par_iter().map_init(Watchdog::default, update).collect::<Vec<_>>() {
            has_failed |= !result.as_ref().is_ok_and(|done| done.diff.is_empty());
            match result {
                Ok(done) => {
                    files::write_stdout(done.diff)?;
                    error::write_stderr(done.notes);
                }
                Err(report) => error::show(&report),
            }
        }
        Ok(ExitCode::from(u8::from(has_failed)))
    }
}

impl Arguments {
    fn update(&self, path: &Path, config: &Config, watchdog: &mut Watchdog) -> Result<Done> {
        let test = Input::read(path)?;
        let name = &test.name;
        let header = Header::read(&test.bytes, &self.settings)
            .map_err(|error| on_line(&test, error.line, error.message))?;
        let is_asked_for = !self.update_only && self.paths.iter().any(|named| named == path);
        let leave_alone = |reason: &str| {
            let notes = (self.verbose || is_asked_for).then(|| format!("{name}: left alone: {reason}\n"));
            Ok(Done { notes: notes.unwrap_or_default(), ..Done::default() })
        };
        if let Some(reason) = reason_to_skip(&header, is_asked_for) {
            return leave_alone(reason);
        }
        let script = Script::parse(&test.bytes, &config.features)
            .map_err(|error| on_line(&test, error.line, error.message))?;
        if !is_asked_for && (script.unsupported.is_some() || script.is_expected_to_fail) {
            return leave_alone("it is not expected to pass here");
        }
        let runs = capture_runs(&test, path, &script, &header, config, watchdog)?;
        if runs.is_empty() {
            let reason = "no RUN line pipes IR from opt into FileCheck %s";
            let help = "add a line such as '; RUN: opt -S -passes=licm < %s | FileCheck %s'";
            let is_new = header.origin != Origin::Generated;
            return if is_new { Err(miette!(help = help, "{name}: {reason}")) } else { leave_alone(reason) };
        }
        let updated = update::update(name, &test.bytes, &header, &runs);
        self.deliver(path, &test, updated.map_err(|error| on_line(&test, error.line, error.message))?)
    }

    /// Writes the new text, or with `--check` compares it.
    fn deliver(&self, path: &Path, test: &Input, updated: Updated) -> Result<Done> {
        let (name, mut done) = (&test.name, Done::default());
        if updated.text == test.bytes {
            done.notes = if self.verbose { format!("{name}: fresh\n") } else { String::new() };
        } else if self.check {
            let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(&test.bytes, &updated.text);
            done.diff = diff.unified_diff().header(name, name).to_string();
            done.notes = format!("{name}: stale: run update_checks on it\n");
        } else if fs::read(path).is_ok_and(|now| now == test.bytes) {
            files::write(path, &updated.text)?;
            done.notes = format!("{name}: updated\n");
        } else {
            bail!("'{name}' changed while its RUN lines ran, so it is left as it is");
        }
        done.notes.extend(
            updated.failure.map(|text| format!("{name}: warning: with fresh checks, it fails:\n{text}")),
        );
        Ok(done)
    }
}

fn reason_to_skip(header: &Header, may_take_over: bool) -> Option<&'static str> {
    match header.origin {
        Origin::Generated => None,
        Origin::Protected => Some("its first line forbids generating"),
        _ if !may_take_over => Some("it was not generated by this tool"),
        Origin::AnotherScript if !header.settings.force_update => {
            Some("another script generated it; see --force-update")
        }
        _ => None,
    }
}

/// Runs each pipeline that feeds IR to FileCheck, and those that may prepare files for them.
fn capture_runs(
    test: &Input,
    path: &Path,
    script: &Script,
    header: &Header,
    config: &Config,
    watchdog: &mut Watchdog,
) -> Result<Vec<update::Run>> {
    let scratch = tempfile::tempdir().into_diagnostic()?;
    let places = Places::new(path, scratch.path()).into_diagnostic()?;
    let mut shell = Shell::new(&config.tools, watchdog, &places.scratch, config.time_limit);
    shell.output_limit = MAX_OUTPUT_BYTES;
    let (mut runs, mut preparations) = (Vec::new(), Vec::<Vec<_>>::new());
    for run_line in &script.run_lines {
        let fail = |message| on_line(test, run_line.line, message);
        for (_, pipeline) in run_line.parse(&places).map_err(|error| fail(error.message))?.pipelines {
            let programs: Vec<_> =
                pipeline.iter().map(|command| Program::of(command, &shell.folder)).collect();
            if let Some(options) = check_options(&programs, &places, &header.settings).map_err(fail)? {
                // If one of these fails and matters, the pipeline that needs it fails too.
                for preparation in preparations.drain(..) {
                    shell.run_pipeline(&preparation);
                }
                let ran = shell.run_pipeline(&pipeline[..pipeline.len() - 1]);
                if ran.exit != Exit::Success || ran.stdout.len() as u64 >= MAX_OUTPUT_BYTES {
                    let printed = if ran.stderr.is_empty() { &ran.stdout } else { &ran.stderr };
                    let start = String::from_utf8_lossy(&printed[..printed.len().min(4000)]);
                    return Err(fail(format!("{}\n{}", ran.exit, start.trim_end())));
                }
                runs.push(update::Run { line: run_line.line, options, output: ran.stdout });
            } else if !programs.iter().any(Program::is_filecheck) {
                preparations.push(pipeline);
            }
        }
    }
    runs.retain(update::Run::prints_ir);
    Ok(runs)
}

/// FileCheck's options, if the pipeline is `... opt ... | FileCheck %s`.
fn check_options(
    programs: &[Program],
    places: &Places,
    settings: &Settings,
) -> Result<Option<Options>, String> {
    let Some((last, before)) = programs.split_last() else { return Ok(None) };
    let is_tool =
        |program: &Program| settings.tool.as_ref().map_or(program.is_opt(), |tool| program.name == **tool);
    if !last.is_filecheck()
        || !before.iter().any(is_tool)
        || programs.iter().any(|program| program.negations > 0)
    {
        return Ok(None);
    }
    let first_line = |error: clap::Error| {
        error.to_string().lines().next().unwrap_or_default().replacen("error", "FileCheck", 1)
    };
    let parsed = filecheck::Arguments::parse(last.arguments.clone()).map_err(first_line)?;
    let is_plain =
        parsed.check_file.as_ref() == Some(&places.test) && files::is_standard_stream(&parsed.input_file);
    Ok(is_plain.then_some(parsed.options))
}

/// `line` counts from one.
fn on_line(test: &Input, line: usize, message: String) -> Report {
    let lines_before = test.bytes.split_inclusive(|&byte| byte == b'\n').take(line.saturating_sub(1));
    test.error_at(lines_before.map(<[u8]>::len).sum()..test.bytes.len(), message, None)
}
