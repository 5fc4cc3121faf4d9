//! Attributes and metadata that make a value poison, or the program undefined, when they are false.

use super::{Decoded, Decoder, Place};
use crate::interp::code::{Op, Promise, Special};
use crate::interp::shape::{Kind, Piece};
use crate::ir::fold::word::truncate;
use crate::ir::{AttrSet, AttributeValue, Context, MdOperand, Type, Value};

/// The promises about one value.
#[derive(Default)]
struct Promises {
    list: Vec<Promise>,
    is_noundef: bool,
}

impl Promises {
    fn add_attributes(&mut self, cx: &Context, set: AttrSet, width: u32) {
        for attribute in &cx[set] {
            match (&cx[attribute.name], attribute.value) {
                (b"noundef", AttributeValue::None) => self.is_noundef = true,
                (b"nonnull", AttributeValue::None) => self.list.push(non_null()),
                (b"align", AttributeValue::Int(bytes @ 2..)) => self.list.push(Promise::Aligned(bytes)),
                (name @ (b"dereferenceable" | b"dereferenceable_or_null"), AttributeValue::Int(bytes)) => {
                    self.list.push(Promise::Dereferenceable { bytes, or_null: name.ends_with(b"null") });
                }
                (b"range", AttributeValue::Text(text)) => self.list.extend(range(&cx[text], width)),
                _ => {}
            }
        }
    }
}

/// Reads `i32 0, 10`.
fn range(text: &[u8], width: u32) -> Option<Promise> {
    let (_, bounds) = str::from_utf8(text).ok()?.split_once(' ')?;
    let (start, end) = bounds.split_once(',')?;
    let number = |text: &str| Some(truncate(width, text.trim().parse::<i128>().ok()? as u64));
    Some(Promise::Within([(number(start)?, number(end)?)].into()))
}

pub fn non_null() -> Promise {
    Promise::Within([(1, 0)].into())
}

impl Decoder<'_, '_, '_> {
    fn promises(&mut self, ty: Type, sets: &[AttrSet]) -> Decoded<Promises> {
        let width = self.shape(ty)?.first().map_or(64, |piece| piece.bits());
        let mut promises = Promises::default();
        sets.iter().for_each(|&set| promises.add_attributes(self.cx, set, width));
        Ok(promises)
    }

    /// Applies attributes to a value that nothing else has seen yet.
    pub fn keep_attributes(&mut self, value: Place, sets: &[AttrSet], role: &'static str) -> Decoded {
        let promises = self.promises(value.ty, sets)?;
        self.keep(value, promises, role)
    }

    /// Applies attributes to a value that has other uses, which must not see it become poison.
    pub fn promised_copy(&mut self, value: Place, sets: &[AttrSet], role: &'static str) -> Decoded<Place> {
        let promises = self.promises(value.ty, sets)?;
        let mut copy = value;
        if !promises.list.is_empty() && !promises.is_noundef {
            copy = self.fresh(value.ty)?;
            self.copy(copy, value)?;
        }
        self.keep(copy, promises, role).map(|()| copy)
    }

    /// Applies the metadata of a load or a call to its result.
    pub fn keep_metadata(&mut self, value: Place) -> Decoded {
        let cx = self.cx;
        let mut promises = Promises::default();
        for &(kind, node) in &cx[self.func[self.inst].attachments] {
            let number = |operand: &MdOperand| match *operand {
                MdOperand::Const(constant) => cx.as_int(Value::Const(constant))?.to_u64(),
                _ => None,
            };
            let numbers: Vec<u64> = cx.md_operands(node).iter().map_while(number).collect();
            match (&cx[kind], &numbers[..]) {
                (b"noundef", _) => promises.is_noundef = true,
                (b"nonnull", _) => promises.list.push(non_null()),
                (b"align", &[bytes]) => promises.list.push(Promise::Aligned(bytes)),
                (b"range", [_, _, ..]) => {
                    promises.list.push(Promise::Within(
                        numbers.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect(),
                    ));
                }
                _ => {}
            }
        }
        self.keep(value, promises, "a value marked !noundef")
    }

    fn keep(&mut self, value: Place, promises: Promises, role: &'static str) -> Decoded {
        let is_narrow = self.words(self.cx.scalar_type(value.ty))? == 1;
        let applies = |piece: &Piece| is_narrow && matches!(piece.kind, Kind::Int | Kind::Pointer);
        for (reg, piece) in (value.reg..).zip(self.shape(value.ty)?.iter()) {
            for promise in promises.list.iter().filter(|_| applies(piece)) {
                self.special(Special::Keep { value: reg, promise: promise.clone() });
            }
            if promises.is_noundef {
                self.emit(Op::Require { value: reg, role });
            }
        }
        Ok(())
    }
}
