//! How much storage each variable needs under a schedule: scalar expansion.
//!
//! The proof takes a variable to be private to each iteration of the loops around it. One cell
//! serves while those loops still run around all its uses. For any that do not, it needs a cell
//! for each iteration in flight, and only a tile can bound how many those are.

use smallvec::SmallVec;

use super::model::Nest;
use super::refusal::Refusal;
use super::schedule::{Kind, Located, Schedule};
use crate::ir::{Context, Type};

/// The most stack that one region's temporaries take.
pub const MAX_BYTES: u64 = 64 << 10;
/// The most that those of all the regions in a function take, since each has its own.
pub const MAX_BYTES_IN_FUNCTION: u64 = 256 << 10;

/// A loop whose iterations each get a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dimension {
    /// Which of the loops around the variable, from the outermost.
    pub level: usize,
    /// `Tiles` makes an array, and `Jam` that many variables.
    pub kind: Kind,
}

/// Whether a variable needs memory, rather than SSA values.
pub fn is_array(layout: &Layout) -> bool {
    layout.iter().any(|dimension| matches!(dimension.kind, Kind::Tiles(_)))
}

pub type Layout = SmallVec<[Dimension; 2]>;

/// The stack that a variable of this type takes.
pub fn stack_bytes(cx: &Context, ty: Type, layout: &Layout) -> Option<u64> {
    let cell = if is_array(layout) { cx.alloc_size(ty)? } else { 0 };
    Some(layout.iter().fold(cell, |size, dimension| size.saturating_mul(dimension.kind.width().into())))
}

/// The layout of each variable.
pub fn layouts(cx: &Context, nest: &Nest, schedule: &Schedule) -> Result<Vec<Layout>, Refusal> {
    let (located, mut bytes) = (schedule.located(), 0u64);
    let layout_of = |variable: usize| {
        let uses = |at: &&Located| nest.statements[at.leaf.statement].uses_variable(variable);
        let layout =
            layout(nest.variables[variable].depth, &located.iter().filter(uses).collect::<Vec<_>>())?;
        bytes = bytes.saturating_add(stack_bytes(cx, nest.variables[variable].ty, &layout)?);
        (bytes <= MAX_BYTES).then_some(layout)
    };
    let layouts = (0..nest.variables.len()).map(layout_of).zip(&nest.variables);
    layouts.map(|(layout, variable)| layout.ok_or(Refusal::Storage(variable.sample))).collect()
}

fn layout(depth: usize, users: &[&Located]) -> Option<Layout> {
    let Some(&first) = users.first() else { return Some(Layout::new()) };
    let shared = users.iter().map(|user| user.depth_shared_with(first)).min().unwrap_or(0);
    let mut innermost: SmallVec<[Option<Kind>; 8]> = smallvec::smallvec![None; depth];
    for band in &first.bands[..shared] {
        let agrees = |&level: &usize| {
            level < depth
                && users.iter().all(|user| user.leaf.placements[level] == first.leaf.placements[level])
        };
        let Some(level) = first.leaf.level_of(band.axis).filter(agrees) else { break };
        innermost[level] = Some(band.kind);
    }
    let dimensions =
        innermost.into_iter().enumerate().map(|(level, kind)| Some(Dimension { level, kind: kind? }));
    dimensions.filter(|dimension| dimension.is_none_or(|dimension| dimension.kind.is_strip())).collect()
}
