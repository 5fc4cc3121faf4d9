//! Lines that look like directives but are none, and so check nothing.

use std::cell::OnceCell;

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::Options;
use super::directive::SUFFIXES;
use super::source::{is_word_byte, take_while};

/// A longer word is no slip of a directive.
const MAX_WORD: usize = 100;

pub struct NearMisses<'a> {
    text: &'a [u8],
    prefixes: Vec<&'a str>,
    /// The words on RUN lines, among which are the prefixes of the file's other runs.
    run_words: OnceCell<FxHashSet<&'a [u8]>>,
}

impl<'a> NearMisses<'a> {
    pub fn new(text: &'a [u8], options: &'a Options) -> Self {
        Self { text, prefixes: options.prefixes(), run_words: OnceCell::new() }
    }

    /// The word at fault and the message, for a line that has no directive.
    pub fn in_line(&self, line: &'a [u8]) -> Option<(&'a [u8], String)> {
        let mut rest = line;
        let lead =
            take_while(&mut rest, |byte| matches!(byte, b' ' | b'\t' | b';' | b'/' | b'#' | b'*' | 0x80..));
        let word =
            str::from_utf8(take_while(&mut rest, is_word_byte)).ok().filter(|word| word.len() <= MAX_WORD)?;
        let (stem, suffix) = split_suffix(word);
        let advice = if rest.starts_with(b":") {
            // A lower-case word with no comment sign is a label of the program.
            let is_label =
                lead.trim_ascii().is_empty() && !word.starts_with(|c: char| c.is_ascii_uppercase());
            if is_label {
                return None;
            }
            format!("did you mean '{}:'?", self.correction(word).filter(|_| !self.is_on_run_line(stem))?)
        } else if !self.prefixes.contains(&stem) {
            return None;
        } else if rest.starts_with(b"{") {
            "the only modifier is {LITERAL}, and a colon must follow it".into()
        } else if !suffix.is_empty()
            || (stem.contains("CHECK") && !lead.trim_ascii().is_empty())
            || rest.starts_with(b" :")
        {
            "a colon must come straight after it".into()
        } else {
            return None;
        };
        Some((word.as_bytes(), format!("'{word}' is not a directive, so this line checks nothing: {advice}")))
    }

    fn correction(&self, word: &str) -> Option<String> {
        let (stem, suffix) = split_suffix(word);
        self.prefixes.iter().find_map(|prefix| match word.strip_prefix(prefix) {
            Some("-COUNT") => Some(format!("{word}-<n>")),
            Some(rest) if rest.len() > 2 => {
                let rest = rest.trim_start_matches(['-', '_']).to_ascii_uppercase();
                let (name, _) = SUFFIXES.iter().find(|(name, _)| is_slip(&rest, name))?;
                Some(format!("{prefix}-{name}"))
            }
            _ => {
                let is_prose = suffix.is_empty() && stem.bytes().any(|byte| byte.is_ascii_lowercase());
                // CHECK1 and CHECK-A are other prefixes.
                let is_sibling = stem.starts_with(prefix) || stem.bytes().any(|byte| byte.is_ascii_digit());
                let is_near =
                    prefix.len() > 3 && is_slip(&stem.to_ascii_uppercase(), &prefix.to_ascii_uppercase());
                (is_near && !is_prose && !is_sibling)
                    .then(|| format!("{prefix}{}", suffix.to_ascii_uppercase()))
            }
        })
    }

    fn is_on_run_line(&self, word: &str) -> bool {
        let words = self.run_words.get_or_init(|| {
            let run_lines =
                self.text.split(|&byte| byte == b'\n').filter(|line| memmem::find(line, b"RUN:").is_some());
            run_lines.flat_map(|line| line.split(|&byte| !is_word_byte(byte))).collect()
        });
        words.contains(word.as_bytes())
    }
}

/// `CHECK-NEXT` gives `CHECK` and `-NEXT`; a word with no suffix that we know stays whole.
fn split_suffix(word: &str) -> (&str, &str) {
    match word.rsplit_once('-') {
        Some((stem, last)) if SUFFIXES.iter().any(|(name, _)| name.eq_ignore_ascii_case(last)) => {
            word.split_at(stem.len())
        }
        _ => (word, ""),
    }
}

fn is_slip(word: &str, meant: &str) -> bool {
    word.len().abs_diff(meant.len()) <= 1 && strsim::osa_distance(word, meant) <= 1
}
