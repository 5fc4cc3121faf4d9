//! Runs a pipeline: every step on one function, and the functions in parallel.

use std::time::Instant;

use rayon::prelude::*;

use super::failure::catch_panic;
use super::pass::Action;
use super::pipeline::LOOP_FORMS;
use super::{Effect, Event, Fault, Instruments, Options, PassError, Pipeline, Report, Step, Unit};
use crate::analysis::Analyses;
use crate::ir::{Context, Function, Module, verify_function};

/// Below this many instructions, waking threads costs more than it saves.
const PARALLEL_THRESHOLD: usize = 2000;

/// What a run had to say, whether or not it succeeded.
#[derive(Default)]
pub struct Outcome {
    /// One for each of [`Module::functions`], up to the one that failed.
    pub reports: Vec<Report>,
    /// The first failure in the order of the functions.
    pub failure: Option<PassError>,
}

impl Pipeline {
    /// Runs the passes on a valid module, and verifies each function that they change.
    pub fn run(&self, module: &mut Module, options: &Options) -> Result<Vec<Report>, PassError> {
        let outcome = self.run_with(module, options, Instruments::default());
        outcome.failure.map_or(Ok(outcome.reports), Err)
    }

    /// Like [`Self::run`], under observation.
    pub fn run_with(&self, module: &mut Module, options: &Options, instruments: Instruments) -> Outcome {
        let Module { cx, functions, .. } = module;
        let run = |func: &mut Function| FunctionRun::new(cx, func, options, instruments).finish(self.steps());
        let is_large = functions.iter().map(Function::inst_capacity).sum::<usize>() >= PARALLEL_THRESHOLD;
        let needs_order = instruments.observers.iter().any(|observer| observer.needs_order());
        if is_large && functions.len() > 1 && !needs_order {
            // Functions differ too much in size for long runs of them to be shared out evenly.
            Outcome::gather(functions.par_iter_mut().with_max_len(4).map(run).collect::<Vec<_>>())
        } else {
            Outcome::gather(functions.iter_mut().map(run))
        }
    }
}

impl Outcome {
    fn gather(results: impl IntoIterator<Item = (Report, Option<Box<PassError>>)>) -> Self {
        let mut reports = Vec::new();
        let failure = results.into_iter().find_map(|(report, failure)| {
            reports.push(report);
            failure
        });
        Self { reports, failure: failure.map(|failure| *failure) }
    }
}

/// The state of one function on its way through the steps.
struct FunctionRun<'a> {
    cx: &'a Context,
    func: &'a mut Function,
    options: &'a Options,
    instruments: Instruments<'a>,
    analyses: Analyses,
    report: Report,
    /// The last pass to edit the function since it was verified.
    unverified_by: Option<&'static str>,
    /// For each of [`LOOP_FORMS`], the version of the function that is known to have it.
    form_versions: [Option<u64>; 2],
    /// A copy for observers, taken again only after an edit.
    snapshot: Option<Function>,
}

impl<'a> FunctionRun<'a> {
    fn new(
        cx: &'a Context,
        func: &'a mut Function,
        options: &'a Options,
        instruments: Instruments<'a>,
    ) -> Self {
        let report = Report { wants_remarks: instruments.wants_remarks, ..Report::default() };
        let (analyses, unverified_by, form_versions, snapshot) = Default::default();
        Self { cx, func, options, instruments, analyses, report, unverified_by, form_versions, snapshot }
    }

    fn finish(mut self, steps: &[Step]) -> (Report, Option<Box<PassError>>) {
        let is_optnone = self.cx.has_attribute(self.cx.function_attributes(self.func.global()), "optnone");
        let is_wanted = |step: &&Step| step.pass.is_required || !is_optnone;
        self.report.skipped_as_optnone = !steps.iter().all(|step| is_wanted(&step));
        let result = steps.iter().filter(is_wanted).try_for_each(|step| self.observe(step));
        let failure = result.and_then(|()| self.verify()).err();
        (self.report, failure)
    }

    fn observe(&mut self, step: &Step) -> Result<(), Box<PassError>> {
        let (cx, observers) = (self.cx, self.instruments.observers);
        if observers.is_empty() {
            return self.run(step);
        }
        let event = Event { cx, step, func: self.func };
        if !step.pass.is_required && !observers.iter().all(|each| each.allows(event, &mut self.report)) {
            return Ok(());
        }
        observers.iter().for_each(|observer| observer.before(event, &mut self.report));
        let snapshot = self.snapshot.take().unwrap_or_else(|| self.func.clone());
        let start = Instant::now();
        self.run(step)?;
        let is_changed = snapshot.version() != self.func.version();
        let effect = Effect { before: is_changed.then_some(&snapshot), elapsed: start.elapsed() };
        let event = Event { cx, step, func: self.func };
        let report = &mut self.report;
        // An observer that trips over what a pass left behind has found that pass's bug.
        catch_panic(|| observers.iter().try_for_each(|observer| observer.after(event, effect, report)))
            .and_then(|verdict| verdict.map_err(Fault::Rejected))
            .map_err(|fault| self.failure(step.pass.name, fault))?;
        self.snapshot = (!is_changed).then_some(snapshot);
        Ok(())
    }

    fn run(&mut self, step: &Step) -> Result<(), Box<PassError>> {
        let Action::Run(pass) = step.pass.action else { return self.verify() };
        let version = self.func.version();
        let form = LOOP_FORMS.iter().position(|&name| name == step.pass.name);
        if step.is_implied && form.is_some_and(|form| self.form_versions[form] == Some(version)) {
            return Ok(());
        }
        let Self { cx, options, .. } = *self;
        let (func, analyses, report) = (&mut *self.func, &self.analyses, &mut self.report);
        let mut unit = Unit { cx, func, options, params: &step.params, analyses, report };
        let is_only_for_loops = step.is_implied || step.pass.needs_loop_forms;
        catch_panic(|| (!is_only_for_loops || !unit.loops().is_empty()).then(|| pass(&mut unit)))
            .map_err(|fault| self.failure(step.pass.name, fault))?;
        if let Some(form) = form {
            // A form keeps the earlier ones.
            for earlier in self.form_versions[..form].iter_mut().filter(|known| **known == Some(version)) {
                *earlier = Some(self.func.version());
            }
            self.form_versions[form] = Some(self.func.version());
        }
        if self.func.version() != version {
            self.unverified_by = Some(step.pass.name);
        }
        if self.instruments.verify_each { self.verify() } else { Ok(()) }
    }

    fn verify(&mut self) -> Result<(), Box<PassError>> {
        let Some(pass) = self.unverified_by.take() else { return Ok(()) };
        catch_panic(|| verify_function(self.cx, self.func))
            .and_then(|verdict| verdict.map_err(|error| Fault::InvalidIr(error.to_string())))
            .map_err(|fault| self.failure(pass, fault))
    }

    fn failure(&self, pass: &'static str, fault: Fault) -> Box<PassError> {
        let function = self.func.display_name(self.cx).into_owned();
        Box::new(PassError { pass, function, fault })
    }
}
