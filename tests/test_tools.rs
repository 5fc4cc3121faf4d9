//! `rustopt lit` and `update_checks` as users run them.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::TempDir;

const RUSTOPT: &str = env!("CARGO_BIN_EXE_rustopt");
const UPDATE_CHECKS: &str = env!("CARGO_BIN_EXE_update_checks");
const TEST: &str = "; RUN: opt -S < %s | FileCheck %s\ndefine void @f() {\n  ret void\n}\n";

/// A folder whose name is awkward for a shell.
struct Suite(TempDir);

impl Suite {
    fn of(files: &[(&str, &str)]) -> Self {
        let suite = Self(TempDir::with_prefix("it's a $suite; ").unwrap());
        for (name, text) in files {
            fs::create_dir_all(suite.path(name).parent().unwrap()).unwrap();
            fs::write(suite.path(name), text).unwrap();
        }
        suite
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The exit status, and all that was printed.
    fn run(&self, program: &str, arguments: &[&str]) -> (i32, String) {
        let mut command = Command::new(program);
        let output =
            command.args(arguments).current_dir(&self.0).env("TMPDIR", self.0.path()).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }
}

#[test]
fn lit_gives_each_test_its_status_in_order() {
    let tests = [
        ("PASS", "RUN: FileCheck %s < %s\nCHECK: {{^}}RUN"),
        ("FAIL", "RUN: true\nRUN: false\nRUN: true"),
        ("FAIL", "RUN: false | true"),
        ("FAIL", "RUN: not true"),
        ("FAIL", "RUN: not no-such-program"),
        ("FAIL", "RUN: not sh -c 'kill -s KILL $$'"),
        ("XFAIL", "XFAIL: *\nRUN: false"),
        ("XPASS", "XFAIL: *\nRUN: true"),
        ("UNSUPPORTED", "REQUIRES: absent\nRUN: false"),
        ("PASS", "REQUIRES: given\nRUN: true"),
        ("PASS", "ALLOW_RETRIES: 1\nRUN: not mkdir %s.tried"),
        ("UNRESOLVED", "nothing to run"),
        ("UNRESOLVED", "XFAIL: *\nRUN: echo 'open"),
    ];
    let names: Vec<_> = (0..tests.len()).map(|index| format!("suite/{index:02}.test")).collect();
    let mut files: Vec<_> = names.iter().zip(tests).map(|(name, (_, text))| (name.as_str(), text)).collect();
    files.push(("suite/Inputs/data.ll", ""));
    let (status, printed) = Suite::of(&files).run(RUSTOPT, &["lit", "-j4", "--feature=given", "suite"]);
    let found: Vec<_> = printed.lines().filter_map(|line| Some(line.split_once(": suite/")?.0)).collect();
    assert_eq!((status, found), (1, tests.map(|(status, _)| status).to_vec()), "{printed}");
}

#[test]
fn lit_filters_by_name_and_refuses_to_run_nothing() {
    let suite = Suite::of(&[("good.ll", "; RUN: true"), ("bad.ll", "; RUN: false")]);
    assert_eq!(suite.run(RUSTOPT, &["lit", ".", "--filter", "GOOD"]).0, 0);
    assert_eq!(suite.run(RUSTOPT, &["lit", ".", "--filter-out", "bad"]).0, 0);
    assert_eq!(suite.run(RUSTOPT, &["lit", ".", "--filter", "neither"]).0, 2);
    assert_eq!(suite.run(RUSTOPT, &["lit", "absent.ll"]).0, 2);
}

#[test]
fn the_command_in_a_failure_report_fails_the_same_way() {
    let suite = Suite::of(&[(
        "a.test",
        "RUN: echo 'a b' > %t\nRUN: not false | FileCheck %s --input-file %t\nCHECK: a c",
    )]);
    let (_, report) = suite.run(RUSTOPT, &["lit", "a.test"]);
    assert!(report.contains("a.test:2: FileCheck exited with 1"), "{report}");
    let command = report.split_once("To run it again:\n").unwrap().1.lines().next().unwrap();
    let (status, printed) = suite.run("sh", &["-c", command]);
    assert!(status == 1 && printed.contains("+ a b") && report.contains(&printed), "{printed}");
}

fn is_running(pid: &str) -> bool {
    let state = Command::new("ps").args(["-o", "state=", "-p", pid]).output().map(|output| output.stdout);
    let state = state.or_else(|_| fs::read(Path::new("/proc").join(pid).join("cmdline")));
    state.is_ok_and(|state| !state.is_empty() && !state.starts_with(b"Z"))
}

fn eventually(condition: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !condition() && start.elapsed() < Duration::from_secs(30) {
        std::thread::sleep(Duration::from_millis(10));
    }
    condition()
}

const HANGS: &str = "RUN: sh -c 'sleep 100 & echo $! > \"$0\"; wait' %S/pid | FileCheck %s\nCHECK: never";

#[test]
fn the_time_limit_kills_all_that_a_test_started() {
    let suite = Suite::of(&[("a.test", HANGS), ("b.test", "RUN: true")]);
    let (status, printed) = suite.run(RUSTOPT, &["lit", "-j1", "--timeout=2", "."]);
    assert!(
        status == 1 && printed.contains("TIMEOUT: ./a.test") && printed.contains("PASS: ./b.test"),
        "{printed}"
    );
    assert!(eventually(|| !is_running(suite.read("pid").trim())));
}

#[test]
fn killing_lit_kills_its_commands() {
    let suite = Suite::of(&[("a.test", HANGS), ("pid", "")]);
    let mut lit = Command::new(RUSTOPT)
        .arg("lit")
        .arg(suite.path("a.test"))
        .env("TMPDIR", suite.path(""))
        .spawn()
        .unwrap();
    assert!(eventually(|| suite.read("pid").ends_with('\n') && is_running(suite.read("pid").trim())));
    lit.kill().and_then(|()| lit.wait()).unwrap();
    assert!(eventually(|| !is_running(suite.read("pid").trim())));
}

#[test]
fn generated_checks_pass_and_are_fresh_until_the_test_changes() {
    let suite = Suite::of(&[("a.ll", TEST), ("by-hand.ll", &format!("{TEST}; CHECK: ret"))]);
    fs::set_permissions(suite.path("a.ll"), fs::Permissions::from_mode(0o640)).unwrap();
    assert_eq!(suite.run(UPDATE_CHECKS, &["a.ll"]), (0, "a.ll: updated\n".into()));
    assert_eq!(fs::metadata(suite.path("a.ll")).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(suite.run(RUSTOPT, &["lit", "."]).0, 0);
    assert_eq!(suite.run(UPDATE_CHECKS, &["--check", "."]), (0, String::new()));

    let edited = suite.read("a.ll").replace("\n  ret void", "\n  unreachable");
    fs::write(suite.path("a.ll"), &edited).unwrap();
    let (status, diff) = suite.run(UPDATE_CHECKS, &["--check", "."]);
    assert!(
        status == 1 && diff.contains("-; CHECK-NEXT:    ret void\n+; CHECK-NEXT:    unreachable\n"),
        "{diff}"
    );
    assert_eq!(suite.read("a.ll"), edited);
}

#[test]
fn a_failure_leaves_the_test_untouched() {
    for (text, reason) in [
        (TEST.replace("-S", "-S -passes=no-such-pass"), "no-such-pass"),
        (format!("; RUN: sed s/ret.void/unreachable/ %s | opt -S | FileCheck %s\n{TEST}"), "conflict on @f"),
        (TEST.replace("| FileCheck %s", ""), "no RUN line"),
    ] {
        let suite = Suite::of(&[("a.ll", &text)]);
        let (status, printed) = suite.run(UPDATE_CHECKS, &["a.ll"]);
        assert!(status == 1 && printed.contains(reason), "{printed}");
        assert_eq!(suite.read("a.ll"), text);
    }
}

#[test]
fn checks_can_come_from_another_tool() {
    let suite = Suite::of(&[("a.ll", TEST), ("tool", "#!/bin/sh\nsed 's/ret void/unreachable/'")]);
    assert_eq!(suite.run("chmod", &["+x", "tool"]).0, 0);
    assert_eq!(suite.run(UPDATE_CHECKS, &["--opt-binary", "./tool", "--check-globals", "a.ll"]).0, 0);
    assert!(suite.read("a.ll").contains("; CHECK-NEXT:    unreachable\n"));
}

#[test]
fn tests_that_are_not_ours_are_left_alone() {
    for note in
        ["Do not autogenerate", "Assertions have been autogenerated by utils/update_analyze_test_checks.py"]
    {
        let text = format!("; NOTE: {note}\n{TEST}");
        let suite = Suite::of(&[("a.ll", &text)]);
        assert!(suite.run(UPDATE_CHECKS, &["a.ll"]).1.contains("left alone"));
        assert_eq!(suite.read("a.ll"), text);
    }
}
