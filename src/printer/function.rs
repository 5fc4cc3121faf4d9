//! Blocks, operands and debug records.

use super::numbering::Slots;
use super::text::{Lists, Printer};
use crate::ir::{Block, DebugLocation, DebugRecordData, Function, Inst, Md, Type, Value};

/// The column of the comment that lists a block's predecessors.
const COMMENT_COLUMN: usize = 50;

/// A printer inside one function's body.
pub(super) struct BodyPrinter<'p, 'a> {
    pub text: &'p mut Printer<'a>,
    pub func: &'p Function,
    slots: &'p Slots,
}

impl<'a> Printer<'a> {
    pub fn within<'p>(&'p mut self, func: &'p Function, slots: &'p Slots) -> BodyPrinter<'p, 'a> {
        BodyPrinter { text: self, func, slots }
    }
}

impl Lists for BodyPrinter<'_, '_> {
    #[inline]
    fn comma(&mut self) {
        self.text.comma();
    }
}

impl BodyPrinter<'_, '_> {
    #[inline(always)]
    pub fn put(&mut self, text: &str) {
        self.text.put(text);
    }

    pub fn block(&mut self, block: Block) {
        let func = self.func;
        let is_entry = block == func.entry();
        if !is_entry || !func.name(block).is_empty() {
            self.put("\n");
            let start = self.text.out.len();
            self.local_name(block.into());
            self.put(":");
            if !is_entry {
                let out = &mut self.text.out;
                out.resize((start + COMMENT_COLUMN).max(out.len() + 1), b' ');
                self.predecessors(block);
            }
        }
        self.put("\n");
        for inst in func.insts_and_debug(block) {
            self.put("  ");
            if func.is_debug(inst) {
                self.put("  ");
            }
            self.instruction(inst);
            self.put("\n");
        }
    }

    fn predecessors(&mut self, block: Block) {
        let mut predecessors = self.func.predecessors(block).peekable();
        self.put(if predecessors.peek().is_some() { "; preds = " } else { "; No predecessors!" });
        self.separated(predecessors, |this, source| this.operand(source.into()));
    }

    #[inline]
    fn local_name(&mut self, value: Value) {
        if let Some(number) = self.slots.number(value) {
            return self.text.number(number);
        }
        match self.func.name(value) {
            [] => self.put("<badref>"),
            name => self.text.name(name),
        }
    }

    #[inline]
    pub fn operand(&mut self, value: Value) {
        match value {
            Value::Const(constant) => self.text.constant(constant),
            _ => {
                self.put("%");
                self.local_name(value);
            }
        }
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.func.type_of(self.text.cx, value)
    }

    pub fn typed_operand(&mut self, value: Value) {
        self.text.ty(self.type_of(value));
        self.put(" ");
        self.operand(value);
    }

    pub fn typed_operands(&mut self, values: &[Value]) {
        self.separated(values.iter().copied(), Self::typed_operand);
    }

    /// A value with its type, or the node or string that a constant wraps.
    pub fn metadata_value(&mut self, value: Value) {
        if self.type_of(value) == Type::METADATA { self.operand(value) } else { self.typed_operand(value) }
    }

    pub fn debug_record(&mut self, inst: Inst, record: &DebugRecordData) {
        let operands = self.func.operands(inst);
        let (values, address) = operands.split_at(operands.len() - usize::from(record.assignment.is_some()));
        self.put("#dbg_");
        self.put(record.kind.keyword());
        self.put("(");
        if let Some(expression) = record.expression {
            match record.location {
                DebugLocation::Value => self.metadata_value(values[0]),
                DebugLocation::List => {
                    self.put("!DIArgList(");
                    self.typed_operands(values);
                    self.put(")");
                }
                DebugLocation::Empty => self.text.md(self.text.cx.md_tuple(&[])),
            }
            self.next_node(record.subject);
            self.next_node(expression);
        } else {
            self.text.md(record.subject);
        }
        if let Some((id, expression)) = record.assignment {
            self.next_node(id);
            self.put(", ");
            self.metadata_value(address[0]);
            self.next_node(expression);
        }
        self.func[inst].location.expand().into_iter().for_each(|location| self.next_node(location));
        self.put(")");
    }

    fn next_node(&mut self, node: Md) {
        self.put(", ");
        self.text.md(node);
    }
}
