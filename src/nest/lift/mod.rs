//! From control flow to a [`Nest`].
//!
//! `walk` follows the blocks and lists what it meets as [`Event`]s, with help from `count`, which
//! finds each loop's span, and `evolution`, which gives values as polynomials. `sources` then
//! decides what can be recomputed, `steps` spells out what the phis do, `variables` gives the
//! remaining values storage, and `statements` groups the steps.

mod conditions;
mod count;
mod evolution;
mod hoist;
mod places;
mod reductions;
mod rows;
mod scene;
mod sources;
mod statements;
mod steps;
mod variables;
mod walk;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::evolution::Form;
pub use self::scene::Scene;
use super::domain::Domain;
use super::facts::Facts;
use super::model::{Branchy, CountedLoop, Nest, Table};
use super::poly::Var;
use super::refusal::Refusal;
use crate::analysis::Loop;
use crate::analysis::conditions::Conditions;
use crate::analysis::effects::{Effects, is_speculatable};
use crate::ir::{Block, Context, Function, Inst, Opcode, Value};

/// The most instructions in one region.
pub const MAX_INSTRUCTIONS: usize = 1500;
/// The most loops in one region, at all depths.
pub const MAX_LOOPS: usize = 48;
/// The deepest nest.
pub const MAX_DEPTH: usize = 10;

pub struct Lifted {
    pub nest: Nest,
    /// The loops that stayed whole inside a statement, and why.
    pub opaque: Vec<(Loop, Refusal)>,
    /// What kept the region from going on.
    pub end: Option<Refusal>,
}

/// Lifts `first` and the loops that follow it, `most` at the most.
pub fn lift(scene: &Scene, first: Loop, most: usize, may_assume: bool) -> Result<Lifted, Refusal> {
    let entry = scene.loops.preheader(scene.func, first).ok_or(Refusal::NotSimplified)?;
    scene.check_loop(first)?;
    // An irreducible cycle could lead from the end of a longer region back into its middle.
    let (mut most, mut opaque) = (if scene.is_reducible { most } else { 1 }, Vec::new());
    let mut may_watch = may_assume;
    loop {
        let mut lifter = Lifter { may_watch, ..Lifter::new(scene, entry, may_assume, &opaque) };
        let outcome =
            lifter.walk_region(first, most).and_then(|end| Ok((lifter.finish(end.exit)?, end.reason)));
        let roots = lifter.roots.len();
        match outcome {
            Ok((nest, end)) => return Ok(Lifted { nest, opaque, end }),
            Err(Setback { refusal: Refusal::Dependence { .. }, .. }) if may_watch => may_watch = false,
            Err(Setback { lp: None, refusal: Refusal::TooLarge }) if roots > 1 => most = roots / 2,
            Err(Setback { lp: Some(lp), refusal }) if lp != first => opaque.push((lp, refusal)),
            Err(setback) => return Err(setback.refusal),
        }
    }
}

/// Lifting starts again with `lp` kept whole, if there is such a loop to blame.
struct Setback {
    lp: Option<Loop>,
    refusal: Refusal,
}

impl From<Refusal> for Setback {
    fn from(refusal: Refusal) -> Self {
        Self { lp: None, refusal }
    }
}

/// The body of a loop or of a guard, or the region itself, which is scope 0.
struct Scope {
    parent: usize,
    kind: ScopeKind,
    domain: Rc<Domain>,
}

enum ScopeKind {
    Region,
    Loop(Var),
    /// Code that runs under an affine condition, and the phis that follow it.
    Guard(Vec<Merge>),
}

/// A phi, with what it is handed before a scope and at the end of the scope.
#[derive(Clone, Copy)]
struct Merge {
    phi: Inst,
    before: Value,
    after: Value,
}

enum Event {
    Inst(Inst),
    Debug(Inst),
    Branchy(Rc<Branchy>),
    Enter(usize),
    Leave(usize),
}

/// Where the walk met an instruction.
#[derive(Clone, Copy)]
struct Site {
    scope: usize,
    /// How many events came before.
    time: usize,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Plain,
    /// A load or a division that runs before the nest instead.
    Hoisted,
    InBranchy,
    HeaderPhi(Var),
    GuardPhi,
    Same(Value),
}

struct Lifter<'a> {
    scene: &'a Scene<'a>,
    cx: &'a Context,
    func: &'a Function,
    entry: Block,
    opaque: &'a [(Loop, Refusal)],
    known: Conditions,
    facts: Facts,
    /// Each outermost loop, and how many events came before it.
    roots: Vec<(Loop, usize)>,
    loops: Vec<CountedLoop>,
    scopes: Vec<Scope>,
    /// Each with the scope that it is in.
    events: Vec<(Event, usize)>,
    sites: FxHashMap<Inst, Site>,
    walked: Vec<Block>,
    /// The edges that are assumed not to be taken.
    untaken: Vec<(Block, Block)>,
    /// Whatever writes memory in the outermost loops so far, and between them.
    writers: Vec<Inst>,
    may_watch: bool,
    /// Each hoisted load, with each writer that may change it.
    watched: Vec<(Inst, Inst)>,
    tables: Vec<Table>,
    forms: FxHashMap<Value, Option<Form>>,
    /// How far a value is past a phi, by so many steps at most.
    distances: FxHashMap<(Inst, Inst, u32), Option<Form>>,
    invariants: RefCell<FxHashMap<Inst, bool>>,
}

impl<'a> Lifter<'a> {
    fn new(scene: &'a Scene<'a>, entry: Block, may_assume: bool, opaque: &'a [(Loop, Refusal)]) -> Self {
        let (cx, func) = (scene.cx, scene.func);
        let mut lifter = Self {
            scene,
            cx,
            func,
            entry,
            opaque,
            known: Conditions::before(cx, func, &scene.dominators, func.terminator(entry)),
            facts: Facts::new(false),
            roots: Vec::new(),
            loops: Vec::new(),
            scopes: vec![Scope { parent: 0, kind: ScopeKind::Region, domain: Rc::default() }],
            events: Vec::new(),
            sites: FxHashMap::default(),
            walked: Vec::new(),
            untaken: Vec::new(),
            writers: Vec::new(),
            may_watch: false,
            watched: Vec::new(),
            tables: Vec::new(),
            forms: FxHashMap::default(),
            distances: FxHashMap::default(),
            invariants: RefCell::default(),
        };
        lifter.learn_known_conditions();
        lifter.facts.may_assume = may_assume;
        lifter
    }

    fn domain(&self, scope: usize) -> Rc<Domain> {
        self.scopes[scope].domain.clone()
    }

    /// `scope` and those around it, from the inside out, but not the region's own.
    fn scopes_around(&self, scope: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(scope), |&scope| Some(self.scopes[scope].parent))
            .take_while(|&scope| scope != 0)
    }

    fn role(&self, inst: Inst) -> Option<Role> {
        self.sites.get(&inst).map(|site| site.role)
    }

    fn resolve(&self, value: Value) -> Value {
        match value.as_inst().and_then(|inst| self.role(inst)) {
            Some(Role::Same(same)) => same,
            _ => value,
        }
    }

    fn is_before_region(&self, inst: Inst) -> bool {
        self.scene.dominators.dominates(self.func.block_of(inst), self.entry)
    }

    /// Whether the operands of `inst` may be gone once an earlier region has been rewritten.
    fn is_claimed(&self, inst: Inst) -> bool {
        self.scene.is_claimed(self.func.block_of(inst))
    }

    /// Whether `value` can be computed once, before the region.
    fn is_invariant(&self, value: Value) -> bool {
        let Some(inst) = self.resolve(value).as_inst() else { return true };
        if self.is_before_region(inst) || self.role(inst) == Some(Role::Hoisted) {
            return true;
        }
        if let Some(&known) = self.invariants.borrow().get(&inst) {
            return known;
        }
        let (cx, func) = (self.cx, self.func);
        let invariant = !matches!(func[inst].opcode, Opcode::Phi | Opcode::Alloca)
            && !func[inst].opcode.is_terminator()
            && Effects::of(cx, func, inst).is_empty()
            && is_speculatable(cx, func, inst)
            && func.operands(inst).iter().all(|&operand| self.is_invariant(operand));
        self.invariants.borrow_mut().insert(inst, invariant);
        invariant
    }

    /// What was worked out for code that the walk had not reached yet may be too weak now.
    fn forget_guesses(&mut self) {
        self.forms.clear();
        self.distances.clear();
        self.invariants.get_mut().retain(|_, invariant| *invariant);
    }
}
