//! Types.

use super::error::{Result, error};
use super::scope::Parser;
use super::token;
use crate::ir::{Align, FloatKind, Type, TypeData};

const MAX_INT_BITS: u64 = 1 << 23;
const MAX_ADDRESS_SPACE: u32 = (1 << 24) - 1;
const MAX_ALIGN_BYTES: u64 = 1 << 32;

impl Parser<'_, '_> {
    /// Any type but `void`.
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        let start = self.lex;
        match self.type_or_void()? {
            Type::VOID => Err(start.error("only a function's result can be void")),
            ty => Ok(ty),
        }
    }

    #[inline(always)]
    pub fn type_or_void(&mut self) -> Result<Type> {
        let ty = self.base_type()?;
        if matches!(self.lex.peek(), b'*' | b'(' | b'a') { self.type_suffixes(ty) } else { Ok(ty) }
    }

    #[inline(always)]
    pub fn base_type(&mut self) -> Result<Type> {
        let (ty, len) = match self.lex.rest() {
            [b'p', b't', b'r', b' ', next, ..]
                if *next != b'a' && !token::starts_blank(*next) && *next != b'*' =>
            {
                (Type::PTR, 3)
            }
            [b'p', b't', b'r', b',' | b']' | b')', ..] => (Type::PTR, 3),
            [b'i', b'3', b'2', b' ' | b',' | b']', ..] => (Type::I32, 3),
            [b'i', b'6', b'4', b' ' | b',', ..] => (Type::I64, 3),
            [b'i', b'1', b'6', b' ' | b',', ..] => (Type::I16, 3),
            [b'v', b'o', b'i', b'd', b' ' | b'\n', ..] => (Type::VOID, 4),
            [b'i', b'8', b' ' | b',', ..] => (Type::I8, 2),
            [b'i', b'1', b' ' | b',', ..] => (Type::I1, 2),
            _ => return self.rarer_type(),
        };
        self.lex.skip(len);
        Ok(ty)
    }

    #[inline(never)]
    fn rarer_type(&mut self) -> Result<Type> {
        let start = self.lex;
        match self.lex.peek() {
            b'%' => {
                let name = self.lex.name(b'%')?;
                self.scope
                    .types
                    .get(&name)
                    .copied()
                    .ok_or_else(|| start.error(format!("the type `%{name}` is not defined")))
            }
            b'[' | b'<' | b'{' => self.nested(|this| {
                let data = this.compound_type()?;
                Ok(this.intern_type(data))
            }),
            _ => self.keyword_type(),
        }
    }

    fn keyword_type(&mut self) -> Result<Type> {
        let start = self.lex;
        let data = match self.lex.take(token::word).unwrap_or_default() {
            b"void" => return Ok(Type::VOID),
            b"label" => return Ok(Type::LABEL),
            b"double" => return Ok(Type::DOUBLE),
            b"float" => return Ok(Type::FLOAT),
            b"metadata" => return Ok(Type::METADATA),
            b"token" => return Ok(Type::TOKEN),
            b"ptr" => {
                let space = self.address_space()?.unwrap_or(0);
                if self.lex.peek() == b'*' {
                    return Err(self.lex.error("`ptr*` is not a type").with_help("use `ptr`"));
                }
                TypeData::Ptr(space)
            }
            b"x86_amx" => TypeData::X86Amx,
            b"x86_mmx" => TypeData::Vector { len: 1, element: Type::I64, scalable: false },
            b"target" => self.nested(Self::target_type)?,
            [b'i', digits @ ..] if let Ok(([], bits)) = token::unsigned(digits) => match bits {
                1..=MAX_INT_BITS => TypeData::Int(bits as u32),
                _ => return Err(start.error(format!("an integer has from 1 to {MAX_INT_BITS} bits"))),
            },
            word => TypeData::Float(FloatKind::from_keyword(word).ok_or_else(|| start.expected("a type"))?),
        };
        Ok(self.intern_type(data))
    }

    fn compound_type(&mut self) -> Result<TypeData> {
        if self.lex.eat(b'[') {
            let len = self.lex.number()?;
            self.lex.expect_word("x")?;
            let element = self.member_type()?;
            self.lex.expect(b']')?;
            return Ok(TypeData::Array { len, element });
        }
        let packed = self.lex.eat(b'<');
        let data = if self.lex.peek() == b'{' {
            let mut fields = Vec::new();
            self.list(b"{}", |this| this.member_type().map(|field| fields.push(field)))?;
            TypeData::Struct { fields: fields.into(), packed }
        } else {
            self.vector_type()?
        };
        if packed {
            self.lex.expect(b'>')?;
        }
        Ok(data)
    }

    fn vector_type(&mut self) -> Result<TypeData> {
        let scalable = self.lex.eat_word("vscale");
        if scalable {
            self.lex.expect_word("x")?;
        }
        let (start, len) = (self.lex, self.lex.number()?);
        self.lex.expect_word("x")?;
        let element = self.ty()?;
        match self.cx[element] {
            _ if len == 0 => Err(start.error("a vector needs at least one lane")),
            TypeData::Int(_) | TypeData::Float(_) | TypeData::Ptr(_) | TypeData::Target { .. } => {
                Ok(TypeData::Vector { len, element, scalable })
            }
            _ => Err(start.error("a vector holds integers, floats or pointers")),
        }
    }

    fn member_type(&mut self) -> Result<Type> {
        let (start, ty) = (self.lex, self.ty()?);
        match self.cx[ty] {
            TypeData::Label | TypeData::Metadata | TypeData::Token | TypeData::Function { .. } => {
                Err(start.error("an array or a struct cannot hold this type"))
            }
            _ => Ok(ty),
        }
    }

    fn target_type(&mut self) -> Result<TypeData> {
        self.lex.expect(b'(')?;
        let (name, mut types, mut ints) = (self.string_symbol()?, Vec::new(), Vec::new());
        while self.lex.eat(b',') {
            if self.lex.peek().is_ascii_digit() || !ints.is_empty() {
                ints.push(self.lex.number()?);
            } else {
                types.push(self.type_or_void()?);
            }
        }
        self.lex.expect(b')')?;
        Ok(TypeData::Target { name, types: types.into(), ints: ints.into() })
    }

    /// Parameter lists, and the stars of typed pointers, which all become `ptr`.
    #[inline(never)]
    fn type_suffixes(&mut self, mut ty: Type) -> Result<Type> {
        loop {
            let start = self.lex;
            if self.lex.peek() == b'(' {
                ty = self.nested(|this| this.function_type(ty))?;
            } else if self.lex.peek() == b'*' || self.lex.at_word("addrspace") {
                let space = self.address_space()?.unwrap_or(0);
                self.lex.expect(b'*')?;
                if matches!(ty, Type::VOID | Type::LABEL | Type::METADATA | Type::TOKEN) {
                    return Err(start.error("nothing can point to this type").with_help("use `ptr`"));
                }
                ty = self.cx.ptr_type(space);
            } else {
                return Ok(ty);
            }
        }
    }

    fn function_type(&mut self, result: Type) -> Result<Type> {
        let (offset, mut params) = (self.lex.offset(), Vec::new());
        let variadic = self.variadic_list(|this| this.ty().map(|param| params.push(param)))?;
        self.signature(offset, result, &params, variadic)
    }

    pub fn signature(
        &mut self,
        offset: usize,
        result: Type,
        params: &[Type],
        variadic: bool,
    ) -> Result<Type> {
        let is_function = |&ty: &Type| matches!(self.cx[ty], TypeData::Function { .. });
        if is_function(&result) || matches!(result, Type::LABEL | Type::METADATA) {
            return Err(error(offset, "a function cannot return this type"));
        } else if params.iter().any(is_function) || params.contains(&Type::LABEL) {
            return Err(error(offset, "a function cannot take a function or a label"));
        }
        Ok(self.intern_type(TypeData::Function { result, params: params.into(), variadic }))
    }

    /// A list in parentheses. Returns whether it ends in `...`.
    #[inline]
    pub fn variadic_list(&mut self, mut element: impl FnMut(&mut Self) -> Result<()>) -> Result<bool> {
        let mut variadic = false;
        self.list(b"()", |this| {
            if variadic {
                return Err(this.lex.error("nothing can follow `...`"));
            }
            variadic = this.lex.rest().starts_with(b"...");
            if variadic {
                this.lex.skip(3);
                return Ok(());
            }
            element(this)
        })?;
        Ok(variadic)
    }

    pub fn intern_type(&mut self, data: TypeData) -> Type {
        *self.caches.types.entry(data).or_insert_with_key(|data| self.cx.intern_type(data.clone()))
    }

    #[inline]
    pub fn address_space(&mut self) -> Result<Option<u32>> {
        if self.lex.eat_word("addrspace") { self.address_space_number().map(Some) } else { Ok(None) }
    }

    /// What follows `addrspace`.
    pub fn address_space_number(&mut self) -> Result<u32> {
        self.lex.expect(b'(')?;
        let (start, layout) = (self.lex, &self.cx.data_layout);
        let space = match self.lex.take(token::string).as_deref() {
            Some(b"A") => layout.alloca_address_space,
            Some(b"G") => layout.global_address_space,
            Some(b"P") => layout.program_address_space,
            Some(name) => layout
                .named_address_space(name)
                .ok_or_else(|| start.error("the data layout has no address space of this name"))?,
            None => self.lex.number()?,
        };
        if space > MAX_ADDRESS_SPACE {
            return Err(start.error("an address space must fit in 24 bits"));
        }
        self.lex.expect(b')')?;
        Ok(space)
    }

    /// What follows `align`.
    #[inline]
    pub fn alignment(&mut self) -> Result<Align> {
        let (start, bytes) = (self.lex, self.lex.number()?);
        let align = Align::from_bytes(bytes).filter(|_| bytes <= MAX_ALIGN_BYTES);
        align.ok_or_else(|| start.error("an alignment must be a power of two, at most 2^32"))
    }
}
