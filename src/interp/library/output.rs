//! `<stdio.h>`, for standard output, standard error and strings.

use super::format::{Arguments, format};
use super::{Answer, Function, Request, number};
use crate::interp::machine::Stream;
use crate::interp::stop::{Stop, unsupported};

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "printf" => |call| print(call, Stream::Output, 0, false),
        "__printf_chk" => |call| print(call, Stream::Output, 1, false),
        "vprintf" => |call| print(call, Stream::Output, 0, true),
        "fprintf" => |call| print(call, stream(call, 0)?, 1, false),
        "__fprintf_chk" => |call| print(call, stream(call, 0)?, 2, false),
        "vfprintf" => |call| print(call, stream(call, 0)?, 1, true),
        "sprintf" => |call| print_to_string(call, u64::MAX, 1, false),
        "vsprintf" => |call| print_to_string(call, u64::MAX, 1, true),
        "snprintf" => |call| print_to_string(call, call.unsigned(1)?, 2, false),
        "vsnprintf" => |call| print_to_string(call, call.unsigned(1)?, 2, true),
        "puts" => |call| {
            let line = [&call.string(0)?[..], b"\n"].concat();
            call.host.write(Stream::Output, &line).and(number(line.len()))
        },
        "fputs" => |call| {
            let text = call.string(0)?;
            call.host.write(stream(call, 1)?, &text).and(number(1))
        },
        "putchar" => |call| put_byte(call, Stream::Output),
        "putc" | "fputc" => |call| put_byte(call, stream(call, 1)?),
        "fwrite" => |call| {
            let bytes = call.bytes(call.word(0)?, call.unsigned(1)?.saturating_mul(call.unsigned(2)?))?;
            call.host.write(stream(call, 3)?, &bytes).and(call.word(2))
        },
        "write" => |call| {
            let stream = match call.int(0)? {
                1 => Stream::Output,
                2 => Stream::Error,
                _ => return unsupported("files"),
            };
            let bytes = call.bytes(call.word(1)?, call.unsigned(2)?)?;
            call.host.write(stream, &bytes).and(call.word(2))
        },
        "fflush" | "setvbuf" | "setbuf" => |_| number(0),
        _ => return None,
    })
}

fn stream(call: &Request, index: usize) -> Result<Stream, Stop> {
    let (memory, file) = (&call.machine.memory, call.word(index)?);
    let entry = memory.object_of(file).and_then(|object| memory.book.entries.get(object.id.slot()));
    entry.and_then(|entry| Stream::named(&entry.name)).map_or_else(|| unsupported("files"), Ok)
}

fn put_byte(call: &mut Request, stream: Stream) -> Answer {
    let byte = call.int(0)? as u8;
    call.host.write(stream, &[byte]).and(number(byte))
}

/// Formats by the argument at `index`, which the values follow, or a `va_list` of them.
fn formatted(call: &mut Request, index: usize, has_list: bool) -> Result<Vec<u8>, Stop> {
    let template = call.string(index)?;
    let arguments = match has_list {
        true => Arguments::InMemory(call.machine.first_vararg(call.word(index + 1)?)?),
        false => Arguments::From(index + 1),
    };
    format(call, &template, arguments)
}

fn print(call: &mut Request, stream: Stream, index: usize, has_list: bool) -> Answer {
    let text = formatted(call, index, has_list)?;
    call.host.write(stream, &text).and(number(text.len()))
}

fn print_to_string(call: &mut Request, capacity: u64, index: usize, has_list: bool) -> Answer {
    let text = formatted(call, index, has_list)?;
    if let Some(room) = capacity.checked_sub(1) {
        let kept = &text[..room.min(text.len() as u64) as usize];
        call.machine.memory.write_bytes(call.word(0)?, &[kept, &[0]].concat())?;
    }
    number(text.len())
}
