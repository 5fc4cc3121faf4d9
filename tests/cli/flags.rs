//! How flags are spelled, explained and documented. `tests/lit/driver` has what each one prints.

use super::{COUNT, Folder, assert_has, has_tools};

#[test]
fn spellings_are_equivalent() {
    let folder = Folder::with_input(COUNT);
    let expected = folder.rustopt("-passes=mem2reg in.ll").succeeds();
    assert!(!expected.stdout.contains("alloca"));
    for flags in [
        "--passes=mem2reg -S",
        "-passes mem2reg --S -o -",
        "-p mem2reg -o=-",
        "-p=mem2reg -j2 -disable-output=false",
        "--p 'module(function( mem2reg ))' -verify-each=1",
        "-p mem2reg -opaque-pointers -aa-pipeline basic-aa -verify-scev=true -loop-interchange-threshold -10",
    ] {
        assert_eq!(folder.rustopt(&format!("{flags} in.ll")), expected, "{flags}");
    }
}

#[test]
fn slips_get_suggestions() {
    let folder = Folder::with_input(COUNT);
    folder.rustopt("-pases=mem2reg in.ll").fails_with(&["--passes"]);
    folder.rustopt("-mem2reg in.ll").fails_with(&["-passes=mem2reg"]);
    folder.rustopt("-p lcssa,mem2regs in.ll").fails_with(&[":1:7:", "did you mean 'mem2reg'?"]);
    folder.rustopt("-p 'print<loop>' in.ll").fails_with(&["did you mean 'print<loops>'?"]);
    folder.rustopt("-print-after=lcsa in.ll").fails_with(&["did you mean 'lcssa'?"]);
    folder.rustopt("-pass-remarks='(' in.ll").fails_with(&["--pass-remarks", "unclosed group"]);
}

#[test]
fn nothing_depends_on_the_thread_count() {
    let functions = (0..600).map(|index| COUNT.replace("@count", &format!("@count{index}")));
    let folder = Folder::with_input(functions.collect::<String>());
    let run = |jobs| {
        let flags = "-p 'mem2reg,print<loops>,licm,loop-rotate' -stats -pass-remarks-output=out.yaml -report=out.html";
        let done = folder.rustopt(&format!("-j {jobs} {flags} in.ll")).succeeds();
        (done, folder.read("out.yaml"), folder.read("out.html"))
    };
    let alone = run(1);
    assert_has(&alone.0.stderr, &["'count599'"]);
    assert!(alone == run(2) && alone == run(100_000));
}

#[test]
fn help_is_short_and_grouped() {
    let folder = Folder::with_input("");
    let help = folder.rustopt("-help").succeeds().stdout;
    assert_has(&help, &["Commands:", "Passes:", "Explaining:", "Debugging:", "Examples:"]);
    assert!(help.lines().count() < 70, "{help}");
    assert_has(&folder.rustopt("cc --help").succeeds().stdout, &["Usage: rustopt cc", "LAUNCHER"]);
}

#[test]
fn every_flag_and_pass_is_documented() {
    let (flags, passes) = (include_str!("../../docs/command-line.md"), include_str!("../../docs/passes.md"));
    let help = Folder::with_input("").rustopt("-help-hidden").succeeds().stdout;
    let shown = help.split_whitespace().filter_map(|word| word.strip_prefix("--")?.split('[').next());
    let inert = [rustopt::cli::tuning::INERT_SWITCHES, rustopt::cli::tuning::INERT_SETTINGS].concat();
    for flag in shown.chain(inert).filter(|&flag| flag != "jobs") {
        assert!(flags.contains(&format!("`-{flag}")), "-{flag} is not in docs/command-line.md");
    }
    let passes = passes.replace("&lt;", "<").replace("&gt;", ">").replace('\\', "");
    for pass in rustopt::passes::PASSES {
        assert!(passes.contains(pass.name), "{} is not in docs/passes.md", pass.name);
    }
}

#[test]
fn completions_and_manual_pages_cover_the_commands() {
    let folder = Folder::with_input("");
    for shell in ["bash", "zsh", "fish"] {
        assert_has(
            &folder.rustopt(&format!("completions {shell}")).succeeds().stdout,
            &["print-changed", "cc"],
        );
    }
    folder.rustopt("man .").succeeds();
    assert_eq!(folder.read("rustopt.1"), folder.rustopt("man").succeeds().stdout);
    assert_has(&folder.read("rustopt.1"), &["cache\\-line\\-size"]);
    assert_has(&folder.read("rustopt-cc.1"), &["COMPILER"]);
}

#[test]
fn llvm_reads_the_remarks() {
    if !has_tools(&["llvm-remarkutil-22"]) {
        return;
    }
    let module = COUNT.replace("@count", r#"@"it's: \22odd\22\0A""#).replace("%i, %n", "%i, %limit");
    let folder = Folder::with_input(module.replace("  %more", "  %limit = mul i32 %n, %n\n  %more"));
    folder.rustopt("-p licm -pass-remarks-output=out.yaml in.ll").succeeds();
    let counts =
        folder.run("llvm-remarkutil-22", &["count", "--parser=yaml", "--group-by=function", "out.yaml"]);
    assert_has(&counts.succeeds().stdout, &["it's: "]);
}
