//! `rustopt reduce` and `rustopt repro`

use std::os::unix::fs::PermissionsExt;

use rustopt::ir::Opcode;
use rustopt::parser::parse;
use rustopt::passes::{Pass, Unit};
use rustopt::reduce::{Case, FailureKind, InProcess, instruction_count, report};

use super::*;

/// One subtraction, in a loop among other code.
const BUSY: &str = "@g = global i32 5

define i32 @helper(i32 %x) {
  %y = udiv i32 100, %x
  ret i32 %y
}

define void @busy(ptr %p, i32 %n, i32 %unused) {
entry:
  %slot = alloca i32
  %start = call i32 @helper(i32 7)
  store i32 %start, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i32 %i
  %old = load i32, ptr %at
  %base = load i32, ptr %slot
  %new = sub i32 %old, %base
  store i32 %new, ptr %at
  store i32 %i, ptr @g
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
";

/// Panics in one place on a subtraction, and in another on a load.
fn panic_on_arithmetic(unit: &mut Unit) {
    assert!(unit.func.all_insts().all(|inst| unit.func[inst].opcode != Opcode::Sub), "a subtraction");
    assert!(unit.func.all_insts().all(|inst| unit.func[inst].opcode != Opcode::Load), "a load");
}

fn sink_subtractions(unit: &mut Unit) {
    for inst in
        unit.func.all_insts().filter(|&inst| unit.func[inst].opcode == Opcode::Sub).collect::<Vec<_>>()
    {
        unit.func.place(inst, unit.func.before_terminator(unit.func.block_of(inst)));
    }
}

fn minimise(pipeline: &str) -> (Case, String) {
    static BROKEN: &[Pass] = &[
        Pass::function("swap", "", equiv::swap_subtractions),
        Pass::function("panic", "", panic_on_arithmetic),
        Pass::function("sink", "", sink_subtractions),
    ];
    let compiler = InProcess { own_passes: BROKEN, ..InProcess::default() };
    let Ok(Ok(mut case)) = Case::reproduce(&compiler, parse(BUSY.as_bytes()).unwrap(), pipeline) else {
        panic!("{pipeline} does not fail")
    };
    let culprit = case.isolate_first_bad_pass(&compiler).unwrap();
    case.reduce(&compiler, &mut |_, _| {});
    assert_eq!(case.pipeline, culprit);
    (case, culprit)
}

#[test]
fn each_kind_of_failure_is_traced_to_its_pass_and_shrunk() {
    let (case, culprit) = minimise("mem2reg,loop-rotate,swap,dce,simplifycfg");
    assert!(matches!(case.failure.kind, FailureKind::Miscompile(_)));
    assert_eq!((&culprit[..], instruction_count(&case.module)), ("swap", 3));

    let (case, culprit) = minimise("mem2reg,sink,dce");
    assert_eq!(
        (case.failure.kind, &culprit[..], instruction_count(&case.module)),
        (FailureKind::InvalidIr, "sink", 3)
    );
}

#[test]
fn a_crash_does_not_drift_to_another() {
    let (case, _) = minimise("panic");
    assert_eq!(case.failure.kind, FailureKind::Crash);
    assert_has(&case.failure.message, &["a subtraction"]);
    assert_eq!(instruction_count(&case.module), 2);
}

impl Folder {
    fn script(&self, name: &str, body: &str) {
        self.write("script.txt", format!("#!/bin/sh\n{body}\n"));
        // A copy, since a file that this process has had open for writing may be busy in a child.
        self.run("cp", &["script.txt", name]).succeeds();
        fs::set_permissions(self.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// An opt that records its arguments, and turns each subtraction into an addition.
    fn with_broken_opt(input: &str) -> Self {
        let folder = Self::with_input(input);
        folder.script(
            "opt",
            &format!("echo \"$@\" >> '{}/calls'\nsed 's/= sub /= add /'", folder.path().display()),
        );
        folder
    }
}

#[test]
fn a_script_decides_what_is_interesting() {
    let folder = Folder::with_input(BUSY);
    folder.script("test.sh", r#"grep -q "$1" "$2""#);
    assert_has(
        &folder.rustopt("reduce in.ll --test test.sh --test-arg udiv -j1").succeeds().stdout,
        &["to 2 instructions"],
    );
    let serial = folder.read("reduced.ll");
    assert!(serial.contains("udiv") && !serial.contains("@busy"), "{serial}");
    assert_eq!(
        folder.rustopt("reduce in.ll --test test.sh --test-arg udiv -j3 -o -").succeeds().stdout,
        serial
    );

    folder
        .rustopt("reduce in.ll --test test.sh --test-arg fmul")
        .fails_with(&["does not find in.ll interesting"]);
    folder.rustopt("reduce reduced.ll --test test.sh").fails_with(&["would replace the input"]);
    folder.rustopt("reduce in.ll -passes=mem2reg").fails_with(&["nothing to reduce"]);
    assert_eq!(folder.read("reduced.ll"), serial);
}

#[test]
fn the_users_of_an_interesting_value_go_too() {
    let folder = Folder::with_input(
        "define i32 @f(double %x) {
           %q = fdiv double %x, 3.0
           %i = fptosi double %q to i32
           %c = fcmp olt double %q, 1.0
           br i1 %c, label %end, label %end
         end:
           ret i32 %i
         }",
    );
    folder.script("test.sh", r#"grep -q fdiv "$1""#);
    assert_has(&folder.rustopt("reduce in.ll --test test.sh").succeeds().stdout, &["to 2 instructions"]);
}

#[test]
fn the_best_result_survives_an_interruption() {
    let folder = Folder::with_input(BUSY);
    folder.script(
        "test.sh",
        "[ -f reduced.ll ] && ! grep -q @busy reduced.ll && kill -INT $PPID\ngrep -q udiv \"$1\"",
    );
    assert_eq!(folder.rustopt("reduce in.ll --test test.sh -j1").status, None);
    assert_eq!(parse(folder.read("reduced.ll").as_bytes()).unwrap().functions.len(), 1);
}

#[test]
fn a_pasted_report_becomes_a_test_that_fails_until_the_bug_is_fixed() {
    let pasted = BUSY
        .replace("ptr %at\n", "ptr %at, !tbaa !9\n")
        .replace("%unused) {", "%unused) #3 {")
        .replace("  ", "\u{a0} ");
    let command = "$ touch ran; ./bin/opt -load-pass-plugin=x.so \\\n  -cache-line-size=64 -mem2reg -o out.ll t.ll && touch ran";
    let folder = Folder::with_broken_opt(
        &format!("# Wrong code\n\n```llvm\n{pasted}```\n\n```\n{command}\n```\n").replace('\n', "\r\n"),
    );
    let finished = folder.rustopt("repro in.ll --opt-binary ./opt -o test.ll");
    assert_eq!(finished.status, Some(1), "{}", finished.stderr);
    let said = [
        "non-breaking spaces",
        "metadata: !9",
        "attribute groups: #3",
        "outcome: miscompile",
        "first bad pass: mem2reg",
    ];
    assert_has(&finished.stdout, &said);
    assert!(!folder.path().join("ran").exists() && !folder.read("calls").contains("x.so"));
    assert_has(&folder.read("test.ll"), &["; RUN: opt -passes=mem2reg -cache-line-size=64 -S %s"]);
    assert_eq!(folder.rustopt("lit --opt-binary ./opt test.ll").status, Some(1));
    folder.rustopt("lit test.ll").succeeds();
}

#[test]
fn a_crash_in_another_opt_is_told_from_a_refusal() {
    let folder = Folder::with_input(format!("; RUN: opt -passes=gvn %s\n{BUSY}"));
    folder.script("crash", "grep -q udiv && kill -SEGV $$\nexit 0");
    let finished = folder.rustopt("repro in.ll --opt-binary ./crash");
    assert_eq!(finished.status, Some(1));
    assert_has(&finished.stderr, &["outcome: crash", "to 2 instructions"]);
    assert_has(&finished.stdout, &["; RUN: opt -passes=gvn -disable-output %s", "udiv"]);
    folder.script("refuse", "echo 'unknown pass name' >&2\nexit 1");
    assert_eq!(folder.rustopt("repro in.ll --opt-binary ./refuse").status, Some(2));
}

#[test]
fn repro_says_why_it_has_no_test() {
    let cases = [
        (format!("opt -passes=mem2reg,licm\n{BUSY}"), 0, "outcome: none"),
        (format!("opt -passes=gvn,licm,indvars\n{BUSY}"), 2, "lacks 'gvn', 'indvars'"),
        (format!("opt -passes=licm\n{BUSY}").replace('\n', "\r"), 0, "outcome: none"),
        (format!("opt -gvn\n{BUSY}"), 2, "--opt-binary"),
        (BUSY.into(), 2, "no opt command"),
        ("opt -passes=licm".into(), 2, "no LLVM IR"),
        (format!("opt -passes=licm\n\n{}", BUSY.replace("udiv", "divide")), 2, "in.ll:6:"),
    ];
    for (text, status, part) in cases {
        let finished = Folder::with_input(text).rustopt("repro in.ll");
        assert_eq!(finished.status, Some(status), "{}", finished.stderr);
        assert_has(&finished.stderr, &[part]);
    }
}

#[test]
fn commands_are_found_however_they_are_written() {
    let cases = [
        ("Run `opt -S -passes=loop-fusion t.ll` to see.", "loop-fusion"),
        ("It fails with opt -passes=licm.", "licm"),
        ("me@box:~$ build/bin/opt-22 --passes='loop(licm),gvn' < t.ll | lli", "loop(licm),gvn"),
        ("opt -p \"loop-unroll<O3;partial>\" t.ll 2>&1", "loop-unroll<O3;partial>"),
        ("> opt \\\n>   -loop-rotate -loop-fusion -S", "function(loop-rotate,loop-fusion)"),
        ("; RUN: opt < %s \\\n; RUN:   -passes=sroa -S | FileCheck %s", "sroa"),
        ("opt -passes=sroa t.ll | opt -passes=gvn,view-cfg", "function(sroa,gvn)"),
        ("0.\tProgram arguments: /usr/bin/opt -o /app/out.s -O2 <source>", "default<O2>"),
        ("(with opt \u{2013}passes=\u{201c}default&lt;O1&gt;\u{201d})", "default<O1>"),
        ("Arguments: -passes=indvars", "indvars"),
        ("opt -passes=$(reboot)", ""),
    ];
    for (text, pipeline) in cases {
        let found = report::invocations(text.as_bytes(), &|_| false);
        assert_eq!(found.first().map_or("", |first| &first.pipeline), pipeline, "{text}");
    }
}

#[test]
fn the_input_is_told_from_the_output_that_follows_it() {
    let quoted: String = BUSY.lines().map(|line| format!("> {line}\n")).collect();
    let missing_global = BUSY.replace("@g = global i32 5", "");
    let text = format!("Input:\n{quoted}\nOutput:\n```\n{missing_global}```\nso @g is wrong.");
    let report = report::read(text.as_bytes(), &|_| false);
    assert_eq!(report.modules.iter().map(|found| found.module.functions.len()).collect::<Vec<_>>(), [2, 2]);
    assert_eq!(report.modules[1].notes, ["declared @g, which was missing"]);
}
