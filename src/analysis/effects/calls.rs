//! What a call may do, from its attributes in old and new spellings and from known names.

use super::library::is_math_call;
use super::{Effects, ModRef};
use crate::ir::{AttrSet, AttributeValue, ConstKind, Context, Function, Inst, Intrinsic, Value};

/// How a call may access each kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallMemory {
    /// What is reached through its pointer arguments.
    pub argument: ModRef,
    /// What no code of this module can address.
    pub inaccessible: ModRef,
    pub errno: ModRef,
    pub other: ModRef,
}

impl CallMemory {
    const NONE: Self = Self::uniform(ModRef::empty());
    const ARGUMENT: Self = Self { argument: ModRef::all(), ..Self::NONE };
    const INACCESSIBLE: Self = Self { inaccessible: ModRef::all(), ..Self::NONE };

    const fn uniform(access: ModRef) -> Self {
        Self { argument: access, inaccessible: access, errno: access, other: access }
    }

    /// How it may access any memory at all.
    pub fn any(self) -> ModRef {
        self.argument | self.inaccessible | self.errno | self.other
    }

    fn combine(self, with: Self, join: fn(ModRef, ModRef) -> ModRef) -> Self {
        Self {
            argument: join(self.argument, with.argument),
            inaccessible: join(self.inaccessible, with.inaccessible),
            errno: join(self.errno, with.errno),
            other: join(self.other, with.other),
        }
    }

    /// Reads the inside of `memory(...)`, where a default comes before the named kinds.
    fn parse(text: &[u8]) -> Self {
        let mut memory = Self::NONE;
        for entry in text.split(|&byte| byte == b',') {
            let mut words = entry.rsplit(|&byte| byte == b':').map(<[u8]>::trim_ascii);
            let access = match words.next() {
                Some(b"none") => ModRef::empty(),
                Some(b"read") => ModRef::READ,
                Some(b"write") => ModRef::WRITE,
                _ => ModRef::all(),
            };
            match words.next() {
                None => memory = Self::uniform(access),
                Some(b"argmem") => memory.argument = access,
                Some(b"inaccessiblemem") => memory.inaccessible = access,
                Some(b"errnomem") => memory.errno = access,
                Some(kind) if kind.starts_with(b"target_mem") => memory.inaccessible |= access,
                Some(_) => memory = memory.combine(Self::uniform(access), ModRef::union),
            }
        }
        memory
    }
}

/// All that is known of a call as a whole.
#[derive(Clone, Copy, Debug)]
pub struct CallFacts {
    pub memory: CallMemory,
    pub may_throw: bool,
    pub may_not_return: bool,
    pub may_synchronise: bool,
    /// Convergent, or assembly with side effects: it must run exactly where it stands.
    pub is_pinned: bool,
    pub returns_twice: bool,
    pub is_speculatable: bool,
    /// It claims to write only so that it stays in place.
    is_marker: bool,
}

impl CallFacts {
    const UNKNOWN: Self = Self {
        memory: CallMemory::uniform(ModRef::all()),
        may_throw: true,
        may_not_return: true,
        may_synchronise: true,
        is_pinned: false,
        returns_twice: false,
        is_speculatable: false,
        is_marker: false,
    };

    pub fn of(cx: &Context, func: &Function, call: Inst) -> Self {
        let intrinsic = func.intrinsic(cx, call);
        if let Some(facts) = intrinsic.and_then(|known| Self::of_intrinsic(known, func.call_args(cx, call))) {
            return facts;
        }
        let errno = CallMemory { errno: ModRef::WRITE, ..CallMemory::NONE };
        let mut facts = if is_math_call(cx, func, call) { Self::touching(errno) } else { Self::UNKNOWN };
        for list in func.call_attributes(cx, call) {
            facts.learn(cx, cx[list].function);
        }
        if let Some(&ConstKind::InlineAsm(text)) = cx.const_kind(func.operand(call, 0)) {
            facts.is_pinned |= cx[text].starts_with(b"asm sideeffect");
        }
        for bundle in func[call].call_site().iter().flat_map(|&site| &cx[site].bundles) {
            let access = match &cx[bundle.tag] {
                b"funclet" | b"ptrauth" | b"kcfi" | b"convergencectrl" => ModRef::empty(),
                b"deopt" => ModRef::READ,
                _ => ModRef::all(),
            };
            facts.memory = facts.memory.combine(CallMemory::uniform(access), ModRef::union);
            facts.is_speculatable = false;
        }
        facts
    }

    pub fn effects(&self) -> Effects {
        let memory = self.memory;
        let mut effects = Effects::from(memory.any());
        // Synchronising counts as a write, so a call that only reads cannot do it.
        let synchronises = self.may_synchronise && memory.any().contains(ModRef::WRITE);
        let shows = memory.inaccessible.contains(ModRef::WRITE) && !self.is_marker;
        effects.set(Effects::ORDERED, synchronises || shows || self.is_pinned || self.returns_twice);
        effects.set(Effects::MAY_THROW, self.may_throw);
        effects.set(Effects::MAY_NOT_RETURN, self.may_not_return);
        effects
    }

    /// A call that does nothing but access this memory.
    fn touching(memory: CallMemory) -> Self {
        Self { memory, may_throw: false, may_not_return: false, may_synchronise: false, ..Self::UNKNOWN }
    }

    fn of_intrinsic(intrinsic: Intrinsic, args: &[Value]) -> Option<Self> {
        use Intrinsic::*;
        let touching = Self::touching;
        let pure = touching(CallMemory::NONE);
        Some(match intrinsic {
            Assume | Expect | ExpectWithProbability | DoNothing => pure,
            LifetimeStart | LifetimeEnd => touching(CallMemory::ARGUMENT),
            NoAliasScopeDecl => Self { is_marker: true, ..touching(CallMemory::INACCESSIBLE) },
            SideEffect => touching(CallMemory::INACCESSIBLE),
            Trap => Self { may_not_return: true, ..touching(CallMemory::INACCESSIBLE) },
            MemCpy | MemCpyInline | MemMove | MemSet | MemSetInline => {
                let volatile = args.last() != Some(&Value::FALSE);
                Self { is_pinned: volatile, may_not_return: volatile, ..touching(CallMemory::ARGUMENT) }
            }
            _ if intrinsic.is_arithmetic() => Self { is_speculatable: true, ..pure },
            _ => return None,
        })
    }

    fn learn(&mut self, cx: &Context, attributes: AttrSet) {
        for attribute in &cx[attributes] {
            let mut limit = |to| self.memory = self.memory.combine(to, ModRef::intersection);
            match (&cx[attribute.name], attribute.value) {
                (_, AttributeValue::Quoted(_)) => {}
                (b"memory", AttributeValue::Text(text)) => limit(CallMemory::parse(&cx[text])),
                (b"readnone", _) => limit(CallMemory::NONE),
                (b"readonly", _) => limit(CallMemory::uniform(ModRef::READ)),
                (b"writeonly", _) => limit(CallMemory::uniform(ModRef::WRITE)),
                (b"argmemonly", _) => limit(CallMemory::ARGUMENT),
                (b"inaccessiblememonly", _) => limit(CallMemory::INACCESSIBLE),
                (b"inaccessiblemem_or_argmemonly", _) => {
                    limit(CallMemory { argument: ModRef::all(), ..CallMemory::INACCESSIBLE });
                }
                (b"nounwind", _) => self.may_throw = false,
                (b"willreturn", _) => self.may_not_return = false,
                (b"nosync", _) => self.may_synchronise = false,
                (b"convergent", _) => self.is_pinned = true,
                (b"returns_twice", _) => self.returns_twice = true,
                (b"speculatable", _) => (self.is_speculatable, self.may_not_return) = (true, false),
                _ => {}
            }
        }
    }
}

/// The attribute `name` of argument `index`, on the call or on its callee.
fn param_attribute(
    cx: &Context,
    func: &Function,
    call: Inst,
    index: usize,
    name: &str,
) -> Option<AttributeValue> {
    func.call_attributes(cx, call).find_map(|list| cx.attribute(cx[list].param(index), name))
}

/// The attribute `name` of the result, on the call or on its callee.
pub(crate) fn result_attribute(
    cx: &Context,
    func: &Function,
    call: Inst,
    name: &str,
) -> Option<AttributeValue> {
    func.call_attributes(cx, call).find_map(|list| cx.attribute(cx[list].result, name))
}

/// How a call with these facts may access memory through its argument `index`.
pub fn argument_access(cx: &Context, func: &Function, call: Inst, facts: &CallFacts, index: usize) -> ModRef {
    let has = |name| param_attribute(cx, func, call, index, name).is_some();
    let allowed = match func.intrinsic(cx, call) {
        Some(intrinsic) if intrinsic.fills_memory() && index > 0 => ModRef::READ,
        Some(intrinsic) if intrinsic.fills_memory() => ModRef::WRITE,
        // The caller makes the copy, whatever the callee does.
        _ if has("byval") => return ModRef::READ,
        _ if has("readnone") => ModRef::empty(),
        _ if has("readonly") => ModRef::READ,
        _ if has("writeonly") => ModRef::WRITE,
        _ => ModRef::all(),
    };
    allowed & facts.memory.argument
}

/// Whether the callee may keep or return a pointer with which argument `index` can be accessed.
pub fn may_capture_argument(cx: &Context, func: &Function, call: Inst, index: usize) -> bool {
    if func.intrinsic(cx, call).is_some_and(|known| known.fills_memory() || known.is_lifetime_marker()) {
        return false;
    }
    let attribute = |name| param_attribute(cx, func, call, index, name);
    match attribute("captures") {
        _ if attribute("returned").is_some() => true,
        Some(AttributeValue::Text(text)) => memchr::memmem::find(&cx[text], b"provenance").is_some(),
        _ => attribute("nocapture").is_none() && attribute("byval").is_none(),
    }
}
