//! What opt fills in or drops as it reads a module.

use cranelift_entity::EntityRef;

use crate::ir::{
    AttrList, AttrListData, Attribute, AttributeValue, Context, DebugKind, Global, GlobalData, Intrinsic,
    Module, Type, has_intrinsic_type,
};

/// Sets what a declaration's name implies. An old form whose type differs from today's is no
/// intrinsic that passes know.
pub(super) fn declaration(cx: &Context, data: &mut GlobalData) {
    let Some((result, params, _)) = cx.signature(data.value_type) else { return };
    data.intrinsic = data.intrinsic.filter(|&intrinsic| has_intrinsic_type(cx, intrinsic, result, params));
    intrinsic_attributes(cx, data, params.len());
}

/// Gives an intrinsic that is declared with no attributes those that LLVM knows it to have.
fn intrinsic_attributes(cx: &Context, data: &mut GlobalData, param_count: usize) {
    use Intrinsic::*;
    let Some(intrinsic) = data.intrinsic.filter(|_| data.attributes == AttrList::EMPTY) else { return };

    let (extra, memory, params): (&str, &str, &[&str]) = match (intrinsic, param_count) {
        (Assume, _) => ("nosync", "inaccessiblemem: write", &["noundef"]),
        (NoAliasScopeDecl | SideEffect, _) => ("nosync", "inaccessiblemem: readwrite", &[]),
        (DoNothing | Expect, _) => ("nosync", "none", &[]),
        (LifetimeStart | LifetimeEnd, 1) => ("nosync", "argmem: readwrite", &["captures"]),
        (LifetimeStart | LifetimeEnd, 2) => ("nosync", "argmem: readwrite", &["immarg", "captures"]),
        (MemCpy | MemCpyInline, 4) => (
            "",
            "argmem: readwrite",
            &["noalias writeonly captures", "noalias readonly captures", "", "immarg"],
        ),
        (MemMove, 4) => ("", "argmem: readwrite", &["writeonly captures", "readonly captures", "", "immarg"]),
        (MemSet | MemSetInline, 4) => ("", "argmem: write", &["writeonly captures", "", "", "immarg"]),
        (Abs | Ctlz | Cttz, _) => ("nosync speculatable", "none", &["", "immarg"]),
        (SCmp | UCmp, _) => return,
        _ if intrinsic.is_arithmetic() => ("nosync speculatable nocreateundeforpoison", "none", &[]),
        _ => return,
    };
    let set = |words: &str| {
        let attribute = |word| {
            let value = match word {
                "memory" => AttributeValue::Text(cx.symbol(memory)),
                "captures" => AttributeValue::Text(cx.symbol("none")),
                _ => AttributeValue::None,
            };
            Attribute { name: cx.symbol(word), value }
        };
        cx.attr_set(&words.split_whitespace().map(attribute).collect::<Vec<_>>())
    };
    let function = set(&format!("nocallback nofree nounwind willreturn memory {extra}"));
    let params = params.iter().take(param_count).map(|words| set(words)).collect();
    data.attributes = cx.attr_list(AttrListData { function, params, ..AttrListData::default() });
}

pub(super) fn finish(module: &mut Module) {
    declare_called_intrinsics(module);
    // Their calls have become records.
    let debug_kind = |global: Global| {
        DebugKind::from_keyword(module.cx[module.cx[global].name].strip_prefix(b"llvm.dbg.")?)
    };
    module.globals.retain(|&global| debug_kind(global).is_none());
}

/// opt adds the missing declarations by name, and renames or retypes those of an old form. Unless
/// we know that none is old, they stay as implicit as they came.
fn declare_called_intrinsics(module: &mut Module) {
    let cx = &mut module.cx;
    let mut called: Vec<_> = (module.globals.len()..cx.global_capacity()).map(Global::new).collect();
    if called.iter().all(|&global| is_current(cx, &cx[global])) {
        called.sort_by_key(|&global| &cx[cx[global].name]);
        module.globals.extend(called);
    } else {
        called.into_iter().for_each(|global| cx[global].implicit = true);
    }
}

fn is_current(cx: &Context, data: &GlobalData) -> bool {
    let Some((intrinsic, (result, params, _))) = data.intrinsic.zip(cx.signature(data.value_type)) else {
        return false;
    };
    let is_overloaded = result != Type::VOID || params.contains(&Type::PTR);
    let spells_types = cx[data.name].len() > "llvm.".len() + intrinsic.keyword().len();
    !data.implicit
        && data.attributes != AttrList::EMPTY
        && spells_types == is_overloaded
        && !(intrinsic.is_lifetime_marker() && params.len() > 1)
}
