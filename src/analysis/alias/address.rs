//! A pointer as a base plus a linear offset, and what two offsets from one base say of overlap.

use num_integer::Integer;
use smallvec::SmallVec;

use super::Alias;
use crate::ir::{ConstKind, Context, Detail, Flags, Function, Opcode, Type, TypeData, Value};

/// How many `getelementptr`s, and how many operations inside an index, are looked through.
const MAX_DEPTH: usize = 8;

/// A `getelementptr` instruction or constant.
pub(super) struct Gep {
    pub base: Value,
    indices: SmallVec<[Value; 4]>,
    source: Type,
    flags: Flags,
}

impl Gep {
    /// `None` for any other value, and for a vector of addresses.
    pub fn of(cx: &Context, func: &Function, pointer: Value) -> Option<Self> {
        let gep = match pointer {
            Value::Inst(inst) => {
                let Detail::Gep { source } = func[inst].detail else { return None };
                let (&base, indices) = func.operands(inst).split_first()?;
                Self { base, indices: indices.into(), source, flags: func[inst].flags }
            }
            _ => {
                let ConstKind::Expr(expr) = cx.const_kind(pointer)? else { return None };
                let mut operands = expr.operands.iter().map(|&operand| Value::from(operand));
                Self {
                    base: operands.next()?,
                    indices: operands.collect(),
                    source: expr.source?,
                    flags: expr.flags,
                }
            }
        };
        cx.address_space(func.type_of(cx, pointer)).map(|_| gep)
    }
}

/// An integer value, read as signed or as unsigned, times a number of bytes.
#[derive(Clone, Copy, Debug)]
struct Term {
    value: Value,
    signed: bool,
    scale: i128,
}

/// `base + offset + terms`, modulo 2 to the power of `bits`.
#[derive(Clone, Debug)]
pub struct Address {
    pub(super) base: Value,
    offset: i128,
    terms: SmallVec<[Term; 2]>,
    bits: u32,
    /// Whether flags promise that the sum does not wrap.
    exact: bool,
}

impl Address {
    pub(super) fn of(cx: &Context, func: &Function, pointer: Value) -> Self {
        let bits = cx.data_layout.index_bits(cx.address_space(func.type_of(cx, pointer)).unwrap_or(0));
        let mut address = Self { base: pointer, offset: 0, terms: SmallVec::new(), bits, exact: true };
        for _ in 0..MAX_DEPTH {
            let Some(gep) = Gep::of(cx, func, address.base).filter(|_| bits <= 64) else { break };
            let mut deeper = Self { base: gep.base, ..address.clone() };
            if deeper.add_gep(cx, func, &gep).is_none() {
                break;
            }
            address = deeper;
        }
        address
    }

    /// The base and the distance from it, if each step on the way is a constant one forwards.
    /// No such step makes poison unless the distance is out of bounds.
    pub fn constant_offset(cx: &Context, func: &Function, pointer: Value) -> Option<(Value, u64)> {
        let mut base = pointer;
        for _ in 0..MAX_DEPTH {
            let Some(gep) = Gep::of(cx, func, base) else { break };
            gep.indices.iter().all(|&index| cx.as_i64(index).is_some_and(|step| step >= 0)).then_some(())?;
            base = gep.base;
        }
        let address = Self::of(cx, func, pointer);
        Some((address.base, address.offset.try_into().ok().filter(|_| address.terms.is_empty())?))
    }

    fn add_gep(&mut self, cx: &Context, func: &Function, gep: &Gep) -> Option<()> {
        self.exact &= gep.flags.contains(Flags::NUSW);
        let mut ty = gep.source;
        for (position, &index) in gep.indices.iter().enumerate() {
            match *cx.structure_of(ty) {
                _ if position == 0 => {}
                TypeData::Array { element, .. } => ty = element,
                TypeData::Struct { ref fields, .. } => {
                    let field = usize::try_from(cx.as_i64(index)?).ok()?;
                    self.offset = self.offset.checked_add(cx.field_offset(ty, field)?.into())?;
                    ty = *fields.get(field)?;
                    continue;
                }
                _ => return None,
            }
            cx.int_width(func.type_of(cx, index)).filter(|&width| width <= self.bits)?;
            self.add_index(cx, func, Term { value: index, signed: true, scale: cx.alloc_size(ty)?.into() })?;
        }
        // Leaves room to subtract two addresses and to sum their scales.
        let mut numbers = self.terms.iter().map(|term| term.scale).chain([self.offset]);
        numbers.all(|number| i64::try_from(number).is_ok()).then_some(())
    }

    /// Peels extensions and arithmetic with constants off an index, and adds what is left.
    fn add_index(&mut self, cx: &Context, func: &Function, mut term: Term) -> Option<()> {
        let read = |value, signed| match cx.as_int(value) {
            Some(int) if signed => int.to_i64().map(i128::from),
            int => int?.to_u64().map(i128::from),
        };
        for _ in 0..MAX_DEPTH {
            let Some(inst) = term.value.as_inst() else { break };
            let (opcode, flags, operands) = (func[inst].opcode, func[inst].flags, func.operands(inst));
            let width = cx.int_width(func[inst].ty)?;
            let holds = flags.intersects(Flags::DISJOINT | if term.signed { Flags::NSW } else { Flags::NUW });
            let constant = operands.get(1).and_then(|&right| read(right, term.signed));
            match (opcode, constant.filter(|_| holds || width == self.bits)) {
                (Opcode::SExt, _) if term.signed => {}
                (Opcode::ZExt, _) => term.signed = flags.contains(Flags::NNEG),
                (Opcode::Or, _) if !holds => break,
                (Opcode::Add | Opcode::Or, Some(addend)) => self.add_product(term.scale, addend)?,
                (Opcode::Sub, Some(subtrahend)) => self.add_product(term.scale, -subtrahend)?,
                (Opcode::Mul, Some(factor)) => term.scale = term.scale.checked_mul(factor)?,
                (Opcode::Shl, Some(shift @ 0..64)) => term.scale = term.scale.checked_mul(1 << shift)?,
                _ => break,
            }
            self.exact &= holds || opcode.is_cast();
            term.value = operands[0];
        }
        match read(term.value, term.signed) {
            Some(constant) => self.add_product(term.scale, constant)?,
            None => self.terms.push(term),
        }
        Some(())
    }

    fn add_product(&mut self, scale: i128, count: i128) -> Option<()> {
        self.offset = self.offset.checked_add(scale.checked_mul(count)?)?;
        Some(())
    }

    /// Compares accesses of these sizes from one base. A value cancels out only if it `is_stable`.
    pub(super) fn overlap(
        &self,
        size: u64,
        other: &Self,
        other_size: u64,
        is_stable: impl Fn(Value) -> bool,
    ) -> Alias {
        let mut terms = SmallVec::<[Term; 4]>::from_slice(&self.terms);
        for term in &other.terms {
            match terms.iter_mut().find(|mine| (mine.value, mine.signed) == (term.value, term.signed)) {
                Some(mine) if is_stable(term.value) => mine.scale -= term.scale,
                _ => terms.push(*term),
            }
        }
        let stride = terms.iter().fold(0, |stride, term| term.scale.gcd(&stride));
        let period = if self.exact && other.exact && stride != 0 {
            stride
        } else {
            stride.gcd(&(1 << self.bits.min(64)))
        };
        let distance = (self.offset - other.offset).rem_euclid(period);
        if distance >= other_size.into() && period - distance >= size.into() {
            Alias::No
        } else if stride != 0 {
            Alias::May
        } else if distance == 0 && size == other_size {
            Alias::Must
        } else {
            Alias::Partial
        }
    }
}
