//! Names the variables so that as many old lines as possible stay as they were.
//!
//! Old and new lines are compared with their variables blanked out. Where two lines pair up, the
//! new one's variables inherit the old one's names. The rest are named after their values.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::checks::{Checks, Piece};
use super::layout::Layout;
use super::pairing::paired;
use super::prefixes::Prefix;

/// Stands for a variable in a [`Shape`].
const HOLE: char = '\0';

/// An old variable: its name, and how often that has been defined so far.
type Old<'a> = (&'a str, usize);

/// A line with holes, and what is in them.
struct Shape<T> {
    text: String,
    holes: Vec<T>,
}

/// Old names for variables, in the order in which they were found.
#[derive(Default)]
struct Inheritance<'a> {
    pairs: Vec<(usize, Old<'a>)>,
    names: FxHashMap<usize, Old<'a>>,
    heirs: FxHashMap<Old<'a>, usize>,
}

/// A name for each variable.
pub fn choose(checks: &Checks, layout: &Layout) -> Vec<String> {
    // The blocks of globals under one prefix are one list of old lines, so they go together.
    let mut groups = Vec::new();
    let mut places = FxHashMap::default();
    for block in &checks.blocks {
        let key = (block.function.as_str(), block.prefix);
        let place = *places.entry(key).or_insert_with(|| {
            groups.push((key, Vec::new()));
            groups.len() - 1
        });
        groups[place].1.extend(block.lines.iter().map(|(_, pieces)| new_shape(pieces)));
    }
    let inherited: Vec<_> =
        groups.iter().map(|(key, new)| inherit(&old_shapes(*key, checks, layout), new, checks)).collect();

    let mut naming = Naming {
        checks,
        names: vec![String::new(); checks.variables.len()],
        globals: FxHashMap::default(),
        locals: FxHashMap::default(),
        lives: vec![0..0; checks.variables.len()],
    };
    let is_global = |variable: &usize| checks.variables[*variable].global.is_some();
    let globals: Vec<_> = (0..checks.variables.len()).filter(is_global).collect();
    naming.name(&globals, inherited.iter().flatten().filter(|(variable, _)| is_global(variable)));
    for ((_, lines), inherited) in groups.iter().zip(&inherited) {
        let locals: Vec<_> = lines
            .iter()
            .flat_map(|line| &line.holes)
            .copied()
            .filter(|variable| !is_global(variable))
            .collect();
        naming.start_block(&locals);
        naming.name(&locals, inherited.iter());
    }
    naming.names
}

/// The old lines of a function under this prefix or, if it has moved, under one of the same run.
fn old_shapes<'a>(
    (function, prefix): (&str, Prefix),
    checks: &Checks,
    layout: &'a Layout,
) -> Vec<Shape<Old<'a>>> {
    let is_reset = layout.slots.iter().take(1).any(|slot| slot.settings.reset_variable_names);
    let related =
        (0..checks.prefixes.names.len()).filter(|&other| checks.prefixes.share_a_run(prefix, other));
    let lines =
        std::iter::once(prefix).chain(related).find_map(|prefix| layout.old.get(&(function.into(), prefix)));
    let mut definitions = FxHashMap::default();
    lines.filter(|_| !is_reset).into_iter().flatten().map(|line| old_shape(line, &mut definitions)).collect()
}

fn new_shape(pieces: &[Piece]) -> Shape<usize> {
    let (mut text, mut holes) = (String::new(), Vec::new());
    for piece in pieces {
        match piece {
            Piece::Text(part) => text += part,
            Piece::Variable(variable, _) => {
                text.push(HOLE);
                holes.push(*variable);
            }
        }
    }
    Shape { text: normalised(&text), holes }
}

fn old_shape<'a>(mut pattern: &'a str, definitions: &mut FxHashMap<&'a str, usize>) -> Shape<Old<'a>> {
    let (mut text, mut holes) = (String::new(), Vec::new());
    while let Some((before, rest)) = pattern.split_once("[[") {
        let inside = rest.trim_start_matches('[');
        let Some((block, after)) = inside.split_once("]]") else { break };
        text.extend([before, &rest[..rest.len() - inside.len()]]);
        let name = block.split(':').next().unwrap_or(block);
        if name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        {
            let count = definitions.entry(name).or_default();
            *count += usize::from(name != block);
            text.push(HOLE);
            holes.push((name, *count));
        }
        pattern = after;
    }
    Shape { text: normalised(&(text + pattern)), holes }
}

/// A label's `%` and `:` are inside its variable or outside, depending on its uses.
fn normalised(text: &str) -> String {
    text.trim().replace("%\0", "\0").replace("\0:", "\0")
}

fn inherit<'a>(old: &[Shape<Old<'a>>], new: &[Shape<usize>], checks: &Checks) -> Vec<(usize, Old<'a>)> {
    let default = |variable: &usize| checks.variables[*variable].default_name.as_str();
    let by_shape =
        paired(old.iter().map(|line| &line.text).collect(), new.iter().map(|line| &line.text).collect());
    let plain = Inheritance::from_pairs(&by_shape, old, new);
    if by_shape.len() == old.len().max(new.len()) {
        return plain.pairs;
    }
    // Many lines have one shape, so an added line can pair with its neighbour's old self. Pairing
    // first those whose names agree too mends that, unless the values have been renamed.
    let by_name = paired(
        old.iter()
            .map(|line| (&line.text, Vec::from_iter(line.holes.iter().map(|(name, _)| lasting_part(name)))))
            .collect(),
        new.iter()
            .map(|line| (&line.text, Vec::from_iter(line.holes.iter().map(default).map(lasting_part))))
            .collect(),
    );
    let guided = Inheritance::from_pairs(&[by_name, by_shape].concat(), old, new);
    let old_lines: FxHashSet<_> =
        old.iter().map(|line| (&line.text, Vec::from_iter(line.holes.iter().map(|old| old.0)))).collect();
    let unchanged = |inheritance: &Inheritance| {
        let name =
            |variable: &usize| inheritance.names.get(variable).map_or_else(|| default(variable), |old| old.0);
        new.iter()
            .filter(|line| old_lines.contains(&(&line.text, line.holes.iter().map(name).collect())))
            .count()
    };
    if unchanged(&plain) > unchanged(&guided) { plain.pairs } else { guided.pairs }
}

/// The numbers of unnamed values shift with every edit.
fn lasting_part(name: &str) -> &str {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    if matches!(stem, "TMP" | "BB" | "META" | "DBG" | "ATTR") { stem } else { name }
}

impl<'a> Inheritance<'a> {
    /// Lines that can stay whole go first.
    fn from_pairs(pairs: &[(usize, usize)], old: &[Shape<Old<'a>>], new: &[Shape<usize>]) -> Self {
        let holes = |&(old_line, new_line): &(usize, usize)| {
            new[new_line].holes.iter().copied().zip(old[old_line].holes.iter().copied())
        };
        let mut inheritance = Self::default();
        for pair in pairs {
            if holes(pair).all(|(variable, name)| inheritance.allows(variable, name)) {
                holes(pair).for_each(|(variable, name)| inheritance.offer(variable, name));
            }
        }
        pairs.iter().flat_map(holes).for_each(|(variable, name)| inheritance.offer(variable, name));
        inheritance
    }

    fn allows(&self, variable: usize, name: Old<'a>) -> bool {
        self.names.get(&variable).map_or(!self.heirs.contains_key(&name), |&own| own == name)
    }

    fn offer(&mut self, variable: usize, name: Old<'a>) {
        if !self.names.contains_key(&variable) && !self.heirs.contains_key(&name) {
            self.names.insert(variable, name);
            self.heirs.insert(name, variable);
            self.pairs.push((variable, name));
        }
    }
}

struct Naming<'a> {
    checks: &'a Checks<'a>,
    /// Empty until chosen.
    names: Vec<String>,
    /// The global variables that have each name.
    globals: FxHashMap<String, Vec<usize>>,
    /// The names in the block in hand, each with the end of its variable's life.
    locals: FxHashMap<String, usize>,
    /// Where each local variable is first and last used, counting uses from the start of its block.
    lives: Vec<Range<usize>>,
}

impl Naming<'_> {
    fn start_block(&mut self, uses: &[usize]) {
        self.locals = FxHashMap::default();
        for (place, &variable) in uses.iter().enumerate() {
            let life = &mut self.lives[variable];
            *life = if life.end == 0 { place } else { life.start }..place + 1;
        }
    }

    /// Each gets its old name if that is free, or else its default, or else that with a new number.
    fn name<'n>(&mut self, variables: &[usize], inherited: impl Iterator<Item = &'n (usize, Old<'n>)>) {
        let checks = self.checks;
        for &(variable, (name, _)) in inherited {
            // Old lines may define a name again once they are done with it, and so may we.
            if self.names[variable].is_empty()
                && self.locals.get(name).is_some_and(|&end| end <= self.lives[variable].start)
            {
                self.locals.remove(name);
            }
            self.offer(variable, name);
        }
        for &variable in variables {
            self.offer(variable, &checks.variables[variable].default_name);
        }
        let mut last_numbers = FxHashMap::<&str, u64>::default();
        for &variable in variables {
            let default = &checks.variables[variable].default_name;
            let stem = default.trim_end_matches(|c: char| c.is_ascii_digit());
            while self.names[variable].is_empty() {
                let number = last_numbers.entry(stem).or_default();
                *number = 1 + u64::from(default[stem.len()..].parse::<u32>().unwrap_or(0)).max(*number);
                self.offer(variable, &format!("{stem}{number}"));
            }
        }
    }

    fn offer(&mut self, variable: usize, name: &str) {
        let own = &self.checks.variables[variable];
        let clashes = |&other: &usize| {
            let other = &self.checks.variables[other];
            other.global != own.global && self.checks.prefixes.share_a_run(own.prefix, other.prefix)
        };
        let is_taken = || {
            self.locals.contains_key(name)
                || self.globals.get(name).is_some_and(|all| all.iter().any(clashes))
        };
        if !self.names[variable].is_empty() || is_taken() {
            return;
        }
        self.names[variable] = name.into();
        if own.global.is_some() {
            self.globals.entry(name.into()).or_default().push(variable);
        } else {
            self.locals.insert(name.into(), self.lives[variable].end);
        }
    }
}
