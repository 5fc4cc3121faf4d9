//! Other programs: an `opt`, and a script that says whether a module is interesting.

use std::cell::RefCell;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use tempfile::TempDir;

use super::compiler::without_names;
use super::{Compiler, Failure, FailureKind, Trouble};
use crate::ir::Module;
use crate::lit::Watchdog;
use crate::{parser, printer};

/// The frames of a backtrace that tell one crash from another, after those of the signal handler.
const TELLING_FRAMES: usize = 8;
const SHOWN_LINES: usize = 12;
const MAX_OUTPUT_BYTES: u64 = 1 << 30;

struct Ran {
    /// `None` if the time ran out.
    status: Option<ExitStatus>,
    stdout: Vec<u8>,
    stderr: String,
}

/// Nothing that the command starts outlives the time limit, or us.
fn run(command: &mut Command, stdin: &[u8], time_limit: Duration) -> io::Result<Ran> {
    thread_local!(static WATCHDOG: RefCell<Watchdog> = RefCell::default());
    let [mut input, stdout, stderr] = [tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?];
    input.write_all(stdin)?;
    input.rewind()?;
    command.stdin(input).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child = command.process_group(WATCHDOG.with_borrow_mut(Watchdog::group)?).spawn()?;
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(child.wait()));
    let status = receiver.recv_timeout(time_limit).ok().transpose()?;
    if status.is_none() {
        WATCHDOG.with_borrow_mut(Watchdog::kill_all);
    }
    let read = |mut file: File| {
        let mut bytes = Vec::new();
        file.rewind().and_then(|()| file.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)).map(|_| bytes)
    };
    Ok(Ran { status, stdout: read(stdout)?, stderr: String::from_utf8_lossy(&read(stderr)?).into() })
}

/// LLVM's `opt`, or a program with its command line.
pub struct OptBinary {
    path: PathBuf,
    flags: Vec<String>,
    time_limit: Duration,
    /// Takes any file that a pass writes.
    folder: TempDir,
}

impl OptBinary {
    pub fn new(path: PathBuf, flags: Vec<String>, time_limit: Duration) -> io::Result<Self> {
        let path = if path.components().count() > 1 { std::path::absolute(path)? } else { path };
        Ok(Self { path, flags, time_limit, folder: tempfile::tempdir()? })
    }

    fn run(&self, words: &[&str], pipeline: &str, input: &[u8]) -> io::Result<Ran> {
        let mut command = Command::new(&self.path);
        command.args(words).args(&self.flags).arg(format!("-passes={pipeline}")).current_dir(&self.folder);
        // Looking up symbols for a backtrace takes far longer than the crash.
        run(command.env("LLVM_DISABLE_SYMBOLIZATION", "1"), input, self.time_limit)
    }
}

impl Compiler for OptBinary {
    fn compile(&self, module: &Module, pipeline: &str) -> Result<Module, Trouble> {
        let name = self.path.display();
        let ran = self.run(&["-S", "-verify-each"], pipeline, &printer::print_module(module));
        let ran = ran.map_err(|cause| Trouble::Refused(format!("cannot run '{name}': {cause}")))?;
        match ran.status {
            None => Err(Trouble::Failed(Failure::new(
                FailureKind::Hang,
                "",
                format!("no end after {:?}", self.time_limit),
            ))),
            Some(status) if status.success() => parser::parse(&ran.stdout)
                .map_err(|error| Trouble::Refused(format!("cannot read what '{name}' wrote: {error}"))),
            Some(status) => Err(diagnose(status, &ran.stderr)),
        }
    }

    fn spell_out(&self, pipeline: &str) -> Option<String> {
        let ran = self.run(&["-disable-output", "-print-pipeline-passes"], pipeline, b"").ok()?;
        let text = String::from_utf8(ran.stdout)
            .ok()
            .filter(|_| ran.status.is_some_and(|status| status.success()))?;
        Some(text.trim().trim_end_matches(",verify").to_string()).filter(|text| !text.is_empty())
    }
}

/// Reads what a failed `opt` said.
fn diagnose(status: ExitStatus, stderr: &str) -> Trouble {
    let is_noise =
        |line: &&str| line.trim().is_empty() || line.contains("warning:") || line.starts_with("remark:");
    let lines = || stderr.lines().filter(|line| !is_noise(line));
    let is_dump = |line: &str| line.starts_with("PLEASE submit") || line.starts_with("Stack dump");
    let said: Vec<&str> = lines().take_while(|line| !is_dump(line)).take(SHOWN_LINES).collect();
    let mut running = lines().filter_map(|line| line.split_once("Running pass \"")).map(|(_, rest)| rest);
    let function = running
        .clone()
        .find_map(|rest| Some(rest.split_once("function \"")?.1.trim_end_matches('"').to_string()));
    let is_invalid = ["Broken module found", "Broken function found", "left invalid IR"]
        .iter()
        .any(|sign| stderr.contains(sign));
    let first = without_names(said.first().unwrap_or(&""));
    let failure = if is_invalid {
        Failure::new(FailureKind::InvalidIr, first.split(", at ").next().unwrap_or_default(), said.join("\n"))
    } else if status.code().is_none_or(|code| code > 100)
        || lines().any(is_dump)
        || stderr.contains("' panicked on")
    {
        let pass = running.next_back().and_then(|rest| rest.split(['"', '<']).next()).unwrap_or_default();
        // A frame reads `3  libLLVM.so 0x00007f3c llvm::Value::dump() + 12`, and only its address varies.
        let frames =
            lines().filter_map(|line| line.split_once(" 0x")?.1.split_once(' ')).map(|(_, symbol)| symbol);
        let frames: Vec<&str> = frames.take(TELLING_FRAMES).collect();
        let place = if pass.is_empty() { String::new() } else { format!(" in '{pass}'") };
        let message = [said.join("\n"), format!("{status}{place}")].join("\n");
        Failure::new(FailureKind::Crash, format!("{pass} {first} {frames:?}"), message.trim())
    } else {
        return Trouble::Refused(if said.is_empty() { status.to_string() } else { said.join("\n") });
    };
    Trouble::Failed(Failure { function, ..failure })
}

/// A program that exits with 0 if the file named by its last argument is interesting.
pub struct Script {
    pub path: PathBuf,
    pub arguments: Vec<OsString>,
    pub time_limit: Duration,
}

impl Script {
    pub fn accepts(&self, text: &[u8]) -> io::Result<bool> {
        let mut file = tempfile::Builder::new().prefix("rustopt-reduce-").suffix(".ll").tempfile()?;
        file.write_all(text)?;
        // As for llvm-reduce, a bare name is a file in this folder, if there is one.
        let path = if self.path.is_file() { std::path::absolute(&self.path)? } else { self.path.clone() };
        let ran = run(Command::new(path).args(&self.arguments).arg(file.path()), b"", self.time_limit)?;
        Ok(ran.status.is_some_and(|status| status.success()))
    }
}
