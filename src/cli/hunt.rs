//! What `rustopt reduce` and `rustopt repro` share: the compiler under test, progress and saving.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, Command};
use indicatif::ProgressBar;
use miette::{IntoDiagnostic, Result, bail, miette};

use super::files;
use super::tuning::Tuning;
use super::{arguments, error, threads};
use crate::ir::Module;
use crate::passes::{Outline, Pipeline};
use crate::reduce::{Case, Compiler, InProcess, OptBinary, Progress, instruction_count};

/// Options of LLVM's that steer passes which only another `opt` has.
const FOREIGN_OPTIONS: [&str; 6] =
    ["loop-fusion-", "loop-interchange-", "unroll-", "licm-", "force-vector-", "vectorize-"];

#[derive(Args)]
#[command(about = None, long_about = None)]
pub struct Hunt {
    /// The pipeline [default: the one in the file]
    #[arg(short, long, value_name = "PIPELINE")]
    pub passes: Option<String>,
    /// Run the pipeline in this opt, not in rustopt
    #[arg(long, value_name = "PATH")]
    pub opt_binary: Option<PathBuf>,
    /// Give up on each run of another program after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u64,
    /// Try this many candidates at once [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub tuning: Tuning,
}

impl Hunt {
    pub fn start_threads(&self) {
        threads::start(self.jobs, usize::MAX);
    }

    pub fn time_limit(&self) -> Duration {
        Duration::from_secs(self.timeout.min(u32::MAX.into()))
    }

    /// Says whether a flag in a report is one to take.
    pub fn option_filter(&self) -> impl Fn(&str) -> bool {
        let (known, is_foreign) = (Tuning::augment_args(Command::new("opt")), self.opt_binary.is_some());
        move |name| {
            let is_plain = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
            known.get_arguments().any(|arg| arg.get_long() == Some(name))
                || is_foreign
                    && is_plain
                    && (name == "mtriple" || FOREIGN_OPTIONS.iter().any(|family| name.starts_with(family)))
        }
    }

    /// Fails if `pipeline` is malformed, or needs a pass that is not here.
    pub fn compiler(&self, pipeline: &str, flags: &[String]) -> Result<Box<dyn Compiler>> {
        let outline = Outline::parse(pipeline).map_err(|cause| error::in_pipeline(pipeline, cause))?;
        if let Some(path) = &self.opt_binary {
            return Ok(Box::new(
                OptBinary::new(path.clone(), flags.into(), self.time_limit()).into_diagnostic()?,
            ));
        }
        if let Err(cause) = Pipeline::parse(pipeline) {
            let lacking =
                outline.passes.iter().map(|pass| &pass.head).filter(|head| Pipeline::parse(head).is_err());
            let lacking: Vec<String> = lacking.map(|head| format!("'{head}'")).collect();
            let what = if lacking.is_empty() {
                cause.message
            } else {
                format!("rustopt lacks {}", lacking.join(", "))
            };
            bail!(
                help = "run the pipeline in LLVM's opt, with --opt-binary PATH",
                "cannot run -passes={pipeline}: {what}"
            );
        }
        let tuning: Tuning = arguments::parse(Command::new("opt"), flags.iter().map(Into::into).collect())
            .map_err(|cause| {
                miette!(
                    "{}",
                    cause.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ")
                )
            })?;
        Ok(Box::new(InProcess { options: tuning.options(), own_passes: &[] }))
    }
}

/// Shows progress, and keeps the best result in a file so that an interruption loses nothing.
pub struct Keeper<'a> {
    output: &'a Path,
    bar: ProgressBar,
    first_count: usize,
    pub tests: usize,
}

impl<'a> Keeper<'a> {
    /// Saves `text`, the test as it stands, so that a path that cannot be written fails now.
    pub fn start(output: &'a Path, module: &Module, text: Vec<u8>) -> Result<Self> {
        let keeper = Self {
            output,
            bar: ProgressBar::new_spinner(),
            first_count: instruction_count(module),
            tests: 0,
        };
        keeper.save(text).map(|()| keeper)
    }

    fn save(&self, text: Vec<u8>) -> Result<()> {
        let is_stream = files::is_standard_stream(self.output)
            || self.output.metadata().is_ok_and(|file| !file.is_file());
        if is_stream { Ok(()) } else { files::write(self.output, text) }
    }

    pub fn note(&mut self, progress: Progress, text: impl FnOnce(&Module) -> Vec<u8>) {
        self.tests = progress.tests;
        self.bar.set_message(self.summary(progress.best));
        if progress.is_improved {
            // If this matters, the last write will fail too.
            let _ = self.save(text(progress.best));
        }
    }

    fn summary(&self, best: &Module) -> String {
        format!(
            "from {} to {} instructions in {} tests",
            self.first_count,
            instruction_count(best),
            self.tests
        )
    }

    /// Gives a line that says what was done.
    pub fn finish(self, module: &Module, text: Vec<u8>) -> Result<String> {
        self.bar.finish_and_clear();
        files::write(self.output, text)?;
        let place = if files::is_standard_stream(self.output) {
            String::new()
        } else {
            format!("; wrote {}", self.output.display())
        };
        Ok(format!("reduced {}{place}\n", self.summary(module)))
    }
}

/// Finds the first bad pass, reduces, and writes the test. `say` takes the lines for the user.
pub fn minimise(
    mut case: Case,
    compiler: &dyn Compiler,
    flags: &[String],
    output: &Path,
    say: &dyn Fn(&str),
) -> Result<()> {
    say(&format!("outcome: {}\n{}", case.failure.kind, indented(&case.failure.message)));
    let mut keeper = Keeper::start(output, &case.module, case.lit_test(&case.module, flags))?;
    if let Some(pass) = case.isolate_first_bad_pass(compiler) {
        say(&format!("first bad pass: {pass}\n"));
    }
    case.reduce(compiler, &mut |case, progress| keeper.note(progress, |best| case.lit_test(best, flags)));
    say(&keeper.finish(&case.module, case.lit_test(&case.module, flags))?);
    Ok(())
}

pub fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {}\n", line.replace(char::is_control, " "))).collect()
}

/// Standard output, unless the test goes there.
pub fn narrator(output: &Path) -> fn(&str) {
    match files::is_standard_stream(output) {
        true => |text| error::write_stderr(text),
        false => |text| drop(files::write_stdout(text)),
    }
}

/// The result is saved again and again, so the input would soon be lost.
pub fn refuse_to_overwrite(input: &Path, output: &Path) -> Result<()> {
    if !files::is_standard_stream(output)
        && input.canonicalize().is_ok_and(|input| output.canonicalize().is_ok_and(|output| input == output))
    {
        bail!(
            help = "name another file with -o",
            "the result would replace the input, '{}'",
            input.display()
        );
    }
    Ok(())
}
