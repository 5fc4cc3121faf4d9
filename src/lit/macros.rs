//! The substitutions that yield shell text: `%{name}` from DEFINE, `%if`, and `%(line)`.
//!
//! Paths such as `%s` are put in later, by the shell's parser, so that they stay one word.

use super::Features;

const MAX_NESTING: usize = 64;
/// Definitions that use each other can double a line at each step.
const MAX_BYTES: usize = 1 << 20;

/// In the order of expansion. A new one goes first, so that it can use the earlier ones.
#[derive(Default)]
pub struct Definitions(Vec<(String, String)>);

impl Definitions {
    /// `text` is `%{name} = value`.
    pub fn define(&mut self, text: &str, is_redefinition: bool) -> Result<(), String> {
        let (name, value) = text.split_once('=').ok_or("expected '%{name} = value'")?;
        let (name, value) = (name.trim(), value.trim().to_string());
        let is_name = |name: &str| {
            name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
        };
        if !name.strip_prefix("%{").and_then(|name| name.strip_suffix('}')).is_some_and(is_name) {
            return Err(format!("'{name}' is not of the form %{{name}}"));
        }
        match (self.0.iter_mut().find(|(known, _)| known == name), is_redefinition) {
            (Some((_, old)), true) => *old = value,
            (None, false) => self.0.insert(0, (name.into(), value)),
            (Some(_), false) => return Err(format!("{name} is defined already; use REDEFINE")),
            (None, true) => return Err(format!("{name} is not defined yet; use DEFINE")),
        }
        Ok(())
    }

    pub fn expand(&self, text: &str, features: &Features) -> Result<String, String> {
        let mut text = text.to_string();
        for (name, value) in &self.0 {
            if text.len() + text.matches(name).count() * value.len() > MAX_BYTES {
                return Err(format!("the line expands to more than {MAX_BYTES} bytes"));
            }
            text = text.split("%%").map(|part| part.replace(name, value)).collect::<Vec<_>>().join("%%");
        }
        choose_branches(&mut text.as_str(), features, 0)
    }
}

/// Expands each `%if CONDITION %{ ... %} %else %{ ... %}`, up to the `%}` of the enclosing one.
fn choose_branches(rest: &mut &str, features: &Features, depth: usize) -> Result<String, String> {
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once('%') {
        text += before;
        if let Some(after) = after.strip_prefix('}').filter(|_| depth > 0) {
            *rest = after;
            return Ok(text);
        } else if let Some(after) = after.strip_prefix("if ") {
            if depth == MAX_NESTING {
                return Err(format!("%if is nested more than {MAX_NESTING} deep"));
            }
            let condition;
            (condition, *rest) = after.split_once("%{").ok_or("expected '%{' after the condition of %if")?;
            let (then, mut otherwise) = (choose_branches(rest, features, depth + 1)?, String::new());
            if let Some(after) = rest.trim_start().strip_prefix("%else") {
                *rest = after.trim_start().strip_prefix("%{").ok_or("expected '%{' after %else")?;
                otherwise = choose_branches(rest, features, depth + 1)?;
            }
            text += if features.evaluate(condition)? { &then } else { &otherwise };
        } else {
            text += if after.starts_with('%') { "%%" } else { "%" };
            *rest = after.strip_prefix('%').unwrap_or(after);
        }
    }
    if depth > 0 { Err("a branch of %if lacks its '%}'".into()) } else { Ok(text + rest) }
}

/// Expands `%(line)`, `%(line+N)` and `%(line-N)`.
pub fn with_line_numbers(text: &str, line: usize) -> String {
    let mut parts = text.split("%(line");
    let mut expanded = parts.next().unwrap_or_default().to_string();
    for part in parts {
        let number = part.split_once(')').and_then(|(offset, rest)| {
            let offset: i32 = if offset.is_empty() { 0 } else { offset.replace(' ', "").parse().ok()? };
            Some(format!("{}{rest}", line as i64 + i64::from(offset)))
        });
        expanded += &number.unwrap_or_else(|| format!("%(line{part}"));
    }
    expanded
}
