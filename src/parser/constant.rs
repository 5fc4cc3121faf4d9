//! Constants. Each comes out in the one form that [`ConstKind`] allows for its value.

use num_bigint::BigInt;
use smallvec::SmallVec;

use super::error::{ParseError, Result, error, quoted_type};
use super::lexer::{Lexer, Name};
use super::scope::Parser;
use super::{float, global, token};
use crate::ir::{
    Const, ConstExpr, ConstKind, Context, Detail, Flags, Global, InstData, Int, Opcode, Symbol, Type,
    TypeData, Value, check_operation, fold,
};

/// Reading a number takes time that grows with the square of its length.
const MAX_DIGITS: usize = 100_000;
/// However short its text, a negative number takes memory for its whole width.
const MAX_NEGATIVE_BITS: u32 = 1 << 16;

impl<'s> Parser<'s, '_> {
    pub fn typed_constant(&mut self) -> Result<Const> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    pub fn constant(&mut self, ty: Type) -> Result<Const> {
        let start = self.lex;
        match (self.lex.peek(), &self.cx[ty]) {
            (b'0'..=b'9' | b'-', &TypeData::Int(width)) => self.integer(ty, width),
            (b'@', _) => self.global_address(ty),
            (b'0'..=b'9' | b'-' | b'+', &TypeData::Float(kind)) => {
                let bits = float::literal(&mut self.lex, kind)?;
                Ok(self.literal(ty, start, |cx| cx.float_constant(ty, bits)))
            }
            (b'0'..=b'9' | b'-' | b'+', _) => Err(mismatch(self.cx, start, ty)),
            (b'[' | b'{' | b'<', _) => self.nested(|this| this.aggregate(ty)),
            _ => self.keyword_constant(ty),
        }
    }

    /// The constant that was just read from `start`.
    fn literal(&mut self, ty: Type, start: Lexer<'s>, make: impl FnOnce(&Context) -> Const) -> Const {
        *self.caches.literals.entry((ty, self.lex.since(start))).or_insert_with(|| make(self.cx))
    }

    #[inline]
    pub fn small_integer(&mut self, ty: Type, value: i64) -> Const {
        let make = || self.cx.int(ty, value.into()).as_const().expect("an integer is a constant");
        *self.caches.integers.entry((ty, value)).or_insert_with(make)
    }

    fn integer(&mut self, ty: Type, width: u32) -> Result<Const> {
        let (start, negative) = (self.lex, self.lex.peek() == b'-');
        if negative && width > MAX_NEGATIVE_BITS {
            return Err(start.error(format!("a negative constant can have at most {MAX_NEGATIVE_BITS} bits")));
        }
        if let Ok((rest, magnitude)) = token::unsigned(&start.rest()[usize::from(negative)..])
            && let Ok(magnitude) = i64::try_from(magnitude)
        {
            if matches!(rest.first(), Some(b'.' | b'x')) {
                return Err(mismatch(self.cx, start, ty));
            }
            self.lex.skip(start.rest().len() - rest.len());
            return Ok(self.small_integer(ty, if negative { -magnitude } else { magnitude }));
        }
        let digits = self.lex.take(token::integer).ok_or_else(|| start.expected("an integer"))?;
        Ok(self.cx.int_constant(Int::from_big(width, &big_integer(start, digits, 10)?)))
    }

    #[inline(never)]
    fn keyword_constant(&mut self, ty: Type) -> Result<Const> {
        let (start, cx) = (self.lex, self.cx);
        if let Some((signed, digits)) = self.lex.take(token::hex_integer) {
            let value = big_integer(start, digits, 16)?;
            // The highest bit that is set is the sign.
            let value =
                if signed && value.bits() > 0 { &value - (BigInt::from(1) << value.bits()) } else { value };
            let width = cx.int_width(ty).filter(|&width| !signed || width <= MAX_NEGATIVE_BITS);
            let width = width.ok_or_else(|| mismatch(self.cx, start, ty))?;
            return Ok(cx.int_constant(Int::from_big(width, &value)));
        }
        let has_values =
            || !matches!(cx[ty], TypeData::Label | TypeData::Metadata | TypeData::Function { .. });
        let constant = match self.lex.take(token::word).unwrap_or_default() {
            b"true" => Const::TRUE,
            b"false" => Const::FALSE,
            b"null" if cx.address_space(ty).is_some() => self.literal(ty, start, |cx| cx.zero(ty)),
            b"none" if ty == Type::TOKEN => cx.zero(ty),
            b"zeroinitializer" if has_values() => self.literal(ty, start, |cx| cx.zero(ty)),
            b"undef" if has_values() => self.literal(ty, start, |cx| cx.constant(ty, ConstKind::Undef)),
            b"poison" if has_values() => self.literal(ty, start, |cx| cx.constant(ty, ConstKind::Poison)),
            b"null" | b"none" | b"zeroinitializer" | b"undef" | b"poison" => {
                return Err(mismatch(self.cx, start, ty));
            }
            b"c" => self.byte_string(ty, start)?,
            b"blockaddress" => self.block_address(ty)?,
            word => self.nested(|this| this.compound_constant(ty, word, start))?,
        };
        if cx[constant].ty == ty { Ok(constant) } else { Err(mismatch(self.cx, start, ty)) }
    }

    fn compound_constant(&mut self, ty: Type, word: &'s [u8], start: Lexer) -> Result<Const> {
        let operands = match word {
            b"splat" => {
                let [lane] = self.constant_list(b"()")?[..] else {
                    return Err(start.error("splat takes one value"));
                };
                let fits =
                    matches!(self.cx[ty], TypeData::Vector { element, .. } if element == self.cx[lane].ty);
                return if fits {
                    Ok(fold::aggregate(self.cx, ty, &[lane]))
                } else {
                    Err(mismatch(self.cx, start, ty))
                };
            }
            b"dso_local_equivalent" | b"no_cfi" => vec![self.global_address(ty)?],
            b"ptrauth" => self.signed_pointer(ty, start)?,
            _ => {
                return self
                    .expression(Opcode::from_keyword(word).ok_or_else(|| start.expected("a value"))?, start);
            }
        };
        let keyword = self.symbol(word.into());
        Ok(self.cx.constant(ty, ConstKind::Wrapped { keyword, operands: operands.into() }))
    }

    fn signed_pointer(&mut self, ty: Type, start: Lexer) -> Result<Vec<Const>> {
        let (mut operands, cx) = (self.constant_list(b"()")?, self.cx);
        let fits = |(place, &operand): (usize, &Const)| match place {
            0 => cx[operand].ty == ty && cx.address_space(ty).is_some(),
            1 | 2 => cx.as_int(operand.into()).is_some_and(|int| int.width() == 32 * place as u32),
            _ => cx.address_space(cx[operand].ty).is_some(),
        };
        if !(2..=5).contains(&operands.len()) || !operands.iter().enumerate().all(fits) {
            return Err(
                start.error("ptrauth takes a pointer, an i32 key, and optionally an i64 and pointers")
            );
        }
        while operands.len() > 2 && operands.pop_if(|last| *last == cx.zero(cx[*last].ty)).is_some() {}
        Ok(operands)
    }

    fn constant_list(&mut self, brackets: &[u8; 2]) -> Result<Vec<Const>> {
        let mut constants = Vec::new();
        self.list(brackets, |this| this.typed_constant().map(|constant| constants.push(constant)))?;
        Ok(constants)
    }

    fn byte_string(&mut self, ty: Type, start: Lexer) -> Result<Const> {
        let bytes = self.lex.string()?;
        if self.cx[ty] != (TypeData::Array { len: bytes.len() as u64, element: Type::I8 }) {
            return Err(mismatch(self.cx, start, ty)
                .with_help(format!("the string's type is `[{} x i8]`", bytes.len())));
        }
        let kind = if bytes.iter().all(|&byte| byte == 0) {
            ConstKind::Zero
        } else {
            ConstKind::Bytes(bytes.into())
        };
        Ok(self.cx.constant(ty, kind))
    }

    #[inline(never)]
    fn aggregate(&mut self, ty: Type) -> Result<Const> {
        let (start, cx) = (self.lex, self.cx);
        let elements = match *cx.structure_of(ty) {
            TypeData::Array { .. } => self.constant_list(b"[]")?,
            TypeData::Vector { .. } => self.constant_list(b"<>")?,
            TypeData::Struct { packed: false, .. } => self.constant_list(b"{}")?,
            TypeData::Struct { packed: true, .. } => {
                self.lex.expect(b'<')?;
                let fields = self.constant_list(b"{}")?;
                self.lex.expect(b'>')?;
                fields
            }
            _ => return Err(mismatch(self.cx, start, ty)),
        };
        let fits = |(&element, index): (&Const, u64)| cx.element_type(ty, index) == Some(cx[element].ty);
        if fold::element_count(cx, ty) != Some(elements.len() as u64) || !elements.iter().zip(0..).all(fits) {
            return Err(mismatch(self.cx, start, ty));
        }
        // opt takes `[]` for an array whose elements' type it cannot know.
        let is_unknown = elements.is_empty() && start.peek() == b'[';
        Ok(if is_unknown { cx.constant(ty, ConstKind::Poison) } else { fold::aggregate(cx, ty, &elements) })
    }

    pub fn untyped_expression(&mut self) -> Result<Const> {
        let (start, opcode) = (self.lex, self.lex.expect_keyword("an expression", Opcode::from_keyword)?);
        self.expression(opcode, start)
    }

    fn expression(&mut self, opcode: Opcode, start: Lexer) -> Result<Const> {
        use Opcode::*;
        let is_known = matches!(opcode, Gep | Add | Sub | Mul | Xor | Trunc)
            || (PtrToInt..=AddrSpaceCast).contains(&opcode)
            || (ExtractElement..=ShuffleVector).contains(&opcode);
        if !is_known {
            let message = format!("LLVM no longer has `{}` as a constant expression", opcode.keyword());
            return Err(start.error(message).with_help("compute the value with an instruction"));
        }
        let flags = self.flags(opcode);
        let in_range =
            if opcode == Gep && self.lex.eat_word("inrange") { Some(self.in_range()?) } else { None };
        self.lex.expect(b'(')?;
        let source = if opcode == Gep {
            Some(self.ty().and_then(|ty| self.lex.expect(b',').map(|()| ty))?)
        } else {
            None
        };
        let mut operands = SmallVec::<[Const; 4]>::from_elem(self.typed_constant()?, 1);
        while self.lex.eat(b',') {
            // LLVM 18 and older put this hint on an index. Dropping it only allows more.
            self.lex.eat_word("inrange");
            operands.push(self.typed_constant()?);
        }
        let cx = self.cx;
        let mut types = operands.iter().map(|&operand| cx[operand].ty);
        let first = cx[operands[0]].ty;
        let ty = match opcode {
            _ if opcode.is_cast() => self.lex.expect_word("to").and_then(|()| self.ty())?,
            Gep => gep_type(cx, first, types),
            ExtractElement => cx.scalar_type(first),
            ShuffleVector => cx.shaped_like(types.next_back().unwrap_or(first), cx.scalar_type(first)),
            _ => first,
        };
        self.lex.expect(b')')?;
        let expression = ConstExpr { opcode, flags, source, in_range, operands: operands[..].into() };
        intern_expression(cx, ty, expression).map_err(|rule| start.error(rule))
    }

    fn in_range(&mut self) -> Result<(i64, i64)> {
        let (start, mut bounds) = (self.lex, Vec::new());
        self.list(b"()", |this| {
            let bound = this.lex.take(nom::character::complete::i64);
            bound.map(|bound| bounds.push(bound)).ok_or_else(|| this.lex.expected("an integer"))
        })?;
        match bounds[..] {
            [low, high] if low < high => Ok((low, high)),
            _ => Err(start.error("inrange takes a start and a greater end")),
        }
    }

    pub fn global_address(&mut self, ty: Type) -> Result<Const> {
        let (offset, global) = self.global_name()?;
        self.address_of(offset, global, ty)
    }

    pub fn address_of(&mut self, offset: usize, global: Global, ty: Type) -> Result<Const> {
        if let Some(&address) = self.caches.addresses.get(&(global, ty)) {
            return Ok(address);
        }
        if self.scope.has_globals {
            global::check_use(self.cx, offset, global, ty)?;
        } else {
            self.scope.pending.global_uses.push((offset, global, ty));
        }
        let address = self.cx.constant(ty, ConstKind::Global(global));
        self.caches.addresses.insert((global, ty), address);
        Ok(address)
    }

    fn global_name(&mut self) -> Result<(usize, Global)> {
        let (offset, name) = (self.lex.offset(), self.lex.name(b'@')?);
        Ok((offset, *self.scope.globals.get(&name).ok_or_else(|| undefined_global(offset, &name))?))
    }

    fn block_address(&mut self, ty: Type) -> Result<Const> {
        self.lex.expect(b'(')?;
        let (function_offset, function) = self.global_name()?;
        self.address_of(function_offset, function, ty)?;
        self.lex.expect(b',')?;
        let (offset, name) = (self.lex.offset(), self.lex.name(b'%')?);
        self.lex.expect(b')')?;
        let label = label_key(self.cx, &name);
        self.scope.pending.block_addresses.push((offset, function, name));
        Ok(self.cx.constant(ty, ConstKind::BlockAddress { function, label }))
    }
}

/// Checks an expression, and folds it as far as opt does while it reads.
fn intern_expression(
    cx: &Context,
    ty: Type,
    expression: ConstExpr,
) -> std::result::Result<Const, &'static str> {
    let ConstExpr { opcode, flags, source, in_range, ref operands } = expression;
    let detail = source.map_or(Detail::None, |source| Detail::Gep { source });
    let data = InstData::new(opcode, ty).with_flags(flags).with_detail(detail);
    let values: SmallVec<[Value; 4]> = operands.iter().map(|&operand| operand.into()).collect();
    check_operation(cx, &data, &values, |value| {
        value.as_const().map_or(Type::VOID, |operand| cx[operand].ty)
    })?;

    let is_zero = |&index: &Const| cx.as_int(index.into()).is_some_and(Int::is_zero);
    let is_integer = |&operand: &Const| cx.as_int(operand.into()).is_some();
    let folded = match opcode {
        Opcode::BitCast if cx[operands[0]].ty == ty => Some(operands[0]),
        Opcode::Gep if in_range.is_none() && operands[1..].iter().all(is_zero) => Some(operands[0]),
        Opcode::Add | Opcode::Sub | Opcode::Mul | Opcode::Xor | Opcode::Trunc
            if operands.iter().all(is_integer) =>
        {
            fold::fold(cx, &data.with_flags(Flags::empty()), operands)
        }
        Opcode::BitCast
            if cx.scalar_type(ty) == ty
                && matches!(cx[operands[0]].kind, ConstKind::Int(_) | ConstKind::Float(_)) =>
        {
            fold::fold(cx, &data, operands)
        }
        Opcode::PtrToInt | Opcode::IntToPtr if operands[0] == cx.zero(cx[operands[0]].ty) => {
            Some(cx.zero(ty))
        }
        _ => None,
    };
    Ok(folded.unwrap_or_else(|| cx.constant(ty, ConstKind::Expr(Box::new(expression)))))
}

/// A vector of pointers if any operand is a vector.
pub(super) fn gep_type(cx: &Context, base: Type, mut indices: impl Iterator<Item = Type>) -> Type {
    let vector = indices.find(|&ty| matches!(cx[ty], TypeData::Vector { .. }));
    vector.map_or(base, |vector| cx.shaped_like(vector, cx.scalar_type(base)))
}

/// What `blockaddress` constants know a block by. No name holds a NUL, so `%7` differs from `%"7"`.
pub(super) fn label_key(cx: &Context, label: &Name) -> Symbol {
    match label {
        Name::Number(number) => cx.symbol(format!("\0{number}")),
        Name::Text(text) => cx.symbol(text),
    }
}

fn big_integer(start: Lexer, digits: &[u8], radix: u32) -> Result<BigInt> {
    let value = (digits.len() <= MAX_DIGITS).then(|| BigInt::parse_bytes(digits, radix)).flatten();
    value.ok_or_else(|| start.error(format!("this number is longer than the limit of {MAX_DIGITS} digits")))
}

pub(super) fn undefined_global(offset: usize, name: &Name) -> Box<ParseError> {
    error(offset, format!("`@{name}` is not defined"))
}

#[cold]
fn mismatch(cx: &Context, start: Lexer, ty: Type) -> Box<ParseError> {
    start.error(format!("this is not a constant of the type {}", quoted_type(cx, ty)))
}
