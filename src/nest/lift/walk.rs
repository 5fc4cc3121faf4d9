//! Follows the one path through a region, and lists what lies on it.
//!
//! A branch ends up as one of four things: a loop's test; a condition that is proved or assumed,
//! so that only one side is followed; a guard on the statements under it; or part of a statement.

use std::rc::Rc;

use super::statements::MAX_STATEMENTS;
use super::{
    Event, Lifter, MAX_DEPTH, MAX_INSTRUCTIONS, MAX_LOOPS, Merge, Role, Scope, ScopeKind, Setback, Site,
};
use crate::analysis::Loop;
use crate::analysis::effects::Effects;
use crate::ir::{Block, Inst, Opcode, Value};
use crate::nest::domain::{Domain, conjoin};
use crate::nest::model::Branchy;
use crate::nest::poly::Poly;
use crate::nest::refusal::Refusal;

type Edge = (Block, Block);

pub(super) struct RegionEnd {
    pub exit: Edge,
    pub reason: Option<Refusal>,
}

/// Where the walk stands: at the end of a block whose instructions are listed.
#[derive(Clone, Copy)]
struct Cursor {
    block: Block,
    scope: usize,
    /// The innermost loop around `block`, counted or outside the region.
    level: Option<Loop>,
}

impl Lifter<'_> {
    /// Goes on for as long as it can, and then takes back all that follows the last counted loop.
    pub(super) fn walk_region(&mut self, first: Loop, most: usize) -> Result<RegionEnd, Setback> {
        let level = self.scene.loops.parent(first);
        let mut exit = self.walk_root(first)?;
        while self.roots.len() < most {
            let kept = (
                self.events.len(),
                self.roots.len(),
                self.loops.len(),
                self.untaken.len(),
                self.walked.len(),
            );
            let facts = self.facts.clone();
            let reason = match self.walk_next_root(exit, level, most) {
                Ok(Some(edge)) => {
                    exit = edge;
                    continue;
                }
                Ok(None) => None,
                Err(Setback { lp: None, refusal }) => Some(refusal),
                Err(setback) => return Err(setback),
            };
            self.events.truncate(kept.0);
            self.roots.truncate(kept.1);
            self.loops.truncate(kept.2);
            self.untaken.truncate(kept.3);
            self.walked.truncate(kept.4);
            self.sites.retain(|_, site| site.time < kept.0);
            self.watched.retain(|watch| self.sites.contains_key(&watch.0));
            self.facts = facts;
            self.invariants.get_mut().clear();
            self.forget_guesses();
            return Ok(RegionEnd { exit, reason });
        }
        Ok(RegionEnd { exit, reason: None })
    }

    fn walk_root(&mut self, lp: Loop) -> Result<Edge, Setback> {
        let (cx, func) = (self.cx, self.func);
        let insts = || self.scene.loops.blocks(lp).iter().flat_map(|&block| func.insts(block));
        if self.sites.len() + insts().count() > MAX_INSTRUCTIONS {
            return Err(Refusal::TooLarge.into());
        }
        self.writers.extend(insts().filter(|&inst| Effects::of(cx, func, inst).contains(Effects::WRITES)));
        if self.writers.len() > MAX_STATEMENTS {
            return Err(Refusal::TooLarge.into());
        }
        self.roots.push((lp, self.events.len()));
        self.walk_loop(lp, 0)
    }

    /// Walks to the end of the next counted loop, if the path leads to one.
    fn walk_next_root(
        &mut self,
        exit: Edge,
        level: Option<Loop>,
        most: usize,
    ) -> Result<Option<Edge>, Setback> {
        if !self.scene.leads_to_loops(exit, level) {
            return Ok(None);
        }
        let mut cursor = Cursor { block: exit.0, scope: 0, level };
        cursor.block = self.take_edge(cursor, exit)?;
        while self.roots.len() < most && self.sites.len() < MAX_INSTRUCTIONS {
            if let Some(lp) = self.loop_ahead(cursor) {
                self.scene.check_loop(lp)?;
                return self.walk_root(lp).map(Some);
            }
            cursor.block = self.step(cursor)?;
        }
        Ok(None)
    }

    /// The loop that the cursor's block is the preheader of, unless it is to stay whole.
    fn loop_ahead(&self, cursor: Cursor) -> Option<Loop> {
        let lp = self.scene.loop_headed_by(self.func.jump_target(cursor.block)?)?;
        let is_entered = self.scene.loops.parent(lp) == cursor.level;
        (is_entered && self.opaque.iter().all(|entry| entry.0 != lp)).then_some(lp)
    }

    fn walk_loop(&mut self, lp: Loop, outer: usize) -> Result<Edge, Setback> {
        if self.loops.len() == MAX_LOOPS || self.domain(outer).depth() == MAX_DEPTH {
            return Err(Refusal::TooLarge.into());
        }
        let blame = |refusal| Setback { lp: Some(lp), refusal };
        let shape = self.shape_of(lp).map_err(blame)?;
        let counter = self.register_loop(lp, &shape);
        let scope = self.open_scope(outer, ScopeKind::Loop(counter), self.domain(outer));
        for phi in self.func.phis(shape.header) {
            self.record(phi, scope, Role::HeaderPhi(counter));
        }
        // The header runs whenever the loop is reached, and its loads may decide the count.
        self.list_instructions(shape.header, scope)?;
        self.scopes[scope].domain = Rc::new(self.count(counter, &shape, outer).map_err(blame)?);

        let mut cursor = Cursor { block: shape.header, scope, level: Some(lp) };
        if shape.tests_first {
            cursor.block = self.take_edge(cursor, (shape.header, shape.body))?;
        }
        while cursor.block != shape.latch {
            cursor.block = self.step_or_loop(cursor).map_err(|setback| match setback {
                Setback { lp: None, refusal } if refusal != Refusal::TooLarge => blame(refusal),
                other => other,
            })?;
        }
        if shape.tests_first && self.func.jump_target(shape.latch).is_none() {
            self.assume_edge(cursor, shape.header).map_err(blame)?;
        }
        self.events.push((Event::Leave(scope), outer));
        Ok(shape.exit)
    }

    fn step_or_loop(&mut self, cursor: Cursor) -> Result<Block, Setback> {
        let Some(lp) = self.loop_ahead(cursor) else { return self.step(cursor) };
        let exit = self.walk_loop(lp, cursor.scope)?;
        self.take_edge(cursor, exit)
    }

    /// Deals with the terminator at the cursor, and lists the block where the path goes on.
    fn step(&mut self, cursor: Cursor) -> Result<Block, Setback> {
        let (func, block) = (self.func, cursor.block);
        if let Some(next) = func.jump_target(block).filter(|&next| self.scene.loop_headed_by(next).is_none())
        {
            return self.take_edge(cursor, (block, next));
        }
        let piece = self.scene.branchy_from(block, cursor.level);
        let is_plain = piece.as_ref().is_ok_and(|piece| piece.loops.is_empty());
        if !is_plain
            && let Some(side) =
                self.scene.busier_side(block, cursor.level).or_else(|| self.only_plausible_side(cursor))
        {
            let Err(refusal) = self.assume_edge(cursor, side) else {
                return self.take_edge(cursor, (block, side));
            };
            let join = piece.as_ref().map_err(|_| refusal)?.join;
            if let Some((skip, guard)) = self.as_guard(cursor, side, join) {
                return self.walk_guard(cursor, side, (skip, join), guard);
            }
        }
        let piece = piece?;
        let join = piece.join;
        self.list_branchy(piece, cursor.scope)?;
        self.list_instructions(join, cursor.scope)?;
        Ok(join)
    }

    fn take_edge(&mut self, cursor: Cursor, (from, to): Edge) -> Result<Block, Setback> {
        if !self.scene.lies_ahead(from, to, cursor.level) || self.scene.loop_headed_by(to).is_some() {
            return Err(Refusal::Unstructured(self.func.terminator(from)).into());
        }
        for phi in self.func.phis(to) {
            self.record(phi, cursor.scope, Role::Same(self.handed_to(phi, from)));
        }
        self.list_instructions(to, cursor.scope)?;
        Ok(to)
    }

    pub(super) fn handed_to(&self, phi: Inst, from: Block) -> Value {
        self.resolve(self.func.incoming_from(phi, from).expect("a phi has an entry for each edge"))
    }

    /// Makes the branch at the cursor always go to `side`, by proof or by assumption.
    fn assume_edge(&mut self, cursor: Cursor, side: Block) -> Result<(), Refusal> {
        let branch = self.func.terminator(cursor.block);
        let (condition, if_true, if_false) =
            self.func.conditional_branch(cursor.block).ok_or(Refusal::Unstructured(branch))?;
        let other = if side == if_true { if_false } else { if_true };
        // A side exit is a check that seldom fails. Any other test of a counter is meant to vary.
        let is_side_exit =
            cursor.scope != 0 && cursor.level.is_some_and(|lp| !self.scene.loops.contains(lp, other));
        if other == side
            || !self.require_condition(condition, side == if_true, &self.domain(cursor.scope), is_side_exit)
        {
            return Err(if is_side_exit {
                Refusal::EarlyExit(branch)
            } else {
                Refusal::Unstructured(branch)
            });
        }
        self.untaken.push((cursor.block, other));
        Ok(())
    }

    /// Of two versions of a loop, one may be only for a case such as a stride of one.
    fn only_plausible_side(&mut self, cursor: Cursor) -> Option<Block> {
        let (condition, if_true, if_false) = self.func.conditional_branch(cursor.block)?;
        let [can_be_true, can_be_false] = [true, false].map(|holds| {
            let facts = self.facts.clone();
            let is_plausible = self.require_condition(condition, holds, &self.domain(cursor.scope), false);
            self.facts = facts;
            self.forget_guesses();
            is_plausible
        });
        (can_be_true != can_be_false).then_some(if can_be_true { if_true } else { if_false })
    }

    /// If the branch only skips `side`: the block that skips to `join`, and the condition for `side`.
    fn as_guard(&mut self, cursor: Cursor, side: Block, join: Block) -> Option<(Block, Vec<Poly>)> {
        let func = self.func;
        let (condition, if_true, if_false) = func.conditional_branch(cursor.block)?;
        let (mut skip, mut next) = (cursor.block, if side == if_true { if_false } else { if_true });
        while next != join {
            let is_empty = func.insts(next).count() == 1 && self.scene.loop_headed_by(next).is_none();
            (skip, next) = (next, func.jump_target(next).filter(|_| is_empty)?);
        }
        let domain = Some(self.domain(cursor.scope)).filter(|_| cursor.scope != 0)?;
        Some((skip, self.guard_constraints(condition, side == if_true, &domain)?))
    }

    fn walk_guard(
        &mut self,
        outer: Cursor,
        side: Block,
        (skip, join): Edge,
        guard: Vec<Poly>,
    ) -> Result<Block, Setback> {
        let func = self.func;
        let mut domain = Domain::clone(&self.domain(outer.scope));
        guard.into_iter().for_each(|constraint| conjoin(&mut domain.constraints, constraint));
        let scope = self.open_scope(outer.scope, ScopeKind::Guard(Vec::new()), Rc::new(domain));
        let mut cursor = Cursor { scope, ..outer };
        cursor.block = self.take_edge(cursor, (outer.block, side))?;
        while func.jump_target(cursor.block) != Some(join) {
            cursor.block = self.step_or_loop(cursor)?;
            if cursor.block == join {
                return Err(Refusal::Unstructured(func.terminator(outer.block)).into());
            }
        }
        self.events.push((Event::Leave(scope), outer.scope));
        let mut merges = Vec::new();
        for phi in func.phis(join) {
            let (before, after) = (self.handed_to(phi, skip), self.handed_to(phi, cursor.block));
            self.record(phi, outer.scope, if before == after { Role::Same(after) } else { Role::GuardPhi });
            merges.extend((before != after).then_some(Merge { phi, before, after }));
        }
        self.scopes[scope].kind = ScopeKind::Guard(merges);
        self.list_instructions(join, outer.scope)?;
        Ok(join)
    }

    fn open_scope(&mut self, parent: usize, kind: ScopeKind, domain: Rc<Domain>) -> usize {
        self.events.push((Event::Enter(self.scopes.len()), parent));
        self.scopes.push(Scope { parent, kind, domain });
        self.scopes.len() - 1
    }

    fn record(&mut self, inst: Inst, scope: usize, role: Role) {
        self.sites.insert(inst, Site { scope, time: self.events.len(), role });
    }

    /// Lists all but the phis and the terminator.
    fn list_instructions(&mut self, block: Block, scope: usize) -> Result<(), Refusal> {
        let func = self.func;
        self.walked.push(block);
        for inst in func.insts_and_debug(block) {
            match func[inst].opcode {
                Opcode::Debug => self.events.push((Event::Debug(inst), scope)),
                opcode if opcode == Opcode::Phi || opcode.is_terminator() => {}
                _ => {
                    self.admit(inst, scope)?;
                    let role = self.hoist(inst, scope).unwrap_or(Role::Plain);
                    self.record(inst, scope, role);
                    self.events.push((Event::Inst(inst), scope));
                }
            }
        }
        Ok(())
    }

    fn list_branchy(&mut self, piece: Branchy, scope: usize) -> Result<(), Refusal> {
        for &lp in &piece.loops {
            self.scene.check_loop(lp)?;
            self.scene.check_termination(lp)?;
            self.roots.extend((scope == 0).then_some((lp, self.events.len())));
        }
        for &inst in &piece.insts {
            self.admit(inst, scope)?;
            self.record(inst, scope, Role::InBranchy);
        }
        self.walked.extend(&piece.blocks);
        self.events.push((Event::Branchy(Rc::new(piece)), scope));
        Ok(())
    }

    /// Code in loops was checked with its outermost loop; this is for the code between them.
    fn admit(&mut self, inst: Inst, scope: usize) -> Result<(), Refusal> {
        if scope == 0 && self.scene.check_instruction(inst)?.contains(Effects::WRITES) {
            self.writers.push(inst);
        }
        Ok(())
    }
}
