//! The check prefixes of a test, and which of them to write a piece of output under.

use super::{Run, UpdateError};

const MAX_RUNS: usize = 256;
/// Choosing prefixes is an exact-cover problem. No real test comes near this many tries.
const MAX_TRIES: usize = 100_000;

/// A prefix is known by its place in [`Prefixes::names`].
pub type Prefix = usize;

pub struct Prefixes<'a> {
    pub names: Vec<&'a str>,
    /// For each run, in its order, which is the order of preference.
    pub of_run: Vec<Vec<Prefix>>,
    /// For each prefix.
    runs: Vec<Vec<usize>>,
}

impl<'a> Prefixes<'a> {
    pub fn new(runs: &'a [Run]) -> Result<Self, UpdateError> {
        if let Some(run) = runs.get(MAX_RUNS) {
            return Err(UpdateError { line: run.line, message: format!("more than {MAX_RUNS} RUN lines") });
        }
        let mut all = Self { names: Vec::new(), of_run: vec![Vec::new(); runs.len()], runs: Vec::new() };
        for (index, run) in runs.iter().enumerate() {
            run.options.validate_prefixes().map_err(|message| UpdateError { line: run.line, message })?;
            for name in run.options.prefixes() {
                let prefix = all.named(name).unwrap_or_else(|| {
                    all.names.push(name);
                    all.runs.push(Vec::new());
                    all.names.len() - 1
                });
                all.of_run[index].push(prefix);
                all.runs[prefix].push(index);
            }
        }
        Ok(all)
    }

    pub fn named(&self, name: &str) -> Option<Prefix> {
        self.names.iter().position(|known| *known == name)
    }

    pub fn runs(&self, prefix: Prefix) -> &[usize] {
        &self.runs[prefix]
    }

    pub fn share_a_run(&self, one: Prefix, other: Prefix) -> bool {
        self.runs[one].iter().any(|run| self.runs[other].contains(run))
    }

    /// Whether checks under `user` may use the variables that checks under `definer` define: every
    /// run of theirs must read those and, as LLVM's script has it, list that prefix no later.
    pub fn can_see(&self, user: Prefix, definer: Prefix) -> bool {
        let first_of_the_two =
            |run: usize| self.of_run[run].iter().find(|&&each| each == user || each == definer);
        self.runs[user].iter().all(|&run| first_of_the_two(run) == Some(&definer))
    }

    /// Usable prefixes such that each run in `needy` reads exactly one, and no other run reads any.
    pub fn cover(&self, needy: &[usize], is_usable: impl Fn(Prefix) -> bool) -> Option<Vec<Prefix>> {
        let usable: Vec<_> = (0..self.names.len()).map(is_usable).collect();
        self.cover_rest(needy, &usable, &mut { MAX_TRIES })
    }

    fn cover_rest(&self, needy: &[usize], usable: &[bool], tries: &mut usize) -> Option<Vec<Prefix>> {
        let Some(&run) = needy.first() else { return Some(Vec::new()) };
        self.of_run[run].iter().find_map(|&prefix| {
            *tries = tries.checked_sub(1)?;
            let served = &self.runs[prefix];
            (usable[prefix] && served.iter().all(|run| needy.contains(run))).then_some(())?;
            let rest: Vec<_> = needy.iter().copied().filter(|run| !served.contains(run)).collect();
            Some([vec![prefix], self.cover_rest(&rest, usable, tries)?].concat())
        })
    }
}
