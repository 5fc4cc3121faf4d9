//! Whatever is pasted as a bug report, each module found in it is valid.

#![no_main]

use rustopt::ir::verify_module;
use rustopt::reduce::report;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for found in report::read(bytes, &|name| name == "cache-line-size").modules {
        verify_module(&found.module).expect("a module that is found is valid");
    }
});
