//! The syntax of extended regular expressions. A backslash only quotes: `\d` is the letter d.

use std::ops::Range;

use super::{Assertion, ByteSet, Node, Regex, UNBOUNDED};
use crate::filecheck::source::{Parsed, eat, fault, take_number, take_while};

const MAX_NESTING: usize = 64;
/// POSIX's limit on the numbers in `{m,n}`.
const MAX_REPEAT: usize = 255;

struct Parser<'a> {
    rest: &'a [u8],
    ignore_case: bool,
    /// The nodes of each group, if it has ended and lies in the flat list.
    groups: Vec<Option<Range<usize>>>,
}

impl Regex {
    pub fn parse(text: &[u8], ignore_case: bool) -> Parsed<'_, Self> {
        let mut parser = Parser { rest: text, ignore_case, groups: Vec::new() };
        let mut nodes = Vec::new();
        parser.alternatives(&mut nodes, 0)?;
        if !parser.rest.is_empty() {
            return fault(&parser.rest[..1], "this ')' closes nothing; write '\\)' to match one");
        }
        Ok(Self { nodes, group_count: parser.groups.len() })
    }
}

impl<'a> Parser<'a> {
    fn alternatives(&mut self, nodes: &mut Vec<Node>, depth: usize) -> Parsed<'a, ()> {
        let (start, first_group) = (nodes.len(), self.groups.len());
        let mut branches = Vec::new();
        loop {
            if self.at_branch_end() {
                return fault(&self.rest[..0], "a regex, and each side of a '|', must not be empty");
            }
            while !self.at_branch_end() {
                self.piece(nodes, depth)?;
            }
            let has_more = eat(&mut self.rest, "|");
            if has_more || !branches.is_empty() {
                branches.push(self.nest(nodes, start, first_group)?);
            }
            if !has_more {
                break;
            }
        }
        if !branches.is_empty() {
            nodes.push(Node::Either(branches));
        }
        Ok(())
    }

    fn at_branch_end(&self) -> bool {
        matches!(self.rest, [] | [b'|' | b')', ..])
    }

    fn at_repetition(&self) -> bool {
        matches!(self.rest, [b'*' | b'+' | b'?', ..] | [b'{', b'0'..=b'9', ..])
    }

    /// Takes the nodes from `start` on out of the flat list, and with them their groups.
    fn nest(&mut self, nodes: &mut Vec<Node>, start: usize, first_group: usize) -> Parsed<'a, Vec<Node>> {
        if nodes[start..].iter().any(|node| matches!(node, Node::Again(_))) {
            return fault(
                &self.rest[..0],
                "a back-reference cannot be repeated or be part of an alternative",
            );
        }
        self.groups[first_group..].fill(None);
        Ok(nodes.split_off(start))
    }

    /// An atom and its repetition.
    fn piece(&mut self, nodes: &mut Vec<Node>, depth: usize) -> Parsed<'a, ()> {
        if self.at_repetition() {
            return fault(&self.rest[..1], "there is nothing here to repeat");
        }
        let (start, first_group, is_caret) = (nodes.len(), self.groups.len(), self.rest.starts_with(b"^"));
        if self.rest.starts_with(b"(") {
            self.group(nodes, depth)?;
        } else {
            nodes.push(self.atom()?);
        }
        if is_caret || !self.at_repetition() {
            return Ok(());
        }
        let (min, max) = self.repetition()?;
        let body = self.nest(nodes, start, first_group)?;
        nodes.push(match body[..] {
            [Node::Run { set, min: 1, max: 1 }] => Node::Run { set, min, max },
            _ => Node::Repeat { body, min, max },
        });
        Ok(())
    }

    fn group(&mut self, nodes: &mut Vec<Node>, depth: usize) -> Parsed<'a, ()> {
        let (open, start, index) = (&self.rest[..1], nodes.len(), self.groups.len());
        if depth == MAX_NESTING {
            return fault(open, format!("groups are nested more than {MAX_NESTING} deep"));
        }
        self.rest = &self.rest[1..];
        self.groups.push(None);
        if !matches!(self.rest, [] | [b')', ..]) {
            self.alternatives(nodes, depth + 1)?;
        }
        if !eat(&mut self.rest, ")") {
            return fault(open, "this '(' is never closed; write '\\(' to match one");
        }
        self.groups[index] = Some(start..nodes.len());
        Ok(())
    }

    fn atom(&mut self) -> Parsed<'a, Node> {
        let start = self.rest;
        let (len, node) = match *start {
            [b'^', ..] => (1, Node::Assert(Assertion::LineStart)),
            [b'$', ..] => (1, Node::Assert(Assertion::LineEnd)),
            [b'.', ..] => (1, one_of(ByteSet::NOT_NEWLINE)),
            _ if start.starts_with(b"[[:<:]]") => (7, Node::Assert(Assertion::WordStart)),
            _ if start.starts_with(b"[[:>:]]") => (7, Node::Assert(Assertion::WordEnd)),
            [b'[', ..] => return self.bracket().map(one_of),
            [b'\\', digit @ b'1'..=b'9', ..] => match self.groups.get(usize::from(digit - b'1')) {
                Some(Some(nodes)) => (2, Node::Again(nodes.clone())),
                _ => {
                    return fault(
                        &start[..2],
                        "this must refer to an earlier group that matches exactly once",
                    );
                }
            },
            [] | [b'\\'] => return fault(start, "the regex ends in a backslash"),
            [b'\\', byte, ..] => (2, self.literal(byte)),
            [byte, ..] => (1, self.literal(byte)),
        };
        self.rest = &start[len..];
        Ok(node)
    }

    fn literal(&self, byte: u8) -> Node {
        let mut set = ByteSet::default();
        self.add(&mut set, [byte]);
        one_of(set)
    }

    fn add(&self, set: &mut ByteSet, bytes: impl IntoIterator<Item = u8>) {
        for byte in bytes {
            set.insert(byte);
            if self.ignore_case && byte.is_ascii_alphabetic() {
                set.insert(byte ^ (b'a' - b'A'));
            }
        }
    }

    fn repetition(&mut self) -> Parsed<'a, (usize, usize)> {
        let (sign, rest) = self.rest.split_at(1);
        self.rest = rest;
        let (min, max) = match sign {
            b"*" => return Ok((0, UNBOUNDED)),
            b"+" => return Ok((1, UNBOUNDED)),
            b"?" => return Ok((0, 1)),
            _ => {
                let count = |rest: &mut &[u8]| take_number(rest).filter(|&count| count <= MAX_REPEAT);
                let min = count(&mut self.rest);
                match (eat(&mut self.rest, ","), self.rest.starts_with(b"}")) {
                    (false, _) => (min, min),
                    (true, true) => (min, Some(UNBOUNDED)),
                    (true, false) => (min, count(&mut self.rest)),
                }
            }
        };
        match (min, max, eat(&mut self.rest, "}")) {
            (Some(min), Some(max), true) if min <= max => Ok((min, max)),
            (Some(_), Some(_), false) => {
                fault(sign, "this '{' is never closed; as '}}' ends the regex, write {{(x{2})}} for {{x{2}}}")
            }
            _ => fault(sign, format!("a count is {{n}}, {{m,}} or {{m,n}}, with m <= n <= {MAX_REPEAT}")),
        }
    }

    fn bracket(&mut self) -> Parsed<'a, ByteSet> {
        let open = &self.rest[..1];
        self.rest = &self.rest[1..];
        let is_negated = eat(&mut self.rest, "^");
        let mut set = ByteSet::default();
        if let [first @ (b']' | b'-'), rest @ ..] = self.rest {
            set.insert(*first);
            self.rest = rest;
        }
        loop {
            if eat(&mut self.rest, "-]") {
                set.insert(b'-');
                break;
            }
            if eat(&mut self.rest, "]") {
                break;
            }
            self.bracket_term(&mut set, open)?;
        }
        Ok(if is_negated { set.negated() } else { set })
    }

    fn bracket_term(&mut self, set: &mut ByteSet, open: &'a [u8]) -> Parsed<'a, ()> {
        let start = self.rest;
        match *start {
            [b'[', b':', ..] => {
                self.rest = &start[2..];
                let name = take_while(&mut self.rest, |byte| byte.is_ascii_alphabetic());
                let Some(is_member) = named_class(name).filter(|_| eat(&mut self.rest, ":]")) else {
                    return fault(name, "expected a character class such as [:alpha:] or [:digit:]");
                };
                self.add(set, (0..128).filter(is_member));
            }
            [b'[', b'=', byte, b'=', b']', ..] => {
                self.rest = &start[5..];
                self.add(set, [byte]);
            }
            [b'[', b'=', ..] => return fault(&start[..2], "expected one character between '[=' and '=]'"),
            [b'-', ..] => {
                return fault(&start[..1], "put a '-' that is no range first or last in the brackets");
            }
            _ => {
                let low = self.bracket_byte(open)?;
                let is_range = !self.rest.starts_with(b"-]") && eat(&mut self.rest, "-");
                let high = if is_range { self.bracket_byte(open)? } else { low };
                if high < low {
                    return fault(&start[..start.len() - self.rest.len()], "this range runs backwards");
                }
                self.add(set, low..=high);
            }
        }
        Ok(())
    }

    fn bracket_byte(&mut self, open: &'a [u8]) -> Parsed<'a, u8> {
        let (len, byte) = match *self.rest {
            [] => return fault(open, "this '[' is never closed; write '\\[' to match one"),
            [b'[', b'.', byte, b'.', b']', ..] => (5, byte),
            [b'[', b'.', ..] => {
                return fault(&self.rest[..2], "expected one character between '[.' and '.]'");
            }
            [byte, ..] => (1, byte),
        };
        self.rest = &self.rest[len..];
        Ok(byte)
    }
}

fn one_of(set: ByteSet) -> Node {
    Node::Run { set, min: 1, max: 1 }
}

fn named_class(name: &[u8]) -> Option<fn(&u8) -> bool> {
    Some(match name {
        b"alnum" => u8::is_ascii_alphanumeric,
        b"alpha" => u8::is_ascii_alphabetic,
        b"blank" => |byte| matches!(byte, b' ' | b'\t'),
        b"cntrl" => u8::is_ascii_control,
        b"digit" => u8::is_ascii_digit,
        b"graph" => u8::is_ascii_graphic,
        b"lower" => u8::is_ascii_lowercase,
        b"print" => |byte| matches!(byte, b' '..=b'~'),
        b"punct" => u8::is_ascii_punctuation,
        b"space" => |byte| matches!(byte, b' ' | b'\t'..=b'\r'),
        b"upper" => u8::is_ascii_uppercase,
        b"xdigit" => u8::is_ascii_hexdigit,
        _ => return None,
    })
}
