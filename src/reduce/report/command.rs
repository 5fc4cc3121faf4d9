//! Finds the pipelines that a report runs, and their options.

use std::sync::LazyLock;

use regex::Regex;

use super::MAX_FINDS;
use super::paste::unquoted;
use crate::passes::{Outline, PASSES};

/// LLVM's passes that a report may name in the old way, as `-indvars`, beyond those that are here.
const OTHER_PASSES: &str = "adce aggressive-instcombine always-inline argpromotion bdce break-crit-edges \
    callsite-splitting constraint-elimination correlated-propagation deadargelim dse float2int function-attrs \
    globaldce globalopt gvn gvn-hoist gvn-sink indvars inferattrs inline instcombine ipsccp irce jump-threading \
    loop-deletion loop-distribute loop-flatten loop-fusion loop-idiom loop-instsimplify loop-interchange \
    loop-load-elim loop-predication loop-reduce loop-reroll loop-simplifycfg loop-sink loop-unroll \
    loop-unroll-and-jam loop-vectorize loop-versioning loop-versioning-licm memcpyopt mergereturn mldst-motion \
    newgvn reassociate reg2mem sccp simple-loop-unswitch sink slp-vectorizer sroa tailcallelim vector-combine";
const MODULE_PASSES: &str =
    "always-inline argpromotion deadargelim function-attrs globaldce globalopt inferattrs inline ipsccp";
/// Flags that only choose the form of the output, or ask for what is done anyway.
const UNREMARKABLE: &str = "S o f disable-output disable-verify verify verify-each aa basic-aa basicaa tbaa \
    scoped-noalias-aa da domtree loops scalar-evolution enable-new-pm";

/// A quoted or a plain word, or a mark that ends a command.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:[^\s'"`|&;<]|<[^\s'"`<>]*>|'[^'\n]*'|"[^"\n]*")+|[`|&;]"#).expect("the pattern is valid")
});
static PROGRAM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|[\s`$%/\\(|'\x22])(?:rust)?opt(?:-[0-9.]+)?(?:\.exe)?\s").expect("the pattern is valid")
});

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Invocation {
    /// Holds only letters, digits and the punctuation of a pipeline.
    pub pipeline: String,
    /// Each is `-name` or `-name=value`, with a known name and a plain value.
    pub flags: Vec<String>,
    /// The flags and passes that were left out.
    pub ignored: Vec<String>,
}

pub fn find_all(text: &str, is_option: &dyn Fn(&str) -> bool) -> Vec<Invocation> {
    let lines = logical_lines(text);
    let after_program: fn(&str) -> Option<usize> = |line| Some(PROGRAM.find(line)?.end());
    // A link to Compiler Explorer comes with only the arguments.
    let at_flag: fn(&str) -> Option<usize> = |line| line.find("-passes=");
    let mut found = Vec::new();
    for start in [after_program, at_flag] {
        for invocation in lines.iter().filter_map(|line| read(&line[start(line)?..], is_option)) {
            if found.len() < MAX_FINDS && !found.contains(&invocation) {
                found.push(invocation);
            }
        }
        if !found.is_empty() {
            break;
        }
    }
    found
}

/// Joins each line that ends in a backslash to the next.
fn logical_lines(text: &str) -> Vec<String> {
    let (mut lines, mut is_continued) = (Vec::<String>::new(), false);
    for line in text.lines().map(unquoted) {
        let line = line.split_once("RUN:").map_or(line, |(_, command)| command);
        let start = line.strip_suffix('\\');
        match lines.last_mut().filter(|_| is_continued) {
            Some(last) => *last += start.unwrap_or(line),
            None => lines.push(start.unwrap_or(line).into()),
        }
        is_continued = start.is_some();
    }
    lines
}

/// Reads the words after `opt`, and after any other `opt` that it is piped into.
fn read(line: &str, is_option: &dyn Fn(&str) -> bool) -> Option<Invocation> {
    let (mut invocation, mut parts) = (Invocation::default(), Vec::<String>::new());
    let mut words = WORD.find_iter(line).map(|word| word.as_str().replace(['\'', '"', '\\'], "")).peekable();
    while let Some(word) = words.next() {
        match &word[..] {
            "|" if words.next().is_some_and(|next| PROGRAM.is_match(&format!("{next} "))) => {}
            "&" if words.peek().is_some_and(|next| next.parse::<u8>().is_ok()) => {}
            "|" | "&" | ";" | "`" => break,
            _ => {}
        }
        let Some(flag) = word
            .strip_prefix('-')
            .map(|flag| flag.trim_start_matches('-').trim_end_matches(['.', ',', ':', '!', '?']))
        else {
            continue;
        };
        let (name, value) = flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
        match (name, value) {
            ("passes" | "p", _) => parts.extend(value.map(String::from).or_else(|| words.next())),
            ("O0" | "O1" | "O2" | "O3" | "Os" | "Oz", None) => parts.push(format!("default<{name}>")),
            ("licm", None) => parts.push("loop-mssa(licm)".into()),
            _ if name.is_empty() || is_among(UNREMARKABLE, name) => {}
            (_, None) if is_among(OTHER_PASSES, name) || PASSES.iter().any(|pass| pass.name == name) => {
                parts.push(name.into())
            }
            (_, None) if is_option(name) => {
                let number = words.next_if(|next| next.parse::<i64>().is_ok());
                invocation
                    .flags
                    .push(number.map_or(format!("-{name}"), |number| format!("-{name}={number}")));
            }
            (_, Some(value)) if is_option(name) && is_plain(flag, "-_=,.+") => {
                invocation.flags.push(format!("-{name}={value}"))
            }
            _ => invocation.ignored.push(word.clone()),
        }
    }
    invocation.pipeline = join(&parts, &mut invocation.ignored)?;
    Some(invocation)
}

fn is_among(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|entry| entry == name)
}

fn is_plain(text: &str, punctuation: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}

/// One pipeline, without the passes that write files or open windows.
fn join(parts: &[String], ignored: &mut Vec<String>) -> Option<String> {
    let text = parts.join(",").replace(' ', "");
    // In prose, a command may stand in parentheses.
    let surplus = text.matches(')').count().saturating_sub(text.matches('(').count());
    let text = text.strip_suffix(&")".repeat(surplus)).filter(|text| is_plain(text, "-_<>(),;=:"))?;
    let mut outline = Outline::parse(text).ok()?;
    let is_outward = |name: &str| name.starts_with("dot-") || name.starts_with("view-");
    ignored.extend(outline.passes.extract_if(.., |pass| is_outward(pass.name())).map(|pass| pass.head));
    // opt takes the kind of a bare list from its first pass.
    let adaptor =
        if outline.passes.iter().any(|pass| is_among(MODULE_PASSES, pass.name()) || pass.name() == "default")
        {
            "module"
        } else {
            "function"
        };
    (!outline.passes.is_empty())
        .then(|| if parts.len() > 1 { format!("{adaptor}({outline})") } else { outline.to_string() })
}
