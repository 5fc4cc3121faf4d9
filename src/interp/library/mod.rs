//! The C library, the C++ runtime, and the intrinsics that need the machine. Each file has a table
//! from names to plain functions.
//!
//! Nothing here reaches a file, a process, the network or the real clock.

mod allocation;
mod exceptions;
mod format;
mod math;
mod output;
mod process;
mod strings;

use smallvec::{SmallVec, smallvec};

pub use exceptions::{select_handler, throw_foreign};
pub use process::{ring_alarm, run_exit_handlers};

use super::machine::{Host, Machine};
use super::shape::Piece;
use super::stop::{Stop, undefined};
use super::word::Word;
use crate::ir::fold::word::signed;

/// What a call costs if the library must remember it, so that the limit on steps bounds that memory.
const RECORD_STEPS: u64 = 500;

type Answer = Result<Word, Stop>;
type Function = fn(&mut Request) -> Answer;

#[derive(Clone, Copy)]
pub enum Routine {
    Plain(Function),
    Math(math::Formula),
}

/// What the library remembers from call to call.
#[derive(Default)]
pub struct State {
    exceptions: exceptions::State,
    process: process::State,
}

/// One call of the library.
pub struct Request<'r, 'p> {
    machine: &'r mut Machine<'p>,
    host: &'r mut dyn Host,
    /// The words of all the arguments.
    args: &'r [Word],
}

impl Routine {
    pub fn find(name: &[u8]) -> Option<Self> {
        let prefixed = intrinsic_stem(name).map(|stem| format!("llvm.{stem}"));
        let name = prefixed.as_deref().or(str::from_utf8(name).ok())?;
        let tables = [allocation::find, exceptions::find, output::find, process::find, strings::find];
        tables
            .iter()
            .find_map(|find| find(name))
            .map(Self::Plain)
            .or_else(|| math::find(name).map(Self::Math))
    }

    pub fn call(
        self,
        machine: &mut Machine,
        host: &mut dyn Host,
        args: &[Word],
        result: &[Piece],
    ) -> Result<SmallVec<[Word; 2]>, Stop> {
        machine.charge(8)?;
        match self {
            Self::Plain(function) => Ok(smallvec![function(&mut Request { machine, host, args })?]),
            Self::Math(formula) => formula.apply(machine, args, result),
        }
    }
}

/// `memcpy` for `llvm.memcpy.p0.p0.i64`.
pub fn intrinsic_stem(name: &[u8]) -> Option<&str> {
    let mut stem = str::from_utf8(name.strip_prefix(b"llvm.")?).ok()?;
    while let Some((rest, last)) = stem.rsplit_once('.')
        && last.contains(|letter: char| letter.is_ascii_digit())
    {
        stem = rest;
    }
    Some(stem)
}

impl Request<'_, '_> {
    /// An argument that may be undefined.
    fn word(&self, index: usize) -> Answer {
        self.args
            .get(index)
            .copied()
            .map_or_else(|| undefined("the C library is given too few arguments"), Ok)
    }

    fn unsigned(&self, index: usize) -> Result<u64, Stop> {
        self.word(index)?.require("an argument of the C library")
    }

    /// An argument of type `int`.
    fn int(&self, index: usize) -> Result<i32, Stop> {
        Ok(signed(32, self.unsigned(index)?) as i32)
    }

    /// A count of bytes, charged for as work.
    fn length(&mut self, index: usize) -> Result<u64, Stop> {
        let length = self.unsigned(index)?;
        self.machine.charge(length / 16).map(|()| length)
    }

    fn string(&mut self, index: usize) -> Result<Vec<u8>, Stop> {
        self.string_at(self.word(index)?, u64::MAX)
    }

    fn string_at(&mut self, pointer: Word, limit: u64) -> Result<Vec<u8>, Stop> {
        let bytes = self.machine.memory.read_string(pointer, limit)?;
        self.machine.charge(bytes.len() as u64).map(|()| bytes)
    }

    fn bytes(&mut self, pointer: Word, length: u64) -> Result<Vec<u8>, Stop> {
        if length > 0 {
            self.machine.memory.check(pointer, length, false)?;
        }
        self.machine.charge(length)?;
        self.machine.memory.read_bytes(pointer, length)
    }
}

fn number(value: impl TryInto<i64>) -> Answer {
    Ok(Word::new(value.try_into().unwrap_or(-1) as u64))
}
