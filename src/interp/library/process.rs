//! Ending the program, and a clock, a timer and random numbers that are the same on every run.

use std::collections::VecDeque;

use super::{Answer, Function, RECORD_STEPS, Request, number};
use crate::interp::machine::{Host, Machine};
use crate::interp::memory::Byte;
use crate::interp::shape::Piece;
use crate::interp::stop::{Limit, Stop};
use crate::interp::word::Word;

const SIGALRM: i32 = 14;
/// For the timer, a step takes a nanosecond.
const STEPS_PER_MICROSECOND: u64 = 1000;
/// What a signal's handler may take beyond the limit.
const HANDLER_STEPS: u64 = 10_000;

#[derive(Default)]
pub struct State {
    /// Each function with its argument.
    exit_handlers: Vec<[Word; 2]>,
    alarm_handler: Word,
    is_alarm_set: bool,
    /// Each look at the clock moves it by one.
    ticks: u64,
    /// The last 31 numbers of the generator.
    random: VecDeque<u32>,
    errno: Option<Word>,
}

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "exit" => |call| {
            let status = call.int(0)?;
            run_exit_handlers(call.machine, call.host).and(Err(Stop::Exit(status)))
        },
        "_exit" | "_Exit" | "quick_exit" => |call| Err(Stop::Exit(call.int(0)?)),
        "abort" | "llvm.trap" | "llvm.debugtrap" | "llvm.ubsantrap" => {
            |_| Err(Stop::Abort("it calls abort or traps"))
        }
        "__assert_fail" | "__assert_rtn" => |_| Err(Stop::Abort("an assertion fails")),
        "atexit" | "__cxa_atexit" => |call| {
            let handler = [call.word(0)?, call.word(1).unwrap_or_default()];
            state(call).exit_handlers.push(handler);
            call.machine.charge(RECORD_STEPS).and(number(0))
        },
        "signal" | "__sysv_signal" => |call| match (call.int(0)?, call.word(1)?) {
            (SIGALRM, handler) => Ok(std::mem::replace(&mut state(call).alarm_handler, handler)),
            _ => number(0),
        },
        "alarm" => |call| set_alarm(call, 1_000_000),
        "ualarm" => |call| set_alarm(call, 1),
        "clock" => |call| number(tick(call)),
        "time" => |call| write_time(call, 0, 1),
        "gettimeofday" => |call| write_time(call, 0, 2).and(number(0)),
        "clock_gettime" => |call| write_time(call, 1, 2).and(number(0)),
        "getenv" => |_| Ok(Word::ZERO),
        "srand" | "srandom" => |call| {
            state(call).random = seeded(call.int(0)? as u32);
            number(0)
        },
        "rand" | "random" => |call| {
            let random = &mut state(call).random;
            if random.is_empty() {
                *random = seeded(1);
            }
            number(next_random(random) >> 1)
        },
        "__errno_location" | "__error" => |call| match state(call).errno {
            Some(errno) => Ok(errno),
            None => {
                let errno = call.machine.memory.allocate_heap(4, 4, Byte::ZERO)?;
                Ok(*state(call).errno.insert(errno))
            }
        },
        _ => return None,
    })
}

fn state<'a>(call: &'a mut Request) -> &'a mut State {
    &mut call.machine.library.process
}

pub fn run_exit_handlers(machine: &mut Machine, host: &mut dyn Host) -> Result<(), Stop> {
    while let Some([handler, argument]) = machine.library.process.exit_handlers.pop() {
        machine.call_back(handler, &[argument], host)?;
    }
    Ok(())
}

fn set_alarm(call: &mut Request, microseconds: u64) -> Answer {
    let delay = u64::from(call.int(0)? as u32) * microseconds * STEPS_PER_MICROSECOND;
    state(call).is_alarm_set = delay > 0;
    let machine = &mut *call.machine;
    machine.deadline =
        machine.limits.steps.min(if delay > 0 { machine.steps.saturating_add(delay) } else { u64::MAX });
    number(0)
}

/// Deals with the machine's deadline. A timer that is set goes off by the step limit at the latest.
pub fn ring_alarm(machine: &mut Machine, host: &mut dyn Host) -> Result<(), Stop> {
    let process = &mut machine.library.process;
    if !std::mem::take(&mut process.is_alarm_set)
        || machine.latitude.was_interrupted && machine.steps > machine.limits.steps
    {
        return Err(Stop::Limit(Limit::Steps));
    }
    let handler = process.alarm_handler;
    machine.latitude.was_interrupted = true;
    machine.limits.steps = machine.limits.steps.max(machine.steps.saturating_add(HANDLER_STEPS));
    machine.deadline = machine.limits.steps;
    match handler.bits {
        0 => Err(Stop::Abort("its timer goes off with no handler")),
        1 => Ok(()),
        _ => machine.call_back(handler, &[Word::new(SIGALRM as u64)], host).map(drop),
    }
}

fn tick(call: &mut Request) -> u64 {
    state(call).ticks += 1;
    state(call).ticks
}

/// Writes the time in seconds, then zeros, as `fields` longs at an argument that is not null.
fn write_time(call: &mut Request, index: usize, fields: u64) -> Answer {
    let (now, long) = (Word::new(tick(call)), Piece::int(call.machine.pointer_piece().width));
    if call.unsigned(index)? != 0 {
        call.machine.memory.fill(call.word(index)?, fields * long.bytes(), Byte::ZERO)?;
        call.machine.memory.store(call.word(index)?, long, 1, now)?;
    }
    Ok(now)
}

/// The additive generator that glibc has, so that a program prints what it would there.
fn seeded(seed: u32) -> VecDeque<u32> {
    let next = |&last: &u32| Some((i64::from(last as i32) * 16807).rem_euclid(i32::MAX.into()) as u32);
    let mut random: VecDeque<u32> = std::iter::successors(Some(seed.max(1)), next).take(31).collect();
    random.rotate_left(3);
    for _ in 0..310 {
        next_random(&mut random);
    }
    random
}

fn next_random(random: &mut VecDeque<u32>) -> u32 {
    let next = random[0].wrapping_add(random[28]);
    random.pop_front();
    random.push_back(next);
    next
}
