//! Cuts a source into its top-level items, so that they can be read in any order.

use std::ops::Range;

use memchr::memmem::Finder;

use super::error::Result;
use super::lexer::Lexer;
use super::token;

/// The text of one item, up to the start of the next.
#[derive(Clone, Copy)]
pub(super) struct Item {
    start: u32,
    end: u32,
}

impl Item {
    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn lexer(self, source: &[u8]) -> Lexer<'_> {
        Lexer::new(source, self.span())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// `target`, `source_filename`, `module asm`, a comdat or a summary entry.
    Setting,
    Type,
    AttributeGroup,
    /// A variable, an alias, an ifunc or a declaration.
    Global,
    Definition,
    Node(u32),
    NamedMetadata,
}

#[derive(Default)]
pub(super) struct Outline {
    pub settings: Vec<Item>,
    pub types: Vec<Item>,
    pub attribute_groups: Vec<Item>,
    /// Function definitions too.
    pub globals: Vec<Item>,
    pub nodes: Vec<Item>,
    /// The number that each of `nodes` starts with, noted while its text is at hand.
    pub node_numbers: Vec<u32>,
    pub named_metadata: Vec<Item>,
    /// The item whose end is not known yet. What comes before the first is an empty setting.
    open: Option<(Kind, usize)>,
}

impl Outline {
    /// Assumes the layout that compilers use, where an item and the brace that ends a body start a
    /// line. With another layout, some item fails to parse: none can be misread.
    pub fn by_lines(source: &[u8], start: usize) -> Self {
        let mut outline = Self { open: Some((Kind::Setting, start)), ..Self::default() };
        let closing_brace = Finder::new("\n}");
        let mut at = start;
        while let Some(&first) = source.get(at) {
            let kind =
                if token::starts_blank(first) { None } else { kind_at(Lexer::new(source, at..source.len())) };
            if let Some(kind) = kind {
                outline.begin(Some((kind, at)), at);
            }
            let rest = &source[at..];
            let line_end = match kind {
                Some(Kind::Definition) => closing_brace.find(rest),
                _ => memchr::memchr(b'\n', rest),
            };
            at += line_end.unwrap_or(rest.len()) + 1;
        }
        outline.begin(None, source.len());
        outline
    }

    /// Looks at every token, and so takes any layout.
    pub fn by_tokens(source: &[u8], start: usize) -> Result<Self> {
        let mut outline = Self { open: Some((Kind::Setting, start)), ..Self::default() };
        let mut lex = Lexer::new(source, start..source.len());
        while !lex.rest().is_empty() {
            let here = lex;
            let is_name = !lex.any_token()?[0].is_ascii_alphabetic();
            let starts_item = if is_name { lex.peek() == b'=' } else { lex.peek() != b':' };
            if starts_item && let Some(kind) = kind_at(here) {
                outline.begin(Some((kind, here.offset())), here.offset());
            }
        }
        outline.begin(None, source.len());
        Ok(outline)
    }

    #[inline]
    fn begin(&mut self, next: Option<(Kind, usize)>, end: usize) {
        let Some((kind, start)) = std::mem::replace(&mut self.open, next) else { return };
        let list = match kind {
            Kind::Setting => &mut self.settings,
            Kind::Type => &mut self.types,
            Kind::AttributeGroup => &mut self.attribute_groups,
            Kind::Global | Kind::Definition => &mut self.globals,
            Kind::Node(number) => {
                self.node_numbers.push(number);
                &mut self.nodes
            }
            Kind::NamedMetadata => &mut self.named_metadata,
        };
        list.push(Item { start: start as u32, end: end as u32 });
    }
}

#[inline]
fn kind_at(mut lex: Lexer) -> Option<Kind> {
    match lex.peek() {
        b'!' if lex.peek_second().is_ascii_digit() => lex.sigil_number().ok().map(Kind::Node),
        b'!' => Some(Kind::NamedMetadata),
        b'@' => Some(Kind::Global),
        b'$' | b'^' => Some(Kind::Setting),
        b'%' => (lex.any_token().is_ok() && lex.eat(b'=') && lex.at_word("type")).then_some(Kind::Type),
        _ => match lex.take(token::bare_name)? {
            b"define" => Some(Kind::Definition),
            b"declare" => Some(Kind::Global),
            b"attributes" => Some(Kind::AttributeGroup),
            b"source_filename" | b"module" => Some(Kind::Setting),
            b"target" if lex.peek() != b'(' => Some(Kind::Setting),
            _ => None,
        },
    }
}
