//! Metadata.

use super::text::{Lists, Printer, Remembered};
use crate::ir::{Attachments, FieldClass, FieldValue, Fields, Md, MdBody, MdKind, MdOperand, Symbol};

impl Printer<'_> {
    /// A node's number, or the node itself if it has none.
    #[inline]
    pub fn md(&mut self, node: Md) {
        match self.numbering.node_number(self.cx, node) {
            Some(number) => self.labelled("!", number, ""),
            None => self.unnumbered(node),
        }
    }

    #[inline(never)]
    fn unnumbered(&mut self, node: Md) {
        match self.cx.md_kind(node) {
            Some(MdKind::Expression) => self.remembering(Remembered::Node(node), |this| this.node_body(node)),
            _ => self.put("<badref>"),
        }
    }

    #[inline]
    pub fn md_operand(&mut self, operand: MdOperand) {
        match operand {
            MdOperand::Null => self.put("null"),
            MdOperand::Node(node) => self.md(node),
            MdOperand::String(text) => {
                self.put("!");
                self.symbol_string(text);
            }
            MdOperand::Const(constant) => self.typed_constant(constant),
        }
    }

    pub fn node_definition(&mut self, node: Md) {
        self.md(node);
        self.put(" = ");
        self.word_if(self.cx[node].distinct, "distinct");
        self.node_body(node);
        self.put("\n");
    }

    fn node_body(&mut self, node: Md) {
        match &self.cx[node].body {
            MdBody::Tuple(operands) => {
                self.put("!{");
                self.separated(operands.iter().copied(), Self::md_operand);
                self.put("}");
            }
            MdBody::Specialized { kind, fields } => {
                self.put("!");
                self.put(kind.keyword());
                self.put("(");
                self.fields(*kind, fields);
                self.put(")");
            }
        }
    }

    /// The entries of a list, which is the last field of its node, all have its index.
    fn fields(&mut self, kind: MdKind, fields: &Fields) {
        let (schema, mut in_list) = (kind.fields(), false);
        self.separated(fields.iter(), |this, (index, value)| {
            let field = &schema[index];
            if !in_list && field.class != FieldClass::Operations {
                this.put_padded(&field.label, field.name.len() + ": ".len());
                if field.class == FieldClass::List {
                    this.put("{");
                    in_list = true;
                }
            }
            match value {
                FieldValue::Operand(operand) => this.md_operand(operand),
                FieldValue::Number(number) => this.number(number),
                FieldValue::String(text) => this.string(text),
                FieldValue::Text(text) => this.put(text),
            }
        });
        if in_list {
            self.put("}");
        }
    }

    pub fn named_metadata(&mut self, name: Symbol, nodes: &[Md]) {
        self.metadata_name(name);
        self.put(" = !{");
        self.separated(nodes.iter().copied(), Self::md);
        self.put("}\n");
    }

    /// Each after `separator`.
    #[inline]
    pub fn attachments(&mut self, list: Attachments, separator: &str) {
        if list == Attachments::NONE {
            return;
        }
        for &(kind, node) in &self.cx[list] {
            self.put(separator);
            self.remembering(Remembered::MetadataName(kind), |this| this.metadata_name(kind));
            self.put(" ");
            self.md(node);
        }
    }

    fn metadata_name(&mut self, name: Symbol) {
        self.put("!");
        for (place, &byte) in self.cx[name].iter().enumerate() {
            match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'$' | b'.' | b'_' => self.out.push(byte),
                b'0'..=b'9' if place > 0 => self.out.push(byte),
                _ => self.escape(byte),
            }
        }
    }
}
