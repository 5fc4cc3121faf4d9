//! Checks that ten times the size costs at most fifteen times the time and the memory.
//!
//! `cargo bench --bench scaling [-- CASE... -passes=PIPELINE... -keep=FOLDER]`

mod common;

use std::path::Path;
use std::process::ExitCode;

use common::{modules, peak_mib, seconds};

const GROWTH: usize = 10;
const ALLOWED: f64 = 15.0;
const ROUNDS: usize = 3;
const PIPELINES: [&str; 3] =
    ["verify", "mem2reg,loop-simplify,lcssa,licm,loop-rotate,loop-fusion,loop-interchange", "loop-opt"];

struct Case {
    name: &'static str,
    generate: fn(usize) -> String,
    /// The larger of the two sizes.
    size: usize,
}

const CASES: [Case; 6] = [
    // About 100 MB.
    Case { name: "functions", generate: modules::many_functions, size: 40_000 },
    Case { name: "blocks", generate: modules::many_blocks, size: 100_000 },
    Case { name: "siblings", generate: modules::sibling_loops, size: 10_000 },
    Case { name: "depth", generate: modules::deep_nest, size: 50 },
    Case { name: "accesses", generate: modules::many_accesses, size: 5_000 },
    Case { name: "cases", generate: modules::wide_switch, size: 100_000 },
];

fn main() -> ExitCode {
    let words = common::arguments();
    let values = |flag| words.iter().filter_map(|word| word.strip_prefix(flag)).collect::<Vec<_>>();
    let pipelines = Some(values("-passes=")).filter(|given| !given.is_empty()).unwrap_or(PIPELINES.into());
    let names: Vec<_> = words.iter().filter(|word| !word.starts_with('-')).collect();
    let scratch = tempfile::tempdir().expect("a temporary folder can be made");
    let folder = values("-keep=").pop().map_or(scratch.path(), Path::new);
    let mut holds = true;
    println!("{:18} {:>26} {:>24}  passes", "", "ms", "MiB");
    for case in CASES.iter().filter(|case| names.is_empty() || names.iter().any(|&name| name == case.name)) {
        let files = [case.size / GROWTH, case.size].map(|size| {
            let path = folder.join(format!("{}-{size}.ll", case.name));
            std::fs::write(&path, (case.generate)(size)).expect("the module can be written");
            path
        });
        for passes in &pipelines {
            let [(small_ms, small_mib), (ms, mib)] = files.each_ref().map(|file| cost(file, passes));
            let (time, memory) = (ms / small_ms, mib / small_mib);
            let mark = if time.max(memory) <= ALLOWED { "" } else { "  TOO STEEP" };
            holds &= mark.is_empty();
            println!(
                "{:7} {:10} {small_ms:7.1} -> {ms:7.1} {time:6.1}x {small_mib:6.1} -> {mib:6.1} {memory:6.1}x  {passes}{mark}",
                case.size, case.name
            );
        }
    }
    ExitCode::from(u8::from(!holds))
}

/// The best time in milliseconds, and the peak memory in MiB.
fn cost(file: &Path, passes: &str) -> (f64, f64) {
    let mut command = common::rustopt();
    command.args(["-passes", passes]).arg(file);
    let best = (0..ROUNDS).map(|_| seconds(&mut command)).fold(f64::INFINITY, f64::min);
    (1e3 * best, peak_mib(&command))
}
