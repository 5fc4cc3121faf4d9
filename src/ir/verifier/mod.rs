//! Checks that a module is well formed. Passes and the interpreter rely on all of this.
//!
//! **Blocks** (`flow`)
//! - A body has a block, and nothing branches to the first.
//! - A block is phis, then at most one exception pad, then other code, then one terminator.
//! - A phi has one entry for each edge into its block; entries for one predecessor agree.
//! - Unwinding leads to a pad, and nothing else does; a function with a pad has a personality.
//! - Every operand is in the function, and its definition dominates its use. Only a phi uses
//!   itself, unless the code is unreachable.
//!
//! **Instructions** (`operation`, `instruction`, `call`)
//! - The operands have the number and the types that the opcode needs, and the result's type and
//!   the flags fit them. What is loaded, stored, allocated or indexed has a size.
//! - A switch's cases are different integer constants.
//! - Atomic accesses have orderings and types that their opcode allows.
//! - A call's arguments match its function type.
//!
//! **Globals** (`global`, `intrinsic`)
//! - Linkage, visibility and comdat suit a definition or a declaration.
//! - An initializer has its variable's type; an alias leads to a definition, without a cycle.
//! - Attributes suit the place and the type that they describe.
//! - An intrinsic has no body, and one that passes know has the type that they expect.
//!
//! Debug information is checked only for its syntax.

mod attributes;
mod call;
mod flow;
mod global;
mod instruction;
mod intrinsic;
mod operation;

use std::fmt;

pub(crate) use intrinsic::has_intrinsic_type;
pub(crate) use operation::check_operation;

use super::{Block, Context, Function, Global, Inst, Module, Value};

#[derive(Clone, Debug)]
pub struct VerifyError {
    pub global: Global,
    pub culprit: Culprit,
    /// The rule that is broken.
    pub message: String,
    /// The culprit in words: "the add `%x` in block `%loop` of `@f`".
    pub place: String,
}

/// The part of a global that is at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Culprit {
    Global,
    Block(Block),
    Inst(Inst),
}

impl fmt::Display for VerifyError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}, at {}", self.message, self.place)
    }
}

impl std::error::Error for VerifyError {}

/// Fails with the rule that is broken.
type Check = Result<(), &'static str>;

#[inline(always)]
fn require(holds: bool, rule: &'static str) -> Check {
    if holds { Ok(()) } else { Err(rule) }
}

pub fn verify_module(module: &Module) -> Result<(), VerifyError> {
    let cx = &module.cx;
    let defined: rustc_hash::FxHashSet<Global> = module.functions.iter().map(Function::global).collect();
    module
        .globals
        .iter()
        .try_for_each(|&global| verify_global(cx, global, &|other| defined.contains(&other)))?;
    module.functions.iter().try_for_each(|func| verify_function(cx, func))
}

/// Checks all of a global but a function's body.
pub fn verify_global(
    cx: &Context,
    global: Global,
    has_body: &dyn Fn(Global) -> bool,
) -> Result<(), VerifyError> {
    global::check(cx, global, has_body).map_err(|rule| VerifyError {
        global,
        culprit: Culprit::Global,
        message: rule.into(),
        place: global_name(cx, global),
    })
}

pub fn verify_function(cx: &Context, func: &Function) -> Result<(), VerifyError> {
    flow::check(cx, func).map_err(|(culprit, message)| {
        let global = global_name(cx, func.global());
        let place = match culprit {
            Culprit::Global => global,
            Culprit::Block(block) => format!("{} of {global}", describe(func, block.into())),
            Culprit::Inst(inst) => {
                let block = describe(func, func.block_of(inst).into());
                format!("{} in {block} of {global}", describe(func, inst.into()))
            }
        };
        VerifyError { global: func.global(), culprit, message, place }
    })
}

fn global_name(cx: &Context, global: Global) -> String {
    match &cx[cx[global].name] {
        [] => "an unnamed global".into(),
        name => format!("`@{}`", String::from_utf8_lossy(name)),
    }
}

fn describe(func: &Function, value: Value) -> String {
    let kind = value.as_inst().map_or("block", |inst| func[inst].opcode.keyword());
    match func.name(value) {
        [] => format!("an unnamed {kind}"),
        name => format!("the {kind} `%{}`", String::from_utf8_lossy(name)),
    }
}
