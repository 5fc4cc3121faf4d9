//! String and numeric variables: what parsing learns about them, and their values during a match.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::numeric::{Format, NumericBlock};
use super::source::{Parsed, fault, printable, take_while};

#[derive(Clone, Copy, PartialEq)]
pub struct Variable(usize);

#[derive(Default)]
pub struct Variables<'a> {
    by_name: FxHashMap<&'a [u8], Variable>,
    entries: Vec<Entry<'a>>,
    /// Those that have a value and no `$`, so that a label need not visit every variable.
    locals: Vec<Variable>,
}

#[derive(Default)]
struct Entry<'a> {
    name: &'a [u8],
    is_string: bool,
    /// Set once the variable has appeared in a numeric block.
    format: Option<Format>,
    /// The line that introduced it as a number, if that was a definition.
    defining_line: Option<usize>,
    text: Option<&'a [u8]>,
    number: Option<BigInt>,
}

/// Takes a variable's name, which may start with `$` or `@`, off the front of `rest`.
pub fn take_name<'a>(rest: &mut &'a [u8]) -> Parsed<'a, &'a [u8]> {
    let start = *rest;
    let mut after = start.strip_prefix(b"$").or_else(|| start.strip_prefix(b"@")).unwrap_or(start);
    match take_while(&mut after, |byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        [] | [b'0'..=b'9', ..] => {
            fault(start, "expected a variable's name: a letter or '_', then also digits")
        }
        _ => {
            *rest = after;
            Ok(&start[..start.len() - after.len()])
        }
    }
}

impl<'a> Variables<'a> {
    pub fn named(&mut self, name: &'a [u8]) -> Variable {
        *self.by_name.entry(name).or_insert_with(|| {
            self.entries.push(Entry { name, ..Entry::default() });
            Variable(self.entries.len() - 1)
        })
    }

    /// `name` is all that stands before the `:` or `=` of a definition.
    pub fn declare_string(&mut self, name: &'a [u8]) -> Parsed<'a, Variable> {
        let variable = self.definable(name)?;
        let entry = &mut self.entries[variable.0];
        if entry.format.is_some() {
            return fault(name, format!("'{}' is a numeric variable already", printable(name)));
        }
        entry.is_string = true;
        Ok(variable)
    }

    pub fn declare_number(
        &mut self,
        name: &'a [u8],
        format: Format,
        line: Option<usize>,
    ) -> Parsed<'a, Variable> {
        let variable = self.definable(name)?;
        let entry = &mut self.entries[variable.0];
        match entry.format {
            _ if entry.is_string => {
                return fault(name, format!("'{}' is a string variable already", printable(name)));
            }
            Some(earlier) if earlier != format => {
                return fault(
                    name,
                    format!("'{}' has the format {earlier} already, not {format}", printable(name)),
                );
            }
            Some(_) => {}
            None => (entry.format, entry.defining_line) = (Some(format), line),
        }
        Ok(variable)
    }

    fn definable(&mut self, name: &'a [u8]) -> Parsed<'a, Variable> {
        let mut rest = name;
        if take_name(&mut rest)?.starts_with(b"@") {
            return fault(name, "a name that starts with '@' cannot be defined");
        }
        if !rest.is_empty() {
            return fault(rest, "a variable's name has only letters, digits and '_'");
        }
        Ok(self.named(name))
    }

    pub fn use_number(&mut self, name: &'a [u8], line: Option<usize>) -> Parsed<'a, (Variable, Format)> {
        let variable = self.named(name);
        let entry = &mut self.entries[variable.0];
        if line.is_some() && entry.defining_line == line {
            return fault(name, "a numeric variable cannot be used in the directive that defines it");
        }
        Ok((variable, *entry.format.get_or_insert_default()))
    }

    /// Carries out `-D` with this argument.
    pub fn define(&mut self, argument: &'a [u8]) -> Parsed<'a, ()> {
        let Some(equals) = memchr::memchr(b'=', argument) else {
            return fault(argument, "expected NAME=VALUE");
        };
        if let Some(block) = argument.strip_prefix(b"#") {
            let block = NumericBlock::parse(block, b'=', None, self)?;
            let (Some(variable), Some(expression)) = (block.defines, block.expression) else {
                return fault(argument, "expected #NAME=EXPRESSION");
            };
            let value = expression.evaluate(self).or_else(|message| fault(argument, message))?;
            self.set_number(variable, value);
        } else {
            let variable = self.declare_string(&argument[..equals])?;
            // As in FileCheck, the first definition holds.
            if self.text(variable).is_err() {
                self.set_text(variable, &argument[equals + 1..]);
            }
        }
        Ok(())
    }

    pub fn text(&self, variable: Variable) -> Result<&'a [u8], String> {
        self.entries[variable.0].text.ok_or_else(|| self.undefined(variable))
    }

    pub fn number(&self, variable: Variable) -> Result<&BigInt, String> {
        self.entries[variable.0].number.as_ref().ok_or_else(|| self.undefined(variable))
    }

    fn undefined(&self, variable: Variable) -> String {
        let entry = &self.entries[variable.0];
        let name = printable(entry.name);
        match (entry.text, &entry.number) {
            (Some(_), _) => format!("'{name}' is a string variable: write [[{name}]]"),
            (_, Some(_)) => format!("'{name}' is a numeric variable: write [[#{name}]]"),
            _ => format!("the variable '{name}' has no value here"),
        }
    }

    pub fn set_text(&mut self, variable: Variable, text: &'a [u8]) {
        self.about_to_set(variable).text = Some(text);
    }

    pub fn set_number(&mut self, variable: Variable, number: BigInt) {
        self.about_to_set(variable).number = Some(number);
    }

    fn about_to_set(&mut self, variable: Variable) -> &mut Entry<'a> {
        let entry = &mut self.entries[variable.0];
        if entry.text.is_none() && entry.number.is_none() && !entry.name.starts_with(b"$") {
            self.locals.push(variable);
        }
        entry
    }

    pub fn forget_locals(&mut self) {
        for variable in self.locals.drain(..) {
            let entry = &mut self.entries[variable.0];
            (entry.text, entry.number) = (None, None);
        }
    }
}
