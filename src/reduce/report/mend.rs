//! Mends IR that was cut out of a larger module: it drops what names missing metadata or attribute
//! groups, and declares missing globals. Every line keeps its number.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Found;
use crate::parser::{self, ParseError};

/// Each missing global costs another reading.
const MAX_DECLARATIONS: usize = 64;
const SHOWN_NAMES: usize = 6;

/// A string or a comment, which is left alone; or the number of a node or a group, with the words
/// that attach it.
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""[^"\n]*"|;.*|(?<kind>,? *![A-Za-z_][-A-Za-z_.0-9]* +)?(?<id>[!#][0-9]+)"#)
        .expect("the pattern is valid")
});

fn references(line: &str) -> impl Iterator<Item = &str> {
    REFERENCE.captures_iter(line).filter_map(|found| Some(found.name("id")?.as_str()))
}

/// The node or the group that a line defines.
fn defined_by(line: &str) -> Option<&str> {
    let (name, _) = line.strip_prefix("attributes ").unwrap_or(line).split_once('=')?;
    Some(name.trim()).filter(|name| name.starts_with(['!', '#']))
}

/// The nodes and groups that are named but not defined.
fn missing(source: &str) -> BTreeSet<&str> {
    let defined: FxHashSet<&str> = source.lines().filter_map(defined_by).collect();
    source.lines().flat_map(references).filter(|id| !defined.contains(id)).collect()
}

fn notes(missing: &BTreeSet<&str>) -> Vec<String> {
    let note = |(mark, what): (char, &str)| {
        let names: Vec<&str> = missing.iter().copied().filter(|id| id.starts_with(mark)).collect();
        let more = if names.len() > SHOWN_NAMES { ", ..." } else { "" };
        (!names.is_empty()).then(|| {
            format!(
                "dropped the uses of dangling {what}: {}{more}",
                names[..names.len().min(SHOWN_NAMES)].join(", ")
            )
        })
    };
    [('!', "metadata"), ('#', "attribute groups")].into_iter().filter_map(note).collect()
}

/// A missing attribute group is no error, but is worth a word.
pub fn notes_on_valid(source: &str) -> Vec<String> {
    notes(&missing(source).into_iter().filter(|id| id.starts_with('#')).collect())
}

pub fn read(source: String) -> Result<Found, (Vec<u8>, ParseError)> {
    let missing = missing(&source);
    let (mut notes, mut text) = (notes(&missing), without(&source, missing));
    for _ in 0..MAX_DECLARATIONS {
        let Err(error) = parser::parse(text.as_bytes()) else { break };
        let name = text.get(error.offset..error.offset + error.len).filter(|name| name.starts_with('@'));
        let Some(name) = name.filter(|_| error.message.ends_with("is not defined")) else { break };
        notes.push(format!("declared {name}, which was missing"));
        text += &match text[error.offset + error.len..].starts_with('(') {
            true => format!("declare void {name}(...)\n"),
            false => format!("{name} = external global [0 x i8]\n"),
        };
    }
    parser::parse(text.as_bytes()).map(|module| Found { module, notes }).map_err(|error| (text.into(), error))
}

/// `source` without any mention of the missing nodes, or of the nodes that name those.
fn without<'s>(source: &'s str, missing: BTreeSet<&'s str>) -> String {
    let mut users: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for (line, user) in source.lines().filter_map(|line| Some((line, defined_by(line)?))) {
        references(line).for_each(|id| users.entry(id).or_default().push(user));
    }
    let (mut broken, mut pending) = (FxHashSet::default(), Vec::from_iter(missing));
    while let Some(id) = pending.pop() {
        if broken.insert(id) {
            pending.extend(users.get(id).into_iter().flatten());
        }
    }
    let mend = |line: &str| {
        let detach = |found: &Captures| match found
            .name("id")
            .map(|id| id.as_str())
            .filter(|id| broken.contains(id))
        {
            Some(id) if id.starts_with('#') || found.name("kind").is_some() => String::new(),
            _ => found[0].to_string(),
        };
        let line = REFERENCE.replace_all(line, detach);
        // What still names one is a node, a debug record or a call that takes metadata.
        if references(&line).any(|id| broken.contains(id)) { "\n".into() } else { format!("{line}\n") }
    };
    source.lines().map(mend).collect()
}
