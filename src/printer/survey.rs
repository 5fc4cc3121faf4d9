//! Finds what the text of some globals mentions, in the order in which opt comes across it.

use cranelift_entity::EntityRef;
use fixedbitset::FixedBitSet;

use crate::ir::{
    Attachments, AttrList, AttrSet, AttributeValue, Const, ConstKind, Context, DebugLocation, Detail,
    Function, Global, GlobalKind, Inst, Md, MdKind, MdOperand, Type, Value,
};

/// Ids in the order of their first mention.
pub(super) struct FirstSeen<Id> {
    pub order: Vec<Id>,
    seen: FixedBitSet,
}

impl<Id> Default for FirstSeen<Id> {
    fn default() -> Self {
        Self { order: Vec::new(), seen: FixedBitSet::new() }
    }
}

impl<Id: EntityRef> FirstSeen<Id> {
    /// Returns whether `id` is new.
    #[inline]
    pub fn add(&mut self, id: Id) -> bool {
        let is_new = !self.seen.contains(id.index());
        if is_new {
            if self.seen.len() <= id.index() {
                self.seen.grow(2 * id.index() + 1024);
            }
            self.seen.insert(id.index());
            self.order.push(id);
        }
        is_new
    }

    pub fn add_all(&mut self, other: &Self) {
        other.order.iter().for_each(|&id| _ = self.add(id));
    }
}

/// What is mentioned directly: the parts of types and the operands of nodes are not listed.
#[derive(Default)]
pub(super) struct Survey {
    pub types: FirstSeen<Type>,
    /// Not rid of all repeats, since numbering has to look at each anyway.
    pub nodes: Vec<Md>,
    pub global_groups: FirstSeen<AttrSet>,
    pub call_groups: FirstSeen<AttrSet>,
    pub globals: FirstSeen<Global>,
    constants: FirstSeen<Const>,
    attribute_lists: FirstSeen<AttrList>,
}

impl Survey {
    pub fn append(&mut self, later: Self) {
        self.types.add_all(&later.types);
        self.nodes.extend(later.nodes);
        self.global_groups.add_all(&later.global_groups);
        self.call_groups.add_all(&later.call_groups);
        self.globals.add_all(&later.globals);
    }

    pub fn global(&mut self, cx: &Context, global: Global, body: Option<&Function>) {
        let data = &cx[global];
        self.types.add(data.value_type);
        self.attributes(cx, data.attributes);
        self.global_groups.add(cx[data.attributes].function);
        data.constants().for_each(|constant| self.constant(cx, constant));
        self.attachments(cx, data.attachments);
        if let (Some(func), GlobalKind::Function { .. }) = (body, &data.kind) {
            for block in func.blocks() {
                func.insts_and_debug(block).for_each(|inst| self.instruction(cx, func, inst));
            }
        }
    }

    #[inline]
    fn instruction(&mut self, cx: &Context, func: &Function, inst: Inst) {
        let data = &func[inst];
        self.types.add(data.ty);
        if let Detail::Debug(record) = data.detail {
            let record = &func[record];
            if record.location == DebugLocation::Empty && record.expression.is_some() {
                self.nodes.push(cx.md_tuple(&[]));
            }
            self.nodes.push(record.subject);
            self.nodes.extend(record.assignment.map(|(id, _)| id));
            let expressions =
                record.expression.into_iter().chain(record.assignment.map(|(_, address)| address));
            self.nodes.extend(expressions.filter(|&node| cx.md_kind(node) != Some(MdKind::Expression)));
        }
        for &operand in func.operands(inst) {
            if let Value::Const(constant) = operand {
                self.constant(cx, constant);
            }
        }
        match data.detail {
            Detail::Gep { source: ty } | Detail::Alloca { allocated: ty, .. } => _ = self.types.add(ty),
            Detail::Call(site) => {
                self.attributes(cx, cx[site].attributes);
                self.call_groups.add(cx[cx[site].attributes].function);
            }
            _ => {}
        }
        if let Some(location) = data.location.expand().filter(|location| self.nodes.last() != Some(location))
        {
            self.nodes.push(location);
        }
        self.attachments(cx, data.attachments);
    }

    #[inline]
    fn attachments(&mut self, cx: &Context, list: Attachments) {
        if list != Attachments::NONE {
            self.nodes.extend(cx[list].iter().map(|entry| entry.1));
        }
    }

    fn attributes(&mut self, cx: &Context, list: AttrList) {
        if self.attribute_lists.add(list) {
            let list = &cx[list];
            for attribute in [list.function, list.result].iter().chain(&list.params).flat_map(|&set| &cx[set])
            {
                if let AttributeValue::Type(ty) = attribute.value {
                    self.types.add(ty);
                }
            }
        }
    }

    #[inline]
    pub fn constant(&mut self, cx: &Context, constant: Const) {
        if self.constants.add(constant) {
            self.new_constant(cx, constant);
        }
    }

    #[inline(never)]
    fn new_constant(&mut self, cx: &Context, constant: Const) {
        let data = &cx[constant];
        self.types.add(data.ty);
        match data.kind {
            ConstKind::Global(global) | ConstKind::BlockAddress { function: global, .. } => {
                _ = self.globals.add(global)
            }
            ConstKind::Expr(ref expression) => {
                expression.source.into_iter().for_each(|ty| _ = self.types.add(ty))
            }
            ConstKind::Metadata(MdOperand::Node(node)) => self.nodes.push(node),
            _ => {}
        }
        data.kind.parts().iter().for_each(|&part| self.constant(cx, part));
    }
}
