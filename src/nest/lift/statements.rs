//! Groups steps into statements, as finely as the values between them allow.

use rustc_hash::{FxHashMap, FxHashSet};

use super::sources::Values;
use super::steps::{Step, Steps};
use super::variables::Classes;
use super::{Event, Lifter, ScopeKind, Setback, reductions};
use crate::analysis::effects::Effects;
use crate::ir::{Block, Intrinsic, Value};
use crate::nest::model::{Item, Nest, Scalar, Statement, Variable};
use crate::nest::refusal::Refusal;

/// The proof is quadratic in these.
pub const MAX_STATEMENTS: usize = 96;
pub const MAX_ACCESSES: usize = 256;

impl Lifter<'_> {
    pub(super) fn finish(&mut self, exit: (Block, Block)) -> Result<Nest, Setback> {
        let mut values = self.classify(exit)?;
        let watches = self.watches(&values)?;
        let declares = |&inst: &_| self.func.intrinsic(self.cx, inst) == Some(Intrinsic::NoAliasScopeDecl);
        let mut nest = Nest {
            facts: std::mem::take(&mut self.facts),
            entry: self.entry,
            exit,
            roots: self.roots.iter().map(|root| root.0).collect(),
            loops: self.loops.clone(),
            statements: Vec::new(),
            variables: Vec::new(),
            variable_of: FxHashMap::default(),
            sources: std::mem::take(&mut values.sources),
            places: values.places.clone(),
            blocks: std::mem::take(&mut self.walked),
            results: std::mem::take(&mut values.results),
            final_insts: Vec::new(),
            watches,
            tables: std::mem::take(&mut self.tables),
            declares_scopes: self.sites.keys().any(declares),
        };
        let steps = self.steps(&nest, &values);
        let classes = self.coalesce(&steps);
        let mut groups = self.group(&steps, &classes);
        self.allocate(&groups, &steps, &classes, &mut nest);
        nest.final_insts = groups.pop().iter().flatten().flat_map(|step| &step.insts).copied().collect();

        let mut timed: Vec<_> = groups
            .iter()
            .map(|group| (group[0].time, group[0].scope, self.statement(group, &nest, &values)))
            .collect();
        self.fill_empty_loops(&mut timed, &nest, &values);
        self.hand_out_debug_records(&mut timed);
        nest.statements = timed.into_iter().map(|entry| entry.2).collect();
        let accesses: usize = nest.statements.iter().map(|statement| statement.accesses.len()).sum();
        if nest.statements.len() > MAX_STATEMENTS || accesses > MAX_ACCESSES {
            return Err(Refusal::TooLarge.into());
        }
        Ok(nest)
    }

    /// Cuts after each write to memory, and wherever no value lives across. The last group is the
    /// use of the results.
    fn group<'s>(&self, steps: &'s Steps, classes: &Classes) -> Vec<Vec<&'s Step>> {
        let is_needless =
            |step: &Step| step.copied().is_some_and(|from| classes.of(from) == classes.of(step.defs[0]));
        let kept: Vec<&Step> = steps.list.iter().filter(|step| !is_needless(step)).collect();
        let mut last_use = FxHashMap::default();
        for (index, step) in kept.iter().enumerate() {
            last_use.extend(step.uses.iter().map(|&scalar| ((scalar, step.scope), index)));
        }
        let (mut groups, mut reach) = (Vec::<Vec<&Step>>::new(), 0);
        for (index, &step) in kept.iter().enumerate() {
            match groups.last_mut() {
                Some(group) if index <= reach && index > 0 && self.continues(kept[index - 1], step) => {
                    group.push(step)
                }
                _ => {
                    groups.push(vec![step]);
                    reach = 0;
                }
            }
            let private = step.defs.iter().filter(|&&scalar| !classes.is_shared(classes.of(scalar)));
            reach = private
                .filter_map(|&scalar| last_use.get(&(scalar, step.scope)))
                .fold(reach, |far, &used| far.max(used));
        }
        groups
    }

    fn continues(&self, previous: &Step, step: &Step) -> bool {
        let writes = |&inst: &_| Effects::of(self.cx, self.func, inst).contains(Effects::WRITES);
        let mut between = self.events[previous.time..step.time].iter();
        step.item.is_some()
            && previous.scope == step.scope
            && !previous.insts.iter().any(writes)
            && !between.any(|event| matches!(event.0, Event::Enter(scope) if scope != step.scope))
    }

    /// Makes a variable for each class that is copied or that several statements share.
    fn allocate(&self, groups: &[Vec<&Step>], steps: &Steps, classes: &Classes, nest: &mut Nest) {
        let mut users = FxHashMap::<usize, Vec<usize>>::default();
        for (index, group) in groups.iter().enumerate() {
            for &scalar in group.iter().flat_map(|step| step.uses.iter().chain(&step.defs)) {
                users.entry(classes.of(scalar)).or_default().push(index);
            }
        }
        let mut variable_of_class = FxHashMap::default();
        for step in &steps.list {
            for &scalar in &step.defs {
                let class = classes.of(scalar);
                let Some(users) = users.get(&class) else { continue };
                let is_copied = !matches!(step.item, Some(Item::Inst(_) | Item::Branchy(_)));
                if !is_copied && !classes.is_shared(class) && users.iter().all(|&user| user == users[0]) {
                    continue;
                }
                let variable = *variable_of_class.entry(class).or_insert_with(|| {
                    let domain = |group: usize| &self.scopes[groups[group][0].scope].domain;
                    let depth = users
                        .iter()
                        .map(|&user| domain(user).depth_shared_with(domain(users[0])))
                        .min()
                        .unwrap_or(0);
                    nest.variables.push(Variable {
                        ty: self.func[scalar.inst()].ty,
                        sample: scalar.inst(),
                        depth,
                    });
                    nest.variables.len() - 1
                });
                nest.variable_of.insert(scalar, variable);
            }
        }
    }

    fn statement(&self, group: &[&Step], nest: &Nest, values: &Values) -> Statement {
        let (mut reads, mut writes, mut defined) = (Vec::new(), Vec::new(), FxHashSet::<Scalar>::default());
        for step in group {
            reads.extend(
                step.uses
                    .iter()
                    .filter(|scalar| !defined.contains(scalar))
                    .filter_map(|scalar| nest.variable_of.get(scalar)),
            );
            for scalar in &step.defs {
                let value = if let Some(Item::Give { value, .. }) = step.item {
                    value
                } else {
                    Value::Inst(scalar.inst())
                };
                writes.extend(nest.variable_of.get(scalar).map(|&variable| (variable, value)));
            }
            if matches!(step.item, Some(Item::Inst(_) | Item::Branchy(_))) {
                defined.extend(&step.defs);
            }
        }
        let mut seen = FxHashSet::default();
        let insts: Vec<_> =
            group.iter().flat_map(|step| &step.insts).copied().filter(|&inst| seen.insert(inst)).collect();
        let mut statement = Statement {
            domain: self.domain(group[0].scope),
            root: self.roots.iter().rposition(|root| root.1 <= group[0].time).unwrap_or(0),
            items: group.iter().filter_map(|step| step.item.clone()).collect(),
            debug_records: Vec::new(),
            accesses: insts.iter().filter_map(|inst| values.accesses.get(inst)).flatten().cloned().collect(),
            ordered: insts
                .iter()
                .copied()
                .find(|&inst| Effects::of(self.cx, self.func, inst).contains(Effects::ORDERED)),
            insts,
            reads,
            writes,
            reductions: Vec::new(),
        };
        statement.reductions = reductions::find(self.cx, self.func, nest, &statement);
        statement
    }

    /// A loop exists only through its statements, so an idle one gets an empty statement.
    fn fill_empty_loops(&self, timed: &mut Vec<(usize, usize, Statement)>, nest: &Nest, values: &Values) {
        for (time, event) in self.events.iter().enumerate() {
            if let Event::Leave(scope) = event.0
                && let ScopeKind::Loop(counter) = self.scopes[scope].kind
                && timed.iter().all(|entry| !entry.2.domain.has(counter))
            {
                let step =
                    Step { item: None, scope, time, insts: Vec::new(), uses: Vec::new(), defs: Vec::new() };
                let precedes = |entry: &(usize, usize, Statement)| entry.0 < time;
                timed.insert(
                    timed.partition_point(precedes),
                    (time, scope, self.statement(&[&step], nest, values)),
                );
            }
        }
    }

    /// Gives each record to the statement before it in its scope, or else to the one after.
    fn hand_out_debug_records(&self, timed: &mut [(usize, usize, Statement)]) {
        for (time, &(ref event, scope)) in self.events.iter().enumerate() {
            if let Event::Debug(record) = *event {
                let next = timed.partition_point(|entry| entry.0 < time);
                let neighbours = next.checked_sub(1).into_iter().chain([next]);
                if let Some(index) = neighbours
                    .into_iter()
                    .find(|&index| timed.get(index).is_some_and(|entry| entry.1 == scope))
                {
                    timed[index].2.debug_records.push(record);
                }
            }
        }
    }
}
