//! Debug records, and the calls to `llvm.dbg.*` that older compilers write for them.

use super::body::Body;
use super::error::Result;
use super::scope::Parser;
use crate::ir::{DebugKind, DebugLocation, DebugRecordData, Detail, InstData, Md, Opcode, Type};

#[derive(Clone, Copy, PartialEq)]
enum Syntax {
    Record,
    /// Each argument follows the word `metadata`.
    Call,
}

impl Parser<'_, '_> {
    /// `#dbg_value(...)`
    pub fn debug_record(&mut self, body: &mut Body) -> Result<InstData> {
        let start = self.lex;
        self.lex.skip(1);
        let kind = self.lex.keyword(|word| DebugKind::from_keyword(word.strip_prefix(b"dbg_")?));
        let mut data = self.record_arguments(
            body,
            kind.ok_or_else(|| start.expected("a debug record"))?,
            Syntax::Record,
        )?;
        data.location = self.next_node(Syntax::Record)?.into();
        self.lex.expect(b')')?;
        Ok(data)
    }

    /// The rest of a call, if its callee is next and is a debug intrinsic.
    #[inline]
    pub fn debug_intrinsic(&mut self, body: &mut Body) -> Result<Option<InstData>> {
        const PREFIX: &[u8] = b"@llvm.dbg.";
        let mut ahead = self.lex;
        if !ahead.rest().starts_with(PREFIX) {
            return Ok(None);
        }
        ahead.skip(PREFIX.len());
        let Some(kind) = ahead.keyword(DebugKind::from_keyword) else { return Ok(None) };
        self.lex = ahead;
        let data = self.record_arguments(body, kind, Syntax::Call)?;
        self.lex.expect(b')')?;
        self.function_attributes()?;
        Ok(Some(data))
    }

    /// From the opening parenthesis to just before the source location.
    fn record_arguments(&mut self, body: &mut Body, kind: DebugKind, syntax: Syntax) -> Result<InstData> {
        self.lex.expect(b'(')?;
        self.argument_type(syntax)?;
        let record = if kind == DebugKind::Label {
            DebugRecordData {
                kind,
                location: DebugLocation::Empty,
                subject: self.node()?,
                expression: None,
                assignment: None,
            }
        } else {
            let location = self.debug_location(body)?;
            if syntax == Syntax::Call && self.lex.eat_comma_and("i64") {
                // LLVM 5 and older pass an offset, which was always zero.
                self.lex.expect(b'0')?;
            }
            let (subject, expression) = (self.next_node(syntax)?, Some(self.next_node(syntax)?));
            let assignment =
                (kind == DebugKind::Assign).then(|| self.assignment(body, syntax)).transpose()?;
            DebugRecordData { kind, location, subject, expression, assignment }
        };
        let detail = Detail::Debug(body.func.add_debug_record(record));
        Ok(InstData::new(Opcode::Debug, Type::VOID).with_detail(detail))
    }

    fn debug_location(&mut self, body: &mut Body) -> Result<DebugLocation> {
        const LIST: &[u8] = b"!DIArgList";
        if self.lex.peek() != b'!' {
            self.metadata_value(body).map(|value| body.operands.push(value))?;
            Ok(DebugLocation::Value)
        } else if self.lex.rest().starts_with(LIST) {
            self.lex.skip(LIST.len());
            self.list(b"()", |this| this.metadata_value(body).map(|value| body.operands.push(value)))?;
            Ok(DebugLocation::List)
        } else {
            self.node().map(|_| DebugLocation::Empty)
        }
    }

    fn assignment(&mut self, body: &mut Body, syntax: Syntax) -> Result<(Md, Md)> {
        let id = self.next_node(syntax)?;
        self.lex.expect(b',')?;
        self.argument_type(syntax)?;
        self.metadata_value(body).map(|address| body.operands.push(address))?;
        Ok((id, self.next_node(syntax)?))
    }

    #[inline]
    fn next_node(&mut self, syntax: Syntax) -> Result<Md> {
        self.lex.expect(b',')?;
        self.argument_type(syntax)?;
        self.node()
    }

    #[inline]
    fn argument_type(&mut self, syntax: Syntax) -> Result<()> {
        if syntax == Syntax::Call { self.lex.expect_word("metadata") } else { Ok(()) }
    }
}
