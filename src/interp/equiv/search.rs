//! Goes through the functions, and keeps count of the blocks that runs reach.

use std::ops::ControlFlow;

use fixedbitset::FixedBitSet;

use super::Options;
use super::changes::changed_blocks;
use super::explore::{Explorer, Found, reaches};
use super::generate::Generator;
use super::input::Signature;
use super::report::{Comparison, Difference, FunctionReport};
use super::trial::Trial;
use crate::interp::code::Code;
use crate::interp::machine::Machine;

pub struct Search<'p, 'o> {
    machines: [Machine<'p>; 2],
    options: &'o Options,
    /// The blocks that defined runs have reached.
    covered: [FixedBitSet; 2],
    /// The steps that are left for long runs.
    reserve: u64,
    subjects: Vec<Subject<'p>>,
    difference: Option<Difference>,
}

/// A function that has been dealt with. A later run may still reach more of it.
struct Subject<'p> {
    report: FunctionReport,
    codes: Option<[&'p Code<'p>; 2]>,
    changed: [Vec<usize>; 2],
}

impl<'p, 'o> Search<'p, 'o> {
    pub fn new(machines: [Machine<'p>; 2], options: &'o Options) -> Self {
        let covered =
            machines.each_ref().map(|machine| FixedBitSet::with_capacity(machine.program.block_count));
        Self {
            machines,
            options,
            covered,
            reserve: options.patience.saturating_mul(4),
            subjects: Vec::new(),
            difference: None,
        }
    }

    /// `codes` is `None` if the second version lacks the function.
    pub fn function(
        &mut self,
        name: &[u8],
        codes: Option<[&'p Code<'p>; 2]>,
        is_discardable: bool,
    ) -> ControlFlow<()> {
        let contexts = self.machines.each_ref().map(|machine| machine.program.cx);
        let changed = codes.map(|codes| changed_blocks(contexts, codes)).unwrap_or_default();
        let is_changed =
            changed.iter().any(|blocks| !blocks.is_empty()) || codes.is_none() && !is_discardable;
        let (tally, blocks, reached_change) = Default::default();
        let name = String::from_utf8_lossy(name).into_owned();
        let mut report = FunctionReport { name, is_changed, obstacle: None, tally, blocks, reached_change };
        match codes.map(|codes| (codes, [0, 1].map(|side| Signature::of(contexts[side], codes[side])))) {
            None if is_discardable => return ControlFlow::Continue(()),
            None => report.obstacle = Some("the second version does not define it"),
            Some((codes, [Some(signature), Some(other)])) if signature.matches(&other) => {
                self.difference =
                    self.explore(codes, &signature, &changed, &mut report).break_value().map(|found| *found);
            }
            Some((_, [Some(_), Some(_)])) => {
                (report.obstacle, report.is_changed) = (Some("its signature has changed"), true)
            }
            Some(_) => report.obstacle = Some("the interpreter does not support its signature"),
        }
        self.subjects.push(Subject { report, codes, changed });
        if self.difference.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn explore(
        &mut self,
        codes: [&'p Code<'p>; 2],
        signature: &Signature,
        changed: &[Vec<usize>; 2],
        report: &mut FunctionReport,
    ) -> Found {
        let (options, machine) = (self.options, &self.machines[0]);
        let is_main = report.name == "main" && signature.params.len() <= 3;
        let (runs, patience) = match () {
            () if is_main => (options.runs.div_ceil(8), options.patience),
            () if report.is_changed => (options.runs, options.patience.min(self.reserve)),
            () if options.runs_unchanged => {
                (options.runs.div_ceil(8), options.patience.min(self.reserve) / 32)
            }
            () => return ControlFlow::Continue(()),
        };
        let generator =
            Generator::new(machine.program.cx, codes[0], signature, machine.memory.book, options.seed);
        let (constants, machines) = (generator.constants.clone(), &mut self.machines);
        let trial = Trial {
            machines,
            codes,
            signature,
            constants,
            is_main,
            patience: options.patience,
            used_seed: true,
        };
        let (spent, promising, unfinished) = Default::default();
        let mut explorer = Explorer {
            trial,
            generator,
            covered: &mut self.covered,
            report,
            steps: options.steps,
            spent,
            promising,
            unfinished,
        };
        explorer.run_short(runs)?;
        explorer.spent = 0;
        explorer.run_long(changed, patience)?;
        self.reserve = self.reserve.saturating_sub(explorer.spent);
        ControlFlow::Continue(())
    }

    pub fn finish(self) -> Comparison {
        let complete = |Subject { mut report, codes, changed }| {
            for (side, code) in codes.into_iter().flatten().enumerate() {
                let reached =
                    code.func.blocks().filter(|&block| self.covered[side][code.block_number(block)]);
                report.blocks[side] = (reached.count(), code.func.blocks().count());
            }
            FunctionReport { reached_change: reaches(&self.covered, &changed), ..report }
        };
        Comparison {
            functions: self.subjects.into_iter().map(complete).collect(),
            difference: self.difference,
        }
    }
}
