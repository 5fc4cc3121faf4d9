//! Why a source could not be read.

use crate::ir::{Context, Type};
use crate::printer::type_text;

/// Points at `len` bytes of the source, from `offset`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    pub offset: usize,
    pub len: usize,
    pub message: String,
    pub help: Option<String>,
}

/// Boxed, so that a result fits in registers.
pub(super) type Result<T> = std::result::Result<T, Box<ParseError>>;

/// An error at the token that starts at `offset`, whose length is worked out once it is reported.
#[cold]
pub(super) fn error(offset: usize, message: impl Into<String>) -> Box<ParseError> {
    Box::new(ParseError { offset, len: 0, message: message.into(), help: None })
}

impl ParseError {
    pub(super) fn with_help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }
}

/// Source text for a message, cut short if it is long.
pub(super) fn quoted(text: &[u8]) -> String {
    const SHOWN: usize = 80;
    let ellipsis = if text.len() > SHOWN { "..." } else { "" };
    let shown = String::from_utf8_lossy(&text[..text.len().min(SHOWN)]);
    format!("`{}{ellipsis}`", shown.replace(char::is_control, "\u{fffd}"))
}

pub(super) fn quoted_type(cx: &Context, ty: Type) -> String {
    quoted(type_text(cx, ty).as_bytes())
}
