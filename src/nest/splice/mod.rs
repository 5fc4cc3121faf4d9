//! The plainest fusion, done in place: rotated neighbours with equal trip counts.
//!
//! It rests on the same lift, proof and price as any other plan, with nothing assumed. But the
//! loops keep their blocks, counters and names, laid out as LLVM's pass lays them out, so that
//! CHECK lines carry over. Two loops are spliced if:
//!
//! - each leaves only from its latch, and both make the same number of trips;
//! - only straight-line code lies between them, or each has a guard, the first guard dominates the
//!   second, and each outcome of the first implies that of the second;
//! - each instruction between them can move above the first loop or below the second;
//! - running their iterations in turn keeps every dependence.

mod apply;
mod gap;

use rustc_hash::FxHashSet;

use self::gap::{Gap, Motion};
use super::lift::{Scene, lift};
use super::model::Nest;
use super::plan::{Planner, Policy};
use super::regions::{MAX_SIBLINGS, in_execution_order};
use super::schedule::{Node, Schedule};
use crate::analysis::Loop;
use crate::analysis::loop_metadata::loop_id;
use crate::ir::{Block, Inst, Md, Opcode};

/// A loop that leaves only from its latch.
#[derive(Clone)]
struct Member {
    lp: Loop,
    preheader: Block,
    header: Block,
    latch: Block,
    exit: Block,
    id: Option<Md>,
}

/// One more loop for a chain.
struct Link {
    gap: Gap,
    /// What moves above the chain. The rest of the gap moves below this loop.
    hoisted: Vec<Inst>,
    /// What moves from the end of the loop before to this loop's latch.
    deferred: Vec<Inst>,
    member: Member,
}

/// Loops that are to become one, in execution order.
pub struct Chain {
    first: Member,
    links: Vec<Link>,
}

impl Chain {
    pub fn loops(&self) -> impl Iterator<Item = Loop> {
        [self.first.lp].into_iter().chain(self.links.iter().map(|link| link.member.lp))
    }
}

/// Chains that share no block. The loops inside a chain's members get their turn once it is
/// applied: after the first round, only those inside the chains `applied` last are looked at.
pub fn plan_splices(scene: &Scene, policy: &Policy, applied: &[Chain]) -> Vec<Chain> {
    let fused: FxHashSet<Block> = applied.iter().map(|chain| chain.first.header).collect();
    let is_due = |&lp: &Loop| {
        let mut around = scene.loops.enclosing(scene.loops.header(lp)).skip(1);
        applied.is_empty() || around.any(|outer| fused.contains(&scene.loops.header(outer)))
    };
    let mut chains = Vec::new();
    for lp in in_execution_order(scene).into_iter().filter(is_due) {
        let first = Member::of(scene, lp).filter(|first| !scene.is_claimed(first.header));
        if let Some(chain) = first.and_then(|first| chain_from(scene, policy, first)) {
            chain.loops().for_each(|lp| scene.claim(scene.loops.blocks(lp)));
            chains.push(chain);
        }
    }
    chains
}

fn chain_from(scene: &Scene, policy: &Policy, first: Member) -> Option<Chain> {
    let next = |(gap, member): &(Gap, Member)| Gap::after(scene, member, Some(gap));
    let neighbours =
        |count| std::iter::successors(Gap::after(scene, &first, None), next).take(count).collect::<Vec<_>>();
    // Most loops fuse with none, which a lift of two shows more cheaply than one of sixteen.
    let pair = chain_of(scene, policy, &first, neighbours(1))?;
    let all = neighbours(MAX_SIBLINGS - 1);
    (all.len() > 1).then(|| chain_of(scene, policy, &first, all)).flatten().or(Some(pair))
}

/// The longest chain from `first` through `neighbours`.
fn chain_of(scene: &Scene, policy: &Policy, first: &Member, neighbours: Vec<(Gap, Member)>) -> Option<Chain> {
    if neighbours.is_empty() {
        return None;
    }
    let nest = &lift(scene, first.lp, 1 + neighbours.len(), false).ok()?.nest;
    let (planner, original) = (Planner::new(scene, nest, policy), Schedule::original(nest));
    let band_of = |member: &Member| {
        let counted =
            nest.loops.iter().find(|counted| counted.source == member.lp && counted.ends_at_limit)?;
        original.0.iter().filter_map(Node::as_band).find(|band| band.axis == counted.span.counter)
    };

    let unseen = unseen_loads(scene, nest);
    let spares_unseen = |member: &Member| {
        let mut insts = scene.loops.blocks(member.lp).iter().flat_map(|&block| scene.func.insts(block));
        !insts.any(|inst| unseen.iter().any(|&load| scene.may_conflict(inst, load)))
    };
    spares_unseen(first).then_some(())?;

    let (mut fused, mut motion) = (band_of(first)?.clone(), Motion::new(scene, first));
    let mut links = Vec::new();
    for (gap, member) in neighbours {
        let Some(merged) = band_of(&member).and_then(|band| planner.fuse_as_they_are(&fused, band)) else {
            break;
        };
        let Some((hoisted, deferred)) = motion.extend(&gap, &member).filter(|_| spares_unseen(&member))
        else {
            break;
        };
        fused = merged;
        links.push(Link { gap, hoisted, deferred, member });
    }
    (!links.is_empty()).then(|| Chain { first: first.clone(), links })
}

/// The loads that are in no statement, so that the proof does not see them: the lift has taken them
/// out of their loops, or only a hint uses them. Here they stay where they are.
fn unseen_loads(scene: &Scene, nest: &Nest) -> Vec<Inst> {
    let accesses = nest.statements.iter().flat_map(|statement| &statement.accesses);
    let seen: FxHashSet<Inst> = accesses.map(|access| access.inst).collect();
    let insts = nest.blocks.iter().flat_map(|&block| scene.func.insts(block));
    insts.filter(|inst| scene.func[*inst].opcode == Opcode::Load && !seen.contains(inst)).collect()
}

impl Member {
    fn of(scene: &Scene, lp: Loop) -> Option<Self> {
        let (func, loops) = (scene.func, &scene.loops);
        let (preheader, latch) = (loops.preheader(func, lp)?, loops.latch(func, lp)?);
        let (_, exit) =
            loops.exit_edges(func, lp).next().filter(|edge| edge.0 == latch && scene.has_one_exit(lp))?;
        let id = loop_id(scene.cx, func, loops, lp);
        func.single_predecessor(exit).map(|_| Self {
            lp,
            preheader,
            header: loops.header(lp),
            latch,
            exit,
            id,
        })
    }
}
