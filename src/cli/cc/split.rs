//! Splits a `clang -cc1` or `flang -fc1` command into one that emits IR and one that compiles it.

use std::ffi::OsString;
use std::path::Path;

const CODE_ACTIONS: [&str; 4] = ["-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"];
const SOURCE_LANGUAGES: [&str; 6] = ["c", "c++", "cpp-output", "c++-cpp-output", "f95", "f95-cpp-input"];

/// Flags under which a command stays whole, by their beginnings. Instrumentation describes the
/// source, and offloading embeds one compilation in another.
const KEEPS_WHOLE: [&str; 13] = [
    "-disable-llvm-passes",
    "-emit-pch",
    "-emit-module",
    "-fmodule-output",
    "-fsanitize=",
    "-coverage-data-file",
    "-coverage-notes-file=",
    "-fcuda-",
    "-aux-triple",
    "-fopenmp-is-",
    "-fopenmp-targets",
    "--offload-targets",
    "-fembed-",
];

/// By their beginnings. These would add a summary, of code that is about to change, to the IR.
const LINK_TIME_FLAGS: [&str; 3] = ["-flto=", "-fthin-link-bitcode=", "-ffat-lto-objects"];

/// By their beginnings. flang cannot turn its optimiser off, so its first half is a plain `-O1`.
const FLANG_OPTIMISER_FLAGS: [&str; 8] = [
    "-vectorize-",
    "-funroll-loops",
    "-fversion-loops-for-stride",
    "-floop-interchange",
    "-fexperimental-loop-fusion",
    "-fpass-plugin=",
    "-fprofile-",
    "-Rpass",
];

pub struct Halves {
    pub front: Vec<OsString>,
    pub back: Vec<OsString>,
}

impl Halves {
    /// `front` writes `raw`, and `back` reads `optimised`. `None` unless the command makes
    /// optimised code from a source file.
    pub fn of(words: &[OsString], raw: &Path, optimised: &Path) -> Option<Self> {
        let [start @ .., dash_x, language, source] = words else { return None };
        let is_flang = start.get(1)? == "-fc1";
        let is_source = dash_x == "-x" && is_among(language, &SOURCE_LANGUAGES);
        if !((is_flang || start[1] == "-cc1") && is_source && makes_optimised_code(start)) {
            return None;
        }

        let mut front = start.to_vec();
        front.retain(|flag| !is_among(flag, &CODE_ACTIONS) && !starts_like(flag, &LINK_TIME_FLAGS));
        front.retain(|flag| !(is_flang && starts_like(flag, &FLANG_OPTIMISER_FLAGS)));
        // Of several -O or -o, the last counts.
        front.extend(
            ["-emit-llvm", if is_flang { "-O1" } else { "-disable-llvm-passes" }, "-o"].map(Into::into),
        );
        front.extend([raw.as_os_str(), dash_x, language, source].map(Into::into));

        let mut back = start.to_vec();
        // LLVM cannot read text while it discards names.
        back.retain(|flag| flag != "-discard-value-names");
        if let Some(at) = back.windows(2).position(|pair| pair[0] == "-serialize-diagnostic-file") {
            back.drain(at..at + 2);
        }
        back.extend(["-x".into(), "ir".into(), optimised.into()]);
        Some(Self { front, back })
    }
}

fn makes_optimised_code(flags: &[OsString]) -> bool {
    let level = flags.iter().filter_map(|flag| flag.to_str()?.strip_prefix("-O")).next_back();
    level.is_some_and(|level| level != "0" && level != "g")
        && flags.iter().any(|flag| is_among(flag, &CODE_ACTIONS))
        && !flags.iter().any(|flag| starts_like(flag, &KEEPS_WHOLE))
}

/// Such a command cannot be run a second time.
pub fn reads_stdin(words: &[OsString]) -> bool {
    words.last().is_some_and(|source| source == "-" || source == "/dev/stdin")
}

fn is_among(word: &OsString, choices: &[&str]) -> bool {
    choices.iter().any(|choice| word == choice)
}

fn starts_like(word: &OsString, beginnings: &[&str]) -> bool {
    beginnings.iter().any(|beginning| word.as_encoded_bytes().starts_with(beginning.as_bytes()))
}
