//! An interpreter for the IR, and the equivalence check that is built on it.
//!
//! It shares constant arithmetic with the passes, and no analysis: it is their judge.
//!
//! | Part | Job |
//! |---|---|
//! | `word`, `shape` | Every value is a run of 64-bit words that know which bits are undefined |
//! | `program`, `decode`, `code` | Give globals addresses; turn bodies into operations on registers |
//! | `memory` | Objects with bounds and provenance, in pages that exist once they are touched |
//! | `machine`, `library` | Run the operations and the C library, under limits |
//! | `run` | A whole program, from `main` |
//! | [`equiv`] | Two versions of a function, on inputs that it makes up |
//!
//! **Invariant:** a program reaches the outside only through a `Host`, which can print and no more.

mod addresses;
mod code;
mod constants;
mod decode;
mod effects;
pub mod equiv;
mod library;
mod machine;
mod memory;
mod palette;
mod program;
mod run;
mod shape;
mod stop;
mod word;

pub use machine::{Limits, Stream};
pub use palette::Random;
pub use run::{RunError, run};
pub use stop::{Limit, Stop};
