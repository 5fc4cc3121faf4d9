//! The rules about a body as a whole: the shape of blocks, edges, phis and dominance.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::{Check, Culprit, describe, instruction, require};
use crate::ir::{Block, Context, Dominators, Flags, Function, GlobalKind, Inst, Opcode, Use, Value};

type Failure = (Culprit, String);

pub(super) fn check(cx: &Context, func: &Function) -> Result<(), Failure> {
    let Some(entry) = func.blocks().next() else {
        return Err((Culprit::Global, "a function's body needs a block".into()));
    };
    // The later rules walk the graph, which they can only do once every block is whole.
    for block in func.blocks() {
        check_shape(cx, func, block)?;
    }
    if let Some(source) = func.predecessors(entry).next() {
        return Err((Culprit::Inst(func.terminator(source)), "nothing may branch to the entry block".into()));
    }
    let mut dominators = None;
    for block in func.blocks() {
        check_phis(func, block)?;
        check_edges(func, block).map_err(at(func.terminator(block)))?;
        for inst in func.insts(block) {
            check_dominance(func, inst, &mut dominators)?;
        }
    }
    Ok(())
}

fn at(inst: Inst) -> impl Fn(&str) -> Failure {
    move |rule| (Culprit::Inst(inst), rule.into())
}

fn check_shape(cx: &Context, func: &Function, block: Block) -> Result<(), Failure> {
    let Some(terminator) = func.try_terminator(block) else {
        return Err((Culprit::Block(block), "a block must end in a terminator".into()));
    };
    let (mut only_phis, mut only_phis_and_debug) = (true, true);
    for inst in func.insts_and_debug(block) {
        let opcode = func[inst].opcode;
        let rules = || {
            require(inst == terminator || !opcode.is_terminator(), "a terminator must end its block")?;
            require(opcode != Opcode::Phi || only_phis, "phis must come first in their block")?;
            if opcode.is_eh_pad() || opcode == Opcode::Resume {
                let first = only_phis_and_debug || opcode == Opcode::Resume;
                require(first, "an exception pad must come right after the phis of its block")?;
                require(
                    block != func.entry() || opcode == Opcode::Resume,
                    "the entry block cannot be a pad",
                )?;
                let kind = &cx[func.global()].kind;
                let has_personality = matches!(kind, GlobalKind::Function { personality: Some(_), .. });
                require(has_personality, "a function that handles exceptions needs a personality")?;
            }
            check_presence(func, inst)?;
            instruction::check(cx, func, inst)
        };
        rules().map_err(at(inst))?;
        only_phis &= opcode == Opcode::Phi;
        only_phis_and_debug &= matches!(opcode, Opcode::Phi | Opcode::Debug);
    }
    Ok(())
}

fn check_presence(func: &Function, inst: Inst) -> Check {
    let is_present = |operand: &Value| match *operand {
        Value::Inst(def) => func.has_inst(def),
        Value::Block(block) => func.has_block(block),
        Value::Arg(index) => (index as usize) < func.arg_types().len(),
        Value::Const(_) => true,
    };
    require(func.operands(inst).iter().all(is_present), "an operand is not in the function")
}

fn check_phis(func: &Function, block: Block) -> Result<(), Failure> {
    let mut phis = func.phis(block).peekable();
    if phis.peek().is_none() {
        return Ok(());
    }
    let mut predecessors: SmallVec<[Block; 8]> = func.predecessors(block).collect();
    predecessors.sort_unstable();
    phis.try_for_each(|phi| {
        let mut entries: SmallVec<[(Value, Block); 8]> = func.incoming(phi).collect();
        entries.sort_unstable_by_key(|entry| entry.1.index());
        let matches_edges = entries.iter().map(|entry| &entry.1).eq(&predecessors);
        let agree = entries.windows(2).all(|pair| pair[0].1 != pair[1].1 || pair[0].0 == pair[1].0);
        require(matches_edges, "a phi needs exactly one entry for each edge into its block")
            .and(require(agree, "a phi's entries for one predecessor must have one value"))
            .map_err(at(phi))
    })
}

fn check_edges(func: &Function, block: Block) -> Check {
    let terminator = &func[func.terminator(block)];
    // Backwards, so that an edge that unwinds comes first.
    for (index, target) in func.successors(block).rev().enumerate() {
        let pad =
            func.first_non_phi(target).map(|inst| func[inst].opcode).filter(|opcode| opcode.is_eh_pad());
        let unwinds = index == 0
            && (matches!(terminator.opcode, Opcode::Invoke | Opcode::CleanupRet)
                || terminator.flags.contains(Flags::UNWINDS));
        if unwinds {
            let fits = pad.is_some_and(|pad| match pad {
                Opcode::LandingPad => terminator.opcode == Opcode::Invoke,
                pad => pad != Opcode::CatchPad,
            });
            require(fits, "unwinding must lead to an exception pad of a kind that suits it")?;
        } else if terminator.opcode == Opcode::CatchSwitch {
            require(pad == Some(Opcode::CatchPad), "the handlers of a catchswitch must be catchpads")?;
        } else {
            require(pad.is_none(), "only unwinding may lead to an exception pad")?;
        }
    }
    Ok(())
}

/// Most uses follow their definition in one block, or name a value of the entry block, so small
/// functions seldom need the tree.
fn check_dominance(func: &Function, user: Inst, dominators: &mut Option<Dominators>) -> Result<(), Failure> {
    let block = func.block_of(user);
    for (index, operand) in func.operands(user).iter().enumerate() {
        let Value::Inst(def) = *operand else { continue };
        let is_plain = match func.block_of(def) {
            home if home == block => func[user].opcode != Opcode::Phi && func.precedes(def, user),
            home => home == func.entry() && !func[def].opcode.is_terminator(),
        };
        if !is_plain
            && !dominators
                .get_or_insert_with(|| Dominators::new(func))
                .dominates_use(func, Use { user, index })
        {
            let message = match def == user {
                true => "only a phi may use its own value".into(),
                false => format!("{} does not dominate this use of it", describe(func, *operand)),
            };
            return Err((Culprit::Inst(user), message));
        }
    }
    Ok(())
}
