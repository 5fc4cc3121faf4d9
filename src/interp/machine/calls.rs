//! Entering, leaving and unwinding frames.

use smallvec::SmallVec;

use super::{External, Frame, Host, Machine};
use crate::interp::addresses::Region;
use crate::interp::code::{Argument, Call, Code, Op, Reg, Special};
use crate::interp::effects::May;
use crate::interp::library;
use crate::interp::program::Callee;
use crate::interp::shape::Kind;
use crate::interp::stop::{Limit, Stop, undefined, unsupported};
use crate::interp::word::Word;
use crate::ir::fold::word::truncate;

/// Each callback from the library takes room on the host's own stack.
const MAX_CALLBACKS: usize = 32;

impl<'p> Machine<'p> {
    /// Runs a function until it returns. After any other end, the frames stay for a backtrace.
    pub fn call(
        &mut self,
        code: &'p Code<'p>,
        args: &[Word],
        host: &mut dyn Host,
    ) -> Result<Vec<Word>, Stop> {
        let floor = self.frames.len();
        self.start(code, args, &[])?;
        loop {
            match self.run_down_to(floor, host) {
                Err(Stop::Unwind(exception)) => self.unwind(exception, floor)?,
                result => return result,
            }
        }
    }

    /// Runs until only `floor` frames are left.
    fn run_down_to(&mut self, floor: usize, host: &mut dyn Host) -> Result<Vec<Word>, Stop> {
        loop {
            match self.run_quickly() {
                Some(Op::Special(special)) => match **special {
                    Special::Return { from, words } => {
                        let start = self.leave() + from as usize;
                        if self.frames.len() == floor {
                            return Ok(self.registers[start..start + words].to_vec());
                        }
                        self.hand_back(start, words)?;
                    }
                    Special::Call(ref call) => self.dispatch(call, host)?,
                    ref other => self.perform(other, host)?,
                },
                Some(op) => self.run_carefully(op)?,
                None => library::ring_alarm(self, host)?,
            }
        }
    }

    /// Lets the library call a function of the program.
    pub(in crate::interp) fn call_back(
        &mut self,
        callee: Word,
        args: &[Word],
        host: &mut dyn Host,
    ) -> Result<Vec<Word>, Stop> {
        let Some(Callee::Body(index)) = self.callee(callee)? else {
            return unsupported(format!("a callback to {}", self.memory.describe(callee)));
        };
        if self.callbacks == MAX_CALLBACKS {
            return Err(Stop::Limit(Limit::Depth));
        }
        self.callbacks += 1;
        let result = self.call(&self.program.codes[index], args, host);
        self.callbacks -= 1;
        result
    }

    /// `None` for a pointer that came as input.
    fn callee(&self, pointer: Word) -> Result<Option<Callee>, Stop> {
        pointer.require("the callee")?;
        match self.memory.object_of(pointer) {
            Some(object) if object.region == Region::Buffers => Ok(None),
            Some(object) if let Some(callee) = self.program.callee(object.id) => Ok(Some(callee)),
            _ => undefined(format!("{} is called, but is no function", self.memory.describe(pointer))),
        }
    }

    #[inline]
    fn dispatch(&mut self, call: &'p Call, host: &mut dyn Host) -> Result<(), Stop> {
        let caller = self.frame().base;
        let pointer = &self.registers[caller + call.callee as usize];
        match self.program.callee(pointer.object) {
            Some(Callee::Body(index))
                if call.words == self.program.codes[index].param_words && self.audit.is_none() =>
            {
                let code = &self.program.codes[index];
                let base = self.make_room(code, call.words)?;
                call.args.iter().fold(base, |to, arg| {
                    self.pass_words(to, caller + arg.reg as usize, arg.shape.len());
                    to + arg.shape.len()
                });
                self.enter(code, base);
                Ok(())
            }
            _ => self.dispatch_with_care(call, host),
        }
    }

    /// Any call, such as one with variable arguments, or of a function without a body.
    #[inline(never)]
    fn dispatch_with_care(&mut self, call: &'p Call, host: &mut dyn Host) -> Result<(), Stop> {
        let locals = self.locals();
        let pointer = locals[call.callee as usize];
        let mut args = SmallVec::<[Word; 8]>::new();
        for arg in &call.args {
            args.extend_from_slice(&locals[arg.reg as usize..][..arg.shape.len()]);
        }
        let mut effects = call.effects;
        let result = match self.callee(pointer)? {
            Some(Callee::Body(index)) => {
                self.audit_arguments(call);
                return self.start(&self.program.codes[index], &args, &call.args);
            }
            Some(Callee::Library(routine)) => routine.call(self, host, &args, &call.result_shape)?.into_vec(),
            callee => {
                if let Some(Callee::External(slot)) = callee {
                    effects = effects.meet(self.memory.book.entries[slot].effects);
                }
                host.call(self, External { callee: pointer, call, args: &args, effects })?
            }
        };
        let words = result.into_iter().chain(std::iter::repeat(Word::ZERO));
        for ((reg, piece), word) in (call.result as usize..).zip(call.result_shape.iter()).zip(words) {
            let fitted = Word { bits: truncate(piece.bits(), word.bits), ..word };
            self.locals()[reg] = if word.is_defined() { fitted } else { word };
        }
        Ok(())
    }

    fn audit_arguments(&mut self, call: &Call) {
        let base = self.frame().base;
        let Some(audit) = &mut self.audit else { return };
        let pointers = call.args.iter().filter(|arg| !arg.shape.is_empty());
        let object = |arg: &Argument| {
            self.memory.object_of(self.registers[base + arg.reg as usize]).map(|object| object.id)
        };
        let is_shared = |id| {
            pointers
                .clone()
                .filter(|arg| arg.shape[0].kind == Kind::Pointer && object(arg) == Some(id))
                .count()
                > 1
        };
        audit.shared_noalias |=
            pointers.clone().filter(|arg| arg.is_noalias).filter_map(object).any(is_shared);
    }

    /// Enters a function, given the words of its arguments, and their shapes if there may be extra ones.
    fn start(&mut self, code: &'p Code<'p>, words: &[Word], args: &[Argument]) -> Result<(), Stop> {
        let base = self.make_room(code, words.len())?;
        let (params, rest) = words.split_at(code.param_words);
        self.registers[base..base + params.len()].copy_from_slice(params);
        self.enter(code, base);
        if let Some(extra @ [_, ..]) = args.get(code.func.arg_types().len()..) {
            self.frame().varargs = self.spill_varargs(extra, rest)?;
        }
        Ok(())
    }

    /// Where the registers of a new frame start, if the limits allow one.
    #[inline(always)]
    fn make_room(&mut self, code: &Code, arg_words: usize) -> Result<usize, Stop> {
        let base = self.frames.last().map_or(0, |frame| frame.base + frame.code.frame_words);
        let end = base + code.frame_words;
        if self.frames.len() >= self.limits.depth {
            return Err(Stop::Limit(Limit::Depth));
        } else if (end * size_of::<Word>()) as u64 > self.limits.memory || end > Reg::MAX as usize {
            return Err(Stop::Limit(Limit::Memory));
        } else if arg_words < code.param_words {
            return undefined("a function is called with too few arguments");
        }
        self.charge(code.entry_steps)?;
        if self.registers.len() < end {
            self.registers.resize(end, Word::ZERO);
        }
        Ok(base)
    }

    #[inline(always)]
    fn enter(&mut self, code: &'p Code<'p>, base: usize) {
        for &(reg, word) in &code.constants {
            self.registers[base + reg as usize] = word;
        }
        self.frames.push(Frame {
            code,
            base,
            next: 0,
            stack_height: self.memory.stack_height(),
            varargs: Word::ZERO,
        });
        self.reached[code.entry_block] = self.run;
        self.latitude.fast_math |= code.has_fast_math;
        self.latitude.used_mul_add |= code.has_mul_add;
    }

    /// Pops a frame, and gives the start of its registers.
    #[inline]
    fn leave(&mut self) -> usize {
        let frame = self.frames.pop().expect("a function is running");
        self.memory.unwind_stack(frame.stack_height);
        frame.base
    }

    /// The call that the innermost frame is in the middle of.
    #[inline]
    fn pending_call(&mut self) -> Option<&'p Call> {
        let frame = self.frame();
        match &frame.code.ops[frame.next.checked_sub(1)?] {
            Op::Special(special) if let Special::Call(call) = &**special => Some(call),
            _ => None,
        }
    }

    #[inline]
    fn hand_back(&mut self, start: usize, words: usize) -> Result<(), Stop> {
        let call = self.pending_call().expect("a caller waits at a call");
        if call.result_shape.len() > words {
            return undefined("a call expects more of a result than its callee gives");
        }
        let to = self.frame().base + call.result as usize;
        self.pass_words(to, start, call.result_shape.len());
        Ok(())
    }

    /// Goes on at the innermost landing pad that wants the exception, among the frames above `floor`.
    fn unwind(&mut self, exception: u64, floor: usize) -> Result<(), Stop> {
        while self.frames.len() > floor {
            let call = self.pending_call();
            if let Some(landing) = call.and_then(|call| call.landing.as_ref())
                && let Some(selector) = library::select_handler(self, exception, landing)
            {
                self.follow(landing.edge)?;
                self.set_all(landing.pad, &[Word::new(exception), Word::new(selector.into())]);
                return Ok(());
            }
            let own = self.frame().code.effects;
            if !call.map_or(own, |call| own.meet(call.effects)).may.contains(May::UNWIND) {
                return undefined("an exception leaves a nounwind function");
            }
            self.leave();
        }
        Err(Stop::Unwind(exception))
    }
}
