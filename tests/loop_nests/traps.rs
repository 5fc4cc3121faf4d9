//! Each program under tests/traps/ tempts a loop pass into one kind of mistake, and must behave
//! the same after it. A line `; PASSES:` names the pipeline that the program is aimed at.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

/// What `rustopt run` exits with if the program has undefined behaviour, or cannot be run to its end.
const NOT_RUN: [i32; 3] = [123, 124, 125];

#[test]
fn own_pipeline() {
    check(str::to_owned);
}

#[test]
fn own_pipeline_forced() {
    let forced = |own: &str, pass| own.replace(pass, &format!("{pass}<force>"));
    check(|own| forced(&forced(own, "loop-fusion"), "loop-interchange"));
}

#[test]
fn loop_opt() {
    check(|_| "loop-opt".into());
}

#[test]
fn loop_opt_forced() {
    check(|_| "loop-opt<force;size=3;factor=2>".into());
}

fn check(pipeline_for: impl Fn(&str) -> String) {
    let folder = tempfile::tempdir().unwrap();
    let (result, mut count) = (folder.path().join("result.ll"), 0);
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/traps")).unwrap() {
        let trap = entry.unwrap().path();
        let source = fs::read_to_string(&trap).unwrap();
        let own = source.lines().find_map(|line| line.strip_prefix("; PASSES: "));
        let pipeline = pipeline_for(own.expect("a trap names its pipeline"));
        let case = format!("{} after {pipeline}", trap.display());

        let compiled = rustopt().args(["-passes", &pipeline, "-o"]).args([&result, &trap]).output().unwrap();
        assert!(compiled.status.success(), "{case}: {}", String::from_utf8_lossy(&compiled.stderr));
        assert_eq!(behaviour(&trap, &case), behaviour(&result, &case), "{case}");
        count += 1;
    }
    assert!(count > 0, "tests/traps/ is empty");
}

fn behaviour(program: &Path, case: &str) -> (i32, String) {
    let Output { status, stdout, stderr } = rustopt().arg("run").arg(program).output().unwrap();
    let status = status.code().filter(|code| !NOT_RUN.contains(code));
    let status = status.unwrap_or_else(|| panic!("{case}: {}", String::from_utf8_lossy(&stderr)));
    (status, String::from_utf8_lossy(&stdout).into_owned())
}

fn rustopt() -> Command {
    Command::new(env!("CARGO_BIN_EXE_rustopt"))
}
