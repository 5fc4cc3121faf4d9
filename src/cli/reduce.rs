//! `rustopt reduce`

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use miette::{Result, bail, miette};

use super::Run;
use super::files::Input;
use super::hunt::{self, Hunt, Keeper};
use crate::ir::Module;
use crate::printer::print_module;
use crate::reduce::{Case, Script, report, shrink};

/// Shrink a module and its pipeline for as long as the same failure persists
///
/// The failure is a crash, invalid IR or a miscompile, or whatever --test accepts. The output is
/// rewritten after each gain, so Ctrl-C loses nothing.
#[derive(clap::Args)]
pub struct Arguments {
    /// The module; - is standard input
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// Write here; - is standard output
    #[arg(short, long, value_name = "FILE", default_value = "reduced.ll")]
    output: PathBuf,
    /// A program that exits with 0 if the file in its last argument is interesting
    #[arg(long, value_name = "SCRIPT", conflicts_with_all = ["passes", "opt_binary"])]
    test: Option<PathBuf>,
    /// An argument for that program, before the file
    #[arg(long, value_name = "WORD", requires = "test", allow_hyphen_values = true)]
    test_arg: Vec<OsString>,
    #[command(flatten)]
    hunt: Hunt,
}

impl Run for Arguments {
    fn run(self) -> Result<ExitCode> {
        self.hunt.start_threads();
        hunt::refuse_to_overwrite(&self.input, &self.output)?;
        let input = Input::read(&self.input)?;
        let module = input.parse_module()?;
        match self.test.clone() {
            Some(path) => {
                let script =
                    Script { path, arguments: self.test_arg.clone(), time_limit: self.hunt.time_limit() };
                self.by_script(&script, &input, module)
            }
            None => self.by_pipeline(&input, module),
        }?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Arguments {
    fn by_script(&self, script: &Script, input: &Input, module: Module) -> Result<()> {
        let (name, text) = (script.path.display(), print_module(&module));
        if !script.accepts(&text).map_err(|cause| miette!("cannot run '{name}': {cause}"))? {
            bail!(
                help = "it must exit with 0 for a module that shows the failure",
                "'{name}' does not find {} interesting",
                input.name
            );
        }
        let mut keeper = Keeper::start(&self.output, &module, text)?;
        let test = |_: &Module, text: &[u8]| script.accepts(text).unwrap_or(false);
        let small = shrink(module, None, &test, &mut |progress| keeper.note(progress, print_module));
        hunt::narrator(&self.output)(&keeper.finish(&small, print_module(&small))?);
        Ok(())
    }

    fn by_pipeline(&self, input: &Input, module: Module) -> Result<()> {
        let written = || report::invocations(&input.bytes, &self.hunt.option_filter()).into_iter().next();
        let (pipeline, mut flags) = match self.hunt.passes.clone() {
            Some(pipeline) => (pipeline, Vec::new()),
            None => written().map(|found| (found.pipeline, found.flags)).ok_or_else(|| {
                miette!(
                    help = "give -passes=PIPELINE or --test SCRIPT",
                    "{} has no RUN line to take a pipeline from",
                    input.name
                )
            })?,
        };
        flags.extend(self.hunt.tuning.to_words());
        let compiler = self.hunt.compiler(&pipeline, &flags)?;
        match Case::reproduce(&*compiler, module, &pipeline).map_err(|reason| miette!("{reason}"))? {
            Ok(case) => hunt::minimise(case, &*compiler, &flags, &self.output, &hunt::narrator(&self.output)),
            Err(comparison) => {
                let last = comparison.to_string().lines().last().unwrap_or_default().to_string();
                bail!(
                    help = last,
                    "there is nothing to reduce: -passes={pipeline} does not fail on {}",
                    input.name
                )
            }
        }
    }
}
