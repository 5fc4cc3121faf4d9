//! Allocation, addresses and accesses. There is one thread, so an atomic access is a plain one.

use super::{Decoded, Decoder, Place};
use crate::interp::code::{Op, Special};
use crate::interp::constants::{GepStep, GepWalk};
use crate::interp::shape::is_bit_packed;
use crate::interp::stop::unsupported;
use crate::ir::fold::element;
use crate::ir::{Align, Detail, Flags, Intrinsic, Opcode, Predicate, RmwOp, Type, Value};

impl Decoder<'_, '_, '_> {
    pub fn alloca(&mut self) -> Decoded {
        let Detail::Alloca { allocated, align } = self.func[self.inst].detail else { return Ok(()) };
        let Some(size) = self.cx.alloc_size(allocated) else {
            return unsupported("allocating a type of no fixed size");
        };
        let (to, count) = (self.result()?.reg, self.operand(0)?.reg);
        self.special(Special::Alloca { to, count, size, align });
        Ok(())
    }

    pub fn gep(&mut self) -> Decoded {
        let (data, to, base) = (self.func[self.inst], self.result()?, self.operand(0)?);
        let Detail::Gep { source } = data.detail else { return Ok(()) };
        for lane in 0..self.lane_count(to.ty) {
            let (to, mut base, mut walk) =
                (self.lane(to, lane)?, self.lane(base, lane)?, GepWalk::new(source));
            for &index in &self.func.operands(self.inst)[1..] {
                let known = self.known_lane(index, lane);
                let (index, scale) = match walk.step(self.cx, known)? {
                    GepStep::Scaled(_) if known == Some(0) => continue,
                    GepStep::Field(0) => continue,
                    GepStep::Field(offset) => (self.int(Type::I64, 1)?, offset),
                    GepStep::Scaled(scale) => {
                        (self.place(index).and_then(|whole| self.lane(whole, lane))?, scale)
                    }
                };
                self.offset(to, base, index, scale, data.flags)?;
                base = to;
            }
            if base.reg != to.reg {
                self.copy(to, base)?;
            }
        }
        Ok(())
    }

    fn known_lane(&self, value: Value, lane: u32) -> Option<i64> {
        let constant = value.as_const()?;
        let is_vector = self.is_vector(self.cx[constant].ty);
        self.cx.as_i64(if is_vector { element(self.cx, constant, lane.into())?.into() } else { value })
    }

    pub fn offset(&mut self, to: Place, base: Place, index: Place, scale: u64, flags: Flags) -> Decoded {
        // Of an index that is wider than an address, only the low bits count.
        let index_width = self.shape(index.ty)?[0].width.min(self.shape(to.ty)?[0].width);
        self.emit(Op::Offset {
            to: to.reg,
            base: base.reg,
            index: index.reg,
            index_width,
            flags,
            scale: scale as i64,
        });
        Ok(())
    }

    pub fn load_or_store(&mut self) -> Decoded {
        if self.func[self.inst].opcode == Opcode::Store {
            let (value, address) = (self.operand(0)?, self.operand(1)?);
            return self.access(value, address, true);
        }
        let (value, address) = (self.result()?, self.operand(0)?);
        self.access(value, address, false)?;
        self.keep_metadata(value)
    }

    /// An access with the alignment, the flags and the metadata of the instruction at hand.
    fn access(&mut self, value: Place, address: Place, is_write: bool) -> Decoded {
        let data = self.func[self.inst];
        self.note(address, value.ty, is_write);
        self.transfer(
            value,
            address,
            data.memory_access().map(|access| access.align).unwrap_or_default(),
            is_write,
        )?;
        if data.flags.contains(Flags::VOLATILE) {
            let shape = self.shape(value.ty)?;
            self.special(Special::Volatile { address: address.reg, value: value.reg, shape, is_write });
        }
        Ok(())
    }

    pub fn note(&mut self, address: Place, ty: Type, is_write: bool) {
        let attachments = self.func[self.inst].attachments;
        let has = |kind| self.cx.attachment(attachments, kind).is_some();
        if self.linker.notes_aliasing && ["tbaa", "noalias", "alias.scope"].into_iter().any(has) {
            let size = self.cx.store_size(ty).unwrap_or(0) as u32;
            self.emit(Op::Note { address: address.reg, size, is_write, attachments });
        }
    }

    /// Loads or stores each word of a value.
    pub fn transfer(&mut self, value: Place, address: Place, mut align: Align, is_write: bool) -> Decoded {
        if is_bit_packed(self.cx, value.ty) {
            let width = self.shape(value.ty)?.iter().map(|piece| piece.bits()).sum();
            let packed = self.fresh(self.cx.int_type(width))?;
            if is_write {
                self.reinterpret(packed, value)?;
            }
            self.transfer(packed, address, align, is_write)?;
            return if is_write { Ok(()) } else { self.reinterpret(value, packed) };
        }
        let address = address.reg;
        for (reg, &piece) in (value.reg..).zip(self.shape(value.ty)?.iter()) {
            self.emit(match is_write {
                true => Op::Store { from: reg, address, piece, align },
                false => Op::Load { to: reg, address, piece, align },
            });
            align = Align::default();
        }
        Ok(())
    }

    pub fn compare_exchange(&mut self) -> Decoded {
        let (to, address, expected, new) =
            (self.result()?, self.operand(0)?, self.operand(1)?, self.operand(2)?);
        let (old, succeeded) = (self.part(to, 0)?, self.part(to, 1)?);
        self.access(old, address, false)?;
        let is_equal = self.compare(Predicate::Eq, old, expected)?;
        self.copy(succeeded, is_equal)?;
        self.only_if(is_equal, |this| this.access(new, address, true))
    }

    pub fn read_modify_write(&mut self) -> Decoded {
        let (old, address, value) = (self.result()?, self.operand(0)?, self.operand(1)?);
        self.access(old, address, false)?;
        let operation = self.func[self.inst].memory_access().and_then(|access| access.operation);
        let new = match operation.unwrap_or(RmwOp::Xchg) {
            RmwOp::Xchg => value,
            RmwOp::Add => self.binary(Opcode::Add, old, value)?,
            RmwOp::Sub => self.binary(Opcode::Sub, old, value)?,
            RmwOp::And => self.binary(Opcode::And, old, value)?,
            RmwOp::Or => self.binary(Opcode::Or, old, value)?,
            RmwOp::Xor => self.binary(Opcode::Xor, old, value)?,
            RmwOp::FAdd => self.binary(Opcode::FAdd, old, value)?,
            RmwOp::FSub => self.binary(Opcode::FSub, old, value)?,
            RmwOp::Nand => {
                let (both, ones) = (self.binary(Opcode::And, old, value)?, self.int(old.ty, -1)?);
                self.binary(Opcode::Xor, both, ones)?
            }
            RmwOp::Max => self.apply(Intrinsic::SMax, &[old, value])?,
            RmwOp::Min => self.apply(Intrinsic::SMin, &[old, value])?,
            RmwOp::UMax => self.apply(Intrinsic::UMax, &[old, value])?,
            RmwOp::UMin => self.apply(Intrinsic::UMin, &[old, value])?,
            RmwOp::FMax => self.apply(Intrinsic::MaxNum, &[old, value])?,
            RmwOp::FMin => self.apply(Intrinsic::MinNum, &[old, value])?,
            RmwOp::FMaximum => self.apply(Intrinsic::Maximum, &[old, value])?,
            RmwOp::FMinimum => self.apply(Intrinsic::Minimum, &[old, value])?,
            RmwOp::USubSat => self.apply(Intrinsic::USubSat, &[old, value])?,
            other => return unsupported(format!("`atomicrmw {}`", other.keyword())),
        };
        self.access(new, address, true)
    }

    pub fn va_arg(&mut self) -> Decoded {
        let (to, list) = (self.result()?, self.operand(0)?.reg);
        let shape = self.shape(to.ty)?;
        self.special(Special::VaArg { to: to.reg, list, shape });
        Ok(())
    }
}
