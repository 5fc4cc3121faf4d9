//! An instruction's own data: everything but its operands, its name and its place.

use bitflags::bitflags;
use cranelift_entity::packed_option::PackedOption;

use super::{Attachments, AttrList, Md, Opcode, Symbol, Type, id, keywords};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstData {
    pub opcode: Opcode,
    pub flags: Flags,
    /// The type of the result, or `void`.
    pub ty: Type,
    pub detail: Detail,
    /// The `!dbg` attachment.
    pub location: PackedOption<Md>,
    /// The other attachments.
    pub attachments: Attachments,
}

impl InstData {
    pub fn new(opcode: Opcode, ty: Type) -> Self {
        let (location, attachments) = (None.into(), Attachments::NONE);
        Self { opcode, flags: Flags::empty(), ty, detail: Detail::None, location, attachments }
    }

    pub fn with_flags(self, flags: Flags) -> Self {
        Self { flags, ..self }
    }

    pub fn with_detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    pub fn predicate(&self) -> Option<Predicate> {
        if let Detail::Compare(predicate) = self.detail { Some(predicate) } else { None }
    }

    pub fn memory_access(&self) -> Option<MemoryAccess> {
        if let Detail::Memory(access) = self.detail { Some(access) } else { None }
    }

    pub fn call_site(&self) -> Option<CallSite> {
        if let Detail::Call(site) = self.detail { Some(site) } else { None }
    }

    /// Whether this is a load or a store that is neither volatile nor atomic.
    pub fn is_simple_access(&self) -> bool {
        matches!(self.opcode, Opcode::Load | Opcode::Store)
            && !self.flags.contains(Flags::VOLATILE)
            && self.memory_access().is_some_and(|access| access.ordering.is_none())
    }
}

/// What only some opcodes have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Detail {
    None,
    /// `icmp` and `fcmp`.
    Compare(Predicate),
    Alloca {
        allocated: Type,
        align: Align,
    },
    /// `load`, `store`, `fence`, `cmpxchg` and `atomicrmw`.
    Memory(MemoryAccess),
    Gep {
        source: Type,
    },
    /// `call`, `invoke` and `callbr`.
    Call(CallSite),
    /// `extractvalue` and `insertvalue`.
    Indices(Indices),
    Debug(DebugRecord),
}

bitflags! {
    /// The keywords that an instruction either has or lacks.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u32 {
        const NUW = 1;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAMESIGN = 1 << 5;
        /// Always set together with `NUSW`, which it implies.
        const INBOUNDS = 1 << 6;
        const NUSW = 1 << 7;

        const REASSOC = 1 << 8;
        const NNAN = 1 << 9;
        const NINF = 1 << 10;
        const NSZ = 1 << 11;
        const ARCP = 1 << 12;
        const CONTRACT = 1 << 13;
        const AFN = 1 << 14;

        const VOLATILE = 1 << 15;
        const WEAK = 1 << 16;
        const TAIL = 1 << 17;
        const MUSTTAIL = 1 << 18;
        const NOTAIL = 1 << 19;
        const CLEANUP = 1 << 20;
        const INALLOCA = 1 << 21;
        const SWIFTERROR = 1 << 22;
        /// The last operand of a `catchswitch` is where it unwinds to.
        const UNWINDS = 1 << 23;

        const FAST = 0x7f << 8;
        /// The promises that make the result poison when they are broken.
        const POISON_GENERATING = 0xff | Self::NNAN.bits() | Self::NINF.bits();
    }
}

impl Flags {
    /// The flags that follow an opcode, in the order in which opt prints them. A keyword that
    /// stands for several comes before those.
    pub const KEYWORDS: [(Self, &str); 16] = [
        (Self::FAST, "fast"),
        (Self::REASSOC, "reassoc"),
        (Self::NNAN, "nnan"),
        (Self::NINF, "ninf"),
        (Self::NSZ, "nsz"),
        (Self::ARCP, "arcp"),
        (Self::CONTRACT, "contract"),
        (Self::AFN, "afn"),
        (Self::INBOUNDS.union(Self::NUSW), "inbounds"),
        (Self::NUSW, "nusw"),
        (Self::NUW, "nuw"),
        (Self::NSW, "nsw"),
        (Self::EXACT, "exact"),
        (Self::DISJOINT, "disjoint"),
        (Self::NNEG, "nneg"),
        (Self::SAMESIGN, "samesign"),
    ];

    /// Those of [`Self::KEYWORDS`] that `opcode` takes.
    pub fn allowed_for(opcode: Opcode) -> Self {
        use Opcode::*;
        match opcode {
            Add | Sub | Mul | Shl | Trunc => Self::NUW | Self::NSW,
            UDiv | SDiv | LShr | AShr => Self::EXACT,
            Or => Self::DISJOINT,
            ZExt | UIToFP => Self::NNEG,
            ICmp => Self::SAMESIGN,
            Gep => Self::INBOUNDS | Self::NUSW | Self::NUW,
            FAdd | FSub | FMul | FDiv | FRem | FNeg | FCmp | FPTrunc | FPExt | Phi | Select | Call => {
                Self::FAST
            }
            _ => Self::empty(),
        }
    }
}

/// A power of two, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Align(u8);

impl Align {
    pub fn from_bytes(bytes: u64) -> Option<Self> {
        bytes.is_power_of_two().then(|| Self(bytes.trailing_zeros() as u8))
    }

    #[inline]
    pub fn bytes(self) -> u64 {
        1 << self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryAccess {
    pub align: Align,
    /// `None` unless the access is atomic.
    pub ordering: Option<Ordering>,
    /// The second ordering of a `cmpxchg`.
    pub failure_ordering: Option<Ordering>,
    pub operation: Option<RmwOp>,
    /// The name in `syncscope`; empty for the whole system.
    pub scope: Symbol,
}

impl MemoryAccess {
    pub fn plain(align: Align) -> Self {
        Self { align, ordering: None, failure_ordering: None, operation: None, scope: Symbol::EMPTY }
    }
}

keywords! {
    /// How an atomic access is ordered against others.
    Ordering {
        Unordered = "unordered",
        Monotonic = "monotonic",
        Acquire = "acquire",
        Release = "release",
        AcqRel = "acq_rel",
        SeqCst = "seq_cst",
    }
}

keywords! {
    /// The operation of an `atomicrmw`.
    RmwOp {
        Xchg = "xchg",
        Add = "add",
        Sub = "sub",
        And = "and",
        Nand = "nand",
        Or = "or",
        Xor = "xor",
        Max = "max",
        Min = "min",
        UMax = "umax",
        UMin = "umin",
        FAdd = "fadd",
        FSub = "fsub",
        FMax = "fmax",
        FMin = "fmin",
        FMaximum = "fmaximum",
        FMinimum = "fminimum",
        UIncWrap = "uinc_wrap",
        UDecWrap = "udec_wrap",
        USubCond = "usub_cond",
        USubSat = "usub_sat",
    }
}

keywords! {
    /// The test of an `icmp` or an `fcmp`. `Ugt` to `Ule` mean "unsigned" in the first and "or
    /// unordered" in the second.
    Predicate {
        Eq = "eq",
        Ne = "ne",
        Sgt = "sgt",
        Sge = "sge",
        Slt = "slt",
        Sle = "sle",
        Ugt = "ugt",
        Uge = "uge",
        Ult = "ult",
        Ule = "ule",
        False = "false",
        Oeq = "oeq",
        Ogt = "ogt",
        Oge = "oge",
        Olt = "olt",
        Ole = "ole",
        One = "one",
        Ord = "ord",
        Ueq = "ueq",
        Une = "une",
        Uno = "uno",
        True = "true",
    }
}

impl Predicate {
    /// The test that gives the same answer with the operands exchanged.
    pub fn swapped(self) -> Self {
        use Predicate::*;
        self.partner(&[(Sgt, Slt), (Sge, Sle), (Ugt, Ult), (Uge, Ule), (Ogt, Olt), (Oge, Ole)])
    }

    /// The `icmp` test that gives the opposite answer.
    pub fn inverse(self) -> Self {
        use Predicate::*;
        debug_assert!(self <= Ule, "{self:?} compares floats");
        self.partner(&[(Eq, Ne), (Sgt, Sle), (Sge, Slt), (Ugt, Ule), (Uge, Ult)])
    }

    #[inline]
    pub fn is_signed(self) -> bool {
        (Self::Sgt..=Self::Sle).contains(&self)
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    fn partner(self, pairs: &[(Self, Self)]) -> Self {
        let mut both_ways = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        both_ways.find(|&(from, _)| from == self).map_or(self, |(_, to)| to)
    }
}

id! {
    /// The interned index list of an `extractvalue` or an `insertvalue`.
    Indices, "indices"
}

id! {
    /// An interned [`CallSiteData`].
    CallSite, "site"
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CallSiteData {
    /// The function type.
    pub signature: Type,
    pub attributes: AttrList,
    /// The calling convention as it is printed; empty for C's.
    pub convention: Symbol,
    pub bundles: Box<[Bundle]>,
}

/// An operand bundle, which takes the next `len` operands after the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    pub tag: Symbol,
    pub len: u32,
}

id! {
    /// A [`DebugRecordData`] of one function. Copies of a record share it.
    DebugRecord, "record"
}

keywords! {
    /// The word after `#dbg_`.
    DebugKind {
        Value = "value",
        Declare = "declare",
        DeclareValue = "declare_value",
        Assign = "assign",
        Label = "label",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DebugRecordData {
    pub kind: DebugKind,
    pub location: DebugLocation,
    /// The variable or the label.
    pub subject: Md,
    /// `None` only for a label.
    pub expression: Option<Md>,
    /// The `DIAssignID` and the address expression of a `#dbg_assign`.
    pub assignment: Option<(Md, Md)>,
}

/// How a debug record spells where its variable is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DebugLocation {
    /// As one operand.
    Value,
    /// As a `!DIArgList` of operands.
    List,
    /// As `!{}`, or not at all.
    Empty,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_instructions_fit_in_a_cache_line() {
        assert!(2 * size_of::<InstData>() <= 64);
    }
}
