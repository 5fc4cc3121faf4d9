//! What the benchmarks share: finding the programs, and measuring them as whole processes.

// Each benchmark is a crate of its own, and uses only a part of this.
#![allow(dead_code)]

pub mod modules;

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const LLVM_VERSION: u32 = 22;

/// The words after `cargo bench --bench NAME --`.
pub fn arguments() -> Vec<String> {
    env::args().skip(1).filter(|word| word != "--bench").collect()
}

/// This checkout's program, or the one that `RUSTOPT` names.
pub fn rustopt() -> Command {
    Command::new(env::var_os("RUSTOPT").unwrap_or(env!("CARGO_BIN_EXE_rustopt").into()))
}

/// One of LLVM's programs, as `opt-22` or else as `opt`.
pub fn llvm_tool(name: &str) -> Command {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let spellings = [format!("{name}-{LLVM_VERSION}"), name.into()];
    let mut paths = spellings.iter().flat_map(|file| folders.iter().map(move |folder| folder.join(file)));
    Command::new(paths.find(|path| path.is_file()).unwrap_or_else(|| panic!("{name} is not on the PATH")))
}

/// The files at or under `path` that have this extension, sorted.
pub fn files_under(path: &Path, extension: &str) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else { return vec![path.into()] };
    let paths = entries.map(|entry| entry.expect("the folder can be read").path());
    let wanted = paths.filter(|path| path.is_dir() || path.extension().is_some_and(|own| own == extension));
    let mut files: Vec<_> = wanted.flat_map(|path| files_under(&path, extension)).collect();
    files.sort();
    files
}

/// The wall time of one run, which must succeed. Its output is dropped.
pub fn seconds(command: &mut Command) -> f64 {
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    let elapsed = start.elapsed().as_secs_f64();
    assert!(status.as_ref().is_ok_and(|status| status.success()), "{command:?} failed: {status:?}");
    elapsed
}

pub fn median_seconds(command: &mut Command, runs: usize) -> f64 {
    median((0..runs).map(|_| seconds(command)).collect())
}

/// The peak resident memory of one run, from GNU time.
pub fn peak_mib(command: &Command) -> f64 {
    let figure = tempfile::NamedTempFile::new().expect("a temporary file can be made");
    let mut timed = Command::new("time");
    timed.args(["-f", "%M", "-o"]).arg(figure.path()).arg(command.get_program()).args(command.get_args());
    seconds(&mut timed);
    let text = std::fs::read_to_string(figure.path()).expect("time wrote its file");
    text.trim().parse::<f64>().expect("time wrote a number") / 1024.0
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

pub fn geomean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}
