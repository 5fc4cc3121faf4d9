//! Runs pipelines, with pipefail and a time limit, and collects what they print.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{process, thread};

use super::program::{Environment, assignment, quote};
use super::syntax::{Command, CommandList, Redirection, When};
use super::{Invocation, Program, Tools, Watchdog};

/// The exit status of a Rust program that panicked.
const PANICKED: i32 = 101;
/// How long to wait for the last output of commands that were killed.
const GRACE: Duration = Duration::from_millis(500);

/// How a pipeline ended. A failure names the command at fault.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Exit {
    #[default]
    Success,
    Failure(String),
    TimedOut,
}

impl fmt::Display for Exit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Success => "the command succeeded",
            Self::Failure(reason) => reason,
            Self::TimedOut => "the time limit was reached",
        })
    }
}

#[derive(Default)]
pub struct Ran {
    pub exit: Exit,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// The state that lasts from one RUN line of a test to the next.
pub struct Shell<'a> {
    tools: &'a Tools,
    watchdog: &'a mut Watchdog,
    pub folder: PathBuf,
    environment: Environment,
    deadline: Option<Instant>,
    /// Of each stream of a pipeline, at most this many bytes are kept.
    pub output_limit: u64,
}

enum Event {
    Ended(usize, Ending),
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
}

enum Ending {
    Status(i32),
    Signal(i32),
    NotStarted(io::Error),
}

impl<'a> Shell<'a> {
    pub fn new(
        tools: &'a Tools,
        watchdog: &'a mut Watchdog,
        folder: &Path,
        time_limit: Option<Duration>,
    ) -> Self {
        let deadline = time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Self {
            tools,
            watchdog,
            folder: folder.into(),
            environment: Vec::new(),
            deadline,
            output_limit: 64 << 10,
        }
    }

    pub fn run(&mut self, list: &CommandList) -> Ran {
        let mut all = Ran::default();
        for (when, pipeline) in &list.pipelines {
            match (when, &all.exit) {
                (_, Exit::TimedOut) => break,
                (When::OnSuccess, Exit::Failure(_)) | (When::OnFailure, Exit::Success) => continue,
                _ => {}
            }
            let ran = self.run_pipeline(pipeline);
            all.exit = ran.exit;
            all.stdout.extend(ran.stdout);
            all.stderr.extend(ran.stderr);
        }
        all
    }

    pub fn run_pipeline(&mut self, commands: &[Command]) -> Ran {
        let programs: Vec<_> = commands.iter().map(|command| self.program(command)).collect();
        if let [only] = &programs[..]
            && let Some(exit) = self.change_state(only)
        {
            return Ran { exit, ..Ran::default() };
        }
        match self.start(commands, &programs) {
            Ok(events) => self.wait(&events, &programs),
            Err(cause) => {
                self.watchdog.kill_all();
                Ran { exit: Exit::Failure(format!("cannot start the pipeline: {cause}")), ..Ran::default() }
            }
        }
    }

    /// A command for `sh` that does what `list` would do now, if it is run in [`Self::folder`].
    pub fn to_shell(&self, list: &CommandList) -> String {
        let mut text = String::new();
        for (when, pipeline) in &list.pipelines {
            text += match when {
                _ if text.is_empty() => "",
                When::Always => "; ",
                When::OnSuccess => " && ",
                When::OnFailure => " || ",
            };
            let one = |command: &Command| self.program(command).to_shell(&command.redirections, self.tools);
            text += &pipeline.iter().map(one).collect::<Vec<_>>().join(" | ");
        }
        text
    }

    fn program(&self, command: &Command) -> Program {
        let mut program = Program::of(command, &self.folder);
        if !matches!(program.name.as_bytes(), b"cd" | b"export" | b"unset") {
            program.environment.splice(..0, self.environment.iter().cloned());
        }
        program
    }

    /// Carries out `cd`, `export` and `unset`.
    fn change_state(&mut self, program: &Program) -> Option<Exit> {
        match (program.name.as_bytes(), &program.arguments[..]) {
            (b"cd", [path]) if self.folder.join(path).is_dir() => self.folder.push(path),
            (b"cd", _) => return Some(Exit::Failure("cd needs one folder that exists".into())),
            (b"export", words) => self.environment.extend(words.iter().filter_map(|word| assignment(word))),
            (b"unset", names) => self.environment.extend(names.iter().map(|name| (name.clone(), None))),
            _ => return None,
        }
        Some(Exit::Success)
    }

    fn start(&mut self, commands: &[Command], programs: &[Program]) -> io::Result<Receiver<Event>> {
        let (sender, events) = mpsc::channel();
        let stdout = self.collect(&sender, Event::Stdout)?;
        let stderr = self.collect(&sender, Event::Stderr)?;
        let mut input = File::open("/dev/null")?;
        for (index, (command, program)) in commands.iter().zip(programs).enumerate() {
            let (next_input, output) = pipe()?;
            let output = if index + 1 == commands.len() { stdout.try_clone()? } else { output };
            let streams = [std::mem::replace(&mut input, next_input), output, stderr.try_clone()?];
            let sender = sender.clone();
            let started = self
                .redirect(streams, &command.redirections)
                .and_then(|streams| self.spawn(program, streams));
            let wait = move || started.map_or_else(Ending::NotStarted, |wait| wait());
            thread::Builder::new().spawn(move || sender.send(Event::Ended(index, wait())))?;
        }
        Ok(events)
    }

    /// A stream whose contents arrive as an event once all its writers have closed it.
    fn collect(&self, sender: &Sender<Event>, event: fn(Vec<u8>) -> Event) -> io::Result<File> {
        let ((mut reader, writer), sender, limit) = (pipe()?, sender.clone(), self.output_limit);
        thread::Builder::new().spawn(move || {
            let mut kept = Vec::new();
            let rest = (&reader)
                .take(limit)
                .read_to_end(&mut kept)
                .and_then(|_| io::copy(&mut reader, &mut io::sink()));
            if let Ok(count @ 1..) = rest {
                kept.extend(format!("\n[{count} more bytes]\n").bytes());
            }
            sender.send(event(kept))
        })?;
        Ok(writer)
    }

    fn redirect(&self, mut streams: [File; 3], redirections: &[Redirection]) -> io::Result<[File; 3]> {
        let open = |path: &Path, options: &std::fs::OpenOptions| {
            let explain = |cause| io::Error::other(format!("cannot open {}: {cause}", quote(path.as_ref())));
            options.open(self.folder.join(path)).map_err(explain)
        };
        for redirection in redirections {
            match redirection {
                Redirection::Read(path) => streams[0] = open(path, File::options().read(true))?,
                Redirection::Write { stream, path, append } => {
                    streams[*stream] = open(
                        path,
                        File::options().write(true).create(true).append(*append).truncate(!append),
                    )?;
                }
                Redirection::Duplicate { stream, of } => streams[*stream] = streams[*of].try_clone()?,
            }
        }
        Ok(streams)
    }

    /// Returns a function that waits for the program's end.
    fn spawn(
        &mut self,
        program: &Program,
        streams: [File; 3],
    ) -> io::Result<Box<dyn FnOnce() -> Ending + Send>> {
        // In our own process, `/dev/stdin` would be another stream.
        let names_device = |word: &std::ffi::OsString| {
            ["/dev/", "/proc/"].iter().any(|root| word.to_string_lossy().contains(root))
        };
        if program.is_filecheck() && !program.arguments.iter().any(names_device) {
            let (arguments, environment) = (program.arguments.clone(), program.environment.clone());
            let invocation = Invocation { arguments, folder: self.folder.clone(), environment, streams };
            let filecheck = self.tools.filecheck;
            let run = AssertUnwindSafe(move || filecheck(invocation));
            return Ok(Box::new(|| Ending::Status(panic::catch_unwind(run).map_or(PANICKED, i32::from))));
        }
        let words = program.command_line(self.tools);
        let mut command = process::Command::new(&words[0]);
        command.args(&words[1..]).current_dir(&self.folder).process_group(self.watchdog.group()?);
        for (name, value) in &program.environment {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        let [stdin, stdout, stderr] = streams;
        let child = command.stdin(stdin).stdout(stdout).stderr(stderr).spawn();
        let mut child = child.map_err(|cause| io::Error::other(format!("{}: {cause}", quote(&words[0]))))?;
        Ok(Box::new(move || match child.wait() {
            Ok(status) => status.code().map_or(Ending::Signal(status.signal().unwrap_or(0)), Ending::Status),
            Err(cause) => Ending::NotStarted(cause),
        }))
    }

    fn wait(&mut self, events: &Receiver<Event>, programs: &[Program]) -> Ran {
        let (mut ran, mut failures) = (Ran::default(), vec![None; programs.len()]);
        let mut deadline = self.deadline;
        loop {
            let left =
                deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
            match events.recv_timeout(left) {
                Ok(Event::Ended(index, ending)) => failures[index] = failure(&programs[index], ending),
                Ok(Event::Stdout(bytes)) => ran.stdout = bytes,
                Ok(Event::Stderr(bytes)) => ran.stderr = bytes,
                Err(RecvTimeoutError::Timeout) if ran.exit == Exit::Success => {
                    self.watchdog.kill_all();
                    (ran.exit, deadline) = (Exit::TimedOut, Some(Instant::now() + GRACE));
                }
                Err(_) => break,
            }
        }
        let failures: Vec<_> = failures.into_iter().flatten().collect();
        if ran.exit == Exit::Success && !failures.is_empty() {
            ran.exit = Exit::Failure(failures.join(", and "));
        }
        ran
    }
}

/// Why this ending is a failure, if it is. `not` excuses neither a crash nor a missing program.
fn failure(program: &Program, ending: Ending) -> Option<String> {
    let is_ours = program.is_opt() || program.is_filecheck();
    let is_negated = program.negations % 2 == 1;
    let reason = match ending {
        Ending::NotStarted(cause) => format!("could not be run: {cause}"),
        Ending::Signal(_) if program.must_crash => return None,
        Ending::Signal(signal) => format!("was killed by signal {signal}"),
        Ending::Status(PANICKED) if is_ours && program.must_crash => return None,
        Ending::Status(PANICKED) if is_ours => "crashed".into(),
        Ending::Status(status) if program.must_crash => {
            format!("should have crashed, but exited with {status}")
        }
        Ending::Status(status) if (status != 0) == is_negated => return None,
        Ending::Status(0) => "should have failed, but succeeded".into(),
        Ending::Status(status) => format!("exited with {status}"),
    };
    Some(format!("{} {reason}", program.name.display()))
}

fn pipe() -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((OwnedFd::from(reader).into(), OwnedFd::from(writer).into()))
}
