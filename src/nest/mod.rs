//! Loop nests as trees: lift, plan, prove, price, rewrite.
//!
//! Every loop transformation goes the same way, and only `plan` knows one from another:
//!
//! 1. `lift` turns a region of the control flow into counted loops and statements. What it cannot
//!    prove but can test becomes an assumption in the nest's `facts`.
//! 2. `plan` proposes `schedule`s: other orders for the same statement instances.
//! 3. `prove` decides whether a schedule keeps every dependence, and what to test at run time.
//! 4. `price` estimates its cycles.
//! 5. `rewrite` gives the winner bounds, and builds it behind the test.
//!
//! **Invariant:** nothing before the last step changes the IR, and the last step cannot fail.

mod describe;
mod domain;
mod facts;
mod hints;
mod interval;
mod lift;
mod memo;
mod model;
mod plan;
mod poly;
mod price;
mod prove;
mod refusal;
mod regions;
mod rewrite;
mod schedule;
mod splice;
mod storage;

pub use hints::Transformation;
pub use lift::Scene;
pub use plan::{Change, Decision, Policy, Reshaping};
pub use prove::{Dependence, Dependences, Direction};
pub use refusal::{Doubt, Refusal};
pub use regions::{Plans, plan_function};
pub use rewrite::Rewrite;
pub use splice::{Chain, plan_splices};
