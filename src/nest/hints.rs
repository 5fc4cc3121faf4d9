//! What a loop's metadata asks of the nest transformations, and what of it outlasts them.

use crate::analysis::loop_metadata::{derive_id, flag, integer, make_property, property};
use crate::ir::{Context, Int, Md, MdOperand};

/// Marks the loops that run when a run-time test fails, so that no pass versions them again.
pub const FALLBACK: &str = "rustopt.loop.fallback";

/// The properties that ask something of LLVM's later passes, and that hold for any order.
const LASTING_PROPERTIES: [&str; 5] = [
    "llvm.loop.mustprogress",
    "llvm.loop.unroll.",
    "llvm.loop.vectorize.",
    "llvm.loop.interleave.",
    "llvm.loop.disable_nonforced",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transformation {
    Fusion,
    Interchange,
    Distribution,
    Jam,
    Tiling,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Hints {
    only_forced: bool,
    interchange: Option<bool>,
    distribute: Option<bool>,
    jam: Option<bool>,
    pub jam_count: Option<u32>,
}

impl Hints {
    pub fn of(cx: &Context, id: Option<Md>) -> Self {
        let Some(id) = id else { return Self::default() };
        let is_on = |name| flag(cx, id, name) == Some(true);
        let jam_count =
            integer(cx, id, "llvm.loop.unroll_and_jam.count").and_then(|count| count.try_into().ok());
        let jam = if is_on("llvm.loop.unroll_and_jam.disable") {
            Some(false)
        } else {
            jam_count.map(|count| count > 1).or(flag(cx, id, "llvm.loop.unroll_and_jam.enable"))
        };
        Self {
            only_forced: is_on("llvm.loop.disable_nonforced"),
            interchange: flag(cx, id, "llvm.loop.interchange.enable"),
            distribute: flag(cx, id, "llvm.loop.distribute.enable"),
            jam,
            jam_count,
        }
    }

    pub fn allows(&self, transformation: Transformation) -> bool {
        self.request(transformation).unwrap_or(!self.only_forced)
    }

    pub fn forces(&self, transformation: Transformation) -> bool {
        self.request(transformation) == Some(true)
    }

    fn request(&self, transformation: Transformation) -> Option<bool> {
        match transformation {
            Transformation::Interchange => self.interchange,
            Transformation::Distribution => self.distribute,
            Transformation::Jam => self.jam,
            Transformation::Fusion | Transformation::Tiling => None,
        }
    }
}

/// The id of a loop that runs the iterations of these: what they all agree on, and is still true.
pub fn merged_id(cx: &Context, sources: &[Option<Md>]) -> Option<Md> {
    let first = sources[0]?;
    let is_stale = |name: &[u8]| {
        let name = String::from_utf8_lossy(name);
        let differs =
            |id: &Option<Md>| id.and_then(|id| property(cx, id, &name)) != property(cx, first, &name);
        !LASTING_PROPERTIES.iter().any(|prefix| name.starts_with(prefix)) || sources.iter().any(differs)
    };
    Some(derive_id(cx, Some(first), is_stale, &[]))
}

/// The id of a loop that makes too few trips for LLVM to unroll or vectorise it.
pub fn short_loop_id(cx: &Context, source: Option<Md>) -> Md {
    let one = [MdOperand::Const(cx.int_constant(Int::new(32, 1)))];
    let plain = [
        ("llvm.loop.unroll.disable", &[][..]),
        ("llvm.loop.vectorize.width", &one),
        ("llvm.loop.interleave.count", &one),
    ];
    derive_id(cx, source, |_| true, &plain.map(|(name, operands)| make_property(cx, name, operands)))
}
