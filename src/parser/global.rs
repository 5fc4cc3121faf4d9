//! Variables, aliases, ifuncs and the headers of functions.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::error::{Result, error, quoted};
use super::lexer::{Lexer, Name};
use super::scope::Parser;
use super::upgrade;
use crate::ir::{
    AttrList, AttrListData, AttributePlace, Comdat, Context, DllStorage, Global, GlobalData, GlobalKind,
    Linkage, Md, Placement, Sanitizers, Symbol, TlsModel, Type, UnnamedAddr, Visibility,
};

/// Each parameter's offset and name.
type Params<'s> = Vec<(usize, Option<Name<'s>>)>;

/// What reading a function's body needs to know from its header.
pub(super) struct Header<'s> {
    pub global: Global,
    pub params: Params<'s>,
    /// At the opening brace.
    pub body: Lexer<'s>,
}

/// The offset and the name of the global that an item defines.
pub(super) fn find_name(mut lex: Lexer<'_>) -> Result<(usize, Name<'_>)> {
    let start = lex;
    // What comes before a function's name is long, but seldom holds a string or a comment.
    let plain = memchr::memchr3(b'@', b'"', b';', lex.rest()).filter(|&len| lex.rest()[len] == b'@');
    lex.skip(plain.filter(|&len| !lex.rest()[..len].contains(&b'/')).unwrap_or(0));
    while lex.peek() != b'@' {
        lex.any_token().map_err(|_| start.error("this function has no name that starts with `@`"))?;
    }
    Ok((lex.offset(), lex.name(b'@')?))
}

pub(super) fn check_use(cx: &Context, offset: usize, global: Global, ty: Type) -> Result<()> {
    match cx[global].address_space {
        space if cx.address_space(ty) == Some(space) => Ok(()),
        0 => Err(error(offset, "this global's address has the type `ptr`")),
        space => Err(error(offset, format!("this global's address has the type `ptr addrspace({space})`"))),
    }
}

impl<'s> Parser<'s, '_> {
    /// Leaves a function's body to be read later.
    pub fn global(&mut self, global: Global) -> Result<(GlobalData, Option<Header<'s>>)> {
        if self.lex.peek() == b'@' {
            return Ok((self.variable_or_alias()?, None));
        }
        let (is_definition, mut attachments) = (self.lex.eat_word("define"), Vec::new());
        if !is_definition {
            self.lex.expect_word("declare")?;
            self.bare_attachments(&mut attachments)?;
        }
        let (mut data, params) = self.function_header()?;
        let mut header = None;
        if is_definition {
            self.bare_attachments(&mut attachments)?;
            header = Some(Header { global, params, body: self.lex });
            self.lex.skip(self.lex.rest().len());
        } else {
            data.is_only_declared = true;
            upgrade::declaration(self.cx, &mut data);
        }
        data.attachments = self.cx.attachments(&attachments);
        Ok((data, header))
    }

    fn bare_attachments(&mut self, attachments: &mut Vec<(Symbol, Md)>) -> Result<()> {
        while self.lex.peek() == b'!' {
            attachments.push(self.attachment()?);
        }
        Ok(())
    }

    /// The keywords that any global may start with.
    fn linkage(&mut self) -> (Option<Linkage>, Placement) {
        let lex = &mut self.lex;
        let linkage = lex.keyword(Linkage::from_keyword);
        let dso_local = !lex.eat_word("dso_preemptable") && lex.eat_word("dso_local");
        let visibility = if lex.eat_word("default") { None } else { lex.keyword(Visibility::from_keyword) };
        let dll_storage = lex.keyword(DllStorage::from_keyword);
        (linkage, Placement { dso_local, visibility, dll_storage, ..Placement::default() })
    }

    fn variable_or_alias(&mut self) -> Result<GlobalData> {
        let name = self.lex.name(b'@')?;
        self.lex.expect(b'=')?;
        let (linkage, placement) = self.linkage();
        let mut data = GlobalData {
            linkage: linkage.unwrap_or(Linkage::External),
            placement,
            thread_local: self.lex.eat_word("thread_local"),
            intrinsic: None,
            ..GlobalData::function(self.cx, name.text(), Type::VOID, AttrList::EMPTY)
        };
        if data.thread_local && self.lex.eat(b'(') {
            data.placement.tls_model = Some(self.lex.expect_keyword("a TLS model", TlsModel::from_keyword)?);
            self.lex.expect(b')')?;
        }
        data.placement.unnamed_addr = self.lex.keyword(UnnamedAddr::from_keyword);
        if self.lex.at_word("alias") || self.lex.at_word("ifunc") {
            self.alias(&mut data)?;
        } else {
            self.variable(&mut data, matches!(linkage, Some(Linkage::External | Linkage::ExternWeak)))?;
        }
        let mut attachments = Vec::new();
        while self.lex.eat(b',') {
            match self.lex.peek() {
                b'!' => attachments.push(self.attachment()?),
                _ if self.property(&mut data, &name)? => {}
                _ => return Err(self.lex.expected("a property of a global, such as `align`")),
            }
        }
        data.attachments = self.cx.attachments(&attachments);
        data.attributes =
            self.cx.attr_list(AttrListData { function: self.function_attributes()?, ..Default::default() });
        Ok(data)
    }

    fn variable(&mut self, data: &mut GlobalData, is_declaration: bool) -> Result<()> {
        data.address_space = self.address_space()?.unwrap_or(0);
        let externally_initialized = self.lex.eat_word("externally_initialized");
        let constant = self.lex.eat_word("constant");
        if !constant && !self.lex.eat_word("global") {
            return Err(self.lex.expected("`global` or `constant`"));
        }
        data.value_type = self.ty()?;
        let initializer = if is_declaration { None } else { Some(self.constant(data.value_type)?) };
        data.kind = GlobalKind::Variable { constant, externally_initialized, initializer };
        Ok(())
    }

    fn alias(&mut self, data: &mut GlobalData) -> Result<()> {
        let is_alias = self.lex.any_token()? == b"alias";
        data.value_type = self.ty()?;
        self.lex.expect(b',')?;
        // These expressions may stand without their type.
        let is_untyped = ["bitcast", "getelementptr", "addrspacecast", "inttoptr"]
            .iter()
            .any(|word| self.lex.at_word(word));
        let target = if is_untyped { self.untyped_expression()? } else { self.typed_constant()? };
        data.address_space = self.cx.address_space(self.cx[target].ty).unwrap_or(0);
        data.kind =
            if is_alias { GlobalKind::Alias { target } } else { GlobalKind::IFunc { resolver: target } };
        Ok(())
    }

    /// Reads a property, if one is next and suits this kind of global.
    fn property(&mut self, data: &mut GlobalData, name: &Name<'s>) -> Result<bool> {
        let (start, word) = (self.lex, self.lex.peek_word());
        self.lex.skip(word.len());
        let is_function = matches!(data.kind, GlobalKind::Function { .. });
        let is_variable = matches!(data.kind, GlobalKind::Variable { .. });
        let placement = &mut data.placement;
        let mut text = || self.string_symbol().map(|text| Some(text).filter(|&text| text != Symbol::EMPTY));
        match word {
            b"partition" => placement.partition = text()?,
            b"section" if is_function || is_variable => placement.section = text()?,
            b"code_model" if is_variable => placement.code_model = text()?,
            b"gc" if is_function => placement.gc = text()?,
            b"comdat" if is_function || is_variable => placement.comdat = Some(self.comdat(start, name)?),
            b"align" if is_function || is_variable => data.align = Some(self.alignment()?),
            b"prefix" if is_function => placement.prefix = Some(self.typed_constant()?),
            b"prologue" if is_function => placement.prologue = Some(self.typed_constant()?),
            b"personality" if let GlobalKind::Function { personality, .. } = &mut data.kind => {
                *personality = Some(self.typed_constant()?);
            }
            _ => match Sanitizers::KEYWORDS.iter().find(|entry| is_variable && entry.1.as_bytes() == word) {
                Some(&(sanitizer, _)) => placement.sanitizers |= sanitizer,
                None => {
                    self.lex = start;
                    return Ok(false);
                }
            },
        }
        Ok(true)
    }

    /// What follows `comdat`. With no name, it has that of its global.
    fn comdat(&mut self, start: Lexer, own_name: &Name<'s>) -> Result<Comdat> {
        let mut name = Cow::Borrowed(own_name);
        if self.lex.eat(b'(') {
            name = Cow::Owned(self.lex.name(b'$')?);
            self.lex.expect(b')')?;
        }
        match self.scope.comdats.get(name.text()) {
            Some(&selection) => Ok(Comdat { name: self.cx.symbol(name.text()), selection }),
            None => Err(start.error(format!("the comdat {} is not defined", quoted(name.text())))),
        }
    }

    fn function_header(&mut self) -> Result<(GlobalData, Params<'s>)> {
        let (linkage, mut placement) = self.linkage();
        let convention = self.convention()?;
        let result_attributes = self.value_attributes(AttributePlace::Result)?;
        let (offset, result) = (self.lex.offset(), self.type_or_void()?);
        let name = self.lex.name(b'@')?;

        let (mut types, mut sets, mut params) = (SmallVec::<[Type; 8]>::new(), Vec::new(), Vec::new());
        let variadic = self.variadic_list(|this| {
            types.push(this.ty()?);
            sets.push(this.value_attributes(AttributePlace::Parameter)?);
            params.push((
                this.lex.offset(),
                (this.lex.peek() == b'%').then(|| this.lex.name(b'%')).transpose()?,
            ));
            Ok(())
        })?;
        let signature = self.signature(offset, result, &types, variadic)?;

        placement.unnamed_addr = self.lex.keyword(UnnamedAddr::from_keyword);
        let address_space = self.address_space()?.unwrap_or(self.cx.data_layout.program_address_space);
        let function = self.function_attributes()?;
        let (function, align) = self.split_alignment(function);
        let attributes =
            self.cx.attr_list(AttrListData { function, result: result_attributes, params: sets.into() });
        let mut data = GlobalData {
            kind: GlobalKind::Function { convention, personality: None },
            linkage: linkage.unwrap_or(Linkage::External),
            address_space,
            align,
            placement,
            ..GlobalData::function(self.cx, name.text(), signature, attributes)
        };
        while self.property(&mut data, &name)? {}
        Ok((data, params))
    }

    /// Use-list orders only fix what a later run of opt would do, and opt drops them as well.
    pub fn skip_use_list_orders(&mut self) -> Result<()> {
        while self.lex.eat_word("uselistorder") || self.lex.eat_word("uselistorder_bb") {
            while !(self.lex.any_token()? == b"," && self.lex.peek() == b'{' && starts_with_digit(self.lex)) {
            }
            let (start, mut order) = (self.lex, Vec::new());
            self.list(b"{}", |this| this.lex.number::<usize>().map(|index| order.push(index)))?;
            let changes_nothing = order.is_sorted();
            order.sort_unstable();
            if changes_nothing || !order.iter().copied().eq(0..order.len()) {
                return Err(start.error("a use-list order must put the numbers from 0 in a new order"));
            }
        }
        Ok(())
    }

    #[inline]
    pub fn end_of_item(&mut self) -> Result<()> {
        if self.lex.rest().is_empty() {
            Ok(())
        } else {
            self.skip_use_list_orders().and_then(|()| self.lex.expect_end())
        }
    }
}

fn starts_with_digit(mut list: Lexer) -> bool {
    list.skip(1);
    list.peek().is_ascii_digit()
}
