//! The memory that one instruction may touch.

use smallvec::SmallVec;

use super::Tags;
use crate::analysis::effects::{CallFacts, Effects, ModRef, argument_access};
use crate::ir::{Context, Function, Inst, Intrinsic, Ordering, Value};

/// Some bytes of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub pointer: Value,
    /// `None` stands for any bytes of the object, before or after the pointer.
    pub size: Option<u64>,
    pub tags: Tags,
}

impl Location {
    /// What a `load`, `store`, `cmpxchg` or `atomicrmw` accesses.
    pub fn of(cx: &Context, func: &Function, inst: Inst) -> Option<Self> {
        let (pointer, ty) = func.accessed(cx, inst)?;
        Some(Self { pointer, size: cx.store_size(ty), tags: Tags::of(cx, func[inst].attachments) })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Footprint {
    /// What it reaches through its operands.
    pub located: SmallVec<[(Location, ModRef); 1]>,
    /// Any memory at all, as for a fence.
    pub everything: ModRef,
    /// Any memory but the locals that do not escape.
    pub shared: ModRef,
    pub errno: ModRef,
    pub inaccessible: ModRef,
    /// What a call promises of all its accesses.
    pub tags: Tags,
}

impl Footprint {
    pub fn of(cx: &Context, func: &Function, inst: Inst) -> Self {
        let data = &func[inst];
        if data.opcode.is_call() {
            return Self::of_call(cx, func, inst);
        }
        let ordering = data.memory_access().and_then(|access| access.ordering);
        let failure_ordering = data.memory_access().and_then(|access| access.failure_ordering);
        let effects = Effects::of(cx, func, inst);
        match Location::of(cx, func, inst) {
            // Up to `monotonic`, an access is ordered only with others to its own location.
            Some(at) if ordering.max(failure_ordering) <= Some(Ordering::Monotonic) => {
                Self::at(at, ModRef::from_bits_truncate(effects.bits()))
            }
            _ if effects.touches_memory() => Self::barrier(),
            _ => Self::default(),
        }
    }

    pub fn at(location: Location, access: ModRef) -> Self {
        Self { located: [(location, access)].into(), ..Self::default() }
    }

    /// How it may access memory that its operands do not point to.
    pub fn unlocated(&self) -> ModRef {
        self.everything | self.shared | self.errno | self.inaccessible
    }

    /// How it may access any memory.
    pub fn any(&self) -> ModRef {
        self.located.iter().fold(self.unlocated(), |all, entry| all | entry.1)
    }

    fn barrier() -> Self {
        Self { everything: ModRef::all(), ..Self::default() }
    }

    fn of_call(cx: &Context, func: &Function, call: Inst) -> Self {
        let (facts, intrinsic) = (CallFacts::of(cx, func, call), func.intrinsic(cx, call));
        if facts.returns_twice || intrinsic == Some(Intrinsic::StackRestore) {
            return Self::barrier();
        }
        let (memory, tags) = (facts.memory, Tags::of(cx, func[call].attachments));
        let (errno, inaccessible) = (memory.errno, memory.inaccessible);
        let mut footprint = Self { shared: memory.other, errno, inaccessible, tags, ..Self::default() };
        let args = func.call_args(cx, call);
        let length = args.get(2).filter(|_| intrinsic.is_some_and(Intrinsic::fills_memory));
        let size = length.and_then(|&length| cx.as_int(length)?.to_u64());
        for (index, &pointer) in args.iter().enumerate() {
            let ty = func.type_of(cx, pointer);
            if cx.address_space(ty).is_some() {
                let access = argument_access(cx, func, call, &facts, index);
                footprint
                    .located
                    .extend((!access.is_empty()).then_some((Location { pointer, size, tags }, access)));
            } else if cx.address_space(cx.scalar_type(ty)).is_some() {
                footprint.everything |= memory.argument;
            } else if cx.element_type(cx.scalar_type(ty), 0).is_some() {
                // An aggregate may hold pointers, which escaped when they were put in it.
                footprint.shared |= memory.argument;
            }
        }
        footprint
    }
}
