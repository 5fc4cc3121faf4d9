//! Times `rustopt filecheck` beside FileCheck, and `rustopt lit` beside LLVM's lit with opt.
//!
//! `cargo bench --bench test_tools`. All are timed as whole processes, in turn, on generated tests.

mod common;

use std::fs;
use std::path::Path;
use std::process::Command;

use common::{llvm_tool, median, modules, rustopt, seconds};

const RUN_LINE: &str = "; RUN: opt -S -passes=verify < %s | FileCheck %s\n";
const CHECK_COUNTS: [usize; 3] = [1, 1_000, 100_000];
const SUITE_SIZES: [usize; 2] = [1, 200];

fn main() {
    let scratch = tempfile::tempdir().expect("a temporary folder can be made");
    println!("{:48} {:>9} {:>10}", "", "LLVM ms", "rustopt ms");
    let per_function = count_checks(&generate(&scratch.path().join("one.ll"), 1, ""));
    for (style, options) in [("with variables", ""), ("of plain text", "--preserve-names")] {
        for count in CHECK_COUNTS {
            filecheck(scratch.path(), count.div_ceil(per_function), style, options);
        }
    }
    for size in SUITE_SIZES {
        lit(&scratch.path().join(format!("suite-{size}")), size);
    }
}

/// Writes a test with generated CHECK lines, and returns its text.
fn generate(path: &Path, functions: usize, options: &str) -> String {
    fs::write(path, format!("{RUN_LINE}{}", modules::many_functions(functions))).expect("it can be written");
    let mut update = Command::new(env!("CARGO_BIN_EXE_update_checks"));
    seconds(
        update
            .arg("--opt-binary")
            .arg(llvm_tool("opt").get_program())
            .args(options.split_whitespace())
            .arg(path),
    );
    fs::read_to_string(path).expect("it was just written")
}

fn count_checks(test: &str) -> usize {
    test.lines().filter(|line| line.starts_with("; CHECK")).count()
}

fn filecheck(folder: &Path, functions: usize, style: &str, options: &str) {
    let (test, input) = (folder.join("test.ll"), folder.join("input.ll"));
    let count = count_checks(&generate(&test, functions, options));
    seconds(llvm_tool("opt").arg("-S").arg(&test).arg("-o").arg(&input));
    let [mut theirs, mut ours] = [llvm_tool("FileCheck"), rustopt()];
    ours.arg("filecheck");
    for command in [&mut theirs, &mut ours] {
        command.arg(&test).arg("--input-file").arg(&input);
    }
    compare(
        &format!("filecheck, {count} CHECK lines {style}"),
        theirs,
        ours,
        if functions > 1 { 7 } else { 101 },
    );
}

fn lit(folder: &Path, size: usize) {
    fs::create_dir(folder).expect("a folder can be made");
    let tests: Vec<_> = (1..=4).map(|functions| generate(&folder.join("0.ll"), functions, "")).collect();
    for index in 0..size {
        fs::write(folder.join(format!("{index}.ll")), &tests[index % tests.len()])
            .expect("it can be written");
    }
    let opt = fs::canonicalize(llvm_tool("opt").get_program()).expect("opt was found");
    let config = format!(
        "import lit.formats\nconfig.name = 'bench'\nconfig.suffixes = ['.ll']\n\
         config.test_format = lit.formats.ShTest()\nconfig.environment['PATH'] = {:?}\n",
        opt.parent().expect("opt is in a folder"),
    );
    fs::write(folder.join("lit.cfg.py"), config).expect("it can be written");
    let [mut theirs, mut ours] = [llvm_tool("lit"), rustopt()];
    theirs.arg(folder);
    ours.arg("lit").arg(folder);
    compare(&format!("lit, a suite of {size}"), theirs, ours, 5);
}

fn compare(title: &str, mut theirs: Command, mut ours: Command, rounds: usize) {
    let (slow, fast): (Vec<_>, Vec<_>) =
        (0..rounds).map(|_| (seconds(&mut theirs), seconds(&mut ours))).unzip();
    let (slow, fast) = (1e3 * median(slow), 1e3 * median(fast));
    println!("{title:48} {slow:9.1} {fast:10.1} {:5.1}x", slow / fast);
}
