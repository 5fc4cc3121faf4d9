//! The hooks around each pass, on which dumps, timing, bisection and checks are built.

use std::borrow::Cow;
use std::time::Duration;

use super::{Report, Step};
use crate::ir::{Context, Function};
use crate::printer::print_function;

/// How closely a run is watched. None of it changes what the passes do.
#[derive(Clone, Copy, Default)]
pub struct Instruments<'a> {
    /// Verify after every pass, not only after the last.
    pub verify_each: bool,
    /// Keep every remark, not only warnings.
    pub wants_remarks: bool,
    pub observers: &'a [&'a dyn Observer],
}

/// One step on one function.
#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub cx: &'a Context,
    pub step: &'a Step,
    /// As it is now.
    pub func: &'a Function,
}

impl<'a> Event<'a> {
    pub fn function_name(self) -> Cow<'a, str> {
        self.func.display_name(self.cx)
    }

    /// The function's text before and after the step, if they differ.
    pub fn texts(self, effect: Effect) -> Option<(Vec<u8>, Vec<u8>)> {
        let (before, after) = (print_function(self.cx, effect.before?), print_function(self.cx, self.func));
        (before != after).then_some((before, after))
    }
}

/// What a step did.
#[derive(Clone, Copy)]
pub struct Effect<'a> {
    /// The function before the step, if the step edited it.
    pub before: Option<&'a Function>,
    pub elapsed: Duration,
}

/// Is told of every step on every function. What it has to say goes in the function's [`Report`].
pub trait Observer: Sync {
    /// Whether functions must come one at a time, in the order of the module.
    fn needs_order(&self) -> bool {
        false
    }

    /// Whether the step may run. Not asked about required passes.
    fn allows(&self, _event: Event, _report: &mut Report) -> bool {
        true
    }

    fn before(&self, _event: Event, _report: &mut Report) {}

    /// An error stops the run, as a [`Fault::Rejected`](super::Fault::Rejected) of this pass.
    fn after(&self, _event: Event, _effect: Effect, _report: &mut Report) -> Result<(), String> {
        Ok(())
    }
}
