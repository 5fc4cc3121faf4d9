//! Adding and weakening calls to `llvm.assume`.

use crate::ir::{
    AttrList, Builder, CallSiteData, Context, Detail, Function, GlobalData, Inst, Type, Use, Value,
};

/// Calls `llvm.assume`, which is declared if need be.
pub fn assume(builder: &mut Builder, condition: Value) -> Inst {
    let cx = builder.cx;
    let signature = cx.function_type(Type::VOID, &[Type::I1]);
    builder
        .call(cx.declare(GlobalData::function(cx, b"llvm.assume", signature, AttrList::EMPTY)), &[condition])
}

/// Frees an operand of an assumption's bundle, which then says nothing.
pub fn ignore_bundle(cx: &Context, func: &mut Function, at: Use) {
    let Some(site) = func[at.user].call_site() else { return };
    let (mut bundles, mut end) = (cx[site].bundles.clone(), 1 + func.call_args(cx, at.user).len());
    let holder = bundles.iter_mut().find(|bundle| {
        end += bundle.len as usize;
        at.index < end
    });
    holder.expect("the operand is in a bundle").tag = cx.symbol("ignore");
    func.data_mut(at.user).detail = Detail::Call(cx.call_site(CallSiteData { bundles, ..cx[site].clone() }));
    func.set_operand(at.user, at.index, cx.poison(func.type_of(cx, func.operand(at.user, at.index))));
}
