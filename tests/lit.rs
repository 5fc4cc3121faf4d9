//! Runs each file under tests/lit/ as a test of its own, through the code of `rustopt lit`.
//!
//! `cargo test --test lit licm/` runs those whose names contain `licm/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use rustopt::cli::lit::default_config;
use rustopt::lit::{Config, Runner, Script, discover};

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/lit");
    let config = default_config(env!("CARGO_BIN_EXE_rustopt").into());
    let tests = discover(std::slice::from_ref(&root)).expect("tests/lit/ can be read");
    let trials = tests.into_iter().map(|test| trial(&root, test, config.clone())).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn trial(root: &Path, test: PathBuf, config: Config) -> Trial {
    let name = test.strip_prefix(root).expect("tests lie below the root").display().to_string();
    let script = fs::read(&test).ok().and_then(|source| Script::parse(&source, &config.features).ok());
    let run = move || match Runner::new(&config).run(&test) {
        outcome if outcome.status.is_failure() => Err(outcome.report.into()),
        _ => Ok(()),
    };
    Trial::test(name, run).with_ignored_flag(script.is_some_and(|script| script.unsupported.is_some()))
}
