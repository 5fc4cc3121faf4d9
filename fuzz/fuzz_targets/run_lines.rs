//! The directives of any file, and its RUN lines, are read or refused. No command is run.

#![no_main]

use rustopt::lit::{Features, Places, Script};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let places = Places { test: "/tests/test.ll".into(), scratch: "/scratch".into() };
    if let Ok(script) = Script::parse(source, &Features::new(&[])) {
        for line in &script.run_lines {
            assert!(line.parse(&places).err().is_none_or(|error| !error.message.is_empty()));
        }
    }
});
