//! `-time-passes`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::banner;
use crate::passes::{Effect, Event, Observer, Report};

/// The time under each name. A pass's is the sum over all threads.
#[derive(Default)]
pub struct Timer(Mutex<BTreeMap<&'static str, Duration>>);

impl Timer {
    pub fn time<T>(&self, name: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.add(name, start.elapsed());
        result
    }

    fn add(&self, name: &'static str, elapsed: Duration) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_default() += elapsed;
    }

    pub fn table(self) -> String {
        let mut rows = Vec::from_iter(self.0.into_inner().unwrap_or_else(PoisonError::into_inner));
        rows.sort_by_key(|&(_, elapsed)| Reverse(elapsed));
        let total: Duration = rows.iter().map(|&(_, elapsed)| elapsed).sum();
        let row = |(name, elapsed): (&str, Duration)| {
            format!(
                "{:9.4} ({:5.1}%)  {name}\n",
                elapsed.as_secs_f64(),
                100.0 * elapsed.div_duration_f64(total)
            )
        };
        format!(
            "{}  Total Execution Time: {:.4} seconds\n\n   ---Wall Time---  --- Name ---\n{}\n",
            banner("Pass execution timing report"),
            total.as_secs_f64(),
            rows.into_iter().chain([("Total", total)]).map(row).collect::<String>()
        )
    }
}

impl Observer for Timer {
    fn after(&self, event: Event, effect: Effect, _: &mut Report) -> Result<(), String> {
        self.add(event.step.pass.name, effect.elapsed);
        Ok(())
    }
}
