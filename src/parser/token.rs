//! The shapes of tokens, as nom parsers. Their error type is `()`, since one that allocates or
//! carries a position costs more than the parsing.

use std::borrow::Cow;

use nom::Parser;
use nom::bytes::complete::{tag, take_until, take_while, take_while1};
use nom::character::complete::{char, digit0, digit1, hex_digit1, one_of};
use nom::combinator::{opt, recognize};
use nom::sequence::{delimited, preceded};

pub(super) type Lexed<'a, T> = nom::IResult<&'a [u8], T, ()>;

const WORD: u8 = 1;
const NAME: u8 = 2;
const BLANK: u8 = 4;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => WORD | NAME,
            b'-' | b'$' | b'.' => NAME,
            b' ' | b'\t' | b'\r' | b'\n' | 0 | b';' | b'/' => BLANK,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline(always)]
pub(super) fn is_word_byte(byte: u8) -> bool {
    CLASSES[usize::from(byte)] & WORD != 0
}

#[inline(always)]
pub(super) fn is_name_byte(byte: u8) -> bool {
    CLASSES[usize::from(byte)] & NAME != 0
}

/// Whether white space or a comment may start with this byte.
#[inline(always)]
pub(super) fn starts_blank(byte: u8) -> bool {
    CLASSES[usize::from(byte)] & BLANK != 0
}

/// `input` without the white space and comments at its start.
pub(super) fn after_blanks(mut input: &[u8]) -> &[u8] {
    loop {
        input = match input {
            [b'\n', b' ', b' ', rest @ ..] | [b'\n', rest @ ..]
                if rest.first().is_none_or(|&byte| !starts_blank(byte)) =>
            {
                return rest;
            }
            _ if let Some(rest) = input.strip_prefix(b"        ") => rest,
            [b' ' | b'\n' | b'\t' | b'\r' | 0, rest @ ..] => rest,
            [b';', rest @ ..] => memchr::memchr2(b'\n', b'\r', rest).map_or(&[], |end| &rest[end..]),
            [b'/', b'*', ..] if let Ok((rest, _)) = block_comment(input) => rest,
            _ => return input,
        };
    }
}

fn block_comment(input: &[u8]) -> Lexed<'_, &[u8]> {
    delimited(tag("/*"), take_until("*/"), tag("*/")).parse(input)
}

/// A keyword, or nothing.
#[inline(always)]
pub(super) fn word(input: &[u8]) -> Lexed<'_, &[u8]> {
    take_while(is_word_byte)(input)
}

/// A name without quotes, or a number.
#[inline(always)]
pub(super) fn bare_name(input: &[u8]) -> Lexed<'_, &[u8]> {
    take_while1(is_name_byte)(input)
}

/// What follows the `!` of an attachment or of named metadata, which has escapes but no quotes.
#[inline]
pub(super) fn metadata_name(input: &[u8]) -> Lexed<'_, &[u8]> {
    preceded(char('!'), take_while1(|byte| is_name_byte(byte) || byte == b'\\')).parse(input)
}

/// Numbers are much of a module and their lengths vary, so a short one is read with no branch on
/// its digits: all eight bytes at once.
#[inline(always)]
pub(super) fn unsigned(input: &[u8]) -> Lexed<'_, u64> {
    const EACH_BYTE: u64 = u64::MAX / 255;
    let Some(&chunk) = input.first_chunk() else { return long_unsigned(input) };
    let values = u64::from_le_bytes(chunk) ^ (EACH_BYTE * u64::from(b'0'));
    let above_nine = (values | values.wrapping_add(EACH_BYTE * (0x80 - 10))) & (EACH_BYTE * 0x80);
    match above_nine.trailing_zeros() / 8 {
        0 => Err(nom::Err::Error(())),
        8 => long_unsigned(input),
        len => {
            let digits = values << (64 - 8 * len);
            let pairs = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
            let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
            Ok((&input[len as usize..], (fours.wrapping_mul(10_000) + (fours >> 32)) & 0xffff_ffff))
        }
    }
}

#[inline(never)]
fn long_unsigned(input: &[u8]) -> Lexed<'_, u64> {
    nom::character::complete::u64(input)
}

/// A decimal integer of any size.
pub(super) fn integer(input: &[u8]) -> Lexed<'_, &[u8]> {
    recognize((opt(char('-')), digit1)).parse(input)
}

/// `u0xFF` or `s0xFF`: whether it is signed, and the digits.
pub(super) fn hex_integer(input: &[u8]) -> Lexed<'_, (bool, &[u8])> {
    (one_of("us").map(|sign| sign == 's'), preceded(tag("0x"), hex_digit1)).parse(input)
}

pub(super) fn decimal_float(input: &[u8]) -> Lexed<'_, &[u8]> {
    let exponent = (one_of("eE"), opt(one_of("+-")), digit1);
    recognize((opt(one_of("+-")), digit1, char('.'), digit0, opt(exponent))).parse(input)
}

/// The letter that names the format, if it is not `double`, and the digits.
pub(super) fn hex_float(input: &[u8]) -> Lexed<'_, (Option<char>, &[u8])> {
    preceded(tag("0x"), (opt(one_of("KLMHR")), hex_digit1)).parse(input)
}

/// What stands between two quotes, with its escapes undone.
#[inline]
pub(super) fn string(input: &[u8]) -> Lexed<'_, Cow<'_, [u8]>> {
    let (inside, _) = char('"')(input)?;
    let stop = memchr::memchr2(b'"', b'\\', inside).ok_or(nom::Err::Error(()))?;
    if inside[stop] == b'"' {
        return Ok((&inside[stop + 1..], Cow::Borrowed(&inside[..stop])));
    }
    let end = memchr::memchr(b'"', inside).ok_or(nom::Err::Error(()))?;
    Ok((&inside[end + 1..], unescape(&inside[..end])))
}

/// `\\` is a backslash and `\41` a byte. Any other backslash stands for itself.
pub(super) fn unescape(mut text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'\\') {
        return Cow::Borrowed(text);
    }
    let hex = |digit: u8| char::from(digit).to_digit(16);
    let mut bytes = Vec::with_capacity(text.len());
    while let Some(&first) = text.first() {
        let (byte, len) = match *text {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if let (Some(high), Some(low)) = (hex(high), hex(low)) => {
                ((high * 16 + low) as u8, 3)
            }
            _ => (first, 1),
        };
        bytes.push(byte);
        text = &text[len..];
    }
    Cow::Owned(bytes)
}

/// Any one token, however ill-formed.
pub(super) fn any(input: &[u8]) -> Lexed<'_, &[u8]> {
    let sigil = usize::from(matches!(input.first(), Some(b'%' | b'@' | b'!' | b'#' | b'^' | b'$')));
    let len = match &input[sigil..] {
        [b'"', inside @ ..] => memchr::memchr(b'"', inside).ok_or(nom::Err::Error(()))? + 2,
        [b'/', b'*', ..] if sigil == 0 => return Err(nom::Err::Error(())),
        rest => rest.iter().take_while(|&&byte| is_name_byte(byte) || byte == b'\\').count(),
    };
    nom::bytes::complete::take((sigil + len).max(1))(input)
}
