//! Any file can be matched against itself, as a lit test is against its own output, and a failure
//! always comes with a message.

#![no_main]

use rustopt::filecheck::{NamedText, Options, Verdict, check};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = || NamedText { name: "test.ll", bytes: bytes.to_vec() };
    let checked = check(text(), text(), &Options::default());
    assert!(checked.verdict == Verdict::Pass || !checked.messages.is_empty());
});
