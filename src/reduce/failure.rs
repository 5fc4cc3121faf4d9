//! What went wrong with a pipeline.

use std::fmt;

use crate::interp::equiv::{Difference, Symptom};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    Crash,
    Hang,
    InvalidIr,
    Miscompile(Symptom),
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FailureKind,
    /// Tells it from other failures of its kind, and names nothing that a reduction changes.
    pub signature: String,
    pub message: String,
    /// The function that it happens in, if that is known.
    pub function: Option<String>,
    /// For a miscompile: how many runs it took to find, and the steps of the last.
    pub effort: (usize, u64),
}

impl Failure {
    pub fn new(kind: FailureKind, signature: impl Into<String>, message: impl Into<String>) -> Self {
        Self { kind, signature: signature.into(), message: message.into(), function: None, effort: (0, 0) }
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.kind == other.kind && self.signature == other.signature
    }
}

impl From<Difference> for Failure {
    fn from(difference: Difference) -> Self {
        // A division by zero must not turn into a bad access, but the access may move.
        let is_division =
            difference.symptom == Symptom::NewUndefinedBehaviour && difference.detail[1].contains("divis");
        let signature = if is_division { "division" } else { "" };
        let failure =
            Self::new(FailureKind::Miscompile(difference.symptom), signature, difference.to_string());
        Self { effort: (difference.runs, difference.steps), function: Some(difference.function), ..failure }
    }
}

impl fmt::Display for FailureKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::InvalidIr => "invalid IR",
            Self::Miscompile(_) => "miscompile",
        })
    }
}
