//! `licm`: moves work out of loops, the innermost first.
//!
//! Needs Loop Simplify Form and LCSSA, and keeps both and the control flow. For each loop it
//! [sinks](sink) what only the code after it uses, [hoists](hoist) what never changes, and
//! [promotes](promote) memory at a fixed address to a register. Each file lists its conditions.

mod accesses;
mod execution;
mod hoist;
mod promote;
mod sink;

use std::cell::OnceCell;

use self::accesses::Accesses;
use self::execution::FirstIteration;
use super::{RemarkKind, Report, Unit};
use crate::analysis::alias::Aliases;
use crate::analysis::effects::{CallFacts, Effects};
use crate::analysis::{Dominators, Loop, Loops, loop_metadata};
use crate::ir::{Block, Context, Flags, Function, Inst, Md, Opcode, Type};

pub const PARAMS: &[&str] = &["allowspeculation", "no-allowspeculation", "no-promotion"];

pub fn run(unit: &mut Unit) {
    let (cx, loops, dominators) = (unit.cx, unit.loops(), unit.dominators());
    // Code after a suspension may run on another thread, or after the frame is gone.
    if cx.has_attribute(cx.function_attributes(unit.func.global()), "presplitcoroutine") {
        return;
    }
    let aliases = Aliases::new(cx, loops.clone());
    let (may_speculate, may_move_stores) =
        (!unit.has_param("no-allowspeculation"), !unit.has_param("no-promotion"));
    let has_funclets = unit.func.blocks().any(|block| is_funclet(unit.func, block));
    let mut has_promoted = false;
    for lp in loops.postorder_from(loops.top_level()) {
        let Some(preheader) = usable_preheader(cx, unit.func, &loops, lp) else { continue };
        let mut motion = Motion {
            cx,
            loops: &loops,
            dominators: &dominators,
            aliases: &aliases,
            lp,
            preheader,
            may_speculate,
            may_move_stores,
            has_funclets,
            accesses: Accesses::new(cx, unit.func, loops.blocks(lp)),
            first_iteration: OnceCell::new(),
            func: unit.func,
            report: unit.report,
        };
        motion.sink();
        motion.hoist();
        has_promoted |= may_move_stores && motion.promote();
        motion.report_spent_budget();
    }
    if has_promoted {
        // A promoted value may now flow out of an inner loop.
        super::lcssa::run(unit);
    }
}

fn is_funclet(func: &Function, block: Block) -> bool {
    func.first_non_phi(block)
        .is_some_and(|first| matches!(func[first].opcode, Opcode::CatchPad | Opcode::CleanupPad))
}

fn usable_preheader(cx: &Context, func: &Function, loops: &Loops, lp: Loop) -> Option<Block> {
    let id = loop_metadata::loop_id(cx, func, loops, lp);
    let is_disabled = id.and_then(|id| loop_metadata::flag(cx, id, "llvm.licm.disable")) == Some(true);
    loops.preheader(func, lp).filter(|&block| !is_disabled && func.jump_target(block).is_some())
}

/// The work on one loop.
struct Motion<'a> {
    cx: &'a Context,
    func: &'a mut Function,
    report: &'a mut Report,
    loops: &'a Loops,
    dominators: &'a Dominators,
    aliases: &'a Aliases<'a>,
    lp: Loop,
    preheader: Block,
    may_speculate: bool,
    may_move_stores: bool,
    has_funclets: bool,
    accesses: Accesses,
    first_iteration: OnceCell<FirstIteration>,
}

impl<'a> Motion<'a> {
    /// The blocks that are in no inner loop, in reverse postorder.
    fn own_blocks(&self) -> impl DoubleEndedIterator<Item = Block> + use<'a> {
        let (loops, lp) = (self.loops, self.lp);
        loops.blocks(lp).iter().copied().filter(move |&block| loops.loop_of(block) == Some(lp))
    }

    /// Whether `inst` runs each time that the loop is entered.
    fn always_runs(&self, inst: Inst) -> bool {
        self.first_iteration.get_or_init(|| FirstIteration::of(self)).reaches(self.func, inst)
    }

    /// The effects of `inst`, if it is of a kind that can move at all.
    fn movable_effects(&self, inst: Inst) -> Option<Effects> {
        let (data, effects) = (&self.func[inst], Effects::of(self.cx, self.func, inst));
        let is_movable = match data.opcode {
            Opcode::Fence => self.accesses.all.len() == 1,
            _ if data.ty == Type::TOKEN || effects.contains(Effects::READS | Effects::WRITES) => false,
            Opcode::Call => {
                let facts = CallFacts::of(self.cx, self.func, inst);
                let is_idempotent =
                    !effects.contains(Effects::WRITES) || facts.memory.inaccessible.is_empty();
                is_idempotent && !(facts.may_throw || facts.is_pinned || data.flags.contains(Flags::MUSTTAIL))
            }
            Opcode::Phi | Opcode::Alloca => false,
            opcode => !opcode.is_terminator() && !opcode.is_eh_pad(),
        };
        is_movable.then_some(effects)
    }

    /// A moved instruction would make a debugger jump about. A call must have a location, though.
    fn drop_location(&mut self, inst: Inst) {
        let is_call = self.func[inst].opcode == Opcode::Call && self.func.intrinsic(self.cx, inst).is_none();
        let replacement = self.func[inst].location.expand().filter(|_| is_call).and_then(|_| self.nowhere());
        self.func.data_mut(inst).location = replacement.into();
    }

    /// Line 0 of the function, if it has debug information.
    fn nowhere(&self) -> Option<Md> {
        let subprogram = self.cx.attachment(self.cx[self.func.global()].attachments, "dbg")?;
        Some(self.cx.md_location(0, 0, subprogram, None))
    }

    fn remark(
        &mut self,
        kind: RemarkKind,
        name: &'static str,
        inst: Inst,
        message: impl FnOnce(&str) -> String,
    ) {
        let data = self.func[inst];
        self.report.remark(kind, "licm", name, data.location.expand(), || message(data.opcode.keyword()));
    }

    fn report_spent_budget(&mut self) {
        if self.accesses.is_spent() {
            let location = loop_metadata::start_location(self.cx, self.func, self.loops, self.lp);
            self.report.remark(RemarkKind::Missed, "licm", "TooManyAccesses", location, || {
                "stopped moving memory accesses: the loop has too many to compare".into()
            });
        }
    }
}
