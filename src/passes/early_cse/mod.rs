//! `early-cse`: reuses what a dominating instruction has computed, loaded or stored.
//!
//! Takes any function, and keeps its control flow. One walk down the dominator tree:
//! - replaces a repeated computation, keeping only the flags and metadata that both had;
//! - replaces a load or a read-only call if nothing in between may write what it reads;
//! - replaces a condition by its value below a branch on it, or an assumption of it;
//! - erases a store that writes what is already there, or that the next access overwrites.

mod history;

use std::hash::Hash;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::history::{History, Moment};
use super::Unit;
use crate::analysis::Dominators;
use crate::analysis::alias::Aliases;
use crate::analysis::effects::{Effects, is_trivially_dead};
use crate::ir::{Block, Context, Detail, Flags, Function, Inst, Intrinsic, Opcode, Type, Value};

pub fn run(unit: &mut Unit) {
    let dominators = unit.dominators();
    let mut walk = Walk {
        cx: unit.cx,
        dominators: &dominators,
        history: History::new(unit.cx, &dominators, Aliases::new(unit.cx, unit.loops())),
        available: Scoped::default(),
        conditions: Scoped::default(),
        unread_store: None,
        erased: 0,
    };
    let mut blocks = dominators.postorder().to_vec();
    blocks.sort_unstable_by_key(|&block| dominators.preorder_index(block));
    let mut at_end = SecondaryMap::<Block, Moment>::new();
    for block in blocks {
        walk.history.enter(unit.func, block, dominators.idom(block).map(|above| at_end[above]));
        walk.visit_block(unit.func, block);
        at_end[block] = walk.history.now();
    }
    unit.report.count("early-cse", "Eliminated", walk.erased);
}

/// What makes two instructions yield the same value from the same memory.
#[derive(PartialEq, Eq, Hash)]
struct Expression {
    opcode: Opcode,
    ty: Type,
    detail: Detail,
    operands: SmallVec<[Value; 3]>,
}

impl Expression {
    fn load(pointer: Value, ty: Type) -> Self {
        Self { opcode: Opcode::Load, ty, detail: Detail::None, operands: [pointer][..].into() }
    }

    fn of(func: &Function, inst: Inst) -> Self {
        let data = &func[inst];
        if data.opcode == Opcode::Load {
            return Self::load(func.operand(inst, 0), data.ty);
        }
        let (mut detail, mut operands) = (data.detail, SmallVec::from_slice(func.operands(inst)));
        let rank = |value| match value {
            Value::Inst(inst) => (0, inst.as_u32()),
            Value::Arg(index) => (1, index),
            _ => (2, 0),
        };
        if (data.opcode.is_commutative() || data.predicate().is_some())
            && rank(operands[0]) > rank(operands[1])
        {
            operands.swap(0, 1);
            detail = data.predicate().map_or(detail, |predicate| Detail::Compare(predicate.swapped()));
        }
        Self { opcode: data.opcode, ty: data.ty, detail, operands }
    }
}

/// A map whose entries hold in the blocks that their own dominates, for a walk in preorder.
struct Scoped<K, V>(FxHashMap<K, SmallVec<[(Block, V); 1]>>);

impl<K, V> Default for Scoped<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Hash + Eq, V: Copy> Scoped<K, V> {
    fn insert(&mut self, key: K, block: Block, value: V) {
        self.0.entry(key).or_default().push((block, value));
    }

    fn get(&mut self, key: &K, block: Block, dominators: &Dominators) -> Option<V> {
        let entries = self.0.get_mut(key)?;
        while !dominators.dominates(entries.last()?.0, block) {
            entries.pop();
        }
        entries.last().map(|entry| entry.1)
    }
}

#[derive(Clone, Copy)]
struct Available {
    value: Value,
    since: Moment,
    /// Whether `value` was stored, rather than made by an instruction like the one that asks.
    is_stored: bool,
}

struct Walk<'a> {
    cx: &'a Context,
    dominators: &'a Dominators,
    history: History<'a>,
    available: Scoped<Expression, Available>,
    conditions: Scoped<Value, Value>,
    /// The block's last store, while nothing can have seen it.
    unread_store: Option<Inst>,
    erased: usize,
}

impl Walk<'_> {
    fn visit_block(&mut self, func: &mut Function, block: Block) {
        self.unread_store = None;
        if let Some((condition @ (Value::Inst(_) | Value::Arg(_)), if_true, _)) =
            func.single_predecessor(block).and_then(|source| func.conditional_branch(source))
        {
            self.conditions.insert(
                condition,
                block,
                if block == if_true { Value::TRUE } else { Value::FALSE },
            );
        }
        let mut next = func.first_non_phi(block);
        while let Some(inst) = next {
            next = func.next_inst(inst);
            self.substitute_conditions(func, block, inst);
            if self.is_redundant(func, block, inst) {
                func.erase(self.cx, inst);
                self.erased += 1;
            }
        }
    }

    fn substitute_conditions(&mut self, func: &mut Function, block: Block, inst: Inst) {
        for index in 0..func.operands(inst).len() {
            let operand = func.operand(inst, index);
            if operand.as_const().is_none()
                && func.type_of(self.cx, operand) == Type::I1
                && let Some(known) = self.conditions.get(&operand, block, self.dominators)
            {
                func.set_operand(inst, index, known);
            }
        }
    }

    /// Whether `inst` can go, its uses having been replaced. If not, remembers what it does.
    fn is_redundant(&mut self, func: &mut Function, block: Block, inst: Inst) -> bool {
        let (data, effects) = (func[inst], Effects::of(self.cx, func, inst));
        if data.opcode == Opcode::Store && data.is_simple_access() {
            return self.visit_store(func, block, inst);
        }
        let is_reusable =
            !effects.intersects(Effects::WRITES | Effects::ORDERED) && self.has_reusable_result(func, inst);
        if (data.ty == Type::VOID && is_trivially_dead(self.cx, func, inst))
            || (is_reusable && self.reuse(func, block, inst, effects))
        {
            return true;
        }
        if func.intrinsic(self.cx, inst) == Some(Intrinsic::Assume) {
            self.conditions.insert(func.operand(inst, 1), block, Value::TRUE);
        }
        if !effects.is_empty() {
            self.unread_store = None;
        }
        if effects.contains(Effects::WRITES) {
            self.history.record_write(inst);
        }
        false
    }

    fn has_reusable_result(&self, func: &Function, inst: Inst) -> bool {
        let data = &func[inst];
        match data.opcode {
            _ if data.ty == Type::VOID || data.ty == Type::TOKEN => false,
            // A coroutine may resume on another thread, which even a call that reads nothing can tell.
            Opcode::Call => {
                !data.flags.contains(Flags::MUSTTAIL)
                    && !self.cx.has_attribute(self.cx.function_attributes(func.global()), "presplitcoroutine")
            }
            opcode => opcode != Opcode::Alloca && !opcode.is_terminator() && !opcode.is_eh_pad(),
        }
    }

    fn reuse(&mut self, func: &mut Function, block: Block, inst: Inst, effects: Effects) -> bool {
        let expression = Expression::of(func, inst);
        let earlier = self.available.get(&expression, block, self.dominators);
        let holds = |earlier: &Available| {
            !effects.touches_memory() || self.history.is_unchanged(func, inst, earlier.since)
        };
        let Some(Available { value, is_stored, .. }) = earlier.filter(holds) else {
            let fresh = Available { value: inst.into(), since: self.history.now(), is_stored: false };
            self.available.insert(expression, block, fresh);
            return false;
        };
        if let Some(kept) = value.as_inst().filter(|_| !is_stored) {
            keep_common_promises(self.cx, func, kept, inst);
        }
        func.replace_uses(inst, value);
        true
    }

    fn visit_store(&mut self, func: &mut Function, block: Block, store: Inst) -> bool {
        let (value, pointer) = (func.operand(store, 0), func.operand(store, 1));
        let expression = Expression::load(pointer, func.type_of(self.cx, value));
        if let Some(present) = self.available.get(&expression, block, self.dominators)
            && present.value == value
            && present.since == self.history.now()
        {
            return true;
        }
        if let Some(earlier) = self.unread_store.replace(store)
            && func.accessed(self.cx, earlier) == func.accessed(self.cx, store)
        {
            func.erase(self.cx, earlier);
            self.erased += 1;
        }
        self.history.record_write(store);
        self.available.insert(
            expression,
            block,
            Available { value, since: self.history.now(), is_stored: true },
        );
        false
    }
}

/// Drops from `kept` the flags and metadata that `replaced` lacks: its users were not promised them.
fn keep_common_promises(cx: &Context, func: &mut Function, kept: Inst, replaced: Inst) {
    let (mine, theirs) = (func[kept], func[replaced]);
    if !theirs.flags.contains(mine.flags) {
        func.data_mut(kept).flags &= theirs.flags | Flags::NOTAIL;
    }
    if mine.attachments != theirs.attachments {
        let common =
            cx[mine.attachments].iter().copied().filter(|entry| cx[theirs.attachments].contains(entry));
        func.data_mut(kept).attachments = cx.attachments(&common.collect::<Vec<_>>());
    }
}
