//! Removing what only describes the code: metadata, attributes and flags.

use super::Site;
use crate::ir::{
    Attachments, AttrList, AttrListData, AttrSet, CallSiteData, Context, Detail, Flags, Function, Global,
    GlobalKind, Linkage, Module, Opcode,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Decoration {
    /// With all named metadata.
    DebugInfo,
    Header,
    /// Linkage, sections, an idle personality and the like.
    Placement,
    Attachments,
    CallAttributes,
    FunctionAttributes,
    ParamAttributes,
    Target,
    Flags,
}

/// The least likely to matter first.
pub fn present(_: &Module) -> Vec<Site> {
    use Decoration::*;
    let kinds = [
        DebugInfo,
        Header,
        Placement,
        Attachments,
        CallAttributes,
        FunctionAttributes,
        ParamAttributes,
        Target,
        Flags,
    ];
    kinds.map(Site::Decoration).into()
}

pub fn strip(module: &mut Module, sites: &[Site]) {
    for site in sites {
        let &Site::Decoration(kind) = site else { continue };
        match kind {
            Decoration::DebugInfo => module.named_metadata.clear(),
            Decoration::Header => (module.source_filename, module.assembly) = Default::default(),
            Decoration::Target => (module.cx.target_triple, module.cx.data_layout) = Default::default(),
            _ => {}
        }
        for &global in &module.globals {
            strip_global(&mut module.cx, global, kind);
        }
        for func in &mut module.functions {
            strip_body(&module.cx, func, kind);
            if kind == Decoration::Placement
                && !func.blocks().any(|block| func.is_eh_pad(block))
                && let GlobalKind::Function { personality, .. } = &mut module.cx[func.global()].kind
            {
                *personality = None;
            }
        }
    }
}

fn strip_global(cx: &mut Context, global: Global, kind: Decoration) {
    let (data, attributes) = (&cx[global], cx[cx[global].attributes].clone());
    match kind {
        Decoration::DebugInfo => cx[global].attachments = Attachments::NONE,
        Decoration::Placement
            if data.linkage != Linkage::Appending && !matches!(data.kind, GlobalKind::Alias { .. }) =>
        {
            (cx[global].linkage, cx[global].placement) = (Linkage::External, Default::default());
        }
        _ if data.intrinsic.is_some() => {}
        Decoration::FunctionAttributes => {
            cx[global].attributes = cx.attr_list(AttrListData { function: AttrSet::EMPTY, ..attributes });
        }
        Decoration::ParamAttributes => {
            cx[global].attributes =
                cx.attr_list(AttrListData { function: attributes.function, ..AttrListData::default() });
        }
        _ => {}
    }
}

fn strip_body(cx: &Context, func: &mut Function, kind: Decoration) {
    let insts: Vec<_> = func.blocks().flat_map(|block| func.insts_and_debug(block)).collect();
    for inst in insts {
        let data = func.data_mut(inst);
        match (kind, data.detail) {
            (Decoration::DebugInfo, _) if data.opcode == Opcode::Debug => func.erase(cx, inst),
            (Decoration::DebugInfo, _) => {
                data.location = None.into();
                let has_debug_info = |kind: &[u8]| matches!(kind, b"DIAssignID" | b"heapallocsite");
                data.attachments = cx.filter_attachments(data.attachments, |kind| !has_debug_info(kind));
            }
            (Decoration::Attachments, _) => data.attachments = Attachments::NONE,
            (Decoration::CallAttributes, Detail::Call(site)) => {
                data.detail = Detail::Call(
                    cx.call_site(CallSiteData { attributes: AttrList::EMPTY, ..cx[site].clone() }),
                );
            }
            (Decoration::Flags, _) => data.flags -= Flags::POISON_GENERATING | Flags::FAST | Flags::TAIL,
            _ => {}
        }
    }
}
