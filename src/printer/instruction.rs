//! Instructions.

use super::function::BodyPrinter;
use super::text::Lists;
use crate::ir::{
    Align, CallSiteData, Detail, Flags, Inst, InstData, MemoryAccess, Opcode, Symbol, Type, TypeData, Value,
};

/// What starts the further lines of an `invoke`, a `callbr` or a `landingpad`.
const CONTINUATION: &str = "\n          ";

impl BodyPrinter<'_, '_> {
    pub fn instruction(&mut self, inst: Inst) {
        let (func, cx) = (self.func, self.text.cx);
        let (data, operands) = (&func[inst], func.operands(inst));
        if let Detail::Debug(record) = data.detail {
            return self.debug_record(inst, &func[record]);
        } else if data.ty != Type::VOID {
            self.operand(inst.into());
            self.put(" = ");
        }
        self.text.word_if(data.flags.contains(Flags::TAIL), "tail");
        self.text.word_if(data.flags.contains(Flags::MUSTTAIL), "musttail");
        self.text.word_if(data.flags.contains(Flags::NOTAIL), "notail");
        self.put(data.opcode.keyword());
        self.text.flags(data.flags);
        match data.detail {
            Detail::Call(site) => self.call(inst, &cx[site]),
            Detail::Memory(access) => self.access(data, access, operands),
            Detail::Alloca { allocated, align } => self.alloca(data, allocated, align, operands[0]),
            _ if data.opcode.is_terminator() => self.terminator(data, operands),
            _ if data.opcode.is_eh_pad() => self.pad(data, operands),
            _ => self.operation(data, operands),
        }
        if let Some(location) = data.location.expand() {
            self.put(", !dbg ");
            self.text.md(location);
        }
        self.text.attachments(data.attachments, ", ");
    }

    fn operation(&mut self, data: &InstData, operands: &[Value]) {
        self.put(" ");
        match data.detail {
            Detail::Compare(predicate) => self.text.word_if(true, predicate.keyword()),
            Detail::Gep { source } => self.type_and_comma(source),
            _ => {}
        }
        match *operands {
            _ if data.opcode == Opcode::Phi => self.phi(data.ty, operands),
            [left, right] if data.opcode.is_binary() || data.predicate().is_some() => {
                self.typed_operand(left);
                self.put(", ");
                self.operand(right);
            }
            [first, second, Value::Const(mask)] if data.opcode == Opcode::ShuffleVector => {
                self.typed_operands(&[first, second]);
                self.put(", ");
                self.text.shuffle_mask(mask);
            }
            _ => self.typed_operands(operands),
        }
        if data.opcode.is_cast() || data.opcode == Opcode::VaArg {
            self.put(if data.opcode.is_cast() { " to " } else { ", " });
            self.text.ty(data.ty);
        } else if let Detail::Indices(indices) = data.detail {
            self.text.cx[indices].iter().for_each(|&index| self.text.labelled(", ", index, ""));
        }
    }

    fn type_and_comma(&mut self, ty: Type) {
        self.text.ty(ty);
        self.put(", ");
    }

    fn phi(&mut self, ty: Type, operands: &[Value]) {
        self.text.ty(ty);
        self.put(" ");
        self.separated(operands.chunks_exact(2), |this, entry| {
            this.put("[ ");
            this.operand(entry[0]);
            this.put(", ");
            this.operand(entry[1]);
            this.put(" ]");
        });
    }

    fn alloca(&mut self, data: &InstData, allocated: Type, align: Align, count: Value) {
        let cx = self.text.cx;
        self.put(" ");
        self.text.word_if(data.flags.contains(Flags::INALLOCA), "inalloca");
        self.text.word_if(data.flags.contains(Flags::SWIFTERROR), "swifterror");
        self.text.ty(allocated);
        if !cx.as_int(count).is_some_and(|count| count.width() == 32 && count.is_one()) {
            self.put(", ");
            self.typed_operand(count);
        }
        self.text.labelled(", align ", align.bytes(), "");
        if data.ty != Type::PTR {
            self.text.labelled(", addrspace(", cx.address_space(data.ty).unwrap_or(0), ")");
        }
    }

    fn access(&mut self, data: &InstData, access: MemoryAccess, operands: &[Value]) {
        if data.opcode != Opcode::Fence {
            self.put(" ");
        }
        self.text.word_if(
            access.ordering.is_some() && matches!(data.opcode, Opcode::Load | Opcode::Store),
            "atomic",
        );
        self.text.word_if(data.flags.contains(Flags::WEAK), "weak");
        self.text.word_if(data.flags.contains(Flags::VOLATILE), "volatile");
        if let Some(operation) = access.operation {
            self.text.word_if(true, operation.keyword());
        } else if data.opcode == Opcode::Load {
            self.type_and_comma(data.ty);
        }
        self.typed_operands(operands);
        if access.scope != Symbol::EMPTY {
            self.put(" syncscope(");
            self.text.symbol_string(access.scope);
            self.put(")");
        }
        for ordering in [access.ordering, access.failure_ordering].into_iter().flatten() {
            self.put(" ");
            self.put(ordering.keyword());
        }
        if data.opcode != Opcode::Fence {
            self.text.labelled(", align ", access.align.bytes(), "");
        }
    }

    fn terminator(&mut self, data: &InstData, operands: &[Value]) {
        match (data.opcode, operands) {
            (Opcode::Ret, []) => self.put(" void"),
            (Opcode::Unreachable, _) => {}
            (Opcode::Switch, _) => {
                self.put(" ");
                self.typed_operands(&operands[..2]);
                self.put(" [");
                for case in operands[2..].chunks(2) {
                    self.put("\n    ");
                    self.typed_operands(case);
                }
                self.put("\n  ]");
            }
            (Opcode::IndirectBr, [address, targets @ ..]) => {
                self.put(" ");
                self.typed_operand(*address);
                self.bracketed(", [", targets);
            }
            (Opcode::CatchSwitch, [parent, targets @ ..]) => {
                let (handlers, unwind) =
                    targets.split_at(targets.len() - usize::from(data.flags.contains(Flags::UNWINDS)));
                self.introduced(" within ", *parent);
                self.bracketed(" [", handlers);
                self.unwind(unwind);
            }
            (Opcode::CatchRet, &[pad, target]) => {
                self.introduced(" from ", pad);
                self.introduced(" to label ", target);
            }
            (Opcode::CleanupRet, [pad, unwind @ ..]) => {
                self.introduced(" from ", *pad);
                self.unwind(unwind);
            }
            _ => {
                self.put(" ");
                self.typed_operands(operands);
            }
        }
    }

    fn introduced(&mut self, words: &str, value: Value) {
        self.put(words);
        self.operand(value);
    }

    fn bracketed(&mut self, open: &str, values: &[Value]) {
        self.put(open);
        self.typed_operands(values);
        self.put("]");
    }

    fn unwind(&mut self, target: &[Value]) {
        match *target {
            [target] => self.introduced(" unwind label ", target),
            _ => self.put(" unwind to caller"),
        }
    }

    fn pad(&mut self, data: &InstData, operands: &[Value]) {
        if data.opcode != Opcode::LandingPad {
            self.introduced(" within ", operands[0]);
            return self.bracketed(" [", &operands[1..]);
        }
        self.put(" ");
        self.text.ty(data.ty);
        if data.flags.contains(Flags::CLEANUP) {
            self.put(CONTINUATION);
            self.put("cleanup");
        }
        for &clause in operands {
            let is_filter = matches!(self.text.cx[self.type_of(clause)], TypeData::Array { .. });
            self.put(CONTINUATION);
            self.put(if is_filter { "filter " } else { "catch " });
            self.typed_operand(clause);
        }
    }

    fn call(&mut self, call: Inst, site: &CallSiteData) {
        let (func, cx) = (self.func, self.text.cx);
        let (operands, args, attributes) =
            (func.operands(call), func.call_args(cx, call), &cx[site.attributes]);
        let (result, params, variadic) = cx.signature(site.signature).expect("a call has a function type");
        let space = cx.address_space(self.type_of(operands[0])).unwrap_or(0);
        self.text.convention(site.convention);
        self.text.attributes(attributes.result);
        self.text.code_address_space(space);
        self.put(" ");
        self.text.ty(if variadic { site.signature } else { result });
        self.introduced(" ", operands[0]);
        self.put("(");
        self.separated(args.iter().enumerate(), |this, (index, &arg)| {
            let is_metadata = params.get(index) == Some(&Type::METADATA);
            this.text.ty(if is_metadata { Type::METADATA } else { this.type_of(arg) });
            this.text.attributes(attributes.param(index));
            this.put(" ");
            if is_metadata { this.metadata_value(arg) } else { this.operand(arg) }
        });
        let caller_is_variadic = || cx.signature(cx[func.global()].value_type).is_some_and(|caller| caller.2);
        self.text
            .end_parameters(args.len(), func[call].flags.contains(Flags::MUSTTAIL) && caller_is_variadic());
        self.text.group_reference(attributes.function);
        if let [normal, others @ ..] = self.bundles(site, &operands[1 + args.len()..]) {
            self.put(CONTINUATION);
            self.introduced("to label ", *normal);
            if func[call].opcode == Opcode::Invoke {
                self.unwind(others)
            } else {
                self.bracketed(" [", others)
            }
        }
    }

    /// Returns the operands that follow those of the bundles.
    fn bundles<'v>(&mut self, site: &CallSiteData, mut operands: &'v [Value]) -> &'v [Value] {
        if !site.bundles.is_empty() {
            self.put(" [ ");
            self.separated(&site.bundles, |this, bundle| {
                let own;
                (own, operands) = operands.split_at(bundle.len as usize);
                this.text.symbol_string(bundle.tag);
                this.put("(");
                this.typed_operands(own);
                this.put(")");
            });
            self.put(" ]");
        }
        operands
    }
}
