//! The cycles that loops take when their data is in the first cache, as `clang -O3` compiles them.
//!
//! An iteration takes as long as its busiest port or its longest recurrence. What does not change
//! in a loop is hoisted, and equal addresses in unrolled copies are accessed once.

use smallvec::SmallVec;

use super::streams::{Stream, Stride};
use super::work::{Carrier, Levels, Port};
use super::{Placed, Pricing};
use crate::ir::Inst;
use crate::nest::poly::Var;
use crate::nest::schedule::{Band, Kind, Node};

/// LLVM unrolls loops with constant counts completely, up to about this many copies.
const FULL_UNROLL_COPIES: f64 = 40.0;
/// How many addresses can stay in registers.
const ADDRESS_REGISTERS: f64 = 12.0;
/// A load this few iterations behind a store misses store forwarding, so LLVM does not vectorise.
const FORWARDING_ITERATIONS: f64 = 32.0;
/// Where skewed or triangular copies start and end, each is tested in as many iterations as there are copies.
const EDGE_CYCLES: f64 = 3.0;

/// A statement in a loop's body, with the axes along which it is unrolled there.
struct Member<'a> {
    placed: &'a Placed,
    copies: SmallVec<[(Var, f64); 2]>,
}

impl Member<'_> {
    /// How many of its copies differ, for something that changes along the axes that `varies` accepts.
    fn distinct(&self, varies: impl Fn(Var) -> bool) -> f64 {
        self.copies.iter().filter(|copy| varies(copy.0)).map(|copy| copy.1).product()
    }

    fn has(&self, levels: Levels, axis: Var) -> bool {
        self.placed.leaf.level_of(axis).is_some_and(|level| levels >> level & 1 != 0)
    }
}

/// The cycles that one iteration keeps each port busy.
#[derive(Clone, Copy, Default)]
struct Ports {
    loads: f64,
    stores: f64,
    arithmetic: f64,
    divider: f64,
}

impl Ports {
    fn access(&mut self, writes: bool, count: f64) {
        *(if writes { &mut self.stores } else { &mut self.loads }) += count * if writes { 1.0 } else { 0.5 };
    }

    fn cycles(self) -> f64 {
        let all = self.loads + self.stores + self.arithmetic;
        [self.loads, self.stores, self.arithmetic, self.divider].into_iter().fold(0.3 + 0.5 * all, f64::max)
    }
}

#[derive(Default)]
struct Tally {
    scalar: Ports,
    vector: Ports,
    /// Once for each run of the loop.
    hoisted: f64,
    latency: f64,
    registers: f64,
    addresses: f64,
    stays_scalar: bool,
}

impl<'a> Pricing<'a> {
    pub(super) fn compute<'n>(&self, nodes: &'n [Node], around: &mut Vec<&'n Band>) -> f64 {
        let bands = nodes.iter().filter_map(Node::as_band);
        bands.map(|band| self.loop_cycles(band, around)).sum()
    }

    fn loop_cycles<'n>(&self, band: &'n Band, around: &mut Vec<&'n Band>) -> f64 {
        let iterations = self.iterations(band, around);
        around.push(band);
        let (mut members, mut inner) = (Vec::new(), 0.0);
        for node in &band.body {
            match node {
                Node::Band(child) if self.copies_made(child, around).is_none() => {
                    inner += self.loop_cycles(child, around)
                }
                _ => self.flatten(node, &SmallVec::new(), around, &mut members),
            }
        }
        around.pop();
        let widest = members
            .iter()
            .map(|member| self.model.work[member.placed.leaf.statement].widest_bytes)
            .fold(1.0, f64::max);
        let lanes = (self.model.target.vector_bytes / widest).max(1.0);
        let tally = self.tally(band.axis, &members, lanes);
        let scalar = tally.scalar.cycles().max(tally.latency);
        let mut own = iterations * scalar;
        if inner == 0.0 && band.kind == Kind::Points && !tally.stays_scalar {
            // Narrower vectors and then scalar code finish what whole vectors leave over.
            own = own.min(
                8.0 + iterations / lanes * tally.vector.cycles() + (lanes / 4.0).min(iterations) * scalar,
            );
        }
        let copies = members.iter().map(|member| member.distinct(|_| true)).fold(0.0, f64::max);
        let edge = if band.is_ragged() { EDGE_CYCLES * copies * copies } else { 0.0 };
        4.0 + edge + tally.hoisted + own + iterations * inner
    }

    pub(super) fn vectorises(&self, axis: Var, body: &[Node]) -> bool {
        let mut members = Vec::new();
        body.iter().for_each(|node| self.flatten(node, &SmallVec::new(), &[], &mut members));
        !self.tally(axis, &members, 1.0).stays_scalar
    }

    /// How many copies of its statements a band becomes, if it is no loop in the machine code.
    fn copies_made<'n>(&self, band: &'n Band, around: &mut Vec<&'n Band>) -> Option<f64> {
        let is_constant = || {
            band.leaves().all(|leaf| self.model.trips[leaf.on(band.axis).counter.index()].fixed().is_some())
        };
        if band.kind != Kind::Unrolled && (band.kind != Kind::Points || !is_constant()) {
            return None;
        }
        let mut inner = 1.0f64;
        for child in band.body.iter().filter_map(Node::as_band) {
            inner = inner.max(self.copies_made(child, around)?);
        }
        Some(inner * self.iterations(band, around))
            .filter(|&copies| band.kind == Kind::Unrolled || copies <= FULL_UNROLL_COPIES)
    }

    fn flatten(
        &self,
        node: &Node,
        copies: &SmallVec<[(Var, f64); 2]>,
        around: &[&Band],
        members: &mut Vec<Member<'a>>,
    ) {
        match node {
            // It runs at the edge of its loops, which is priced as a whole.
            Node::Leaf(leaf) if leaf.is_pinned() => {}
            Node::Leaf(leaf) => members.push(Member { placed: self.placed(leaf), copies: copies.clone() }),
            Node::Band(band) => {
                let copies =
                    copies.iter().copied().chain([(band.axis, self.iterations(band, around))]).collect();
                band.body.iter().for_each(|child| self.flatten(child, &copies, around, members));
            }
        }
    }

    fn tally(&self, axis: Var, members: &[Member], lanes: f64) -> Tally {
        let mut tally = Tally::default();
        let mut counted = Vec::<Inst>::new();
        for member in members {
            self.count_operations(axis, member, &mut counted, &mut tally);
            self.count_recurrences(axis, member, &mut tally);
        }
        self.count_accesses(axis, members, lanes, &mut tally);
        self.count_temporaries(axis, members, &mut tally);
        // Nothing aligns the vectors, and one that straddles two lines takes two accesses.
        let straddling = 1.0 + (self.model.target.vector_bytes / self.model.target.line_bytes).min(1.0);
        tally.vector.loads *= straddling;
        tally.vector.stores *= straddling;
        // LLVM packs a block of copies into short vectors, even where the loop stays scalar.
        if members.iter().all(|member| member.copies.len() > 1) {
            tally.scalar.arithmetic /= 2.0;
        }
        let spills = (tally.registers + 4.0 - self.model.target.vector_registers).max(0.0)
            + (tally.addresses - ADDRESS_REGISTERS).max(0.0);
        for ports in [&mut tally.scalar, &mut tally.vector] {
            ports.access(false, 2.0 * spills);
        }
        tally
    }

    fn count_operations(&self, axis: Var, member: &Member, counted: &mut Vec<Inst>, tally: &mut Tally) {
        let work = &self.model.work[member.placed.leaf.statement];
        tally.stays_scalar |=
            !work.vectorisable || (work.stores_conditionally && !self.model.target.has_masked_stores);
        for operation in &work.operations {
            if counted.contains(&operation.inst) {
                continue;
            }
            counted.push(operation.inst);
            let cycles = operation.cycles * member.distinct(|along| member.has(operation.varies, along));
            match operation.port {
                _ if !member.has(operation.varies, axis) => tally.hoisted += cycles,
                Port::Arithmetic => {
                    (tally.scalar.arithmetic, tally.vector.arithmetic) =
                        (tally.scalar.arithmetic + cycles, tally.vector.arithmetic + cycles)
                }
                Port::Divider => {
                    (tally.scalar.divider, tally.vector.divider) =
                        (tally.scalar.divider + cycles, tally.vector.divider + 2.0 * cycles)
                }
            }
        }
    }

    fn count_recurrences(&self, axis: Var, member: &Member, tally: &mut Tally) {
        let (streams, leaf) = (&member.placed.streams, &member.placed.leaf);
        for recurrence in &self.model.work[leaf.statement].recurrences {
            // The axes along which each iteration has a recurrence of its own.
            let is_own = |along: Var| match recurrence.through {
                Carrier::Variable(variable) => leaf
                    .level_of(along)
                    .is_some_and(|level| level < self.model.nest.variables[variable].depth),
                Carrier::Memory { write, .. } => streams[write].stride(along).is_some(),
            };
            let distance = match recurrence.through {
                Carrier::Memory { write, read } if is_own(axis) => {
                    lag(&streams[write], &streams[read], axis).filter(|&lag| lag > 0.0)
                }
                Carrier::Memory { write, read } => streams[write].is_at(&streams[read]).then_some(1.0),
                Carrier::Variable(_) => (!is_own(axis)).then_some(1.0),
            };
            if let Some(distance) = distance {
                tally.latency = tally
                    .latency
                    .max(recurrence.latency * member.distinct(|along| !is_own(along)) / distance);
                tally.stays_scalar |= !recurrence.splits || is_own(axis);
                tally.registers += member.distinct(is_own);
            }
        }
    }

    fn count_accesses(&self, axis: Var, members: &[Member], lanes: f64, tally: &mut Tally) {
        let mut earlier = SmallVec::<[&Stream; 16]>::new();
        for (member, stream) in
            members.iter().flat_map(|member| member.placed.streams.iter().map(move |stream| (member, stream)))
        {
            let is_repeat =
                earlier.iter().any(|other| other.is_at(stream) && (other.writes || !stream.writes));
            // LLVM keeps the last value stored in a register, if the address is simple.
            let forwarded = if stream.strides.len() == 1 { 1.0 } else { 0.0 };
            let stalls = |other: &&Stream| {
                other.writes
                    && lag(other, stream, axis)
                        .is_some_and(|lag| lag > forwarded && lag < FORWARDING_ITERATIONS)
            };
            tally.stays_scalar |= !stream.writes && earlier.iter().any(stalls);
            let count = member.distinct(|along| stream.stride(along).is_some());
            let is_new_row =
                earlier.iter().all(|other| (other.group, other.row) != (stream.group, stream.row));
            earlier.push(stream);
            let Some(bytes) = stream.bytes else {
                tally.scalar.access(stream.writes, count * self.size / 4.0);
                continue;
            };
            match stream.stride(axis) {
                _ if is_repeat => {}
                None => {
                    (tally.hoisted, tally.registers) =
                        (tally.hoisted + count, tally.registers + if stream.writes { 0.0 } else { count })
                }
                Some(stride) => {
                    let spread = match stride {
                        Stride::Bytes(step) if step != 0.0 => (step.abs() / bytes).clamp(1.0, lanes),
                        _ => lanes,
                    };
                    tally.scalar.access(stream.writes, count);
                    tally.vector.access(stream.writes, count * if spread > 1.0 { 2.0 * spread } else { 1.0 });
                    let is_apart = |along| matches!(stream.stride(along), Some(Stride::Symbolic(_)));
                    tally.addresses += if is_new_row { member.distinct(is_apart) } else { 0.0 };
                }
            }
        }
    }

    /// Variables that are expanded along the loop are arrays to load and store.
    fn count_temporaries(&self, axis: Var, members: &[Member], tally: &mut Tally) {
        for (variable, layout) in self.layouts.iter().enumerate().filter(|entry| !entry.1.is_empty()) {
            for writes in [false, true] {
                let touches = |member: &&Member| {
                    let statement = &self.model.nest.statements[member.placed.leaf.statement];
                    if writes {
                        statement.writes_variable(variable)
                    } else {
                        statement.reads.contains(&variable)
                    }
                };
                let Some(member) = members.iter().find(touches) else { continue };
                let spans = |along| {
                    layout.iter().any(|dimension| member.placed.leaf.level_of(along) == Some(dimension.level))
                };
                if spans(axis) {
                    let count = member.distinct(spans);
                    tally.scalar.access(writes, count);
                    tally.vector.access(writes, count);
                }
            }
        }
    }
}

/// How many iterations of `axis` later `read` comes to where `write` is.
fn lag(write: &Stream, read: &Stream, axis: Var) -> Option<f64> {
    if write.group != read.group {
        return None;
    }
    match write.stride(axis)? {
        Stride::Bytes(step) if write.row == read.row => {
            Some((write.column - read.column) / step).filter(|lag| lag.fract() == 0.0)
        }
        Stride::Bytes(step) if step.abs() <= 64.0 => None,
        // Neighbours in the direction of a long stride.
        _ => (write.row != read.row && write.column == read.column).then_some(1.0),
    }
}
