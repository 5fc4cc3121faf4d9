//! A remark as a YAML document, laid out and quoted as LLVM does, since tests match it as text.

use std::borrow::Cow;

use crate::ir::{Context, Function};
use crate::passes::{Remark, RemarkKind};

pub fn document(cx: &Context, func: &Function, remark: &Remark) -> String {
    let tag = match remark.kind {
        RemarkKind::Passed => "Passed",
        RemarkKind::Missed => "Missed",
        RemarkKind::Analysis => "Analysis",
        RemarkKind::Warning => "Failure",
    };
    let location = remark.source_location(cx).map(|at| {
        // Inside braces, a bare comma would end the value.
        let file = String::from_utf8_lossy(at.file);
        let file = scalar(&file, file.contains(','));
        format!("DebugLoc:        {{ File: {file}, Line: {}, Column: {} }}\n", at.line, at.column)
    });
    let field = |key: &str, value: &str| format!("{key:16} {}\n", scalar(value, false));
    [
        format!("--- !{tag}\n"),
        field("Pass:", remark.pass),
        field("Name:", remark.name),
        location.unwrap_or_default(),
        field("Function:", &func.display_name(cx)),
        format!("Args:\n  - {}...\n", field("String:", &remark.message)),
    ]
    .concat()
}

fn scalar(text: &str, needs_quotes: bool) -> Cow<'_, str> {
    if text.chars().any(needs_escape) {
        let escaped = text.chars().map(|c| match c {
            '"' | '\\' => format!("\\{c}"),
            '\n' => "\\n".into(),
            _ if needs_escape(c) => format!("\\u{:04X}", u32::from(c)),
            _ => c.into(),
        });
        format!("\"{}\"", escaped.collect::<String>()).into()
    } else if needs_quotes || !is_plain(text) {
        format!("'{}'", text.replace('\'', "''")).into()
    } else {
        text.into()
    }
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether the text, without quotes, reads back as the same string.
fn is_plain(text: &str) -> bool {
    const OTHER_TYPES: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", ".inf", ".nan"];
    let is_number = text.starts_with(|c: char| c.is_ascii_digit() || c == '.') && text.parse::<f64>().is_ok();
    text.starts_with(|c: char| c.is_ascii_alphanumeric() || "_.^".contains(c))
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-^., ".contains(c))
        && !text.ends_with(' ')
        && !(is_number || text.starts_with("0x") || text.starts_with("0o"))
        && !OTHER_TYPES.iter().any(|word| text.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::scalar;

    #[test]
    fn text_stays_text() {
        let cases = [
            (
                "Computed dependence info, invoking the transform.",
                "Computed dependence info, invoking the transform.",
            ),
            ("", "''"),
            ("12", "'12'"),
            ("null", "'null'"),
            ("- a", "'- a'"),
            ("a: b # c", "'a: b # c'"),
            ("it's", "'it''s'"),
            ("/tmp/a.c", "'/tmp/a.c'"),
            ("a\n...\"\u{1}", r#""a\n...\"\u0001""#),
        ];
        for (text, expected) in cases {
            assert_eq!(scalar(text, false), expected);
        }
    }
}
