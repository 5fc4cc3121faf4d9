//! Reads textual IR into a verified [`Module`]. `docs/ir.md` says what is read, and the limits.
//!
//! An `outline` cuts the source into top-level items. `module` then reads them kind by kind, so
//! that whatever an item names has an id already: types, attribute groups, metadata, the headers
//! of globals, and last the bodies of functions. Items of one kind are read in parallel, each
//! thread with a `Parser` of its own.
//!
//! **Invariant:** the result does not depend on threads or on layout. The first attempt trusts the
//! usual layout; if it fails for any reason, a second one finds the items token by token, on one
//! thread, and only its error is reported.

mod attributes;
mod body;
mod call;
mod constant;
mod debug_record;
mod error;
mod float;
mod global;
mod instruction;
mod lexer;
mod locals;
mod metadata;
mod module;
mod named_types;
mod outline;
mod scope;
mod specialized;
mod targets;
#[cfg(test)]
mod tests;
mod token;
mod types;
mod upgrade;

pub use error::ParseError;
use error::{Result, error};
use outline::Outline;

use crate::ir::Module;

/// The longest source, in bytes.
pub const MAX_SOURCE_BYTES: usize = 1 << 31;
/// How deeply types, constants and inline metadata may nest.
pub const MAX_NESTING: u32 = 256;
/// Below this size, starting threads costs more than they save.
const PARALLEL_BYTES: usize = 192 << 10;

/// Reads and verifies a module.
pub fn parse(source: &[u8]) -> std::result::Result<Module, ParseError> {
    read(source).map_err(|error| {
        let len = token::any(&source[error.offset..]).map_or(0, |(_, token)| token.len());
        let help = advice_on_pasted_text(&source[error.offset..]).map(Into::into);
        ParseError { len, help: help.or(error.help), ..*error }
    })
}

/// Names what terminals and web pages put into text, which an error's source line does not show.
fn advice_on_pasted_text(rest: &[u8]) -> Option<&'static str> {
    match rest {
        [0x1b, b'[', ..] => Some("the text has a terminal's colour codes; save it without them"),
        [0xc2, 0xa0, ..] => Some("this is a no-break space; replace each with a plain one"),
        _ => None,
    }
}

/// Makes `source` name this target, by a last line that overrides any other. It has to be known
/// while the module is read, since the data layout and default alignments may follow from it.
pub fn override_triple(source: &mut Vec<u8>, triple: &str) {
    let escaped = triple.replace('\\', "\\5C").replace('"', "\\22");
    source.extend_from_slice(format!("\ntarget triple = \"{escaped}\"\n").as_bytes());
}

fn read(source: &[u8]) -> Result<Module> {
    let start = start_of_text(source)?;
    module::read(source, &Outline::by_lines(source, start), source.len() >= PARALLEL_BYTES)
        .or_else(|_| module::read(source, &Outline::by_tokens(source, start)?, false))
}

/// Skips a byte-order mark, and names the formats that are mistaken for textual IR.
fn start_of_text(source: &[u8]) -> Result<usize> {
    match source {
        _ if source.len() > MAX_SOURCE_BYTES => Err(error(0, "the input is larger than the limit of 2 GiB")),
        [0xef, 0xbb, 0xbf, ..] => Ok(3),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            Err(error(0, "the input is UTF-16").with_help("save it as UTF-8"))
        }
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => {
            Err(error(0, "the input is LLVM bitcode, not text").with_help("convert it with llvm-dis"))
        }
        _ => Ok(0),
    }
}
