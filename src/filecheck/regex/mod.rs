//! POSIX extended regular expressions, with the longest-match rule and back-references.
//!
//! A regex is a flat list of nodes, so a pattern can put its text and its regexes end to end and
//! search at once, with nothing to compile. A group is a range of that list.

mod parse;
mod search;

use std::ops::Range;

pub use search::{Step, TooCostly, find_text, search};

pub struct Regex {
    pub nodes: Vec<Node>,
    /// How many groups FileCheck would count, which bounds its back-references.
    pub group_count: usize,
}

pub enum Node {
    /// From `min` to `max` bytes of a set.
    Run {
        set: ByteSet,
        min: usize,
        max: usize,
    },
    Assert(Assertion),
    Either(Vec<Vec<Node>>),
    Repeat {
        body: Vec<Node>,
        min: usize,
        max: usize,
    },
    /// The text that these nodes of the regex matched. Never inside `Either` or `Repeat`.
    Again(Range<usize>),
}

#[derive(Clone, Copy)]
pub enum Assertion {
    LineStart,
    LineEnd,
    WordStart,
    WordEnd,
}

/// As a `max`: no limit.
const UNBOUNDED: usize = usize::MAX;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct ByteSet([u64; 4]);

impl ByteSet {
    /// What `.` matches.
    const NOT_NEWLINE: Self = Self([!(1 << b'\n'), !0, !0, !0]);

    fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 != 0
    }

    fn insert(&mut self, byte: u8) {
        self.0[usize::from(byte / 64)] |= 1 << (byte % 64);
    }

    /// A negated set never matches a newline.
    fn negated(self) -> Self {
        Self(std::array::from_fn(|word| !self.0[word] & Self::NOT_NEWLINE.0[word]))
    }

    /// How many bytes at the start of `text` are in the set.
    fn run_len(&self, text: &[u8]) -> usize {
        let end = if *self == Self::NOT_NEWLINE {
            memchr::memchr(b'\n', text)
        } else {
            text.iter().position(|&byte| !self.contains(byte))
        };
        end.unwrap_or(text.len())
    }
}

impl Node {
    fn can_match_newline(&self) -> bool {
        match self {
            Self::Run { set, .. } => set.contains(b'\n'),
            Self::Assert(_) | Self::Again(_) => false,
            Self::Either(branches) => branches.iter().flatten().any(Self::can_match_newline),
            Self::Repeat { body, .. } => body.iter().any(Self::can_match_newline),
        }
    }
}

impl Assertion {
    fn holds(self, text: &[u8], at: usize) -> bool {
        let (before, after) = (text[..at].last(), text.get(at));
        let is_word =
            |byte: Option<&u8>| byte.is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        match self {
            Self::LineStart => before.is_none_or(|&byte| byte == b'\n'),
            Self::LineEnd => after.is_none_or(|&byte| byte == b'\n'),
            Self::WordStart => !is_word(before) && is_word(after),
            Self::WordEnd => is_word(before) && !is_word(after),
        }
    }
}
