//! `--dump-input`: the input, with what each directive found under the line where it found it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::report::{Tone, excerpt, summary};
use super::source::{Source, printable};
use super::verify::{Finding, Outcome};
use super::{DumpFilter, DumpInput, Options};

/// For `--dump-input=help`.
pub const LEGEND: &str = "\
The dump shows the numbered lines of the input. Under a line come the directives that
ended up there, each with its line in the check file:

  ^~~~   a match (with -v), or a CHECK-NOT that held (with -vv)
  !~~~   a match that is forbidden, on the wrong line, or passed over (with -vv)
  X      the start of a search that failed
  ...    lines left out; see --dump-input-filter and --dump-input-context
";

const DEFAULT_CONTEXT: usize = 5;
/// A longer line is cut.
const MAX_LINE_BYTES: usize = 480;

pub fn annotate(input: &Source, findings: &[Finding], options: &Options) -> String {
    let mut by_line = BTreeMap::<usize, Vec<&Finding>>::new();
    for finding in findings {
        by_line.entry(input.line_of(finding.span.start)).or_default().push(finding);
    }
    let width = input.line_count().to_string().len();
    let mut text = format!("\nThe input, {}:\n", input.name);
    let mut next = 0;
    for lines in shown_lines(input, findings, options) {
        if lines.start > next {
            text += &format!("{:>width$}\n", "...");
        }
        for line in lines.start.max(next)..lines.end {
            let span = input.line_span(line);
            let cut = if span.len() > MAX_LINE_BYTES { " ..." } else { "" };
            let shown = printable(&input.text[span.start..span.end.min(span.start + MAX_LINE_BYTES)]);
            text += &format!("{:>width$} | {shown}{cut}\n", line + 1);
            for finding in by_line.get(&line).into_iter().flatten() {
                text += &format!("{:width$} : {}\n", "", annotation(input, finding, options));
            }
        }
        next = next.max(lines.end);
    }
    if next < input.line_count() {
        text += &format!("{:>width$}\n", "...");
    }
    text
}

/// Sorted by their starts. They may overlap.
fn shown_lines(input: &Source, findings: &[Finding], options: &Options) -> Vec<Range<usize>> {
    let default = if options.dump_when() == DumpInput::Always { DumpFilter::All } else { DumpFilter::Error };
    let filter = options.dump_input_filter.iter().copied().min().unwrap_or(default);
    let context = match filter {
        DumpFilter::All => return std::iter::once(0..input.line_count()).collect(),
        _ => options.dump_input_context.iter().copied().max().unwrap_or(DEFAULT_CONTEXT),
    };
    let around = |Finding { span, .. }: &Finding| {
        let last = input.line_of(if filter == DumpFilter::AnnotationFull { span.end } else { span.start });
        input.line_of(span.start).saturating_sub(context)
            ..(last + 1).saturating_add(context).min(input.line_count())
    };
    let wanted = findings.iter().filter(|finding| filter != DumpFilter::Error || finding.is_error());
    let mut ranges: Vec<_> = wanted.map(around).collect();
    ranges.sort_by_key(|range| range.start);
    ranges
}

fn annotation(input: &Source, finding: &Finding, options: &Options) -> String {
    let Finding { directive, span, .. } = finding;
    let (sign, span) = match finding.outcome {
        Outcome::Matched => ("^", span.clone()),
        Outcome::Absent => ("^", span.start..span.start),
        Outcome::Missing { .. } | Outcome::Unusable(_) => ("X", span.start..span.start),
        Outcome::Overlapping | Outcome::WrongLine { .. } | Outcome::Forbidden => ("!", span.clone()),
    };
    let marks = excerpt(input, &span).1.replace('^', sign);
    let line = directive.source.line_of(directive.source.span_of(directive.text).start) + 1;
    let text = format!("{marks} {} (line {line}): {}", printable(directive.name), summary(finding));
    if finding.is_error() { Tone::Error } else { Tone::Good }.paint(&text, options)
}
