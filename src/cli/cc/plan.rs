//! Asks the compiler's driver which commands it would run.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;

use miette::{Result, bail, miette};

use super::{cannot_run, command};

/// What the driver says of itself before the commands.
const CHATTER: [&str; 8] = [
    "Target: ",
    "Thread model: ",
    "InstalledDir: ",
    "Build config: ",
    "Configuration file: ",
    "System configuration file directory: ",
    "User configuration file directory: ",
    " (in-process)",
];

#[derive(Default)]
pub struct Plan {
    /// Each is a program and its arguments. None if the driver does the work itself.
    pub commands: Vec<Vec<OsString>>,
    /// The driver's own warnings.
    pub messages: Vec<u8>,
}

/// Whether a flag asks for something that only the real driver does, such as to list its commands.
pub fn is_about_the_driver(words: &[OsString]) -> bool {
    let is_driver_flag = |word: &str| {
        ["-###", "-v", "--verbose", "-ftime-trace"].contains(&word)
            || ["-MJ", "-gen-cdb-fragment-path", "-save-temps", "--save-temps"]
                .iter()
                .any(|flag| word.starts_with(flag))
    };
    words.iter().filter_map(|word| word.to_str()).any(is_driver_flag)
}

impl Plan {
    /// The commands keep their intermediate files in `scratch`.
    pub fn ask(words: &[OsString], scratch: &Path) -> Result<Self> {
        // The compiler may itself be several words, as in `ccache clang`.
        let first_flag = words.iter().skip(1).position(|word| word.as_encoded_bytes().starts_with(b"-"));
        let (compiler, arguments) = words.split_at(first_flag.map_or(words.len(), |index| index + 1));
        let mut driver = command(compiler);
        driver.arg("-###").args(io::stderr().is_terminal().then_some("-fcolor-diagnostics"));
        let output = driver.args(arguments).env("TMPDIR", scratch).output();
        let listing = output.map_err(|cause| cannot_run(words, &cause))?;
        if !listing.status.success() {
            bail!("'{} -###' failed:\n{}", words[0].display(), String::from_utf8_lossy(&listing.stderr));
        }
        Self::read(str::from_utf8(&listing.stderr).map_err(|_| miette!("the command is not UTF-8"))?)
    }

    fn read(listing: &str) -> Result<Self> {
        let (mut plan, mut is_llvm) = (Self::default(), false);
        for line in listing.lines().filter(|line| !CHATTER.iter().any(|start| line.starts_with(start))) {
            if line.starts_with(' ') {
                let words = shlex::split(line).filter(|words| !words.is_empty());
                let words = words.ok_or_else(|| miette!("cannot read the compiler's command: {line}"))?;
                plan.commands.push(words.into_iter().map(OsString::from).collect());
            } else if !is_llvm && (line.contains("clang version ") || line.contains("flang version ")) {
                is_llvm = true;
            } else if line.contains("error: ") {
                // Before version 18, the driver lists commands and succeeds even after an error.
                bail!("{line}");
            } else {
                plan.messages.extend(line.bytes().chain(*b"\n"));
            }
        }
        if !is_llvm && !plan.commands.is_empty() {
            bail!("the compiler is not clang, clang++ or flang");
        }
        Ok(plan)
    }
}
