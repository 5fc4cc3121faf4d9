//! The data layout that opt gives a module that names a target and has no layout.

use super::error::{Result, error};
use crate::ir::{Context, DataLayout};

const X86_SPACES: &str = "p270:32:32-p271:32:32-p272:64:64";

/// Architectures that LLVM knows and that have no entry here. Sizes must not be guessed for them.
const UNLISTED: &str = "amdgcn arc arm aarch64 avr bpf csky dxil hexagon lanai loongarch m68k mips msp430 nvptx \
    powerpc ppc r600 riscv sparc spir thumb ve xcore xtensa";

/// `offset` is that of the triple.
pub(super) fn infer_data_layout(cx: &mut Context, offset: usize) -> Result<()> {
    let Some(triple) = cx.target_triple.filter(|_| cx.data_layout.text.is_empty()) else { return Ok(()) };
    let triple = String::from_utf8_lossy(&cx[triple]).into_owned();
    match data_layout_of(&triple) {
        Some(text) => {
            cx.data_layout = DataLayout::parse(&text).expect("the built-in layouts are well formed")
        }
        None if UNLISTED.split(' ').any(|architecture| triple.starts_with(architecture)) => {
            let help = "add a `target datalayout` line; `opt -S` prints it";
            return Err(error(offset, "the data layout of this target is not built in").with_help(help));
        }
        None => {}
    }
    Ok(())
}

fn data_layout_of(triple: &str) -> Option<String> {
    let (architecture, rest) = triple.split_once('-').unwrap_or((triple, ""));
    // As in LLVM, the part after the architecture is the vendor, whatever it says.
    let system = rest.split_once('-').map_or("", |(_, system)| system);
    let is_one_of = |words: &[&str]| words.iter().any(|word| system.starts_with(word));
    let is_apple = is_one_of(&["darwin", "macos", "ios", "tvos", "watchos"]);
    let is_windows = is_one_of(&["windows", "win32", "uefi"]);
    let is_arm =
        (architecture.starts_with("armv") || architecture.starts_with("thumb") || architecture == "arm")
            && !architecture.ends_with("eb");
    let mangling = match () {
        () if is_apple || system.ends_with("macho") => "m:o",
        () if is_windows && !system.ends_with("elf") => "m:w",
        () => "m:e",
    };
    let (order, rest) = match architecture {
        "x86_64" | "amd64" | "x86_64h" => {
            let pointers = if system.ends_with("x32") { "p:32:32-" } else { "" };
            ('e', &*format!("{pointers}{X86_SPACES}-i64:64-i128:128-f80:128-n8:16:32:64-S128"))
        }
        "i386" | "i486" | "i586" | "i686" => return Some(x86(mangling, is_apple, system.ends_with("gnu"))),
        "aarch64" | "arm64" | "arm64e" => {
            let narrow = match mangling {
                "m:o" => "",
                "m:w" => "-p:64:64-i32:32",
                _ => "-i8:8:32-i16:16:32",
            };
            ('e', &*format!("{X86_SPACES}{narrow}-i64:64-i128:128-n32:64-S128-Fn32"))
        }
        _ if is_arm && !is_apple => ('e', "p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"),
        _ if is_arm && is_one_of(&["ios"]) => {
            ('e', "p:32:32-Fi8-f64:32:64-v64:32:64-v128:32:128-a:0:32-n32-S32")
        }
        "riscv64" | "loongarch64" | "bpf" | "bpfel" => ('e', "p:64:64-i64:64-i128:128-n32:64-S128"),
        "riscv32" => ('e', "p:32:32-i64:64-n32-S128"),
        "powerpc64le" | "ppc64le" if is_one_of(&["linux"]) => {
            ('e', "Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512")
        }
        "powerpc" if is_apple || is_one_of(&["linux"]) => ('E', "p:32:32-Fn32-i64:64-n32"),
        "s390x" if !is_one_of(&["zos"]) => ('E', "i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64"),
        "wasm32" | "wasm64" => {
            let (bits, quad) = (&architecture[4..], if is_one_of(&["emscripten"]) { "-f128:64" } else { "" });
            ('e', &*format!("p:{bits}:{bits}-p10:8:8-p20:8:8-i64:64-i128:128{quad}-n32:64-S128-ni:1:10:20"))
        }
        "amdgcn" => (
            'e',
            "p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-\
             p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-\
             v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9",
        ),
        "nvptx64" => return Some("e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64".into()),
        _ => return None,
    };
    Some(format!("{order}-{mangling}-{rest}"))
}

fn x86(mangling: &str, is_apple: bool, is_gnu: bool) -> String {
    if mangling == "m:w" {
        let long_double = if is_gnu { 32 } else { 128 };
        return format!("e-m:x-p:32:32-{X86_SPACES}-i64:64-i128:128-f80:{long_double}-n8:16:32-a:0:32-S32");
    }
    let long_double = if is_apple { 128 } else { 32 };
    format!("e-{mangling}-p:32:32-{X86_SPACES}-i128:128-f64:32:64-f80:{long_double}-n8:16:32-S128")
}
