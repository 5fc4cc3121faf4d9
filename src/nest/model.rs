//! A lifted region: counted loops, the statements in them, and the scalars between statements.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::domain::{Domain, Span};
use super::facts::Facts;
use super::hints::Hints;
use super::poly::{Poly, Var};
use crate::analysis::Loop;
use crate::ir::{Block, Function, Inst, Intrinsic, Md, Opcode, Type, Value};

/// Neighbouring loops, and what lies in and between them, along the path that the assumptions pick.
///
/// **Invariant:** nothing in it throws or fails to return, so every statement instance that the
/// domains describe does run.
pub struct Nest {
    pub facts: Facts,
    /// The preheader of the first loop.
    pub entry: Block,
    /// The edge that leaves the last loop.
    pub exit: (Block, Block),
    /// The outermost loops, counted or not, in execution order.
    pub roots: Vec<Loop>,
    /// By the index of the counter.
    pub loops: Vec<CountedLoop>,
    /// In the order of the source.
    pub statements: Vec<Statement>,
    pub variables: Vec<Variable>,
    pub variable_of: FxHashMap<Scalar, usize>,
    /// How each value of the region is had. Values from before it are not listed.
    pub sources: FxHashMap<Inst, Source>,
    /// The bytes touched by each plain load and store whose address is understood.
    pub places: FxHashMap<Inst, Place>,
    pub watches: Vec<Watch>,
    pub tables: Vec<Table>,
    /// The blocks on the lifted path.
    pub blocks: Vec<Block>,
    /// The values that code after the region uses.
    pub results: Vec<Inst>,
    /// What is recomputed after the loops to get those.
    pub final_insts: Vec<Inst>,
    /// Whether alias scopes begin inside it, so that its own would not survive reordering.
    pub declares_scopes: bool,
}

impl Nest {
    pub fn counted(&self, counter: Var) -> &CountedLoop {
        &self.loops[counter.index()]
    }

    /// The table, if `base` is the name of one's rows.
    pub fn table(&self, base: Value) -> Option<&Table> {
        self.tables.iter().find(|table| table.name == base)
    }

    /// Looks through the phis that have one value on the lifted path.
    pub fn resolve(&self, value: Value) -> Value {
        match value.as_inst().and_then(|inst| self.sources.get(&inst)) {
            Some(Source::Same(same)) => *same,
            _ => value,
        }
    }

    /// What a use of `inst` in `domain` reads.
    pub fn scalar(&self, inst: Inst, domain: &Domain) -> Scalar {
        match self.sources.get(&inst) {
            Some(&Source::Carried(counter)) if self.counted(counter).tests_first && !domain.has(counter) => {
                Scalar::Exit(inst)
            }
            _ => Scalar::Value(inst),
        }
    }

    /// Whether `value` is the same throughout one run of the nest, and can be had before it.
    pub fn is_invariant(&self, value: Value) -> bool {
        let source = self.resolve(value).as_inst().and_then(|inst| self.sources.get(&inst));
        matches!(source, None | Some(Source::Invariant))
    }
}

/// The operands that a copy of `inst` needs. An access with a place gets a new address from its
/// base, and a phi keeps only the entries from its own piece.
pub fn inputs_of(func: &Function, inst: Inst, place: Option<&Place>, piece: Option<&Branchy>) -> Vec<Value> {
    if let Some(piece) = piece.filter(|_| func[inst].opcode == Opcode::Phi) {
        return func
            .incoming(inst)
            .filter(|entry| piece.sources.contains(&entry.1))
            .map(|entry| entry.0)
            .collect();
    }
    let mut inputs = func.operands(inst).to_vec();
    if let (Some(place), Some(address)) = (place, inputs.last_mut()) {
        *address = place.as_computed().0;
    }
    inputs
}

/// A loop whose counter goes up by one over a known span.
#[derive(Clone)]
pub struct CountedLoop {
    pub source: Loop,
    pub header: Block,
    pub latch: Block,
    pub span: Span,
    /// Whether `span.limit` is the last value itself.
    pub ends_at_limit: bool,
    /// Whether the header decides on each iteration, rather than the latch on the next.
    pub tests_first: bool,
    pub id: Option<Md>,
    pub hints: Hints,
    pub location: Option<Md>,
}

impl CountedLoop {
    pub fn trip_count(&self) -> Poly {
        &self.span.limit - &self.span.first + 1
    }

    /// The counter in the values that leave the loop, if it runs `trip_count` times.
    pub fn final_counter(&self) -> Poly {
        &self.span.limit + i128::from(self.tests_first)
    }
}

/// How the rewritten code gets a value of the region.
#[derive(Clone, Debug)]
pub enum Source {
    /// A phi that has one value on the lifted path, or a load that repeats an earlier one.
    Same(Value),
    /// Computed once, before the nest.
    Invariant,
    /// A phi that is a polynomial of the counters, or a pointer that many bytes past a base.
    Induction { base: Option<Value>, poly: Poly },
    /// Computed again by each statement that uses it.
    Recomputed,
    /// Computed by one statement, and kept in a variable for any other.
    Computed,
    /// A phi of this counter's loop that only a variable can carry.
    Carried(Var),
}

/// A value that may need a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Value(Inst),
    /// What the edge just taken hands to a phi.
    Incoming(Inst),
    /// A header phi after its loop has ended at the header.
    Exit(Inst),
}

impl Scalar {
    pub fn inst(self) -> Inst {
        let (Self::Value(inst) | Self::Incoming(inst) | Self::Exit(inst)) = self;
        inst
    }
}

/// Storage for scalars whose lives do not overlap.
pub struct Variable {
    pub ty: Type,
    /// One of its values, to name it by.
    pub sample: Inst,
    /// Each iteration of this many outer loops has a variable of its own.
    pub depth: usize,
}

/// A piece of the source with one way in and one way out, which moves as a whole.
pub struct Statement {
    pub domain: Rc<Domain>,
    /// The outermost loop that holds it, or else the last one before it, by its place in `roots`.
    pub root: usize,
    pub items: Vec<Item>,
    pub debug_records: Vec<Inst>,
    /// All that it executes, recomputed values included, in order.
    pub insts: Vec<Inst>,
    pub accesses: Vec<Access>,
    pub reads: Vec<usize>,
    /// Each variable that it writes, and the value written.
    pub writes: Vec<(usize, Value)>,
    pub reductions: Vec<Reduction>,
    /// An instruction whose order among its like is observable.
    pub ordered: Option<Inst>,
}

impl Statement {
    pub fn writes_variable(&self, variable: usize) -> bool {
        self.writes.iter().any(|write| write.0 == variable)
    }

    pub fn uses_variable(&self, variable: usize) -> bool {
        self.reads.contains(&variable) || self.writes_variable(variable)
    }

    pub fn reduction_of(&self, variable: usize) -> Option<&Reduction> {
        self.reductions.iter().find(|reduction| reduction.variable == variable)
    }

    pub fn written_places(&self) -> impl Iterator<Item = &Place> {
        self.accesses.iter().filter(|access| access.writes).flat_map(|access| &access.place)
    }

    pub fn holds_loop(&self) -> bool {
        self.items.iter().any(|item| matches!(item, Item::Branchy(piece) if !piece.loops.is_empty()))
    }
}

#[derive(Clone, Debug)]
pub enum Item {
    Inst(Inst),
    Branchy(Rc<Branchy>),
    /// Hands a value to a phi.
    Give {
        phi: Inst,
        value: Value,
    },
    /// Takes what a phi was handed.
    Take(Scalar),
}

impl Item {
    /// Whether `inst` runs only on some paths through this item.
    pub fn holds_in_branch(&self, inst: Inst) -> bool {
        matches!(self, Self::Branchy(piece) if piece.insts.contains(&inst))
    }
}

/// Control flow that is kept whole: from a terminator to the phis where its paths meet again.
#[derive(Debug)]
pub struct Branchy {
    pub start: Block,
    pub blocks: Vec<Block>,
    pub join: Block,
    /// The outermost loops among `blocks`.
    pub loops: Vec<Loop>,
    /// The terminator of `start`, the instructions of `blocks`, and the phis of `join`.
    pub insts: Vec<Inst>,
    /// `start` and `blocks`.
    pub sources: FxHashSet<Block>,
}

#[derive(Clone, Debug)]
pub struct Access {
    pub inst: Inst,
    pub writes: bool,
    /// `None` if only alias analysis can say what it touches.
    pub place: Option<Place>,
}

/// The `size` bytes at `base + offset`.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub base: Value,
    /// Exact, and linear in the counters.
    pub offset: Poly,
    pub size: Poly,
    /// Whether `base` points into the same object.
    pub in_bounds: bool,
    /// With this, `base` only names a [`Table`], and `offset` is as if its rows lay [`Var::ROW`] apart.
    pub row: Option<Row>,
}

impl Place {
    /// A pointer, and the offset from it that gives the address.
    pub fn as_computed(&self) -> (Value, &Poly) {
        self.row.as_ref().map_or((self.base, &self.offset), |row| (row.pointer, &row.column))
    }
}

/// The address is `column` bytes past `pointer`, which is entry `index` of its table.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub pointer: Value,
    pub index: Poly,
    pub column: Poly,
}

/// Pointers to rows, at `base + index * stride + field`, which nothing in the nest writes.
pub struct Table {
    /// The first load of one. It is not invariant, so it is never mistaken for the base of an array.
    pub name: Value,
    pub base: Value,
    pub stride: i128,
    pub field: i128,
    /// The least of these is the least index that the nest reads, if its assumptions hold.
    pub firsts: Vec<Poly>,
    /// The same for minus the greatest.
    pub negated_lasts: Vec<Poly>,
}

/// The nest takes a load to be invariant, so nothing written through a base may touch its bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Watch {
    pub read: Place,
    pub written: Value,
}

/// A statement only folds values into a variable, with an operation that allows any order.
pub struct Reduction {
    pub variable: usize,
    pub operation: Operation,
    /// The partial results, whose flags hold only for the original order.
    pub partials: Vec<Inst>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Binary(Opcode),
    Extremum(Intrinsic),
    /// Sets the variable to this invariant value, or leaves it.
    Flag(Value),
}
