//! The rules about variables, aliases, ifuncs and the headers of functions.

use super::operation::is_data;
use super::{Check, attributes, has_intrinsic_type, require};
use crate::ir::{
    Const, ConstKind, Context, DllStorage, Global, GlobalData, GlobalKind, Linkage, Type, TypeData,
};

/// How many aliases may stand between a name and its definition.
const MAX_ALIAS_CHAIN: usize = 256;

pub(super) fn check(cx: &Context, global: Global, has_body: &dyn Fn(Global) -> bool) -> Check {
    let data = &cx[global];
    let is_defined = |global: Global| match cx[global].kind {
        GlobalKind::Variable { initializer, .. } => initializer.is_some(),
        GlobalKind::Function { .. } => has_body(global),
        _ => true,
    };
    check_linkage(data, is_defined(global))?;
    match data.kind {
        GlobalKind::Variable { constant, initializer, .. } => check_variable(cx, data, constant, initializer),
        GlobalKind::Function { personality, .. } => {
            require(personality.is_none() || has_body(global), "a declaration cannot have a personality")?;
            check_function(cx, data, has_body(global))
        }
        GlobalKind::Alias { target } => {
            let ends_well = aliased(cx, target)?.is_none_or(is_defined);
            require(
                ends_well || data.linkage == Linkage::AvailableExternally,
                "an alias must name a definition",
            )
        }
        GlobalKind::IFunc { resolver } => {
            let is_function =
                |global: Global| matches!(cx[global].kind, GlobalKind::Function { .. }) && has_body(global);
            require(aliased(cx, resolver)?.is_some_and(is_function), "a resolver must be a defined function")
        }
    }
}

fn check_linkage(data: &GlobalData, is_defined: bool) -> Check {
    let (linkage, placement) = (data.linkage, &data.placement);
    if is_defined {
        require(linkage != Linkage::ExternWeak, "a definition cannot be extern_weak")?;
    } else {
        let is_external = matches!(linkage, Linkage::External | Linkage::ExternWeak);
        require(is_external, "a declaration must be external or extern_weak")?;
        require(placement.comdat.is_none(), "a declaration cannot be in a comdat")?;
    }
    let is_variable = matches!(data.kind, GlobalKind::Variable { .. });
    require(
        is_variable || !matches!(linkage, Linkage::Common | Linkage::Appending),
        "only a variable can have this linkage",
    )?;
    let is_plain = placement.visibility.is_none() && placement.dll_storage.is_none();
    require(
        !linkage.is_local() || is_plain,
        "a private or internal global cannot have a visibility or DLL storage",
    )?;
    let is_imported = placement.dll_storage == Some(DllStorage::Import);
    require(!(is_imported && placement.dso_local), "a dllimport global cannot be dso_local")
}

fn check_variable(cx: &Context, data: &GlobalData, constant: bool, initializer: Option<Const>) -> Check {
    let ty = data.value_type;
    require(is_data(cx, ty), "a variable cannot have this type")?;
    let is_array = matches!(cx[ty], TypeData::Array { .. });
    require(data.linkage != Linkage::Appending || is_array, "only an array can be appending")?;
    let Some(initializer) = initializer else { return Ok(()) };
    require(cx[initializer].ty == ty, "the initializer must have the variable's type")?;
    require(cx.is_sized(ty), "a variable that is defined must have a size")?;
    let may_be_common = || !constant && initializer == cx.zero(ty) && data.placement.comdat.is_none();
    require(
        data.linkage != Linkage::Common || may_be_common(),
        "a common variable must be zero, writable and in no comdat",
    )
}

fn check_function(cx: &Context, data: &GlobalData, has_body: bool) -> Check {
    let (result, params, _) = cx.signature(data.value_type).ok_or("a function needs a function type")?;
    if cx[data.name].starts_with(b"llvm.") {
        // opt replaces an intrinsic's attributes unseen.
        require(!has_body, "an intrinsic cannot be defined")?;
        let fits = data.intrinsic.is_none_or(|known| has_intrinsic_type(cx, known, result, params));
        return require(fits, "the intrinsic does not have this type");
    }
    require(!cx.has_attribute(cx[data.attributes].function, "builtin"), "only a call can be builtin")?;
    attributes::check(cx, data.attributes, result, params.iter().copied())?;
    let is_ordinary = |&ty: &Type| !matches!(ty, Type::METADATA | Type::TOKEN | Type::LABEL);
    require(params.iter().chain([&result]).all(is_ordinary), "only an intrinsic can take or return this type")
}

/// The variable, function or ifunc that `target` is an offset from.
fn aliased(cx: &Context, mut target: Const) -> Result<Option<Global>, &'static str> {
    require(cx.address_space(cx[target].ty).is_some(), "an alias or an ifunc must name a pointer")?;
    for _ in 0..MAX_ALIAS_CHAIN {
        while let ConstKind::Expr(expression) = &cx[target].kind {
            target = expression.operands[0];
        }
        let Some(global) = cx.as_global(target.into()) else { return Ok(None) };
        let GlobalKind::Alias { target: next } = cx[global].kind else { return Ok(Some(global)) };
        target = next;
    }
    Err("aliases form a cycle, or a chain of more than 256")
}
