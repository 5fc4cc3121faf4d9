//! Links the programs at a fixed address, as GCC links its own.
//!
//! Relocating their tables at each start costs an eighth of the time of a run on a small file.

use std::env::var;

fn main() {
    let is = |key, value| var(key).is_ok_and(|found| found == value);
    let is_static = var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
