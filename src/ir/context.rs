//! What the functions of a module share.

use std::ops::Index;

use cranelift_entity::PrimaryMap;

use super::global::Globals;
use super::interner::Interner;
use super::metadata::Metadata;
use super::{
    AttrList, AttrListData, AttrSet, Attribute, CallSite, CallSiteData, Const, ConstData, DataLayout,
    Indices, NamedType, NamedTypeData, Type, TypeData, id,
};

id! {
    /// Interned bytes, which need not be UTF-8.
    Symbol, "symbol"
}

impl Symbol {
    pub const EMPTY: Self = Self(0);
}

/// Types, constants, attributes, metadata and globals. Index it with an id to read one.
///
/// All of it can be added to through a shared reference, and an entry never changes through one.
#[derive(Clone)]
pub struct Context {
    pub data_layout: DataLayout,
    pub target_triple: Option<Symbol>,
    pub named_types: PrimaryMap<NamedType, NamedTypeData>,
    pub(super) symbols: Interner<Symbol, Box<[u8]>>,
    pub(super) types: Interner<Type, TypeData>,
    pub(super) constants: Interner<Const, ConstData>,
    pub(super) attr_sets: Interner<AttrSet, Box<[Attribute]>>,
    pub(super) attr_lists: Interner<AttrList, AttrListData>,
    pub(super) call_sites: Interner<CallSite, CallSiteData>,
    pub(super) indices: Interner<Indices, Box<[u32]>>,
    pub(super) metadata: Metadata,
    pub(super) globals: Globals,
}

impl Default for Context {
    fn default() -> Self {
        Self {
            data_layout: DataLayout::default(),
            target_triple: None,
            named_types: PrimaryMap::new(),
            symbols: Interner::with([Box::default()]),
            types: Interner::with(Type::well_known()),
            constants: Interner::with(Const::well_known()),
            attr_sets: Interner::with([Box::default()]),
            attr_lists: Interner::with([AttrListData::default()]),
            call_sites: Interner::with([]),
            indices: Interner::with([]),
            metadata: Metadata::default(),
            globals: Globals::default(),
        }
    }
}

impl Context {
    pub fn symbol(&self, text: impl AsRef<[u8]>) -> Symbol {
        self.symbols.intern_ref(text.as_ref())
    }

    /// The symbol for `text`, if anything in the module spells it.
    pub fn find_symbol(&self, text: impl AsRef<[u8]>) -> Option<Symbol> {
        self.symbols.find(text.as_ref())
    }

    pub fn call_site(&self, site: CallSiteData) -> CallSite {
        self.call_sites.intern(site)
    }

    pub fn indices(&self, indices: &[u32]) -> Indices {
        self.indices.intern_ref(indices)
    }
}

macro_rules! index_by {
    ($($id:ty => $table:ident: $entry:ty,)*) => {$(
        impl Index<$id> for Context {
            type Output = $entry;

            #[inline]
            fn index(&self, id: $id) -> &$entry {
                &self.$table[id]
            }
        }
    )*};
}

index_by! {
    Symbol => symbols: [u8],
    Type => types: TypeData,
    Const => constants: ConstData,
    AttrSet => attr_sets: [Attribute],
    AttrList => attr_lists: AttrListData,
    CallSite => call_sites: CallSiteData,
    Indices => indices: [u32],
}
