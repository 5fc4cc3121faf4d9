//! `-debug` and `-debug-only`: every decision of the chosen passes, and their `tracing` events.

use std::io;

use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::prelude::*;

use crate::passes::{Event, Observer, Remark, Report};

/// The passes to log; all of them if it is empty.
#[derive(Clone)]
pub struct Log(Vec<String>);

/// An event belongs to a pass if a part of its module path has the pass's name.
pub fn start(passes: &[String]) -> Log {
    let log = Log(passes.to_vec());
    let chosen = log.clone();
    let filter = filter_fn(move |event| {
        event.target() == module_path!()
            || event.target().split("::").any(|part| chosen.has(&part.replace('_', "-")))
    });
    let lines = tracing_subscriber::fmt::layer().without_time().with_level(false).with_target(false);
    let subscriber = tracing_subscriber::registry().with(lines.with_writer(io::stderr).with_filter(filter));
    // `rustopt cc` comes here once for each source file.
    let _ = tracing::subscriber::set_global_default(subscriber);
    log
}

impl Log {
    fn has(&self, pass: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|chosen| chosen == pass)
    }

    pub fn remark(&self, remark: &Remark) {
        if self.has(remark.pass) {
            tracing::debug!("{}: {}: {}", remark.pass, remark.name, remark.message.trim_end());
        }
    }
}

impl Observer for Log {
    fn needs_order(&self) -> bool {
        true
    }

    fn before(&self, event: Event, _: &mut Report) {
        if self.has(event.step.pass.name) {
            tracing::debug!("{}: running on {}", event.step.pass.name, event.function_name());
        }
    }
}
