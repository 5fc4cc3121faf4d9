//! Tries many inputs on one function.

use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;

use super::generate::Generator;
use super::input::{Arg, Input};
use super::report::{Difference, FunctionReport, Tally};
use super::steer;
use super::trial::{Outcome, Trial};
use crate::interp::run::backtrace;
use crate::interp::shape::Kind;
use crate::interp::stop::{Limit, Stop};
use crate::ir::fold::word::truncate;

/// In a program with more blocks, only a run of `main` counts toward other functions' coverage.
const SMALL_PROGRAM: usize = 1000;
/// When this many runs have hit the step limit and none has ended, shorter runs are given up.
const HOPELESS: usize = 12;

pub type Found = ControlFlow<Box<Difference>>;

pub fn reaches(covered: &[FixedBitSet; 2], blocks: &[Vec<usize>; 2]) -> bool {
    covered.iter().zip(blocks).any(|(covered, blocks)| blocks.iter().any(|&block| covered[block]))
}

pub struct Explorer<'e, 'p> {
    pub trial: Trial<'e, 'p>,
    pub generator: Generator<'e>,
    pub covered: &'e mut [FixedBitSet; 2],
    pub report: &'e mut FunctionReport,
    /// What the first version may take in one run.
    pub steps: u64,
    /// What it has taken in all.
    pub spent: u64,
    /// Inputs that reached a new block.
    pub promising: Vec<Input>,
    /// Inputs that ran out of steps.
    pub unfinished: Vec<Input>,
}

impl Explorer<'_, '_> {
    pub fn run_short(&mut self, runs: usize) -> Found {
        let budget = self.steps.saturating_mul((runs / 4).max(HOPELESS) as u64);
        for run in 0.. {
            let tally = &self.report.tally;
            let is_hopeless = tally.defined == 0 && self.unfinished.len() >= HOPELESS;
            if tally.runs() >= runs || self.spent > budget || is_hopeless || run > 0 && !self.trial.used_seed
            {
                break;
            }
            let random = &mut self.generator.random;
            let input = match (run % 3 == 2 && run > 8 && !self.promising.is_empty())
                .then(|| random.pick(&self.promising))
            {
                Some(parent) => self.generator.mutate(parent),
                None => self.generator.input(run),
            };
            let is_defined = self.attempt(&input)?;
            match run % 4 {
                0 if is_defined && let Some(tight) = self.trial.tightened(&input) => {
                    self.attempt(&tight)?;
                }
                1 | 3 if is_defined => self.steer(&input, run / 2 % 2)?,
                _ => {}
            }
        }
        ControlFlow::Continue(())
    }

    /// Gives the runs that were too long another chance, if no shorter one has reached a change.
    pub fn run_long(&mut self, changed: &[Vec<usize>; 2], patience: u64) -> Found {
        let is_unreached = self.report.is_changed && !reaches(self.covered, changed);
        let needs_them = patience > self.steps && (self.report.tally.defined == 0 || is_unreached);
        self.steps = patience;
        for input in std::mem::take(&mut self.unfinished).iter().filter(|_| needs_them).take(HOPELESS) {
            self.report.tally.unfinished -= 1;
            self.attempt(input)?;
            match self.steps.checked_sub(self.trial.machines[0].steps) {
                Some(left) if left > self.trial.machines[0].steps => self.steps = left,
                _ => break,
            }
        }
        ControlFlow::Continue(())
    }

    /// Moves one integer of `input`, just run, toward the far side of a branch in one version.
    fn steer(&mut self, input: &Input, side: usize) -> Found {
        let (code, signature, random) =
            (self.trial.codes[side], self.trial.signature, &mut self.generator.random);
        let integers: Vec<usize> =
            (0..input.args.len()).filter(|&index| signature.params[index].piece.kind == Kind::Int).collect();
        let comparison = steer::frontier(&self.trial.machines[side], code, &self.covered[side], random);
        let Some(comparison) = comparison.filter(|_| !integers.is_empty() && !self.trial.is_main) else {
            return ControlFlow::Continue(());
        };
        let (index, beyond) = (*random.pick(&integers), *random.pick(&[0, 0, -1, 1]));
        let moved = |by: i64| {
            let mut input = input.clone();
            if let Arg::Number(bits) = &mut input.args[index] {
                *bits = truncate(signature.params[index].piece.bits(), bits.wrapping_add_signed(by));
            }
            input
        };
        let gap = |this: &Self| steer::gap(&this.trial.machines[side], code, signature, comparison);
        let first = gap(self);
        self.attempt(&moved(1))?;
        if let Some(distance) =
            first.zip(gap(self)).and_then(|(first, second)| first.checked_div(first.wrapping_sub(second)))
        {
            self.attempt(&moved(distance.wrapping_add(beyond)))?;
        }
        ControlFlow::Continue(())
    }

    /// Goes on with whether the run was defined.
    pub fn attempt(&mut self, input: &Input) -> ControlFlow<Box<Difference>, bool> {
        let outcome = self.trial.judge(input, self.steps);
        self.spent += self.trial.machines[0].steps.min(self.steps);
        let (machine, Tally { defined, undefined, unfinished, unsupported, ambiguous, first_drop }) =
            (&self.trial.machines[0], &mut self.report.tally);
        match outcome {
            Outcome::Differ(symptom, detail) => {
                let setting = match self.trial.is_main {
                    true => vec!["the program, run with no arguments".into()],
                    false => input.describe(
                        machine.program.cx,
                        self.trial.codes[0],
                        self.trial.signature,
                        &machine.memory,
                    ),
                };
                let (function, runs, steps) =
                    (self.report.name.clone(), self.report.tally.runs() + 1, machine.steps);
                return ControlFlow::Break(Box::new(Difference {
                    function,
                    symptom,
                    detail,
                    setting,
                    runs,
                    steps,
                }));
            }
            Outcome::Agree => {
                *defined += 1;
                if self.note_coverage() && input.extents.is_empty() {
                    self.promising.push(input.clone());
                }
                return ControlFlow::Continue(true);
            }
            Outcome::Ambiguous => *ambiguous += 1,
            Outcome::Stopped(stop) => {
                first_drop.get_or_insert_with(|| {
                    [stop.to_string()]
                        .into_iter()
                        .chain(backtrace(machine).into_iter().take(1))
                        .collect::<Vec<_>>()
                        .join(" ")
                });
                *match stop {
                    Stop::Undefined(_) => undefined,
                    Stop::Limit(_) => unfinished,
                    _ => unsupported,
                } += 1;
                self.unfinished.extend((stop == Stop::Limit(Limit::Steps)).then(|| input.clone()));
            }
        }
        ControlFlow::Continue(false)
    }

    /// Whether the last run reached a block that no earlier one had.
    fn note_coverage(&mut self) -> bool {
        let mut is_new = false;
        for (side, (machine, code)) in self.trial.machines.iter().zip(self.trial.codes).enumerate() {
            let count = machine.program.block_count;
            let own = code.first_block..code.first_block + code.func.block_capacity();
            let blocks = if self.trial.is_main || count <= SMALL_PROGRAM { 0..count } else { own };
            for block in blocks.filter(|&block| machine.has_reached(block)) {
                is_new |= !self.covered[side].put(block);
            }
        }
        is_new
    }
}
