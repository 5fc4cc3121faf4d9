//! Numeric blocks, `[[#%FORMAT, NAME: == EXPRESSION]]`: their syntax, values and spelling.

use std::fmt;

use num_bigint::{BigInt, Sign};
use num_traits::Zero;

use super::source::{Parsed, eat, fault, is_blank, printable, take_number, take_while, trim_blanks};
use super::variables::{Variable, Variables, take_name};

const MAX_NESTING: usize = 64;
const MAX_PRECISION: usize = 255;
const MAX_BITS: u64 = 1 << 16;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Format {
    conversion: Conversion,
    /// The least number of digits.
    precision: usize,
    has_0x: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(u8)]
enum Conversion {
    #[default]
    Unsigned = b'u',
    Signed = b'd',
    LowerHex = b'x',
    UpperHex = b'X',
}

impl Format {
    /// Matches any number in this format.
    pub fn regex(self) -> String {
        let (sign, letters) = match self.conversion {
            Conversion::Unsigned => ("", ""),
            Conversion::Signed => ("-?", ""),
            Conversion::LowerHex => ("", "a-f"),
            Conversion::UpperHex => ("", "A-F"),
        };
        match self.precision {
            0 => format!("{sign}{}[0-9{letters}]+", self.prefix()),
            least => {
                format!("{sign}{}([1-9{letters}][0-9{letters}]*)?[0-9{letters}]{{{least}}}", self.prefix())
            }
        }
    }

    pub fn write(self, value: &BigInt) -> Result<String, String> {
        let is_negative = value.sign() == Sign::Minus;
        if is_negative && self.conversion != Conversion::Signed {
            return Err(format!("the value {value} is negative, which {self} cannot show; use %d"));
        }
        let mut digits = value.magnitude().to_str_radix(self.radix());
        if self.conversion == Conversion::UpperHex {
            digits.make_ascii_uppercase();
        }
        let sign = if is_negative { "-" } else { "" };
        Ok(format!("{sign}{}{digits:0>least$}", self.prefix(), least = self.precision))
    }

    /// `text` has matched [`Self::regex`] or what [`Self::write`] gave.
    pub fn read(self, text: &[u8]) -> Result<BigInt, String> {
        let digits = text.get(self.prefix().len()..).filter(|digits| digits.len() as u64 <= MAX_BITS / 4);
        digits.and_then(|digits| BigInt::parse_bytes(digits, self.radix())).ok_or_else(too_large)
    }

    fn radix(self) -> u32 {
        if matches!(self.conversion, Conversion::LowerHex | Conversion::UpperHex) { 16 } else { 10 }
    }

    fn prefix(self) -> &'static str {
        if self.has_0x { "0x" } else { "" }
    }

    /// Also tells whether `text` names a conversion.
    fn parse(text: &[u8]) -> Parsed<'_, (Self, bool)> {
        let mut rest = text;
        let has_percent = eat(&mut rest, "%");
        let has_0x = eat(&mut rest, "#");
        let precision = if eat(&mut rest, ".") { take_number(&mut rest) } else { Some(0) };
        let Some(precision) = precision.filter(|&precision| precision <= MAX_PRECISION) else {
            return fault(text, format!("expected a precision of at most {MAX_PRECISION} after the '.'"));
        };
        let conversion = match rest {
            b"u" | b"" if has_percent => Conversion::Unsigned,
            b"d" if has_percent => Conversion::Signed,
            b"x" if has_percent => Conversion::LowerHex,
            b"X" if has_percent => Conversion::UpperHex,
            _ => return fault(text, "expected a format such as %u, %d, %x, %#X or %.8x"),
        };
        let format = Self { conversion, precision, has_0x };
        if has_0x && format.radix() != 16 {
            return fault(text, "'#' stands for 0x, so it needs %x or %X");
        }
        Ok((format, !rest.is_empty()))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if self.has_0x { "%#" } else { "%" })?;
        if self.precision > 0 {
            write!(out, ".{}", self.precision)?;
        }
        write!(out, "{}", char::from(self.conversion as u8))
    }
}

fn too_large() -> String {
    format!("a number is too large: the limit is {MAX_BITS} bits, or {} digits", MAX_BITS / 4)
}

/// In postfix order.
pub struct Expression(Vec<Term>);

enum Term {
    Literal(BigInt),
    Variable(Variable),
    Apply(Operator),
}

/// `None` for a division by zero.
type Operator = fn(BigInt, BigInt) -> Option<BigInt>;

fn operator(name: &[u8]) -> Option<Operator> {
    Some(match name {
        b"add" | b"+" => |left, right| Some(left + right),
        b"sub" | b"-" => |left, right| Some(left - right),
        b"mul" => |left, right| Some(left * right),
        b"div" => |left, right| (!right.is_zero()).then(|| left / right),
        b"max" => |left, right| Some(left.max(right)),
        b"min" => |left, right| Some(left.min(right)),
        _ => return None,
    })
}

impl Expression {
    pub fn evaluate(&self, variables: &Variables) -> Result<BigInt, String> {
        let mut stack = Vec::new();
        let pop = |stack: &mut Vec<BigInt>| stack.pop().expect("the parser gives each operator two operands");
        for term in &self.0 {
            let value = match term {
                Term::Literal(value) => value.clone(),
                Term::Variable(variable) => variables.number(*variable)?.clone(),
                Term::Apply(operator) => {
                    let (right, left) = (pop(&mut stack), pop(&mut stack));
                    operator(left, right).ok_or("the expression divides by zero")?
                }
            };
            if value.bits() > MAX_BITS {
                return Err(too_large());
            }
            stack.push(value);
        }
        Ok(pop(&mut stack))
    }
}

pub struct NumericBlock {
    pub format: Format,
    pub defines: Option<Variable>,
    /// With none, any number matches.
    pub expression: Option<Expression>,
}

impl NumericBlock {
    /// `text` follows the `#`, and `name_end` the name in a definition. `line` is the value of `@LINE`,
    /// which the command line lacks.
    pub fn parse<'a>(
        text: &'a [u8],
        name_end: u8,
        line: Option<usize>,
        variables: &mut Variables<'a>,
    ) -> Parsed<'a, Self> {
        let ((mut format, is_explicit), rest) = match memchr::memchr2(b',', b'(', text) {
            Some(comma) if text[comma] == b',' => {
                (Format::parse(trim_blanks(&text[..comma]))?, &text[comma + 1..])
            }
            _ => ((Format::default(), false), text),
        };
        let name_len = memchr::memchr(name_end, rest);
        let rest_after_name = trim_blanks(name_len.map_or(rest, |len| &rest[len + 1..]));
        let mut parser =
            Parser { rest: rest_after_name, line, variables, terms: Vec::new(), formats: Vec::new() };
        let expression = if parser.rest.is_empty() { None } else { Some(parser.constraint()?) };
        match parser.formats[..] {
            [only] if !is_explicit => format = only,
            [one, other, ..] if !is_explicit => {
                return fault(
                    text,
                    format!("the variables have the formats {one} and {other}: say which to use"),
                );
            }
            _ => {}
        }
        let defines = name_len.map(|len| variables.declare_number(trim_blanks(&rest[..len]), format, line));
        Ok(Self { format, defines: defines.transpose()?, expression })
    }

    /// The older `[[@LINE]]`, `[[@LINE+N]]` and `[[@LINE-N]]`.
    pub fn parse_line_offset(text: &[u8], line: Option<usize>) -> Parsed<'_, Self> {
        let mut rest = text;
        let line = line_value(take_name(&mut rest)?, line)?;
        let offset = match rest {
            [] => Some(BigInt::ZERO),
            [b'+' | b'-', digits @ ..] if digits.iter().all(u8::is_ascii_digit) => {
                BigInt::parse_bytes(rest, 10)
            }
            _ => None,
        };
        let Some(offset) = offset else {
            return fault(rest, "expected +N or -N; write [[#@LINE ...]] for any other expression");
        };
        let expression = Some(Expression(vec![Term::Literal(line + offset)]));
        Ok(Self { format: Format::default(), defines: None, expression })
    }
}

fn line_value(name: &[u8], line: Option<usize>) -> Parsed<'_, BigInt> {
    match line {
        _ if name != b"@LINE" => fault(name, "the only name that starts with '@' is @LINE"),
        Some(line) => Ok(line.into()),
        None => fault(name, "@LINE has no value on the command line"),
    }
}

struct Parser<'a, 'v> {
    rest: &'a [u8],
    line: Option<usize>,
    variables: &'v mut Variables<'a>,
    terms: Vec<Term>,
    /// Those of the variables met, each once.
    formats: Vec<Format>,
}

impl<'a> Parser<'a, '_> {
    fn eat(&mut self, token: &str) -> bool {
        take_while(&mut self.rest, is_blank);
        eat(&mut self.rest, token)
    }

    fn expect(&mut self, token: &str, purpose: &str) -> Parsed<'a, ()> {
        if self.eat(token) { Ok(()) } else { fault(self.rest, format!("expected '{token}' {purpose}")) }
    }

    fn constraint(&mut self) -> Parsed<'a, Expression> {
        self.eat("==");
        self.sum(0)?;
        if !self.rest.is_empty() {
            return fault(
                self.rest,
                "expected '+' or '-'; the other operations are mul, div, min and max(a, b)",
            );
        }
        Ok(Expression(std::mem::take(&mut self.terms)))
    }

    fn sum(&mut self, depth: usize) -> Parsed<'a, ()> {
        if depth == MAX_NESTING {
            return fault(self.rest, format!("parentheses are nested more than {MAX_NESTING} deep"));
        }
        self.operand(depth)?;
        while let Some(sign) = ["+", "-"].into_iter().find(|sign| self.eat(sign)) {
            self.operand(depth)?;
            self.terms.extend(operator(sign.as_bytes()).map(Term::Apply));
        }
        Ok(())
    }

    fn operand(&mut self, depth: usize) -> Parsed<'a, ()> {
        if self.eat("(") {
            self.sum(depth + 1)?;
            return self.expect(")", "to end the parentheses");
        }
        let term = match take_name(&mut self.rest) {
            Err(_) => Term::Literal(self.literal()?),
            Ok(name) if self.eat("(") => self.call(name, depth)?,
            Ok(name) => {
                let (term, format) = if name.starts_with(b"@") {
                    (Term::Literal(line_value(name, self.line)?), Format::default())
                } else {
                    let (variable, format) = self.variables.use_number(name, self.line)?;
                    (Term::Variable(variable), format)
                };
                if !self.formats.contains(&format) {
                    self.formats.push(format);
                }
                term
            }
        };
        self.terms.push(term);
        Ok(())
    }

    fn call(&mut self, name: &'a [u8], depth: usize) -> Parsed<'a, Term> {
        let Some(operator) = operator(name) else {
            return fault(name, format!("'{}' is none of add, sub, mul, div, min and max", printable(name)));
        };
        self.sum(depth + 1)?;
        self.expect(",", "and a second argument")?;
        self.sum(depth + 1)?;
        self.expect(")", "after the second argument")?;
        Ok(Term::Apply(operator))
    }

    /// As in C, a leading zero means octal.
    fn literal(&mut self) -> Parsed<'a, BigInt> {
        let start = self.rest;
        let is_negative = eat(&mut self.rest, "-");
        let (skipped, radix) = match self.rest {
            [b'0', b'x' | b'X', ..] => (2, 16),
            [b'0', b'b' | b'B', ..] => (2, 2),
            [b'0', b'o', ..] => (2, 8),
            [b'0', b'0'..=b'9', ..] => (1, 8),
            _ => (0, 10),
        };
        self.rest = &self.rest[skipped..];
        match BigInt::parse_bytes(take_while(&mut self.rest, |byte| char::from(byte).is_digit(radix)), radix)
        {
            Some(value) => Ok(if is_negative { -value } else { value }),
            None => fault(start, "expected a number, a variable or a call"),
        }
    }
}
