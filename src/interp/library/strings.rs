//! `<string.h>`, and the parts of `<stdlib.h>` and `<ctype.h>` that only compute.

use std::cmp::Ordering;

use super::{Answer, Function, Request, number};
use crate::interp::memory::Byte;
use crate::interp::stop::{Stop, undefined};
use crate::interp::word::Word;

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "memcpy" | "__memcpy_chk" | "llvm.memcpy" | "llvm.memcpy.inline" => |call| copy(call, false),
        "memmove" | "__memmove_chk" | "llvm.memmove" => |call| copy(call, true),
        "memset" | "__memset_chk" | "llvm.memset" | "llvm.memset.inline" => |call| {
            let (to, value, length) = (call.word(0)?, call.word(1)?, call.length(2)?);
            call.machine
                .memory
                .fill(to, length, Byte { bits: value.bits as u8, undef: value.undef as u8 })
                .and(Ok(to))
        },
        "memcmp" | "bcmp" => |call| compare(call, call.unsigned(2)?, false),
        "strcmp" => |call| compare(call, u64::MAX, true),
        "strncmp" => |call| compare(call, call.unsigned(2)?, true),
        "strlen" => |call| number(call.string(0)?.len()),
        "strnlen" => |call| number(call.string_at(call.word(0)?, call.unsigned(1)?)?.len()),
        "strcpy" => |call| append(call, 0, u64::MAX).and(call.word(0)),
        "stpcpy" => |call| append(call, 0, u64::MAX),
        "strcat" => |call| call.string(0).and_then(|old| append(call, old.len(), u64::MAX)).and(call.word(0)),
        "strncat" => {
            |call| call.string(0).and_then(|old| append(call, old.len(), call.unsigned(2)?)).and(call.word(0))
        }
        "strncpy" => |call| {
            let (to, length) = (call.word(0)?, call.length(2)?);
            let text = call.string_at(call.word(1)?, length)?;
            call.machine.memory.fill(to, length, Byte::ZERO)?;
            call.machine.memory.write_bytes(to, &text).and(Ok(to))
        },
        "strdup" => |call| {
            let text = terminated(call.string(0)?);
            let copy = call.machine.memory.allocate_heap(text.len() as u64, 1, Byte::UNDEF)?;
            call.machine.memory.write_bytes(copy, &text).and(Ok(copy))
        },
        "memchr" => find_byte,
        "strchr" => |call| search(call, |text, call| Ok(memchr::memchr(call.int(1)? as u8, text))),
        "strrchr" => |call| search(call, |text, call| Ok(memchr::memrchr(call.int(1)? as u8, text))),
        "strstr" => |call| search(call, |text, call| Ok(memchr::memmem::find(text, &call.string(1)?))),
        "strspn" => |call| span(call, true),
        "strcspn" => |call| span(call, false),
        "atoi" | "atol" | "atoll" => |call| number(parse_integer(&call.string(0)?, 10).0),
        "strtol" | "strtoll" | "strtoul" | "strtoull" | "__isoc23_strtol" | "__isoc23_strtoul" => {
            string_to_integer
        }
        "abs" => |call| number(call.int(0)?.wrapping_abs()),
        "labs" | "llabs" => |call| number((call.unsigned(0)? as i64).wrapping_abs()),
        "toupper" => |call| {
            call.int(0).and_then(|code| {
                number(u8::try_from(code).map_or(code, |byte| byte.to_ascii_uppercase().into()))
            })
        },
        "tolower" => |call| {
            call.int(0).and_then(|code| {
                number(u8::try_from(code).map_or(code, |byte| byte.to_ascii_lowercase().into()))
            })
        },
        "isdigit" => |call| classify(call, u8::is_ascii_digit),
        "isalpha" => |call| classify(call, u8::is_ascii_alphabetic),
        "isalnum" => |call| classify(call, u8::is_ascii_alphanumeric),
        "isspace" => |call| classify(call, u8::is_ascii_whitespace),
        "qsort" => sort,
        _ => return None,
    })
}

fn terminated(mut text: Vec<u8>) -> Vec<u8> {
    text.push(0);
    text
}

fn copy(call: &mut Request, may_overlap: bool) -> Answer {
    let (to, from, length) = (call.word(0)?, call.word(1)?, call.length(2)?);
    if !may_overlap
        && to.is_defined()
        && from.is_defined()
        && (1..length).contains(&to.bits.abs_diff(from.bits))
    {
        return undefined("the two sides of a memcpy overlap");
    }
    call.machine.memory.copy(to, from, length).and(Ok(to))
}

fn compare(call: &mut Request, limit: u64, stops_at_zero: bool) -> Answer {
    for index in 0..limit {
        call.machine.charge(2)?;
        let [a, b] =
            [call.word(0)?, call.word(1)?].map(|side| call.machine.memory.read_byte(side.plus(index)));
        let (a, b) = (a?, b?);
        if a != b || stops_at_zero && a == 0 {
            return number(i32::from(a) - i32::from(b));
        }
    }
    number(0)
}

/// Puts the second argument `start` bytes into the first, and gives the new end.
fn append(call: &mut Request, start: usize, limit: u64) -> Answer {
    let (to, text) = (call.word(0)?.plus(start as u64), call.string_at(call.word(1)?, limit)?);
    let end = to.plus(text.len() as u64);
    call.machine.memory.write_bytes(to, &terminated(text)).and(Ok(end))
}

fn find_byte(call: &mut Request) -> Answer {
    for index in 0..call.unsigned(2)? {
        let pointer = call.word(0)?.plus(index);
        call.machine.charge(1)?;
        if call.machine.memory.read_byte(pointer)? == call.int(1)? as u8 {
            return Ok(pointer);
        }
    }
    Ok(Word::ZERO)
}

fn search(call: &mut Request, find: fn(&[u8], &mut Request) -> Result<Option<usize>, Stop>) -> Answer {
    let (start, text) = (call.word(0)?, terminated(call.string(0)?));
    Ok(find(&text, call)?.map_or(Word::ZERO, |index| start.plus(index as u64)))
}

fn span(call: &mut Request, is_member: bool) -> Answer {
    let (text, set) = (call.string(0)?, call.string(1)?);
    number(text.iter().take_while(|byte| set.contains(byte) == is_member).count())
}

fn classify(call: &mut Request, test: fn(&u8) -> bool) -> Answer {
    number(u8::try_from(call.int(0)?).is_ok_and(|byte| test(&byte)))
}

fn string_to_integer(call: &mut Request) -> Answer {
    let (value, length) = parse_integer(&call.string(0)?, call.int(2)? as u32);
    if call.unsigned(1)? != 0 {
        call.machine.memory.store(
            call.word(1)?,
            call.machine.pointer_piece(),
            1,
            call.word(0)?.plus(length as u64),
        )?;
    }
    number(value)
}

/// The value, wrapped to 64 bits, and how many bytes it takes.
fn parse_integer(text: &[u8], base: u32) -> (i64, usize) {
    let signed = text.trim_ascii_start();
    let unsigned = signed.strip_prefix(b"-").or(signed.strip_prefix(b"+")).unwrap_or(signed);
    let (digits, base) = match (unsigned, base) {
        ([b'0', b'x' | b'X', rest @ ..], 0 | 16) if rest.first().is_some_and(u8::is_ascii_hexdigit) => {
            (rest, 16)
        }
        ([b'0', ..], 0) => (unsigned, 8),
        (_, 2..=36) => (unsigned, base),
        _ => (unsigned, 10),
    };
    let values = digits.iter().map_while(|&digit| char::from(digit).to_digit(base));
    let (value, count) = values.fold((0i64, 0), |(value, count), digit| {
        (value.wrapping_mul(base.into()).wrapping_add(digit.into()), count + 1)
    });
    let length = if count == 0 { 0 } else { text.len() - digits.len() + count };
    (if signed.starts_with(b"-") { value.wrapping_neg() } else { value }, length)
}

/// A merge sort, as glibc's is. The standard library's may panic on an inconsistent order.
fn sort(call: &mut Request) -> Answer {
    let (array, count, size, comparison) =
        (call.word(0)?, call.unsigned(1)?, call.unsigned(2)?, call.word(3)?);
    let total = count.saturating_mul(size);
    if total == 0 {
        return number(0);
    }
    call.machine.memory.check(array, total, true)?;
    call.machine.charge(total)?;
    let mut order = |a: u64, b: u64| {
        let result =
            call.machine.call_back(comparison, &[array.plus(a * size), array.plus(b * size)], call.host)?;
        let sign = result.first().unwrap_or(&Word::POISON).require("the result of a comparison")? as i32;
        Ok(sign.cmp(&0))
    };
    let sorted = merge_sort(0..count, &mut order)?;
    let memory = &mut call.machine.memory;
    let (height, spare) = (memory.stack_height(), memory.allocate_stack(total, 1)?);
    memory.copy(spare, array, total)?;
    for (to, from) in (0..).zip(sorted) {
        memory.copy(array.plus(to * size), spare.plus(from * size), size)?;
    }
    memory.unwind_stack(height);
    number(0)
}

fn merge_sort(
    range: std::ops::Range<u64>,
    order: &mut impl FnMut(u64, u64) -> Result<Ordering, Stop>,
) -> Result<Vec<u64>, Stop> {
    if range.end - range.start < 2 {
        return Ok(range.collect());
    }
    let middle = range.start.midpoint(range.end);
    let (left, right) = (merge_sort(range.start..middle, order)?, merge_sort(middle..range.end, order)?);
    let (mut merged, mut left, mut right) = (Vec::new(), &left[..], &right[..]);
    while let ([a, ..], [b, ..]) = (left, right) {
        let side = if order(*a, *b)?.is_le() { &mut left } else { &mut right };
        merged.extend(side.split_off_first());
    }
    Ok([&merged, left, right].concat())
}
