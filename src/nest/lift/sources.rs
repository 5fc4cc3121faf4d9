//! Decides how the rewritten code gets each value.
//!
//! A value that any statement can compute for itself ties no two statements together. That goes for
//! counters, for cheap arithmetic on such values, and for loads of memory that the loop leaves alone.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Event, Lifter, Merge, Role, ScopeKind, Setback};
use crate::analysis::effects::Effects;
use crate::ir::{Block, Inst, Intrinsic, Opcode, Type, Value};
use crate::nest::model::{Access, Place, Source, inputs_of};
use crate::nest::poly::Var;
use crate::nest::refusal::Refusal;

#[derive(Default)]
pub(super) struct Values {
    pub sources: FxHashMap<Inst, Source>,
    pub accesses: FxHashMap<Inst, Vec<Access>>,
    /// Of plain loads and stores, whose addresses are made afresh from these.
    pub places: FxHashMap<Inst, Place>,
    pub results: Vec<Inst>,
    /// Recomputed values that read memory, themselves or through an operand.
    reloading: FxHashSet<Inst>,
}

impl Lifter<'_> {
    pub(super) fn classify(&mut self, exit: (Block, Block)) -> Result<Values, Setback> {
        let mut insts: Vec<Inst> = self.sites.keys().copied().collect();
        insts.sort_unstable_by_key(|inst| {
            (self.sites[inst].time, self.func[*inst].opcode != Opcode::Phi, *inst)
        });
        let mut values = Values::default();
        for &inst in &insts {
            if matches!(self.role(inst), Some(Role::Hoisted | Role::Same(_))) || self.is_dropped(inst) {
                continue;
            }
            let accesses = self.accesses_of(inst);
            if let [Access { place: Some(place), .. }] = &accesses[..]
                && self.func[inst].is_simple_access()
            {
                values.places.insert(inst, place.clone());
            }
            values.accesses.extend((!accesses.is_empty()).then_some((inst, accesses)));
        }
        let walked = self.walked.iter().copied().collect();
        values.results =
            insts.iter().copied().filter(|&inst| self.is_used_after(inst, exit, &walked)).collect();
        let escapes = self.escapes(&insts, &values);
        let escaping: FxHashSet<Inst> = escapes.iter().map(|escape| escape.0).collect();
        for &inst in &insts {
            let source = self.source_of(inst, &mut values, escaping.contains(&inst));
            values.sources.insert(inst, source);
        }
        for (inst, counter) in escapes {
            self.check_escape(inst, counter, &values.sources[&inst])?;
        }
        Ok(values)
    }

    /// Hints, which the rewritten code does without.
    pub(super) fn is_dropped(&self, inst: Inst) -> bool {
        matches!(self.func.intrinsic(self.cx, inst), Some(Intrinsic::Assume | Intrinsic::NoAliasScopeDecl))
    }

    pub(super) fn inputs_of(&self, inst: Inst, values: &Values) -> Vec<Value> {
        let piece = if let (Event::Branchy(piece), _) = &self.events[self.sites[&inst].time] {
            Some(&**piece)
        } else {
            None
        };
        inputs_of(self.func, inst, values.places.get(&inst), piece)
            .into_iter()
            .map(|input| self.resolve(input))
            .collect()
    }

    /// Whether code that the region's exit leads to may use `inst`.
    fn is_used_after(&self, inst: Inst, exit: (Block, Block), walked: &FxHashSet<Block>) -> bool {
        let (func, dominators) = (self.func, &self.scene.dominators);
        let home = func.block_of(inst);
        dominators.dominates(home, exit.0)
            && func.uses(inst).any(|at| {
                let block = func.block_of_use(at);
                let is_on_exit =
                    func[at.user].opcode == Opcode::Phi && (block, func.block_of(at.user)) == exit;
                let is_inside = walked.contains(&block);
                let is_aside =
                    self.untaken.iter().any(|&(from, to)| dominators.edge_dominates(from, to, block));
                is_on_exit || !(is_inside || is_aside)
            })
    }

    /// Each value that is used after a loop around it has ended, with that loop's counter.
    fn escapes(&self, insts: &[Inst], values: &Values) -> Vec<(Inst, Var)> {
        let mut uses: Vec<(Value, usize)> =
            values.results.iter().map(|&inst| (self.resolve(inst.into()), 0)).collect();
        for &inst in insts.iter().filter(|&&inst| !self.is_dropped(inst)) {
            let site = self.sites[&inst];
            if matches!(site.role, Role::Plain | Role::InBranchy) {
                uses.extend(self.inputs_of(inst, values).into_iter().map(|input| (input, site.scope)));
            }
        }
        for (event, outer) in &self.events {
            if let Event::Leave(scope) = *event {
                uses.extend(
                    self.merges(scope)
                        .into_iter()
                        .flat_map(|merge| [(merge.before, *outer), (merge.after, scope)]),
                );
            }
        }
        let mut escapes = Vec::new();
        for (inst, scope) in uses.into_iter().filter_map(|(value, scope)| Some((value.as_inst()?, scope))) {
            if let Some(site) = self.sites.get(&inst).filter(|site| site.scope != scope) {
                let (home, here) = (&self.scopes[site.scope].domain, &self.scopes[scope].domain);
                escapes.extend(
                    home.counters().filter(|&counter| !here.has(counter)).map(|counter| (inst, counter)),
                );
            }
        }
        escapes
    }

    /// The phis of a loop's header, or those after a guard.
    pub(super) fn merges(&self, scope: usize) -> Vec<Merge> {
        match self.scopes[scope].kind {
            ScopeKind::Region => Vec::new(),
            ScopeKind::Guard(ref merges) => merges.clone(),
            ScopeKind::Loop(counter) => {
                let counted = &self.loops[counter.index()];
                let merge = |phi| {
                    Some(Merge {
                        phi,
                        before: self.start_of(phi, counter)?,
                        after: self.handed_to(phi, counted.latch),
                    })
                };
                self.func.phis(counted.header).filter_map(merge).collect()
            }
        }
    }

    fn source_of(&mut self, inst: Inst, values: &mut Values, escapes: bool) -> Source {
        let site = self.sites[&inst];
        match site.role {
            Role::Same(value) => Source::Same(value),
            Role::HeaderPhi(counter) => {
                let outer = self.domain(self.scopes[site.scope].parent);
                match self.form_in(inst.into(), &self.domain(site.scope)) {
                    Some(form) if self.facts.require_all(&form.needs, &outer) => {
                        Source::Induction { base: form.base, poly: form.poly }
                    }
                    _ => Source::Carried(counter),
                }
            }
            _ if self.is_invariant(inst.into()) => Source::Invariant,
            Role::Plain if site.scope != 0 && self.can_recompute(inst, values, escapes) => Source::Recomputed,
            _ => Source::Computed,
        }
    }

    fn can_recompute(&self, inst: Inst, values: &mut Values, escapes: bool) -> bool {
        let is_load = self.func[inst].opcode == Opcode::Load;
        if !(if is_load { self.is_undisturbed(inst) } else { self.is_cheap(inst) }) {
            return false;
        }
        let inputs: Vec<Inst> = self.inputs_of(inst, values).into_iter().filter_map(Value::as_inst).collect();
        let is_at_hand = |input: &Inst| match values.sources.get(input) {
            Some(Source::Computed) => self.sites[input].scope == 0 && self.role(*input) == Some(Role::Plain),
            Some(Source::Carried(_)) => false,
            _ => true,
        };
        // Memory may change once the loop is over.
        let reloads = is_load || inputs.iter().any(|input| values.reloading.contains(input));
        let recomputable = inputs.iter().all(is_at_hand) && !(reloads && escapes);
        values.reloading.extend((recomputable && reloads).then_some(inst));
        recomputable
    }

    /// Whether nothing in the innermost loop around a load may write what it reads.
    fn is_undisturbed(&self, load: Inst) -> bool {
        let Some(lp) = self.scene.loops.loop_of(self.func.block_of(load)) else { return false };
        let mut writers =
            self.writers.iter().filter(|&&writer| self.scene.loops.contains(lp, self.func.block_of(writer)));
        self.func[load].is_simple_access() && writers.all(|&writer| !self.scene.may_conflict(writer, load))
    }

    /// Each `freeze` may choose differently, so it is not among these.
    fn is_cheap(&self, inst: Inst) -> bool {
        use Intrinsic::*;
        let (cx, func, opcode) = (self.cx, self.func, self.func[inst].opcode);
        match func.intrinsic(cx, inst) {
            Some(intrinsic) => matches!(intrinsic, SMax | SMin | UMax | UMin | Abs | FAbs | Fma | FMulAdd),
            None if opcode.is_integer_division() => cx.as_int(func.operand(inst, 1)).is_some(),
            None => {
                !matches!(opcode, Opcode::FDiv | Opcode::FRem | Opcode::Freeze | Opcode::Call)
                    && func[inst].ty != Type::VOID
                    && Effects::of(cx, func, inst).is_empty()
            }
        }
    }

    /// Makes sure that the value of `inst` can be had after the loop of `counter`.
    fn check_escape(&mut self, inst: Inst, counter: Var, source: &Source) -> Result<(), Setback> {
        let counted = self.loops[counter.index()].clone();
        let is_had = match source {
            Source::Induction { .. } | Source::Recomputed => {
                let body = self
                    .scopes
                    .iter()
                    .find(|scope| matches!(scope.kind, ScopeKind::Loop(own) if own == counter));
                let outer = self.domain(body.map_or(0, |body| body.parent));
                counted.ends_at_limit
                    && (!counted.tests_first || self.facts.require(&counted.trip_count(), &outer))
            }
            Source::Computed => !counted.tests_first,
            Source::Carried(own) => *own == counter || !counted.tests_first,
            Source::Same(_) | Source::Invariant => true,
        };
        if is_had {
            Ok(())
        } else {
            Err(Setback { lp: Some(counted.source), refusal: Refusal::LastValue(inst) })
        }
    }
}
