//! Finds the first place where the second of two traces does not refine the first.
//!
//! Where the first has `undef` or poison, the second may have anything. Addresses on the stack and
//! the heap, the bits of a NaN, and rounding under fast-math flags may differ too.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::input::{Sight, Signature, show};
use super::trace::{CallEvent, Event, Trace};
use crate::interp::addresses::Region;
use crate::interp::machine::Latitude;
use crate::interp::memory::{Byte, Memory, ObjectId, PAGE, Page};
use crate::interp::shape::{Kind, Piece};
use crate::interp::stop::Stop;
use crate::interp::word::Word;
use crate::ir::FloatKind;
use crate::ir::fold::Float;

/// A heading, then what each side has.
pub type Mismatch = Vec<String>;
type Check = Result<(), Mismatch>;

/// How much of the output is shown on each side of the first byte that differs.
const CONTEXT_BYTES: usize = 30;

pub struct Referee<'a> {
    /// The memories that the traces were made in.
    memories: [&'a Memory<'a>; 2],
    signature: &'a Signature,
    latitude: Latitude,
    /// The latest copy of each page that has been written.
    pages: [FxHashMap<u64, &'a Page>; 2],
    /// The pages that have been written, and not compared since.
    pending: BTreeSet<u64>,
}

fn mismatch(what: impl Into<String>, [before, after]: [String; 2]) -> Check {
    Err(vec![what.into(), format!("before: {before}"), format!("after:  {after}")])
}

/// Whether the interpreter gave up, or the run did, so that only what came earlier counts.
pub fn is_cut_short(trace: &Trace) -> bool {
    matches!(trace.ending, Err(Stop::Limit(_) | Stop::Unsupported(_) | Stop::Undefined(_)))
}

impl<'a> Referee<'a> {
    pub fn check(memories: [&'a Memory<'a>; 2], signature: &'a Signature, traces: [&'a Trace; 2]) -> Check {
        let (pages, pending) = Default::default();
        let mut referee = Self { memories, signature, latitude: traces[0].latitude, pages, pending };
        for index in 0.. {
            // A run that was cut short might have added to its last output.
            let is_open = traces.map(|trace| is_cut_short(trace) && index + 1 >= trace.events.len());
            match traces.map(|trace| trace.events.get(index)) {
                [Some(before), Some(after)] => referee.events(index, [before, after], is_open)?,
                [None, None] => break,
                [None, _] if is_open[0] => break,
                [_, None] if is_open[1] => break,
                events => mismatch(
                    format!("event {}", index + 1),
                    [0, 1].map(|side| match events[side] {
                        Some(event) => referee.describe_event(side, event),
                        None => referee.describe_ending(side, traces[side]),
                    }),
                )?,
            }
        }
        if traces.iter().any(|trace| is_cut_short(trace)) { Ok(()) } else { referee.endings(traces) }
    }

    fn events(&mut self, index: usize, events: [&'a Event; 2], is_open: [bool; 2]) -> Check {
        let agree = match events {
            [Event::Output(stream, before), Event::Output(other, after)] if stream == other => {
                return output([before, after], is_open);
            }
            [
                Event::Volatile { address, value, is_write },
                Event::Volatile { address: other, value: new, is_write: also },
            ] => {
                let address_piece = Piece { kind: Kind::Pointer, ..Piece::int(64) };
                is_write == also && self.word(address_piece, *address, *other) && self.words(value, new)
            }
            [Event::Call(before), Event::Call(after)]
                if before.callee.bits == after.callee.bits && self.words(&before.args, &after.args) =>
            {
                return self.call(index, [before, after]);
            }
            _ => false,
        };
        if agree {
            Ok(())
        } else {
            mismatch(
                format!("event {}", index + 1),
                [0, 1].map(|side| self.describe_event(side, events[side])),
            )
        }
    }

    fn call(&mut self, index: usize, calls: [&'a CallEvent; 2]) -> Check {
        let moment =
            format!("at event {}, a call of {}", index + 1, self.memories[0].describe(calls[0].callee));
        for (position, before) in &calls[0].pointees {
            let after = calls[1].pointees.iter().find(|pointee| pointee.0 == *position);
            if let Some((offset, bytes)) =
                after.and_then(|(_, after)| self.first_difference(0, [before, after]))
            {
                return mismatch(format!("byte {offset} behind argument {} {moment}", position + 1), bytes);
            }
        }
        self.memory(calls.map(|call| &call.writes[..]), calls[0].sight.min(calls[1].sight), &moment)
    }

    fn endings(&mut self, traces: [&'a Trace; 2]) -> Check {
        let (agree, sight) = match traces.map(|trace| &trace.ending) {
            [Ok(before), Ok(after)] => {
                let mut words = self.signature.result.iter().zip(before).zip(after);
                (words.all(|((&piece, &before), &after)| self.word(piece, before, after)), Sight::Caller)
            }
            [Err(Stop::Unwind(_)), Err(Stop::Unwind(_))] => (true, Sight::Outsider),
            [Err(Stop::Exit(before)), Err(Stop::Exit(after))] => (before == after, Sight::Outsider),
            [Err(Stop::Abort(_)), Err(Stop::Abort(_))] | [Err(Stop::Halt), Err(Stop::Halt)] => {
                (true, Sight::Blind)
            }
            _ => (false, Sight::Blind),
        };
        if !agree {
            return mismatch("how it ends", [0, 1].map(|side| self.describe_ending(side, traces[side])));
        }
        self.memory(traces.map(|trace| &trace.writes[..]), sight, "at the end")?;
        let after: FxHashMap<u64, &Page> =
            traces[1].heap.iter().map(|(number, page)| (*number, page)).collect();
        for (number, before) in traces[0].heap.iter().filter(|_| traces[0].heap_end == traces[1].heap_end) {
            after.get(number).map_or(Ok(()), |after| self.pages(*number, [before, after], "at the end"))?;
        }
        Ok(())
    }

    /// Takes in more writes, and compares all that `sight` can see.
    fn memory(&mut self, writes: [&'a [(u64, Page)]; 2], sight: Sight, moment: &str) -> Check {
        for (side, (number, page)) in
            [0, 1].into_iter().flat_map(|side| writes[side].iter().map(move |write| (side, write)))
        {
            self.pages[side].insert(*number, page);
            self.pending.insert(*number);
        }
        if sight == Sight::Blind {
            return Ok(());
        }
        let visible: Vec<u64> =
            self.pending.iter().copied().filter(|&number| self.privacy(number) <= sight).collect();
        for number in visible {
            self.pending.remove(&number);
            let pages = [0, 1].map(|side| {
                self.pages[side]
                    .get(&number)
                    .map_or_else(|| self.untouched(side, number), |&page| page.clone())
            });
            self.pages(number, [&pages[0], &pages[1]], moment)?;
        }
        Ok(())
    }

    /// What it takes to see a page.
    fn privacy(&self, number: u64) -> Sight {
        let book = self.memories[0].book;
        if book.regions.range(Region::Buffers).contains(&(number * PAGE)) {
            let owns = |buffer| book.regions.buffer(buffer).contains(&(number * PAGE));
            return self
                .signature
                .pointers()
                .find(|param| owns(param.buffer))
                .map_or(Sight::Outsider, |param| param.privacy);
        }
        let object = self.memories[0].object_of(Word::new(number * PAGE));
        match object.and_then(|object| book.entries.get(object.id.slot())) {
            Some(entry) if entry.writers == 2 => {
                if entry.is_local {
                    Sight::Caller
                } else {
                    Sight::Outsider
                }
            }
            _ => Sight::Owner,
        }
    }

    fn untouched(&self, side: usize, number: u64) -> Page {
        let memory = self.memories[side];
        let object =
            memory.object_of(Word::new(number * PAGE)).filter(|object| object.region == Region::Globals);
        object.map_or(Page::filled(Byte::UNSET), |object| memory.first_contents(object, number))
    }

    fn pages(&self, number: u64, pages: [&Page; 2], moment: &str) -> Check {
        let Some((address, bytes)) = self.first_difference(number, pages) else { return Ok(()) };
        mismatch(format!("the byte at {} {moment}", self.memories[0].describe(Word::new(address))), bytes)
    }

    /// The address of a byte, and the bytes from there on each side.
    fn first_difference(&self, number: u64, pages: [&Page; 2]) -> Option<(u64, [String; 2])> {
        if pages[0].has_same_bytes(pages[1]) {
            return None;
        }
        let byte = |side: usize, address| match pages[side].byte(address) {
            Byte::UNSET => self
                .memories
                .iter()
                .find_map(|memory| memory.unknowns.as_ref())
                .map_or(Byte::UNSET, |input| input.byte(address)),
            byte => byte,
        };
        // Memory has no types, so try each that has some latitude.
        let is_excused = |address: u64, piece: Piece| {
            let start = address - address % piece.bytes();
            let [before, after] = [0, 1].map(|side| {
                let bytes = (start..start + piece.bytes()).map(|at| byte(side, at));
                Word { object: pages[side].object(start), ..self.memories[0].assemble(bytes) }
            });
            before.is_defined() && self.word(piece, before, after)
        };
        let pointer = Piece {
            offset: 0,
            width: self.memories[0].book.regions.pointer_bits.next_power_of_two().clamp(8, 64) as u8,
            kind: Kind::Pointer,
        };
        let floats = [FloatKind::Float, FloatKind::Double]
            .map(|kind| Piece { kind: Kind::Float(kind), ..Piece::int(kind.bits() as u8) });
        let differs = |&address: &u64| {
            let [before, after] = [0, 1].map(|side| byte(side, address));
            let agree = before == after || before != Byte::UNSET && covers(before.word(), after.word());
            !agree && !floats.into_iter().chain([pointer]).any(|piece| is_excused(address, piece))
        };
        let address = (number * PAGE..(number + 1) * PAGE).find(differs)?;
        let show = |side| {
            (address..(address + 1).next_multiple_of(8))
                .map(|at| show_byte(byte(side, at)))
                .collect::<Vec<_>>()
                .join(" ")
        };
        Some((address, [0, 1].map(show)))
    }

    fn words(&self, before: &[(Piece, Word)], after: &[(Piece, Word)]) -> bool {
        before.len() == after.len()
            && before.iter().zip(after).all(|(&(piece, before), &(_, after))| self.word(piece, before, after))
    }

    fn word(&self, piece: Piece, before: Word, after: Word) -> bool {
        let regions = self.memories[0].book.regions;
        covers(before, after)
            || after.is_defined()
                && match piece.kind {
                    Kind::Pointer => {
                        let is_based = before.object != ObjectId::NONE || after.object != ObjectId::NONE;
                        is_based && regions.is_private(before.bits) && regions.is_private(after.bits)
                    }
                    Kind::Float(kind) if kind.bits() <= 64 => self.floats(
                        kind,
                        [before, after].map(|word| Float { kind, bits: word.bits.into() }.to_f64()),
                    ),
                    Kind::Float(_) => self.latitude.fast_math || self.latitude.made_nan,
                    Kind::Int => false,
                }
    }

    fn floats(&self, kind: FloatKind, [before, after]: [f64; 2]) -> bool {
        let tolerance = match kind.bits() {
            64 => 1e-9,
            32 => 1e-3,
            _ => 1e-1,
        };
        // A small integer in memory looks like a tiny float.
        let is_plausible = |value: f64| value == 0.0 || (1e-30..1e30).contains(&value.abs());
        let is_close = is_plausible(before)
            && is_plausible(after)
            && (before - after).abs() <= tolerance * before.abs().max(1.0);
        self.latitude.made_nan && before.is_nan() && after.is_nan() || self.latitude.fast_math && is_close
    }

    fn describe_event(&self, side: usize, event: &Event) -> String {
        let memory = self.memories[side];
        let list = |words: &[(Piece, Word)]| {
            words.iter().map(|&(piece, word)| show(memory, piece, word)).collect::<Vec<_>>().join(", ")
        };
        match event {
            Event::Output(_, text) => {
                format!("prints \"{}\"", text[..text.len().min(2 * CONTEXT_BYTES)].escape_ascii())
            }
            Event::Volatile { address, value, is_write } => {
                let access = if *is_write { "store" } else { "load" };
                format!("a volatile {access} of {} at {}", list(value), memory.describe(*address))
            }
            Event::Call(call) => format!("calls {}({})", memory.describe(call.callee), list(&call.args)),
        }
    }

    fn describe_ending(&self, side: usize, trace: &Trace) -> String {
        let show = |(&piece, &word): (&Piece, &Word)| format!(" {}", show(self.memories[side], piece, word));
        match &trace.ending {
            Ok(words) => format!(
                "returns{}",
                self.signature.result.iter().zip(words).map(show).collect::<Vec<_>>().join(",")
            ),
            Err(stop) => stop.to_string(),
        }
    }
}

/// Whether `after` has every bit that `before` defines.
fn covers(before: Word, after: Word) -> bool {
    let known = !before.undef;
    before.is_poison()
        || before.undef != 0 && after.is_poison()
        || (after.undef | (before.bits ^ after.bits)) & known == 0
}

fn output(texts: [&[u8]; 2], is_open: [bool; 2]) -> Check {
    let same = texts[0].iter().zip(texts[1]).take_while(|(before, after)| before == after).count();
    if texts[0] == texts[1] || [0, 1].into_iter().any(|side| is_open[side] && same == texts[side].len()) {
        return Ok(());
    }
    let excerpt = |text: &[u8]| {
        format!(
            "\"{}\"",
            text[same.saturating_sub(CONTEXT_BYTES)..text.len().min(same + CONTEXT_BYTES)].escape_ascii()
        )
    };
    mismatch(format!("byte {same} of the output"), texts.map(excerpt))
}

fn show_byte(byte: Byte) -> String {
    match byte {
        Byte::UNSET => "(as input)".into(),
        _ if byte.word().is_poison() => "poison".into(),
        _ if byte.undef != 0 => "undef".into(),
        _ => format!("{:02x}", byte.bits),
    }
}
