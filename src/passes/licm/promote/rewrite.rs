//! Carries out a promotion that is known to be legal.

use rustc_hash::FxHashMap;

use super::{Exits, Motion, Plan, Variable};
use crate::analysis::alias::common_type_tag;
use crate::ir::{Attachments, Detail, Inst, InstData, Opcode, Position, Type, Value};
use crate::passes::RemarkKind;
use crate::transform::SsaUpdater;

impl Motion<'_> {
    pub(super) fn rewrite(&mut self, variable: &Variable, plan: &Plan, exits: &Exits) {
        let cx = self.cx;
        let (stores, loads): (Vec<Inst>, Vec<Inst>) =
            variable.members.iter().partition(|&&inst| self.func[inst].opcode == Opcode::Store);
        let last = variable.members[variable.members.len() - 1];
        self.remark(RemarkKind::Passed, "PromoteLoopAccessesToScalar", last, |_| {
            "Moving accesses to memory location out of the loop".into()
        });
        let model =
            if self.func[last].opcode == Opcode::Store { self.func.operand(last, 0) } else { last.into() };
        let mut ssa = SsaUpdater::new(variable.ty, self.func.name(model));
        let initial = (!loads.is_empty() || !plan.always_stores)
            .then(|| self.load_in_preheader(variable, plan, &loads));
        ssa.define(self.preheader, initial.map_or_else(|| cx.poison(variable.ty), Value::from));
        for &store in &stores {
            ssa.define(self.func.block_of(store), self.func.operand(store, 0));
        }
        let values = self.loaded_values(variable, &mut ssa);
        if plan.moves_stores {
            self.store_in_exits(variable, plan, &stores, &mut ssa, exits);
            stores.iter().for_each(|&store| self.func.erase(cx, store));
        }
        for load in loads {
            self.func.replace_uses(load, values[&load]);
            self.func.erase(cx, load);
        }
        if let Some(unused) = initial.filter(|&load| !self.func.is_used(load)) {
            self.func.erase(cx, unused);
        }
    }

    /// What each load yields, never in terms of another of them.
    fn loaded_values(&mut self, variable: &Variable, ssa: &mut SsaUpdater) -> FxHashMap<Inst, Value> {
        let (mut values, mut last_store) = (FxHashMap::<Inst, Value>::default(), None);
        for &inst in &variable.members {
            let block = self.func.block_of(inst);
            if self.func[inst].opcode == Opcode::Store {
                last_store = Some(inst);
                continue;
            }
            let value = match last_store.filter(|&store| self.func.block_of(store) == block) {
                Some(store) => self.func.operand(store, 0),
                None => ssa.value_at_start(self.cx, self.func, block),
            };
            let earlier = value.as_inst().and_then(|load| values.get(&load).copied());
            values.insert(inst, earlier.unwrap_or(value));
        }
        values
    }

    fn load_in_preheader(&mut self, variable: &Variable, plan: &Plan, loads: &[Inst]) -> Inst {
        let mut data = InstData::new(Opcode::Load, variable.ty).with_detail(Detail::Memory(plan.access));
        if loads.iter().any(|&load| self.always_runs(load)) {
            data.attachments = self.type_tag(variable);
        }
        let load = self.func.insert(self.func.before_terminator(self.preheader), data, &[variable.pointer]);
        let name = self
            .cx
            .as_global(variable.pointer)
            .map_or(self.func.name(variable.pointer), |global| &self.cx[self.cx[global].name]);
        self.func.set_name(load, [name, b".promoted"].concat());
        load
    }

    fn store_in_exits(
        &mut self,
        variable: &Variable,
        plan: &Plan,
        stores: &[Inst],
        ssa: &mut SsaUpdater,
        exits: &Exits,
    ) {
        let mut data = InstData::new(Opcode::Store, Type::VOID).with_detail(Detail::Memory(plan.access));
        if plan.always_stores {
            data.attachments = self.type_tag(variable);
        }
        let location = self.func[stores[0]].location;
        let is_one_place = stores.iter().all(|&store| self.func[store].location == location);
        data.location = if is_one_place { location } else { self.nowhere().into() };
        for &(exit, anchor) in exits {
            let value = ssa.value_at_start(self.cx, self.func, exit);
            let operands = [value, variable.pointer].map(|operand| self.value_in_exit(operand, exit));
            self.func.insert(Position::Before(anchor), data, &operands);
        }
    }

    fn type_tag(&self, variable: &Variable) -> Attachments {
        let tags =
            variable.members.iter().map(|&inst| self.cx.attachment(self.func[inst].attachments, "tbaa"));
        let common = tags.reduce(|first, second| common_type_tag(self.cx, first?, second?)).flatten();
        self.cx.with_attachment(Attachments::NONE, "tbaa", common)
    }
}
