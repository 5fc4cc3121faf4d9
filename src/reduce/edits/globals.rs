//! Edits to the list of globals, and to signatures.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Site;
use crate::ir::{
    Attachments, AttrListData, Const, ConstKind, Context, Function, Global, GlobalKind, Linkage, Module,
    TypeData, Value,
};

/// The globals that `roots` name. With `follows`, also those that these name, and so on.
fn referenced(module: &Module, roots: &[Global], follows: bool) -> FxHashSet<Global> {
    let cx = &module.cx;
    let bodies: FxHashMap<Global, &Function> =
        module.functions.iter().map(|func| (func.global(), func)).collect();
    let constants_of = |global: Global| {
        let operands = bodies
            .get(&global)
            .into_iter()
            .flat_map(|func| func.all_insts().flat_map(|inst| func.operands(inst)));
        operands.filter_map(|operand| operand.as_const()).chain(cx[global].constants())
    };
    let mut pending: Vec<Const> = roots.iter().flat_map(|&root| constants_of(root)).collect();
    let (mut seen, mut found) = (FxHashSet::default(), FxHashSet::default());
    while let Some(constant) = pending.pop() {
        match cx[constant].kind {
            _ if !seen.insert(constant) => {}
            ConstKind::Global(global) | ConstKind::BlockAddress { function: global, .. } => {
                if found.insert(global) && follows {
                    pending.extend(constants_of(global));
                }
            }
            ref kind => pending.extend(kind.parts()),
        }
    }
    found
}

/// The globals that something in the module names.
pub fn named(module: &Module) -> FxHashSet<Global> {
    referenced(module, &module.globals, false)
}

fn retain(module: &mut Module, keeps: impl Fn(Global) -> bool) {
    module.globals.retain(|&global| keeps(global));
    module.functions.retain(|func| keeps(func.global()));
}

/// Keeps one function and all that it can reach.
pub fn focus_with_callees(module: &mut Module, name: &str) {
    if let Some(focus) = module.function_named(name).map(Function::global) {
        let needed = referenced(module, &[focus], true);
        retain(module, |global| global == focus || needed.contains(&global));
    }
}

/// Keeps one function, and declarations of those that it calls.
pub fn focus_on(module: &mut Module, name: &str) {
    if let Some(focus) = module.function_named(name).map(Function::global) {
        let others = module.functions.iter().map(Function::global).filter(|&global| global != focus);
        let others: Vec<Site> = others.map(Site::Global).collect();
        make_declarations(module, &others);
        focus_with_callees(module, name);
    }
}

fn globals_of(sites: &[Site]) -> FxHashSet<Global> {
    sites
        .iter()
        .filter_map(|site| if let Site::Global(global) = site { Some(*global) } else { None })
        .collect()
}

/// Variables and declarations that nothing names.
pub fn unreferenced(module: &Module) -> Vec<Site> {
    let mut kept = named(module);
    kept.extend(module.functions.iter().map(Function::global));
    module
        .globals
        .iter()
        .filter(|global| !kept.contains(global))
        .map(|&global| Site::Global(global))
        .collect()
}

pub fn remove(module: &mut Module, sites: &[Site]) {
    let doomed = globals_of(sites);
    retain(module, |global| !doomed.contains(&global));
}

/// Functions with a body, the last first, and variables with an initializer other than zero.
pub fn definitions(module: &Module) -> Vec<Site> {
    let cx = &module.cx;
    let has_contents = |&global: &Global| matches!(cx[global].kind, GlobalKind::Variable { initializer: Some(value), .. } if value != cx.zero(cx[value].ty));
    let functions =
        module.functions.iter().rev().map(Function::global).filter(|_| module.functions.len() > 1);
    functions.chain(module.globals.iter().copied().filter(has_contents)).map(Site::Global).collect()
}

/// A variable becomes zero instead. What is then left unnamed goes altogether.
pub fn make_declarations(module: &mut Module, sites: &[Site]) {
    let chosen = globals_of(sites);
    let was_named = named(module);
    module.functions.retain(|func| !chosen.contains(&func.global()));
    for &global in &chosen {
        let zero = module
            .cx
            .is_sized(module.cx[global].value_type)
            .then(|| module.cx.zero(module.cx[global].value_type));
        let data = &mut module.cx[global];
        match &mut data.kind {
            GlobalKind::Variable { initializer, .. } => *initializer = zero,
            GlobalKind::Function { personality, .. } => {
                (*personality, data.linkage, data.attachments) = (None, Linkage::External, Attachments::NONE);
                data.placement = Default::default();
            }
            _ => {}
        }
    }
    let mut kept = named(module);
    kept.extend(module.functions.iter().map(Function::global));
    retain(module, |global| {
        kept.contains(&global) || !was_named.contains(&global) && !chosen.contains(&global)
    });
}

/// Those of functions that nothing calls.
pub fn unused_params(module: &Module) -> Vec<Site> {
    let called = named(module);
    let roots = module.functions.iter().enumerate().filter(|(_, func)| !called.contains(&func.global()));
    let unused = roots.flat_map(|(index, func)| {
        let positions =
            (0..func.arg_types().len()).filter(|&position| !func.is_used(Value::Arg(position as u32)));
        positions.map(move |position| Site::Param(index, position))
    });
    unused.collect()
}

pub fn remove_params(module: &mut Module, sites: &[Site]) {
    let Module { cx, functions, .. } = module;
    for site in sites.iter().rev() {
        let &Site::Param(index, position) = site else { continue };
        let func = &mut functions[index];
        let global = func.global();
        func.remove_param(cx, position);
        let mut attributes: AttrListData = cx[cx[global].attributes].clone();
        attributes.params = (0..attributes.params.len())
            .filter(|&other| other != position)
            .map(|other| attributes.params[other])
            .collect();
        cx[global].attributes = cx.attr_list(attributes);
        retype(cx, func);
    }
}

/// Gives a function the type that its parameters now call for.
pub fn retype(cx: &mut Context, func: &Function) {
    if let Some((result, _, variadic)) = cx.signature(cx[func.global()].value_type) {
        cx[func.global()].value_type =
            cx.intern_type(TypeData::Function { result, params: func.arg_types().into(), variadic });
    }
}
