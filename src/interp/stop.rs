//! The ways in which running ends other than by a return.

/// All but the last two are the program's own doing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    #[error("undefined behaviour: {0}")]
    Undefined(String),
    #[error("the program exits with status {0}")]
    Exit(i32),
    #[error("the program aborts: {0}")]
    Abort(&'static str),
    /// The exception at this address has left the outermost function.
    #[error("an exception is not caught")]
    Unwind(u64),
    #[error("a call does not return")]
    Halt,
    #[error("the limit on {0} is reached")]
    Limit(Limit),
    #[error("the interpreter does not support {0}")]
    Unsupported(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("steps")]
    Steps,
    #[error("call depth")]
    Depth,
    #[error("memory")]
    Memory,
    /// Only a comparison has this one.
    #[error("external calls and volatile accesses")]
    Events,
}

#[cold]
pub(super) fn undefined<T>(what: impl Into<String>) -> Result<T, Stop> {
    Err(Stop::Undefined(what.into()))
}

#[cold]
pub(super) fn unsupported<T>(what: impl Into<String>) -> Result<T, Stop> {
    Err(Stop::Unsupported(what.into()))
}
