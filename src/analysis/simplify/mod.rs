//! Finds a constant or an existing value that an instruction can be replaced by.
//!
//! An answer refines the instruction: it is the same wherever that is neither poison nor `undef`.
//! Every rule looks a bounded distance from the instruction.

mod arithmetic;
mod compare;
mod facts;

use smallvec::SmallVec;

pub use facts::{is_never_null, is_never_poison};

use super::Dominators;
use super::alias::Address;
use crate::ir::{
    Const, ConstKind, Context, Detail, Function, GlobalKind, Inst, Int, Intrinsic, Opcode, Type, Value, fold,
};

/// `dominators` lets more phis simplify. It may lack blocks that were added to edges since.
pub fn simplify(cx: &Context, func: &Function, dominators: Option<&Dominators>, inst: Inst) -> Option<Value> {
    // Unreachable code may be defined by itself.
    Simplifier { cx, func, dominators }.instruction(inst).filter(|&value| value != inst.into())
}

struct Simplifier<'a> {
    cx: &'a Context,
    func: &'a Function,
    dominators: Option<&'a Dominators>,
}

impl Simplifier<'_> {
    fn instruction(&self, inst: Inst) -> Option<Value> {
        let (data, operands) = (&self.func[inst], self.func.operands(inst));
        match data.opcode {
            Opcode::Phi => return self.phi(inst),
            _ if data.ty == Type::VOID => return None,
            _ => {}
        }
        let constants: Option<SmallVec<[Const; 4]>> =
            operands.iter().map(|operand| operand.as_const()).collect();
        if let Some(folded) = constants.and_then(|constants| fold::fold(self.cx, data, &constants)) {
            return Some(folded.into());
        }
        match (data.opcode, operands) {
            (opcode, &[left, right]) if opcode.is_binary() => self.binary(data, left, right),
            (opcode, &[source]) if opcode.is_cast() => self.cast(data, source),
            (Opcode::ICmp, &[left, right]) => self.icmp(data, left, right),
            (Opcode::Select, &[condition, if_true, if_false]) => self.select(condition, if_true, if_false),
            (Opcode::FNeg, &[source]) => self.operands_of(source, Opcode::FNeg).map(|[inner]| inner),
            (Opcode::Freeze, &[source]) => self.operands_of::<1>(source, Opcode::Freeze).map(|_| source),
            (Opcode::Gep, &[base, ref indices @ ..]) => {
                let stays = indices.iter().all(|&index| self.is_zero(index));
                (stays && self.type_of(base) == data.ty).then_some(base)
            }
            (Opcode::ExtractValue, &[whole]) => self.extracted(data.detail, whole),
            (Opcode::Load, &[address]) if data.is_simple_access() => self.constant_at(address, data.ty),
            (Opcode::Call, _) => self.call(inst),
            _ => None,
        }
    }

    /// The one value that a phi merges, apart from itself, `undef` and poison.
    fn phi(&self, phi: Inst) -> Option<Value> {
        let (mut common, mut has_undef, mut has_poison) = (None, false, false);
        for (value, _) in self.func.incoming(phi) {
            match self.cx.const_kind(value) {
                Some(ConstKind::Undef) => has_undef = true,
                Some(ConstKind::Poison) => has_poison = true,
                _ if value == phi.into() => {}
                _ if *common.get_or_insert(value) != value => return None,
                _ => {}
            }
        }
        let Some(common) = common else {
            let ty = self.func[phi].ty;
            return Some(if has_undef { self.cx.undef(ty) } else { self.cx.poison(ty) });
        };
        let is_available = !(has_undef || has_poison) || self.dominates_phi(common, phi);
        // Poison is worse than `undef`, so it must not take its place.
        (is_available && (!has_undef || is_never_poison(self.cx, self.func, common))).then_some(common)
    }

    fn dominates_phi(&self, value: Value, phi: Inst) -> bool {
        let Value::Inst(def) = value else { return true };
        let (home, block) = (self.func.block_of(def), self.func.block_of(phi));
        match self.dominators.filter(|dominators| dominators.is_reachable(block)) {
            _ if self.func[def].opcode.is_terminator() || home == block => false,
            Some(dominators) => dominators.dominates(home, block),
            None => home == self.func.entry(),
        }
    }

    fn select(&self, condition: Value, if_true: Value, if_false: Value) -> Option<Value> {
        if self.is_all_ones(condition) || if_true == if_false || self.is_poison(if_false) {
            return Some(if_true);
        } else if self.is_zero(condition) || self.is_poison(if_true) {
            return Some(if_false);
        } else if self.type_of(condition) == self.type_of(if_true) {
            let true_arm_agrees = if_true == condition || self.is_all_ones(if_true);
            if true_arm_agrees && (if_false == condition || self.is_zero(if_false)) {
                return Some(condition);
            }
        }
        self.select_of_equals(condition, if_true, if_false)
    }

    /// What an `insertvalue` at the same path put there.
    fn extracted(&self, path: Detail, mut whole: Value) -> Option<Value> {
        const MAX_FIELDS: usize = 16;
        let Detail::Indices(wanted) = path else { return None };
        for _ in 0..MAX_FIELDS {
            let insert = self.func.defined_by(whole, Opcode::InsertValue)?;
            let Detail::Indices(written) = self.func[insert].detail else { return None };
            if self.cx[wanted].iter().zip(&self.cx[written]).all(|(a, b)| a == b) {
                return (wanted == written).then(|| self.func.operand(insert, 1));
            }
            whole = self.func.operand(insert, 0);
        }
        None
    }

    /// The element of a constant global that has this address and this type.
    fn constant_at(&self, address: Value, ty: Type) -> Option<Value> {
        let cx = self.cx;
        let (base, mut offset) = Address::constant_offset(cx, self.func, address)?;
        let global = cx
            .as_global(base)
            .map(|global| &cx[global])
            .filter(|global| !global.linkage.is_interposable())?;
        let GlobalKind::Variable {
            constant: true,
            externally_initialized: false,
            initializer: Some(mut part),
            ..
        } = global.kind
        else {
            return None;
        };
        while cx[part].ty != ty || offset != 0 {
            let index;
            (index, offset) = element_at(cx, cx[part].ty, offset)?;
            part = fold::element(cx, part, index)?;
        }
        Some(part.into())
    }

    fn call(&self, call: Inst) -> Option<Value> {
        use Intrinsic::{SMax, SMin, UMax, UMin};
        match (self.func.intrinsic(self.cx, call)?, self.func.call_args(self.cx, call)) {
            (extremum @ (SMax | SMin | UMax | UMin), &[left, right]) => self.extremum(extremum, left, right),
            _ => None,
        }
    }

    fn type_of(&self, value: Value) -> Type {
        self.func.type_of(self.cx, value)
    }

    fn operands_of<const N: usize>(&self, value: Value, opcode: Opcode) -> Option<[Value; N]> {
        self.func.operands(self.func.defined_by(value, opcode)?).try_into().ok()
    }

    /// A constant, or the one in every lane of a vector.
    fn lane(&self, value: Value) -> Option<&ConstKind> {
        match self.cx.const_kind(value)? {
            &ConstKind::Splat(lane) => Some(&self.cx[lane].kind),
            kind => Some(kind),
        }
    }

    fn int(&self, value: Value) -> Option<&Int> {
        if let ConstKind::Int(int) = self.lane(value)? { Some(int) } else { None }
    }

    fn is_zero(&self, value: Value) -> bool {
        self.lane(value) == Some(&ConstKind::Zero) || self.int(value).is_some_and(Int::is_zero)
    }

    fn is_one(&self, value: Value) -> bool {
        self.int(value).is_some_and(Int::is_one)
    }

    fn is_all_ones(&self, value: Value) -> bool {
        self.int(value).is_some_and(Int::is_all_ones)
    }

    fn is_poison(&self, value: Value) -> bool {
        self.cx.const_kind(value) == Some(&ConstKind::Poison)
    }
}

/// The element of an array or a struct that holds byte `offset`, and the offset inside it.
fn element_at(cx: &Context, ty: Type, offset: u64) -> Option<(u64, u64)> {
    use crate::ir::TypeData::{Array, Struct};
    match cx.structure_of(ty) {
        &Array { len, element } => {
            let size = cx.alloc_size(element)?;
            offset.checked_div(size).filter(|&index| index < len).map(|index| (index, offset % size))
        }
        Struct { fields, .. } => {
            let starts = (0..fields.len()).map_while(|index| cx.field_offset(ty, index));
            let (index, start) = (0..).zip(starts).take_while(|&(_, start)| start <= offset).last()?;
            Some((index, offset - start))
        }
        _ => None,
    }
}
