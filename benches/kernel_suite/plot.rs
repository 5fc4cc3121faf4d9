//! Draws the speed-ups as SVG: a line for each kernel, a mark for each contender, on a logarithmic axis.

use super::CONTENDERS;
use super::measure::{Outcome, Row};

/// Each contender's colour and outline. The shapes tell them apart without colour.
const MARKS: [(&str, &str); 3] = [
    ("#0072b2", "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0"),
    ("#8c8c8c", "m-3.5-3.5h7v7h-7z"),
    ("#e69f00", "m0-5l5 9h-10z"),
];
const WIDTH: f64 = 820.0;
const LEFT: f64 = 190.0;
const RIGHT: f64 = WIDTH - 30.0;
const TOP: f64 = 64.0;
const LINE: f64 = 15.0;

/// The powers of two at the ends of the axis.
struct Axis {
    least: i32,
    most: i32,
}

impl Axis {
    fn spanning(rows: &[Row]) -> Self {
        let powers = || rows.iter().flat_map(|row| &row.scores).map(|score| score.speed_up.log2());
        Self {
            least: powers().fold(-1.0, f64::min).floor() as i32,
            most: powers().fold(1.0, f64::max).ceil() as i32,
        }
    }

    fn place(&self, speed_up: f64) -> f64 {
        LEFT + (RIGHT - LEFT) * (speed_up.log2() - f64::from(self.least)) / f64::from(self.most - self.least)
    }
}

/// `rows` is not empty, and is sorted by group.
pub fn draw(rows: &[Row]) -> String {
    let axis = Axis::spanning(rows);
    let (mut body, mut y) = (String::new(), TOP);
    for group in rows.chunk_by(|a, b| a.kernel.group == b.kernel.group) {
        y += LINE;
        body += &text(10.0, y, r#"font-weight="bold""#, &group[0].kernel.group);
        for row in group {
            y += LINE;
            body += &kernel_line(row, &axis, y);
        }
    }
    let (bottom, height) = (y + LINE, y + 3.0 * LINE);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
         viewBox=\"0 0 {WIDTH} {height}\" font-family=\"sans-serif\" font-size=\"12\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}{}{body}</svg>\n",
        heading(rows[0].scores.len()),
        grid(&axis, bottom),
    )
}

fn heading(contenders: usize) -> String {
    let mut svg =
        text(10.0, 20.0, r#"font-size="14" font-weight="bold""#, "Speed-up over clang -O3 -march=native");
    for (column, name) in CONTENDERS.iter().enumerate().take(contenders) {
        let x = RIGHT - 80.0 * (contenders - column) as f64;
        svg += &(mark(column, x, 20.0) + &text(x + 10.0, 20.0, "", name));
    }
    svg
}

fn grid(axis: &Axis, bottom: f64) -> String {
    let mut svg = String::new();
    for speed_up in (axis.least..=axis.most).map(|power| 2f64.powi(power)) {
        let (x, colour) = (axis.place(speed_up), if speed_up == 1.0 { "#333" } else { "#ddd" });
        svg += &format!("<path d=\"M{x:.1} {TOP}V{bottom}\" stroke=\"{colour}\"/>\n");
        for y in [TOP - 10.0, bottom + 10.0] {
            svg += &text(x, y, r#"text-anchor="middle""#, &format!("{speed_up}x"));
        }
    }
    svg
}

fn kernel_line(row: &Row, axis: &Axis, y: f64) -> String {
    let mut svg = text(LEFT - 10.0, y, r#"text-anchor="end""#, &row.kernel.name);
    svg += &format!("<path d=\"M{LEFT} {y}H{RIGHT}\" stroke=\"#eee\"/>\n");
    // Backwards, so that no peer hides rustopt's mark.
    for (column, score) in row.scores.iter().enumerate().rev() {
        if score.outcome != Outcome::Failed {
            svg += &mark(column, axis.place(score.speed_up), y);
        }
    }
    svg
}

fn mark(column: usize, x: f64, y: f64) -> String {
    let (colour, outline) = MARKS[column];
    format!("<path d=\"M{x:.1} {y}{outline}\" fill=\"{colour}\"/>\n")
}

fn text(x: f64, y: f64, attributes: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x=\"{x:.1}\" y=\"{y}\" dy=\"4\" {attributes}>{words}</text>\n")
}
