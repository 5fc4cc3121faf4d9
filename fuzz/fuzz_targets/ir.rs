//! Any bytes are refused with a place, or give a valid module whose text reads back as itself.

#![no_main]

use rustopt::ir::verify_module;
use rustopt::parser::parse;
use rustopt::printer::print_module;

/// Reading can renumber what an earlier reading left out of order, so texts settle after one round.
fn reprint(text: &[u8]) -> Vec<u8> {
    match parse(text) {
        Ok(module) => print_module(&module),
        Err(error) => {
            panic!("{error}, at {}, in our own output:\n{}", error.offset, String::from_utf8_lossy(text))
        }
    }
}

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    match parse(source) {
        Ok(module) => {
            verify_module(&module).expect("what is read is valid");
            let settled = reprint(&print_module(&module));
            assert_eq!(String::from_utf8_lossy(&reprint(&settled)), String::from_utf8_lossy(&settled));
        }
        Err(error) => assert!(error.offset + error.len <= source.len()),
    }
});
