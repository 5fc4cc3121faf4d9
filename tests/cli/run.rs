//! `rustopt run`

use super::*;

const DECLARATIONS: &str = "
@table = constant [2 x i32] [i32 1, i32 2]
@other = global i32 0
declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @fopen(ptr, ptr)
declare void @llvm.assume(i1)
declare void @llvm.lifetime.end.p0(i64, ptr)
define ptr @escape() {
  %slot = alloca i32
  ret ptr %slot
}
define void @strict(i32 noundef %x) {
  ret void
}";

/// `body` has a `;` between its instructions.
fn run(flags: &str, body: &str) -> Finished {
    let module = format!("{DECLARATIONS}\ndefine i32 @main() {{\n{}\nret i32 0\n}}", body.replace(';', "\n"));
    Folder::with_input(module).rustopt(&format!("run {flags} in.ll"))
}

#[test]
fn programs_print_what_they_do_when_compiled() {
    if !has_tools(&["clang-22", "clang++-22"]) {
        return;
    }
    let programs = [("clang-22", "library.c"), ("clang++-22", "exceptions.cpp")];
    for (compiler, name) in programs {
        let (folder, source) =
            (Folder::with_input(""), format!("{}/tests/cli/programs/{name}", env!("CARGO_MANIFEST_DIR")));
        folder.run(compiler, &[&source, "-lm", "-o", "native"]).succeeds();
        let expected = folder.run(folder.path().join("native").to_str().unwrap(), &[]);
        for level in ["-O0", "-O2"] {
            folder.run(compiler, &[&source, level, "-S", "-emit-llvm", "-o", "in.ll"]).succeeds();
            assert_eq!(folder.rustopt("run in.ll"), expected, "{name} {level}");
        }
    }
}

#[test]
fn undefined_behaviour_is_reported_where_it_happens() {
    let branch = "br i1 %c, label %x, label %x; x:";
    let cases = [
        ("%q = sdiv i32 -2147483648, -1", "division overflows", "%q = sdiv"),
        ("%q = urem i128 1, 0", "division by zero", "%q = urem"),
        (
            "%p = getelementptr i32, ptr @table, i64 2; %v = load i32, ptr %p",
            "@table+8 is out of bounds",
            "%v = load",
        ),
        (
            "%p = getelementptr inbounds i32, ptr @table, i64 3; %v = load i32, ptr %p",
            "address is poison",
            "%v = load",
        ),
        ("store i32 1, ptr @table", "constant memory", "store"),
        ("store i32 1, ptr null", "null is to no object", "store"),
        (
            "%p = getelementptr i8, ptr @table, i64 1; %v = load i32, ptr %p, align 4",
            "not aligned",
            "%v = load",
        ),
        ("%p = call ptr @escape(); %v = load i32, ptr %p", "has been freed", "%v = load"),
        (
            "%p = call ptr @malloc(i64 4); call void @free(ptr %p); call void @free(ptr %p)",
            "freed twice",
            "@free",
        ),
        (
            "%p = alloca i32; call void @llvm.lifetime.end.p0(i64 4, ptr %p); store i32 1, ptr %p",
            "lifetime",
            "store",
        ),
        (&format!("%s = add nsw i8 127, 1; %c = icmp eq i8 %s, 0; {branch}"), "branch is poison", "br i1 %c"),
        (&format!("%p = alloca i1; %c = load i1, ptr %p; {branch}"), "branch is undef", "br i1 %c"),
        ("call void @strict(i32 poison)", "noundef argument is poison", "@strict"),
        ("call void @llvm.assume(i1 false)", "assumption is false", "@llvm.assume"),
        ("unreachable; x:", "`unreachable` is reached", "unreachable"),
        // The address is that of @other, but the pointer is based on @table.
        (
            "%a = ptrtoint ptr @table to i64; %b = ptrtoint ptr @other to i64; %d = sub i64 %b, %a;
             %p = getelementptr i8, ptr @table, i64 %d; %v = load i32, ptr %p",
            "out of bounds",
            "%v = load",
        ),
    ];
    for (body, what, place) in cases {
        let finished = run("", body);
        assert_eq!(finished.status, Some(123), "{body}\n{}", finished.stderr);
        assert_has(&finished.stderr, &["undefined behaviour", what, place, "@main"]);
    }
}

#[test]
fn what_is_defined_is_not_reported() {
    let cases = [
        "%s = add nsw i8 127, 1; %f = freeze i8 %s; %z = and i8 %f, 0; %r = zext i8 %z to i32",
        "%r = select i1 true, i32 0, i32 poison",
        "%u = or i32 undef, 1; %b = and i32 %u, 1; %r = sub i32 %b, 1",
        "%a = ptrtoint ptr @other to i64; %p = inttoptr i64 %a to ptr; %r = load i32, ptr %p",
        "%w = shl i200 3, 150; %q = udiv i200 %w, 3; %h = lshr i200 %q, 151; %r = trunc i200 %h to i32",
        "%m = bitcast <8 x i1> <i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 0> to i8; %x = xor i8 %m, 5; %r = zext i8 %x to i32",
        "%h = fadd half 1.0, 2.0; %i = fptosi half %h to i32; %r = sub i32 %i, 3",
    ];
    for body in cases {
        run("", &format!("{body}; ret i32 %r; end:")).succeeds();
    }
}

#[test]
fn the_data_layout_sets_the_order_of_bytes_and_the_size_of_pointers() {
    let module = r#"target datalayout = "E-p:32:32"
        @word = global i32 16909060
        @pointers = global [2 x ptr] [ptr null, ptr @word]
        define i8 @main() {
          %pointer = load ptr, ptr getelementptr (i8, ptr @pointers, i32 4)
          %first = load i8, ptr %pointer
          ret i8 %first
        }"#;
    assert_eq!(Folder::with_input(module).rustopt("run in.ll").status, Some(1));
}

#[test]
fn limits_stop_a_program_and_name_their_flag() {
    let cases = [
        ("-max-steps=1000", "br label %x; x: br label %x; y:"),
        ("-max-depth=50", "call i32 @main()"),
        (
            "-max-memory=1",
            "br label %x; x: %p = call ptr @malloc(i64 1); store i8 0, ptr %p; br label %x; y:",
        ),
    ];
    for (flag, body) in cases {
        let finished = run(flag, body);
        assert_eq!(finished.status, Some(124), "{}", finished.stderr);
        assert_has(&finished.stderr, &[flag.split('=').next().unwrap()]);
    }
}

#[test]
fn a_program_cannot_open_a_file() {
    let finished = run("", "call ptr @fopen(ptr null, ptr null)");
    assert_eq!(finished.status, Some(125));
    assert_has(&finished.stderr, &["does not support the external function @fopen"]);
}
