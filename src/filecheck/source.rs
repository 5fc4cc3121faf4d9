//! Text as FileCheck sees it, places in it, and small tools for scanning it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memmem};

use super::NamedText;

pub struct Source<'a> {
    pub name: &'a str,
    pub text: Cow<'a, [u8]>,
    /// Built for the first message.
    line_starts: OnceCell<Vec<usize>>,
}

/// A mistake in a directive.
#[derive(Debug)]
pub struct SyntaxError<'a> {
    /// A part of the text that was being parsed.
    pub at: &'a [u8],
    pub message: String,
}

pub type Parsed<'a, T> = Result<T, SyntaxError<'a>>;

pub fn fault<T>(at: &[u8], message: impl Into<String>) -> Parsed<'_, T> {
    Err(SyntaxError { at, message: message.into() })
}

impl<'a> Source<'a> {
    pub fn new(name: &'a str, text: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { name, text: text.into(), line_starts: OnceCell::new() }
    }

    /// CRLF becomes LF and, unless `keep_blanks`, each run of spaces and tabs one space.
    pub fn canonical(file: NamedText<'a>, keep_blanks: bool) -> Self {
        let mut text = file.bytes;
        drop_first_of_pairs(&mut text, b"\r\n");
        if !keep_blanks {
            if memchr(b'\t', &text).is_some() {
                text.iter_mut().for_each(|byte| *byte = if *byte == b'\t' { b' ' } else { *byte });
            }
            drop_first_of_pairs(&mut text, b"  ");
        }
        Self::new(file.name, text)
    }

    /// Where `part`, which is a slice of the text, lies in it.
    pub fn span_of(&self, part: &[u8]) -> Range<usize> {
        let start = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr()).min(self.text.len());
        start..(start + part.len()).min(self.text.len())
    }

    pub fn line_count(&self) -> usize {
        self.line_starts().len()
    }

    /// From zero. The end of the text belongs to its last line.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) - 1
    }

    /// Without its newline.
    pub fn line_span(&self, line: usize) -> Range<usize> {
        let start = self.line_starts()[line];
        let last_end = self.text.len() - usize::from(self.text.ends_with(b"\n"));
        start..self.line_starts().get(line + 1).map_or(last_end, |next| next - 1)
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let later = memchr_iter(b'\n', &self.text).map(|newline| newline + 1);
            std::iter::once(0).chain(later.filter(|&start| start < self.text.len())).collect()
        })
    }
}

/// Removes each byte that starts `pair`. What lies between is moved in long stretches.
fn drop_first_of_pairs(text: &mut Vec<u8>, pair: &[u8; 2]) {
    let finder = memmem::Finder::new(pair);
    let Some(mut kept) = finder.find(text) else { return };
    let mut at = kept;
    while at < text.len() {
        while text[at..].first_chunk() == Some(pair) {
            at += 1;
        }
        let len = finder.find(&text[at..]).unwrap_or(text.len() - at);
        text.copy_within(at..at + len, kept);
        (at, kept) = (at + len, kept + len);
    }
    text.truncate(kept);
}

#[inline]
pub fn is_blank(byte: u8) -> bool {
    (byte == b' ') | (byte == b'\t')
}

/// What prefixes are made of.
#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}

/// Takes the bytes that satisfy `accept` off the front of `rest`.
#[inline]
pub fn take_while<'a>(rest: &mut &'a [u8], accept: impl Fn(u8) -> bool) -> &'a [u8] {
    let (taken, after) = rest.split_at(rest.iter().position(|&byte| !accept(byte)).unwrap_or(rest.len()));
    *rest = after;
    taken
}

/// Takes `prefix` off the front of `rest`, if it is there.
#[inline]
pub fn eat(rest: &mut &[u8], prefix: &str) -> bool {
    rest.strip_prefix(prefix.as_bytes()).map(|after| *rest = after).is_some()
}

/// Takes a decimal number off the front of `rest`. `None` if there is none, or it is too large.
pub fn take_number(rest: &mut &[u8]) -> Option<usize> {
    str::from_utf8(take_while(rest, |byte| byte.is_ascii_digit())).ok()?.parse().ok()
}

#[inline]
pub fn trim_blanks(mut text: &[u8]) -> &[u8] {
    take_while(&mut text, is_blank);
    trim_end_blanks(text)
}

#[inline]
pub fn trim_end_blanks(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|&byte| !is_blank(byte)).map_or(0, |last| last + 1)]
}

/// For a message: a tab becomes a space, and nothing can steer the terminal.
pub fn printable(bytes: &[u8]) -> String {
    let visible = |c: char| match c {
        '\t' => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    String::from_utf8_lossy(bytes).chars().map(visible).collect()
}
