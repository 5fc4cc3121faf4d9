//! What is said once about a whole run.

use std::collections::BTreeMap;

use super::banner;
use crate::ir::Module;
use crate::passes::Report;

/// The table of `-stats`; empty if nothing happened.
pub fn statistics(reports: &[Report]) -> String {
    let mut totals = BTreeMap::<_, usize>::new();
    for (&event, count) in reports.iter().flat_map(|report| &report.counts) {
        *totals.entry(event).or_default() += count;
    }
    let Some(largest) = totals.values().max() else { return String::new() };
    let count_width = largest.to_string().len();
    let pass_width = totals.keys().map(|(pass, _)| pass.len()).max().unwrap_or(0);
    let rows = totals
        .iter()
        .map(|((pass, name), count)| format!("{count:count_width$} {pass:pass_width$} - {name}\n"));
    format!("{}\n{}\n", banner("... Statistics Collected ..."), rows.collect::<String>())
}

/// Empty if no function was skipped.
pub fn optnone_note(module: &Module, reports: &[Report]) -> String {
    let mut skipped = module.functions.iter().zip(reports).filter(|(_, report)| report.skipped_as_optnone);
    let Some((first, _)) = skipped.next() else { return String::new() };
    let others = match skipped.count() {
        0 => ", which is".into(),
        count => format!(" and {count} more, which are"),
    };
    format!(
        "note: skipped function '{}'{others} marked optnone; clang -O0 does that unless it is given \
         -Xclang -disable-O0-optnone\n",
        first.display_name(&module.cx)
    )
}
