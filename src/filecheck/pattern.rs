//! What follows a directive's colon: text, `{{regexes}}` and `[[variables]]`.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use memchr::memmem;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Options;
use super::numeric::{Expression, Format, NumericBlock};
use super::regex::{self, Node, Regex, Step, TooCostly};
use super::source::{Parsed, fault, printable};
use super::variables::{Variable, Variables, take_name};

/// FileCheck's back-references are one digit. We hold to that, so that tests pass under both.
const MAX_REFERRED_GROUP: usize = 9;

#[derive(Default)]
pub struct Pattern<'a> {
    pieces: Box<[Piece<'a>]>,
    captures: Box<[Capture]>,
}

struct Piece<'a> {
    /// As written. Empty for what the options imply.
    source: &'a [u8],
    kind: PieceKind,
}

/// Each is one step of a search, but for a regex, which is a step for each node.
enum PieceKind {
    Text,
    Regex(Rc<Regex>),
    Use(Variable),
    /// A use of this capture of the same pattern.
    Again(usize),
    Number(Box<(Expression, Format)>),
}

struct Capture {
    variable: Variable,
    steps: Range<usize>,
    /// `None` for a string.
    format: Option<Format>,
    /// The number that its group has in FileCheck.
    group: usize,
}

/// What the patterns of one check file share.
pub struct PatternParser<'a> {
    pub variables: Variables<'a>,
    options: &'a Options,
    regexes: FxHashMap<Box<[u8]>, Rc<Regex>>,
    pieces: Vec<Piece<'a>>,
    captures: Vec<Capture>,
    step_count: usize,
    group_count: usize,
}

impl<'a> PatternParser<'a> {
    pub fn new(options: &'a Options) -> Self {
        let (variables, regexes, pieces, captures) = Default::default();
        Self { variables, options, regexes, pieces, captures, step_count: 0, group_count: 0 }
    }

    pub fn literal(&mut self, text: &'a [u8]) -> Pattern<'a> {
        self.push(text, PieceKind::Text);
        self.finish()
    }

    /// A newline, and an empty line after it.
    pub fn empty_line(&mut self) -> Pattern<'a> {
        self.push(b"\n", PieceKind::Text);
        self.implied_regex("$");
        self.finish()
    }

    pub fn parse(
        &mut self,
        text: &'a [u8],
        line: Option<usize>,
        is_whole_line: bool,
    ) -> Parsed<'a, Pattern<'a>> {
        let (line_start, line_end) = if self.options.strict_whitespace { ("^", "$") } else { ("^ *", " *$") };
        if is_whole_line {
            self.implied_regex(line_start);
        }
        let mut rest = text;
        while !rest.is_empty() {
            rest = &rest[self.piece(rest, line)?..];
        }
        if is_whole_line {
            self.implied_regex(line_end);
        }
        Ok(self.finish())
    }

    fn finish(&mut self) -> Pattern<'a> {
        (self.step_count, self.group_count) = (0, 0);
        Pattern { pieces: self.pieces.split_off(0).into(), captures: self.captures.split_off(0).into() }
    }

    /// Parses the piece that `text` starts with, and returns its length.
    fn piece(&mut self, text: &'a [u8], line: Option<usize>) -> Parsed<'a, usize> {
        if text.starts_with(b"{{") {
            let Some(end) = memmem::find(text, b"}}") else {
                return fault(&text[..2], "this '{{' has no '}}'; write {{\\{\\{}} to match two braces");
            };
            self.group_count += usize::from(text[..end].contains(&b'|'));
            self.regex(&text[..end + 2], &text[2..end])?;
            Ok(end + 2)
        } else if text.starts_with(b"[[") && !text.starts_with(b"[[[") {
            let block = &text[..block_len(text)?];
            self.block(block, line)?;
            Ok(block.len())
        } else {
            let mut brackets = memchr::memchr2_iter(b'{', b'[', text);
            let len =
                brackets.find(|&at| at > 0 && text.get(at + 1) == Some(&text[at])).unwrap_or(text.len());
            self.push(&text[..len], PieceKind::Text);
            Ok(len)
        }
    }

    fn block(&mut self, block: &'a [u8], line: Option<usize>) -> Parsed<'a, ()> {
        let inside = &block[2..block.len() - 2];
        if let Some(numeric) = inside.strip_prefix(b"#") {
            let parsed = NumericBlock::parse(numeric, b':', line, &mut self.variables)?;
            self.number(block, parsed);
        } else if let Some(colon) = memchr::memchr(b':', inside) {
            let variable = self.variables.declare_string(&inside[..colon])?;
            self.open_capture(variable, None);
            if colon + 1 < inside.len() {
                self.regex(block, &inside[colon + 1..])?;
            }
            self.close_capture();
        } else if inside.starts_with(b"@") {
            self.number(block, NumericBlock::parse_line_offset(inside, line)?);
        } else {
            self.string_use(block, inside)?;
        }
        Ok(())
    }

    fn string_use(&mut self, block: &'a [u8], name: &'a [u8]) -> Parsed<'a, ()> {
        let mut rest = name;
        take_name(&mut rest)?;
        if !rest.is_empty() {
            return fault(
                rest,
                "expected ']]' or ':' after the name; write {{\\[\\[}} to match two brackets",
            );
        }
        let variable = self.variables.named(name);
        let is_its = |capture: &Capture| capture.variable == variable && capture.format.is_none();
        match self.captures.iter().rposition(is_its) {
            Some(index) if self.captures[index].group > MAX_REFERRED_GROUP => {
                return fault(
                    name,
                    "only a directive's first nine variables and groups can be used again in it",
                );
            }
            Some(index) => self.push(block, PieceKind::Again(index)),
            None => self.push(block, PieceKind::Use(variable)),
        }
        Ok(())
    }

    fn number(&mut self, block: &'a [u8], NumericBlock { format, defines, expression }: NumericBlock) {
        if let Some(variable) = defines {
            self.open_capture(variable, Some(format));
        }
        match expression {
            Some(expression) => self.push(block, PieceKind::Number(Box::new((expression, format)))),
            None => self.regex(block, format.regex().as_bytes()).expect("a format's regex is valid"),
        }
        if defines.is_some() {
            self.close_capture();
        }
    }

    fn open_capture(&mut self, variable: Variable, format: Option<Format>) {
        self.group_count += 1;
        let steps = self.step_count..self.step_count;
        self.captures.push(Capture { variable, steps, format, group: self.group_count });
    }

    fn close_capture(&mut self) {
        self.captures.last_mut().expect("a capture is open").steps.end = self.step_count;
    }

    fn implied_regex(&mut self, text: &str) {
        self.regex(b"", text.as_bytes()).expect("our own regexes are valid");
    }

    fn regex<'t>(&mut self, source: &'a [u8], text: &'t [u8]) -> Parsed<'t, ()> {
        let regex = match self.regexes.get(text) {
            Some(known) => Rc::clone(known),
            None => {
                let regex = Rc::new(Regex::parse(text, self.options.ignore_case)?);
                self.regexes.insert(text.into(), Rc::clone(&regex));
                regex
            }
        };
        self.group_count += regex.group_count;
        self.push(source, PieceKind::Regex(regex));
        Ok(())
    }

    fn push(&mut self, source: &'a [u8], kind: PieceKind) {
        self.step_count += if let PieceKind::Regex(regex) = &kind { regex.nodes.len() } else { 1 };
        self.pieces.push(Piece { source, kind });
    }
}

/// The length of the `[[...]]` that `text` starts with. A regex inside may have brackets of its own.
fn block_len(text: &[u8]) -> Parsed<'_, usize> {
    let (mut at, mut depth) = (2, 0);
    loop {
        match text.get(at..).unwrap_or_default() {
            [] => return fault(&text[..2], "this '[[' has no ']]'; write {{\\[\\[}} to match two brackets"),
            [b']', b']', ..] if depth == 0 => return Ok(at + 2),
            [b']', ..] if depth == 0 => {
                return fault(&text[at..=at], "this ']' closes nothing inside '[[ ]]'");
            }
            [b']', ..] => depth -= 1,
            [b'[', ..] => depth += 1,
            [b'\\', ..] => at += 1,
            _ => {}
        }
        at += 1;
    }
}

/// A piece of a pattern as it stood when it was matched, for messages.
pub struct Expanded<'a> {
    pub source: &'a [u8],
    /// `None` if it can match more than one text.
    pub value: Option<Cow<'a, [u8]>>,
}

impl<'a> Pattern<'a> {
    pub fn has_variables(&self) -> bool {
        self.captures.iter().any(|capture| capture.format.is_none())
            || self.pieces.iter().any(|piece| matches!(piece.kind, PieceKind::Use(_) | PieceKind::Number(_)))
    }

    /// The first match in `text`. It sets the variables that the pattern defines.
    pub fn find(
        &self,
        text: &'a [u8],
        variables: &mut Variables<'a>,
        ignore_case: bool,
    ) -> Result<Option<Range<usize>>, String> {
        if let ([Piece { source, kind: PieceKind::Text }], [], false) =
            (&*self.pieces, &*self.captures, ignore_case)
        {
            return Ok(regex::find_text(text, source).map(|start| start..start + source.len()));
        }
        let mut steps = SmallVec::<[Step; 16]>::new();
        for piece in &self.pieces {
            let base = steps.len();
            match &piece.kind {
                PieceKind::Regex(regex) => steps.extend(regex.nodes.iter().map(|node| match node {
                    Node::Again(nodes) => Step::Again(base + nodes.start..base + nodes.end),
                    _ => Step::Node(node),
                })),
                PieceKind::Again(capture) => steps.push(Step::Again(self.captures[*capture].steps.clone())),
                _ => steps.extend(piece.value(variables)?.map(Step::Text)),
            }
        }
        let too_costly = |TooCostly| "the search was given up as too costly; simplify the regex";
        let Some(found) = regex::search(&steps, text, ignore_case).map_err(too_costly)? else {
            return Ok(None);
        };
        for capture in &self.captures {
            let captured = &text[found.span_of(&capture.steps)];
            match capture.format {
                Some(format) => variables.set_number(capture.variable, format.read(captured)?),
                None => variables.set_text(capture.variable, captured),
            }
        }
        Ok(Some(found.span()))
    }

    pub fn expand(&self, variables: &Variables<'a>) -> Vec<Expanded<'a>> {
        let written = self.pieces.iter().filter(|piece| !piece.source.is_empty());
        written
            .map(|piece| Expanded { source: piece.source, value: piece.value(variables).ok().flatten() })
            .collect()
    }
}

impl<'a> Piece<'a> {
    fn value(&self, variables: &Variables<'a>) -> Result<Option<Cow<'a, [u8]>>, String> {
        Ok(match &self.kind {
            PieceKind::Text => Some(self.source.into()),
            PieceKind::Use(variable) => Some(variables.text(*variable)?.into()),
            PieceKind::Number(number) => {
                Some(number.1.write(&number.0.evaluate(variables)?)?.into_bytes().into())
            }
            PieceKind::Regex(_) | PieceKind::Again(_) => None,
        })
    }
}

impl Expanded<'_> {
    /// `[[NAME]] is "value"`, if this is a variable or an expression.
    pub fn describe(&self) -> Option<String> {
        let value = self.value.as_deref().filter(|&value| value != self.source)?;
        Some(format!("{} is {:?}", printable(self.source), String::from_utf8_lossy(value)))
    }
}
