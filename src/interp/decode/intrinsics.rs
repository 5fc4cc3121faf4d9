//! The intrinsics that become plain operations. The library has those that need the machine.

use super::arithmetic::plain;
use super::promises::non_null;
use super::{Decoded, Decoder, Place};
use crate::interp::code::{Op, Promise, Special};
use crate::interp::library::{Routine, intrinsic_stem};
use crate::interp::stop::unsupported;
use crate::ir::fold::Operation;
use crate::ir::fold::integer::checked_operator;
use crate::ir::{Align, Flags, Intrinsic, Opcode, Predicate, Type, Value};

impl Decoder<'_, '_, '_> {
    /// Whether the call at hand has been dealt with.
    pub fn intrinsic(&mut self) -> Decoded<bool> {
        let (cx, func) = (self.cx, self.func);
        let Some(callee) = func.callee(cx, self.inst) else { return Ok(false) };
        let name = &cx[cx[callee].name];
        let Some(stem) = intrinsic_stem(name) else { return Ok(false) };
        let (to, args) = (self.result()?, func.call_args(cx, self.inst));
        if let Some(intrinsic) = cx[callee].intrinsic.filter(|intrinsic| intrinsic.is_arithmetic()) {
            match checked_operator(intrinsic) {
                Some((opcode, flag)) => self.with_overflow(opcode, flag, to, args)?,
                None => self.lanewise(Operation::new(cx, &func[self.inst], Some(intrinsic)), to, args)?,
            }
            return Ok(true);
        }
        if cx[callee].intrinsic.is_some_and(Intrinsic::fills_memory) && args.last() == Some(&Value::TRUE) {
            self.special(Special::VolatileCopy);
        }
        if Routine::find(name).is_some() && !self.is_vector(to.ty) {
            return Ok(false);
        }
        let places = args.iter().map(|&arg| self.place(arg)).collect::<Decoded<Vec<_>>>()?;
        self.by_name(stem, to, &places).map(|()| true)
    }

    fn by_name(&mut self, stem: &str, to: Place, args: &[Place]) -> Decoded {
        match (stem, args) {
            ("assume", &[condition]) => return self.assume(condition),
            ("lifetime.start" | "lifetime.end", &[.., address])
                if self.cx.address_space(address.ty).is_some() =>
            {
                self.emit(Op::Lifetime { address: address.reg, is_alive: stem == "lifetime.start" });
            }
            (
                "expect"
                | "expect.with.probability"
                | "threadlocal.address"
                | "launder.invariant.group"
                | "strip.invariant.group"
                | "ssa.copy"
                | "annotation"
                | "ptr.annotation"
                | "arithmetic.fence",
                &[value, ..],
            ) if value.ty == to.ty => return self.copy(to, value),
            (
                "sideeffect"
                | "donothing"
                | "experimental.noalias.scope.decl"
                | "invariant.start"
                | "invariant.end"
                | "prefetch"
                | "var.annotation"
                | "fake.use"
                | "pseudoprobe",
                _,
            ) => return self.place(self.cx.zero(to.ty).into()).and_then(|zero| self.copy(to, zero)),
            ("is.constant", _) => return self.guess(to, 0),
            ("objectsize", [_, _, ..]) => {
                let wants_least = self.func.operand(self.inst, 2) == Value::TRUE;
                return self.guess(to, if wants_least { 0 } else { -1 });
            }
            ("masked.load" | "masked.gather", &[address, .., mask, rest]) if rest.ty == to.ty => {
                self.copy(to, rest)?;
                return self.masked(to, address, mask, false);
            }
            ("masked.store" | "masked.scatter", &[value, address, .., mask]) => {
                return self.masked(value, address, mask, true);
            }
            _ => match stem.strip_prefix("vector.reduce.") {
                Some(operator) if !args.is_empty() => return self.reduce(operator, to, args),
                _ => return unsupported(format!("@llvm.{stem}")),
            },
        }
        Ok(())
    }

    /// An answer that depends on what a compiler knows. It is an open choice, as `freeze` makes.
    fn guess(&mut self, to: Place, usual: i128) -> Decoded {
        let Some(width @ ..=64) = self.cx.int_width(to.ty) else { return unsupported("this overload") };
        let (undef, usual) = (self.place(self.cx.undef(to.ty))?, self.int(to.ty, usual)?);
        self.emit(Op::Freeze { to: to.reg, from: undef.reg, width: width as u8 });
        self.operate(plain(Opcode::Xor, to.ty), to, &[to, usual])
    }

    fn assume(&mut self, condition: Place) -> Decoded {
        self.special(Special::Keep { value: condition.reg, promise: Promise::Assumed });
        let (cx, mut operands) = (self.cx, &self.func.operands(self.inst)[2..]);
        for bundle in self.func[self.inst].call_site().iter().flat_map(|&site| &cx[site].bundles) {
            let (own, rest) = operands.split_at(bundle.len as usize);
            operands = rest;
            let (pointer, promise) = match (&cx[bundle.tag], own) {
                (b"nonnull", &[pointer]) => (pointer, non_null()),
                (b"align", &[pointer, bytes]) if let Some(bytes @ 1..) = cx.as_i64(bytes) => {
                    (pointer, Promise::Aligned(bytes as u64))
                }
                (b"dereferenceable", &[pointer, bytes]) if let Some(bytes @ 1..) = cx.as_i64(bytes) => {
                    (pointer, Promise::Dereferenceable { bytes: bytes as u64, or_null: false })
                }
                _ => continue,
            };
            let pointer = self.place(pointer)?;
            if cx.address_space(pointer.ty).is_none() {
                continue;
            }
            let value = pointer.reg;
            self.special(Special::Keep { value, promise });
            self.emit(Op::Require { value, role: "a pointer that breaks an assumption" });
        }
        Ok(())
    }

    /// The operation overflows if its result differs at twice the width.
    fn with_overflow(&mut self, opcode: Opcode, flag: Flags, to: Place, args: &[Value]) -> Decoded {
        let (sums, overflows) = (self.part(to, 0)?, self.part(to, 1)?);
        let (&[a, b], Some(width)) = (args, self.cx.int_width(self.cx.scalar_type(sums.ty))) else {
            return unsupported("this overload");
        };
        self.lanewise(plain(opcode, self.cx.scalar_type(sums.ty)), sums, args)?;
        let (extend, wide) =
            (if flag == Flags::NSW { Opcode::SExt } else { Opcode::ZExt }, self.cx.int_type(2 * width));
        let wholes = [self.place(a)?, self.place(b)?, sums];
        for index in 0..self.lane_count(sums.ty) {
            let [a, b, sum] =
                wholes.map(|whole| self.lane(whole, index).and_then(|lane| self.cast(extend, lane, wide)));
            let exact = self.binary(opcode, a?, b?)?;
            let (differs, lane) = (self.compare(Predicate::Ne, exact, sum?)?, self.lane(overflows, index)?);
            self.copy(lane, differs)?;
        }
        Ok(())
    }

    /// `address` is one pointer, or a pointer for each lane.
    fn masked(&mut self, vector: Place, address: Place, mask: Place, is_write: bool) -> Decoded {
        for index in 0..self.lane_count(vector.ty) {
            let (lane, is_on, mut pointer) =
                (self.lane(vector, index)?, self.lane(mask, index)?, self.lane(address, index)?);
            if !self.is_vector(address.ty) {
                let (next, index) = (self.fresh(pointer.ty)?, self.int(Type::I64, index.into())?);
                self.offset(next, pointer, index, self.cx.store_size(lane.ty).unwrap_or(0), Flags::empty())?;
                pointer = next;
            }
            self.only_if(is_on, |this| {
                this.note(pointer, lane.ty, is_write);
                this.transfer(lane, pointer, Align::default(), is_write)
            })?;
        }
        Ok(())
    }

    /// The last argument is the vector, and any other is the start of the sum.
    fn reduce(&mut self, operator: &str, to: Place, args: &[Place]) -> Decoded {
        let (vector, mut total) = (args[args.len() - 1], (args.len() == 2).then_some(args[0]));
        let name = match operator {
            "fmin" => "minnum",
            "fmax" => "maxnum",
            "fminimum" | "fmaximum" => &operator[1..],
            _ => operator,
        };
        let intrinsic = Intrinsic::from_keyword(name.as_bytes());
        let opcode = Opcode::from_keyword(name.as_bytes()).filter(|opcode| opcode.is_binary());
        let Some(opcode) = opcode.or(intrinsic.map(|_| Opcode::Call)) else {
            return unsupported(format!("@llvm.vector.reduce.{operator}"));
        };
        let flags = self.func[self.inst].flags & Flags::FAST;
        for index in 0..self.lane_count(vector.ty) {
            let lane = self.lane(vector, index)?;
            match total.replace(to) {
                Some(total) => {
                    self.operate(Operation { intrinsic, flags, ..plain(opcode, to.ty) }, to, &[total, lane])?
                }
                None => self.copy(to, lane)?,
            }
        }
        Ok(())
    }
}
