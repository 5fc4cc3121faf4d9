//! What the cost model knows of the machine.

use crate::ir::{Context, Function};

/// A level of the memory hierarchy, and the cycles that missing it adds.
#[derive(Clone, Copy)]
pub struct Cache {
    /// What one nest can count on, in bytes.
    pub capacity: f64,
    /// For each line of a stream that the prefetcher follows.
    pub per_line: f64,
    /// For each start of a stream.
    pub per_run: f64,
}

#[derive(Clone, Copy)]
pub struct Target {
    /// The width that LLVM's vectoriser picks.
    pub vector_bytes: f64,
    pub vector_registers: f64,
    pub has_masked_stores: bool,
    pub line_bytes: f64,
}

/// Typical of servers and laptops alike; the choice between plans is not sensitive to them.
pub const CACHES: [Cache; 3] = [
    Cache { capacity: 32e3, per_line: 1.5, per_run: 2.0 },
    Cache { capacity: 700e3, per_line: 2.5, per_run: 6.0 },
    Cache { capacity: 12e6, per_line: 8.0, per_run: 20.0 },
];

impl Target {
    /// From the function's `target-cpu` and `target-features`, or else a modest machine.
    pub fn of(cx: &Context, func: &Function, line_bytes: Option<u32>) -> Self {
        let attribute =
            |name| cx.quoted_attribute(cx.function_attributes(func.global()), name).unwrap_or_default();
        let has = |feature: &str| {
            attribute("target-features").split(|&byte| byte == b',').any(|own| own == feature.as_bytes())
        };
        let triple = cx.target_triple.map_or(&[][..], |triple| &cx[triple]);
        let prefers_512_bits = match attribute("prefer-vector-width") {
            b"" => attribute("target-cpu").starts_with(b"znver"),
            width => width == b"512",
        };
        let (vector_bytes, vector_registers) = match () {
            () if has("+avx512f") => (if prefers_512_bits { 64.0 } else { 32.0 }, 32.0),
            () if has("+avx") => (32.0, 16.0),
            () if triple.starts_with(b"aarch64") || triple.starts_with(b"arm64") => (16.0, 32.0),
            () => (16.0, 16.0),
        };
        let line_bytes = line_bytes.filter(|&bytes| bytes > 0).unwrap_or(64).into();
        Self { vector_bytes, vector_registers, has_masked_stores: has("+avx") || has("+sve"), line_bytes }
    }
}
