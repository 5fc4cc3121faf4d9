//! A loop optimiser for textual LLVM IR. `docs/architecture.md` maps the code.

pub mod analysis;
pub mod cli;
pub mod filecheck;
pub mod ir;
pub mod lit;
pub mod parser;
pub mod passes;
pub mod printer;
pub mod transform;
