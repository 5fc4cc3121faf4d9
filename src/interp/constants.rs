//! Constants as words, and initializers as pages.

use rustc_hash::FxHashMap;

use super::memory::{Byte, PAGE, Page};
use super::program::Linker;
use super::shape::{Piece, element_at, is_bit_packed, repack};
use super::stop::{Stop, unsupported};
use super::word::Word;
use crate::ir::fold::element_count;
use crate::ir::fold::word::{signed, truncate};
use crate::ir::{Const, ConstExpr, ConstKind, Context, Flags, Global, Opcode, Symbol, Type, TypeData};

/// More `undef` than this in one piece of an initializer is left as zeros.
const MAX_UNDEF_BYTES: u64 = 1 << 16;

type Pages = FxHashMap<u64, Page>;

impl Linker<'_, '_> {
    pub fn words(&mut self, constant: Const) -> Result<Vec<Word>, Stop> {
        let (cx, shape) = (self.cx, self.shapes.of(self.cx[constant].ty)?);
        let from_digits = |digits: &[u64]| {
            (0..shape.len()).map(|index| Word::new(digits.get(index).copied().unwrap_or(0))).collect()
        };
        Ok(match &cx[constant].kind {
            ConstKind::Int(int) => match int.to_u64() {
                Some(small) => from_digits(&[small]),
                None => from_digits(&int.unsigned().to_u64_digits().1),
            },
            ConstKind::Float(bytes) => {
                let bits = u128::from_le_bytes(*bytes);
                from_digits(&[bits as u64, (bits >> 64) as u64])
            }
            ConstKind::Zero | ConstKind::Metadata(_) => from_digits(&[]),
            ConstKind::Undef => shape.iter().map(|piece| Word::undef(piece.bits())).collect(),
            ConstKind::Poison => vec![Word::POISON; shape.len()],
            ConstKind::Bytes(bytes) => bytes.iter().map(|&byte| Word::new(byte.into())).collect(),
            ConstKind::Aggregate(elements) => {
                elements.iter().map(|&element| self.words(element)).collect::<Result<Vec<_>, _>>()?.concat()
            }
            &ConstKind::Splat(lane) => self.words(lane)?.into_iter().cycle().take(shape.len()).collect(),
            &ConstKind::Global(global) => vec![self.address(global)?],
            &ConstKind::BlockAddress { function, label } => vec![self.block_address(function, label)?],
            ConstKind::Wrapped { operands, .. } => self.words(operands[0])?,
            &ConstKind::InlineAsm(text) => {
                return unsupported(format!("`{}`", String::from_utf8_lossy(&cx[text])));
            }
            ConstKind::Expr(expr) if expr.opcode == Opcode::BitCast => {
                let from = self.shapes.of(cx[expr.operands[0]].ty)?;
                let words = self.words(expr.operands[0])?;
                if from == shape { words } else { repack(&words, &from, &shape, cx.data_layout.big_endian) }
            }
            ConstKind::Expr(expr) => match *shape {
                [piece] => vec![self.expression(expr, piece.bits())?],
                _ => return unsupported("constant expressions of more than 64 bits"),
            },
        })
    }

    pub fn scalar(&mut self, constant: Const) -> Result<Word, Stop> {
        match self.words(constant)?[..] {
            [word] => Ok(word),
            _ => unsupported("a constant of more than 64 bits here"),
        }
    }

    pub fn block_address(&mut self, function: Global, label: Symbol) -> Result<Word, Stop> {
        let name = [&self.cx[self.cx[function].name], b"%", &self.cx[label]].concat();
        let slot = self.slot(&name, 0, 1, true)?;
        Ok(self.book.pointer(slot))
    }

    /// Flags are ignored, since the size of a declared global may be unknown.
    fn expression(&mut self, expr: &ConstExpr, width: u32) -> Result<Word, Stop> {
        let cx = self.cx;
        let operands =
            expr.operands.iter().map(|&operand| self.scalar(operand)).collect::<Result<Vec<_>, _>>()?;
        let width_of = |index: usize| cx.bit_size(cx[expr.operands[index]].ty).unwrap_or(64) as u32;
        match (expr.opcode, &operands[..], expr.source) {
            (_, operands, _) if !operands.iter().all(|word| word.is_defined()) => {
                Ok(Word::unknown(width, operands))
            }
            (Opcode::Gep, &[mut address, ref indices @ ..], Some(source)) => {
                let indices =
                    indices.iter().enumerate().map(|(at, index)| signed(width_of(at + 1), index.bits));
                let mut walk = GepWalk::new(source);
                for index in indices {
                    address = address.plus(match walk.step(cx, Some(index))? {
                        GepStep::Field(offset) => offset,
                        GepStep::Scaled(scale) => (index as u64).wrapping_mul(scale),
                    });
                }
                Ok(Word { bits: truncate(width, address.bits), ..address })
            }
            (Opcode::AddrSpaceCast, &[pointer], _) => Ok(pointer),
            (
                Opcode::Trunc | Opcode::ZExt | Opcode::PtrToInt | Opcode::PtrToAddr | Opcode::IntToPtr,
                &[value],
                _,
            ) => Ok(Word::new(truncate(width, value.bits))),
            (opcode, &[a, b], _) if (Opcode::Add..=Opcode::Xor).contains(&opcode) => {
                a.binary(opcode, Flags::empty(), width, b)
            }
            (opcode, ..) => unsupported(format!("`{}` in a constant", opcode.keyword())),
        }
    }

    /// The pages of a global at `base`, but for those that are all zero.
    pub fn image(&mut self, initializer: Const, base: u64) -> Result<Pages, Stop> {
        let mut pages = Pages::default();
        self.lay_out(initializer, base, &mut pages)?;
        Ok(pages)
    }

    /// For `stdout`, which is told from `stderr` by what it points at.
    pub fn own_address_image(&self, slot: usize) -> Pages {
        let (mut pages, pointer) = (Pages::default(), self.book.pointer(slot));
        self.put(&mut pages, pointer.bits, Piece::int(self.book.regions.pointer_bits.min(64) as u8), pointer);
        pages
    }

    fn lay_out(&mut self, constant: Const, address: u64, pages: &mut Pages) -> Result<(), Stop> {
        let (cx, ty) = (self.cx, self.cx[constant].ty);
        match &cx[constant].kind {
            ConstKind::Zero => {}
            ConstKind::Undef | ConstKind::Poison => {
                let size = cx.store_size(ty).filter(|&size| size <= MAX_UNDEF_BYTES).unwrap_or(0);
                (address..address + size).for_each(|at| page_at(pages, at).set_byte(at, Byte::UNDEF));
            }
            ConstKind::Bytes(bytes) => {
                (address..)
                    .zip(bytes)
                    .for_each(|(at, &byte)| page_at(pages, at).set_byte(at, Byte::new(byte)));
            }
            _ if is_bit_packed(cx, ty) => return unsupported("an initializer with lanes that share bytes"),
            ConstKind::Aggregate(elements) => {
                for (index, &element) in (0..).zip(elements) {
                    let start = element_at(cx, ty, index).map_or(0, |(_, start)| start);
                    self.lay_out(element, address + start, pages)?;
                }
            }
            _ => {
                for (&piece, word) in self.shapes.of(ty)?.iter().zip(self.words(constant)?) {
                    self.put(pages, address + u64::from(piece.offset), piece, word);
                }
            }
        }
        Ok(())
    }

    fn put(&self, pages: &mut Pages, address: u64, piece: Piece, word: Word) {
        for place in 0..piece.bytes() {
            let shift = 8 * if self.cx.data_layout.big_endian { piece.bytes() - 1 - place } else { place };
            let byte = Byte { bits: (word.bits >> shift) as u8, undef: (word.undef >> shift) as u8 };
            page_at(pages, address + place).set_byte(address + place, byte);
        }
        page_at(pages, address).set_object(address, word.object);
    }
}

fn page_at(pages: &mut Pages, address: u64) -> &mut Page {
    pages.entry(address / PAGE).or_insert_with(|| Page::filled(Byte::ZERO))
}

/// Follows the indices of a `getelementptr` through its type.
pub struct GepWalk {
    ty: Type,
    is_first: bool,
}

pub enum GepStep {
    /// Adds this many bytes.
    Field(u64),
    /// Adds this many bytes for each unit of the index.
    Scaled(u64),
}

impl GepWalk {
    pub fn new(source: Type) -> Self {
        Self { ty: source, is_first: true }
    }

    /// `index` is needed only for a struct.
    pub fn step(&mut self, cx: &Context, index: Option<i64>) -> Result<GepStep, Stop> {
        let step = if std::mem::take(&mut self.is_first) {
            cx.alloc_size(self.ty).map(|size| (self.ty, GepStep::Scaled(size)))
        } else if let TypeData::Struct { .. } = cx.structure_of(self.ty) {
            let field = index.and_then(|index| element_at(cx, self.ty, index as u64));
            field.map(|(ty, offset)| (ty, GepStep::Field(offset)))
        } else {
            let element = element_count(cx, self.ty).and_then(|_| element_at(cx, self.ty, 1));
            element.map(|(ty, size)| (ty, GepStep::Scaled(size)))
        };
        let Some((ty, step)) = step else { return unsupported("indexing a type of no fixed size") };
        self.ty = ty;
        Ok(step)
    }
}
