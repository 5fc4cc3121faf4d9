//! A position in the source, which moves a token at a time.
//!
//! There is no token stream. The grammar looks at the next byte, and asks for the token that it
//! expects there.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use super::error::{ParseError, Result, error, quoted};
use super::token::{self, Lexed};

/// What follows `%`, `@` or `$`, or stands before the colon of a label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Name<'a> {
    Number(u32),
    Text(Cow<'a, [u8]>),
}

impl Name<'_> {
    /// Empty for a number.
    pub fn text(&self) -> &[u8] {
        if let Self::Text(text) = self { text } else { &[] }
    }
}

/// In one step, where the derived one takes three.
impl Hash for Name<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match self {
            Self::Number(number) => hasher.write_u32(*number),
            Self::Text(text) => hasher.write(text),
        }
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => quoted(text).trim_matches('`').fmt(formatter),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    /// Starts at a token, or is empty.
    rest: &'a [u8],
    /// The offset in the source at which `rest` ends.
    end: usize,
}

impl<'a> Lexer<'a> {
    #[inline]
    pub fn new(source: &'a [u8], span: Range<usize>) -> Self {
        let mut lexer = Self { rest: &[], end: span.end };
        lexer.resume(&source[span]);
        lexer
    }

    #[inline(always)]
    pub fn offset(&self) -> usize {
        self.end - self.rest.len()
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// The text from where `earlier` stood to here.
    #[inline(always)]
    pub fn since(&self, earlier: Self) -> &'a [u8] {
        &earlier.rest[..earlier.rest.len() - self.rest.len()]
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.rest.first().copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn peek_second(&self) -> u8 {
        self.rest.get(1).copied().unwrap_or(0)
    }

    /// Moves to the first token of `rest`. Nearly all tokens follow no blank or one space.
    #[inline(always)]
    fn resume(&mut self, rest: &'a [u8]) {
        let rest = rest.strip_prefix(b" ").unwrap_or(rest);
        self.rest = match rest.first() {
            Some(&byte) if token::starts_blank(byte) => token::after_blanks(rest),
            _ => rest,
        };
    }

    /// Moves past a token of `len` bytes.
    #[inline(always)]
    pub fn skip(&mut self, len: usize) {
        self.resume(&self.rest[len..]);
    }

    /// Takes the next token if it has this shape.
    #[inline(always)]
    pub fn take<T>(&mut self, shape: impl FnOnce(&'a [u8]) -> Lexed<'a, T>) -> Option<T> {
        let (rest, value) = shape(self.rest).ok()?;
        self.resume(rest);
        Some(value)
    }

    #[inline(always)]
    pub fn eat(&mut self, punctuation: u8) -> bool {
        let found = self.peek() == punctuation;
        if found {
            self.skip(1);
        }
        found
    }

    #[inline(always)]
    pub fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected_token(&[punctuation])) }
    }

    #[inline(always)]
    pub fn at_word(&self, word: &str) -> bool {
        let rest = self.rest.strip_prefix(word.as_bytes());
        rest.is_some_and(|rest| !rest.first().is_some_and(|&byte| token::is_word_byte(byte)))
    }

    #[inline(always)]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.at_word(word);
        if found {
            self.skip(word.len());
        }
        found
    }

    #[inline(always)]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_token(word.as_bytes())) }
    }

    /// Takes a comma and `word` together, or neither.
    #[inline(always)]
    pub fn eat_comma_and(&mut self, word: &str) -> bool {
        let mut ahead = *self;
        let found = ahead.eat(b',') && ahead.eat_word(word);
        if found {
            *self = ahead;
        }
        found
    }

    /// Takes a comma, unless it is the one before an attachment.
    #[inline(always)]
    pub fn eat_list_comma(&mut self) -> bool {
        let mut ahead = *self;
        let found = ahead.eat(b',') && ahead.peek() != b'!';
        if found {
            *self = ahead;
        }
        found
    }

    /// Empty if the next token is no word.
    #[inline(always)]
    pub fn peek_word(&self) -> &'a [u8] {
        token::word(self.rest).map_or(&[], |(_, word)| word)
    }

    /// Takes the next word if `meaning` knows it.
    #[inline(always)]
    pub fn keyword<T>(&mut self, meaning: impl FnOnce(&'a [u8]) -> Option<T>) -> Option<T> {
        let word = self.peek_word();
        let found = meaning(word)?;
        self.skip(word.len());
        Some(found)
    }

    #[inline(always)]
    pub fn expect_keyword<T>(
        &mut self,
        what: &str,
        meaning: impl FnOnce(&'a [u8]) -> Option<T>,
    ) -> Result<T> {
        self.keyword(meaning).ok_or_else(|| self.expected(what))
    }

    #[inline(always)]
    pub fn number<T: TryFrom<u64>>(&mut self) -> Result<T> {
        let start = *self;
        self.take(token::unsigned).and_then(|number| number.try_into().ok()).ok_or_else(|| start.bad_number())
    }

    /// A number that follows a sigil with no space: `!7`, `#7`.
    #[inline(always)]
    pub fn sigil_number(&mut self) -> Result<u32> {
        self.rest = &self.rest[1..];
        self.number()
    }

    /// `(7)`
    pub fn number_in_parentheses<T: TryFrom<u64>>(&mut self) -> Result<T> {
        self.expect(b'(')?;
        let number = self.number()?;
        self.expect(b')')?;
        Ok(number)
    }

    #[inline]
    pub fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        self.take(token::string).ok_or_else(|| self.expected("a string in quotes"))
    }

    /// A name after `sigil`, which is `%`, `@` or `$`.
    #[inline(always)]
    pub fn name(&mut self, sigil: u8) -> Result<Name<'a>> {
        if self.peek() != sigil {
            return Err(self.expected(&format!("a name that starts with `{}`", char::from(sigil))));
        }
        self.rest = &self.rest[1..];
        self.name_without_sigil()
    }

    #[inline(always)]
    pub fn name_without_sigil(&mut self) -> Result<Name<'a>> {
        if let Ok((rest, number)) = token::unsigned(self.rest)
            && !rest.first().is_some_and(|&byte| token::is_name_byte(byte))
        {
            let number = number.try_into().map_err(|_| self.bad_number())?;
            self.resume(rest);
            return Ok(Name::Number(number));
        }
        match self.take(token::bare_name) {
            Some(text) => Ok(Name::Text(Cow::Borrowed(text))),
            None => self.quoted_name(),
        }
    }

    fn quoted_name(&mut self) -> Result<Name<'a>> {
        let start = *self;
        match self.take(token::string) {
            Some(text) if text.contains(&0) => Err(start.error("a name cannot hold a NUL byte")),
            Some(text) => Ok(Name::Text(text)),
            None => Err(self.expected("a name")),
        }
    }

    /// The name in `!name`.
    #[inline]
    pub fn metadata_name(&mut self) -> Result<Cow<'a, [u8]>> {
        let name = (!self.peek_second().is_ascii_digit()).then(|| self.take(token::metadata_name)).flatten();
        name.map(token::unescape).ok_or_else(|| self.expected("a name that starts with `!`"))
    }

    /// Skips any token. Fails at a string or a comment that does not end.
    pub fn any_token(&mut self) -> Result<&'a [u8]> {
        self.take(token::any).ok_or_else(|| match self.peek() {
            0 => self.expected("more"),
            b'/' => self.error("this comment does not end"),
            _ => self.error("this string does not end"),
        })
    }

    pub fn expect_end(&self) -> Result<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected("a definition or a declaration")) }
    }

    #[cold]
    pub fn error(&self, message: impl Into<String>) -> Box<ParseError> {
        error(self.offset(), message)
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Box<ParseError> {
        match token::any(self.rest) {
            Ok((_, found)) => self.error(format!("expected {what}, found {}", quoted(found))),
            Err(_) => self.error(format!("expected {what}")),
        }
    }

    #[cold]
    fn expected_token(&self, text: &[u8]) -> Box<ParseError> {
        self.expected(&quoted(text))
    }

    #[cold]
    fn bad_number(&self) -> Box<ParseError> {
        match self.peek() {
            b'0'..=b'9' => self.error("this number is too large"),
            _ => self.expected("a number that is not negative"),
        }
    }
}

impl<'a> Name<'a> {
    /// The name of something being defined at `offset`. What has no name takes the number `next`.
    /// Numbers may skip, but not go back.
    #[inline]
    pub fn in_sequence(name: Option<Self>, next: &mut u32, offset: usize) -> Result<Self> {
        let number = match name {
            Some(Self::Text(text)) if !text.is_empty() => return Ok(Self::Text(text)),
            Some(Self::Number(number)) => number,
            _ => *next,
        };
        if number < *next {
            return Err(error(offset, format!("this must be numbered {next} or higher")));
        }
        *next = number.checked_add(1).ok_or_else(|| error(offset, "this number is too large"))?;
        Ok(Self::Number(number))
    }
}
