//! Variable arguments. Front ends expand `va_arg` for their target, so a `va_list` has that target's
//! layout, and says that every argument is on the stack.

use super::Machine;
use crate::interp::code::Argument;
use crate::interp::memory::Byte;
use crate::interp::shape::{Kind, Piece};
use crate::interp::stop::Stop;
use crate::interp::word::Word;
use crate::ir::FloatKind;

/// On x86-64, the two offsets that mean "no argument is left in a register".
const REGISTERS_USED_UP: u64 = 176 << 32 | 48;

impl Machine<'_> {
    pub fn pointer_piece(&self) -> Piece {
        Piece { offset: 0, width: self.memory.book.regions.pointer_bits.min(64) as u8, kind: Kind::Pointer }
    }

    /// The size of a `va_list`, and where in it the pointer to the next argument is.
    fn list_layout(&self) -> (u64, u64) {
        let cx = self.program.cx;
        let triple = cx.target_triple.map_or("x86_64".into(), |triple| String::from_utf8_lossy(&cx[triple]));
        match triple.split('-').next() {
            _ if triple.contains("windows") => (self.pointer_piece().bytes(), 0),
            Some("x86_64") => (24, 8),
            Some("aarch64") if !triple.contains("apple") => (32, 0),
            _ => (self.pointer_piece().bytes(), 0),
        }
    }

    /// Where a value goes at or after `address`, and where the next may go.
    fn slot(&self, address: u64, shape: &[Piece], size: Option<u64>) -> (u64, u64) {
        let unit = self.pointer_piece().bytes().max(4);
        let is_wide =
            shape.len() == 2 && !matches!(shape[0].kind, Kind::Pointer | Kind::Float(FloatKind::Double));
        let start = address.next_multiple_of(if is_wide { 16 } else { unit });
        let end = shape.iter().map(|piece| u64::from(piece.offset) + piece.bytes()).max().unwrap_or(0);
        (start, start.saturating_add(size.unwrap_or(end).next_multiple_of(unit)))
    }

    pub(super) fn spill_varargs(&mut self, args: &[Argument], mut words: &[Word]) -> Result<Word, Stop> {
        let size = args.iter().fold(0, |end, arg| self.slot(end, &arg.shape, arg.by_value).1.min(1 << 62));
        let (area, mut end) = (self.memory.allocate_stack(size, 16)?, 0);
        for arg in args {
            let Some((own, rest)) = words.split_at_checked(arg.shape.len()) else { break };
            let start;
            ((start, end), words) = (self.slot(end, &arg.shape, arg.by_value), rest);
            if let Some(size) = arg.by_value {
                self.charge(size / 16)?;
                self.memory.copy(area.plus(start), own[0], size)?;
                continue;
            }
            for (&piece, &word) in arg.shape.iter().zip(own) {
                self.memory.store(area.plus(start), piece, 1, word)?;
            }
        }
        Ok(area)
    }

    pub fn start_varargs(&mut self, list: Word) -> Result<(), Stop> {
        let ((size, cursor), area) = (self.list_layout(), self.frame().varargs);
        self.memory.fill(list, size, Byte::ZERO)?;
        if cursor != 0 {
            self.memory.store(list, Piece::int(64), 1, Word::new(REGISTERS_USED_UP))?;
        }
        self.memory.store(list.plus(cursor), self.pointer_piece(), 1, area)
    }

    pub fn copy_varargs(&mut self, to: Word, from: Word) -> Result<(), Stop> {
        self.memory.copy(to, from, self.list_layout().0)
    }

    /// The next argument of a `va_list` that was passed to a function such as `vprintf`.
    pub fn first_vararg(&mut self, list: Word) -> Result<Word, Stop> {
        match self.list_layout() {
            (..=8, _) => Ok(list),
            (_, cursor) => self.memory.load(list.plus(cursor), self.pointer_piece(), 1),
        }
    }

    /// Reads the argument at `cursor`, and moves past it.
    pub fn take_vararg(&mut self, cursor: &mut Word, shape: &[Piece]) -> Result<Vec<Word>, Stop> {
        self.memory.check(*cursor, 0, false)?;
        let (start, end) = self.slot(cursor.bits, shape, None);
        let value = Word { bits: start, ..*cursor };
        cursor.bits = end;
        shape.iter().map(|&piece| self.memory.load(value, piece, 1)).collect()
    }

    pub(super) fn next_vararg(&mut self, list: Word, shape: &[Piece]) -> Result<Vec<Word>, Stop> {
        let (field, piece) = (list.plus(self.list_layout().1), self.pointer_piece());
        let mut cursor = self.memory.load(field, piece, 1)?;
        let words = self.take_vararg(&mut cursor, shape)?;
        self.memory.store(field, piece, 1, cursor).map(|()| words)
    }
}
