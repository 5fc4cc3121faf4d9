//! Metadata nodes, and the lists that attach them to instructions and globals.

use std::ops::Index;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::interner::Interner;
use super::md_store::MdStore;
use super::{Const, Context, Fields, MdKind, Symbol, id};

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

impl MdOperand {
    pub fn as_node(self) -> Option<Md> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }
}

/// Nodes that are not distinct and have equal bodies have equal ids, unless they form a cycle.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MdNode {
    pub distinct: bool,
    pub body: MdBody,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum MdBody {
    /// `!{...}`
    Tuple(Box<[MdOperand]>),
    /// `!DILocation(...)` and its kin.
    Specialized { kind: MdKind, fields: Fields },
}

impl MdBody {
    /// Visits the operands in the order of the text.
    pub fn for_each_operand(&self, mut visit: impl FnMut(MdOperand)) {
        match self {
            Self::Tuple(operands) => operands.iter().copied().for_each(visit),
            Self::Specialized { fields, .. } => fields.operands().for_each(|(_, operand)| visit(operand)),
        }
    }

    pub(super) fn map_nodes(&mut self, map: impl Fn(Md) -> Md) {
        match self {
            Self::Tuple(operands) => {
                for operand in operands {
                    *operand = operand.as_node().map_or(*operand, |node| MdOperand::Node(map(node)));
                }
            }
            Self::Specialized { fields, .. } => *fields = fields.with_nodes_mapped(map),
        }
    }
}

/// The kinds of attachment that opt prints first, in its order.
const FIXED_KINDS: &str = "dbg tbaa prof fpmath range tbaa.struct invariant.load alias.scope noalias \
    nontemporal llvm.mem.parallel_loop_access nonnull dereferenceable dereferenceable_or_null \
    make.implicit unpredictable invariant.group align llvm.loop type section_prefix absolute_symbol \
    associated callees irr_loop llvm.access.group callback llvm.preserve.access.index vcall_visibility \
    noundef annotation nosanitize func_sanitize exclude memprof callsite kcfi_type pcsections DIAssignID \
    coro.outside.frame mmra noalias.addrspace callee_type nofree captures alloc_token implicit.ref";

#[derive(Clone)]
pub(super) struct Metadata {
    pub nodes: MdStore,
    attachments: Interner<Attachments, Box<[(Symbol, Md)]>>,
}

impl Default for Metadata {
    fn default() -> Self {
        Self { nodes: MdStore::default(), attachments: Interner::with([Box::default()]) }
    }
}

impl Context {
    /// The operands of a tuple; none for a specialized node.
    pub fn md_operands(&self, node: Md) -> &[MdOperand] {
        if let MdBody::Tuple(operands) = &self[node].body { operands } else { &[] }
    }

    /// A new node if it is distinct, and otherwise the one with this body.
    pub fn md_node(&self, node: MdNode) -> Md {
        self.metadata.nodes.intern(node)
    }

    /// The tuple with these operands.
    pub fn md_tuple(&self, operands: &[MdOperand]) -> Md {
        self.md_node(MdNode { distinct: false, body: MdBody::Tuple(operands.into()) })
    }

    /// A new distinct tuple of itself and `rest`: the form of loop ids and alias scopes.
    pub fn md_self_referential(&self, rest: &[MdOperand]) -> Md {
        self.metadata.nodes.push_with(|itself| {
            let operands = [&[MdOperand::Node(itself)], rest].concat();
            MdNode { distinct: true, body: MdBody::Tuple(operands.into()) }
        })
    }

    /// How many nodes the source defines by number. They have the first ids, in its order.
    pub fn numbered_md_count(&self) -> usize {
        self.metadata.nodes.numbered_count()
    }

    /// Sets aside the first ids for [`Self::define_numbered_md`].
    pub(crate) fn reserve_numbered_md(&mut self, count: usize) {
        self.metadata.nodes = MdStore::reserving(count);
    }

    /// Fills the ids set aside. If some nodes turn out equal, returns the one that stands for each.
    pub(crate) fn define_numbered_md(&mut self, nodes: Vec<MdNode>) -> Option<Vec<Md>> {
        self.metadata.nodes.define_numbered(nodes)
    }

    /// Puts `list` in opt's order.
    pub fn attachments(&self, list: &[(Symbol, Md)]) -> Attachments {
        static RANKS: LazyLock<FxHashMap<&[u8], usize>> =
            LazyLock::new(|| FIXED_KINDS.split(' ').map(str::as_bytes).zip(0..).collect());
        let mut sorted = SmallVec::<[_; 8]>::from_slice(list);
        sorted.sort_by_key(|entry| RANKS.get(&self[entry.0]).map_or(usize::MAX, |&rank| rank));
        self.metadata.attachments.intern_ref(&sorted[..])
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

    #[inline]
    fn index(&self, node: Md) -> &MdNode {
        &self.metadata.nodes[node]
    }
}

impl Index<Attachments> for Context {
    type Output = [(Symbol, Md)];

    fn index(&self, list: Attachments) -> &Self::Output {
        &self.metadata.attachments[list]
    }
}
