//! Tries each kind of edit on runs of its sites, for as long as the module gets smaller.
//!
//! A test may cost a process, so the aim is few of them: the edits that remove most come first, a
//! run doubles after a success and halves after a failure, and no text is tested twice.

use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::edits::{self, Edit};
use crate::ir::Module;
use crate::{parser, printer};

/// With no more sites than this, most are needed, so trying them in runs would waste tests.
const FEW_SITES: usize = 12;

/// Says whether a module, given with its text, still fails.
pub type Test<'a> = dyn Fn(&Module, &[u8]) -> bool + Sync + 'a;

pub struct Progress<'a> {
    /// The smallest module so far, and whether it is new.
    pub best: &'a Module,
    pub is_improved: bool,
    pub tests: usize,
}

pub fn instruction_count(module: &Module) -> usize {
    module.functions.iter().map(|func| func.all_insts().count()).sum()
}

/// Every accepted edit lowers this, so reduction ends.
type Size = (usize, usize, usize);

struct Candidate {
    module: Module,
    text: Vec<u8>,
    size: Size,
}

impl Candidate {
    fn new(module: Module) -> Self {
        let variables =
            module.functions.iter().flat_map(|func| func.all_insts().flat_map(|inst| func.operands(inst)));
        let (variables, text) = (
            variables.filter(|operand| operand.as_const().is_none()).count(),
            printer::print_module(&module),
        );
        Self { size: (instruction_count(&module), variables, text.len()), module, text }
    }
}

struct Shrinker<'a> {
    best: Candidate,
    test: &'a Test<'a>,
    progress: &'a mut dyn FnMut(Progress),
    tests: usize,
    /// Hashes of the texts that have failed the test.
    rejected: FxHashSet<u64>,
    hasher: RandomState,
}

/// `module` passes the test, and so does the result. `focus` is a function that is likely to be
/// enough. The result does not depend on the number of threads.
pub fn shrink(
    module: Module,
    focus: Option<&str>,
    test: &Test,
    progress: &mut dyn FnMut(Progress),
) -> Module {
    let (rejected, hasher) = Default::default();
    let mut shrinker = Shrinker { best: Candidate::new(module), test, progress, tests: 0, rejected, hasher };
    for edit in [edits::focus_on, edits::focus_with_callees] {
        if shrinker.take_first(focus.as_slice(), |module, focus| edit(module, focus)).is_some() {
            break;
        }
    }
    // Go round until every kind of edit has been tried since the last gain.
    let mut fruitless = 0;
    for edit in edits::ALL.iter().cycle() {
        let before = shrinker.best.size;
        shrinker.sweep(edit);
        fruitless = if shrinker.best.size.0 < before.0 { 0 } else { fruitless + 1 };
        if fruitless == edits::ALL.len() {
            break;
        }
    }
    shrinker.best.module
}

impl Shrinker<'_> {
    fn sweep(&mut self, edit: &Edit) {
        let mut sites = (edit.sites)(&self.best.module);
        let is_worth_runs = edit.is_usually_harmless || sites.len() > FEW_SITES;
        let mut run = 0..if is_worth_runs { sites.len() } else { 1 };
        while run.start < sites.len() {
            // What would be tried next if each failed, so that threads can work ahead.
            let after_failure = |run: &Range<usize>| match run.len() {
                ..=1 => run.end..run.end + 1,
                length => run.start..run.start + length / if length <= 4 { length } else { 2 },
            };
            let runs = std::iter::successors(Some(run.start..run.end.min(sites.len())), |run| {
                Some(after_failure(run))
            });
            let runs: Vec<_> =
                runs.take_while(|run| run.start < sites.len()).take(rayon::current_num_threads()).collect();
            match self.take_first(&runs, |module, run| (edit.apply)(module, &sites[run.clone()])) {
                Some(taken) => {
                    sites = (edit.sites)(&self.best.module);
                    run = taken.start..taken.start + taken.len() * if is_worth_runs { 2 } else { 1 };
                }
                None => run = after_failure(&runs[runs.len() - 1]),
            }
        }
    }

    /// Tries an edit with each of `choices`, and keeps the first that passes.
    fn take_first<'c, T: Sync>(
        &mut self,
        choices: &'c [T],
        edit: impl Fn(&mut Module, &T) + Sync,
    ) -> Option<&'c T> {
        let Self { best, test, rejected, hasher, .. } = &*self;
        let attempt = |choice| {
            let mut module = best.module.clone();
            edit(&mut module, choice);
            let Candidate { text, size, .. } = Candidate::new(module);
            let hash =
                Some(hasher.hash_one(&text)).filter(|hash| size < best.size && !rejected.contains(hash))?;
            let module = parser::parse(&text).ok()?;
            Some(if test(&module, &text) { Ok(Candidate { module, text, size }) } else { Err(hash) })
        };
        let results: Vec<_> = choices.par_iter().map(attempt).collect();
        let mut taken = None;
        for (choice, result) in choices.iter().zip(results) {
            self.tests += usize::from(result.is_some());
            match result {
                Some(Ok(candidate)) if taken.is_none() => (self.best, taken) = (candidate, Some(choice)),
                Some(Err(hash)) => self.rejected.extend([hash]),
                _ => {}
            }
        }
        (self.progress)(Progress {
            best: &self.best.module,
            is_improved: taken.is_some(),
            tests: self.tests,
        });
        taken
    }
}
