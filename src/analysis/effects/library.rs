//! The functions of C's `math.h`, which a front end declares with almost no attributes.

use crate::ir::{AttrList, Context, Function, Inst, Linkage};

/// Each also has a form that ends in `f` and one that ends in `l`. `lgamma` is missing on purpose:
/// it sets `signgam`.
const MATH_FUNCTIONS: [&str; 32] = [
    "acos",
    "acosh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "cbrt",
    "cos",
    "cosh",
    "erf",
    "erfc",
    "exp",
    "exp2",
    "expm1",
    "fdim",
    "fma",
    "fmod",
    "hypot",
    "log",
    "log10",
    "log1p",
    "log2",
    "logb",
    "pow",
    "remainder",
    "sin",
    "sinh",
    "sqrt",
    "tan",
    "tanh",
    "tgamma",
];

/// Whether `call` only computes a result from floating-point arguments, and perhaps sets `errno`.
pub(super) fn is_math_call(cx: &Context, func: &Function, call: Inst) -> bool {
    let callee = func.callee(cx, call).filter(|_| cx.float_kind(func[call].ty).is_some());
    let Some(callee) = callee.map(|callee| &cx[callee]) else { return false };
    let name = &cx[callee.name];
    let is_named = |stem: &&str| matches!(name.strip_prefix(stem.as_bytes()), Some(b"" | b"f" | b"l"));
    let forbids = |list: AttrList| {
        ["nobuiltin", "strictfp"].iter().any(|word| cx.has_attribute(cx[list].function, word))
    };
    let mut of_caller = cx[cx.function_attributes(func.global())].iter();
    callee.is_only_declared
        && callee.linkage == Linkage::External
        && MATH_FUNCTIONS.iter().any(is_named)
        && func.call_args(cx, call).iter().all(|&argument| func.type_of(cx, argument) == func[call].ty)
        && !func.call_attributes(cx, call).any(forbids)
        && !of_caller.any(|attribute| cx[attribute.name].starts_with(b"no-builtin"))
}
