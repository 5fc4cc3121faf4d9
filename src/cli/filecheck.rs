//! `rustopt filecheck`, as a process of its own and inside `rustopt lit`.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Command};
use miette::{Result, miette};

use super::files::{self, Input};
use super::{Run, arguments, error};
use crate::filecheck::{self, Checked, DumpInput, NamedText, Options, Verdict};
use crate::lit::Invocation;

/// More options, which come before those of the command line.
const OPTIONS_VARIABLE: &str = "FILECHECK_OPTS";
/// A command that prints without end must not exhaust the memory of a whole test run.
const MAX_PIPED_BYTES: u64 = 1 << 30;

/// Match the CHECK lines of a test against standard input, as LLVM's FileCheck does
///
/// Exits with 0 if they match, 1 if they do not, and 2 if a file is missing, empty or malformed.
/// More options are read from the variable FILECHECK_OPTS.
#[derive(Args)]
#[command(version)]
pub struct Arguments {
    /// The file with the CHECK lines
    pub check_file: Option<PathBuf>,
    /// The text to check
    #[arg(long, value_name = "FILE", default_value = "-")]
    pub input_file: PathBuf,
    #[command(flatten)]
    pub options: Options,
}

impl Run for Arguments {
    const OPTIONS_VARIABLE: Option<&str> = Some(OPTIONS_VARIABLE);

    fn run(mut self) -> Result<ExitCode> {
        self.options
            .color
            .get_or_insert_with(|| io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none());
        if self.options.dump_when() == DumpInput::Help {
            return files::write_stdout(filecheck::DUMP_LEGEND).map(|()| ExitCode::SUCCESS);
        }
        let checked = self.check(Input::read);
        error::write_stderr(checked.messages);
        Ok(ExitCode::from(checked.verdict as u8))
    }
}

impl Arguments {
    pub fn parse(words: Vec<OsString>) -> Result<Self, clap::Error> {
        arguments::parse(Command::new("FileCheck"), words)
    }

    fn check(&self, read: impl FnMut(&Path) -> Result<Input>) -> Checked {
        let invalid = |report| Checked { verdict: Verdict::Invalid, messages: format!("error: {report}\n") };
        self.try_check(read).unwrap_or_else(invalid)
    }

    fn try_check(&self, mut read: impl FnMut(&Path) -> Result<Input>) -> Result<Checked> {
        let checks =
            read(self.check_file.as_ref().ok_or_else(|| miette!("name the file with the CHECK lines"))?)?;
        let input = read(&self.input_file)?;
        let checks = NamedText { name: &checks.name, bytes: checks.bytes };
        Ok(filecheck::check(checks, NamedText { name: &input.name, bytes: input.bytes }, &self.options))
    }
}

/// Does what the subcommand does, with the streams, folder and environment of `call`.
pub fn in_process(call: Invocation) -> u8 {
    let [stdin, stdout, stderr] = &call.streams;
    let read = |path: &Path| {
        if !files::is_standard_stream(path) {
            return Input::read(&call.folder.join(path));
        }
        let mut bytes = Vec::new();
        match stdin.take(MAX_PIPED_BYTES).read_to_end(&mut bytes) {
            Ok(len) if (len as u64) < MAX_PIPED_BYTES => Ok(Input { name: "<stdin>".into(), bytes }),
            Ok(_) => Err(miette!("the input is longer than {MAX_PIPED_BYTES} bytes")),
            Err(cause) => Err(miette!("cannot read '<stdin>': {cause}")),
        }
    };
    let words = arguments::after_options_in(call.variable(OPTIONS_VARIABLE), call.arguments.clone());
    let (status, mut stream, text) = match Arguments::parse(words) {
        Err(message) if message.use_stderr() => (Arguments::ERROR_STATUS, stderr, message.to_string()),
        Err(help) => (0, stdout, help.to_string()),
        Ok(parsed) if parsed.options.dump_when() == DumpInput::Help => {
            (0, stdout, filecheck::DUMP_LEGEND.into())
        }
        Ok(parsed) => {
            let checked = parsed.check(read);
            (checked.verdict as u8, stderr, checked.messages)
        }
    };
    // Nothing can be said about a closed stream.
    let _ = stream.write_all(text.as_bytes());
    status
}
