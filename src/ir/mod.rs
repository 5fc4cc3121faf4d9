//! The intermediate representation: LLVM IR in arenas.
//!
//! A [`Module`] is one [`Context`], which all threads share, and the [`Function`] bodies, each of
//! which one thread edits at a time.
//!
//! **Invariant:** ids that the context hands out depend on the timing of threads. Nothing that
//! reaches the output may be sorted by them or come from iterating a hash table keyed by them.
//! Ids inside a function ([`Inst`], [`Block`]) are deterministic.

mod attribute_kind;
mod attributes;
mod builder;
mod constant;
mod context;
mod data_layout;
mod dominators;
pub mod fold;
mod function;
mod global;
mod instruction;
mod int;
mod interner;
mod intrinsic;
mod layout;
mod md_schema;
mod md_store;
mod metadata;
mod module;
mod names;
mod opcode;
mod operands;
mod specialized;
mod types;
mod value;
mod verifier;

pub use attribute_kind::{AttributeKind, AttributePlace};
pub use attributes::{AttrList, AttrListData, AttrSet, Attribute, AttributeValue};
pub use builder::Builder;
pub use constant::{Const, ConstData, ConstExpr, ConstKind};
pub use context::{Context, Symbol};
pub use data_layout::DataLayout;
pub use dominators::Dominators;
pub use function::Function;
pub use global::{
    Comdat, ComdatSelection, DllStorage, Global, GlobalData, GlobalKind, Linkage, Placement, Sanitizers,
    TlsModel, UnnamedAddr, Visibility,
};
pub use instruction::{
    Align, Bundle, CallSite, CallSiteData, DebugKind, DebugLocation, DebugRecord, DebugRecordData, Detail,
    Flags, Indices, InstData, MemoryAccess, Ordering, Predicate, RmwOp,
};
pub use int::Int;
pub use intrinsic::Intrinsic;
pub use layout::Position;
pub use md_schema::{FieldClass, FieldSchema, MdKind};
pub use metadata::{Attachments, Md, MdBody, MdNode, MdOperand};
pub use module::Module;
pub use opcode::Opcode;
pub use operands::Use;
pub use specialized::{FieldValue, Fields, FieldsBuilder, SourceLocation};
pub use types::{FloatKind, NamedType, NamedTypeData, Type, TypeData};
pub use value::{Block, Inst, Value};
pub use verifier::{Culprit, VerifyError, verify_function, verify_global, verify_module};
pub(crate) use verifier::{check_operation, has_intrinsic_type};

/// Declares a dense 32-bit id.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        cranelift_entity::entity_impl!($name, $prefix);
    };
}
pub(crate) use id;

/// Declares an enum whose variants each have one spelling in the textual IR.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($variant,)* }

        impl $name {
            pub const fn keyword(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }

            pub fn from_keyword(word: &[u8]) -> Option<Self> {
                #[allow(non_upper_case_globals)]
                mod spelling { $(pub const $variant: &[u8] = $text.as_bytes();)* }
                match word { $(spelling::$variant => Some(Self::$variant),)* _ => None }
            }
        }
    };
}
pub(crate) use keywords;
