//! Builds each kernel as `front end | optimiser | clang -O3 -march=native`, checks that its results are
//! bit-identical to plain clang's, and prints the speed-ups of rustopt, LLVM's loop passes and Polly.
//!
//! `cargo bench --bench kernels [-- OPTIONS NAME...]`; `--help` lists the options. `RUSTOPT` names another
//! build of rustopt. benches/kernels/README.md says how a kernel is written.

mod common;
mod kernel_suite;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use rayon::prelude::*;

use kernel_suite::build::{Built, build};
use kernel_suite::kernel::Kernel;
use kernel_suite::measure::measure;
use kernel_suite::{plot, table};

/// Checks and times loop kernels built with rustopt, beside plain clang, LLVM's loop passes and Polly.
#[derive(Parser)]
struct Options {
    /// Only the kernels whose name contains one of these words
    names: Vec<String>,
    /// Only the kernels of this group; may repeat
    #[arg(long)]
    group: Vec<String>,
    /// The folder of kernels
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/kernels"))]
    folder: PathBuf,
    /// rustopt's options
    #[arg(long, value_name = "OPTIONS", default_value = "-passes=loop-opt", allow_hyphen_values = true)]
    run: String,
    /// Leave out LLVM's loop passes and Polly
    #[arg(long)]
    no_peers: bool,
    /// Build and check the small sizes, but time nothing
    #[arg(long)]
    check_only: bool,
    /// Time each program this often, in turn, and take the median speed-up
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Also draw the speed-ups in this SVG file
    #[arg(long, value_name = "FILE", conflicts_with = "check_only")]
    plot: Option<PathBuf>,
}

impl Options {
    fn selects(&self, kernel: &Kernel) -> bool {
        (self.names.is_empty() || self.names.iter().any(|word| kernel.name.contains(word)))
            && (self.group.is_empty() || self.group.contains(&kernel.group))
    }
}

fn main() -> ExitCode {
    let options = Options::parse_from(["kernels".into()].into_iter().chain(common::arguments()));
    let faults = run(&options).unwrap_or_else(|fault| vec![fault]);
    for fault in &faults {
        eprintln!("error: {fault}");
    }
    if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Returns the faults of single kernels, which do not stop the others.
fn run(options: &Options) -> Result<Vec<String>, String> {
    let flags = shlex::split(&options.run).ok_or("--run has an unclosed quotation")?;
    let mut kernels = Kernel::all_in(&options.folder)?;
    kernels.retain(|kernel| options.selects(kernel));
    if kernels.is_empty() {
        return Err("no kernel is selected".into());
    }
    // All compiling ends before any timing starts.
    let builds: Vec<_> = kernels.par_iter().map(|kernel| build(kernel, &flags, !options.no_peers)).collect();
    let mut faults = Vec::new();
    let mut sound: Vec<(&Kernel, Built)> = Vec::new();
    for (kernel, built) in kernels.iter().zip(builds) {
        match built {
            Ok(built) => sound.push((kernel, built)),
            Err(fault) => faults.push(kernel.describe(&fault)),
        }
    }
    if options.check_only {
        println!("{} of {} kernels give bit-identical results", sound.len(), kernels.len());
        return Ok(faults);
    }
    table::print_header(!options.no_peers);
    let mut rows = Vec::new();
    for (kernel, built) in sound {
        match measure(kernel, &built, options.rounds) {
            Ok(row) => {
                table::print_row(&row);
                rows.push(row);
            }
            Err(fault) => faults.push(kernel.describe(&fault)),
        }
    }
    if !rows.is_empty() {
        table::print_summary(&rows);
        if let Some(path) = &options.plot {
            kernel_suite::write(path, &plot::draw(&rows))?;
        }
    }
    Ok(faults)
}
