//! Prints the results as Markdown.

use super::CONTENDERS;
use super::measure::{Outcome, Row, Score};
use crate::common::geomean;

pub fn print_header(with_peers: bool) {
    let contenders = if with_peers { &CONTENDERS[..] } else { &CONTENDERS[..1] };
    print_titles(&[&["Kernel", "Group", "Plain ms"], contenders, &["Code size", "Compile time"]].concat());
}

pub fn print_row(row: &Row) {
    let ours = &row.scores[0];
    let facts =
        [row.kernel.name.clone(), row.kernel.group.clone(), format!("{:.0}", 1e3 * row.plain_seconds)];
    let speed_ups = row.scores.iter().map(|score| match score.outcome {
        Outcome::Identical => times(score.speed_up),
        Outcome::Different => format!("{} †", times(score.speed_up)),
        Outcome::Failed => "failed".into(),
    });
    print_cells(facts.into_iter().chain(speed_ups).chain([ours.code_growth, ours.compile_growth].map(times)));
}

/// `rows` is not empty, and is sorted by group.
pub fn print_summary(rows: &[Row]) {
    println!("\nSpeed-ups are over `clang -O3 -march=native`. Code size and clang's compile time are for");
    println!("rustopt's output, as multiples of those for its input.");
    let occurs = |outcome| rows.iter().flat_map(|row| &row.scores).any(|score| score.outcome == outcome);
    if occurs(Outcome::Different) {
        println!("† marks results that are not bit-identical.");
    }
    if occurs(Outcome::Failed) {
        println!("A peer that failed counts as 1x.");
    }
    println!();
    print_titles(&[&["Geometric mean", "Kernels"], &CONTENDERS[..rows[0].scores.len()]].concat());
    for group in rows.chunk_by(|a, b| a.kernel.group == b.kernel.group) {
        print_means(&group[0].kernel.group, group, |score| score.speed_up);
    }
    print_means("**all**", rows, |score| score.speed_up);
    print_means("code size", rows, |score| score.code_growth);
    print_means("clang's compile time", rows, |score| score.compile_growth);
    println!();
    for (column, contender) in CONTENDERS.iter().enumerate().take(rows[0].scores.len()) {
        let speed_ups = rows.iter().map(|row| (row.scores[column].speed_up, &row.kernel.name));
        let (least, name) = speed_ups.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a row");
        println!("- Slowest with {contender}: {name}, {}.", times(least));
    }
}

fn print_means(title: &str, rows: &[Row], figure: fn(&Score) -> f64) {
    let mean =
        |column: usize| geomean(&rows.iter().map(|row| figure(&row.scores[column])).collect::<Vec<_>>());
    let means = (0..rows[0].scores.len()).map(mean).map(times);
    print_cells([title.into(), rows.len().to_string()].into_iter().chain(means));
}

fn print_titles(titles: &[&str]) {
    print_cells(titles.iter().map(|&title| title.into()));
    println!("|---|{}", "--:|".repeat(titles.len() - 1));
}

/// Padded, so that the table also reads well in a terminal.
fn print_cells(mut cells: impl Iterator<Item = String>) {
    let first = cells.next().unwrap_or_default();
    println!("| {first:26} |{}", cells.map(|cell| format!(" {cell:>10} |")).collect::<String>());
}

fn times(ratio: f64) -> String {
    format!("{ratio:.2}x")
}
