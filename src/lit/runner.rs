//! Runs tests, one or many, and words their results.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::program::quote;
use super::{Exit, Features, Places, Ran, Script, ScriptError, Shell, Tools, Watchdog};

#[derive(Clone)]
pub struct Config {
    pub tools: Tools,
    pub features: Features,
    /// For all the RUN lines of one test.
    pub time_limit: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Pass,
    ExpectedFailure,
    Unsupported,
    /// The test could not be read or understood.
    Unresolved,
    Timeout,
    Fail,
    UnexpectedPass,
}

impl Status {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Pass | Self::ExpectedFailure | Self::Unsupported)
    }

    /// lit's word for one test, and a phrase for a count of them.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Pass => ("PASS", "passed"),
            Self::ExpectedFailure => ("XFAIL", "failed as expected"),
            Self::Unsupported => ("UNSUPPORTED", "unsupported"),
            Self::Unresolved => ("UNRESOLVED", "unresolved"),
            Self::Timeout => ("TIMEOUT", "timed out"),
            Self::Fail => ("FAIL", "failed"),
            Self::UnexpectedPass => ("XPASS", "passed unexpectedly"),
        }
    }
}

pub struct Outcome {
    pub status: Status,
    /// The reason for the status, and what the commands printed.
    pub report: String,
}

/// Runs tests one after another.
pub struct Runner<'a> {
    config: &'a Config,
    watchdog: Watchdog,
}

impl<'a> Runner<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self { config, watchdog: Watchdog::default() }
    }

    pub fn run(&mut self, test: &Path) -> Outcome {
        self.try_run(test)
            .unwrap_or_else(|report| Outcome { status: Status::Unresolved, report: report + "\n" })
    }

    fn try_run(&mut self, test: &Path) -> Result<Outcome, String> {
        let name = test.display();
        let source = fs::read(test).map_err(|cause| format!("cannot read '{name}': {cause}"))?;
        let script = Script::parse(&source, &self.config.features).map_err(|error| locate(test, error))?;
        if script.run_lines.is_empty() {
            let hint = if source.contains(&0) { "; it has zero bytes, so it may be UTF-16" } else { "" };
            return Err(format!("{name}: the test has no RUN line{hint}"));
        }
        if let Some(reason) = &script.unsupported {
            return Ok(Outcome { status: Status::Unsupported, report: format!("{name}: {reason}\n") });
        }
        let mut outcome = self.attempt(test, &script)?;
        for _ in 0..script.retries {
            if outcome.status == Status::Fail {
                outcome = self.attempt(test, &script)?;
            }
        }
        Ok(outcome)
    }

    fn attempt(&mut self, test: &Path, script: &Script) -> Result<Outcome, String> {
        let unprepared = |cause| format!("cannot prepare to run '{}': {cause}", test.display());
        let mut scratch = tempfile::tempdir().map_err(unprepared)?;
        let places = Places::new(test, scratch.path()).map_err(unprepared)?;
        let lists: Result<Vec<_>, _> = script.run_lines.iter().map(|line| line.parse(&places)).collect();
        let mut shell =
            Shell::new(&self.config.tools, &mut self.watchdog, &places.scratch, self.config.time_limit);
        let mut printed = String::new();
        for (run_line, list) in script.run_lines.iter().zip(lists.map_err(|error| locate(test, error))?) {
            let (folder, command) = (shell.folder.clone(), shell.to_shell(&list));
            let ran = shell.run(&list);
            let status = match ran.exit {
                Exit::Success => {
                    printed += &output(&ran);
                    continue;
                }
                Exit::TimedOut => Status::Timeout,
                Exit::Failure(_) if script.is_expected_to_fail => Status::ExpectedFailure,
                Exit::Failure(_) => Status::Fail,
            };
            // The command to paste may need the files that the test wrote.
            let has_files = fs::read_dir(&places.scratch).is_ok_and(|mut entries| entries.next().is_some());
            scratch.disable_cleanup(has_files && status.is_failure());
            let needs_folder = has_files || folder != places.scratch;
            let command =
                if needs_folder { format!("(cd {}; {command})", quote(folder.as_ref())) } else { command };
            let (place, exit) = (format!("{}:{}", test.display(), run_line.line), &ran.exit);
            let report = format!("{place}: {exit}\n{}To run it again:\n  {command}\n", output(&ran));
            return Ok(Outcome { status, report });
        }
        Ok(if script.is_expected_to_fail {
            let report = format!("{}: the test passes, so its XFAIL line can go\n", test.display());
            Outcome { status: Status::UnexpectedPass, report }
        } else {
            Outcome { status: Status::Pass, report: printed }
        })
    }
}

fn locate(test: &Path, error: ScriptError) -> String {
    format!("{}:{}: {}", test.display(), error.line, error.message)
}

fn output(ran: &Ran) -> String {
    let streams =
        [("stdout", &ran.stdout), ("stderr", &ran.stderr)].into_iter().filter(|(_, bytes)| !bytes.is_empty());
    streams
        .map(|(name, bytes)| format!("--- {name}\n{}\n", String::from_utf8_lossy(bytes).trim_end()))
        .collect()
}

/// Runs `jobs` tests at a time. `on_end` is called as each ends, and `in_order` in the order of `tests`.
pub fn run_all(
    tests: &[PathBuf],
    config: &Config,
    jobs: usize,
    mut on_end: impl FnMut(),
    mut in_order: impl FnMut(&Path, Outcome),
) {
    let (started, (sender, outcomes)) = (&AtomicUsize::new(0), mpsc::channel());
    thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, jobs.min(tests.len())) {
            scope.spawn(move || {
                let mut runner = Runner::new(config);
                loop {
                    let index = started.fetch_add(1, Ordering::Relaxed);
                    if index >= tests.len() || sender.send((index, runner.run(&tests[index]))).is_err() {
                        break;
                    }
                }
            });
        }
        let (mut waiting, mut next) = (BTreeMap::new(), 0);
        for (index, outcome) in outcomes {
            on_end();
            waiting.insert(index, outcome);
            while let Some(outcome) = waiting.remove(&next) {
                in_order(&tests[next], outcome);
                next += 1;
            }
        }
    });
}
