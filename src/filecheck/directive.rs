//! Finds the directives of a check file.

use super::Options;
use super::near_miss::NearMisses;
use super::pattern::{Pattern, PatternParser};
use super::report::Report;
use super::source::{
    Parsed, Source, eat, fault, is_blank, is_word_byte, take_number, take_while, trim_blanks, trim_end_blanks,
};
use super::variables::Variables;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// `CHECK`, and `CHECK-COUNT-n`.
    Times(u32),
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
}

pub const SUFFIXES: [(&str, Kind); 6] = [
    ("NEXT", Kind::Next),
    ("SAME", Kind::Same),
    ("NOT", Kind::Not),
    ("DAG", Kind::Dag),
    ("LABEL", Kind::Label),
    ("EMPTY", Kind::Empty),
];

pub struct Directive<'a> {
    pub source: &'a Source<'a>,
    /// Such as `CHECK-NEXT`.
    pub name: &'a [u8],
    /// The pattern as written, a part of `source`.
    pub text: &'a [u8],
    pub kind: Kind,
    pub pattern: Pattern<'a>,
}

/// The options that hold patterns, in a form that messages can point into.
pub struct CommandLine<'a> {
    implicit_nots: Vec<Source<'a>>,
    defines: Vec<Source<'a>>,
}

impl<'a> CommandLine<'a> {
    pub fn new(options: &'a Options) -> Self {
        let implicit_not = |pattern: &'a String| Source::new("--implicit-check-not", pattern.as_bytes());
        let define = |text: &'a String| Source::new("-D", text.as_bytes());
        let implicit_nots = options.implicit_check_not.iter().map(implicit_not).collect();
        Self { implicit_nots, defines: options.defines.iter().map(define).collect() }
    }
}

pub struct CheckFile<'a> {
    pub directives: Vec<Directive<'a>>,
    pub implicit_nots: Vec<Directive<'a>>,
    pub variables: Variables<'a>,
}

impl<'a> CheckFile<'a> {
    /// `None` once an error is reported.
    pub fn parse(
        source: &'a Source<'a>,
        command_line: &'a CommandLine<'a>,
        options: &'a Options,
        report: &mut Report,
    ) -> Option<Self> {
        options.validate_prefixes().map_err(|message| report.error(message)).ok()?;
        let mut scanner = Scanner::new(source, options);
        for source in &command_line.defines {
            let result = scanner.patterns.variables.define(&source.text);
            result.map_err(|error| report.syntax_error(source, &error)).ok()?;
        }
        let mut implicit_nots = Vec::new();
        for source in &command_line.implicit_nots {
            let result = scanner.implicit_not(source);
            implicit_nots.push(result.map_err(|error| report.syntax_error(source, &error)).ok()?);
        }
        scanner.scan(report).map_err(|error| report.syntax_error(source, &error)).ok()?;
        let unused: Vec<_> =
            scanner.prefixes.iter().filter(|prefix| !prefix.is_used).map(|prefix| prefix.text).collect();
        let is_excused = (options.allow_unused_prefixes && !scanner.directives.is_empty())
            || (options.has_default_prefix() && !implicit_nots.is_empty());
        if !unused.is_empty() && !is_excused {
            report.error(format_args!(
                "'{}' has no directive with the prefix {}",
                source.name,
                unused.join(" or ")
            ));
            return None;
        }
        Some(Self { directives: scanner.directives, implicit_nots, variables: scanner.patterns.variables })
    }
}

struct Prefix<'a> {
    text: &'a str,
    is_comment: bool,
    is_used: bool,
}

struct Scanner<'a> {
    source: &'a Source<'a>,
    options: &'a Options,
    /// Longest first: where several prefixes fit, only the longest counts.
    prefixes: Vec<Prefix<'a>>,
    /// For each byte, whether a prefix starts with it.
    is_initial: [bool; 256],
    patterns: PatternParser<'a>,
    directives: Vec<Directive<'a>>,
    has_ordered_match: bool,
}

impl<'a> Scanner<'a> {
    fn new(source: &'a Source<'a>, options: &'a Options) -> Self {
        let prefix = |is_comment| move |text| Prefix { text, is_comment, is_used: is_comment };
        let mut prefixes: Vec<_> = options.prefixes().into_iter().map(prefix(false)).collect();
        prefixes.extend(options.comments().into_iter().map(prefix(true)));
        prefixes.sort_by_key(|prefix| std::cmp::Reverse(prefix.text.len()));
        let is_initial = std::array::from_fn(|byte| {
            prefixes.iter().any(|prefix| usize::from(prefix.text.as_bytes()[0]) == byte)
        });
        let patterns = PatternParser::new(options);
        Self {
            source,
            options,
            prefixes,
            is_initial,
            patterns,
            directives: Vec::new(),
            has_ordered_match: false,
        }
    }

    /// Whether the blanks around a pattern are part of it.
    fn keeps_blanks(&self) -> bool {
        self.options.match_full_lines && self.options.strict_whitespace
    }

    fn implicit_not(&mut self, source: &'a Source<'a>) -> Parsed<'a, Directive<'a>> {
        let text = if self.keeps_blanks() { &source.text } else { trim_end_blanks(&source.text) };
        let pattern = self.pattern(Kind::Not, false, text, None)?;
        Ok(Directive { source, name: source.name.as_bytes(), text, kind: Kind::Not, pattern })
    }

    fn scan(&mut self, report: &mut Report) -> Parsed<'a, ()> {
        let text = &self.source.text[..];
        let near_misses = NearMisses::new(text, self.options);
        // A guess that spares a long list from being copied as it grows.
        self.directives.reserve(text.len() / 32);
        let (mut start, mut number) = (0, 1);
        // A lone carriage return ends a directive, but does not count as a line.
        for end in memchr::memchr2_iter(b'\n', b'\r', text).chain([text.len()]) {
            let line = &text[start..end];
            if !self.scan_line(line, number)?
                && let Some((word, message)) = near_misses.in_line(line)
            {
                report.warning(self.source, word, &message);
            }
            number += usize::from(text.get(end) == Some(&b'\n'));
            start = end + 1;
        }
        Ok(())
    }

    /// Tells whether the line has a directive or a comment.
    fn scan_line(&mut self, line: &'a [u8], number: usize) -> Parsed<'a, bool> {
        for (start, &byte) in line.iter().enumerate() {
            if !self.is_initial[usize::from(byte)]
                || line[..start].last().is_some_and(|&last| is_word_byte(last))
            {
                continue;
            }
            let rest = &line[start..];
            let found = self.prefixes.iter_mut().find(|prefix| rest.starts_with(prefix.text.as_bytes()));
            let Some(prefix) = found else { continue };
            let mut after = &rest[prefix.text.len()..];
            if prefix.is_comment {
                if after.starts_with(b":") {
                    return Ok(true);
                }
            } else if let Some((kind, is_literal)) = take_suffix(&mut after)? {
                prefix.is_used = true;
                self.add(&rest[..rest.len() - after.len() - 1], kind, is_literal, after, number)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn add(
        &mut self,
        name: &'a [u8],
        kind: Kind,
        is_literal: bool,
        rest: &'a [u8],
        line: usize,
    ) -> Parsed<'a, ()> {
        let text = if self.keeps_blanks() { rest } else { trim_blanks(rest) };
        let pattern = self.pattern(kind, is_literal, text, Some(line))?;
        if kind == Kind::Label && pattern.has_variables() {
            return fault(
                text,
                "a label is matched before the other directives, so it cannot have variables",
            );
        }
        if matches!(kind, Kind::Next | Kind::Same | Kind::Empty) && !self.has_ordered_match {
            return fault(name, "this directive continues from an earlier match, and there is none");
        }
        self.has_ordered_match |= !matches!(kind, Kind::Not | Kind::Dag);
        self.directives.push(Directive { source: self.source, name, text, kind, pattern });
        Ok(())
    }

    fn pattern(
        &mut self,
        kind: Kind,
        is_literal: bool,
        text: &'a [u8],
        line: Option<usize>,
    ) -> Parsed<'a, Pattern<'a>> {
        match (kind, text) {
            (Kind::Empty, []) => Ok(self.patterns.empty_line()),
            (Kind::Empty, _) => fault(text, "-EMPTY takes no pattern"),
            (_, []) => fault(text, "the pattern is missing; to match an empty line, use -EMPTY"),
            _ if is_literal => Ok(self.patterns.literal(text)),
            _ => self.patterns.parse(text, line, self.options.match_full_lines && kind != Kind::Not),
        }
    }
}

/// Takes all between a prefix and its pattern, such as `-NEXT{LITERAL}:`. `None` for other text.
pub fn take_suffix<'a>(rest: &mut &'a [u8]) -> Parsed<'a, Option<(Kind, bool)>> {
    let start = *rest;
    let has_underscore = eat(rest, "_");
    let kind = if has_underscore || eat(rest, "-") { take_kind(rest)? } else { Some(Kind::Times(1)) };
    match kind.and_then(|kind| Some((kind, take_modifiers(rest)?))) {
        Some(_) if has_underscore => fault(&start[..1], "write '-' here, not '_'"),
        found => Ok(found),
    }
}

fn take_kind<'a>(rest: &mut &'a [u8]) -> Parsed<'a, Option<Kind>> {
    let start = *rest;
    if eat(rest, "COUNT-") {
        return match take_number(rest).and_then(|count| i32::try_from(count).ok()) {
            Some(count @ 1..) if matches!(rest, [b':' | b'{', ..]) => Ok(Some(Kind::Times(count as u32))),
            _ => fault(start, "expected a count of at least 1, and then a colon"),
        };
    }
    let take_one =
        |rest: &mut &[u8]| SUFFIXES.iter().find(|(name, _)| eat(rest, name)).map(|&(_, kind)| kind);
    let first = take_one(rest);
    let mut after = *rest;
    if let (Some(first), true, Some(second)) = (first, eat(&mut after, "-"), take_one(&mut after))
        && after.starts_with(b":")
        && (first == Kind::Not) != (second == Kind::Not)
        && ![first, second].contains(&Kind::Label)
    {
        return fault(&start[..start.len() - after.len()], "-NOT cannot be combined with another suffix");
    }
    Ok(first)
}

/// Takes `:` or `{LITERAL}:`, and tells which.
fn take_modifiers(rest: &mut &[u8]) -> Option<bool> {
    if !eat(rest, "{") {
        return eat(rest, ":").then_some(false);
    }
    loop {
        take_while(rest, is_blank);
        eat(rest, "LITERAL").then_some(())?;
        take_while(rest, is_blank);
        if !eat(rest, ",") {
            return eat(rest, "}:").then_some(true);
        }
    }
}
