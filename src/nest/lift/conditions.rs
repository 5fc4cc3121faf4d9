//! Branch conditions as affine constraints.

use super::Lifter;
use super::evolution::Sign;
use crate::analysis::conditions::{Logic, MAX_FACTS};
use crate::ir::{Flags, Opcode, Predicate, Value};
use crate::nest::domain::Domain;
use crate::nest::poly::Poly;

/// How deep to look into an `or` for an operand that can be assumed.
const MAX_ALTERNATIVES: u32 = 3;

/// An `icmp`, with its outcome folded into the predicate.
#[derive(Clone, Copy)]
pub(super) struct Test {
    pub predicate: Predicate,
    pub left: Value,
    pub right: Value,
    same_sign: bool,
}

/// Provided that each of `needs` is at least zero, a test passes exactly when all `constraints` are.
#[derive(Default)]
pub(super) struct Meaning {
    pub constraints: Vec<Poly>,
    pub needs: Vec<Poly>,
}

impl Lifter<'_> {
    /// Runs before anything may be assumed, so it learns only what is sure.
    pub(super) fn learn_known_conditions(&mut self) {
        let everywhere = Domain::default();
        for (condition, holds) in self.known.iter().collect::<Vec<_>>().into_iter().rev() {
            let meaning = self.test_of(condition, holds).and_then(|test| self.meaning(test, &everywhere));
            if let Some(meaning) =
                meaning.filter(|meaning| self.facts.require_all(&meaning.needs, &everywhere))
            {
                meaning.constraints.into_iter().for_each(|constraint| self.facts.learn(constraint));
            }
        }
        self.forget_guesses();
    }

    /// The simple conditions that together make `condition` come out as `holds`.
    pub(super) fn conjuncts(&self, condition: Value, holds: bool) -> Vec<(Value, bool)> {
        let (mut parts, mut pending, mut budget) = (Vec::new(), vec![(condition, holds)], MAX_FACTS);
        while let Some((condition, holds)) = pending.pop() {
            budget = budget.saturating_sub(1);
            let is_open =
                budget > 0 && !self.resolve(condition).as_inst().is_some_and(|inst| self.is_claimed(inst));
            match Logic::of(self.func, self.resolve(condition)).filter(|_| is_open) {
                Some(Logic::Not(operand)) => pending.push((operand, !holds)),
                Some(Logic::All(both, left, right)) if both == holds => {
                    pending.extend([(right, holds), (left, holds)])
                }
                _ => parts.push((self.resolve(condition), holds)),
            }
        }
        parts
    }

    pub(super) fn test_of(&self, condition: Value, holds: bool) -> Option<Test> {
        let func = self.func;
        let inst = func.defined_by(condition, Opcode::ICmp).filter(|&inst| !self.is_claimed(inst))?;
        let predicate = func[inst].predicate().map(|test| if holds { test } else { test.inverse() })?;
        let same_sign = func[inst].flags.contains(Flags::SAMESIGN);
        Some(Test { predicate, left: func.operand(inst, 0), right: func.operand(inst, 1), same_sign })
    }

    /// `left - right` as true integers, and what that needs.
    pub(super) fn difference(
        &mut self,
        test: Test,
        sign: Sign,
        domain: &Domain,
    ) -> Option<(Poly, Vec<Poly>)> {
        let (left, right) =
            (self.exact_in(test.left, sign, domain)?, self.exact_in(test.right, sign, domain)?);
        let difference = left.poly - right.poly;
        difference.is_linear_in_counters().then(|| (difference, [left.needs, right.needs].concat()))
    }

    pub(super) fn meaning(&mut self, test: Test, domain: &Domain) -> Option<Meaning> {
        use Predicate::*;
        let either_sign = (test.same_sign || test.predicate.is_equality()) && !self.is_pointer(test.left);
        let is_signed =
            test.predicate.is_signed() || (either_sign && self.form_in(test.left, domain)?.signed);
        let (difference, needs) =
            self.difference(test, if is_signed { Sign::Signed } else { Sign::Unsigned }, domain)?;
        let constraints = match test.predicate {
            Sgt | Ugt => vec![difference - 1],
            Sge | Uge => vec![difference],
            Slt | Ult => vec![-difference - 1],
            Sle | Ule => vec![-difference],
            Eq => vec![-&difference, difference],
            _ => {
                let mut sides = [difference.clone(), -difference].into_iter();
                vec![sides.find(|side| self.facts.implies(&domain.constraints, side))? - 1]
            }
        };
        Some(Meaning { constraints, needs })
    }

    /// Constraints that hold in `domain` exactly when `condition` is `holds`.
    pub(super) fn guard_constraints(
        &mut self,
        condition: Value,
        holds: bool,
        domain: &Domain,
    ) -> Option<Vec<Poly>> {
        let mut whole = Meaning::default();
        for (part, holds) in self.conjuncts(condition, holds) {
            let meaning = self.test_of(part, holds).and_then(|test| self.meaning(test, domain));
            let meaning = meaning.or_else(|| self.as_flag(part, holds))?;
            whole.constraints.extend(meaning.constraints);
            whole.needs.extend(meaning.needs);
        }
        let is_affine = whole.constraints.iter().all(Poly::is_affine);
        (is_affine && self.facts.require_all(&whole.needs, domain)).then_some(whole.constraints)
    }

    /// Makes `condition` be `holds` throughout `domain`. A test of counters is assumed only if it
    /// `seldom_fails`.
    pub(super) fn require_condition(
        &mut self,
        condition: Value,
        holds: bool,
        domain: &Domain,
        seldom_fails: bool,
    ) -> bool {
        let claims = self.claims_for(condition, holds, domain, seldom_fails, MAX_ALTERNATIVES);
        claims.is_some_and(|claims| self.facts.require_all(&claims, domain))
    }

    /// Constraints that are enough for `condition` to be `holds`.
    fn claims_for(
        &mut self,
        condition: Value,
        holds: bool,
        domain: &Domain,
        seldom_fails: bool,
        depth: u32,
    ) -> Option<Vec<Poly>> {
        let mut claims = Vec::new();
        for (part, holds) in self.conjuncts(condition, holds) {
            if self.is_invariant(part) && self.known.value_of(self.cx, self.func, part) == Some(holds) {
                continue;
            }
            let test = self.test_of(part, holds);
            let meaning =
                test.and_then(|test| self.meaning(test, domain).or_else(|| self.one_way_apart(test, domain)));
            let Some(meaning) = meaning.or_else(|| self.as_flag(part, holds)) else {
                // Either operand of an `or` will do.
                let Logic::All(both, left, right) = Logic::of(self.func, part).filter(|_| depth > 0)? else {
                    return None;
                };
                claims.extend([left, right].into_iter().filter(|_| both != holds).find_map(|operand| {
                    let enough = self.claims_for(operand, holds, domain, seldom_fails, depth - 1)?;
                    self.facts.conditions_for(&enough, domain).map(|_| enough)
                })?);
                continue;
            };
            let is_settled =
                |claim: &Poly| claim.is_invariant() || self.facts.implies(&domain.constraints, claim);
            if !seldom_fails && !meaning.constraints.iter().all(is_settled) {
                return None;
            }
            claims.extend(meaning.needs.into_iter().chain(meaning.constraints));
        }
        Some(claims)
    }

    /// Enough for `!=`, though not the same: a size that is not zero is positive, and a counter
    /// that has not met its bound is below it.
    fn one_way_apart(&mut self, test: Test, domain: &Domain) -> Option<Meaning> {
        if test.predicate != Predicate::Ne {
            return None;
        }
        let sign = if self.is_pointer(test.left) { Sign::Unsigned } else { Sign::Signed };
        let (difference, needs) = self.difference(test, sign, domain)?;
        let &(leading, factor) = difference.terms().last()?;
        if difference.is_invariant() && difference.variable_terms().len() > 1 {
            return None;
        }
        let direction = if leading.counter().is_some() { -factor.signum() } else { factor.signum() };
        let mut guesses =
            [direction, -direction].into_iter().map(|direction| vec![&difference * direction - 1]);
        let constraints = guesses.find(|guess| self.facts.conditions_for(guess, domain).is_some())?;
        Some(Meaning { constraints, needs })
    }

    /// Any invariant condition is a parameter that is 0 or 1.
    fn as_flag(&mut self, condition: Value, holds: bool) -> Option<Meaning> {
        let flag = self.atom(condition, Sign::Unsigned).filter(|_| condition.as_const().is_none())?.poly;
        Some(Meaning { constraints: vec![if holds { flag - 1 } else { -flag }], needs: Vec::new() })
    }
}
