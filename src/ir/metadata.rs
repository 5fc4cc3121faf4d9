//! Metadata nodes, and the lists that attach them to instructions and globals.

use std::ops::Index;

use cranelift_entity::EntityRef;

use super::interner::Interner;
use super::{Const, Context, Symbol, id};

id! {
    /// A metadata node. The printer numbers nodes afresh, and drops those that nothing names.
    Md, "md"
}

id! {
    /// An interned list of attachments, each a kind such as `tbaa` and a node.
    Attachments, "attachments"
}

impl Attachments {
    pub const NONE: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MdOperand {
    Null,
    Node(Md),
    String(Symbol),
    Const(Const),
}

#[derive(Clone, Debug)]
pub struct MdNode {
    pub distinct: bool,
    pub body: MdBody,
}

#[derive(Clone, Debug)]
pub enum MdBody {
    /// `!{...}`
    Tuple(Box<[MdOperand]>),
    /// `!DILocation(...)` and its kin, as text with a hole at each of the given offsets.
    Specialized { text: Box<[u8]>, holes: Box<[(u32, MdOperand)]> },
}

#[derive(Clone)]
pub(super) struct Metadata {
    nodes: boxcar::Vec<MdNode>,
    attachments: Interner<Attachments, Box<[(Symbol, Md)]>>,
}

impl Default for Metadata {
    fn default() -> Self {
        Self { nodes: boxcar::Vec::new(), attachments: Interner::with([Box::default()]) }
    }
}

impl Context {
    /// The operands of a tuple; none for a specialized node.
    pub fn md_operands(&self, node: Md) -> &[MdOperand] {
        if let MdBody::Tuple(operands) = &self[node].body { operands } else { &[] }
    }

    /// The tuple with these operands.
    pub fn md_tuple(&self, operands: &[MdOperand]) -> Md {
        Md::new(self.metadata.nodes.push(MdNode { distinct: false, body: MdBody::Tuple(operands.into()) }))
    }

    /// A new distinct tuple of itself and `rest`: the form of loop ids and alias scopes.
    pub fn md_self_referential(&self, rest: &[MdOperand]) -> Md {
        Md::new(self.metadata.nodes.push_with(|index| {
            let operands = [&[MdOperand::Node(Md::new(index))], rest].concat();
            MdNode { distinct: true, body: MdBody::Tuple(operands.into()) }
        }))
    }

    pub fn attachments(&self, list: &[(Symbol, Md)]) -> Attachments {
        self.metadata.attachments.intern_ref(list)
    }

    pub fn attachment(&self, list: Attachments, kind: &str) -> Option<Md> {
        self[list].iter().find(|entry| &self[entry.0] == kind.as_bytes()).map(|entry| entry.1)
    }

    /// `list` with the attachment of this kind set or removed.
    pub fn with_attachment(&self, list: Attachments, kind: &str, node: Option<Md>) -> Attachments {
        let kind = self.symbol(kind);
        let others = self[list].iter().copied().filter(|entry| entry.0 != kind);
        self.attachments(&others.chain(node.map(|node| (kind, node))).collect::<Vec<_>>())
    }

    /// `list` with only the kinds that `keep` accepts.
    pub fn filter_attachments(&self, list: Attachments, keep: impl Fn(&[u8]) -> bool) -> Attachments {
        self.attachments(&self[list].iter().copied().filter(|entry| keep(&self[entry.0])).collect::<Vec<_>>())
    }
}

impl Index<Md> for Context {
    type Output = MdNode;

    fn index(&self, node: Md) -> &MdNode {
        &self.metadata.nodes[node.index()]
    }
}

impl Index<Attachments> for Context {
    type Output = [(Symbol, Md)];

    fn index(&self, list: Attachments) -> &Self::Output {
        &self.metadata.attachments[list]
    }
}
