//! Makes up inputs: small trip counts, values near the function's constants, and pointers that
//! overlap wherever the signature allows.

use std::rc::Rc;

use super::input::{Arg, Input, Param, Sight, Signature, Upset};
use crate::interp::addresses::AddressBook;
use crate::interp::code::Code;
use crate::interp::palette::{Constants, Palette, Random, Style};
use crate::interp::shape::Kind;
use crate::ir::fold::Float;
use crate::ir::fold::word::truncate;
use crate::ir::{ConstKind, Context, Detail, Opcode, TypeData};

/// The first runs give every integer the same value, and every pointer a buffer of its own.
const OPENING: [u64; 5] = [3, 0, 1, 2, 5];

pub struct Generator<'s> {
    pub random: Random,
    pub constants: Rc<Constants>,
    signature: &'s Signature,
    /// The writable globals that the function names.
    globals: Vec<Vec<u8>>,
    /// The alignments of its accesses, by which overlapping pointers are set apart.
    strides: Vec<u64>,
    is_main: bool,
    /// Whether NaNs and infinities could be undefined in ways that go unnoticed.
    avoids_wild_values: bool,
}

impl<'s> Generator<'s> {
    pub fn new(cx: &Context, code: &Code, signature: &'s Signature, book: &AddressBook, seed: u64) -> Self {
        let (func, data) = (code.func, &cx[code.func.global()]);
        let entries = code.constants.iter().filter_map(|(_, word)| book.entries.get(word.object.slot()));
        let globals =
            entries.filter(|entry| entry.writers == 2 && !entry.is_local).map(|entry| entry.name.clone());
        let aligns = func.all_insts().filter_map(|inst| Some(func[inst].memory_access()?.align.bytes()));
        let has_class = cx[data.attributes].params.iter().any(|&set| cx.has_attribute(set, "nofpclass"));
        Self {
            random: Random::new(seed),
            constants: Rc::new(constants(cx, code)),
            signature,
            globals: globals.collect(),
            strides: aligns.chain([8]).collect(),
            is_main: &cx[data.name] == b"main",
            avoids_wild_values: code.has_fast_math || has_class,
        }
    }

    /// The input for the run with this number.
    pub fn input(&mut self, run: usize) -> Input {
        use Style::*;
        let opening = OPENING.get(run).copied();
        let style = match *self.random.pick(&[
            Varied,
            Varied,
            Varied,
            Small,
            Small,
            Small,
            Sparse,
            NearConstants,
            Wild,
        ]) {
            _ if opening.is_some() => [Varied, Small][run % 2],
            Wild if self.avoids_wild_values => Varied,
            style => style,
        };
        let upset = (opening.is_none() && self.random.one_in(4)).then(|| {
            let latest = *self.random.pick(&[0, 3, 20]);
            (self.random.between(0, latest) as usize, *self.random.pick(&[Upset::Throws, Upset::Halts]))
        });
        let keeps_initializers = self.is_main || opening.is_none() && self.random.one_in(10);
        let mut input = Input {
            seed: self.random.bits(),
            style,
            args: Vec::new(),
            keeps_initializers,
            upset,
            extents: Vec::new(),
        };
        let overlaps = opening.is_none() && self.random.one_in(2);
        for param in &self.signature.params {
            let arg = match (param.piece.kind, opening) {
                (Kind::Int, Some(value)) => Arg::Number(truncate(param.piece.bits(), value)),
                (Kind::Pointer, Some(_)) => Arg::Buffer { index: param.buffer, offset: 0 },
                _ => self.argument(param, &input, overlaps),
            };
            input.args.push(arg);
        }
        input
    }

    /// `input` with one argument made anew, and sometimes with other memory.
    pub fn mutate(&mut self, input: &Input) -> Input {
        let mut input = input.clone();
        if input.args.is_empty() || self.random.one_in(2) {
            input.seed = self.random.bits();
        }
        if !input.args.is_empty() {
            let index = self.random.between(0, input.args.len() as i64 - 1) as usize;
            input.args[index] = self.argument(&self.signature.params[index], &input, true);
        }
        input
    }

    fn argument(&mut self, param: &Param, input: &Input, overlaps: bool) -> Arg {
        match param.piece.kind {
            Kind::Int => Arg::Number(truncate(param.piece.bits(), self.integer(param, input) as u64)),
            Kind::Float(_) => {
                let palette = Palette {
                    seed: self.random.bits(),
                    style: input.style,
                    constants: self.constants.clone(),
                };
                Arg::Number(palette.number(param.position, param.piece))
            }
            Kind::Pointer if self.random.one_in(40) => Arg::Null,
            Kind::Pointer => self.pointer(param, overlaps && param.privacy == Sight::Outsider),
        }
    }

    fn integer(&mut self, param: &Param, input: &Input) -> i64 {
        let random = &mut self.random;
        match random.between(0, 99) {
            0..55 => random.between(0, 6),
            55..62 if let Some(&Arg::Number(last)) = input.args.last() => last as i64,
            55..75 => random.between(7, 20),
            75..80 => random.between(21, 70),
            80..94 => random.pick(&self.constants.ints).wrapping_add(random.between(-1, 1)),
            94..98 => random.between(-4, -1),
            _ => (1i64 << (param.piece.bits() - 1)).wrapping_add(random.between(-2, 1)),
        }
    }

    fn pointer(&mut self, param: &Param, overlaps: bool) -> Arg {
        let random = &mut self.random;
        if !overlaps || random.one_in(4) {
            return Arg::Buffer { index: param.buffer, offset: 0 };
        }
        let reach = *random.pick(&[1, 1, 3, 3, 8, 40]);
        let stride = *random.pick(&self.strides).max(&param.align) as i64;
        let offset = random.between(-reach, reach) * stride;
        let shared: Vec<_> =
            self.signature.pointers().filter(|other| other.privacy == Sight::Outsider).collect();
        if !self.globals.is_empty() && (shared.len() == 1 || random.one_in(4)) {
            return Arg::Global { name: random.pick(&self.globals).clone(), offset: offset.abs() };
        }
        let host = if random.one_in(2) { shared[0] } else { *random.pick(&shared) };
        Arg::Buffer { index: host.buffer, offset }
    }
}

/// Constants that are compared with count thrice, and the lengths of arrays count too.
fn constants(cx: &Context, code: &Code) -> Constants {
    let (func, mut constants) = (code.func, Constants { ints: vec![0], floats: vec![1.0] });
    for inst in func.all_insts() {
        let weight =
            if matches!(func[inst].opcode, Opcode::ICmp | Opcode::FCmp | Opcode::Switch) { 3 } else { 1 };
        for constant in func.operands(inst).iter().filter_map(|operand| operand.as_const()) {
            match (&cx[constant].kind, cx.float_kind(cx[constant].ty)) {
                (ConstKind::Int(int), _) => constants.ints.extend(int.to_i64().iter().cycle().take(weight)),
                (&ConstKind::Float(bytes), Some(kind)) => {
                    let value = Float { kind, bits: u128::from_le_bytes(bytes) }.to_f64();
                    constants
                        .floats
                        .extend(std::iter::repeat_n(value, weight * usize::from(value.is_finite())));
                }
                _ => {}
            }
        }
        if let Detail::Gep { source } = func[inst].detail
            && let TypeData::Array { len, .. } = cx[source]
        {
            constants.ints.push(len as i64);
        }
    }
    constants
}
