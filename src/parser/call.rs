//! `call`, `invoke` and `callbr`.

use smallvec::SmallVec;

use super::body::Body;
use super::constant::undefined_global;
use super::error::{Result, error};
use super::lexer::Name;
use super::scope::Parser;
use super::{token, upgrade};
use crate::ir::{
    AttrList, AttrListData, AttrSet, AttributePlace, Bundle, CallSite, CallSiteData, ConstKind, Detail,
    Flags, GlobalData, InstData, MdOperand, Opcode, Symbol, Type, Value, verify_global,
};

/// A callee, or the name of an intrinsic that is declared by being called.
enum Callee<'s> {
    Known(Value),
    Undeclared(Name<'s>),
}

/// A [`CallSiteData`] that is not interned yet.
#[derive(Default)]
struct Site {
    result: AttrSet,
    function: AttrSet,
    params: SmallVec<[AttrSet; 8]>,
    bundles: Vec<Bundle>,
}

impl<'s> Parser<'s, '_> {
    pub fn call(&mut self, body: &mut Body, opcode: Opcode, flags: Flags) -> Result<InstData> {
        let (cx, convention) = (self.cx, self.convention()?);
        let mut site = Site { result: self.value_attributes(AttributePlace::Result)?, ..Site::default() };
        let pointer = cx.ptr_type(self.address_space()?.unwrap_or(cx.data_layout.program_address_space));
        let written = self.type_or_void()?;
        if opcode == Opcode::Call
            && let Some(record) = self.debug_intrinsic(body)?
        {
            return Ok(record);
        }
        let (offset, callee) = (self.lex.offset(), self.callee(body, pointer)?);
        body.operands.push(Value::FALSE);

        let mut types = SmallVec::<[Type; 8]>::new();
        let forwards_rest = self.variadic_list(|this| {
            let ty = this.ty()?;
            types.push(ty);
            site.params.push(this.value_attributes(AttributePlace::Parameter)?);
            this.argument(body, ty)
        })?;
        let caller_is_variadic =
            || cx.signature(cx[body.func.global()].value_type).is_some_and(|caller| caller.2);
        if forwards_rest != (flags.contains(Flags::MUSTTAIL) && caller_is_variadic()) {
            return Err(error(
                offset,
                "a musttail call in a variadic function ends in `...`, and no other call does",
            ));
        }
        site.function = self.function_attributes()?;
        if self.split_alignment(site.function).1.is_some() {
            return Err(error(offset, "a call cannot have an alignment"));
        }
        if self.lex.peek() == b'[' {
            self.list(b"[]", |this| this.bundle(body).map(|bundle| site.bundles.push(bundle)))?;
        }
        self.call_targets(body, opcode)?;

        let signature = self.call_signature(offset, &callee, written, &types)?;
        body.operands[0] = match callee {
            Callee::Known(value) => value,
            Callee::Undeclared(name) => self.declare_intrinsic(offset, &name, signature, pointer)?,
        };
        let result = cx.signature(signature).map_or(written, |signature| signature.0);
        let site = self.call_site(signature, convention, site);
        Ok(InstData::new(opcode, result).with_flags(flags).with_detail(Detail::Call(site)))
    }

    fn callee(&mut self, body: &mut Body, pointer: Type) -> Result<Callee<'s>> {
        let offset = self.lex.offset();
        if self.lex.peek() == b'@' {
            let name = self.lex.name(b'@')?;
            return match self.scope.globals.get(&name) {
                Some(&global) => Ok(Callee::Known(self.address_of(offset, global, pointer)?.into())),
                None if name.text().starts_with(b"llvm.") => Ok(Callee::Undeclared(name)),
                None => Err(undefined_global(offset, &name)),
            };
        } else if !self.lex.eat_word("asm") {
            return self.value(body, pointer).map(Callee::Known);
        }
        let mut text = b"asm ".to_vec();
        for keyword in ["sideeffect", "alignstack", "inteldialect", "unwind"] {
            if self.lex.eat_word(keyword) {
                text.extend_from_slice(&[keyword.as_bytes(), b" "].concat());
            }
        }
        text.extend_from_slice(self.string_as_written()?);
        self.lex.expect(b',')?;
        text.extend_from_slice(&[b", ", self.string_as_written()?].concat());
        Ok(Callee::Known(self.cx.constant(Type::PTR, ConstKind::InlineAsm(self.cx.symbol(text))).into()))
    }

    fn string_as_written(&mut self) -> Result<&'s [u8]> {
        self.lex
            .take(|input| nom::Parser::parse(&mut nom::combinator::recognize(token::string), input))
            .ok_or_else(|| self.lex.expected("a string in quotes"))
    }

    /// A constant passed as metadata is wrapped. A local value is not, so that it stays a use.
    #[inline]
    pub fn argument(&mut self, body: &mut Body, ty: Type) -> Result<()> {
        if ty != Type::METADATA {
            return self.operand(body, ty);
        }
        let value = match self.metadata_value(body)? {
            Value::Const(constant) if self.cx[constant].ty != ty => {
                self.cx.constant(ty, ConstKind::Metadata(MdOperand::Const(constant))).into()
            }
            value => value,
        };
        body.operands.push(value);
        Ok(())
    }

    /// A node or a string, as a constant of type `metadata`; or else a type and a value.
    pub fn metadata_value(&mut self, body: &mut Body) -> Result<Value> {
        if self.lex.peek() == b'!' {
            return Ok(self.cx.constant(Type::METADATA, ConstKind::Metadata(self.md_operand()?)).into());
        }
        match (self.lex, self.ty()?) {
            (start, Type::METADATA | Type::LABEL) => {
                Err(start.error("metadata cannot hold a value of this type"))
            }
            (_, ty) => self.value(body, ty),
        }
    }

    fn bundle(&mut self, body: &mut Body) -> Result<Bundle> {
        let (tag, before) = (self.string_symbol()?, body.operands.len());
        self.list(b"()", |this| this.ty().and_then(|ty| this.argument(body, ty)))?;
        Ok(Bundle { tag, len: (body.operands.len() - before) as u32 })
    }

    fn call_targets(&mut self, body: &mut Body, opcode: Opcode) -> Result<()> {
        if opcode == Opcode::Call {
            return Ok(());
        }
        self.lex.expect_word("to")?;
        self.target(body)?;
        match opcode {
            Opcode::Invoke => self.lex.expect_word("unwind").and_then(|()| self.target(body)),
            _ => self.list(b"[]", |this| this.target(body)),
        }
    }

    /// A call spells only its result's type, unless the arguments do not show the rest.
    fn call_signature(
        &mut self,
        offset: usize,
        callee: &Callee,
        written: Type,
        args: &[Type],
    ) -> Result<Type> {
        let cx = self.cx;
        if let Some((_, params, _)) = cx.signature(written) {
            let fits = params.iter().zip(args).all(|(param, arg)| param == arg);
            return fits
                .then_some(written)
                .ok_or_else(|| error(offset, "an argument does not have the type of its parameter"));
        }
        if let Callee::Known(value) = *callee
            && let Some(global) = cx.as_global(value)
            && cx.signature(cx[global].value_type) == Some((written, args, false))
        {
            return Ok(cx[global].value_type);
        }
        self.signature(offset, written, args, false)
    }

    fn declare_intrinsic(
        &mut self,
        offset: usize,
        name: &Name,
        signature: Type,
        pointer: Type,
    ) -> Result<Value> {
        let mut data = GlobalData::function(self.cx, name.text(), signature, AttrList::EMPTY);
        data.address_space = self.cx.data_layout.program_address_space;
        upgrade::declaration(self.cx, &mut data);
        let mut global = self.cx.declare(data.clone());
        if self.cx[global].value_type != signature {
            // A name that spells no types can stand for several intrinsics.
            global = self.cx.declare(GlobalData { implicit: true, ..data });
        }
        verify_global(self.cx, global, &|_| false).map_err(|fault| error(offset, fault.message))?;
        self.address_of(offset, global, pointer).map(Value::Const)
    }

    fn call_site(&mut self, signature: Type, convention: Symbol, site: Site) -> CallSite {
        let cx = self.cx;
        let mut key = SmallVec::<[u32; 16]>::from_slice(&[signature.as_u32(), convention.as_u32()]);
        key.extend([site.function, site.result].iter().chain(&site.params).map(|set| set.as_u32()));
        let is_cached = site.bundles.is_empty();
        if is_cached && let Some(&known) = self.caches.call_sites.get(&key[..]) {
            return known;
        }
        let Site { result, function, params, bundles } = site;
        let attributes = cx.attr_list(AttrListData { function, result, params: params[..].into() });
        let interned =
            cx.call_site(CallSiteData { signature, attributes, convention, bundles: bundles.into() });
        self.caches.call_sites.extend(is_cached.then(|| (key[..].into(), interned)));
        interned
    }
}
