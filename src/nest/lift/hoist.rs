//! Takes the loads that give bounds, strides and bases out of the region, into the run-time test.
//!
//! The test repeats such a load only if the region is sure to make it, so it reads nothing that the
//! original would not. If a store may change what was read, the test *watches* the load: it checks
//! that the store's whole array lies elsewhere.

use super::sources::Values;
use super::{Lifter, Role};
use crate::analysis::effects::is_speculatable;
use crate::ir::{Inst, Opcode, Type, Value};
use crate::nest::domain::Domain;
use crate::nest::facts::Hoisted;
use crate::nest::model::{Place, Watch};
use crate::nest::poly::Poly;
use crate::nest::refusal::{Doubt, Refusal};

/// How far to follow an integer in search of an address or a test that it is part of.
const MAX_STEPS: u32 = 5;

impl Lifter<'_> {
    /// The role of a load or a division, if it need not run in the nest.
    pub(super) fn hoist(&mut self, inst: Inst, scope: usize) -> Option<Role> {
        let (cx, func, data) = (self.cx, self.func, &self.func[inst]);
        let is_load = data.opcode == Opcode::Load && data.is_simple_access();
        let is_index =
            cx.int_width(data.ty).is_some_and(|width| width >= 32) || cx.address_space(data.ty).is_some();
        let qualifies = is_index
            && (is_load || data.opcode.is_integer_division())
            && func.operands(inst).iter().all(|&operand| self.is_invariant(operand))
            && !self.is_invariant(inst.into());
        if !qualifies {
            return None;
        }
        let threats: Vec<Inst> = self
            .writers
            .iter()
            .copied()
            .filter(|&writer| is_load && self.scene.may_conflict(writer, inst))
            .collect();
        let can_watch = || {
            self.may_watch
                && threats.iter().all(|&writer| func[writer].is_simple_access())
                && self.steers(inst, MAX_STEPS)
        };
        if !threats.is_empty() && !can_watch() {
            return None;
        }
        let role = match is_load.then(|| self.earlier_load(inst)).flatten() {
            Some(earlier) => Role::Same(earlier.into()),
            None => self.repeat_in_test(inst, scope, &threats)?,
        };
        self.watched.extend(threats.into_iter().map(|writer| (inst, writer)));
        Some(role)
    }

    fn repeat_in_test(&mut self, inst: Inst, scope: usize, threats: &[Inst]) -> Option<Role> {
        // The watches are checked last. Until then, a store that has run by now may have changed
        // an earlier load, and with it this one's address or whether it is reached.
        let mut watched_writers = self.watched.iter().map(|watch| &watch.1).chain(threats).peekable();
        let is_watching = watched_writers.peek().is_some();
        let may_be_misled = watched_writers.any(|writer| self.sites.contains_key(writer));
        if (may_be_misled && !self.is_harmless(inst)) || !self.require_reached(scope, is_watching) {
            return None;
        }
        self.facts.hoisted.push(Hoisted { inst, after: self.facts.assumptions.len() });
        Some(Role::Hoisted)
    }

    /// Whether a load is defined whatever the region's other loads yield.
    fn is_harmless(&mut self, load: Inst) -> bool {
        let is_given =
            |lifter: &Self, base: Value| base.as_inst().is_none_or(|inst| lifter.is_before_region(inst));
        is_speculatable(self.cx, self.func, load)
            && self.invariant_place(load).is_some_and(|place| is_given(self, place.base))
    }

    /// Whether `inst` goes into an address or a comparison, rather than being mere data.
    fn steers(&self, inst: Inst, steps: u32) -> bool {
        let func = self.func;
        let leads_on = |user: Inst| match func[user].opcode {
            Opcode::Gep | Opcode::ICmp => true,
            opcode => (opcode.is_cast() || opcode.is_binary()) && steps > 0 && self.steers(user, steps - 1),
        };
        func[inst].ty == Type::PTR || func.users(inst).take(4).any(leads_on)
    }

    /// What the test must keep apart.
    pub(super) fn watches(&mut self, values: &Values) -> Result<Vec<Watch>, Refusal> {
        let mut watches = Vec::new();
        for (load, writer) in std::mem::take(&mut self.watched) {
            let written =
                values.places.get(&writer).map(|place| place.base).filter(|&base| self.is_invariant(base));
            let watch = written
                .zip(self.invariant_place(load))
                .map(|(written, read)| Watch { read, written })
                .ok_or(Refusal::Dependence { first: load, second: writer, doubt: Doubt::UnknownAddress })?;
            watches.extend((!watches.contains(&watch)).then_some(watch));
        }
        Ok(watches)
    }

    fn invariant_place(&mut self, load: Inst) -> Option<Place> {
        let form = self
            .form_in(self.func.operand(load, 0), &Domain::default())
            .filter(|form| form.needs.is_empty())?;
        let size = i128::from(self.cx.store_size(self.func[load].ty)?).into();
        Some(Place { base: form.base?, offset: form.poly, size, in_bounds: false, row: None })
    }

    /// A hoisted load of the same bytes. Each loop reloads its pointers, but they are the same arrays.
    fn earlier_load(&mut self, load: Inst) -> Option<Inst> {
        let func = self.func;
        let alike =
            |earlier: &Inst| func[*earlier].opcode == Opcode::Load && func[*earlier].ty == func[load].ty;
        let earlier: Vec<Inst> =
            self.facts.hoisted.iter().map(|hoisted| hoisted.inst).filter(alike).collect();
        let own = Some(self.invariant_place(load)?);
        earlier.into_iter().find(|&earlier| self.invariant_place(earlier) == own)
    }

    /// Makes sure that the first or the last iteration of the loops around `scope` reaches it.
    fn require_reached(&mut self, scope: usize, only_first: bool) -> bool {
        let domain = self.domain(scope);
        let may_stop_early =
            domain.counters().any(|counter| !self.scene.has_one_exit(self.loops[counter.index()].source));
        [true, false].into_iter().filter(|&first| first || !(only_first || may_stop_early)).any(|first| {
            let at_corner = |constraint: &Poly| {
                domain.spans.iter().rev().fold(constraint.clone(), |poly, span| {
                    poly.replace(span.counter, if first { &span.first } else { &span.limit })
                })
            };
            let claims: Vec<_> = domain.constraints.iter().map(at_corner).collect();
            self.facts.require_all(&claims, &Domain::default())
        })
    }
}
