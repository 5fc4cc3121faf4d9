//! What lies between two neighbouring loops, and where it can go.

use rustc_hash::FxHashSet;

use super::Member;
use crate::analysis::conditions::Conditions;
use crate::analysis::effects::{Effects, is_speculatable};
use crate::ir::{Block, Function, Inst, Opcode, Value};
use crate::nest::lift::Scene;

/// The longest run of blocks that is followed.
const MAX_RUN: usize = 8;

pub(super) struct Gap {
    /// The straight-line code from the first loop's exit on.
    pub exit_run: Vec<Block>,
    pub guards: Option<Guards>,
}

#[derive(Clone, Copy)]
pub(super) struct Guards {
    /// The guard of the chain's first loop.
    pub first: Block,
    pub second: Block,
    /// Where the second guard skips to.
    pub after: Block,
    /// The block through which the second loop gets there, if those are the only two ways.
    pub rejoins: Option<Block>,
}

/// `start`, and the blocks after it that have no other way in.
fn run_from(func: &Function, start: Block) -> Vec<Block> {
    let next = |&block: &Block| {
        func.jump_target(block)
            .filter(|&next| func.single_predecessor(next).is_some() && !func.is_address_taken(next))
    };
    std::iter::successors(Some(start), next).take(MAX_RUN).collect()
}

impl Gap {
    /// The loop that directly follows `member`. `before` is the gap that led to `member`, if any.
    pub fn after(scene: &Scene, member: &Member, before: Option<&Self>) -> Option<(Self, Member)> {
        let func = scene.func;
        let member_after = |preheader| {
            let next = Member::of(scene, scene.loop_headed_by(func.jump_target(preheader)?)?)?;
            let is_sibling = scene.loops.parent(next.lp) == scene.loops.parent(member.lp);
            (is_sibling && next.preheader == preheader && !func.is_address_taken(preheader)).then_some(next)
        };
        let exit_run = Some(run_from(func, member.exit)).filter(|_| !func.is_address_taken(member.exit))?;
        let (last, chain_guard) =
            (exit_run[exit_run.len() - 1], before.map(|gap| gap.guards.map(|guards| guards.first)));
        if let Some(next) = member_after(last) {
            return Some((Self { exit_run, guards: None }, next)).filter(|_| chain_guard.flatten().is_none());
        }

        let (own_guard, second) = (func.single_predecessor(member.preheader)?, func.jump_target(last)?);
        let first = chain_guard.unwrap_or(Some(own_guard))?;
        let ((own_condition, own_if_true, _), (condition, if_true, if_false)) =
            (func.conditional_branch(own_guard)?, func.conditional_branch(second)?);
        let (after, next) = [(true, if_true, if_false), (false, if_false, if_true)].into_iter().find_map(
            |(holds, into, past)| {
                let next = member_after(into).filter(|_| func.single_predecessor(into).is_some())?;
                let agrees = |enters: bool| {
                    let mut known = Conditions::default();
                    known.add(func, own_condition, enters == (own_if_true == member.preheader));
                    known.value_of(scene.cx, func, condition) == Some(enters == holds)
                };
                (agrees(true) && agrees(false)).then_some((past, next))
            },
        )?;
        let rejoins = run_from(func, next.exit)
            .pop()
            .filter(|&end| has_only_sources(func, after, [second, end]) && func.jump_target(end).is_some());
        let is_joined = has_only_sources(func, second, [own_guard, last]) && !func.is_address_taken(second);
        is_joined.then_some((Self { exit_run, guards: Some(Guards { first, second, after, rejoins }) }, next))
    }
}

fn has_only_sources(func: &Function, block: Block, [one, other]: [Block; 2]) -> bool {
    let sources: Vec<Block> = func.predecessors(block).take(3).collect();
    sources == [one, other] || sources == [other, one]
}

/// The code of a chain so far, as far as it keeps other code from moving.
pub(super) struct Motion<'a> {
    scene: &'a Scene<'a>,
    /// What the loops run, and what has been sunk below them.
    pinned: FxHashSet<Inst>,
    /// Those of them that touch memory.
    accesses: Vec<Inst>,
    /// What the chain's preheader holds, or will. Code that goes above the guard passes this too.
    preheader: Vec<Inst>,
    /// What has been sunk, and whether it runs outside the guard.
    sunk: Vec<(Inst, bool)>,
    /// What the chain's latch holds, or will.
    latch: Vec<Inst>,
}

impl<'a> Motion<'a> {
    pub fn new(scene: &'a Scene<'a>, first: &Member) -> Self {
        let mut motion = Self {
            scene,
            pinned: FxHashSet::default(),
            accesses: Vec::new(),
            preheader: scene.func.insts(first.preheader).collect(),
            sunk: Vec::new(),
            latch: Vec::new(),
        };
        motion.absorb(first);
        motion
    }

    fn absorb(&mut self, member: &Member) {
        self.insts_of(member).into_iter().for_each(|inst| self.pin(inst));
        self.latch
            .extend(self.movable(member.latch).filter(|&inst| self.scene.func[inst].opcode != Opcode::Phi));
    }

    fn pin(&mut self, inst: Inst) {
        self.pinned.insert(inst);
        self.accesses.extend(self.has_effects(inst).then_some(inst));
    }

    fn insts_of(&self, member: &Member) -> Vec<Inst> {
        self.scene.loops.blocks(member.lp).iter().flat_map(|&block| self.scene.func.insts(block)).collect()
    }

    fn movable(&self, block: Block) -> impl Iterator<Item = Inst> + use<'a> {
        let func = self.scene.func;
        func.insts(block).filter(move |&inst| !func[inst].opcode.is_terminator())
    }

    fn has_effects(&self, inst: Inst) -> bool {
        !Effects::of(self.scene.cx, self.scene.func, inst).is_empty()
    }

    /// Whether `inst` may change places with each of `others`.
    fn commutes(&self, inst: Inst, others: &[Inst]) -> bool {
        let (cx, func) = (self.scene.cx, self.scene.func);
        let is_ordered = |inst| Effects::of(cx, func, inst).contains(Effects::ORDERED);
        let conflicts =
            |&other: &Inst| self.scene.may_conflict(inst, other) || (is_ordered(inst) && is_ordered(other));
        let is_harmless = match func[inst].opcode {
            Opcode::Phi => true,
            Opcode::Call | Opcode::Load => false,
            _ => is_speculatable(cx, func, inst),
        };
        is_harmless
            || !(others.iter().any(|&other| Effects::of(cx, func, other).may_leave())
                || (self.has_effects(inst) && others.iter().any(conflicts)))
    }

    /// Takes in the next loop, and returns what to hoist and what to defer to its latch. After a
    /// failure the chain is at its end.
    pub fn extend(&mut self, gap: &Gap, member: &Member) -> Option<(Vec<Inst>, Vec<Inst>)> {
        let func = self.scene.func;
        // Each block with whether its code may be hoisted, and whether it is outside the guards.
        let mut blocks: Vec<_> =
            gap.exit_run.iter().map(|&block| (block, gap.guards.is_none(), false)).collect();
        blocks.extend(
            gap.guards
                .iter()
                .flat_map(|guards| [(guards.second, true, true), (member.preheader, true, false)]),
        );
        let mut hoisted = Vec::new();
        for (block, may_hoist, is_unguarded) in blocks {
            for inst in self.movable(block) {
                let is_ready =
                    |operand: &Value| operand.as_inst().is_none_or(|operand| !self.pinned.contains(&operand));
                if may_hoist
                    && func[inst].opcode != Opcode::Phi
                    && func.operands(inst).iter().all(is_ready)
                    && self.commutes(inst, &self.accesses)
                    && (!is_unguarded || self.commutes(inst, &self.preheader))
                {
                    hoisted.push(inst);
                    self.preheader.extend((!is_unguarded).then_some(inst));
                } else {
                    self.pin(inst);
                    self.sunk.push((inst, is_unguarded));
                }
            }
        }
        let body = self.insts_of(member);
        let uses_chain = |&inst: &Inst| {
            func.operands(inst)
                .iter()
                .any(|operand| operand.as_inst().is_some_and(|def| self.pinned.contains(&def)))
        };
        if body.iter().any(uses_chain)
            || !self.sunk.iter().all(|&sunk| self.can_sink(sunk, gap, member, &body))
        {
            return None;
        }
        let deferred = self.deferrable(member, &body);
        self.latch.clone_from(&deferred);
        self.absorb(member);
        Some((hoisted, deferred))
    }

    fn can_sink(
        &self,
        (inst, is_unguarded): (Inst, bool),
        gap: &Gap,
        member: &Member,
        body: &[Inst],
    ) -> bool {
        let func = self.scene.func;
        let Some(guards) = gap.guards.filter(|_| is_unguarded) else { return self.commutes(inst, body) };
        // It also passes all else that the guard covers.
        let covered = self
            .sunk
            .iter()
            .filter(|sunk| !sunk.1)
            .map(|sunk| sunk.0)
            .chain(run_from(func, member.exit).into_iter().flat_map(|block| func.insts(block)));
        let passed: Vec<Inst> = covered.chain(body.iter().copied()).collect();
        let is_needed_sooner = |user: Inst| {
            let is_merge = func[user].opcode == Opcode::Phi
                && [guards.second, guards.after].contains(&func.block_of(user));
            passed.contains(&user) || (is_merge && func[inst].opcode != Opcode::Phi)
        };
        guards.rejoins.is_some() && self.commutes(inst, &passed) && !func.users(inst).any(is_needed_sooner)
    }

    /// The end of an iteration, such as its increment and its test, goes to the fused loop's latch.
    fn deferrable(&self, member: &Member, body: &[Inst]) -> Vec<Inst> {
        let func = self.scene.func;
        let mut passed: Vec<Inst> =
            body.iter().copied().filter(|&inst| func.block_of(inst) != member.latch).collect();
        let mut deferred = Vec::new();
        for &inst in self.latch.iter().rev() {
            let is_free =
                self.commutes(inst, &passed) && !func.users(inst).any(|user| passed.contains(&user));
            (if is_free { &mut deferred } else { &mut passed }).push(inst);
        }
        deferred.reverse();
        deferred
    }
}
