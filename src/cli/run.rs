//! `rustopt run`

use std::ffi::OsString;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use miette::{Result, miette};

use super::files::Input;
use super::{Run, error, threads};
use crate::interp::{self, Limit, Limits, RunError, Stop, Stream};

const UNDEFINED_STATUS: u8 = 123;
const LIMIT_STATUS: u8 = 124;
/// What a shell gives for `SIGABRT`.
const ABORT_STATUS: u8 = 134;

/// Interpret a program, and report any undefined behaviour where it happens
///
/// The exit status is the program's; or 123 for undefined behaviour, 124 at a limit, 125 for an
/// error, 134 if it aborts. The program can print, but can reach no file, process or network.
#[derive(clap::Args)]
pub struct Arguments {
    /// The function to start from
    #[arg(long, value_name = "NAME", default_value = "main")]
    entry_function: String,
    /// Stop after about this many instructions
    #[arg(long, value_name = "N", default_value_t = Limits::default().steps)]
    max_steps: u64,
    /// Stop if calls nest deeper
    #[arg(long, value_name = "N", default_value_t = Limits::default().depth)]
    max_depth: usize,
    /// Stop if the program's memory takes more, at about three bytes for one
    #[arg(long, value_name = "MIB", default_value_t = Limits::default().memory >> 20)]
    max_memory: u64,
    /// The module; - is standard input
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    input: PathBuf,
    /// For the program; put -- before any that starts with a dash
    arguments: Vec<OsString>,
}

impl Run for Arguments {
    const ERROR_STATUS: u8 = 125;

    fn run(self) -> Result<ExitCode> {
        let input = Input::read(&self.input)?;
        threads::start(None, input.bytes.len());
        let module = input.parse_module()?;
        let entry = module.function_named(&self.entry_function).ok_or_else(|| {
            let help = "name another with -entry-function; `rustopt equiv` makes up inputs for any function";
            miette!(help = help, "{} does not define @{}", input.name, self.entry_function)
        })?;
        let words = self.arguments.into_iter().map(OsString::into_encoded_bytes);
        let argv: Vec<_> = [input.name.into_bytes()].into_iter().chain(words).collect();
        let limits = Limits {
            steps: self.max_steps,
            depth: self.max_depth,
            memory: self.max_memory.saturating_mul(1 << 20),
        };

        let (mut out, is_watched) = (BufWriter::new(io::stdout().lock()), io::stdout().is_terminal());
        let mut write = |stream, bytes: &[u8]| match stream {
            Stream::Output => {
                out.write_all(bytes).and_then(|()| if is_watched { out.flush() } else { Ok(()) }).is_ok()
            }
            Stream::Error => out.flush().and_then(|()| io::stderr().write_all(bytes)).is_ok(),
        };
        let result = interp::run(&module, entry.global(), &argv, limits, &mut write);
        out.flush().map_err(|cause| miette!("cannot write '<stdout>': {cause}"))?;
        Ok(ExitCode::from(result.map_or_else(|failure| explain(&failure), |status| status as u8)))
    }
}

/// Shows why the program stopped, and gives the exit status.
fn explain(failure: &RunError) -> u8 {
    let (status, flag) = match failure.stop {
        Stop::Undefined(_) => (UNDEFINED_STATUS, None),
        Stop::Limit(Limit::Steps) => (LIMIT_STATUS, Some("-max-steps")),
        Stop::Limit(Limit::Depth) => (LIMIT_STATUS, Some("-max-depth")),
        Stop::Limit(Limit::Memory) => (LIMIT_STATUS, Some("-max-memory")),
        Stop::Unsupported(_) => (Arguments::ERROR_STATUS, None),
        _ => (ABORT_STATUS, None),
    };
    error::show(&flag.map_or_else(
        || miette!("{failure}"),
        |flag| miette!(help = format!("raise it with {flag}"), "{failure}"),
    ));
    status
}
