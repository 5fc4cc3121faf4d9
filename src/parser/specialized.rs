//! `!DILocation(...)` and the other specialized metadata nodes, read by their schemas.

use std::borrow::Cow;

use super::error::{Result, quoted};
use super::lexer::Lexer;
use super::scope::Parser;
use super::token;
use crate::ir::{FieldClass, FieldSchema, FieldValue, Fields, FieldsBuilder, MdBody, MdKind, MdOperand};

impl<'s> Parser<'s, '_> {
    /// What follows the `!`.
    pub fn specialized(&mut self) -> Result<MdBody> {
        let kind = self.lex.expect_keyword("`{` or the name of a debug node", MdKind::from_keyword)?;
        // A node within this one finds the builder empty.
        let mut builder = std::mem::take(&mut self.fields);
        let fields = match kind {
            MdKind::Expression => self.operations(&mut builder)?,
            _ => self.named_fields(kind, &mut builder)?,
        };
        self.fields = builder;
        Ok(MdBody::Specialized { kind, fields })
    }

    fn operations(&mut self, builder: &mut FieldsBuilder) -> Result<Fields> {
        let mut text = Vec::new();
        self.list(b"()", |this| {
            let is_operation = |word: &[u8]| word.starts_with(b"DW_OP_") || word.starts_with(b"DW_ATE_");
            let is_number = |word| matches!(token::unsigned(word), Ok(([], _)));
            let known = |word| (is_operation(word) || is_number(word)).then_some(word);
            let word = this.lex.expect_keyword("a DWARF operation or a 64-bit number", known)?;
            text.extend_from_slice(if text.is_empty() { b"" } else { b", " });
            text.extend_from_slice(word);
            Ok(())
        })?;
        builder.push(0, FieldValue::Text(&text));
        Ok(builder.finish())
    }

    fn named_fields(&mut self, kind: MdKind, builder: &mut FieldsBuilder) -> Result<Fields> {
        let (start, schema) = (self.lex, kind.fields());
        let (mut seen, mut next, mut in_order) = (0u64, 0, true);
        self.list(b"()", |this| {
            let key = this.lex;
            let index = field_key(&mut this.lex, kind, schema, next)?;
            if seen & 1 << index != 0 {
                return Err(key.error("this field is given twice"));
            }
            seen |= 1 << index;
            in_order &= index >= next;
            next = index + 1;
            this.field_value(index, &schema[index], builder)
        })?;
        if let Some(missing) = schema.get((kind.required_fields() & !seen).trailing_zeros() as usize) {
            return Err(start.error(format!("a {} needs the field `{}`", kind.keyword(), missing.name)));
        }
        let fields = builder.finish();
        Ok(if in_order { fields } else { fields.iter().collect() })
    }

    #[inline]
    fn field_value(&mut self, index: usize, field: &FieldSchema, builder: &mut FieldsBuilder) -> Result<()> {
        let start = self.lex;
        match (field.class, self.lex.peek()) {
            (FieldClass::Unsigned(bits), _) => {
                let number: u64 = self.lex.number()?;
                if number.checked_shr(bits.into()).is_some_and(|excess| excess != 0) {
                    return Err(start.error(format!("`{}` must fit in {bits} bits", field.name)));
                }
                push_number(builder, index, number);
            }
            (FieldClass::Operand(_) | FieldClass::Integer, b'0'..=b'9' | b'-') => {
                match self.lex.take(token::unsigned) {
                    Some(number) => push_number(builder, index, number),
                    None => {
                        let digits =
                            self.lex.take(token::integer).ok_or_else(|| start.expected("an integer"))?;
                        builder.push(index, FieldValue::Text(digits));
                    }
                }
            }
            (FieldClass::Integer, _) => return Err(start.expected("an integer")),
            (FieldClass::Operand(_), _) => {
                let operand = self.md_operand()?;
                if operand == MdOperand::Null && !field.nullable {
                    return Err(start.error(format!("`{}` cannot be null", field.name)));
                }
                builder.push(index, FieldValue::Operand(operand));
            }
            (FieldClass::String, _) => builder.push(index, FieldValue::String(&self.lex.string()?)),
            (FieldClass::Bool, _) => {
                let known = |word: &'s [u8]| (word == b"true" || word == b"false").then_some(word);
                builder.push(index, FieldValue::Text(self.lex.expect_keyword("`true` or `false`", known)?));
            }
            (FieldClass::Words(prefix), _) => {
                builder.push(index, FieldValue::Text(&words(&mut self.lex, prefix)?))
            }
            (FieldClass::List | FieldClass::Operations, _) => self.list(b"{}", |this| {
                this.md_operand().map(|operand| builder.push(index, FieldValue::Operand(operand)))
            })?,
        }
        Ok(())
    }
}

/// `name:`. Fields nearly always come in the schema's order, so the search starts at `next`.
#[inline]
fn field_key(lex: &mut Lexer, kind: MdKind, schema: &[FieldSchema], next: usize) -> Result<usize> {
    let rest = lex.rest();
    let is_here = |&index: &usize| {
        let FieldSchema { name, label, .. } = &schema[index];
        match (rest.first_chunk(), label.first_chunk()) {
            (Some(&text), Some(&label)) if name.len() < 8 => {
                (u64::from_le_bytes(text) ^ u64::from_le_bytes(label)).trailing_zeros() as usize / 8
                    > name.len()
            }
            _ => rest.get(name.len()) == Some(&b':') && rest.starts_with(name.as_bytes()),
        }
    };
    let Some(index) = (next..schema.len()).find(is_here).or_else(|| (0..next).find(is_here)) else {
        return Err(match lex.peek_word() {
            [] => lex.expected("the name of a field"),
            word => lex.error(format!("a {} has no field {}", kind.keyword(), quoted(word))),
        });
    };
    lex.skip(schema[index].name.len() + 1);
    Ok(index)
}

#[inline(always)]
fn push_number(builder: &mut FieldsBuilder, index: usize, number: u64) {
    match number.try_into() {
        Ok(small) => builder.push(index, FieldValue::Number(small)),
        Err(_) => builder.push(index, FieldValue::Text(itoa::Buffer::new().format(number).as_bytes())),
    }
}

fn words<'s>(lex: &mut Lexer<'s>, prefix: &str) -> Result<Cow<'s, [u8]>> {
    let mut text = Cow::Borrowed(word(lex, prefix)?);
    while lex.eat(b'|') {
        text.to_mut().reserve(64);
        text.to_mut().extend_from_slice(b" | ");
        text.to_mut().extend_from_slice(word(lex, prefix)?);
    }
    Ok(text)
}

fn word<'s>(lex: &mut Lexer<'s>, prefix: &str) -> Result<&'s [u8]> {
    let is_number = |word| matches!(token::unsigned(word), Ok(([], number)) if number <= u32::MAX.into());
    let fits = |word: &'s [u8]| {
        (word.len() > prefix.len() && word.starts_with(prefix.as_bytes())) || is_number(word)
    };
    let word = lex.keyword(|word| fits(word).then_some(word));
    word.ok_or_else(|| lex.expected(&format!("a number or a `{prefix}...` word")))
}
