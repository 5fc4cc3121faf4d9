//! A loop optimiser for textual LLVM IR. `docs/architecture.md` maps the code.
//!
//! Four calls do what the `rustopt` program does:
//!
//! ```
//! use rustopt::passes::{Options, Pipeline};
//! use rustopt::{parser, printer};
//!
//! let source = "define i32 @f(i32 %x) {
//!   %slot = alloca i32
//!   store i32 %x, ptr %slot
//!   %y = load i32, ptr %slot
//!   ret i32 %y
//! }";
//! let mut module = parser::parse(source.as_bytes())?;
//! Pipeline::parse("mem2reg")?.run(&mut module, &Options::default())?;
//! let text = String::from_utf8(printer::print_module(&module))?;
//! assert!(text.contains("ret i32 %x"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Add a pass | [`passes::Pass`], [`passes::Unit`] and [`passes::Pipeline::parse_with`], as `examples/add_a_pass.rs` does |
//! | Collect remarks, or watch each pass | [`passes::Pipeline::run_with`] and [`passes::Observer`] |
//! | Read and edit a function | [`ir::Function`], [`ir::Builder`], [`analysis`] and [`transform`] |
//!
//! Large modules are worked on in rayon's current thread pool. A panic in a pass comes back as a
//! [`passes::PassError`].

pub mod analysis;
pub mod cli;
pub mod filecheck;
pub mod interp;
pub mod ir;
pub mod lit;
pub mod nest;
pub mod parser;
pub mod passes;
pub mod presburger;
pub mod printer;
pub mod reduce;
pub mod transform;
