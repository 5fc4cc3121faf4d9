//! `loop-iter-count-assumptions`: turns `llvm.loop.itercount.range` into `llvm.assume` calls.
//!
//! Needs Loop Simplify Form and LCSSA, and keeps both and the control flow. A loop whose body runs
//! at least `MIN` times passes the test in its header in iterations 0 to `MIN - 1`. The preheader
//! gets an assumption of the last of these, and of the first unless that follows, so that
//! `loop-rotate` needs no guard.
//!
//! - The loop must not be rotated yet, and its test must be arithmetic on header phis and invariants.
//! - For iteration `MIN - 1`, each of those phis must have an invariant step.
//! - A count that cannot be right gets a warning and no assumption.

use super::{RemarkKind, Unit};
use crate::analysis::conditions::{Conditions, type_range};
use crate::analysis::effects::{Effects, is_speculatable};
use crate::analysis::scev::{Counter, Evolution};
use crate::analysis::{Dominators, Loop, Loops, loop_metadata};
use crate::ir::{
    Block, Builder, Context, Detail, Flags, Function, Inst, InstData, Md, Opcode, Type, Value, fold,
};
use crate::transform::{assume, erase_if_dead};

const NAME: &str = "loop-iter-count-assumptions";
/// How many instructions deep a test may be.
const MAX_DEPTH: u32 = 4;

/// Why a loop that has a count gets no assumption.
enum Refusal {
    Malformed,
    Contradicted,
    NoTestInHeader,
    OpaqueTest,
}

/// A loop that is promised to run at least `least` times.
struct Promise {
    lp: Loop,
    least: i64,
    preheader: Block,
    condition: Value,
    stays_if: bool,
    /// The test is in an inner loop that `loop-simplify` split from this one's header. The count
    /// is then of both together, and says only that the first test passes.
    inner: Option<Loop>,
}

pub fn run(unit: &mut Unit) {
    let (cx, loops, dominators) = (unit.cx, unit.loops(), unit.dominators());
    let mut evolution = Evolution::new(cx, unit.func, &loops, &dominators);
    let read = |lp| {
        let id = loop_metadata::loop_id(cx, unit.func, &loops, lp)?;
        loop_metadata::property(cx, id, "llvm.loop.itercount.range")?;
        Some((lp, read_promise(cx, unit.func, &loops, &mut evolution, lp, id)))
    };
    let promises: Vec<_> = loops.preorder().into_iter().filter_map(read).collect();
    for (lp, promise) in promises {
        let location = loop_metadata::start_location(cx, unit.func, &loops, lp);
        let outcome = promise.and_then(|promise| {
            let position = unit.func.before_terminator(promise.preheader);
            let builder = Builder::new(cx, unit.func, position).located_at(location);
            Assumer { builder, loops: &loops, dominators: &dominators, promise, made: Vec::new() }.run()
        });
        let (kind, name, message) = match outcome {
            Ok(false) => continue,
            Ok(true) => (RemarkKind::Passed, "Assumed", "assumed the loop's minimum iteration count"),
            Err(Refusal::Malformed) => (
                RemarkKind::Warning,
                "MalformedCount",
                "ignored llvm.loop.itercount.range: expected a minimum and an optional maximum, with 0 <= minimum <= maximum",
            ),
            Err(Refusal::Contradicted) => (
                RemarkKind::Warning,
                "ContradictedCount",
                "ignored llvm.loop.itercount.range: the loop's own bounds contradict it",
            ),
            Err(Refusal::NoTestInHeader) => (
                RemarkKind::Missed,
                "NoTestInHeader",
                "iteration count not used: the loop is rotated, or its header has no exit test of its own",
            ),
            Err(Refusal::OpaqueTest) => (
                RemarkKind::Missed,
                "OpaqueTest",
                "iteration count not used: the exit test cannot be computed before the loop",
            ),
        };
        unit.report.remark(kind, NAME, name, location, || message.into());
    }
}

fn read_promise(
    cx: &Context,
    func: &Function,
    loops: &Loops,
    evolution: &mut Evolution,
    lp: Loop,
    id: Md,
) -> Result<Promise, Refusal> {
    let (least, most) = match loop_metadata::integers(cx, id, "llvm.loop.itercount.range").as_deref() {
        Some(&[least @ (0..)]) => (least, i64::MAX),
        Some(&[least @ (0..), most]) if least <= most => (least, most),
        _ => return Err(Refusal::Malformed),
    };
    let inner = loops.children(lp).iter().copied().find(|&inner| shares_header(func, loops, inner));
    let leaves = |block| func.successors(block).any(|target| !loops.contains(lp, target));
    let test_block = loops.header(inner.unwrap_or(lp));
    let is_top_tested =
        leaves(test_block) && !shares_header(func, loops, lp) && !loops.latches(func, lp).any(leaves);
    let (Some(preheader), Some((condition, if_true, _)), true) =
        (loops.preheader(func, lp), func.conditional_branch(test_block), is_top_tested)
    else {
        return Err(Refusal::NoTestInHeader);
    };
    if inner.is_none() {
        let counts = evolution.counts(lp);
        let by_header = counts.exits.iter().find(|exit| exit.0 == test_block).and_then(|exit| exit.1);
        let constant = |count: Option<_>| evolution.as_unsigned_constant(count?);
        // An iteration that leaves by another exit has begun, and counts.
        let is_too_few = constant(by_header).is_some_and(|count| count < least.into())
            || counts.max.is_some_and(|max| max + i128::from(counts.exits.len() > 1) < least.into());
        if is_too_few || constant(counts.exact).is_some_and(|count| count > most.into()) {
            return Err(Refusal::Contradicted);
        }
    }
    Ok(Promise { lp, least, preheader, condition, stays_if: loops.contains(lp, if_true), inner })
}

/// Whether `lp` is entered straight from its parent's header, and its own header leaves them both.
fn shares_header(func: &Function, loops: &Loops, lp: Loop) -> bool {
    loops.parent(lp).is_some_and(|parent| {
        func.jump_target(loops.header(parent)) == Some(loops.header(lp))
            && func.successors(loops.header(lp)).any(|target| !loops.contains(parent, target))
    })
}

/// Writes the assumptions of one loop.
struct Assumer<'a> {
    builder: Builder<'a>,
    loops: &'a Loops,
    dominators: &'a Dominators,
    promise: Promise,
    made: Vec<Value>,
}

impl Assumer<'_> {
    /// Returns whether it added an assumption.
    fn run(mut self) -> Result<bool, Refusal> {
        let outcome = if self.promise.least > 0 { self.assume_tests() } else { Ok(false) };
        erase_if_dead(self.builder.cx, self.builder.func, self.made);
        outcome
    }

    fn assume_tests(&mut self) -> Result<bool, Refusal> {
        let first = self.test_in(0).ok_or(Refusal::OpaqueTest)?;
        let last_iteration =
            Some(self.promise.least - 1).filter(|&last| last > 0 && self.promise.inner.is_none());
        let last = last_iteration.and_then(|iteration| self.test_in(iteration));
        let (cx, func) = (self.builder.cx, &*self.builder.func);
        let mut known =
            Conditions::before(cx, func, self.dominators, func.terminator(self.promise.preheader));
        let mut needed = Vec::new();
        for test in last.into_iter().chain([first]) {
            match known.value_of(cx, func, test) {
                Some(true) => {}
                None if test.as_const().is_none() => needed.push(test),
                _ => return Err(Refusal::Contradicted),
            }
            // The nearest facts must find room, as they will when the function is next read.
            let older = std::mem::take(&mut known);
            [(test, true)]
                .into_iter()
                .chain(older.iter())
                .for_each(|(condition, holds)| known.add(func, condition, holds));
        }
        for &test in needed.iter().rev() {
            assume(&mut self.builder, test);
        }
        Ok(!needed.is_empty())
    }

    /// The condition for staying in the loop.
    fn test_in(&mut self, iteration: i64) -> Option<Value> {
        let test = self.value_in(iteration, self.promise.condition, MAX_DEPTH)?;
        if self.promise.stays_if {
            return Some(test);
        }
        let func = &*self.builder.func;
        Some(match func.defined_by(test, Opcode::ICmp) {
            Some(compare) => {
                let inverse =
                    func[compare].with_detail(Detail::Compare(func[compare].predicate()?.inverse()));
                self.emit(inverse, &[func.operand(compare, 0), func.operand(compare, 1)])
            }
            None => self.emit(InstData::new(Opcode::Xor, Type::I1), &[test, Value::TRUE]),
        })
    }

    fn value_in(&mut self, iteration: i64, value: Value, depth: u32) -> Option<Value> {
        let (cx, func, lp) = (self.builder.cx, &*self.builder.func, self.promise.lp);
        let Some(inst) = value.as_inst().filter(|_| !self.loops.is_invariant(func, lp, value)) else {
            return Some(value);
        };
        let (data, header) = (func[inst], self.loops.header(lp));
        match data.opcode {
            Opcode::Phi if func.block_of(inst) != header => {
                self.value_in(iteration, func.incoming_from(inst, header)?, depth)
            }
            Opcode::Phi if iteration == 0 => func.incoming_from(inst, self.promise.preheader),
            Opcode::Phi => self.counter_in(iteration, inst),
            // Each `freeze` may pick its own value.
            Opcode::Freeze => None,
            _ if depth > 0 && Effects::of(cx, func, inst).is_empty() && is_speculatable(cx, func, inst) => {
                let operands = func.operands(inst).to_vec().into_iter();
                let operands: Option<Vec<_>> =
                    operands.map(|operand| self.value_in(iteration, operand, depth - 1)).collect();
                Some(self.emit(data, &operands?))
            }
            _ => None,
        }
    }

    /// `start + iteration * step`, which has the increment's flags only if the product is exact.
    fn counter_in(&mut self, iteration: i64, phi: Inst) -> Option<Value> {
        let (cx, func) = (self.builder.cx, &*self.builder.func);
        let counter = Counter::of(func, self.loops, self.promise.lp, phi)?;
        let (mut data, step_type) = (func[counter.increment], func.type_of(cx, counter.step));
        let width = cx.int_width(step_type).filter(|&width| width <= 64)?;
        self.loops.is_invariant(func, self.promise.lp, counter.step).then_some(())?;
        let product = cx.as_i64(counter.step).map(|step| i128::from(step) * i128::from(iteration));
        let (least, greatest) = type_range(width, true);
        match product.filter(|product| (least..=greatest).contains(product)) {
            Some(0..) => {}
            Some(_) => data.flags -= Flags::NUW,
            None if cx
                .address_space(data.ty)
                .is_some_and(|space| width < cx.data_layout.index_bits(space)) =>
            {
                return None;
            }
            None => data.flags = Flags::empty(),
        }
        let distance = self.emit(
            InstData::new(Opcode::Mul, step_type),
            &[counter.step, cx.int(step_type, iteration.into())],
        );
        let adds_to_zero = data.opcode == Opcode::Add && cx.as_i64(counter.start) == Some(0);
        Some(if adds_to_zero { distance } else { self.emit(data, &[counter.start, distance]) })
    }

    fn emit(&mut self, data: InstData, operands: &[Value]) -> Value {
        let constants: Option<Vec<_>> = operands.iter().map(|operand| operand.as_const()).collect();
        if let Some(folded) = constants.and_then(|constants| fold::fold(self.builder.cx, &data, &constants)) {
            return folded.into();
        }
        let value = self.builder.insert(data, operands).into();
        self.made.push(value);
        value
    }
}
