//! Constant arithmetic, which the passes and the interpreter share.
//!
//! [`word`], [`integer`] and [`Float`] compute on plain numbers, and [`Operation`] picks among them
//! for one lane of an instruction. They follow the Language Reference to the letter. [`fold`] is for
//! passes: it works on interned constants, and where the Reference leaves a choice it makes opt's.

mod constant;
mod elements;
mod float;
pub mod integer;
mod operation;
#[cfg(test)]
mod tests;
mod undef;
pub mod word;

pub use constant::fold;
pub use elements::{aggregate, element, element_count};
pub use float::{Float, native};
pub use operation::{Operation, Scalar};

/// Why an operation has no ordinary result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The result is poison.
    Poison,
    /// Running it is undefined behaviour.
    Undefined,
}

/// The result of an operation, unless it broke a promise that one of its flags made.
#[inline(always)]
fn unless_broken<T>(broken: bool, result: T) -> Result<T, Fault> {
    if broken { Err(Fault::Poison) } else { Ok(result) }
}
