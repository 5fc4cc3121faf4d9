//! Walks the directives over the input, and records what happened.
//!
//! Labels are matched first and cut the input into blocks. A failure ends its own block only.

use std::ops::Range;

use super::Options;
use super::directive::{Directive, Kind};
use super::pattern::Expanded;
use super::variables::Variables;

pub struct Finding<'a> {
    pub directive: &'a Directive<'a>,
    pub outcome: Outcome,
    /// The match or, if there is none, the part of the input that was searched.
    pub span: Range<usize>,
    pub expanded: Vec<Expanded<'a>>,
}

pub enum Outcome {
    Matched,
    /// A CHECK-NOT held.
    Absent,
    /// A CHECK-DAG matched what another had taken, and the search went on.
    Overlapping,
    /// `found` matches came before, which tells something for CHECK-COUNT.
    Missing {
        found: u32,
    },
    /// The match is `newlines` after the end of the previous one.
    WrongLine {
        previous_end: usize,
        newlines: usize,
    },
    Forbidden,
    /// The pattern could not be tried, for this reason.
    Unusable(String),
}

impl Finding<'_> {
    pub fn is_error(&self) -> bool {
        !matches!(self.outcome, Outcome::Matched | Outcome::Absent | Outcome::Overlapping)
    }
}

/// Every error, and the successes that `-v` and `-vv` ask for.
pub fn verify<'a>(
    directives: &'a [Directive<'a>],
    implicit_nots: &'a [Directive<'a>],
    variables: Variables<'a>,
    input: &'a [u8],
    options: &'a Options,
) -> Vec<Finding<'a>> {
    let mut walk = Walk { implicit_nots, variables, input, options, findings: Vec::new() };
    let (mut rest, mut start) = (directives, 0);
    loop {
        let label = rest.iter().position(|directive| directive.kind == Kind::Label);
        let (block, after) = rest.split_at(label.map_or(rest.len(), |label| label + 1));
        let end = match label.map(|label| walk.expect(&block[label], start..input.len(), 0)) {
            Some(Some(found)) => found.end,
            Some(None) => break,
            None => input.len(),
        };
        if options.enable_var_scope && rest.len() < directives.len() {
            walk.variables.forget_locals();
        }
        walk.block(block, start..end, label.is_none());
        if label.is_none() {
            break;
        }
        (rest, start) = (after, end);
    }
    walk.findings
}

/// A method that returns `None` has recorded an error.
struct Walk<'a> {
    implicit_nots: &'a [Directive<'a>],
    variables: Variables<'a>,
    input: &'a [u8],
    options: &'a Options,
    findings: Vec<Finding<'a>>,
}

impl<'a> Walk<'a> {
    fn block(&mut self, directives: &'a [Directive<'a>], span: Range<usize>, is_last: bool) -> Option<()> {
        let mut at = span.start;
        // These wait for the next match, which ends the stretch that they guard.
        let mut nots: Vec<_> = self.implicit_nots.iter().collect();
        for group in directives.chunk_by(|one, next| one.kind == Kind::Dag && next.kind == Kind::Dag) {
            let directive = &group[0];
            let matched = match directive.kind {
                Kind::Not => {
                    nots.push(directive);
                    continue;
                }
                Kind::Dag => self.unordered(group, at..span.end)?,
                _ => self.ordered(directive, at..span.end)?,
            };
            self.forbid(&nots, at..matched.start)?;
            nots.clear();
            if directive.kind != Kind::Dag {
                nots.extend(self.implicit_nots);
            }
            at = matched.end;
        }
        if is_last { self.forbid(&nots, at..span.end) } else { Some(()) }
    }

    fn ordered(&mut self, directive: &'a Directive<'a>, span: Range<usize>) -> Option<Range<usize>> {
        let mut matched = self.expect(directive, span.clone(), 0)?;
        // The newline that CHECK-EMPTY looks for ends the line before.
        matched.start += usize::from(directive.kind == Kind::Empty);
        if let Kind::Next | Kind::Empty | Kind::Same = directive.kind {
            let newlines = count_newlines(&self.input[span.start..matched.start]);
            if newlines != usize::from(directive.kind != Kind::Same) {
                self.record(directive, Outcome::WrongLine { previous_end: span.start, newlines }, matched);
                return None;
            }
        }
        self.record(directive, Outcome::Matched, matched.clone());
        let Kind::Times(count) = directive.kind else { return Some(matched) };
        for found in 1..count {
            let next = self.expect(directive, matched.end..span.end, found)?;
            self.record(directive, Outcome::Matched, next.clone());
            if next.end == matched.end {
                // An empty match would only be found again.
                break;
            }
            matched.end = next.end;
        }
        Some(matched)
    }

    /// Matches a group of CHECK-DAGs, and returns the stretch from the first match to the last.
    fn unordered(&mut self, group: &'a [Directive<'a>], span: Range<usize>) -> Option<Range<usize>> {
        // Sorted, and apart unless overlaps are allowed.
        let mut taken: Vec<Range<usize>> = Vec::new();
        let (mut from, mut index, mut previous) = (span.start, 0, None);
        for directive in group {
            // A repeat of the directive before would pass over the same matches again.
            let key = Some((directive.name, directive.text));
            if std::mem::replace(&mut previous, key) != key || directive.pattern.has_variables() {
                (from, index) = (span.start, 0);
            }
            loop {
                let found = self.expect(directive, from..span.end, 0)?;
                index += taken[index..].partition_point(|other| other.end <= found.start);
                match taken.get(index) {
                    Some(other) if other.start < found.end && !self.options.allow_deprecated_dag_overlap => {
                        (from, index) = (other.end, index + 1);
                        self.record(directive, Outcome::Overlapping, found);
                    }
                    _ => {
                        taken.insert(index, found.clone());
                        self.record(directive, Outcome::Matched, found);
                        break;
                    }
                }
            }
        }
        taken.into_iter().reduce(|one, other| one.start.min(other.start)..one.end.max(other.end))
    }

    fn forbid(&mut self, nots: &[&'a Directive<'a>], span: Range<usize>) -> Option<()> {
        let mut holds = true;
        for &directive in nots {
            let result = self.find(directive, span.clone());
            holds &= matches!(result, Some(None));
            match result {
                Some(Some(found)) => self.record(directive, Outcome::Forbidden, found),
                Some(None) => self.record(directive, Outcome::Absent, span.clone()),
                None => {}
            }
        }
        holds.then_some(())
    }

    fn expect(
        &mut self,
        directive: &'a Directive<'a>,
        span: Range<usize>,
        found: u32,
    ) -> Option<Range<usize>> {
        let matched = self.find(directive, span.clone())?;
        if matched.is_none() {
            self.record(directive, Outcome::Missing { found }, span);
        }
        matched
    }

    fn find(&mut self, directive: &'a Directive<'a>, span: Range<usize>) -> Option<Option<Range<usize>>> {
        match directive.pattern.find(&self.input[span.clone()], &mut self.variables, self.options.ignore_case)
        {
            Ok(found) => Some(found.map(|found| span.start + found.start..span.start + found.end)),
            Err(reason) => {
                self.record(directive, Outcome::Unusable(reason), span);
                None
            }
        }
    }

    fn record(&mut self, directive: &'a Directive<'a>, outcome: Outcome, span: Range<usize>) {
        let is_wanted = match outcome {
            Outcome::Matched => self.options.verbose || self.options.very_verbose,
            Outcome::Absent | Outcome::Overlapping => self.options.very_verbose,
            _ => true,
        };
        if is_wanted {
            let expanded = directive.pattern.expand(&self.variables);
            self.findings.push(Finding { directive, outcome, span, expanded });
        }
    }
}

/// A carriage return counts too, unless it pairs with a line feed.
fn count_newlines(mut text: &[u8]) -> usize {
    let mut count = 0;
    while let Some(at) = text.iter().position(|byte| matches!(byte, b'\n' | b'\r')) {
        let is_pair = matches!(text[at..], [b'\n', b'\r', ..] | [b'\r', b'\n', ..]);
        text = &text[at + 1 + usize::from(is_pair)..];
        count += 1;
    }
    count
}
