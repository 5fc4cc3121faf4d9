//! Cuts printed IR into functions and globals, and those into the lines to check.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::Settings;
use super::values::{Scope, Token, tokens};

/// The text of a module, among whatever else its run printed.
#[derive(Default)]
pub struct Output<'a> {
    /// In the order of printing.
    pub names: Vec<&'a str>,
    functions: FxHashMap<&'a str, Function<'a>>,
    globals: Vec<(GlobalKind, &'a str)>,
}

struct Function<'a> {
    /// The comment that starts with `Function Attrs:`.
    attributes: Option<&'a str>,
    header: &'a str,
    body: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum GlobalKind {
    Variable,
    Attributes,
    Metadata,
}

/// A CHECK line, but for its prefix and the names of its variables.
#[derive(Clone, PartialEq)]
pub struct Line<'a> {
    /// What follows the prefix. The padding lines the patterns up.
    pub suffix: &'static str,
    pub tokens: Vec<Token<'a>>,
}

/// The name of the function, if `line` starts to define one.
pub fn defined_name(line: &str) -> Option<&str> {
    let after = line.strip_prefix("define").filter(|rest| rest.starts_with([' ', '\t']))?.split_once('@')?.1;
    let len = match after.strip_prefix('"') {
        Some(quoted) => quoted.find('"')? + 2,
        None => after.find(['(', ' ', '\t']).unwrap_or(after.len()),
    };
    let name = &after[..len];
    // A name is printed without quotes that it does not need.
    let is_plain = |name: &&str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-$".contains(c))
    };
    Some(Some(name.trim_matches('"')).filter(is_plain).unwrap_or(name))
}

impl<'a> Output<'a> {
    pub fn read(text: &'a str) -> Self {
        let (mut output, mut lines, mut previous) = (Self::default(), text.lines(), "");
        while let Some(line) = lines.next() {
            if let Some(name) = defined_name(line) {
                let attributes =
                    previous.strip_prefix("; ").filter(|text| text.starts_with("Function Attrs:"));
                let body = lines.by_ref().take_while(|&line| line != "}").collect();
                if output.functions.insert(name, Function { attributes, header: line, body }).is_none() {
                    output.names.push(name);
                }
            } else if let Some(kind) = global_kind(line) {
                output.globals.push((kind, line));
            }
            previous = line;
        }
        output
    }

    pub fn function(&self, name: &str, settings: &Settings) -> Option<Vec<Line<'a>>> {
        let function = self.functions.get(name)?;
        let attributes = function.attributes.filter(|_| settings.check_attributes);
        let attributes =
            attributes.map(|text| Line { suffix: ": ", tokens: tokens(text, Scope::Nothing, settings) });
        let mut lines = Vec::from_iter(attributes);
        lines.extend(header_lines(function.header, settings));
        lines.extend(body_lines(&function.body, settings));
        Some(lines)
    }

    pub fn globals(&self, kind: GlobalKind, settings: &Settings) -> Vec<Line<'a>> {
        let is_selected = |line: &str| {
            let name = line[1..].split(" = ").next().unwrap_or_default();
            let is_whole = |regex: &Regex| regex.find(name).is_some_and(|found| found.len() == name.len());
            settings.global_value_regex.is_empty() || settings.global_value_regex.iter().any(is_whole)
        };
        let lines = self.globals.iter().filter(|&&(own, line)| own == kind && is_selected(line));
        lines.map(|(_, line)| Line { suffix: ": ", tokens: global_tokens(line, settings) }).collect()
    }
}

fn global_kind(line: &str) -> Option<GlobalKind> {
    match line.split_once(" = ")?.0.as_bytes() {
        [b'@', ..] => Some(GlobalKind::Variable),
        [b'!', b'0'..=b'9', ..] => Some(GlobalKind::Metadata),
        name => name.starts_with(b"attributes #").then_some(GlobalKind::Attributes),
    }
}

/// A label cannot have variables, so a signature that has any goes on a line of its own.
fn header_lines<'a>(header: &'a str, settings: &Settings) -> Vec<Line<'a>> {
    let at = header.find('@').unwrap_or(0);
    let name_end = if header[at..].starts_with("@\"") {
        header[at + 2..].find('"').map_or(at, |len| at + 2 + len)
    } else {
        at
    };
    let open = header[name_end..].find('(').map_or(header.len(), |len| name_end + len);
    let after_open = header.len().min(open + 1);
    let label = |text| {
        let any_type = (settings.checks_signature() && settings.version() < 2)
            .then(|| Token::Text("define {{[^@]+}}".into()));
        Line {
            suffix: "-LABEL: ",
            tokens: any_type.into_iter().chain(tokens(text, Scope::Nothing, settings)).collect(),
        }
    };
    if !settings.checks_signature() {
        return vec![label(&header[at..after_open])];
    }
    let start = if settings.version() < 2 { at } else { 0 };
    let split = if settings.version() < 3 { open } else { after_open };
    let signature = tokens(&header[split..], Scope::Function, settings);
    if signature.iter().all(|token| matches!(token, Token::Text(_))) {
        return vec![label(&header[start..])];
    }
    vec![label(&header[start..split]), Line { suffix: "-SAME: ", tokens: signature }]
}

fn body_lines<'a>(body: &[&'a str], settings: &Settings) -> Vec<Line<'a>> {
    let any_matches = |regexes: &[Regex], line: &str| regexes.iter().any(|regex| regex.is_match(line));
    let Settings { filter, filter_out, filter_out_after, .. } = settings;
    let is_filtered = !(filter.is_empty() && filter_out.is_empty() && filter_out_after.is_empty());
    let last = body.iter().position(|line| any_matches(filter_out_after, line));
    let (mut lines, mut follows_gap) = (Vec::new(), false);
    for line in &body[..last.map_or(body.len(), |last| last + 1)] {
        if any_matches(filter_out, line) || !(filter.is_empty() || any_matches(filter, line)) {
            continue;
        }
        let mut code = line.split(';').next().unwrap_or_default().trim_end();
        if settings.scrub_attributes
            && let Some((start, group)) = code.rsplit_once(" #")
            && group.parse::<u32>().is_ok()
        {
            code = start;
        }
        if !code.is_empty() {
            let suffix = if follows_gap {
                ":       "
            } else if is_filtered {
                ":  "
            } else {
                "-NEXT:  "
            };
            lines.push(Line { suffix, tokens: tokens(code, Scope::Function, settings) });
        }
        follows_gap = code.is_empty();
    }
    lines
}

/// Leaves out what differs from one machine to the next: compilers' versions, and folders.
fn global_tokens<'a>(line: &'a str, settings: &Settings) -> Vec<Token<'a>> {
    static UNSTABLE: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let version = r#"(?:!|: )"([^"]* |)\w+ version ([\d.]+[^" ]*(?: \([^)"]+\))?)"#;
        let folders = r#"!DIFile\(filename: "([^"]*/|)[^/"]+", directory: ("[^"]+")"#;
        [version, folders].map(|pattern| Regex::new(pattern).expect("it is valid"))
    });
    let may_be_unstable = line.starts_with('!') && (line.contains(" version ") || line.contains("!DIFile("));
    let found = may_be_unstable.then(|| UNSTABLE.iter().find_map(|regex| regex.captures(line))).flatten();
    let (mut all, mut from) = (Vec::new(), 0);
    for part in found.iter().flat_map(|found| found.iter().skip(1).flatten()) {
        all.extend(tokens(&line[from..part.start()], Scope::Module, settings));
        all.push(Token::Text("{{.*}}".into()));
        from = part.end();
    }
    all.extend(tokens(&line[from..], Scope::Module, settings));
    all
}
