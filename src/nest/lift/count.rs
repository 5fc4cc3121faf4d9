//! Finds how often a loop runs, and gives it a counter that goes up by one.
//!
//! Rotated and top-tested loops, every direction, stride and width, and pointer counters all end
//! here: later stages see only spans.

use super::Lifter;
use super::conditions::Test;
use super::evolution::Sign;
use crate::analysis::Loop;
use crate::analysis::effects::Effects;
use crate::analysis::loop_metadata::{loop_id, start_location};
use crate::ir::{Block, Inst, Opcode, Predicate, Value};
use crate::nest::domain::{Domain, Span, conjoin};
use crate::nest::hints::Hints;
use crate::nest::interval::Interval;
use crate::nest::model::CountedLoop;
use crate::nest::poly::{Poly, Var};
use crate::nest::refusal::Refusal;

/// A loop that runs this often is the shortest that a run-time test has to cater for.
const FEW_TRIPS: i128 = 4;

pub(super) struct Shape {
    pub header: Block,
    pub latch: Block,
    /// The edge that ends the loop in the normal way.
    pub exit: (Block, Block),
    /// Where the exiting branch goes to stay in the loop.
    pub body: Block,
    pub tests_first: bool,
}

/// The exit test lets the loop go on exactly while `stays` is at least zero.
struct Continuation {
    stays: Poly,
    /// Must hold whenever the test is made.
    needs: Vec<Poly>,
    /// Whether `stays` is known to start at -1 or more.
    starts_in_range: bool,
}

impl Lifter<'_> {
    pub(super) fn shape_of(&self, lp: Loop) -> Result<Shape, Refusal> {
        let (func, loops) = (self.func, &self.scene.loops);
        let (header, preheader) = (loops.header(lp), loops.preheader(func, lp));
        let latch = preheader.and(loops.latch(func, lp)).ok_or(Refusal::NotSimplified)?;
        let shapes = [latch, header].map(|exiting| {
            let (_, if_true, if_false) = func.conditional_branch(exiting)?;
            let (body, exit) =
                if loops.contains(lp, if_true) { (if_true, if_false) } else { (if_false, if_true) };
            let tests_first = exiting != latch;
            (!loops.contains(lp, exit)).then_some(Shape {
                header,
                latch,
                exit: (exiting, exit),
                body,
                tests_first,
            })
        });
        let shape = shapes.into_iter().flatten().min_by_key(|shape| self.scene.is_dead_end(shape.exit.1));
        let shape = shape.ok_or(Refusal::Uncounted(func.terminator(latch)))?;
        // The rewritten loop does not run its header one last time.
        let acts = |&inst: &Inst| !Effects::READS.contains(Effects::of(self.cx, func, inst));
        match func.insts(header).find(acts) {
            Some(inst) if shape.tests_first => Err(Refusal::WorkBeforeTest(inst)),
            _ => Ok(shape),
        }
    }

    /// Adds the loop with an empty span, so that its phis can be evaluated.
    pub(super) fn register_loop(&mut self, lp: Loop, shape: &Shape) -> Var {
        let (cx, func, loops) = (self.cx, self.func, &self.scene.loops);
        let (counter, id) = (Var::counter(self.loops.len()), loop_id(cx, func, loops, lp));
        self.loops.push(CountedLoop {
            source: lp,
            header: shape.header,
            latch: shape.latch,
            span: Span { counter, first: Poly::ZERO, limit: Poly::ZERO },
            ends_at_limit: false,
            tests_first: shape.tests_first,
            id,
            hints: Hints::of(cx, id),
            location: start_location(cx, func, loops, lp),
        });
        counter
    }

    /// Fills in the loop's span, and returns the domain of its body.
    pub(super) fn count(&mut self, counter: Var, shape: &Shape, outer: usize) -> Result<Domain, Refusal> {
        let (func, outer) = (self.func, self.domain(outer));
        self.forget_guesses();
        let first = func
            .phis(shape.header)
            .find_map(|phi| self.natural_start(phi, counter, &outer))
            .unwrap_or_default();
        self.loops[counter.index()].span.first = first.clone();
        self.forget_guesses();

        let mut domain = Domain::clone(&outer);
        domain.spans.push(Span { counter, first: first.clone(), limit: Poly::ZERO });
        conjoin(&mut domain.constraints, Poly::from(counter) - first);
        let counted = self.bound_loop(shape, &outer, &mut domain);
        self.forget_guesses();
        counted.map(|()| domain).ok_or(Refusal::Uncounted(func.terminator(shape.exit.0)))
    }

    /// The counter follows a unit-step index where it can, so that subscripts and triangular
    /// bounds keep their shape.
    fn natural_start(&mut self, phi: Inst, counter: Var, outer: &Domain) -> Option<Poly> {
        let func = self.func;
        self.cx.int_width(func[phi].ty)?;
        let direction = self.step_of(phi, counter, 0)?.poly.as_constant().filter(|step| step.abs() == 1)?;
        let next = func.incoming_from(phi, self.loops[counter.index()].latch)?;
        let does_work = |user: Inst| {
            Value::Inst(user) != next && !matches!(func[user].opcode, Opcode::ICmp | Opcode::Phi)
        };
        func.users(phi).chain(func.users(next)).find(|&user| does_work(user))?;
        let start = self.form_in(self.start_of(phi, counter)?, outer)?.poly;
        let is_natural =
            start.is_affine() && (!start.is_invariant() || (direction == 1 && start.as_constant().is_some()));
        (is_natural && start.terms().iter().all(|term| term.1.abs() < 1 << 20)).then(|| start * direction)
    }

    fn bound_loop(&mut self, shape: &Shape, outer: &Domain, domain: &mut Domain) -> Option<()> {
        let Span { counter, first, .. } = domain.spans.last()?.clone();
        let (condition, if_true, _) = self.func.conditional_branch(shape.exit.0)?;
        let parts = self.conjuncts(condition, if_true == shape.body);
        let is_only_way_out = parts.len() == 1 && self.scene.has_one_exit(self.loops[counter.index()].source);
        let (mut needs, mut least) = (Vec::new(), None::<(Poly, bool)>);
        for (part, stays_if) in parts {
            let continuation = self.continuation(part, stays_if, is_only_way_out, outer, domain)?;
            let (repeats, is_exact) = self.repeats(&continuation, shape.tests_first, outer, domain)?;
            needs.extend(continuation.needs);
            least = Some(match least {
                None => (repeats, is_exact),
                Some((other, true)) if is_exact && (&other - &repeats).is_invariant() => {
                    (&other - self.facts.at_least_zero(&(&other - repeats))?, true)
                }
                Some((other, _)) => (other, false),
            });
        }
        let (repeats, ends_at_limit) = least?;
        if repeats.is_invariant() {
            self.facts.hope(&repeats - (FEW_TRIPS - 1));
        }
        domain.spans.last_mut()?.limit = &first + repeats;
        let counted = &mut self.loops[counter.index()];
        (counted.span, counted.ends_at_limit) = (domain.spans.last()?.clone(), ends_at_limit);

        // By induction, a test whose operands have not wrapped so far behaves as the model does.
        let at = |value: Poly| needs.iter().map(|need| need.replace(counter, &value)).collect::<Vec<_>>();
        let later = Poly::from(counter) + i128::from(shape.tests_first);
        (self.facts.require_all(&at(first), outer) && self.facts.require_all(&at(later), domain))
            .then_some(())
    }

    /// Adds one test to `domain`. Returns the most iterations that it allows after the first, and
    /// whether it allows just so many.
    fn repeats(
        &mut self,
        test: &Continuation,
        tests_first: bool,
        outer: &Domain,
        domain: &mut Domain,
    ) -> Option<(Poly, bool)> {
        let Span { counter, first, .. } = domain.spans.last()?;
        let stride =
            Some(-test.stays.slope(*counter)).filter(|&stride| stride > 0 && test.stays.is_affine())?;
        let runs = &test.stays + if tests_first { 0 } else { stride };
        let room = runs.replace(*counter, first);
        let is_exact = stride == 1 || room.is_invariant();
        let mut repeats = if room.is_invariant() { self.facts.floor(&room, stride)? } else { room };
        if !tests_first && !test.starts_in_range && !self.facts.require(&repeats, outer) {
            repeats = self.facts.at_least_zero(&repeats)?;
        }
        let constraint =
            Some(if is_exact { first + &repeats - *counter } else { runs }).filter(Poly::is_affine)?;
        conjoin(&mut domain.constraints, constraint);
        Some((repeats, is_exact))
    }

    fn continuation(
        &mut self,
        condition: Value,
        stays_if: bool,
        is_only_way_out: bool,
        outer: &Domain,
        domain: &Domain,
    ) -> Option<Continuation> {
        let span = domain.spans.last()?;
        if condition == (if stays_if { Value::FALSE } else { Value::TRUE }) {
            return Some(Continuation {
                stays: &span.first - span.counter - 1,
                needs: Vec::new(),
                starts_in_range: true,
            });
        }
        let test = self.test_of(condition, stays_if)?;
        match test.predicate {
            Predicate::Eq => None,
            Predicate::Ne => self.until_equal(test, is_only_way_out, outer, domain),
            _ => {
                let mut meaning = self.meaning(test, domain)?;
                Some(Continuation {
                    stays: meaning.constraints.pop()?,
                    needs: meaning.needs,
                    starts_in_range: false,
                })
            }
        }
    }

    /// A loop that ends when its counter meets a bound.
    fn until_equal(
        &mut self,
        test: Test,
        is_only_way_out: bool,
        outer: &Domain,
        domain: &Domain,
    ) -> Option<Continuation> {
        let Span { counter, first, .. } = domain.spans.last()?;
        let width = self.width_of(test.left)?;
        let [left, right] = [test.left, test.right]
            .map(|side| self.form_in(side, domain).and_then(|form| self.as_integer(form)));
        let (left, right) = (left?, right?);

        // A counter that may not wrap has to meet its bound, if that is the only way out.
        let moving = if left.poly.mentions(*counter) { &left } else { &right };
        let sign =
            [Sign::Signed, Sign::Unsigned].into_iter().find(|&sign| is_only_way_out && moving.is_exact(sign));
        let exact = sign.and_then(|sign| self.difference(test, sign, domain));
        let exact = exact.filter(|(_, needs)| needs.iter().all(|need| !need.mentions(*counter)));
        let cannot_wrap = exact.is_some();
        let (difference, needs) =
            exact.unwrap_or_else(|| (&left.poly - &right.poly, [left.needs, right.needs].concat()));

        let slope = Some(difference.slope(*counter)).filter(|&slope| slope != 0 && difference.is_affine())?;
        let (stride, mut distance) = (slope.abs(), difference.replace(*counter, first) * -slope.signum());
        let in_range = [distance.clone(), -&distance + Interval::unsigned(width).max];
        if !cannot_wrap && !self.facts.require_all(&in_range, outer) {
            distance = self.facts.wrapped(&distance, width)?;
        }
        let is_whole = distance.content() % stride == 0;
        let steps =
            if is_whole { distance.floor_div(stride) } else { self.facts.floor(&distance, stride)? };
        if !cannot_wrap && !self.facts.require(&(&steps * stride - distance), outer) {
            return None;
        }
        Some(Continuation { stays: steps + first - *counter - 1, needs, starts_in_range: true })
    }
}
