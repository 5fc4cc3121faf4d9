//! What opt fills in or drops as it reads a module.

use crate::ir::{
    AttrList, AttrListData, Attribute, AttributeValue, Context, DataLayout, DebugKind, GlobalData, Intrinsic,
    Module,
};

/// A module with a triple and no data layout has its target's.
pub(super) fn infer_data_layout(cx: &mut Context) {
    let Some(triple) = cx.target_triple.filter(|_| cx.data_layout.text.is_empty()) else { return };
    let text = data_layout_of(&String::from_utf8_lossy(&cx[triple]));
    cx.data_layout = text.and_then(|text| DataLayout::parse(&text).ok()).unwrap_or_default();
}

fn data_layout_of(triple: &str) -> Option<String> {
    const SEGMENTS: &str = "p270:32:32-p271:32:32-p272:64:64";
    let mentions = |words: &[&str]| words.iter().any(|word| triple.contains(word));
    let is_apple = mentions(&["darwin", "macos", "-ios", "tvos", "watchos"]);
    let is_windows = mentions(&["windows", "win32", "mingw", "cygwin"]);
    let mangling = if is_apple {
        'o'
    } else if is_windows {
        'w'
    } else {
        'e'
    };
    Some(match triple.split('-').next()? {
        _ if mentions(&["x32", "ilp32", "-elf", "-macho", "uefi", "iamcu"])
            && !triple.starts_with("riscv") =>
        {
            return None;
        }
        "x86_64" | "amd64" | "x86_64h" => {
            format!("e-m:{mangling}-{SEGMENTS}-i64:64-i128:128-f80:128-n8:16:32:64-S128")
        }
        "i386" | "i486" | "i586" | "i686" if !is_windows => {
            let long_double = if is_apple { 128 } else { 32 };
            format!("e-m:{mangling}-p:32:32-{SEGMENTS}-i128:128-f64:32:64-f80:{long_double}-n8:16:32-S128")
        }
        "aarch64" | "arm64" | "arm64e" => {
            let specific = if is_apple {
                ""
            } else if is_windows {
                "-p:64:64-i32:32"
            } else {
                "-i8:8:32-i16:16:32"
            };
            format!("e-m:{mangling}-{SEGMENTS}{specific}-i64:64-i128:128-n32:64-S128-Fn32")
        }
        "riscv64" => "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128".into(),
        "riscv32" => "e-m:e-p:32:32-i64:64-n32-S128".into(),
        _ => return None,
    })
}

/// Gives an intrinsic that is declared with no attributes those that LLVM knows it to have.
pub(super) fn intrinsic_attributes(cx: &Context, data: &mut GlobalData) {
    use Intrinsic::*;
    let Some(intrinsic) = data.intrinsic.filter(|_| data.attributes == AttrList::EMPTY) else { return };
    let param_count = cx.signature(data.value_type).map_or(0, |signature| signature.1.len());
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

/// Calls to the debug intrinsics have become records, so their declarations go.
pub(super) fn finish(module: &mut Module) {
    let cx = &module.cx;
    module.globals.retain(|&global| {
        cx[cx[global].name].strip_prefix(b"llvm.dbg.").and_then(DebugKind::from_keyword).is_none()
    });
}
