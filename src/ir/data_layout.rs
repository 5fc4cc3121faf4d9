//! The `target datalayout` string, and the sizes and offsets that follow from it.

use std::borrow::Cow;
use std::sync::OnceLock;

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::{Align, Context, Type, TypeData};

/// Alignments in bytes: the one that the ABI requires, and the one preferred.
#[derive(Clone, Copy, Debug)]
struct Alignments {
    abi: u64,
    preferred: u64,
}

#[derive(Clone, Copy, Debug)]
struct PointerSpec {
    bits: u32,
    index_bits: u32,
    align: Alignments,
}

#[derive(Clone, Debug)]
pub struct DataLayout {
    /// The string as written; empty if the module has none.
    pub text: String,
    pub big_endian: bool,
    pub alloca_address_space: u32,
    pub program_address_space: u32,
    pub global_address_space: u32,
    /// By width or address space, in ascending order.
    ints: Vec<(u32, Alignments)>,
    floats: Vec<(u32, Alignments)>,
    vectors: Vec<(u32, Alignments)>,
    pointers: Vec<(u32, PointerSpec)>,
    aggregates: Alignments,
    named_structs: OnceLock<Vec<OnceLock<StructLayout>>>,
}

#[derive(Clone, Debug)]
struct StructLayout {
    /// Where each field starts, then where the last one ends, for as long as sizes are known.
    offsets: SmallVec<[u64; 8]>,
    /// The widest that a field needs.
    align: u64,
}

impl Default for DataLayout {
    fn default() -> Self {
        let natural = |bits: u32| (bits, Alignments::both(bits.div_ceil(8).into()));
        Self {
            text: String::new(),
            big_endian: false,
            alloca_address_space: 0,
            program_address_space: 0,
            global_address_space: 0,
            ints: vec![natural(8), natural(16), natural(32), (64, Alignments { abi: 4, preferred: 8 })],
            floats: [16, 32, 64, 128].map(natural).into(),
            vectors: Vec::new(),
            pointers: vec![(0, PointerSpec { bits: 64, index_bits: 64, align: Alignments::both(8) })],
            aggregates: Alignments { abi: 1, preferred: 8 },
            named_structs: OnceLock::new(),
        }
    }
}

impl Alignments {
    fn both(bytes: u64) -> Self {
        Self { abi: bytes, preferred: bytes }
    }

    fn parse(fields: &[u32]) -> Option<Self> {
        let bytes = |bits: u32| {
            bits.is_multiple_of(8).then_some(u64::from(bits / 8).max(1)).filter(|n| n.is_power_of_two())
        };
        let abi = bytes(*fields.first()?)?;
        let preferred = fields.get(1).map_or(Some(abi), |&bits| bytes(bits))?;
        (preferred >= abi).then_some(Self { abi, preferred })
    }
}

impl DataLayout {
    /// Fails with the part of `text` that is malformed.
    pub fn parse(text: &str) -> Result<Self, &str> {
        let mut layout = Self { text: text.into(), ..Self::default() };
        for part in text.split('-').filter(|_| !text.is_empty()) {
            layout.apply(part).ok_or(part)?;
        }
        Ok(layout)
    }

    fn apply(&mut self, part: &str) -> Option<()> {
        let (letter, rest) = part.split_at_checked(1)?;
        let numbers = |text: &str| -> Option<Vec<u32>> {
            let number = |field: &str| if field.is_empty() { Some(0) } else { field.parse().ok() };
            text.split(':').map(|field| number(field).filter(|&n| n < 1 << 24)).collect()
        };
        match letter {
            "e" | "E" => self.big_endian = letter == "E",
            "A" => self.alloca_address_space = numbers(rest)?[0],
            "P" => self.program_address_space = numbers(rest)?[0],
            "G" => self.global_address_space = numbers(rest)?[0],
            "a" => self.aggregates = Alignments::parse(&numbers(rest)?[1..])?,
            "i" | "f" | "v" => {
                let fields = numbers(rest).filter(|fields| fields[0] > 0)?;
                let table = match letter {
                    "i" => &mut self.ints,
                    "f" => &mut self.floats,
                    _ => &mut self.vectors,
                };
                set(table, fields[0], Alignments::parse(&fields[1..])?);
            }
            "p" => {
                let name =
                    rest.find('(').zip(rest.find(')')).and_then(|(open, close)| rest.get(open..=close));
                let fields =
                    numbers(rest.replace(name.unwrap_or_default(), "").trim_start_matches(['u', 'e']))?;
                let bits = *fields.get(1).filter(|&&bits| bits > 0)?;
                let index_bits = Some(*fields.get(4).unwrap_or(&bits)).filter(|n| (1..=bits).contains(n))?;
                let align = Alignments::parse(&fields[2..])?;
                set(&mut self.pointers, fields[0], PointerSpec { bits, index_bits, align });
            }
            "m" | "n" | "s" | "S" | "F" => {}
            _ => return None,
        }
        Some(())
    }

    /// The address space that a part such as `p2(shared):32:32` names.
    pub fn named_address_space(&self, name: &[u8]) -> Option<u32> {
        self.text.split('-').find_map(|part| {
            let (number, rest) = part.trim_start_matches(['p', 'u', 'e']).split_once('(')?;
            (rest.split_once(')')?.0.as_bytes() == name).then(|| number.parse().unwrap_or(0))
        })
    }

    pub fn pointer_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).bits
    }

    /// The width in which `getelementptr` computes.
    pub fn index_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).index_bits
    }

    fn pointer(&self, address_space: u32) -> PointerSpec {
        get(&self.pointers, address_space).unwrap_or(self.pointers[0].1)
    }
}

fn get<T: Copy>(table: &[(u32, T)], key: u32) -> Option<T> {
    table.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
}

fn set<T>(table: &mut Vec<(u32, T)>, key: u32, value: T) {
    match table.binary_search_by_key(&key, |entry| entry.0) {
        Ok(index) => table[index].1 = value,
        Err(index) => table.insert(index, (key, value)),
    }
}

/// Sizes are `None` for a type that has none, or whose size is scalable or overflows.
impl Context {
    pub fn bit_size(&self, ty: Type) -> Option<u64> {
        match *self.structure_of(ty) {
            TypeData::Int(bits) => Some(bits.into()),
            TypeData::Float(kind) => Some(kind.bits().into()),
            TypeData::Ptr(space) => Some(self.data_layout.pointer_bits(space).into()),
            TypeData::Vector { len, element, scalable: false } => {
                self.bit_size(element)?.checked_mul(len.into())
            }
            TypeData::Array { len, element } => self.alloc_size(element)?.checked_mul(len)?.checked_mul(8),
            TypeData::Struct { ref fields, packed } => {
                let layout = self.struct_layout(ty, fields, packed);
                layout.offsets.get(fields.len())?.checked_next_multiple_of(layout.align)?.checked_mul(8)
            }
            _ => None,
        }
    }

    /// The bytes that a load or a store touches.
    pub fn store_size(&self, ty: Type) -> Option<u64> {
        Some(self.bit_size(ty)?.div_ceil(8))
    }

    /// The bytes from one element of an array to the next.
    pub fn alloc_size(&self, ty: Type) -> Option<u64> {
        self.store_size(ty)?.checked_next_multiple_of(self.alignments(ty).abi)
    }

    /// Where field `index` of a struct starts; one past the last, where that one ends.
    pub fn field_offset(&self, ty: Type, index: usize) -> Option<u64> {
        let TypeData::Struct { fields, packed } = self.structure_of(ty) else { return None };
        self.struct_layout(ty, fields, *packed).offsets.get(index).copied()
    }

    /// That of a named struct is kept: working it out each time would take exponential time for
    /// structs of structs.
    fn struct_layout(&self, ty: Type, fields: &[Type], packed: bool) -> Cow<'_, StructLayout> {
        let compute = || {
            let align_of = |field: Type| if packed { 1 } else { self.alignments(field).abi };
            let (mut offsets, mut end) = (SmallVec::new(), Some(0u64));
            for &field in fields {
                let start = end.and_then(|end| end.checked_next_multiple_of(align_of(field)));
                offsets.extend(start);
                end = start.and_then(|start| start.checked_add(self.alloc_size(field)?));
            }
            offsets.extend(end);
            StructLayout { offsets, align: fields.iter().map(|&field| align_of(field)).max().unwrap_or(1) }
        };
        let TypeData::Named(named) = self[ty] else { return Cow::Owned(compute()) };
        let kept =
            self.data_layout.named_structs.get_or_init(|| vec![OnceLock::new(); self.named_types.len()]);
        kept.get(named.index())
            .map_or_else(|| Cow::Owned(compute()), |kept| Cow::Borrowed(kept.get_or_init(compute)))
    }

    pub fn abi_align(&self, ty: Type) -> Align {
        Align::from_bytes(self.alignments(ty).abi).unwrap_or_default()
    }

    pub fn preferred_align(&self, ty: Type) -> Align {
        Align::from_bytes(self.alignments(ty).preferred).unwrap_or_default()
    }

    fn alignments(&self, ty: Type) -> Alignments {
        let layout = &self.data_layout;
        let listed_or_natural = |table: &[(u32, Alignments)], bits: u64| {
            let listed = u32::try_from(bits).ok().and_then(|bits| get(table, bits));
            listed.unwrap_or(Alignments::both(bits.div_ceil(8).next_power_of_two()))
        };
        match *self.structure_of(ty) {
            TypeData::Int(bits) => {
                layout
                    .ints
                    .iter()
                    .find(|entry| entry.0 >= bits)
                    .unwrap_or(&layout.ints[layout.ints.len() - 1])
                    .1
            }
            TypeData::Float(kind) => listed_or_natural(&layout.floats, kind.bits().into()),
            TypeData::Ptr(space) => layout.pointer(space).align,
            TypeData::Vector { len, element, .. } => {
                listed_or_natural(&layout.vectors, self.bit_size(element).unwrap_or(8) * u64::from(len))
            }
            TypeData::Array { element, .. } => self.alignments(element),
            TypeData::Struct { packed: true, .. } => Alignments { abi: 1, ..layout.aggregates },
            TypeData::Struct { ref fields, .. } => {
                let widest = self.struct_layout(ty, fields, false).align;
                Alignments {
                    abi: widest.max(layout.aggregates.abi),
                    preferred: widest.max(layout.aggregates.preferred),
                }
            }
            TypeData::X86Amx => Alignments::both(64),
            TypeData::Target { name, ref types, ref ints } => match (&self[name], &types[..], &ints[..]) {
                (b"aarch64.svcount", ..) => Alignments::both(2),
                (b"amdgcn.named.barrier", ..) => listed_or_natural(&layout.vectors, 128),
                (b"riscv.vector.tuple", &[field], &[count])
                    if let TypeData::Vector { len, .. } = self[field] =>
                {
                    listed_or_natural(
                        &layout.vectors,
                        u64::from(len.max(8)).saturating_mul(8 * u64::from(count)).min(1 << 35),
                    )
                }
                _ => layout.pointer(0).align,
            },
            _ => Alignments::both(1),
        }
    }
}
