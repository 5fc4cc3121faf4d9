//! The fields of specialized metadata nodes, and the source locations that they describe.
//!
//! These nodes are most of a module with debug information, and passes hardly read them, so the
//! fields of one are packed into a single run of bytes.

use cranelift_entity::EntityRef;

use super::{Const, Context, Md, MdBody, MdKind, MdNode, MdOperand, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldValue<'a> {
    Operand(MdOperand),
    Number(u32),
    /// A string, without its quotes and escapes.
    String(&'a [u8]),
    /// Anything else, as it is printed: `true`, `DIFlagPublic | DIFlagVirtual`, `-1`.
    Text(&'a [u8]),
}

/// A field is its index in the schema, a tag, a 32-bit payload and, for text, that many bytes.
const HEADER: usize = 6;

mod tag {
    pub const NULL: u8 = 0;
    pub const NODE: u8 = 1;
    pub const SYMBOL: u8 = 2;
    pub const CONST: u8 = 3;
    pub const NUMBER: u8 = 4;
    pub const STRING: u8 = 5;
    pub const TEXT: u8 = 6;
}

/// The fields that a node has, each with its index in [`MdKind::fields`], in that order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fields(Box<[u8]>);

impl Fields {
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (usize, FieldValue<'_>)> {
        let mut rest = &self.0[..];
        std::iter::from_fn(move || {
            let (&[index, tag, a, b, c, d], after) = rest.split_first_chunk::<HEADER>()?;
            let payload = u32::from_le_bytes([a, b, c, d]);
            let text;
            (text, rest) = after.split_at(if tag >= tag::STRING { payload as usize } else { 0 });
            let value = match tag {
                tag::NULL => FieldValue::Operand(MdOperand::Null),
                tag::NODE => FieldValue::Operand(MdOperand::Node(Md::from_u32(payload))),
                tag::SYMBOL => FieldValue::Operand(MdOperand::String(Symbol::from_u32(payload))),
                tag::CONST => FieldValue::Operand(MdOperand::Const(Const::from_u32(payload))),
                tag::NUMBER => FieldValue::Number(payload),
                tag::STRING => FieldValue::String(text),
                _ => FieldValue::Text(text),
            };
            Some((index.into(), value))
        })
    }

    #[inline]
    pub fn operands(&self) -> impl Iterator<Item = (usize, MdOperand)> {
        self.iter().filter_map(|(index, value)| match value {
            FieldValue::Operand(operand) => Some((index, operand)),
            _ => None,
        })
    }

    pub(super) fn with_nodes_mapped(&self, map: impl Fn(Md) -> Md) -> Self {
        let mapped = self.iter().map(|(index, value)| match value {
            FieldValue::Operand(MdOperand::Node(node)) => {
                (index, FieldValue::Operand(MdOperand::Node(map(node))))
            }
            _ => (index, value),
        });
        mapped.collect()
    }
}

/// Takes the fields in any order.
impl<'a> FromIterator<(usize, FieldValue<'a>)> for Fields {
    fn from_iter<I: IntoIterator<Item = (usize, FieldValue<'a>)>>(fields: I) -> Self {
        let mut fields: Vec<_> = fields.into_iter().collect();
        fields.sort_by_key(|field| field.0);
        let mut builder = FieldsBuilder::default();
        fields.into_iter().for_each(|(index, value)| builder.push(index, value));
        builder.finish()
    }
}

/// Packs fields in the order given. Its buffer can be used again.
#[derive(Default)]
pub struct FieldsBuilder(Vec<u8>);

impl FieldsBuilder {
    #[inline(always)]
    pub fn push(&mut self, index: usize, value: FieldValue) {
        let (tag, payload, text) = match value {
            FieldValue::Operand(MdOperand::Null) => (tag::NULL, 0, None),
            FieldValue::Operand(MdOperand::Node(node)) => (tag::NODE, node.index(), None),
            FieldValue::Operand(MdOperand::String(text)) => (tag::SYMBOL, text.index(), None),
            FieldValue::Operand(MdOperand::Const(constant)) => (tag::CONST, constant.index(), None),
            FieldValue::Number(number) => (tag::NUMBER, number as usize, None),
            FieldValue::String(text) => (tag::STRING, text.len(), Some(text)),
            FieldValue::Text(text) => (tag::TEXT, text.len(), Some(text)),
        };
        let [a, b, c, d] = (payload as u32).to_le_bytes();
        self.0.extend_from_slice(&[index as u8, tag, a, b, c, d]);
        if let Some(text) = text {
            self.0.extend_from_slice(text);
        }
    }

    pub fn finish(&mut self) -> Fields {
        let fields = Fields(self.0[..].into());
        self.0.clear();
        fields
    }
}

/// A place in the program that the module was compiled from. Line 0 is no line in particular.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourceLocation<'a> {
    pub file: &'a [u8],
    pub directory: &'a [u8],
    pub line: u32,
    pub column: u32,
}

impl Context {
    /// `None` for a tuple.
    pub fn md_kind(&self, node: Md) -> Option<MdKind> {
        if let MdBody::Specialized { kind, .. } = self[node].body { Some(kind) } else { None }
    }

    /// A field of a specialized node, if the node spells it.
    pub fn md_field(&self, node: Md, name: &str) -> Option<FieldValue<'_>> {
        let MdBody::Specialized { kind, fields } = &self[node].body else { return None };
        let wanted = kind.field_index(name)?;
        fields.iter().find(|field| field.0 == wanted).map(|field| field.1)
    }

    /// The node that a field such as `scope` or `inlinedAt` names.
    pub fn md_node_field(&self, node: Md, name: &str) -> Option<Md> {
        if let FieldValue::Operand(operand) = self.md_field(node, name)? { operand.as_node() } else { None }
    }

    pub fn md_number_field(&self, node: Md, name: &str) -> Option<u32> {
        if let FieldValue::Number(number) = self.md_field(node, name)? { Some(number) } else { None }
    }

    pub fn md_string_field(&self, node: Md, name: &str) -> Option<&[u8]> {
        if let FieldValue::String(text) = self.md_field(node, name)? { Some(text) } else { None }
    }

    /// Where a `DILocation` points, or where a `DISubprogram`, a scope or a variable starts.
    pub fn source_location(&self, node: Md) -> Option<SourceLocation<'_>> {
        let is_location = self.md_kind(node)? == MdKind::Location;
        let scope = if is_location { self.md_node_field(node, "scope")? } else { node };
        let file = self.md_node_field(scope, "file")?;
        Some(SourceLocation {
            file: self.md_string_field(file, "filename")?,
            directory: self.md_string_field(file, "directory")?,
            line: self.md_number_field(node, "line").unwrap_or(0),
            column: self.md_number_field(node, "column").unwrap_or(0),
        })
    }

    /// The `DILocation` with these fields. Code that stands for several places gets line 0.
    pub fn md_location(&self, line: u32, column: u32, scope: Md, inlined_at: Option<Md>) -> Md {
        let node = |node| FieldValue::Operand(MdOperand::Node(node));
        let column = (column != 0).then_some(FieldValue::Number(column));
        let values = [Some(FieldValue::Number(line)), column, Some(node(scope)), inlined_at.map(node)];
        let fields =
            values.into_iter().enumerate().filter_map(|(index, value)| Some((index, value?))).collect();
        self.md_node(MdNode { distinct: false, body: MdBody::Specialized { kind: MdKind::Location, fields } })
    }
}
