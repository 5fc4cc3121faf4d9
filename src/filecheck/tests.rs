use std::io::Write;
use std::process::{Command, Stdio};

use clap::{Args, FromArgMatches};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Verdict::{Invalid, Mismatch, Pass};
use super::*;

pub fn parse_options<T: Args + FromArgMatches>(words: &str) -> T {
    let command = T::augment_args(clap::Command::new("test")).no_binary_name(true);
    T::from_arg_matches(&command.get_matches_from(words.split_whitespace())).unwrap()
}

fn run(options: &str, checks: &str, input: &str) -> Checked {
    let checks = NamedText { name: "test", bytes: checks.into() };
    check(checks, NamedText { name: "input", bytes: input.into() }, &parse_options(options))
}

/// Options, directives, input and the verdict, which is also FileCheck's.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str, Verdict)] = &[
    ("", "CHECK: a\nCHECK: b", "a b", Pass),
    ("", "CHECK: b\nCHECK: a", "a b", Mismatch),
    ("", "CHECK: a\nCHECK-NEXT: b", "a\nb", Pass),
    ("", "CHECK: a\nCHECK-NEXT: b", "a\n\nb", Mismatch),
    ("", "CHECK: a\nCHECK-NEXT: b", "a b\nb", Mismatch),
    ("", "CHECK: a\nCHECK-SAME: b", "a\nb", Mismatch),
    ("", "CHECK: a\nCHECK-EMPTY:\nCHECK-NEXT: b", "a\n\nb", Pass),
    ("", "CHECK: a\nCHECK-EMPTY:\n", "a\n \nb", Mismatch),
    ("", "CHECK: a\nCHECK-NOT: x\nCHECK: b", "x a b x", Pass),
    ("", "CHECK: a\nCHECK-NOT: x", "a\nx", Mismatch),
    ("", "CHECK-COUNT-3: a\nCHECK-NOT: a", "a a a", Pass),
    ("", "CHECK-COUNT-3: a", "a a", Mismatch),
    ("", "CHECK-DAG: b\nCHECK-DAG: a\nCHECK: c", "a b c", Pass),
    ("", "CHECK-DAG: a\nCHECK-DAG: a", "a", Mismatch),
    ("--allow-deprecated-dag-overlap", "CHECK-DAG: a\nCHECK-DAG: a", "a", Pass),
    ("", "CHECK-DAG: b\nCHECK-NOT: x\nCHECK-DAG: a", "a b", Mismatch),
    ("", "CHECK-LABEL: f\nCHECK: x\nCHECK-LABEL: g", "f g x g", Mismatch),
    ("", "CHECK{LITERAL}: [[a]] {{b}}", "[[a]] {{b}}", Pass),
    ("", "COM: CHECK: x\nRUN: CHECK: x\nMY-CHECK: x\nCHECK: a", "a", Pass),
    ("--comment-prefixes=NOTE", "NOTE: CHECK: x\nCOM: CHECK: a", "a", Pass),
    ("--check-prefixes=A,AB", "A: a\nAB-NEXT: b\nCHECK: x", "a\nb", Pass),
    // Regexes.
    ("", "CHECK: [[X:a|ab]]{{.*}}\nCHECK-NEXT: <[[X]]>", "ab\n<ab>", Pass),
    ("", "CHECK: {{a|ab}}\nCHECK-SAME: {{^}}c", "abc", Pass),
    ("", "CHECK: [[X:r[0-9]+]], [[X]]{{$}}", "r1, r12\nr3, r3", Pass),
    ("", "CHECK: [[X:r[0-9]+]], [[X]]{{$}}", "r1, r12", Mismatch),
    ("", r"CHECK: {{(a+)b\1$}}", "aabaa", Pass),
    ("", r"CHECK: {{\d}}", "5", Mismatch),
    ("", "CHECK: a{{[^x]*}}b", "a\nb", Mismatch),
    ("", "CHECK: a{{[[:space:]]+}}b", "a\nb", Pass),
    ("", "CHECK: {{^((ab){2,3})$}}", "ab\nabababab", Mismatch),
    ("", "CHECK: [[X:.]] [[[X]]]", "a [a]", Pass),
    ("", "CHECK: [[X:.+]]\nCHECK-NEXT: [[X]]", "a.c\nabc", Mismatch),
    // Numbers.
    ("", "CHECK: [[#N:]]\nCHECK: [[#mul(N, 2) - (1 + 1)]]", "7 12", Pass),
    ("", "CHECK: [[#%#.4X,N:]]\nCHECK: [[#N+1]] [[#%d,-1-N]]", "0x00FF 0x0100 -256", Pass),
    ("", "CHECK: [[#N:]]\nCHECK: [[#N+1]]", "18446744073709551615 18446744073709551616", Pass),
    ("", "CHECK: [[#0-1]]", "-1", Mismatch),
    ("", "CHECK-NOT: [[#div(1, 0)]]", "a", Mismatch),
    ("", "\nCHECK: [[@LINE]] [[@LINE-1]] [[# @LINE + 010]]", "2 1 10", Pass),
    ("-DX=a.b -D#%x,N=15 -D#M=N+1", "CHECK: [[X]] [[#M]]", "a.b 10", Pass),
    ("", "CHECK-NOT: [[X]]", "a", Mismatch),
    // Options.
    ("", "CHECK: a \t b\r\nCHECK-NEXT: c{{$}}\r\n", "a b\r\nc\r\n", Pass),
    ("", "\u{feff}CHECK: a", "a", Pass),
    ("--strict-whitespace", "CHECK: a  b", "a b", Mismatch),
    ("--match-full-lines", "CHECK: a", "ab\n a \n", Pass),
    ("--match-full-lines --strict-whitespace", "CHECK: a", "a\n", Mismatch),
    ("--ignore-case", "CHECK: Ab{{[c-d]}}", "aBD", Pass),
    ("--implicit-check-not=x", "CHECK: ax\nCHECK: b", "ax b", Pass),
    ("--implicit-check-not=x", "CHECK: a\nCHECK: b", "a x b", Mismatch),
    ("--implicit-check-not=x", "", "a", Pass),
    ("--enable-var-scope", "CHECK: [[$X:a]]\nCHECK-LABEL: f\nCHECK: [[$X]]", "a f a", Pass),
    ("--enable-var-scope", "CHECK: [[X:a]]\nCHECK-LABEL: f\nCHECK: [[X]]", "a f a", Mismatch),
    ("--allow-empty", "CHECK-NOT: a", "", Pass),
    ("--check-prefixes=A,B --allow-unused-prefixes", "A: a", "a", Pass),
    // Mistakes.
    ("", "CHECK-NOT: a", "", Invalid),
    ("", "no directive", "a", Invalid),
    ("--check-prefixes=A,B", "A: a", "a", Invalid),
    ("--check-prefixes=A,RUN", "A: a", "a", Invalid),
    ("-DX", "CHECK: a", "a", Invalid),
    ("", "CHECK:\n", "a", Invalid),
    ("", "CHECK-DAG: a\nCHECK-NEXT: b", "a\nb", Invalid),
    ("", "CHECK: a\nCHECK-EMPTY: b", "a", Invalid),
    ("", "CHECK: a\nCHECK_NEXT: b", "a\nb", Invalid),
    ("", "CHECK: a\nCHECK-NOT-DAG: b", "a", Invalid),
    ("", "CHECK-COUNT-0: a", "a", Invalid),
    ("", "CHECK-LABEL: [[X:a]]", "a", Invalid),
    ("", "CHECK: {{a{2}}}", "aa", Invalid),
    ("", "CHECK: {{a**}}", "a", Invalid),
    ("", "CHECK: [[X", "a", Invalid),
    ("", "CHECK: [[#N:]] [[#N]]", "1 1", Invalid),
    ("", "CHECK: [[#%x,A:]] [[#B:]]\nCHECK: [[#A+B]]", "1 1 2", Invalid),
    ("", "CHECK: [[X:a]] [[#X:]]", "a 1", Invalid),
];

#[test]
fn verdicts() {
    for &(options, checks, input, verdict) in CASES {
        let checked = run(options, checks, input);
        assert_eq!(checked.verdict, verdict, "{options} {checks:?} on {input:?}: {}", checked.messages);
    }
}

/// LLVM's exit status, or `None` if it crashed or is not installed.
fn oracle(options: &str, checks: &str, input: &str) -> Option<i32> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(checks.as_bytes()).unwrap();
    let mut command = Command::new("FileCheck-22");
    command.arg(file.path()).args(options.split_whitespace()).stdin(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.env_remove("FILECHECK_OPTS").spawn().ok()?;
    // It may stop before it reads.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait().unwrap().code()
}

fn has_oracle() -> bool {
    let is_there = oracle("", "CHECK: a", "a").is_some();
    assert!(is_there || std::env::var_os("CI").is_none(), "CI needs FileCheck-22");
    if !is_there {
        writeln!(std::io::stderr(), "skipped: FileCheck-22 is not installed").unwrap();
    }
    is_there
}

#[test]
fn the_verdicts_are_those_of_llvm() {
    for &(options, checks, input, verdict) in if has_oracle() { CASES } else { &[] } {
        assert_eq!(oracle(options, checks, input), Some(verdict as i32), "{options} {checks:?} on {input:?}");
    }
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[test]
fn random_directives_get_the_verdict_of_llvm() {
    if !has_oracle() {
        return;
    }
    let regex = r"(a|b|\.|\[ab\]|\(a\|ab\)|\(ab\))[*+?]?";
    let piece = format!(r"(a|b| |\{{\{{({regex}){{1,2}}\}}\}}|\[\[X:({regex}){{1,2}}\]\]|\[\[X\]\])");
    let later = format!("(CHECK(|-NEXT|-SAME|-NOT|-DAG|-DAG|-COUNT-2): {piece}{{1,2}}\n|CHECK-LABEL: b\n)");
    let checks = proptest::string::string_regex(&format!("CHECK: {piece}\n{later}{{0,3}}")).unwrap();
    proptest!(seeded(200), |(checks in checks, input in "[aaabb \n]{1,30}")| {
        let ours = run("-DX=a", &checks, &input).verdict as i32;
        prop_assert_eq!(oracle("-DX=a", &checks, &input).unwrap_or(ours), ours);
    });
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_text_causes_a_panic(
        checks in r"(CHECK(-NEXT|-DAG|-NOT|-EMPTY|-COUNT-2|-NXT)?: ?(\[\[|\]\]|\{\{|\}\}|[-#%:,.()|*+^$\\@{}\[\]ax1é ]){0,12}[\n\r]){1,3}",
        input in "[ax1é \n\r]{0,12}",
    ) {
        let checked = run("--vv --dump-input=always", &checks, &input);
        prop_assert!(checked.verdict == Pass || checked.messages.contains("error: "));
    }
}

#[test]
fn a_failure_shows_the_places_the_values_and_a_diff() {
    let checks = "; CHECK: [[X:%.*]] = load\n; CHECK-NEXT: [[Y:%.*]] = add nsw i32 [[X]], 1\n";
    let expected = "\
test:2:15: error: CHECK-NEXT: no match in the input
; CHECK-NEXT: [[Y:%.*]] = add nsw i32 [[X]], 1
              ^~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
input:1:10: note: searched from here to line 2
%a = load
         ^
note: [[X]] is \"%a\"
input:2: note: the pattern (-) and the nearest line (+)
  - [[Y:%.*]] = add nsw i32 %a, 1
                    ^^^
  + %b = add nuw i32 %a, 1
             ^^^

The input, input:
1 | %a = load
  :          X CHECK-NEXT (line 2): no match in the input
2 | %b = add nuw i32 %a, 1
";
    assert_eq!(run("", checks, "%a = load\n%b = add nuw i32 %a, 1\n").messages, expected);
}

#[test]
fn each_labelled_block_reports_its_own_failure() {
    let messages = run("", "CHECK-LABEL: f\nCHECK: x\nCHECK-LABEL: g\nCHECK: y", "f\ng\n").messages;
    assert!(messages.contains("test:2:8: error") && messages.contains("test:4:8: error"), "{messages}");
}

#[test]
fn the_dump_keeps_to_its_context() {
    let messages = run("--dump-input-context=1", "CHECK-NOT: c", "a\nb\nc\nd\ne\n").messages;
    assert!(messages.ends_with(
        "...\n2 | b\n3 | c\n  : ! CHECK-NOT (line 1): the input has what this forbids\n4 | d\n...\n"
    ));
}

#[test]
fn near_misses_get_a_warning() {
    for (line, advice) in [
        ("; CHECK-NXT: b", "'CHECK-NEXT:'"),
        ("; CHECK-next: b", "'CHECK-NEXT:'"),
        ("; CHECKNEXT: b", "'CHECK-NEXT:'"),
        ("; CHEKC-NEXT: b", "'CHECK-NEXT:'"),
        ("; check-label: b", "'CHECK-LABEL:'"),
        ("; CHEK: b", "'CHECK:'"),
        ("; CHECK-COUNT: b", "'CHECK-COUNT-<n>:'"),
        ("; CHECK-NEXT b", "colon"),
        ("; CHECK b", "colon"),
        ("CHECK : b", "colon"),
        ("; CHECK{LITERL}: b", "{LITERAL}"),
    ] {
        let checked = run("", &format!("CHECK: a\n{line}"), "a");
        assert_eq!(checked.verdict, Pass);
        assert!(
            checked.messages.contains("warning") && checked.messages.contains(advice),
            "{line}: {}",
            checked.messages
        );
    }
}

#[test]
fn prose_labels_and_other_prefixes_get_no_warning() {
    let checks = "; RUN: --check-prefix=CHECK-NO\nCHECK: a\n; CHECK-NO: b\n; CHECK2: b\n; Check: b\ncheck:\ncheck-not:";
    assert_eq!(run("", checks, "a").messages, "");
}

#[test]
fn wildcards_take_linear_time_on_a_long_line() {
    let checked = run("", "CHECK-NOT: {{.*}}a{{.*}}a{{a*a*}}b", &("b".to_string() + &"a".repeat(50_000)));
    assert_eq!((checked.verdict, &checked.messages[..]), (Pass, ""));
}

#[test]
fn deep_nesting_is_refused() {
    let parentheses = "(".repeat(100_000);
    for pattern in [format!("{{{{{parentheses}}}}}"), format!("[[#{parentheses}]]")] {
        assert!(run("", &format!("CHECK: {pattern}"), "a").messages.contains("nested more than 64 deep"));
    }
}
