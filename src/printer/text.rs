//! The buffer that one thread prints into, and the spelling of names, numbers and strings.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::numbering::Numbering;
use crate::ir::{AttrSet, Const, Context, Symbol, Type};

/// Its methods are spread over this folder, one file to each part of the grammar.
pub(super) struct Printer<'a> {
    pub cx: &'a Context,
    pub numbering: &'a Numbering,
    pub out: Vec<u8>,
    /// Where in `remembered` the text is of what costs more to spell than to look up.
    known: FxHashMap<Remembered, Range<usize>>,
    remembered: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Remembered {
    Type(Type),
    Const(Const),
    Attributes(AttrSet),
    Comment(AttrSet),
}

const LONGEST_REMEMBERED: usize = 512;

impl<'a> Printer<'a> {
    pub fn new(cx: &'a Context, numbering: &'a Numbering) -> Self {
        Self { cx, numbering, out: Vec::new(), known: FxHashMap::default(), remembered: Vec::new() }
    }

    #[inline(always)]
    pub fn put(&mut self, text: impl AsRef<[u8]>) {
        self.out.extend_from_slice(text.as_ref());
    }

    /// `text` and a space, if `present`.
    #[inline(always)]
    pub fn word_if(&mut self, present: bool, text: &str) {
        if present {
            self.put(text);
            self.put(" ");
        }
    }

    #[inline]
    pub fn number(&mut self, number: impl itoa::Integer) {
        self.put(itoa::Buffer::new().format(number));
    }

    #[inline(always)]
    pub fn labelled(&mut self, before: &str, number: impl itoa::Integer, after: &str) {
        self.put(before);
        self.number(number);
        self.put(after);
    }

    #[inline]
    pub fn separated<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.put(", ");
            }
            print(self, item);
        }
    }

    #[inline]
    pub fn remembering(&mut self, key: Remembered, print: impl FnOnce(&mut Self)) {
        if let Some(range) = self.known.get(&key) {
            return self.out.extend_from_slice(&self.remembered[range.clone()]);
        }
        let start = self.out.len();
        print(self);
        let (text, at) = (&self.out[start..], self.remembered.len());
        if text.len() <= LONGEST_REMEMBERED {
            self.remembered.extend_from_slice(text);
            self.known.insert(key, at..at + text.len());
        }
    }

    /// A name without its sigil, in quotes if it needs them.
    #[inline]
    pub fn name(&mut self, name: &[u8]) {
        let is_plain =
            |byte: u8| byte.is_ascii_alphanumeric() | (byte == b'-') | (byte == b'.') | (byte == b'_');
        if all(name, is_plain) && name.first().is_some_and(|first| !first.is_ascii_digit()) {
            self.put(name);
        } else {
            self.string(name);
        }
    }

    pub fn string(&mut self, text: &[u8]) {
        let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) & (byte != b'"') & (byte != b'\\');
        self.put("\"");
        if all(text, is_plain) {
            self.put(text);
        } else {
            for &byte in text {
                match byte {
                    _ if is_plain(byte) => self.out.push(byte),
                    b'\\' => self.put("\\\\"),
                    _ => self.escape(byte),
                }
            }
        }
        self.put("\"");
    }

    pub fn symbol_string(&mut self, text: Symbol) {
        self.string(&self.cx[text]);
    }

    pub fn escape(&mut self, byte: u8) {
        let digit = |nibble: u8| b"0123456789ABCDEF"[usize::from(nibble)];
        self.put([b'\\', digit(byte >> 4), digit(byte & 15)]);
    }
}

/// Does not stop early, which lets it test many bytes at once.
#[inline(always)]
fn all(bytes: &[u8], test: impl Fn(u8) -> bool) -> bool {
    bytes.iter().fold(true, |all, &byte| all & test(byte))
}
