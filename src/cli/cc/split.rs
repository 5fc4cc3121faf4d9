//! Splits a `clang -cc1` or `flang -fc1` command into one that emits IR and one that compiles it.

use std::ffi::OsString;
use std::path::Path;

const CODE_ACTIONS: [&str; 4] = ["-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"];
const SOURCE_LANGUAGES: [&str; 6] = ["c", "c++", "cpp-output", "c++-cpp-output", "f95", "f95-cpp-input"];

/// Flags under which the optimiser must see the front end's own IR, by their beginnings.
/// Instrumentation describes the source, and offloading embeds one compilation in another.
const NEEDS_ORIGINAL_IR: [&str; 10] = [
    "-disable-llvm-passes",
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

/// What would do part of the second half's work in the first, by their beginnings.
const ONLY_FOR_BACK: [&str; 12] = [
    "-flto=",
    "-fthin-link-bitcode=",
    "-ffat-lto-objects",
    "-fpass-plugin=",
    // flang cannot turn its optimiser off, so its first half is a plain -O1.
    "-vectorize-loops",
    "-vectorize-slp",
    "-funroll-loops",
    "-fversion-loops-for-stride",
    "-floop-interchange",
    "-fexperimental-loop-fusion",
    "-fprofile-generate",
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
        let [program, mode, flags @ .., dash_x, language, source] = words else { return None };
        let level = flags.iter().filter_map(|flag| flag.to_str()?.strip_prefix("-O")).next_back();
        let action = flags.iter().rfind(|flag| {
            is_among(flag, &CODE_ACTIONS) || starts_like(flag, &["-emit-"]) && *flag != "-emit-llvm-uselists"
        });
        let is_wanted = is_among(mode, &["-cc1", "-fc1"])
            && dash_x == "-x"
            && is_among(language, &SOURCE_LANGUAGES)
            && action.is_some_and(|action| is_among(action, &CODE_ACTIONS))
            && level.is_some_and(|level| level != "0" && level != "g")
            && !flags.iter().any(|flag| starts_like(flag, &NEEDS_ORIGINAL_IR));
        if !is_wanted {
            return None;
        }
        let half = |is_kept: &dyn Fn(&OsString) -> bool, tail: &[&std::ffi::OsStr]| {
            let kept = [program, mode].into_iter().chain(flags.iter().filter(|flag| is_kept(flag)));
            kept.cloned().chain(tail.iter().map(OsString::from)).collect()
        };
        let no_optimiser = if mode == "-cc1" { "-disable-llvm-passes" } else { "-O1" };
        // The last -o wins.
        let front = half(
            &|flag| !is_among(flag, &CODE_ACTIONS) && !starts_like(flag, &ONLY_FOR_BACK),
            &[
                "-emit-llvm".as_ref(),
                no_optimiser.as_ref(),
                "-o".as_ref(),
                raw.as_ref(),
                dash_x,
                language,
                source,
            ],
        );
        // LLVM cannot read text while it discards names.
        let back = half(&|flag| flag != "-discard-value-names", &[dash_x, "ir".as_ref(), optimised.as_ref()]);
        Some(Self { front, back })
    }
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
