//! The conditions of REQUIRES, UNSUPPORTED, XFAIL and `%if`: features, `!`, `&&`, `||` and parentheses.

use std::env::consts::{ARCH, OS};

use regex::Regex;

const MAX_NESTING: usize = 64;

/// The names that are true in a condition.
#[derive(Clone)]
pub struct Features(Vec<String>);

impl Features {
    /// Those of this machine, and `extra`.
    pub fn new(extra: &[String]) -> Self {
        let (system, vendor) = if OS == "macos" { ("darwin", "apple") } else { (OS, "unknown") };
        let target = format!("target={ARCH}-{vendor}-{system}");
        let own = ["true".into(), "rustopt".into(), "shell".into(), format!("system-{system}"), target];
        Self([&own, extra].concat())
    }

    pub fn evaluate(&self, condition: &str) -> Result<bool, String> {
        let mut parser = Parser { rest: condition, features: self };
        let value = parser.any(0)?;
        match parser.rest.trim() {
            "" => Ok(value),
            rest => Err(format!("expected '&&' or '||' before '{rest}'")),
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    features: &'a Features,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn any(&mut self, depth: usize) -> Result<bool, String> {
        let mut value = self.all(depth)?;
        while self.eat("||") {
            value |= self.all(depth)?;
        }
        Ok(value)
    }

    fn all(&mut self, depth: usize) -> Result<bool, String> {
        let mut value = self.operand(depth)?;
        while self.eat("&&") {
            value &= self.operand(depth)?;
        }
        Ok(value)
    }

    fn operand(&mut self, depth: usize) -> Result<bool, String> {
        if depth == MAX_NESTING {
            Err(format!("the condition is nested more than {MAX_NESTING} deep"))
        } else if self.eat("!") {
            Ok(!self.operand(depth + 1)?)
        } else if self.eat("(") {
            let value = self.any(depth + 1)?;
            if self.eat(")") { Ok(value) } else { Err("the condition lacks a ')'".into()) }
        } else {
            self.feature()
        }
    }

    /// A name, parts of which may be `{{regexes}}`.
    fn feature(&mut self) -> Result<bool, String> {
        let (start, mut pattern) = (self.rest, String::new());
        loop {
            let is_end = |c: char| !c.is_ascii_alphanumeric() && !"-+=._".contains(c);
            let (text, rest) = self.rest.split_at(self.rest.find(is_end).unwrap_or(self.rest.len()));
            pattern += &regex::escape(text);
            self.rest = rest;
            let Some((inner, rest)) = rest.strip_prefix("{{").and_then(|rest| rest.split_once("}}")) else {
                break;
            };
            pattern += &format!("(?:{inner})");
            self.rest = rest;
        }
        let name = &start[..start.len() - self.rest.len()];
        if name.is_empty() {
            return Err(format!("expected the name of a feature at '{start}'"));
        }
        if !name.contains("{{") {
            return Ok(self.features.0.iter().any(|feature| feature == name));
        }
        let regex = Regex::new(&format!("^{pattern}$")).map_err(|cause| format!("in '{name}': {cause}"))?;
        Ok(self.features.0.iter().any(|feature| regex.is_match(feature)))
    }
}
