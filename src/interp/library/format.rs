//! The conversions of `printf`.

use super::Request;
use crate::interp::shape::Piece;
use crate::interp::stop::{Stop, unsupported};
use crate::interp::word::Word;
use crate::ir::FloatKind;
use crate::ir::fold::Float;
use crate::ir::fold::word::{signed, truncate};

/// The largest width or precision.
const MAX_FIELD: usize = 60_000;

/// Where the next value is.
pub enum Arguments {
    /// An index in the words of the call.
    From(usize),
    InMemory(Word),
}

impl Arguments {
    fn next(&mut self, call: &mut Request, piece: Piece) -> Result<Word, Stop> {
        match self {
            Self::From(index) => call.word(std::mem::replace(index, *index + 1)),
            Self::InMemory(cursor) => Ok(call.machine.take_vararg(cursor, &[piece])?[0]),
        }
    }

    fn bits(&mut self, call: &mut Request, width: u8) -> Result<u64, Stop> {
        Ok(truncate(width.into(), self.next(call, Piece::int(width))?.require("a value to print")?))
    }
}

/// What stands between a `%` and its conversion letter.
#[derive(Default)]
struct Spec<'t> {
    flags: &'t [u8],
    is_left: bool,
    width: usize,
    precision: Option<usize>,
    length: &'t [u8],
}

pub fn format(call: &mut Request, mut template: &[u8], mut arguments: Arguments) -> Result<Vec<u8>, Stop> {
    let mut text = Vec::new();
    loop {
        text.extend(take_while(&mut template, |byte| byte != b'%'));
        if template.split_off_first().is_none() {
            return Ok(text);
        }
        let spec = read_spec(call, &mut template, &mut arguments)?;
        let letter = template.split_off_first().copied().unwrap_or(b'?');
        let field = spec.convert(call, letter, &mut arguments)?;
        call.machine.charge(field.len() as u64)?;
        text.extend(field);
    }
}

fn take_while<'t>(template: &mut &'t [u8], accepts: impl Fn(u8) -> bool) -> &'t [u8] {
    let taken;
    (taken, *template) = template.split_at(template.iter().take_while(|&&byte| accepts(byte)).count());
    taken
}

fn read_spec<'t>(
    call: &mut Request,
    template: &mut &'t [u8],
    arguments: &mut Arguments,
) -> Result<Spec<'t>, Stop> {
    let flags = take_while(template, |byte| b"-+ #0'".contains(&byte));
    let mut count = |template: &mut &[u8]| {
        let count = match take_while(template, |byte| byte == b'*' || byte.is_ascii_digit()) {
            b"*" => signed(32, arguments.bits(call, 32)?),
            digits => digits
                .iter()
                .fold(0i64, |count, digit| count.saturating_mul(10).saturating_add((digit % 16).into())),
        };
        if count.unsigned_abs() > MAX_FIELD as u64 {
            unsupported("so wide a field in printf")
        } else {
            Ok(count)
        }
    };
    let width = count(template)?;
    let has_precision = !take_while(template, |byte| byte == b'.').is_empty();
    let precision = if has_precision { usize::try_from(count(template)?).ok() } else { None };
    let length = take_while(template, |byte| b"hlLqjzt".contains(&byte));
    Ok(Spec {
        flags,
        is_left: width < 0 || flags.contains(&b'-'),
        width: width.unsigned_abs() as usize,
        precision,
        length,
    })
}

impl Spec<'_> {
    fn convert(&self, call: &mut Request, letter: u8, arguments: &mut Arguments) -> Result<Vec<u8>, Stop> {
        let pointer = call.machine.pointer_piece();
        let mut field = match letter.to_ascii_lowercase() {
            b'%' => return Ok(vec![b'%']),
            b'c' => self.pad("", &[arguments.bits(call, 32)? as u8], false),
            b's' => {
                let string = arguments.next(call, pointer)?;
                self.pad(
                    "",
                    &call.string_at(string, self.precision.map_or(u64::MAX, |most| most as u64))?,
                    false,
                )
            }
            b'p' => match arguments.bits(call, pointer.width)? {
                0 => self.pad("", b"(nil)", false),
                address => self.pad("0x", format!("{address:x}").as_bytes(), false),
            },
            b'd' | b'i' | b'u' | b'o' | b'x' => {
                let width = match self.length {
                    b"hh" => 8,
                    b"h" => 16,
                    b"" => 32,
                    b"l" | b"z" | b"t" => pointer.width,
                    _ => 64,
                };
                self.integer(
                    letter.to_ascii_lowercase(),
                    width.into(),
                    truncate(width.into(), arguments.bits(call, width.max(32))?),
                )
            }
            b'f' | b'e' | b'g' | b'a' => {
                let mut value = Float { kind: FloatKind::Double, bits: arguments.bits(call, 64)?.into() };
                if self.length == b"L" {
                    value = Float {
                        kind: FloatKind::X86Fp80,
                        bits: u128::from(arguments.bits(call, 16)?) << 64 | value.bits,
                    };
                }
                self.float(letter.to_ascii_lowercase(), value.to_f64())
            }
            _ => return unsupported(format!("`%{}` in printf", letter.escape_ascii())),
        };
        if b"XFEGA".contains(&letter) {
            field.make_ascii_uppercase();
        }
        Ok(field)
    }

    fn has(&self, flag: u8) -> bool {
        self.flags.contains(&flag)
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        [(is_negative, "-"), (self.has(b'+'), "+"), (self.has(b' '), " ")]
            .into_iter()
            .find(|entry| entry.0)
            .map_or("", |entry| entry.1)
    }

    /// Zeros go between the prefix and the body.
    fn pad(&self, prefix: &str, body: &[u8], may_use_zeros: bool) -> Vec<u8> {
        let (prefix, missing) = (prefix.as_bytes(), self.width.saturating_sub(prefix.len() + body.len()));
        if self.is_left {
            [prefix, body, &vec![b' '; missing]].concat()
        } else if may_use_zeros && self.has(b'0') {
            [prefix, &vec![b'0'; missing], body].concat()
        } else {
            [&vec![b' '; missing], prefix, body].concat()
        }
    }

    fn integer(&self, letter: u8, width: u32, bits: u64) -> Vec<u8> {
        let (value, is_alternate) = (signed(width, bits), self.has(b'#') && bits != 0);
        let (prefix, digits) = match letter {
            b'u' => ("", bits.to_string()),
            b'o' => ("", format!("{}{bits:o}", if is_alternate { "0" } else { "" })),
            b'x' => (if is_alternate { "0x" } else { "" }, format!("{bits:x}")),
            _ => (self.sign(value < 0), value.unsigned_abs().to_string()),
        };
        let digits = format!("{:0>1$}", if bits == 0 { "" } else { &digits }, self.precision.unwrap_or(1));
        self.pad(prefix, digits.as_bytes(), self.precision.is_none())
    }

    fn float(&self, letter: u8, value: f64) -> Vec<u8> {
        let (sign, size, precision) =
            (self.sign(value.is_sign_negative()), value.abs(), self.precision.unwrap_or(6));
        let body = match letter {
            _ if !value.is_finite() => {
                return self.pad(sign, if value.is_nan() { b"nan" } else { b"inf" }, false);
            }
            b'a' => return self.pad(&format!("{sign}0x"), self.hexadecimal(size).as_bytes(), true),
            b'f' => self.with_point(format!("{size:.precision$}")),
            b'e' => {
                let (digits, exponent) = scientific(size, precision);
                format!("{}e{exponent:+03}", self.with_point(digits))
            }
            _ => self.shortest(size, precision.max(1)),
        };
        self.pad(sign, body.as_bytes(), true)
    }

    fn with_point(&self, digits: String) -> String {
        if self.has(b'#') && !digits.contains('.') { digits + "." } else { digits }
    }

    /// `%g`.
    fn shortest(&self, size: f64, significant: usize) -> String {
        let tidy = |digits: String| match self.has(b'#') || !digits.contains('.') {
            true => self.with_point(digits),
            false => digits.trim_end_matches('0').trim_end_matches('.').into(),
        };
        match scientific(size, significant - 1) {
            (_, exponent) if (-4..significant as i32).contains(&exponent) => {
                tidy(format!("{size:.*}", (significant as i32 - 1 - exponent) as usize))
            }
            (digits, exponent) => format!("{}e{exponent:+03}", tidy(digits)),
        }
    }

    /// `%a`, without its prefix.
    fn hexadecimal(&self, size: f64) -> String {
        const DIGITS: usize = 13;
        let (biased, fraction) = ((size.to_bits() >> 52) as i32, truncate(52, size.to_bits()));
        let exponent = if size == 0.0 { 0 } else { biased.max(1) - 1023 };
        let kept = self.precision.unwrap_or(DIGITS).min(DIGITS);
        let mantissa = (u64::from(biased != 0) << 52 | fraction) as f64 / 16f64.powi((DIGITS - kept) as i32);
        let digits = format!("{:01$x}", mantissa.round_ties_even() as u64, kept + 1);
        let fraction = format!("{:0<1$}", digits[1..].trim_end_matches('0'), self.precision.unwrap_or(0));
        format!("{}{}{fraction}p{exponent:+}", &digits[..1], if fraction.is_empty() { "" } else { "." })
    }
}

/// The digits with one before the point, and the power of ten.
fn scientific(size: f64, precision: usize) -> (String, i32) {
    let text = format!("{size:.precision$e}");
    let (digits, exponent) = text.split_once('e').expect("the format has an exponent");
    (digits.into(), exponent.parse().expect("the exponent is a number"))
}
