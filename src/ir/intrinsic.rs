//! The intrinsics that passes or the interpreter know by name.

use super::keywords;

keywords! {
    /// Spelled without `llvm.` and without the types that it is overloaded on.
    Intrinsic {
        Assume = "assume",
        LifetimeStart = "lifetime.start",
        LifetimeEnd = "lifetime.end",
        InvariantStart = "invariant.start",
        InvariantEnd = "invariant.end",
        NoAliasScopeDecl = "experimental.noalias.scope.decl",
        Guard = "experimental.guard",
        Deoptimize = "experimental.deoptimize",
        SideEffect = "sideeffect",
        DoNothing = "donothing",
        Expect = "expect",
        ExpectWithProbability = "expect.with.probability",
        Trap = "trap",
        StackSave = "stacksave",
        StackRestore = "stackrestore",
        ThreadLocalAddress = "threadlocal.address",

        MemCpy = "memcpy",
        MemCpyInline = "memcpy.inline",
        MemMove = "memmove",
        MemSet = "memset",
        MemSetInline = "memset.inline",

        SMax = "smax",
        SMin = "smin",
        UMax = "umax",
        UMin = "umin",
        Abs = "abs",
        CtPop = "ctpop",
        Ctlz = "ctlz",
        Cttz = "cttz",
        BSwap = "bswap",
        BitReverse = "bitreverse",
        FShl = "fshl",
        FShr = "fshr",
        SCmp = "scmp",
        UCmp = "ucmp",
        SAddSat = "sadd.sat",
        UAddSat = "uadd.sat",
        SSubSat = "ssub.sat",
        USubSat = "usub.sat",
        SAddWithOverflow = "sadd.with.overflow",
        UAddWithOverflow = "uadd.with.overflow",
        SSubWithOverflow = "ssub.with.overflow",
        USubWithOverflow = "usub.with.overflow",
        SMulWithOverflow = "smul.with.overflow",
        UMulWithOverflow = "umul.with.overflow",

        FAbs = "fabs",
        IsFpClass = "is.fpclass",
        CopySign = "copysign",
        Sqrt = "sqrt",
        Fma = "fma",
        FMulAdd = "fmuladd",
        MinNum = "minnum",
        MaxNum = "maxnum",
        Minimum = "minimum",
        Maximum = "maximum",
        MinimumNum = "minimumnum",
        MaximumNum = "maximumnum",
        Floor = "floor",
        Ceil = "ceil",
        Trunc = "trunc",
        Rint = "rint",
        NearbyInt = "nearbyint",
        Round = "round",
        RoundEven = "roundeven",
        Sin = "sin",
        Cos = "cos",
        Tan = "tan",
        Exp = "exp",
        Exp2 = "exp2",
        Log = "log",
        Log2 = "log2",
        Log10 = "log10",
        Pow = "pow",
        PowI = "powi",
    }
}

impl Intrinsic {
    pub fn from_name(name: &[u8]) -> Option<Self> {
        let mut stem = name.strip_prefix(b"llvm.")?;
        loop {
            if let Some(intrinsic) = Self::from_keyword(stem) {
                return Some(intrinsic);
            }
            // Only a type may be dropped: `memcpy.element.unordered.atomic` is no `memcpy`.
            let dot = memchr::memrchr(b'.', stem)?;
            if !stem[dot..].iter().any(u8::is_ascii_digit) {
                return None;
            }
            stem = &stem[..dot];
        }
    }

    /// Whether it only computes a result from its arguments, and may be run on any.
    pub fn is_arithmetic(self) -> bool {
        self >= Self::SMax
    }

    /// Whether it is a `memcpy`, a `memmove` or a `memset`: destination, source, length, volatile.
    pub fn fills_memory(self) -> bool {
        (Self::MemCpy..=Self::MemSetInline).contains(&self)
    }

    pub fn is_lifetime_marker(self) -> bool {
        matches!(self, Self::LifetimeStart | Self::LifetimeEnd)
    }
}
