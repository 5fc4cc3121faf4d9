//! Runs the RUN lines of test files, as LLVM's lit does.
//!
//! `script` reads a test's directives, `macros` expands `%{name}` and `%if`, and `syntax` parses a
//! RUN line: all three are pure. `shell` starts the commands, and `runner` gives the verdicts.

mod condition;
mod discover;
mod macros;
mod program;
mod runner;
mod script;
mod shell;
mod syntax;
#[cfg(test)]
mod tests;
mod watchdog;

pub use condition::Features;
pub use discover::discover;
pub use program::{InProcess, Invocation, Program, Tools};
pub use runner::{Config, Outcome, Runner, Status, run_all};
pub use script::{RunLine, Script, ScriptError};
pub use shell::{Exit, Ran, Shell};
pub use syntax::{Command, CommandList, Places};
pub use watchdog::Watchdog;
