//! The opcode table.

use super::keywords;

keywords! {
    /// What an instruction does. Operands are in the order of the text, except as follows.
    ///
    /// | Opcode | Operands |
    /// |---|---|
    /// | `br` | target; or condition, target if true, target if false |
    /// | `switch` | value, default, then each case's constant and target |
    /// | `call` | callee, arguments, bundle operands |
    /// | `invoke`, `callbr` | as `call`, then the successors |
    /// | `phi` | each incoming value and its block |
    /// | `alloca` | the element count, always |
    /// | `landingpad` | the clauses; one of array type is a filter |
    /// | a debug record | the location's values, then the address of a `#dbg_assign` |
    Opcode {
        Ret = "ret",
        Br = "br",
        Switch = "switch",
        IndirectBr = "indirectbr",
        Invoke = "invoke",
        CallBr = "callbr",
        Resume = "resume",
        CatchSwitch = "catchswitch",
        CatchRet = "catchret",
        CleanupRet = "cleanupret",
        Unreachable = "unreachable",

        Add = "add",
        Sub = "sub",
        Mul = "mul",
        UDiv = "udiv",
        SDiv = "sdiv",
        URem = "urem",
        SRem = "srem",
        Shl = "shl",
        LShr = "lshr",
        AShr = "ashr",
        And = "and",
        Or = "or",
        Xor = "xor",
        FAdd = "fadd",
        FSub = "fsub",
        FMul = "fmul",
        FDiv = "fdiv",
        FRem = "frem",

        Trunc = "trunc",
        ZExt = "zext",
        SExt = "sext",
        FPTrunc = "fptrunc",
        FPExt = "fpext",
        FPToUI = "fptoui",
        FPToSI = "fptosi",
        UIToFP = "uitofp",
        SIToFP = "sitofp",
        PtrToInt = "ptrtoint",
        PtrToAddr = "ptrtoaddr",
        IntToPtr = "inttoptr",
        BitCast = "bitcast",
        AddrSpaceCast = "addrspacecast",

        Alloca = "alloca",
        Load = "load",
        Store = "store",
        Fence = "fence",
        CmpXchg = "cmpxchg",
        AtomicRmw = "atomicrmw",
        Gep = "getelementptr",

        FNeg = "fneg",
        ICmp = "icmp",
        FCmp = "fcmp",
        Phi = "phi",
        Select = "select",
        Freeze = "freeze",
        Call = "call",
        VaArg = "va_arg",
        ExtractElement = "extractelement",
        InsertElement = "insertelement",
        ShuffleVector = "shufflevector",
        ExtractValue = "extractvalue",
        InsertValue = "insertvalue",
        LandingPad = "landingpad",
        CatchPad = "catchpad",
        CleanupPad = "cleanuppad",
        Debug = "#dbg",
    }
}

impl Opcode {
    pub fn is_terminator(self) -> bool {
        self <= Self::Unreachable
    }

    pub fn is_binary(self) -> bool {
        (Self::Add..=Self::FRem).contains(&self)
    }

    pub fn is_cast(self) -> bool {
        (Self::Trunc..=Self::AddrSpaceCast).contains(&self)
    }

    pub fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::Invoke | Self::CallBr)
    }

    /// Whether it must come first after the phis of a block that only unwinding reaches.
    pub fn is_eh_pad(self) -> bool {
        matches!(self, Self::LandingPad | Self::CatchPad | Self::CleanupPad | Self::CatchSwitch)
    }

    pub fn is_integer_division(self) -> bool {
        (Self::UDiv..=Self::SRem).contains(&self)
    }

    pub fn is_commutative(self) -> bool {
        matches!(self, Self::Add | Self::Mul | Self::And | Self::Or | Self::Xor | Self::FAdd | Self::FMul)
    }
}
