//! Turns a function into [`Code`]. This file hands out registers and walks the body; the others
//! each take one family of instructions.

mod arithmetic;
mod calls;
mod control;
mod intrinsics;
mod memory;
mod promises;
mod vectors;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::code::{Code, EdgeId, Op, Reg, Special};
use super::effects::Effects;
use super::program::Linker;
use super::shape::Shape;
use super::stop::{Stop, unsupported};
use crate::ir::fold::{Operation, element_count};
use crate::ir::{Block, Const, Context, Flags, Function, Inst, Intrinsic, Opcode, Type, TypeData, Value};

/// Bounds both the registers and the operations of one function.
const MAX_SIZE: usize = 1 << 23;

type Decoded<T = ()> = Result<T, Stop>;

/// A value of type `ty` in the registers from `reg` on.
#[derive(Clone, Copy)]
struct Place {
    reg: Reg,
    ty: Type,
}

struct Decoder<'m, 'd, 'l> {
    cx: &'m Context,
    func: &'m Function,
    linker: &'d mut Linker<'m, 'l>,
    code: Code<'m>,
    params: Vec<Reg>,
    constants: FxHashMap<Const, Reg>,
    /// The instruction at hand.
    inst: Inst,
    /// What the phis take along each edge.
    incoming: FxHashMap<(Block, Block), Vec<(Inst, Value)>>,
    edges: FxHashMap<(Block, Block), EdgeId>,
}

pub(super) fn decode<'m>(linker: &mut Linker<'m, '_>, func: &'m Function, first_block: usize) -> Code<'m> {
    let cx = linker.cx;
    let (ops, origins, edges, constants, param_words, frame_words, entry_steps) = Default::default();
    let code = Code {
        homes: vec![None; func.inst_capacity()],
        has_fast_math: func.all_insts().any(|inst| func[inst].flags.intersects(Flags::FAST)),
        has_mul_add: func.all_insts().any(|inst| func.intrinsic(cx, inst) == Some(Intrinsic::FMulAdd)),
        entry_block: first_block + func.entry().index(),
        effects: Effects::of(cx, cx[func.global()].attributes),
        func,
        ops,
        origins,
        edges,
        constants,
        param_words,
        frame_words,
        entry_steps,
        first_block,
    };
    let (params, constants, edges) = Default::default();
    let (inst, incoming) =
        (func.first_non_phi(func.entry()).expect("a block has a terminator"), control::incoming(func));
    Decoder { cx, func, linker, code, params, constants, inst, incoming, edges }.finish()
}

impl<'m> Decoder<'m, '_, '_> {
    fn finish(mut self) -> Code<'m> {
        self.or_fail(Self::prologue);
        let mut spans = vec![(0, 0); self.func.block_capacity()];
        for block in self.func.blocks() {
            let start = self.code.ops.len();
            for inst in self.func.insts(block) {
                self.inst = inst;
                self.or_fail(Self::instruction);
            }
            spans[block.index()] = (start as u32, (self.code.ops.len() - start) as u32);
        }
        for edge in &mut self.code.edges {
            (edge.target, edge.steps) = spans[edge.block as usize - self.code.first_block];
        }
        let (prologue, entry) = spans[self.func.entry().index()];
        self.code.entry_steps = u64::from(prologue + entry) + self.code.constants.len() as u64 / 4;
        self.code
    }

    /// What cannot be decoded fails when it is run, and not before.
    fn or_fail(&mut self, decode: fn(&mut Self) -> Decoded) {
        if let Err(stop) = decode(self) {
            self.special(Special::Fail(stop));
        }
    }

    fn prologue(&mut self) -> Decoded {
        for &ty in self.func.arg_types() {
            let param = self.fresh(ty)?;
            self.params.push(param.reg);
        }
        self.code.param_words = self.code.frame_words;
        self.receive_arguments()
    }

    fn instruction(&mut self) -> Decoded {
        let (data, operands) = (&self.func[self.inst], self.func.operands(self.inst));
        if self.code.ops.len() > MAX_SIZE {
            return unsupported("so large a function");
        }
        match data.opcode {
            Opcode::Phi | Opcode::LandingPad | Opcode::Fence => Ok(()),
            Opcode::Ret
            | Opcode::Br
            | Opcode::Switch
            | Opcode::IndirectBr
            | Opcode::Resume
            | Opcode::Unreachable => self.terminator(),
            Opcode::Call | Opcode::Invoke => self.call(),
            Opcode::Alloca => self.alloca(),
            Opcode::Load | Opcode::Store => self.load_or_store(),
            Opcode::CmpXchg => self.compare_exchange(),
            Opcode::AtomicRmw => self.read_modify_write(),
            Opcode::Gep => self.gep(),
            Opcode::VaArg => self.va_arg(),
            Opcode::BitCast | Opcode::AddrSpaceCast => {
                let (to, from) = (self.result()?, self.place(operands[0])?);
                self.reinterpret(to, from)
            }
            Opcode::Select => self.select(),
            Opcode::Freeze => self.freeze(),
            Opcode::ExtractValue | Opcode::InsertValue => self.field(),
            Opcode::ExtractElement | Opcode::InsertElement => self.element(),
            Opcode::ShuffleVector => self.shuffle(),
            Opcode::CallBr
            | Opcode::CatchSwitch
            | Opcode::CatchRet
            | Opcode::CleanupRet
            | Opcode::CatchPad
            | Opcode::CleanupPad => unsupported(format!("`{}`", data.opcode.keyword())),
            _ => {
                let to = self.result()?;
                self.lanewise(Operation::new(self.cx, data, None), to, operands)
            }
        }
    }

    fn emit(&mut self, op: Op) {
        self.code.ops.push(op);
        self.code.origins.push(self.inst);
    }

    fn special(&mut self, special: Special) {
        self.emit(Op::Special(Box::new(special)));
    }

    fn shape(&mut self, ty: Type) -> Decoded<Shape> {
        self.linker.shapes.of(ty)
    }

    fn words(&mut self, ty: Type) -> Decoded<u32> {
        Ok(self.shape(ty)?.len() as u32)
    }

    fn fresh(&mut self, ty: Type) -> Decoded<Place> {
        let reg = self.code.frame_words as Reg;
        if self.code.frame_words > MAX_SIZE {
            return unsupported("so large a function");
        }
        self.code.frame_words += self.shape(ty)?.len();
        Ok(Place { reg, ty })
    }

    fn place(&mut self, value: Value) -> Decoded<Place> {
        let ty = self.func.type_of(self.cx, value);
        let known = match value {
            Value::Inst(inst) => self.code.homes[inst.index()],
            Value::Arg(index) => self.params.get(index as usize).copied(),
            Value::Const(constant) => self.constants.get(&constant).copied(),
            Value::Block(_) => None,
        };
        if let Some(reg) = known {
            return Ok(Place { reg, ty });
        }
        let place = self.fresh(ty)?;
        match value {
            Value::Inst(inst) => self.code.homes[inst.index()] = Some(place.reg),
            Value::Const(constant) => {
                self.code.constants.extend((place.reg..).zip(self.linker.words(constant)?));
                self.constants.insert(constant, place.reg);
            }
            _ => {}
        }
        Ok(place)
    }

    fn operand(&mut self, index: usize) -> Decoded<Place> {
        self.place(self.func.operand(self.inst, index))
    }

    fn result(&mut self) -> Decoded<Place> {
        self.place(self.inst.into())
    }

    fn int(&mut self, ty: Type, value: i128) -> Decoded<Place> {
        self.place(self.cx.int(ty, value))
    }

    /// One for a scalar.
    fn lane_count(&self, ty: Type) -> u32 {
        if self.is_vector(ty) { element_count(self.cx, ty).unwrap_or(0) as u32 } else { 1 }
    }

    fn is_vector(&self, ty: Type) -> bool {
        matches!(self.cx[ty], TypeData::Vector { .. })
    }

    /// A scalar stands in every lane.
    fn lane(&mut self, whole: Place, index: u32) -> Decoded<Place> {
        let ty = self.cx.scalar_type(whole.ty);
        Ok(if ty == whole.ty { whole } else { Place { reg: whole.reg + index * self.words(ty)?, ty } })
    }

    fn copy(&mut self, to: Place, from: Place) -> Decoded {
        for word in 0..self.words(to.ty)? {
            self.emit(Op::Copy { to: to.reg + word, from: from.reg + word });
        }
        Ok(())
    }

    /// Makes the operations that `body` emits depend on a bit.
    fn only_if(&mut self, condition: Place, body: impl FnOnce(&mut Self) -> Decoded) -> Decoded {
        let at = self.code.ops.len();
        self.emit(Op::SkipUnless { condition: condition.reg, count: 0 });
        let result = body(self);
        let count = if result.is_ok() { self.code.ops.len() - at - 1 } else { 0 } as u32;
        self.code.ops[at] = Op::SkipUnless { condition: condition.reg, count };
        result
    }
}
