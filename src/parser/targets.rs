//! The data layout that opt gives a module that names a target and has no layout.

use super::error::{Result, error};
use crate::ir::{Context, DataLayout};

/// Architectures, words of which the rest of the triple must hold one, and the layout. The first
/// row that fits is taken. `*` ends a prefix, `M` is the object format's mangling, `X` the address
/// spaces of x86, and `V` the vectors of GPUs.
#[rustfmt::skip]
const LAYOUTS: &[(&str, &str, &str)] = &[
    ("x86_64* amd64", "x32", "e-M-p:32:32-X-i64:64-i128:128-f80:128-n8:16:32:64-S128"),
    ("x86_64* amd64", "", "e-M-X-i64:64-i128:128-f80:128-n8:16:32:64-S128"),
    (X86, "windows-gnu windows-cygnus", "e-m:x-p:32:32-X-i64:64-i128:128-f80:32-n8:16:32-a:0:32-S32"),
    (X86, "windows win32", "e-m:x-p:32:32-X-i64:64-i128:128-f80:128-n8:16:32-a:0:32-S32"),
    (X86, APPLE, "e-M-p:32:32-X-i128:128-f64:32:64-f80:128-n8:16:32-S128"),
    (X86, "", "e-M-p:32:32-X-i128:128-f64:32:64-f80:32-n8:16:32-S128"),
    ("arm64_32 aarch64_32", APPLE, "e-M-p:32:32-X-i64:64-i128:128-n32:64-S128-Fn32"),
    (AARCH64, APPLE, "e-M-X-i64:64-i128:128-n32:64-S128-Fn32"),
    (AARCH64, "windows win32", "e-M-X-p:64:64-i32:32-i64:64-i128:128-n32:64-S128-Fn32"),
    (AARCH64, "ilp32", "e-M-p:32:32-X-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"),
    (AARCH64, "", "e-M-X-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"),
    ("aarch64_be", "", "E-M-X-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"),
    ("armv7k thumbv7k", APPLE, "e-M-p:32:32-Fi8-i64:64-a:0:32-n32-S128"),
    ("armeb* thumbeb*", "", "E-M-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"),
    ("thumbv6m thumbv7m thumbv7em thumbv8m* armv6m armv7m armv7em", "", ARM_EABI),
    (ARM, "eabi none-macho unknown-macho", ARM_EABI),
    (ARM, "darwin macos ios tvos netbsd", "e-M-p:32:32-Fi8-f64:32:64-v64:32:64-v128:32:128-a:0:32-n32-S32"),
    (ARM, "", ARM_EABI),
    ("riscv64 loongarch64 bpf bpfel", "", "e-M-p:64:64-i64:64-i128:128-n32:64-S128"),
    ("riscv32 loongarch32", "", "e-M-p:32:32-i64:64-n32-S128"),
    ("bpfeb", "", "E-M-p:64:64-i64:64-i128:128-n32:64-S128"),
    ("powerpc64le ppc64le", "linux", "e-M-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"),
    ("powerpc64le ppc64le", "", "e-M-Fn32-i64:64-i128:128-n32:64"),
    (PPC64, "aix", "E-m:a-Fi64-i64:64-i128:128-n32:64-f64:32:64-S128-v256:256:256-v512:512:512"),
    (PPC64, "musl", "E-M-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"),
    (PPC64, "linux", "E-M-Fi64-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512"),
    (PPC64, "freebsd openbsd", "E-M-Fn32-i64:64-i128:128-n32:64"),
    (PPC64, "", "E-M-Fi64-i64:64-i128:128-n32:64"),
    ("powerpc ppc ppc32", "aix", "E-m:a-p:32:32-Fi32-i64:64-n32-f64:32:64"),
    ("powerpc ppc ppc32", "", "E-M-p:32:32-Fn32-i64:64-n32"),
    ("s390x systemz", "zos", "E-m:l-p1:32:32-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64"),
    ("s390x systemz", "", "E-M-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64"),
    ("mips", "", "E-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"),
    ("mipsel", "", "e-m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64"),
    ("mips64", "abin32", "E-M-p:32:32-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"),
    ("mips64", "", "E-M-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"),
    ("mips64el", "abin32", "e-M-p:32:32-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"),
    ("mips64el", "", "e-M-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128"),
    ("sparc", "", "E-M-p:32:32-i64:64-i128:128-f128:64-n32-S64"),
    ("sparcv9 sparc64", "", "E-M-i64:64-i128:128-n32:64-S128"),
    ("wasm32", "emscripten", "e-M-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-f128:64-n32:64-S128-ni:1:10:20"),
    ("wasm32", "", "e-M-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"),
    ("wasm64", "emscripten", "e-M-p:64:64-p10:8:8-p20:8:8-i64:64-i128:128-f128:64-n32:64-S128-ni:1:10:20"),
    ("wasm64", "", "e-M-p:64:64-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"),
    ("nvptx", "", "e-p:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"),
    ("nvptx64", "", "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"),
    ("amdgcn", "", "e-M-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-\
        p8:128:128:128:48-p9:192:256:256:32-i64:64-V-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"),
    ("r600", "", "e-M-p:32:32-i64:64-V-v2048:2048-n32:64-S32-A5-G1"),
    ("hexagon", "", "e-M-p:32:32:32-a:0-n16:32-i64:64:64-i32:32:32-i16:16:16-i1:8:8-f32:32:32-f64:64:64-\
        v32:32:32-v64:64:64-v512:512:512-v1024:1024:1024-v2048:2048:2048"),
    ("avr", "", "e-P1-p:16:8-i8:8-i16:8-i32:8-i64:8-f32:8-f64:8-n8:16-a:8"),
    ("msp430", "", "e-M-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16"),
];

const X86: &str = "i386 i486 i586 i686";
const AARCH64: &str = "aarch64 arm64 arm64e arm64ec";
const ARM: &str = "arm thumb armv* thumbv*";
const PPC64: &str = "powerpc64 ppc64";
const APPLE: &str = "darwin macos ios tvos watchos xros driverkit macho";
const ARM_EABI: &str = "e-M-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64";

/// The other architectures that LLVM knows. Sizes must not be guessed for them.
const UNLISTED: &str =
    "aarch64* arc arm* csky dxil* lanai m68k mips* powerpc* ppc* riscv* sparc* spir* ve xcore xtensa";

/// `offset` is that of the triple.
pub(super) fn infer_data_layout(cx: &mut Context, offset: usize) -> Result<()> {
    let Some(triple) = cx.target_triple.filter(|_| cx.data_layout.text.is_empty()) else { return Ok(()) };
    let triple = String::from_utf8_lossy(&cx[triple]).into_owned();
    match data_layout_of(&triple) {
        Some(text) => {
            cx.data_layout = DataLayout::parse(&text).expect("the built-in layouts are well formed")
        }
        None if is_among(UNLISTED, triple.split('-').next().unwrap_or_default()) => {
            let help = "add a `target datalayout` line; `opt -S` prints it";
            return Err(error(offset, "the data layout of this target is not built in").with_help(help));
        }
        None => {}
    }
    Ok(())
}

fn is_among(patterns: &str, architecture: &str) -> bool {
    let fits = |pattern: &str| {
        pattern.strip_suffix('*').map_or(pattern == architecture, |start| architecture.starts_with(start))
    };
    patterns.split(' ').any(fits)
}

fn data_layout_of(triple: &str) -> Option<String> {
    // As in LLVM, the second part is the vendor, whatever it says.
    let mut parts = triple.splitn(3, '-');
    let (architecture, system) = (parts.next()?, parts.nth(1).unwrap_or_default());
    let mentions = |words: &str| words.split(' ').any(|word| system.contains(word));
    let (.., layout) = LAYOUTS.iter().find(|row| is_among(row.0, architecture) && mentions(row.1))?;
    let expand = |part| match part {
        "M" if mentions(APPLE) => "m:o",
        "M" if mentions("windows win32 uefi") && !system.ends_with("elf") => "m:w",
        "M" => "m:e",
        "X" => "p270:32:32-p271:32:32-p272:64:64",
        "V" => "v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024",
        _ => part,
    };
    Some(layout.split('-').map(expand).collect::<Vec<_>>().join("-"))
}
