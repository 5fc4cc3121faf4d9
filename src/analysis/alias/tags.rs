//! What `!tbaa`, `!alias.scope` and `!noalias` metadata say.

use smallvec::SmallVec;

use crate::ir::{Attachments, Context, Md, MdOperand, Type};

/// Type trees that are deeper than this, or cyclic, prove nothing.
const MAX_TYPE_DEPTH: usize = 64;

/// The alias metadata of one access.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tags {
    type_tag: Option<Md>,
    scopes: Option<Md>,
    excluded_scopes: Option<Md>,
}

impl Tags {
    pub fn of(cx: &Context, attachments: Attachments) -> Self {
        let mut tags = Self::default();
        for &(kind, node) in &cx[attachments] {
            match &cx[kind] {
                b"tbaa" => tags.type_tag = Some(node),
                b"alias.scope" => tags.scopes = Some(node),
                b"noalias" => tags.excluded_scopes = Some(node),
                _ => {}
            }
        }
        tags
    }

    /// Whether the type tag says that the memory never changes.
    pub(super) fn is_immutable(self, cx: &Context) -> bool {
        self.type_tag.and_then(|tag| TypeTag::read(cx, tag)).is_some_and(|tag| tag.immutable)
    }

    pub(super) fn types_differ(self, cx: &Context, other: Self) -> bool {
        let (Some(first), Some(second)) = (self.type_tag, other.type_tag) else { return false };
        first != second && types_may_alias(cx, first, second) == Some(false)
    }

    /// Whether, in some domain, `other` excludes every scope of `self`, each of which `holds`.
    pub(super) fn is_excluded_by(self, cx: &Context, other: Self, holds: impl Fn(Md) -> bool) -> bool {
        let (Some(scopes), Some(excluded)) = (self.scopes, other.excluded_scopes) else { return false };
        let domain = |scope: Md| node_at(cx, scope, 1);
        nodes(cx, scopes).filter_map(domain).any(|shared| {
            let mut members = nodes(cx, scopes).filter(|&scope| domain(scope) == Some(shared));
            members.all(|scope| cx.md_operands(excluded).contains(&MdOperand::Node(scope)) && holds(scope))
        })
    }
}

pub(super) fn nodes(cx: &Context, list: Md) -> impl Iterator<Item = Md> {
    (0..cx.md_operands(list).len()).filter_map(move |index| node_at(cx, list, index))
}

fn node_at(cx: &Context, tuple: Md, index: usize) -> Option<Md> {
    cx.md_operands(tuple).get(index)?.as_node()
}

fn number_at(cx: &Context, tuple: Md, index: usize) -> Option<u64> {
    let MdOperand::Const(number) = *cx.md_operands(tuple).get(index)? else { return None };
    cx.as_int(number.into())?.to_u64()
}

/// An access to a scalar of type `access`, `offset` bytes into a `base`.
#[derive(Clone, Copy)]
struct TypeTag {
    base: Md,
    access: Md,
    offset: u64,
    immutable: bool,
}

impl TypeTag {
    /// `None` for the format with sizes, whose type nodes start with their parent.
    fn read(cx: &Context, tag: Md) -> Option<Self> {
        let Some(base) = node_at(cx, tag, 0) else {
            return Some(Self { base: tag, access: tag, offset: 0, immutable: false });
        };
        let (access, offset) = (node_at(cx, tag, 1)?, number_at(cx, tag, 2)?);
        let immutable = number_at(cx, tag, 3) == Some(1);
        node_at(cx, base, 0).is_none().then_some(Self { base, access, offset, immutable })
    }

    /// Whether `self` may access what `inner` does, if its path leads through `inner`'s base.
    fn reaches(self, cx: &Context, inner: Self) -> Option<bool> {
        let (mut ty, mut offset) = (self.base, self.offset);
        for _ in 0..MAX_TYPE_DEPTH {
            if ty == inner.base {
                return Some(offset == inner.offset || ty == self.access || inner.base == inner.access);
            }
            // A scalar type has its parent as its one field.
            let fields = (1..cx.md_operands(ty).len()).step_by(2);
            let starts = fields.map(|index| (index, number_at(cx, ty, index + 1).unwrap_or(0)));
            let (index, start) = starts.take_while(|&(_, start)| start <= offset).last()?;
            (ty, offset) = (node_at(cx, ty, index)?, offset - start);
        }
        Some(true)
    }
}

/// A `!tbaa` tag that is true of an access that stands for accesses with both of these.
pub fn common_type_tag(cx: &Context, first: Md, second: Md) -> Option<Md> {
    if first == second {
        return Some(first);
    }
    let ty = common_type(cx, TypeTag::read(cx, first)?, TypeTag::read(cx, second)?)?;
    // The root of a tree, which has no parent, is not a type.
    node_at(cx, ty, 1)?;
    Some(cx.md_tuple(&[MdOperand::Node(ty), MdOperand::Node(ty), MdOperand::Const(cx.zero(Type::I64))]))
}

/// The nearest common ancestor of the types that are accessed.
fn common_type(cx: &Context, first: TypeTag, second: TypeTag) -> Option<Md> {
    let ancestors = |ty| std::iter::successors(Some(ty), |&ty| node_at(cx, ty, 1)).take(MAX_TYPE_DEPTH);
    let above_first: SmallVec<[Md; 8]> = ancestors(first.access).collect();
    ancestors(second.access).find(|ty| above_first.contains(ty))
}

/// `None` if the tags cannot be compared.
fn types_may_alias(cx: &Context, first: Md, second: Md) -> Option<bool> {
    let (first, second) = (TypeTag::read(cx, first)?, TypeTag::read(cx, second)?);
    let common = common_type(cx, first, second)?;
    let covers = |outer: TypeTag, inner| {
        if outer.base == common && outer.access == common { Some(true) } else { outer.reaches(cx, inner) }
    };
    Some(covers(first, second).or_else(|| covers(second, first)).unwrap_or(false))
}
