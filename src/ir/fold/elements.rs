//! Taking aggregate and vector constants apart, and putting them together.

use crate::ir::{Const, ConstKind, Context, Int, Type, TypeData};

/// The number of fields, elements or lanes; `None` for a scalar or a scalable vector.
pub fn element_count(cx: &Context, ty: Type) -> Option<u64> {
    match *cx.structure_of(ty) {
        TypeData::Array { len, .. } => Some(len),
        TypeData::Vector { len, scalable: false, .. } => Some(len.into()),
        TypeData::Struct { ref fields, .. } => Some(fields.len() as u64),
        _ => None,
    }
}

/// `None` for a constant expression.
pub fn element(cx: &Context, whole: Const, index: u64) -> Option<Const> {
    let ty = cx.element_type(cx[whole].ty, index)?;
    match &cx[whole].kind {
        ConstKind::Zero => Some(cx.zero(ty)),
        kind @ (ConstKind::Undef | ConstKind::Poison) => Some(cx.constant(ty, kind.clone())),
        ConstKind::Bytes(bytes) => Some(cx.int_constant(Int::new(8, (*bytes.get(index as usize)?).into()))),
        ConstKind::Aggregate(elements) => elements.get(index as usize).copied(),
        ConstKind::Splat(lane) => Some(*lane),
        _ => None,
    }
}

/// The constant with these elements, in the one form that [`ConstKind`] allows for it.
pub fn aggregate(cx: &Context, ty: Type, elements: &[Const]) -> Const {
    let all = |kind: ConstKind| elements.iter().all(|&element| cx[element].kind == kind);
    let byte = |&element: &Const| {
        cx.as_int(element.into()).filter(|int| int.width() == 8).map(|int| int.low_bits() as u8)
    };
    let kind = if elements.iter().all(|&element| element == cx.zero(cx[element].ty)) {
        ConstKind::Zero
    } else if all(ConstKind::Poison) {
        ConstKind::Poison
    } else if all(ConstKind::Undef) {
        ConstKind::Undef
    } else if let TypeData::Array { .. } = cx[ty]
        && let Some(bytes) = elements.iter().map(byte).collect()
    {
        ConstKind::Bytes(bytes)
    } else if matches!(cx[ty], TypeData::Vector { .. }) && elements.iter().all(|&lane| lane == elements[0]) {
        ConstKind::Splat(elements[0])
    } else {
        ConstKind::Aggregate(elements.into())
    };
    cx.constant(ty, kind)
}
