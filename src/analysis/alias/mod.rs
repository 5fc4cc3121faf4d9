//! Whether two accesses may touch the same memory.
//!
//! The evidence, in the order in which it is tried: offsets from one base, distinct objects,
//! locals that do not escape, type-based tags, and scopes. As in LLVM, `noalias` says nothing of
//! memory that is only read, so two reads that are said to be apart may not be.

mod address;
mod footprint;
mod objects;
mod tags;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use address::Address;
pub use footprint::{Footprint, Location};
pub(crate) use objects::argument_attribute;
pub use objects::{Origin, is_captured_by, object_extent, underlying_object};
pub use tags::{Tags, common_type_tag};

use super::effects::ModRef;
use super::{Loop, Loops};
use crate::ir::{Block, ConstKind, Context, Function, Inst, Intrinsic, Md, MdOperand, Value};

/// A local with this many uses counts as escaping.
const MAX_USES: usize = 20_000;
/// The widest `int` of any target.
const ERRNO_BYTES: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alias {
    No,
    May,
    /// They overlap, but are not the same bytes.
    Partial,
    /// The same bytes.
    Must,
}

/// How far apart in time two accesses may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Horizon {
    /// Each value that both use is the same for both.
    Moment,
    /// In any two iterations of one run of this loop.
    Loop(Loop),
    /// In any iterations of all the loops around them.
    AllLoops,
}

/// What is worked out once for each pointer.
struct Pointer {
    address: Address,
    objects: SmallVec<[(Value, Origin); 2]>,
    is_constant: bool,
}

/// The analysis of one function. It stays true while instructions move within the same loops or
/// out of them, are erased, or are replaced by equal values.
pub struct Aliases<'a> {
    cx: &'a Context,
    loops: Rc<Loops>,
    pointers: RefCell<FxHashMap<Value, Rc<Pointer>>>,
    escapes: RefCell<FxHashMap<Value, bool>>,
    scope_declarations: OnceCell<FxHashMap<Md, Vec<Block>>>,
}

impl<'a> Aliases<'a> {
    /// Cheap: all the work is done on demand.
    pub fn new(cx: &'a Context, loops: Rc<Loops>) -> Self {
        let (pointers, escapes) = Default::default();
        Self { cx, loops, pointers, escapes, scope_declarations: OnceCell::new() }
    }

    /// Compares two locations at one moment.
    pub fn alias(&self, func: &Function, first: &Location, second: &Location) -> Alias {
        self.alias_within(func, first, second, Horizon::Moment)
    }

    /// How `inst` may access `location`, at one moment.
    pub fn mod_ref(&self, func: &Function, inst: Inst, location: &Location) -> ModRef {
        self.access_to(func, &Footprint::of(self.cx, func, inst), location, Horizon::Moment)
    }

    /// Whether two instructions never touch the same byte, whichever iterations of the loops
    /// around them each runs in.
    pub fn never_overlap(&self, func: &Function, first: Inst, second: Inst) -> bool {
        let [first, second] = [first, second].map(|inst| Footprint::of(self.cx, func, inst));
        self.access_to_any(func, &first, &second, ModRef::all(), Horizon::AllLoops).is_empty()
    }

    /// Whether one of the two may write what the other reads or writes.
    pub fn may_conflict(
        &self,
        func: &Function,
        first: &Footprint,
        second: &Footprint,
        horizon: Horizon,
    ) -> bool {
        self.access_to_any(func, first, second, ModRef::READ, horizon).contains(ModRef::WRITE)
            || !self.access_to_any(func, first, second, ModRef::WRITE, horizon).is_empty()
    }

    pub fn alias_within(
        &self,
        func: &Function,
        first: &Location,
        second: &Location,
        horizon: Horizon,
    ) -> Alias {
        let (left, right) = (self.pointer(func, first.pointer), self.pointer(func, second.pointer));
        let is_stable = |value| self.is_stable(func, value, horizon);
        if let (Some(size), Some(other_size)) = (first.size, second.size)
            && left.address.base == right.address.base
            && is_stable(left.address.base)
        {
            match left.address.overlap(size, &right.address, other_size, is_stable) {
                Alias::May => {}
                certain => return certain,
            }
        }
        let objects_differ = left.objects.iter().all(|&one| {
            right.objects.iter().all(|&other| {
                self.are_distinct(func, one, other)
                    || objects::cannot_hold(self.cx, func, one.0, second.size)
                    || objects::cannot_hold(self.cx, func, other.0, first.size)
            })
        });
        if objects_differ || self.tags_differ(func, first.tags, second.tags, horizon) {
            Alias::No
        } else {
            Alias::May
        }
    }

    /// How an instruction with this footprint may access `location`.
    pub fn access_to(
        &self,
        func: &Function,
        footprint: &Footprint,
        location: &Location,
        horizon: Horizon,
    ) -> ModRef {
        let mut access = footprint.everything;
        if !(footprint.shared | footprint.errno).is_empty()
            && !self.tags_differ(func, footprint.tags, location.tags, horizon)
        {
            let objects = &self.pointer(func, location.pointer).objects;
            if objects.iter().any(|&(object, origin)| origin != Origin::Local || self.escapes(func, object)) {
                access |= footprint.shared;
            }
            if location.size.is_none_or(|size| size <= ERRNO_BYTES)
                && objects.iter().any(|entry| entry.1 != Origin::Local)
            {
                access |= footprint.errno;
            }
        }
        for (at, how) in &footprint.located {
            if !access.contains(*how) && self.alias_within(func, at, location, horizon) != Alias::No {
                access |= *how;
            }
        }
        if access.contains(ModRef::WRITE) && self.is_constant(func, location) {
            access & ModRef::READ
        } else {
            access
        }
    }

    /// How `footprint` may access the memory that `other` accesses in one of these `ways`.
    pub fn access_to_any(
        &self,
        func: &Function,
        footprint: &Footprint,
        other: &Footprint,
        ways: ModRef,
        horizon: Horizon,
    ) -> ModRef {
        let mut access = ModRef::empty();
        for (location, _) in other.located.iter().filter(|entry| entry.1.intersects(ways)) {
            access |= self.access_to(func, footprint, location, horizon);
        }
        if !other.unlocated().intersects(ways) {
            return access;
        }
        let unlocated = Footprint { located: SmallVec::new(), ..*other };
        for (location, how) in &footprint.located {
            if self.access_to(func, &unlocated, location, horizon).intersects(ways) {
                access |= *how;
            }
        }
        let pairs = [
            (footprint.unlocated(), other.everything),
            (footprint.shared | footprint.errno, other.shared | other.errno),
            (footprint.inaccessible, other.inaccessible),
        ];
        pairs
            .iter()
            .filter(|pair| pair.1.intersects(ways))
            .fold(access | footprint.everything, |all, pair| all | pair.0)
    }

    /// Whether nothing writes to `location` while the function runs.
    pub fn is_constant(&self, func: &Function, location: &Location) -> bool {
        self.pointer(func, location.pointer).is_constant || location.tags.is_immutable(self.cx)
    }

    /// Whether other code may get hold of an object whose origin is [`Origin::Local`].
    pub fn escapes(&self, func: &Function, object: Value) -> bool {
        *self
            .escapes
            .borrow_mut()
            .entry(object)
            .or_insert_with(|| is_captured_by(self.cx, func, object, MAX_USES, |_| true))
    }

    fn pointer(&self, func: &Function, pointer: Value) -> Rc<Pointer> {
        let cx = self.cx;
        let describe = || {
            let objects = objects::underlying_objects(cx, func, pointer);
            Rc::new(Pointer {
                address: Address::of(cx, func, pointer),
                is_constant: objects.iter().all(|&object| objects::is_constant(cx, func, object)),
                objects: objects.iter().map(|&object| (object, Origin::of(cx, func, object))).collect(),
            })
        };
        self.pointers.borrow_mut().entry(pointer).or_insert_with(describe).clone()
    }

    fn are_distinct(&self, func: &Function, first: (Value, Origin), second: (Value, Origin)) -> bool {
        use Origin::*;
        match (first, second) {
            _ if first.0 == second.0 => false,
            ((_, Local), (_, Local | Global | Caller)) | ((_, Global | Caller), (_, Local)) => true,
            ((_, Global), (_, Global)) => true,
            // A load that has been erased may have been replaced by the local itself.
            ((local, Local), (Value::Inst(source), Escaped))
            | ((Value::Inst(source), Escaped), (local, Local)) => {
                func.has_inst(source) && !self.escapes(func, local)
            }
            _ => false,
        }
    }

    fn tags_differ(&self, func: &Function, first: Tags, second: Tags, horizon: Horizon) -> bool {
        // A declaration opens its scope afresh each time that it runs.
        let holds = |scope| {
            horizon == Horizon::Moment || {
                let declarations = self.scope_declarations.get_or_init(|| scope_declarations(self.cx, func));
                declarations
                    .get(&scope)
                    .is_none_or(|blocks| !blocks.iter().any(|&block| self.repeats(block, horizon)))
            }
        };
        first.types_differ(self.cx, second)
            || first.is_excluded_by(self.cx, second, holds)
            || second.is_excluded_by(self.cx, first, holds)
    }

    /// Whether `value` is the same each time that it is read within the horizon.
    fn is_stable(&self, func: &Function, value: Value, horizon: Horizon) -> bool {
        match value {
            Value::Inst(inst) => func.has_inst(inst) && !self.repeats(func.block_of(inst), horizon),
            _ => self.cx.const_kind(value) != Some(&ConstKind::Undef),
        }
    }

    fn repeats(&self, block: Block, horizon: Horizon) -> bool {
        match horizon {
            Horizon::Moment => false,
            Horizon::Loop(lp) => self.loops.contains(lp, block),
            Horizon::AllLoops => self.loops.loop_of(block).is_some(),
        }
    }
}

/// The blocks in which each scope is declared.
fn scope_declarations(cx: &Context, func: &Function) -> FxHashMap<Md, Vec<Block>> {
    let mut declarations = FxHashMap::<Md, Vec<Block>>::default();
    for inst in func.all_insts().filter(|&inst| func.intrinsic(cx, inst) == Some(Intrinsic::NoAliasScopeDecl))
    {
        let argument = func.call_args(cx, inst).first().and_then(|&list| cx.const_kind(list));
        if let Some(&ConstKind::Metadata(MdOperand::Node(list))) = argument {
            tags::nodes(cx, list)
                .for_each(|scope| declarations.entry(scope).or_default().push(func.block_of(inst)));
        }
    }
    declarations
}
