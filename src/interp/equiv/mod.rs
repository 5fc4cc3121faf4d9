//! Tests whether one version of a module refines another: whether, on each input where the first is
//! defined, the second gives the same result, memory and order of events. It is testing, not proof.
//!
//! | Part | Job |
//! |---|---|
//! | `input`, `generate` | What a run starts from, and making that up |
//! | `trace`, `stand_in` | What a run does that can be seen, with stand-ins for external functions |
//! | `refine` | The first difference between two traces |
//! | `trial`, `audit` | One input on both versions, and ruling out that the first was free to differ |
//! | `search`, `explore`, `steer`, `changes` | Many inputs, aimed at the code that changed |
//!
//! **Invariant:** a difference is reported only if the first version is defined on that input, and
//! behaves alike however its open choices are settled. Any doubt drops the run.

mod audit;
mod changes;
mod explore;
mod generate;
mod input;
mod refine;
mod report;
mod search;
mod stand_in;
mod steer;
mod trace;
mod trial;

use rustc_hash::FxHashMap;

pub use report::{Comparison, Difference, FunctionReport, Symptom, Tally, Verdict};

use super::addresses::AddressBook;
use super::machine::{Limits, Machine};
use super::program::{Bodies, Program};
use crate::ir::{Context, Function, Global, Linkage, Module};
use search::Search;

const LIMITS: Limits = Limits { steps: 0, depth: 2000, memory: 256 << 20 };

/// Some functions, and the context that they are in. Any other function is external.
#[derive(Clone, Copy)]
pub struct Version<'m> {
    pub cx: &'m Context,
    pub functions: &'m [Function],
}

impl<'m> From<&'m Module> for Version<'m> {
    fn from(module: &'m Module) -> Self {
        Self { cx: &module.cx, functions: &module.functions }
    }
}

/// How hard to look. Effort is counted in steps, so the result is the same on any machine.
#[derive(Clone, Debug)]
pub struct Options {
    pub seed: u64,
    /// For each function that changed. Any other gets an eighth.
    pub runs: usize,
    /// For an ordinary run.
    pub steps: u64,
    /// For longer runs, if no ordinary one ends, and before a loop is called endless. All functions
    /// but `main` share a few times this.
    pub patience: u64,
    /// The functions to run, or all if this is empty.
    pub functions: Vec<Vec<u8>>,
    /// Whether to run the functions that did not change, other than `main`.
    pub runs_unchanged: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: 0,
            runs: 300,
            steps: 100_000,
            patience: 60_000_000,
            functions: Vec::new(),
            runs_unchanged: true,
        }
    }
}

impl<'m> Version<'m> {
    /// An unnamed function goes by its place among those.
    fn by_name(self) -> Vec<(Vec<u8>, &'m Function)> {
        let mut unnamed = 0..;
        let name = |func: &'m Function| match &self.cx[self.cx[func.global()].name] {
            [] => (unnamed.next().unwrap_or(0).to_string().into(), func),
            name => (name.to_vec(), func),
        };
        self.functions.iter().map(name).collect()
    }

    /// A body that the other version merely declares must be a stand-in on both sides.
    fn bodies(self, other: Version) -> Bodies<'m> {
        let defined: rustc_hash::FxHashSet<Global> = other.functions.iter().map(Function::global).collect();
        let is_only_declared = |func: &&Function| {
            other
                .cx
                .find_global(&self.cx[self.cx[func.global()].name])
                .is_some_and(|twin| !defined.contains(&twin))
        };
        self.functions
            .iter()
            .filter(|func| !is_only_declared(func))
            .map(|func| (func.global(), func))
            .collect()
    }
}

/// Stops at the first difference. Both versions are valid.
pub fn compare<'m>(
    before: impl Into<Version<'m>>,
    after: impl Into<Version<'m>>,
    options: &Options,
) -> Comparison {
    let (before, after) = (before.into(), after.into());
    let twins: FxHashMap<_, _> = after.by_name().into_iter().collect();
    let mut pairs = before.by_name();
    pairs.retain(|(name, _)| options.functions.is_empty() || options.functions.contains(name));
    // A difference in a small function makes a better report than its echo in `main`.
    pairs.sort_by_key(|(name, _)| name == b"main");

    let mut book = AddressBook::new(before.cx.data_layout.pointer_bits(0));
    let mut old = Program::new(before.cx, before.bodies(after), true);
    let mut new = Program::new(after.cx, after.bodies(before), false);
    old.link(pairs.iter().map(|(_, func)| func.global()), &mut book);
    new.link(pairs.iter().filter_map(|(name, _)| Some(twins.get(name)?.global())), &mut book);
    old.link_shared_variables(&mut book);
    new.link_shared_variables(&mut book);
    let machines =
        [&old, &new].map(|program| Machine::new(program, program.memory(&book, 2, LIMITS.memory), LIMITS));

    let mut search = Search::new(machines, options);
    for (name, func) in pairs {
        let is_discardable =
            !matches!(before.cx[func.global()].linkage, Linkage::External | Linkage::Weak | Linkage::WeakOdr);
        let codes =
            old.code_of(func.global()).zip(twins.get(&name).and_then(|twin| new.code_of(twin.global())));
        if search.function(&name, codes.map(Into::into), is_discardable).is_break() {
            break;
        }
    }
    search.finish()
}
