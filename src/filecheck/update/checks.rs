//! Plans the blocks of CHECK lines for each slot, ties their values to variables, and renders them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{GLOBALS_FENCE, Layout, Slot, SlotKind};
use super::output::{GlobalKind, Line, Output};
use super::prefixes::{Prefix, Prefixes};
use super::settings::CheckGlobals;
use super::values::{Key, Token, Value};
use super::{Run, Settings, UpdateError};

pub struct Checks<'a> {
    pub blocks: Vec<Block>,
    pub variables: Vec<Variable>,
    pub prefixes: &'a Prefixes<'a>,
    runs: &'a [Run],
    /// The variables of each global value. Prefixes that cannot see each other each have one.
    globals: FxHashMap<(char, String), Vec<usize>>,
}

/// The checks of one function, or of one kind of global, under one prefix.
pub struct Block {
    slot: usize,
    /// Empty for globals.
    pub function: String,
    pub prefix: Prefix,
    /// Each with what follows the prefix.
    pub lines: Vec<(&'static str, Vec<Piece>)>,
}

pub enum Piece {
    Text(String),
    /// With a regex where it is defined.
    Variable(usize, Option<&'static str>),
}

pub struct Variable {
    pub default_name: String,
    pub prefix: Prefix,
    /// The sigil and the number, if it lasts beyond its block.
    pub global: Option<(char, String)>,
}

impl<'a> Checks<'a> {
    pub fn plan(layout: &Layout, runs: &'a [Run], prefixes: &'a Prefixes<'a>) -> Result<Self, UpdateError> {
        let texts: Vec<_> = runs.iter().map(|run| String::from_utf8_lossy(&run.output)).collect();
        let outputs: Vec<_> = texts.iter().map(|text| Output::read(text)).collect();
        let mut checks =
            Self { blocks: Vec::new(), variables: Vec::new(), prefixes, runs, globals: FxHashMap::default() };
        for (index, Slot { kind, line, settings, .. }) in layout.slots.iter().enumerate() {
            let result = match kind {
                SlotKind::Function(name) => checks.function(index, name, &outputs, settings),
                SlotKind::AllFunctions => {
                    let mut seen = FxHashSet::default();
                    let mut names =
                        outputs.iter().flat_map(|output| &output.names).filter(|name| seen.insert(**name));
                    names.try_for_each(|name| checks.function(index, name, &outputs, settings))
                }
                SlotKind::GlobalsBefore => checks.globals(index, GlobalKind::Variable, &outputs, settings),
                SlotKind::GlobalsAfter => [GlobalKind::Attributes, GlobalKind::Metadata]
                    .into_iter()
                    .try_for_each(|kind| checks.globals(index, kind, &outputs, settings)),
            };
            result.map_err(|message| UpdateError { line: *line, message })?;
        }
        Ok(checks)
    }

    fn function(
        &mut self,
        slot: usize,
        name: &str,
        outputs: &[Output],
        settings: &Settings,
    ) -> Result<(), String> {
        let lines: Vec<_> =
            outputs.iter().map(|output| output.function(name, settings).unwrap_or_default()).collect();
        let needy: Vec<_> = (0..lines.len()).filter(|&run| !lines[run].is_empty()).collect();
        let chosen = self.prefixes.cover(&needy, |prefix| self.dissenter(prefix, &lines).is_none());
        for prefix in chosen.ok_or_else(|| self.conflict(&format!("@{name}"), &lines))? {
            self.add(slot, name, prefix, &lines[self.prefixes.runs(prefix)[0]], settings);
        }
        Ok(())
    }

    fn globals(
        &mut self,
        slot: usize,
        kind: GlobalKind,
        outputs: &[Output],
        settings: &Settings,
    ) -> Result<(), String> {
        match settings.check_globals() {
            CheckGlobals::None => return Ok(()),
            CheckGlobals::Smart if kind != GlobalKind::Metadata => return Ok(()),
            _ => {}
        }
        let lines: Vec<_> = outputs.iter().map(|output| output.globals(kind, settings)).collect();
        let wanted = |run: usize, prefix| match settings.check_globals() {
            CheckGlobals::Smart => self.referred_to(&lines[run], prefix),
            _ => lines[run].clone(),
        };
        let prefixes = self.prefixes;
        let has_any =
            |&run: &usize| prefixes.of_run[run].iter().any(|&prefix| !wanted(run, prefix).is_empty());
        let needy: Vec<_> = (0..lines.len()).filter(has_any).collect();
        let agreed = |prefix| {
            let mut each = prefixes.runs(prefix).iter().map(|&run| wanted(run, prefix));
            each.next().filter(|first| !first.is_empty() && each.all(|other| other == *first))
        };
        // Runs that differ only in what is not checked may still share a prefix, as a last resort.
        let chosen = prefixes
            .cover(&needy, |prefix| self.dissenter(prefix, &lines).is_none() && agreed(prefix).is_some());
        let chosen = chosen.or_else(|| prefixes.cover(&needy, |prefix| agreed(prefix).is_some()));
        let chosen =
            chosen.ok_or_else(|| self.conflict("the globals, attribute groups or metadata", &lines))?;
        let blocks: Vec<_> =
            chosen.into_iter().filter_map(|prefix| Some((prefix, agreed(prefix)?))).collect();
        for (prefix, lines) in blocks {
            self.add(slot, "", prefix, &lines, settings);
        }
        Ok(())
    }

    /// The definitions among `lines` that checks so far refer to, directly or not.
    fn referred_to<'l>(&self, lines: &[Line<'l>], prefix: Prefix) -> Vec<Line<'l>> {
        let defined = |line: &Line<'l>| values(line).next().map(|value| value.key);
        let definitions: FxHashMap<_, _> =
            lines.iter().filter_map(|line| Some((defined(line)?, line))).collect();
        let mut pending: Vec<_> =
            lines.iter().filter_map(defined).filter(|&key| self.visible(key, prefix).is_some()).collect();
        let mut reached = FxHashSet::default();
        while let Some(key) = pending.pop() {
            if reached.insert(key) {
                pending.extend(
                    definitions.get(&key).into_iter().flat_map(|line| values(line)).map(|value| value.key),
                );
            }
        }
        lines.iter().filter(|line| defined(line).is_some_and(|key| reached.contains(&key))).cloned().collect()
    }

    fn visible(&self, (sigil, name): Key, prefix: Prefix) -> Option<usize> {
        let mut known = self.globals.get(&(sigil, name.into()))?.iter().copied();
        known.rfind(|&variable| self.prefixes.can_see(prefix, self.variables[variable].prefix))
    }

    /// A run of `prefix` whose lines differ from those of its first run.
    fn dissenter(&self, prefix: Prefix, lines: &[Vec<Line>]) -> Option<usize> {
        let runs = self.prefixes.runs(prefix);
        runs[1..].iter().copied().find(|&run| lines[run] != lines[runs[0]])
    }

    fn conflict(&self, what: &str, lines: &[Vec<Line>]) -> String {
        let advice = "give each a prefix of its own too, as in --check-prefixes=CHECK,FIRST";
        let mut prefixes = 0..self.prefixes.names.len();
        let Some((prefix, other)) =
            prefixes.find_map(|prefix| Some((prefix, self.dissenter(prefix, lines)?)))
        else {
            return format!("no choice of prefixes checks {what} once for each RUN line: {advice}");
        };
        let [one, other] = [self.prefixes.runs(prefix)[0], other].map(|run| self.runs[run].line);
        let name = self.prefixes.names[prefix];
        format!(
            "the RUN lines at {one} and {other} share the prefix {name}, but conflict on {what}: {advice}"
        )
    }

    fn add(&mut self, slot: usize, function: &str, prefix: Prefix, lines: &[Line], settings: &Settings) {
        let with_form =
            |is_label| lines.iter().flat_map(values).filter(move |value| value.is_label == is_label);
        let labels: FxHashSet<_> = with_form(true).map(|value| value.key).collect();
        let used_labels: FxHashSet<_> =
            with_form(false).map(|value| value.key).filter(|key| labels.contains(key)).collect();
        let mut locals = FxHashMap::default();
        let mut block = Block { slot, function: function.into(), prefix, lines: Vec::new() };
        for line in lines {
            let mut pieces = Vec::new();
            for token in &line.tokens {
                match token {
                    Token::Text(text) => pieces.push(Piece::Text(text.clone())),
                    Token::Value(value) => {
                        let (before, regex, after) = spelling(value, used_labels.contains(&value.key));
                        let (variable, is_new) = self.variable(value, prefix, &mut locals, settings);
                        let piece = Piece::Variable(variable, is_new.then_some(regex));
                        pieces.extend([Piece::Text(before.into()), piece, Piece::Text(after.into())]);
                    }
                }
            }
            block.lines.push((line.suffix, pieces));
        }
        self.blocks.push(block);
    }

    /// Also tells whether the variable is new.
    fn variable<'l>(
        &mut self,
        value: &Value<'l>,
        prefix: Prefix,
        locals: &mut FxHashMap<Key<'l>, usize>,
        settings: &Settings,
    ) -> (usize, bool) {
        let is_local = matches!(value.key.0, '%' | ':');
        if let Some(known) =
            if is_local { locals.get(&value.key).copied() } else { self.visible(value.key, prefix) }
        {
            return (known, false);
        }
        let (new, global) =
            (self.variables.len(), (!is_local).then(|| (value.key.0, value.key.1.to_string())));
        match &global {
            Some(key) => self.globals.entry(key.clone()).or_default().push(new),
            None => drop(locals.insert(value.key, new)),
        }
        self.variables.push(Variable { default_name: value.default_name(settings), prefix, global });
        (new, true)
    }

    /// The lines for each slot, with the prefix of each that is a check. `names` is by variable.
    pub fn render(&self, layout: &Layout, names: &[String]) -> Vec<Vec<(Option<Prefix>, String)>> {
        let mut slots = vec![Vec::new(); layout.slots.len()];
        for block in &self.blocks {
            let lines = &mut slots[block.slot];
            let is_global = block.function.is_empty();
            let separator = (None, if is_global { GLOBALS_FENCE } else { ";" }.to_string());
            let is_in_list = matches!(layout.slots[block.slot].kind, SlotKind::AllFunctions);
            if (is_global && lines.is_empty()) || (is_in_list && !lines.is_empty()) {
                lines.push(separator.clone());
            }
            let old = layout.old.get(&(block.function.clone(), block.prefix));
            let old: FxHashSet<_> = old.into_iter().flatten().map(String::as_str).collect();
            for (suffix, pieces) in &block.lines {
                let pattern = render_pattern(pieces, names);
                // Older versions of LLVM's script indented the cases of a switch like instructions.
                let flat = format!("    {}", pattern.trim_start());
                let pattern =
                    if *suffix == "-NEXT:  " && old.contains(flat.as_str()) { &flat[2..] } else { &pattern };
                lines.push((
                    Some(block.prefix),
                    format!("; {}{suffix}{pattern}", self.prefixes.names[block.prefix]),
                ));
            }
            lines.push(separator);
        }
        slots
    }
}

fn values<'a, 'l>(line: &'a Line<'l>) -> impl Iterator<Item = &'a Value<'l>> {
    line.tokens.iter().filter_map(|token| if let Token::Value(value) = token { Some(value) } else { None })
}

/// The text before a value's variable, the regex that defines it, and the text after it.
fn spelling(value: &Value, is_used_label: bool) -> (&'static str, &'static str, &'static str) {
    match (value.key.0, value.is_label, is_used_label) {
        ('@', ..) => ("@", "[0-9]+", ""),
        ('#', ..) => ("#", "[0-9]+", ""),
        ('!', ..) => ("", "![0-9]+", ""),
        (_, true, true) => ("", ".*", ":"),
        (_, true, false) => ("", ".*:", ""),
        (_, false, true) => ("%", ".*", ""),
        (_, false, false) => ("", "%.*", ""),
    }
}

fn render_pattern(pieces: &[Piece], names: &[String]) -> String {
    let mut text = String::new();
    for piece in pieces {
        match piece {
            Piece::Text(part) => text += part,
            Piece::Variable(variable, None) => text.extend(["[[", &names[*variable], "]]"]),
            Piece::Variable(variable, Some(regex)) => {
                text.extend(["[[", &names[*variable], ":", regex, "]]"])
            }
        }
    }
    text
}
