//! The writes on the way from a dominating instruction to the current one.

use std::cell::OnceCell;

use smallvec::{SmallVec, smallvec};

use crate::analysis::Dominators;
use crate::analysis::alias::{Aliases, Footprint, Horizon};
use crate::analysis::effects::{Effects, ModRef};
use crate::ir::{Block, Context, Function, Inst};

/// A read is compared with at most this many writes.
const MAX_WRITES: usize = 64;
/// The search for the writes between a block and its immediate dominator stops at these sizes.
const MAX_BLOCKS: usize = 48;
const MAX_INSTRUCTIONS: usize = 1024;

/// A state of memory: how many events had been recorded when it began.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Moment(usize);

enum Event {
    Write(Inst),
    /// Several paths meet in this block. The writes on them, if they are few, are found on demand.
    Join(Block, OnceCell<Option<Vec<Inst>>>),
}

/// A tree of events, each with the moment before it, that follows the dominator tree.
pub struct History<'a> {
    cx: &'a Context,
    dominators: &'a Dominators,
    aliases: Aliases<'a>,
    events: Vec<(Moment, Event)>,
    now: Moment,
}

impl<'a> History<'a> {
    pub fn new(cx: &'a Context, dominators: &'a Dominators, aliases: Aliases<'a>) -> Self {
        Self { cx, dominators, aliases, events: Vec::new(), now: Moment::default() }
    }

    pub fn now(&self) -> Moment {
        self.now
    }

    /// Moves to the start of `block`, given the moment at which its immediate dominator ends.
    pub fn enter(&mut self, func: &Function, block: Block, above: Option<Moment>) {
        self.now = above.unwrap_or_default();
        if above.is_some() && func.single_predecessor(block).is_none() {
            self.record(Event::Join(block, OnceCell::new()));
        }
    }

    pub fn record_write(&mut self, inst: Inst) {
        self.record(Event::Write(inst));
    }

    /// Whether the memory that `inst` accesses is as it was at `since`.
    pub fn is_unchanged(&self, func: &Function, inst: Inst, since: Moment) -> bool {
        let footprint = Footprint::of(self.cx, func, inst);
        let spares = |write: Inst, horizon| {
            !func.has_inst(write) || {
                let written = Footprint::of(self.cx, func, write);
                !self
                    .aliases
                    .access_to_any(func, &written, &footprint, ModRef::all(), horizon)
                    .contains(ModRef::WRITE)
            }
        };
        let (mut moment, mut cost) = (self.now, 0);
        while moment != since {
            let (before, event) = &self.events[moment.0 - 1];
            let (writes, horizon) = match event {
                Event::Write(write) => (std::slice::from_ref(write), Horizon::Moment),
                Event::Join(block, writes) => match writes.get_or_init(|| self.writes_before(func, *block)) {
                    Some(writes) => (&writes[..], Horizon::AllLoops),
                    None => return false,
                },
            };
            cost += writes.len().max(1);
            if cost > MAX_WRITES || !writes.iter().all(|&write| spares(write, horizon)) {
                return false;
            }
            moment = *before;
        }
        true
    }

    fn record(&mut self, event: Event) {
        self.events.push((self.now, event));
        self.now = Moment(self.events.len());
    }

    /// The writes that may run after the immediate dominator of `join` and before its start.
    fn writes_before(&self, func: &Function, join: Block) -> Option<Vec<Inst>> {
        let mut seen: SmallVec<[Block; 16]> = smallvec![self.dominators.idom(join)?];
        let mut pending: SmallVec<[Block; 16]> = smallvec![join];
        while let Some(block) = pending.pop() {
            for (index, source) in func.predecessors(block).enumerate() {
                if index.max(seen.len()) > MAX_BLOCKS {
                    return None;
                }
                if !seen.contains(&source) && self.dominators.is_reachable(source) {
                    seen.push(source);
                    pending.push(source);
                }
            }
        }
        let mut insts = seen[1..].iter().flat_map(|&block| func.insts(block));
        let is_write = |&inst: &Inst| Effects::of(self.cx, func, inst).contains(Effects::WRITES);
        let writes = insts.by_ref().take(MAX_INSTRUCTIONS).filter(is_write).collect();
        insts.next().is_none().then_some(writes)
    }
}
