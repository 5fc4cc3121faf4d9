//! `-opt-bisect-limit`: numbers each run of a pass on a function, and skips those past a limit.

use std::sync::atomic::{AtomicI64, Ordering};

use crate::cli::error::write_stderr;
use crate::passes::{Event, Observer, Report};

pub struct Bisection {
    /// Negative for none.
    limit: i64,
    next: AtomicI64,
}

impl Bisection {
    pub fn new(limit: i64) -> Self {
        Self { limit, next: AtomicI64::new(1) }
    }
}

impl Observer for Bisection {
    fn needs_order(&self) -> bool {
        true
    }

    fn allows(&self, event: Event, _: &mut Report) -> bool {
        let number = self.next.fetch_add(1, Ordering::Relaxed);
        let runs = self.limit < 0 || number <= self.limit;
        let (not, pass, function) =
            (if runs { "" } else { "NOT " }, event.step.pass.name, event.function_name());
        write_stderr(format!("BISECT: {not}running pass ({number}) {pass} on {function}\n"));
        runs
    }
}
