//! Variables, aliases, ifuncs, comdats and the headers of functions.

use super::numbering::Slots;
use super::text::{Lists, Printer};
use crate::ir::{
    Comdat, Const, ConstKind, DllStorage, Function, Global, GlobalData, GlobalKind, Linkage, Sanitizers,
    Symbol, UnnamedAddr, Value, Visibility,
};

impl Printer<'_> {
    pub fn comdat_definition(&mut self, comdat: Comdat) {
        self.put("$");
        self.name(&self.cx[comdat.name]);
        self.put(" = comdat ");
        self.put(comdat.selection.keyword());
        self.put("\n");
    }

    pub fn variable_or_alias(&mut self, global: Global) {
        let data = &self.cx[global];
        self.global_name(global);
        self.put(" = ");
        let is_declaration = matches!(data.kind, GlobalKind::Variable { initializer: None, .. });
        self.word_if(is_declaration && data.linkage == Linkage::External, "external");
        self.linkage(data);
        match data.placement.tls_model {
            Some(model) => self.put(format!("thread_local({}) ", model.keyword())),
            None => self.word_if(data.thread_local, "thread_local"),
        }
        self.optional_word(data.placement.unnamed_addr.map(UnnamedAddr::keyword));
        match data.kind {
            GlobalKind::Variable { constant, externally_initialized, initializer } => {
                if data.address_space != 0 {
                    self.labelled("addrspace(", data.address_space, ") ");
                }
                self.word_if(externally_initialized, "externally_initialized");
                self.put(if constant { "constant " } else { "global " });
                match initializer {
                    Some(initializer) => self.typed_constant(initializer),
                    None => self.ty(data.value_type),
                }
            }
            GlobalKind::Alias { target } => self.alias("alias ", data, target),
            GlobalKind::IFunc { resolver } => self.alias("ifunc ", data, resolver),
            GlobalKind::Function { .. } => unreachable!("functions are printed apart"),
        }
        self.properties(data, ", ");
        self.attachments(data.attachments, ", ");
        self.group_reference(self.cx[data.attributes].function);
        self.put("\n");
    }

    fn alias(&mut self, keyword: &str, data: &GlobalData, target: Const) {
        self.put(keyword);
        self.ty(data.value_type);
        self.put(", ");
        match self.cx[target].kind {
            ConstKind::Expr(_) => self.constant(target),
            _ => self.typed_constant(target),
        }
    }

    fn optional_word(&mut self, word: Option<&str>) {
        self.word_if(word.is_some(), word.unwrap_or_default());
    }

    fn linkage(&mut self, data: &GlobalData) {
        let placement = &data.placement;
        self.word_if(data.linkage != Linkage::External, data.linkage.keyword());
        let is_implied = data.linkage.is_local()
            || (placement.visibility.is_some() && data.linkage != Linkage::ExternWeak);
        self.word_if(placement.dso_local && !is_implied, "dso_local");
        self.optional_word(placement.visibility.map(Visibility::keyword));
        self.optional_word(placement.dll_storage.map(DllStorage::keyword));
    }

    /// Each after `separator`.
    fn properties(&mut self, data: &GlobalData, separator: &str) {
        let placement = &data.placement;
        self.text_property(separator, "section ", placement.section);
        self.text_property(separator, "partition ", placement.partition);
        self.text_property(separator, "code_model ", placement.code_model);
        for (_, keyword) in Sanitizers::KEYWORDS.iter().filter(|entry| placement.sanitizers.contains(entry.0))
        {
            self.put(separator);
            self.put(keyword);
        }
        if let Some(comdat) = placement.comdat {
            self.put(separator);
            self.put("comdat");
            if comdat.name != data.name {
                self.put("($");
                self.name(&self.cx[comdat.name]);
                self.put(")");
            }
        }
        if let Some(align) = data.align {
            self.put(separator);
            self.labelled("align ", align.bytes(), "");
        }
        self.text_property(separator, "gc ", placement.gc);
    }

    fn text_property(&mut self, separator: &str, keyword: &str, text: Option<Symbol>) {
        if let Some(text) = text {
            self.put(separator);
            self.put(keyword);
            self.symbol_string(text);
        }
    }

    /// A definition if there is a body, and otherwise a declaration.
    pub fn function(&mut self, global: Global, body: Option<&Function>) {
        let data = &self.cx[global];
        self.attribute_comment(self.cx[data.attributes].function);
        let Some(func) = body else {
            self.put("declare");
            self.attachments(data.attachments, " ");
            self.function_header(global, None);
            return self.put("\n");
        };
        let slots = Slots::new(func);
        self.put("define");
        self.function_header(global, Some((func, &slots)));
        self.attachments(data.attachments, " ");
        self.put(" {");
        let mut printer = self.within(func, &slots);
        func.blocks().for_each(|block| printer.block(block));
        self.put("}\n");
    }

    fn function_header(&mut self, global: Global, body: Option<(&Function, &Slots)>) {
        let (cx, data) = (self.cx, &self.cx[global]);
        let GlobalKind::Function { convention, personality } = data.kind else {
            unreachable!("not a function")
        };
        let (result, params, variadic) =
            cx.signature(data.value_type).expect("a function has a function type");
        let attributes = &cx[data.attributes];
        self.put(" ");
        self.linkage(data);
        self.out.pop();
        self.convention(convention);
        self.attributes(attributes.result);
        self.put(" ");
        self.ty(result);
        self.put(" ");
        self.global_name(global);
        self.put("(");
        self.separated(params.iter().zip(0..), |this, (&ty, index)| {
            this.ty(ty);
            this.attributes(attributes.param(index as usize));
            if let Some((func, slots)) = body {
                this.put(" ");
                this.within(func, slots).operand(Value::Arg(index));
            }
        });
        self.end_parameters(params.len(), variadic);
        if let Some(unnamed_addr) = data.placement.unnamed_addr {
            self.put(" ");
            self.put(unnamed_addr.keyword());
        }
        self.code_address_space(data.address_space);
        self.group_reference(attributes.function);
        self.properties(data, " ");
        let placement = &data.placement;
        for (keyword, constant) in [
            (" prefix ", placement.prefix),
            (" prologue ", placement.prologue),
            (" personality ", personality),
        ] {
            if let Some(constant) = constant {
                self.put(keyword);
                self.typed_constant(constant);
            }
        }
    }

    #[inline]
    pub fn convention(&mut self, convention: Symbol) {
        if convention != Symbol::EMPTY {
            self.put(" ");
            self.put(&self.cx[convention]);
        }
    }

    /// That of a function or a callee, unless it goes without saying.
    #[inline]
    pub fn code_address_space(&mut self, space: u32) {
        if space != 0 || self.cx.data_layout.program_address_space != 0 {
            self.labelled(" addrspace(", space, ")");
        }
    }
}
