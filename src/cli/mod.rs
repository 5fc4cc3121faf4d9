//! The command line: options, subcommands, files and terminals. No other module does I/O.

mod arguments;
mod cc;
mod equiv;
pub mod error;
mod filecheck;
pub mod files;
mod html;
mod hunt;
mod install;
mod job;
pub mod lit;
mod opt;
mod reduce;
mod repro;
mod run;
pub mod threads;
pub mod tuning;
pub mod update_checks;
mod watch;

use std::env;
use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Args, Command};

/// Each is a file here whose arguments derive [`Args`] and implement [`Run`]. The doc comment of
/// the arguments is the subcommand's help.
#[rustfmt::skip]
const SUBCOMMANDS: &[Subcommand] = &[
    Subcommand::new::<cc::Arguments>("cc"),
    Subcommand::new::<run::Arguments>("run"),
    Subcommand::new::<equiv::Arguments>("equiv"),
    Subcommand::new::<reduce::Arguments>("reduce"),
    Subcommand::new::<repro::Arguments>("repro"),
    Subcommand::new::<filecheck::Arguments>("filecheck"),
    Subcommand::new::<lit::Arguments>("lit"),
    Subcommand::new::<install::Completions>("completions"),
    Subcommand::new::<install::Man>("man"),
];

/// A parsed command line that can be carried out.
pub trait Run: Args {
    /// The exit status for an error, a mistake in the arguments included.
    const ERROR_STATUS: u8 = 1;
    /// An environment variable with more options.
    const OPTIONS_VARIABLE: Option<&str> = None;

    fn run(self) -> miette::Result<ExitCode>;
}

struct Subcommand {
    name: &'static str,
    describe: fn(Command) -> Command,
    execute: fn(Command, Vec<OsString>) -> ExitCode,
}

impl Subcommand {
    const fn new<T: Run>(name: &'static str) -> Self {
        Self { name, describe: T::augment_args, execute: execute::<T> }
    }
}

/// The whole of `rustopt`.
pub fn main() -> ExitCode {
    let mut words: Vec<_> = env::args_os().skip(1).collect();
    match SUBCOMMANDS.iter().find(|known| words.first().is_some_and(|word| word == known.name)) {
        Some(subcommand) => {
            words.remove(0);
            let command = Command::new(subcommand.name).bin_name(format!("rustopt {}", subcommand.name));
            (subcommand.execute)(command, words)
        }
        None if words.iter().any(|word| word == "-h" || word == "-help" || word == "--help") => {
            execute::<opt::Arguments>(with_subcommands(), words)
        }
        None => execute::<opt::Arguments>(Command::new("rustopt"), words),
    }
}

/// Only help needs this. A run builds just the command that it runs, which starts sooner.
fn with_subcommands() -> Command {
    let subcommands = SUBCOMMANDS.iter().map(|each| (each.describe)(Command::new(each.name)));
    let command = Command::new("rustopt").subcommands(subcommands);
    command.disable_help_subcommand(true).args_conflicts_with_subcommands(true)
}

/// Every subcommand, and every flag that has an effect.
fn full_command() -> Command {
    let reveal = |command: Command| {
        command.mut_args(|arg| {
            let is_inert = arg.is_hide_set() && arg.get_help().is_none();
            arg.hide(is_inert)
        })
    };
    reveal(opt::Arguments::augment_args(with_subcommands())).mut_subcommands(reveal)
}

/// Parses `words`, which lack the program's name, runs the result and shows any error.
pub fn execute<T: Run>(command: Command, words: Vec<OsString>) -> ExitCode {
    let words = arguments::after_options_in(T::OPTIONS_VARIABLE.and_then(env::var_os), words);
    let result = match arguments::parse::<T>(command, words) {
        Ok(parsed) => parsed.run(),
        Err(message) => {
            // Nothing can be said about a closed stream.
            let _ = message.print();
            return ExitCode::from(if message.use_stderr() { T::ERROR_STATUS } else { 0 });
        }
    };
    result.unwrap_or_else(|report| {
        error::show(&report);
        ExitCode::from(T::ERROR_STATUS)
    })
}
