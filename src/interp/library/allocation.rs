//! The heap, and the intrinsics for the stack.

use super::{Answer, Function, Request, number};
use crate::interp::memory::Byte;
use crate::interp::stop::{Limit, Stop};
use crate::interp::word::Word;

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "malloc" | "_Znwm" | "_Znam" | "_Znwj" | "_Znaj" => {
            |call| call.machine.memory.allocate_heap(call.unsigned(0)?, 1, Byte::UNDEF)
        }
        "calloc" => |call| {
            let size = call.unsigned(0)?.checked_mul(call.unsigned(1)?).ok_or(Stop::Limit(Limit::Memory))?;
            call.machine.memory.allocate_heap(size, 1, Byte::ZERO)
        },
        "aligned_alloc" | "memalign" => |call| aligned(call, 1, 0),
        "_ZnwmSt11align_val_t" | "_ZnamSt11align_val_t" => |call| aligned(call, 0, 1),
        "posix_memalign" => |call| {
            let pointer = aligned(call, 2, 1)?;
            call.machine.memory.store(call.word(0)?, call.machine.pointer_piece(), 1, pointer).and(number(0))
        },
        "realloc" => reallocate,
        "free"
        | "_ZdlPv"
        | "_ZdaPv"
        | "_ZdlPvm"
        | "_ZdaPvm"
        | "_ZdlPvSt11align_val_t"
        | "_ZdlPvmSt11align_val_t" => |call| call.machine.memory.free(call.word(0)?).and(number(0)),
        "llvm.stacksave" => |call| number(call.machine.memory.stack_height()),
        "llvm.stackrestore" => |call| {
            let height = call.unsigned(0)?;
            call.machine.memory.unwind_stack(height as usize);
            number(0)
        },
        "llvm.va_start" => |call| call.machine.start_varargs(call.word(0)?).and(number(0)),
        "llvm.va_copy" => |call| call.machine.copy_varargs(call.word(0)?, call.word(1)?).and(number(0)),
        "llvm.va_end" => |_| number(0),
        _ => return None,
    })
}

fn aligned(call: &mut Request, size: usize, align: usize) -> Answer {
    call.machine.memory.allocate_heap(call.unsigned(size)?, call.unsigned(align)?, Byte::UNDEF)
}

fn reallocate(call: &mut Request) -> Answer {
    let (old, size) = (call.word(0)?, call.unsigned(1)?);
    let kept = if old == Word::ZERO { 0 } else { call.machine.memory.heap_size(old)?.min(size) };
    call.machine.charge(kept / 16)?;
    let memory = &mut call.machine.memory;
    let new = memory.allocate_heap(size, 1, Byte::UNDEF)?;
    memory.copy(new, old, kept)?;
    memory.free(old).and(Ok(new))
}
