//! How a value of any type is cut into words.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::stop::{Stop, unsupported};
use super::word::Word;
use crate::ir::fold::{Float, element_count, word};
use crate::ir::{Context, FloatKind, Type, TypeData};

/// No one value takes more registers than this.
const MAX_WORDS: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Int,
    Float(FloatKind),
    Pointer,
}

/// One word of a value: a scalar, or 64 bits of a wider one, the least significant first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// Where it lies in memory, from the start of the value.
    pub offset: u32,
    pub width: u8,
    pub kind: Kind,
}

impl Piece {
    pub const fn int(width: u8) -> Self {
        Self { offset: 0, width, kind: Kind::Int }
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.width.into()
    }

    #[inline(always)]
    pub fn bytes(self) -> u64 {
        self.width.div_ceil(8).into()
    }

    /// A number as the IR would spell it, more or less.
    pub fn show(self, value: Word) -> String {
        let float = |kind| Float { kind, bits: value.bits.into() }.to_f64();
        match self.kind {
            _ if value.is_poison() => "poison".into(),
            _ if value == Word::undef(self.bits()) => "undef".into(),
            _ if !value.is_defined() => format!("{:#x} with the bits {:#x} undef", value.bits, value.undef),
            Kind::Float(FloatKind::Float) => format!("{:?}", f32::from_bits(value.bits as u32)),
            Kind::Float(kind) if kind.bits() <= 64 => format!("{:?}", float(kind)),
            Kind::Int if self.width == 1 => (value.bits != 0).to_string(),
            Kind::Int => word::signed(self.bits(), value.bits).to_string(),
            _ => format!("{:#x}", value.bits),
        }
    }
}

pub type Shape = Rc<[Piece]>;

/// Remembers the shape of each type.
pub struct Shapes<'m> {
    cx: &'m Context,
    known: FxHashMap<Type, Shape>,
}

impl<'m> Shapes<'m> {
    pub fn new(cx: &'m Context) -> Self {
        Self { cx, known: FxHashMap::default() }
    }

    pub fn of(&mut self, ty: Type) -> Result<Shape, Stop> {
        if let Some(shape) = self.known.get(&ty) {
            return Ok(shape.clone());
        }
        let shape: Shape = self.cut(ty)?.into();
        self.known.insert(ty, shape.clone());
        Ok(shape)
    }

    fn cut(&mut self, ty: Type) -> Result<Vec<Piece>, Stop> {
        let cx = self.cx;
        match *cx.structure_of(ty) {
            TypeData::Void | TypeData::Label | TypeData::Metadata | TypeData::Token => Ok(Vec::new()),
            TypeData::Int(width) if width as usize <= 64 * MAX_WORDS => Ok(self.scalar(width, Kind::Int)),
            TypeData::Float(kind) => Ok(self.scalar(kind.bits(), Kind::Float(kind))),
            TypeData::Ptr(space) => match cx.data_layout.pointer_bits(space) {
                width @ ..=64 if width == cx.data_layout.pointer_bits(0) => {
                    Ok(self.scalar(width, Kind::Pointer))
                }
                _ => unsupported("pointers of more than one size, or of more than 64 bits"),
            },
            _ => {
                let too_large = || unsupported(format!("a value of more than {MAX_WORDS} words"));
                let Some(count) = element_count(cx, ty) else {
                    return unsupported("scalable or opaque types");
                };
                let mut pieces = Vec::new();
                for index in 0..count {
                    let Some((element, start)) = element_at(cx, ty, index) else { return too_large() };
                    let moved =
                        |piece: &Piece| Piece { offset: piece.offset.wrapping_add(start as u32), ..*piece };
                    pieces.extend(self.of(element)?.iter().map(moved));
                    if pieces.len().max(index as usize) > MAX_WORDS {
                        return too_large();
                    }
                }
                Ok(pieces)
            }
        }
    }

    fn scalar(&self, width: u32, kind: Kind) -> Vec<Piece> {
        let piece = |low: u32| {
            let bits = (width - low).min(64);
            let from_end = width.div_ceil(8) - low / 8 - bits.div_ceil(8);
            Piece {
                offset: if self.cx.data_layout.big_endian { from_end } else { low / 8 },
                width: bits as u8,
                kind,
            }
        };
        (0..width).step_by(64).map(piece).collect()
    }
}

/// The type of an element of an aggregate or a vector, and the byte at which it starts.
pub fn element_at(cx: &Context, ty: Type, index: u64) -> Option<(Type, u64)> {
    let element = cx.element_type(ty, index)?;
    let start = match cx.structure_of(ty) {
        TypeData::Struct { .. } => cx.field_offset(ty, index as usize)?,
        TypeData::Vector { .. } => cx.bit_size(element)?.checked_mul(index)? / 8,
        _ => cx.alloc_size(element)?.checked_mul(index)?,
    };
    Some((element, start))
}

/// Whether `ty` is a vector whose lanes share bytes in memory.
pub fn is_bit_packed(cx: &Context, ty: Type) -> bool {
    matches!(cx[ty], TypeData::Vector { element, .. } if cx.int_width(element).is_some_and(|width| width % 8 != 0))
}

/// The words of a `bitcast`: the same bits, cut differently. Poison spoils each word that it touches.
pub fn repack(words: &[Word], from: &[Piece], to: &[Piece], big_endian: bool) -> Vec<Word> {
    // Least significant first, which on a big-endian target means from the highest address.
    let in_order = |shape: &[Piece]| {
        let mut order: Vec<usize> = (0..shape.len()).collect();
        if big_endian {
            order.sort_by_key(|&index| std::cmp::Reverse((shape[index].offset, index)));
        }
        order
    };
    let mut bits = in_order(from).into_iter().flat_map(|index| {
        let Word { bits, undef, .. } = words[index];
        (0..from[index].width).map(move |bit| (bits >> bit & 1, undef >> bit & 1))
    });
    let mut result = vec![Word::ZERO; to.len()];
    for index in in_order(to) {
        let word = &mut result[index];
        for (place, (bit, undef)) in (0..to[index].width).zip(&mut bits) {
            word.bits |= bit << place;
            word.undef |= undef << place;
        }
        if word.is_poison() {
            *word = Word::POISON;
        }
    }
    result
}
