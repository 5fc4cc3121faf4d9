//! Takes the region out of SSA form: each phi that is no counter becomes copies.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::sources::Values;
use super::{Event, Lifter, Merge, ScopeKind};
use crate::ir::{Inst, Value};
use crate::nest::model::{Item, Nest, Scalar, Source};

/// One item, with all that it reads and writes of scalars.
pub(super) struct Step {
    /// `None` stands for the use of the results, after the region.
    pub item: Option<Item>,
    pub scope: usize,
    /// How many events came before.
    pub time: usize,
    /// What it executes, after the values that it recomputes.
    pub insts: Vec<Inst>,
    pub uses: Vec<Scalar>,
    pub defs: Vec<Scalar>,
}

impl Step {
    /// The scalar that it only copies.
    pub fn copied(&self) -> Option<Scalar> {
        let is_copy = matches!(self.item, Some(Item::Give { .. } | Item::Take(_))) && self.insts.is_empty();
        self.uses.first().copied().filter(|_| is_copy)
    }
}

#[derive(Default)]
pub(super) struct Steps {
    pub list: Vec<Step>,
    /// The steps in each scope.
    pub extents: FxHashMap<usize, Range<usize>>,
}

impl Lifter<'_> {
    pub(super) fn steps(&self, nest: &Nest, values: &Values) -> Steps {
        let mut steps = Steps::default();
        for (time, &(ref event, outer)) in self.events.iter().enumerate() {
            let add = |steps: &mut Steps, item, scope| {
                steps.list.push(self.step_for(Some(item), scope, time, nest, values))
            };
            match *event {
                Event::Inst(inst)
                    if matches!(nest.sources[&inst], Source::Computed) && !self.is_dropped(inst) =>
                {
                    add(&mut steps, Item::Inst(inst), outer);
                }
                Event::Inst(_) | Event::Debug(_) => {}
                Event::Branchy(ref piece) => add(&mut steps, Item::Branchy(piece.clone()), outer),
                Event::Enter(scope) => {
                    let merges = self.copied_merges(scope, nest);
                    merges.iter().for_each(|merge| {
                        add(&mut steps, Item::Give { phi: merge.phi, value: merge.before }, outer)
                    });
                    steps.extents.insert(scope, steps.list.len()..0);
                    if let ScopeKind::Loop(_) = self.scopes[scope].kind {
                        merges
                            .iter()
                            .for_each(|merge| add(&mut steps, Item::Take(Scalar::Value(merge.phi)), scope));
                    }
                }
                Event::Leave(scope) => {
                    let merges = self.copied_merges(scope, nest);
                    merges.iter().for_each(|merge| {
                        add(&mut steps, Item::Give { phi: merge.phi, value: merge.after }, scope)
                    });
                    steps.extents.entry(scope).and_modify(|extent| extent.end = steps.list.len());
                    for merge in merges {
                        let after = nest.scalar(merge.phi, &self.scopes[outer].domain);
                        if matches!(
                            (after, &self.scopes[scope].kind),
                            (Scalar::Exit(_), _) | (_, ScopeKind::Guard(_))
                        ) {
                            add(&mut steps, Item::Take(after), outer);
                        }
                    }
                }
            }
        }
        steps.list.push(self.step_for(None, 0, self.events.len(), nest, values));
        steps
    }

    fn copied_merges(&self, scope: usize, nest: &Nest) -> Vec<Merge> {
        let mut merges = self.merges(scope);
        merges.retain(|merge| !matches!(nest.sources[&merge.phi], Source::Induction { .. }));
        merges
    }

    fn step_for(&self, item: Option<Item>, scope: usize, time: usize, nest: &Nest, values: &Values) -> Step {
        let mut step =
            Step { item: item.clone(), scope, time, insts: Vec::new(), uses: Vec::new(), defs: Vec::new() };
        let (own, inputs): (Vec<Inst>, Vec<Value>) = match item {
            None => (Vec::new(), nest.results.iter().map(|&inst| nest.resolve(inst.into())).collect()),
            Some(Item::Inst(inst)) => (vec![inst], self.inputs_of(inst, values)),
            Some(Item::Branchy(piece)) => {
                let kept = piece.insts.iter().copied().filter(|&inst| !self.is_dropped(inst));
                (kept.clone().collect(), kept.flat_map(|inst| self.inputs_of(inst, values)).collect())
            }
            Some(Item::Give { phi, value }) => {
                step.defs.push(Scalar::Incoming(phi));
                (Vec::new(), vec![value])
            }
            Some(Item::Take(scalar)) => {
                (step.uses, step.defs) = (vec![Scalar::Incoming(scalar.inst())], vec![scalar]);
                return step;
            }
        };
        let mut seen: FxHashSet<Inst> = own.iter().copied().collect();
        inputs.into_iter().for_each(|input| self.gather(input, &mut step, &mut seen, nest, values));
        step.defs.extend(own.iter().map(|&inst| Scalar::Value(inst)));
        step.insts.extend(own);
        step
    }

    /// Adds what getting `value` takes to `step`.
    fn gather(
        &self,
        value: Value,
        step: &mut Step,
        seen: &mut FxHashSet<Inst>,
        nest: &Nest,
        values: &Values,
    ) {
        let Some(inst) = value.as_inst().filter(|&inst| seen.insert(inst)) else { return };
        match nest.sources.get(&inst) {
            Some(Source::Recomputed) => {
                self.inputs_of(inst, values)
                    .into_iter()
                    .for_each(|input| self.gather(input, step, seen, nest, values));
                step.insts.push(inst);
            }
            Some(&Source::Induction { base, .. }) => {
                base.into_iter().for_each(|base| self.gather(base, step, seen, nest, values));
                step.insts.push(inst);
            }
            Some(Source::Computed | Source::Carried(_)) => {
                step.uses.push(nest.scalar(inst, &self.scopes[step.scope].domain))
            }
            Some(Source::Same(_) | Source::Invariant) | None => {}
        }
    }
}
