//! Finds the accesses to one array that never meet within one run of an innermost loop.
//!
//! LLVM cannot tell two rows apart when their length is a variable, and would neither hoist,
//! forward nor vectorise across them. The prover can, and its answers become alias scopes.

use super::code::{Body, Code, Instance, in_new_loops};
use crate::ir::Value;
use crate::nest::domain::conjoin;
use crate::nest::model::Nest;
use crate::nest::poly::{Poly, Var};
use crate::nest::prove::{AccessId, Needs, Prover};

const MAX_CLASSES: usize = 48;

/// The accesses of a loop's body that have one address.
struct Class {
    base: Value,
    offset: Poly,
    size: Poly,
    writes: bool,
    /// One of them, and its statement's counters.
    sample: (AccessId, Vec<Poly>),
}

pub struct Classifier<'a, 'p> {
    pub nest: &'a Nest,
    pub prover: &'a Prover<'p>,
    pub needs: &'a Needs,
    pub destinations: &'a [Option<AccessId>],
    /// What the answers rest on; `None` if the run-time test may not grow for their sake.
    pub conditions: Option<Vec<Poly>>,
}

impl Classifier<'_, '_> {
    pub fn visit(&mut self, code: &mut [Code]) {
        for code in code {
            match code {
                Code::Run(_) => {}
                Code::If(_, body) => self.visit(body),
                Code::Loop(lp) => {
                    self.visit_body(&mut lp.general, lp.var, &[]);
                    if let Some(steady) = &mut lp.steady {
                        self.visit_body(&mut steady.body, lp.var, &steady.constraints);
                    }
                }
            }
        }
    }

    /// `bounds` hold in each iteration that runs this body.
    fn visit_body(&mut self, body: &mut Body, var: Var, bounds: &[Poly]) {
        if !body.code.iter().all(|code| matches!(code, Code::Run(_))) {
            return self.visit(&mut body.code);
        }
        let mut classes = Vec::new();
        for code in &mut body.code {
            if let Code::Run(instance) = code {
                instance.classes = self.classify(instance, &mut classes);
            }
        }
        body.apart = vec![Vec::new(); classes.len()];
        for (second, other) in classes.iter().enumerate() {
            for (first, one) in classes[..second].iter().enumerate() {
                if one.base == other.base
                    && (one.writes || other.writes)
                    && self.are_apart(one, other, var, bounds)
                {
                    body.apart[first].push(second);
                    body.apart[second].push(first);
                }
            }
        }
    }

    /// Every instance in the body runs in every iteration, so any one stands for its class.
    fn classify(&self, instance: &Instance, classes: &mut Vec<Class>) -> Vec<Option<usize>> {
        let statement = &self.nest.statements[instance.statement];
        let own = statement
            .accesses
            .iter()
            .enumerate()
            .map(|(index, access)| Some(((instance.statement, index), access.writes)));
        let kept = self.destinations.iter().enumerate().map(|(variable, store)| {
            Some((store.filter(|_| statement.uses_variable(variable))?, statement.writes_variable(variable)))
        });
        let class_of = |entry: Option<(AccessId, bool)>| {
            let (access, writes) = entry?;
            let place = self.nest.places.get(&self.prover.access(access).inst)?;
            let (base, offset, size) =
                (place.base, in_new_loops(self.nest, Some(instance), &place.offset), place.size.clone());
            let known = classes
                .iter()
                .position(|class| (class.base, &class.offset, &class.size) == (base, &offset, &size));
            if known.is_none() && classes.len() < MAX_CLASSES {
                classes.push(Class {
                    base,
                    offset,
                    size,
                    writes,
                    sample: (access, instance.counters.clone()),
                });
                return Some(classes.len() - 1);
            }
            known.inspect(|&class| classes[class].writes |= writes)
        };
        own.chain(kept).map(class_of).collect()
    }

    fn are_apart(&mut self, one: &Class, other: &Class, var: Var, bounds: &[Poly]) -> bool {
        if self.nest.table(one.base).is_some()
            && self.needs.distinct_rows.iter().all(|rows| rows.base != one.base)
        {
            return false;
        }
        let in_later_iteration = |poly: &Poly| poly.replace(var, &var.primed().into());
        let counters = |class: &Class| {
            self.nest.statements[class.sample.0.0].domain.counters().zip(class.sample.1.clone())
        };
        let later = counters(other).map(|(counter, value)| (counter.primed(), in_later_iteration(&value)));
        let values: Vec<(Var, Poly)> = counters(one).chain(later).collect();
        let value_of = |counter| values.iter().find(|entry| entry.0 == counter).map(|entry| entry.1.clone());
        let given: Vec<Poly> =
            bounds.iter().flat_map(|bound| [bound.clone(), in_later_iteration(bound)]).collect();
        let Some(needed) = self.prover.conditions_to_part(one.sample.0, other.sample.0, &value_of, &given)
        else {
            return false;
        };
        match &mut self.conditions {
            Some(conditions) => needed.into_iter().for_each(|condition| conjoin(conditions, condition)),
            None => return needed.is_empty(),
        }
        true
    }
}
