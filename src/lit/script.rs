//! Reads a test's directives: RUN, DEFINE, REDEFINE, REQUIRES, UNSUPPORTED, XFAIL and ALLOW_RETRIES.

use super::macros::{Definitions, with_line_numbers};
use super::{CommandList, Features, Places};

#[derive(Default)]
pub struct Script {
    pub run_lines: Vec<RunLine>,
    /// The directive that rules the test out here.
    pub unsupported: Option<String>,
    pub is_expected_to_fail: bool,
    pub retries: u8,
}

pub struct RunLine {
    /// From one. The first, if it is continued.
    pub line: usize,
    /// With its continuations, and definitions expanded.
    pub text: String,
}

#[derive(Debug, PartialEq)]
pub struct ScriptError {
    pub line: usize,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Keyword {
    Run,
    Redefine,
    Define,
    Requires,
    Unsupported,
    Xfail,
    AllowRetries,
}

/// `REDEFINE` comes before `DEFINE`, which it ends with.
const KEYWORDS: [(&str, Keyword); 7] = [
    ("RUN", Keyword::Run),
    ("REDEFINE", Keyword::Redefine),
    ("DEFINE", Keyword::Define),
    ("REQUIRES", Keyword::Requires),
    ("UNSUPPORTED", Keyword::Unsupported),
    ("XFAIL", Keyword::Xfail),
    ("ALLOW_RETRIES", Keyword::AllowRetries),
];

struct Directive {
    keyword: Keyword,
    line: usize,
    text: String,
}

impl Script {
    pub fn parse(source: &[u8], features: &Features) -> Result<Self, ScriptError> {
        let (mut script, mut definitions) = (Self::default(), Definitions::default());
        for directive in directives(source)? {
            let line = directive.line;
            script
                .add(directive, &mut definitions, features)
                .map_err(|message| ScriptError { line, message })?;
        }
        Ok(script)
    }

    fn add(
        &mut self,
        directive: Directive,
        definitions: &mut Definitions,
        features: &Features,
    ) -> Result<(), String> {
        let Directive { keyword, line, text } = directive;
        let conditions = || text.split(',').map(str::trim).filter(|condition| !condition.is_empty());
        match keyword {
            Keyword::Run => self.run_lines.push(RunLine { line, text: definitions.expand(&text, features)? }),
            Keyword::Define | Keyword::Redefine => definitions.define(&text, keyword == Keyword::Redefine)?,
            Keyword::Requires | Keyword::Unsupported => {
                for condition in conditions() {
                    match (keyword, features.evaluate(condition)?) {
                        (Keyword::Requires, false) => {
                            self.unsupported = Some(format!("it requires {condition}"))
                        }
                        (Keyword::Unsupported, true) => {
                            self.unsupported = Some(format!("it rules out {condition}"))
                        }
                        _ => {}
                    }
                }
            }
            Keyword::Xfail => {
                for condition in conditions() {
                    self.is_expected_to_fail |= condition == "*" || features.evaluate(condition)?;
                }
            }
            Keyword::AllowRetries => {
                self.retries = text.parse().map_err(|_| "expected a number up to 255")?
            }
        }
        Ok(())
    }
}

impl RunLine {
    pub fn parse(&self, places: &Places) -> Result<CommandList, ScriptError> {
        CommandList::parse(&self.text, places).map_err(|message| ScriptError { line: self.line, message })
    }
}

/// With each line that ends in a backslash joined to the next of its kind.
fn directives(source: &[u8]) -> Result<Vec<Directive>, ScriptError> {
    let mut directives: Vec<Directive> = Vec::new();
    // The directives that wait for their next line.
    let mut open: Vec<usize> = Vec::new();
    for (text, line) in source.split(|&byte| byte == b'\n').zip(1..) {
        let Some((keyword, rest)) = find_keyword(text) else {
            if text.trim_ascii_end().ends_with(b"END.") {
                break;
            }
            continue;
        };
        let not_text = |_| ScriptError { line, message: "the directive is not UTF-8".into() };
        let text = with_line_numbers(str::from_utf8(rest).map_err(not_text)?.trim(), line);
        if text.contains('\r') {
            return Err(ScriptError {
                line,
                message: "a line ends in a lone CR; save the file with LF or CRLF".into(),
            });
        }
        let index = match open.iter().position(|&index| directives[index].keyword == keyword) {
            Some(position) => open.remove(position),
            None => {
                directives.push(Directive { keyword, line, text: String::new() });
                directives.len() - 1
            }
        };
        match text.strip_suffix('\\') {
            Some(start) => {
                directives[index].text += &format!("{} ", start.trim_end());
                open.push(index);
            }
            None => directives[index].text += &text,
        }
    }
    match open.first() {
        Some(&index) => {
            let message = "this directive ends in '\\', but no line continues it".into();
            Err(ScriptError { line: directives[index].line, message })
        }
        None => Ok(directives),
    }
}

/// The first keyword of a line, and what follows its colon.
fn find_keyword(line: &[u8]) -> Option<(Keyword, &[u8])> {
    memchr::memchr_iter(b':', line).find_map(|colon| {
        let (_, keyword) = KEYWORDS.iter().find(|(name, _)| line[..colon].ends_with(name.as_bytes()))?;
        Some((*keyword, &line[colon + 1..]))
    })
}
