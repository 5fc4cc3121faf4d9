//! Times `rustopt run` beside `lli -force-interpreter`, and `rustopt reduce` beside llvm-reduce.
//!
//! `cargo bench --bench reproducing`. All are timed as whole processes, in turn. The reducers get the
//! same script, and must keep a real failure: LLVM 22's loop-fusion leaves invalid IR on the input.

mod common;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use common::{llvm_tool, median_seconds, modules, rustopt, seconds};
use rustopt::parser::parse;
use rustopt::reduce::instruction_count;

const RUNS: usize = 3;
const BYSTANDER_COUNTS: [usize; 2] = [3, 100];

/// Each is the body of a loop on `%i`, from `%sum` to `%new`.
const WORKLOADS: [(&str, &str); 4] = [
    ("integer arithmetic", "%a = mul i64 %sum, 31\n %b = lshr i64 %a, 7\n %c = xor i64 %a, %b\n %new = add i64 %c, %i"),
    (
        "loads and stores",
        "%a = mul i64 %i, 17\n %k = and i64 %a, 65535\n %p = getelementptr inbounds i64, ptr @cells, i64 %k
         %old = load i64, ptr %p\n %new = add i64 %old, %sum\n store i64 %i, ptr %p",
    ),
    (
        "floating point",
        "%x = sitofp i64 %i to double\n %y = fmul double %x, 0.5\n %z = fadd double %y, %x\n %q = fdiv double %z, 3.0
         %c = fcmp olt double %q, 9.0\n %b = zext i1 %c to i64\n %new = add i64 %sum, %b",
    ),
    ("calls", "%new = call i64 @step(i64 %sum, i64 %i)"),
];

const FAILING: &str = "
define i32 @kernel(ptr noalias %a, ptr noalias %b) {
entry:
  br label %first
first:
  %i = phi i64 [ 0, %entry ], [ %i.next, %first ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %first ]
  %a.at = getelementptr inbounds i32, ptr %a, i64 %i
  %a.value = load i32, ptr %a.at
  %sum.next = add i32 %sum, %a.value
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 32
  br i1 %i.more, label %first, label %between
between:
  %total = phi i32 [ %sum.next, %first ]
  br label %second
second:
  %j = phi i64 [ 0, %between ], [ %j.next, %second ]
  %b.at = getelementptr inbounds i32, ptr %b, i64 %j
  store i32 0, ptr %b.at
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 32
  br i1 %j.more, label %second, label %exit
exit:
  %result = phi i32 [ %total, %second ]
  ret i32 %result
}
";

fn main() {
    let scratch = tempfile::tempdir().expect("a temporary folder can be made");
    println!("{:44} {:>9} {:>10} {:>7}", "", "LLVM s", "rustopt s", "ratio");
    for (name, body) in WORKLOADS {
        interpret(&scratch.path().join("program.ll"), name, body);
    }
    for count in BYSTANDER_COUNTS {
        reduce(scratch.path(), count);
    }
}

fn row(name: &str, theirs: f64, ours: f64, remark: &str) {
    println!("{name:44} {theirs:9.3} {ours:10.3} {:7.1}  {remark}", theirs / ours);
}

fn interpret(path: &Path, name: &str, body: &str) {
    let program = format!(
        "@cells = global [65536 x i64] zeroinitializer
         define i64 @step(i64 %a, i64 %b) {{\n %c = add i64 %a, %b\n ret i64 %c\n }}
         define i32 @main() {{
         entry:\n br label %loop
         loop:\n %i = phi i64 [ 0, %entry ], [ %next, %loop ]\n %sum = phi i64 [ 0, %entry ], [ %new, %loop ]
           {body}\n %next = add nsw i64 %i, 1\n %more = icmp slt i64 %next, 2000000
           br i1 %more, label %loop, label %exit
         exit:\n ret i32 0\n }}"
    );
    fs::write(path, program).expect("it can be written");
    let theirs = median_seconds(llvm_tool("lli").arg("-force-interpreter").arg(path), RUNS);
    row(&format!("run: {name}"), theirs, median_seconds(rustopt().arg("run").arg(path), RUNS), "");
}

fn reduce(folder: &Path, bystanders: usize) {
    let [input, script, output] = ["failing.ll", "fails.sh", "reduced.ll"].map(|name| folder.join(name));
    fs::write(&input, modules::many_functions(bystanders) + FAILING).expect("it can be written");
    let opt = llvm_tool("opt").get_program().to_owned();
    let test = format!(
        "'{}' -passes=loop-fusion -disable-output \"$1\" 2>&1 | grep -q 'does not dominate'",
        opt.display()
    );
    fs::write(&script, format!("#!/bin/sh\nexport LLVM_DISABLE_SYMBOLIZATION=1\n{test}\n"))
        .expect("it can be written");
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).expect("it was just written");

    let size =
        || instruction_count(&parse(&fs::read(&output).expect("it was written")).expect("it is valid"));
    let theirs =
        seconds(llvm_tool("llvm-reduce").arg("--test").arg(&script).arg(&input).arg("-o").arg(&output));
    let their_size = size();
    for (how, words) in [
        ("--test", [script.as_os_str(), "-j1".as_ref()]),
        ("--opt-binary", [&opt, "-passes=loop-fusion".as_ref()]),
    ] {
        let ours = median_seconds(
            rustopt().args(["reduce", "-j1", how]).args(words).arg(&input).arg("-o").arg(&output),
            RUNS,
        );
        let sizes = format!("{their_size} and {} instructions left", size());
        row(&format!("reduce {how}: {} functions", bystanders + 1), theirs, ours, &sizes);
    }
}
