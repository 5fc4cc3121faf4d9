//! Picks the lines of IR out of prose, code fences, quotations and patches.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::paste::unquoted;

/// The start of a top-level entity. The first group that matches is its name.
static ENTITY: LazyLock<Regex> = LazyLock::new(|| {
    let name = r#"(?:[-A-Za-z$._0-9]+|"[^"]*")"#;
    let forms = [
        format!(r"(?:define|declare) [^@]*(@{name}) ?\("),
        format!(r"([@$!]{name}) ?= "),
        format!(r"(%{name}) ?= ?type "),
        r"(attributes #[0-9]+|target [a-z]+|source_filename) ?=".into(),
        r#"module asm ""#.into(),
    ];
    Regex::new(&format!("^(?:{})", forms.join("|"))).expect("the pattern is valid")
});

/// Lines of IR, each with its index in the report.
#[derive(Default)]
struct Piece<'t> {
    lines: Vec<(usize, &'t str)>,
    names: FxHashSet<&'t str>,
    has_body: bool,
}

/// The text of each module, with each line where it is in the report. A module ends where a name is
/// defined again, as when the output follows the input; it may span several code fences.
pub fn sources(text: &str) -> impl Iterator<Item = String> {
    let (mut pieces, mut piece, mut is_in_body) = (Vec::new(), Piece::default(), false);
    for (index, line) in text.lines().map(unquoted).enumerate() {
        let is_fence = line.starts_with("```") || line.starts_with("~~~");
        if is_in_body && !is_fence {
            // A fence may close on the last line.
            is_in_body = !line.starts_with('}');
            piece.lines.push((index, line.trim_end_matches('`')));
            continue;
        }
        is_in_body = false;
        let line = line.trim_matches('`');
        let Some(found) = ENTITY.captures(line) else { continue };
        let name = found.iter().skip(1).flatten().next().map(|name| name.as_str());
        let is_header = line.starts_with("source_filename") || line.starts_with("target ");
        if name.is_some_and(|name| piece.names.contains(name)) || is_header && piece.has_body {
            pieces.push(std::mem::take(&mut piece));
        }
        piece.names.extend(name);
        piece.lines.push((index, line));
        if line.starts_with("define") {
            let code = line.split(';').next().unwrap_or_default().trim_end();
            (piece.has_body, is_in_body) = (true, !code.ends_with('}'));
        }
    }
    pieces.into_iter().chain([piece]).filter(|piece| piece.has_body).map(|piece| {
        let (mut source, mut count) = (String::new(), 0);
        for (index, line) in piece.lines {
            source.extend(std::iter::repeat_n('\n', index - std::mem::replace(&mut count, index)));
            source += line;
        }
        source + "\n"
    })
}
