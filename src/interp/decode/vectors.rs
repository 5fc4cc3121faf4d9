//! Moving the parts of aggregates and vectors.

use super::{Decoded, Decoder, Place};
use crate::interp::stop::unsupported;
use crate::ir::fold::element;
use crate::ir::{Detail, Opcode, Predicate, Type, TypeData};

impl Decoder<'_, '_, '_> {
    /// A field of a struct, or an element of an array.
    pub fn part(&mut self, whole: Place, index: u32) -> Decoded<Place> {
        let Some(ty) = self.cx.element_type(whole.ty, index.into()) else { return unsupported("this index") };
        let before = match self.cx.structure_of(whole.ty) {
            TypeData::Struct { fields, .. } => {
                fields[..index as usize].iter().map(|&field| self.words(field)).sum::<Decoded<u32>>()?
            }
            _ => index * self.words(ty)?,
        };
        Ok(Place { reg: whole.reg + before, ty })
    }

    /// `extractvalue` or `insertvalue`.
    pub fn field(&mut self) -> Decoded {
        let (data, to, whole) = (self.func[self.inst], self.result()?, self.operand(0)?);
        let Detail::Indices(path) = data.detail else { return unsupported("this index") };
        let start = if data.opcode == Opcode::ExtractValue { whole } else { to };
        let part = self.cx[path].iter().try_fold(start, |whole, &index| self.part(whole, index))?;
        if data.opcode == Opcode::ExtractValue {
            return self.copy(to, part);
        }
        let new = self.operand(1)?;
        self.copy(to, whole)?;
        self.copy(part, new)
    }

    /// `extractelement` or `insertelement`. An index that varies is compared with each lane's.
    pub fn element(&mut self) -> Decoded {
        let operands = self.func.operands(self.inst);
        let (to, vector, index) = (self.result()?, self.operand(0)?, operands[operands.len() - 1]);
        let new = if operands.len() == 3 { Some(self.operand(1)?) } else { None };
        let count = self.lane_count(vector.ty);
        let poison = self.place(self.cx.poison(to.ty))?;
        if let Some(known) = self.cx.as_int(index) {
            let Some(known) = known.to_u64().filter(|&known| known < count.into()) else {
                return self.copy(to, poison);
            };
            let lane = self.lane(if new.is_some() { to } else { vector }, known as u32)?;
            let Some(new) = new else { return self.copy(to, lane) };
            self.copy(to, vector)?;
            return self.copy(lane, new);
        }
        let mut index = self.place(index)?;
        if self.cx.int_width(index.ty) < Some(32) {
            index = self.cast(Opcode::ZExt, index, Type::I32)?;
        }
        self.copy(to, if new.is_some() { vector } else { poison })?;
        for number in 0..count {
            let (wanted, old) = (self.int(index.ty, number.into())?, self.lane(vector, number)?);
            let (is_chosen, lane) = (self.compare(Predicate::Eq, index, wanted)?, self.lane(to, number)?);
            self.choose(lane, is_chosen, new.unwrap_or(old), lane)?;
        }
        let end = self.int(index.ty, count.into())?;
        let is_within = self.compare(Predicate::Ult, index, end)?;
        self.choose(to, is_within, to, poison)
    }

    pub fn shuffle(&mut self) -> Decoded {
        let (to, sources) = (self.result()?, [self.operand(0)?, self.operand(1)?]);
        let (cx, count) = (self.cx, self.lane_count(sources[0].ty));
        let mask = self.func.operand(self.inst, 2).as_const();
        for index in 0..self.lane_count(to.ty) {
            let chosen = mask.and_then(|mask| cx.as_i64(element(cx, mask, index.into())?.into()));
            let from = match chosen
                .and_then(|chosen| Some((*sources.get(chosen as usize / count as usize)?, chosen)))
            {
                Some((source, chosen)) => self.lane(source, chosen as u32 % count)?,
                None => self.place(cx.poison(cx.scalar_type(to.ty)))?,
            };
            let lane = self.lane(to, index)?;
            self.copy(lane, from)?;
        }
        Ok(())
    }
}
