//! Times rustopt and opt as whole processes, in turn, and prints opt's cost over rustopt's.
//!
//! `cargo bench --bench beside_opt [-- FILE_OR_FOLDER...]`. Without paths, it generates modules.

mod common;

use std::path::{Path, PathBuf};

use common::{geomean, median, modules, peak_mib, seconds};

const PIPELINES: [(&str, &str); 2] = [
    ("read and print", "verify"),
    ("loop passes", "mem2reg,loop-simplify,lcssa,loop-mssa(licm,loop-rotate),loop-fusion,loop-interchange"),
];
const FUNCTION_COUNTS: [usize; 4] = [1, 30, 500, 4000];
const ROUNDS: usize = 5;

fn main() {
    let scratch = tempfile::tempdir().expect("a temporary folder can be made");
    let given = common::arguments();
    let files: Vec<_> = if given.is_empty() {
        FUNCTION_COUNTS.iter().map(|&count| generate(scratch.path(), count)).collect()
    } else {
        given.iter().flat_map(|path| common::files_under(Path::new(path), "ll")).collect()
    };
    for (title, passes) in PIPELINES {
        println!(
            "\n{title:32} {:>9} {:>9} {:>10} {:>6} {:>7}",
            "KiB", "opt ms", "rustopt ms", "time", "memory"
        );
        let (times, memories): (Vec<_>, Vec<_>) = files.iter().map(|file| compare(file, passes)).unzip();
        println!("{:63} {:5.1}x {:6.1}x", "geometric mean", geomean(&times), geomean(&memories));
    }
}

fn generate(folder: &Path, functions: usize) -> PathBuf {
    let path = folder.join(format!("{functions}-functions.ll"));
    std::fs::write(&path, modules::many_functions(functions)).expect("the module can be written");
    path
}

/// Prints a row, and returns the ratios of time and of memory.
fn compare(file: &Path, passes: &str) -> (f64, f64) {
    let [mut theirs, mut ours] = [common::llvm_tool("opt"), common::rustopt()];
    for command in [&mut theirs, &mut ours] {
        command.args(["-S", "-passes", passes]).arg(file);
    }
    let (slow, fast): (Vec<_>, Vec<_>) =
        (0..ROUNDS).map(|_| (seconds(&mut theirs), seconds(&mut ours))).unzip();
    let (slow, fast, memory) = (1e3 * median(slow), 1e3 * median(fast), peak_mib(&theirs) / peak_mib(&ours));
    let name = file.file_name().unwrap_or_default().display();
    let size = file.metadata().expect("the module was just read").len().div_ceil(1024);
    println!("{name:32} {size:9} {slow:9.1} {fast:10.1} {:5.1}x {memory:6.1}x", slow / fast);
    (slow / fast, memory)
}
