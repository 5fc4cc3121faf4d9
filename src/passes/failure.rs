//! How a pipeline fails, and the catching of panics.

use std::any::Any;
use std::backtrace::{Backtrace, BacktraceStatus};
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// A bug in a pass. The module is left in no useful state.
#[derive(Clone, Debug, thiserror::Error)]
#[error("'{pass}' {} function '{function}': {}", .fault.verb(), .fault.message())]
pub struct PassError {
    /// For [`Fault::InvalidIr`] without `verify_each`, merely the last pass to change the function.
    pub pass: &'static str,
    pub function: String,
    pub fault: Fault,
}

#[derive(Clone, Debug)]
pub enum Fault {
    Panic {
        message: String,
        /// `file:line:column` in our source, which tells one crash from another.
        location: String,
        /// If `RUST_BACKTRACE` asks for one.
        backtrace: Option<String>,
    },
    /// What the verifier said.
    InvalidIr(String),
    /// What an [`Observer`](super::Observer) said.
    Rejected(String),
}

impl Fault {
    pub fn message(&self) -> &str {
        match self {
            Self::Panic { message, .. } | Self::InvalidIr(message) | Self::Rejected(message) => message,
        }
    }

    fn verb(&self) -> &'static str {
        match self {
            Self::Panic { .. } => "panicked on",
            Self::InvalidIr(_) => "left invalid IR in",
            Self::Rejected(_) => "failed a check on",
        }
    }
}

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
    static ORIGIN: RefCell<(String, Option<String>)> = const { RefCell::new((String::new(), None)) };
}

/// Runs `work`, and turns a panic into a value without printing it.
pub(super) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);
    let was_catching = IS_CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    result.map_err(|payload| {
        let (location, backtrace) = ORIGIN.take();
        Fault::Panic { message: message_of(&*payload), location, backtrace }
    })
}

/// Only a hook can see where a panic began. Panics outside passes go to the previous one.
fn install_hook() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !IS_CATCHING.get() {
            return previous(info);
        }
        let backtrace =
            Some(Backtrace::capture()).filter(|trace| trace.status() == BacktraceStatus::Captured);
        let location = info.location().map(ToString::to_string).unwrap_or_default();
        ORIGIN.set((location, backtrace.map(|trace| trace.to_string())));
    }));
}

fn message_of(payload: &(dyn Any + Send)) -> String {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    formatted.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("no message").into()
}
