//! The buffer that one thread prints into, and the spelling of names, numbers and strings.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::numbering::Numbering;
use crate::ir::{AttrSet, Const, Context, Md, Symbol, Type};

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
    Node(Md),
    MetadataName(Symbol),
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

    /// The first `len` bytes of `padded`. Copying a fixed length is much faster than a call.
    #[inline(always)]
    pub fn put_padded<const N: usize>(&mut self, padded: &[u8; N], len: usize) {
        let end = self.out.len() + len;
        self.out.extend_from_slice(padded);
        self.out.truncate(end);
    }

    #[inline(always)]
    pub fn number(&mut self, number: impl itoa::Integer + TryInto<u32>) {
        match number.try_into() {
            Ok(short @ ..100_000_000) => self.short_number(short),
            _ => self.long_number(number),
        }
    }

    /// Numbers are much of a module, so this works out all eight digits at once, one in each byte.
    #[inline]
    fn short_number(&mut self, number: u32) {
        let fours = u64::from(number / 10_000) | u64::from(number % 10_000) << 32;
        let hundreds = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
        let pairs = (fours - 100 * hundreds) << 16 | hundreds;
        let tens = ((pairs * 103) >> 10) & 0x000f_000f_000f_000f;
        let digits = (pairs - 10 * tens) << 8 | tens;
        let zeros = (digits | 1 << 56).trailing_zeros() / 8;
        let text = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * zeros);
        self.put_padded(&text.to_le_bytes(), 8 - zeros as usize);
    }

    #[inline(never)]
    fn long_number(&mut self, number: impl itoa::Integer) {
        self.put(itoa::Buffer::new().format(number));
    }

    #[inline(always)]
    pub fn labelled(&mut self, before: &str, number: impl itoa::Integer + TryInto<u32>, after: &str) {
        self.put(before);
        self.number(number);
        self.put(after);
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
        if is_bare(name) { self.put(name) } else { self.string(name) }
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

#[inline]
fn is_bare(name: &[u8]) -> bool {
    const fn is_plain(byte: u8) -> bool {
        byte.is_ascii_alphanumeric() | (byte == b'-') | (byte == b'.') | (byte == b'_')
    }
    static PLAIN: [bool; 256] = {
        let (mut plain, mut byte) = ([false; 256], 0);
        while byte < 128 {
            plain[byte as usize] = is_plain(byte);
            byte += 1;
        }
        plain
    };
    let (chunks, rest) = name.as_chunks::<16>();
    name.first().is_some_and(|first| !first.is_ascii_digit())
        && chunks.iter().all(|chunk| all(chunk, is_plain))
        && rest.iter().all(|&byte| PLAIN[usize::from(byte)])
}

/// What prints text, and so can print lists.
pub(super) trait Lists: Sized {
    fn comma(&mut self);

    #[inline]
    fn separated<T>(&mut self, items: impl IntoIterator<Item = T>, mut print: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.comma();
            }
            print(self, item);
        }
    }
}

impl Lists for Printer<'_> {
    #[inline]
    fn comma(&mut self) {
        self.put(", ");
    }
}
