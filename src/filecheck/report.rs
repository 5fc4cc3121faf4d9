//! Words errors and findings as a compiler does: `file:line:column: error: ...`, then the line.

use std::fmt::{Display, Write};
use std::ops::Range;

use super::directive::Kind;
use super::nearest::{Marked, nearest};
use super::source::{Source, SyntaxError, printable};
use super::verify::{Finding, Outcome};
use super::{DumpInput, Options, dump};

/// Past this many errors or warnings, the rest are only counted.
const MAX_SHOWN: usize = 20;
/// Of a longer line, only this many bytes on each side of the place are shown.
const CONTEXT_BYTES: usize = 160;

#[derive(Clone, Copy)]
pub enum Tone {
    Error,
    Warning,
    Note,
    Good,
}

impl Tone {
    pub fn paint(self, text: &str, options: &Options) -> String {
        let code = match self {
            Self::Error => 31,
            Self::Warning => 33,
            Self::Note => 36,
            Self::Good => 32,
        };
        if options.color == Some(true) { format!("\x1b[1;{code}m{text}\x1b[0m") } else { text.into() }
    }
}

/// A line cut down to the surroundings of `span`, and a line that has `^~~` under it.
pub fn excerpt(source: &Source, span: &Range<usize>) -> (String, String) {
    let line = source.line_span(source.line_of(span.start));
    let start = span.start.min(line.end);
    let end = span.end.clamp(start, line.end.min(start + CONTEXT_BYTES));
    let before = printable(&source.text[line.start.max(start.saturating_sub(CONTEXT_BYTES))..start]);
    let inside = printable(&source.text[start..end]);
    let after = printable(&source.text[end..line.end.min(end + CONTEXT_BYTES)]);
    let marks = format!("{}{:~<len$}", " ".repeat(before.chars().count()), '^', len = inside.chars().count());
    (before + &inside + &after, marks)
}

pub struct Report<'a> {
    options: &'a Options,
    text: String,
    warning_count: usize,
}

impl<'a> Report<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, text: String::new(), warning_count: 0 }
    }

    pub fn finish(mut self) -> String {
        self.count_hidden(self.warning_count, "warnings");
        self.text
    }

    pub fn error(&mut self, message: impl Display) {
        self.line(format_args!("{}: {message}", Tone::Error.paint("error", self.options)));
    }

    pub fn syntax_error(&mut self, source: &Source, error: &SyntaxError) {
        self.located(Tone::Error, source, &source.span_of(error.at), &error.message);
    }

    pub fn warning(&mut self, source: &Source, at: &[u8], message: &str) {
        self.warning_count += 1;
        if self.warning_count <= MAX_SHOWN {
            self.located(Tone::Warning, source, &source.span_of(at), message);
        }
    }

    pub fn findings(&mut self, findings: &[Finding], input: &Source) {
        let when = self.options.dump_when();
        let mut error_count = 0;
        for finding in findings {
            error_count += usize::from(finding.is_error());
            // A dump shows the successes better.
            if if finding.is_error() { error_count <= MAX_SHOWN } else { when == DumpInput::Never } {
                self.finding(finding, input);
            }
        }
        self.count_hidden(error_count, "errors");
        if when == DumpInput::Always || (when == DumpInput::Fail && error_count > 0) {
            self.text += &dump::annotate(input, findings, self.options);
        }
    }

    fn finding(&mut self, finding: &Finding, input: &Source) {
        let Finding { directive, outcome, span, expanded } = finding;
        let tone = if finding.is_error() { Tone::Error } else { Tone::Good };
        let message = format!("{}: {}", printable(directive.name), summary(finding));
        self.located(tone, directive.source, &directive.source.span_of(directive.text), &message);
        match outcome {
            Outcome::Missing { .. } | Outcome::Absent | Outcome::Unusable(_) => {
                let last_line = input.line_of(span.end) + 1;
                let note = format!("searched from here to line {last_line}");
                self.located(Tone::Note, input, &(span.start..span.start), &note);
            }
            _ => self.located(Tone::Note, input, span, "the match is here"),
        }
        let mut values: Vec<_> = expanded.iter().filter_map(|piece| piece.describe()).collect();
        values.dedup();
        for value in values {
            self.line(format_args!("{}: {value}", Tone::Note.paint("note", self.options)));
        }
        match *outcome {
            Outcome::Missing { .. } => self.nearest_line(finding, input, span),
            Outcome::WrongLine { previous_end, newlines } => {
                self.located(
                    Tone::Note,
                    input,
                    &(previous_end..previous_end),
                    "the previous match ends here",
                );
                if newlines > 0 {
                    let line = input.line_of(previous_end) + usize::from(directive.kind != Kind::Same);
                    let wanted = input.line_span(line.min(input.line_count() - 1));
                    self.nearest_line(finding, input, &wanted);
                }
            }
            _ => {}
        }
    }

    fn nearest_line(&mut self, finding: &Finding, input: &Source, span: &Range<usize>) {
        let previous_end = match finding.outcome {
            Outcome::WrongLine { previous_end, .. } => previous_end,
            _ => span.start,
        };
        let likely = match finding.directive.kind {
            Kind::Next => Some(input.line_of(previous_end) + 1),
            Kind::Same => Some(input.line_of(previous_end)),
            Kind::Empty => return,
            _ => None,
        };
        let Some(found) = nearest(&finding.expanded, input, span, likely) else { return };
        let note = Tone::Note.paint("note", self.options);
        self.line(format_args!(
            "{}:{}: {note}: the pattern (-) and the nearest line (+)",
            input.name,
            found.line + 1
        ));
        for (sign, tone, Marked { text, marks }) in
            [('-', Tone::Error, found.expected), ('+', Tone::Good, found.actual)]
        {
            self.line(tone.paint(&format!("  {sign} {text}"), self.options));
            if marks.contains('^') {
                self.line(format_args!("    {}", marks.trim_end()));
            }
        }
    }

    fn located(&mut self, tone: Tone, source: &Source, span: &Range<usize>, message: &str) {
        let severity = match tone {
            Tone::Error => "error",
            Tone::Warning => "warning",
            Tone::Note => "note",
            Tone::Good => "remark",
        };
        let line = source.line_of(span.start);
        let column = span.start - source.line_span(line).start + 1;
        let (text, marks) = excerpt(source, span);
        let (severity, marks) = (tone.paint(severity, self.options), tone.paint(&marks, self.options));
        self.line(format_args!(
            "{}:{}:{column}: {severity}: {message}\n{text}\n{marks}",
            source.name,
            line + 1
        ));
    }

    fn count_hidden(&mut self, count: usize, what: &str) {
        if count > MAX_SHOWN {
            self.line(format_args!("... and {} more {what}", count - MAX_SHOWN));
        }
    }

    fn line(&mut self, text: impl Display) {
        writeln!(self.text, "{text}").expect("a string takes any text");
    }
}

pub fn summary(finding: &Finding) -> String {
    match (&finding.outcome, finding.directive.kind) {
        (Outcome::Matched, _) => "matched".into(),
        (Outcome::Absent, _) => "not found, as required".into(),
        (Outcome::Overlapping, _) => "passed over, as another directive matched here".into(),
        (Outcome::Missing { found }, Kind::Times(count @ 2..)) => format!("found {found} of {count} matches"),
        (Outcome::Missing { .. }, _) => "no match in the input".into(),
        (Outcome::WrongLine { .. }, Kind::Same) => "the match is not on the line of the previous one".into(),
        (Outcome::WrongLine { newlines: 0, .. }, _) => "the match is on the same line, not the next".into(),
        (Outcome::WrongLine { newlines, .. }, _) => {
            format!("the match is {newlines} lines down, not on the next")
        }
        (Outcome::Forbidden, _) => "the input has what this forbids".into(),
        (Outcome::Unusable(reason), _) => reason.clone(),
    }
}
