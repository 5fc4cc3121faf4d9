//! A function's body: blocks, and the results and attachments of instructions.

use cranelift_entity::EntityRef;

use super::constant::label_key;
use super::error::{Result, error};
use super::global::Header;
use super::lexer::{Lexer, Name};
use super::scope::Parser;
use super::token;
use crate::ir::{
    Attachments, Block, Context, Culprit, Function, InstData, Opcode, Type, Value, verify_function,
};

/// A body is built in tables that have grown already, and then copied into ones that just fit. For
/// a body of more bytes than this, having it twice would cost more than that saves.
const LARGEST_COPIED: usize = 1 << 20;

/// A body while it is being read.
pub(super) struct Body {
    pub func: Function,
    /// Those of the instruction being read.
    pub operands: Vec<Value>,
    /// Where each instruction starts, for the verifier's errors.
    offsets: Vec<u32>,
}

impl<'s> Parser<'s, '_> {
    /// Reads and verifies a body. `addressed` are the labels that `blockaddress` constants name.
    pub fn body(&mut self, header: &Header<'s>, addressed: &[(usize, Name<'s>)]) -> Result<Function> {
        let cx = self.cx;
        let (_, params, _) =
            cx.signature(cx[header.global].value_type).expect("a function has a function type");
        let new =
            || Body { func: Function::new(header.global, params), operands: Vec::new(), offsets: Vec::new() };
        let mut body = self.spare_body.take().unwrap_or_else(new);
        body.func.reset(header.global, params);
        body.offsets.clear();
        self.blocks(header, &mut body)?;
        self.take_addresses(&mut body.func, addressed)?;
        verify(cx, header, &body)?;
        if header.body.rest().len() > LARGEST_COPIED {
            return Ok(body.func);
        }
        Ok(self.spare_body.insert(body).func.clone())
    }

    fn blocks(&mut self, header: &Header<'s>, body: &mut Body) -> Result<()> {
        self.lex = header.body;
        self.locals.reset(self.lex.rest().len());
        for ((offset, name), index) in header.params.iter().zip(0..) {
            self.locals.define(self.cx, &mut body.func, name.clone(), Value::Arg(index), *offset)?;
        }
        self.lex.expect(b'{')?;
        loop {
            self.block(body)?;
            self.skip_use_list_orders()?;
            if self.lex.eat(b'}') {
                break;
            }
        }
        self.end_of_item()?;
        if let Some(offset) = self.locals.first_undefined() {
            let name = Lexer::new(self.scope.source, offset..self.scope.source.len()).name(b'%')?;
            return Err(error(offset, format!("`%{name}` is not defined")));
        }
        Ok(())
    }

    fn take_addresses(&mut self, func: &mut Function, addressed: &[(usize, Name<'s>)]) -> Result<()> {
        let mut taken = rustc_hash::FxHashSet::default();
        for (offset, label) in addressed {
            let block = self.locals.find_block(label).filter(|&block| block != func.entry());
            let block = block
                .ok_or_else(|| error(*offset, "a blockaddress must name a block other than the entry"))?;
            if taken.insert(block) {
                func.take_address(label_key(self.cx, label), block);
            }
        }
        Ok(())
    }

    fn block(&mut self, body: &mut Body) -> Result<()> {
        let offset = self.lex.offset();
        let name = if at_label(self.lex) { Some(self.lex.name_without_sigil()?) } else { None };
        if name.is_some() {
            self.lex.expect(b':')?;
        }
        let block = self.locals.define_block(self.cx, &mut body.func, name, offset)?;
        body.func.place_block(block, None);
        while !self.statement(body, block)? {}
        Ok(())
    }

    /// Reads an instruction or a debug record, and returns whether it ends the block.
    fn statement(&mut self, body: &mut Body, block: Block) -> Result<bool> {
        let offset = self.lex.offset();
        body.operands.clear();
        let (name, data) = match self.lex.peek() {
            b'#' => (None, self.debug_record(body)?),
            b'%' => {
                let name = self.lex.name(b'%')?;
                self.lex.expect(b'=')?;
                (Some(name), self.instruction_and_attachments(body)?)
            }
            _ => (None, self.instruction_and_attachments(body)?),
        };
        let inst = body.func.append(block, data, &body.operands);
        body.offsets.resize(inst.index() + 1, offset as u32);
        if data.ty != Type::VOID {
            self.locals.define(self.cx, &mut body.func, name, inst.into(), offset)?;
        } else if name.is_some() {
            return Err(error(offset, "an instruction that yields no value cannot have a name"));
        }
        Ok(data.opcode.is_terminator())
    }

    #[inline]
    fn instruction_and_attachments(&mut self, body: &mut Body) -> Result<InstData> {
        let mut data = self.instruction(body)?;
        if self.lex.peek() == b',' {
            let (location, attachments) = self.instruction_attachments()?;
            data.location = location.into();
            data.attachments = attachments;
        }
        if data.opcode == Opcode::Debug {
            // A record must name a location. With none that is valid, opt drops it either way.
            data.location = data.location.expand().unwrap_or_else(|| self.cx.md_tuple(&[])).into();
            data.attachments = Attachments::NONE;
        }
        Ok(data)
    }

    #[inline(never)]
    pub fn value(&mut self, body: &mut Body, ty: Type) -> Result<Value> {
        if self.lex.peek() != b'%' {
            return self.constant(ty).map(Value::Const);
        }
        let (offset, name) = (self.lex.offset(), self.lex.name(b'%')?);
        self.locals.get(self.cx, &mut body.func, name, ty, offset)
    }

    /// Reads an operand of type `ty`.
    #[inline]
    pub fn operand(&mut self, body: &mut Body, ty: Type) -> Result<()> {
        self.value(body, ty).map(|value| body.operands.push(value))
    }

    /// Reads a type and an operand, and returns the type.
    pub fn typed_operand(&mut self, body: &mut Body) -> Result<Type> {
        let ty = self.ty()?;
        self.operand(body, ty)?;
        Ok(ty)
    }

    /// The same, after a comma.
    #[inline]
    pub fn next_operand(&mut self, body: &mut Body) -> Result<Type> {
        self.lex.expect(b',')?;
        self.typed_operand(body)
    }

    /// `label %name`
    pub fn target(&mut self, body: &mut Body) -> Result<()> {
        self.lex.expect_word("label")?;
        self.operand(body, Type::LABEL)
    }
}

pub(super) fn at_label(lex: Lexer) -> bool {
    let after = token::bare_name(lex.rest()).map(|lexed| lexed.0);
    after.or_else(|_| token::string(lex.rest()).map(|lexed| lexed.0)).is_ok_and(|rest| rest.starts_with(b":"))
}

fn verify(cx: &Context, header: &Header, body: &Body) -> Result<()> {
    verify_function(cx, &body.func).map_err(|fault| {
        let offset = match fault.culprit {
            Culprit::Inst(inst) => body.offsets[inst.index()] as usize,
            Culprit::Block(_) | Culprit::Global => header.body.offset(),
        };
        error(offset, fault.message).with_help(format!("at {}", fault.place))
    })
}
