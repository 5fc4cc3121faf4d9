//! One input on both versions.

use std::rc::Rc;

use super::audit::breaks_promises;
use super::input::{Arg, Input, Param, Signature};
use super::refine::{Mismatch, Referee, is_cut_short};
use super::report::Symptom;
use super::trace::{Recorder, Trace};
use crate::interp::addresses::BUFFERS;
use crate::interp::code::Code;
use crate::interp::machine::{Audit, Choices, Latitude, Machine};
use crate::interp::memory::Unknowns;
use crate::interp::palette::{Constants, Palette, Style};
use crate::interp::run::{backtrace, main_arguments};
use crate::interp::shape::Kind;
use crate::interp::stop::{Limit, Stop};
use crate::interp::word::Word;

const BEFORE: usize = 0;
const AFTER: usize = 1;

const USUAL: Choices =
    Choices { frozen: 0, fuses: Some(true), perturbs: false, hides_volatile: false, shift: 0 };
/// A second way to settle each open choice. The shift keeps an object's place within its page.
const OTHERWISE: Choices = Choices { frozen: u64::MAX, perturbs: true, shift: 0x1300, ..USUAL };
/// A correct pass may well make a run this many times longer.
const SLOWDOWN: u64 = 20;

pub enum Outcome {
    Agree,
    Differ(Symptom, Mismatch),
    /// The first version stopped like this, or the second beyond the interpreter's means.
    Stopped(Stop),
    Ambiguous,
}

pub struct Trial<'t, 'p> {
    pub machines: &'t mut [Machine<'p>; 2],
    pub codes: [&'p Code<'p>; 2],
    pub signature: &'t Signature,
    pub constants: Rc<Constants>,
    pub is_main: bool,
    /// The steps after which a loop is called endless.
    pub patience: u64,
    /// Whether the seed mattered to the last run of the first version.
    pub used_seed: bool,
}

impl Trial<'_, '_> {
    /// The first version may take `steps`.
    pub fn judge(&mut self, input: &Input, steps: u64) -> Outcome {
        let before = self.run_first(input, steps);
        self.used_seed = before.used_seed;
        match &before.ending {
            Err(stop @ Stop::Undefined(_)) => return Outcome::Stopped(stop.clone()),
            Err(stop) if is_cut_short(&before) && before.events.is_empty() => {
                return Outcome::Stopped(stop.clone());
            }
            _ => {}
        }
        match self.follow(input, &before, steps, USUAL) {
            differ @ Outcome::Differ(..) if !self.wavers(input, &before, steps) => {
                self.retry(input, before.latitude, steps).unwrap_or(differ)
            }
            Outcome::Differ(..) => Outcome::Ambiguous,
            outcome => outcome,
        }
    }

    /// Runs the second version, and compares it with `before`.
    fn follow(&mut self, input: &Input, before: &Trace, steps: u64, choices: Choices) -> Outcome {
        let is_whole = !is_cut_short(before);
        let allowance =
            if is_whole { before.steps * SLOWDOWN + steps.min(self.patience) } else { before.steps };
        let mut after = self.run(AFTER, input, allowance, choices, false);
        let mut checked = self.check(before, &after);
        let runs_on = |after: &Trace| is_whole && after.ending == Err(Stop::Limit(Limit::Steps));
        let may_be_endless = runs_on(&after) && self.is_modest(input);
        if may_be_endless && checked.is_ok() {
            after = self.run(AFTER, input, allowance + self.patience, choices, false);
            checked = self.check(before, &after);
        }
        let place = || backtrace(&self.machines[AFTER]).into_iter().take(3);
        match (&after.ending, checked) {
            (Err(Stop::Undefined(what)), _) if is_whole => {
                let heading = [
                    "the second version has undefined behaviour, and the first has none".into(),
                    what.clone(),
                ];
                Outcome::Differ(Symptom::NewUndefinedBehaviour, heading.into_iter().chain(place()).collect())
            }
            _ if before.latitude.was_interrupted => Outcome::Ambiguous,
            (_, Err(mismatch)) => Outcome::Differ(Symptom::WrongValue, mismatch),
            _ if may_be_endless && runs_on(&after) => {
                let heading = format!(
                    "the first version ends in {} steps, and the second has not after {}",
                    before.steps, after.steps
                );
                Outcome::Differ(Symptom::EndlessLoop, [heading].into_iter().chain(place()).collect())
            }
            _ => match [before, &after]
                .into_iter()
                .find(|trace| is_cut_short(trace))
                .map(|trace| &trace.ending)
            {
                Some(Err(stop)) => Outcome::Stopped(stop.clone()),
                _ => Outcome::Agree,
            },
        }
    }

    /// Whether no trip count is so large that a correct pass could turn a short run into a very long one.
    fn is_modest(&self, input: &Input) -> bool {
        let mut args =
            self.signature.params.iter().zip(&input.args).filter(|(param, _)| param.piece.kind == Kind::Int);
        let is_small = |(param, arg): (&Param, &Arg)| matches!(*arg, Arg::Number(bits) if bits <= 100 || param.piece.width <= 8);
        args.all(is_small) && matches!(input.style, Style::Small | Style::Sparse | Style::Varied)
    }

    fn check(&self, before: &Trace, after: &Trace) -> Result<(), Mismatch> {
        Referee::check(
            [&self.machines[BEFORE].memory, &self.machines[AFTER].memory],
            self.signature,
            [before, after],
        )
    }

    /// Whether the first version broke a promise, or could itself have behaved otherwise.
    fn wavers(&mut self, input: &Input, before: &Trace, steps: u64) -> bool {
        let other = self.run(BEFORE, input, steps, OTHERWISE, true);
        let machine = &self.machines[BEFORE];
        machine.audit.as_ref().is_some_and(|audit| breaks_promises(machine.program.cx, audit))
            || before.latitude.fast_math && before.latitude.made_nan
            || is_cut_short(&other) != is_cut_short(before)
            || matches!(other.ending, Err(Stop::Undefined(_)))
            || Referee::check([&machine.memory; 2], self.signature, [before, &other]).is_err()
    }

    /// The outcome under other choices that hold for both versions, if the difference then goes away.
    fn retry(&mut self, input: &Input, latitude: Latitude, steps: u64) -> Option<Outcome> {
        let loose = Choices { hides_volatile: latitude.had_volatile_copy, ..USUAL };
        let retries =
            [(loose.hides_volatile, loose), (latitude.used_mul_add, Choices { fuses: Some(false), ..loose })];
        let mut outcomes = retries.into_iter().filter(|retry| retry.0).map(|(_, choices)| {
            let before = self.run(BEFORE, input, steps, choices, false);
            self.follow(input, &before, steps, choices)
        });
        outcomes.find(|outcome| !matches!(outcome, Outcome::Differ(..)))
    }

    fn run_first(&mut self, input: &Input, steps: u64) -> Trace {
        let palette = Palette { seed: input.seed, style: input.style, constants: self.constants.clone() };
        let memory = &mut self.machines[BEFORE].memory;
        memory.unknowns = Some(Unknowns::new(palette, memory.book.regions, self.signature.buffers));
        self.run(BEFORE, input, steps, USUAL, false)
    }

    /// Between runs, the first machine keeps what has been decided of the input's memory.
    fn run(&mut self, side: usize, input: &Input, steps: u64, choices: Choices, audits: bool) -> Trace {
        let unknowns = self.machines[BEFORE].memory.unknowns.take();
        let machine = &mut self.machines[side];
        machine.reset(steps, choices);
        (machine.memory.unknowns, machine.audit) = (unknowns, audits.then(Audit::default));
        machine.memory.globals_are_input = !input.keeps_initializers;
        open_buffers(machine, self.signature, input);
        let mut recorder =
            Recorder { events: Vec::new(), upset: input.upset, calls: 0, used_stand_in: false };
        let args: Result<Vec<Word>, Stop> = match self.is_main {
            true => main_arguments(machine, &[b"main".into()]).map(Vec::from),
            false => Ok(input.args.iter().map(|arg| arg.word(&machine.memory)).collect()),
        };
        let ending = args.and_then(|args| machine.call(self.codes[side], &args, &mut recorder));
        let memory = &mut machine.memory;
        let has_read = memory.unknowns.as_ref().is_some_and(|unknowns| !unknowns.first_reads.is_empty());
        let trace = Trace {
            heap: ending.as_ref().map_or(Vec::new(), |result| memory.escaped_heap(result)),
            heap_end: memory.heap_end(),
            writes: memory.take_writes(),
            used_seed: has_read || recorder.used_stand_in || !self.is_main && !input.args.is_empty(),
            events: recorder.events,
            ending,
            steps: machine.steps,
            latitude: machine.latitude,
        };
        self.machines[BEFORE].memory.unknowns = self.machines[side].memory.unknowns.take();
        trace
    }

    /// `input`, just run, with each buffer cut down to what the first version needed of it. That shows
    /// up a load or a store that the second has no right to make.
    pub fn tightened(&self, input: &Input) -> Option<Input> {
        let memory = &self.machines[BEFORE].memory;
        let extent = |owner: &Param| {
            let middle = memory.book.regions.buffer_middle(owner.buffer).bits;
            let (mut bytes, mut is_writable) =
                memory.buffer_use(owner.buffer).unwrap_or((middle..middle, false));
            for (param, arg) in self.signature.params.iter().zip(&input.args) {
                if matches!(*arg, Arg::Buffer { index, .. } if index == owner.buffer) {
                    let start = arg.word(memory).bits;
                    bytes =
                        bytes.start.min(start)..bytes.end.max(start.saturating_add(param.dereferenceable));
                    is_writable |= param.is_writable;
                }
            }
            (owner.buffer, bytes, is_writable)
        };
        let extents: Vec<_> = self.signature.pointers().map(extent).collect();
        (!extents.is_empty() && !self.is_main).then(|| Input { extents, ..input.clone() })
    }
}

fn open_buffers(machine: &mut Machine, signature: &Signature, input: &Input) {
    let regions = machine.memory.book.regions;
    (0..BUFFERS).for_each(|index| machine.memory.open_buffer(index, regions.buffer(index), true));
    for param in signature.pointers().filter(|param| param.is_constant) {
        machine.memory.open_buffer(param.buffer, regions.buffer(param.buffer), false);
    }
    for (index, bytes, is_writable) in &input.extents {
        machine.memory.open_buffer(*index, bytes.clone(), *is_writable);
    }
}
