//! Errors as users see them: miette reports that point into a file.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::ops::Range;

use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, MietteError, MietteSpanContents, Report, SourceCode,
    SourceSpan, SpanContents,
};

use crate::passes::PipelineError;

/// Of a longer line, only this many bytes on each side of the fault are shown.
const CONTEXT_BYTES: usize = 100;

#[derive(Debug, thiserror::Error)]
#[error("{place}: {message}")]
struct Located {
    place: String,
    message: String,
    help: Option<String>,
    excerpt: Excerpt,
}

/// Part of one line, so that neither a huge file nor a huge line makes a huge report.
#[derive(Debug)]
struct Excerpt {
    text: String,
    /// From zero.
    line: usize,
    fault: SourceSpan,
}

/// An error at the bytes `span` of `source`, the contents of the file called `name`.
pub fn located(
    name: &str,
    source: &[u8],
    span: Range<usize>,
    message: impl Display,
    help: Option<String>,
) -> Report {
    let start = span.start.min(source.len());
    let line_start = memchr::memrchr(b'\n', &source[..start]).map_or(0, |newline| newline + 1);
    let line_end = memchr::memchr2(b'\n', b'\r', &source[start..]).map_or(source.len(), |len| start + len);
    let line = memchr::memchr_iter(b'\n', &source[..line_start]).count();
    let end = span.end.clamp(start, line_end.min(start + CONTEXT_BYTES));
    let before = printable(&source[line_start.max(start.saturating_sub(CONTEXT_BYTES))..start]);
    let (fault, after) =
        (printable(&source[start..end]), printable(&source[end..line_end.min(end + CONTEXT_BYTES)]));
    // The space gives a fault at the end of the line something to point at.
    let text = format!("{before}{fault}{after} ");
    let excerpt =
        Excerpt { text, line, fault: (before.len(), fault.len().max(usize::from(after.is_empty()))).into() };
    let place = format!("{name}:{}:{}", line + 1, start - line_start + 1);
    Report::new(Located { place, message: message.to_string(), help, excerpt })
}

/// An error in `text`, the value of `-passes=`.
pub fn in_pipeline(text: &str, error: PipelineError) -> Report {
    located("-passes", text.as_bytes(), error.offset..error.offset + error.len, error.message, error.help)
}

/// Prints `report` on standard error.
pub fn show(report: &Report) {
    let theme = if io::stderr().is_terminal() { GraphicalTheme::default() } else { GraphicalTheme::none() };
    // Wrapping would break the paths, commands and CHECK lines that users take from a message.
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_context_lines(0);
    let mut text = String::new();
    if handler.render_report(&mut text, report.as_ref()).is_err() {
        text = format!("{report}\n");
    }
    write_stderr(text);
}

/// Unlike `eprint!`, this does not panic if the stream is closed.
pub fn write_stderr(text: impl AsRef<[u8]>) {
    let _ = io::stderr().write_all(text.as_ref());
}

fn printable(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace(|c: char| c.is_control() && c != '\t', "\u{fffd}")
}

impl Diagnostic for Located {
    fn help(&self) -> Option<Box<dyn Display + '_>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = miette::LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(miette::LabeledSpan::underline(self.excerpt.fault))))
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let whole = (0, self.text.len()).into();
        Ok(Box::new(MietteSpanContents::new(self.text.as_bytes(), whole, self.line, 0, 1)))
    }
}
