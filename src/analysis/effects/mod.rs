//! What an instruction does besides yielding a value. What is not understood is the worst case.

mod calls;
mod library;
mod speculation;

use bitflags::bitflags;

pub(crate) use calls::result_attribute;
pub use calls::{CallFacts, CallMemory, argument_access, may_capture_argument};
pub use speculation::{is_dereferenceable, is_speculatable, speculated};

use crate::ir::{ConstKind, Context, Flags, Function, Inst, Intrinsic, Opcode, Ordering, Value};

bitflags! {
    /// An instruction with none of these may still be undefined for some operands, as a division
    /// and `llvm.assume` are: ask [`is_speculatable`] before running it on a new path.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Effects: u8 {
        const READS = 1;
        /// A load that is volatile or more than `unordered` counts as a write too.
        const WRITES = 1 << 1;
        const MAY_THROW = 1 << 2;
        const MAY_NOT_RETURN = 1 << 3;
        /// Volatile, atomic, a fence, convergent, or a call that may synchronise or do I/O.
        const ORDERED = 1 << 4;
    }
}

bitflags! {
    /// How some memory may be accessed.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ModRef: u8 {
        const READ = Effects::READS.bits();
        const WRITE = Effects::WRITES.bits();
    }
}

impl From<ModRef> for Effects {
    fn from(access: ModRef) -> Self {
        Self::from_bits_retain(access.bits())
    }
}

impl Effects {
    pub fn of(cx: &Context, func: &Function, inst: Inst) -> Self {
        let data = &func[inst];
        let barrier = Self::READS | Self::WRITES | Self::ORDERED;
        let volatile = data.flags.contains(Flags::VOLATILE);
        let ordering = data.memory_access().and_then(|access| access.ordering);
        match data.opcode {
            Opcode::Load | Opcode::Store => {
                let plain = if data.opcode == Opcode::Load { Self::READS } else { Self::WRITES };
                match ordering {
                    _ if volatile && data.opcode == Opcode::Store => barrier | Self::MAY_NOT_RETURN,
                    None if !volatile => plain,
                    Some(Ordering::Unordered) if !volatile => plain | Self::ORDERED,
                    _ => barrier,
                }
            }
            Opcode::CmpXchg | Opcode::AtomicRmw if volatile => barrier | Self::MAY_NOT_RETURN,
            Opcode::Fence | Opcode::CmpXchg | Opcode::AtomicRmw => barrier,
            Opcode::VaArg => Self::READS | Self::WRITES,
            Opcode::Call | Opcode::Invoke | Opcode::CallBr => CallFacts::of(cx, func, inst).effects(),
            Opcode::CatchPad | Opcode::CatchRet => Self::all(),
            Opcode::Resume | Opcode::CatchSwitch | Opcode::CleanupRet => Self::MAY_THROW,
            Opcode::Unreachable => Self::MAY_NOT_RETURN,
            _ => Self::empty(),
        }
    }

    pub fn touches_memory(self) -> bool {
        self.intersects(Self::READS | Self::WRITES)
    }

    /// Whether control may fail to reach the next instruction.
    pub fn may_leave(self) -> bool {
        self.intersects(Self::MAY_THROW | Self::MAY_NOT_RETURN)
    }
}

/// Whether nothing uses `inst` and erasing it changes nothing.
pub fn is_trivially_dead(cx: &Context, func: &Function, inst: Inst) -> bool {
    !func.is_used(inst) && is_removable(cx, func, inst)
}

/// Whether `inst` matters only through its result.
pub fn is_removable(cx: &Context, func: &Function, inst: Inst) -> bool {
    let opcode = func[inst].opcode;
    if opcode.is_terminator() || opcode.is_eh_pad() || opcode == Opcode::Debug {
        return false;
    }
    match func.intrinsic(cx, inst) {
        Some(Intrinsic::Assume) => func.operands(inst)[1..] == [Value::TRUE],
        Some(Intrinsic::StackSave) => true,
        Some(marker) if marker.is_lifetime_marker() => {
            let object = func.call_args(cx, inst).last().and_then(|&object| cx.const_kind(object));
            matches!(object, Some(ConstKind::Undef | ConstKind::Poison))
        }
        _ if opcode == Opcode::Load => !Effects::of(cx, func, inst).contains(Effects::WRITES),
        _ => Effects::READS.contains(Effects::of(cx, func, inst)),
    }
}
