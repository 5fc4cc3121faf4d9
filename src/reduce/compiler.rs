//! Whatever runs a pipeline on a module.

use super::{Failure, FailureKind};
use crate::ir::Module;
use crate::passes::{Fault, Instruments, Options, Pass, Pipeline};

/// Why there is no output.
pub enum Trouble {
    /// A bug in a pass.
    Failed(Failure),
    /// A mistake in the pipeline or the options, or something that stopped the compiler from running.
    Refused(String),
}

pub trait Compiler: Sync {
    /// Checks the IR after each pass.
    fn compile(&self, module: &Module, pipeline: &str) -> Result<Module, Trouble>;

    /// The same pipeline with every pass named, and in the adaptors that it needs.
    fn spell_out(&self, pipeline: &str) -> Option<String>;
}

/// This library's passes.
#[derive(Default)]
pub struct InProcess {
    pub options: Options,
    /// As for [`Pipeline::parse_with`].
    pub own_passes: &'static [Pass],
}

impl Compiler for InProcess {
    fn compile(&self, module: &Module, pipeline: &str) -> Result<Module, Trouble> {
        let pipeline = Pipeline::parse_with(pipeline, self.own_passes)
            .map_err(|error| Trouble::Refused(error.message))?;
        let mut output = module.clone();
        let instruments = Instruments { verify_each: true, ..Instruments::default() };
        let Some(error) = pipeline.run_with(&mut output, &self.options, instruments).failure else {
            return Ok(output);
        };
        let (kind, detail) = match &error.fault {
            Fault::Panic { location, .. } => (FailureKind::Crash, &location[..]),
            fault => (FailureKind::InvalidIr, fault.message().split(", at ").next().unwrap_or_default()),
        };
        let failure =
            Failure::new(kind, format!("{}: {}", error.pass, without_names(detail)), error.to_string());
        Err(Trouble::Failed(Failure { function: Some(error.function), ..failure }))
    }

    fn spell_out(&self, pipeline: &str) -> Option<String> {
        Some(Pipeline::parse_with(pipeline, self.own_passes).ok()?.to_string())
    }
}

/// A message without the words that name values.
pub(super) fn without_names(message: &str) -> String {
    message.split(' ').filter(|word| !word.contains(['%', '@'])).collect::<Vec<_>>().join(" ")
}
