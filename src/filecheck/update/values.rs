//! Finds the values in a line of IR, which become variables, and makes a pattern of the rest.

use super::Settings;

#[derive(Clone, PartialEq)]
pub enum Token<'a> {
    /// In FileCheck's syntax.
    Text(String),
    Value(Value<'a>),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Value<'a> {
    pub key: Key<'a>,
    /// What the variable of an unnamed value is called, before its number.
    pub stem: &'static str,
    /// It is written `name:`, not `%name`.
    pub is_label: bool,
}

/// The sigil (`%`, `@`, `#` or `!`) and the name. A label that starts with a dot has the sigil `:`,
/// since LLVM's script does not connect it with its uses.
pub type Key<'a> = (char, &'a str);

/// Which values become variables.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Nothing,
    /// Numbered globals, attribute groups and metadata.
    Module,
    /// Those, and all that starts with `%`.
    Function,
}

/// The stems of metadata, by the attachment that it follows.
const ATTACHMENTS: [(&str, &str); 8] = [
    ("!dbg ", "DBG"),
    ("!DIAssignID ", "DIASSIGNID"),
    ("!prof ", "PROF"),
    ("!tbaa ", "TBAA"),
    ("!tbaa.struct ", "TBAA_STRUCT"),
    ("!range ", "RNG"),
    ("!llvm.loop ", "LOOP"),
    ("!llvm.access.group ", "ACC_GRP"),
];

pub fn tokens<'a>(line: &'a str, scope: Scope, settings: &Settings) -> Vec<Token<'a>> {
    let scope = if settings.preserve_names { Scope::Nothing } else { scope };
    if scope == Scope::Function
        && settings.version() >= 5
        && let Some(name) =
            line.strip_suffix(':').filter(|name| !name.is_empty() && name.chars().all(is_name_char))
    {
        let sigil = if name.starts_with('.') { ':' } else { '%' };
        return vec![Token::Value(Value { key: (sigil, name), stem: "BB", is_label: true })];
    }
    let (mut tokens, mut from) = (Vec::new(), 0);
    for (at, _) in line.match_indices(['%', '@', '#', '!']).filter(|_| scope != Scope::Nothing) {
        if let Some(value) =
            value_at(line, at, settings).filter(|value| scope == Scope::Function || value.key.0 != '%')
        {
            tokens.extend([Token::Text(pattern(&line[from..at], from == 0, settings)), Token::Value(value)]);
            from = at + 1 + value.key.1.len();
        }
    }
    tokens.push(Token::Text(pattern(&line[from..], from == 0, settings)));
    tokens
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-' | '$')
}

fn value_at<'a>(line: &'a str, at: usize, settings: &Settings) -> Option<Value<'a>> {
    let (before, sigil, rest) = (&line[..at], char::from(line.as_bytes()[at]), &line[at + 1..]);
    let (name, after) = rest.split_at(rest.find(|c| !is_name_char(c)).unwrap_or(rest.len()));
    let ends_well = after.is_empty() || after.starts_with([',', ' ', '(', ')', '}']);
    let stem = match sigil {
        _ if name.is_empty() || !ends_well => return None,
        '%' if settings.version() >= 5 && before.ends_with("label ") => "BB",
        '%' => "TMP",
        _ if !is_number(name) => return None,
        '@' => "GLOB",
        '#' => "ATTR",
        _ => ATTACHMENTS
            .iter()
            .find(|(attachment, _)| before.ends_with(attachment))
            .map_or("META", |(_, stem)| stem),
    };
    Some(Value { key: (sigil, name), stem, is_label: false })
}

pub fn is_number(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

impl Value<'_> {
    /// `%for.body` gives `FOR_BODY`, and `%3` gives `TMP3`.
    pub fn default_name(&self, settings: &Settings) -> String {
        let name = match self.key {
            (_, number) if is_number(number) => format!("{}{number}", self.stem),
            ('%', name) if name.starts_with('.') => format!("dot{}", &name[1..]),
            (_, name) if name.to_ascii_uppercase().strip_prefix(self.stem).is_some_and(is_number) => {
                format!("{}{name}", settings.prefix_filecheck_ir_name.as_deref().unwrap_or_default())
            }
            (_, name) => name.into(),
        };
        let name = name.to_ascii_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if name.starts_with(|c: char| c.is_ascii_digit()) { format!("_{name}") } else { name }
    }
}

/// A pattern that matches `text`, with the regexes of `--replace-value-regex` for their matches.
fn pattern(mut text: &str, starts_line: bool, settings: &Settings) -> String {
    let mut pattern = String::new();
    if starts_line {
        let indent;
        (indent, text) = text.split_at(text.len() - text.trim_start().len());
        pattern += indent;
    }
    loop {
        let matches =
            settings.replace_value_regex.iter().filter_map(|regex| Some((regex.find(text)?, regex)));
        let first = matches.filter(|(found, _)| !found.is_empty()).min_by_key(|(found, _)| found.start());
        let Some((found, regex)) = first else { break };
        push_escaped(&mut pattern, &text[..found.start()]);
        pattern += &format!("{{{{{regex}}}}}");
        text = &text[found.end()..];
    }
    push_escaped(&mut pattern, text);
    pattern
}

/// Squeezes spaces, and hides `{{` and `[[` from FileCheck.
fn push_escaped(pattern: &mut String, mut text: &str) {
    while let Some(c) = text.chars().next() {
        let rest =
            if matches!(c, ' ' | '{' | '[') { text.trim_start_matches(c) } else { &text[c.len_utf8()..] };
        match (c, text.len() - rest.len()) {
            ('{' | '[', count @ 2..) => *pattern += &format!("{{{{{}}}}}", format!("\\{c}").repeat(count)),
            _ => pattern.push(c),
        }
        text = rest;
    }
}
