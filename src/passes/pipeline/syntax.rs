//! The grammar of `-passes=`, with no knowledge of the passes:
//!
//! ```text
//! list    = element ("," element)*
//! element = name ("<" params ">")* ["(" list ")"]
//! ```

use super::PipelineError;

/// opt's own pipelines nest five deep.
const MAX_NESTING: usize = 32;

pub(super) struct Element<'a> {
    /// The name with its parameters.
    pub head: &'a str,
    pub offset: usize,
    pub inner: Option<Vec<Element<'a>>>,
}

impl<'a> Element<'a> {
    /// The head without its last `<...>`, and what stood there.
    pub fn split_params(&self) -> (&'a str, &'a str) {
        let split = self.head.strip_suffix('>').and_then(|open| open.rsplit_once('<'));
        split.unwrap_or((self.head, ""))
    }

    pub fn error(&self, message: String, help: Option<String>) -> PipelineError {
        PipelineError { offset: self.offset, len: self.head.len(), message, help }
    }
}

pub(super) fn parse(text: &str) -> Result<Vec<Element<'_>>, PipelineError> {
    let mut reader = Reader { text, rest: text.trim_start() };
    let elements = reader.list(0)?;
    if reader.rest.is_empty() { Ok(elements) } else { Err(reader.error("expected ',' between passes")) }
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn list(&mut self, depth: usize) -> Result<Vec<Element<'a>>, PipelineError> {
        if depth > MAX_NESTING {
            return Err(self.error(&format!("the pipeline nests more than {MAX_NESTING} deep")));
        }
        let mut elements = Vec::new();
        let is_empty = self.rest.is_empty() || self.rest.starts_with(')');
        while !is_empty && (elements.is_empty() || self.eat(',')) {
            let (offset, head) = (self.offset(), self.head()?);
            let inner = self.eat('(').then(|| self.list(depth + 1)).transpose()?;
            if inner.is_some() && !self.eat(')') {
                return Err(self.error(&format!("expected ')' to close '{head}('")));
            }
            elements.push(Element { head, offset, inner });
        }
        Ok(elements)
    }

    fn head(&mut self) -> Result<&'a str, PipelineError> {
        let start = self.rest;
        self.rest = start.trim_start_matches(|c: char| !",()<>".contains(c) && !c.is_whitespace());
        if self.rest.len() == start.len() {
            return Err(self.error("expected the name of a pass"));
        }
        while self.rest.starts_with('<') {
            self.rest = self.rest.split_once('>').ok_or_else(|| self.error("this '<' has no '>'"))?.1;
        }
        let head = &start[..start.len() - self.rest.len()];
        self.rest = self.rest.trim_start();
        Ok(head)
    }

    fn eat(&mut self, mark: char) -> bool {
        self.rest.strip_prefix(mark).inspect(|after| self.rest = after.trim_start()).is_some()
    }

    fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    fn error(&self, message: &str) -> PipelineError {
        let len = self.rest.chars().next().map_or(0, char::len_utf8);
        PipelineError { offset: self.offset(), len, message: message.into(), help: None }
    }
}
