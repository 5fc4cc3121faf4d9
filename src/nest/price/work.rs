//! What one instance of a statement costs, whatever the schedule.

use rustc_hash::FxHashMap;

use crate::ir::{Context, Function, Inst, Intrinsic, Opcode, TypeData, Value};
use crate::nest::model::{Nest, Source, Statement};
use crate::nest::poly::Poly;

/// A set of the loops around a statement: bit 0 is the outermost.
pub type Levels = u16;

#[derive(Clone, Copy, PartialEq)]
pub enum Port {
    Arithmetic,
    Divider,
}

/// An instruction other than a plain load or store.
pub struct Operation {
    pub inst: Inst,
    pub port: Port,
    /// Of throughput.
    pub cycles: f64,
    /// The loops in which its result changes.
    pub varies: Levels,
}

/// A value that one instance leaves for a later one.
pub struct Recurrence {
    pub through: Carrier,
    pub latency: f64,
    /// Whether the vectoriser may split it into one for each lane.
    pub splits: bool,
}

pub enum Carrier {
    Variable(usize),
    /// From one of the statement's accesses to another.
    Memory {
        write: usize,
        read: usize,
    },
}

pub struct Work {
    pub operations: Vec<Operation>,
    pub recurrences: Vec<Recurrence>,
    /// The widest scalar that it loads, stores or carries.
    pub widest_bytes: f64,
    pub vectorisable: bool,
    pub stores_conditionally: bool,
}

/// What a loop that is not counted is taken to cost.
const OPAQUE_LOOP_CYCLES: f64 = 200.0;

impl Work {
    pub fn of(cx: &Context, func: &Function, nest: &Nest, statement: &Statement) -> Self {
        let mut varying = FxHashMap::<Inst, Levels>::default();
        let (mut operations, mut vectorisable) =
            (Vec::new(), statement.ordered.is_none() && !statement.holds_loop());
        for &inst in &statement.insts {
            let varies = levels_of_value(func, nest, statement, inst, &varying);
            varying.insert(inst, varies);
            if !func[inst].is_simple_access() && !matches!(nest.sources[&inst], Source::Induction { .. }) {
                let timing = Timing::of(cx, func, inst);
                vectorisable &= timing.vectorisable || varies == 0;
                operations.push(Operation { inst, port: timing.port, cycles: timing.cycles, varies });
            }
        }
        if let Some(first) = operations.first_mut().filter(|_| statement.holds_loop()) {
            (first.cycles, first.varies) = (OPAQUE_LOOP_CYCLES, Levels::MAX);
        }
        let accessed = statement.accesses.iter().filter_map(|access| Some(func.accessed(cx, access.inst)?.1));
        let carried = statement.writes.iter().map(|write| nest.variables[write.0].ty);
        let is_conditional = |inst| statement.items.iter().any(|item| item.holds_in_branch(inst));
        Self {
            operations,
            recurrences: recurrences(cx, func, nest, statement),
            widest_bytes: accessed.chain(carried).filter_map(|ty| cx.store_size(ty)).max().unwrap_or(4).max(1)
                as f64,
            vectorisable,
            stores_conditionally: statement
                .accesses
                .iter()
                .any(|access| access.writes && is_conditional(access.inst)),
        }
    }
}

pub fn levels_of(statement: &Statement, poly: &Poly) -> Levels {
    let mentioned = statement.domain.counters().enumerate().filter(|&(_, counter)| poly.mentions(counter));
    mentioned.fold(0, |levels, (level, _)| levels | 1 << level)
}

fn levels_of_value(
    func: &Function,
    nest: &Nest,
    statement: &Statement,
    inst: Inst,
    known: &FxHashMap<Inst, Levels>,
) -> Levels {
    if let Source::Induction { poly, .. } = &nest.sources[&inst] {
        return levels_of(statement, poly);
    }
    if let Some(place) = nest.places.get(&inst) {
        let is_rewritten =
            statement.accesses.iter().any(|access| access.writes && access.place.as_ref() == Some(place));
        return if is_rewritten { Levels::MAX } else { levels_of(statement, &place.offset) };
    }
    let of_operand =
        |&operand: &Value| match nest.resolve(operand).as_inst().filter(|_| !nest.is_invariant(operand)) {
            None => 0,
            Some(input) => known.get(&input).copied().unwrap_or_else(|| {
                let variable = nest.variable_of.get(&nest.scalar(input, &statement.domain)).copied();
                let is_steady = |&variable: &usize| {
                    nest.statements.iter().all(|other| {
                        !other.writes_variable(variable)
                            || other.domain.depth() <= nest.variables[variable].depth
                            || other.domain.depth_shared_with(&statement.domain)
                                <= nest.variables[variable].depth
                    })
                };
                variable
                    .filter(is_steady)
                    .map_or(Levels::MAX, |variable| (1 << nest.variables[variable].depth) - 1)
            }),
        };
    let own =
        if matches!(func[inst].opcode, Opcode::Phi | Opcode::Store | Opcode::Br) { Levels::MAX } else { 0 };
    func.operands(inst).iter().map(of_operand).fold(own, |all, levels| all | levels)
}

fn recurrences(cx: &Context, func: &Function, nest: &Nest, statement: &Statement) -> Vec<Recurrence> {
    let chain = |from: &dyn Fn(Inst) -> bool, to: Value| {
        Chain { cx, func, nest, from, known: FxHashMap::default() }.to(to, true)
    };
    let mut found = Vec::new();
    for &(variable, value) in &statement.writes {
        let is_old_value = |inst| {
            matches!(nest.sources[&inst], Source::Carried(_))
                && nest.variable_of.get(&nest.scalar(inst, &statement.domain)) == Some(&variable)
        };
        let splits = statement.reduction_of(variable).is_some();
        found.extend(chain(&is_old_value, value).map(|latency| Recurrence {
            through: Carrier::Variable(variable),
            latency,
            splits,
        }));
    }
    let accesses =
        || statement.accesses.iter().enumerate().filter(|(_, access)| func[access.inst].is_simple_access());
    for (write, store) in accesses().filter(|(_, access)| access.writes) {
        let same_base = |place: &Option<_>| matches!((place, &store.place), (Some(crate::nest::model::Place { base, .. }), Some(other)) if *base == other.base);
        for (read, load) in accesses().filter(|(_, access)| !access.writes && same_base(&access.place)) {
            let stored = func.operand(store.inst, 0);
            // A store that the loaded value only decides on still waits for a compare and a branch.
            let is_decided = load.place == store.place
                && statement.items.iter().any(|item| item.holds_in_branch(store.inst));
            let latency = chain(&|inst| inst == load.inst, stored).or(is_decided.then_some(2.0));
            let splits = cx.int_width(func.type_of(cx, stored)).is_some()
                && !is_decided
                && latency.is_some_and(|cycles| cycles <= 1.0);
            found.extend(latency.map(|latency| Recurrence {
                through: Carrier::Memory { write, read },
                latency,
                splits,
            }));
        }
    }
    found
}

/// The longest latency from a source to a value, within one iteration.
struct Chain<'a> {
    cx: &'a Context,
    func: &'a Function,
    nest: &'a Nest,
    from: &'a dyn Fn(Inst) -> bool,
    known: FxHashMap<Inst, Option<f64>>,
}

impl Chain<'_> {
    fn to(&mut self, value: Value, is_end: bool) -> Option<f64> {
        let inst = self.nest.resolve(value).as_inst()?;
        let source = self.nest.sources.get(&inst)?;
        if (self.from)(inst) {
            return (!is_end).then_some(0.0);
        }
        if !matches!(source, Source::Computed) {
            return None;
        }
        if let Some(&known) = self.known.get(&inst) {
            return known;
        }
        self.known.insert(inst, None);
        let operands = self.func.operands(inst).iter();
        let longest = operands.filter_map(|&operand| self.to(operand, false)).reduce(f64::max);
        let latency = longest.map(|before| before + Timing::of(self.cx, self.func, inst).latency);
        self.known.insert(inst, latency);
        latency
    }
}

/// In cycles, on a recent out-of-order core.
struct Timing {
    port: Port,
    cycles: f64,
    latency: f64,
    vectorisable: bool,
}

impl Timing {
    fn of(cx: &Context, func: &Function, inst: Inst) -> Self {
        use Intrinsic::*;
        use Opcode::*;
        let (opcode, ty) = (func[inst].opcode, func[inst].ty);
        let doubling = if cx.store_size(ty).is_some_and(|bytes| bytes > 4) { 1.6 } else { 1.0 };
        let (port, cycles, latency, vectorisable) = match (opcode, func.intrinsic(cx, inst)) {
            (FDiv, _) => (Port::Divider, 3.0 * doubling, 12.0, true),
            (_, Some(Sqrt)) => (Port::Divider, 5.0 * doubling, 17.0, true),
            (UDiv | SDiv | URem | SRem, _) if cx.as_int(func.operand(inst, 1)).is_some() => {
                (Port::Arithmetic, 1.5, 6.0, true)
            }
            (UDiv | SDiv | URem | SRem, _) => (Port::Divider, 7.0, 14.0, false),
            (_, Some(Fma | FMulAdd)) => (Port::Arithmetic, 0.5, 4.0, true),
            (_, Some(intrinsic)) if (SMax..=RoundEven).contains(&intrinsic) => {
                (Port::Arithmetic, 0.4, 1.0, true)
            }
            (Call | FRem, _) => (Port::Divider, 25.0, 40.0, false),
            (FAdd | FSub | FMul | Mul | FPExt | FPTrunc | SIToFP | UIToFP | FPToSI | FPToUI, _) => {
                (Port::Arithmetic, 0.4, 3.0, true)
            }
            (Load, _) => (Port::Arithmetic, 0.5, 5.0, true),
            (Br, _) if func.operands(inst).len() == 1 => (Port::Arithmetic, 0.0, 0.0, true),
            (Opcode::Trunc | BitCast | Freeze, _) => (Port::Arithmetic, 0.1, 0.0, true),
            (Phi | Select | FCmp, _) => (Port::Arithmetic, 0.3, 1.5, true),
            _ => (Port::Arithmetic, 0.3, 1.0, opcode != Switch),
        };
        let is_scalar =
            !matches!(cx[ty], TypeData::Vector { .. } | TypeData::Struct { .. } | TypeData::Array { .. });
        Self { port, cycles, latency, vectorisable: vectorisable && is_scalar }
    }
}
