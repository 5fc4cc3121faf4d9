use std::path::Path;

use proptest::prelude::*;

use super::syntax::Redirection;
use super::*;
use crate::filecheck::tests::seeded;

fn script(text: &str) -> Result<Script, ScriptError> {
    Script::parse(text.as_bytes(), &Features::new(&["fast".into(), "target=riscv64".into()]))
}

fn run_lines(text: &str) -> Vec<String> {
    script(text).unwrap().run_lines.into_iter().map(|line| line.text).collect()
}

fn commands(text: &str) -> Result<CommandList, String> {
    CommandList::parse(text, &Places { test: "/it's a/*%t.ll".into(), scratch: "/tmp".into() })
}

fn words(text: &str) -> Vec<String> {
    let words = commands(text).unwrap().pipelines.remove(0).1.remove(0).words;
    words.into_iter().map(|word| word.text.into_string().unwrap()).collect()
}

#[test]
fn run_lines_are_joined_and_end_at_the_marker() {
    let text = "\u{feff}; RUN: a \\\r\n; between\r\n// RUN:   b %(line+1)\r\n; RUN: c\n; END.\n; RUN: d";
    assert_eq!(run_lines(text), ["a b 4", "c"]);
    assert!(script("RUN: a\rb\r").err().unwrap().message.contains("lone CR"));
    assert_eq!(script("RUN: a\nRUN: b \\\n").err().unwrap().line, 2);
}

#[test]
fn definitions_and_conditionals_expand() {
    let text =
        "DEFINE: %{x} = 1\nDEFINE: %{run} = a %{x}\nRUN: %{run}\nREDEFINE: %{x} = 2\nRUN: %{run} %%{x}";
    assert_eq!(run_lines(text), ["a 1", "a 2 %%{x}"]);
    assert_eq!(run_lines("RUN: %if fast %{a%if slow %{b%} %else %{c%}%} %s"), ["ac %s"]);
    assert!(script("REDEFINE: %{x} = 1").is_err() && script("RUN: %if fast %{a").is_err());
}

#[test]
fn definitions_cannot_grow_without_bound() {
    let doubling: String =
        (1..60).map(|n| format!("DEFINE: %{{a{n}}} = %{{a{0}}}%{{a{0}}}\n", n - 1)).collect();
    assert!(
        script(&format!("{doubling}RUN: %{{a59}}")).err().unwrap().message.contains("expands to more than")
    );
}

#[test]
fn conditions() {
    for (text, is_supported) in [
        ("REQUIRES: fast, !slow", true),
        ("REQUIRES: fast, slow", false),
        ("REQUIRES: slow && fast || fast", true),
        ("REQUIRES: slow && (fast || fast)", false),
        ("UNSUPPORTED: slow, target={{riscv.*}}", false),
        ("UNSUPPORTED: target={{riscv}}", true),
    ] {
        assert_eq!(script(text).unwrap().unsupported.is_none(), is_supported, "{text}");
    }
    assert!(
        script("XFAIL: *").unwrap().is_expected_to_fail
            && !script("XFAIL: slow").unwrap().is_expected_to_fail
    );
    assert!(script("REQUIRES: a b").is_err() && script(&format!("XFAIL: {}", "(".repeat(100_000))).is_err());
}

#[test]
fn quotes_and_backslashes() {
    assert_eq!(words(r#"a'b c'"\"\n" '' \| -p=loop(x) # no"#), [r#"ab c"\n"#, "", "|", "-p=loop(x)"]);
}

#[test]
fn a_path_stays_one_word_of_text() {
    let expected = ["/it's a/*%t.ll", "-I/it's a", "/tmp/*%t.ll.tmp.1", "%s", "%x"];
    assert_eq!(words("%s '-I%S' %t.1 %%s %x"), expected);
    assert_eq!(commands("%s").unwrap().pipelines[0].1[0].words[0].glob, None);
}

#[test]
fn redirections_keep_their_order() {
    let list = commands("a<in 2>&1 >>out|b").unwrap();
    let write = Redirection::Write { stream: 1, path: "out".into(), append: true };
    let expected = [Redirection::Read("in".into()), Redirection::Duplicate { stream: 2, of: 1 }, write];
    assert_eq!(list.pipelines[0].1[0].redirections, expected);
}

#[test]
fn what_the_shell_lacks_is_refused() {
    for text in ["a &", "a |", "| a", "a &&", "a >", "a 'b", "(a)", "a $(b)", "a `b`", "a <<END"] {
        assert!(commands(text).is_err(), "{text}");
    }
}

#[test]
fn wrappers_are_taken_off() {
    let list = commands("not env -u A B=1 not --crash opt x=y").unwrap();
    let program = Program::of(&list.pipelines[0].1[0], Path::new("/"));
    assert!(program.is_opt() && program.must_crash);
    assert_eq!((program.negations, program.environment.len(), program.arguments), (2, 2, vec!["x=y".into()]));
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_text_causes_a_panic(
        text in r#"((RUN|DEFINE|REQUIRES): (%if |%else|%\{|%\}|%\(line|[-%/st\\'"|&;<>(){}!=12é ]){0,12}\n){1,3}"#,
    ) {
        for line in script(&text).map(|script| script.run_lines).unwrap_or_default() {
            let pipelines = commands(&line.text).unwrap_or_default().pipelines;
            prop_assert!(pipelines.iter().flat_map(|(_, commands)| commands).all(|command| !command.words.is_empty()));
        }
    }
}
