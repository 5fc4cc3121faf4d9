//! Metadata nodes, named metadata and attachments.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::error::Result;
use super::scope::Parser;
use crate::ir::{Attachments, Md, MdBody, MdKind, MdNode, MdOperand, Symbol};

impl Parser<'_, '_> {
    /// `!7 = ...`, the node with the id `index`.
    pub fn numbered_node(&mut self, index: usize) -> Result<MdNode> {
        self.lex.sigil_number()?;
        self.lex.expect(b'=')?;
        let (start, distinct) = (self.lex, self.lex.eat_word("distinct"));
        let body = self.node_body()?;
        let distinct = match &body {
            // A tuple that names itself can be equal to no other.
            MdBody::Tuple(operands) => distinct || operands.contains(&MdOperand::Node(Md::new(index))),
            MdBody::Specialized { kind: MdKind::CompileUnit | MdKind::AssignId, .. } if !distinct => {
                return Err(start.error("this node must be `distinct`"));
            }
            MdBody::Specialized { .. } => distinct,
        };
        Ok(MdNode { distinct, body })
    }

    /// `!name = !{...}`
    pub fn named_metadata(&mut self) -> Result<(Symbol, Vec<Md>)> {
        let (name, mut nodes) = (self.cx.symbol(self.lex.metadata_name()?), Vec::new());
        self.lex.expect(b'=')?;
        self.lex.expect(b'!')?;
        self.list(b"{}", |this| this.node().map(|node| nodes.push(node)))?;
        Ok((name, nodes))
    }

    /// A node's number, or a node written in place.
    #[inline(always)]
    pub fn node(&mut self) -> Result<Md> {
        let start = self.lex;
        if !matches!(start.rest(), [b'!', b'0'..=b'9', ..]) {
            return self.inline_node();
        }
        let number = self.lex.sigil_number()?;
        self.scope.nodes.get(number).ok_or_else(|| start.error(format!("`!{number}` is not defined")))
    }

    #[inline(never)]
    fn inline_node(&mut self) -> Result<Md> {
        // Nearly every debug record spells out one of a few expressions.
        let rest = self.lex.rest();
        let end = if rest.starts_with(b"!DIExpression(") { memchr::memchr(b')', rest) } else { None };
        let text = end.map(|end| &rest[..=end]);
        if let Some((text, &node)) = text.and_then(|text| self.caches.expressions.get_key_value(text)) {
            self.lex.skip(text.len());
            return Ok(node);
        }
        let node = self.cx.md_node(MdNode { distinct: false, body: self.nested(Self::node_body)? });
        let has_comment = |text: &[u8]| text.iter().any(|byte| b";/".contains(byte));
        self.caches.expressions.extend(text.filter(|text| !has_comment(text)).map(|text| (text, node)));
        Ok(node)
    }

    #[inline]
    fn node_body(&mut self) -> Result<MdBody> {
        if !self.lex.eat(b'!') {
            return Err(self.lex.expected("a metadata node"));
        } else if self.lex.peek() != b'{' {
            return self.specialized();
        }
        let mut operands = SmallVec::<[MdOperand; 16]>::new();
        self.list(b"{}", |this| this.md_operand().map(|operand| operands.push(operand)))?;
        Ok(MdBody::Tuple(operands[..].into()))
    }

    #[inline(always)]
    pub fn md_operand(&mut self) -> Result<MdOperand> {
        match self.lex.rest() {
            [b'!', b'0'..=b'9', ..] => self.node().map(MdOperand::Node),
            _ => self.rarer_md_operand(),
        }
    }

    #[inline(never)]
    fn rarer_md_operand(&mut self) -> Result<MdOperand> {
        match self.lex.rest() {
            [b'!', b'"', ..] => {
                self.lex.skip(1);
                self.string_symbol().map(MdOperand::String)
            }
            [b'!', ..] => self.node().map(MdOperand::Node),
            _ if self.lex.eat_word("null") => Ok(MdOperand::Null),
            _ => self.typed_constant().map(MdOperand::Const),
        }
    }

    /// `!kind !7`
    pub fn attachment(&mut self) -> Result<(Symbol, Md)> {
        let kind = self.lex.metadata_name()?;
        Ok((self.symbol(kind), self.node()?))
    }

    pub fn attachment_list(&mut self, list: &[(Symbol, Md)]) -> Attachments {
        if list.is_empty() {
            return Attachments::NONE;
        }
        self.caches.attachments.get(list).copied().unwrap_or_else(|| {
            let interned = self.cx.attachments(list);
            self.caches.attachments.insert(list.into(), interned);
            interned
        })
    }

    /// The `!dbg` attachment of an instruction, and its others. Of two of a kind, the later wins.
    #[inline]
    pub fn instruction_attachments(&mut self) -> Result<(Option<Md>, Attachments)> {
        let (mut location, mut others) = (None, SmallVec::<[(Symbol, Md); 4]>::new());
        while self.lex.eat(b',') {
            if self.lex.rest().starts_with(b"!dbg ") {
                self.lex.skip("!dbg".len());
                location = Some(self.node()?);
                continue;
            }
            let (kind, node) = self.attachment()?;
            if &self.cx[kind] == b"dbg" {
                location = Some(node);
            } else if others.len() == MAX_ATTACHMENTS {
                return Err(self
                    .lex
                    .error(format!("an instruction has at most {MAX_ATTACHMENTS} attachments")));
            } else {
                others.retain(|entry| entry.0 != kind);
                others.push((kind, node));
            }
        }
        Ok((location, self.attachment_list(&others)))
    }
}

const MAX_ATTACHMENTS: usize = 256;
