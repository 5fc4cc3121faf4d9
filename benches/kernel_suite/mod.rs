//! The parts of the kernel benchmark, and the plumbing that they share.

pub mod build;
pub mod kernel;
pub mod measure;
pub mod plot;
pub mod table;

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use crate::common::llvm_tool;

/// The contenders, in the order of the columns. All but the first are peers.
pub const CONTENDERS: [&str; 3] = ["rustopt", "LLVM", "Polly"];

/// What a command prints, if it succeeds.
fn output(command: &mut Command) -> Result<String, String> {
    let done = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    if !done.status.success() {
        return Err(format!("{command:?}: {}\n{}", done.status, String::from_utf8_lossy(&done.stderr)));
    }
    Ok(String::from_utf8_lossy(&done.stdout).into())
}

fn read(path: &Path) -> Result<String, String> {
    fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))
}

pub fn write(path: &Path, text: &str) -> Result<(), String> {
    fs::write(path, text).map_err(|error| format!("{}: {error}", path.display()))
}

/// Runs the commands, which make `product` from `inputs`, unless the same ones made it from the same inputs.
fn make(product: &Path, inputs: &[&Path], commands: &mut [&mut Command]) -> Result<(), String> {
    static COMPILER: LazyLock<Result<String, String>> =
        LazyLock::new(|| output(llvm_tool("clang").arg("--version")));
    let mut hasher = DefaultHasher::new();
    (COMPILER.clone()?, format!("{commands:?}")).hash(&mut hasher);
    for input in inputs {
        fs::read(input).map_err(|error| format!("{}: {error}", input.display()))?.hash(&mut hasher);
    }
    let (stamp, key) = (product.with_added_extension("stamp"), hasher.finish().to_string());
    if product.exists() && read(&stamp).is_ok_and(|old| old == key) {
        return Ok(());
    }
    // An interrupted command must not leave its product under the old key.
    write(&stamp, "")?;
    for command in commands {
        output(command)?;
    }
    write(&stamp, &key)
}
