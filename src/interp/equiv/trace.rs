//! What can be seen of one run.

use super::input::{Sight, Upset};
use crate::interp::machine::{External, Host, Latitude, Machine, Stream};
use crate::interp::memory::Page;
use crate::interp::shape::Piece;
use crate::interp::stop::{Limit, Stop};
use crate::interp::word::Word;

const MAX_EVENTS: usize = 4000;

pub struct Trace {
    pub events: Vec<Event>,
    pub ending: Result<Vec<Word>, Stop>,
    /// The pages that were written after the last event, by number.
    pub writes: Vec<(u64, Page)>,
    /// The pages of the heap that the caller can reach.
    pub heap: Vec<(u64, Page)>,
    pub heap_end: u64,
    pub steps: u64,
    pub latitude: Latitude,
    /// Whether another seed could have made it differ.
    pub used_seed: bool,
}

pub enum Event {
    /// All that is written to a stream between two other events.
    Output(Stream, Vec<u8>),
    Volatile {
        address: Word,
        value: Vec<(Piece, Word)>,
        is_write: bool,
    },
    Call(CallEvent),
}

pub struct CallEvent {
    pub callee: Word,
    pub args: Vec<(Piece, Word)>,
    /// For an argument that points at private memory, its index and the bytes there.
    pub pointees: Vec<(usize, Page)>,
    pub sight: Sight,
    /// The pages that were written since the last call, by number.
    pub writes: Vec<(u64, Page)>,
}

/// The host of a run that is to be compared.
pub struct Recorder {
    pub events: Vec<Event>,
    pub upset: Option<(usize, Upset)>,
    /// How many observable calls there have been.
    pub calls: usize,
    pub used_stand_in: bool,
}

impl Recorder {
    pub fn record(&mut self, event: Event) -> Result<(), Stop> {
        self.events.push(event);
        if self.events.len() < MAX_EVENTS { Ok(()) } else { Err(Stop::Limit(Limit::Events)) }
    }
}

impl Host for Recorder {
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> Result<(), Stop> {
        match self.events.last_mut() {
            _ if bytes.is_empty() => {}
            Some(Event::Output(last, text)) if *last == stream => text.extend(bytes),
            _ => return self.record(Event::Output(stream, bytes.into())),
        }
        Ok(())
    }

    fn call(&mut self, machine: &mut Machine, external: External) -> Result<Vec<Word>, Stop> {
        self.stand_in(machine, external)
    }

    fn volatile(
        &mut self,
        address: Word,
        shape: &[Piece],
        value: &[Word],
        is_write: bool,
    ) -> Result<(), Stop> {
        self.record(Event::Volatile {
            address,
            value: shape.iter().copied().zip(value.iter().copied()).collect(),
            is_write,
        })
    }
}
