//! Both ends of a call.

use smallvec::SmallVec;

use super::{Decoded, Decoder, Place};
use crate::interp::code::{Argument, Call, Clause, Landing, Op, Special};
use crate::interp::effects::Effects;
use crate::interp::stop::{undefined, unsupported};
use crate::ir::{
    Align, AttrList, AttrSet, AttributeValue, Block, ConstKind, Flags, GlobalKind, Opcode, Type,
};

impl Decoder<'_, '_, '_> {
    pub fn receive_arguments(&mut self) -> Decoded {
        let attributes = &self.cx[self.cx[self.func.global()].attributes];
        for (index, &ty) in self.func.arg_types().iter().enumerate() {
            let (param, set) = (Place { reg: self.params[index], ty }, attributes.param(index));
            if let Some(size) = self.by_value_size(set) {
                let align = match self.cx.attribute(set, "align") {
                    Some(AttributeValue::Int(bytes)) => Align::from_bytes(bytes).unwrap_or_default(),
                    _ => Align::default(),
                };
                self.special(Special::CopyArgument { address: param.reg, size, align });
            }
            self.keep_attributes(param, &[set], "a noundef parameter")?;
        }
        Ok(())
    }

    fn by_value_size(&self, set: AttrSet) -> Option<u64> {
        let AttributeValue::Type(ty) = self.cx.attribute(set, "byval")? else { return None };
        self.cx.alloc_size(ty)
    }

    /// `call` or `invoke`.
    pub fn call(&mut self) -> Decoded {
        let (cx, func, result) = (self.cx, self.func, self.result()?);
        let lists: SmallVec<[AttrList; 2]> = func.call_attributes(cx, self.inst).collect();
        let targets: SmallVec<[Block; 2]> =
            func.operands(self.inst).iter().filter_map(|each| each.as_block()).collect();
        let result_sets: SmallVec<[AttrSet; 2]> = lists.iter().map(|&list| cx[list].result).collect();
        if self.has_wrong_convention() {
            return undefined("the call and its callee have different calling conventions");
        }
        if !self.intrinsic()? && !self.is_empty_asm() {
            let args = (0..func.call_args(cx, self.inst).len()).map(|index| self.argument(index, &lists));
            let args: Box<[Argument]> = args.collect::<Decoded<_>>()?;
            let call = Call {
                words: args.iter().map(|arg| arg.shape.len()).sum(),
                args,
                callee: self.operand(0)?.reg,
                result: result.reg,
                result_shape: self.shape(result.ty)?,
                effects: lists.first().map_or(Effects::ANY, |&own| Effects::of(cx, own)),
                returns_fresh: result_sets.iter().any(|&set| cx.has_attribute(set, "noalias")),
                landing: targets.get(1).map(|&pad| self.landing(pad)).transpose()?,
            };
            self.special(Special::Call(call));
        }
        self.keep_attributes(result, &result_sets, "a noundef result")?;
        self.keep_metadata(result)?;
        if let Some(&next) = targets.first() {
            let edge = self.edge(next)?;
            self.emit(Op::Jump(edge));
        }
        Ok(())
    }

    fn has_wrong_convention(&self) -> bool {
        let (cx, site) = (self.cx, self.func[self.inst].call_site());
        self.func.callee(cx, self.inst).zip(site).is_some_and(|(callee, site)| {
            matches!(cx[callee].kind, GlobalKind::Function { convention, .. } if convention != cx[site].convention && cx[callee].intrinsic.is_none())
        })
    }

    /// Whether the call is a mere barrier to the compiler.
    fn is_empty_asm(&self) -> bool {
        let Some(&ConstKind::InlineAsm(text)) = self.cx.const_kind(self.func.operand(self.inst, 0)) else {
            return false;
        };
        self.func[self.inst].ty == Type::VOID && self.cx[text].split(|&byte| byte == b'"').nth(1) == Some(b"")
    }

    fn argument(&mut self, index: usize, lists: &[AttrList]) -> Decoded<Argument> {
        let sets: SmallVec<[AttrSet; 2]> = lists.iter().map(|&list| self.cx[list].param(index)).collect();
        let (value, by_value) =
            (self.operand(1 + index)?, sets.iter().find_map(|&set| self.by_value_size(set)));
        // The attributes of a `byval` argument are about the copy.
        let value =
            self.promised_copy(value, if by_value.is_some() { &[] } else { &sets }, "a noundef argument")?;
        let is_noalias = sets.iter().any(|&set| self.cx.has_attribute(set, "noalias"));
        Ok(Argument { reg: value.reg, shape: self.shape(value.ty)?, is_noalias, by_value })
    }

    fn landing(&mut self, block: Block) -> Decoded<Landing> {
        let (cx, func) = (self.cx, self.func);
        let pad = func.first_non_phi(block).filter(|&pad| func[pad].opcode == Opcode::LandingPad);
        let Some(pad) = pad else { return unsupported("exception handling by funclets") };
        let clauses = func.operands(pad).iter().filter_map(|clause| clause.as_const()).map(|clause| {
            Ok(match cx.address_space(cx[clause].ty) {
                Some(_) => Clause::Catch(self.linker.scalar(clause)?),
                None => Clause::Filter(self.linker.words(clause)?.into()),
            })
        });
        let (clauses, home) = (clauses.collect::<Decoded<_>>()?, self.place(pad.into())?);
        if self.words(home.ty)? != 2 {
            return unsupported("a landing pad that is not a pointer and a selector");
        }
        let is_cleanup = func[pad].flags.contains(Flags::CLEANUP);
        Ok(Landing { edge: self.edge(block)?, pad: home.reg, is_cleanup, clauses })
    }
}
