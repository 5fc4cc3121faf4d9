//! Finds kernels, and turns each into the IR that every contender starts from and a driver to link with.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{make, output, read};
use crate::common::{files_under, llvm_tool};

const RAW_CLANG: &[&str] = &["-O3", "-march=native", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"];
/// flang has no switch for raw IR. Without contraction, fusing two statements cannot change their rounding.
const FLANG: &[&str] = &["-O1", "-march=native", "-ffp-contract=off", "-S", "-emit-llvm"];
const RAW_RUSTC: &[&str] = &[
    "--edition=2024",
    "--crate-type=lib",
    "--emit=llvm-ir",
    "-Copt-level=3",
    "-Ctarget-cpu=native",
    "-Cpanic=abort",
    "-Cno-prepopulate-passes",
];
/// Inlines, and stops short of the vectoriser. `-fno-unroll-loops` would instead mark each loop as never to be
/// unrolled, and so slow the baseline.
const INLINING: &str = "-passes=thinlto-pre-link<O2>";
const CPP_STANDARD: &str = "-std=c++20";

#[derive(Clone, Copy, PartialEq)]
enum Language {
    C,
    Cpp,
    Fortran,
    Rust,
}

pub struct Kernel {
    pub name: String,
    pub group: String,
    /// Where all that is made from this kernel is kept between runs.
    pub cache: PathBuf,
    language: Language,
    source: PathBuf,
    driver: PathBuf,
}

impl Kernel {
    /// The kernels directly in `folder`, by group and then by name.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>, String> {
        let folder = folder.canonicalize().map_err(|error| format!("{}: {error}", folder.display()))?;
        let files = ["c", "cpp"].into_iter().flat_map(|extension| files_under(&folder, extension));
        let drivers = files.filter(|file| file.parent() == Some(&folder));
        let mut kernels = drivers.map(Self::driven_by).collect::<Result<Vec<_>, _>>()?;
        kernels.sort_by(|a, b| (&a.group, &a.name).cmp(&(&b.group, &b.name)));
        Ok(kernels)
    }

    fn driven_by(driver: PathBuf) -> Result<Self, String> {
        let text = read(&driver)?;
        let group = text.lines().find_map(|line| line.strip_prefix("// Group: "));
        let group =
            group.ok_or_else(|| format!("{} has no `// Group:` line", driver.display()))?.trim().into();
        let name: String = driver.file_stem().unwrap_or_default().to_string_lossy().into();
        let (source, language) = [("f90", Language::Fortran), ("rs", Language::Rust), ("cpp", Language::Cpp)]
            .into_iter()
            .map(|(extension, language)| (driver.with_extension(extension), language))
            .find(|(source, _)| source.exists())
            .unwrap_or((driver.clone(), Language::C));
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("kernels").join(&name);
        Ok(Self { name, group, cache, language, source, driver })
    }

    pub fn describe(&self, fault: &str) -> String {
        format!("{}: {} (its files are in {})", self.name, fault.trim_end(), self.cache.display())
    }

    /// Runs the front end.
    pub fn emit_ir(&self) -> Result<PathBuf, String> {
        fs::create_dir_all(&self.cache).map_err(|error| error.to_string())?;
        let ir = self.cache.join("input.ll");
        let (mut front_end, flags) = match self.language {
            Language::C | Language::Cpp => (self.clang(), RAW_CLANG),
            Language::Fortran => (llvm_tool("flang"), FLANG),
            Language::Rust => (Command::new("rustc"), RAW_RUSTC),
        };
        // flang writes its module files where it runs.
        front_end.current_dir(&self.cache).args(flags).arg(&self.source).arg("-o").arg(&ir);
        let mut inline = llvm_tool("opt");
        let mut commands = vec![&mut front_end];
        if matches!(self.language, Language::Cpp | Language::Rust) {
            commands.push(inline.args(["-S", INLINING]).arg(&ir).arg("-o").arg(&ir));
        }
        make(&ir, &[&self.source], &mut commands)?;
        Ok(ir)
    }

    pub fn compile_driver(&self) -> Result<PathBuf, String> {
        let object = self.cache.join("driver.o");
        let mut compile = self.clang();
        compile.args(["-O2", "-DDRIVER", "-c"]).arg(&self.driver).arg("-o").arg(&object);
        make(&object, &[&self.driver, &self.driver.with_file_name("driver.h")], &mut [&mut compile])?;
        Ok(object)
    }

    /// The linker's arguments for what the kernel may call.
    pub fn libraries(&self) -> Result<Vec<OsString>, String> {
        let mut libraries = vec!["-lm".into()];
        match self.language {
            Language::C | Language::Fortran => {}
            Language::Cpp => libraries.push("-lstdc++".into()),
            Language::Rust => {
                let folder = output(Command::new("rustc").args(["--print", "target-libdir"]))?;
                libraries.extend(files_under(Path::new(folder.trim()), "so").into_iter().map(Into::into));
                libraries.extend(["-rpath".into(), folder.trim().into()]);
            }
        }
        Ok(libraries)
    }

    fn clang(&self) -> Command {
        let mut clang = llvm_tool("clang");
        clang.args((self.language == Language::Cpp).then_some(CPP_STANDARD));
        clang
    }
}
