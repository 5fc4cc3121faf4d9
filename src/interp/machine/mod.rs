//! Runs [`Code`] under limits. `plain` is the inner loop, `careful` has its hard cases,
//! `special` has the rarer operations, and
//! `calls` enters, leaves and unwinds frames.

mod calls;
mod careful;
mod compute;
mod floats;
mod host;
mod plain;
mod special;
mod varargs;

pub use host::{External, Host, Stream};

use super::code::Code;
use super::library;
use super::memory::Memory;
use super::program::Program;
use super::stop::{Limit, Stop};
use super::word::Word;
use crate::ir::{Attachments, Function, Inst};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// A step is about one scalar instruction.
    pub steps: u64,
    /// Of nested calls.
    pub depth: usize,
    /// The bytes that the interpreter may use for the program's memory, which is about three for one.
    pub memory: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 1_000_000_000, depth: 200_000, memory: 1 << 30 }
    }
}

/// How to settle what the Language Reference leaves open.
#[derive(Clone, Copy, Default)]
pub struct Choices {
    /// What `freeze` puts in undefined bits.
    pub frozen: u64,
    /// Whether `llvm.fmuladd` rounds once. `None` leaves it to the function's target.
    pub fuses: Option<bool>,
    /// Whether fast-math flags change the last bit of a result.
    pub perturbs: bool,
    /// Whether the host is told of no volatile access.
    pub hides_volatile: bool,
    /// Added to the addresses of the stack and the heap.
    pub shift: u64,
}

/// What a run did that loosens a comparison with it.
#[derive(Clone, Copy, Default)]
pub struct Latitude {
    pub fast_math: bool,
    pub made_nan: bool,
    pub used_mul_add: bool,
    /// A pass may turn a volatile `memcpy` or `memset` into any volatile loads and stores.
    pub had_volatile_copy: bool,
    /// A timer went off, at a moment that depends on the count of steps.
    pub was_interrupted: bool,
}

/// An access with alias metadata.
pub struct Noted {
    pub address: u64,
    pub size: u32,
    pub is_write: bool,
    pub attachments: Attachments,
}

/// What a run records so that its promises about aliasing can be checked.
#[derive(Default)]
pub struct Audit {
    pub accesses: Vec<Noted>,
    /// Whether a `noalias` argument was based on the same object as another argument.
    pub shared_noalias: bool,
}

struct Frame<'p> {
    code: &'p Code<'p>,
    /// Where its registers start.
    base: usize,
    /// The operation after the one that is running.
    next: usize,
    stack_height: usize,
    /// Where the arguments beyond the parameters are.
    varargs: Word,
}

pub struct Machine<'p> {
    pub program: &'p Program<'p>,
    pub memory: Memory<'p>,
    pub steps: u64,
    pub latitude: Latitude,
    pub audit: Option<Audit>,
    pub(super) library: library::State,
    pub(super) limits: Limits,
    /// The step at which to stop and look at the limit and the timer.
    pub(super) deadline: u64,
    choices: Choices,
    registers: Vec<Word>,
    frames: Vec<Frame<'p>>,
    /// How many calls from the library back into the program are under way.
    callbacks: usize,
    /// For each block, the last run to reach it.
    reached: Vec<u32>,
    run: u32,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program<'p>, memory: Memory<'p>, limits: Limits) -> Self {
        let (steps, latitude, audit, library, choices, registers, frames, callbacks) = Default::default();
        let (deadline, reached, run) = (limits.steps, vec![0; program.block_count], 1);
        Self {
            program,
            memory,
            steps,
            latitude,
            audit,
            library,
            limits,
            deadline,
            choices,
            registers,
            frames,
            callbacks,
            reached,
            run,
        }
    }

    /// Gets ready for another run.
    pub fn reset(&mut self, steps: u64, choices: Choices) {
        self.memory.reset(choices.shift);
        self.frames.clear();
        (self.steps, self.latitude, self.audit, self.library, self.callbacks) = Default::default();
        (self.limits.steps, self.deadline, self.choices) = (steps, steps, choices);
        self.run += 1;
    }

    /// Whether this run has reached the block with this number.
    pub fn has_reached(&self, block: usize) -> bool {
        self.reached[block] == self.run
    }

    /// The last value that the outermost function gave a register.
    pub fn outer_register(&self, reg: u32) -> Option<Word> {
        self.registers.get(reg as usize).copied()
    }

    /// Where the machine stopped, the innermost call first.
    pub fn backtrace(&self) -> impl Iterator<Item = (&'p Function, Inst)> {
        self.frames
            .iter()
            .rev()
            .map(|frame| (frame.code.func, frame.code.origins[frame.next.saturating_sub(1)]))
    }

    /// Whether any function that is running passes the test.
    pub fn is_within(&self, test: impl Fn(&Code) -> bool) -> bool {
        self.frames.iter().any(|frame| test(frame.code))
    }

    /// Counts work that is done in one operation.
    #[inline]
    pub(super) fn charge(&mut self, steps: u64) -> Result<(), Stop> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > self.limits.steps { Err(Stop::Limit(Limit::Steps)) } else { Ok(()) }
    }

    #[inline]
    fn frame(&mut self) -> &mut Frame<'p> {
        self.frames.last_mut().expect("a function is running")
    }

    /// The registers of the innermost function.
    #[inline]
    fn locals(&mut self) -> &mut [Word] {
        let base = self.frame().base;
        &mut self.registers[base..]
    }
}
