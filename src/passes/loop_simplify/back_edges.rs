//! Loops with several back edges: either two loops that share a header, or one that needs a latch.

use std::rc::Rc;

use super::Shaper;
use crate::analysis::Loop;
use crate::ir::{Block, Builder, Inst, Opcode, Position, Use, Value};

/// With this many back edges, a loop is more likely a state machine than a nest.
const MAX_NESTED_BACK_EDGES: usize = 8;

impl Shaper<'_> {
    /// If a header phi keeps its value along some back edges, those form an inner loop. Gives the
    /// other edges a header of their own, and returns their loop.
    pub(super) fn separate_nested_loop(&mut self, lp: Loop) -> Option<Loop> {
        if self.loops.latches(self.func, lp).count() >= MAX_NESTED_BACK_EDGES || self.is_convergent(lp) {
            return None;
        }
        self.simplify_header_phis(lp);
        let header = self.loops.header(lp);
        let is_inner = |phi: Inst, (value, source): (Value, Block)| {
            value == phi.into() && self.loops.contains(lp, source)
        };
        let phi =
            self.func.phis(header).find(|&phi| self.func.incoming(phi).any(|entry| is_inner(phi, entry)))?;
        let sources: Vec<Block> =
            self.func.incoming(phi).filter(|&entry| !is_inner(phi, entry)).map(|entry| entry.1).collect();
        let (outer_header, _) = self.split(header, &sources, ".outer")?;
        self.place_after_a_source(lp, outer_header, &sources);
        Some(Rc::make_mut(&mut self.loops).separate(self.func, lp, outer_header))
    }

    /// Which threads run a convergent call together depends on the loops around it.
    fn is_convergent(&self, lp: Loop) -> bool {
        let insts = self.loops.blocks(lp).iter().flat_map(|&block| self.func.insts(block));
        let mut attributes = insts.flat_map(|inst| self.func.call_attributes(self.cx, inst));
        attributes.any(|list| self.cx.has_attribute(self.cx[list].function, "convergent"))
    }

    /// Sends every back edge through one new latch.
    pub(super) fn unify_back_edges(&mut self, lp: Loop, preheader: Block) {
        let (cx, func, header) = (self.cx, &mut *self.func, self.loops.header(lp));
        let back_edges: Vec<Use> =
            func.uses(header).filter(|at| func.block_of(at.user) != preheader).collect();
        let sources: Vec<Block> = back_edges.iter().map(|edge| func.block_of(edge.user)).collect();
        if sources.iter().any(|&source| func[func.terminator(source)].opcode == Opcode::IndirectBr) {
            return;
        }
        let latch = func.add_block("", sources.last().and_then(|&last| func.next_block(last)));
        func.name_after(latch, header, ".backedge");
        let location = func.first_non_phi(header).and_then(|first| func[first].location.expand());
        Builder::new(cx, func, Position::End(latch)).located_at(location).jump(header);
        for phi in func.phi_list(header) {
            self.merge_in_latch(phi, preheader, latch);
        }
        for edge in back_edges {
            self.func.set_operand(edge.user, edge.index, latch);
        }
        self.move_loop_id(&sources, latch);
        Rc::make_mut(&mut self.loops).add_block(latch, lp);
    }

    fn merge_in_latch(&mut self, phi: Inst, preheader: Block, latch: Block) {
        let func = &mut *self.func;
        let entries: Vec<(Value, Block)> = func.incoming(phi).filter(|entry| entry.1 != preheader).collect();
        let mut carried = entries[0].0;
        if entries.iter().any(|entry| entry.0 != carried) {
            let (ty, position) = (func[phi].ty, func.before_terminator(latch));
            let merged = Builder::new(self.cx, func, position).phi(ty);
            func.name_after(merged, phi, ".be");
            entries.into_iter().for_each(|(value, source)| func.add_incoming(merged, value, source));
            carried = merged.into();
        }
        func.retain_incoming(phi, |_, source| source == preheader);
        func.add_incoming(phi, carried, latch);
    }
}
