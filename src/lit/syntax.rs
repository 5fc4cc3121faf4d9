//! The shell language of RUN lines: words, quotes, redirections, `|`, `&&`, `||` and `;`.
//!
//! `%s` and its kin are put in as words are read, so no character of a path is ever syntax.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

/// What `%s`, `%S`, `%t` and `%T` stand for.
pub struct Places {
    /// Absolute.
    pub test: PathBuf,
    /// The test's own empty folder, in which its commands start.
    pub scratch: PathBuf,
}

impl Places {
    pub fn new(test: &Path, scratch: &Path) -> std::io::Result<Self> {
        Ok(Self { test: std::path::absolute(test)?, scratch: std::path::absolute(scratch)? })
    }

    /// The length and the value of the substitution that `text`, which follows a `%`, starts with.
    fn substitution(&self, text: &str) -> Option<(usize, OsString)> {
        let name = self.test.file_name().unwrap_or_default();
        let folder = self.test.parent().unwrap_or(Path::new("/"));
        let slash = usize::from(text.starts_with('/'));
        Some(match text.as_bytes()[slash..] {
            [b's', ..] => (slash + 1, self.test.clone().into()),
            [b'S' | b'p', ..] => (slash + 1, folder.into()),
            [b't', ..] => (slash + 1, self.scratch.join(name).with_added_extension("tmp").into()),
            [b'T', ..] => (slash + 1, self.scratch.clone().into()),
            _ => {
                let fixed = [("%", "%".as_ref()), ("{pathsep}", ":".as_ref()), ("basename_t", name)];
                let (key, value): (_, &OsStr) = fixed.into_iter().find(|(key, _)| text.starts_with(key))?;
                (key.len(), value.into())
            }
        })
    }
}

#[derive(Debug, Default)]
pub struct CommandList {
    pub pipelines: Vec<(When, Vec<Command>)>,
}

/// Whether a pipeline runs, given the status so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    Always,
    OnSuccess,
    OnFailure,
}

#[derive(Clone, Debug, Default)]
pub struct Command {
    /// Never empty.
    pub words: Vec<Word>,
    pub redirections: Vec<Redirection>,
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    pub text: OsString,
    /// The word as a file pattern, if it has a `*` or `?` outside quotes.
    pub glob: Option<String>,
}

/// Streams are numbered as in the shell: 0, 1 and 2.
#[derive(Clone, Debug, PartialEq)]
pub enum Redirection {
    Read(PathBuf),
    Write { stream: usize, path: PathBuf, append: bool },
    Duplicate { stream: usize, of: usize },
}

impl CommandList {
    pub fn parse(text: &str, places: &Places) -> Result<Self, String> {
        let mut parser = Parser { rest: text, places };
        let (mut list, mut when) = (Self::default(), When::Always);
        while when != When::Always || !parser.at_end() {
            let mut pipeline = vec![parser.command()?];
            while !parser.rest.starts_with("||") && parser.eat("|") {
                pipeline.push(parser.command()?);
            }
            list.pipelines.push((when, pipeline));
            let operators = [("&&", When::OnSuccess), ("||", When::OnFailure), (";", When::Always)];
            when = match operators.into_iter().find(|(operator, _)| parser.eat(operator)) {
                Some((_, when)) => when,
                None if parser.at_end() => break,
                None => return Err(needs_real_shell("a background job")),
            };
        }
        Ok(list)
    }
}

fn needs_real_shell(what: &str) -> String {
    format!("a RUN line cannot have {what}; quote it if it is text, or use sh -c '...'")
}

struct Parser<'a> {
    rest: &'a str,
    places: &'a Places,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    /// Skips blanks and a comment.
    fn at_end(&mut self) -> bool {
        self.rest = self.rest.trim_ascii_start();
        if self.rest.starts_with('#') {
            self.rest = "";
        }
        self.rest.is_empty()
    }

    fn command(&mut self) -> Result<Command, String> {
        let mut command = Command::default();
        while !self.at_end() && (!self.rest.starts_with(['|', '&', ';']) || self.rest.starts_with("&>")) {
            if command.words.is_empty() && self.rest.starts_with('(') {
                return Err(needs_real_shell("a subshell"));
            }
            if !self.redirection(&mut command.redirections)? {
                command.words.push(self.word()?);
            }
        }
        match self.rest {
            _ if !command.words.is_empty() => Ok(command),
            "" => Err("expected a command at the end of the line".into()),
            rest => Err(format!("expected a command before '{rest}'")),
        }
    }

    /// Tells whether there was one.
    fn redirection(&mut self, list: &mut Vec<Redirection>) -> Result<bool, String> {
        if self.rest.starts_with("<<") {
            return Err(needs_real_shell("a here-document"));
        }
        if self.eat("<") || self.eat("0<") {
            list.push(Redirection::Read(self.target()?));
            return Ok(true);
        }
        let Some(operator) = [">", "1>", "2>", "&>"].into_iter().find(|operator| self.eat(operator)) else {
            return Ok(false);
        };
        let stream = if operator == "2>" { 2 } else { 1 };
        let (append, has_ampersand) = (self.eat(">"), self.eat("&"));
        let path = self.target()?;
        list.push(match (path.to_str(), has_ampersand) {
            (Some("1"), true) | (Some("/dev/stdout"), _) => Redirection::Duplicate { stream, of: 1 },
            (Some("2"), true) | (Some("/dev/stderr"), _) => Redirection::Duplicate { stream, of: 2 },
            (Some("-"), true) => return Err(needs_real_shell("a closed stream")),
            _ => Redirection::Write { stream, path, append },
        });
        if operator == "&>" || (has_ampersand && matches!(list.last(), Some(Redirection::Write { .. }))) {
            list.push(Redirection::Duplicate { stream: 3 - stream, of: stream });
        }
        Ok(true)
    }

    fn target(&mut self) -> Result<PathBuf, String> {
        if self.at_end() || self.rest.starts_with(ends_word) {
            return Err("expected the name of a file after '<' or '>'".into());
        }
        Ok(self.word()?.text.into())
    }

    fn word(&mut self) -> Result<Word, String> {
        let (mut text, mut glob, mut is_glob) = (OsString::new(), String::new(), false);
        let mut quote = None;
        while let Some(c) = self.rest.chars().next().filter(|&c| quote.is_some() || !ends_word(c)) {
            self.rest = &self.rest[c.len_utf8()..];
            let piece: OsString = match (c, quote) {
                ('\'' | '"', None) => {
                    quote = Some(c);
                    continue;
                }
                _ if quote == Some(c) => {
                    quote = None;
                    continue;
                }
                ('*' | '?', None) => {
                    is_glob = true;
                    glob.push(c);
                    text.push(c.to_string());
                    continue;
                }
                ('`', None) => return Err(needs_real_shell("`...`")),
                ('$', None) if self.rest.starts_with('(') => return Err(needs_real_shell("$(...)")),
                ('%', _) => self.substitution(),
                ('\\', None | Some('"')) => self.escaped(quote.is_some()).to_string().into(),
                _ => c.to_string().into(),
            };
            glob += &glob::Pattern::escape(&piece.to_string_lossy());
            text.push(piece);
        }
        match quote {
            Some(quote) => Err(format!("a {quote} is never closed")),
            None => Ok(Word { text, glob: is_glob.then_some(glob) }),
        }
    }

    /// After a `%`.
    fn substitution(&mut self) -> OsString {
        let (len, value) = self.places.substitution(self.rest).unwrap_or((0, "%".into()));
        self.rest = &self.rest[len..];
        value
    }

    /// After a backslash. Between double quotes, most backslashes are text.
    fn escaped(&mut self, is_quoted: bool) -> char {
        let next = self.rest.chars().next().filter(|&c| !is_quoted || "\"\\$`".contains(c));
        self.rest = &self.rest[next.map_or(0, char::len_utf8)..];
        next.unwrap_or('\\')
    }
}

fn ends_word(c: char) -> bool {
    c.is_ascii_whitespace() || "|&;<>".contains(c)
}
