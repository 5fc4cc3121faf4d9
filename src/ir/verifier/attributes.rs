//! The rules about which types an attribute can describe.

use super::instruction::holds_floats;
use super::operation::{is_int, is_pointer};
use super::{Check, require};
use crate::ir::{AttrList, AttrSet, AttributeKind, AttributeValue, Context, Type};

pub(super) fn check(cx: &Context, list: AttrList, result: Type, params: impl Iterator<Item = Type>) -> Check {
    let list = &cx[list];
    check_set(cx, list.result, result)?;
    list.params.iter().zip(params).try_for_each(|(&set, ty)| check_set(cx, set, ty))
}

fn check_set(cx: &Context, set: AttrSet, ty: Type) -> Check {
    use AttributeKind::*;
    for attribute in cx[set].iter().filter(|attribute| !matches!(attribute.value, AttributeValue::Quoted(_)))
    {
        let Some(kind) = AttributeKind::from_keyword(&cx[attribute.name]) else { continue };
        match kind {
            Align
            | Captures
            | DeadOnReturn
            | DeadOnUnwind
            | Dereferenceable
            | DereferenceableOrNull
            | Initializes
            | Nest
            | NoAlias
            | NoCapture
            | NonNull
            | ReadNone
            | ReadOnly
            | SwiftError
            | Writable
            | ByRef
            | ByVal
            | ElementType
            | InAlloca
            | Preallocated
            | Sret
            | AllocPtr => {
                require(is_pointer(cx, ty), "an attribute for pointers describes another type")?;
            }
            SignExt | ZeroExt | Range | AllocAlign => {
                require(is_int(cx, ty), "an attribute for integers describes another type")?;
            }
            NoFpClass => require(holds_floats(cx, ty), "nofpclass needs a floating-point type")?,
            NoUndef => require(ty != Type::VOID, "noundef needs a value")?,
            _ => {}
        }
        if let AttributeValue::Type(pointee) = attribute.value {
            require(
                matches!(kind, ElementType | Sret) || cx.is_sized(pointee),
                "this attribute needs a type that has a size",
            )?;
        }
    }
    Ok(())
}
