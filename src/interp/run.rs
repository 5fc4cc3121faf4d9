//! Runs a whole program: its constructors, `main`, and what is to be done at exit.

use super::addresses::AddressBook;
use super::library::run_exit_handlers;
use super::machine::{External, Host, Limits, Machine, Stream};
use super::memory::Byte;
use super::program::{Bodies, Program};
use super::stop::{Stop, unsupported};
use super::word::Word;
use crate::ir::fold::{element, element_count};
use crate::ir::{Context, Global, GlobalKind, Module};
use crate::printer::FunctionText;

/// Of a deeper backtrace, only this many frames are shown.
const SHOWN_FRAMES: usize = 8;

/// Why a program ended without a status of its own, and where.
#[derive(Debug, thiserror::Error)]
#[error("{stop}{}", .backtrace.iter().map(|frame| format!("\n{frame}")).collect::<String>())]
pub struct RunError {
    pub stop: Stop,
    /// The innermost call first.
    pub backtrace: Vec<String>,
}

struct Console<'w>(&'w mut dyn FnMut(Stream, &[u8]) -> bool);

impl Host for Console<'_> {
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> Result<(), Stop> {
        if (self.0)(stream, bytes) { Ok(()) } else { Err(Stop::Abort("its output cannot be written")) }
    }

    fn call(&mut self, machine: &mut Machine, external: External) -> Result<Vec<Word>, Stop> {
        unsupported(format!("the external function {}", machine.memory.describe(external.callee)))
    }
}

/// Runs a valid module from the function `entry`, and gives its exit status. `argv` starts with the
/// program's name. `write` says whether it could take the bytes.
pub fn run(
    module: &Module,
    entry: Global,
    argv: &[Vec<u8>],
    limits: Limits,
    write: &mut dyn FnMut(Stream, &[u8]) -> bool,
) -> Result<i32, RunError> {
    let cx = &module.cx;
    let bodies: Bodies = module.functions.iter().map(|func| (func.global(), func)).collect();
    let (constructors, destructors) = (listed(cx, "llvm.global_ctors"), listed(cx, "llvm.global_dtors"));
    let mut book = AddressBook::new(cx.data_layout.pointer_bits(0));
    let mut program = Program::new(cx, bodies, false);
    program.link([&[entry], &constructors[..], &destructors].concat(), &mut book);
    let mut machine = Machine::new(&program, program.memory(&book, 1, limits.memory), limits);
    let host = &mut Console(write);
    let result =
        call_all(&mut machine, &constructors, host).and_then(|()| call_main(&mut machine, entry, argv, host));
    let result = match result {
        Ok(status) | Err(Stop::Exit(status)) => match call_all(&mut machine, &destructors, host) {
            Err(Stop::Exit(status)) => Ok(status),
            other => other.and(Ok(status)),
        },
        Err(stop) => Err(stop),
    };
    result.map_err(|stop| RunError { stop, backtrace: backtrace(&machine) })
}

/// Where a machine has stopped, a line for each call.
pub(super) fn backtrace(machine: &Machine) -> Vec<String> {
    let cx = machine.program.cx;
    let lines = machine.backtrace().take(SHOWN_FRAMES).enumerate().map(|(depth, (func, inst))| {
        let (text, lead) = (FunctionText::new(cx, func), if depth == 0 { "at" } else { "called by" });
        let (block, function) = (text.operand(func.block_of(inst)), func.display_name(cx));
        format!("{lead} `{}` in block {block} of @{function}", text.instruction(inst))
    });
    lines.collect()
}

/// The functions of `llvm.global_ctors` or its like, by priority.
fn listed(cx: &Context, name: &str) -> Vec<Global> {
    let list = cx.find_global(name).map(|list| &cx[list].kind);
    let Some(&GlobalKind::Variable { initializer: Some(list), .. }) = list else { return Vec::new() };
    let entry = |index| {
        let field = |field| element(cx, element(cx, list, index)?, field);
        Some((cx.as_i64(field(0)?.into())?, cx.as_global(field(1)?.into())?))
    };
    let mut entries: Vec<_> = (0..element_count(cx, cx[list].ty).unwrap_or(0)).map_while(entry).collect();
    entries.sort_by_key(|entry| entry.0);
    entries.into_iter().map(|entry| entry.1).collect()
}

fn call_all(machine: &mut Machine, functions: &[Global], host: &mut dyn Host) -> Result<(), Stop> {
    let program = machine.program;
    let mut codes = functions.iter().filter_map(|&function| program.code_of(function));
    codes.try_for_each(|code| machine.call(code, &[], host).map(drop))
}

fn call_main(
    machine: &mut Machine,
    entry: Global,
    argv: &[Vec<u8>],
    host: &mut dyn Host,
) -> Result<i32, Stop> {
    let Some(code) = machine.program.code_of(entry) else {
        return unsupported("an entry point without a body");
    };
    let args = main_arguments(machine, argv)?;
    if code.param_words > args.len() {
        return unsupported("an entry point with more parameters than argc, argv and envp");
    }
    let status = match machine.call(code, &args, host)?.first() {
        Some(status) => status.require("the exit status")? as i32,
        None => 0,
    };
    run_exit_handlers(machine, host).and(Ok(status))
}

/// `argc`, `argv` and an empty environment.
pub(super) fn main_arguments(machine: &mut Machine, argv: &[Vec<u8>]) -> Result<[Word; 3], Stop> {
    let (pointer, count) = (machine.pointer_piece(), argv.len() as u64);
    let memory = &mut machine.memory;
    let table = memory.allocate_heap((count + 1) * pointer.bytes(), 1, Byte::ZERO)?;
    for (index, word) in (0..).zip(argv) {
        let text = memory.allocate_heap(word.len() as u64 + 1, 1, Byte::ZERO)?;
        memory.write_bytes(text, word)?;
        memory.store(table.plus(index * pointer.bytes()), pointer, 1, text)?;
    }
    Ok([Word::new(count), table, table.plus(count * pointer.bytes())])
}
