//! Instructions other than calls. Only what gives the result's type is checked here; the verifier
//! does the rest.

use smallvec::SmallVec;

use super::body::{Body, at_label};
use super::constant::gep_type;
use super::error::{ParseError, Result};
use super::scope::Parser;
use crate::ir::{
    Align, Detail, Flags, InstData, MemoryAccess, Opcode, Ordering, Predicate, RmwOp, Type, TypeData,
};

impl Parser<'_, '_> {
    /// Leaves the operands in `body`.
    pub fn instruction(&mut self, body: &mut Body) -> Result<InstData> {
        let Some(opcode) = self.lex.keyword(Opcode::from_keyword) else {
            let marker = self.lex.keyword(tail_marker).ok_or_else(|| self.no_instruction())?;
            self.lex.expect_word("call")?;
            let flags = marker | self.flags(Opcode::Call);
            return self.call(body, Opcode::Call, flags);
        };
        let mut data = InstData::new(opcode, Type::VOID).with_flags(self.flags(opcode));
        match opcode {
            _ if opcode.is_call() => return self.call(body, opcode, data.flags),
            Opcode::Load | Opcode::Store | Opcode::Fence | Opcode::CmpXchg | Opcode::AtomicRmw => {
                self.access(body, &mut data)?;
            }
            Opcode::Alloca => self.alloca(body, &mut data)?,
            Opcode::LandingPad | Opcode::CatchPad | Opcode::CleanupPad => self.pad(body, &mut data)?,
            _ if opcode.is_terminator() => self.terminator(body, &mut data)?,
            _ => data.ty = self.operation(body, opcode, &mut data.detail)?,
        }
        Ok(data)
    }

    #[cold]
    fn no_instruction(&self) -> Box<ParseError> {
        let error = self.lex.expected("an instruction");
        match at_label(self.lex) || self.lex.peek() == b'}' {
            true => error.with_help("a block must end in a terminator, such as `br` or `ret`"),
            false => error,
        }
    }

    #[inline]
    pub fn flags(&mut self, opcode: Opcode) -> Flags {
        let (allowed, mut flags) = (Flags::allowed_for(opcode), Flags::empty());
        // A type or a predicate that comes next can nearly always be told by its first two bytes.
        while !allowed.is_empty() && self.lex.peek_second().is_ascii_lowercase() && self.lex.peek() != b'%' {
            let mut known = Flags::KEYWORDS.iter().filter(|entry| allowed.contains(entry.0));
            let Some(flag) = self.lex.keyword(|word| known.find(|entry| entry.1.as_bytes() == word)) else {
                break;
            };
            flags |= flag.0;
        }
        flags
    }

    /// An instruction that only computes. Returns the type of its result.
    fn operation(&mut self, body: &mut Body, opcode: Opcode, detail: &mut Detail) -> Result<Type> {
        let cx = self.cx;
        match opcode {
            Opcode::Gep => return self.gep(body, detail),
            Opcode::Phi => return self.phi(body),
            Opcode::ICmp | Opcode::FCmp => {
                *detail = Detail::Compare(self.lex.expect_keyword("a predicate", Predicate::from_keyword)?);
            }
            _ => {}
        }
        let (start, first) = (self.lex, self.typed_operand(body)?);
        Ok(match opcode {
            _ if opcode.is_cast() => self.lex.expect_word("to").and_then(|()| self.ty())?,
            _ if opcode.is_binary() || *detail != Detail::None => {
                self.lex.expect(b',')?;
                self.operand(body, first)?;
                if opcode.is_binary() { first } else { cx.shaped_like(first, Type::I1) }
            }
            Opcode::Select => self.next_operand(body).and_then(|_| self.next_operand(body))?,
            Opcode::VaArg => self.lex.expect(b',').and_then(|()| self.ty())?,
            Opcode::ExtractElement => self.next_operand(body).map(|_| cx.scalar_type(first))?,
            Opcode::InsertElement | Opcode::ShuffleVector => {
                let last = self.next_operand(body).and_then(|_| self.next_operand(body))?;
                if opcode == Opcode::InsertElement {
                    first
                } else {
                    cx.shaped_like(last, cx.scalar_type(first))
                }
            }
            Opcode::ExtractValue => {
                let member = cx.member_type(first, &self.indices(detail)?);
                member.ok_or_else(|| start.error("the indices must name a member of the aggregate"))?
            }
            Opcode::InsertValue => {
                self.next_operand(body).and_then(|_| self.indices(detail)).map(|_| first)?
            }
            _ => first,
        })
    }

    fn indices(&mut self, detail: &mut Detail) -> Result<SmallVec<[u32; 4]>> {
        self.lex.expect(b',')?;
        let mut indices = SmallVec::from_elem(self.lex.number()?, 1);
        while self.lex.eat_list_comma() {
            indices.push(self.lex.number()?);
        }
        *detail = Detail::Indices(self.cx.indices(&indices));
        Ok(indices)
    }

    fn gep(&mut self, body: &mut Body, detail: &mut Detail) -> Result<Type> {
        *detail = Detail::Gep { source: self.ty()? };
        let mut ty = self.next_operand(body)?;
        while self.lex.eat_list_comma() {
            ty = gep_type(self.cx, ty, std::iter::once(self.typed_operand(body)?));
        }
        Ok(ty)
    }

    fn phi(&mut self, body: &mut Body) -> Result<Type> {
        let ty = self.ty()?;
        let mut more = self.lex.peek() == b'[';
        while more {
            self.lex.expect(b'[')?;
            self.operand(body, ty)?;
            self.lex.expect(b',')?;
            self.operand(body, Type::LABEL)?;
            self.lex.expect(b']')?;
            more = self.lex.eat_list_comma();
        }
        Ok(ty)
    }

    #[inline]
    fn flag(&mut self, data: &mut InstData, word: &str, flag: Flags) {
        data.flags.set(flag, self.lex.eat_word(word));
    }

    fn alloca(&mut self, body: &mut Body, data: &mut InstData) -> Result<()> {
        self.flag(data, "inalloca", Flags::INALLOCA);
        self.flag(data, "swifterror", Flags::SWIFTERROR);
        let allocated = self.ty()?;
        let mut ahead = self.lex;
        if ahead.eat_list_comma() && !ahead.at_word("align") && !ahead.at_word("addrspace") {
            self.next_operand(body)?;
        } else {
            body.operands.push(self.small_integer(Type::I32, 1).into());
        }
        let align = self.optional_alignment()?.unwrap_or_else(|| self.cx.preferred_align(allocated));
        let space = if self.lex.eat_comma_and("addrspace") { self.address_space_number()? } else { 0 };
        (data.ty, data.detail) = (self.cx.ptr_type(space), Detail::Alloca { allocated, align });
        Ok(())
    }

    #[inline]
    fn optional_alignment(&mut self) -> Result<Option<Align>> {
        self.lex.eat_comma_and("align").then(|| self.alignment()).transpose()
    }

    fn access(&mut self, body: &mut Body, data: &mut InstData) -> Result<()> {
        let (start, cx, mut access) = (self.lex, self.cx, MemoryAccess::plain(Align::default()));
        let is_plain = matches!(data.opcode, Opcode::Load | Opcode::Store);
        let atomic = !is_plain || self.lex.eat_word("atomic");
        if data.opcode == Opcode::CmpXchg {
            self.flag(data, "weak", Flags::WEAK);
        }
        if data.opcode != Opcode::Fence {
            self.flag(data, "volatile", Flags::VOLATILE);
        }
        let accessed = self.accessed_operands(body, data, &mut access)?;
        if atomic {
            self.orderings(data.opcode, &mut access)?;
        }
        if data.opcode != Opcode::Fence {
            access.align = match self.optional_alignment()? {
                Some(align) => align,
                None if !atomic => cx.abi_align(accessed),
                None if is_plain => return Err(start.error("an atomic load or store needs an alignment")),
                None => cx.store_size(accessed).and_then(Align::from_bytes).unwrap_or_default(),
            };
        }
        data.detail = Detail::Memory(access);
        Ok(())
    }

    /// Sets the result's type, and returns the type in memory.
    #[inline]
    fn accessed_operands(
        &mut self,
        body: &mut Body,
        data: &mut InstData,
        access: &mut MemoryAccess,
    ) -> Result<Type> {
        match data.opcode {
            Opcode::Load => {
                data.ty = self.ty()?;
                self.next_operand(body).map(|_| data.ty)
            }
            Opcode::Store => self.typed_operand(body).and_then(|ty| self.next_operand(body).map(|_| ty)),
            Opcode::CmpXchg => {
                self.typed_operand(body)?;
                let ty = self.next_operand(body).and_then(|_| self.next_operand(body))?;
                data.ty = self.intern_type(TypeData::Struct { fields: [ty, Type::I1].into(), packed: false });
                Ok(ty)
            }
            Opcode::AtomicRmw => {
                access.operation = Some(self.lex.expect_keyword("an atomic operation", RmwOp::from_keyword)?);
                data.ty = self.typed_operand(body).and_then(|_| self.next_operand(body))?;
                Ok(data.ty)
            }
            _ => Ok(Type::VOID),
        }
    }

    fn orderings(&mut self, opcode: Opcode, access: &mut MemoryAccess) -> Result<()> {
        if self.lex.eat_word("syncscope") {
            self.lex.expect(b'(')?;
            access.scope = self.string_symbol()?;
            self.lex.expect(b')')?;
        }
        let mut ordering = || self.lex.expect_keyword("an atomic ordering", Ordering::from_keyword);
        access.ordering = Some(ordering()?);
        access.failure_ordering = (opcode == Opcode::CmpXchg).then(ordering).transpose()?;
        Ok(())
    }

    fn terminator(&mut self, body: &mut Body, data: &mut InstData) -> Result<()> {
        match data.opcode {
            Opcode::Br if self.lex.at_word("label") => self.target(body),
            Opcode::Br => {
                self.typed_operand(body)?;
                self.next_target(body)?;
                self.next_target(body)
            }
            Opcode::Ret => match self.type_or_void()? {
                Type::VOID => Ok(()),
                ty => self.operand(body, ty),
            },
            Opcode::Switch => {
                self.typed_operand(body)?;
                self.next_target(body)?;
                self.lex.expect(b'[')?;
                while !self.lex.eat(b']') {
                    self.typed_operand(body)?;
                    self.next_target(body)?;
                }
                Ok(())
            }
            Opcode::IndirectBr => {
                self.typed_operand(body)?;
                self.lex.expect(b',')?;
                self.list(b"[]", |this| this.target(body))
            }
            Opcode::Resume => self.typed_operand(body).map(drop),
            Opcode::Unreachable => Ok(()),
            _ => self.funclet_exit(body, data),
        }
    }

    fn next_target(&mut self, body: &mut Body) -> Result<()> {
        self.lex.expect(b',')?;
        self.target(body)
    }

    /// `catchswitch`, `catchret` and `cleanupret`.
    fn funclet_exit(&mut self, body: &mut Body, data: &mut InstData) -> Result<()> {
        let is_switch = data.opcode == Opcode::CatchSwitch;
        self.lex.expect_word(if is_switch { "within" } else { "from" })?;
        self.operand(body, Type::TOKEN)?;
        if data.opcode == Opcode::CatchRet {
            return self.lex.expect_word("to").and_then(|()| self.target(body));
        } else if is_switch {
            data.ty = Type::TOKEN;
            self.list(b"[]", |this| this.target(body))?;
        }
        self.lex.expect_word("unwind")?;
        if self.lex.eat_word("to") {
            return self.lex.expect_word("caller");
        }
        data.flags.set(Flags::UNWINDS, is_switch);
        self.target(body)
    }

    fn pad(&mut self, body: &mut Body, data: &mut InstData) -> Result<()> {
        if data.opcode != Opcode::LandingPad {
            data.ty = Type::TOKEN;
            self.lex.expect_word("within")?;
            self.operand(body, Type::TOKEN)?;
            return self.list(b"[]", |this| this.ty().and_then(|ty| this.argument(body, ty)));
        }
        data.ty = self.ty()?;
        self.flag(data, "cleanup", Flags::CLEANUP);
        while let (start, Some(word @ (b"catch" | b"filter"))) = (self.lex, Some(self.lex.peek_word())) {
            self.lex.skip(word.len());
            let ty = self.typed_operand(body)?;
            if matches!(self.cx[ty], TypeData::Array { .. }) != (word == b"filter") {
                return Err(start.error("a filter takes an array, and a catch does not"));
            }
        }
        Ok(())
    }
}

fn tail_marker(word: &[u8]) -> Option<Flags> {
    match word {
        b"tail" => Some(Flags::TAIL),
        b"musttail" => Some(Flags::MUSTTAIL),
        b"notail" => Some(Flags::NOTAIL),
        _ => None,
    }
}
