//! Attributes of functions, calls, parameters and results.

use smallvec::SmallVec;

use super::{AttributeKind, Context, Symbol, Type, id};

id! {
    /// The interned attributes of one function, result or parameter.
    AttrSet, "attrs"
}

id! {
    /// An interned [`AttrListData`].
    AttrList, "attr_list"
}

impl AttrSet {
    pub const EMPTY: Self = Self(0);
}

impl Default for AttrSet {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl AttrList {
    pub const EMPTY: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Attribute {
    pub name: Symbol,
    pub value: AttributeValue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AttributeValue {
    /// `nounwind`
    None,
    /// `align 8`, `dereferenceable(8)`
    Int(u64),
    /// `byval(%pair)`
    Type(Type),
    /// `memory(argmem: read)`: what stands between the parentheses.
    Text(Symbol),
    /// `"target-cpu"="znver5"`, or `"key"` with an empty value.
    Quoted(Symbol),
}

/// All the attributes of a function or a call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttrListData {
    pub function: AttrSet,
    pub result: AttrSet,
    /// May be shorter than the parameter list.
    pub params: Box<[AttrSet]>,
}

impl AttrListData {
    pub fn param(&self, index: usize) -> AttrSet {
        self.params.get(index).copied().unwrap_or_default()
    }
}

impl Context {
    /// Puts `attributes` in opt's order. Of two with one name, the later wins.
    pub fn attr_set(&self, attributes: &[Attribute]) -> AttrSet {
        let rank = |attribute: &Attribute| {
            let name = &self[attribute.name];
            let quoted = matches!(attribute.value, AttributeValue::Quoted(_));
            (quoted, AttributeKind::from_keyword(name).filter(|_| !quoted), name)
        };
        let mut sorted: SmallVec<[Attribute; 8]> = attributes.iter().rev().copied().collect();
        sorted.sort_by_key(rank);
        sorted.dedup_by_key(|attribute| rank(attribute));
        self.attr_sets.intern_ref(&sorted[..])
    }

    pub fn attr_list(&self, mut list: AttrListData) -> AttrList {
        let len = list.params.iter().rposition(|&set| set != AttrSet::EMPTY).map_or(0, |last| last + 1);
        if len < list.params.len() {
            list.params = list.params[..len].into();
        }
        self.attr_lists.intern(list)
    }

    /// The value of the keyword attribute `name`.
    pub fn attribute(&self, set: AttrSet, name: &str) -> Option<AttributeValue> {
        self.attributes_named(set, name).find(|value| !matches!(value, AttributeValue::Quoted(_)))
    }

    pub fn has_attribute(&self, set: AttrSet, name: &str) -> bool {
        self.attribute(set, name).is_some()
    }

    /// The value of the attribute `"name"`.
    pub fn quoted_attribute(&self, set: AttrSet, name: &str) -> Option<&[u8]> {
        self.attributes_named(set, name).find_map(|value| match value {
            AttributeValue::Quoted(text) => Some(&self[text]),
            _ => None,
        })
    }

    fn attributes_named(&self, set: AttrSet, name: &str) -> impl Iterator<Item = AttributeValue> {
        self[set]
            .iter()
            .filter(move |attribute| &self[attribute.name] == name.as_bytes())
            .map(|found| found.value)
    }
}
