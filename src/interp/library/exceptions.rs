//! The Itanium C++ runtime. A landing pad receives the address of the thrown object itself.

use rustc_hash::FxHashMap;

use super::{Answer, Function, RECORD_STEPS, Request, number};
use crate::interp::code::{Clause, Landing};
use crate::interp::machine::Machine;
use crate::interp::memory::{Byte, ObjectId};
use crate::interp::shape::Piece;
use crate::interp::stop::Stop;
use crate::interp::word::Word;

const MAX_BASE_CLASSES: usize = 64;

#[derive(Default)]
pub struct State {
    /// By the address of the object.
    thrown: FxHashMap<u64, Thrown>,
    /// The exceptions whose handlers are running, the innermost last.
    caught: Vec<u64>,
}

#[derive(Clone, Copy, Default)]
struct Thrown {
    type_info: Word,
    destructor: Word,
    is_rethrown: bool,
}

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "__cxa_allocate_exception" => {
            |call| call.machine.memory.allocate_heap(call.unsigned(0)?, 1, Byte::UNDEF)
        }
        "__cxa_free_exception" => |call| call.machine.memory.free(call.word(0)?).and(number(0)),
        "__cxa_throw" => |call| {
            let (object, type_info, destructor) = (call.unsigned(0)?, call.word(1)?, call.word(2)?);
            call.machine.charge(RECORD_STEPS)?;
            state(call).thrown.insert(object, Thrown { type_info, destructor, is_rethrown: false });
            Err(Stop::Unwind(object))
        },
        "__cxa_rethrow" => |call| {
            let object = *state(call).caught.last().ok_or(Stop::Abort("it rethrows outside a handler"))?;
            state(call).thrown.entry(object).or_default().is_rethrown = true;
            Err(Stop::Unwind(object))
        },
        "_Unwind_Resume" => |call| Err(Stop::Unwind(call.unsigned(0)?)),
        "__cxa_get_exception_ptr" => |call| call.word(0),
        "__cxa_begin_catch" => begin_catch,
        "__cxa_end_catch" => end_catch,
        "llvm.eh.typeid.for" => |call| number(selector(call.word(0)?)),
        "_ZSt9terminatev" | "__cxa_call_unexpected" | "__cxa_pure_virtual" => {
            |_| Err(Stop::Abort("it calls std::terminate"))
        }
        "__cxa_guard_acquire" => |call| number(call.machine.memory.read_byte(call.word(0)?)? == 0),
        "__cxa_guard_release" => {
            |call| call.machine.memory.store(call.word(0)?, Piece::int(8), 1, Word::new(1)).and(number(0))
        }
        "__cxa_guard_abort" => |_| number(0),
        _ => return None,
    })
}

fn state<'a>(call: &'a mut Request) -> &'a mut State {
    &mut call.machine.library.exceptions
}

/// An exception of no known type, such as a stand-in throws.
pub fn throw_foreign(machine: &mut Machine) -> Stop {
    machine
        .memory
        .allocate_heap(64, 1, Byte::ZERO)
        .map_or_else(|stop| stop, |object| Stop::Unwind(object.bits))
}

fn begin_catch(call: &mut Request) -> Answer {
    let object = call.unsigned(0)?;
    call.machine.charge(RECORD_STEPS)?;
    state(call).caught.push(object);
    let type_info = state(call).thrown.get(&object).map(|thrown| thrown.type_info).unwrap_or_default();
    // The handler of a pointer gets the pointer itself.
    match name_of(call.machine, type_info).starts_with(b"_ZTIP") {
        true => call.machine.memory.load(Word::new(object), call.machine.pointer_piece(), 1),
        false => Ok(Word::new(object)),
    }
}

fn end_catch(call: &mut Request) -> Answer {
    let state = state(call);
    let Some(object) = state.caught.pop() else { return number(0) };
    let Some(thrown) = state.thrown.get_mut(&object) else { return number(0) };
    if !std::mem::take(&mut thrown.is_rethrown) && !state.caught.contains(&object) {
        let destructor = thrown.destructor;
        state.thrown.remove(&object);
        if destructor != Word::ZERO {
            call.machine.call_back(destructor, &[Word::new(object)], call.host)?;
        }
        call.machine.memory.free(Word::new(object))?;
    }
    number(0)
}

/// Positive, and different for each type.
fn selector(type_info: Word) -> u32 {
    if type_info.object == ObjectId::NONE { 1 } else { type_info.object.slot().wrapping_add(2) as u32 }
}

fn name_of<'p>(machine: &Machine<'p>, pointer: Word) -> &'p [u8] {
    machine.memory.book.entries.get(pointer.object.slot()).map_or(&[], |entry| &entry.name)
}

/// The selector for a landing pad, or `None` if unwinding passes it by.
pub fn select_handler(machine: &mut Machine, exception: u64, landing: &Landing) -> Option<u32> {
    let thrown = machine.library.exceptions.thrown.get(&exception).map(|thrown| thrown.type_info);
    let types: Vec<Word> = std::iter::successors(thrown, |&derived| base_class(machine, derived))
        .take(MAX_BASE_CLASSES)
        .collect();
    let catches = |wanted: &Word| *wanted == Word::ZERO || types.iter().any(|each| each.bits == wanted.bits);
    let matched = landing.clauses.iter().find_map(|clause| match clause {
        Clause::Catch(wanted) => catches(wanted).then(|| selector(*wanted)),
        Clause::Filter(allowed) => (!allowed.iter().any(catches)).then_some(u32::MAX),
    });
    matched.or(landing.is_cleanup.then_some(0))
}

/// The base of a class with single inheritance, whose type is a vtable, a name and that base.
fn base_class(machine: &mut Machine, type_info: Word) -> Option<Word> {
    let pointer = machine.pointer_piece();
    let vtable = machine.memory.load(type_info, pointer, 1).ok()?;
    let has_one_base = name_of(machine, vtable).ends_with(b"__si_class_type_infoE");
    has_one_base.then(|| machine.memory.load(type_info.plus(2 * pointer.bytes()), pointer, 1).ok())?
}
