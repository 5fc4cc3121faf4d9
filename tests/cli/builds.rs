//! `rustopt cc` with real compilers, in the Make and CMake builds of `project/`.

use std::fs;
use std::path::Path;

use super::{Folder, RUSTOPT, assert_has, has_tools};

/// What the project's program prints.
const RESULT: &str = "c 2970\nc++ 328350\n";

fn project() -> Folder {
    let folder = Folder::with_input("");
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/project").read_dir().unwrap() {
        let entry = entry.unwrap();
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    folder
}

#[test]
fn make_builds_and_tracks_headers() {
    if !has_tools(&["clang-22", "make"]) {
        return;
    }
    let folder = project();
    let launcher = format!("'{RUSTOPT}' cc -debug-only=mem2reg");
    let tools = [format!("CC={launcher} clang-22"), format!("CXX={launcher} clang++-22")];
    let make = |flags: &[&str]| folder.run("make", &[flags, &[&tools[0], &tools[1]]].concat()).succeeds();
    assert_has(&make(&[]).stderr, &["running on scale_and_sum", "running on _Z14sum_of_squares"]);
    assert_eq!(folder.run("sh", &["-c", "./program"]).succeeds().stdout, RESULT);
    assert_has(&folder.read("kernel.d"), &["kernel.o: kernel.c kernel.h"]);
    make(&["--question"]);
    assert_has(&make(&["--what-if=kernel.h"]).stdout, &["kernel.c"]);
}

#[test]
fn cmake_builds_with_debug_information() {
    if !has_tools(&["clang-22", "cmake", "make"]) {
        return;
    }
    let folder = project();
    let launcher = format!("{RUSTOPT};cc;-debug-only=mem2reg");
    let settings = [
        "-DCMAKE_BUILD_TYPE=RelWithDebInfo",
        "-DCMAKE_C_COMPILER=clang-22",
        "-DCMAKE_CXX_COMPILER=clang++-22",
        &format!("-DCMAKE_C_COMPILER_LAUNCHER={launcher}"),
        &format!("-DCMAKE_CXX_COMPILER_LAUNCHER={launcher}"),
    ];
    folder.run("cmake", &[&["-B", "a build"], &settings[..]].concat()).succeeds();
    let log = folder.run("cmake", &["--build", "a build"]).succeeds().stderr;
    assert_has(&log, &["running on scale_and_sum", "running on _Z14sum_of_squares"]);
    assert!(!log.contains("warning"), "{log}");
    assert_eq!(folder.run("sh", &["-c", "'a build/program'"]).succeeds().stdout, RESULT);
    assert_has(&folder.read("a build/program"), &[".debug_line", "kernel.c"]);
}

#[test]
fn flang_compiles_and_links_in_one_command() {
    if !has_tools(&["flang-22"]) {
        return;
    }
    let folder = project();
    let log = folder.rustopt("cc -debug-only=mem2reg flang-22 -O3 -g sums.f90 -o sums").succeeds().stderr;
    assert_has(&log, &["running on _QMkernelsPtotal"]);
    assert!(!log.contains("warning"), "{log}");
    assert_eq!(folder.run("sh", &["-c", "./sums"]).succeeds().stdout.trim(), "10100");
    assert!(folder.path().join("kernels.mod").exists());
}

#[test]
fn messages_and_status_are_the_compilers() {
    if !has_tools(&["clang-22"]) {
        return;
    }
    let folder = project();
    folder.write("warns.c", "int f(void) { int unused; return 0; }");
    folder.write("fails.c", "int f(void) { return undeclared; }");
    folder.write("asm.c", "void f(void) { __asm__(\"no_such_instruction\"); }");
    for line in [
        "-O2 -Wall -L. -c warns.c",
        "-O2 -Wall -Werror -c warns.c",
        "-O2 -c fails.c",
        "-O2 -c asm.c",
        "-O2 -c absent.c",
        "-O2 --no-such-flag -c warns.c",
        "-O2 warns.c -o lacks-main",
        "-O2 -E kernel.c",
        "-O2 -MM kernel.c",
        "-O2 -fsyntax-only kernel.c",
        "-O0 -S kernel.c -o -",
        "-O2 -fsanitize=address -S kernel.c -o -",
        "--version",
    ] {
        let plain = folder.run("clang-22", &line.split(' ').collect::<Vec<_>>());
        assert_eq!(folder.rustopt(&format!("cc clang-22 {line}")), plain, "{line}");
    }
}

#[test]
fn with_no_passes_the_object_is_the_compilers_own() {
    if !has_tools(&["clang-22"]) {
        return;
    }
    let folder = project();
    for line in ["-O3 -g -fPIC -c main.cpp", "-O1 -funroll-loops -c kernel.c", "-Os -ffast-math -c kernel.c"]
    {
        let line = format!("{line} -o -");
        let plain = folder.run("clang-22", &line.split(' ').collect::<Vec<_>>()).succeeds();
        let launched = folder.rustopt(&format!("cc -passes=verify -debug clang-22 {line}")).succeeds();
        assert_has(&launched.stderr, &["verify: running on"]);
        assert!(launched.stdout == plain.stdout, "{line}");
    }
}

#[test]
fn flags_come_from_response_files_too() {
    if !has_tools(&["clang-22"]) {
        return;
    }
    let folder = project();
    folder.write("flags", "-O2 -flto=thin -c \"-DNOTE=a \\\"$b\\\"\" kernel.c -o 'an $object.o'");
    let log = folder.rustopt("cc -debug-only=mem2reg clang-22 @flags").succeeds().stderr;
    assert_has(&log, &["running on scale_and_sum"]);
    assert!(!log.contains("warning") && folder.read("an $object.o").starts_with("BC"), "{log}");
}

#[test]
fn a_missing_compiler_is_named() {
    Folder::with_input("")
        .rustopt("cc no-such-compiler -c a.c")
        .fails_with(&["cannot run 'no-such-compiler'"]);
}
