//! Input and output: nothing is lost or half-written, and each error names its cause.

use std::fs;
use std::process::{Command, Stdio};

use super::{COUNT, Finished, Folder, RUSTOPT, assert_has};

#[test]
fn standard_input_is_the_default() {
    let done = assert_cmd::Command::new(RUSTOPT).write_stdin(COUNT).output().unwrap();
    assert_has(&Finished::from(done).succeeds().stdout, &["; ModuleID = '<stdin>'", "@count"]);
}

#[test]
fn the_output_may_be_the_input() {
    let folder = Folder::with_input(COUNT);
    let expected = folder.rustopt("-p mem2reg in.ll").succeeds().stdout;
    folder.rustopt("-p mem2reg in.ll -o in.ll").succeeds();
    assert_eq!(folder.read("in.ll"), expected);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn an_error_has_its_place_and_leaves_the_old_output() {
    let folder = Folder::with_input("define void @f() {\n  frobnicate void\n}\n");
    folder.write("out.ll", "old");
    folder.rustopt("in.ll -o out.ll").fails_with(&["in.ll:2:3:", "frobnicate void"]);
    assert_eq!(folder.read("out.ll"), "old");
}

#[test]
fn invalid_ir_is_refused() {
    let folder =
        Folder::with_input("define i8 @f() {\n  %a = add i8 %b, 1\n  %b = add i8 1, 1\n  ret i8 %a\n}\n");
    folder.rustopt("in.ll").fails_with(&["in.ll", "%b"]);
}

#[test]
fn an_error_in_a_huge_line_is_short() {
    let folder =
        Folder::with_input(format!("@text = global [1000000 x i8] c\"{}\" oops", "a".repeat(1_000_000)));
    let done = folder.rustopt("in.ll");
    assert!(done.stderr.len() < 1000);
    done.fails_with(&["in.ll:1:1000035:", "oops"]);
}

#[test]
fn what_cannot_be_read_or_written_is_named() {
    let folder = Folder::with_input(COUNT);
    folder.rustopt("absent.ll").fails_with(&["cannot read 'absent.ll'"]);
    folder.rustopt(".").fails_with(&["cannot read '.'", "directory"]);
    folder.rustopt("in.ll -o .").fails_with(&["cannot write '.'", "directory"]);
    folder.rustopt("in.ll -o absent/out.ll").fails_with(&["cannot write 'absent/out.ll'"]);
}

#[test]
fn bitcode_is_sent_to_llvm_dis() {
    Folder::with_input(b"BC\xc0\xde\x35\x14\0\0").rustopt("in.ll").fails_with(&["bitcode", "llvm-dis"]);
}

#[test]
fn an_empty_file_is_an_empty_module() {
    let output = Folder::with_input("").rustopt("in.ll").succeeds().stdout;
    assert_eq!(output, "; ModuleID = 'in.ll'\nsource_filename = \"in.ll\"\n");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::with_input(COUNT);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let done =
        Command::new(RUSTOPT).arg(folder.path().join("in.ll")).stdin(Stdio::null()).stdout(writer).output();
    assert_eq!(Finished::from(done.unwrap()).succeeds().stderr, "");
}

#[test]
fn a_read_only_file_is_kept() {
    let folder = Folder::with_input(COUNT);
    folder.write("out.ll", "old");
    let path = folder.path().join("out.ll");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    folder.rustopt("in.ll -o out.ll").fails_with(&["cannot write 'out.ll'"]);
    assert_eq!(folder.read("out.ll"), "old");
}

#[cfg(target_os = "linux")]
#[test]
fn devices_are_written_in_place() {
    let folder = Folder::with_input(COUNT);
    assert_eq!(folder.rustopt("in.ll -o /dev/null").succeeds().stdout, "");
    assert_has(&folder.rustopt("in.ll -o /dev/stdout").succeeds().stdout, &["@count"]);
    folder.rustopt("in.ll -o /dev/full").fails_with(&["No space left"]);
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_half_way_leaves_the_old_output() {
    let folder = Folder::with_input(format!("@text = global [9000 x i8] c\"{}\"", "a".repeat(9000)));
    folder.write("out.ll", "old");
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" in.ll -o out.ll";
    folder.run("sh", &["-c", script, RUSTOPT]).fails_with(&["cannot write 'out.ll'", "too large"]);
    assert_eq!(folder.read("out.ll"), "old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with_input(COUNT);
    let (link, target) = (folder.path().join("link.ll"), folder.path().join("target.ll"));
    folder.write("target.ll", "old");
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("target.ll", &link).unwrap();
    folder.rustopt("in.ll -o link.ll").succeeds();
    assert!(link.is_symlink());
    assert_has(&folder.read("target.ll"), &["@count"]);
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn graphs_stay_in_the_folder_and_names_stay_text() {
    let folder = Folder::with_input(
        COUNT.to_owned()
            + &COUNT
                .replace("count", "/../up")
                .replace("@/../up", "@\"/../up\"")
                .replace("%more", "%\"{a|b}\""),
    );
    let log = folder.rustopt("-p dot-cfg -disable-output in.ll").succeeds().stderr;
    let names: Vec<_> = log.lines().map(|line| line.split('\'').nth(1).unwrap()).collect();
    assert!(matches!(names[..], [".count.dot", other] if !other.contains('/')), "{log}");
    assert_has(
        &folder.read(names[0]),
        &["digraph \"CFG for 'count' function\"", "|{<s0>T|<s1>F}}", "icmp slt"],
    );
    assert_eq!(folder.read(names[0]).matches(" -> ").count(), 4);
    assert_has(&folder.read(names[1]), &[r#"%\"\{a\|b\}\" = icmp"#]);
    folder.rustopt("-p dot-cfg-only -disable-output in.ll").succeeds();
    assert!(!folder.read(names[0]).contains("icmp"));
}
