//! One stack slot: whether it can be promoted, and its accesses.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::debug::Variables;
use crate::analysis::Dominators;
use crate::analysis::conditions::Conditions;
use crate::analysis::simplify::{is_never_null, is_never_poison};
use crate::ir::{
    Align, Builder, ConstKind, Context, Detail, Flags, Function, Inst, Intrinsic, Opcode, Position,
    Predicate, Type, Use, Value,
};
use crate::transform::{assume, ignore_bundle};

pub fn is_promotable(cx: &Context, func: &Function, alloca: Inst) -> bool {
    let ty = allocated_type(func, alloca);
    func.uses(alloca).all(|at| {
        let user = &func[at.user];
        let is_zero = |&index: &Value| index == cx.zero(func.type_of(cx, index)).into();
        let is_only_hinted_at = || func.uses(at.user).all(|at| is_hint(cx, func, at));
        match (user.opcode, func.operands(at.user)) {
            _ if user.flags.contains(Flags::VOLATILE) => false,
            (Opcode::Load, _) => user.ty == ty,
            (Opcode::Store, &[value, _]) => at.index == 1 && func.type_of(cx, value) == ty,
            (Opcode::Gep, [_, indices @ ..]) => indices.iter().all(is_zero) && is_only_hinted_at(),
            (Opcode::BitCast | Opcode::AddrSpaceCast, _) => is_only_hinted_at(),
            _ => is_hint(cx, func, at),
        }
    })
}

fn allocated_type(func: &Function, alloca: Inst) -> Type {
    let Detail::Alloca { allocated, .. } = func[alloca].detail else { unreachable!("a slot is an alloca") };
    allocated
}

/// Whether a use only tells the optimiser something about the address.
fn is_hint(cx: &Context, func: &Function, at: Use) -> bool {
    func[at.user].opcode == Opcode::Call
        && func
            .intrinsic(cx, at.user)
            .is_some_and(|called| called.is_lifetime_marker() || called == Intrinsic::Assume)
}

/// Removes the uses of `address` other than loads and stores.
fn drop_hints(cx: &Context, func: &mut Function, address: Inst) {
    let is_access = |user: Inst| matches!(func[user].opcode, Opcode::Load | Opcode::Store);
    let hints: SmallVec<[Use; 4]> = func.uses(address).filter(|at| !is_access(at.user)).collect();
    for at in hints {
        if func.intrinsic(cx, at.user) == Some(Intrinsic::Assume) {
            ignore_bundle(cx, func, at);
        } else if func.has_inst(at.user) {
            drop_hints(cx, func, at.user);
            func.erase(cx, at.user);
        }
    }
}

pub fn order_in_block(func: &Function, one: Inst, other: Inst) -> Ordering {
    func.precedes(other, one).cmp(&func.precedes(one, other))
}

pub struct Slot {
    pub alloca: Inst,
    pub ty: Type,
    /// Block by block, in a preorder of the dominator tree.
    pub stores: SmallVec<[Inst; 4]>,
    /// Each load, with the last store before it in its block.
    pub loads: SmallVec<[(Inst, Option<Inst>); 8]>,
    pub variables: Variables,
}

impl Slot {
    pub fn new(cx: &Context, func: &mut Function, dominators: &Dominators, alloca: Inst) -> Self {
        drop_hints(cx, func, alloca);
        let place = |access: Inst| (dominators.preorder_index(func.block_of(access)), func.block_of(access));
        let mut accesses: SmallVec<[_; 16]> =
            func.users(alloca).map(|access| (place(access), access)).collect();
        accesses.sort_unstable_by(|one, other| {
            one.0.cmp(&other.0).then_with(|| order_in_block(func, one.1, other.1))
        });

        let (mut stores, mut loads) = (SmallVec::<[Inst; 4]>::new(), SmallVec::new());
        for ((_, block), access) in accesses {
            if func[access].opcode == Opcode::Store {
                stores.push(access);
            } else {
                loads.push((access, stores.last().copied().filter(|&store| func.block_of(store) == block)));
            }
        }
        let ty = allocated_type(func, alloca);
        Self { alloca, ty, stores, loads, variables: Variables::of(cx, func, alloca, ty) }
    }

    /// Replaces all the loads if there is one store that reaches them all, or one block that holds
    /// them and their stores. Says whether it did.
    pub fn forward_stores(&self, cx: &Context, func: &mut Function, dominators: &Dominators) -> bool {
        let mut blocks =
            self.stores.iter().chain(self.loads.iter().map(|load| &load.0)).map(|&at| func.block_of(at));
        let is_local = blocks.next().is_none_or(|first| blocks.all(|block| block == first));
        let suffices = match self.stores[..] {
            [] => is_local,
            [store] => {
                // A load that misses the store yields `undef`, for which anything but poison will do.
                let value = func.operand(store, 0);
                self.loads.iter().all(|load| dominators.is_available_at(func, store.into(), load.0))
                    || (value.as_inst().is_none() && is_never_poison(cx, func, value))
            }
            _ => is_local && self.loads.iter().all(|load| load.1.is_some()),
        };
        if suffices {
            for &(load, earlier) in &self.loads {
                let store = earlier.or(self.stores.first().copied());
                let value = store.map_or_else(|| cx.undef(self.ty), |store| func.operand(store, 0));
                replace_load(cx, func, dominators, load, value);
            }
        }
        suffices
    }

    /// They stay, as in opt, and get a `poison` address when the slot is erased.
    pub fn ignore_unreachable_accesses(&mut self, func: &Function, dominators: &Dominators) {
        self.stores.retain(|store| dominators.is_reachable(func.block_of(*store)));
        self.loads.retain(|load| dominators.is_reachable(func.block_of(load.0)));
    }

    /// Once the loads are gone.
    pub fn erase(self, cx: &Context, func: &mut Function) {
        for &store in &self.stores {
            self.variables.describe_store(cx, func, store);
            func.erase(cx, store);
        }
        // A variable that was never touched keeps its record, and shows as optimised out.
        if !(self.stores.is_empty() && self.loads.is_empty()) {
            self.variables.erase(cx, func);
        }
        func.erase(cx, self.alloca);
    }
}

/// Replaces a load, and restates what its `!noundef` and `!nonnull` promised about `value`.
pub fn replace_load(cx: &Context, func: &mut Function, dominators: &Dominators, load: Inst, value: Value) {
    let (ty, attachments) = (func[load].ty, func[load].attachments);
    if cx.attachment(attachments, "noundef").is_some() {
        if matches!(cx.const_kind(value), Some(ConstKind::Undef | ConstKind::Poison)) {
            // The conventional way to say "unreachable" without changing the control flow.
            Builder::new(cx, func, Position::Before(load)).store(
                Value::TRUE,
                cx.poison(Type::PTR),
                Align::default(),
            );
        } else if cx.attachment(attachments, "nonnull").is_some() && !is_never_null(cx, func, value) {
            let null = cx.zero(ty).into();
            let known = Conditions::before(cx, func, dominators, load);
            if known.implies(cx, func, Predicate::Ne, value, null) != Some(true) {
                let mut builder = Builder::new(cx, func, Position::After(load));
                let is_not_null = builder.icmp(Predicate::Ne, load.into(), null);
                assume(&mut builder, is_not_null);
            }
        }
    }
    func.replace_uses(load, value);
    func.erase(cx, load);
}
