//! Builds a kernel's program for each contender, and checks it at small sizes and on overlapping arrays.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::kernel::Kernel;
use super::{make, output, read};
use crate::common::{llvm_tool, rustopt};

/// File names and clang's flags, in the order of `CONTENDERS`.
const PEERS: [(&str, &[&str]); 2] =
    [("llvm", &["-floop-interchange", "-fexperimental-loop-fusion"]), ("polly", &["-mllvm", "-polly"])];

pub struct Program {
    pub path: PathBuf,
    /// The size of the kernel's machine code.
    pub code_bytes: f64,
    /// The processor time that clang took over the kernel.
    pub compile_microseconds: f64,
    /// What the driver prints for the small sizes.
    pub digests: String,
}

pub struct Built {
    pub plain: Program,
    pub ours: Program,
    /// `None` where a peer fails to compile the kernel, or its program crashes.
    pub peers: Vec<Option<Program>>,
}

pub fn build(kernel: &Kernel, rustopt_flags: &[String], with_peers: bool) -> Result<Built, String> {
    let (input, optimised) = (kernel.emit_ir()?, kernel.cache.join("rustopt.ll"));
    let linker =
        Linker { cache: &kernel.cache, driver: kernel.compile_driver()?, libraries: kernel.libraries()? };
    let plain = linker.program("plain", &input, &[])?;
    output(rustopt().arg("-S").args(rustopt_flags).arg(&input).arg("-o").arg(&optimised))?;
    let ours = linker.program("rustopt", &optimised, &[])?;
    if ours.digests != plain.digests {
        let difference = ours.digests.lines().zip(plain.digests.lines()).find(|(ours, plain)| ours != plain);
        return Err(format!("wrong result at {}", difference.map_or("the end", |(line, _)| line)));
    }
    let peers =
        PEERS.iter().filter(|_| with_peers).map(|(name, flags)| linker.program(name, &input, flags).ok());
    Ok(Built { plain, ours, peers: peers.collect() })
}

/// What the programs of one kernel have in common.
struct Linker<'a> {
    cache: &'a Path,
    driver: PathBuf,
    libraries: Vec<OsString>,
}

impl Linker<'_> {
    fn program(&self, name: &str, ir: &Path, flags: &[&str]) -> Result<Program, String> {
        let path = self.cache.join(name);
        let [object, usage] = ["o", "csv"].map(|extension| path.with_extension(extension));
        let [mut compile, mut link] = ["clang"; 2].map(llvm_tool);
        // Release builds of clang trust their input unless told otherwise.
        compile.args(["-w", "-O3", "-march=native", "-fverify-intermediate-code", "-c"]).args(flags);
        compile.arg(format!("-fproc-stat-report={}", usage.display())).arg(ir).arg("-o").arg(&object);
        link.args([&object, &self.driver]).args(&self.libraries).arg("-o").arg(&path);
        make(&object, &[ir], &mut [&mut compile])?;
        make(&path, &[&object, &self.driver], &mut [&mut link])?;
        Ok(Program {
            code_bytes: code_bytes(&object)?,
            compile_microseconds: last_processor_time(&usage)?,
            digests: output(Command::new(&path).arg("check"))?,
            path,
        })
    }
}

fn code_bytes(object: &Path) -> Result<f64, String> {
    let sections = output(llvm_tool("llvm-size").arg("--format=sysv").arg(object))?;
    let code = sections.lines().filter(|line| line.starts_with(".text"));
    Ok(code.filter_map(|line| line.split_whitespace().nth(1)?.parse::<f64>().ok()).sum())
}

/// clang appends a line for each run, which ends with the total time, the user time and the memory.
fn last_processor_time(report: &Path) -> Result<f64, String> {
    let total = read(report)?.rsplit(',').nth(2).and_then(|field| field.parse().ok());
    total.ok_or_else(|| format!("{} holds no time", report.display()))
}
