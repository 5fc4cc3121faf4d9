//! What the words of a command mean: `not`, `env`, and the tools that we stand in for.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::syntax::{Command, Redirection, Word};

/// LLVM's `count N`: the input must have N lines.
const COUNT_SCRIPT: &str =
    r#"n=$(wc -l); [ $n -eq "$1" ] || { echo "expected $1 lines, not" $n >&2; false; }"#;

#[derive(Clone)]
pub struct Tools {
    pub rustopt: PathBuf,
    /// What `opt` means.
    pub opt: PathBuf,
    /// Does what `rustopt filecheck` does, and saves starting a process.
    pub filecheck: InProcess,
}

/// Returns the exit status.
pub type InProcess = fn(Invocation) -> u8;

pub struct Invocation {
    pub arguments: Vec<OsString>,
    pub folder: PathBuf,
    pub environment: Environment,
    pub streams: [File; 3],
}

/// Changes to our own environment, in order. `None` removes a variable.
pub type Environment = Vec<(OsString, Option<OsString>)>;

impl Invocation {
    pub fn variable(&self, name: &str) -> Option<OsString> {
        let change = self.environment.iter().rfind(|(changed, _)| changed == name);
        change.map_or_else(|| std::env::var_os(name), |(_, value)| value.clone())
    }
}

/// A command with its wrappers taken off and its file patterns expanded.
#[derive(Default)]
pub struct Program {
    pub name: OsString,
    pub arguments: Vec<OsString>,
    pub environment: Environment,
    /// How many times `not` stands before it.
    pub negations: usize,
    /// `not --crash`.
    pub must_crash: bool,
}

impl Program {
    pub fn of(command: &Command, folder: &Path) -> Self {
        let expand = |word: &Word| {
            let files = word.glob.as_ref().map(|pattern| matching_files(pattern, folder));
            files.filter(|files| !files.is_empty()).unwrap_or_else(|| vec![word.text.clone()])
        };
        let mut words = command.words.iter().flat_map(expand).peekable();
        let mut program = Self { name: "true".into(), ..Self::default() };
        while let Some(word) = words.next() {
            if word == "not" {
                program.must_crash |= words.next_if(|word| word == "--crash").is_some();
                program.negations += 1;
            } else if word == "env" && words.peek().is_some_and(|next| next == "-u" || !is_option(next)) {
                while words.next_if(|word| word == "-u").is_some() {
                    program.environment.extend(words.next().map(|name| (name, None)));
                }
            } else if let Some(assignment) = assignment(&word) {
                program.environment.push(assignment);
            } else {
                program.name = word;
                break;
            }
        }
        program.arguments = words.collect();
        program
    }

    pub fn is_opt(&self) -> bool {
        self.name == "opt" || self.name == "rustopt"
    }

    pub fn is_filecheck(&self) -> bool {
        self.name == "FileCheck"
    }

    /// The executable and all its arguments.
    pub(super) fn command_line(&self, tools: &Tools) -> Vec<OsString> {
        let start: &[&OsStr] = match self.name.as_bytes() {
            b"opt" => &[tools.opt.as_ref()],
            b"rustopt" => &[tools.rustopt.as_ref()],
            b"FileCheck" => &[tools.rustopt.as_ref(), "filecheck".as_ref()],
            b"count" => &["sh", "-c", COUNT_SCRIPT, "count"].map(OsStr::new),
            b":" => &["true".as_ref()],
            _ => &[&self.name],
        };
        start.iter().map(OsString::from).chain(self.arguments.iter().cloned()).collect()
    }

    /// As a user would type it into a shell.
    pub(super) fn to_shell(&self, redirections: &[Redirection], tools: &Tools) -> String {
        let mut words = environment_to_shell(&self.environment);
        words.extend(self.command_line(tools).iter().map(|word| quote(word)));
        words.extend(redirections.iter().map(|redirection| match redirection {
            Redirection::Read(path) => format!("< {}", quote(path.as_ref())),
            Redirection::Write { stream, path, append } => {
                let (number, more) = (if *stream == 2 { "2" } else { "" }, if *append { ">" } else { "" });
                format!("{number}>{more} {}", quote(path.as_ref()))
            }
            Redirection::Duplicate { stream, of } => format!("{stream}>&{of}"),
        }));
        if self.negations % 2 == 1 { format!("{{ ! {}; }}", words.join(" ")) } else { words.join(" ") }
    }
}

fn environment_to_shell(environment: &Environment) -> Vec<String> {
    let mut words = Vec::new();
    for (name, value) in environment {
        words.push(match value {
            Some(value) => format!("env {}={}", quote(name), quote(value)),
            None => format!("env -u {}", quote(name)),
        });
    }
    words
}

pub(super) fn quote(word: &OsStr) -> String {
    let word = word.to_string_lossy();
    // shlex would also quote `=` and `,`, which nearly every option has.
    let is_plain =
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./=,:+@%".contains(c));
    let quoter = shlex::Quoter::new().allow_nul(true);
    if is_plain { word.into() } else { quoter.quote(&word).unwrap_or_default().into() }
}

fn is_option(word: &OsStr) -> bool {
    word.as_bytes().starts_with(b"-")
}

/// `NAME=value`.
pub(super) fn assignment(word: &OsStr) -> Option<(OsString, Option<OsString>)> {
    let (name, value) = word.as_bytes().split_at(memchr::memchr(b'=', word.as_bytes())?);
    let is_name = !name.is_empty() && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_name.then(|| (OsStr::from_bytes(name).into(), Some(OsStr::from_bytes(&value[1..]).into())))
}

fn matching_files(pattern: &str, folder: &Path) -> Vec<OsString> {
    let base = if pattern.starts_with('/') { Path::new("") } else { folder };
    let whole = Path::new(&glob::Pattern::escape(&base.to_string_lossy())).join(pattern);
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let paths = glob::glob_with(&whole.to_string_lossy(), options).into_iter().flatten().flatten();
    paths.map(|path| path.strip_prefix(base).unwrap_or(&path).into()).collect()
}
