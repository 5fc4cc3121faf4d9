//! All that a program can see of the outside.

use super::Machine;
use crate::interp::code::Call;
use crate::interp::effects::Effects;
use crate::interp::shape::Piece;
use crate::interp::stop::Stop;
use crate::interp::word::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
}

impl Stream {
    /// The stream that the C library's variable of this name holds.
    pub(in crate::interp) fn named(name: &[u8]) -> Option<Self> {
        match name {
            b"stdout" | b"__stdoutp" => Some(Self::Output),
            b"stderr" | b"__stderrp" => Some(Self::Error),
            _ => None,
        }
    }
}

/// A call of a function that has no body and is not in the library.
pub struct External<'a> {
    pub callee: Word,
    pub call: &'a Call,
    /// The words of all the arguments.
    pub args: &'a [Word],
    pub effects: Effects,
}

pub trait Host {
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> Result<(), Stop>;

    /// Gives the words of the result.
    fn call(&mut self, machine: &mut Machine, external: External) -> Result<Vec<Word>, Stop>;

    fn volatile(
        &mut self,
        _address: Word,
        _shape: &[Piece],
        _value: &[Word],
        _is_write: bool,
    ) -> Result<(), Stop> {
        Ok(())
    }
}
