//! Finds the input line that a failed pattern most resembles, and where the two differ.

use std::ops::Range;

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::pattern::Expanded;
use super::source::{Source, printable};

const MAX_LINES: usize = 5000;
const MAX_LINE_BYTES: usize = 500;

pub struct Nearest {
    /// From zero.
    pub line: usize,
    pub expected: Marked,
    pub actual: Marked,
}

/// A line, and a second line with `^` under the words that differ.
#[derive(Default)]
pub struct Marked {
    pub text: String,
    pub marks: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Token<'a> {
    text: &'a [u8],
    is_wildcard: bool,
}

/// Looks at the lines of `span`, and prefers `likely` if it is about as good as the best.
pub fn nearest(
    pattern: &[Expanded],
    input: &Source,
    span: &Range<usize>,
    likely: Option<usize>,
) -> Option<Nearest> {
    let mut expected = Vec::new();
    for piece in pattern {
        match &piece.value {
            Some(text) => expected.extend(tokens(text)),
            None => expected.push(Token { text: piece.source, is_wildcard: true }),
        }
    }
    expected.truncate(MAX_LINE_BYTES);
    let words: FxHashSet<_> =
        expected.iter().filter(|token| !token.is_wildcard && token.text != b" ").collect();
    let line_text = |line| {
        let whole = input.line_span(line);
        let (start, end) = (whole.start.max(span.start).min(whole.end), whole.end.min(span.end));
        input.text[start..end.clamp(start, start + MAX_LINE_BYTES)].trim_ascii()
    };
    let likeness = |line| {
        let present: FxHashSet<_> = tokens(line_text(line)).collect();
        let shared: usize =
            words.iter().filter(|word| present.contains(word)).map(|word| word.text.len()).sum();
        let total: usize = words.iter().map(|word| word.text.len()).sum();
        let bonus = if Some(line) == likely && !present.is_empty() { 40 } else { 0 };
        100 * shared / total.max(1) + bonus
    };
    let lines = (input.line_of(span.start)..=input.line_of(span.end)).take(MAX_LINES);
    // Of equals, `max` takes the last, and we want the first.
    let (best, std::cmp::Reverse(line)) =
        lines.map(|line| (likeness(line), std::cmp::Reverse(line))).max()?;
    (best >= 30).then(|| compare(line, &expected, &tokens(line_text(line)).collect::<Vec<_>>()))
}

fn compare(line: usize, expected: &[Token], actual: &[Token]) -> Nearest {
    let mut result = Nearest { line, expected: Marked::default(), actual: Marked::default() };
    for change in capture_diff_slices(Algorithm::Myers, expected, actual) {
        let (tag, old, new) = change.as_tag_tuple();
        let is_outside = old.is_empty() && (old.start == 0 || old.start == expected.len());
        let touches_wildcard = expected[old.start.saturating_sub(1)..expected.len().min(old.end + 1)]
            .iter()
            .any(|token| token.is_wildcard);
        let is_explained = touches_wildcard && expected[old.clone()].iter().all(|token| token.is_wildcard);
        let differs = tag != DiffTag::Equal && !is_outside && !is_explained;
        result.expected.push(&expected[old], differs);
        result.actual.push(&actual[new], differs);
    }
    result
}

impl Marked {
    fn push(&mut self, tokens: &[Token], differs: bool) {
        for token in tokens {
            let text = printable(token.text);
            let mark = if differs && !token.is_wildcard { '^' } else { ' ' };
            self.marks.extend(text.chars().map(|_| mark));
            self.text += &text;
        }
    }
}

/// Words, and each other byte by itself.
fn tokens(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | 0x80..);
    text.chunk_by(move |&one, &next| is_word(one) && is_word(next))
        .map(|text| Token { text, is_wildcard: false })
}
