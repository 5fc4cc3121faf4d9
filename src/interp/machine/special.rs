//! The operations that leave the inner loop.

use super::{Host, Machine};
use crate::interp::code::{Promise, Special};
use crate::interp::shape::repack;
use crate::interp::stop::{Limit, Stop, undefined};
use crate::interp::word::Word;

impl<'p> Machine<'p> {
    /// Any special operation but a call or a return.
    pub(super) fn perform(&mut self, special: &'p Special, host: &mut dyn Host) -> Result<(), Stop> {
        match *special {
            Special::Compute { ref operation, to, ref args } => self.compute(operation, to, args)?,
            Special::Repack { to, from, ref to_shape, ref from_shape } => {
                let big_endian = self.program.cx.data_layout.big_endian;
                let words = repack(&self.locals()[from as usize..], from_shape, to_shape, big_endian);
                self.set_all(to, &words);
            }
            Special::Keep { value, ref promise } => {
                let word = self.locals()[value as usize];
                if !self.keeps(word, promise)? {
                    self.locals()[value as usize] = Word::POISON;
                }
            }
            Special::Switch { value, ref cases, default } => {
                let key = self.locals()[value as usize].require("the value of a switch")?;
                match cases
                    .binary_search_by_key(&key, |case| case.0)
                    .ok()
                    .map(|found| cases[found].1)
                    .or(default)
                {
                    Some(edge) => self.follow(edge)?,
                    None => return undefined("the address is not one of the listed blocks"),
                }
            }
            Special::Alloca { to, count, size, align } => {
                let size = self.locals()[count as usize].require("the count of an alloca")?.checked_mul(size);
                let pointer =
                    self.memory.allocate_stack(size.ok_or(Stop::Limit(Limit::Memory))?, align.bytes())?;
                self.locals()[to as usize] = pointer;
            }
            Special::CopyArgument { address, size, align } => {
                let (original, copy) =
                    (self.locals()[address as usize], self.memory.allocate_stack(size, align.bytes())?);
                self.charge(size / 16)?;
                self.memory.copy(copy, original, size)?;
                self.locals()[address as usize] = copy;
            }
            Special::Volatile { .. } if self.choices.hides_volatile => {}
            Special::VolatileCopy => self.latitude.had_volatile_copy = true,
            Special::Volatile { address, value, ref shape, is_write } => {
                let locals = self.locals();
                host.volatile(
                    locals[address as usize],
                    shape,
                    &locals[value as usize..][..shape.len()],
                    is_write,
                )?;
            }
            Special::VaArg { to, list, ref shape } => {
                let list = self.locals()[list as usize];
                let words = self.next_vararg(list, shape)?;
                self.set_all(to, &words);
            }
            Special::Resume(pad) => {
                return Err(Stop::Unwind(self.locals()[pad as usize].require("the exception")?));
            }
            Special::Fail(ref stop) => return Err(stop.clone()),
            Special::Call(_) | Special::Return { .. } => unreachable!("these change the frames"),
        }
        Ok(())
    }

    pub(super) fn set_all(&mut self, first: u32, words: &[Word]) {
        self.locals()[first as usize..][..words.len()].copy_from_slice(words);
    }

    /// False if the value becomes poison.
    fn keeps(&self, word: Word, promise: &Promise) -> Result<bool, Stop> {
        let bits = word.bits;
        match *promise {
            Promise::Assumed if word.require("an assumption")? == 0 => undefined("an assumption is false"),
            Promise::Dereferenceable { bytes, or_null } if bytes > 0 && !(or_null && word == Word::ZERO) => {
                word.require("a dereferenceable pointer")?;
                match self.memory.object_of(word) {
                    Some(object) if object.spans(bits, bytes, object.bounds.end) => Ok(true),
                    _ => undefined(format!(
                        "{} is not dereferenceable for {bytes} bytes",
                        self.memory.describe(word)
                    )),
                }
            }
            _ if !word.is_defined() => Ok(true),
            Promise::Within(ref ranges) => {
                Ok(ranges.iter().any(|&(start, end)| bits.wrapping_sub(start) < end.wrapping_sub(start)))
            }
            Promise::Aligned(bytes) => Ok(bits.is_multiple_of(bytes)),
            _ => Ok(true),
        }
    }
}
