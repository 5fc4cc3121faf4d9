//! `-verify-equiv`: runs each function before and after each pass that changes it.

use std::slice;

use super::{Effect, Event, Observer, Report};
use crate::interp::equiv::{self, Version};

/// Rejects a pass whose output behaves differently. Callees are stand-ins, since a pass knows them
/// only by their attributes. Needs [`Instruments::verify_each`](super::Instruments::verify_each).
pub struct EquivalenceCheck(pub equiv::Options);

impl Default for EquivalenceCheck {
    /// Lighter than `rustopt equiv`, since it runs for every pass.
    fn default() -> Self {
        Self(equiv::Options { runs: 100, patience: 10_000_000, ..equiv::Options::default() })
    }
}

impl Observer for EquivalenceCheck {
    fn after(&self, event: Event, effect: Effect, _: &mut Report) -> Result<(), String> {
        let Some(before) = effect.before else { return Ok(()) };
        let [before, after] =
            [before, event.func].map(|func| Version { cx: event.cx, functions: slice::from_ref(func) });
        equiv::compare(before, after, &self.0)
            .difference
            .map_or(Ok(()), |difference| Err(difference.to_string()))
    }
}
