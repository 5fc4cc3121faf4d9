//! The numbers of whatever has no name.

use cranelift_entity::packed_option::{PackedOption, ReservedValue};
use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::survey::{FirstSeen, Survey};
use crate::ir::{
    AttrSet, Context, FieldClass, Function, Global, Md, MdBody, MdKind, MdOperand, NamedType, Symbol, Type,
    TypeData, Value,
};

/// A number, packed so that "none" takes no room.
#[derive(Clone, Copy, PartialEq)]
struct Number(u32);

impl ReservedValue for Number {
    fn reserved_value() -> Self {
        Self(u32::MAX)
    }

    fn is_reserved_value(&self) -> bool {
        self.0 == u32::MAX
    }
}

/// The numbers of a function's unnamed arguments, blocks and results.
pub(super) struct Slots {
    /// The arguments, then the blocks, then the instructions.
    numbers: Vec<PackedOption<Number>>,
    first_block: usize,
    first_inst: usize,
}

impl Slots {
    pub fn new(func: &Function) -> Self {
        let first_block = func.arg_types().len();
        let first_inst = first_block + func.block_capacity();
        let mut slots =
            Self { numbers: vec![None.into(); first_inst + func.inst_capacity()], first_block, first_inst };
        let mut next = 0;
        let mut visit = |value: Value| {
            if func.name(value).is_empty() {
                let place = slots.place(value);
                slots.numbers[place] = Number(next).into();
                next += 1;
            }
        };
        (0..first_block as u32).map(Value::Arg).for_each(&mut visit);
        for block in func.blocks() {
            visit(block.into());
            func.insts_and_debug(block)
                .filter(|&inst| func[inst].ty != Type::VOID)
                .for_each(|inst| visit(inst.into()));
        }
        slots
    }

    #[inline]
    pub fn number(&self, value: Value) -> Option<u32> {
        self.numbers.get(self.place(value))?.expand().map(|number| number.0)
    }

    #[inline]
    fn place(&self, value: Value) -> usize {
        match value {
            Value::Arg(index) => index as usize,
            Value::Block(block) => self.first_block + block.index(),
            Value::Inst(inst) => self.first_inst + inst.index(),
            Value::Const(_) => usize::MAX,
        }
    }
}

/// The numbers that hold throughout a module. When only a part is printed, what lies outside that
/// part goes by its place in the source.
#[derive(Default)]
pub(super) struct Numbering {
    /// The nodes that have a number here, in order.
    pub nodes: Vec<Md>,
    /// Nodes with lower ids have their id as their number.
    first_node: usize,
    /// By id, from `first_node`.
    node_numbers: Vec<PackedOption<Number>>,
    pub groups: Vec<AttrSet>,
    group_numbers: SecondaryMap<AttrSet, u32>,
    /// The numbered ones first.
    pub types: Vec<NamedType>,
    type_numbers: FxHashMap<NamedType, usize>,
    global_numbers: FxHashMap<Global, usize>,
    /// What each addressed block is called now, with a NUL before a number. `None` for a part.
    labels: Option<FxHashMap<(Global, Symbol), Vec<u8>>>,
}

impl Numbering {
    pub fn of_function(cx: &Context, func: &Function) -> Self {
        let mut survey = Survey::default();
        survey.global(cx, func.global(), Some(func));
        let mut numbering = Self { first_node: cx.numbered_md_count(), ..Self::default() };
        numbering.number_nodes(cx, &mut survey);
        numbering.number_groups(&survey);
        numbering
    }

    /// Numbers the nodes that `survey` lists, and those below them, depth first. Their constants
    /// join the survey.
    pub fn number_nodes(&mut self, cx: &Context, survey: &mut Survey) {
        self.node_numbers
            .resize(self.node_numbers.len().max(cx.numbered_md_count() - self.first_node), None.into());
        let mut stack = std::mem::take(&mut survey.nodes);
        stack.reverse();
        while let Some(node) = stack.pop() {
            if self.is_numbered(node) {
                continue;
            }
            let body = &cx[node].body;
            if let MdBody::Specialized { kind: MdKind::Expression, .. } = body {
                continue;
            }
            let place = node.index() - self.first_node;
            if self.node_numbers.len() <= place {
                self.node_numbers.resize(place + 1, None.into());
            }
            self.node_numbers[place] = Number((self.first_node + self.nodes.len()) as u32).into();
            self.nodes.push(node);
            self.push_operands(cx, body, &mut stack, survey);
        }
    }

    /// Pushes the operands that have no number yet, so that the first is on top.
    #[inline]
    fn push_operands(&self, cx: &Context, body: &MdBody, stack: &mut Vec<Md>, survey: &mut Survey) {
        let mut unnumbered = |operand| match operand {
            MdOperand::Node(node) => Some(node).filter(|&node| !self.is_numbered(node)),
            MdOperand::Const(constant) => {
                survey.constant(cx, constant);
                None
            }
            _ => None,
        };
        let first = stack.len();
        match body {
            MdBody::Tuple(operands) => {
                stack.extend(operands.iter().filter_map(|&operand| unnumbered(operand)))
            }
            MdBody::Specialized { kind, fields } => {
                let mut ranked = SmallVec::<[(u8, Md); 8]>::new();
                for (index, operand) in fields.operands() {
                    let rank =
                        || if let FieldClass::Operand(rank) = kind.fields()[index].class { rank } else { 0 };
                    if let Some(node) = unnumbered(operand) {
                        ranked.push((rank(), node));
                    }
                }
                ranked.sort_by_key(|entry| entry.0);
                stack.extend(ranked.iter().map(|entry| entry.1));
            }
        }
        stack[first..].reverse();
    }

    #[inline]
    fn is_numbered(&self, node: Md) -> bool {
        let place = node.index().checked_sub(self.first_node);
        place.is_none_or(|place| self.node_numbers.get(place).is_some_and(|number| number.is_some()))
    }

    /// `None` for a `DIExpression`, which is printed wherever it is named.
    #[inline]
    pub fn node_number(&self, cx: &Context, node: Md) -> Option<u32> {
        match node.index().checked_sub(self.first_node) {
            Some(place) => self.node_numbers.get(place)?.expand().map(|number| number.0),
            None => (cx.md_kind(node) != Some(MdKind::Expression)).then_some(node.as_u32()),
        }
    }

    pub fn number_groups(&mut self, survey: &Survey) {
        let mut groups = FirstSeen::default();
        groups.add_all(&survey.global_groups);
        groups.add_all(&survey.call_groups);
        self.groups = groups.order.into_iter().filter(|&set| set != AttrSet::EMPTY).collect();
        self.groups.iter().zip(0..).for_each(|(&set, number)| self.group_numbers[set] = number);
    }

    pub fn group_number(&self, set: AttrSet) -> u32 {
        self.group_numbers[set]
    }

    /// Lists the named types within `roots`: wholes before parts, and a type's own parts are all
    /// claimed before any of theirs.
    pub fn number_types(&mut self, cx: &Context, roots: &[Type]) {
        let (mut seen, mut stack) = (FirstSeen::default(), Vec::new());
        for &root in roots {
            stack.extend(seen.add(root).then_some(root));
            while let Some(ty) = stack.pop() {
                if let TypeData::Named(named) = cx[ty] {
                    self.types.push(named);
                }
                stack.extend(cx.type_parts(ty).rev().filter(|&part| seen.add(part)));
            }
        }
        let has_name = |named: &NamedType| cx.named_types[*named].name.is_some();
        self.types.sort_by_key(has_name);
        self.type_numbers =
            self.types.iter().copied().take_while(|named| !has_name(named)).zip(0..).collect();
    }

    pub fn type_number(&self, cx: &Context, named: NamedType) -> usize {
        let earlier =
            || cx.named_types.values().take(named.index()).filter(|data| data.name.is_none()).count();
        self.type_numbers.get(&named).copied().unwrap_or_else(earlier)
    }

    pub fn number_globals(&mut self, cx: &Context, in_order: impl Iterator<Item = Global>) {
        self.global_numbers = in_order.filter(|&global| cx[global].name == Symbol::EMPTY).zip(0..).collect();
    }

    pub fn global_number(&self, cx: &Context, global: Global) -> usize {
        let earlier =
            || (0..global.index()).filter(|&index| cx[Global::new(index)].name == Symbol::EMPTY).count();
        self.global_numbers.get(&global).copied().unwrap_or_else(earlier)
    }

    pub fn name_labels(&mut self, functions: &[Function]) {
        let labels = self.labels.get_or_insert_default();
        for func in functions.iter().filter(|func| !func.addressed_blocks().is_empty()) {
            let slots = Slots::new(func);
            for &(label, block) in func.addressed_blocks().iter().filter(|entry| func.has_block(entry.1)) {
                let number = slots.number(block.into()).map(|number| format!("\0{number}").into_bytes());
                labels.insert((func.global(), label), number.unwrap_or_else(|| func.name(block).into()));
            }
        }
    }

    /// `None` if the block is gone.
    pub fn label<'a>(&'a self, cx: &'a Context, function: Global, label: Symbol) -> Option<&'a [u8]> {
        match &self.labels {
            Some(labels) => labels.get(&(function, label)).map(Vec::as_slice),
            None => Some(&cx[label]),
        }
    }
}
