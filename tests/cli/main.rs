//! The program as users meet it: flags, files, failures and builds.

mod builds;
mod equiv;
mod failures;
mod files;
mod flags;
mod reduce;
mod report;
mod run;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use tempfile::TempDir;

const RUSTOPT: &str = env!("CARGO_BIN_EXE_rustopt");

/// A loop whose counter is still in memory.
const COUNT: &str = "
define i32 @count(i32 %n) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %head
head:
  %i = load i32, ptr %slot
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  %next = add nsw i32 %i, 1
  store i32 %next, ptr %slot
  br label %head
exit:
  ret i32 %i
}
";

/// A new folder, with `in.ll` in it, in which commands run.
struct Folder(TempDir);

impl Folder {
    fn with_input(module: impl AsRef<[u8]>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("in.ll", module);
        folder
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path().join(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path().join(name)).unwrap()).into_owned()
    }

    fn run(&self, program: &str, words: &[&str]) -> Finished {
        Command::new(program).args(words).current_dir(self.path()).output().unwrap().into()
    }

    /// `line` is split as a shell would split it.
    fn rustopt(&self, line: &str) -> Finished {
        self.run(RUSTOPT, &shlex::split(line).unwrap().iter().map(String::as_str).collect::<Vec<_>>())
    }
}

#[derive(Debug, PartialEq)]
struct Finished {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl From<Output> for Finished {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Finished {
    #[track_caller]
    fn succeeds(self) -> Self {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn fails_with(self, parts: &[&str]) {
        assert_eq!((self.status, self.stdout.as_str()), (Some(1), ""), "{}", self.stderr);
        assert_has(&self.stderr, parts);
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

/// Whether the programs are installed. In CI they must be.
fn has_tools(programs: &[&str]) -> bool {
    let missing = programs.iter().find(|program| Command::new(program).arg("--version").output().is_err());
    if let Some(program) = missing {
        assert!(std::env::var_os("CI").is_none(), "{program} is not installed");
        // Straight to the stream, which the test harness does not capture.
        rustopt::cli::error::write_stderr(format!("skipped a test: {program} is not installed\n"));
    }
    missing.is_none()
}
