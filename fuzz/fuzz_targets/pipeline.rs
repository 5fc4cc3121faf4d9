//! Any text is refused with a place, or gives a pipeline that can be spelled and read again.

#![no_main]

use rustopt::passes::Pipeline;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Pipeline::parse(text) {
        Ok(pipeline) if pipeline.steps().is_empty() => {}
        Ok(pipeline) => {
            let again = Pipeline::parse(&pipeline.to_string()).expect("a pipeline's own spelling is valid");
            assert_eq!(again.to_string(), pipeline.to_string());
        }
        Err(error) => assert!(error.offset + error.len <= text.len()),
    }
});
