//! An external function, played as its attributes allow: it reads, writes, throws or halts.

use super::input::{Sight, Upset};
use super::trace::{CallEvent, Event, Recorder};
use crate::interp::addresses::Region;
use crate::interp::code::Code;
use crate::interp::effects::May;
use crate::interp::library::throw_foreign;
use crate::interp::machine::{External, Machine};
use crate::interp::memory::{Byte, Memory};
use crate::interp::palette::Random;
use crate::interp::shape::{Kind, Piece};
use crate::interp::stop::Stop;
use crate::interp::word::Word;

/// The most that it writes through a pointer to the stack or the heap.
const MAX_WRITTEN: u64 = 4096;
/// The size of a `noalias` result.
const FRESH_BYTES: u64 = 1 << 20;

impl Recorder {
    pub(super) fn stand_in(&mut self, machine: &mut Machine, external: External) -> Result<Vec<Word>, Stop> {
        let External { callee, call, args, effects } = external;
        self.used_stand_in = true;
        let pieces = call
            .args
            .iter()
            .enumerate()
            .flat_map(|(index, arg)| arg.shape.iter().map(move |&piece| (index, piece)));
        let args: Vec<(usize, Piece, Word)> =
            pieces.zip(args).map(|((index, piece), &word)| (index, piece, word)).collect();
        let pointers =
            || args.iter().filter(|arg| arg.1.kind == Kind::Pointer).map(|&(index, _, word)| (index, word));
        let key = if effects.is_observable() {
            let memory = &mut machine.memory;
            let read = pointers().filter(|&(index, _)| effects.reads_arg(index));
            self.record(Event::Call(CallEvent {
                callee,
                args: args.iter().map(|&(_, piece, word)| (piece, word)).collect(),
                pointees: read
                    .filter_map(|(index, pointer)| Some((index, memory.peek_private(pointer)?)))
                    .collect(),
                sight: if effects.may.contains(May::READ_OTHER) { Sight::Outsider } else { Sight::Blind },
                writes: memory.take_writes(),
            }))?;
            self.calls += 1;
            self.upset_now(machine, effects.may)?;
            self.calls as u64
        } else {
            // The answer depends on nothing that a pass may change.
            let regions = machine.memory.book.regions;
            let public = args.iter().map(|&(_, piece, word)| {
                if piece.kind == Kind::Pointer && regions.is_private(word.bits) { 0 } else { word.bits }
            });
            if args.iter().any(|arg| !arg.2.is_defined()) {
                return Ok(vec![Word::POISON; call.result_shape.len()]);
            }
            Random::keyed(callee.bits, public.collect::<Vec<_>>()).bits()
        };
        if !effects.may.contains(May::RETURN) {
            return Err(Stop::Halt);
        }
        for (_, pointer) in pointers().filter(|&(index, _)| effects.writes_arg(index)) {
            let written = scribble(&mut machine.memory, pointer, key)?;
            machine.charge(written / 4)?;
        }
        if call.returns_fresh {
            return Ok(vec![machine.memory.allocate_heap(FRESH_BYTES, 64, Byte::ZERO)?]);
        }
        let unknowns = machine.memory.unknowns.as_ref().expect("a comparison has input");
        Ok((0..)
            .zip(call.result_shape.iter())
            .map(|(word, &piece)| unknowns.value(key << 8 | word, piece))
            .collect())
    }

    fn upset_now(&self, machine: &mut Machine, may: May) -> Result<(), Stop> {
        let must_return = |code: &Code| !code.effects.may.contains(May::HALT);
        match self.upset.filter(|&(call, _)| call + 1 == self.calls) {
            Some((_, Upset::Throws)) if may.contains(May::UNWIND) => Err(throw_foreign(machine)),
            Some((_, Upset::Halts)) if may.contains(May::HALT) && !machine.is_within(must_return) => {
                Err(Stop::Halt)
            }
            _ => Ok(()),
        }
    }
}

/// Fills a private object from `pointer` on, or changes the first bytes of any other. Gives the count.
fn scribble(memory: &mut Memory, pointer: Word, key: u64) -> Result<u64, Stop> {
    let Some(object) = memory.object_of(pointer).filter(|object| object.touches(pointer.bits)) else {
        return Ok(0);
    };
    let palette = memory.unknowns.as_ref().expect("a comparison has input").palette.clone();
    // Half the runs leave shared memory alone, since it may hold a pointer that the program needs.
    let most = if object.region >= Region::Stack { MAX_WRITTEN } else { 4 * (palette.seed % 2) };
    let size = object.write_end.saturating_sub(pointer.bits).min(most);
    for offset in (0..size).step_by(4) {
        let piece = Piece::int(8 * (size - offset).min(4) as u8);
        memory.store(pointer.plus(offset), piece, 1, Word::new(palette.number((key, offset), piece)))?;
    }
    Ok(size)
}
