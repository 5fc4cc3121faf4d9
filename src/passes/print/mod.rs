//! Passes that show the shape of a function, in opt's formats. They change nothing.

pub mod cfg;
pub mod dependences;
pub mod domtree;
pub mod loops;
pub mod scalar_evolution;
