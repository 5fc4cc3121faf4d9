//! A module and a pipeline that fail together.

use super::shrink::{Progress, shrink};
use super::{Compiler, Failure, FailureKind, Trouble};
use crate::interp::equiv::{self, Comparison, Symptom};
use crate::ir::Module;
use crate::printer;

/// The least effort that goes into each candidate of a reduction.
const FEW_RUNS: usize = 40;
const FEW_STEPS: u64 = 200_000;

pub struct Case {
    pub module: Module,
    pub pipeline: String,
    pub failure: Failure,
}

impl Case {
    /// Runs the pipeline, and tests its output. The inner error says what the tests covered.
    pub fn reproduce(
        compiler: &dyn Compiler,
        module: Module,
        pipeline: &str,
    ) -> Result<Result<Self, Comparison>, String> {
        let failure = match compiler.compile(&module, pipeline) {
            Err(Trouble::Refused(reason)) => return Err(reason),
            Err(Trouble::Failed(failure)) => failure,
            Ok(output) => match equiv::compare(&module, &output, &equiv::Options::default()) {
                Comparison { difference: Some(difference), .. } => difference.into(),
                comparison => return Ok(Err(comparison)),
            },
        };
        Ok(Ok(Self { module, pipeline: pipeline.into(), failure }))
    }

    /// How `module` fails under `pipeline`, if it is in a way that could be this case's.
    pub(super) fn try_out(
        &self,
        compiler: &dyn Compiler,
        module: &Module,
        pipeline: &str,
        options: &equiv::Options,
    ) -> Option<Failure> {
        match compiler.compile(module, pipeline) {
            Err(Trouble::Failed(failure)) => Some(failure),
            Ok(output) if matches!(self.failure.kind, FailureKind::Miscompile(_)) => {
                equiv::compare(module, &output, options).difference.map(Failure::from)
            }
            _ => None,
        }
    }

    /// The start of the search that `rustopt equiv` makes, so that it finds whatever this finds.
    pub(super) fn quick_search(&self) -> equiv::Options {
        let ((runs, steps), full) = (self.failure.effort, equiv::Options::default());
        let (runs, patience) =
            ((2 * runs).clamp(FEW_RUNS, full.runs), (4 * steps).clamp(FEW_STEPS, full.patience));
        equiv::Options { runs, patience, runs_unchanged: false, ..full }
    }

    pub(super) fn holds_for(
        &self,
        compiler: &dyn Compiler,
        module: &Module,
        pipeline: &str,
        options: &equiv::Options,
    ) -> bool {
        self.try_out(compiler, module, pipeline, options)
            .is_some_and(|failure| failure.is_same_as(&self.failure))
    }

    /// Shrinks the module, and then the pipeline, which a smaller module may need less of.
    pub fn reduce(&mut self, compiler: &dyn Compiler, progress: &mut dyn FnMut(&Case, Progress)) {
        let full = equiv::Options::default();
        for options in [&self.quick_search(), &full] {
            let test = |module: &Module, _: &[u8]| self.holds_for(compiler, module, &self.pipeline, options);
            let small = shrink(self.module.clone(), self.failure.function.as_deref(), &test, &mut |step| {
                progress(self, step)
            });
            // With little patience, a loop that is merely long passes for endless.
            let needs_proof = matches!(self.failure.kind, FailureKind::Miscompile(Symptom::EndlessLoop));
            let failure =
                self.try_out(compiler, &small, &self.pipeline, if needs_proof { &full } else { options });
            if let Some(failure) = failure.filter(|failure| failure.is_same_as(&self.failure)) {
                (self.module, self.failure) = (small, failure);
                break;
            }
        }
        self.drop_passes(compiler);
        self.tidy_pipeline(compiler);
    }

    /// A lit test of `module`, which fails until the bug is fixed. `flags` are for the passes.
    pub fn lit_test(&self, module: &Module, flags: &[String]) -> Vec<u8> {
        let passes = format!("-passes={}", self.pipeline);
        let words = [&passes].into_iter().chain(flags).map(|word| match word.split_once('=') {
            Some((name, value)) if !value.chars().all(|c| c.is_alphanumeric() || "-_,.+".contains(c)) => {
                format!("{name}='{value}'")
            }
            _ => word.clone(),
        });
        let command = format!("opt {}", words.collect::<Vec<_>>().join(" "));
        let run = match self.failure.kind {
            FailureKind::Miscompile(_) => {
                format!("; RUN: {command} -S %s -o %t.ll\n; RUN: rustopt equiv %s %t.ll\n")
            }
            _ => format!("; RUN: {command} -disable-output %s\n"),
        };
        // Names and strings come from the report. After `END.`, none can pass for a RUN line.
        let comment = format!("{}: {}", self.failure.kind, self.failure.message);
        let comment: String = comment.split(['\n', '\r']).map(|line| format!("; {line}\n")).collect();
        [format!("{run}; END.\n\n{comment}\n").as_bytes(), without_header(&printer::print_module(module))]
            .concat()
    }
}

/// Without the comment that names the module.
fn without_header(text: &[u8]) -> &[u8] {
    let rest = text.strip_prefix(b"; ModuleID").and_then(|rest| Some(&rest[memchr::memchr(b'\n', rest)?..]));
    rest.unwrap_or(text).trim_ascii_start()
}
