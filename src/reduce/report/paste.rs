//! Undoes what browsers, editors and mail programs do to text. Every line keeps its number.

const REPAIRS: [(&str, &[(&str, &str)]); 5] = [
    ("non-breaking spaces", &[("\u{a0}", " "), ("\u{2007}", " "), ("\u{202f}", " "), ("&nbsp;", " ")]),
    ("invisible characters", &[("\u{200b}", ""), ("\u{2060}", ""), ("\u{feff}", ""), ("\u{ad}", "")]),
    ("typographic quotes", &[("\u{201c}", "\""), ("\u{201d}", "\""), ("\u{2018}", "'"), ("\u{2019}", "'")]),
    ("typographic dashes", &[("\u{2011}", "-"), ("\u{2013}", "-"), ("\u{2014}", "--"), ("\u{2212}", "-")]),
    ("HTML entities", &[("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&#39;", "'"), ("&amp;", "&")]),
];

pub fn clean(bytes: &[u8], notes: &mut Vec<String>) -> String {
    let mut text = String::from_utf8_lossy(bytes)
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    for (what, replacements) in REPAIRS {
        let count: usize = replacements.iter().map(|(old, _)| text.matches(old).count()).sum();
        if count > 0 {
            text = replacements.iter().fold(text, |text, (old, new)| text.replace(old, new));
            notes.push(format!("replaced {what} ({count})"));
        }
    }
    text
}

/// A line without its indent and the marks of a quotation or a patch.
pub fn unquoted(line: &str) -> &str {
    let line = line.trim_start_matches(['>', ' ', '\t']);
    line.strip_prefix('+').unwrap_or(line).trim()
}
